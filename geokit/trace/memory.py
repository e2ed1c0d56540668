"""Every mutable object that the function has held, and plain copies of them as they were at any step."""

import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from queue import PriorityQueue, Queue
from types import SimpleNamespace
from typing import Any

import numpy as np

from geokit.base.guard import is_library
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.trace.history import CONTAINERS, DictHistory, FieldHistory, History, ListHistory, SetHistory

SMALL = frozenset({int, float, bool, type(None), np.int64, np.int32, np.float64})
IMMUTABLE = (int, float, complex, str, bytes, type(None), range, np.generic, Enum, Fraction, Decimal, Board)
DEEPEST = 5
BYTES_PER_HISTORY, BYTES_PER_CHANGE = 300, 120


class Heap(list[Any]):
    """A list that `heapq` has kept in order."""


@dataclass(eq=False)
class Instance:
    """An object of the user's own class, as it was."""

    kind: str
    fields: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["fields"][name]
        except KeyError:
            raise AttributeError(name) from None

    def __repr__(self) -> str:
        return f"<{self.kind}>"


@dataclass(frozen=True)
class Opaque:
    """Something whose past is not kept, such as an iterator. Showing its present could mislead."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


@lru_cache(maxsize=512)
def history_type(kind: type) -> type[History] | None:
    for container, history in CONTAINERS.items():
        if issubclass(kind, container):
            return history
    if issubclass(kind, (*IMMUTABLE, tuple, frozenset, type, Maze)):
        return None
    if issubclass(kind, Queue | SimpleNamespace):
        return FieldHistory
    module = sys.modules.get(kind.__module__)
    built_in = kind.__module__.partition(".")[0] in sys.stdlib_module_names and not kind.__flags__ & 1 << 9
    installed = kind.__module__ != "__main__" and is_library(getattr(module, "__file__", None) or "")
    return None if built_in or installed else FieldHistory


class Memory:
    def __init__(self) -> None:
        self.histories: dict[int, History] = {}  # by id: each history keeps its object alive
        self.step = 0
        self.bytes = 0  # a rough count of what the recording holds on to
        self.world: Maze | Board | None = None  # the first one seen

    def adopt(self, values: Iterable[Any]) -> bool:
        """Start a history for each mutable object in or under the values. True if there are any."""
        found = False
        pending = list(values)
        while pending:
            value = pending.pop()
            kind = type(value)
            if kind is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
                continue  # a cell: by far the commonest case
            if id(value) in self.histories:
                found = True
            elif isinstance(value, Board):
                self.bytes += value.shape[0] * value.shape[1]
                self.world = self.world or value
            elif isinstance(value, IMMUTABLE):
                self.bytes += sys.getsizeof(value)
            elif isinstance(value, tuple | frozenset):
                self.bytes += sys.getsizeof(value)
                pending += () if _is_flat(value) else value
            else:
                found = True
                pending += self._begin(value)
        return found

    def _begin(self, value: Any) -> list[Any]:
        """Start one history, and return what is left to adopt under it."""
        kind = history_type(value.__class__)
        if kind is None or (isinstance(value, np.ndarray) and value.dtype.kind not in "biufU"):
            if self.world is None and isinstance(value, Maze):
                self.world = value.copy()
            return []
        history = self.histories[id(value)] = kind(value)
        self.bytes += BYTES_PER_HISTORY + 2 * sys.getsizeof(history.first)
        members = list(history.members())
        history.nested = not _is_flat(members)
        return members if history.nested else []

    def absorb(self, history: History, fresh: list[Any]) -> None:
        """Take in what a sync found."""
        if fresh:
            self.bytes += BYTES_PER_CHANGE + 8 * len(fresh)
            if not (len(fresh) > 8 and _is_flat(fresh)) and self.adopt(fresh):
                history.nested = True

    def sync_deeply(self, values: Iterable[Any]) -> None:
        """Compare everything under the values with its shadow. Always right, and slow."""
        pending, seen = list(values), set()
        while pending:
            value = pending.pop()
            if id(value) in seen:
                continue
            seen.add(id(value))
            if history := self.histories.get(id(value)):
                self.absorb(history, history.sync(self.step))
                if history.nested:
                    pending += history.members()
                elif isinstance(value, np.ndarray):
                    pending.append(value.base)
            elif isinstance(value, tuple) and not _is_flat(value):
                pending += value

    def recall(self, value: Any, step: int, copies: dict[int, Any], depth: int = 0) -> Any:
        """A plain copy of the value as it was after a step. `copies` keeps shared objects shared."""
        if type(value) in SMALL or isinstance(value, IMMUTABLE):
            return value
        if id(value) in copies:
            return copies[id(value)]
        if isinstance(value, tuple | frozenset) and _is_flat(value):
            return value
        history = self.histories.get(id(value))
        copies[id(value)] = opaque = Opaque("function" if callable(value) else type(value).__name__)
        if depth >= DEEPEST or not (history or isinstance(value, tuple | frozenset)):
            return copies.pop(id(value))

        def inner(member: Any) -> Any:
            return self.recall(member, step, copies, depth + 1)

        if history is None:
            past: Any = (tuple if isinstance(value, tuple) else frozenset)(map(inner, value))
        else:
            past = history.at(step)
            if history.nested and isinstance(history, DictHistory):
                past = {_hashable(inner(key), opaque): inner(member) for key, member in past.items()}
            elif history.nested and isinstance(history, ListHistory):
                past = list(map(inner, past))
            past = _dressed(past, history)
        copies[id(value)] = past
        return past


def _dressed(contents: Any, history: History) -> Any:
    """Give recalled contents the type that they had."""
    if isinstance(history.live, Queue):
        return Heap(contents["queue"]) if isinstance(history.live, PriorityQueue) else contents["queue"]
    if isinstance(history, FieldHistory):
        return Instance(type(history.live).__name__, contents)
    if isinstance(history, SetHistory):
        return set(contents)
    if isinstance(history.live, deque):
        return deque(contents)
    return Heap(contents) if history.is_heap else contents


def _hashable(key: Any, otherwise: Any) -> Any:
    return otherwise if isinstance(key, list | dict | set) else key


def _is_flat(members: Any) -> bool:
    """Only numbers, and short tuples of numbers? This runs at C speed, which matters for long paths."""
    kinds = set(map(type, members))
    if kinds <= SMALL:
        return True
    if kinds - SMALL != {tuple}:
        return False
    tuples = members if len(kinds) == 1 else [member for member in members if type(member) is tuple]
    return set(map(type, chain.from_iterable(tuples))) <= SMALL
