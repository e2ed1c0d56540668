"""`gk.Match3`: the checks on its arguments, and the size that the settings give."""

from collections.abc import Callable
from typing import Any

from geokit.core.api.boards import as_board, rules_with
from geokit.core.arguments import instance_of, whole_number
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.core.seeds import choose_seed
from geokit.core.settings import current
from geokit.games.match3.rules import MIN_SIDE, USUAL_SIDE, Match3Rules, Terms
from geokit.match3.board import Board, kinds_on

USUAL_KINDS = 4


class Match3(Match3Rules):
    """The Geometrician, on a new board or on one that you give.

    Play is endless, unless `max_moves` or a `target` score is set. `specials` turns special tiles on.
    `find_matches` and `fall` are functions of your own, for the game to run on.
    """

    _min_side = MIN_SIDE

    def __init__(
        self,
        rows: int | Board | None = None,
        cols: int | None = None,
        kinds: int | None = None,
        seed: int | None = None,
        *,
        specials: bool = False,
        max_moves: int | None = None,
        target: int | None = None,
        find_matches: Callable[[Board], Any] | None = None,
        fall: Callable[[Board], Any] | None = None,
    ) -> None:
        given, fewest_kinds, usual_kinds = None, MIN_KINDS, USUAL_KINDS
        if rows is cols is kinds is seed is None:  # never with a seed: that must give everyone one game
            settings = current()
            rows, cols = settings.rows, settings.cols
        elif isinstance(rows, Board | list | tuple):
            given = as_board(rows)
            if cols is not None:
                raise GeokitError("Give a board or a size, not both: gk.Match3(board) or gk.Match3(8, 8).")
            rows, cols = given.shape
            fewest_kinds = usual_kinds = kinds_on(given)
        rows, cols = (
            whole_number(name, USUAL_SIDE if side is None else side, self._min_side, MAX_BOARD_SIDE)
            for name, side in [("A game's rows", rows), ("A game's cols", cols)]
        )
        terms = Terms(
            whole_number("kinds", usual_kinds if kinds is None else kinds, fewest_kinds, MAX_KINDS),
            None if max_moves is None else whole_number("max_moves", max_moves, 1),
            None if target is None else whole_number("target", target, 1),
            instance_of(bool, specials, "specials=True"),
            rows,
            cols,
        )
        self._own: dict[str, Any] = {"find_matches": find_matches, "fall": fall}
        super().__init__(terms, choose_seed(seed), rules_with(**self._own), given)
