"""Values as a person reads them."""

import reprlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np


class Shortener(reprlib.Repr):
    """Shows numpy's values as Python's own, and a dict in its own order."""

    longest, rounds_floats = 600, False

    def __init__(self, **limits: int) -> None:
        super().__init__()
        vars(self).update(limits)

    def __call__(self, value: object, most: int | None = None) -> str:
        try:
            return cut(self.repr(value), most or self.longest)
        except ValueError:  # an int with too many digits to print
            return "a huge number"

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, np.ndarray):
            x = x[(slice(self.maxlist + 1),) * x.ndim]
        if isinstance(x, np.generic | np.ndarray):
            x = x.tolist()
        return self.repr_list(x, level) if isinstance(x, list) else super().repr1(x, level)

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        shown = islice(x.items(), self.maxdict if level > 0 else 0)
        items = [f"{self.repr1(key, level - 1)}: {self.repr1(value, level - 1)}" for key, value in shown]
        return "{" + _joined(items, len(x)) + "}"

    def repr_Instance(self, x: Any, level: int) -> str:
        """reprlib finds this by the name of the recorder's stand-in for a user's object."""
        if not isinstance(fields := getattr(x, "fields", None), dict) or level < self.maxlevel - 1:
            return self.repr_instance(x, level)
        shown = [f"{name}={self.repr1(value, 1)}" for name, value in islice(fields.items(), 3)]
        return f"{x.kind}({_joined(shown, len(fields))})"

    def repr_float(self, x: float, level: int) -> str:
        return f"{x:.5g}…" if self.rounds_floats and len(repr(x)) >= 10 else repr(x)


def _joined(shown: list[str], total: int) -> str:
    return ", ".join(shown if len(shown) == total else [*shown, "..."])


brief = Shortener(longest=60)  # for an argument that is refused
at_length = Shortener(
    maxlevel=4,
    maxstring=80,
    maxother=80,
    maxlist=24,
    maxtuple=24,
    maxset=24,
    maxfrozenset=24,
    maxdeque=24,
    maxdict=24,
)
short = Shortener(maxlevel=3, maxstring=60, maxother=60, longest=90, rounds_floats=True)  # for a sentence


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str) -> str:
    """'1 cell', '2 cells'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], noun: str = "cell", most: int = 3) -> str:
    """'a, b and c', or a count if there are many."""
    if not 0 < len(items) <= most:
        return counted(len(items), noun)
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
