"""Bots: plain functions from a board to a move. They are given no game, so they cannot see its refills."""

from collections.abc import Callable
from random import Random

from geokit.base.errors import IllegalMove
from geokit.base.seeds import stream
from geokit.match3.board import Board, as_board, kinds_on
from geokit.match3.cascade import Cascade, settle
from geokit.match3.gravity import no_tiles, random_tiles
from geokit.match3.matching import Move, find_matches, legal_moves
from geokit.match3.rounds import POINTS_PER_CELL

__all__ = ["greedy", "lookahead", "monte_carlo", "random"]

Bot = Callable[[Board], Move]


def random(board: Board) -> Move:
    """Any legal move."""
    moves = moves_on(board)
    return dice_for(board).choice(moves)


def greedy(board: Board) -> Move:
    """The move that clears most at once."""
    values = {}
    for move in moves_on(board):
        values[move] = POINTS_PER_CELL * len(find_matches(board.swapped(*move)))
    return best_of(values)


def lookahead(board: Board) -> Move:
    """The move whose sure cascade, plus half of the best move after it, scores most."""
    values = {}
    for move in moves_on(board):
        outcome = sure_outcome(board, move)
        replies = [sure_outcome(outcome.board, reply).score for reply in legal_moves(outcome.board)]
        values[move] = outcome.score + max(replies, default=0) // 2  # refills may spoil the reply
    return best_of(values)


def monte_carlo(board: Board, samples: int = 12) -> Move:
    """The move that scores most on average, over refills that the bot makes up."""
    new_tile = random_tiles(kinds_on(board), dice_for(board))
    values = {}
    for move in moves_on(board):
        scores = [settle(board.swapped(*move), new_tile).score for _ in range(samples)]
        values[move] = round(sum(scores) / samples)
    return best_of(values)


def sure_outcome(board: Board, move: Move) -> Cascade:
    """The cascade if nothing dropped in."""
    return settle(board.swapped(*move), no_tiles)


def moves_on(board: Board) -> list[Move]:
    """The legal moves. A bot needs at least one."""
    moves = legal_moves(as_board(board))
    if not moves:
        raise IllegalMove("This board has no legal move to choose. Check gk.legal_moves(board) first.")
    return moves


def best_of(values: dict[Move, int]) -> Move:
    """The move with the highest value; of equals, the first."""
    return max(values, key=lambda move: values[move])


def dice_for(board: Board) -> Random:
    """Randomness drawn from the board itself, so that a bot needs no seed and a game can be replayed."""
    return stream(0, "bot", as_board(board).to_text())


BOTS: dict[str, Bot] = {
    "random": random,
    "greedy": greedy,
    "lookahead": lookahead,
    "monte_carlo": monte_carlo,
}
