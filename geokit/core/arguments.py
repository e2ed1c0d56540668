"""Checks on what people pass in, so that each kind of mistake gets the same message everywhere."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from difflib import get_close_matches
from itertools import islice
from numbers import Integral, Real
from operator import index
from typing import Any, TypeVar

import numpy as np

from geokit.core.errors import GeokitError, WrongType
from geokit.core.words import brief as brief
from geokit.core.words import counted as counted

Cell = tuple[int, int]  # row, col
Shape = tuple[int, int]  # rows, cols
T = TypeVar("T")


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """The value as a plain int, if it is one within the bounds."""
    number = value if type(value) is int else _scalar(value)
    is_whole = type(number) is int or (isinstance(number, Integral) and not isinstance(number, bool))
    if is_whole and least <= number and (most is None or number <= most):
        return int(number)
    bounds = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise _refusal(is_whole)(f"{name} must be a whole number {bounds}, not {brief(value)}.")


def number_between(name: str, value: Any, least: float, most: float) -> float:
    """The value as a float, if it is a number within the bounds."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and least <= value <= most:
        return float(value)
    raise _refusal(is_number)(f"{name} must be a number from {least:g} to {most:g}, not {brief(value)}.")


def flag(name: str, value: Any) -> bool:
    """The value as a bool. Text is refused, since "no" would count as true."""
    if value is None or isinstance(_scalar(value), int):
        return bool(value)
    raise WrongType(f"{name} must be True or False, not {brief(value)}.")


def function_of(name: str, value: Any, example: str) -> Callable[..., Any]:
    """The value, if it can be called; `example` shows how it would be, such as "bot(board)"."""
    if callable(value):
        return value  # type: ignore[no-any-return]
    raise WrongType(
        f"{name} must be a function such as {example}, given with no brackets, not {brief(value)}."
    )


def arguments_of_size(inputs: Callable[[int], Any], size: int) -> tuple[Any, ...]:
    """The arguments that `inputs(size)` makes. Anything that is not a tuple is one argument."""
    try:
        case = inputs(size)
    except Exception as error:
        refusal = WrongType if isinstance(error, TypeError) else GeokitError
        raise refusal(
            f"inputs({size}) should make the arguments, but raised {type(error).__name__}: {error}"
        ) from error
    return case if isinstance(case, tuple) else (case,)


def list_of(name: str, value: Any, example: str, most: int = 10_000_000) -> list[Any]:
    """The items of a list, or of anything like one that is not text and has an end."""
    if isinstance(value, str | bytes) or not isinstance(_scalar(value), Iterable):
        raise WrongType(f"{name} must be a list, such as {example}, not {brief(value)}.")
    items = list(islice(value, most + 1))
    if len(items) > most:
        raise GeokitError(f"{name} may have at most {most:,} items.")
    return items


def one_of(what: str, name: Any, names: Collection[str]) -> str:
    """The name, if it is among those known."""
    if isinstance(name, str) and name in names:
        return name
    close = get_close_matches(name.lower(), list(names), n=1) if isinstance(name, str) else []
    guess = f" Did you mean {close[0]!r}?" if close else ""
    message = f"There is no {what} called {brief(name)}.{guess} Choose from: {', '.join(names)}."
    raise _refusal(isinstance(name, str))(message)


def instance_of(kind: type[T], value: Any, example: str, name: str = "This") -> T:
    """The value, if it has the type; `example` shows how to make one, and `name` is the argument's."""
    if isinstance(value, kind):
        return value
    raise WrongType(f"{name} needs a {kind.__name__}, such as {example}, not {brief(value)}.")


def cell_within(shape: Shape, value: Any, name: str = "cell") -> Cell:
    """The value as a (row, col) of plain ints, if it lies on a grid of this shape."""
    try:
        row, col = value
        row, col = index(row), index(col)
    except (TypeError, ValueError):
        raise WrongType(
            f"The {name} must be a (row, col) pair of whole numbers, such as (0, 2), not {brief(value)}."
        ) from None
    rows, cols = shape
    if 0 <= row < rows and 0 <= col < cols:
        return row, col
    message = f"The {name} {(row, col)} is off the grid: rows run 0 to {rows - 1}, columns 0 to {cols - 1}."
    if row < 0 or col < 0:
        message += " Negative numbers do not wrap round."
    elif col < rows and row < cols:
        message += f" A cell is (row, col): did you mean {(col, row)}?"
    raise GeokitError(message)


def rectangle(rows: Any, most: int, what: str) -> Sequence[Sequence[Any]]:
    """The rows, if there are 1 to `most` of them and all have one length, also from 1 to `most`."""
    if isinstance(rows, str):
        raise WrongType(f"To make a {what} from text, use gk.{what.title()}.from_text(text).")
    if not _is_row(rows) or not len(rows) or not _is_row(rows[0]):
        raise WrongType(f"A {what} is a list of rows, such as [[1, 1], [1, 0]], not {brief(rows)}.")
    whole_number(f"A {what}'s number of rows", len(rows), 1, most)
    width = whole_number(f"A {what}'s number of columns", len(rows[0]), 1, most)
    for number, row in enumerate(rows):
        if not _is_row(row) or len(row) != width:
            raise GeokitError(
                f"Row {number} is {brief(row)}, but row 0 has {counted(width, 'cell')}. "
                "Make every row the same length."
            )
    return rows  # type: ignore[no-any-return]


def _refusal(is_right_type: bool) -> type[GeokitError]:
    return GeokitError if is_right_type else WrongType


def _scalar(value: Any) -> Any:
    """A numpy number, or an array of no dimensions, as Python's own."""
    return value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value


def _is_row(value: Any) -> bool:
    sized = isinstance(value, Collection) and getattr(value, "ndim", 1) > 0
    return sized and hasattr(value, "__getitem__") and not isinstance(value, str | Mapping | Set)
