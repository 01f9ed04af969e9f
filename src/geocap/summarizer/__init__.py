"""Summaries of a place from several documents."""
