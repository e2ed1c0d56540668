"""A run on a maze."""
