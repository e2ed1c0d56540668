"""Values as a person reads them."""

import reprlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np


class Short(reprlib.Repr):
    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, np.generic | np.ndarray):
            x = np.asarray(
                x[(slice(self.maxlist + 1),) * x.ndim] if isinstance(x, np.ndarray) else x
            ).tolist()
        return self.repr_list(x, level) if isinstance(x, list) else super().repr1(x, level)

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """In the dict's own order, where reprlib would sort it."""
        shown = islice(x.items(), self.maxdict if level > 0 else 0)
        items = [f"{self.repr1(key, level - 1)}: {self.repr1(value, level - 1)}" for key, value in shown]
        return "{" + ", ".join(items + ["..."] * (len(x) > len(items))) + "}"

    def repr_Instance(self, x: Any, level: int) -> str:
        """reprlib finds this by the name of the recorder's stand-in for a user's object."""
        if not isinstance(fields := getattr(x, "fields", None), dict) or level < self.maxlevel - 1:
            return self.repr_instance(x, level)
        shown = [f"{name}={self.repr1(value, 1)}" for name, value in islice(fields.items(), 3)]
        return f"{x.kind}({', '.join(shown + ['...'] * (len(fields) > 3))})"

    def repr_float(self, x: float, level: int) -> str:
        return repr(x) if len(repr(x)) < 10 else f"{x:.5g}…"


SHORT = Short()
SHORT.maxlevel, SHORT.maxstring, SHORT.maxother, SHORT.maxdict = 3, 60, 60, 4


def short(value: object, style: Short = SHORT, most: int = 90) -> str:
    try:
        text = style.repr(value)
    except ValueError:  # an int with too many digits to print
        return "a huge number"
    return cut(text, most)


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str) -> str:
    """'1 cell', '2 cells'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], noun: str = "cell", most: int = 3) -> str:
    """'a, b and c', or a count if there are many."""
    if not 0 < len(items) <= most:
        return counted(len(items), noun)
    return " and ".join(filter(None, (", ".join(map(str, items[:-1])), str(items[-1]))))
