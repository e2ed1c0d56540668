"""Reading mazes and boards as people type them."""
