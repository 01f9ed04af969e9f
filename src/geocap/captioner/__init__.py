"""Captions from a picture and the map."""
