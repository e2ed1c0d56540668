"""The ways geokit says no."""


class GeokitError(ValueError):
    """Input was refused. The message says what was wrong and what would work."""


class IllegalMove(GeokitError):
    """The rules do not allow this move. The game is as it was."""
