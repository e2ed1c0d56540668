"""The Geometrician on a canvas."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from math import inf
from typing import Any

import ipywidgets as ui
import numpy as np

from geokit.base.errors import IllegalMove
from geokit.base.guard import name_of
from geokit.base.inputs import Cell, counted, instance_of
from geokit.base.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.draw import tiles
from geokit.draw.listing import stat
from geokit.draw.motion import Animator, Reel, Shot, step_towards
from geokit.draw.scene import Scene, Shapes, Still, banner, rect
from geokit.draw.theme import NIGHT, SKY, WHITE, YELLOW
from geokit.draw.view import View
from geokit.experiments.tournament import as_bot, ask
from geokit.files import formats
from geokit.games.match3 import MIN_SIDE, Match3, history_of, moves_under, outcome, own_functions_of, rules_of
from geokit.games.puzzle import Puzzle
from geokit.match3.board import Board
from geokit.match3.bots import BOTS, Bot
from geokit.match3.cascade import USUAL
from geokit.match3.gravity import no_tiles
from geokit.match3.matching import Move
from geokit.watching.watch import watch
from geokit.widgets.panel import ARROWS, Panel, light, moved, set_quietly, show, styled, toolbar, unfold
from geokit.widgets.player import Player
from geokit.widgets.transport import SPEEDS, speed_menu

WIDTH, HEIGHT, BORDER = 400, 400, 8
SMALLEST_CELL = 22  # a board that needs smaller cells scrolls
MORE_WIDTH = 270
BOT_PAUSE = 0.6
HELP = "Swap two neighbours to line up three or more."


class Match3Panel(Panel):
    def __init__(self, game: Match3, bot: str | Bot | None = None, speed: float | None = None) -> None:
        label = "Match-3 board. Arrows move the cursor, Space selects, H hints, U undoes."
        super().__init__(WIDTH, HEIGHT, label, [*ARROWS, " ", "Enter", "h", "u"])
        self.reel, self.speed = Reel(), speed or self.settings.speed
        self.bot, self.bot_is_on, self.bot_due = as_bot(bot or "greedy"), bot is not None, 0.0
        self.shows_values = False
        self.undo_button = self.button("Undo", self.undo)
        self.step_button = self.button("Step through", self.step_through, "gk-primary", "gk-right")
        self.more_button = self.button("More", self.toggle_more, tip="Size, kinds, bots and special tiles")
        self.pan_bar = toolbar(
            [
                self.button(arrow, partial(self.pan, step), "gk-icon", tip=f"Scroll {name}")
                for arrow, name, step in zip(
                    "↑→↓←", ("up", "right", "down", "left"), ARROWS.values(), strict=True
                )
            ]
        )
        self.more = styled(ui.VBox(self._more_controls()), "gk-more")
        show(self.more, False)
        main = [
            self.button("Hint", self.hint),
            self.undo_button,
            self.button("New", self.new_game),
            self.more_button,
        ]
        body = styled(ui.HBox([self.stage.canvas, self.more]), "gk-body")
        self.lay_out(body, [*main, self.step_button], self.pan_bar)
        self.offer_files(lambda: self.game, "game.json", opens=True)
        self.start(game)

    def _more_controls(self) -> list[ui.Widget]:
        def number(name: str, least: int, most: int) -> ui.BoundedIntText:
            return self.control(
                ui.BoundedIntText(least, min=least, max=most, description=name), lambda _: self.new_game()
            )

        self.rows, self.cols = (
            number("Rows", MIN_SIDE, MAX_BOARD_SIDE),
            number("Columns", MIN_SIDE, MAX_BOARD_SIDE),
        )
        self.kinds = number("Kinds", MIN_KINDS, MAX_KINDS)
        self.specials_button = self.button(
            "Special tiles", self.toggle_specials, tip="Start a game with or without them"
        )
        self.values_button = self.button(
            "Move values", self.toggle_values, tip="Each move's points before any refill"
        )
        self.bot_button = self.button("Bot plays", self.toggle_bot, tip="Let the bot play, or stop it")
        bots = [(name_of(bot).replace("_", " "), bot) for bot in dict.fromkeys([*BOTS.values(), self.bot])]
        self.size_bar = toolbar([self.rows, self.cols, self.kinds])
        return [
            self.size_bar,
            toolbar(
                [
                    self.bot_button,
                    self.menu("Bot", bots, lambda bot: setattr(self, "bot", bot), self.bot),
                    speed_menu(self, SPEEDS[:-2]),
                    self.button(
                        "Watch it think", self.watch_bot, tip="Step through the bot's choice on this board"
                    ),
                ]
            ),
            toolbar([self.values_button, self.specials_button]),
        ]

    def start(self, game: Match3) -> None:
        self.game = game
        self.cursor: Cell | None = None
        self.focus_on((0, 0))
        self._forget(game.notice)
        rows, cols = game.board.shape
        for control, value in (self.rows, rows), (self.cols, cols), (self.kinds, game.kinds):
            set_quietly(control, value=value)
        for part in self.size_bar, self.specials_button:
            show(part, not isinstance(game, Puzzle))

    def _forget(self, notice: str = "") -> None:
        self.selected: Cell | None = None
        self.pressed: Cell | None = None
        self.hinted: Move | None = None
        self.notice, self.seen = notice, self.game.board
        self.reel.stop()

    def focus_on(self, place: tuple[float, float]) -> None:
        """Fit the board; or, if it is too large, scroll to centre a place."""
        box = BORDER, BORDER, WIDTH - 2 * BORDER, HEIGHT - 2 * BORDER
        view = View.fitted(self.game.board.shape, box, least=SMALLEST_CELL)
        self.corner = view.camera_on(place, WIDTH, HEIGHT, BORDER)
        self.animator = Animator(view, (*self.corner, WIDTH, HEIGHT))
        every = np.indices(view.shape).reshape(2, -1).T
        seen = every[self.animator.sees(every)]
        self.tray = Still(tiles.sockets(view, seen), self.corner, is_backdrop=True)
        self.scrolls = self.corner != (0, 0) or len(seen) < len(every)
        show(self.pan_bar, self.scrolls)

    # Moves

    def choose(self, cell: Cell) -> None:
        """A click, a tap or Space on a cell."""
        previous, self.selected = self.selected, None
        if previous and abs(previous[0] - cell[0]) + abs(previous[1] - cell[1]) == 1:
            self.swap((previous, cell))
        elif cell != previous and self.game.board[cell] and self.game.status == "playing":
            self.selected = cell

    def swap(self, move: Move, by_bot: bool = False) -> None:
        game = self.game
        board, powers = game.board, game.specials or {}
        try:
            cascade = game.swap(*move)
        except IllegalMove as refusal:
            is_usual = rules_of(game) == USUAL
            if by_bot:
                raise IllegalMove(
                    f"{refusal}{' The bot knows only the usual rules.' * (not is_usual)}"
                ) from None
            self._forget(
                "That swap makes no run of three."
                if is_usual and board[move[0]] and board[move[1]]
                else str(refusal)
            )
            self._play(self.animator.refusal(board, powers, move))
            return
        self._forget(
            game.notice or f"{counted(cascade.score, 'point')} in {counted(len(cascade.rounds), 'round')}."
        )
        shuffle = self.animator.arrival(game.board, game.specials or {}, cascade.score) if game.notice else ()
        self._play(
            chain(self.animator.film(board, powers, move, cascade), shuffle), game.score - cascade.score
        )

    def _play(self, shots: Iterator[Shot], score: int | None = None) -> None:
        self.score_before = self.game.score if score is None else score
        # Start a little way in, so that the very first frame already answers the input.
        self.reel.play(iter(()) if self.is_calm else shots, self.now() - 0.02, self.speed)
        self.bot_due = self.now() + 2 * BOT_PAUSE / self.speed

    def hint(self) -> None:
        self._forget()
        self.hinted = self.game.hint() if self.game.status == "playing" else None
        if self.hinted:
            self.notice = "Try {} with {}.".format(*self.hinted)
            self._keep_in_sight(self.hinted[0])
        else:
            self.notice = "No way to win from here: undo a move."

    def undo(self) -> None:
        self.pause()
        self.game.undo()
        self._forget()

    def new_game(self, specials: bool | None = None) -> None:
        game = self.game
        if isinstance(game, Puzzle):
            while game.moves:
                game.undo()
        else:
            specials = game.specials is not None if specials is None else specials
            options: dict[str, Any] = {
                "specials": specials,
                "max_moves": game.max_moves,
                "target": game.target,
            }
            game = Match3(
                self.rows.value, self.cols.value, self.kinds.value, **options | own_functions_of(game)
            )
        self.start(game)
        self._play(self.animator.arrival(game.board, {}))

    def step_through(self) -> None:
        if cascade := self.game.last_cascade:
            self.reel.stop()
            self.open_panel(Player(watch(cascade)))

    def watch_bot(self) -> None:
        self.open_panel(Player(watch(self.bot, self.game.board)))

    def toggle_more(self) -> None:
        light(self.more_button, opening := unfold(self.more))
        self.box.layout.width = f"{self.stage.page_width + 2 + MORE_WIDTH * opening}px"

    def toggle_specials(self) -> None:
        self.new_game(specials=self.game.specials is None)

    def toggle_values(self) -> None:
        self.shows_values = not self.shows_values

    def toggle_bot(self) -> None:
        self.bot_is_on, self.bot_due = not self.bot_is_on, 0

    def pause(self) -> None:
        self.bot_is_on = False
        light(self.bot_button, False)

    def pan(self, step: Cell) -> None:
        self.reel.stop()
        self.focus_on(tuple(self._place_at(WIDTH / 2, HEIGHT / 2) + np.multiply(step, 8)))

    def _keep_in_sight(self, cell: Cell) -> None:
        x, y = self.animator.view.centres(cell) - self.corner
        if self.scrolls and not (40 < x < WIDTH - 40 and 40 < y < HEIGHT - 40):
            self.focus_on(cell)

    def _place_at(self, x: float, y: float) -> np.ndarray:
        return self.animator.view.place_at(x + self.corner[0], y + self.corner[1])

    # Input. The game has already moved on when a film starts, so input just cuts the film short.

    def on_press(self, x: float, y: float) -> None:
        self.reel.stop()
        cell, self.cursor = self.animator.view.cell_at(x + self.corner[0], y + self.corner[1]), None
        if cell is None:
            self.selected = self.pressed = None
            return
        self.pressed = cell
        self.choose(cell)

    def on_drag(self, x: float, y: float) -> bool:
        target = self.pressed and step_towards(self.pressed, self._place_at(x, y))
        rows, cols = self.game.board.shape
        if self.pressed and target and 0 <= target[0] < rows and 0 <= target[1] < cols:
            self.swap((self.pressed, target))
            return True
        return False

    def on_release(self, x: float, y: float) -> bool:
        swapped, self.pressed = self.on_drag(x, y), None
        return swapped

    def on_upload(self, name: str, data: bytes) -> None:
        thing = formats.decode(name, data)
        game = Match3(thing) if isinstance(thing, Board) else thing
        self.start(instance_of(Match3, game, "a downloaded game.json"))

    def on_key(self, key: str) -> None:
        if key in "hu":
            return self.hint() if key == "h" else self.undo()
        self.reel.stop()
        self.cursor = moved(self.cursor or self.selected, key, self.game.board.shape)
        self._keep_in_sight(self.cursor)
        if key not in ARROWS or (self.selected and self.cursor != self.selected):
            self.choose(self.cursor)
        return None

    # Drawing

    def render(self, now: float) -> tuple[Scene, bool]:
        game = self.game
        if game.board is not self.seen:  # moved by code in another cell
            self._forget(game.notice)
        frame = self.reel.frame(now)
        if game.status != "playing":
            self.pause()
        if frame:
            self.bot_due = now + BOT_PAUSE / self.speed * (2 if self.shows_values else 0.3)
        elif self.bot_is_on and self.bot_due <= now < inf and self.scene:
            move = ask(self.bot, game.board)
            self._keep_in_sight(move[0])
            self.swap(move, by_bot=True)
            frame = self.reel.frame(self.now())
        shapes = frame[1] if frame else self._at_rest()
        score = self.score_before + frame[0].scored if frame else game.score
        goal = f" / {game.target:,}" if game.target else ""
        moves = f"{game.moves} / {game.max_moves}" if game.max_moves else game.moves
        cascading = stat("Round", frame[0].round) if frame and frame[0].round > 1 else ""
        self.stats.value = stat("Score", f"{score:,}{goal}") + cascading + stat("Move", moves)
        self.undo_button.disabled = self.step_button.disabled = not game.moves
        for button, on in (
            (self.bot_button, self.bot_is_on),
            (self.values_button, self.shows_values),
            (self.specials_button, game.specials is not None),
        ):
            light(button, on)
        self.say(self._sentence())
        return Scene(WIDTH, HEIGHT, NIGHT, [self.tray, *shapes], self.corner), bool(frame) or self.bot_is_on

    def _sentence(self) -> str:
        game = self.game
        if game.status != "playing":
            return " ".join(self._verdict())
        if cell := self.selected or (not self.notice and self.cursor):
            kind = tiles.KINDS[game.board[cell]][0] if game.board[cell] else "gap"
            return f"Swap the {kind} at {cell} with a neighbour." if self.selected else f"A {kind} at {cell}."
        if not game.target and not isinstance(game, Puzzle):
            return self.notice or HELP
        aim = f"Score {game.target:,}" if game.target else "Clear the board"
        within = f" in {counted(game.max_moves, 'move')}" if game.max_moves else ""
        return self.notice or f"{aim}{within}."

    def _verdict(self) -> tuple[str, str]:
        game = self.game
        if game.status == "lost":
            return "Out of moves.", "Undo a move, or start again."
        return "You win!", f"{counted(game.score, 'point')} in {counted(game.moves, 'move')}."

    def _at_rest(self) -> list[Shapes]:
        game, view = self.game, self.animator.view
        shapes = tiles.outlined(view, self.hinted or (), YELLOW)
        shapes += tiles.outlined(view, [self.selected] if self.selected else [])
        shapes += self.animator.pose(game.board, game.specials or {})
        if self.shows_values:
            shapes += self._values()
        if self.cursor:
            shapes += tiles.cursor(view, self.cursor, SKY)
        if self.scrolls:
            shapes += self._scroll_bars()
        if game.status != "playing":
            shapes += banner(WIDTH, HEIGHT, *self._verdict(), self.corner)
        return shapes

    def _values(self) -> list[Shapes]:
        board = self.game.board
        rules = rules_of(self.game)
        moves = list(moves_under(rules, board))
        if self.scrolls:  # a cascade for each of thousands of moves would take minutes
            ends = np.array(moves)
            return tiles.move_marks(self.animator.view, ends[self.animator.sees(ends[:, 0])])
        last, has_specials = history_of(self.game)[-1], self.game.specials is not None
        values = [outcome(last, move, no_tiles, rules, has_specials).score for move in moves]
        return tiles.move_marks(self.animator.view, moves, values)

    def _scroll_bars(self) -> list[Shapes]:
        (left, top), shape = self.corner, self.game.board.shape
        (y1, x1), (y2, x2) = (
            np.clip((self._place_at(x, y) + 0.5) / shape, 0, 1) for x, y in ((0, 0), (WIDTH, HEIGHT))
        )
        return [
            rect(left + x1 * WIDTH, top + HEIGHT - 4, left + x2 * WIDTH, top + HEIGHT, WHITE, 0.8),
            rect(left + WIDTH - 4, top + y1 * HEIGHT, left + WIDTH, top + y2 * HEIGHT, WHITE, 0.8),
        ]
