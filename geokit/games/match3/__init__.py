"""The match-3 game."""
