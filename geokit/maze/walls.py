"""Which cells can be stood on, and which ways between them are open. Speed lives here, in bit masks."""

from itertools import compress, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.base.errors import GeokitError
from geokit.base.inputs import Cell, cell_within, whole_number
from geokit.base.limits import MAX_MAZE_SIDE
from geokit.maze.arrays import DOWN, LEFT, RIGHT, UP, Bytes, sides_between
from geokit.readers.arrays import read_mask

# Each cell keeps one bit for each side that is open. These tables turn steps into bits and back.
ALL_SIDES = UP | RIGHT | DOWN | LEFT
BITS = {(-1, 0): UP, (0, 1): RIGHT, (1, 0): DOWN, (0, -1): LEFT}
BOTH_BITS = {(down, across): (bit, BITS[-down, -across]) for (down, across), bit in BITS.items()}
STEPS = [[step for step, bit in BITS.items() if sides & bit] for sides in range(16)]
CORNERS = {
    (down, across): (BITS[down, 0] | BITS[0, across], BITS[-down, 0] | BITS[0, -across])
    for down, across in ((-1, 1), (1, 1), (1, -1), (-1, -1))
}


class Walls:
    """Thin walls between cells, or solid tiles. A new one has every thin wall standing."""

    def __init__(self, rows: int, cols: int, mask: Any = None) -> None:
        rows = whole_number("rows", rows, 1, MAX_MAZE_SIDE)
        self._shape = rows, whole_number("cols", cols, 1, MAX_MAZE_SIDE)
        inside = np.ones(self._shape, bool) if mask is None else read_mask(mask, self._shape)
        self._inside = byte_rows(inside)
        self._sides = byte_rows(sides_between(inside))
        self._floor = byte_rows(inside)
        self._passages = byte_rows(np.zeros(self._shape, np.uint8))
        self._tiled = False
        self._cells: tuple[Cell, ...] | None = None
        self._depths: NDArray[np.int32] | None = None
        self.diagonal = False

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    @property
    def tiled(self) -> bool:
        """True if walls are solid tiles, False if they are thin lines between cells."""
        return self._tiled

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell that can be stood on, in reading order."""
        if self._cells is None:
            everywhere = product(range(self._shape[0]), range(self._shape[1]))
            self._cells = tuple(compress(everywhere, b"".join(self._floor)))
        return self._cells

    def is_open(self, cell: Cell) -> bool:
        """Can this cell be stood on?"""
        return bool(self._byte(self._floor, cell))

    def depth(self, cell: Cell) -> int:
        """How deep the carving was when it opened this tile; 0 if it did not say."""
        cell = cell_within(self._shape, cell)
        return 0 if self._depths is None else int(self._depths[cell])

    def adjacent(self, cell: Cell) -> list[Cell]:
        """The cells next to this one, wall or not: up, right, down, left."""
        sides = self._byte(self._sides, cell)
        row, col = cell
        if sides == ALL_SIDES:
            return [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
        return [(row + down, col + across) for down, across in STEPS[sides]]

    def neighbors(self, cell: Cell) -> list[Cell]:
        """The cells one step away: up, right, down, left, then the diagonals if they are allowed."""
        try:  # every search's inner loop comes here, so the usual case makes no further call
            row, col = cell
            sides = self._passages[row][col] if row >= 0 and col >= 0 else self._byte(self._passages, cell)
        except (TypeError, ValueError, IndexError):
            sides = self._byte(self._passages, cell)  # which says what is wrong
        near = [(row - 1, col)] if sides & UP else []
        if sides & RIGHT:
            near.append((row, col + 1))
        if sides & DOWN:
            near.append((row + 1, col))
        if sides & LEFT:
            near.append((row, col - 1))
        if self.diagonal:
            near += [(row + way[0], col + way[1]) for way in CORNERS if self._corner_is_clear(row, col, way)]
        return near

    def carve(self, a: Cell, b: Cell) -> None:
        """Open the way between two adjacent cells. On tiles, this opens both."""
        out, back = self._wall_between(a, b)
        if self._tiled:
            self._set_tile(a, True)
            self._set_tile(b, True)
        else:
            self._passages[a[0]][a[1]] |= out
            self._passages[b[0]][b[1]] |= back

    def build(self, a: Cell, b: Cell) -> None:
        """Put the thin wall between two adjacent cells back."""
        if self._tiled:
            raise GeokitError("This maze is made of tiles. Use maze.fill(cell) to make one solid.")
        out, back = self._wall_between(a, b)
        self._passages[a[0]][a[1]] &= ~out
        self._passages[b[0]][b[1]] &= ~back

    def dig(self, cell: Cell, depth: int = 0) -> None:
        """Open one tile, and keep how deep in the carving it lies."""
        self._set_tile(cell, True)
        if depth:
            if self._depths is None:
                self._depths = np.zeros(self._shape, np.int32)
            self._depths[cell[0], cell[1]] = depth

    def fill(self, cell: Cell | None = None) -> None:
        """Make one tile solid. With no cell, turn the whole maze into solid tiles, ready to dig."""
        if cell is not None:
            self._set_tile(cell, False)
        else:
            self._floor = byte_rows(np.zeros(self._shape, np.uint8))
            self._passages = byte_rows(np.zeros(self._shape, np.uint8))
            self._tiled, self._cells, self._depths = True, None, None

    def _byte(self, layer: list[bytearray], cell: Cell) -> int:
        """One cell's byte. For speed, a bad cell is diagnosed only once it has failed."""
        try:
            row, col = cell
            if row >= 0 and col >= 0:
                return layer[row][col]
        except (TypeError, ValueError, IndexError):
            pass
        row, col = cell_within(self._shape, cell)
        return layer[row][col]

    def _corner_is_clear(self, row: int, col: int, step: Cell) -> bool:
        """A diagonal step needs both ways round the corner to be open."""
        out, back = CORNERS[step]
        passages = self._passages
        return passages[row][col] & out == out and passages[row + step[0]][col + step[1]] & back == back

    def _wall_between(self, a: Cell, b: Cell) -> tuple[int, int]:
        """The wall's bit as seen from a, and as seen from b."""
        try:
            (row, col), (to_row, to_col) = a, b
            bits = BOTH_BITS[to_row - row, to_col - col]
            if row >= 0 and col >= 0 and self._sides[row][col] & bits[0] and self._sides[to_row][to_col]:
                return bits
        except (TypeError, ValueError, LookupError):
            pass
        a, b = cell_within(self._shape, a), cell_within(self._shape, b)
        raise GeokitError(f"{a} and {b} share no wall. Next to {a} are: {self.adjacent(a)}.")

    def _set_tile(self, cell: Cell, is_open: bool) -> None:
        if not self._tiled:
            raise GeokitError("This maze has thin walls. Use maze.carve(a, b), or maze.fill() to get tiles.")
        if not self._byte(self._inside, cell):
            raise GeokitError(f"{cell} is outside the mask. Choose a cell inside it.")
        row, col = cell
        floor, passages = self._floor, self._passages
        floor[row][col], passages[row][col], self._cells = is_open, 0, None
        for down, across in STEPS[self._sides[row][col]]:
            out, back = BOTH_BITS[down, across]
            if is_open and floor[row + down][col + across]:
                passages[row][col] |= out
                passages[row + down][col + across] |= back
            else:
                passages[row + down][col + across] &= ~back


def floor_of(maze: Walls) -> NDArray[np.bool_]:
    return _stacked(maze._floor).astype(bool)


def inside_of(maze: Walls) -> NDArray[np.bool_]:
    return _stacked(maze._inside).astype(bool)


def passages_of(maze: Walls) -> Bytes:
    return _stacked(maze._passages)


def depths_of(maze: Walls) -> NDArray[np.int32] | None:
    return maze._depths


def restore_depths(maze: Walls, depths: NDArray[Any]) -> None:
    maze._depths = depths.clip(0, 2**31 - 1).astype(np.int32)


def byte_rows(array: NDArray[Any]) -> list[bytearray]:
    return [bytearray(row.tobytes()) for row in array.astype(np.uint8)]


def _stacked(rows: list[bytearray]) -> Bytes:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
