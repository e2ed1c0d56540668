"""A run on plain tables. No value is given a meaning."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain
from math import prod
from typing import Any

from geokit.core.arguments import Cell, counted
from geokit.core.words import listed, short
from geokit.player.collection_diffs import Diff
from geokit.player.narration import Event, Narration
from geokit.player.overlays import Grid, Overlay, as_cell
from geokit.player.recorder.history import History
from geokit.player.recorder.peek import INTEGERS
from geokit.player.roles import ANY, ITEM, KEY, Role
from geokit.player.table.table import Items, Table
from geokit.player.timeline import at_step, latest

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
            TableCells(self.grid.shape, *self.grid.axes) if self.grid else TableCells((0, 0), ANY, ANY)
        )
        labels = filter(None, (self.places.labels_of(record.root, int) for record in self.roles.records))
        self.places.is_flipped = any(row > col for row, col in labels)

    @classmethod
    def on_tables(cls, plain: Narration, tables: list[Table]) -> Narration:
        fitting = [each for each in tables if max(each.shape) <= MOST_SIDE and prod(each.shape) <= MOST_CELLS]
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
                    rows, cols = map(max, table.shape, self.grid.shape)
                    table.shape = rows, cols

    def reads_for(self, table: Table, step: int) -> Items:
        """The cells that a step read. For a write, those since the loop round it last turned."""
        first, calls, lines = step, self.trace.calls, self.trace.lines
        if (event := self.event_at(step)) and event.kind == "write":
            heads = {loop.start for loop in calls[step].source.loops if lines[step] in loop}
            earlier = latest(self.stops, step - 1)
            while first - 1 > earlier and calls[first - 1] is calls[step] and lines[first] not in heads:
                first -= 1
        return table.touched(first, step, is_write=False)

    # Index variables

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

    def pointers(self, table: Table, step: int) -> Iterator[tuple[int, int, str]]:
        """The axis, place and name of each index variable, in the innermost function that has some."""
        call = next((each for each in self.trace.calls[step].chain() if each.source in table.indexes), None)
        if not call:
            return
        down, across = (
            dict(uses.most_common(2 if table.has_rows else 5)) for uses in table.indexes[call.source]
        )
        bounds = [] if table.has_rows else [bound for name in across for bound in self._bounds.get(name, ())]
        values = call.scope.at(step)
        for axis, names in enumerate([down, across | dict.fromkeys(bounds, 0)]):
            for name in names:
                is_near = type(values.get(name)) in INTEGERS and -1 <= values[name] <= table.shape[axis]
                if is_near and (
                    len(self.trace.values_by_name[name]) > 1 or name in bounds
                ):  # else it is a size
                    yield axis, int(values[name]), name

    # Variables that hold cells

    def best_overlay(self, name: str, value: Any, step: int) -> Overlay | None:
        for table in self.tables:
            if name in table.names:
                held = table.held_at(step)
                return (
                    Overlay("table", content=table) if held.name == name and held.items is not None else None
                )
        return super().best_overlay(name, value, step)

    def styles_at(self, name: str, step: int) -> list[str]:
        *styles, text = super().styles_at(name, step)
        if name in self.drawable and "table" not in styles:
            styles.append("table")
        return [*styles, text]

    @cached_property
    def collections(self) -> dict[History, list[Diff]]:
        """A table's changes are told as writes."""
        tables = {key for table in self.tables for key in table.objects}
        return {
            history: diffs for history, diffs in super().collections.items() if id(history.live) not in tables
        }

    @cached_property
    def answer(self) -> Overlay | None:
        """The cells that it returned: a line if each touches the next."""
        found = self.overlay_of_result()
        if not found or found.style not in ("queue", "set") or isinstance(self.result, dict):
            return None
        path = self.places.path(found.cells)
        is_path = found.style == "queue" and self.places.are_joined(path.links)
        return self.places.clipped(path if is_path else Overlay("set", found.cells))

    def label_of(self, cell: Cell, step: int) -> str:
        if self.grid or self.main.has_rows:
            return str(cell[::-1] if self.places.is_flipped else cell)
        return self.main.spelt(cell)

    # Events

    def observed(self) -> Iterable[Event]:
        """On a grid that is written or searched, a read alone is too small to stop for."""
        moves = list(self.comings_and_goings()) if self.grid else []
        if not (moves or (self.grid and any(table.changes for table in self.tables))):
            for step in {each.step for table in self.tables for each in table.touches}:
                yield Event(step, "read", partial(self._tell_read, step), self._touched(step, is_write=False))
        yield from moves
        for step in {step for table in self.tables for step in table.changes | table.made}:
            yield Event(step, "write", partial(self._tell_write, step), self._touched(step, is_write=True))

    def _touched(self, step: int, is_write: bool) -> tuple[Cell, ...]:
        cells = {each.cell: None for each in at_step(self.main.touches, step) if each.is_write == is_write}
        return tuple(cell for cell in cells if as_cell(cell, self.shape))

    def _tell_write(self, step: int) -> str:
        told = {table: text for table in self.tables if (text := self._tell_change(table, step))}
        if not told:
            return self.plain_sentence(step)
        every, own = self._reads(self.tables, step), self._reads(told, step)
        reads = list(own if own and len(every) > MOST_TOLD else every)
        return "; ".join(told.values()) + (f", after reading {_some(reads)}." if reads else ".")

    def _tell_change(self, table: Table, step: int) -> str:
        (name, live, items), is_new = table.held_at(step), step in table.made
        if items is None or not (is_new or step in table.changes):
            return ""
        if is_new and (table.has_rows or table.is_a(dict)):
            return f"{name} is a new table"
        if not table.is_a(dict):
            now, before = (list(self.recall(live, each)) for each in (step, step - 1))
            if not is_new and len(now) > len(before) and repr(now[:-1]) == repr(before):
                return f"Add {short(now[-1])} to {name}"
            if is_new or len(now) != len(before):
                return f"{name} is now {short(now)}"
        written = table.written_at(step)
        if len(written) > 2:
            return f"Write {counted(len(written), 'cell')} of {name}"
        writes = [f"{name}{table.spelt(cell)} = {short(item)}" for cell, item in written.items()]
        return f"Set {listed(writes)}" if writes else ""

    def _reads(self, tables: Iterable[Table], step: int) -> dict[str, Any]:
        """The values that were read, by the cells as the code would write them."""
        return {
            table.held_at(step).name + table.spelt(cell): item
            for table in tables
            for cell, item in self.reads_for(table, step).items()
        }

    def _tell_read(self, step: int) -> str:
        told = [f"{place} = {short(value)}" for place, value in self._reads(self.tables, step).items()]
        outcome = self.plain_sentence(step)
        if not told:
            return outcome
        return f"Read {_some(told)}. {outcome}" if outcome.startswith("“") else f"Read {_some(told)}."


def _some(items: list[str]) -> str:
    return listed(items if len(items) <= MOST_TOLD else [*items[: MOST_TOLD - 1], "more"], most=MOST_TOLD)
