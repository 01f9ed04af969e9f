"""Metrics, baselines and significance tests."""
