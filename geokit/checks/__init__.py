"""Exercises: judging an answer by its behaviour, and naming the mistake in a wrong one."""
