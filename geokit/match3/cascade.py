"""The cascade: one rule, repeated until nothing changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from geokit.core.arguments import Cell, counted
from geokit.core.errors import Runaway
from geokit.match3 import gravity, matching
from geokit.match3.board import Board
from geokit.match3.gravity import Supply, refill
from geokit.match3.rounds import Round

MAX_ROUNDS = 10_000


class Rules(NamedTuple):
    """The steps of a round. A variant of the game passes in other functions."""

    find_matches: Callable[[Board], set[Cell]]
    clear: Callable[[Board, set[Cell]], Board]
    fall: Callable[[Board], Board]


USUAL = Rules(matching.find_matches, gravity.clear, gravity.fall)


@dataclass(frozen=True, slots=True, repr=False)
class Cascade:
    """Every round from a board with matches to a still one."""

    rounds: tuple[Round, ...]
    board: Board
    seed: int | None = None
    _rules: Rules = field(default=USUAL, compare=False)  # for the player to run again

    @property
    def score(self) -> int:
        return sum(played.points for played in self.rounds)

    def __repr__(self) -> str:
        rounds = counted(len(self.rounds), "round")
        return f"<Cascade of {rounds} for {self.score:,} points>"


def settle(
    board: Board, new_tile: Supply, rules: Rules = USUAL, most: int = MAX_ROUNDS
) -> Cascade:
    """Clear, fall and refill until the board is still."""
    rounds: list[Round] = []
    matches = rules.find_matches(board)
    while matches:
        if len(rounds) == most:
            raise Runaway(most)
        gapped = rules.clear(board, matches)
        fallen = rules.fall(gapped)
        filled = refill(fallen, new_tile)
        rounds.append(Round(board, frozenset(matches), gapped, fallen, filled))
        board = filled
        matches = rules.find_matches(board)
    return Cascade(tuple(rounds), board, None, rules)
