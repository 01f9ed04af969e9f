"""Fitting the summarizer's models."""
