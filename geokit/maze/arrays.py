"""A whole grid's open sides at once, as arrays."""

import numpy as np
from numpy.typing import NDArray

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8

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
