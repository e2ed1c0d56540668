"""What the two games' panels share: a film to show next, a bot's turns, and files."""

from dataclasses import replace
from math import inf
from typing import Any, Generic, TypeVar

from geokit.base.inputs import instance_of
from geokit.draw.scene import Scene, Shot
from geokit.files import formats
from geokit.games.match3 import Match3
from geokit.games.maze import MazeGame
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.widgets.panel import Panel, sentence_html
from geokit.widgets.stage import Changes

Game = TypeVar("Game", Match3, MazeGame)


class GamePanel(Panel, Generic[Game]):
    """The game has already moved on when its film starts, so the film never holds up or loses any input."""

    def __init__(self, game: Game, speed: float | None, has_bot: bool, *stage: Any) -> None:
        super().__init__(*stage)
        self.game: Game = game
        self.speed, self.bot_is_on, self.bot_due = speed or self.settings.speed, has_bot, 0.0
        self.film: list[Shot] = []

    def at_rest(self) -> Scene:
        """Bring the controls up to date, and give the scene that the film ends in."""
        raise NotImplementedError

    def stats_html(self, shot: Shot | None = None) -> str:
        raise NotImplementedError

    def bot_turn(self) -> float:
        """Make a move. Returns the seconds to wait after its film."""
        raise NotImplementedError

    def toggle_bot(self) -> None:
        self.bot_is_on, self.bot_due = not self.bot_is_on, 0.0

    def pause(self) -> None:
        self.bot_is_on = False

    def on_upload(self, name: str, data: bytes) -> None:
        thing = formats.decode(name, data)
        kind, world = (Match3, Board) if isinstance(self.game, Match3) else (MazeGame, Maze)
        game: Any = kind(thing) if isinstance(thing, world) else thing
        self.game = instance_of(kind, game, "one that Save downloaded")
        self.pause()

    def render(self, now: float) -> tuple[Scene, bool]:
        wait = self.bot_turn() if self.bot_is_on and self.scene and self.bot_due <= now < inf else None
        scene, film, self.film = self.at_rest(), self.film, []
        if wait is not None or film:
            self.bot_due = now + (sum(shot.seconds for shot in film) + (wait or 0)) / self.speed
        film = [shot._replace(seconds=shot.seconds / self.speed) for shot in film]
        scene = replace(scene, film=[shot for shot in film if shot.is_firm or not self.is_calm])
        self.stats.value = self.stats_html()
        return scene, self.bot_is_on

    def next_frame(self, now: float, cost: int) -> float:
        return max(super().next_frame(now, cost), self.bot_due)

    def caption(self, shot: Shot) -> Changes:
        texts = {self.stats: self.stats_html(shot), self.sentence: sentence_html(shot.caption)}
        return {} if shot.score is None else {each.model_id: {"value": text} for each, text in texts.items()}
