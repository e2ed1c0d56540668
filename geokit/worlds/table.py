"""Plain data as tables: rows of values, one list, or a dict keyed by positions. No value is given a meaning."""

import ast
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np

from geokit.base.inputs import Cell, counted
from geokit.base.words import listed, short
from geokit.draw.marks import AREAS, Marks, number_text
from geokit.draw.scene import Labels, Lines, Polygons, Rects, Shapes, Still, closed, label, rect
from geokit.draw.steps import Key, StepPicture
from geokit.draw.theme import BLUE, GREEN, ORANGE, RED, SKY, Theme, mixed, ramp, rgb
from geokit.draw.view import Box, View
from geokit.narrate import overlays
from geokit.narrate.narration import Event, Narration, Setting, at_step
from geokit.narrate.overlays import WHOLE, Overlay
from geokit.trace.facts import Access, Call, Trace
from geokit.trace.history import History
from geokit.trace.peek import ATOMS
from geokit.worlds.world import Job, World

MOST_TABLES, MOST_CELLS, MOST_SIDE, SAMPLES = 4, 10_000, 200, 12
HEAD, FOOT, MARGIN, GAP, BARS, KEY, SMALLEST_TEXT = 34, 38, 34, 8, 110, 14, 12  # in pixels
ROWS = (list, tuple, deque, np.ndarray)
Cells = dict[Cell, Any]


def cells_of(value: Any, has_rows: bool) -> Cells | None:
    """What is where, if the value is a table. One list is row 0."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, dict):
        cells = {key if has_rows else (0, key): item for key, item in value.items()}
        if not all(overlays.as_cell(key, (10**6, 10**6)) for key in cells):
            return None
    elif not isinstance(value, (*ROWS, str)):
        return None
    elif not has_rows:
        cells = {(0, col): item for col, item in enumerate(value)}
    elif not isinstance(value, str) and all(isinstance(row, (*ROWS, str)) for row in value):
        cells = {(r, c): item for r, row in enumerate(value) for c, item in enumerate(row)}
    else:
        return None
    return cells if ATOMS.issuperset(map(type, cells.values())) else None


@dataclass(eq=False)
class Table:
    """A variable that holds a table. It may hold several objects in turn, and they may have other names too."""

    names: list[str]
    objects: dict[int, Any]
    has_rows: bool
    shape: tuple[int, int]
    seen: list[Any]  # some of the values that it held
    accesses: list[Access] = field(default_factory=list)  # with (row, col) for keys
    is_transposed: bool = False  # a dict keyed by (x, y)

    @property
    def kind(self) -> type:
        return type(next(iter(self.objects.values())))

    @cached_property
    def indexes(self) -> list[dict[str, int]]:
        """For the rows, then the columns: the variables used to index them, and how often."""
        found: list[dict[str, int]] = [Counter(), Counter()]
        for syntax, count in Counter(access.syntax for access in self.accesses).items():
            keys = getattr(syntax[0], "elts", syntax)
            for axis, key in zip((0, 1) if self.is_transposed else (1, 0), reversed(keys[:2]), strict=False):
                if len(keys) == 1 and self.has_rows and not issubclass(self.kind, list):
                    continue  # a pair in one variable
                if isinstance(key, ast.BinOp) and isinstance(key.right, ast.Constant):
                    key = key.left
                if isinstance(key, ast.Name):
                    found[axis][key.id] += count
        return found


def _tables_in(trace: Trace, on: str | None) -> list[Table]:
    """The most used first."""
    uses = Counter(
        (id(each.owner), len(each.keys) > 1 or type(each.keys[0]) is tuple) for each in trace.accesses
    )
    tables: list[Table] = []
    for name, values in trace.values_by_name.items():
        objects = {id(each): each for each in values if isinstance(each, (*ROWS, dict, str))}
        twin = next((table for table in tables if _is_alias(trace, name, objects, table)), None)
        if twin and not isinstance(values[0], str):
            twin.names.append(name)
            twin.objects |= objects
        elif objects and (table := _table_of(trace, name, objects, uses, name == on)):
            tables.append(table)
    rows = {
        id(row): (table, index) for table in tables if table.has_rows for index, row in _rows_of(trace, table)
    }
    tables = [table for table in tables if on in table.names or not table.objects.keys() <= rows.keys()]
    for access in trace.accesses:
        owners = [table for table in tables if id(access.owner) in table.objects]
        if len(owners) > 1:  # it passes from one name to another
            named = trace.named_at(access.step)
            owners = [each for each in owners if any(named.get(name) is access.owner for name in each.names)]
        for table, index in [(each, None) for each in owners] or filter(None, [rows.get(id(access.owner))]):
            table.accesses += [access._replace(keys=cell) for cell in _cells_at(trace, access, table, index)]
    if any(table.accesses or table.has_rows for table in tables):
        tables = [
            table
            for table in tables
            if table.accesses or table.has_rows or on in table.names or _is_changed(trace, table)
        ]
    return sorted(
        tables, key=lambda t: (on not in t.names, not t.has_rows, not _is_changed(trace, t), -len(t.accesses))
    )


def _is_alias(trace: Trace, name: str, objects: dict[int, Any], table: Table) -> bool:
    """Do the two names share objects, and never stand for different ones at once?"""
    if objects.keys().isdisjoint(table.objects):
        return False
    names = name, table.names[0]
    steps = [step for scope in trace.scopes for each in names for step in scope.bindings.get(each, [[]])[0]]
    states = (trace.named_at(min(step, len(trace.lines) - 1)) for step in steps[:100])
    return all(
        len({id(named[each]) for each in names if id(named.get(each)) in objects | table.objects}) < 2
        for named in states
    )


def _is_changed(trace: Trace, table: Table) -> bool:
    histories = (trace.objects.histories.get(key) for key in table.objects)
    return any(each.is_write for each in table.accesses) or any(each and each.steps for each in histories)


def _table_of(
    trace: Trace, name: str, objects: dict[int, Any], uses: Counter[tuple[int, bool]], is_asked: bool
) -> Table | None:
    """Judged from some of the objects, each as it began and as it ended."""
    samples = [*objects.values()][:: max(len(objects) // SAMPLES, 1)]
    states = [trace.objects.recall(each, step) for each in samples for step in (-1, len(trace.lines))]
    by_one, by_two = (sum(uses[key, is_pair] for key in objects) for is_pair in (False, True))
    for has_rows in True, False:
        found = [cells for state in states if (cells := cells_of(state, has_rows)) is not None]
        if len(found) < len(states) - 2 * (len(states) > 4) or not any(found):
            continue
        shape = (
            max(r for cells in found for r, _ in cells) + 1,
            max(c for cells in found for _, c in cells) + 1,
        )
        first = next(iter(max(states, key=np.size if isinstance(states[0], np.ndarray) else len)))
        if isinstance(
            samples[0], str | tuple | dict
        ):  # a word, a pair or a tally, unless it is indexed as a table is
            is_table = by_two if has_rows else by_one and (shape[1] > 3 or isinstance(samples[0], str))
        elif has_rows and isinstance(first, str):
            is_table = by_two or (not by_one and len(set(map(len, states[-1]))) == 1 and len(states[-1]) > 1)
        elif has_rows:  # a list of pairs that grows and shrinks is a queue of cells
            is_table = (shape[1] > 3 and not isinstance(first, tuple)) or (
                len(set(map(len, states))) == 1
                and (by_two or not isinstance(first, tuple))
                and not _shrinks(trace, samples[0])
            )
        else:
            is_table = shape[1] > 2 or by_one
        if is_table or is_asked:
            return Table(
                [name], objects, has_rows, shape, [item for cells in found for item in cells.values()]
            )
    return None


def _shrinks(trace: Trace, value: Any) -> bool:
    splices = trace.objects.histories[id(value)].splices if id(value) in trace.objects.histories else []
    return any(len(removed) > len(added) for _, removed, added in splices)


def _rows_of(trace: Trace, table: Table) -> Iterator[tuple[int | None, Any]]:
    """Each row's own object, with its place if it has only ever had one."""
    for key in (
        table.objects.keys() & trace.objects.histories.keys() if issubclass(table.kind, list | tuple) else ()
    ):
        history = trace.objects.histories[key]
        is_fixed = len(set(map(id, history.now))) == len(history.now) and not any(
            old for _, old, _ in history.splices
        )
        yield from ((index if is_fixed else None, row) for index, row in enumerate(history.now))


def _cells_at(trace: Trace, access: Access, table: Table, row: int | None) -> list[Cell]:
    """The cells that a subscript names, with negative indexes and slices worked out."""
    keys = access.keys[0] if type(access.keys[0]) is tuple else access.keys
    keys = (*keys[:2],) if row is None and table.has_rows else (row or 0, *keys[:1])
    if len(keys) != 2 or not all(type(key) in WHOLE or type(key) is slice for key in keys):
        return []
    if all(type(key) in WHOLE and key >= 0 for key in keys):
        return [(int(keys[0]), int(keys[1]))]
    owner = trace.objects.recall(access.owner, access.step)
    rows = {row or 0: owner} if row is not None or not table.has_rows else owner

    def places(key: Any, sized: Any) -> Sequence[int]:
        return range(len(sized))[key] if type(key) is slice else [range(len(sized))[key]]

    with suppress(IndexError, TypeError, ValueError):
        is_chained = len(access.keys) > 1 and type(keys[0]) is slice  # grid[1:][0] is a row, not a column
        down = [keys[0]] if rows is not owner else places(keys[0], rows)
        return (
            []
            if isinstance(owner, dict) or is_chained
            else [(r, c) for r in down for c in places(keys[1], rows[r])]
        )
    return []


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
        tables = _tables_in(trace, setting.on)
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
        return list(dict.fromkeys([*written, *differing]))  # type: ignore[list-item]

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
        )  # type: ignore[misc]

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
            yield Event(step, "write", partial(self._tell_write, table, step), cells)  # type: ignore[arg-type]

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
            yield Event(step, "read", partial(self._tell_read, step), cells * (table is self.main))  # type: ignore[arg-type]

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


class TablePicture(StepPicture):
    """The tables flow across and down, with one size of cell."""

    narration: TableNarration

    def __init__(self, narration: TableNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        first = narration.tables[0]
        numbers = all(
            isinstance(item, int | float) and type(item) is not bool and 0 <= item < 1e300
            for item in first.seen
        )
        self.bars = (
            first if not first.has_rows and numbers and issubclass(first.kind, list | np.ndarray) else None
        )
        self.views = next(filter(None, map(self._flow, np.geomspace(58, 0.3, 90))))
        self.view = self.views[narration.main]

    def _flow(self, unit: float) -> dict[Table, View] | None:
        left, top, width, height = self.box
        lines: list[list[tuple[Table, float, float]]] = [[]]
        for table in self.narration.tables:
            wide = max(table.shape[1] * unit + 2 * MARGIN * table.has_rows, 8 * len(table.names[0])) + GAP
            tall = table.shape[0] * unit + HEAD + FOOT + BARS * (table is self.bars)
            lines += [[]] * bool(lines[-1] and sum(each[1] for each in lines[-1]) + wide > width + GAP)
            lines[-1] = [*lines[-1], (table, wide, tall)]
        talls = [max(tall for _, _, tall in line) for line in lines]
        if sum(talls) > height - KEY or any(sum(wide for _, wide, _ in line) > width + GAP for line in lines):
            return None
        views, y = {}, top + (height - KEY - sum(talls)) / 2
        for line, line_height in zip(lines, talls, strict=True):
            x = left + (width - sum(wide for _, wide, _ in line)) / 2
            for table, wide, _ in line:
                corner = x + (wide - table.shape[1] * unit) / 2, y + HEAD + BARS * (table is self.bars)
                views[table] = View(table.shape, (corner[0] + unit / 2, corner[1] + unit / 2), unit)
                x += wide
            y += line_height
        return views

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        drawn = [key.overlay.content for key in shown if key.overlay.style == "table"]
        marks = [
            key
            for key in shown
            if key.overlay.style != "table" and (not self.is_finished(step) or key.overlay.style in AREAS)
        ]
        shapes = [shape for table in self.views for shape in self._table(table, step, table in drawn, marks)]
        left, top, width, height = self.box
        for x, text, paint in (-75, "read", BLUE), (10, "written", RED):
            x, y = left + width / 2 + x, top + height - 5
            shapes += [
                rect(x - 6, y - 6, x + 6, y + 6, paint),
                rect(x - 3.5, y - 3.5, x + 3.5, y + 3.5, self.theme.paper),
            ]
            shapes.append(label(x + 13 + 3.3 * len(text), y, text, 12, self.theme.ink))
        return [*shapes]

    def _table(self, table: Table, step: int, is_shown: bool, keys: list[Key]) -> list[Shapes]:
        narration, view, theme = self.narration, self.views[table], self.theme
        (name, cells), unit = narration.held_by(table, step), view.unit
        (left, top), (right, _) = view.centres([(-0.5, -0.5), (-0.5, table.shape[1] - 0.5)])
        title = label(
            (left + right) / 2,
            top - HEAD + 9 - BARS * (table is self.bars),
            name,
            14,
            theme.ink,
            alpha=1 if cells else 0.4,
        )
        if not cells or not is_shown:
            return [title]
        inside = {cell: item for cell, item in cells.items() if overlays.as_cell(cell, table.shape)}
        places = np.reshape(list(inside), (-1, 2))
        keys = keys if table is narration.grid else []
        fills, is_coloured = self._fills(table, list(inside.values()))
        marks = Marks(view, theme, keys, is_labelled=unit >= SMALLEST_TEXT, is_coloured=is_coloured)
        if table is narration.grid and self.is_finished(step) and narration.answer:
            marks.add(narration.answer, GREEN)
        shapes: list[Shapes] = [
            title,
            view.faces(places, theme.uncarved),
            view.faces(places, fills, size=1 - 1.2 / unit if unit > 7 else 1),
        ]
        if table is self.bars:
            shapes.append(self._bars(view, inside, fills))
        shapes += [
            *marks.shading,
            *marks.lines,
            *self._touched(table, step, set(inside)),
            *self._axes(table, step),
        ]
        texts = [_text(item) for item in inside.values()]
        for length in sorted(set(map(len, texts))) if unit >= SMALLEST_TEXT else ():
            chosen = [index for index, text in enumerate(texts) if len(text) == length]
            size = unit * min(0.5 if unit < 30 else 0.42, 1.3 / max(length, 1))
            shapes.append(
                Labels(
                    view.centres(places[chosen]),
                    theme.ink,
                    texts=[texts[index] for index in chosen],
                    size=size,
                )
            )
        if len(inside) < len(cells):
            shapes.append(label(right + 9, top + unit / 2, "…", 14, theme.ink))
        return shapes + marks.labels

    def _fills(self, table: Table, items: list[Any]) -> tuple[Any, bool]:
        """Greys for a table of two or three values, which leaves colour for the marks. Else a scale."""
        theme, (kinds, low, high) = self.theme, _summary(table)
        if len(kinds) <= 3 or low is None or high is None:
            greys = [theme.paper, mixed(theme.paper, theme.rock, 0.42), mixed(theme.paper, ORANGE, 0.4)]
            paints = dict(zip(kinds, greys if len(kinds) <= 3 else [theme.paper] * len(kinds), strict=False))
            paints |= {"#": greys[1]} if len(kinds) > 3 else {}
            return np.array(
                [
                    rgb(paints.get(item, mixed(theme.paper, GREEN, 0.3) if len(kinds) <= 3 else theme.paper))
                    for item in items
                ]
            ), False
        is_known = np.array([_is_finite(item) for item in items])
        shares = np.array([(item - low) / (high - low or 1) if _is_finite(item) else 0 for item in items])
        return np.where(is_known[:, None], ramp(theme.heat, shares), rgb(theme.paper)), True

    def _bars(self, view: View, cells: Cells, fills: Any) -> Shapes:
        high = _summary(self.bars)[2] or 1
        heights = np.clip([item / high if _is_finite(item) else 0 for item in cells.values()], 0, 1) * (
            BARS - 12
        )
        feet = view.centres(np.reshape(list(cells), (-1, 2))) - (0, view.unit / 2 + 16)
        half = np.array([view.unit * 0.4, 0])
        return Rects(np.stack([feet - half - np.c_[0 * heights, heights + 1], feet + half], axis=1), SKY)

    def _touched(self, table: Table, step: int, present: set[Cell]) -> list[Shapes]:
        if self.is_finished(step):
            return []
        view, narration = self.views[table], self.narration
        written = [cell for cell in narration.changes_at(table, step) if cell in present]
        read = [cell for cell in narration.reads_for(table, step) if cell in present and cell not in written]
        width = min(max(view.unit * 0.09, 1), 4)
        return [
            Lines(closed(view.corners(cells, 0.9)), paint, width=width)
            for cells, paint in ((read, BLUE), (written, RED))
            if cells
        ]

    def _axes(self, table: Table, step: int) -> list[Shapes]:
        """Indexes above and to the left; index variables below and to the right."""
        view, (rows, cols), ink = self.views[table], table.shape, self.theme.ink
        every = max(round(17 / view.unit), 1) if view.unit >= 12 else 5 * -int(-5 // view.unit)
        across, down = range(0, cols, every), range(0, rows * table.has_rows, every)
        points = [
            *(view.centres((-0.5, col)) - (0, 8) for col in across),
            *(view.centres((row, -0.5)) - (9, 0) for row in down),
        ]
        shapes: list[Shapes] = [Labels(np.array(points), ink, 0.55, list(map(str, [*across, *down])), 10)]
        named: dict[tuple[int, int], list[str]] = {}
        for axis, place, name in () if self.is_finished(step) else self.narration.pointers(table, step):
            named.setdefault((axis, place), []).append(name)
        ends = [-np.inf, -np.inf]  # of the last label on each of two lines, so that none overlap
        for (axis, place), names in sorted(named.items()):
            text = ", ".join(names)
            if axis == 0 and place * view.unit > ends[0] + 13 - 1e-9:
                x, y = view.centres((place, cols - 0.5))
                shapes.append(
                    label(
                        x + 6 + 3.4 * len(text[:5]), y, text[:5] if len(text) < 6 else text[:4] + "…", 12, RED
                    )
                )
                ends[0] = place * view.unit
        ends = [-np.inf, -np.inf]
        for (axis, place), names in sorted(named.items()):
            (x, y), text = view.centres((rows - 0.5, place)), ", ".join(names)
            line = next((line for line in (0, 1) if x - 3.8 * len(text) > ends[line]), None)
            if axis == 1 and line is not None:
                ends[line] = x + 3.8 * len(text) + 3
                shapes += [
                    Polygons(np.array([[(x, y + 2), (x + 4, y + 8), (x - 4, y + 8)]]), RED),
                    label(x, y + 16 + 13 * line, text, 13, RED),
                ]
        return shapes


def _is_finite(item: Any) -> bool:
    return isinstance(item, int | float | np.number) and -1e300 < item < 1e300


@lru_cache(maxsize=16)
def _summary(table: Table) -> tuple[list[Any], float | None, float | None]:
    """Its different values, the emptiest first, and the range of its numbers."""
    kinds = sorted(
        dict.fromkeys(table.seen), key=lambda item: (bool(item) and item not in (".", " ", "0"), item != "#")
    )
    numbers = list(filter(_is_finite, kinds))
    return kinds, min(numbers, default=None), max(numbers, default=None)


def _text(item: Any) -> str:
    if item is None or isinstance(item, bool | np.bool_):
        return "–" if item is None else "T" if item else "F"
    text = number_text(item) if isinstance(item, int | float | np.integer | np.floating) else str(item)
    return text if len(text) < 9 else text[:7] + "…"


def prepare(job: Job) -> None:
    """The budget grows with the largest table among the arguments."""
    for value in job.values:
        if isinstance(value, ROWS) and getattr(value, "ndim", 1) and len(value):
            job.cells = max(
                job.cells, len(value) * (len(value[0]) if isinstance(value[0], (*ROWS, str)) else 1)
            )


TABLE = World(TableNarration, TablePicture, prepare=prepare)
