"""Downloading data sets and TMDb data."""
