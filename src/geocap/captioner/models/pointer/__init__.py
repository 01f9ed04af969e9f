"""The shipped model, which points at places and leaves the English to realization."""
