"""All of a maze that no lesson needs to read: its marks and costs, its copies, and its other forms."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, cell_within, instance_of, list_of
from geokit.core.arrays import read_costs, read_tiles
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, RIGHT, Bytes, Flags, sides_between
from geokit.core.storage.walls import Walls, byte_rows

if TYPE_CHECKING:
    from geokit.maze.grid import Maze


class StoredMaze(Walls):
    """Walls, with a start, goals, and a cost for each cell."""

    def __init__(self, rows: int, cols: int, mask: Any = None, *, grid: str = "square") -> None:
        super().__init__(rows, cols, mask, grid=grid)
        self._costs: tuple[tuple[float, ...], ...] | None = None
        self._start: Cell | None = None
        self._goals: tuple[Cell, ...] = ()
        self.seed: int | None = None

    @classmethod
    def from_array(cls, rows: Any, wall: float | None = None) -> Maze:
        """A maze of tiles. Those equal to `wall` (0 unless given) are solid; a number above 1 is a cost."""
        floor, costs = read_tiles(rows, wall)
        maze = assemble(floor)
        maze.costs = costs
        return maze

    @classmethod
    def from_text(cls, text: str, wall: float | None = None) -> Maze:
        """Read a maze drawn with "#", with posts and lines, or as a matrix of 0 and 1."""
        from geokit.files.plain import parse  # the readers need `Maze` themselves

        return cast("Maze", parse(instance_of(str, text, '"S.#/#.G"', "text"), wall, "maze"))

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
        """A copy of the marked targets, or else just `goal`. Assign a whole list to change them."""
        return list(self._goals) or [self.goal]

    @goals.setter
    def goals(self, cells: Iterable[Cell]) -> None:
        self._goals = tuple(standing_places(self, cells, "goal"))

    @property
    def costs(self) -> NDArray[np.float64]:
        """A copy of the cost of entering each cell. Assign a whole array to change it."""
        return np.ones(self._shape) if self._costs is None else np.array(self._costs, float)

    @costs.setter
    def costs(self, values: Any) -> None:
        self._costs = None if values is None else read_costs(values, self._shape)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        for name in vars(twin).pop("_replaced_methods", ()):
            del vars(twin)[name]
        twin._floor = list(map(bytearray.copy, self._floor))
        twin._passages = list(map(bytearray.copy, self._passages))
        twin._depths = copy.copy(self._depths)
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def to_tiles(self) -> Maze:
        """The same maze made of tiles. Thin walls become tiles, so cell (r, c) moves to (2r+1, 2c+1)."""
        self._need_squares("A maze of tiles")
        if self._tiled:
            return cast("Maze", self.copy())
        floor = np.zeros(tile_of(self._shape), bool)
        floor[1::2, 1::2] = self._floor_array()
        floor[1::2, 2::2], floor[2::2, 1::2] = self._passage_array() & RIGHT, self._passage_array() & DOWN
        tiles = assemble(floor)
        if self._costs is not None:
            costs = np.ones(tiles.shape)
            costs[1::2, 1::2] = self.costs
            tiles.costs = costs
        tiles._start = self._start and tile_of(self._start)
        tiles._goals = tuple(map(tile_of, self._goals))
        tiles.diagonal, tiles.seed = self.diagonal, self.seed
        return tiles

    def to_array(self) -> NDArray[Any]:
        """The maze as tiles: 0 is solid and 1 is open. Costly ground holds its cost."""
        tiles = self.to_tiles()
        return np.where(tiles._floor_array(), 1 if tiles._costs is None else tiles._costs, 0)

    def to_networkx(self: Any) -> Any:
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
        return isinstance(other, StoredMaze) and self._contents() == other._contents()

    def __repr__(self) -> str:
        if self._lattice:
            return f"<Maze {self._lattice}>"
        return f"<Maze {self._shape[0]}×{self._shape[1]} of {'tiles' if self._tiled else 'thin walls'}>"

    def _plain(self) -> Self:
        """A copy in which every step is up, down, left or right, and costs 1."""
        plain = self.copy()
        plain.costs, plain.diagonal = None, False
        return plain

    def _with_method(self, name: str, function: Callable[..., Any]) -> Self:
        """A stand-in that shares this maze's walls, with one method replaced. Its copies get the usual one."""
        twin = copy.copy(self)
        vars(twin).update(
            {name: function, "_replaced_methods": {name, *vars(self).get("_replaced_methods", ())}}
        )
        return twin

    def _unmark_solid_tiles(self) -> None:
        self._start = self._start if self._start and self.is_open(self._start) else None
        self._goals = tuple(filter(self.is_open, self._goals))

    def _contents(self) -> tuple[object, ...]:
        marks = (self.start, self.goals) if any(map(any, self._floor)) else None
        costs = (self.costs * self._floor_array()).tobytes()
        return self.grid, self._tiled, self._floor, self._passages, self.diagonal, marks, costs

    def _end_cell(self, end: int) -> Cell:
        tiles = b"".join(self._floor)
        position = tiles.find(1) if end == 0 else tiles.rfind(1)
        if position < 0:
            raise GeokitError("Every tile of this maze is solid. Open at least one.")
        return divmod(position, self._shape[1])


def tile_of(cell: Cell) -> Cell:
    """Where a cell goes when thin walls become tiles. For a maze's shape, this gives the new shape."""
    row, col = cell
    return 2 * row + 1, 2 * col + 1


def standing_place(maze: Walls, value: Any, name: str) -> Cell:
    """The value as a cell, if it is on the grid and not in a wall."""
    row, col = cell_within(maze.shape, value, name)
    if maze.is_open((row, col)):
        return row, col
    where = "in a wall" if maze.grid == "square" else "outside the maze"
    message = f"The {name} {(row, col)} is {where}. Choose one of maze.cells."
    if col < maze.shape[0] and row < maze.shape[1] and maze.is_open((col, row)):
        message += f" A cell is (row, col): did you mean {(col, row)}?"
    raise GeokitError(message)


def standing_places(maze: Walls, values: Any, name: str) -> list[Cell]:
    """The values as distinct cells, in their order."""
    cells = list_of(f"{name}s", values, "[(0, 2)]")
    return list(dict.fromkeys(standing_place(maze, cell, name) for cell in cells))


def assemble(floor: Flags, passages: Bytes | None = None) -> Maze:
    """A maze from its arrays: of tiles, or of thin walls if the passages are given."""
    from geokit.maze.grid import Maze  # that class is built on this module

    maze = Maze(floor.shape[0], floor.shape[1], mask=None if passages is None else floor)
    maze._tiled, maze._floor = passages is None, byte_rows(floor)
    maze._passages = byte_rows(sides_between(floor) if passages is None else passages)
    return maze
