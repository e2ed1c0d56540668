"""Which variables are tables: rows of values, one list, or a dict keyed by positions."""

import ast
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from geokit.base.inputs import Cell
from geokit.narrate import overlays
from geokit.narrate.overlays import WHOLE
from geokit.trace.facts import Access, Trace
from geokit.trace.peek import ATOMS

SAMPLES = 12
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


def tables_in(trace: Trace, on: str | None) -> list[Table]:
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
