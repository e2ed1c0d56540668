"""Where the core meets the screen. Widgets and matplotlib are imported only once something is shown."""

import sys
from collections.abc import Callable
from typing import Any

from geokit.errors import GeokitError
from geokit.inputs import brief, number_between, one_of
from geokit.match3.board import Board
from geokit.match3.game import Match3
from geokit.maze.game import MazeGame
from geokit.maze.grid import Maze
from geokit.maze.solve import SOLVERS
from geokit.trace.race import Race
from geokit.trace.run import Run, recording_of


def play(
    game: Match3 | MazeGame | Board | Maze, bot: str | Callable[..., Any] | None = None, speed: float = 1
) -> Any:
    """The widget for a game, or for a new game on a board or maze. A `bot` plays it at `speed`.

    A match-3 bot is `bot(board)`. In a maze it is any search, `bot(maze, here, crystal)`.
    """
    from geokit.widgets.match3_game import Match3Panel
    from geokit.widgets.maze_game import MazePanel
    from geokit.widgets.window import Window

    speed = number_between("speed", speed, 0.1, 64)
    game = Match3(game) if isinstance(game, Board) else MazeGame(game) if isinstance(game, Maze) else game
    if isinstance(game, Match3):
        return Window(Match3Panel(game, bot, speed), "<The Geometrician>")
    if isinstance(game, MazeGame):
        pilot = bot if bot is None or callable(bot) else SOLVERS[one_of("solver", bot, SOLVERS)]
        return Window(MazePanel(game, pilot, speed), "<The maze game>")
    raise GeokitError(f"play needs a game, such as gk.Match3() or gk.MazeGame(), not {brief(game)}.")


def _show_world(world: Board | Maze) -> dict[str, Any]:
    from geokit.draw.mpl import png_of
    from geokit.draw.pictures import picture_of

    return _sharp(png_of(picture_of(world), scale=2, small=True))


def _sharp(png: bytes) -> Any:
    """A picture drawn at twice the size, to be shown at half."""
    width = int.from_bytes(png[16:20]) // 2
    return {"image/png": png}, {"image/png": {"width": width}}


def _show_run(run: Run) -> Any:
    from geokit.widgets.player import Player
    from geokit.widgets.window import Window

    return Window(Player(recording_of(run)), repr(run))._repr_mimebundle_()


def _show_race(race: Race) -> Any:
    from geokit.widgets.race import RacePanel
    from geokit.widgets.window import Window

    return Window(RacePanel(race), repr(race))._repr_mimebundle_()


SHOWN: dict[type, Callable[[Any], Any]] = {
    Board: _show_world,
    Maze: _show_world,
    Run: _show_run,
    Race: _show_race,
}


def teach_ipython() -> None:
    """In a notebook, let these things show themselves as a cell's last value."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and shell:
        for kind, show in SHOWN.items():
            shell.display_formatter.mimebundle_formatter.for_type(kind, show)
