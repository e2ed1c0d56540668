"""Readers for boards and mazes written as text. They give plain lists and arrays, and run no code."""
