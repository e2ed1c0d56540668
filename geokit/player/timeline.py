"""When things happened in a trace: names being set, objects changing, and loops turning."""

import ast
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple

from geokit.player.recorder.facts import Call, Trace


def latest(steps: Sequence[int], step: int) -> int:
    """The last of some steps that is no later than this one, or -1."""
    position = bisect_right(steps, step)
    return steps[position - 1] if position else -1


def setter_of(trace: Trace, name: str, step: int) -> tuple[Call | None, int]:
    """The innermost call under way that has set a variable, and the latest step at which it did; or None and -1."""
    for call in trace.calls[step].chain():
        if name in call.scope.bindings and (set_at := latest(call.scope.bindings[name][0], step)) >= 0:
            return call, set_at
    return None, -1


def at_step(facts: Sequence[Any], first: int, last: int | None = None) -> Sequence[Any]:
    """Those of some facts, in order of step, that belong to a step or to a range of them."""
    key = attrgetter("step")
    return facts[bisect_left(facts, first, key=key) : bisect_right(facts, last or first, key=key)]


def bindings_of(trace: Trace, *names: str) -> Iterator[tuple[str, int, Any]]:
    """Each time that a name was set, or one of these names: with the step and the value."""
    for scope in trace.scopes:
        for name in filter(scope.bindings.get, names or scope.bindings):
            for step, value in zip(*scope.bindings[name], strict=True):
                if step < len(trace.lines):
                    yield name, step, value


def states_of(trace: Trace, live: Any) -> list[Any]:
    """Copies of an object as it began, at its longest, half way, and as it ended."""
    history, between = trace.history_of(live), []
    if history and history.steps:
        sizes = list(accumulate(len(added) - len(removed) for _, removed, added in history.splices))
        between = [history.steps[sizes.index(max(sizes))], history.steps[len(sizes) // 2]]
    return [trace.objects.recall(live, step) for step in (-1, *between, len(trace.lines))]


def changes_under(trace: Trace, live: Any, depth: int) -> set[int]:
    """The steps at which an object changes, or anything in it down to some depth."""
    history = trace.history_of(live)
    if not history or not depth:
        return set()
    former = (part for _, removed, _ in history.splices for part in removed)
    parts = {id(part): part for part in chain(history.now, former)}.values() if history.is_nested else ()
    return {step for step in history.steps if step < len(trace.lines)}.union(
        *(changes_under(trace, part, depth - 1) for part in parts)
    )


class Lap(NamedTuple):
    """One turn of a `for` loop."""

    step: int
    target: ast.expr
    over: ast.expr
    number: int  # of turns before this one


def laps(trace: Trace) -> Iterator[Lap]:
    """Call by call. A loop's first line is a turn only if the next line of that call is in the loop too."""
    steps_of, lines = defaultdict(list), trace.lines
    for step, call in enumerate(trace.calls):
        steps_of[call.scope, call.source].append(step)
    for (_, source), steps in steps_of.items():
        # A loop on one line is left out, as a step there may be the end of a call and no new turn.
        loops = {loop.start: loop for loop in source.loops if len(loop) > 1}
        turns = dict.fromkeys(loops, -1)
        for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
            if (loop := loops.get(line := lines[step])) and lines[after] in loop:
                turns[line] = turns[line] + 1 if lines[before] in loop else 0
                match source.statements[line].parts:
                    case [
                        ast.Name(_, ast.Store()) | ast.Tuple(_, ast.Store()) as target,
                        ast.expr() as over,
                        *_,
                    ]:
                        yield Lap(step, target, over, turns[line])
