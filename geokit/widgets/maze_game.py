"""The isometric maze game on a canvas."""

from functools import partial
from math import inf
from typing import Any

import numpy as np

from geokit.base.errors import GeokitError
from geokit.base.inputs import Cell, counted, instance_of
from geokit.base.seeds import stream
from geokit.draw.levels import MARGIN, LevelPicture
from geokit.draw.listing import stat
from geokit.draw.projected import Project
from geokit.draw.scene import Scene
from geokit.files import formats
from geokit.games.enemies import Brain, ask
from geokit.games.maze import DIRECTIONS, LIVES, MazeGame, state_of
from geokit.maze.grid import Maze
from geokit.watching.watch import watch
from geokit.widgets.panel import Panel, light, show
from geokit.widgets.player import Player

WIDTH, HEIGHT = 700, 410
GLIDE, AUTOPILOT_PAUSE, BANNER = 0.13, 0.18, 1.1  # seconds
KEYS = {"ArrowUp": "up", "ArrowRight": "right", "ArrowDown": "down", "ArrowLeft": "left"}
KEYS |= {"w": "up", "d": "right", "s": "down", "a": "left", " ": "wait"}
BUTTONS = {"left": "↖←", "up": "↗↑", "down": "↙↓", "right": "↘→"}  # isometric, and from above
NAMES = {step: name for name, step in DIRECTIONS.items()}
HELP = "Collect every crystal. Click the maze, then use the arrow keys or WASD."


class Glide:
    """Things on their way along some cells. However many are added, they arrive GLIDE seconds after the last."""

    def __init__(self, places: Any) -> None:
        self.stops, self.began = [np.array(places, float)], -inf

    def extend(self, places: Any, now: float) -> None:
        passed = int(self._progress(now))
        self.stops = [self.at(now), *self.stops[passed + 1 :][-2:], np.array(places, float)]
        self.began = now - GLIDE / 6  # so that the very first frame already answers the key

    def at(self, now: float) -> Any:
        passed, part = divmod(self._progress(now), 1)
        here, ahead = self.stops[int(passed)], self.stops[min(int(passed) + 1, len(self.stops) - 1)]
        return here + (ahead - here) * part

    def _progress(self, now: float) -> float:
        return min((now - self.began) / GLIDE, 1) * (len(self.stops) - 1)


class MazePanel(Panel):
    def __init__(
        self,
        game: MazeGame,
        autopilot: Brain | None = None,
        speed: float | None = None,
        project: Project | None = None,
    ) -> None:
        label = "Maze. Arrows or WASD move, Space waits, H hints, V changes the view."
        super().__init__(WIDTH, HEIGHT, label, [*KEYS, "h", "v"], MARGIN)
        self.autopilot, self.speed = autopilot, speed or self.settings.speed
        self.isometric, self.shows_plans, self.project = True, False, project
        self.flying, self.flight_due = autopilot is not None, 0.0
        self.arrows = {
            name: self.button("", partial(self.move, name), "gk-icon", tip=f"Move {name}") for name in BUTTONS
        }
        self.wait_button = self.button("Wait", lambda: self.move("wait"), tip="Let the enemies move")
        self.view_button = self.button("", self.toggle_view, tip="Change the view")
        self.plans_button = self.button("Plans", self.toggle_plans, tip="Show where each enemy means to go")
        self.pilot_button = self.button("Autopilot", self.toggle_autopilot)
        self.restart_button = self.button("Restart", self.restart)
        self.carving_button = self.button("How was it carved?", self.show_carving, "gk-primary", "gk-right")
        show(self.pilot_button, autopilot)
        tools = [
            self.wait_button,
            self.button("Hint", self.hint),
            self.view_button,
            self.plans_button,
            self.pilot_button,
        ]
        self.lay_out(
            self.stage.canvas, [*self.arrows.values(), *tools, self.restart_button, self.carving_button]
        )
        self.offer_files(lambda: self.game, "game.json", opens=True)
        self.start(game)

    def start(self, game: MazeGame) -> None:
        self.game, self.seen = game, state_of(game)
        try:
            self.picture = LevelPicture(self.seen.level, WIDTH, HEIGHT, self.isometric, self.project)
        except GeokitError as error:  # the student's projection: say so, and draw from above instead
            self.isometric, self.message, self.tone = False, f"{error} This is the top view.", "bad"
            self.picture = LevelPicture(self.seen.level, WIDTH, HEIGHT, self.isometric)
        self.glide, self.banner_until = Glide(self._places()), -inf
        self.way: list[Cell] = []
        self.pressed: tuple[float, float] | None = None
        for name, button in self.arrows.items():
            button.description = BUTTONS[name][not self.isometric]
        self.view_button.description = "Top view" if self.isometric else "Isometric"
        self.carving_button.disabled = self.seen.level.algorithm is None
        for button in self.wait_button, self.plans_button:
            show(button, game.enemies)

    def _places(self) -> list[Cell]:
        return [self.game.player, *(enemy.cell for enemy in self.game.enemies)]

    def move(self, direction: str) -> None:
        game, before = self.game, state_of(self.game)
        if not game.lives or not game.move(direction):
            return
        self.banner_until = -inf
        if game.level != before.level.number or game.lives != before.lives or before is not self.seen:
            self.start(game)
            self.banner_until = self.now() + BANNER if game.level != before.level.number else -inf
            return
        self.seen = state_of(game)
        self.glide.extend(self._places(), self.now() - GLIDE * self.is_calm)
        self.way = self.way[1:] if self.way[1:2] == [game.player] and len(self.way) > 2 else []

    def hint(self) -> None:
        self.way = self.game.hint()

    def restart(self) -> None:
        self.game.restart()

    def toggle_view(self) -> None:
        self.isometric, way = not self.isometric, self.way
        self.start(self.game)
        self.way = way

    def toggle_plans(self) -> None:
        self.shows_plans = not self.shows_plans

    def toggle_autopilot(self) -> None:
        self.flying = not self.flying

    def pause(self) -> None:
        self.flying = False
        light(self.pilot_button, False)

    def show_carving(self) -> None:
        maze, algorithm = self.game.maze, self.seen.level.algorithm
        if algorithm:
            run = watch(
                algorithm,
                Maze(*maze.shape),
                stream(maze.seed or 0, "carve"),
            )
            self.open_panel(Player(run, self.isometric))

    def on_upload(self, name: str, data: bytes) -> None:
        thing = formats.decode(name, data)
        game = MazeGame(thing) if isinstance(thing, Maze) else thing
        self.start(instance_of(MazeGame, game, "a downloaded game.json"))

    def on_key(self, key: str) -> None:
        if key in KEYS:
            self.move(KEYS[key])
        elif key == "h":
            self.hint()
        else:
            self.toggle_view()

    def on_press(self, x: float, y: float) -> None:
        self.pressed, self.swiped = (x, y), False

    def on_drag(self, x: float, y: float) -> bool:
        """A swipe walks, a step for each tile's length."""
        view = self.picture.view
        if not self.pressed or np.hypot(x - self.pressed[0], y - self.pressed[1]) < max(view.unit, 24):
            return False
        self._step_along(view.place_at(x, y) - view.place_at(*self.pressed))
        self.pressed, self.swiped = (x, y), True
        return True

    def on_release(self, x: float, y: float) -> bool:
        """A tap takes one step that way."""
        if self.pressed and not self.on_drag(x, y) and not self.swiped:
            left, top = self.picture.camera
            offset = self.picture.view.place_at(x + left, y + top) - self.game.player
            if abs(offset).max() > 0.5 / self.picture.view.stride:
                self._step_along(offset)
        self.pressed = None
        return True

    def _step_along(self, offset: Any) -> None:
        down, across = np.sign(offset).astype(int).tolist()
        self.move(NAMES[(down, 0) if abs(offset[0]) > abs(offset[1]) else (0, across)])

    def _fly(self, autopilot: Brain) -> None:
        game = self.game
        plan = ask(autopilot, game.maze, game.player, game.hint()[-1])
        to = plan[min(1, len(plan) - 1)]
        self.move(NAMES[to[0] - game.player[0], to[1] - game.player[1]])

    def render(self, now: float) -> tuple[Scene, bool]:
        game = self.game
        if state_of(game) is not self.seen:  # restarted, or moved by code in another cell
            self.start(game)
        self.flying = self.flying and game.lives > 0
        if self.flying and self.autopilot and self.scene and self.flight_due <= now < inf:
            self._fly(self.autopilot)
            self.flight_due = max(now + AUTOPILOT_PAUSE / self.speed, self.banner_until)
        state, title = self.seen, None
        if not state.lives:
            title = "Game over", f"{counted(state.score, 'point')}. Press Restart to play again."
        elif now < self.banner_until:
            title = f"Level {game.level}", f"Collect {counted(len(state.crystals), 'crystal')}."
        total = len(state.level.crystals)
        hearts = stat("Lives", "♥" * state.lives + "♡" * (LIVES - state.lives))
        self.stats.value = (
            stat("Level", game.level)
            + stat("Crystals", f"{total - len(state.crystals)} / {total}")
            + stat("Score", state.score)
            + (f'<span class="gk-hearts">{hearts}</span>' if state.enemies else "")
        )
        light(self.plans_button, self.shows_plans)
        light(self.pilot_button, self.flying)
        self.say(self._sentence())
        scene = self.picture.scene(state, self.glide.at(now), self.way, self.shows_plans, title)
        return scene, self.flying or now < max(self.glide.began + GLIDE, self.banner_until)

    def _sentence(self) -> str:
        state = self.seen
        if self.way:
            first = NAMES[self.way[1][0] - self.way[0][0], self.way[1][1] - self.way[0][1]]
            return f"The nearest crystal is {counted(len(self.way) - 1, 'step')} away. Go {first}."
        if state.notice:
            return state.notice
        if state.enemies and state.frozen:
            return f"The enemies are asleep for {counted(state.frozen, 'more move')}: you can walk past them."
        if state.enemies:
            return "Enemies step once for every two of yours. A crystal puts them to sleep."
        return HELP
