"""What can be known about a move without seeing the refills. Bots and puzzles build on it."""

from collections.abc import Mapping
from random import Random

from geokit.errors import IllegalMove
from geokit.match3.board import Board, Move, as_board
from geokit.match3.matching import legal_moves
from geokit.match3.rounds import Cascade
from geokit.match3.settle import settle
from geokit.seeds import stream


def sure_outcome(board: Board, move: Move) -> Cascade:
    """The cascade if nothing dropped in."""
    return settle(board.swapped(*move), iter(()))


def moves_on(board: Board) -> list[Move]:
    if moves := legal_moves(board):
        return moves
    raise IllegalMove("This board has no legal move to choose. Check gk.legal_moves(board) first.")


def best_of(values: Mapping[Move, float]) -> Move:
    """The highest; of equals, the first."""
    return max(values, key=values.__getitem__)


def dice_for(board: Board) -> Random:
    """Randomness drawn from the board itself, so that a bot needs no seed and a game can be replayed."""
    return stream(0, "bot", as_board(board).to_text())
