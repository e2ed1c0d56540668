"""Painting a board while its matches show."""

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.controls import Button, Menu
from geokit.canvas.html import stat
from geokit.canvas.pictures import board_shapes
from geokit.canvas.scene import Scene
from geokit.canvas.theme import NIGHT, SKY
from geokit.core.arguments import Cell, counted, instance_of
from geokit.games.editor import Editor
from geokit.games.match3.game import Match3
from geokit.games.match3.panel import Match3Panel
from geokit.games.player_link import player_button, player_for
from geokit.match3.board import Board
from geokit.match3.matching import find_matches, legal_moves

BRUSHES = {look.name.title(): kind for kind, look in tiles.KINDS.items()} | {"Empty": 0}


class BoardEditor(Editor[Board]):
    def __init__(self, board: Board) -> None:
        super().__init__(board, list(BRUSHES), (".txt", ".csv", ".json", ".png", ".svg", ".pdf"))
        self.refills = Menu("Refills", [("No refills", False), ("Refills", True)])
        self.refills.classes.add("gk-right")
        play = Button("Play", lambda: self.open_panel(Match3Panel(Match3(self.world))))
        actions = [
            *self.file_controls,
            self.refills,
            play,
            player_button("Step through", self.step_through, "gk-primary"),
        ]
        self.head.children = [self.stats, self.undo_button]
        self.lay_out(self.stage.canvas, list(self.brushes.values()), actions)

    def accepted(self, world: object) -> Board:
        return instance_of(Board, world, "the one here", "This cell")

    def step_through(self) -> None:
        self.open_panel(player_for("cascade", self.world, refill=self.refills.value))

    def painted(self, cell: Cell, offset: np.ndarray) -> Board:
        kinds = self.world.to_numpy()
        kinds[cell] = BRUSHES[self.brush]
        return Board(kinds.tolist())

    def render(self, now: float) -> tuple[Scene, bool]:
        board = self.world
        if matches := find_matches(board):
            found = f"{counted(len(matches), 'cell')} will clear."
        else:
            found = f"No match, and {counted(len(legal_moves(board)), 'legal move')}."
        statistic = stat("Matched cells", len(matches))
        return self.finish(NIGHT, [*board_shapes(board, self.view, matches)], SKY, statistic, found)
