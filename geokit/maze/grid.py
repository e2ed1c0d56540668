"""The maze: cells, and the passages between them."""

from geokit.core.arguments import Cell
from geokit.core.storage.stored_maze import StoredMaze


class Maze(StoredMaze):
    """A grid of cells, each a (row, col). `Maze(rows, cols)` has every wall standing.

    A generator asks which cells are `adjacent`, and carves between them. A search
    asks for a cell's `neighbors`, and for the `cost` of a step.

    Walls are thin lines between cells or, in a `tiled` maze, whole cells. A maze also
    has a `shape`, its open `cells`, a `start` and a `goal`.
    """

    def adjacent(self, cell: Cell) -> list[Cell]:
        """The cells next to this one, wall or not: up, right, down, left."""
        return self._touching(cell)

    def neighbors(self, cell: Cell) -> list[Cell]:
        """The cells one step away: up, right, down, left, and then any diagonals."""
        near = self._beyond_open_sides(cell)
        if self._diagonal:
            near += self._beyond_clear_corners(cell)
        return near

    def cost(self, a: Cell, b: Cell) -> float:
        """The length of a step, times the cost of the cell that it enters."""
        length = self._length_of_step(a, b)  # 1, or √2 diagonally, or inf at a wall
        if self._costs is None:
            return length
        row, col = b
        return length * self._costs[row][col]

    def carve(self, a: Cell, b: Cell) -> None:
        """Open the way between two adjacent cells."""
        if self._tiled:
            self._open_tiles(a, b)
        else:
            self._remove_wall(a, b)

    def build(self, a: Cell, b: Cell) -> None:
        """Put the thin wall between two adjacent cells back."""
        self._add_wall(a, b)

    def dig(self, cell: Cell, depth: int = 0) -> None:
        """Open one tile, and keep how deep in the carving it lies."""
        self._open_tile(cell, depth)

    def fill(self, cell: Cell | None = None) -> None:
        """Make one tile solid. With no cell, make all of it solid, ready to dig."""
        if cell is None:
            self._close_all_tiles()
        else:
            self._set_tile(cell, is_open=False)
        self._unmark_solid_tiles()
