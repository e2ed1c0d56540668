"""Whether two answers are the same, and if not, where they first differ."""

from collections import Counter
from collections.abc import Mapping
from math import isclose, isnan
from typing import Any

import numpy as np

from geokit.base.inputs import counted
from geokit.base.words import short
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
    if isinstance(a, float | np.floating) and isinstance(b, float | np.floating):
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
            return f"For {short(key)} it gives {short(actual[key])}, not {short(expected[key])}."
    if type(actual) is type(expected) and isinstance(actual, set | list | dict):
        yours, right = (Counter(sorted(map(short, each))) for each in (actual, expected))
        for item in right - yours:
            return f"Its answer leaves out {item}."
        for item in yours - right:
            return (
                f"Its answer has {item} too often."
                if item in right
                else f"Its answer should not include {item}."
            )
        if isinstance(actual, list):
            place = list(map(same, actual, expected)).index(False)
            return f"Its answer first goes wrong at index {place}."
    return f"It gives {short(actual)}, not {short(expected)}."
