"""The Geometrician on a canvas."""

from functools import partial

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.controls import ARROWS, Button, Column, Row, moved, show, toolbar
from geokit.canvas.html import stat
from geokit.canvas.scene import Caption, Scene, Shapes
from geokit.canvas.theme import SKY, WHITE
from geokit.core.api.bots import following
from geokit.core.arguments import Cell, counted
from geokit.core.errors import GeokitError, IllegalMove
from geokit.games.celebration import Card
from geokit.games.experiments.tournament import as_bot, ask
from geokit.games.match3 import sprites
from geokit.games.match3.game import Match3
from geokit.games.match3.ladder import OTHER, game_titled, new_deal, title_after, title_of
from geokit.games.match3.options import Options
from geokit.games.match3.picture import SIDE, BoardPicture
from geokit.games.match3.puzzle import Puzzle
from geokit.games.panel import GamePanel, progress_html
from geokit.games.player_link import player_button, player_for
from geokit.games.stars import rate_match3
from geokit.match3.board import Board
from geokit.match3.bots import Bot
from geokit.match3.cascade import USUAL
from geokit.match3.matching import Move
from geokit.maze.heuristics import manhattan

LABEL = "Match-3 board. Arrows move the cursor, Space selects, H hints, U undoes."
OWN_RULES = "Does the bot use the same rules as this game?"
SCROLLS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


class Match3Panel(GamePanel[Match3]):
    def __init__(self, game: Match3, bot: str | Bot | None = None, speed: float | None = None) -> None:
        super().__init__(game, speed, bot is not None, SIDE, SIDE, LABEL, [*ARROWS, " ", "Enter", "h", "u"])
        self.picture = BoardPicture(game.board.shape)
        self.options = Options(self, as_bot("greedy" if bot is None else bot), self.start)
        self.cursor: Cell | None = None
        self.step_button = player_button("Step through", self.step_through, "gk-primary", "gk-right")
        self.scroll_bar = toolbar(
            Button(arrow, partial(self.scroll, way), "gk-icon", tip=f"Scroll {way}")
            for way, arrow in SCROLLS.items()
        )
        self.new_button = Button("New", self.new_game)
        hint = Button("Hint", self.hint)
        tools = toolbar([hint, self.undo_button, self.new_button, self.options.levels, self.options.toggle])
        told = Row([self.sentence, self.step_button], "gk-told-row")
        # Where there is no room beside the game, More opens below its own button.
        main = Column([self.field(), told, tools, self.scroll_bar], "gk-main")
        main.style["width"] = f"{self.stage.page_width}px"
        self.box.children = [self.head, Row([main, self.options.box], "gk-body")]
        self.offer_saving(lambda: f"match3-{self.game.seed}-move-{self.game.moves}.json")
        self._reset(game.notice)

    def _reset(self, notice: str) -> None:
        """Drop the selection, the hint and the film, which were for another position."""
        self.selected: Cell | None = None
        self.hinted: Move | None = None
        self.notice, self.seen, self.film = notice, self.game._state, []
        if self.game.board.shape != self.picture.view.shape:
            self.picture, self.cursor = BoardPicture(self.game.board.shape), None

    def swap(self, move: Move, share: float = 0, by_bot: bool = False) -> None:
        """`share` is how far a hand has already dragged the tiles."""
        game, is_usual = self.game, self.game._rules == USUAL
        slide, score = partial(self.picture.slide, game._state, move), game.score
        try:
            cascade = game.swap(*move)
        except IllegalMove as refusal:
            if by_bot:
                raise IllegalMove(str(refusal) if is_usual else f"{refusal} {OWN_RULES}") from None
            is_plain = is_usual and game.status == "playing" and game.board[move[0]] and game.board[move[1]]
            self._reset("That swap makes no run of three." if is_plain else str(refusal))
            self.film = [slide(share, max(share, 0.8)), slide(max(share, 0.8), 0)]
            return
        game._by_bot |= by_bot
        result = f"{counted(cascade.score, 'point')} in {counted(len(cascade.rounds), 'round')}."
        self._reset(game.notice or result)
        self.film = [slide(share, 1)._replace(caption=self._caption(score, ""))]
        self.film += self.picture.rounds(cascade, score, self._caption)
        if game.notice:  # the board was reshuffled
            self.film.append(self.picture.arrival(self.seen))
        if game.status == "won" and not self.is_calm:
            confetti = [sprites.tile(30, kind, None) for kind in tiles.KINDS]
            self.film += card_for(game, self.picture.scene(self.seen)).celebration(confetti)

    def bot_turn(self) -> float:
        if self.game.status == "playing":
            move = ask(following(self.options.bot, self.game._rules), self.game.board)
            self.picture.keep_in_sight(move[0])
            self.swap(move, by_bot=True)
        return 1.2 if self.options.values.is_on else 0.2

    def hint(self) -> None:
        game = self.game
        if game.status != "playing":
            return
        is_new, move = self.hinted is None, game.hint()
        self._reset("No way to win from here: undo a move." if game.moves else "This puzzle cannot be won.")
        if move:
            if is_new:
                game._hints += 1
            first, second = (name_at(game.board, cell) for cell in move)
            where = "to its right" if move[0][0] == move[1][0] else "below it"
            self.hinted, self.notice = move, f"Swap the marked {first} with the {second} {where}."
            self.picture.keep_in_sight(move[0])

    def undo(self) -> None:
        if self.game.moves:
            self.pause()
            self.game.undo()
        else:
            super().undo()

    def start(self, game: Match3) -> None:
        self.session.replace(game)
        self._reset(game.notice)
        self.film = [self.picture.arrival(self.seen)]

    def new_game(self) -> None:
        self.start(new_deal(self.game))

    def play_again(self) -> None:
        title = title_after(self.game)
        self.start(game_titled(title, self.game) if title else new_deal(self.game))

    def step_through(self) -> None:
        if cascade := self.game.last_cascade:
            self.open_panel(player_for(cascade))

    def scroll(self, way: str) -> None:
        self.picture.scroll(ARROWS[f"Arrow{way.title()}"])

    def choose(self, cell: Cell) -> None:
        previous, self.selected = self.selected, None
        if previous and manhattan(previous, cell) == 1:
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
        if key == "h":
            self.hint()
        elif key == "u":
            self.undo()
        elif self.game.status == "playing":
            self.cursor = moved(self.cursor or self.selected, key, self.game.board.shape)
            self.picture.keep_in_sight(self.cursor)
            if key not in ARROWS or (self.selected and self.cursor != self.selected):
                self.choose(self.cursor)
        elif key not in ARROWS and self.now() > self.rests_at:  # once the result has been seen
            self.play_again()

    def at_rest(self) -> Scene:
        game = self.game
        if game._state is not self.seen:  # undone, replaced, or moved by code in another cell
            self._reset(game.notice)
        picture, view, is_playing = self.picture, self.picture.view, game.status == "playing"
        self.bot_is_on &= is_playing
        self.stats.value = self._stats_html(game.score)
        self.undo_button.disabled = not (game.moves or self.session.earlier)
        self.step_button.disabled = not game.moves
        self.new_button.description = "Restart" if isinstance(game, Puzzle) else "New"
        show(self.scroll_bar, picture.scrolls)
        marks = self._values() if self.options.values.is_on and is_playing else []
        self.options.update()
        if not is_playing:
            following = "Next puzzle" if isinstance(game, Puzzle) else "Next level"
            self.offer_again(following if title_after(game) else "Play again")
            card = card_for(game, picture.scene(self.seen))
            self.say(card.sentence)
            return card.scene
        self.offer_again("")
        spoken = ""
        if self.hinted:
            marks += sprites.hint_marks(view, self.hinted)
            spoken = "The marked tiles are at {} and {}.".format(*self.hinted)
        if self.cursor:
            marks += tiles.cursor(view, self.cursor, SKY)
        if picture.scrolls:
            marks += picture.scroll_bars()
        self.tell(self._sentence(), spoken)
        return picture.scene(self.seen, marks, tiles.grid_of(view, WHITE, self.selected, swaps=True))

    def _caption(self, score: int, sentence: str) -> Caption:
        return self.caption(self._stats_html(score), sentence)

    def _stats_html(self, score: int) -> str:
        game = self.game
        html = stat("Score", f"{score:,} / {game.target:,}" if game.target else score)
        html += stat("Move", f"{game.moves} / {game.max_moves}" if game.max_moves else game.moves)
        if isinstance(game, Puzzle):
            return html + progress_html(score, game._goal)
        return html + self.best_html() + (progress_html(score, game.target) if game.target else "")

    def _sentence(self) -> str:
        board = self.game.board
        if self.selected:
            return f"Swap the {name_at(board, self.selected)} at {self.selected} with a neighbour."
        if self.cursor and not self.notice:
            return f"A {name_at(board, self.cursor)} at {self.cursor}."
        return self.notice or aim(self.game)

    def _values(self) -> list[Shapes]:
        game, picture = self.game, self.picture
        try:
            moves = game._legal_moves()
            if picture.scrolls:  # a cascade for each of thousands of moves would take minutes
                ends = np.array(moves)
                return tiles.move_marks(picture.view, ends[picture.sees(ends[:, 0])])
            return tiles.move_marks(picture.view, moves, [game._sure_outcome(move).score for move in moves])
        except GeokitError as error:  # a student's function failed, and the board must still be drawn
            self.options.values.is_on = False
            self._report(error)
            return []


def name_at(board: Board, cell: Cell) -> str:
    return tiles.KINDS[board[cell]].name if board[cell] else "gap"


def aim(game: Match3) -> str:
    within = f" in {counted(game.max_moves, 'move')}" if game.max_moves else ""
    if isinstance(game, Puzzle) and not game.target:
        return f"Clear the board{within}."
    how = "make a match" if game._has_own_matching else "line up three"
    return f"Swap neighbours to {how}." + (f" Score {game.target:,}{within}." if game.target else "")


def card_for(game: Match3, scene: Scene) -> Card:
    """How the game has ended."""
    if game.status == "won":
        title = "You win!" if title_of(game) == OTHER else f"{title_of(game)} won!"
        result = f"{counted(game.score, 'point')} in {counted(game.moves, 'move')}."
        return Card(scene, title, result, rating=rate_match3(game))
    cause = "Out of moves." if game.moves == game.max_moves else "No swap is left."
    short = f"{counted(game.target - game.score, 'point')} short." if game.target else ""
    return Card(scene, cause, short, "Undo a move, or start again." if game.moves else "")
