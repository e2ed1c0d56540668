"""The maze: one type for thin walls between cells and for solid tiles."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from itertools import compress, product
from math import inf, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.errors import GeokitError
from geokit.inputs import Cell, brief, cell_within, instance_of, whole_number
from geokit.maze import arrays
from geokit.maze.arrays import DOWN, LEFT, RIGHT, UP, Bytes
from geokit.text.lines import MAX_SIDE
from geokit.text.maze import parse_maze
from geokit.text.sketch import Sketch

# Each cell keeps one bit for each side that is open. These tables turn steps into bits and back.
BITS = {(-1, 0): UP, (0, 1): RIGHT, (1, 0): DOWN, (0, -1): LEFT}
BOTH_BITS = {(down, across): (bit, BITS[-down, -across]) for (down, across), bit in BITS.items()}
STEPS = [[step for step, bit in BITS.items() if sides & bit] for sides in range(16)]
CORNERS = {
    (down, across): (BITS[down, 0] | BITS[0, across], BITS[-down, 0] | BITS[0, -across])
    for down, across in ((-1, 1), (1, 1), (1, -1), (-1, -1))
}
SQRT_2 = sqrt(2)


class Maze:
    """A grid of cells and the passages between them. `Maze(rows, cols)` has every wall standing."""

    def __init__(self, rows: int, cols: int, mask: Any = None) -> None:
        self._shape = whole_number("rows", rows, 1, MAX_SIDE), whole_number("cols", cols, 1, MAX_SIDE)
        inside = np.ones(self._shape, bool) if mask is None else arrays.read_mask(mask, self._shape)
        self._inside = _byte_rows(inside)
        self._sides = _byte_rows(arrays.sides_between(inside))
        self._floor = _byte_rows(inside)
        self._passages = _byte_rows(np.zeros(self._shape, np.uint8))
        self._tiled = False
        self._cells: tuple[Cell, ...] | None = None
        self._costs: list[list[float]] | None = None
        self._split_costs = False  # see split_costs
        self._depths: NDArray[np.int32] | None = None
        self._start: Cell | None = None
        self._goals: list[Cell] = []
        self.diagonal = False
        self.seed: int | None = None

    @classmethod
    def from_array(cls, rows: Any, wall: float | None = None) -> Maze:
        """A maze of tiles. Those equal to `wall` (0 unless given) are solid; a number above 1 is a cost."""
        return from_sketch(Sketch(rows, wall))

    @classmethod
    def from_text(cls, text: str, wall: float | None = None) -> Maze:
        """Read a maze drawn with "#", with posts and lines, or as a matrix of 0 and 1."""
        return from_sketch(parse_maze(instance_of(str, text, '"S.#/#.G"'), wall))

    # What is where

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

    @property
    def start(self) -> Cell:
        """The marked start, or else the first cell."""
        return self._start or self._end_cell(0)

    @start.setter
    def start(self, cell: Cell) -> None:
        self._start = standing_place(self, cell, "start")

    @property
    def goal(self) -> Cell:
        """The first marked target, or else the last cell."""
        return self._goals[0] if self._goals else self._end_cell(-1)

    @goal.setter
    def goal(self, cell: Cell) -> None:
        self.goals = [cell]

    @property
    def goals(self) -> list[Cell]:
        """Every marked target, or else just `goal`."""
        return list(self._goals) or [self.goal]

    @goals.setter
    def goals(self, cells: Iterable[Cell]) -> None:
        self._goals = standing_places(self, cells, "goal")

    @property
    def costs(self) -> NDArray[np.float64]:
        """A copy of the cost of entering each cell. Assign a whole array to change it."""
        return np.ones(self._shape) if self._costs is None else np.array(self._costs, float)

    @costs.setter
    def costs(self, values: Any) -> None:
        self._costs = None if values is None else arrays.read_costs(values, self._shape)

    def is_open(self, cell: Cell) -> bool:
        """Can this cell be stood on?"""
        return bool(self._byte(self._floor, cell))

    def depth(self, cell: Cell) -> int:
        """How deep the carving was when it opened this tile; 0 if it did not say."""
        cell = cell_within(self._shape, cell)
        return 0 if self._depths is None else int(self._depths[cell])

    # Getting about

    def adjacent(self, cell: Cell) -> list[Cell]:
        """The cells next to this one, wall or not: up, right, down, left."""
        return self._through(self._sides, cell)

    def neighbors(self, cell: Cell) -> list[Cell]:
        """The cells one step away: up, right, down, left, then the diagonals if they are allowed."""
        near = self._through(self._passages, cell)
        if self.diagonal:
            near += self._diagonals(*cell)
        return near

    def cost(self, a: Cell, b: Cell) -> float:
        """The price of one step: the cost of entering b, √2 times that on a diagonal, inf through a wall."""
        try:  # the commonest case first: a plain step on plain ground
            (row, col), (to_row, to_col) = a, b
            is_open = row >= 0 and col >= 0 and self._passages[row][col] & BITS[to_row - row, to_col - col]
            if is_open and self._costs is None:
                return 1
        except (TypeError, ValueError, LookupError):
            pass
        sides = self._byte(self._passages, a)
        self._byte(self._passages, b)
        step = to_row - row, to_col - col
        price = 1 if self._costs is None else self._costs[to_row][to_col]
        if self._split_costs and self._costs:
            price = (price + self._costs[row][col]) / 2
        if step in BITS:
            return price if sides & BITS[step] else inf
        if step in CORNERS:
            return price * SQRT_2 if self.diagonal and self._corner_is_clear(row, col, step) else inf
        raise GeokitError(f"{a} and {b} are not next to each other. A cost is for one step.")

    # Changing it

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
            self._start = None if self._start == tuple(cell) else self._start
            self._goals = [goal for goal in self._goals if goal != tuple(cell)]
        else:
            self._floor = _byte_rows(np.zeros(self._shape, np.uint8))
            self._passages = _byte_rows(np.zeros(self._shape, np.uint8))
            self._tiled, self._cells, self._depths, self._start, self._goals = True, None, None, None, []

    # Other forms

    def copy(self) -> Maze:
        twin = Maze.__new__(Maze)
        share_state(self, twin)
        twin._floor = [row.copy() for row in self._floor]
        twin._passages = [row.copy() for row in self._passages]
        twin._depths, twin._goals = copy.copy(self._depths), list(self._goals)
        return twin

    def to_tiles(self) -> Maze:
        """The same maze made of tiles. Thin walls become tiles, so cell (r, c) moves to (2r+1, 2c+1)."""
        if self._tiled:
            return self.copy()
        tiles = assemble(arrays.thicken(floor_of(self), passages_of(self)))
        if self._costs is not None:
            costs = np.ones(tiles.shape)
            costs[1::2, 1::2] = self.costs
            tiles.costs = costs
        tiles._start = self._start and (2 * self._start[0] + 1, 2 * self._start[1] + 1)
        tiles._goals = [(2 * row + 1, 2 * col + 1) for row, col in self._goals]
        tiles.diagonal, tiles.seed = self.diagonal, self.seed
        return tiles

    def to_array(self) -> NDArray[Any]:
        """The maze as tiles: 0 is solid and 1 is open. Costly ground holds its cost."""
        tiles = self if self._tiled else self.to_tiles()
        return np.where(floor_of(tiles), 1 if tiles._costs is None else tiles._costs, 0)

    def to_networkx(self) -> Any:
        """A graph of cells with costs as `weight`. With terrain it is directed, as costs are paid on entry."""
        try:
            import networkx
        except ImportError:
            raise GeokitError("to_networkx needs networkx. Install it with: pip install networkx") from None
        graph = networkx.Graph() if self._costs is None else networkx.DiGraph()
        graph.add_nodes_from(self.cells)
        graph.add_weighted_edges_from((a, b, self.cost(a, b)) for a in self.cells for b in self.neighbors(a))
        return graph

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maze) and self._essence() == other._essence()

    def __repr__(self) -> str:
        return f"<Maze {self._shape[0]}×{self._shape[1]} of {'tiles' if self._tiled else 'thin walls'}>"

    def _essence(self) -> tuple[object, ...]:
        marks = (self.start, self.goals) if any(map(any, self._floor)) else None
        costs = (self.costs * floor_of(self)).tobytes()
        return self._tiled, self._floor, self._passages, self.diagonal, marks, costs

    def _through(self, layer: list[bytearray], cell: Cell) -> list[Cell]:
        """The cells beyond the sides whose bits are set. Every algorithm's inner loop comes here."""
        try:
            row, col = cell
            sides = layer[row][col] if row >= 0 and col >= 0 else self._byte(layer, cell)
        except (TypeError, ValueError, IndexError):
            sides = self._byte(layer, cell)  # which says what is wrong
        near = [(row - 1, col)] if sides & UP else []
        if sides & RIGHT:
            near.append((row, col + 1))
        if sides & DOWN:
            near.append((row + 1, col))
        if sides & LEFT:
            near.append((row, col - 1))
        return near

    def _diagonals(self, row: int, col: int) -> list[Cell]:
        return [(row + step[0], col + step[1]) for step in CORNERS if self._corner_is_clear(row, col, step)]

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
        raise GeokitError(f"{a} and {b} share no wall. Next to {a} are: {Maze.adjacent(self, a)}.")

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

    def _end_cell(self, end: int) -> Cell:
        tiles = b"".join(self._floor)
        position = tiles.find(1) if end == 0 else tiles.rfind(1)
        if position < 0:
            raise GeokitError("Every tile of this maze is solid. Open at least one.")
        return divmod(position, self._shape[1])


def share_state(source: Maze, target: Maze) -> None:
    """Point one maze at another's data. A stand-in's own additions are left behind."""
    for name in FIELDS:
        setattr(target, name, getattr(source, name))


def as_maze(value: Any) -> Maze:
    return instance_of(Maze, value, "gk.generate(12, 16) or gk.Maze.from_array(rows)")


def standing_place(maze: Maze, value: Any, name: str) -> Cell:
    """The value as a cell, if it is on the grid and not in a wall."""
    row, col = cell_within(maze.shape, value, name)
    if maze.is_open((row, col)):
        return row, col
    message = f"The {name} {(row, col)} is in a wall. Choose one of maze.cells."
    if col < maze.shape[0] and row < maze.shape[1] and maze.is_open((col, row)):
        message += f" A cell is (row, col): did you mean {(col, row)}?"
    raise GeokitError(message)


def standing_places(maze: Maze, values: Any, name: str) -> list[Cell]:
    """The values as distinct cells, in their order."""
    if not isinstance(values, Iterable):
        raise GeokitError(f"The {name}s must be a list of cells, such as [(0, 2)], not {brief(values)}.")
    return list(dict.fromkeys(standing_place(maze, value, name) for value in values))


# Whole-maze arrays, for drawing, files and bulk work.


def from_sketch(sketch: Sketch) -> Maze:
    floor, costs = arrays.read_tiles(sketch.tiles, sketch.wall)
    maze = assemble(floor, sketch.gaps and arrays.sides_from(*sketch.gaps))
    maze.costs, maze.goals, maze.diagonal = costs, sketch.goals, sketch.diagonal
    if sketch.start:
        maze.start = sketch.start
    return maze


def assemble(floor: NDArray[np.bool_], passages: Bytes | None = None) -> Maze:
    """A maze from its arrays: of tiles, or of thin walls if the passages are given."""
    maze = Maze(floor.shape[0], floor.shape[1], mask=None if passages is None else floor)
    maze._tiled, maze._floor = passages is None, _byte_rows(floor)
    maze._passages = _byte_rows(arrays.sides_between(floor) if passages is None else passages)
    return maze


def floor_of(maze: Maze) -> NDArray[np.bool_]:
    return _stacked(maze._floor).astype(bool)


def inside_of(maze: Maze) -> NDArray[np.bool_]:
    return _stacked(maze._inside).astype(bool)


def passages_of(maze: Maze) -> Bytes:
    return _stacked(maze._passages)


def depths_of(maze: Maze) -> NDArray[np.int32] | None:
    return maze._depths


def restore_depths(maze: Maze, depths: Any) -> None:
    maze._depths = arrays.shaped(depths, maze.shape, "depths").clip(0, 2**31 - 1).astype(np.int32)


def split_costs(maze: Maze) -> Maze:
    """A copy in which a step pays half for the cell it leaves and half for the one it enters.

    The best routes stay the same. But when all of a cost is paid on entry, the first way found into a cell
    is always the best, which hides two classic faults in Dijkstra's algorithm.
    """
    twin = maze.copy()
    twin._split_costs = True
    return twin


def has_split_costs(maze: Maze) -> bool:
    return maze._split_costs


def marked_goals(maze: Maze) -> list[Cell]:
    return list(maze._goals)


def _byte_rows(array: NDArray[Any]) -> list[bytearray]:
    return [bytearray(row.tobytes()) for row in array.astype(np.uint8)]


def _stacked(rows: list[bytearray]) -> Bytes:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


FIELDS = tuple(vars(Maze(1, 1)))
