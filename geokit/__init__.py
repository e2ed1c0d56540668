"""Teach grid algorithms in Jupyter with a match-3 and an isometric maze.

The names in `__all__` are the public API. The modules under them are for reading, and may move.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geokit.base.errors import GeokitError, IllegalMove
from geokit.display import edit, play, teach_ipython
from geokit.edge import bots
from geokit.edge.boards import cascade, fall, find_matches, legal_moves
from geokit.edge.generate import generate
from geokit.edge.solve import Route, distances, flood_fill, solve
from geokit.edge.tour import tour
from geokit.experiments.metrics import metrics
from geokit.files.settings import configure, current
from geokit.games.match3 import Match3
from geokit.games.maze import MazeGame
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.maze.grid import Maze

if TYPE_CHECKING:
    from geokit.checks.check import check, exercise
    from geokit.checks.verdict import Verdict
    from geokit.experiments.simulate import simulate
    from geokit.experiments.tournament import tournament
    from geokit.files.formats import load, save
    from geokit.games.puzzle import Puzzle
    from geokit.watching.race import race
    from geokit.watching.run import Run
    from geokit.watching.watch import watch

# These are imported when first asked for, which keeps `import geokit` quick.
_LATER = {
    "check": "geokit.checks.check",
    "exercise": "geokit.checks.check",
    "Verdict": "geokit.checks.verdict",
    "load": "geokit.files.formats",
    "save": "geokit.files.formats",
    "Puzzle": "geokit.games.puzzle",
    "simulate": "geokit.experiments.simulate",
    "tournament": "geokit.experiments.tournament",
    "race": "geokit.watching.race",
    "Run": "geokit.watching.run",
    "watch": "geokit.watching.watch",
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


# The games know nothing of settings, so they are told here where their usual sizes come from.
Match3._usual_shape = staticmethod(lambda: (current().rows, current().cols))
MazeGame._usual_side = staticmethod(lambda: current().maze_size)
teach_ipython()
