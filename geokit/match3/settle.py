"""The cascade. The player reads out each `#:` comment as its line runs."""

from collections.abc import Iterator

from geokit.errors import GeokitError
from geokit.match3.board import Board
from geokit.match3.gravity import clear, fall, refill
from geokit.match3.matching import find_runs
from geokit.match3.rounds import Cascade, Round

POINTS_PER_CELL = 10
MAX_ROUNDS = 10_000


def settle(board: Board, supply: Iterator[int], max_rounds: int = MAX_ROUNDS) -> Cascade:
    """Clear, fall and refill until the board is still."""
    rounds: list[Round] = []
    score = 0
    while runs := find_runs(board):  #: find: Look along every row and column: {runs:run} of three or more.
        if len(rounds) == max_rounds:
            raise runaway(max_rounds)
        before = board
        marked = set().union(*runs)  #: mark: Mark {marked:cell}. A cell where runs cross counts once.
        board = clear(board, marked)
        board = fall(board)  #: fall: No tile is above a gap, so none falls.
        board = refill(board, supply)  #: refill: There are no refills, so the gaps stay.
        points = POINTS_PER_CELL * len(marked)
        score += points  #: score: Score {points} points for {marked:cell}, which makes {score} so far.
        rounds.append(Round(before, board, points))
    return Cascade(tuple(rounds), board)


def runaway(max_rounds: int) -> GeokitError:
    return GeokitError(
        f"The board still has matches after {max_rounds:,} rounds. Raise max_rounds, or use more kinds: "
        "with fewer than three, a cascade may never end."
    )
