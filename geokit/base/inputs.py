"""Checks on what people pass in, so that each kind of mistake gets the same message everywhere."""

import reprlib
from collections.abc import Collection, Mapping, Sequence, Set
from difflib import get_close_matches
from numbers import Real
from operator import index
from typing import Any, TypeVar

from geokit.base.errors import GeokitError

Cell = tuple[int, int]
T = TypeVar("T")

brief = reprlib.repr


def counted(number: int, noun: str) -> str:
    """'1 cell', '2 cells'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """The value as a plain int, if it is one within the bounds."""
    if hasattr(value, "__index__") and not isinstance(value, bool) and not getattr(value, "ndim", 0):
        number = index(value)
        if least <= number and (most is None or number <= most):
            return number
    bounds = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise GeokitError(f"{name} must be a whole number {bounds}, not {brief(value)}.")


def number_between(name: str, value: Any, least: float, most: float) -> float:
    """The value as a float, if it is a number within the bounds."""
    if isinstance(value, Real) and not isinstance(value, bool) and least <= float(value) <= most:
        return float(value)
    raise GeokitError(f"{name} must be a number from {least:g} to {most:g}, not {brief(value)}.")


def one_of(what: str, name: Any, names: Collection[str]) -> str:
    """The name, if it is among those known."""
    if isinstance(name, str) and name in names:
        return name
    close = get_close_matches(str(name).lower(), list(names), n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    raise GeokitError(f"There is no {what} called {brief(name)}.{guess} Choose from: {', '.join(names)}.")


def instance_of(kind: type[T], value: Any, example: str) -> T:
    """The value, if it has the type; `example` shows how to make one."""
    if isinstance(value, kind):
        return value
    raise GeokitError(f"This needs a {kind.__name__}, such as {example}, not {brief(value)}.")


def cell_within(shape: tuple[int, int], value: Any, name: str = "cell") -> Cell:
    """The value as a (row, col) of plain ints, if it lies on a grid of this shape."""
    try:
        row, col = value
        row, col = index(row), index(col)
    except (TypeError, ValueError):
        raise GeokitError(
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
        raise GeokitError(f"To make a {what} from text, use gk.{what.title()}.from_text(text).")
    if not _is_row(rows) or not len(rows) or not _is_row(rows[0]):
        raise GeokitError(f"A {what} is a list of rows, such as [[1, 1], [1, 0]], not {brief(rows)}.")
    whole_number(f"A {what}'s number of rows", len(rows), 1, most)
    width = whole_number(f"A {what}'s number of columns", len(rows[0]), 1, most)
    for number, row in enumerate(rows):
        if not _is_row(row) or len(row) != width:
            raise GeokitError(
                f"Row {number} is {brief(row)}, but row 0 has {counted(width, 'cell')}. "
                "Make every row the same length."
            )
    return rows  # type: ignore[no-any-return]


def _is_row(value: Any) -> bool:
    sized = isinstance(value, Collection) and getattr(value, "ndim", 1) > 0
    return sized and hasattr(value, "__getitem__") and not isinstance(value, str | Mapping | Set)
