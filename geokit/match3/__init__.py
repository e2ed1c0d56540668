"""The textbook of match-3: the board, matching, gravity, cascades and bots."""
