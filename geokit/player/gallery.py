"""The gallery of maze generators that `geokit play` shows beside the games."""

from geokit.canvas.controls import Button, Menu, show, toolbar
from geokit.core.api.generate import GENERATORS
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
        self.generator = Menu("Generator", [(title_of(name), name) for name in GENERATORS], self.carve)
        self.box.children = [toolbar([self.generator, Button("Carve", self.carve)]), *self.box.children]

    def carve(self, _: object = None) -> None:
        self.load(_carving(self.generator.value))
        self.seek(0)
        self.toggle_play()


def _carving(name: str) -> Run:
    carves_tiles = name in ("tunneler", "caves")
    return watch(name, Maze(21, 23) if carves_tiles else Maze(9, 10))
