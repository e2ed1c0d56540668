"""The front door of the player: what to call, with what, and the run that comes of it."""
