"""A run on a maze: expanding, carving, backing up, and whether the answer is sound."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from geokit.core.api.solve import path_cost
from geokit.core.arguments import Cell, counted
from geokit.maze.grid import Maze
from geokit.maze.search import flood_fill
from geokit.player import notes
from geokit.player.narration import Event, Narration, Setting
from geokit.player.overlays import GROUPS, Grid, Overlay, all_cells, as_cell
from geokit.player.recorder.facts import Request, Trace
from geokit.player.recorder.history import History
from geokit.player.roles import ANY, ITEM
from geokit.player.timeline import at_step, bindings_of, latest

EDITS = ("carve", "build", "dig", "fill")


class MazeNarration(Narration):
    drawn_on = "maze"

    def __init__(self, trace: Trace, setting: Setting, maze: Maze) -> None:
        super().__init__(trace, setting)
        self.maze, self.shape = maze, maze.shape
        self.changes = trace.objects.histories[id(maze)].steps
        if self.result is None and not self.error and self.changes and self.edits:
            self.result = maze  # a generator's answer is the maze that it carved

    @cached_property
    def places(self) -> Grid:
        """Cells that are handed in with a maze are its cells, as its start and its goal are."""
        first, cell = self.trace.calls[0], ANY if self.is_trusted else self.roles.place
        for name, value in first.scope.at(0).items():
            is_cells = isinstance(value, GROUPS) and all_cells(value, self.shape) is not None
            if not self.is_trusted and (is_cells or as_cell(value, self.shape)):
                role = self.roles.functions[first.source].parameters[name]
                cell.join(role.part(ITEM) if is_cells else role)
        return Grid(self.shape, cell[0], cell[1], is_round=self.maze.grid == "rings")

    def maze_at(self, step: int) -> Maze:
        maze: Maze = self.recall(self.maze, step)
        return maze

    @cached_property
    def finished(self) -> Maze:
        return self.maze_at(self.last)

    # Events

    def _requests(self, *methods: str) -> list[Request]:
        """Those that the maze accepted, with plain cells for arguments."""
        found = []
        for step, owner, method, given in self.trace.requests:
            if owner is self.maze and method in methods:
                places = given if method in ("carve", "build") else [] if given[0] is None else given[:1]
                cells = tuple(as_cell(place, self.shape) for place in places)
                if all(cells) and not (self.error and step == self.opens_at):
                    found.append(Request(step, owner, method, cells))
        return found

    @cached_property
    def edits(self) -> list[Request]:
        return self._requests(*EDITS)

    @cached_property
    def looks(self) -> list[tuple[int, Cell]]:
        return [(each.step, each.arguments[0]) for each in self._requests("neighbors")]

    @property
    def _walks(self) -> bool:
        return self.is_ours and self.name in notes.WALKERS

    @cached_property
    def expansions(self) -> list[Event]:
        """Calls of `neighbors`. If those only built a graph: cells leaving the frontier, or else recursion."""
        if self.edits:
            return []
        looks, taken = self.looks, list(self.takings[self.frontier].items()) if self.frontier else []
        is_sweep = len(looks) > 1 and tuple(cell for _, cell in looks) == self.maze_at(0).cells
        if is_sweep and not (taken and taken[0][0] < looks[-1][0]) and not self._walks:
            looks = []
        elif not looks and "goal" not in self.setting.ends:  # nothing shows that it is a search
            return []
        entered = (
            (call.began, self.cell_of(call)) for call in dict.fromkeys(self.trace.calls) if call.recurs
        )
        found = looks or taken or [(step, cell) for step, cell in entered if cell]
        firsts = (next(same) for _, same in groupby(found, itemgetter(1)))
        return [Event(step, "expand", partial(self._expanding, step, cell), (cell,)) for step, cell in firsts]

    def observed(self) -> Iterable[Event]:
        if self.edits:
            return [*self._pops(), *self._returns(), *self._edit_events()]
        if self._walks:
            return ()
        return [*self._returns(), *self.expansions] or [*self.comings_and_goings()] or self._moves()

    @cached_property
    def _frontiers(self) -> dict[Cell, History]:
        """The collection that each cell first left. A search from both ends has two."""
        left = [
            (step, cell, history) for history, cells in self.takings.items() for step, cell in cells.items()
        ]
        return {cell: history for _, cell, history in sorted(left, key=itemgetter(0), reverse=True)}

    def _expanding(self, step: int, cell: Cell) -> str:
        at_once = len(at_step(self.expansions, step))
        told = f"Expanding {cell}." if at_once == 1 else f"Expanding {at_once:,} cells at once."
        history = self._frontiers.get(cell)
        if history and (name := self.name_of(history.live, step)):
            size = len(history.at(step)) // (2 if isinstance(history.live, dict) else 1)
            told += f" {name} holds {counted(size, 'item') if size else 'nothing'}."
        return told

    def _edit_events(self) -> Iterator[Event]:
        for step, group in groupby(self.edits, attrgetter("step")):
            *others, (_, _, method, cells) = group
            if others:
                told, cells = f"Work on the maze, in {len(others) + 1:,} calls at once.", ()
            elif latest(self.changes, step) != step:
                told = f"{method} is called, but the maze is that way already."
            elif method == "carve":
                told, cells = f"Carve from {cells[0]} to {cells[1]}.", cells[::-1]
            elif method == "build":
                told = f"Build a wall between {cells[0]} and {cells[1]}."
            elif method == "dig":
                told = f"Open {cells[0]}."
            else:
                told = f"Fill in {cells[0]}." if cells else "Start from solid rock."
            yield Event(step, "carve" if method == "dig" else method, told, cells)

    @cached_property
    def _opened(self) -> dict[Cell, int]:
        """The step at which each cell was first carved to, or from."""
        return {
            cell: each.step
            for each in reversed(self.edits)
            if each.method in ("carve", "dig")
            for cell in each.arguments
        }

    def _backing_up(self, step: int, cell: Cell, back: Cell | None) -> Event:
        """It is called a dead end only if there was nowhere new to carve."""
        adjacent, opened = self.maze.adjacent, self._opened

        def is_new(near: Cell) -> bool:
            sides = sum(opened.get(side, step) < step for side in adjacent(near))
            return opened.get(near, step) >= step and (not self.maze.tiled or sides == 1)

        is_dead_end = self.edits and not any(map(is_new, adjacent(cell)))
        if back is None:
            opening = "Dead end at" if is_dead_end else "Leave"
            return Event(step, "back", f"{opening} {cell}, with nowhere left to back up to.")
        told = f"Dead end at {cell}: back up to {back}." if is_dead_end else f"Back up from {cell} to {back}."
        return Event(step, "back", told, (back,))

    def _pops(self) -> Iterator[Event]:
        """A stack that is a trail: each cell leaves from its end, next to the one before, and is not used again."""
        last_used = {cell: each.step for each in self.edits for cell in each.arguments}
        adjacent = self.maze.adjacent
        for history, diffs in self.collections.items():
            pops = [
                (diff, as_cell(diff.removed[0], self.shape), as_cell(diff.last, self.shape))
                for diff in diffs
                if diff.removed
            ]
            if not isinstance(history.live, set | dict) and all(
                diff.from_end
                and len(diff.removed) == 1
                and cell
                and last_used.get(cell, diff.step) < diff.step
                and (not diff.size or back in adjacent(cell))
                for diff, cell, back in pops
            ):
                yield from (self._backing_up(diff.step, cell, back) for diff, cell, back in pops if cell)

    def _returns(self) -> Iterator[Event]:
        """A recursive call about one cell returns to a call about the next, and the work goes on."""
        calls = self.trace.calls
        for step in range(1, self.looks[-1][0] if self.looks and not self.edits else len(calls)):
            ended = calls[step - 1]
            if ended.caller is calls[step] and ended.recurs:
                cell, back = self.cell_of(ended), self.cell_of(calls[step])
                if cell and back in self.maze.adjacent(cell):
                    yield self._backing_up(step, cell, back)

    def _moves(self) -> list[Event]:
        """With nothing better to tell: the variable that held the most cells, each time it changed."""
        moves: dict[str, list[Event]] = defaultdict(list)
        for name, step, value in bindings_of(self.trace):
            if step and (cell := as_cell(value, self.shape)) and type(value) is tuple:
                moves[name].append(Event(step, "move", f"{name} is now {cell}.", (cell,)))
        return max(moves.values(), key=len, default=[])

    @cached_property
    def tallies(self) -> dict[str, list[int]]:
        records: list[int] = []  # the step at which the frontier first reaches each size
        if self.expansions and self.frontier and len(set(self._frontiers.values())) == 1:
            diffs = self.collections[self.frontier]
            records = [diffs[0].step] * len(self.frontier.at(-1))
            for diff in diffs:
                records += [diff.step] * (diff.size - len(records))
        real = [
            each
            for each in self.edits
            if latest(self.changes, each.step) == each.step
            and not ((source := self.trace.calls[each.step].source).is_ours and source.name == "open_up")
        ]
        return {
            "expanded": sorted({each.cells: each.step for each in reversed(self.expansions)}.values()),
            "largest frontier": records,
            "carved": [each.step for each in real if each.method in ("carve", "dig")],
            "built": [each.step for each in real if each.method == "build"],
        }

    # The ending

    @cached_property
    def answer(self) -> Overlay | None:
        result: Any = None if self.error else getattr(self.result, "path", self.result)
        if type(result) is tuple and len(lists := [part for part in result if type(part) is list]) == 1:
            result = lists[0]  # as in (path, cost)
        if isinstance(result, np.ndarray) and result.ndim == 2 and result.shape != self.shape:
            result = result.tolist()
        found = self.guess(result, ANY)
        if found and found.style == "queue" and "goal" in self.setting.ends:  # a flood is no path
            is_cells = all(as_cell(item, self.shape) for item in result)
            found = self.places.path(found.cells) if is_cells else found
        return found if found and len(found.cells) else None

    @cached_property
    def path(self) -> list[Cell]:
        if self.answer and self.answer.style == "path":
            return list(map(tuple, self.answer.cells.tolist()))
        return []

    @cached_property
    def wrong_steps(self) -> list[tuple[Cell, Cell]]:
        """The steps of the returned path that go through a wall, or jump."""
        return [(a, b) for a, b in pairwise(self.path) if b not in Maze.neighbors(self.finished, a)]

    @cached_property
    def is_route(self) -> bool:
        ends = [self.setting.ends.get(end) for end in ("start", "goal")]
        return not self.wrong_steps and self.path[:1] + self.path[-1:] == ends

    @property
    def cost(self) -> float | None:
        """Of the route that it returned: inf for no route or a false one, and None for any other ending."""
        if self.is_route:
            return path_cost(self.finished, self.path)
        return inf if self.path or (self._is_empty and not self.error) else None

    @property
    def _is_empty(self) -> bool:
        return self.result is None or (type(self.result) is list and not self.result)

    def is_bad(self, step: int) -> bool:
        return super().is_bad(step) or (step == self.last and bool(self.wrong_steps))

    def ending(self) -> str:
        maze, ends, path = self.finished, self.setting.ends, self.path
        if self.wrong_steps:
            a, b = self.wrong_steps[0]
            how = "goes through a wall" if b in maze.adjacent(a) else "is not one step"
            return f"Done, but as a path, what it returned {how} from {a} to {b}."
        if path:
            steps = f"it returned a path of {counted(len(path) - 1, 'step')}"
            if self.is_route:
                return f"Done: {steps}."
            return f"Done: {steps} from {path[0]} to {path[-1]}, not from the start to the goal."
        if self.answer and self.answer.style in ("set", "queue") and not isinstance(self.result, dict):
            return f"Done: it returned {counted(len(self.answer.cells), 'cell')}."
        if self.edits and self.result is self.maze:
            return describe_carving(maze)
        if len(ends) == 2 and self._is_empty:
            exists = maze.is_open(ends["start"]) and ends["goal"] in flood_fill(maze, ends["start"])
            truth = "though a path leads" if exists else "and no path leads"
            return f"Done: it returned {self.result}, {truth} to the goal."
        return super().ending()


def describe_carving(maze: Maze) -> str:
    if not maze.cells:
        return "Done, but every tile is solid."
    if cut_off := len(maze.cells) - len(flood_fill(maze, maze.cells[0])):
        return f"Done, but {counted(cut_off, 'cell')} of {len(maze.cells):,} cannot be reached from {maze.cells[0]}."
    sides = sum(near in maze.adjacent(cell) for cell in maze.cells for near in Maze.neighbors(maze, cell))
    loops = sides // 2 - len(maze.cells) + 1
    told = counted(loops, "loop") if loops else "no loop"
    return f"Done: every {'open tile' if maze.tiled else 'cell'} is joined, with {told}."
