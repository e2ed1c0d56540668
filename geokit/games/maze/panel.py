"""The isometric maze game on a canvas."""

from dataclasses import replace
from functools import partial
from math import dist
from typing import Any

import numpy as np

from geokit.canvas.controls import Button, Row, Switch, light, show
from geokit.canvas.html import stat
from geokit.canvas.scene import Point, Scene, Shot
from geokit.canvas.view import Size
from geokit.core.arguments import Cell, counted
from geokit.core.errors import GeokitError
from geokit.core.seeds import choose_seed, stream
from geokit.games.celebration import Card
from geokit.games.maze.enemies import ask
from geokit.games.maze.game import MazeGame, opening_of
from geokit.games.maze.level import Setup
from geokit.games.maze.picture import LevelPicture
from geokit.games.maze.rules import DIRECTIONS, LIVES, State, direction_to
from geokit.games.maze.sprites import figure
from geokit.games.panel import GamePanel, progress_html
from geokit.games.player_link import player_button, player_for
from geokit.games.stars import rate_maze
from geokit.maze.grid import Maze

WIDTH, HEIGHT, NARROW_HEIGHT = 700, 410, 320
STEP, BOT_STEP = 0.13, 0.18  # seconds
PAUSE = 0.8  # seconds with no key, after which Space at game over is taken to be meant
KEYS = {"ArrowUp": "up", "ArrowRight": "right", "ArrowDown": "down", "ArrowLeft": "left"}
KEYS |= {"w": "up", "d": "right", "s": "down", "a": "left", " ": "wait"}
PAD = {"left": "←", "up": "↑", "down": "↓", "right": "→"}
WAYS = "↖↑↗", "← →", "↙↓↘"
CONFETTI = figure("crystal", 28), figure("coin", 36)
LABEL = "Maze. Arrows or WASD move, Space waits, H hints, V changes the view, N is a new maze."


class MazePanel(GamePanel[MazeGame]):
    def __init__(self, game: MazeGame, bot: Any = None, speed: Any = None, project: Any = None) -> None:
        super().__init__(game, speed, bot is not None, WIDTH, HEIGHT, LABEL, [*KEYS, "Enter", *"hvrnu"])
        self.bot, self.project, self.isometric = bot, project, True
        self.pressed: Point | None = None
        self.key_at = 0.0
        self.pad_buttons = {
            way: Button(key, partial(self.move, way), "gk-icon", tip=f"Move {way}")
            for way, key in PAD.items()
        }
        self.pad = Row(self.pad_buttons.values(), "gk-pad")
        self.wait_button = Button("Wait", partial(self.move, "wait"), tip="Let the enemies move")
        self.view_button = Button("", self.toggle_view, tip="Change the view")
        self.plans = Switch("Plans", tip="Show where each enemy means to go")
        self.bot_button = Button("Autopilot", self.toggle_bot)
        self.carving_button = player_button("How was it carved?", self.show_carving, "gk-primary", "gk-right")
        show(self.bot_button, bot)
        tools = [
            self.wait_button,
            Button("Hint", self.hint),
            self.view_button,
            self.plans,
            self.bot_button,
            Button("Restart", self.play_again, tip="The same mazes from the start"),
            Button("New maze", self.new_maze),
            self.undo_button,
            self.carving_button,
        ]
        self.undo_button.tooltip = "Bring back the game before this one"
        self.lay_out(self.field(self.pad), tools)
        self.offer_saving(lambda: f"maze-{self.game.seed}-level-{self.game.level}.json")
        self._reset()

    def _reset(self) -> None:
        """Show the game afresh."""
        self.seen, self.film = self.game._state, []
        self.way: list[Cell] = []  # the hint
        self.rating = ""  # of the level that has just been won
        self._draw_level()

    def _draw_level(self) -> None:
        size = self._size()
        try:
            self.picture = LevelPicture(self.seen.level, *size, self.isometric, self.project)
        except GeokitError as error:  # the student's projection: say so, and draw from above instead
            self.isometric = False
            self.announce(f"{error} This is the top view.", "bad")
            self.picture = LevelPicture(self.seen.level, *size, self.isometric)
        self.sides = sides_of(self.picture.view.axes)

    def _arrange_pad(self, hinted: str) -> None:
        """Each button lies on the side that it walks to. It shows its key, or on a phone its direction."""
        span = 2 if self.sides.all() else 1  # four corners close up into a square
        for (way, button), (x, y) in zip(self.pad_buttons.items(), self.sides + 1, strict=True):
            button.style["grid-area"] = f"{y // span + 1} / {x // span + 1}"
            button.description = PAD[way] if self._has_keys() else WAYS[y][x]
            button.attributes["data-hinted"] = str(way == hinted)
        show(self.pad, self.game.lives)

    def _has_keys(self) -> bool:
        return not (self.page.get("is_touch") or self.narrow_width())

    def _size(self) -> Size:
        return (width, NARROW_HEIGHT) if (width := self.narrow_width()) else (WIDTH, HEIGHT)

    def move(self, direction: str, seconds: float = STEP) -> None:
        game, before, picture = self.game, self.game._state, self.picture
        if not (game.lives and game.move(direction)) or before is not self.seen:
            return
        self.seen = after = game._state
        # The steps that have yet to be sent are hurried, and only the last few of them are shown.
        film = [shot for shot in self.film[:-4] if shot.is_firm]
        film += [shot if shot.is_firm else shot._replace(seconds=0.02) for shot in self.film[-4:]]
        if after.level is not before.level:
            film += self._change_level(before, seconds)
        elif after.catch:
            self.way = []
            film += [picture.step(before, after.catch, seconds), *picture.catch(after.catch, after)]
        else:
            self.way = self.way[1:] if self.way[1:2] == [game.player] and len(self.way) > 2 else []
            film.append(picture.step(before, after, seconds, self.way, self.plans.is_on))
        self.film = film

    def _change_level(self, before: State, seconds: float) -> list[Shot]:
        """The film of the last step, the celebration, and the card that announces the next level."""
        game, moves, (last_crystal,) = self.game, before.turn + 1, before.crystals
        won = replace(before, player=last_crystal, crystals=frozenset(), score=game.score)
        film, rating = [self.picture.step(before, won, seconds)], rate_maze(before.level, moves)
        title, result = f"Level {before.level.number} won!", f"Every crystal in {counted(moves, 'move')}."
        card = Card(self.picture.scene(won), title, result, rating=rating)
        shots = [card.shot] if self.is_calm else card.celebration(CONFETTI)
        self.session.note_result()
        caption = self.caption(self._stats_html(won), card.sentence)
        for shot in shots:  # firm, or the player's next key would cut it short before it was seen
            is_firm = self.is_calm or shot is not shots[-1]
            film.append(shot._replace(caption=caption, is_firm=is_firm))
        self._reset()
        self.rating, aim = str(rating), f"Collect {counted(len(game.crystals), 'crystal')}."
        return [*film, Card(self.picture.scene(self.seen), f"Level {game.level}", aim).shot]

    def bot_turn(self) -> float:
        game = self.game
        if self.bot and game.lives:
            plan = ask(self.bot, game.maze, game.player, game.hint()[-1])
            game._by_bot = True
            self.move(direction_to(game.player, plan[min(1, len(plan) - 1)]), BOT_STEP)
        return 0

    def hint(self) -> None:
        self.way = self.game.hint() if self.game.lives else []

    def play_again(self) -> None:
        self._start(self.game._setup)

    def new_maze(self) -> None:
        setup = self.game._setup
        self._start(setup._replace(maze=None, seed=choose_seed(None), first_side=max(setup.side(1), 1)))

    def _start(self, setup: Setup) -> None:
        self.session.replace(opening_of(setup, setup.first_level))

    def toggle_view(self) -> None:
        self.isometric = not self.isometric
        self._draw_level()

    def show_carving(self) -> None:
        maze, algorithm = self.game.maze, self.seen.level.algorithm
        if algorithm:
            rng = stream(maze.seed or 0, "carve")
            self.open_panel(player_for(algorithm, Maze(*maze.shape), rng, isometric=self.isometric))

    def on_key(self, key: str) -> None:
        had_paused, self.key_at = self.now() - self.key_at > PAUSE, self.now()
        commands = {
            "h": self.hint,
            "v": self.toggle_view,
            "r": self.play_again,
            "n": self.new_maze,
            "u": self.undo,
        }
        if key in commands:
            commands[key]()
        elif self.game.lives:
            self.move(KEYS.get(key, "wait"))
        elif key == "Enter" or (key == " " and had_paused):
            self.play_again()

    def on_press(self, x: float, y: float) -> None:
        self.pressed, self.swiped = (x, y), False

    def on_drag(self, x: float, y: float) -> None:
        """A swipe walks, a step for each tile's length."""
        view = self.picture.view
        if self.pressed and dist(self.pressed, (x, y)) >= max(view.unit, 24):
            self._step_along(view.place_at(x, y) - view.place_at(*self.pressed))
            self.pressed, self.swiped = (x, y), True

    def on_release(self, x: float, y: float) -> None:
        """A tap takes one step that way."""
        self.on_drag(x, y)
        view, (left, top) = self.picture.view, self.picture.camera(self.game.player)
        offset = view.place_at(x + left, y + top) - self.game.player
        pressed, self.pressed = self.pressed, None
        if pressed and not self.swiped and abs(offset).max() > 0.5 / view.stride:
            self._step_along(offset)

    def _step_along(self, offset: Any) -> None:
        self.move(max(PAD, key=lambda direction: offset @ DIRECTIONS[direction]))

    def at_rest(self) -> Scene:
        # The game may have been replaced, or moved by code in another cell.
        if self.game._state is not self.seen or self.picture.size != self._size():
            self._reset()
        state = self.seen
        self.bot_is_on &= state.lives > 0
        self.stats.value = self._stats_html(state)
        self.view_button.description = "Top view" if self.isometric else "Isometric"
        self.carving_button.disabled = state.level.algorithm is None
        for button in self.wait_button, self.plans:
            show(button, state.enemies)
        self.undo_button.disabled = not self.session.earlier
        self.offer_again("" if state.lives else "Play again")
        hinted = direction_to(*self.way[:2]) if self.way else ""
        self._arrange_pad(hinted)
        light(self.bot_button, self.bot_is_on)
        self.tell(self._sentence(hinted), f"That is Move {hinted}." if hinted else "")
        scene = self.picture.scene(state, self.way, self.plans.is_on)
        if not state.lives:
            scene = Card(scene, "Game over", f"{counted(state.score, 'point')}.").scene
        return replace(scene, follows=True)

    def portrait(self) -> Scene:
        return self.picture.scene(self.seen, self.way, self.plans.is_on, whole=True)

    def _stats_html(self, state: State) -> str:
        total = len(state.level.crystals)
        found = total - len(state.crystals)
        html = stat("Level", state.level.number) + stat("Crystals", f"{found} / {total}")
        html += stat("Score", state.score) + self.best_html()
        if state.enemies:
            hearts = stat("Lives", "♥" * state.lives + "♡" * (LIVES - state.lives))
            html += f'<span class="gk-hearts">{hearts}</span>'
        return html + progress_html(found, total)

    def _sentence(self, hinted: str) -> str:
        state = self.seen
        if hinted:
            press = f"{'press' if self._has_keys() else 'tap'} {self.pad_buttons[hinted].description}"
            return f"The nearest crystal is {counted(len(self.way) - 1, 'step')} away. To follow the dots, {press}"
        if state.notice:
            return f"{state.notice} {'' if state.turn else self.rating}".strip()
        if not state.enemies:
            keys = "Click the maze, then use the arrow keys or WASD."
            return f"Collect every crystal. {keys if self._has_keys() else 'Tap the arrows.'}"
        if state.frozen > 1:  # they wake as the count reaches 0, in time to catch the player on that move
            return f"The enemies are asleep for {counted(state.frozen - 1, 'more move')}: you can walk past them."
        if state.frozen:
            return "The enemies wake on your next move, so keep clear of them."
        return "Enemies step once for every two of yours. A crystal puts them to sleep."


def sides_of(axes: Any) -> Any:
    """For each button of the pad, the (x, y) that it walks to on the screen, each as -1, 0 or 1."""
    steps = np.array([DIRECTIONS[way] for way in PAD])
    ways = steps @ axes
    sides = np.sign(ways).astype(int) * (abs(ways) > abs(ways).max(axis=1, keepdims=True) / 4)
    return sides if len(np.unique(sides, axis=0)) == 4 else steps[:, ::-1]  # a projection may merge two ways
