"""Teach grid algorithms in Jupyter with a match-3 and an isometric maze.

The names in `__all__` are the public API. The modules under them are for reading, and may move.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geokit.display import edit, play, teach_ipython
from geokit.errors import GeokitError, IllegalMove
from geokit.match3 import bots
from geokit.match3.board import Board
from geokit.match3.game import Match3, cascade
from geokit.match3.gravity import fall
from geokit.match3.matching import find_matches, legal_moves
from geokit.match3.rounds import Cascade
from geokit.maze.game import MazeGame
from geokit.maze.generate import generate
from geokit.maze.grid import Maze
from geokit.maze.metrics import metrics
from geokit.maze.solve import Route, distances, flood_fill, solve
from geokit.maze.tour import tour
from geokit.settings import configure

if TYPE_CHECKING:
    from geokit.checks.check import check, exercise
    from geokit.checks.verdict import Verdict
    from geokit.files import load, save
    from geokit.match3.puzzle import Puzzle
    from geokit.match3.simulate import simulate
    from geokit.match3.tournament import tournament
    from geokit.trace.race import race
    from geokit.trace.run import Run
    from geokit.trace.watch import watch

# These are imported when first asked for, which keeps `import geokit` quick.
_LATER = {
    "check": "geokit.checks.check",
    "exercise": "geokit.checks.check",
    "Verdict": "geokit.checks.verdict",
    "load": "geokit.files",
    "save": "geokit.files",
    "Puzzle": "geokit.match3.puzzle",
    "simulate": "geokit.match3.simulate",
    "tournament": "geokit.match3.tournament",
    "race": "geokit.trace.race",
    "Run": "geokit.trace.run",
    "watch": "geokit.trace.watch",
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
