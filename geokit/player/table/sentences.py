"""A run on plain tables. No value is given a meaning."""

import ast
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np

from geokit.core.arguments import Cell, counted
from geokit.core.words import listed, short
from geokit.player.collection_diffs import Diff, bindings_of
from geokit.player.narration import Event, Narration, at_step
from geokit.player.overlays import NO_CELLS, WHOLE, Grid, Overlay, as_cell
from geokit.player.recorder.history import History
from geokit.player.recorder.source import Source
from geokit.player.roles import ANY, ITEM, KEY, Role
from geokit.player.table.finding import Cells, Table, Touch, cells_of

MOST_TABLES, MOST_CELLS, MOST_SIDE, MOST_TOLD = 4, 10_000, 200, 4


class TableCells(Grid):
    def _by_place(self, value: Any, role: Role) -> Any:
        """Another grid is a table of its own, unless a person asks otherwise."""
        return super()._by_place(value, role) if role is ANY else None

    def _heat(self, cells: Any, values: list[Any]) -> Iterator[Overlay]:
        """A cell shows its own value, and has no room for another."""
        return (overlay for overlay in super()._heat(cells, values) if overlay.style == "set")


class TableNarration(Narration):
    drawn_on, pace = "table", 4
    places: Grid

    def __init__(self, plain: Narration, tables: list[Table]) -> None:
        super().__init__(plain.trace, plain.setting)
        self.tables, self.roles = tables, plain.roles
        grids = [table for table in tables if table.is_grid]
        self.grid = min(grids, key=lambda table: table.is_a(dict), default=None)  # marks go on this
        self._lay_out_dicts()
        self.main = tables[0] if self.setting.on or not self.grid else self.grid  # Predict asks about this
        self.shape, self.noun = self.main.shape, "cell" if self.main.has_rows else "item"
        self.places = (
            TableCells(self.grid.shape, self.grid.axes) if self.grid else TableCells((0, 0), (ANY, ANY))
        )
        labels = filter(None, (self.places.labels_of(record.root, int) for record in self.roles.records))
        self.places.is_flipped = any(row > col for row, col in labels)

    @classmethod
    def on_tables(cls, plain: Narration, tables: list[Table]) -> Narration:
        fitting = [t for t in tables if max(t.shape) <= MOST_SIDE and t.shape[0] * t.shape[1] <= MOST_CELLS]
        if tables[0] not in fitting:
            rows, cols = tables[0].shape
            size = f"is {rows:,}×{cols:,}" if tables[0].has_rows else f"has {cols:,} items"
            return plain.too_large(f"{tables[0].names[0]} {size}")
        wanted = [
            table
            for table in fitting
            if table.is_used and any(map(plain.is_wanted, table.names))
            if all(plain.setting.styles.get(name, "") in ("", "table") for name in table.names)
        ]
        return cls(plain, (wanted or fitting)[:MOST_TABLES])

    def _lay_out_dicts(self) -> None:
        """A dict has no rows of its own. It is turned if its keys are the column and the row of some rows."""
        nested = {(each[KEY], each[ITEM][KEY]) for each in self.roles.indexed}
        for table in self.tables:
            if table.has_rows and table.is_a(dict):
                if table.axes[::-1] in nested and table.axes not in nested:
                    table.transpose()
                if self.grid and self.grid.axes == table.axes:
                    (rows, cols), (down, across) = table.shape, self.grid.shape
                    table.shape = max(rows, down), max(cols, across)

    # The tables at a step

    def holder(self, table: Table, step: int) -> tuple[str, Any]:
        named = self.trace.named_at(max(step, 0)).items()
        found = ((name, value) for name, value in named if name in table.names and id(value) in table.objects)
        return next(found, (table.names[0], None))

    def _cells(self, table: Table, live: Any, step: int) -> Cells | None:
        cells = cells_of(self.recall(live, step), table.has_rows)
        return {key[::-1]: item for key, item in cells.items()} if cells and table.is_transposed else cells

    def held_by(self, table: Table, step: int) -> tuple[str, Cells | None]:
        """The table's name and contents after a step. They are None while no variable in sight holds it."""
        name, live = self.holder(table, step)
        return name, self._cells(table, live, step)

    def _touched(self, table: Table, first: int, step: int, is_write: bool) -> list[Cell]:
        live, touches = self.holder(table, step)[1], at_step(table.touches, first, step)
        if not touches:
            return []
        present = self._cells(table, live, step) or {}
        cells = (each.cell for each in touches if each.is_write == is_write and each.owner is live)
        return [cell for cell in dict.fromkeys(cells) if cell in present]

    def changes_at(self, table: Table, step: int) -> list[Cell]:
        """The cells that a step wrote, even with the value that they had, and any others that now differ."""
        is_new = (table, step) in self._made
        if step not in table.changes and not is_new:
            return []
        live = self.holder(table, step)[1]
        now = self._cells(table, live, step) or {}
        before = self.held_by(table, step - 1)[1] if is_new else self._cells(table, live, step - 1)
        if before is None or (is_new and len(set(map(repr, now.values()))) == 1):
            return []  # a blank table is no change to the one before it
        differing = (cell for cell in now if repr(before.get(cell, ...)) != repr(now[cell]))
        return list(dict.fromkeys([*self._touched(table, step, step, True), *differing]))

    def reads_for(self, table: Table, step: int) -> list[Cell]:
        """The cells that a step read. For a write, those since the loop round it last turned."""
        first, call, lines = step, self.trace.calls[step], self.trace.lines
        if (event := self.event_at(step)) and event.kind == "write":
            heads = {loop.start for loop in call.source.loops if lines[step] in loop}
            earlier = self.stops[max(bisect_left(self.stops, step) - 1, 0)]
            while first - 1 > earlier and self.trace.calls[first - 1] is call and lines[first] not in heads:
                first -= 1
        return self._touched(table, first, step, False)

    @cached_property
    def _made(self) -> set[tuple[Table, int]]:
        """The steps at which a statement gives a table's name to a new object."""
        return {
            (table, step)
            for name, step, value in bindings_of(self.trace)
            if (history := self.trace.history_of(value)) and history.born >= step - 1
            for table in self.tables
            if name in table.names and id(value) in table.objects and self.trace.calls[step].began != step
        }

    # Index variables

    @cached_property
    def _indexes(self) -> dict[tuple[Table, Source], list[list[str]]]:
        """In each function, the variables that index a table's rows, then its columns. The most used come first."""
        found: dict[tuple[Table, Source], list[Counter[str]]] = defaultdict(lambda: [Counter(), Counter()])
        for table in self.tables:
            uses = Counter(
                (self.trace.calls[min(each.step, self.last)].source, each.syntax) for each in table.touches
            )
            for (source, syntax), count in uses.items():
                keys = getattr(syntax[0], "elts", syntax)[:2]
                if len(keys) == 1 and table.has_rows and not table.is_a(list, tuple):
                    continue  # a pair in one variable
                for axis, key in zip((0, 1) if table.is_transposed else (1, 0), reversed(keys), strict=False):
                    key = key.left if isinstance(key, ast.BinOp) else key
                    if isinstance(key, ast.Name):
                        found[table, source][axis][key.id] += count
        return {
            key: [[name for name, _ in each.most_common()] for each in axes] for key, axes in found.items()
        }

    @cached_property
    def _bounds(self) -> dict[str, list[str]]:
        """For an index that is put half way between two variables, as in a binary search, those two."""
        found = {}
        tops = [top for source in self.roles.functions for top in source.nodes]
        for node in chain.from_iterable(map(ast.walk, tops)):
            match node:
                case ast.Assign([ast.Name(name)], ast.BinOp() as value):
                    is_halved = any(isinstance(each, ast.FloorDiv | ast.RShift) for each in ast.walk(value))
                    names = {each.id for each in ast.walk(value) if isinstance(each, ast.Name)}
                    found[name] = sorted(names) if is_halved and len(names) == 2 else []
        return found

    def pointers(self, table: Table, step: int) -> list[tuple[int, int, str]]:
        """The axis, place and name of each index variable, in the innermost function that has some."""
        call = next((c for c in self.trace.calls[step].chain() if (table, c.source) in self._indexes), None)
        if not call:
            return []
        values, every = call.scope.at(step), self.trace.values_by_name
        down, across = (names[: 2 if table.has_rows else 5] for names in self._indexes[table, call.source])
        bounds = [] if table.has_rows else [bound for name in across for bound in self._bounds.get(name, ())]
        return [
            (axis, int(values[name]), name)
            for axis, names in enumerate([down, dict.fromkeys(across + bounds)])
            for name in names
            if type(values.get(name)) in WHOLE and -1 <= values[name] <= table.shape[axis]
            if len(every[name]) > 1 or name in bounds  # else it is a size
        ]

    # Variables that hold cells

    def overlays_of(self, name: str, value: Any, step: int) -> Iterator[Overlay]:
        if table := next((table for table in self.tables if name in table.names), None):
            is_drawn = self.holder(table, step)[0] == name and cells_of(value, table.has_rows) is not None
            return iter([Overlay("table", NO_CELLS, content=table)] if is_drawn else [])
        return super().overlays_of(name, value, step)

    def styles_at(self, name: str, step: int) -> list[str]:
        *styles, text = super().styles_at(name, step)
        if name in self.drawable and "table" not in styles:
            styles.append("table")
        return [*styles, text]

    @cached_property
    def collections(self) -> list[tuple[History, list[Diff]]]:
        """A table's changes are told as writes."""
        tables = {key for table in self.tables for key in table.objects}
        return [(history, diffs) for history, diffs in super().collections if id(history.live) not in tables]

    @cached_property
    def answer(self) -> Overlay | None:
        """The cells that it returned: a line if each touches the next."""
        found = self.overlay_of_result()
        if not found or found.style not in ("queue", "set") or isinstance(self.result, dict):
            return None
        path = self.places.path(found.cells)
        is_path = found.style == "queue" and self.places.are_joined(np.asarray(path.links))
        return self.places.clipped(path if is_path else Overlay("set", found.cells))

    def label_of(self, cell: Cell) -> str:
        if not self.grid:
            return str(cell) if self.main.has_rows else f"[{cell[1]}]"
        return str(cell[::-1] if self.places.is_flipped else cell)

    # Events

    def observed(self) -> Iterable[Event]:
        """On a grid that is written or searched, a read alone is too small to stop for."""
        writes = {step for _, step in self._made}.union(*(table.changes for table in self.tables))
        moves = list(self.comings_and_goings()) if self.grid else []
        is_busy = self.grid and (moves or any(table.changes for table in self.tables))
        reads = set() if is_busy else {each.step for table in self.tables for each in table.touches}
        return [*self._events("read", reads), *moves, *self._events("write", writes)]

    def _events(self, kind: str, steps: set[int]) -> Iterator[Event]:
        def counts(touch: Touch) -> bool:
            return touch.is_write == (kind == "write") and bool(as_cell(touch.cell, self.shape))

        for step in steps:
            cells = dict.fromkeys(each.cell for each in at_step(self.main.touches, step) if counts(each))
            tell = self._tell_write if kind == "write" else self._tell_read
            yield Event(step, kind, partial(tell, step), tuple(cells))

    def _tell_write(self, step: int) -> str:
        told = {table: text for table in self.tables if (text := self._tell_change(table, step))}
        if not told:
            return self.plain_sentence(step)
        every, own = self._reads(self.tables, step), self._reads(told, step)
        reads = list(own if own and len(every) > MOST_TOLD else every)
        return "; ".join(told.values()) + (f", after reading {_some(reads)}." if reads else ".")

    def _tell_change(self, table: Table, step: int) -> str:
        (name, live), is_new = self.holder(table, step), (table, step) in self._made
        cells, changed = self._cells(table, live, step), self.changes_at(table, step)
        if cells is None or not (is_new or step in table.changes):
            return ""
        if is_new and (table.has_rows or table.is_a(dict)):
            return f"{name} is a new table"
        if not table.is_a(dict):
            now, before = (list(self.recall(live, each)) for each in (step, step - 1))
            if not is_new and len(now) > len(before) and repr(now[:-1]) == repr(before):
                return f"Add {short(now[-1])} to {name}"
            if is_new or len(now) != len(before):
                return f"{name} is now {short(now)}"
        if len(changed) > 2:
            return f"Write {counted(len(changed), 'cell')} of {name}"
        writes = [f"{_spelt(table, name, cell)} = {short(cells[cell])}" for cell in changed]
        return f"Set {listed(writes)}" if writes else ""

    def _reads(self, tables: Iterable[Table], step: int) -> dict[str, Any]:
        """The values that were read, by the cells as the code would write them."""
        reads: dict[str, Any] = {}
        for table in tables:
            name, cells = self.held_by(table, step)
            reads |= {_spelt(table, name, cell): cells[cell] for cell in self.reads_for(table, step) if cells}
        return reads

    def _tell_read(self, step: int) -> str:
        told = [f"{place} = {short(value)}" for place, value in self._reads(self.tables, step).items()]
        outcome = self.plain_sentence(step)
        if not told:
            return outcome
        return f"Read {_some(told)}. {outcome}" if outcome.startswith("“") else f"Read {_some(told)}."


def _some(items: list[str]) -> str:
    return listed(items if len(items) <= MOST_TOLD else [*items[: MOST_TOLD - 1], "more"], most=MOST_TOLD)


def _spelt(table: Table, name: str, cell: Cell) -> str:
    """A cell as the code would index it."""
    row, col = cell[::-1] if table.is_transposed else cell
    if not table.has_rows:
        return f"{name}[{col}]"
    return f"{name}[{row}, {col}]" if table.is_a(dict, np.ndarray) else f"{name}[{row}][{col}]"
