"""What the two games' panels share: the film to show next, a bot's turns, Undo of a new game, and files."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any, Generic

from geokit.canvas.controls import Button, Column, Control, show
from geokit.canvas.html import stat
from geokit.canvas.panel import Panel, sentence_html
from geokit.canvas.scene import Caption, Scene, Shot
from geokit.core.arguments import instance_of, whole_number
from geokit.files import formats
from geokit.games.match3.game import Match3
from geokit.games.maze.game import MazeGame
from geokit.games.session import Game, Session
from geokit.match3.board import Board
from geokit.maze.grid import Maze


class GamePanel(Panel, Generic[Game]):
    """The game has already moved on when its film starts, so the film never holds up or loses any input."""

    def __init__(self, game: Game, speed: float | None, has_bot: bool, *stage: Any) -> None:
        super().__init__(*stage)
        self.box.classes.add("gk-game")
        self.game: Game = game
        self.kind: Any = Match3 if isinstance(game, Match3) else MazeGame
        self.session: Session[Game] = Session(game)
        self.speed, self.bot_is_on = speed or self.settings.speed, has_bot
        self.film: list[Shot] = []
        self.rests_at = 0.0  # when the last film, and any pause of the bot's, will be over
        self.undo_button = Button("Undo", self.undo)
        self.again_button = Button("", self.play_again, "gk-primary", "gk-again", tip="Enter does this too")

    def at_rest(self) -> Scene:
        """Bring the controls up to date, and give the scene that the film ends in."""
        raise NotImplementedError

    def bot_turn(self) -> float:
        """Make a move, and mark the game as a bot's. Returns the seconds to wait after its film."""
        raise NotImplementedError

    def play_again(self) -> None:
        raise NotImplementedError

    def field(self, *over: Control) -> Control:
        """The picture, with the buttons that lie over it."""
        return Column([self.stage.canvas, *over, self.again_button], "gk-field")

    def offer_again(self, text: str) -> None:
        self.again_button.description = text
        show(self.again_button, text)

    def offer_saving(self, name: Callable[[], str]) -> None:
        save = self.download_button("Save", lambda: self.game, name)
        save.tooltip = "Download this game. File, then Upload, resumes it"
        self.head.children.append(save)
        self.offer_files(lambda: None, opens=True)

    def best_html(self) -> str:
        return stat("Best", self.session.best_score)

    def caption(self, stats: str, sentence: str) -> Caption:
        """What shows during a shot, so that the text does not run ahead of the picture."""
        return {self.stats.id: stats, self.sentence.id: sentence_html(sentence)}

    def tell(self, text: str, spoken: str) -> None:
        """Show the sentence. Only a screen reader gets what is `spoken` after it."""
        self.say(text)
        if spoken and not self.message:
            self.sentence.value += f'<span class="gk-spoken"> {spoken}</span>'

    def toggle_bot(self) -> None:
        self.bot_is_on, self.rests_at = not self.bot_is_on, 0.0

    def pause(self) -> None:
        self.bot_is_on = False

    def after_cell(self) -> None:
        self.refresh()

    def undo(self) -> None:
        self.pause()
        if self.session.earlier:
            self.session.bring_back()
            self.announce("The game before is back.")
        else:
            self.announce("There is nothing to undo.")

    def on_upload(self, name: str, data: bytes) -> None:
        thing, warned = formats.decode_upload(name, data)
        if isinstance(thing, Board if self.kind is Match3 else Maze):
            thing = self.kind(thing)
        self.session.replace(instance_of(self.kind, thing, "one from Save", "Upload"))
        self.announce(warned)
        self.pause()

    def on_stored(self, text: str | None) -> bool:
        """Another tab has changed what the browser keeps."""
        self.page["kept"], self.notes["kept"] = text, None
        return False

    # For a Keeper

    def work(self) -> tuple[Game, dict[str, Any]]:
        self.session.note_result()
        return self.game, {"best": dict(sorted(self.session.best.items()))}

    def version(self) -> tuple[object, ...]:
        return self.game._state, getattr(self.game, "_hints", 0)

    def resume(self, game: Any, extras: dict[str, Any]) -> None:
        scores = instance_of(dict, extras.get("best", {}), '{"maze": 50}', "best")
        best = Counter({name: whole_number("A best score", score, 0) for name, score in scores.items()})
        self.session.replace(instance_of(self.kind, game, "the one here", "This cell"))
        self.session.best |= best

    def clear_undo(self) -> None:
        self.session.earlier.clear()

    # Drawing

    def render(self, now: float) -> tuple[Scene, bool]:
        wait = 0.0
        if self.bot_is_on and self.scene and self.rests_at <= now < inf:
            try:
                wait = self.bot_turn()
            except Exception as error:  # the bot's fault is shown, and the game is still drawn
                self._report(error)
        self.session.note_result()
        scene = self.at_rest()
        film, self.film = [shot._replace(seconds=shot.seconds / self.speed) for shot in self.film], []
        if film:
            self.rests_at = now + sum(shot.seconds for shot in film) + wait / self.speed
        if self.is_calm:
            film = [shot for shot in film if shot.is_firm]
        return replace(scene, film=film), self.bot_is_on

    def next_frame(self, now: float, cost: int) -> float:
        return max(super().next_frame(now, cost), self.rests_at)


def progress_html(done: int, wanted: int) -> str:
    return f'<progress aria-label="Progress" value="{done}" max="{wanted}"></progress>'
