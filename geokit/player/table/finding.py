"""Which variables are tables: rows of values, one list, or a dict keyed by positions."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import attrgetter
from typing import Any

import numpy as np

from geokit.core.arguments import Cell
from geokit.player.narration import Setting
from geokit.player.overlays import LONGEST_RECORD
from geokit.player.recorder.facts import Access, Trace
from geokit.player.recorder.peek import INTEGERS
from geokit.player.roles import ITEM, KEY, Roles
from geokit.player.table.table import LINES, ROWS, Table, Touch, items_of
from geokit.player.timeline import bindings_of, laps, states_of

SAMPLES = 12
SPARSEST = 10  # a dict keyed by numbers is a row only if it has a key in about this many
Place = tuple[Table, Any, int | None]  # of a row: its table, the object that holds it, and its number there


def tables_in(trace: Trace, roles: Roles, setting: Setting) -> list[Table]:
    """The one that matters most comes first."""
    accesses = sorted([*trace.accesses, *_read_by_loops(trace)], key=attrgetter("step"))
    indexed = {id(each.owner) for each in accesses if not isinstance(each.syntax[0], ast.Constant)}
    asked = {setting.on, *(name for name, style in setting.styles.items() if style == "table")}
    tables: list[Table] = []
    for name, values in trace.values_by_name.items():
        objects = {id(each): each for each in values if isinstance(each, (*LINES, dict))}
        twin = next((table for table in tables if _is_alias(table, name, objects)), None)
        if twin and not isinstance(values[0], str):
            twin.names.append(name)
            twin.objects |= objects
        elif objects:
            table = _table_of(trace, roles, name, objects)
            if table and (name in asked or _is_table(table, not indexed.isdisjoint(objects))):
                tables.append(table)
    rows = dict(chain.from_iterable(map(_rows_of, tables)))
    tables = [each for each in tables if asked & {*each.names} or not each.objects.keys() <= rows.keys()]
    for access in accesses:
        if not (access.is_write and trace.error and access.step == trace.failed_at):  # it was only tried
            _note_touches(access, tables, rows)
    has_grid = any(table.is_grid for table in tables)
    used = [table for table in tables if asked & {*table.names} or _is_used(table, has_grid)]
    for table in used or tables:
        table.is_used = True

    def importance(table: Table) -> tuple[int, ...]:
        return (
            setting.on in table.names,
            table.is_used,
            table.is_grid,
            bool(table.changes),
            len(table.touches),
        )

    return sorted(tables, key=importance, reverse=True)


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


def _is_used(table: Table, has_grid: bool) -> bool:
    """Beside a grid, records are its cells or offsets, and so is any list that was neither given nor changed."""
    given = *table.trace.calls[0].scope.at(0).values(), table.trace.result
    is_given = any(id(value) in table.objects for value in given)
    if has_grid and not table.is_grid and not table.is_a(str, np.ndarray):
        is_aside = ITEM not in table.role[ITEM].labels if table.has_rows else not (table.changes or is_given)
        if is_aside:
            return False
    return bool(table.touches or table.changes or (table.has_rows and (is_given or len(table.objects) > 1)))


def _read_by_loops(trace: Trace) -> Iterator[Access]:
    """`for item in items` reads as `items[i]` does, and `for a, b in pairs` reads a whole row."""
    owners = {}
    for step, target, over, number in laps(trace):
        unnamed = index = ast.Starred(over)  # stands for an index that has no name
        match target, over:
            case ast.Tuple([counter, item]), ast.Call(ast.Name("enumerate"), [items, *start], keywords):
                index, target, over = index if start or keywords else counter, item, items  # type: ignore[assignment]
        if not number:  # the name may be given to something else as the loop goes on
            is_named = isinstance(over, ast.Name | ast.Attribute)
            owners[over] = trace.named_at(step - 1).get(ast.unparse(over)) if is_named else None
        if type(owner := owners.get(over)) in (list, tuple, str, np.ndarray):
            if isinstance(target, ast.Tuple):
                yield Access(step, owner, (number, slice(None)), False, (index, unnamed))
            else:
                yield Access(step, owner, (number,), False, (index,))


def _is_alias(table: Table, name: str, objects: dict[int, Any]) -> bool:
    """Do the two names share objects, and never stand for different ones at once?"""
    if objects.keys().isdisjoint(table.objects):
        return False
    names, either = (name, table.names[0]), objects | table.objects
    states = (table.trace.named_at(step) for _, step, _ in islice(bindings_of(table.trace, *names), 100))
    return all(len({id(named.get(each)) for each in names} & either.keys()) < 2 for named in states)


def _table_of(trace: Trace, roles: Roles, name: str, objects: dict[int, Any]) -> Table | None:
    """Judged from some of the objects, the largest among them."""
    every = sorted(objects.values(), key=lambda each: -each.size if type(each) is np.ndarray else -len(each))
    samples = every[:: max(len(every) // SAMPLES, 1)]
    values = [state for each in samples for state in states_of(trace, each)]
    if trace.history_of(every[0]):
        role = roles.of_object(every[0])
    else:  # a text or a tuple, which only its variable tells from others like it
        steps = (step for _, step, _ in bindings_of(trace, name.partition(".")[0]))
        role = roles.of_variable(name, next(steps, 0))
    # Texts are the lines of a map only if the code picks letters out of them.
    has_texts = any(isinstance(value, ROWS[:3]) and value and isinstance(value[0], str) for value in values)
    for has_rows in [False] if has_texts and KEY not in role[ITEM].labels else [True, False]:
        states = [items for value in values if (items := items_of(value, has_rows)) is not None]
        if len(states) >= 0.7 * len(values) and any(states):
            rows, cols = map(max, zip(*chain(*states), strict=True))
            return Table(trace, [name], objects, has_rows, states, (rows + 1, cols + 1), role)
    return None


def _rows_of(table: Table) -> Iterator[tuple[int, Place]]:
    """The id of each row's own object, and its place. It has a number only if that has never changed."""
    if table.has_rows and table.is_a(list, tuple):
        for owner in table.objects.values():
            history = table.trace.history_of(owner)
            rows = list(map(id, history.now if history else owner))
            # An insertion shows as rows that were replaced.
            has_moved = history and any(old for _, old, _ in history.splices)
            is_fixed = len(set(rows)) == len(rows) and not has_moved
            for number, row in enumerate(rows):
                yield row, (table, owner, number if is_fixed else None)


def _note_touches(access: Access, tables: list[Table], rows: dict[int, Place]) -> None:
    step, live, _, is_write, syntax = access
    holders = [table for table in tables if id(live) in table.objects]
    if len(holders) > 1:  # it passes from one name to another
        holders = [table for table in holders if table.holder(step)[1] is live]
    places = [(table, live, None) for table in holders] or filter(None, [rows.get(id(live))])
    for table, owner, row in places:
        table.touches += [
            Touch(step, cell, is_write, owner, syntax) for cell in _cells_at(access, table, row)
        ]


def _cells_at(access: Access, table: Table, row: int | None) -> list[Cell]:
    """The cells that a subscript names, with negative indexes and slices worked out."""
    first, *others = access.keys
    keys = first if type(first) is tuple else access.keys
    is_whole = row is None and table.has_rows
    keys = keys[:2] if is_whole else (row or 0, *keys[:1])
    if len(keys) != 2 or (others and type(first) is slice):  # grid[1:][0] is a row, not a column
        return []
    down, across = keys
    if type(down) in INTEGERS and type(across) in INTEGERS and min(keys) >= 0:
        return [(int(down), int(across))]
    if {*INTEGERS, slice}.issuperset(map(type, keys)) and not isinstance(access.owner, dict):
        owner = table.trace.objects.recall(access.owner, access.step - 1)
        with suppress(IndexError, TypeError, ValueError):
            lines = {r: owner[r] for r in _positions(down, owner)} if is_whole else {down: owner}
            return [(r, c) for r, line in lines.items() for c in _positions(across, line)]
    return []


def _positions(key: Any, items: Any) -> Sequence[int]:
    found = range(len(items))[key]
    return found if type(key) is slice else [found]
