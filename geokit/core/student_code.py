"""Running a student's function in place of one of geokit's. Whatever goes wrong becomes a GeokitError."""

import linecache
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from geokit.core.arguments import T, brief
from geokit.core.errors import GeokitError
from geokit.core.guard import Guard, NeverEnded, is_library, name_of, to_the_end

SECONDS, SECONDS_PER_CELL = 1.0, 2e-4


class OwnFunction:
    """A student's function for one job in a game. `read` turns its result into what the game needs."""

    def __init__(self, job: str, function: Any, wanted: str) -> None:
        if not callable(function):
            raise GeokitError(f"{job}= needs the function itself, with no brackets, not {brief(function)}.")
        self.function, self.wanted = function, wanted

    def call(self, args: Sequence[Any], read: Callable[[Any], T], cells: int) -> T:
        guard, name = Guard.allowing(SECONDS + SECONDS_PER_CELL * cells), name_of(self.function)
        is_watched = isinstance(getattr(sys.gettrace(), "__self__", None), Guard)
        try:
            result = (to_the_end if is_watched else partial(guard.call, to_the_end))(self.function, args, {})
        except NeverEnded:
            raise NeverEnded(
                f"{name} was stopped{quoted(*guard.last_line)}. Does a loop never end?"
            ) from None
        except (Exception, SystemExit) as error:
            place = quoted(*place_of(error, guard))
            raise GeokitError(f"{name} failed{place}. {type(error).__name__}: {error}") from error
        try:
            return read(result)
        except (TypeError, ValueError) as error:
            cause = f" {error}" if isinstance(error, GeokitError) else ""
            raise GeokitError(
                f"{name} returned {brief(result)}{quoted(*guard.last_line)}. It should return {self.wanted}.{cause}"
            ) from None


def place_of(error: BaseException, guard: Guard) -> tuple[str, int]:
    """The file and line of the user's own code at which it raised this, or was stopped."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not is_library(each.filename)]
    return (frames[-1].filename, frames[-1].lineno or 0) if frames else guard.last_line


def quoted(filename: str, line: int) -> str:
    text = linecache.getline(filename, line).strip()
    return f" at line {line}" * bool(line) + f", “{text[:80]}”" * bool(text)


def items_of(result: Any, most: int) -> list[Any]:
    """The result as a list. It may be an iterator with no end, so only `most` items are taken."""
    items = list(islice(result, most + 1))
    if len(items) > most:
        raise GeokitError("This has too many items.")
    return items
