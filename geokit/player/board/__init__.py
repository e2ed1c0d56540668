"""A run on a match-3 board."""
