"""Teach grid algorithms in Jupyter with a match-3 and an isometric maze.

The names in `__all__` are the public API. The modules under them are for reading, and may move.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geokit.core.api import bots
from geokit.core.api.boards import cascade, fall, find_matches, legal_moves
from geokit.core.api.generate import generate
from geokit.core.api.solve import Route, distances, flood_fill, solve
from geokit.core.api.tour import tour
from geokit.core.errors import GeokitError, IllegalMove
from geokit.core.settings import configure
from geokit.display import edit, play, teach_ipython
from geokit.games.experiments.metrics import metrics
from geokit.games.match3.game import Match3
from geokit.games.maze.game import MazeGame
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.maze.grid import Maze

if TYPE_CHECKING:
    from geokit.classroom.checker.check import check, exercise
    from geokit.classroom.checker.verdict import Verdict
    from geokit.files.formats import load, save
    from geokit.games.experiments.simulate import simulate
    from geokit.games.experiments.tournament import tournament
    from geokit.games.match3.puzzle import Puzzle
    from geokit.player.race import race
    from geokit.player.run import Run
    from geokit.player.watch import watch

# These are imported when first asked for, which keeps `import geokit` quick.
_LATER = {
    "check": "geokit.classroom.checker.check",
    "exercise": "geokit.classroom.checker.check",
    "Verdict": "geokit.classroom.checker.verdict",
    "load": "geokit.files.formats",
    "save": "geokit.files.formats",
    "Puzzle": "geokit.games.match3.puzzle",
    "simulate": "geokit.games.experiments.simulate",
    "tournament": "geokit.games.experiments.tournament",
    "race": "geokit.player.race",
    "Run": "geokit.player.run",
    "watch": "geokit.player.watch",
}

__version__ = "0.1.0"
__all__ = [
    "Board",
    "Cascade",
    "GeokitError",
    "IllegalMove",
    "Match3",
    "Maze",
    "MazeGame",
    "Puzzle",
    "Route",
    "Run",
    "Verdict",
    "bots",
    "cascade",
    "check",
    "configure",
    "distances",
    "edit",
    "exercise",
    "fall",
    "find_matches",
    "flood_fill",
    "generate",
    "legal_moves",
    "load",
    "metrics",
    "play",
    "race",
    "save",
    "simulate",
    "solve",
    "tour",
    "tournament",
    "watch",
]


def __getattr__(name: str) -> Any:
    if name == "plot":
        return import_module("geokit.plot")
    if name in _LATER:
        return getattr(import_module(_LATER[name]), name)
    raise AttributeError(f"module 'geokit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "plot"]


teach_ipython()
