"""The maze game."""
