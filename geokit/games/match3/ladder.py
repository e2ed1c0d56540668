"""The match-3 menu: levels and puzzles. benchmarks/levels.py is the simulation that the levels' targets come from."""

from typing import Any, NamedTuple

from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import USUAL_SIDE, Match3
from geokit.match3.board import Board


class Level(NamedTuple):
    kinds: int
    max_moves: int
    target: int
    specials: bool = False


LEVELS = {
    "Level 1": Level(5, 12, 600),
    "Level 2": Level(5, 15, 1000),
    "Level 3": Level(5, 15, 1400, specials=True),
    "Level 4": Level(6, 15, 950),
    "Level 5": Level(5, 15, 1600),
    "Level 6": Level(6, 20, 1700, specials=True),
    "Level 7": Level(6, 20, 1550),
    "Level 8": Level(5, 15, 2600, specials=True),
}
# A board, its moves, and its target; with no target, the board is to be cleared.
PUZZLES = {
    "Puzzle 1": ("...../...../...../.AB../BBAA.", 1, None),
    "Puzzle 2": ("CA.../BA.../CC.../ACC../CBB..", 2, None),
    "Puzzle 3": ("CBCCA/DAABD/ADBAC/BACBB/AACDB", 2, 110),
    "Puzzle 4": ("....../...A../...BA./BD.DB./DB.BD./BD.BAD", 3, None),
    "Puzzle 5": ("AAEEDB/DBEACC/CBCEDC/DCBCCB/DEBBED/BEDABE", 3, 150),
    "Puzzle 6": ("....D../....E../...EDE./...ADA./...ABA./..ADEBB/..EDDAE", 4, None),
}
ENDLESS, OTHER = "Endless", "This game"
NO_LIMITS = {"max_moves": None, "target": None}


def options_for(level: str) -> dict[str, Any]:
    """Match3's arguments for a level."""
    return {"rows": USUAL_SIDE, "cols": USUAL_SIDE, **LEVELS[level]._asdict()}


def title_of(game: Match3) -> str:
    """The entry of the menu whose rules this game has."""
    limits = game.max_moves, game.target
    if isinstance(game, Puzzle):
        puzzle = game._history[0].board.to_text().replace("\n", "/"), *limits
        return next((title for title in PUZZLES if PUZZLES[title] == puzzle), OTHER)
    for title, level in LEVELS.items():
        if game.board.shape == (USUAL_SIDE, USUAL_SIDE) and level == (game.kinds, *limits, game._specials):
            return title
    return OTHER if any(limits) else ENDLESS


def title_after(game: Match3) -> str | None:
    """The level or puzzle that winning this game leads to."""
    kind, _, number = title_of(game).partition(" ")
    following = f"{kind} {int(number) + 1}" if number.isdigit() else None
    return following if game.status == "won" and following in LEVELS | PUZZLES else None


def game_titled(title: str, game: Match3) -> Match3:
    """A new game from the menu. A level takes over any functions of the student's that this game runs on."""
    if title in PUZZLES:
        text, max_moves, target = PUZZLES[title]
        return Puzzle(Board.from_text(text), max_moves, target)
    changes = NO_LIMITS if title == ENDLESS else options_for(title)
    return Match3(**changes) if isinstance(game, Puzzle) else new_deal(game, **changes)


def new_deal(game: Match3, **changes: Any) -> Match3:
    """A game under the same rules, but for the changes. For a puzzle, the same one again."""
    if isinstance(game, Puzzle):
        return Puzzle(game._history[0].board, game.max_moves or 1, game.target, seed=game.seed)
    rows, cols = game.board.shape
    same: dict[str, Any] = {"rows": rows, "cols": cols, "kinds": game.kinds, "specials": game._specials}
    if not (changes and title_of(game) in LEVELS):  # a level's limits suit only its own size and kinds
        same |= {"max_moves": game.max_moves, "target": game.target}
    return Match3(**same | game._own | changes)
