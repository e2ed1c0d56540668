"""What the recorder writes down. Step k is one statement, with everything as it stood once that had run."""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from geokit.player.recorder.history import History
from geokit.player.recorder.objects import Objects
from geokit.player.recorder.peek import GONE, Variables
from geokit.player.recorder.source import Source

DEEPEST_FIELD = 3  # as in `journey.atlas.network.links`


class Scope:
    """Some variables: for each name, the steps at which it was bound, and to what."""

    __slots__ = ("bindings", "now")

    def __init__(self) -> None:
        self.bindings: dict[str, tuple[list[int], list[Any]]] = {}
        self.now: Variables = {}

    def at(self, step: int) -> Variables:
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
    shared: Scope  # the global variables of its module
    caller: Call | None
    began: int
    ended: int | None = None  # the step at which it returned
    result: Any = None

    @property
    def recurs(self) -> bool:
        return self.caller is not None and self.caller.source is self.source

    def chain(self) -> Iterator[Call]:
        """This call, then the one that made it, and so on outward."""
        call: Call | None = self
        while call:
            yield call
            call = call.caller


class Request(NamedTuple):
    """A call of a library's method that its Form asks to have noted, such as `carve` or `choice`."""

    step: int
    owner: Any
    method: str
    arguments: tuple[Any, ...]


class Access(NamedTuple):
    """A subscript that really ran, such as `table[i - 1][j]`."""

    step: int
    owner: Any
    keys: tuple[Any, ...]
    is_write: bool
    syntax: tuple[ast.expr, ...]  # of each key


@dataclass
class Trace:
    objects: Objects
    calls: list[Call] = field(default_factory=list)  # by step
    lines: list[int] = field(default_factory=list)  # by step
    printed: list[tuple[int, str]] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    accesses: list[Access] = field(default_factory=list)
    result: Any = None
    error: BaseException | None = None
    failed_at: int = 0  # the step that raised the error
    was_stopped: bool = False
    asked_for: str = ""  # a dotted name to follow, however deep
    is_cut_short: bool = False  # the function went on after tracing had been turned off

    @cached_property
    def scopes(self) -> list[Scope]:
        calls = dict.fromkeys(self.calls)
        return list(dict.fromkeys(scope for call in calls for scope in (call.scope, call.shared)))

    @cached_property
    def values_by_name(self) -> dict[str, list[Any]]:
        """All that each name stood for, in any function. An object's fields are named as `self.grid` is."""
        found: dict[str, list[Any]] = {}
        for scope in self.scopes:
            for name, (_, values) in scope.bindings.items():
                found.setdefault(name, []).extend(value for value in values if value is not GONE)
        for name, values in list(found.items()):
            for value in {id(value): value for value in values[:50]}.values():
                for dotted, part in self._fields_under(name, value, len(self.lines)):
                    found.setdefault(dotted, []).append(part)
        return found

    def history_of(self, live: Any) -> History | None:
        """The past of an object, if the recorder followed it."""
        return self.objects.histories.get(id(live))

    def _fields_under(self, name: str, value: Any, step: int) -> Iterator[tuple[str, Any]]:
        """An object's fields by dotted name, and theirs in turn. A link to its own class is not followed."""
        for field_name, part in self.objects.fields_of(value, step).items():
            dotted = f"{name}.{field_name}"
            yield dotted, part
            is_near = type(part) is not type(value) and dotted.count(".") < DEEPEST_FIELD
            if is_near or self.asked_for.startswith(f"{dotted}."):
                yield from self._fields_under(dotted, part, step)

    def objects_called(self, name: str | None) -> list[Any]:
        """The objects with a history that a name stood for, or with no name all, in the order first met."""
        histories = self.objects.histories
        if name is None:
            return [history.live for history in histories.values()]
        return [value for value in self.values_by_name.get(name, ()) if id(value) in histories]

    def held_at(self, step: int) -> Variables:
        """The live objects that names stood for: the running function's, its callers', then the globals."""
        held: Variables = {}
        sources = set()
        for call in self.calls[step].chain():
            if call.source not in sources:
                sources.add(call.source)
                for name, value in call.scope.at(step).items():
                    held.setdefault(name, value)
        shared = self.calls[step].shared
        for name, value in shared.at(step).items():
            if len(shared.bindings[name][0]) > 1 or not self._is_constant(value):
                held.setdefault(name, value)
        return held

    def named_at(self, step: int) -> Variables:
        """`held_at`, with each object's fields after it."""
        named = {}
        for name, value in self.held_at(step).items():
            named[name] = value
            named.update(self._fields_under(name, value, step))
        return named

    def _is_constant(self, value: Any) -> bool:
        history = self.history_of(value)
        return not history or (isinstance(value, tuple) and not history.is_nested)
