"""A variable that holds a table, and what was in that table at each step."""

import ast
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from geokit.core.arguments import Cell, Shape
from geokit.player.overlays import as_cell
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.peek import ATOMS
from geokit.player.recorder.source import Source
from geokit.player.roles import ITEM, KEY, Role
from geokit.player.timeline import at_step, bindings_of, changes_under

FAR = 10**6, 10**6
ROWS = (list, tuple, deque, np.ndarray)
LINES = (*ROWS, str)
Items = dict[Cell, Any]


class Touch(NamedTuple):
    """A read or a write of one cell."""

    step: int
    cell: Cell
    is_write: bool
    owner: Any  # the whole table, even if the code went through one of its rows
    syntax: tuple[ast.expr, ...]


class Held(NamedTuple):
    """A table after a step. Its object and its items are None while no variable in sight holds it."""

    name: str
    live: Any
    items: Items | None


def items_of(value: Any, has_rows: bool) -> Items | None:
    """What is where, if the value is a table. One list is row 0."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    rows = value if has_rows else [value]
    if isinstance(value, dict):
        items = {key if has_rows else (0, key): item for key, item in value.items()}
        if not all(as_cell(key, FAR) for key in items):
            return None
    elif isinstance(rows, ROWS) and all(isinstance(row, LINES) for row in rows):
        items = {(r, c): item for r, row in enumerate(rows) for c, item in enumerate(row)}
    else:
        return None
    return items if ATOMS.issuperset(map(type, items.values())) else None


@dataclass(eq=False)
class Table:
    """The variable may hold several objects in turn, and they may have other names too."""

    trace: Trace
    names: list[str]
    objects: dict[int, Any]
    has_rows: bool
    states: list[Items]  # some of what it held
    shape: Shape
    role: Role
    touches: list[Touch] = field(default_factory=list)
    is_transposed: bool = False  # a dict keyed by (x, y)
    is_used: bool = False  # if not, it is drawn only on request

    def __post_init__(self) -> None:
        self.held_at = lru_cache(2)(self._held_at)  # a frame asks many times, and about the step before

    @property
    def axes(self) -> tuple[Role, Role]:
        """The roles of its row and its column, as in `grid[r][c]` or in `grid[r, c]`."""
        key = self.role[KEY]
        axes = (key[0], key[1]) if key.labels else (key, self.role[ITEM][KEY])
        return axes[::-1] if self.is_transposed else axes

    @property
    def is_grid(self) -> bool:
        """Does the code work out both the row and the column of a cell? In a list of records it does not."""
        has_two_indexes = self.role[KEY].labels or KEY in self.role[ITEM].labels
        return bool(self.has_rows and has_two_indexes and self.touches)

    def is_a(self, *kinds: type) -> bool:
        return isinstance(next(iter(self.objects.values())), kinds)

    def transpose(self) -> None:
        self.is_transposed, self.shape = True, self.shape[::-1]
        self.touches = [each._replace(cell=each.cell[::-1]) for each in self.touches]

    def spelt(self, cell: Cell) -> str:
        """A cell's subscript, as the code would write it."""
        row, col = cell[::-1] if self.is_transposed else cell
        if not self.has_rows:
            return f"[{col}]"
        return f"[{row}, {col}]" if self.is_a(dict, np.ndarray) else f"[{row}][{col}]"

    # Over the whole run

    @cached_property
    def kinds(self) -> list[Any]:
        """Its different values, the emptiest first."""
        kinds = dict.fromkeys(item for items in self.states for item in items.values())
        return sorted(kinds, key=lambda item: (bool(item) and item not in (".", " ", "0"), item != "#"))

    @cached_property
    def changes(self) -> set[int]:
        """The steps at which it was changed in place."""
        steps = {each.step for each in self.touches if each.is_write}
        for history in filter(None, map(self.trace.history_of, self.objects.values())):
            steps.update(step for step in changes_under(self.trace, history.live, 2) if step > history.born)
        return steps

    @cached_property
    def made(self) -> set[int]:
        """The steps at which a statement gives its name to a new object."""
        return {
            step
            for _, step, value in bindings_of(self.trace, *self.names)
            if id(value) in self.objects and self.trace.calls[step].began != step
            if (history := self.trace.history_of(value)) and history.born >= step - 1
        }

    @cached_property
    def indexes(self) -> dict[Source, list[Counter[str]]]:
        """In each function, how often each variable indexes its rows, and its columns."""
        found: dict[Source, list[Counter[str]]] = defaultdict(lambda: [Counter(), Counter()])
        calls = self.trace.calls
        uses = Counter(
            (calls[each.step].source, each.syntax) for each in self.touches if each.step < len(calls)
        )
        for (source, syntax), count in uses.items():
            keys = getattr(syntax[0], "elts", syntax)[:2]
            if len(keys) == 1 and self.has_rows and not self.is_a(list, tuple):
                continue  # a pair in one variable
            for axis, key in zip((0, 1) if self.is_transposed else (1, 0), reversed(keys), strict=False):
                match key:
                    case ast.Name(name) | ast.BinOp(ast.Name(name)):
                        found[source][axis][name] += count
        return found

    # After a step

    def holder(self, step: int) -> tuple[str, Any]:
        """Its name and its object."""
        for name, value in self.trace.named_at(step).items():
            if name in self.names and id(value) in self.objects:
                return name, value
        return self.names[0], None

    def _items(self, live: Any, step: int) -> Items | None:
        items = items_of(self.trace.objects.recall(live, step), self.has_rows)
        return {cell[::-1]: item for cell, item in items.items()} if items and self.is_transposed else items

    def _held_at(self, step: int) -> Held:
        name, live = self.holder(step)
        return Held(name, live, self._items(live, step))

    def touched(self, first: int, step: int, is_write: bool) -> Items:
        """The cells that were written, or else read, from one step to another; with what is now in them."""
        _, live, items = self.held_at(step)
        touches = at_step(self.touches, first, step)
        cells = [each.cell for each in touches if each.is_write == is_write and each.owner is live]
        return {cell: items[cell] for cell in cells if items and cell in items}

    def written_at(self, step: int) -> Items:
        """The cells that a step wrote, even with the value that they had, and any others that now differ."""
        (_, live, now), is_new = self.held_at(step), step in self.made
        if not now or not (is_new or step in self.changes):
            return {}
        before = self.held_at(step - 1).items if is_new else self._items(live, step - 1)
        if before is None or (is_new and len(set(map(repr, now.values()))) == 1):
            return {}  # a blank table is no change to the one before it
        differing = {cell: item for cell, item in now.items() if repr(before.get(cell, ...)) != repr(item)}
        return self.touched(step, step, is_write=True) | differing
