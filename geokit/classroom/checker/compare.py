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
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        a, b = (
            list(each) if np.iterable(each) and not isinstance(each, str | set | dict) else each
            for each in (a, b)
        )
        if not isinstance(a, list) or not isinstance(b, list):
            return np.shape(a) == np.shape(b) == () and same(np.asarray(a).item(), np.asarray(b).item())
    if any(isinstance(a, kind) and isinstance(b, kind) for kind in (list, tuple)):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, Real) and isinstance(b, Real) and not all(isinstance(each, Rational) for each in (a, b)):
        return isclose(a, b, abs_tol=1e-12) or (isnan(a) and isnan(b))
    equal = a == b
    return isinstance(equal, bool | np.bool_) and bool(equal)


def difference(actual: Any, expected: Any) -> str:
    if isinstance(actual, Board) and isinstance(expected, Board):
        if actual.shape != expected.shape:
            return f"Its board has the shape {actual.shape}, not {expected.shape}."
        wrong = [cell for cell in actual.cells if actual[cell] != expected[cell]]
        return f"Its board is wrong in {counted(len(wrong), 'cell')}, first at {wrong[0]}."
    if isinstance(actual, dict) and isinstance(expected, dict):
        for key in (key for key in expected if key in actual and not same(actual[key], expected[key])):
            return f"For the key {short(key)} it gives {short(actual[key])}, not {short(expected[key])}."
    if type(actual) is type(expected) and isinstance(actual, set | list | dict):
        spare = sorted(actual, key=short)  # a set's own order may change from one process to the next
        for item in sorted(expected, key=short):
            place = next((place for place, other in enumerate(spare) if same(item, other)), None)
            if place is None:
                return (
                    f"Its answer {'needs another' if _holds(actual, item) else 'leaves out'} {short(item)}."
                )
            del spare[place]
        for item in spare:
            too_often = _holds(expected, item)
            return f"Its answer {'has an extra' if too_often else 'should not include'} {short(item)}."
        return f"Its answer first goes wrong at index {list(map(same, actual, expected)).index(False)}."
    return f"It gives {short(actual)}, not {short(expected)}."


def _holds(items: Any, item: Any) -> bool:
    return any(same(item, other) for other in items)
