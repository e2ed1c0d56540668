"""Both games: their rules, pictures, widgets and editors."""
