"""Which variables are tables: rows of values, one list, or a dict keyed by positions."""

import ast
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from geokit.core.arguments import Cell
from geokit.player.collection_diffs import changes_under, states_of
from geokit.player.loops import laps
from geokit.player.narration import Setting
from geokit.player.overlays import LONGEST_RECORD, WHOLE, as_cell
from geokit.player.recorder.facts import Access, Scope, Trace
from geokit.player.recorder.peek import ATOMS
from geokit.player.roles import ITEM, KEY, Role, Roles

SAMPLES, FAR = 12, (10**6, 10**6)
SPARSEST = 10  # a dict keyed by numbers is a row only if it has a key in about this many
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
    role: Role
    touches: list[Touch] = field(default_factory=list)
    changes: set[int] = field(default_factory=set)  # the steps at which it was changed in place
    is_transposed: bool = False  # a dict keyed by (x, y)
    is_used: bool = True  # if not, it is drawn only on request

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


def tables_in(trace: Trace, roles: Roles, setting: Setting) -> list[Table]:
    """The one that matters most comes first."""
    accesses = sorted([*trace.accesses, *_read_by_loops(trace)], key=attrgetter("step"))
    indexed = {id(each.owner) for each in accesses if not isinstance(each.syntax[0], ast.Constant)}
    asked = {setting.on, *(name for name, style in setting.styles.items() if style == "table")}
    tables: list[Table] = []
    for name, values in trace.values_by_name.items():
        objects = {id(each): each for each in values if isinstance(each, (*ROWS, dict, str))}
        twin = next((table for table in tables if _is_alias(trace, name, objects, table)), None)
        if twin and not isinstance(values[0], str):
            twin.names.append(name)
            twin.objects |= objects
        elif objects:
            table = _table_of(trace, roles, name, objects)
            if table and (name in asked or _is_table(table, not indexed.isdisjoint(objects))):
                tables.append(table)
    rows = {id(row): (table, owner, at) for table in tables for owner, at, row in _rows_of(trace, table)}
    tables = [each for each in tables if asked & {*each.names} or not each.objects.keys() <= rows.keys()]
    _share_out(trace, accesses, tables, rows)
    _find_unused(trace, tables, asked)
    return sorted(
        tables,
        key=lambda t: (
            setting.on not in t.names,
            not t.is_used,
            not t.is_grid,
            not t.changes,
            -len(t.touches),
        ),
    )


def _is_table(table: Table, is_indexed: bool) -> bool:
    """A record such as `[row, col]` is no table, and nor is a text that is only passed about."""
    if table.is_a(dict):
        fullest = max(map(len, table.states))
        return (
            is_indexed and fullest > 1 and (table.has_rows or table.shape[1] <= max(SPARSEST * fullest, 40))
        )
    return (
        is_indexed
        or (table.shape[1] > LONGEST_RECORD and table.is_a(list))
        or table.is_a(np.ndarray)
        or (ITEM in table.role.labels and not table.is_a(str))
    )


def _find_unused(trace: Trace, tables: list[Table], asked: set[str | None]) -> None:
    """Beside a grid, records are its cells or offsets, and so is any list that was neither given nor changed."""
    given = {*map(id, trace.calls[0].scope.at(0).values()), id(trace.result)}
    has_grid = any(table.is_grid for table in tables)
    for table in tables:
        is_given, is_renewed = bool(table.objects.keys() & given), table.has_rows and len(table.objects) > 1
        table.is_used = bool(table.touches or table.changes or is_renewed or (table.has_rows and is_given))
        if has_grid and not table.is_grid and not table.is_a(str, np.ndarray):
            holds_records = table.has_rows and ITEM not in table.role[ITEM].labels
            table.is_used &= not holds_records and bool(table.changes or is_given or table.has_rows)
        table.is_used |= not asked.isdisjoint(table.names)
    if not any(table.is_used for table in tables):
        for table in tables:
            table.is_used = True


def _read_by_loops(trace: Trace) -> Iterator[Access]:
    """`for item in items` reads as `items[i]` does, and `for a, b in pairs` reads a whole row."""
    owners: dict[tuple[Scope, ast.expr], Any] = {}
    for step, target, over, number in laps(trace):
        unnamed = index = ast.Starred(over)  # stands for an index that has no name
        match target, over:
            case ast.Tuple([counter, item]), ast.Call(ast.Name("enumerate"), [items, *start], keywords):
                index, target, over = index if start or keywords else counter, item, items  # type: ignore[assignment]
        key = trace.calls[step].scope, over
        if not number:  # the name may be given to something else as the loop goes on
            is_named = isinstance(over, ast.Name | ast.Attribute)
            owners[key] = trace.named_at(step - 1).get(ast.unparse(over)) if is_named else None
        if type(owner := owners.get(key)) in (list, tuple, str, np.ndarray):
            if isinstance(target, ast.Tuple):
                yield Access(step, owner, (number, slice(None)), False, (index, unnamed))
            else:
                yield Access(step, owner, (number,), False, (index,))


def _is_alias(trace: Trace, name: str, objects: dict[int, Any], table: Table) -> bool:
    """Do the two names share objects, and never stand for different ones at once?"""
    if objects.keys().isdisjoint(table.objects):
        return False
    names, either = (name, table.names[0]), objects | table.objects
    steps = [step for scope in trace.scopes for each in names for step in scope.bindings.get(each, [[]])[0]]
    states = (trace.named_at(min(step, len(trace.lines) - 1)) for step in steps[:100])
    return all(len({id(named.get(each)) for each in names} & either.keys()) < 2 for named in states)


def _table_of(trace: Trace, roles: Roles, name: str, objects: dict[int, Any]) -> Table | None:
    """Judged from some of the objects, the largest among them."""
    every = sorted(objects.values(), key=lambda each: -each.size if type(each) is np.ndarray else -len(each))
    samples = every[:: max(len(every) // SAMPLES, 1)]
    values = [state for each in samples for state in states_of(trace, each)]
    role = roles.of_object(every[0]) if trace.history_of(every[0]) else roles.of_name(name)
    # Texts are the lines of a map only if the code picks letters out of them.
    has_texts = any(isinstance(value, ROWS[:3]) and value and isinstance(value[0], str) for value in values)
    for has_rows in [False] if has_texts and KEY not in role[ITEM].labels else [True, False]:
        states = [cells for value in values if (cells := cells_of(value, has_rows)) is not None]
        if len(states) >= 0.7 * len(values) and any(states):
            rows, cols = (max(cell[axis] for cells in states for cell in cells) + 1 for axis in (0, 1))
            return Table([name], objects, has_rows, states, (rows, cols), role)
    return None


def _rows_of(trace: Trace, table: Table) -> Iterator[tuple[Any, int | None, Any]]:
    """Each row's own object, with its place if it has only ever had one."""
    if not (table.has_rows and table.is_a(list, tuple)):
        return
    for owner in table.objects.values():
        history = trace.history_of(owner)
        rows = history.now if history else owner
        # An insertion shows as rows that were replaced.
        has_moved = history and any(old for _, old, _ in history.splices)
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
            table.changes.update(
                step for step in changes_under(trace, history.live, 2) if step > history.born
            )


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
