"""The built-in bots, for a board or for plain rows, and under a student's rules."""

from collections.abc import Callable
from functools import wraps
from inspect import signature, unwrap
from typing import Any

from geokit.core.api.boards import as_board, rules_with
from geokit.core.arguments import Cell, whole_number
from geokit.match3 import bots
from geokit.match3.board import Board
from geokit.match3.bots import Bot
from geokit.match3.cascade import USUAL, Rules
from geokit.match3.matching import Move

__all__ = ["greedy", "lookahead", "monte_carlo", "random"]

MAX_SAMPLES = 100_000


def _standing_for(bot: Callable[..., Move], checked: Callable[..., Move]) -> Callable[..., Move]:
    """`help` shows the checked function's arguments, and `watch` runs the plain one."""
    vars(checked)["__signature__"] = signature(checked)
    wraps(bot)(checked).__module__ = __name__  # where pickle will look for it
    return checked


def _checked(bot: Callable[..., Move]) -> Callable[..., Move]:
    def checked(board: Board, *, find_matches: Any = None, fall: Any = None) -> Move:
        return bot(as_board(board), rules=_for_gaps(rules_with(find_matches=find_matches, fall=fall)))

    return _standing_for(bot, checked)


def _monte_carlo(board: Board, samples: int = 12, *, find_matches: Any = None, fall: Any = None) -> Move:
    rules = _for_gaps(rules_with(find_matches=find_matches, fall=fall))
    return bots.monte_carlo(as_board(board), whole_number("samples", samples, 1, MAX_SAMPLES), rules)


random, greedy, lookahead = _checked(bots.random), _checked(bots.greedy), _checked(bots.lookahead)
monte_carlo = _standing_for(bots.monte_carlo, _monte_carlo)
BOTS: dict[str, Bot] = {bot.__name__: bot for bot in (random, greedy, lookahead, monte_carlo)}


def following(bot: Bot, rules: Rules) -> Bot:
    """A built-in bot as it plays under a game's rules. Any other bot is left as it is."""
    if rules == USUAL or bot not in BOTS.values():
        return bot
    plain: Callable[..., Move] = unwrap(bot)
    return wraps(plain)(lambda board: plain(board, rules=_for_gaps(rules)))


def _for_gaps(rules: Rules) -> Rules:
    """A bot imagines boards with gaps, which a game never shows its find_matches. Gaps are no match."""

    def find_matches(board: Board) -> set[Cell]:
        return {cell for cell in rules.find_matches(board) if board[cell]}

    return rules if rules.find_matches is USUAL.find_matches else rules._replace(find_matches=find_matches)
