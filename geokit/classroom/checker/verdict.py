"""The outcome of a check."""

import copy
import dis
import sys
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from random import Random
from types import FrameType
from typing import Any

from geokit.classroom.checker.model import Case, Trial
from geokit.core.errors import GeokitError
from geokit.core.words import at_length, counted
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.player.run import Run
from geokit.player.watch import watch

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
    _: KW_ONLY
    score: float = 0.0  # from 0 to 1, and 1 only for a pass
    line: int | None = None  # the line to look at, counted within its cell or file
    printed: str = ""  # on the counterexample
    _example: Trial | None = None  # the call on the counterexample
    _quote: tuple[str, str] = "", ""  # why that line, and its text
    _hints: Sequence[object] = ()
    _measure: float | None = None  # for the exercise's league, if no call went wrong
    _painting: Any = None  # the board or the maze that answers a challenge

    @cached_property
    def run(self) -> Run | None:
        """The answer, watched on the counterexample."""
        if self._example is None or self.counterexample is None:
            return None
        try:
            return watch(self._example.function, *copy.deepcopy(self.counterexample), seed=0, max_steps=5000)
        except (GeokitError, TypeError):  # it could not even be called
            return None

    def hint(self) -> str:
        """The next hint."""
        return str(next(self._hints_left, "That was the last hint. Watch your function run."))

    @cached_property
    def _hints_left(self) -> Iterator[object]:
        return iter(self._hints)

    def __bool__(self) -> bool:
        if not self.passed and _is_bare_assert(sys._getframe(1)):
            raise AssertionError(str(self))  # a grader would otherwise report a failure with no reason
        return self.passed

    def __repr__(self) -> str:
        return f"<{self.name}: {self.message}>"

    def __str__(self) -> str:
        answers = {side: in_words(value) for side, value in self._answers().items()}
        rows = {self.name: self.message, **self._facts(), **answers, "Printed": self.printed.rstrip()}
        return "\n".join(f"{label}: {text}" for label, text in rows.items() if text)

    def _facts(self) -> dict[str, str]:
        """The line to look at and the input, each under its label."""
        facts = dict([self._quote]) if self.line else {}
        if self._example and self.counterexample:
            given = zip(self._example.exercise.parameters, self.counterexample, strict=False)
            texts = (
                name if isinstance(value, Random) else f"{name} = {in_words(value)}" for name, value in given
            )
            facts["Input"] = ", ".join(texts)
        return facts

    def _answers(self) -> dict[str, Any]:
        sides = ("Expected", self.expected), ("Yours", self.actual)
        return {side: value for side, value in sides if value is not NOTHING}


def in_words(value: Any) -> str:
    if isinstance(value, Board):
        return value.to_text().replace("\n", "/")
    if not isinstance(value, Maze):
        return at_length(value)
    if value.tiled and value.shape[0] * value.shape[1] <= 30:
        # As a maze is typed. Numbers would mislead, since a wall is 0 in some grids and 1 in others.
        rows = ([{0: "#", 1: "."}.get(tile, f"{tile:g}") for tile in row] for row in value.to_array())
        text = " / ".join(map(" ".join, rows))
    else:
        passages = sum(len(value.neighbors(cell)) for cell in value.cells) // 2
        text = "a {}×{} maze with {}".format(*value.shape, counted(passages, "passage"))
    return f"{text} (diagonal steps allowed)" if value.diagonal else text


def _is_bare_assert(frame: FrameType) -> bool:
    """Is this frame about to raise an AssertionError that has no message?"""
    ahead = [op.opname for op in dis.get_instructions(frame.f_code) if op.offset >= frame.f_lasti]
    match [name for name in ahead[:8] if name not in ("TO_BOOL", "NOT_TAKEN", "EXTENDED_ARG")]:
        case [jump, "LOAD_ASSERTION_ERROR" | "LOAD_COMMON_CONSTANT", "RAISE_VARARGS", *_]:
            return jump.endswith("IF_TRUE")
    return False
