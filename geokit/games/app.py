"""Both games and a gallery of generators, for `geokit play`."""

import ipywidgets as ui

from geokit.canvas.panel import Panel
from geokit.canvas.window import Window
from geokit.games.keeper import Keeper, KeptInBrowser
from geokit.games.match3.game import Match3
from geokit.games.match3.ladder import LEVELS
from geokit.games.match3.panel import Match3Panel
from geokit.games.maze.game import MazeGame
from geokit.games.maze.panel import MazePanel
from geokit.games.player_link import HAS_PLAYER


def app() -> ui.Widget:
    panels: dict[str, Panel] = {
        "The Geometrician": Match3Panel(Match3(**LEVELS["Level 1"]._asdict())),
        "The maze": MazePanel(MazeGame()),
    }
    for title, panel in panels.items():
        Keeper(panel, KeptInBrowser(panel, title))
    if HAS_PLAYER:
        from geokit.player.gallery import Gallery

        panels["Maze gallery"] = Gallery()
    windows = [Window(panel, title, preface=f"<h2>{title}</h2>") for title, panel in panels.items()]
    for window in windows:
        window.layout.margin = "0 10px 20px"
    layout = {"flex_flow": "row wrap", "justify_content": "center", "align_items": "flex-start"}
    return ui.HBox(windows, layout=layout)
