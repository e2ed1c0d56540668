"""The Geometrician on a canvas."""

from functools import partial
from typing import Any

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.controls import ARROWS, Control, Row, moved, show, toolbar
from geokit.canvas.html import stat
from geokit.canvas.scene import Layer, Scene, Shot, banner
from geokit.canvas.theme import NIGHT, SKY, WHITE, YELLOW
from geokit.core.api.bots import following
from geokit.core.arguments import Cell, counted
from geokit.core.errors import GeokitError, IllegalMove
from geokit.games.experiments.tournament import as_bot, ask
from geokit.games.match3.ladder import LEVELS, level_of, options_for
from geokit.games.match3.options import Options
from geokit.games.match3.picture import SIDE, BoardPicture
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import Match3, moves_in, rules_of, sure_value
from geokit.games.panel import GamePanel
from geokit.games.player_link import player_for
from geokit.games.session import new_deal, position_of
from geokit.match3.bots import Bot
from geokit.match3.cascade import USUAL
from geokit.match3.matching import Move

LABEL = "Match-3 board. Arrows move the cursor, Space selects, H hints, U undoes."
OWN_RULES = " Does the bot use the same rules as this game?"
SCROLLS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


class Match3Panel(GamePanel[Match3]):
    def __init__(self, game: Match3, bot: str | Bot | None = None, speed: float | None = None) -> None:
        super().__init__(game, speed, bot is not None, SIDE, SIDE, LABEL, [*ARROWS, " ", "Enter", "h", "u"])
        self.picture, self.options = (
            BoardPicture(game.board.shape),
            Options(self, as_bot("greedy" if bot is None else bot)),
        )
        self.cursor: Cell | None = None
        self.step_button = self.button("Step through", self.step_through, "gk-primary", "gk-right")
        self.scroll_bar = toolbar([])
        for (name, arrow), step in zip(SCROLLS.items(), ARROWS.values(), strict=True):
            button = self.button(arrow, partial(self.scroll, step), "gk-icon", tip=f"Scroll {name}")
            self.scroll_bar.children += (button,)
        main: list[Control] = [
            self.button("Hint", self.hint),
            self.undo_button,
            self.button("New", self.new_game),
        ]
        body = Row([self.field(), self.options.box], "gk-body")
        told = Row([self.sentence, self.step_button], "gk-told-row")
        main += [self.options.levels, self.options.toggle]
        self.box.children = [self.head, body, told, toolbar(main), self.scroll_bar]
        self.offer_saving(lambda: f"match3-{self.game.seed}-move-{self.game.moves}.json")
        self._forget(game.notice)

    def _forget(self, notice: str = "") -> None:
        self.selected: Cell | None = None
        self.hinted: Move | None = None
        self.notice, self.seen, self.film = notice, position_of(self.game), []
        if self.game.board.shape != self.picture.view.shape:
            self.picture, self.cursor = BoardPicture(self.game.board.shape), None

    def swap(self, move: Move, share: float = 0, by_bot: bool = False) -> None:
        """`share` is how far a hand has already dragged the tiles."""
        game, is_usual = self.game, rules_of(self.game) == USUAL
        slide, score = partial(self.picture.slide, game.board, game.specials or {}, move), game.score
        try:
            cascade = game.swap(*move)
        except IllegalMove as refusal:
            if by_bot:
                raise IllegalMove(f"{refusal}{OWN_RULES * (not is_usual)}") from None
            is_plain = is_usual and game.status == "playing" and game.board[move[0]] and game.board[move[1]]
            self._forget("That swap makes no run of three." if is_plain else str(refusal))
            self.film = [slide(share, max(share, 0.8)), slide(max(share, 0.8), 0)]
            return
        result = f"{counted(cascade.score, 'point')} in {counted(len(cascade.rounds), 'round')}."
        self._forget(game.notice or result)
        self.film = [slide(share, 1)._replace(score=score), *self.picture.rounds(cascade, score)]
        self.film += [self.picture.arrival(game.board, game.specials or {})] if game.notice else []

    def bot_turn(self) -> float:
        if self.game.status == "playing":
            move = ask(following(self.options.bot, rules_of(self.game)), self.game.board)
            self._keep_in_sight(move[0])
            self.swap(move, by_bot=True)
        return 1.2 if self.options.shows_values else 0.2

    def hint(self) -> None:
        if self.game.status == "playing":
            self._forget("No way to win from here: undo a move.")
            if move := self.game.hint():
                self.hinted, self.notice = move, "Try {} with {}.".format(*move)
                self._keep_in_sight(move[0])

    def undo(self) -> None:
        if self.game.moves:
            self.pause()
            self.game.undo()
        else:
            super().undo()

    def new_game(self, **changes: Any) -> None:
        self.session.replace(new_deal(self.game, **changes))
        self._forget(self.game.notice)
        self.film = [self.picture.arrival(self.game.board, {})]

    def play_again(self) -> None:
        self.new_game(**options_for(level) if (level := next_level(self.game)) else {})

    def step_through(self) -> None:
        if cascade := self.game.last_cascade:
            self.open_panel(player_for(cascade))

    def scroll(self, step: Cell) -> None:
        middle = self.picture.view.place_at(SIDE / 2, SIDE / 2) + np.multiply(step, 8)
        self.picture = BoardPicture(self.game.board.shape, middle)

    def _keep_in_sight(self, cell: Cell) -> None:
        if self.picture.scrolls and not self.picture.view.in_box(cell, (0, 0, SIDE, SIDE), -40):
            self.picture = BoardPicture(self.game.board.shape, cell)

    def choose(self, cell: Cell) -> None:
        previous, self.selected = self.selected, None
        if previous and abs(previous[0] - cell[0]) + abs(previous[1] - cell[1]) == 1:
            self.swap((previous, cell))
        elif cell != previous and self.game.board[cell] and self.game.status == "playing":
            self.selected = cell

    def on_tap(self, cell: list[int] | None) -> None:
        self.cursor = None
        if cell:
            self.choose((cell[0], cell[1]))
        else:
            self.selected = None

    def on_swap(self, a: list[int], b: list[int], share: float) -> None:
        self.cursor = None
        self.swap(((a[0], a[1]), (b[0], b[1])), share)

    def on_key(self, key: str) -> None:
        if key in "hu":
            return self.hint() if key == "h" else self.undo()
        if self.game.status != "playing":  # not while the film plays: the player has yet to see the result
            return self.play_again() if key not in ARROWS and self.now() > self.rests_at else None
        self.cursor = moved(self.cursor or self.selected, key, self.game.board.shape)
        self._keep_in_sight(self.cursor)
        if key not in ARROWS or (self.selected and self.cursor != self.selected):
            self.choose(self.cursor)
        return None

    def at_rest(self) -> Scene:
        game = self.game
        if position_of(game) is not self.seen:  # undone, replaced, or moved by code in another cell
            self._forget(game.notice)
        picture, view, is_over = self.picture, self.picture.view, game.status != "playing"
        self.bot_is_on &= not is_over
        self.undo_button.disabled = not (game.moves or self.session.earlier)
        self.step_button.disabled = not game.moves
        self.offer_again("" if not is_over else "Next level" if next_level(game) else "Play again")
        show(self.scroll_bar, picture.scrolls)
        shapes: list[Layer] = [picture.tray, *tiles.outlined(view, self.hinted or (), YELLOW)]
        shapes += picture.pose(game.board, game.specials or {})
        shapes += self._values() if self.options.shows_values and not is_over else []
        shapes += tiles.cursor(view, self.cursor, SKY) if self.cursor else []
        shapes += picture.scroll_bars() if picture.scrolls else []
        shapes += banner(SIDE, SIDE, *verdict(game)) if is_over else []
        self.options.update()
        self.say(" ".join(verdict(game)) if is_over else self._sentence())
        grid = None if is_over else tiles.grid_of(view, WHITE, self.selected, swaps=True)
        return Scene(SIDE, SIDE, NIGHT, shapes, grid=grid)

    def stats_html(self, shot: Shot | None = None) -> str:
        game = self.game
        score = f"{shot.score if shot and shot.score is not None else game.score:,}"
        moves = f"{game.moves} / {game.max_moves}" if game.max_moves else game.moves
        stats = stat("Score", f"{score} / {game.target:,}" if game.target else score) + stat("Move", moves)
        return stats if isinstance(game, Puzzle) else stats + self.best_html(shot)

    def _sentence(self) -> str:
        game = self.game
        if cell := self.selected or (not self.notice and self.cursor):
            kind = tiles.KINDS[game.board[cell]][0] if game.board[cell] else "gap"
            return f"Swap the {kind} at {cell} with a neighbour." if self.selected else f"A {kind} at {cell}."
        return self.notice or aim(game)

    def _values(self) -> list[Layer]:
        try:
            moves, view = moves_in(self.game), self.picture.view
            if self.picture.scrolls:  # a cascade for each of thousands of moves would take minutes
                return [*tiles.move_marks(view, np.array(moves)[self.picture.sees(np.array(moves)[:, 0])])]
            return [*tiles.move_marks(view, moves, [sure_value(self.game, move) for move in moves])]
        except GeokitError as error:  # a student's function failed, and the board must still be drawn
            self.options.shows_values = False
            self._report(error)
            return []


def aim(game: Match3) -> str:
    within = f" in {counted(game.max_moves, 'move')}" if game.max_moves else ""
    if isinstance(game, Puzzle) and not game.target:
        return f"Clear the board{within}."
    how = "line up three" if rules_of(game).find_matches is USUAL.find_matches else "make a match"
    return f"Swap neighbours to {how}." + (f" Score {game.target:,}{within}." if game.target else "")


def next_level(game: Match3) -> int | None:
    level = level_of(game)
    return level + 1 if level and level < len(LEVELS) and game.status == "won" else None


def verdict(game: Match3) -> tuple[str, str]:
    if game.status == "won":
        title = f"Level {level} won!" if (level := level_of(game)) else "You win!"
        return title, f"{counted(game.score, 'point')} in {counted(game.moves, 'move')}."
    cause = "Out of moves." if game.moves == game.max_moves else "No swap is left."
    short = f"{counted(game.target - game.score, 'point')} short. " if game.target else ""
    return cause, f"{short}Undo a move, or start again."
