"""The exceptions that geokit raises."""

import linecache
import sys
import warnings
from inspect import currentframe
from traceback import walk_tb
from types import FrameType

NOT_THE_USERS = {"geokit", "IPython", *sys.stdlib_module_names}
MOST_LINES_SHOWN = 6


class GeokitError(ValueError):
    """Input was refused. The message says what was wrong and what would work."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback: the user's own lines, and then the message."""
        label_of = sys.modules["IPython"].get_ipython().compile.format_code_name
        places = []
        for error in self, self.__cause__:  # the cause is what a student's function raised
            for frame, line in walk_tb(error.__traceback__ if error else None):
                if _is_users(frame):
                    file = frame.f_code.co_filename
                    label = " ".join(label_of(file) or ("File", file))
                    places.append(f"{label}, line {line}\n    {linecache.getline(file, line).strip()}")
        once_each = list(dict.fromkeys(places))
        return [*once_each[-MOST_LINES_SHOWN:], f"\n{type(self).__name__}: {self}"]


class WrongType(GeokitError, TypeError):
    """An argument is the wrong sort of thing. `except TypeError` catches this too."""


class IllegalMove(GeokitError):
    """The rules do not allow this move. The game is as it was."""


class Runaway(GeokitError):
    """A cascade did not end. Its one argument is the number of rounds that it was given."""

    def __str__(self) -> str:
        return (
            f"The board still has matches after {self.args[0]:,} rounds. Use more kinds: with few, a "
            "cascade may never end. gk.cascade can go on for longer, with max_rounds=."
        )


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in geokit the doubt arose."""
    frame, level = currentframe(), 1
    while frame and not _is_users(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def _is_users(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] not in NOT_THE_USERS
