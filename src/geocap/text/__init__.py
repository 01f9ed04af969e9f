"""Tokens, sentences and normalization, with no knowledge of places."""
