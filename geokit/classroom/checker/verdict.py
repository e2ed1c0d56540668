"""The outcome of a check."""

import copy
import dis
import sys
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from random import Random
from types import FrameType
from typing import Any

from geokit.classroom.checker.model import Case, Exercise
from geokit.core.arguments import counted
from geokit.core.errors import GeokitError
from geokit.core.words import Short, short
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.player.run import Run
from geokit.player.watch import watch

NOTHING = object()


class Plain(Short):
    """More of a value than a sentence has room for, with every digit."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 4, 80, 80
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdeque = self.maxdict = 24

    def repr_float(self, x: float, level: int) -> str:
        return repr(x)


PLAIN = Plain()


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
    _: KW_ONLY
    score: float = 0.0  # from 0 to 1, and 1 only for a pass
    line: int | None = None  # the line to look at, counted within its cell or file
    printed: str = ""  # on the counterexample
    _exercise: Exercise | None = None
    _quote: tuple[str, str] = "", ""  # why that line, and its text
    _hints: Sequence[str] = ()
    _function: Callable[..., Any] | None = None
    _hints_given: int = 0
    _measure: float | None = None  # for the exercise's league, if no call went wrong
    _painting: Any = None  # the board or the maze that answers a challenge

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
        lines += [f"Input: {inputs_of(self)}"] * bool(self.counterexample)
        lines += [f"{side}: {in_words(value)}" for side, value in sides_of(self)]
        lines += [": ".join(filter(None, quote_of(self)))] * bool(self.line)
        return "\n".join(lines + [f"Printed: {self.printed.rstrip()}"] * bool(self.printed))


def inputs_of(verdict: Verdict) -> str:
    names = verdict._exercise.parameters if verdict._exercise else []
    given = zip(names, verdict.counterexample or (), strict=False)
    return ", ".join(
        name if isinstance(value, Random) else f"{name} = {in_words(value)}" for name, value in given
    )


def sides_of(verdict: Verdict) -> list[tuple[str, Any]]:
    sides = ("Expected", verdict.expected), ("Yours", verdict.actual)
    return [(side, value) for side, value in sides if value is not NOTHING]


def quote_of(verdict: Verdict) -> tuple[str, str]:
    role, text = verdict._quote
    return f"{role} line {verdict.line}", text


def in_words(value: Any) -> str:
    if isinstance(value, Maze):
        if value.tiled and value.shape[0] * value.shape[1] <= 30:
            return str(value.to_array().tolist())
        passages = sum(len(value.neighbors(cell)) for cell in value.cells) // 2
        return "a {}×{} maze".format(*value.shape) + f" with {counted(passages, 'passage')}" * (
            not value.tiled
        )
    if isinstance(value, Board):
        return value.to_text().replace("\n", "/")
    return short(value, PLAIN, most=600)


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
