"""A run on a graph."""
