"""The ways geokit says no."""


class GeokitError(ValueError):
    """Input was refused. The message says what was wrong and what would work."""


class IllegalMove(GeokitError):
    """The rules do not allow this move. The game is as it was."""


class Runaway(GeokitError):
    """A cascade did not end. Its one argument is the number of rounds that it was given."""

    def __str__(self) -> str:
        return (
            f"The board still has matches after {self.args[0]:,} rounds. Raise max_rounds, or use more kinds: "
            "with fewer than three, a cascade may never end."
        )
