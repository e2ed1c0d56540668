"""Bots: plain functions from a board to a move. They are given no game, so they cannot see its refills.

The player reads out each `#:` comment as its line runs.
"""

from collections.abc import Callable

from geokit.match3.board import Board, Move
from geokit.match3.gravity import random_tiles
from geokit.match3.matching import find_matches, kinds_on, legal_moves
from geokit.match3.outcomes import best_of, dice_for, moves_on, sure_outcome
from geokit.match3.settle import POINTS_PER_CELL, settle

__all__ = ["greedy", "lookahead", "monte_carlo", "random"]

Bot = Callable[[Board], Move]


def random(board: Board) -> Move:
    """Any legal move."""
    moves = moves_on(board)  #: weigh: There are {moves:legal move}. Pick one at random.
    return dice_for(board).choice(moves)


def greedy(board: Board) -> Move:
    """The move that clears most at once."""
    values = {}
    for move in moves_on(board):
        value = POINTS_PER_CELL * len(find_matches(board.swapped(*move)))
        values[move] = value  #: weigh: Swapping {move} scores {value} at once.
    return best_of(values)


def lookahead(board: Board) -> Move:
    """The move whose sure cascade, plus half of the best move after it, scores most."""
    values = {}
    for move in moves_on(board):
        outcome = sure_outcome(board, move)
        replies = [sure_outcome(outcome.board, reply).score for reply in legal_moves(outcome.board)]
        value = outcome.score + max(replies, default=0) // 2  # refills may spoil the reply
        values[move] = value  #: weigh: Swapping {move} is worth {value}, counting the move after it.
    return best_of(values)


def monte_carlo(board: Board, samples: int = 12) -> Move:
    """The move that scores most on average, over refills that the bot makes up."""
    supply = random_tiles(kinds_on(board), dice_for(board))
    values = {}
    for move in moves_on(board):
        scores = [settle(board.swapped(*move), supply).score for _ in range(samples)]
        value = round(sum(scores) / samples)
        values[move] = value  #: weigh: Swapping {move} averages {value} over {scores:made-up refill}.
    return best_of(values)


BOTS: dict[str, Bot] = {
    "random": random,
    "greedy": greedy,
    "lookahead": lookahead,
    "monte_carlo": monte_carlo,
}
