"""Tournaments, simulations and measures of mazes."""
