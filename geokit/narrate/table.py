"""A run on plain tables. No value is given a meaning."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from geokit.base.inputs import Cell, counted
from geokit.base.words import listed, short
from geokit.narrate import overlays
from geokit.narrate.find_tables import Cells, Table, cells_of, tables_in
from geokit.narrate.narration import Event, Narration, Setting, at_step
from geokit.narrate.overlays import WHOLE, Overlay
from geokit.trace.facts import Call, Trace
from geokit.trace.history import History

MOST_TABLES, MOST_CELLS, MOST_SIDE = 4, 10_000, 200


class TableNarration(Narration):
    drawn_on = "table"
    pace = 4

    def __init__(self, trace: Trace, setting: Setting, tables: list[Table]) -> None:
        super().__init__(trace, setting)
        self.tables = tables
        grids = [table for table in tables if table.has_rows and table.accesses]
        self.grid = min(
            grids, key=lambda table: issubclass(table.kind, dict), default=None
        )  # pairs go on this
        for table in tables:
            if self.grid and table is not self.grid and table.has_rows and issubclass(table.kind, dict):
                self._align(table, self.grid)
        self.main = (
            self.grid if self.grid and self.is_flipped is not None else tables[0]
        )  # Predict asks of this
        self.shape = self.main.shape

    def _align(self, table: Table, grid: Table) -> None:
        """Lay a dict of cells out as the grid beside it is."""
        if self.is_flipped:
            table.is_transposed, table.shape = True, table.shape[::-1]
            table.accesses = [each._replace(keys=each.keys[::-1]) for each in table.accesses]
        if self.is_flipped is not None:
            table.shape = max(table.shape[0], grid.shape[0]), max(table.shape[1], grid.shape[1])

    @classmethod
    def of(cls, trace: Trace, setting: Setting) -> Narration | None:
        tables = tables_in(trace, setting.on)
        if setting.on and not any(setting.on in table.names for table in tables):
            return None
        fitting = [t for t in tables if max(t.shape) <= MOST_SIDE and t.shape[0] * t.shape[1] <= MOST_CELLS]
        if tables and tables[0] not in fitting:
            rows, cols = tables[0].shape
            size = f"is {rows:,}×{cols:,}" if tables[0].has_rows else f"has {cols:,} items"
            return Narration(trace, setting).too_large(f"{tables[0].names[0]} {size}")
        return cls(trace, setting, fitting[:MOST_TABLES]) if tables else None

    def held_by(self, table: Table, step: int) -> tuple[str, Cells | None]:
        """The table's name and contents after a step. They are None while no variable in sight holds it."""
        for name, value in self.trace.named_at(step).items():
            if name in table.names and id(value) in table.objects:
                cells = cells_of(self.trace.objects.recall(value, step), table.has_rows)
                return name, (
                    cells and table.is_transposed and {key[::-1]: item for key, item in cells.items()}
                ) or cells
        return table.names[0], None

    def changes_at(self, table: Table, step: int) -> list[Cell]:
        """The cells that a step wrote, even with the value that they had."""
        now, before = self.held_by(table, step)[1] or {}, self.held_by(table, max(step - 1, 0))[1]
        written = [
            access.keys for access in at_step(table.accesses, step) if access.is_write and access.keys in now
        ]
        is_same_call = self.trace.calls[step] is self.trace.calls[max(step - 1, 0)]
        differing = (
            cell
            for cell, item in now.items()
            if before is not None and is_same_call and repr(before.get(cell, ...)) != repr(item)
        )
        return list(dict.fromkeys([*written, *differing]))

    def reads_for(self, table: Table, step: int) -> list[Cell]:
        """The cells that a step read. For a write, those since the loop round it last turned."""
        first, call = step, self.trace.calls[step]
        if (event := self.event_at(step)) and event.kind == "write":
            heads = {loop.start for loop in call.source.loops if self.trace.lines[step] in loop}
            earlier = self.stops[self.stops.index(step) - 1]
            while (
                first - 1 > earlier
                and self.trace.calls[first - 1] is call
                and self.trace.lines[first] not in heads
            ):
                first -= 1
        return list(
            dict.fromkeys(each.keys for each in at_step(table.accesses, first, step) if not each.is_write)
        )

    def pointers(self, table: Table, step: int) -> list[tuple[int, int, str]]:
        """The axis, place and name of each index variable in the running function."""
        values, every = self.trace.calls[step].scope.at(step), self.trace.values_by_name
        names = [
            sorted(found, key=lambda name: -found[name])[: 2 if table.has_rows else 5]
            for found in table.indexes
        ]
        if not table.has_rows:
            names[1] += [name for name in self._bounds(table) if name not in names[1]]
        return [
            (axis, int(values[name]), name)
            for axis in (0, 1)
            for name in names[axis]
            if type(values.get(name)) in WHOLE and -1 <= values[name] <= table.shape[axis]
            if len(every[name]) > 1 or name in self._bounds(table)  # else it is a size, not a pointer
        ]

    def _bounds(self, table: Table) -> Iterator[str]:
        """The two variables that an index is put half way between, as in a binary search."""
        for part in self._syntax:
            match part:
                case ast.Assign([ast.Name(name)], ast.BinOp() as value) if name in table.indexes[1]:
                    nodes = list(ast.walk(value))
                    if any(isinstance(node, ast.FloorDiv | ast.RShift) for node in nodes):
                        yield from dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))

    @cached_property
    def _syntax(self) -> list[ast.AST]:
        sources = dict.fromkeys(call.source for call in self.trace.calls)
        return [
            part
            for source in sources
            for each in dict.fromkeys(source.statements.values())
            for part in each.parts
        ]

    # Pairs as cells

    @cached_property
    def is_flipped(self) -> bool | None:
        """Are the function's pairs (x, y)? None if the subscripts next to them in time do not tell."""
        if not self.grid:
            return None
        accesses, votes = self.grid.accesses, Counter[bool]()
        for history, turns in self.turnovers:
            for turn in turns[:300]:
                for item in (*turn.added[:4], *turn.removed[:4]):
                    pair = overlays.cell_in(
                        self.trace.objects.recall(item, turn.step), (10**6, 10**6), history.is_heap
                    )
                    if pair and pair[0] != pair[1]:
                        before, after = (
                            at_step(accesses, turn.step - 4, turn.step),
                            at_step(accesses, turn.step + 1, turn.step + 6),
                        )
                        near = [each.keys for each in (*before[-1:], *after[:1])]
                        votes.update({False: pair in near, True: pair[::-1] in near})
        winner = votes[True] > votes[False]
        return winner if votes[winner] > 2 * votes[not winner] else None

    @property
    def pair_shape(self) -> tuple[int, int]:
        shape = self.grid.shape if self.grid and self.is_flipped is not None else (0, 0)
        return shape[::-1] if self.is_flipped else shape

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        if any(name in table.names for table in self.tables):
            table = next(table for table in self.tables if name in table.names)
            is_drawn = (
                self.is_wanted(name)
                and self.held_by(table, step)[0] == name
                and cells_of(value, table.has_rows) is not None
            )
            return Overlay("table", np.empty((0, 2), np.intp), content=table) if is_drawn else None
        if not self.is_wanted(name) or name in self.not_cells:
            return None
        found = overlays.STYLES.get(self.setting.styles.get(name, ""), overlays.guess)(value, self.pair_shape)
        if (
            not found
            or found.style in ("heat", "groups", "moves")
            or (type(value) is list and found.style == "marker")
        ):
            return None
        return found.transposed() if self.is_flipped else found

    def place_of(self, history: History, item: Any, step: int) -> Cell | None:
        if any(id(history.live) in table.objects for table in self.tables):
            return None
        cell = overlays.cell_in(self.trace.objects.recall(item, step), self.pair_shape, history.is_heap)
        return cell and (cell[::-1] if self.is_flipped else cell)

    def cell_of(self, call: Call) -> Cell | None:
        """The cell that a call is about, if it is given the very variables that index the grid."""
        given = call.scope.at(call.began)
        names = (
            [[name for name in call.source.arguments if name in found] for found in self.grid.indexes]
            if self.grid
            else []
        )
        is_clear = self.grid and all(len(each) == 1 for each in names) and names[0] != names[1]
        return (
            overlays.as_cell([given[each[0]] for each in names], self.grid.shape)
            if self.grid and is_clear
            else None
        )

    @cached_property
    def answer(self) -> Overlay | None:
        found = (
            None
            if self.error
            else self.overlay_of("", self.result, self.last)
            if type(self.result) in (list, set)
            else None
        )
        is_chain = (
            found and len(found.cells) > 1 and (abs(np.diff(found.cells, axis=0)).max(axis=1) == 1).all()
        )
        return replace(found, style="path" if is_chain else "set") if found and len(found.cells) else None

    def label_of(self, cell: Cell) -> str:
        return f"[{cell[1]}]" if not self.main.has_rows else str(cell[::-1] if self.is_flipped else cell)

    # Events

    def observed(self) -> Iterable[Event]:
        writes = [event for table in reversed(self.tables) for event in self._writes(table)]
        moves = list(self.comings_and_goings()) if self.is_flipped is not None else []
        compares = [table for table in self.tables if not table.has_rows] if not self.grid else []
        reads = [
            event
            for table in reversed(compares if writes or moves else self.tables)
            for event in self._reads(table)
        ]
        return [*reads, *moves, *writes]

    def _writes(self, table: Table) -> Iterator[Event]:
        histories, steps = (
            self.trace.objects.histories,
            {each.step for each in table.accesses if each.is_write},
        )
        for key in table.objects.keys() & histories.keys():
            parts = [
                histories[key],
                *(histories.get(id(row)) for row in histories[key].now if table.has_rows),
            ]
            steps.update(step for part in parts if part for step in part.steps if step > histories[key].born)
        for scope in self.trace.scopes:
            for name in table.names:
                steps.update(
                    step
                    for step, value in zip(*scope.bindings.get(name, ((), ())), strict=True)
                    if id(value) in table.objects
                    and self.trace.calls[min(step, self.last)].began != step
                    and histories.get(id(value))
                    and histories[id(value)].born >= step - 1
                )
        for step in steps:
            cells = tuple(
                each.keys for each in at_step(table.accesses, step) if each.is_write and table is self.main
            )
            yield Event(step, "write", partial(self._tell_write, table, step), cells)

    def _tell_write(self, table: Table, step: int) -> str:
        (name, cells), changed = self.held_by(table, step), self.changes_at(table, step)
        if cells is None or not changed:
            return self.plain_sentence(step)
        if len(changed) > 2:
            return f"{counted(len(changed), 'cell')} of {name} change."
        told = " and ".join(f"{self._written(table, name, cell)} = {short(cells[cell])}" for cell in changed)
        reads = [self._written(table, name, cell) for cell in self.reads_for(table, step)]
        return f"Set {told}" + (f", after reading {listed(reads)}." if reads else ".")

    def _reads(self, table: Table) -> Iterator[Event]:
        for step, group in groupby(
            (each for each in table.accesses if not each.is_write), attrgetter("step")
        ):
            cells = tuple(dict.fromkeys(each.keys for each in group))
            yield Event(step, "read", partial(self._tell_read, step), cells * (table is self.main))

    def _tell_read(self, step: int) -> str:
        told = []
        for table in self.tables:
            name, cells = self.held_by(table, step)
            told += [
                f"{self._written(table, name, cell)} = {short(cells[cell])}"
                for cell in self.reads_for(table, step)
                if cells and cell in cells
            ]
        outcome = (
            self.plain_sentence(step) if self.trace.lines[step] in self.trace.calls[step].source.tests else ""
        )
        return f"Read {listed(told)}. {outcome}".strip() if told else self.plain_sentence(step)

    def _written(self, table: Table, name: str, cell: Cell) -> str:
        if not table.has_rows:
            return f"{name}[{cell[1]}]"
        row, col = cell[::-1] if table.is_transposed else cell
        return (
            f"{name}[{row}, {col}]" if issubclass(table.kind, dict | np.ndarray) else f"{name}[{row}][{col}]"
        )
