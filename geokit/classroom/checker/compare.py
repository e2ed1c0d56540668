"""Whether two answers are the same, and if not, where they first differ."""

from collections.abc import Mapping
from math import isclose, isnan
from numbers import Rational, Real
from typing import Any

import numpy as np

from geokit.core.words import counted, short
from geokit.match3.board import Board


def same(a: Any, b: Any) -> bool:
    """As `==`, at any depth; but an array equals a list or a tuple, and rounding errors do not count."""
    if isinstance(b, np.ndarray):
        a, b = b, a
    match a, b:
        case np.ndarray(ndim=0), _:
            return same(a.item(), b)
        case np.ndarray(), _:
            return np.iterable(b) and not isinstance(b, str | set | dict) and same(list(a), list(b))
        case (list(), list()) | (tuple(), tuple()):
            return len(a) == len(b) and all(map(same, a, b))
        case Mapping(), Mapping():
            return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
        case Rational(), Rational():
            pass  # whole numbers are exact, however large
        case Real(), Real():
            return isclose(a, b, abs_tol=1e-12) or (isnan(a) and isnan(b))
    equal = a == b
    return isinstance(equal, bool | np.bool_) and bool(equal)


def difference(actual: Any, expected: Any) -> str:
    match actual, expected:
        case Board(), Board():
            if actual.shape != expected.shape:
                return f"Its board has the shape {actual.shape}, not {expected.shape}."
            wrong = [cell for cell in actual.cells if actual[cell] != expected[cell]]
            return f"Its board is wrong in {counted(len(wrong), 'cell')}, first at {wrong[0]}."
        case dict(), dict():
            for key, value in expected.items():
                if key in actual and not same(actual[key], value):
                    return f"For the key {short(key)} it gives {short(actual[key])}, not {short(value)}."
    if type(actual) is not type(expected) or not isinstance(actual, set | list | dict):
        return f"It gives {short(actual)}, not {short(expected)}."
    spare = sorted(actual, key=short)  # a set's own order may change from one process to the next
    for item in sorted(expected, key=short):
        place = _place_of(item, spare)
        if place is None:
            return f"Its answer {'leaves out' if _place_of(item, actual) is None else 'needs another'} {short(item)}."
        del spare[place]
    for item in spare:
        is_foreign = _place_of(item, expected) is None
        return f"Its answer {'should not include' if is_foreign else 'has an extra'} {short(item)}."
    return f"Its answer first goes wrong at index {list(map(same, actual, expected)).index(False)}."


def _place_of(item: Any, items: Any) -> int | None:
    return next((place for place, other in enumerate(items) if same(item, other)), None)
