"""The games, the player and the editors. A widget turns an event into a move, and shows the result."""
