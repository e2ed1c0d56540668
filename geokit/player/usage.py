"""How code uses its plain data, which is the only evidence of what that data is."""

import ast
from collections.abc import Iterable, Iterator
from itertools import takewhile
from queue import Queue
from typing import Any, NamedTuple

import numpy as np

from geokit.player.recorder.facts import Scope, Trace
from geokit.player.recorder.forms import Heap
from geokit.player.recorder.peek import is_plain


class Lap(NamedTuple):
    """One turn of a `for` loop."""

    step: int
    target: ast.expr
    over: ast.expr
    number: int  # of turns before this one


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def syntax_of(trace: Trace) -> list[ast.AST]:
    """Every node of the functions that ran."""
    sources = dict.fromkeys(call.source for call in trace.calls)
    return [each for source in sources for node in source.nodes for each in ast.walk(node)]


def parts_at(trace: Trace, step: int) -> list[ast.AST]:
    return trace.calls[step].source.statements[trace.lines[step]].parts


def live_at(trace: Trace, name: str, step: int) -> Any:
    """The object that a name stood for. For a `Queue`, that is the list or the deque within it."""
    live = trace.named_at(step).get(name)
    return live.queue if isinstance(live, Queue) else live


def names_in(parts: Iterable[ast.AST]) -> set[str]:
    return {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}


def laps(trace: Trace) -> Iterator[Lap]:
    """A loop's first line is a turn only if the next line of that call is in the loop too."""
    counts: dict[tuple[Scope, int], int] = {}
    latest: dict[Scope, tuple[int, Lap | None]] = {}
    spans = {call.source: {loop.start: loop for loop in call.source.loops} for call in set(trace.calls)}
    for step, (call, line) in enumerate(zip(trace.calls, trace.lines, strict=True)):
        loops, (before, lap) = spans[call.source], latest.get(call.scope, (0, None))
        if lap and line in loops[before]:
            yield lap
        lap = None
        match call.source.statements[line].parts if line in loops else ():
            case [ast.Name(_, ast.Store()) | ast.Tuple(_, ast.Store()) as target, ast.expr() as over, *_]:
                counts[call.scope, line] = (
                    counts.get((call.scope, line), -1) + 1 if before in loops[line] else 0
                )
                lap = Lap(step, target, over, counts[call.scope, line])
        latest[call.scope] = line, lap


def in_order(value: Any) -> tuple[str, list[Any]]:
    """A collection's style and entries. A heap is a mere set if only the user's own `__lt__` could sort it."""
    if isinstance(value, Heap):

        def rank(entry: Any) -> list[Any]:
            return list(takewhile(is_plain, entry if isinstance(entry, tuple | list) else [entry]))

        try:
            return "heap" if all(map(rank, value)) else "set", sorted(value, key=rank)
        except TypeError:
            return "set", list(value)
    return "set" if isinstance(value, set | frozenset) else "queue", list(value)
