"""What the recorder writes down. Step k is one line, with everything as it stood once that line had run."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from geokit.base.inputs import Cell
from geokit.trace.history import GONE
from geokit.trace.memory import Memory
from geokit.trace.source import Source


class Scope:
    """The variables of one call: for each name, the steps at which it was bound, and to what."""

    __slots__ = ("bindings",)

    def __init__(self) -> None:
        self.bindings: dict[str, tuple[list[int], list[Any]]] = {}

    def at(self, step: int) -> dict[str, Any]:
        found = {}
        for name, (steps, values) in self.bindings.items():
            if (position := bisect_right(steps, step)) and values[position - 1] is not GONE:
                found[name] = values[position - 1]
        return found


@dataclass(eq=False, slots=True)
class Call:
    """One stay in a function. A generator has one for each time it resumes, all with the same scope."""

    source: Source
    scope: Scope
    caller: Call | None
    began: int
    arguments: tuple[str, ...]

    def chain(self) -> Iterator[Call]:
        """This call, then the one that made it, and so on outward."""
        call: Call | None = self
        while call:
            yield call
            call = call.caller


class Edit(NamedTuple):
    """A call of a method that changes the maze."""

    step: int
    method: str
    arguments: tuple[Any, ...]


@dataclass
class Tape:
    calls: list[Call] = field(default_factory=list)  # by step
    lines: array[int] = field(default_factory=lambda: array("i"))  # by step
    memory: Memory = field(default_factory=Memory)
    shared: Scope = field(default_factory=Scope)  # global variables
    scopes: list[Scope] = field(default_factory=list)
    printed: list[tuple[int, str]] = field(default_factory=list)
    maze: object = None  # the stand-in that the function was given
    edits: list[Edit] = field(default_factory=list)
    looks: list[tuple[int, Cell]] = field(default_factory=list)  # calls of maze.neighbors
    reads: list[tuple[int, Cell]] = field(default_factory=list)  # board[row, col]

    def held_at(self, step: int) -> dict[str, Any]:
        """The live objects that names stood for: the running function's, its callers', then globals that change."""
        held: dict[str, Any] = {}
        sources = set()
        for call in self.calls[step].chain():
            if call.source not in sources:
                sources.add(call.source)
                held |= {name: value for name, value in call.scope.at(step).items() if name not in held}
        for name, value in self.shared.at(step).items():
            history = self.memory.histories.get(id(value))
            if len(self.shared.bindings[name][0]) > 1 or (history and history.steps):
                held.setdefault(name, value)
        return held
