"""A finished recording, and the view of it from any one step."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence, Sized
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from geokit.base.guard import NeverEnded
from geokit.base.inputs import Cell, counted
from geokit.base.words import short
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.maze.grid import Maze
from geokit.trace import overlays
from geokit.trace.events import Event, Story
from geokit.trace.memory import Instance, Opaque
from geokit.trace.overlays import Overlay
from geokit.trace.tape import Tape


class Variable(NamedTuple):
    name: str
    value: Any
    overlay: Overlay | None


class Recording:
    """All that the player needs to know. `Run` is its small public face."""

    def __init__(self, name: str, tape: Tape, world: Maze | Board | None, seed: int) -> None:
        self.name, self.tape, self.world, self.seed = name, tape, world, seed
        self.story = Story(tape, world)
        self.result: Any = None
        self.error: BaseException | None = None
        self.last = len(tape.lines) - 1
        self.opens_at = 0
        self.ends: dict[str, Cell] = {}  # the start and the goal, where the function was given them
        self.end_names: dict[str, str] = {}  # and what it calls them
        self.styles: Mapping[str, str] = {}
        self.only: bool = False  # draw just the variables in `styles`?
        self.again: Callable[[dict[str, Cell]], Recording] | None = None  # run it with other ends
        self._replayed: tuple[int, Maze] | None = None

    def edits_by(self, step: int) -> int:
        return bisect_right(self.tape.edits, step, key=attrgetter("step"))

    def is_stale(self, name: str, step: int) -> bool:
        """Have the tiles fallen since this variable last changed? Then its cells point at other tiles."""
        falls = self._falls[: bisect_right(self._falls, step)]
        if not falls:
            return False
        history = self.tape.memory.histories.get(id(self.tape.held_at(step).get(name)))
        logs = [
            call.scope.bindings[name][0]
            for call in self.tape.calls[step].chain()
            if name in call.scope.bindings
        ]
        logs = logs[:1] + ([history.steps] if history else [])
        return all(bisect_right(steps, step) == bisect_right(steps, falls[-1]) for steps in logs)

    @cached_property
    def _falls(self) -> list[int]:
        return [event.step for event in self.story.events if event.kind in ("fall", "refill")]

    def maze_at(self, step: int) -> Maze:
        """The maze after a step. It is reused for later steps, so copy it to keep it."""
        assert isinstance(self.world, Maze)
        edits = self.tape.edits
        wanted = self.edits_by(step)
        if not self._replayed or self._replayed[0] > wanted:  # edits only replay forwards
            self._replayed = 0, self.world.copy()
        done, maze = self._replayed
        for _, method, arguments in edits[done:wanted]:
            getattr(maze, method)(*arguments)
        self._replayed = wanted, maze
        return maze

    def board_at(self, step: int) -> Board:
        """The newest board that any variable has held."""
        assert isinstance(self.world, Board)
        count = bisect_right(self.story.boards, step, key=lambda change: change[0].step)
        return self.story.boards[count - 1][1] if count else self.world

    def values_at(self, step: int, with_maze: bool = False) -> dict[str, Any]:
        copies = {id(self.tape.maze): self.maze_at(step).copy()} if with_maze and self.tape.maze else {}
        held = self.tape.held_at(step)
        return {name: self.tape.memory.recall(value, step, copies) for name, value in held.items()}

    def variables_at(self, step: int) -> list[Variable]:
        """What to show: an object's fields in its place, and nothing twice under two names."""
        pending = list(self.values_at(step).items())
        variables: list[Variable] = []
        seen = set()
        while pending:
            name, value = pending.pop(0)
            if isinstance(value, Opaque) or name.startswith((".", "__")) or name == "_":
                continue
            if isinstance(value, list | dict | set | Instance) and id(value) in seen:
                continue
            seen.add(id(value))
            is_holder = isinstance(value, Instance) and (name == "self" or not self._overlay(name, value))
            if is_holder and name.count(".") < 2:
                pending[:0] = [(f"{name}.{field}", part) for field, part in value.fields.items()]
            else:
                variables.append(Variable(name, value, self._overlay(name, value)))
        calls = [
            call for call in self.tape.calls[step].chain() if call.source is self.tape.calls[step].source
        ]
        if len(calls) > 1 and (cells := [cell for call in calls[::-1] if (cell := self.story.cell_of(call))]):
            variables.append(Variable("call stack", cells, self._overlay("call stack", cells, "path")))
        return variables

    def _overlay(self, name: str, value: Any, usual: str | None = None) -> Overlay | None:
        if self.world is None or (self.only and name not in self.styles):
            return None
        style = self.styles.get(name) or usual
        if style:
            return overlays.STYLES[style](value, self.world.shape)
        return overlays.guess(value, self.world.shape, isinstance(self.world, Board))

    @cached_property
    def stops(self) -> list[int]:
        """The steps to stop at when going by event."""
        return sorted({0, self.opens_at, self.last, *(event.step for event in self.story.events)})

    def event_at(self, step: int) -> Event | None:
        events = self.story.events
        position = bisect_left(events, step, key=attrgetter("step"))
        return events[position] if position < len(events) and events[position].step == step else None

    def reads_at(self, step: int) -> list[Cell]:
        reads, key = self.tape.reads, itemgetter(0)
        return [
            cell for _, cell in reads[bisect_left(reads, step, key=key) : bisect_right(reads, step, key=key)]
        ]

    def printed_at(self, step: int) -> str:
        printed = self.tape.printed
        return "".join(map(itemgetter(1), printed[: bisect_right(printed, step, key=itemgetter(0))]))

    def counts_at(self, step: int) -> dict[str, int]:
        """Running totals, of those that mean something for this run."""
        return {
            label: totals[position - 1] if (position := bisect_right(steps, step)) else 0
            for label, (steps, totals) in self._totals.items()
            if steps
        }

    @cached_property
    def _totals(self) -> dict[str, tuple[list[int], Sequence[int]]]:
        story, tape = self.story, self.tape
        first_expanded = sorted({cell: step for step, cell in reversed(story.expansions)}.values())
        carved = [edit.step for edit in tape.edits if edit.method in ("carve", "dig")]
        history, turnover = story.frontier if story.expansions else (None, [])
        sizes = accumulate(
            (turn.size for turn in turnover), max, initial=len(history.first) if history else 0
        )
        return {
            "expanded": (first_expanded, range(1, len(first_expanded) + 1)),
            "largest frontier": ([turn.step for turn in turnover], list(sizes)[1:]),
            "carved": (carved, range(1, len(carved) + 1)),
            "cells read": ([step for step, _ in tape.reads], range(1, len(tape.reads) + 1)),
        }

    @cached_property
    def answer(self) -> Overlay | None:
        """The result as something to draw: a path, some cells or a board."""
        if self.world is None or self.error:
            return None
        result = getattr(
            self.result, "path", self.result.board if isinstance(self.result, Cascade) else self.result
        )
        shape = self.world.shape
        if isinstance(result, np.ndarray) and result.ndim == 2 and isinstance(self.world, Maze):
            result = result.tolist() if result.shape != shape else result
        is_route = isinstance(self.world, Maze) and "goal" in self.ends  # a flood's list of cells is no path
        as_path = overlays.path(result, shape) if is_route else None
        found = as_path or overlays.guess(result, shape, isinstance(self.world, Board))
        return found if found and (len(found.cells) or found.board) else None

    @cached_property
    def wrong_steps(self) -> list[tuple[Cell, Cell]]:
        """The steps of the returned path that go through a wall, or jump."""
        if not self.answer or self.answer.style != "path":
            return []
        maze = self.maze_at(self.last)
        cells = [(row, col) for row, col in self.answer.cells.tolist()]
        return [(a, b) for a, b in pairwise(cells) if b not in maze.neighbors(a)]

    def sentence_at(self, step: int, values: Mapping[str, Any]) -> str:
        """One plain sentence about a step."""
        call, line = self.tape.calls[step], self.tape.lines[step]
        if self.error and step in (self.opens_at, self.last):
            if isinstance(self.error, NeverEnded):
                return str(self.error)
            return f"{type(self.error).__name__} on line {self.tape.lines[self.opens_at]}: {self.error}"
        event = self.event_at(step)
        told = "" if event is None else fill_in(event.text, values) if event.is_note else event.text
        if step == self.last:
            return f"{told} {self._ending()}" if event and event.kind == "stuck" else self._ending()
        if event and event.kind == "expand":
            return told + self._waiting(step)
        if told:
            return told
        if step == call.began:
            return f"{'Call' if call.caller else 'Start'} {call.source.name}."
        changed = [
            name for name, (steps, _) in call.scope.bindings.items() if _holds(steps, step) and name in values
        ]
        if changed:
            return "; ".join(f"{name} is now {short(values[name])}" for name in changed[:3]) + "."
        return f"Run line {line}" + (f": {text}" if (text := call.source.text_of(line)) else ".")

    def _waiting(self, step: int) -> str:
        history = self.story.frontier[0]
        for name, value in self.tape.held_at(step).items():
            if history and value is history.live:
                turns = self.story.frontier[1]
                done = bisect_right(turns, step, key=attrgetter("step"))
                size = turns[done - 1].size if done else len(history.first)
                return f" {counted(size, 'cell')} {'waits' if size == 1 else 'wait'} in {name}."
        return ""

    def _ending(self) -> str:
        answer = self.answer
        if isinstance(self.result, Cascade):
            rounds = counted(len(self.result.rounds), "round")
            return f"The board is still, after {rounds} and {self.result.score:,} points."
        if self.wrong_steps:
            a, b = self.wrong_steps[0]
            how = "goes through a wall" if max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 else "is not one step"
            return f"Wrong: the returned path {how} from {a} to {b}."
        if answer and answer.style == "path":
            return f"Done: it returned a path of {counted(len(answer.cells) - 1, 'step')}."
        if answer and answer.style in ("set", "queue"):
            return f"Done: it returned {counted(len(answer.cells), 'cell')}."
        if isinstance(self.result, Maze):
            return "Done: the maze is carved."
        if isinstance(self.result, Board):
            return "Done: it returned this board."
        is_empty = self.result is None or (isinstance(self.result, list) and not self.result)
        if "goal" in self.ends and is_empty:
            return "Done: it found no path."
        return f"Done: it returned {short(self.result)}."


def _holds(steps: list[int], step: int) -> bool:
    return bisect_right(steps, step) > bisect_left(steps, step)


def fill_in(template: str, values: Mapping[str, Any]) -> str:
    """{name} is a variable's value, and {name:noun} is its size, as in '5 cells'."""

    def value_of(field: re.Match[str]) -> str:
        value = values.get(field[1])
        if isinstance(value, tuple) and not field[2] and all(isinstance(part, tuple) for part in value):
            return " and ".join(map(str, value))  # a move
        return counted(len(value), field[2]) if field[2] and isinstance(value, Sized) else str(value)

    return re.sub(r"\{(\w+)(?::(\w+))?\}", value_of, template)
