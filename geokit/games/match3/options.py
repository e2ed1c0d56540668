"""The controls that choose a match-3 game: the menu of levels and puzzles, and all that is under More."""

from collections.abc import Callable
from functools import partial
from typing import Any

from geokit.canvas.controls import Button, Column, Menu, Number, Switch, labelled, light, show, toolbar
from geokit.canvas.transport import SPEEDS, speed_menu
from geokit.core.api.bots import BOTS, following
from geokit.core.guard import name_of
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.games.match3.game import Match3
from geokit.games.match3.ladder import ENDLESS, LEVELS, OTHER, PUZZLES, game_titled, new_deal, title_of
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import MIN_SIDE
from geokit.games.panel import GamePanel
from geokit.games.player_link import HAS_PLAYER, player_for
from geokit.match3.bots import Bot
from geokit.match3.cascade import USUAL

WIDTH = 270


class Options:
    """`start` puts a new game on the panel."""

    def __init__(self, panel: GamePanel[Match3], bot: Bot, start: Callable[[Match3], None]) -> None:
        self.panel, self.game, self.bot, self.start = panel, panel.game, bot, start
        self.fields = [
            Number("Rows", MIN_SIDE, MAX_BOARD_SIDE, partial(self.change, "rows")),
            Number("Columns", MIN_SIDE, MAX_BOARD_SIDE, partial(self.change, "cols")),
            Number("Kinds", MIN_KINDS, MAX_KINDS, partial(self.change, "kinds")),
        ]
        self.sizes = toolbar(map(labelled, self.fields))
        self.bot_button = Button("Bot plays", panel.toggle_bot, tip="Let the bot play, or stop it")
        self.values = Switch("Move values", tip="Each move's points before any refill")
        self.specials = Switch("Special tiles", self.toggle_specials, tip="Start a game with or without them")
        bots = [(name_of(each).replace("_", " "), each) for each in dict.fromkeys([*BOTS.values(), bot])]
        menus = Menu("Bot", bots, partial(setattr, self, "bot"), bot), speed_menu(panel, SPEEDS[:-2])
        self.think = Button("Watch it think", self.watch_bot, tip="Step through the bot's choice here")
        bars = toolbar([self.bot_button, *menus, self.think]), toolbar([self.values, self.specials])
        self.box = Column([self.sizes, *bars], "gk-more")
        self.box.hidden = True
        self.toggle = Switch("More", self.unfold, tip="Size, kinds, bots and special tiles")
        self.levels = Menu("Level", [ENDLESS], self.choose)

    def choose(self, title: str) -> None:
        if title != OTHER:
            self.start(game_titled(title, self.game))

    def change(self, name: str, value: Any) -> None:
        self.start(new_deal(self.game, **{name: value}))

    def unfold(self) -> None:
        is_open = self.toggle.is_on
        show(self.box, is_open)
        self.panel.box.style["width"] = f"{self.panel.stage.page_width + 2 + (WIDTH if is_open else 0)}px"

    def toggle_specials(self) -> None:
        self.change("specials", self.specials.is_on)

    def watch_bot(self) -> None:
        self.panel.open_panel(player_for(self.bot, self.game.board))

    def update(self) -> None:
        game = self.game
        for field, size in zip(self.fields, (*game.board.shape, game.kinds), strict=True):
            field.value = size
        titles = [ENDLESS, *LEVELS]
        if game._rules == USUAL:  # a puzzle would not run on the student's functions
            titles += PUZZLES
        self.levels.value = title_of(game)
        if self.levels.value not in titles:
            titles.insert(0, OTHER)
        self.levels.options = [(self._with_stars(title), title) for title in titles]
        for part in self.sizes, self.specials:
            show(part, not isinstance(game, Puzzle))
        # The player would show a built-in bot under the usual rules.
        show(self.think, HAS_PLAYER and following(self.bot, game._rules) is self.bot)
        light(self.bot_button, self.panel.bot_is_on)
        self.specials.is_on = game._terms.specials

    def _with_stars(self, title: str) -> str:
        best, contest = self.panel.session.best, title.lower()
        stars = best[f"{contest} stars"]
        if title in LEVELS and best[contest] >= (LEVELS[title].target or 0):
            stars = max(stars, 1)  # an older kept file has the score of a win, but not its stars
        return f"{title} {'★' * stars}".strip()
