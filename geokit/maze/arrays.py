"""Whole grids at once: checking the arrays that people give, and converting between walls and tiles."""

import warnings
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.errors import GeokitError
from geokit.inputs import brief, number_between, rectangle
from geokit.text.lines import MAX_SIDE

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8
MAX_COST = 1_000_000

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]


def sides_from(across: Flags, down: Flags) -> Bytes:
    """Each cell's open sides, given the gaps to the right of each cell and below each cell."""
    sides = np.zeros((across.shape[0], down.shape[1]), np.uint8)
    sides[:, :-1] |= across * np.uint8(RIGHT)
    sides[:, 1:] |= across * np.uint8(LEFT)
    sides[:-1] |= down * np.uint8(DOWN)
    sides[1:] |= down * np.uint8(UP)
    return sides


def sides_between(present: Flags) -> Bytes:
    """Each cell's sides that face another present cell."""
    return sides_from(present[:, :-1] & present[:, 1:], present[:-1] & present[1:])


def thicken(floor: Flags, passages: Bytes) -> Flags:
    """The open tiles of a thin-walled maze whose walls and posts each take a tile."""
    tiles = np.zeros((2 * floor.shape[0] + 1, 2 * floor.shape[1] + 1), bool)
    tiles[1::2, 1::2] = floor
    tiles[1::2, 2::2] = passages & RIGHT
    tiles[2::2, 1::2] = passages & DOWN
    return tiles


def read_numbers(rows: Any) -> NDArray[Any]:
    """A rectangle of finite numbers."""
    rectangle(rows, MAX_SIDE, "maze")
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
        warnings.warn(
            "This matrix has a solid border of ones, and geokit reads 1 as open. "
            "If 1 is a wall, pass wall=1; if not, pass wall=0 to silence this.",
            stacklevel=4,
        )
    solid = int(bool(wall)) if wall is None or isinstance(wall, bool) else wall
    floor = array != number_between("wall", solid, -MAX_COST, MAX_COST)
    if not floor.any():
        raise GeokitError("Every tile of this maze is solid. Open at least one, or change wall=.")
    return floor, np.where(floor & (array != 0), array, 1)


def has_border_of_ones(array: NDArray[Any]) -> bool:
    """Do ones ring some zeros, but for an entrance and an exit?"""
    inner = array[1:-1, 1:-1]
    gaps = np.count_nonzero(array != 1) - np.count_nonzero(inner != 1)
    return bool((inner == 0).any() and gaps <= (2 if min(array.shape) >= 7 else 0))


def read_costs(values: Any, shape: tuple[int, int]) -> list[list[float]] | None:
    """Costs as plain lists, which are quick to index; None if all are 1."""
    costs = shaped(values, shape, "costs")
    # No step may cost less than 1, or the distance heuristics would overestimate.
    for row, col in np.argwhere((costs < 1) | (costs > MAX_COST))[:1].tolist():
        number_between(f"The cost at ({row}, {col})", costs[row, col].item(), 1, MAX_COST)
    if (costs == 1).all():
        return None
    return costs.astype(int if (costs % 1 == 0).all() else float).tolist()  # type: ignore[no-any-return]


def read_mask(values: Any, shape: tuple[int, int]) -> Flags:
    """Which cells belong to the maze."""
    if isinstance(values, str | PathLike) or hasattr(values, "getpixel"):
        from geokit.images import dark_cells  # Pillow is slow to import

        values = dark_cells(values, shape)
    mask: Flags = shaped(values, shape, "mask") != 0
    if not mask.any():
        raise GeokitError("The mask leaves no cell. Mark the cells to keep with 1, True or black.")
    return mask


def shaped(values: Any, shape: tuple[int, int], name: str) -> NDArray[Any]:
    if isinstance(values, str):
        raise GeokitError(f"The {name} must be an array of shape {shape}, not {brief(values)}.")
    array = read_numbers(values)
    if array.shape != shape:
        raise GeokitError(f"The {name} must have the maze's shape, {shape}, not {array.shape}.")
    return array
