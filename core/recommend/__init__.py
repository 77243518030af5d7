"""Neighbours, relevance, the recommendation methods, steering and reasons."""
