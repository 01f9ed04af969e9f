"""The ways to choose a summary's sentences."""
