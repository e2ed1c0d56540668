"""A run on tables."""
