"""Checking the lists and arrays that people give for a board or a maze, and finding cells in arrays."""

from contextlib import suppress
from itertools import chain
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, Shape, brief, number_between, rectangle, whole_number
from geokit.core.errors import GeokitError, WrongType, warn
from geokit.core.limits import MAX_BOARD_SIDE, MAX_COST, MAX_KINDS, MAX_MAZE_SIDE
from geokit.core.storage.sides import Flags

KINDS = bytes(range(MAX_KINDS + 1))


def read_kinds(rows: Any) -> bytes:
    """A board's kinds, row after row."""
    with suppress(ValueError, TypeError):  # every rule makes a board, so plain lists of ints take a quick way
        plain = type(rows) is list and set(map(type, rows)) == {list} and len(set(map(len, rows))) == 1
        if plain and max(len(rows), len(rows[0])) <= MAX_BOARD_SIDE:
            kinds = list(chain.from_iterable(rows))
            if set(map(type, kinds)) == {int} and not (tiles := bytes(kinds)).strip(KINDS):
                return tiles
    return bytes(
        whole_number(f"The kind at ({row}, {col})", kind, 0, MAX_KINDS)
        for row, line in enumerate(rectangle(rows, MAX_BOARD_SIDE, "board"))
        for col, kind in enumerate(line)
    )


def read_numbers(rows: Any, what: str = "maze") -> NDArray[Any]:
    """A rectangle of finite numbers."""
    rectangle(rows, MAX_MAZE_SIDE, what)
    try:
        array = np.asarray(rows)
    except ValueError:
        array = np.empty(0)
    if array.ndim == 2 and array.dtype.kind in "biuf" and np.isfinite(array).all():
        return array
    for row, values in enumerate(rows):
        for col, value in enumerate(values):
            if not isinstance(value, bool | np.bool_):
                number_between(f"The value at ({row}, {col})", value, -MAX_COST, MAX_COST)
    return np.asarray(rows, float)


def read_tiles(rows: Any, wall: float | None) -> tuple[Flags, NDArray[Any]]:
    """Which tiles are open, and what each costs."""
    array = read_numbers(rows)
    if wall is None and has_border_of_ones(array):
        warn(
            "This matrix has a solid border of ones, and geokit reads 1 as open. "
            "If 1 is a wall, pass wall=1; if not, pass wall=0 to silence this."
        )
    floor = array != wall_number(wall)
    if not floor.any():
        raise GeokitError("Every tile of this maze is solid. Open at least one, or change wall=.")
    return floor, np.where(floor & (array != 0), array, 1)


def first_cell(flags: Flags) -> Cell | None:
    return divmod(int(flags.argmax()), flags.shape[1]) if flags.any() else None


def cells_where(flags: Flags) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(flags).tolist()]


def stretches(flags: Flags) -> NDArray[np.intp]:
    """Each unbroken stretch of True along a row, as its first cell and the cell after its last: (n, 2, 2)."""
    return np.argwhere(np.diff(flags, prepend=False, append=False)).reshape(-1, 2, 2)


def wall_number(wall: Any) -> float:
    is_flag = wall is None or isinstance(wall, bool)
    return number_between("wall", int(bool(wall)) if is_flag else wall, -MAX_COST, MAX_COST)


def has_border_of_ones(array: NDArray[Any]) -> bool:
    """Do ones ring some zeros, but for an entrance and an exit?"""
    inner = array[1:-1, 1:-1]
    gaps = np.count_nonzero(array != 1) - np.count_nonzero(inner != 1)
    return bool((inner == 0).any() and gaps <= (2 if array.size >= 49 else 0))


def read_costs(values: Any, shape: Shape) -> tuple[tuple[float, ...], ...] | None:
    """Costs as plain tuples, which are quick to index; None if all are 1."""
    costs = shaped(values, shape, "costs")
    # No step may cost less than 1, or the distance heuristics would overestimate.
    if cell := first_cell((costs < 1) | (costs > MAX_COST)):
        number_between(f"The cost at {cell}", costs[cell].item(), 1, MAX_COST)
    if (costs == 1).all():
        return None
    return tuple(map(tuple, costs.astype(int if (costs % 1 == 0).all() else float).tolist()))


def read_mask(values: Any, shape: Shape) -> Flags:
    """Which cells belong to the maze."""
    if isinstance(values, str | PathLike) or hasattr(values, "getpixel"):
        from geokit.files.picture.opening import dark_cells  # Pillow is slow to import

        values = dark_cells(values, shape)
    mask: Flags = shaped(values, shape, "mask") != 0
    if not mask.any():
        raise GeokitError("The mask leaves no cell. Mark the cells to keep with 1, True or black.")
    return mask


def shaped(values: Any, shape: Shape, name: str) -> NDArray[Any]:
    if isinstance(values, str):
        raise WrongType(f"The {name} must be an array of shape {shape}, not {brief(values)}.")
    array = read_numbers(values, "mask" if name == "mask" else f"grid of {name}")
    if array.shape != shape:
        raise GeokitError(f"The {name} must have the maze's shape, {shape}, not {array.shape}.")
    return array
