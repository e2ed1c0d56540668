"""Where the core meets the screen. Widgets and matplotlib are imported only once something is shown."""

from __future__ import annotations

import sys
from base64 import b64encode
from collections.abc import Callable
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING, Any

from geokit.canvas.theme import theme_now
from geokit.core.api.solve import SOLVERS, check_fits
from geokit.core.arguments import brief, function_of, number_between, one_of
from geokit.core.errors import GeokitError, WrongType
from geokit.games.match3.game import Match3
from geokit.games.maze.game import MazeGame
from geokit.match3.board import Board
from geokit.maze.grid import Maze

if TYPE_CHECKING:
    from geokit.classroom.checker.verdict import Verdict
    from geokit.games.experiments.tournament import Tournament
    from geokit.player.race import Race
    from geokit.player.run import Run


def play(
    game: Match3 | MazeGame | Board | Maze,
    bot: str | Callable[..., Any] | None = None,
    speed: float | None = None,
    *,
    project: Callable[..., Any] | None = None,
    keep: str | None = None,
) -> Any:
    """The widget for a game, or for a new game on a board or maze. A `bot` plays it at `speed`.

    A match-3 bot is `bot(board)`. In a maze it is any search, `bot(maze, here, crystal)`.
    `project(cell, width, height)` is a function of your own that places a maze's tiles on the screen.
    With `keep`, a name, the game is saved beside the notebook as it goes, and picked up again next time.
    """
    from geokit.canvas.window import Window
    from geokit.games.match3.panel import Match3Panel
    from geokit.games.maze.panel import MazePanel

    speed = None if speed is None else number_between("speed", speed, 0.1, 64)
    game = Match3(game) if isinstance(game, Board) else MazeGame(game) if isinstance(game, Maze) else game
    project = None if project is None else function_of("project", project, "project(cell, width, height)")
    if isinstance(game, Match3):
        if project:
            raise GeokitError("project= is for a maze: gk.play(gk.MazeGame(), project=project).")
        return Window(_kept(Match3Panel(game, bot, speed), keep), "<The Geometrician>")
    if isinstance(game, MazeGame):
        pilot = bot if bot is None or callable(bot) else SOLVERS[one_of("bot", bot, SOLVERS)]
        if pilot:
            check_fits(game.maze, pilot)
        return Window(_kept(MazePanel(game, pilot, speed, project), keep), "<The maze game>")
    raise WrongType(f"game must be a game, such as gk.Match3() or gk.MazeGame(), not {brief(game)}.")


def edit(world: Maze | Board, *, keep: str | None = None) -> Any:
    """An editor on a copy of a maze or a board. What has been painted is the widget's `.maze` or `.board`.

    With `keep`, a name, the work is saved beside the notebook as it changes, and picked up again next time.
    """
    from geokit.games.editor import EditorWindow
    from geokit.games.match3.editor import BoardEditor
    from geokit.games.maze.editor import MazeEditor

    if not isinstance(world, Maze | Board):
        raise WrongType(f"world must be a maze or a board, such as gk.generate(8, 12), not {brief(world)}.")
    return EditorWindow(_kept(MazeEditor(world) if isinstance(world, Maze) else BoardEditor(world), keep))


def _kept(panel: Any, name: str | None) -> Any:
    from geokit.files.kept import KeptFile
    from geokit.games.keeper import Keeper

    try:
        if name is not None:
            Keeper(panel, KeptFile(name))
    except GeokitError:
        panel.close()
        raise
    return panel


def _show_tournament(result: Tournament) -> Any:
    from matplotlib.figure import Figure

    from geokit import plot
    from geokit.canvas.html import table_html

    figure, png = Figure((6, 0.9 + 0.45 * len(result.scores)), layout="constrained"), BytesIO()
    plot.tournament(result, figure.add_subplot())
    figure.savefig(png, dpi=96, metadata={"Software": None})
    rows = [
        [row.bot, f"{row.mean:,.0f}", f"{row.low:,.0f} to {row.high:,.0f}", str(row.forfeits)]
        for row in result.table
    ]
    reasons = {forfeit.bot: forfeit.reason for forfeit in reversed(result.forfeits)}
    notes = "".join(
        f"<p>{escape(bot)} first forfeited because of this: {escape(reason)}</p>"
        for bot, reason in reasons.items()
    )
    picture = f'<img alt="The table as a bar chart" src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">'
    return {
        "text/html": table_html(["Bot", "Points a game", "95% interval", "Forfeits"], rows) + notes + picture
    }


def _show_world(world: Board | Maze) -> Any:
    from geokit.canvas.inline import img_of
    from geokit.canvas.pictures import picture_of

    description = "A {}×{} {}".format(*world.shape, type(world).__name__.lower())
    return {"text/html": img_of(picture_of(world, theme=theme_now()), description)}


def _show_run(run: Run) -> Any:
    from geokit.canvas.window import Window
    from geokit.player.widget import Player

    return Window(Player(run), repr(run))._repr_mimebundle_()


def _show_verdict(verdict: Verdict) -> Any:
    from geokit.classroom.checker.report import show_verdict

    return show_verdict(verdict)


def _show_race(race: Race) -> Any:
    from geokit.canvas.window import Window
    from geokit.player.race_widget import RacePanel

    return Window(RacePanel(race), repr(race))._repr_mimebundle_()


SHOWN: dict[str, Callable[[Any], Any]] = {  # by name, so that none of them has to be imported yet
    "geokit.match3.board.Board": _show_world,
    "geokit.maze.grid.Maze": _show_world,
    "geokit.player.run.Run": _show_run,
    "geokit.player.race.Race": _show_race,
    "geokit.classroom.checker.verdict.Verdict": _show_verdict,
    "geokit.games.experiments.tournament.Tournament": _show_tournament,
}


def teach_ipython() -> None:
    """In a notebook, let these things show themselves as a cell's last value."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and shell:
        for kind, show in SHOWN.items():
            shell.display_formatter.mimebundle_formatter.for_type(kind, show)
