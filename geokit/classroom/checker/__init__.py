"""`check`: trying an answer, and explaining what is wrong with it."""
