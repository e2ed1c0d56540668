"""The public edge of the textbook: check the arguments, find the algorithm by its name, and call it."""
