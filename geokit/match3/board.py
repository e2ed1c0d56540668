"""The board: an immutable grid of kinds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.inputs import Cell, cell_within, instance_of, rectangle, whole_number
from geokit.text.board import LETTERS, MAX_SIDE, parse_rows

EMPTY = 0
MIN_KINDS, MAX_KINDS = 3, 8

Move = tuple[Cell, Cell]


class Board:
    """A grid of kinds 1 to 8 (A to H as text), where 0 (".") is empty. Immutable and hashable."""

    # One byte a cell, row after row: a row or a column is a slice, and a copy costs next to nothing.
    __slots__ = ("_seed", "_shape", "_tiles")

    def __init__(self, rows: Any) -> None:
        rows = rectangle(rows.to_numpy() if isinstance(rows, Board) else rows, MAX_SIDE, "board")
        self._shape = len(rows), len(rows[0])
        self._seed: int | None = None
        self._tiles = bytes(
            whole_number(f"The kind at ({row}, {col})", kind, EMPTY, MAX_KINDS)
            for row, kinds in enumerate(rows)
            for col, kind in enumerate(kinds)
        )

    @classmethod
    def from_text(cls, text: str) -> Board:
        """Read letters or digits, with "." for empty. A new line or "/" ends a row."""
        return cls(parse_rows(instance_of(str, text, '"ABA/BAB"')))

    @classmethod
    def random(cls, rows: int = 8, cols: int = 8, kinds: int = 4, seed: int | None = None) -> Board:
        """A full board with no match and, if its shape has room for one, a legal move."""
        from geokit.match3.deal import seeded_board  # dealing needs the rules, and they need Board

        return seeded_board(rows, cols, kinds, seed)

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
        return map(tuple, rows_of(self))

    def __len__(self) -> int:
        return self._shape[0]

    def swapped(self, a: Cell, b: Cell) -> Board:
        """A board with these two cells exchanged, whether or not the rules allow it."""
        a, b = cell_within(self._shape, a), cell_within(self._shape, b)
        tiles, cols = self._tiles, self._shape[1]
        return with_kinds(self, {a: tiles[b[0] * cols + b[1]], b: tiles[a[0] * cols + a[1]]})

    def to_numpy(self) -> NDArray[np.int8]:
        return np.frombuffer(self._tiles, np.int8).reshape(self._shape).copy()

    def to_text(self) -> str:
        return "\n".join("".join(LETTERS[kind] for kind in row) for row in rows_of(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self._shape, self._tiles) == (other._shape, other._tiles)

    def __hash__(self) -> int:
        return hash((self._shape, self._tiles))

    def __repr__(self) -> str:
        return "Board.from_text({!r})".format(self.to_text().replace("\n", "/"))


# The rules use these unchecked forms: they only ever move valid kinds between valid cells.


def rows_of(board: Board) -> list[bytes]:
    tiles, cols = board._tiles, board._shape[1]
    return [tiles[start : start + cols] for start in range(0, len(tiles), cols)]


def columns_of(board: Board) -> list[bytes]:
    tiles, cols = board._tiles, board._shape[1]
    return [tiles[col::cols] for col in range(cols)]


def tiles_of(board: Board) -> bytes:
    return board._tiles


def from_tiles(shape: tuple[int, int], tiles: Iterable[int], seed: int | None = None) -> Board:
    board = Board.__new__(Board)
    board._shape, board._tiles, board._seed = shape, bytes(tiles), seed
    return board


def from_columns(columns: list[bytes]) -> Board:
    rows, joined = len(columns[0]), b"".join(columns)
    return from_tiles((rows, len(columns)), b"".join([joined[row::rows] for row in range(rows)]))


def with_kinds(board: Board, kinds: Mapping[Cell, int]) -> Board:
    tiles, cols = bytearray(board._tiles), board._shape[1]
    for (row, col), kind in kinds.items():
        tiles[row * cols + col] = kind
    return from_tiles(board._shape, tiles)


def as_board(value: Any) -> Board:
    """A Board as it is, or one made from a list of rows."""
    return value if isinstance(value, Board) else Board(value)
