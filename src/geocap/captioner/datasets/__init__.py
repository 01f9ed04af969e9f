"""Captions that people wrote, for training and evaluation."""
