"""A grid of hexagons, which stand on their points. Each odd row lies half a cell to the right."""

from dataclasses import dataclass

from geokit.core.arguments import Cell


@dataclass(frozen=True)
class Hexagons:
    rows: int
    cols: int

    name = "hex"
    longest_side = 500

    def __str__(self) -> str:
        return f"{self.rows}×{self.cols} of hexagons"

    @property
    def widths(self) -> tuple[int, ...]:
        """How many cells each row has."""
        return (self.cols,) * self.rows

    def around(self, cell: Cell) -> list[Cell]:
        """The six places that touch a cell, on the grid or not, clockwise from the upper right."""
        row, col = cell
        up, down = row - 1, row + 1
        left, right = col + row % 2 - 1, col + row % 2
        return [(up, right), (row, col + 1), (down, right), (down, left), (row, col - 1), (up, left)]

    def steps_apart(self, a: Cell, b: Cell) -> float:
        """The fewest steps if there were no walls. Each change of row also goes half a cell sideways."""
        down = abs(a[0] - b[0])
        across = abs(a[1] - b[1] + (a[0] % 2 - b[0] % 2) / 2)
        return down + max(across - down / 2, 0)
