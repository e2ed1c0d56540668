"""Which cells can be stood on, and which ways between them are open. Speed lives here, in bit masks."""

from collections.abc import Callable
from itertools import chain, compress, product
from math import inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, Shape, cell_within, flag, number_between, one_of, whole_number
from geokit.core.arrays import cells_where, read_mask
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.core.storage.hexagons import Hexagons
from geokit.core.storage.rings import Rings
from geokit.core.storage.sides import COMPASS, DOWN, LEFT, RIGHT, UP, Bytes, Flags, sides_between

DEEPEST = 2**31 - 1
SQRT_2 = sqrt(2)
Lattice = Hexagons | Rings
GRIDS: dict[str, type[Lattice] | None] = {"square": None, "hex": Hexagons, "rings": Rings}

# Each cell keeps one bit for each side that is open. These tables turn steps into bits and back.
ALL_SIDES = UP | RIGHT | DOWN | LEFT
BITS = {(-1, 0): UP, (0, 1): RIGHT, (1, 0): DOWN, (0, -1): LEFT}
WALLS = {-1: {0: (UP, DOWN)}, 0: {1: (RIGHT, LEFT), -1: (LEFT, RIGHT)}, 1: {0: (DOWN, UP)}}  # out, and back
WAYS = [frozenset(way for way in range(8) if bits >> way & 1) for bits in range(256)]
STEPS = [[step for step, bit in BITS.items() if sides & bit] for sides in range(16)]
CORNERS = {
    (down, across): (BITS[down, 0] | BITS[0, across], BITS[-down, 0] | BITS[0, -across])
    for down, across in COMPASS[1::2]
}


class Walls:
    """Thin walls between cells, or solid tiles. A new one has every thin wall standing."""

    def __init__(self, rows: int, cols: int, mask: Any = None, *, grid: str = "square") -> None:
        kind = GRIDS[one_of("grid", grid, GRIDS)]
        most = kind.longest_side if kind else MAX_MAZE_SIDE
        rows, cols = whole_number("rows", rows, 1, most), whole_number("cols", cols, 1, most)
        if kind is Rings and mask is not None:
            raise GeokitError('Rings cannot follow a mask. Leave mask= out, or use grid="hex".')
        self._lattice = kind(rows, cols) if kind else None  # says which cells touch, if they are not squares
        widths = self._lattice.widths if self._lattice else (cols,) * rows
        self._shape = len(widths), max(widths)
        in_rows = np.arange(max(widths)) < np.reshape(widths, (-1, 1))
        inside = in_rows if mask is None else read_mask(mask, self._shape)
        self._inside = byte_rows(inside)
        self._sides = self._blank_layer() if kind else byte_rows(sides_between(inside))
        self._floor, self._passages = byte_rows(inside), self._blank_layer()
        self._tiled = self._diagonal = False
        self._cells: tuple[Cell, ...] | None = None
        self._table: tuple[tuple[Cell, ...], ...] = ()  # every cell, as reusing a tuple beats making one
        self._depths: NDArray[np.int32] | None = None

    @property
    def grid(self) -> str:
        """One of "square", "hex" and "rings"."""
        return self._lattice.name if self._lattice else "square"

    @property
    def diagonal(self) -> bool:
        """May a step go across a corner?"""
        return self._diagonal

    @diagonal.setter
    def diagonal(self, allowed: bool) -> None:
        if flag("diagonal", allowed):
            self._need_squares("A diagonal step")
        self._diagonal = bool(allowed)

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def tiled(self) -> bool:
        """True if walls are solid tiles, False if they are thin lines between cells."""
        return self._tiled

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell that can be stood on, in reading order."""
        if self._cells is None:
            rows, cols = self._shape
            columns = tuple(range(cols))
            self._table = self._table or tuple(tuple(product([row], columns)) for row in range(rows))
            self._cells = tuple(compress(chain(*self._table), b"".join(self._floor)))
        return self._cells

    def is_open(self, cell: Cell) -> bool:
        """Can this cell be stood on?"""
        return bool(self._byte(self._floor, cell))

    def depth(self, cell: Cell) -> int:
        """How deep the carving was when it opened this tile; 0 if it did not say."""
        cell = cell_within(self._shape, cell)
        return 0 if self._depths is None else int(self._depths[cell])

    def _touching(self, cell: Cell) -> list[Cell]:
        try:  # every generator's inner loop comes here, so a square with four sides makes no further call
            row, col = cell
            table = self._table
            if table and row > 0 and col > 0 and self._sides[row][col] == ALL_SIDES:
                return [table[row - 1][col], table[row][col + 1], table[row + 1][col], table[row][col - 1]]
        except (TypeError, ValueError, IndexError):
            pass
        sides = self._byte(self._sides, cell)
        if self._lattice:
            return list(filter(self._has, self._around(cell)))
        row, col = cell
        return [(row + down, col + across) for down, across in STEPS[sides]]

    def _beyond_open_sides(self, cell: Cell) -> list[Cell]:
        try:  # every search's inner loop comes here, so the usual case makes no further call
            row, col = cell
            sides = self._passages[row][col] if row >= 0 and col >= 0 else self._byte(self._passages, cell)
        except (TypeError, ValueError, IndexError):
            sides = self._byte(self._passages, cell)  # which says what is wrong
        if self._lattice:
            return self._lattice_exits((row, col), sides)
        near = [(row - 1, col)] if sides & UP else []
        if sides & RIGHT:
            near.append((row, col + 1))
        if sides & DOWN:
            near.append((row + 1, col))
        if sides & LEFT:
            near.append((row, col - 1))
        return near

    def _beyond_clear_corners(self, cell: Cell) -> list[Cell]:
        row, col = cell
        return [(row + way[0], col + way[1]) for way in CORNERS if self._corner_is_clear(row, col, way)]

    def _length_of_step(self, a: Cell, b: Cell) -> float:
        """1 through a side, √2 across a corner, and inf if the way is shut."""
        try:  # the commonest case first
            (row, col), (to_row, to_col) = a, b
            out = WALLS[to_row - row][to_col - col][0]
            if row >= 0 and col >= 0 and self._passages[row][col] & out and not self._lattice:
                return 1
        except (TypeError, ValueError, LookupError):
            pass
        (row, col), end = cell_within(self._shape, a), cell_within(self._shape, b)
        step = end[0] - row, end[1] - col
        if self._lattice:
            self._wall_between(a, b)  # which refuses two cells that do not touch
        elif step in CORNERS:
            return SQRT_2 if self._diagonal and self._corner_is_clear(row, col, step) else inf
        elif step not in COMPASS:
            raise GeokitError(f"{a} and {b} are not next to each other. A cost is for one step.")
        return 1 if end in self._beyond_open_sides(a) else inf

    def _remove_wall(self, a: Cell, b: Cell) -> None:
        out, back = self._wall_between(a, b)
        (row, col), (to_row, to_col) = a, b
        self._passages[row][col] |= out
        self._passages[to_row][to_col] |= back

    def _add_wall(self, a: Cell, b: Cell) -> None:
        if self._tiled:
            raise GeokitError("This maze is made of tiles. Use maze.fill(cell) to make one solid.")
        out, back = self._wall_between(a, b)
        (row, col), (to_row, to_col) = a, b
        self._passages[row][col] &= ~out
        self._passages[to_row][to_col] &= ~back

    def _open_tiles(self, a: Cell, b: Cell) -> None:
        self._wall_between(a, b)  # which refuses two cells that do not touch
        self._set_tile(a, True)
        self._set_tile(b, True)

    def _open_tile(self, cell: Cell, depth: int) -> None:
        depth = 0 if depth is None else int(number_between("depth", depth, -DEEPEST, DEEPEST))
        self._set_tile(cell, True)
        if depth:
            if self._depths is None:
                self._depths = np.zeros(self._shape, np.int32)
            self._depths[cell_within(self._shape, cell)] = depth

    def _close_all_tiles(self) -> None:
        self._need_squares("A solid tile")
        self._floor, self._passages = self._blank_layer(), self._blank_layer()
        self._tiled, self._cells, self._depths = True, None, None

    def _blank_layer(self) -> list[bytearray]:
        return byte_rows(np.zeros(self._shape, np.uint8))

    def _floor_array(self) -> Flags:
        """Which cells can be stood on."""
        return _stacked(self._floor).astype(bool)

    def _mask_array(self) -> Flags:
        """Which cells belong to the maze, solid or not."""
        return _stacked(self._inside).astype(bool)

    def _passage_array(self) -> Bytes:
        """Each cell's open sides, as bits."""
        return _stacked(self._passages)

    def _solid_tiles(self) -> list[Cell]:
        return cells_where(self._mask_array() & ~self._floor_array())

    def _need_squares(self, what: str) -> None:
        if self._lattice:
            raise GeokitError(
                f'{what} needs a square grid, and this maze has grid="{self.grid}". Leave grid= out.'
            )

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

    def _lattice_exits(self, cell: Cell, sides: int) -> list[Cell]:
        around = self._around(cell)
        if len(around) > 8:  # the centre of rings may have more sides than its byte has bits
            return [near for near in around if cell in self._beyond_open_sides(near)]
        return [near for side, near in enumerate(around) if sides >> side & 1]

    def _has(self, cell: Cell) -> bool:
        row, col = cell
        return 0 <= row < self._shape[0] and 0 <= col < self._shape[1] and self._inside[row][col] == 1

    def _around(self, cell: Cell) -> list[Cell]:
        """On a lattice, the places beyond a cell's sides, in the order of their bits."""
        row, col = cell
        return self._lattice.around((row, col)) if self._lattice and self._inside[row][col] else []

    def _corner_is_clear(self, row: int, col: int, step: Cell) -> bool:
        """A diagonal step needs both ways round the corner to be open."""
        out, back = CORNERS[step]
        passages = self._passages
        return passages[row][col] & out == out and passages[row + step[0]][col + step[1]] & back == back

    def _wall_between(self, a: Cell, b: Cell) -> tuple[int, int]:
        """The wall's bit as seen from a, and as seen from b."""
        try:
            (row, col), (to_row, to_col) = a, b
            bits = WALLS[to_row - row][to_col - col]
            if row >= 0 and col >= 0 and self._sides[row][col] & bits[0] and self._sides[to_row][to_col]:
                return bits
        except (TypeError, ValueError, LookupError):
            pass
        a, b = cell_within(self._shape, a), cell_within(self._shape, b)
        if b in self._around(a) and self._has(b):
            return 1 << self._around(a).index(b) & 255, 1 << self._around(b).index(a) & 255
        raise GeokitError(f"{a} and {b} share no wall. Next to {a} are: {self._touching(a)}.")

    def _set_tile(self, cell: Cell, is_open: bool) -> None:
        if not self._tiled:
            self._need_squares("A solid tile")
            raise GeokitError("This maze has thin walls. Use maze.carve(a, b), or maze.fill() to get tiles.")
        if not self._byte(self._inside, cell):
            raise GeokitError(f"{cell} is outside the mask. Choose a cell inside it.")
        row, col = cell
        floor, passages = self._floor, self._passages
        floor[row][col], passages[row][col], self._cells = is_open, 0, None
        for down, across in STEPS[self._sides[row][col]]:
            out, back = WALLS[down][across]
            if is_open and floor[row + down][col + across]:
                passages[row][col] |= out
                passages[row + down][col + across] |= back
            else:
                passages[row + down][col + across] &= ~back


def open_ways(maze: Walls) -> Callable[[Cell], frozenset[int]]:
    """A quick function that gives the ways out of a cell, as places in COMPASS."""
    sides = maze._passage_array()
    bits = np.zeros_like(sides)
    for way, step in enumerate(COMPASS):
        out, back = CORNERS[step] if way % 2 else WALLS[step[0]][step[1]]
        beyond = np.roll(sides, (-step[0], -step[1]), axis=(0, 1))
        bits |= ((sides & out == out) & (beyond & back == back)) * np.uint8(1 << way)
    rows = byte_rows(bits)
    return lambda cell: WAYS[rows[cell[0]][cell[1]]]


def byte_rows(array: NDArray[Any]) -> list[bytearray]:
    return [bytearray(row.tobytes()) for row in array.astype(np.uint8)]


def _stacked(rows: list[bytearray]) -> Bytes:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
