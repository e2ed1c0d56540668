"""The public functions. Each checks its arguments once, and then calls the textbook."""
