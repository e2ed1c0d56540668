"""The turns of `for` loops."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from geokit.player.recorder.facts import Scope, Trace


class Lap(NamedTuple):
    """One turn of a `for` loop."""

    step: int
    target: ast.expr
    over: ast.expr
    number: int  # of turns before this one


def laps(trace: Trace) -> Iterator[Lap]:
    """A loop's first line is a turn only if the next line of that call is in the loop too."""
    counts: dict[tuple[Scope, int], int] = {}
    latest: dict[Scope, tuple[int, Lap | None]] = {}
    # A loop on one line is left out, as a step there may be the end of a call and no new turn.
    spans = {
        source: {loop.start: loop for loop in source.loops if len(loop) > 1}
        for source in {call.source for call in trace.calls}
    }
    for step, (call, line) in enumerate(zip(trace.calls, trace.lines, strict=True)):
        loops, (before, lap) = spans[call.source], latest.get(call.scope, (0, None))
        if lap and line in loops[before]:
            yield lap
        latest[call.scope] = line, None
        if line not in loops:
            continue
        match call.source.statements[line].parts:
            case [ast.Name(_, ast.Store()) | ast.Tuple(_, ast.Store()) as target, ast.expr() as over, *_]:
                number = counts.get((call.scope, line), -1) + 1 if before in loops[line] else 0
                counts[call.scope, line] = number
                latest[call.scope] = line, Lap(step, target, over, number)
