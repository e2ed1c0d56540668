"""Which variables are tables: rows of values, one list, or a dict keyed by positions."""

import ast
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from geokit.core.arguments import Cell
from geokit.player.overlays import WHOLE, as_cell
from geokit.player.recorder.facts import Access, Trace
from geokit.player.recorder.peek import ATOMS
from geokit.player.usage import laps

SAMPLES, LONGEST_LOOP, FAR = 12, 400, (10**6, 10**6)
ROWS = (list, tuple, deque, np.ndarray)
Cells = dict[Cell, Any]


class Touch(NamedTuple):
    """A read or a write of one cell."""

    step: int
    cell: Cell
    is_write: bool
    owner: Any  # the whole table, even if the code went through one of its rows
    syntax: tuple[ast.expr, ...]


@dataclass(eq=False)
class Table:
    """A variable that holds a table. It may hold several objects in turn, and they may have other names too."""

    names: list[str]
    objects: dict[int, Any]
    has_rows: bool
    states: list[Cells]  # some of what it held
    shape: tuple[int, int]
    touches: list[Touch] = field(default_factory=list)
    changes: set[int] = field(default_factory=set)  # the steps at which it was changed in place
    is_transposed: bool = False  # a dict keyed by (x, y)

    def is_a(self, *kinds: type) -> bool:
        return isinstance(next(iter(self.objects.values())), kinds)

    def transpose(self) -> None:
        self.is_transposed, self.shape = True, self.shape[::-1]
        self.touches = [each._replace(cell=each.cell[::-1]) for each in self.touches]


def cells_of(value: Any, has_rows: bool) -> Cells | None:
    """What is where, if the value is a table. One list is row 0."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, dict):
        cells = {key if has_rows else (0, key): item for key, item in value.items()}
        if not all(as_cell(key, FAR) for key in cells):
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


def tables_in(trace: Trace, on: str | None) -> list[Table]:
    """The one that matters most comes first."""
    accesses = sorted([*trace.accesses, *_read_by_loops(trace)], key=attrgetter("step"))
    indexed = {
        (id(each.owner), len(each.keys) > 1 or type(each.keys[0]) is tuple)
        for each in accesses
        if not isinstance(each.syntax[-1], ast.Constant)  # as `cell[0]` is
    }
    tables: list[Table] = []
    for name, values in trace.values_by_name.items():
        objects = {id(each): each for each in values if isinstance(each, (*ROWS, dict, str))}
        twin = next((table for table in tables if _is_alias(trace, name, objects, table)), None)
        if twin and not isinstance(values[0], str):
            twin.names.append(name)
            twin.objects |= objects
        elif objects and (table := _table_of(trace, name, objects, indexed, name == on)):
            tables.append(table)
    rows = {id(row): (table, owner, at) for table in tables for owner, at, row in _rows_of(trace, table)}
    tables = [table for table in tables if on in table.names or not table.objects.keys() <= rows.keys()]
    _share_out(trace, accesses, tables, rows)
    ends = {*map(id, trace.calls[0].scope.at(0).values()), id(trace.result)}
    used = [
        table
        for table in tables
        if table.touches
        or table.changes
        or (table.has_rows and (len(table.objects) > 1 or table.objects.keys() & ends))
        if not _are_steps(table)
    ]
    return sorted(
        [table for table in tables if table in used or on in table.names] if used else tables,
        key=lambda t: (on not in t.names, not (t.has_rows and t.touches), not t.changes, -len(t.touches)),
    )


def _read_by_loops(trace: Trace) -> Iterator[Access]:
    """`for item in items` reads as `items[i]` does. Each is checked against what the variable was given."""
    for step, target, over, number in laps(trace):
        index: ast.expr = ast.Starred(over)  # stands for an index that has no name
        match target, over:
            case ast.Tuple([counter, item]), ast.Call(ast.Name("enumerate"), [items, *start], keywords):
                index, target, over = index if start or keywords else counter, item, items
        if isinstance(target, ast.Name) and isinstance(over, ast.Name) and number < LONGEST_LOOP:
            held = trace.held_at(step)
            owner, value = held.get(over.id), held.get(target.id, ...)
            if type(value) in ATOMS and type(owner) in (list, tuple, str, np.ndarray):
                history: Any = trace.objects.histories.get(id(owner))
                past: Any = trace.objects.recall(owner, step) if history and history.steps else owner
                if number < len(past) and repr(past[number]) == repr(value):
                    yield Access(step, owner, (number,), False, (index,))


def _is_alias(trace: Trace, name: str, objects: dict[int, Any], table: Table) -> bool:
    """Do the two names share objects, and never stand for different ones at once?"""
    if objects.keys().isdisjoint(table.objects):
        return False
    names, either = (name, table.names[0]), objects | table.objects
    steps = [step for scope in trace.scopes for each in names for step in scope.bindings.get(each, [[]])[0]]
    states = (trace.named_at(min(step, len(trace.lines) - 1)) for step in steps[:100])
    return all(len({id(named.get(each)) for each in names} & either.keys()) < 2 for named in states)


def _table_of(
    trace: Trace, name: str, objects: dict[int, Any], indexed: set[tuple[int, bool]], is_asked: bool
) -> Table | None:
    """Judged from some of the objects, each as it began, at its longest, and as it ended."""
    every = sorted(
        objects.values(), key=lambda each: -np.size(each) if type(each) is np.ndarray else -len(each)
    )
    samples = every[:: max(len(every) // SAMPLES, 1)]
    values = [trace.objects.recall(each, step) for each in samples for step in _moments(trace, each)]
    by_one, by_two = (any((key, is_pair) in indexed for key in objects) for is_pair in (False, True))
    for has_rows in True, False:
        states = [cells for value in values if (cells := cells_of(value, has_rows)) is not None]
        if len(states) < 0.7 * len(values) or not any(states):
            continue
        rows, cols = (max(cell[axis] for cells in states for cell in cells) + 1 for axis in (0, 1))
        fullest = max((value for value in values if cells_of(value, has_rows)), key=len)
        first = next(iter(fullest))
        if isinstance(fullest, str | dict) or (isinstance(fullest, tuple) and not has_rows):
            is_table = by_two if has_rows else by_one and (cols > 3 or isinstance(fullest, str))
        elif not has_rows:
            is_table = by_one or cols > 2
        elif isinstance(first, str):  # lines of a map, or just some words
            is_table = by_two or (len(set(map(len, fullest))) == 1 and min(rows, cols) > 1 and not by_one)
        else:  # short rows that come and go are a queue of cells, and tuples are records
            is_steady = len(set(map(len, values))) == 1
            is_table = (by_two and is_steady) if isinstance(first, tuple) else (is_steady or cols > 3)
        if is_table or (is_asked and not (has_rows and isinstance(first, str))):
            return Table([name], objects, has_rows, states, (rows, cols))
    return None


def _moments(trace: Trace, value: Any) -> list[int]:
    history = trace.objects.histories.get(id(value))
    if not history or not history.steps:
        return [-1, len(trace.lines)]
    sizes = list(accumulate(len(added) - len(removed) for _, removed, added in history.splices))
    return [-1, history.steps[sizes.index(max(sizes))], history.steps[len(sizes) // 2], len(trace.lines)]


def _are_steps(table: Table) -> bool:
    """Is it a constant such as `dx = [0, 1, 0, -1]`, or those steps in pairs?"""
    values = [item for cells in table.states for item in cells.values()]
    is_small = table.shape[1] == 2 if table.has_rows else table.shape[1] in (4, 5, 8)
    is_even = -1 in values and set(values) <= {-2, -1, 0, 1, 2} and values.count(-1) == values.count(1)
    return is_small and is_even and not table.changes


def _rows_of(trace: Trace, table: Table) -> Iterator[tuple[Any, int | None, Any]]:
    """Each row's own object, with its place if it has only ever had one."""
    for key, owner in table.objects.items() if table.has_rows and table.is_a(list, tuple) else ():
        history = trace.objects.histories.get(key)
        rows = history.now if history else owner
        splices = history.splices if history else []
        has_moved = any(old for _, old, _ in splices)  # an insertion shows as rows replaced
        is_fixed = len(set(map(id, rows))) == len(rows) and not has_moved
        yield from ((owner, index if is_fixed else None, row) for index, row in enumerate(rows))


def _share_out(
    trace: Trace, accesses: list[Access], tables: list[Table], rows: dict[int, tuple[Table, Any, int | None]]
) -> None:
    """Give each table its touches and its changes."""
    for access in accesses:
        if access.is_write and trace.error and access.step == trace.failed_at:
            continue  # it was only tried
        found = [(table, access.owner, None) for table in tables if id(access.owner) in table.objects]
        if len(found) > 1:  # it passes from one name to another
            named = trace.named_at(access.step)
            found = [each for each in found if any(named.get(name) is access.owner for name in each[0].names)]
        for table, owner, row in found or filter(None, [rows.get(id(access.owner))]):
            touched = _cells_at(trace, access, table, row)
            table.touches += [
                Touch(access.step, cell, access.is_write, owner, access.syntax) for cell in touched
            ]
    for table in tables:
        table.changes = {each.step for each in table.touches if each.is_write}
        for history in filter(None, map(trace.objects.histories.get, table.objects)):
            parts = map(trace.objects.histories.get, map(id, history.now if table.has_rows else ()))
            for part in history, *filter(None, parts):
                table.changes.update(step for step in part.steps if step > history.born)


def _cells_at(trace: Trace, access: Access, table: Table, row: int | None) -> list[Cell]:
    """The cells that a subscript names, with negative indexes and slices worked out."""
    keys = access.keys[0] if type(access.keys[0]) is tuple else access.keys
    is_whole = row is None and table.has_rows
    keys = keys[:2] if is_whole else (row or 0, *keys[:1])
    if len(keys) != 2 or not all(type(key) in WHOLE or type(key) is slice for key in keys):
        return []
    if len(access.keys) > 1 and type(access.keys[0]) is slice:  # grid[1:][0] is a row, not a column
        return []
    if all(type(key) in WHOLE and key >= 0 for key in keys):
        return [(int(keys[0]), int(keys[1]))]

    def places(key: Any, sized: Any) -> Sequence[int]:
        return range(len(sized))[key] if type(key) is slice else [range(len(sized))[key]]

    owner = trace.objects.recall(access.owner, access.step - 1)
    with suppress(IndexError, TypeError, ValueError):
        if not isinstance(owner, dict):
            lines = {r: owner[r] for r in places(keys[0], owner)} if is_whole else {keys[0]: owner}
            return [(r, c) for r, line in lines.items() for c in places(keys[1], line)]
    return []
