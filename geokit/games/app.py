"""Both games and a gallery of generators, for `geokit play`."""

import ipywidgets as ui

from geokit.canvas.controls import show, toolbar
from geokit.canvas.panel import Panel
from geokit.canvas.window import Window
from geokit.core.api.generate import GENERATORS
from geokit.games.keeper import Keeper, KeptInBrowser
from geokit.games.match3.ladder import options_for
from geokit.games.match3.panel import Match3Panel
from geokit.games.match3.rules import Match3
from geokit.games.maze.panel import MazePanel
from geokit.games.maze.rules import MazeGame
from geokit.maze.grid import Maze
from geokit.player.run import Run
from geokit.player.watch import watch
from geokit.player.widget import Player

TITLES = {
    "aldous_broder": "Aldous–Broder",
    "division": "Recursive division",
    "tunneler": "Tunneler (the game's)",
}
TITLES |= {name: f"{name.title()}'s algorithm" for name in ("prim", "kruskal", "wilson", "eller")}


def title_of(generator: str) -> str:
    return TITLES.get(generator, generator.replace("_", " ").capitalize())


class Gallery(Player):
    def __init__(self) -> None:
        super().__init__(_carving("backtracker"))
        show(self.side, False)
        self.position = self.stops[-1]
        self.box.style["width"] = f"{self.stage.page_width + 2}px"
        self.generator = self.menu("Generator", [(title_of(name), name) for name in GENERATORS], self.carve)
        self.box.children = [toolbar([self.generator, self.button("Carve", self.carve)]), *self.box.children]

    def carve(self, _: object = None) -> None:
        self.load(_carving(self.generator.value))
        self.seek(0)
        self.toggle_play()


def _carving(name: str) -> Run:
    return watch(name, Maze(*((21, 23) if name in ("tunneler", "caves") else (9, 10))))


def app() -> ui.Widget:
    panels: dict[str, Panel] = {
        "The Geometrician": Match3Panel(Match3(**options_for(1))),
        "The maze": MazePanel(MazeGame()),
        "Maze gallery": Gallery(),
    }
    for title in "The Geometrician", "The maze":
        Keeper(panels[title], KeptInBrowser(panels[title], title))
    windows = [Window(panel, title, preface=f"<h2>{title}</h2>") for title, panel in panels.items()]
    for window in windows:
        window.layout.margin = "0 10px 20px"
    layout = {"flex_flow": "row wrap", "justify_content": "center", "align_items": "flex-start"}
    return ui.HBox(windows, layout=layout)
