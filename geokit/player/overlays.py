"""The ways to draw a value, given which of its parts are places: cells of a grid, or nodes of a graph."""

from array import array
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, compress, islice
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geokit.canvas.scene import Floats
from geokit.core.arguments import Cell, Shape
from geokit.player.recorder.forms import Heap, Instance
from geokit.player.recorder.peek import ATOMS, INTEGERS
from geokit.player.roles import BOUNDED, COMPARED, EXPANDED, INDEX, ITEM, KEY, PLACE, SINGLETONS, Role, Route

Cells = NDArray[np.intp]
NUMBER = (int, float, np.integer, np.floating)
GROUPS = (list, tuple, set, frozenset, deque)
COLLECTIONS = (*GROUPS, dict)
STYLES = (
    *("marker", "queue", "heap", "set", "tree", "heat", "path", "paths", "groups", "edges", "move", "moves"),
    *("powers", "board", "table", "graph", "text"),
)
LONGEST_RECORD, MOST_PATHS = 8, 200
NO_CELLS = np.empty((0, 2), np.intp)


class Overlay(NamedTuple):
    """A variable as something to draw."""

    style: str
    cells: Cells = NO_CELLS
    links: Cells = NO_CELLS.reshape(0, 2, 2)  # pairs of cells to join
    numbers: Floats = np.empty(0)  # one for each cell
    content: Any = None  # for a style that only one world has
    ranked: int | None = None  # how many of a heap's cells are known to be in order, if not all are


def is_number(value: Any) -> bool:
    return isinstance(value, NUMBER) and not isinstance(value, bool)


def is_finite(value: Any) -> bool:
    """Is it a number that a float can hold?"""
    return is_number(value) and abs(value) < 1e300


def as_floats(values: Iterable[Any]) -> Floats:
    """With nan for each that is no finite number."""
    return np.array([value if is_finite(value) else np.nan for value in values], float)


def is_flat_sequence(value: Any) -> bool:
    """Is it a tuple, a list, or an array of one dimension?"""
    return isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim == 1)


def whole_pair(value: Any) -> Cell | None:
    if (
        is_flat_sequence(value)
        and len(value) == 2
        and type(value[0]) in INTEGERS
        and type(value[1]) in INTEGERS
    ):
        return int(value[0]), int(value[1])
    return None


def as_cell(value: Any, shape: Shape) -> Cell | None:
    """The value as a plain cell, if it is a pair of whole numbers on the grid."""
    cell = whole_pair(value)
    return cell if cell and 0 <= cell[0] < shape[0] and 0 <= cell[1] < shape[1] else None


def all_cells(items: Collection[Any], shape: Shape) -> Cells | None:
    """The items as an (n, 2) array, if each is a tuple that is a cell. This is quick for big collections."""
    if set(map(type, items)) == {tuple} and set(map(len, items)) == {2}:
        flat = list(chain.from_iterable(items))
        with suppress(TypeError, OverflowError):  # an array of unsigned ints refuses anything else
            cells = np.asarray(array("I", flat), np.intp).reshape(-1, 2)
            return cells if (cells < shape).all() and bool not in map(type, flat[:2]) else None
    return None


def as_grid(value: Any, shape: Shape) -> NDArray[Any] | None:
    """The value as an array, if it is a number or None for each cell."""
    is_tall_enough = isinstance(value, list | tuple) and len(value) == shape[0]
    if is_tall_enough and all(is_flat_sequence(row) and len(row) == shape[1] for row in value):
        kinds = set(map(type, chain.from_iterable(value)))
        if all(issubclass(kind, (*NUMBER, np.bool_, NoneType)) for kind in kinds):
            with suppress(OverflowError):
                value = np.array(value, None if kinds <= {bool, *INTEGERS} else float)
    is_grid = isinstance(value, np.ndarray) and value.shape == shape and value.dtype.kind in "biuf"
    return value if is_grid else None


def parts_of(record: Any) -> dict[Any, Any]:
    """The parts of a short tuple or list by position, or of an object by name."""
    if isinstance(record, Instance):
        return record.fields
    return dict(enumerate(record)) if is_flat_sequence(record) and len(record) <= LONGEST_RECORD else {}


def _is_collection(value: Any, role: Role) -> bool:
    """A tuple or a list is a record, unless the code treats its items alike."""
    if isinstance(value, tuple | list):
        return ITEM in role.labels or (role.has(PLACE) and isinstance(value, list))
    return isinstance(value, COLLECTIONS)


def cell_array(cells: Any) -> Cells:
    """An (n, 2) array, even of no cells."""
    return np.array(cells, np.intp).reshape(-1, 2)


def are_distinct(cells: Cells) -> bool:
    return len(np.unique(cells @ (1 << 20, 1))) == len(cells)


def on_grid(cells: Cells, shape: Shape) -> Any:
    """A flag for each cell."""
    return ((cells >= 0) & (cells < shape)).all(axis=1)


class Places:
    """A world's places. Each is known by a cell: a graph's nodes stand in one row."""

    shape: Shape
    is_graph = False

    def place(self, value: Any, role: Role) -> Cell | None:
        """The place that a value is, if the run used it as one."""
        raise NotImplementedError

    def are_joined(self, links: Cells) -> bool:
        """Are the two ends of every link neighbours?"""
        raise NotImplementedError

    def _by_place(self, value: Any, role: Role) -> tuple[Cells, list[Any]] | None:
        """The places and their values, if this is a list or an array that places index."""
        raise NotImplementedError

    def _heat(self, cells: Cells, values: list[Any]) -> Iterator[Overlay]:
        raise NotImplementedError

    def _holds_many(self, value: Any, role: Role) -> bool:
        return _is_collection(value, role) and not self.place(value, role)

    def within(self, entry: Any, role: Role, depth: int = 3) -> dict[Route, Cell]:
        """The places in an entry such as (cost, cell) that lie nearest its top. A path counts by its end."""
        if cell := self.place(entry, role):
            return {(): cell}
        if _is_collection(entry, role):
            last_few = list(islice(reversed(entry), 4)) if isinstance(entry, Sequence) else []
            cells = list(filter(None, (self.place(item, role[ITEM]) for item in last_few)))
            is_path = len(cells) == len(last_few) > 0 and self.are_joined(_steps(cells))
            return {(ITEM, -1): cells[0]} if is_path else {}
        if not depth or type(entry) in ATOMS:
            return {}
        found = {
            (label, *route): cell
            for label, part in parts_of(entry).items()
            for route, cell in self.within(part, role[label], depth - 1).items()
        }
        nearest = min(map(len, found), default=0)
        return {route: cell for route, cell in found.items() if len(route) == nearest}

    def place_in(self, entry: Any, role: Role) -> Cell | None:
        """Of several, as in (cost, parent, cell), it is the one whose neighbours the code looks up."""
        found = self.within(entry, role)
        cells = {cell for route, cell in found.items() if len(found) == 1 or role.has(EXPANDED, *route)}
        return cells.pop() if len(cells) == 1 else None

    def places_in(self, entries: Collection[Any], role: Role) -> Cells | None:
        """One place for each entry, or None if any has none."""
        cells = []
        for entry in entries:
            if not (cell := self.place_in(entry, role)):
                return None
            cells.append(cell)
        return cell_array(cells)

    def links_in(self, entries: Collection[Any], role: Role) -> Cells | None:
        """The pair of neighbours in each entry, if the same two parts of all of them are neighbours."""
        if all(len(self.within(entry, role)) < 2 for entry in islice(entries, 3)):
            return None
        found = [self.within(entry, role) for entry in entries]
        readings = [
            np.array([(each[a], each[b]) for each in found if a in each and b in each and each[a] != each[b]])
            for a, b in combinations(sorted(found, key=len)[-1], 2)
        ]
        joined = [links for links in readings if len(links) and self.are_joined(links)]
        return joined[0] if len(joined) == 1 and all(found) else None

    def overlays(self, value: Any, role: Role) -> Iterator[Overlay]:
        """Each way to draw the value, the best first."""
        return filter(None, map(self.clipped, self._overlays(value, role)))

    def path(self, cells: Any) -> Overlay:
        return Overlay("path", cell_array(cells), _steps(cells))

    def _overlays(self, value: Any, role: Role) -> Iterator[Overlay]:
        if not self._holds_many(value, role):
            if (links := self.links_in([value], role)) is not None:
                yield Overlay("move", links[0], links)
            if cell := self.place_in(value, role):
                yield Overlay("marker", cell_array(cell))
                return
        if by_place := self._by_place(value, role):
            yield from self._of_mapping(*by_place, role)
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, dict) and value:
            if (cells := self.places_in(value, role[KEY])) is not None:
                yield from self._of_mapping(cells, list(value.values()), role)
                yield Overlay("set", cells)
            yield from self._of_pairs(value, role[KEY])
        elif isinstance(value, GROUPS) and value:
            singles, pairs = self._of_collection(value, role.member), self._of_pairs(value, role.member)
            yield from chain(pairs, singles) if self.is_graph else chain(singles, pairs)

    def _of_pairs(self, entries: Any, role: Role) -> Iterator[Overlay]:
        if (links := self.links_in(entries, role)) is not None:
            values = list(entries.values()) if isinstance(entries, dict) else [None]
            if all(type(value) is bool for value in values) and len(values) == len(links):
                links = links[np.array(values)]
            numbers = np.array(values if all(map(is_number, values)) else [], float)
            for style in ["edges"] if self.is_graph else ["moves", "edges"]:
                yield Overlay(style, cell_array(links), links, numbers)

    def _of_collection(self, entries: Any, role: Role) -> Iterator[Overlay]:
        if (cells := self.places_in(entries, role)) is None:
            return
        if isinstance(entries, Heap):
            yield self._heap(entries, cells)
        if self._holds_many(next(iter(entries)), role):
            if self.is_graph and len({self.place(walk[0], role[ITEM]) for walk in entries}) > 1:
                return  # routes start from one node, and these are groups
            walks = (self.places_in(walk, role[ITEM]) for walk in islice(entries, MOST_PATHS))
            links = np.concatenate([_steps(NO_CELLS if walk is None else walk) for walk in walks])
            yield Overlay("paths", cells, np.unique(links, axis=0))
        if isinstance(entries, Sequence):
            yield Overlay("queue", cells)
        yield Overlay("set", cells)
        if isinstance(entries, Sequence):
            yield self.path(cells)
            yield self._heap(entries, cells)

    def _heap(self, entries: Sequence[Any], cells: Cells) -> Overlay:
        try:
            return Overlay("heap", cells[sorted(range(len(cells)), key=entries.__getitem__)])
        except (TypeError, ValueError):  # objects order themselves, so only the first to leave is known
            return Overlay("heap", cells, ranked=1)

    def _of_mapping(self, cells: Cells, values: list[Any], role: Role) -> Iterator[Overlay]:
        if set(map(type, values)) <= {bool, np.bool_}:
            yield Overlay("set", cells[np.array(values, bool)])
            return
        links = self._parents(cells, values, role[ITEM])
        groups = None if links is None or len(links) != len(cells) else _groups(links)
        is_union_find = (role.has(SINGLETONS) and role.has(COMPARED, ITEM)) or role.has(PLACE)
        if groups and is_union_find and len(cells) == self.shape[0] * self.shape[1]:
            yield groups
        if links is not None:
            links = links[(links[:, 0] != links[:, 1]).any(axis=1)]
            if (len(links) or int not in map(type, values)) and self.are_joined(links):
                yield Overlay("tree", cells, links)
        # Where several states share a cell, no one number is that cell's.
        if are_distinct(cells):
            yield from self._heat(cells, values)
        if groups:
            yield groups

    def _parents(self, cells: Cells, values: list[Any], role: Role) -> Cells | None:
        """A link from each place to the place that is its value, or to each of a collection of them."""
        if self._holds_many(values[-1], role):
            sizes = [len(value) if _is_collection(value, role) else 0 for value in values]
            cells, values = cells.repeat(sizes, axis=0), list(chain.from_iterable(compress(values, sizes)))
            role = role.member
        is_set = [value is not None and not (type(value) is int and value == -1) for value in values]
        parents = self.places_in(list(compress(values, is_set)), role)
        return None if parents is None else np.stack([cells[np.array(is_set, bool)], parents], axis=1)

    def clipped(self, overlay: Overlay) -> Overlay | None:
        """Less what lies off the grid. A queue keeps that, so that the others have their true numbers."""
        inside = on_grid(overlay.cells, self.shape)
        if inside.all() or overlay.style in ("queue", "heap"):
            return overlay
        return Overlay("set", overlay.cells[inside]) if overlay.style == "set" else None


def _steps(cells: Any) -> Cells:
    cells = cell_array(cells)
    return np.stack([cells[:-1], cells[1:]], axis=1)


def _groups(links: Cells) -> Overlay | None:
    """The sets of a union-find, if each place's parents lead to one that is its own parent."""
    numbers = {tuple(cell): number for number, cell in enumerate(links[:, 0].tolist())}
    above = roots = np.array([numbers.get(tuple(parent), -1) for parent in links[:, 1].tolist()], np.intp)
    for _ in range(len(links).bit_length()):
        roots = roots[roots]
    if (above < 0).any() or (above[roots] != roots).any():
        return None
    return Overlay("groups", links[:, 0], links, roots.astype(float))


@dataclass
class Grid(Places):
    """A record is a cell if one of its parts was used as a row of the grid, and another as a column.

    If it is loose, as a board is, whose lines are read in many ways, one part that indexed anything will do.
    """

    shape: Shape
    row: Role
    col: Role
    is_loose: bool = False
    is_round: bool = False  # on rings, only rows can be compared
    is_flipped = False  # does the code write its pairs as (x, y)?

    def __post_init__(self) -> None:
        self.labels_of = cache(self._labels_of)

    def _labels_of(self, role: Role, kind: type) -> tuple[Any, ...] | None:
        """Which parts of a record are its row and its column, by position or by name."""
        labels = [label for label in role.labels if type(label) is kind and label not in (-1, ITEM, KEY)]
        rows, cols = ([label for label in labels if role[label] is axis] for axis in (self.row, self.col))
        return (*rows, *cols) if len(rows) == len(cols) == 1 and self.row is not self.col else None

    def _is_trusted(self, role: Role) -> bool:
        parts = (role, role[0], role[1]) if self.is_loose and ITEM not in role.labels else ()
        return role.has(PLACE) or any(part.has(INDEX) or part.has(BOUNDED) for part in parts)

    def place(self, value: Any, role: Role) -> Cell | None:
        if labels := self.labels_of(role.root, str if isinstance(value, dict | Instance) else int):
            parts = value if isinstance(value, dict) else parts_of(value)
            return whole_pair(list(map(parts.get, labels)))
        cell = whole_pair(value) if self._is_trusted(role) else None
        return cell and as_cell(cell[::-1] if self.is_flipped else cell, self.shape)

    def places_in(self, entries: Collection[Any], role: Role) -> Cells | None:
        labels = self.labels_of(role.root, int)
        is_plain = labels == (0, 1) if labels else self._is_trusted(role) and not self.is_flipped
        cells = all_cells(entries, self.shape) if is_plain else None
        return super().places_in(entries, role) if cells is None else cells

    def are_joined(self, links: Cells) -> bool:
        gaps = np.ptp(links, axis=1)
        return bool(((gaps[:, 0] if self.is_round else gaps) <= 1).all())

    def _by_place(self, value: Any, role: Role) -> tuple[Cells, list[Any]] | None:
        grid = as_grid(value, self.shape)
        is_turned = role[KEY] is self.col is not self.row
        if grid is None or is_turned:
            return None
        if isinstance(value, list | tuple) and self.place(value[0], role[ITEM]):
            return None  # two cells have the shape of a 2×2 grid
        is_known = np.isfinite(grid) & (grid != -1)  # the usual ways to say "not yet"
        return (np.argwhere(is_known), grid[is_known].tolist()) if is_known.any() else None

    def _heat(self, cells: Cells, values: list[Any]) -> Iterator[Overlay]:
        if all(issubclass(kind, NUMBER) for kind in set(map(type, values))):
            with suppress(OverflowError):
                numbers = np.array(values, float)
                is_known = np.isfinite(numbers)
                yield Overlay("heat", cells[is_known], numbers=numbers[is_known])
                if set(values) <= {0, 1}:
                    yield Overlay("set", cells[numbers == 1])
                yield Overlay("groups", cells[is_known], numbers=numbers[is_known])
