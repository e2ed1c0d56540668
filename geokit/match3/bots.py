"""Bots: plain functions from a board to a move. They cannot see the refills."""

from collections.abc import Callable, Iterable
from random import Random

from geokit.core.errors import IllegalMove
from geokit.core.progress import progress
from geokit.core.seeds import stream
from geokit.match3.board import Board, kinds_on
from geokit.match3.cascade import USUAL, Cascade, Rules, settle
from geokit.match3.gravity import no_tiles, random_tiles
from geokit.match3.matching import EMPTY, Move, legal_moves, swaps
from geokit.match3.rounds import POINTS_PER_CELL

__all__ = ["greedy", "lookahead", "monte_carlo", "random"]

Bot = Callable[[Board], Move]


def random(board: Board, rules: Rules = USUAL) -> Move:
    """Any legal move."""
    moves = moves_on(board, rules)
    return dice_for(board).choice(moves)


def greedy(board: Board, rules: Rules = USUAL) -> Move:
    """The move that clears most at once."""
    values = {}
    for move in progress(moves_on(board, rules), "Moves"):
        values[move] = POINTS_PER_CELL * len(rules.find_matches(board.swapped(*move)))
    return best_of(values)


def lookahead(board: Board, rules: Rules = USUAL) -> Move:
    """The move whose sure cascade, plus half of the best move after it, scores most."""
    values = {}
    for move in progress(moves_on(board, rules), "Moves"):
        outcome = sure_outcome(board, move, rules)
        after = outcome.board
        replies = allowed(after, rules)
        scores = [sure_outcome(after, reply, rules).score for reply in replies]
        # The reply counts for half, since refills may spoil it.
        values[move] = outcome.score + max(scores, default=0) // 2
    return best_of(values)


def monte_carlo(board: Board, samples: int = 12, rules: Rules = USUAL) -> Move:
    """The move that scores most on average, over refills that the bot makes up."""
    new_tile = random_tiles(kinds_on(board), dice_for(board))
    values = {}
    for move in progress(moves_on(board, rules), "Moves"):
        swapped = board.swapped(*move)
        scores = [settle(swapped, new_tile, rules).score for _ in range(samples)]
        values[move] = round(sum(scores) / samples)
    return best_of(values)


def sure_outcome(board: Board, move: Move, rules: Rules = USUAL) -> Cascade:
    """The cascade if nothing dropped in."""
    return settle(board.swapped(*move), no_tiles, rules)


def allowed(board: Board, rules: Rules) -> Iterable[Move]:
    """The legal moves. Under other rules, the only way to know is to try each swap."""
    if rules.find_matches is USUAL.find_matches:
        return legal_moves(board)

    def makes_match(move: Move) -> bool:
        a, b = move
        are_tiles = EMPTY not in (board[a], board[b])
        return are_tiles and bool(rules.find_matches(board.swapped(a, b)))

    return filter(makes_match, progress(swaps(*board.shape), "Swaps"))


def moves_on(board: Board, rules: Rules) -> list[Move]:
    """The legal moves. A bot needs at least one."""
    moves = list(allowed(board, rules))
    if not moves:
        raise IllegalMove(
            "This board has no legal move to choose. Check gk.legal_moves(board) first."
        )
    return moves


def best_of(values: dict[Move, int]) -> Move:
    """The move with the highest value; of equals, the first."""
    return max(values, key=lambda move: values[move])


def dice_for(board: Board) -> Random:
    """Randomness drawn from the board, so that a game can be replayed with no seed."""
    return stream(0, "bot", board.to_text())


BOTS: dict[str, Bot] = {
    "random": random,
    "greedy": greedy,
    "lookahead": lookahead,
    "monte_carlo": monte_carlo,
}
