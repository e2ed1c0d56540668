"""A match-3 `Board`."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from geokit.core.api.boards import as_board, cascade, cascade_arguments, fall, find_matches, legal_moves
from geokit.games.match3.specials import SpecialRound, Specials
from geokit.match3.board import Board
from geokit.match3.bots import BOTS
from geokit.match3.cascade import Cascade, settle
from geokit.match3.rounds import Round
from geokit.player.job import Job
from geokit.player.recorder.history import Form

BUILT_INS: dict[str, Callable[..., Any]] = {
    "cascade": cascade,
    "find_matches": find_matches,
    "legal_moves": legal_moves,
    "fall": fall,
    **BOTS,
}


def prepare(job: Job) -> None:
    """Go past a built-in's checks, to the plain function behind them."""
    given = job.arguments
    if job.function is cascade:
        job.call(settle, *cascade_arguments(given.pop("board", None), given.pop("seed", job.seed), **given))
    elif job.function in BUILT_INS.values():
        job.call(inspect.unwrap(job.function), **given | {"board": as_board(given.get("board"))})


def replay(job: Job, finished: Cascade) -> None:
    """Run a finished cascade again, on its own rules and with the very tiles that it was given."""
    new_tiles = iter([kind for played in finished.rounds for kind in played.new_tiles.values()])
    first, rules = finished.rounds[0] if finished.rounds else None, finished._rules
    if isinstance(first, SpecialRound):
        rules = Specials(first.powers_before, first.move, rules).rules
        job.homes.add(Specials.fall.__code__.co_filename)
    job.call(settle, first.before if first else finished.board, partial(next, new_tiles, 0), rules)
    job.replayed = finished


CONSTANT = Form(lambda live: [], lambda live, parts: live, reads=set(dir(Board)), noted={"__getitem__"})
FORMS = {f"{kind.__module__}.{kind.__name__}": CONSTANT for kind in (Board, Round, Cascade)}
