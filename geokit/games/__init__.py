"""The two games: score, undo, lives and levels."""
