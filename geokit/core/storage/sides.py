"""A whole grid's open sides at once, as arrays."""

import numpy as np
from numpy.typing import NDArray

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8
COMPASS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from up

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
