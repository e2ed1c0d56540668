"""The match-3 levels. benchmarks/levels.py is the simulation that their kinds and targets come from."""

from typing import Any, NamedTuple

from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import USUAL_SIDE, Match3


class Rung(NamedTuple):
    kinds: int
    max_moves: int
    target: int
    specials: bool = False


LEVELS = (
    Rung(5, 12, 600),
    Rung(5, 15, 1000),
    Rung(5, 15, 1400, specials=True),
    Rung(6, 15, 950),
    Rung(5, 15, 1600),
    Rung(6, 20, 1700, specials=True),
    Rung(6, 20, 1550),
    Rung(5, 15, 2600, specials=True),
)
ENDLESS = {"max_moves": None, "target": None}


def options_for(level: int) -> dict[str, Any]:
    """Match3's arguments for a level, counted from 1."""
    return {"rows": USUAL_SIDE, "cols": USUAL_SIDE, **LEVELS[level - 1]._asdict()}


def level_of(game: Match3) -> int | None:
    """The level whose rules a game has, if any."""
    rung = game.kinds, game.max_moves, game.target, game.specials is not None
    is_usual = game.board.shape == (USUAL_SIDE, USUAL_SIDE) and not isinstance(game, Puzzle)
    return LEVELS.index(rung) + 1 if is_usual and rung in LEVELS else None
