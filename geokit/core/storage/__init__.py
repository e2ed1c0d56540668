"""How mazes and boards are stored. Speed lives here, so that the textbook can be plain."""
