"""Which match-3 game is played: the menu of levels, and the size, bots and special tiles under More."""

from functools import partial
from typing import TYPE_CHECKING

from geokit.canvas.controls import Column, Number, labelled, light, show, toolbar, unfold
from geokit.canvas.transport import SPEEDS, speed_menu
from geokit.core.api.bots import BOTS, following
from geokit.core.guard import name_of
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.games.match3.ladder import ENDLESS, LEVELS, level_of, options_for
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import MIN_SIDE, rules_of
from geokit.games.player_link import player_for
from geokit.match3.bots import Bot

if TYPE_CHECKING:
    from geokit.games.match3.panel import Match3Panel

WIDTH = 270
OWN_GAME = -1  # in the menu: one with limits that are no level's
SIZES = [("Rows", "rows", MIN_SIDE, MAX_BOARD_SIDE), ("Columns", "cols", MIN_SIDE, MAX_BOARD_SIDE)]
SIZES += [("Kinds", "kinds", MIN_KINDS, MAX_KINDS)]


class Options:
    def __init__(self, panel: "Match3Panel", bot: Bot) -> None:
        self.panel, self.bot, self.shows_values = panel, bot, False
        self.fields = [self._size(*size) for size in SIZES]
        self.sizes = toolbar(map(labelled, self.fields))
        self.shown: tuple[int, ...] = ()
        self.listed: object = None
        button = panel.button
        self.bot_button = button("Bot plays", panel.toggle_bot, tip="Let the bot play, or stop it")
        self.values = button("Move values", self.toggle_values, tip="Each move's points before any refill")
        self.specials = button("Special tiles", self.toggle_specials, tip="Start a game with or without them")
        bots = [(name_of(each).replace("_", " "), each) for each in dict.fromkeys([*BOTS.values(), bot])]
        menus = panel.menu("Bot", bots, partial(setattr, self, "bot"), bot), speed_menu(panel, SPEEDS[:-2])
        self.think = button("Watch it think", self.watch_bot, tip="Step through the bot's choice here")
        bars = toolbar([self.bot_button, *menus, self.think]), toolbar([self.values, self.specials])
        self.box = Column([self.sizes, *bars], "gk-more")
        self.box.hidden = True
        self.toggle = panel.button("More", self.unfold, tip="Size, kinds, bots and special tiles")
        self.levels = panel.menu("Level", [("Endless", 0)], self.choose_level)

    def choose_level(self, level: int | None) -> None:
        if level is not None and level != OWN_GAME:
            self.panel.new_game(**options_for(level) if level else ENDLESS)

    def _size(self, title: str, name: str, least: int, most: int) -> Number:
        return self.panel.number_field(title, least, most, lambda size: self.panel.new_game(**{name: size}))

    def unfold(self) -> None:
        light(self.toggle, opening := unfold(self.box))
        self.panel.box.style["width"] = f"{self.panel.stage.page_width + 2 + WIDTH * opening}px"

    def toggle_values(self) -> None:
        self.shows_values = not self.shows_values

    def toggle_specials(self) -> None:
        self.panel.new_game(specials=self.panel.game.specials is None)

    def watch_bot(self) -> None:
        self.panel.open_panel(player_for(self.bot, self.panel.game.board))

    def _update_levels(self) -> None:
        game, best = self.panel.game, self.panel.session.best
        chosen = level_of(game) or (OWN_GAME if game.max_moves or game.target else 0)
        names = [("This game", OWN_GAME)] * (chosen == OWN_GAME) + [("Endless", 0)]
        for number, level in enumerate(LEVELS, 1):
            is_won = number != chosen and best.get(f"level {number}", 0) >= level.target
            names.append((f"Level {number}{' ✓' * is_won}", number))
        if (tuple(names), chosen) != self.listed:
            self.listed = tuple(names), chosen
            self.levels.options, self.levels.value = names, chosen

    def update(self) -> None:
        game = self.panel.game
        if self.shown != (*game.board.shape, game.kinds):  # otherwise leave what may be being typed
            self.shown = *game.board.shape, game.kinds
            for field, size in zip(self.fields, self.shown, strict=True):
                field.value = size
        self._update_levels()
        for part in self.sizes, self.specials, self.levels:
            show(part, not isinstance(game, Puzzle))
        show(self.think, following(self.bot, rules_of(game)) is self.bot)  # the player has the usual rules
        light(self.bot_button, self.panel.bot_is_on)
        light(self.values, self.shows_values)
        light(self.specials, game.specials is not None)
