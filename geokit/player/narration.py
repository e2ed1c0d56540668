"""The view of a trace from any one step. Each world's narration adds its own events and overlays to this."""

from __future__ import annotations

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import attrgetter, itemgetter
from typing import Any, ClassVar, NamedTuple

from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError
from geokit.core.words import listed, short
from geokit.player import notes, overlays
from geokit.player.collection_diffs import Turn, is_collection, turnover
from geokit.player.overlays import WHOLE, Overlay, as_cell, cell_in
from geokit.player.recorder.facts import Call, Trace
from geokit.player.recorder.forms import Instance, Opaque
from geokit.player.recorder.history import History
from geokit.player.recorder.peek import is_plain


class Event(NamedTuple):
    step: int
    kind: str
    text: str | Callable[[], str]  # a function, where it would be slow to word every event of a long run
    cells: tuple[Cell, ...] = ()


class Variable(NamedTuple):
    name: str
    value: Any
    overlay: Overlay | None


@dataclass(frozen=True)
class Setting:
    """What `watch` was asked for."""

    name: str
    seed: int
    styles: Mapping[str, str] = field(default_factory=dict)
    only: bool = False  # draw just the variables in `styles`?
    on: str | None = None
    ends: Mapping[str, Cell] = field(default_factory=dict)  # the start and the goal, if the function has them
    end_names: Mapping[str, str] = field(default_factory=dict)  # and what it calls them


class Values:
    """A step's variables as attributes, each copied only when it is asked for."""

    def __init__(self, trace: Trace, step: int) -> None:
        self._held, self._recall = trace.held_at(step), partial(trace.objects.recall, step=step)
        after = trace.lines[step + 1 : step + 2]
        self.goes_in = after == [trace.lines[step] + 1]  # is the block under this `if` or `for` run next?

    def __getattr__(self, name: str) -> Any:
        return self._recall(self._held[name])


class Narration:
    """As it stands, this tells a run that has nothing to draw on."""

    drawn_on: ClassVar[str | None] = None
    pace = 8.0  # events a second, when playing
    shape = (0, 0)
    remark = "Nothing here is a maze, a board, a table or a graph, so there is no picture."
    noun, is_too_large = "cell", False

    def __init__(self, trace: Trace, setting: Setting) -> None:
        self.trace, self.setting, self.name = trace, setting, setting.name
        self.last, self.error, self.result = len(trace.lines) - 1, trace.error, trace.result
        self.opens_at = trace.failed_at if trace.error else 0

    @classmethod
    def of(cls, trace: Trace, setting: Setting) -> Narration | None:
        """The narration, if the run has this kind of world."""
        return cls(trace, setting)

    def too_large(self, what: str) -> Narration:
        self.remark, self.is_too_large = (
            f"{what}, which is too large to draw. You can still step through the run.",
            True,
        )
        return self

    # Variables

    def values_at(self, step: int) -> dict[str, Any]:
        copies: dict[int, Any] = {}
        held = self.trace.held_at(step)
        return {name: self.trace.objects.recall(value, step, copies) for name, value in held.items()}

    def variables_at(self, step: int) -> list[Variable]:
        """What to show: an object's fields in its place, and nothing twice under two names."""
        source = self.trace.calls[step].source
        hidden = notes.HIDDEN if source.is_ours else ()
        pending, variables, seen = list(self.values_at(step).items()), [], set()
        while pending:
            name, value = pending.pop(0)
            is_code = isinstance(value, Opaque) and value.is_code
            if is_code or name.startswith((".", "__")) or name in ("_", *hidden) or id(value) in seen:
                continue
            if isinstance(value, list | dict | set | Instance):
                seen.add(id(value))
            overlay = None if name == "self" else self.overlay_of(name, value, step)
            if isinstance(value, Instance) and not overlay and name.count(".") < 2:
                pending[:0] = [(f"{name}.{each}", part) for each, part in value.fields.items()]
            else:
                variables.append(Variable(name, value, overlay))
        calls = [call for call in self.trace.calls[step].chain() if call.source is source]
        cells = [cell for call in reversed(calls) if (cell := self.cell_of(call))] if len(calls) > 1 else []
        if cells and self.is_wanted("call stack"):
            variables.append(Variable("call stack", cells, self.call_stack(cells)))
        return variables

    def call_stack(self, cells: list[Cell]) -> Overlay | None:
        return overlays.path(cells, self.shape)

    def is_wanted(self, name: str) -> bool:
        return self.setting.styles.get(name) != "text" and (
            not self.setting.only or name in self.setting.styles
        )

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        if not self.drawn_on or not self.is_wanted(name):
            return None
        ours = [call.source.name for call in self.trace.calls[step].chain() if call.source.is_ours]
        usual = (notes.STYLES.get(function, {}).get(name) for function in ours)
        if style := self.setting.styles.get(name) or next(filter(None, usual), None):
            return overlays.STYLES[style](value, self.shape)
        return None if name in self.not_cells else self.guess(value)

    def guess(self, value: Any) -> Overlay | None:
        return overlays.guess(value, self.shape)

    @cached_property
    def not_cells(self) -> set[str]:
        """Names whose pairs are something else: steps such as (0, -1), or lists that have other lengths too."""
        found = set()
        for name, values in self.trace.values_by_name.items():
            history = self.trace.objects.histories.get(id(values[0])) if values else None
            is_fixed = (
                len(values) == 1 and isinstance(values[0], list | tuple) and not (history and history.steps)
            )
            pairs = values[0] if is_fixed else values
            is_small = all(
                type(pair) is tuple and is_plain(pair) and set(pair) <= {-1, 0, 1} for pair in pairs
            )
            are_steps = is_small and (0, 0) not in pairs and (is_fixed or any(-1 in pair for pair in pairs))
            lists = [value for value in values[:100] if isinstance(value, list | tuple)]
            are_numbers = all(type(item) in WHOLE for value in lists for item in value[:3])
            grows = any(len(old) != len(new) for _, old, new in history.splices[:5]) if history else False
            if are_steps or (are_numbers and any(lists) and (grows or any(len(each) != 2 for each in lists))):
                found.add(name)
        return found

    def cell_of(self, call: Call) -> Cell | None:
        """The cell that a call is about: the first among its arguments that its caller did not share."""
        given = call.scope.at(call.began)
        outer = call.caller.scope.at(call.caller.began) if call.caller and call.recurs else {}
        cells = {
            name: cell for name in call.source.arguments if (cell := as_cell(given.get(name), self.shape))
        }
        fresh = [cell for name, cell in cells.items() if as_cell(outer.get(name), self.shape) != cell]
        names = [name for name in call.source.arguments if type(given.get(name)) is int][:2]
        is_row_first = [name[0] for name in names] in (["r", "c"], ["i", "j"], ["y", "x"])
        return (
            fresh[0]
            if fresh
            else as_cell([given[name] for name in names], self.shape)
            if is_row_first
            else None
        )

    # Collections

    @cached_property
    def turnovers(self) -> list[tuple[History, list[Turn]]]:
        histories = self.trace.objects.histories.values()
        return [(each, list(turnover(each))) for each in histories if each.steps and is_collection(each)]

    def place_of(self, history: History, item: Any, step: int) -> Cell | None:
        """The cell that a collection's item stands for."""
        entry = item if is_plain(item) else self.trace.objects.recall(item, step)
        return cell_in(entry, self.shape, history.is_heap)

    def taken_in(self, history: History, turn: Turn) -> Cell | None:
        return self.place_of(history, turn.removed[0], turn.step) if len(turn.removed) == 1 else None

    @cached_property
    def frontier(self) -> tuple[History | None, list[Turn]]:
        """The collection that cells were taken out of most often, and its turnover."""
        counts = [sum(bool(self.taken_in(each, turn)) for turn in turns) for each, turns in self.turnovers]
        return self.turnovers[counts.index(max(counts))] if any(counts) else (None, [])

    def name_of(self, live: Any, step: int) -> str | None:
        """What an object is called at a step, if it is a variable or a field of one."""
        for name, value in self.trace.named_at(step).items():
            history = self.trace.objects.histories.get(id(value))
            if value is live or (history and history.form.has_store and history.now[0] is live):
                return name
        return None

    def label_of(self, cell: Cell) -> str:
        """A cell as the function writes it."""
        return str(cell)

    # Events

    def observed(self) -> Iterable[Event]:
        """What was seen to happen on the world. Of two events at one step, the later is told."""
        return ()

    def comings_and_goings(self) -> Iterator[Event]:
        for history, turns in self.turnovers:
            for turn in turns:
                items, kind = (turn.removed, "take") if turn.removed else (turn.added, "mark")
                cells = tuple(filter(None, (self.place_of(history, item, turn.step) for item in items)))
                if cells and (name := self.name_of(history.live, turn.step)):
                    told = listed(
                        [short(self.trace.objects.recall(item, turn.step)) for item in items], "item"
                    )
                    yield Event(
                        turn.step,
                        kind,
                        f"Take {told} from {name}." if turn.removed else f"Add {told} to {name}.",
                        cells,
                    )

    @cached_property
    def events(self) -> list[Event]:
        calls = self.trace.calls
        by_step = {event.step: event for event in self.observed() if event.step <= self.last}
        by_step = {
            step: event
            for step, event in by_step.items()
            if not notes.is_quiet(calls[step].source, self.trace.lines[step])
        }
        for note in self._notes():
            by_step[note.step] = note._replace(cells=note.cells or by_step.get(note.step, note).cells)
        return [by_step[step] for step in sorted(by_step)]

    def _notes(self) -> Iterator[Event]:
        calls = self.trace.calls
        for step, (call, line) in enumerate(zip(calls, self.trace.lines, strict=True)):
            note = call.source.is_ours and self.drawn_on and notes.notes_of(call.source).get(line)
            if note and step < self.last + (not self.error) and not self._is_unfinished(step):
                values = Values(self.trace, step)
                if note.when(values):
                    yield Event(step, note.kind, partial(note.say, values), tuple(note.cells(values)))

    def _is_unfinished(self, step: int) -> bool:
        """Does this step's statement stop part of the way, to make a call?"""
        return step < self.last and self.trace.calls[step + 1].caller is self.trace.calls[step]

    @cached_property
    def stops(self) -> list[int]:
        """The steps to stop at when going by event."""
        return sorted({0, self.opens_at, self.last, *(event.step for event in self.events)})

    def event_at(self, step: int) -> Event | None:
        position = bisect_left(self.events, step, key=attrgetter("step"))
        return (
            self.events[position]
            if self.events[position : position + 1] and self.events[position].step == step
            else None
        )

    def printed_at(self, step: int) -> str:
        printed = self.trace.printed
        return "".join(map(itemgetter(1), printed[: bisect_right(printed, step, key=itemgetter(0))]))

    def counts_at(self, step: int) -> dict[str, int]:
        """Running totals, of those that mean something for this run."""
        return {
            label: totals[position - 1] if (position := bisect_right(steps, step)) else 0
            for label, (steps, totals) in self.totals.items()
            if steps
        }

    @cached_property
    def totals(self) -> dict[str, tuple[list[int], Sequence[int]]]:
        """For each count, the steps at which it changes, and to what."""
        return {}

    @cached_property
    def answer(self) -> Overlay | None:
        """The result as something to draw."""
        return None

    def is_bad(self, step: int) -> bool:
        return bool(self.error) and step in (self.opens_at, self.last)

    # Sentences

    def sentence_at(self, step: int) -> str:
        if self.error and step in (self.opens_at, self.last):
            if isinstance(self.error, GeokitError) and self.trace.was_stopped:
                return str(self.error)
            return f"{type(self.error).__name__} on line {self.trace.lines[self.opens_at]}: {self.error}"
        event = self.event_at(step)
        told = "" if event is None else event.text if isinstance(event.text, str) else event.text()
        if step < self.last:
            return told or self.plain_sentence(step)
        if self.trace.is_cut_short:
            return f"The recording was turned off here, but the function went on, and returned {short(self.result)}."
        return f"{told} {self.ending()}" if event and event.kind == "stuck" else self.ending()

    def ending(self) -> str:
        return f"Done: it returned {short(self.result)}."

    def plain_sentence(self, step: int) -> str:
        trace, values = self.trace, Values(self.trace, step)
        call, line = trace.calls[step], trace.lines[step]
        if step == call.began:
            is_resumed = line != call.source.def_line
            return (
                f"{call.source.name} {'goes on' if is_resumed else 'is called' if call.caller else 'begins'}."
            )
        if call.ended == step:
            result = short(trace.objects.recall(call.result, step))
            return (
                f"{call.source.name} gives back {result}."
                if call.result is not None
                else f"{call.source.name} ends."
            )
        if not self._is_unfinished(step) and line in call.source.tests and trace.calls[step + 1] is call:
            test, if_true = call.source.tests[line]
            return f"“{ast.unparse(test)[:70]}” is {'true' if trace.lines[step + 1] == if_true else 'false'}."
        bound = [name for name, (steps, _) in call.scope.bindings.items() if holds(steps, step)]
        held, histories = trace.held_at(step), trace.objects.histories
        changed = [
            name
            for name, value in held.items()
            if id(value) in histories and holds(histories[id(value)].steps, step)
        ]
        if told := [f"{name} is now {short(getattr(values, name))}" for name in bound if name in held][:3]:
            return "; ".join(told) + "."
        if changed:
            return f"{listed(changed, 'variable')} {'changes' if len(changed) == 1 else 'change'}."
        return f"Line {line}" + (f": {text}" if (text := call.source.text_of(line)) else " runs.")


def holds(steps: list[int], step: int) -> bool:
    return bisect_right(steps, step) > bisect_left(steps, step)


def at_step(facts: Sequence[Any], first: int, last: int | None = None) -> Sequence[Any]:
    """Those of some facts, in order of step, that belong to a step or to a range of them."""
    key = attrgetter("step")
    return facts[
        bisect_left(facts, first, key=key) : bisect_right(facts, first if last is None else last, key=key)
    ]


def counting(steps: Iterable[int]) -> tuple[list[int], Sequence[int]]:
    found = sorted(steps)
    return found, range(1, len(found) + 1)
