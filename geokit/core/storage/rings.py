"""Rings round a centre, which is (0, 0). A cell is (ring, place), and places run clockwise from the top."""

from dataclasses import dataclass
from functools import cached_property
from math import tau

from geokit.core.arguments import Cell, counted

WIDEST_CELL = 1.5  # a ring is 1 deep; where its cells would be wider than this, each splits in two


@dataclass(frozen=True)
class Rings:
    rows: int  # the rings round the centre
    cols: int  # the cells in the first ring, or six if that is more

    name = "rings"
    longest_side = 200

    def __str__(self) -> str:
        return f"of {counted(self.rows, 'ring')}"

    @property
    def hub(self) -> float:
        """The centre's radius, at which the first ring's cells are about square."""
        return max(self.cols, 6) / tau

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """How many cells each ring has."""
        widths = [1, max(self.cols, 6)]
        for ring in range(2, self.rows + 1):
            cell_width = tau * (self.hub + ring - 1) / widths[-1]
            widths.append(2 * widths[-1] if cell_width > WIDEST_CELL else widths[-1])
        return tuple(widths)

    @cached_property
    def before_splits(self) -> tuple[int, ...]:
        """The rings that have fewer cells than the next one out."""
        return tuple(ring for ring in range(self.rows) if self.widths[ring] < self.widths[ring + 1])

    def around(self, cell: Cell) -> list[Cell]:
        """The places that touch a cell, on the grid or not: outward, clockwise, inward, anticlockwise."""
        ring, place = cell
        width = self.widths[ring]
        split = self.widths[min(ring + 1, self.rows)] // width
        outward = [(ring + 1, place * split + part) for part in range(split)]
        if ring == 0:
            return outward
        inward = (ring - 1, self.place_on(ring - 1, cell))
        return [*outward, (ring, (place + 1) % width), inward, (ring, (place - 1) % width)]

    def place_on(self, ring: int, cell: Cell) -> int:
        """The place that is reached by going straight in from a cell to this ring."""
        return cell[1] * self.widths[ring] // self.widths[cell[0]]

    def steps_apart(self, a: Cell, b: Cell) -> float:
        """The fewest steps if there were no walls: in to some ring, round it, and out again."""
        inner = min(a[0], b[0])
        ways = []
        for ring in (inner, *self.before_splits):  # going farther in pays only if that ring is shorter
            if ring <= inner:
                gap = abs(self.place_on(ring, a) - self.place_on(ring, b))
                ways.append(a[0] - ring + min(gap, self.widths[ring] - gap) + b[0] - ring)
        return min(ways)
