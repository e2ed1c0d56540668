"""The board: a grid of kinds that never changes. Each rule makes a new one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, cell_within, instance_of, whole_number
from geokit.core.arrays import read_kinds
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.core.seeds import choose_seed, stream
from geokit.files.text.board import LETTERS, parse_rows
from geokit.match3.deal import deal
from geokit.match3.matching import swap


class Board:
    """A grid of kinds 1 to 8 (A to H as text), where 0 (".") is empty. Immutable and hashable."""

    __slots__ = ("_seed", "_shape", "_tiles")

    def __init__(self, rows: Any) -> None:
        rows = [list(row) for row in rows] if isinstance(rows, Board) else rows
        self._tiles = read_kinds(rows)  # a byte a cell, since a game keeps every board for Undo
        self._shape = len(rows), len(rows[0])
        self._seed: int | None = None

    @classmethod
    def from_text(cls, text: str) -> Board:
        """Read letters or digits, with "." for empty. A new line or "/" ends a row."""
        return cls(parse_rows(instance_of(str, text, '"ABA/BAB"', "text")))

    @classmethod
    def random(cls, rows: int = 8, cols: int = 8, kinds: int = 4, seed: int | None = None) -> Board:
        """A full board with no match and, if its shape has room for one, a legal move."""
        shape = whole_number("rows", rows, 1, MAX_BOARD_SIDE), whole_number("cols", cols, 1, MAX_BOARD_SIDE)
        kinds, seed = whole_number("kinds", kinds, MIN_KINDS, MAX_KINDS), choose_seed(seed)
        board = Board(deal(shape, kinds, stream(seed, "deal")))
        board._seed = seed
        return board

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    @property
    def seed(self) -> int | None:
        """The seed that `Board.random` used, or None for any other board."""
        return self._seed

    @property
    def cells(self) -> list[Cell]:
        """Every (row, col), in reading order."""
        return list(product(range(self._shape[0]), range(self._shape[1])))

    def __getitem__(self, cell: Cell) -> int:
        row, col = cell_within(self._shape, cell)
        return self._tiles[row * self._shape[1] + col]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        tiles = iter(self._tiles)
        return zip(*[tiles] * self._shape[1], strict=True)  # each row takes the next `cols` tiles

    def __len__(self) -> int:
        return self._shape[0]

    def swapped(self, a: Cell, b: Cell) -> Board:
        """A board with these two cells exchanged, whether or not the rules allow it."""
        rows = [list(row) for row in self]
        swap(rows, cell_within(self._shape, a), cell_within(self._shape, b))
        return Board(rows)

    def to_numpy(self) -> NDArray[np.int8]:
        return np.frombuffer(self._tiles, np.int8).reshape(self._shape).copy()

    def to_text(self) -> str:
        return "\n".join("".join(LETTERS[kind] for kind in row) for row in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self._shape, self._tiles) == (other._shape, other._tiles)

    def __hash__(self) -> int:
        return hash((self._shape, self._tiles))

    def __repr__(self) -> str:
        return "Board.from_text({!r})".format(self.to_text().replace("\n", "/"))


def as_board(value: Any) -> Board:
    """A Board as it is, or one made from a list of rows."""
    return value if isinstance(value, Board) else Board(value)


def kinds_on(board: Board) -> int:
    """How many kinds a board is played with: its highest, but never so few that cascades run away."""
    return max(MIN_KINDS, *map(max, board))
