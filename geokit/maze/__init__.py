"""Mazes: the type, the algorithms that carve and search it, and the rules of the game."""
