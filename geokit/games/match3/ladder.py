"""The match-3 menu: levels and puzzles. benchmarks/levels.py is the simulation that the levels' targets come from."""

from itertools import pairwise
from typing import Any

from geokit.games.match3.game import Match3
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import Terms
from geokit.match3.board import Board

# The kinds, the moves and the target.
LEVELS = {
    "Level 1": Terms(5, 12, 600),
    "Level 2": Terms(5, 15, 1000),
    "Level 3": Terms(5, 15, 1400, specials=True),
    "Level 4": Terms(6, 15, 950),
    "Level 5": Terms(5, 15, 1600),
    "Level 6": Terms(6, 20, 1700, specials=True),
    "Level 7": Terms(6, 20, 1550),
    "Level 8": Terms(5, 15, 2600, specials=True),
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
NEXT_TITLE = dict([*pairwise(LEVELS), *pairwise(PUZZLES)])
ENDLESS, OTHER = "Endless", "This game"
NO_LIMITS = {"max_moves": None, "target": None}


def title_of(game: Match3) -> str:
    """The entry of the menu whose rules this game has."""
    recipe: object = game._terms
    if isinstance(game, Puzzle):
        recipe = game._history[0].board.to_text().replace("\n", "/"), game.max_moves, game.target
    for title, entry in (LEVELS | PUZZLES).items():
        if entry == recipe:
            return title
    return OTHER if game.max_moves or game.target else ENDLESS


def title_after(game: Match3) -> str | None:
    """The level or puzzle that winning this game leads to."""
    return NEXT_TITLE.get(title_of(game)) if game.status == "won" else None


def game_titled(title: str, game: Match3) -> Match3:
    """A new game from the menu. A level takes over any functions of the student's that this game runs on."""
    if title in PUZZLES:
        text, max_moves, target = PUZZLES[title]
        return Puzzle(Board.from_text(text), max_moves, target)
    changes = NO_LIMITS if title == ENDLESS else LEVELS[title]._asdict()
    return Match3(**changes) if isinstance(game, Puzzle) else new_deal(game, **changes)


def new_deal(game: Match3, **changes: Any) -> Match3:
    """A game under the same rules, but for the changes. For a puzzle, the same one again."""
    if isinstance(game, Puzzle):
        return Puzzle(game._history[0].board, game.max_moves or 1, game.target, seed=game.seed)
    if changes and title_of(game) in LEVELS:  # a level's limits suit only its own size and kinds
        changes = NO_LIMITS | changes
    return Match3(**game._terms._asdict() | game._own | changes)
