"""The ways geokit says no."""

import warnings
from inspect import currentframe


class GeokitError(ValueError):
    """Input was refused. The message says what was wrong and what would work."""


class WrongType(GeokitError, TypeError):
    """An argument is the wrong sort of thing. `except TypeError` catches this too."""


class IllegalMove(GeokitError):
    """The rules do not allow this move. The game is as it was."""


class Runaway(GeokitError):
    """A cascade did not end. Its one argument is the number of rounds that it was given."""

    def __str__(self) -> str:
        return (
            f"The board still has matches after {self.args[0]:,} rounds. Raise max_rounds, or use more kinds: "
            "with fewer than three, a cascade may never end."
        )


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in geokit the doubt arose."""
    frame, level = currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("geokit."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
