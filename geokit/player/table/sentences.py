"""A run on plain tables. No value is given a meaning."""

import ast
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from geokit.core.arguments import Cell, counted
from geokit.core.words import listed, short
from geokit.player.narration import Event, Narration, Setting, at_step
from geokit.player.overlays import WHOLE, Overlay, as_cell
from geokit.player.recorder.facts import Call, Trace
from geokit.player.recorder.history import History
from geokit.player.recorder.source import Source
from geokit.player.table.finding import Cells, Table, Touch, cells_of, tables_in
from geokit.player.table.pairs import Pairs
from geokit.player.usage import live_at, names_in, syntax_of

MOST_TABLES, MOST_CELLS, MOST_SIDE, MOST_TOLD = 4, 10_000, 200, 4


class TableNarration(Narration):
    drawn_on, pace = "table", 4

    def __init__(self, trace: Trace, setting: Setting, tables: list[Table]) -> None:
        super().__init__(trace, setting)
        self.tables, self._syntax = tables, syntax_of(trace)
        grids = [table for table in tables if table.has_rows and table.touches]
        self.grid = grid = min(grids, key=lambda table: table.is_a(dict), default=None)  # marks go on this
        pairs = grid and Pairs(trace, grid, self.turnovers)
        self.pairs = pairs if pairs and pairs.is_flipped is not None else None
        self._lay_out_dicts()
        self.main = grid if grid and self.pairs else tables[0]  # Predict asks about this
        self.shape = self.main.shape

    @classmethod
    def of(cls, trace: Trace, setting: Setting) -> Narration | None:
        tables = tables_in(trace, setting.on)
        if not tables or (setting.on and setting.on not in tables[0].names):
            return None
        fitting = [t for t in tables if max(t.shape) <= MOST_SIDE and t.shape[0] * t.shape[1] <= MOST_CELLS]
        if tables[0] not in fitting:
            rows, cols = tables[0].shape
            size = f"is {rows:,}×{cols:,}" if tables[0].has_rows else f"has {cols:,} items"
            return Narration(trace, setting).too_large(f"{tables[0].names[0]} {size}")
        is_wanted = Narration(trace, setting).is_wanted
        wanted = [table for table in fitting if any(map(is_wanted, table.names))]
        return cls(trace, setting, (wanted or fitting)[:MOST_TABLES])

    def _lay_out_dicts(self) -> None:
        """A dict has no rows of its own. It follows the grid beside it, or else has its x across."""
        spelt = {ast.unparse(node) for node in self._syntax if isinstance(node, ast.Tuple)}
        is_alone = not self.grid or self.grid.is_a(dict)
        is_xy = (
            "(x, y)" in spelt and "(y, x)" not in spelt if is_alone else self.pairs and self.pairs.is_flipped
        )
        dicts = [table for table in self.tables if table.has_rows and table.is_a(dict)]
        for table in dicts if is_xy else ():
            table.transpose()
        for table in dicts if self.grid and self.pairs else ():
            table.shape = max(table.shape[0], self.grid.shape[0]), max(table.shape[1], self.grid.shape[1])  # type: ignore[union-attr]

    # The tables at a step

    def holder(self, table: Table, step: int) -> tuple[str, Any]:
        named = self.trace.named_at(max(step, 0)).items()
        found = ((name, value) for name, value in named if name in table.names and id(value) in table.objects)
        return next(found, (table.names[0], None))

    def _cells(self, table: Table, live: Any, step: int) -> Cells | None:
        cells = cells_of(self.trace.objects.recall(live, step), table.has_rows)
        return {key[::-1]: item for key, item in cells.items()} if cells and table.is_transposed else cells

    def held_by(self, table: Table, step: int) -> tuple[str, Cells | None]:
        """The table's name and contents after a step. They are None while no variable in sight holds it."""
        name, live = self.holder(table, step)
        return name, self._cells(table, live, step)

    def _touched(self, table: Table, first: int, step: int, is_write: bool) -> list[Cell]:
        live, touches = self.holder(table, step)[1], at_step(table.touches, first, step)
        present = self._cells(table, live, step) or {} if touches else {}
        cells = (each.cell for each in touches if each.is_write == is_write and each.owner is live)
        return [cell for cell in dict.fromkeys(cells) if cell in present]

    def changes_at(self, table: Table, step: int) -> list[Cell]:
        """The cells that a step wrote, even with the value that they had, and any others that now differ."""
        live, earlier = self.holder(table, step)[1], self.holder(table, step - 1)[1]
        if step not in table.changes and (earlier is live or step not in self._made[table]):
            return []
        now = self._cells(table, live, step) or {}
        before = self._cells(table, earlier if step in self._made[table] else live, step - 1)
        differing = (
            cell for cell in now if before is not None and repr(before.get(cell, ...)) != repr(now[cell])
        )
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
    def _made(self) -> dict[Table, set[int]]:
        """The steps at which a statement gives a table's name to a new object."""
        histories, calls = self.trace.objects.histories, self.trace.calls
        return {
            table: {
                step
                for scope in self.trace.scopes
                for name in table.names
                for step, value in zip(*scope.bindings.get(name, ((), ())), strict=True)
                if id(value) in table.objects and id(value) in histories and step <= self.last
                if calls[step].began != step and histories[id(value)].born >= step - 1
            }
            for table in self.tables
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
                    found[table, source][axis].update({key.id: count} if isinstance(key, ast.Name) else {})
        return {
            key: [[name for name, _ in each.most_common()] for each in axes] for key, axes in found.items()
        }

    @cached_property
    def _bounds(self) -> dict[str, list[str]]:
        """For an index that is put half way between two variables, as in a binary search, those two."""
        found = {}
        for node in self._syntax:
            match node:
                case ast.Assign([ast.Name(name)], ast.BinOp() as value):
                    is_halved = any(isinstance(each, ast.FloorDiv | ast.RShift) for each in ast.walk(value))
                    found[name] = (
                        sorted(names_in([value])) if is_halved and len(names_in([value])) == 2 else []
                    )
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

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        if not self.is_wanted(name):
            return None
        if table := next((table for table in self.tables if name in table.names), None):
            is_drawn = self.holder(table, step)[0] == name and cells_of(value, table.has_rows) is not None
            return Overlay("table", np.empty((0, 2), np.intp), content=table) if is_drawn else None
        style, live = self.setting.styles.get(name, ""), live_at(self.trace, name, step)
        if not self.pairs or (not style and (name in self.not_cells or name.count(".") > 1)):
            return None
        return self.pairs.styled(value, style) if style else self.pairs.overlay_of(name, live, value)

    def place_of(self, history: History, item: Any, step: int) -> Cell | None:
        is_table = any(id(history.live) in table.objects for table in self.tables)
        return self.pairs.cell_in(history, item, step) if self.pairs and not is_table else None

    def cell_of(self, call: Call) -> Cell | None:
        """The cell that a call is about, if it is given the very variables that index the grid."""
        if not self.grid:
            return None
        axes = self._indexes.get((self.grid, call.source), [[], []])
        down, across = ([name for name in names if name in call.source.arguments] for names in axes)
        given, is_clear = call.scope.at(call.began), len(down) == len(across) == 1 and down != across
        return as_cell([given[down[0]], given[across[0]]], self.grid.shape) if is_clear else None

    @cached_property
    def answer(self) -> Overlay | None:
        is_some = self.pairs and not self.error and type(self.result) in (list, set)
        found = self.pairs.overlay_of("", self.result, self.result) if self.pairs and is_some else None
        if not found or not ((found.cells >= 0) & (found.cells < self.shape)).all():
            return None
        is_chain = found.style == "queue" and (abs(np.diff(found.cells, axis=0)).max(axis=1) == 1).all()
        return replace(found, style="path" if is_chain and len(found.cells) > 1 else "set")

    def label_of(self, cell: Cell) -> str:
        if self.pairs:
            return str(self.pairs.turned(cell))
        return str(cell[::-1] if self.main.is_transposed else cell) if self.main.has_rows else f"[{cell[1]}]"

    # Events

    def observed(self) -> Iterable[Event]:
        """On a grid that is written or searched, a read alone is too small to stop for."""
        writes = {step for table in self.tables for step in table.changes | self._made[table]}
        moves = list(self.comings_and_goings()) if self.pairs else []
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
        told, tables = [], []
        for table in self.tables:
            (name, live), changed = self.holder(table, step), self.changes_at(table, step)
            cells, is_new = self._cells(table, live, step), step in self._made[table]
            if cells is None or not (changed or is_new or step in table.changes):
                continue
            now, before = list(cells.values()), list((self._cells(table, live, step - 1) or {}).values())
            is_list = not table.has_rows and not table.is_a(dict)
            if is_list and not is_new and now and now[:-1] == before:
                told.append(f"Add {short(now[-1])} to {name}")
            elif is_list and (is_new or len(now) != len(before)):
                told.append(f"{name} is now {short(now)}")
            elif is_new:
                told.append(
                    f"{name} is a new table" + f", changed in {counted(len(changed), 'cell')}" * bool(changed)
                )
            elif len(changed) > 2:
                told.append(f"Write {counted(len(changed), 'cell')} of {name}")
            elif changed:
                told.append(
                    "Set " + listed([f"{_spelt(table, name, c)} = {short(cells[c])}" for c in changed])
                )
            tables.append(table)
        if not told:
            return self.plain_sentence(step)
        reads = {
            t: [_spelt(t, self.holder(t, step)[0], c) for c in self.reads_for(t, step)] for t in self.tables
        }
        own, every = ([read for table in some for read in reads[table]] for some in (tables, self.tables))
        named = own if own and len(every) > MOST_TOLD else every
        return "; ".join(told) + f", after reading {_some(named)}" * bool(named) + "."

    def _tell_read(self, step: int) -> str:
        told = []
        for table in self.tables:
            name, cells = self.held_by(table, step)
            told += [
                f"{_spelt(table, name, c)} = {short(cells[c])}" for c in self.reads_for(table, step) if cells
            ]
        is_test = self.trace.lines[step] in self.trace.calls[step].source.tests
        outcome = self.plain_sentence(step) if is_test or not told else ""
        return f"Read {_some(told)}. {outcome if '“' in outcome else ''}".strip() if told else outcome


def _some(items: list[str]) -> str:
    return listed(items if len(items) <= MOST_TOLD else [*items[: MOST_TOLD - 1], "more"], most=MOST_TOLD)


def _spelt(table: Table, name: str, cell: Cell) -> str:
    """A cell as the code would index it."""
    row, col = cell[::-1] if table.is_transposed else cell
    if not table.has_rows:
        return f"{name}[{col}]"
    return f"{name}[{row}, {col}]" if table.is_a(dict, np.ndarray) else f"{name}[{row}][{col}]"
