"""Working out where tiles went, from the boards before and after."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from geokit.core.arguments import Cell

Rows = Iterable[Sequence[int]]


def movement(before: Rows, after: Rows) -> dict[Cell, Cell] | None:
    """Where the tiles went between two boards, or None if they are not the same tiles.

    Tiles of one kind look alike, so they are taken to keep their order: within their column if that
    fits, or else within their row, or else over the whole board.
    """
    for lane in "column", "row", "board":
        old, new = _groups(before, lane), _groups(after, lane)
        if all(len(old[group]) == len(new[group]) for group in [*old, *new]):
            return {a: b for group in old for a, b in zip(old[group], new[group], strict=True) if a != b}
    return None


def _groups(board: Rows, lane: str) -> dict[tuple[int, int], list[Cell]]:
    """The cells of each kind in each lane, in reading order."""
    groups = defaultdict(list)
    for row, line in enumerate(board):
        for col, kind in enumerate(line):
            if kind:
                number = col if lane == "column" else row if lane == "row" else 0
                groups[number, kind].append((row, col))
    return groups
