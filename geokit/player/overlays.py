"""Guessing from a value alone, never from its name, what it means on the grid."""

from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell
from geokit.player.recorder.forms import Heap, Instance

Shape = tuple[int, int]
Cells = NDArray[np.intp]
WHOLE = frozenset({int, np.int8, np.int16, np.int32, np.int64, np.intp, np.uint8, np.uint16, np.uint32})
NUMBER = (int, float, np.integer, np.floating)


@dataclass(frozen=True)
class Overlay:
    """A variable as something to draw."""

    style: str
    cells: Cells
    links: Cells | None = None  # pairs of cells to join: (n, 2, 2)
    numbers: NDArray[np.float64] | None = None  # one for each cell
    content: Any = None  # for a style that only one world has

    def transposed(self) -> "Overlay":
        return replace(
            self, cells=self.cells[:, ::-1], links=None if self.links is None else self.links[..., ::-1]
        )


def as_cell(value: Any, shape: Shape) -> Cell | None:
    """The value as a plain cell, if it is a pair of whole numbers on the grid."""
    if isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.shape == (2,)):
        if len(value) == 2 and type(value[0]) in WHOLE and type(value[1]) in WHOLE:
            row, col = int(value[0]), int(value[1])
            return (row, col) if 0 <= row < shape[0] and 0 <= col < shape[1] else None
    elif isinstance(value, Instance):
        for names in ("row", "col"), ("r", "c"), ("y", "x"):
            if cell := as_cell([value.fields.get(name) for name in names], shape):
                return cell
    return None


def cell_in(item: Any, shape: Shape, ranked: bool = False) -> Cell | None:
    """The cell that an entry stands for: (cost, cell), (row, col, steps), a node, or a path by its end."""
    if cell := as_cell(item, shape):
        return None if ranked and not isinstance(item, Instance) else cell  # a heap's pair is (cost, number)
    if is_path(item, shape):
        return as_cell(item[-1], shape)
    parts = list(item.fields.values()) if isinstance(item, Instance) else item
    if not isinstance(parts, tuple | list) or not 2 <= len(parts) + isinstance(item, Instance) <= 8:
        return None
    for part in parts:
        if cell := as_cell(part, shape):
            return cell
    for part in parts:
        if is_path(part, shape):
            return as_cell(part[-1], shape)
        for field in part.fields.values() if isinstance(part, Instance) else ():
            if cell := as_cell(field, shape):
                return cell
    if isinstance(item, tuple) and len(item) == 3:
        return as_cell(item[1:] if ranked else item[:2], shape)
    return None


def is_path(value: Any, shape: Shape) -> bool:
    """Judged by its ends, as there may be thousands of long ones. A tuple of two is more likely a move."""
    if not isinstance(value, list | tuple | deque) or not value or (type(value) is tuple and len(value) == 2):
        return False
    return bool(
        as_cell(value[0], shape) and as_cell(value[-1], shape) and as_cell(value[len(value) // 2], shape)
    )


def all_cells(items: Collection[Any], shape: Shape) -> Cells | None:
    """The items as an (n, 2) array, if every one is a cell."""
    if set(map(type, items)) == {tuple} and set(map(len, items)) == {2}:  # at C speed, for big collections
        flat = list(chain.from_iterable(items))
        with suppress(TypeError, OverflowError):  # an array of unsigned ints refuses anything else
            cells = np.asarray(array("I", flat), np.intp).reshape(-1, 2)
            return cells if (cells < shape).all() and bool not in map(type, flat[:2]) else None
        return None
    return _each(items, lambda item: as_cell(item, shape))


def _each(items: Iterable[Any], find: Callable[[Any], Cell | None]) -> Cells | None:
    cells = []
    for item in items:
        if (cell := find(item)) is None:
            return None
        cells.append(cell)
    return np.array(cells, np.intp).reshape(-1, 2)


def _entries(items: Collection[Any], shape: Shape) -> Cells | None:
    cells = all_cells(items, shape)
    return _each(items, lambda item: cell_in(item, shape)) if cells is None else cells


def _links(paths: Iterable[Any], shape: Shape) -> Cells:
    pairs = {pair for path in paths for pair in pairwise(map(tuple, path))}
    ends = all_cells(list(chain.from_iterable(pairs)), shape)
    return np.empty((0, 2, 2), np.intp) if ends is None else ends.reshape(-1, 2, 2)


def as_grid(value: Any, shape: Shape) -> NDArray[Any] | None:
    """The value as an array, if it is a number or None for each cell."""
    if isinstance(value, np.ndarray):
        return value if value.shape == shape and value.dtype.kind in "biuf" else None
    if not isinstance(value, list | tuple) or len(value) != shape[0]:
        return None
    if not all(isinstance(row, list | tuple | np.ndarray) and len(row) == shape[1] for row in value):
        return None
    kinds = set(map(type, chain.from_iterable(value)))
    if not all(issubclass(kind, (*NUMBER, np.bool_, type(None))) for kind in kinds):
        return None
    with suppress(OverflowError):
        return np.array(value, float if type(None) in kinds or not kinds <= {bool, *WHOLE} else None)
    return None


# One function a style. Each gives None if the value cannot be seen that way.


def marker(value: Any, shape: Shape) -> Overlay | None:
    cell = as_cell(value, shape) or (cell_in(value, shape) if isinstance(value, Instance) else None)
    return Overlay("marker", np.array([cell])) if cell else None


def shading(value: Any, shape: Shape) -> Overlay | None:
    if (grid := as_grid(value, shape)) is not None:
        return Overlay("set", np.argwhere(grid))
    if not isinstance(value, set | frozenset | list | tuple | deque | dict):
        return None
    cells = _entries(value, shape)
    return None if cells is None else Overlay("set", cells)


def queue(value: Any, shape: Shape) -> Overlay | None:
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] == 2:
        value = value.tolist()
    cells = _entries(value, shape) if isinstance(value, list | tuple | deque) else None
    return None if cells is None else Overlay("queue", cells)


def heap(value: Any, shape: Shape) -> Overlay | None:
    """Where objects order themselves, only the first to leave is known: `content` says so."""
    if not isinstance(value, list):
        return None
    try:
        ordered, known = sorted(value), None
    except (TypeError, ValueError):
        ordered, known = value, 1
    cells = _each(ordered, lambda entry: cell_in(entry, shape, ranked=True))
    return None if cells is None else Overlay("heap", cells, content=known)


def path(value: Any, shape: Shape) -> Overlay | None:
    cells = all_cells(value, shape) if isinstance(value, list | tuple | deque) else None
    return None if cells is None else Overlay("path", cells, np.stack([cells[:-1], cells[1:]], axis=1))


def paths(value: Any, shape: Shape) -> Overlay | None:
    if not isinstance(value, list | tuple | deque | set):
        return None
    sequences = all(isinstance(item, list | tuple | deque) and item for item in value)
    if not sequences or not all(as_cell(item[0], shape) and as_cell(item[-1], shape) for item in value):
        return None
    ends = all_cells([item[-1] for item in value], shape)
    return None if ends is None else Overlay("paths", ends, _links(list(value)[:200], shape))


def tree(value: Any, shape: Shape) -> Overlay | None:
    """From a cell to a cell, or to a list of cells, as in a graph."""
    if not isinstance(value, dict) or (cells := all_cells(value, shape)) is None:
        return None
    linked = [other is not None for other in value.values()]
    if (parents := all_cells(list(compress(value.values(), linked)), shape)) is not None:
        return Overlay("tree", cells, np.stack([cells[np.array(linked, bool)], parents], axis=1))
    pairs = list(compress(value.items(), linked))
    if pairs and not as_cell(pairs[0][1], shape):
        if not all(isinstance(others, list | set | tuple | dict | frozenset) for _, others in pairs):
            return None
        pairs = [(cell, other) for cell, others in pairs for other in others]
    ends = _entries(list(chain.from_iterable(pairs)), shape)
    return None if ends is None else Overlay("tree", cells, ends.reshape(-1, 2, 2))


def heat(value: Any, shape: Shape) -> Overlay | None:
    if (grid := as_grid(value, shape)) is not None:
        if grid.dtype.kind == "b":
            return None
        cells, numbers = np.argwhere(np.ones(shape)), grid.astype(float).ravel()
        known = np.isfinite(numbers) & (numbers != -1)  # the usual ways to say "not yet"
        return Overlay("heat", cells[known], numbers=numbers[known])
    if not isinstance(value, dict):
        return None
    kinds = set(map(type, value.values()))
    if bool in kinds or not all(issubclass(kind, NUMBER) for kind in kinds):
        return None
    if (keys := all_cells(value, shape)) is None:
        return None
    with suppress(OverflowError):
        numbers = np.array(list(value.values()), float)
        return Overlay("heat", keys[np.isfinite(numbers)], numbers=numbers[np.isfinite(numbers)])
    return None


def moves(value: Any, shape: Shape) -> Overlay | None:
    """One swap, a list of swaps, or a dict from swaps to their values."""
    swaps = [value] if isinstance(value, tuple) and value and as_cell(value[0], shape) else value
    if not isinstance(swaps, list | set | dict):
        return None
    if not all(type(swap) is tuple and len(swap) == 2 for swap in swaps):
        return None
    ends = all_cells(list(chain.from_iterable(swaps)), shape)
    if ends is None or (abs(ends[::2] - ends[1::2]).sum(axis=1) != 1).any():
        return None
    valued = isinstance(swaps, dict) and all(isinstance(number, NUMBER) for number in swaps.values())
    numbers = np.array(list(value.values()), float) if valued else None
    return Overlay("move" if swaps is not value else "moves", ends, ends.reshape(-1, 2, 2), numbers)


def groups(value: Any, shape: Shape) -> Overlay | None:
    """Sets of cells: parents that lead to a root, which is its own parent; or a number for each cell's set."""
    if not isinstance(value, dict) or (cells := all_cells(value, shape)) is None:
        return None
    if all_cells(value.values(), shape) is None:
        numbered = heat(value, shape)
        return numbered and replace(numbered, style="groups")
    place = {cell: number for number, cell in enumerate(value)}
    above = roots = np.array([place.get(parent, -1) for parent in value.values()], np.intp)
    for _ in range(len(cells).bit_length()):
        roots = roots[roots]
    if (above < 0).any() or (above[roots] != roots).any():
        return None
    return Overlay("groups", cells, np.stack([cells, cells[above]], axis=1), roots.astype(float))


STYLES: dict[str, Callable[[Any, Shape], Overlay | None]] = {
    "marker": marker,
    "queue": queue,
    "heap": heap,
    "set": shading,
    "tree": tree,
    "heat": heat,
    "path": path,
    "paths": paths,
    "groups": groups,
    "board": lambda value, shape: None,  # which only the board's world draws
    "moves": moves,
    "text": lambda value, shape: None,
}


def guess(value: Any, shape: Shape) -> Overlay | None:
    """The likeliest way to draw a value."""
    if found := marker(value, shape):
        return found
    if not isinstance(value, Collection) or isinstance(value, str) or not getattr(value, "size", 1):
        return None
    if as_grid(value, shape) is not None and shape[1] != 2:
        return heat(value, shape) or shading(value, shape)
    if isinstance(value, np.ndarray):  # two columns may be a list of cells, or a narrow grid
        return queue(value, shape) or heat(value, shape)
    if not value:
        return None
    if isinstance(value, dict):
        if set(map(type, value.values())) == {bool}:
            return shading([cell for cell, flag in value.items() if flag], shape)
        has_root = any(cell == parent for cell, parent in value.items() if type(parent) is tuple)
        is_forest = has_root and len(value) == shape[0] * shape[1]
        return (
            (is_forest and groups(value, shape))
            or heat(value, shape)
            or tree(value, shape)
            or shading(value, shape)
        )
    if type(value) in (list, set) and (found := moves(value, shape)):  # walls, or passages
        return found
    if isinstance(value, set | frozenset):
        return paths(value, shape) or shading(value, shape)
    if isinstance(value, Heap):
        return heap(value, shape)
    found = paths(value, shape) or queue(value, shape)
    if found is None and isinstance(value, tuple) and len(value) != 3 and (cell := cell_in(value, shape)):
        return Overlay("marker", np.array([cell]))
    return found
