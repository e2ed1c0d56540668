"""Which pairs of numbers are cells of a grid, and which way round. The subscripts next to them in time tell."""

import ast
from collections import Counter, deque
from itertools import pairwise
from typing import Any

import numpy as np

from geokit.core.arguments import Cell
from geokit.player import overlays
from geokit.player.collection_diffs import Turn
from geokit.player.narration import at_step
from geokit.player.overlays import WHOLE, Overlay, as_cell
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.forms import Instance
from geokit.player.recorder.history import History
from geokit.player.table.finding import Table
from geokit.player.usage import in_order, names_in, syntax_of

MOST_VOTES = 300
Route = tuple[int, ...]  # the indexes that lead to a pair's first number, within an entry


def pairs_in(entry: Any, depth: int = 2) -> dict[Route, Cell]:
    """Each two numbers side by side, as in (cost, row, col) or (cost, (row, col)). A path counts by its end."""
    parts = list(entry.fields.values()) if isinstance(entry, Instance) else entry
    if not isinstance(parts, tuple | list) or not parts:
        return {}
    found: dict[Route, Cell] = {
        (at,): (int(a), int(b))
        for at, (a, b) in enumerate(pairwise(parts[:6]))
        if {type(a), type(b)} <= WHOLE
    }
    is_path = type(entry) is list and isinstance(entry[0], tuple | list)
    for at in () if not depth else [-1] if is_path else range(min(len(parts), 6)):
        found |= {(at, *route): pair for route, pair in pairs_in(parts[at], depth - 1).items()}
    return found


class Pairs:
    def __init__(self, trace: Trace, grid: Table, turnovers: list[tuple[History, list[Turn]]]) -> None:
        self.trace, self.grid, self.shape = trace, grid, grid.shape
        verdicts = {id(each.live): self._vote(turns[:MOST_VOTES]) for each, turns in turnovers}
        orders = {verdict[1] for verdict in verdicts.values() if verdict}
        self.is_flipped = orders.pop() if len(orders) == 1 else None  # are they (x, y)?
        self.routes = {
            key: verdict[0] for key, verdict in verdicts.items() if verdict
        }  # by a collection's id
        self.known: set[Cell] = set()  # all that those collections have held
        for history, turns in turnovers:
            if route := self.routes.get(id(history.live)):
                self.known.update(pairs[route] for pairs in self._held(history, turns) if route in pairs)
        self._spread_routes(turnovers)
        tests = [node for node in syntax_of(trace) if isinstance(node, ast.Compare)]
        sides = [side for test in tests for side in (test.left, *test.comparators)]
        self.compared = {side.id for side in sides if isinstance(side, ast.Name)}
        self.indexing = names_in({key for each in grid.touches for key in each.syntax})

    def _held(self, history: History, turns: list[Turn]) -> list[dict[Route, Cell]]:
        first = history.at(-1)[:: 1 + isinstance(history.live, dict)]
        items = [(item, history.born) for item in first] + [
            (item, turn.step) for turn in turns for item in turn.added
        ]
        return [pairs_in(self.trace.objects.recall(item, step)) for item, step in items]

    def _spread_routes(self, turnovers: list[tuple[History, list[Turn]]]) -> None:
        """To collections that only ever hold known cells, and to those that go by a known one's name."""
        for history, turns in turnovers if self.known else ():
            held = [] if id(history.live) in self.routes else self._held(history, turns[:MOST_VOTES])
            for route in sorted(held[0], key=len, reverse=True) if held else ():
                pairs = {each.get(route) for each in held}
                if len(pairs) > 2 and pairs <= self.known:
                    self.routes.setdefault(id(history.live), route)
        for values in self.trace.values_by_name.values():
            if route := next(filter(None, map(self.routes.get, map(id, values))), ()):
                self.routes |= {id(each): route for each in values if id(each) not in self.routes}

    def _vote(self, turns: list[Turn]) -> tuple[Route, bool] | None:
        """Where the cell is in each entry, and whether it is flipped. Taking and adding are counted apart."""
        for ends in [(t.step, t.removed) for t in turns], [(t.step, t.added) for t in turns]:
            votes, asked, touches = Counter[tuple[Route, bool]](), Counter[Route](), self.grid.touches
            for step, items in ends:
                before, after = at_step(touches, step - 6, step), at_step(touches, step + 1, step + 6)
                near = {each.cell for each in (*before[-1:], *after[:1])}
                pairs = pairs_in(self.trace.objects.recall(items[0], step)) if len(items) == 1 else {}
                for route, pair in pairs.items():
                    if pair[0] != pair[1] and (as_cell(pair, self.shape) or as_cell(pair[::-1], self.shape)):
                        asked[route] += 1
                        votes[route, False] += pair in near
                        votes[route, True] += pair[::-1] in near
            for (route, is_flipped), count in votes.most_common(1):
                if count > asked[route] / 2 and count > 2 * votes[route, not is_flipped]:
                    return route, is_flipped
        return None

    def turned(self, pair: Cell) -> Cell:
        """From the function's order to the picture's, or back."""
        return pair[::-1] if bool(self.is_flipped) != self.grid.is_transposed else pair

    def cell_in(self, history: History, item: Any, step: int) -> Cell | None:
        pair = pairs_in(self.trace.objects.recall(item, step)).get(self.routes.get(id(history.live), ()))
        return as_cell(self.turned(pair), self.grid.shape) if pair else None

    def styled(self, value: Any, style: str) -> Overlay | None:
        found = overlays.STYLES.get(style, overlays.guess)(value, self.turned(self.grid.shape))
        return found.transposed() if found and self.turned((0, 1)) != (0, 1) else found

    def overlay_of(self, name: str, live: Any, value: Any) -> Overlay | None:
        """A queue keeps entries that lie off the grid, so that the others have their true places."""
        if isinstance(value, dict):
            found = self.styled(value, "") if self._are_cells(name, live, list(value)) else None
            return found if found and found.style in ("tree", "set") else None
        if type(value) is not list and (pair := _pair(value)):
            cell = as_cell(self.turned(pair), self.grid.shape)
            is_cell = cell and (name in self.indexing or self._are_cells(name, live, [pair]))
            return Overlay("marker", np.array([cell])) if is_cell else None
        if not isinstance(value, list | tuple | deque | set | frozenset) or not value:
            return None
        (style, entries), route = in_order(value), self.routes.get(id(live))
        pairs = [pairs_in(entry).get(route) if route else _pair(entry) for entry in entries]
        if not all(pairs) or not self._are_cells(name, live, pairs):
            return None
        cells = [self.turned(pair) for pair in pairs if pair]
        cells = [cell for cell in cells if style != "set" or as_cell(cell, self.grid.shape)]
        return Overlay(style, np.array(cells, np.intp).reshape(-1, 2))

    def _are_cells(self, name: str, live: Any, pairs: list[Any]) -> bool:
        """By its own votes; as a constant to compare with, like a goal; or by never holding an unknown pair."""
        history, values = self.trace.objects.histories.get(id(live)), self.trace.values_by_name.get(name, [])
        is_constant = not (history and history.steps) and len(set(map(id, values[:50]))) == 1
        if id(live) in self.routes or (is_constant and name in self.compared):
            return True
        others = [_pair(value) for value in values[:50] if type(value) is tuple]
        return self.known.issuperset([*pairs, *filter(None, others)])


def _pair(value: Any) -> Cell | None:
    parts = value.fields if isinstance(value, Instance) else value
    return (
        pairs_in(value, 0).get((0,)) if isinstance(parts, dict | tuple | list) and len(parts) == 2 else None
    )
