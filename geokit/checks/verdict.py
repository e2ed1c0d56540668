"""The outcome of a check."""

import copy
import dis
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import FrameType
from typing import Any

from geokit.base.errors import GeokitError
from geokit.base.words import short
from geokit.checks.model import Case
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.watching.run import Run
from geokit.watching.watch import watch

NOTHING = object()


@dataclass(repr=False, eq=False)
class Verdict:
    """True if the answer passed. As a cell's last value it shows the evidence."""

    name: str
    passed: bool
    message: str
    mistake: str | None = None
    counterexample: Case | None = None  # the arguments of a small call that goes wrong
    expected: Any = NOTHING
    actual: Any = NOTHING
    attempted: bool = True
    _hints: Sequence[str] = ()
    _function: Callable[..., Any] | None = None
    _hints_given: int = 0

    @cached_property
    def run(self) -> Run | None:
        """The answer, watched on the counterexample."""
        if self._function is None or self.counterexample is None:
            return None
        try:
            return watch(self._function, *copy.deepcopy(self.counterexample), seed=0, max_steps=5000)
        except (GeokitError, TypeError):  # it could not even be called
            return None

    def hint(self) -> str:
        """The next hint."""
        self._hints_given += 1
        return next(
            iter(self._hints[self._hints_given - 1 :]), "That was the last hint. Watch your function run."
        )

    def __bool__(self) -> bool:
        if not self.passed and _is_bare_assert(sys._getframe(1)):
            raise AssertionError(str(self))  # a grader would otherwise report a failure with no reason
        return self.passed

    def __repr__(self) -> str:
        return f"<{self.name}: {self.message}>"

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.message}"]
        if self.counterexample is not None:
            lines.append(f"Input: {', '.join(map(in_words, self.counterexample))}")
        sides = ("Expected", self.expected), ("Yours", self.actual)
        return "\n".join(
            lines + [f"{side}: {in_words(value)}" for side, value in sides if value is not NOTHING]
        )


def in_words(value: Any) -> str:
    if isinstance(value, Maze):
        return (
            f"maze {value.to_array().tolist()}"
            if value.tiled
            else f"a {value.shape[0]}×{value.shape[1]} maze"
        )
    if isinstance(value, Board):
        return "board " + value.to_text().replace("\n", "/")
    if hasattr(value, "getrandbits"):
        return "rng"
    is_short_list = isinstance(value, list | set | dict) and len(value) <= 24 and len(repr(value)) < 300
    return repr(value) if is_short_list else short(value)


def hints_of(verdict: Verdict) -> Sequence[str]:
    return verdict._hints


def _is_bare_assert(frame: FrameType) -> bool:
    """Is this frame about to raise an AssertionError that has no message?"""
    ahead = [op.opname for op in dis.get_instructions(frame.f_code) if op.offset >= frame.f_lasti]
    names = [name for name in ahead[:8] if name not in ("TO_BOOL", "NOT_TAKEN", "EXTENDED_ARG")]
    loads = ("LOAD_ASSERTION_ERROR", "LOAD_COMMON_CONSTANT")
    return (
        len(names) > 2 and names[0].endswith("IF_TRUE") and names[1] in loads and names[2] == "RAISE_VARARGS"
    )
