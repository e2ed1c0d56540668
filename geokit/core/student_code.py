"""The one way to call a student's function. Whatever goes wrong becomes a GeokitError that quotes their line."""

import linecache
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np

from geokit.core.arguments import brief
from geokit.core.errors import GeokitError
from geokit.core.guard import PACKAGE, Guard, NeverEnded, is_library, name_of

SECONDS, SECONDS_PER_CELL = 1.0, 2e-4
MOST_ITEMS = 1_000_000  # read from one iterator


class _WrongAnswer(Exception):
    """The function ended, but `read` refused what it returned."""


def call_student(
    function: Callable[..., Any],
    *args: Any,
    seconds: float | None,
    read: Callable[[Any], Any] = lambda answer: answer,
    wanted: str = "",
    **kwargs: Any,
) -> Any:
    """Call the function, and read its answer to the end, within so many seconds' worth of steps.

    With `seconds=None` it runs at full speed, and only an interrupt stops it. `read` turns the answer into what
    the caller needs. If that raises a TypeError or a ValueError, the student is told to return what is `wanted`.
    """

    def call_and_read() -> Any:
        answer = read_to_the_end(function(*args, **kwargs))
        try:
            return read(answer)
        except (TypeError, ValueError) as error:
            raise _WrongAnswer(brief(answer), f" {error}" if isinstance(error, GeokitError) else "") from None

    guard, name = Guard.allowing(seconds or 0), name_of(function)
    is_ours = hasattr(function, "__code__") and function.__code__.co_filename.startswith(PACKAGE)
    is_guarded_already = isinstance(getattr(sys.gettrace(), "__self__", None), Guard)
    try:
        if seconds is None or is_ours or is_guarded_already:
            return call_and_read()
        return guard.call(call_and_read)
    except _WrongAnswer as wrong:
        answer, reason = wrong.args
        place = quoted(*guard.last_line)
        raise GeokitError(f"{name} returned {answer}{place}. It should return {wanted}.{reason}") from None
    except (Exception, SystemExit) as error:
        if is_ours and isinstance(error, GeokitError):
            raise
        place = quoted(*place_of(error, guard))
        if isinstance(error, NeverEnded):
            raise NeverEnded(f"{name} was stopped{place}. Does a loop never end?") from None
        what = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise GeokitError(f"{name} failed{place}. {what}") from error


def seconds_for(cells: int) -> float:
    """The allowance for a job on so many cells."""
    return SECONDS + SECONDS_PER_CELL * cells


def read_to_the_end(answer: Any) -> Any:
    """A generator, a `map` or the like does its work only as it is read, so it is made into a list."""
    if not isinstance(answer, Iterator):
        return answer
    items = list(islice(answer, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise NeverEnded(f"It gave more than {MOST_ITEMS:,} items.")
    return items


def place_of(error: BaseException, guard: Guard) -> tuple[str, int]:
    """The file and line of the user's own code at which it raised this, or was stopped."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not is_library(each.filename)]
    return (frames[-1].filename, frames[-1].lineno or 0) if frames else guard.last_line


def quoted(filename: str, line: int) -> str:
    """' at line 3, “return None”', or as much of that as is known."""
    if text := linecache.getline(filename, line).strip():
        return f" at line {line}, “{text[:80]}”"
    return f" at line {line}" if line else ""


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seed the shared generators of `random` and numpy, which students use, and put them back afterwards."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
