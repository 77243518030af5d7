"""Splits, metrics, significance and experiments."""
