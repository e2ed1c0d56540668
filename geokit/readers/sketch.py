"""What a reader found, before it is built into a maze."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.base.inputs import Cell
from geokit.readers.lines import Line

STARTS, GOALS = "SA", "GEB"


@dataclass
class Sketch:
    tiles: NDArray[Any]  # as for Maze.from_array
    wall: float | None = 0
    gaps: tuple[NDArray[np.bool_], NDArray[np.bool_]] | None = None  # thin walls: open to the right, below
    start: Cell | None = None
    goals: list[Cell] = field(default_factory=list)
    diagonal: bool = False

    def mark(self, cell: Cell, is_start: bool, line: Line, position: int) -> None:
        if not is_start:
            self.goals.append(cell)
        elif self.start is None:
            self.start = cell
        else:
            raise line.error(position, f"a second start, after the one at {self.start}. Keep only one.")
