"""A run on a match-3 board: reading, marking, clearing, falling and refilling."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from geokit.core.arguments import Cell, counted
from geokit.core.arrays import cells_where
from geokit.core.errors import GeokitError
from geokit.core.movement import movement
from geokit.core.words import listed
from geokit.games.match3.specials import POWERS
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.match3.matching import EMPTY
from geokit.player import overlays
from geokit.player.narration import Event, Narration, Setting
from geokit.player.overlays import Overlay, as_cell
from geokit.player.recorder.facts import Trace
from geokit.player.roles import ANY, Role
from geokit.player.timeline import at_step, bindings_of, changes_under, latest, setter_of


class BoardNarration(Narration):
    drawn_on = "board"

    def __init__(self, trace: Trace, setting: Setting, board: Board) -> None:
        super().__init__(trace, setting)
        self.first, self.shape = board, board.shape
        self.pace = 1.3 if isinstance(trace.result, Cascade) else 3

    def as_board(self, value: Any) -> Board | None:
        """The value, if it is a board of this shape, or rows of the kinds that such a board holds."""
        if not isinstance(value, Board) and (grid := overlays.as_grid(value, self.shape)) is not None:
            with suppress(GeokitError):
                return Board(grid) if grid.dtype.kind in "iu" else None
        return value if isinstance(value, Board) and value.shape == self.shape else None

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        is_held = id(self.trace.named_at(step).get(name)) in self._sightings
        if is_held and self.is_wanted(name) and (board := self.as_board(value)):
            return None if _is_turned(board, self.board_at(step)) else Overlay("board", content=board)
        call = self.trace.calls[step]
        given = call.scope.at(call.began).values()
        if any(isinstance(each, Board) and each not in self._shown for each in given):
            return None  # its cells belong to another board
        return super().overlay_of(name, value, step)

    @cached_property
    def _shown(self) -> set[Board]:
        return {self.first, *(board for _, board in self.boards)}

    def guess(self, value: Any, role: Role) -> Overlay | None:
        names = value.values() if isinstance(value, dict) else ()
        if names and all(type(name) is str and name in POWERS for name in names):
            cells = overlays.all_cells(value, self.shape)
            return None if cells is None else Overlay("powers", cells, content=value)
        return super().guess(value, role)

    @cached_property
    def _sightings(self) -> dict[int, list[tuple[int, Any]]]:
        """By its id: the step at which a variable came to hold each board, and those at which its rows changed.

        Rows count as a board only if they start as a copy of one. Others may hold counts, and not tiles.
        """
        trace = self.trace
        first_bound = {id(self.first): ("", 0, self.first)}
        for name, step, value in sorted(bindings_of(trace), key=itemgetter(1)):
            first_bound.setdefault(id(value), (name, step, value))
        boards = {value for _, _, value in first_bound.values() if isinstance(value, Board)}
        sightings = {}
        for key, (name, first, value) in first_bound.items():
            if isinstance(value, Board):
                sightings[key] = [(first, value)]
            elif isinstance(value, np.ndarray) or (isinstance(value, list) and len(value) == self.shape[0]):
                steps = sorted({first, *(step for step in changes_under(trace, value, 2) if step > first)})
                tried = *steps[: 2 * self.shape[0]], steps[-1]
                if (
                    self.setting.styles.get(name) == "board"
                    or (value is trace.result and self._is_rearranged(value))
                    or any(self.as_board(self.recall(value, step)) in boards for step in tried)
                ):
                    sightings[key] = [(step, value) for step in steps]
        return sightings

    def _is_rearranged(self, rows: Any) -> bool:
        """Are these just the first board's tiles, moved about or with some cleared?"""
        if not (board := self.as_board(rows)):
            return False
        is_cleared = describe_change(0, self.first, board).kind == "clear"
        return is_cleared or movement(self.first, board) is not None

    @cached_property
    def boards(self) -> list[tuple[Event, Board]]:
        """Each new board, and how it differs from the one before."""
        current, changes = self.first, []
        for step, value in sorted(chain(*self._sightings.values()), key=itemgetter(0)):
            board = self.as_board(self.recall(value, step))
            if board and board != current and not _is_turned(board, current):
                event = describe_change(step, current, board)
                from_first = describe_change(step, self.first, board)
                # Each move is tried on the first board.
                if event.kind == "change" and from_first.kind == "swap":
                    event = from_first
                changes.append((event, current := board))
        return changes

    def board_at(self, step: int) -> Board:
        position = bisect_right(self.boards, step, key=lambda change: change[0].step)
        return self.boards[position - 1][1] if position else self.first

    @cached_property
    def reads(self) -> dict[int, list[Cell]]:
        """The cells that each step read."""
        found = [
            (step, given[0])
            for step, owner, method, given in self.trace.requests
            if method == "__getitem__" and owner in self._shown
        ]
        found += [
            (step, keys[0] if len(keys) == 1 else keys)
            for step, owner, keys, is_write, _ in self.trace.accesses
            if id(owner) in self._sightings and not is_write and not isinstance(owner, Board)
        ]
        reads = defaultdict(list)
        for step, cell in dict.fromkeys((step, as_cell(key, self.shape)) for step, key in found):
            if cell:
                reads[step].append(cell)
        return reads

    def observed(self) -> Iterable[Event]:
        if not self.is_ours:  # ours have notes, which say more
            for step, cells in self.reads.items():
                yield Event(step, "read", f"Read {listed(cells)}.", tuple(cells))
        if not (self.is_ours and isinstance(self.result, Cascade)):
            yield from self._marks()
        yield from (event for event, _ in self.boards)

    def _marks(self) -> Iterator[Event]:
        for history, diffs in self.collections.items():
            for diff in diffs:
                added = [as_cell(item, self.shape) for item in diff.added if type(item) is tuple]
                cells = tuple(sorted(filter(None, added)))
                if cells and (name := self.name_of(history.live, diff.step)):
                    yield Event(diff.step, "mark", f"Add {listed(cells)} to {name}.", cells)

    def is_stale(self, name: str, step: int) -> bool:
        """Have the tiles fallen since this variable last changed? Then its cells point at other tiles."""
        history = self.trace.history_of(self.trace.held_at(step).get(name))
        changed = latest(history.steps if history else [], step)
        since = max(setter_of(self.trace, name, step)[1], changed)
        return any(event.kind in ("fall", "refill") for event in at_step(self.events, since, step))

    @cached_property
    def tallies(self) -> dict[str, list[int]]:
        return {"cells read": sorted(step for step, cells in self.reads.items() for _ in cells)}

    @cached_property
    def answer(self) -> Overlay | None:
        if self.error:
            return None
        result = self.result.board if isinstance(self.result, Cascade) else self.result
        board = self.as_board(result)
        if board and (isinstance(result, Board) or board in self._shown):
            return Overlay("board", content=board)
        found = self.guess(result, ANY)
        return found if found and len(found.cells) and found.style not in ("marker", "heat") else None

    def ending(self) -> str:
        style = self.answer and self.answer.style
        if isinstance(self.result, Cascade):
            rounds = counted(len(self.result.rounds), "round")
            return f"The board is still, after {rounds} and {self.result.score:,} points."
        if self.answer and style in ("set", "queue"):
            return f"Done: it returned {counted(len(self.answer.cells), 'cell')}."
        if style == "moves":
            return f"Done: it returned {counted(len(self.result), 'move')}."
        return "Done: it returned this board." if style == "board" else super().ending()


def _is_turned(board: Board, shown: Board) -> bool:
    """A board that is turned or mirrored is a way to read the one on show, and no change to it."""
    tiles, flat = shown.to_numpy(), board.to_numpy()
    views = [np.rot90(each, turns) for each in (tiles, tiles.T) for turns in range(4)][1:]
    return (
        any(np.array_equal(view, flat) for view in views)
        and describe_change(0, shown, board).kind == "change"
    )


def describe_change(step: int, before: Board, after: Board) -> Event:
    old, new = before.to_numpy(), after.to_numpy()
    differs = old != new
    cells = tuple(cells_where(differs))
    if (new[differs] == EMPTY).all():
        return Event(step, "clear", f"Clear {listed(cells)}.", cells)
    if (old[differs] == EMPTY).all():
        tiles = "a tile" if len(cells) == 1 else "tiles"
        return Event(step, "refill", f"Put {tiles} in {listed(cells)}.", cells)
    moved = movement(before, after) or {}
    if len(cells) == 2 and moved and (new[differs] != EMPTY).all():
        return Event(step, "swap", f"Swap {cells[0]} and {cells[1]}.", cells)
    if moved and (old == EMPTY).any():
        fell = all(a[1] == b[1] and a[0] < b[0] for a, b in moved.items())
        tiles = counted(len(moved), "tile")
        return Event(step, "fall", f"Let {tiles} fall." if fell else f"Move {tiles}.", tuple(moved.values()))
    return Event(step, "change", f"Change {listed(cells)}.", cells)
