"""Changing sidecars and photos, without losing anything that they hold."""
