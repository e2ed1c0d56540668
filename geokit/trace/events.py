"""The steps that matter, found in a finished tape: expand, carve, back up, clear, fall and the like."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from geokit.base.inputs import Cell, counted
from geokit.match3.board import Board
from geokit.match3.matching import EMPTY
from geokit.match3.rounds import movement
from geokit.maze.grid import Maze
from geokit.trace import overlays
from geokit.trace.history import DictHistory, History, ListHistory, Turnover
from geokit.trace.overlays import as_cell, cell_in
from geokit.trace.tape import Call, Tape

MOST_BOARD_STEPS = 5000


class Event(NamedTuple):
    step: int
    kind: str
    text: str  # for a `#:` note, a template to fill from the step's variables
    cells: tuple[Cell, ...] = ()
    is_note: bool = False


class Story:
    """Reads a tape for what happened on the world. Nothing here knows any algorithm by name."""

    def __init__(self, tape: Tape, world: Maze | Board | None) -> None:
        self.tape, self.world = tape, world
        self.shape = world.shape if world else (0, 0)

    @cached_property
    def events(self) -> list[Event]:
        """At most one a step, in order."""
        notes = list(self._notes())
        if isinstance(self.world, Board):
            found = [*self._reads(), *self._marks(), *(event for event, _ in self.boards)]
        elif self.tape.edits:
            found = [*self._dead_ends(), *self._edits()]
        elif self._walks:
            found = []
        else:
            expanding = [
                Event(step, "expand", f"Expanding {cell}.", (cell,)) for step, cell in self.expansions
            ]
            found = [*self._returns(), *expanding]
        by_step = {event.step: event for event in (found if found or notes else self._moves())}
        for note in notes:
            seen = by_step.get(note.step, note)  # what was seen to happen says more than a note of its kind
            by_step[note.step] = seen if seen.kind == note.kind else note._replace(cells=seen.cells)
        return sorted(by_step.values())

    @cached_property
    def frontier(self) -> tuple[History | None, list[Turnover]]:
        """The collection that cells were taken out of most often, and its turnover."""
        busiest: tuple[History | None, list[Turnover]] = None, []
        most = 0
        for history, turnover in self._turnovers:
            taken = sum(bool(self._taken(history, turn)) for turn in turnover)
            if taken > most:
                most, busiest = taken, (history, turnover)
        return busiest

    @cached_property
    def expansions(self) -> list[tuple[int, Cell]]:
        """Calls of `neighbors`. If those only built a graph: cells leaving the frontier, or else recursion."""
        if not isinstance(self.world, Maze) or self.tape.edits:
            return []
        looks, (history, turnover) = self.tape.looks, self.frontier
        taken = [(turn.step, cell) for turn in turnover if history and (cell := self._taken(history, turn))]
        sweep = looks[: len(self.world.cells)]
        in_order = len(sweep) > 1 and tuple(cell for _, cell in sweep) == self.world.cells
        if in_order and not (taken and taken[0][0] < sweep[-1][0]) and not self._walks:
            looks = looks[len(sweep) :]
        entered = (
            (call.began, self.cell_of(call)) for call in dict.fromkeys(self.tape.calls) if _recurs(call)
        )
        found = looks or taken or [(step, cell) for step, cell in entered if cell]
        return [next(same) for _, same in groupby(found, itemgetter(1))]

    @cached_property
    def boards(self) -> list[tuple[Event, Board]]:
        """Each new board that a variable came to hold, and how it differs from the one before."""
        if not isinstance(self.world, Board):
            return []
        current, changes = self.world, []
        for step, board in self._new_boards(self.world):
            if board != current:
                event = describe_change(step, current, board)
                if event.kind == "change" and board != self.world:
                    event = describe_change(step, self.world, board)
                changes.append((event, current := board))
        return changes

    def cell_of(self, call: Call) -> Cell | None:
        """The cell that a call is about: the first cell among its arguments that its caller did not share."""
        given = call.scope.at(call.began)
        outer = call.caller.scope.at(call.caller.began) if call.caller and _recurs(call) else {}
        cells = {name: cell for name in call.arguments if (cell := as_cell(given.get(name), self.shape))}
        fresh = [cell for name, cell in cells.items() if as_cell(outer.get(name), self.shape) != cell]
        numbers = [given[name] for name in call.arguments if type(given.get(name)) is int]
        return fresh[0] if fresh else as_cell(numbers[:2], self.shape)

    @cached_property
    def _walks(self) -> bool:
        """Do its notes tell of walking or filling, rather than of a frontier?"""
        return any(kind in ("walk", "fill") for kind, _ in self.tape.calls[0].source.notes.values())

    @cached_property
    def _turnovers(self) -> list[tuple[History, list[Turnover]]]:
        histories = self.tape.memory.histories.values()
        return [(history, list(history.turnover())) for history in histories if history.steps]

    def _taken(self, history: History, turn: Turnover) -> Cell | None:
        if len(turn.removed) != 1:
            return None
        item = turn.removed[0]
        return as_cell(item, self.shape) or cell_in(
            self.tape.memory.recall(item, turn.step, {}), self.shape, history.is_heap
        )

    def _notes(self) -> Iterator[Event]:
        for step, (call, line) in enumerate(zip(self.tape.calls, self.tape.lines, strict=True)):
            if note := call.source.notes.get(line):
                yield Event(step, *note, is_note=True)

    def _edits(self) -> Iterator[Event]:
        for step, group in groupby(self.tape.edits, attrgetter("step")):
            *others, (_, method, given) = group
            if others:
                yield Event(step, method, f"Change {len(others) + 1:,} walls at once.")
            elif method == "carve":
                yield Event(step, method, f"Carve from {given[0]} to {given[1]}.", (given[1], given[0]))
            elif method == "build":
                yield Event(step, method, f"Build a wall between {given[0]} and {given[1]}.", given)
            elif method == "dig":
                depth = f", {counted(given[1], 'step')} from the first tile" if given[1] else ""
                yield Event(step, "carve", f"Open {given[0]}{depth}.", given[:1])
            else:
                yield Event(
                    step, method, f"Fill in {given[0]}." if given else "Start from solid rock.", given
                )

    def _dead_ends(self) -> Iterator[Event]:
        """A carved cell leaves the end of a list for good, and the cell now at the end is beside it."""
        opened: dict[Cell, int] = {}
        last_used: dict[Cell, int] = defaultdict(int)
        for step, _, given in self.tape.edits:
            for cell in given:
                opened.setdefault(cell, step)
                last_used[cell] = step
        for history, turnover in self._turnovers:
            for turn in turnover if isinstance(history, ListHistory) else ():
                cell, back = self._taken(history, turn), cell_in(turn.last, self.shape)
                if cell in opened and last_used[cell] < turn.step:
                    if back and abs(cell[0] - back[0]) + abs(cell[1] - back[1]) == 1:
                        yield Event(turn.step, "back", f"Dead end at {cell}: back up to {back}.", (back,))
                    elif not turn.size and turn is turnover[-1]:
                        yield Event(
                            turn.step, "back", f"Dead end at {cell}, with nowhere left to back up to."
                        )
        yield from self._returns()

    def _returns(self) -> Iterator[Event]:
        """A recursive call about one cell returns to a call about another, and the work goes on."""
        calls = self.tape.calls
        last_look = self.tape.looks[-1][0] if self.tape.looks and not self.tape.edits else len(calls)
        for step in range(1, last_look):
            ended = calls[step - 1]
            if ended.caller is calls[step] and _recurs(ended):
                cell, back = self.cell_of(ended), self.cell_of(calls[step])
                if cell and back:
                    yield Event(step, "back", f"Dead end at {cell}: back up to {back}.", (back,))

    def _moves(self) -> list[Event]:
        """With nothing better to tell: the variable that held the most cells, each time it changed."""
        moves: dict[str, list[Event]] = defaultdict(list)
        for scope in self.tape.scopes:
            for name, (steps, values) in scope.bindings.items():
                for step, value in zip(steps, values, strict=True):
                    if step and isinstance(value, tuple) and (cell := as_cell(value, self.shape)):
                        moves[name].append(Event(step, "move", f"{name} is now {cell}.", (cell,)))
        return max(moves.values(), key=len, default=[])

    def _reads(self) -> Iterator[Event]:
        for step, group in groupby(self.tape.reads, itemgetter(0)):
            cells = tuple(dict.fromkeys(cell for _, cell in group))
            yield Event(step, "read", f"Read {listed(cells)}.", cells)

    def _marks(self) -> Iterator[Event]:
        for history, turnover in self._turnovers:
            for turn in turnover if isinstance(history, DictHistory) else ():
                if cells := tuple(sorted(filter(None, (as_cell(item, self.shape) for item in turn.added)))):
                    yield Event(turn.step, "mark", f"Mark {listed(cells)}.", cells)

    def _new_boards(self, world: Board) -> list[tuple[int, Board]]:
        tape = self.tape
        first_bound: dict[int, tuple[int, Any]] = {id(world): (0, world)}
        for scope in (*tape.scopes, tape.shared):
            for steps, values in scope.bindings.values():
                for step, value in zip(steps, values, strict=True):
                    if isinstance(value, Board | list | np.ndarray) and getattr(value, "shape", None) != ():
                        first_bound[id(value)] = min(
                            first_bound.get(id(value), (step, value)), (step, value), key=itemgetter(0)
                        )
        sightings = []
        for first, value in first_bound.values():
            rows = value if isinstance(value, list) and len(value) >= self.shape[0] else ()
            histories = filter(None, (tape.memory.histories.get(id(part)) for part in (value, *rows)))
            changed = {step for history in histories for step in history.steps if step > first}
            if len(value) == self.shape[0]:
                sightings += [(step, value) for step in (first, *changed)]
        sightings.sort(key=itemgetter(0))
        seen = (
            (step, overlays.board(tape.memory.recall(value, step, {}), self.shape))
            for step, value in sightings[:MOST_BOARD_STEPS]
        )
        return [(step, overlay.board) for step, overlay in seen if overlay and overlay.board]


def describe_change(step: int, before: Board, after: Board) -> Event:
    old, new = before.to_numpy(), after.to_numpy()
    differs = old != new
    cells = tuple((row, col) for row, col in np.argwhere(differs).tolist())
    if (new[differs] == EMPTY).all():
        return Event(step, "clear", f"Clear {listed(cells)}.", cells)
    if (old[differs] == EMPTY).all():
        return Event(step, "refill", f"Refill from the top with {counted(len(cells), 'new tile')}.", cells)
    if all(np.array_equal(a[a != EMPTY], b[b != EMPTY]) for a, b in zip(old.T, new.T, strict=True)):
        fallen = len(movement(before, after) or ())
        return Event(step, "fall", f"Let {counted(fallen, 'tile')} fall into the gaps.", cells)
    if len(cells) == 2 and before.swapped(*cells) == after:
        return Event(step, "swap", f"Swap {cells[0]} and {cells[1]}.", cells)
    return Event(step, "change", f"Change {listed(cells)}.", cells)


def listed(cells: tuple[Cell, ...]) -> str:
    if len(cells) > 3:
        return counted(len(cells), "cell")
    return " and ".join(filter(None, (", ".join(map(str, cells[:-1])), str(cells[-1]))))


def _recurs(call: Call) -> bool:
    return call.caller is not None and call.caller.source is call.source
