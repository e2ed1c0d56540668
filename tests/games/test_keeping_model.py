"""Seeded random sequences of all that a person can do to a kept game, against a simple model.

In the model a game is (seed, moves made), as every move is the hinted one. The store holds a game and a best score.
"""

import json
import random
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

import geokit as gk
from geokit.files.formats import decode, encode
from geokit.games import keeper
from geokit.games.keeper import Keeper, KeptInBrowser
from tests.games.helpers import panel_of, press, step, swap, warning_of

KEPT, CELLS_OWN = Path("mine.kept.json"), (0, 0)


class Match3:
    move, takes_back_moves = swap, True

    def new(seed):
        return gk.Match3(4, 4, 5, seed)

    def seen(game):
        return game.seed, game.moves

    def advance(game):
        game.swap(*game.hint())


class Maze:
    move, takes_back_moves = step, False

    def new(seed):
        return gk.MazeGame(gk.Maze.from_text("S" + "." * 28 + "G"), seed, enemies=False)

    def seen(game):
        return game.seed, game.player[1]

    def advance(game):
        game.move("right")


@cache
def score_of(kind, seed, moves):
    game = kind.new(seed)
    for _ in range(moves):
        kind.advance(game)
    return game.score


@dataclass
class Tab:
    game: tuple
    best: int
    knows: object  # the store's contents when this tab last read or wrote it
    is_unsaved: bool = False
    earlier: list = field(default_factory=list)

    def replace(self, game):
        if self.game[1] or not self.earlier:
            self.earlier.append(self.game)
        self.game = game


class Model:
    def __init__(self, kind):
        self.kind, self.stored, self.is_locked = kind, None, False

    def open(self):
        return Tab(*self.stored or (CELLS_OWN, 0), self.stored)

    def save(self, tab):
        tab.best = max(tab.best, score_of(self.kind, *tab.game))
        tab.is_unsaved = self.is_locked or self.stored not in (None, tab.knows)
        if not tab.is_unsaved:
            self.stored = tab.knows = tab.game, tab.best

    def undo(self, tab):
        seed, moves = tab.game
        if moves and self.kind.takes_back_moves:
            tab.game = seed, moves - 1
        elif tab.earlier:
            tab.game, left = tab.earlier.pop(), tab.game
            if moves:
                tab.earlier.insert(0, left)
        else:
            return
        self.save(tab)


def greet(panel, kept=None):
    """What a page says when it is opened or reloaded."""
    page = {"is_dark": False, "is_calm": False, "unpacks": True, "width": 900, "kept": kept}
    panel._hear({"kind": "greeting", "args": [page], "taken": 0, "mark": 1}, [])


class Notebooks:
    """Each tab is a notebook with a kernel of its own, and they share a folder."""

    actions = "run again", "restart", "reload", "lock"

    def __init__(self, kind):
        self.kind, self.windows, self.kernels = kind, {}, {}

    def open(self, tab, is_new_kernel=True):
        keeper.UNWRITTEN = self.kernels[tab] = {} if is_new_kernel else self.kernels[tab]
        if not is_new_kernel:
            self.windows[tab].close()
        self.windows[tab] = gk.play(self.kind.new(0), keep="mine")
        return panel_of(self.windows[tab])

    def stored(self):
        return KEPT.read_bytes() if KEPT.exists() else None


class Browser:
    """`geokit play`: a reload starts a new kernel, and the tabs share the browser's storage."""

    actions = ("restart",)

    def __init__(self, kind):
        self.kind, self.panels, self.written, self.text = kind, {}, {}, None

    def open(self, tab):
        panel = self.panels[tab] = panel_of(gk.play(self.kind.new(0)))
        Keeper(panel, KeptInBrowser(panel, "game"))
        greet(panel, self.text)
        self.written[tab] = None
        return panel

    def stored(self):
        """As the page does, store what a frame brings, and tell the other tabs."""
        for tab, panel in self.panels.items():
            text = panel.notes.get("kept")
            if text and text != self.written[tab]:
                self.text = text
                for other in self.panels.values():
                    if other is not panel:
                        other.post(other.on_stored, text)
        self.written = {tab: panel.notes.get("kept") for tab, panel in self.panels.items()}
        return self.text and self.text.encode()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", [Match3, Maze])
@pytest.mark.parametrize("place", [Notebooks, Browser])
def test_the_store_and_each_tab_hold_what_the_model_says(place, kind, seed, monkeypatch):
    monkeypatch.setattr(keeper, "UNWRITTEN", {})
    monkeypatch.setattr(keeper.atexit, "register", id)
    monkeypatch.setattr("os.fsync", id)
    rng, world, model = random.Random(seed), place(kind), Model(kind)
    tabs, panels, done = {}, {}, []
    actions = [*["move"] * 4, "undo", "undo", "upload", "choose", "choose", *world.actions]
    for turn in range(1, 41):
        name = rng.choice("AAB")
        action = rng.choice(actions) if name in tabs else "restart"
        done.append((name, action))
        tab, panel = tabs.get(name), panels.get(name)
        if action == "restart":
            tabs[name], panels[name] = model.open(), world.open(name)
        elif action == "run again":
            if tab.is_unsaved:
                model.save(tab)
            tabs[name] = Tab(tab.game, tab.best, tab.knows, True) if tab.is_unsaved else model.open()
            panels[name] = world.open(name, is_new_kernel=False)
        elif action == "reload":
            greet(panel)
        elif action == "lock" and model.stored:
            model.is_locked = not model.is_locked
            KEPT.chmod(0o444 if model.is_locked else 0o644)
        elif action == "move":
            tab.game = tab.game[0], tab.game[1] + 1
            model.save(tab)
            kind.move(panel)
        elif action == "undo":
            model.undo(tab)
            panel.post(panel.on_key, "u")
        elif action == "upload":
            tab.replace((turn, 0))
            model.save(tab)
            panel.post(panel.on_upload, "game.json", encode(kind.new(turn), "game.json")[0])
        elif action == "choose" and "has changed" in warning_of(panel) and not model.is_locked:
            mine, keeps_mine = tab.game, rng.random() < 0.5
            tab.replace(model.stored[0])
            tab.best = max(tab.best, model.stored[1])
            if keeps_mine:
                tab.replace(mine)
            tab.knows = model.stored
            model.save(tab)
            press(panel, "Keep this instead" if keeps_mine else "Open that instead")

        data = world.stored()
        best = data and max(json.loads(data)["best"].values(), default=0)
        assert (data and (kind.seen(decode("game.json", data)), best)) == model.stored, done
        for name, tab in tabs.items():
            assert kind.seen(panels[name].game) == tab.game, done
            assert bool(warning_of(panels[name])) == tab.is_unsaved, done
