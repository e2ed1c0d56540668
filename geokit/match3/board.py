"""The board: a grid of kinds that never changes. Each rule makes a new one."""

from geokit.core.arguments import Cell
from geokit.core.limits import MIN_KINDS
from geokit.core.seeds import stream
from geokit.core.storage.stored_board import StoredBoard, checked_deal
from geokit.match3.deal import cells_of, deal
from geokit.match3.matching import swap


class Board(StoredBoard):
    """A grid of kinds 1 to 8 (A to H as text), where 0 (".") is empty.

    `Board(rows)` makes one from a list of rows, and a loop over it gives the rows
    again. `board[row, col]` is the kind in one cell. It can be a key of a dict.
    """

    __slots__ = ()

    @classmethod
    def random(
        cls, rows: int = 8, cols: int = 8, kinds: int = 4, seed: int | None = None
    ) -> "Board":
        """A full board with no match and, if there is room for one, a legal move."""
        shape, kinds, seed = checked_deal(rows, cols, kinds, seed)
        board = Board(deal(shape, kinds, stream(seed, "deal")))
        board._seed = seed
        return board

    @property
    def cells(self) -> list[Cell]:
        """Every (row, col), in reading order."""
        return cells_of(self.shape)

    def swapped(self, a: Cell, b: Cell) -> "Board":
        """A board with these two cells exchanged, whether or not the rules allow it."""
        rows = [list(row) for row in self]
        swap(rows, self._checked(a), self._checked(b))
        return Board(rows)


def kinds_on(board: Board) -> int:
    """How many kinds a board is played with. With too few, cascades would not end."""
    highest = max(max(row) for row in board)
    return max(highest, MIN_KINDS)
