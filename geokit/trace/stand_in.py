"""The maze that a watched function is given: a copy that writes down what is done to it."""

from geokit.base.inputs import Cell
from geokit.maze.grid import Maze
from geokit.trace.tape import Edit, Tape


class WatchedMaze(Maze):
    def __init__(self, maze: Maze, tape: Tape) -> None:
        vars(self).update(vars(maze.copy()))
        self.cost = maze.copy().cost if type(maze) is not Maze else self.cost  # type: ignore[method-assign]
        self._tape, tape.maze = tape, self

    def neighbors(self, cell: Cell) -> list[Cell]:
        found = Maze.neighbors(self, cell)
        self._tape.looks.append((self._tape.memory.step, _plain(cell)))
        return found

    def carve(self, a: Cell, b: Cell) -> None:
        super().carve(a, b)
        self._note("carve", _plain(a), _plain(b))

    def build(self, a: Cell, b: Cell) -> None:
        super().build(a, b)
        self._note("build", _plain(a), _plain(b))

    def dig(self, cell: Cell, depth: int = 0) -> None:
        super().dig(cell, depth)
        self._note("dig", _plain(cell), depth)

    def fill(self, cell: Cell | None = None) -> None:
        super().fill(cell)
        self._note("fill", *([] if cell is None else [_plain(cell)]))

    def copy(self) -> Maze:
        twin = super().copy()
        twin.__class__ = Maze
        vars(twin).pop("_tape")
        return twin

    def _note(self, method: str, *arguments: object) -> None:
        self._tape.edits.append(Edit(self._tape.memory.step, method, arguments))


def _plain(cell: Cell) -> Cell:
    row, col = cell
    return int(row), int(col)
