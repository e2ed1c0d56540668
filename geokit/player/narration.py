"""The view of a trace from any one step. Each world's narration adds its own events and overlays to this."""

from __future__ import annotations

import ast
import warnings
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from operator import itemgetter
from statistics import mode
from typing import Any, ClassVar, NamedTuple

import numpy as np

from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError
from geokit.core.words import cut, listed, short
from geokit.maze.grid import Maze
from geokit.player import notes
from geokit.player.collection_diffs import Diff, diffs_of, keeps_order
from geokit.player.overlays import COLLECTIONS, Grid, Overlay, Places
from geokit.player.recorder.facts import DEEPEST_FIELD, Call, Trace
from geokit.player.recorder.forms import Instance, Opaque
from geokit.player.recorder.history import History
from geokit.player.recorder.peek import is_plain
from geokit.player.roles import ANY, Role, Roles, is_readable
from geokit.player.timeline import at_step, bindings_of, latest, setter_of

STEPS_SAMPLED = 40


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


class Narration:
    """As it stands, this tells a run that has nothing to draw on."""

    drawn_on: ClassVar[str | None] = None
    pace = 8.0  # events a second, when playing
    shape = (0, 0)
    remark = "Nothing here is a maze, a board, a table or a graph, so there is no picture."
    noun = "cell"

    def __init__(self, trace: Trace, setting: Setting) -> None:
        self.trace, self.setting, self.name = trace, setting, setting.name
        self.last, self.error, self.result = len(trace.lines) - 1, trace.error, trace.result
        self.opens_at = trace.failed_at if trace.error else 0
        self.recall, self.is_ours = trace.objects.recall, trace.calls[0].source.is_ours
        self.variables_at = lru_cache(1)(self._variables_at)  # a frame asks several times
        self._places_given = cache(self._find_places_given)
        self.drawable: set[str] = set()  # the names that `on=` can take

    def too_large(self, what: str) -> Narration:
        self.remark = f"{what}, which is too large to draw. You can still step through the run."
        return self

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.trace)

    @cached_property
    def is_trusted(self) -> bool:
        """On a maze or a board, geokit's own code is taken on trust, and so is code that has no source."""
        return self.drawn_on in ("maze", "board") and (
            self.is_ours or not is_readable(self.trace.calls[0].source)
        )

    @cached_property
    def places(self) -> Places:
        """As on a board. Each other world has its own."""
        cell = ANY if self.is_trusted else self.roles.place
        return Grid(self.shape, cell[0], cell[1], is_loose=True)

    def role_of(self, name: str, step: int) -> Role:
        return ANY if self.is_trusted else self.roles.of_variable(name, step)

    # Variables

    def values_at(self, step: int) -> dict[str, Any]:
        copies: dict[int, Any] = {}
        held = self.trace.held_at(step)
        return {name: self.recall(value, step, copies) for name, value in held.items()}

    def _variables_at(self, step: int) -> list[Variable]:
        """What to show: an object's fields in its place, and nothing twice under two names."""
        source = self.trace.calls[step].source
        hidden = notes.HIDDEN if source.is_ours else ()
        pending, variables, seen = list(self.values_at(step).items()), [], set()
        while pending:
            name, value = pending.pop(0)
            is_code = isinstance(value, Opaque) and value.is_code
            if is_code or name.startswith((".", "__")) or name in ("_", *hidden) or id(value) in seen:
                continue
            overlay = None
            with fault_contained(name):
                overlay = self.overlay_of(name, value, step)
            is_near = name.count(".") < DEEPEST_FIELD or self.trace.asked_for.startswith(f"{name}.")
            is_opened = isinstance(value, Instance) and not overlay and is_near
            if is_opened or isinstance(value, list | dict | set):
                seen.add(id(value))
            if is_opened:
                pending[:0] = [(f"{name}.{each}", part) for each, part in value.fields.items()]
            else:
                variables.append(Variable(name, value, overlay))
        calls = [call for call in self.trace.calls[step].chain() if call.source is source]
        recurs = len(calls) > 1 and self.drawn_on and self.is_wanted("call stack")
        if recurs and (cells := [cell for call in reversed(calls) if (cell := self.cell_of(call))]):
            variables.append(Variable("call stack", cells, self.places.path(cells)))
        return variables

    def is_wanted(self, name: str) -> bool:
        styles = self.setting.styles
        return styles[name] != "text" if name in styles else not self.setting.only

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        if not self.drawn_on or not self.is_wanted(name):
            return None
        ours = [call.source.name for call in self.trace.calls[step].chain() if call.source.is_ours]
        usual = (notes.STYLES.get(function, {}).get(name) for function in ours)
        style = self.setting.styles.get(name) or next(filter(None, usual), None)
        if not style:
            return self.best_overlay(name, value, step)
        every = () if style == "text" else self._every_overlay(name, value, step)
        return next((each for each in every if each.style == style), None)

    def best_overlay(self, name: str, value: Any, step: int) -> Overlay | None:
        """The best way to draw a variable that the run bears out."""
        best = self.guess(value, self.role_of(name, step))
        if not best or best.style not in ("queue", "paths"):
            return best
        is_unordered = id(self.trace.named_at(step).get(name)) in self._unordered
        return self.places.clipped(Overlay("set", best.cells)) if is_unordered else best

    def _every_overlay(self, name: str, value: Any, step: int) -> Iterator[Overlay]:
        """A person who asks for a style is taken at their word, if the value has that form."""
        if best := self.best_overlay(name, value, step):
            yield best
        for role in self.role_of(name, step), ANY:
            yield from self.places.overlays(value, role)

    def guess(self, value: Any, role: Role) -> Overlay | None:
        """An object that holds more than a place, such as a problem and its graph, is shown by its fields."""
        if isinstance(value, Instance) and not self.places.place(value, role):
            parts = value.fields.values()
            if not all(is_plain(part) or getattr(part, "kind", "") == value.kind for part in parts):
                return None
        return next(self.places.overlays(value, role), None)

    def styles_at(self, name: str, step: int) -> list[str]:
        """The styles that `show=` could give a variable as it stands."""
        every = []
        for other, value, overlay in self.variables_at(step):
            if other == name and self.drawn_on:
                every = [overlay, *self._every_overlay(name, value, step)]
        return [*dict.fromkeys(each.style for each in every if each), "text"]

    @cached_property
    def drawn(self) -> dict[str, str]:
        """Each variable's usual style, over a sample of steps and those at which it is first and last set."""
        sample = self.stops[:: len(self.stops) // STEPS_SAMPLED + 1]
        bindings = [(name, step) for name, step, _ in bindings_of(self.trace)]
        styles: dict[str, list[str]] = defaultdict(list)
        for step in sorted(
            {*sample, self.last, *dict(bindings).values(), *dict(reversed(bindings)).values()}
        ):
            for name, _, overlay in self.variables_at(step):
                if overlay:
                    styles[name].append(overlay.style)
        return {name: mode(each) for name, each in styles.items()}

    def left_out(self, variables: Iterable[Variable]) -> str:
        """A sentence that names the collections and objects that the picture lacks, or "" if it lacks none."""
        names = [
            name
            for name, value, overlay in variables
            if not overlay and self.is_wanted(name) and not is_plain(value)
            if isinstance(value, Instance | np.ndarray) or (isinstance(value, COLLECTIONS) and value)
        ]
        is_worth_saying = names and self.drawn_on and not self.is_ours
        return f"Not in the picture: {', '.join(names)}." if is_worth_saying else ""

    def cell_of(self, call: Call) -> Cell | None:
        """The place that a call is about: the first among its arguments that its caller did not share."""
        own = self._places_given(call)
        outer = self._places_given(call.caller) if call.caller and call.recurs else {}
        fresh = [cell for name, cell in own.items() if outer.get(name) != cell]
        return min(fresh, key=lambda cell: cell in outer.values(), default=None)  # and not its parent

    def _find_places_given(self, call: Call) -> dict[str, Cell]:
        role = ANY if self.is_trusted else self.roles.functions[call.source].parameters
        given = {
            name: self.recall(value, call.began)
            for name, value in call.scope.at(call.began).items()
            if name in call.source.arguments and not isinstance(value, set | dict | Maze)  # slow to copy
        }
        found = {name: self.places.place(value, role[name]) for name, value in given.items()}
        found[""] = self.places.place(given, role)  # a row and a column may come apart
        return {name: cell for name, cell in found.items() if cell}

    # Collections

    @cached_property
    def collections(self) -> dict[History, list[Diff]]:
        return {
            history: list(diffs_of(history))
            for history in self.trace.objects.histories.values()
            if history.steps and isinstance(history.live, list | deque | set | dict)
        }

    @cached_property
    def _unordered(self) -> set[int]:
        """The ids of the collections whose order is not the one in which their items leave."""
        return {id(history.live) for history, diffs in self.collections.items() if not keeps_order(diffs)}

    def _entry(self, history: History, item: Any, step: int) -> tuple[Any, Role]:
        """A collection's item as it was, and its role."""
        role = ANY if self.is_trusted else self.roles.of_object(history.live).member
        return item if is_plain(item) else self.recall(item, step), role

    def place_of(self, history: History, item: Any, step: int) -> Cell | None:
        """The cell that a collection's item stands for."""
        return self.places.place_in(*self._entry(history, item, step))

    @cached_property
    def takings(self) -> dict[History, dict[int, Cell]]:
        """For each collection that places were taken out of one at a time, those places by step."""
        takings: dict[History, dict[int, Cell]] = {}
        for history, diffs in self.collections.items():
            for diff in diffs:
                is_taken = len(diff.removed) == 1 and not diff.is_overwrite
                if is_taken and (cell := self.place_of(history, diff.removed[0], diff.step)):
                    takings.setdefault(history, {})[diff.step] = cell
        return takings

    @cached_property
    def frontier(self) -> History | None:
        """The collection that places were taken out of most often."""
        return max(self.takings, key=lambda history: len(self.takings[history]), default=None)

    def name_of(self, live: Any, step: int) -> str | None:
        """What an object is called at a step, if it is a variable or a field of one."""
        for name, value in self.trace.named_at(step).items():
            history = self.trace.history_of(value)
            if value is live or (history and history.form.has_store and history.now[0] is live):
                return name
        return None

    def label_of(self, cell: Cell, step: int) -> str:
        """A cell as the function writes it."""
        return str(cell)

    # Events

    def observed(self) -> Iterable[Event]:
        """What was seen to happen on the world. Of two events at one step, the later is told."""
        return ()

    def comings_and_goings(self) -> Iterator[Event]:
        """Places, and pairs of places, that enter or leave a collection."""
        for history, diffs in self.collections.items():
            for diff in diffs:
                entries = [self._entry(history, item, diff.step) for item in diff.removed or diff.added]
                is_about_places = not diff.is_overwrite and any(self.places.within(*each) for each in entries)
                if is_about_places and (name := self.name_of(history.live, diff.step)):
                    told = listed([short(entry) for entry, _ in entries], "item")
                    cells = tuple(filter(None, (self.places.place_in(*each) for each in entries)))
                    if diff.removed:
                        yield Event(diff.step, "take", f"Take {told} from {name}.", cells)
                    else:
                        yield Event(diff.step, "mark", f"Add {told} to {name}.", cells)

    @cached_property
    def events(self) -> list[Event]:
        by_step: dict[int, Event] = {}
        with fault_contained("this run's events"):
            by_step = {
                event.step: event
                for event in self.observed()
                if event.step <= self.last
                and not notes.is_quiet(self.trace.calls[event.step].source, self.trace.lines[event.step])
            }
        for note in self._notes():
            by_step[note.step] = note._replace(cells=note.cells or by_step.get(note.step, note).cells)
        return sorted(by_step.values())

    def _notes(self) -> Iterator[Event]:
        calls, lines = self.trace.calls, self.trace.lines
        for step, call in enumerate(calls):
            if (
                call.source.is_ours
                and self.drawn_on
                and (note := notes.notes_of(call.source).get(lines[step]))
            ):
                is_unfinished = calls[step + 1].caller is call if step < self.last else self.error
                if not is_unfinished and note.when(values := notes.Values(self.trace, step)):
                    yield Event(step, note.kind, partial(note.say, values), tuple(note.cells(values)))

    @cached_property
    def stops(self) -> list[int]:
        """The steps to stop at when going by event."""
        return sorted({0, self.opens_at, self.last, *(event.step for event in self.events)})

    def event_at(self, step: int) -> Event | None:
        return next(iter(at_step(self.events, step)), None)

    def printed_at(self, step: int) -> str:
        printed = self.trace.printed
        return "".join(map(itemgetter(1), printed[: bisect_right(printed, (step + 1,))]))

    def counts_at(self, step: int) -> dict[str, int]:
        """Running totals, of those that mean something for this run."""
        return {label: bisect_right(steps, step) for label, steps in self.tallies.items() if steps}

    @cached_property
    def tallies(self) -> dict[str, list[int]]:
        """For each count, the steps at which it goes up by one, in order."""
        return {}

    @cached_property
    def answer(self) -> Overlay | None:
        """The result as something to draw."""
        return None

    def overlay_of_result(self) -> Overlay | None:
        return self.guess(self.recall(self.result, self.last), self.roles.of_object(self.result))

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
        trace = self.trace
        call, line = trace.calls[step], trace.lines[step]
        source = call.source
        if step == call.began:
            if line != source.def_line:
                return f"{source.name} goes on."
            return f"{source.name} is called." if call.caller else f"{self.name} begins."
        if call.ended == step:
            if call.result is None:
                return f"{source.name} ends."
            return f"{source.name} gives back {short(self.recall(call.result, step))}."
        if line in source.tests and trace.calls[step + 1] is call:
            test, if_true = source.tests[line]
            return f"“{cut(ast.unparse(test), 70)}” is {'true' if trace.lines[step + 1] == if_true else 'false'}."
        held = trace.held_at(step)
        if bound := [name for name in held if setter_of(trace, name, step) == (call, step)]:
            told = (f"{name} is now {short(self.recall(held[name], step))}" for name in bound[:3])
            return "; ".join(told) + "."
        changed = [
            name
            for name, value in held.items()
            if (history := trace.history_of(value)) and latest(history.steps, step) == step
        ]
        if changed:
            return f"{listed(changed, 'variable')} {'changes' if len(changed) == 1 else 'change'}."
        return f"Line {line}" + (f": {text}" if (text := source.text_of(line)) else " runs.")


@contextmanager
def fault_contained(subject: str) -> Iterator[None]:
    """A fault in drawing one thing must neither break the player nor read as the student's error."""
    try:
        yield
    except Exception as fault:
        problem = f"geokit could not draw {subject} ({type(fault).__name__})."
        warnings.warn(f"{problem} That is no fault of your function.", RuntimeWarning, stacklevel=1)
