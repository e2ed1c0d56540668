"""All of a board that no lesson needs to read: its bytes, its text, and the checks on both."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, Shape, cell_within, instance_of, whole_number
from geokit.core.arrays import read_kinds
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.core.seeds import choose_seed

LETTERS = ".ABCDEFGH"


class StoredBoard:
    """Rows of kinds that never change."""

    __slots__ = ("_seed", "_shape", "_tiles")

    def __init__(self, rows: Any) -> None:
        rows = [list(row) for row in rows] if isinstance(rows, StoredBoard) else rows
        self._tiles = read_kinds(rows)  # a byte a cell, since a game keeps every board for Undo
        self._shape = len(rows), len(rows[0])
        self._seed: int | None = None

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read letters or digits, with "." for empty. A new line or "/" ends a row."""
        from geokit.files.boards import parse_rows  # the readers need `Board` themselves

        return cls(parse_rows(instance_of(str, text, '"ABA/BAB"', "text")))

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def seed(self) -> int | None:
        """The seed that `Board.random` used, or None for any other board."""
        return self._seed

    def __getitem__(self, cell: Cell) -> int:
        row, col = cell_within(self._shape, cell)
        return self._tiles[row * self._shape[1] + col]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        tiles = iter(self._tiles)
        takers = [tiles] * self._shape[1]  # one iterator many times, so each row takes the next `cols` tiles
        return zip(*takers, strict=True)

    def __len__(self) -> int:
        return self._shape[0]

    def _checked(self, cell: Cell) -> Cell:
        return cell_within(self._shape, cell)

    def to_numpy(self) -> NDArray[np.int8]:
        return np.frombuffer(self._tiles, np.int8).reshape(self._shape).copy()

    def to_text(self) -> str:
        return "\n".join("".join(LETTERS[kind] for kind in row) for row in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StoredBoard) and (self._shape, self._tiles) == (other._shape, other._tiles)

    def __hash__(self) -> int:
        return hash((self._shape, self._tiles))

    def __repr__(self) -> str:
        return "Board.from_text({!r})".format(self.to_text().replace("\n", "/"))


def checked_deal(rows: Any, cols: Any, kinds: Any, seed: Any) -> tuple[Shape, int, int]:
    """The shape, the kinds and the seed of a board to deal."""
    shape = whole_number("rows", rows, 1, MAX_BOARD_SIDE), whole_number("cols", cols, 1, MAX_BOARD_SIDE)
    return shape, whole_number("kinds", kinds, MIN_KINDS, MAX_KINDS), choose_seed(seed)
