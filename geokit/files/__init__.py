"""`load` and `save`, with a module for each format."""
