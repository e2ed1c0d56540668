"""What pictures of a step have in common: a colour for each variable, and the legend that tells them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from textwrap import wrap
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from geokit.canvas.scene import Lines, Shapes, Still, closed, label
from geokit.canvas.theme import BLUE, GREEN, ORANGE, PINK, RED, SKY, VIOLET, Theme
from geokit.canvas.view import Box, View
from geokit.core.arguments import Cell, counted
from geokit.player.narration import Variable
from geokit.player.overlays import Overlay

CHIPS_SHOWN, MOST_NUMBERS = 4, 2
FAMILIES = {
    "marker": "points",
    "move": "points",
    "tree": "areas",
    "set": "areas",
    "groups": "areas",
    "heat": "numbers",
}


class Key(NamedTuple):
    """A line of the legend."""

    name: str
    overlay: Overlay
    paint: str
    is_shown: bool
    words: str
    chips: Sequence[str]


class StepPicture:
    """Draws any step of one run into a box. As it stands, it says why there is nothing to draw."""

    paints: Mapping[str, Sequence[str]] = MappingProxyType(
        {
            "points": (RED, VIOLET, PINK, BLUE),
            "areas": (SKY, GREEN, VIOLET, PINK),
            "lists": (ORANGE, PINK, GREEN, VIOLET),
        }
    )

    def __init__(self, narration: Any, box: Box, theme: Theme, isometric: bool = False) -> None:
        self.narration, self.box, self.theme, self.background = narration, box, theme, theme.paper
        self.view = View.fitted((1, 1), box)
        self.caption = ""  # for the legend: what is drawn that is no variable
        self._named: dict[str, list[str]] = defaultdict(list)

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        left, top, width, height = self.box
        lines = wrap(self.narration.remark, 44)
        return [
            label(left + width / 2, top + height / 2 + 22 * (row - len(lines) / 2), line, 15, self.theme.ink)
            for row, line in enumerate(lines)
        ]

    def legend(self, variables: Sequence[Variable], hidden: Collection[str]) -> list[Key]:
        """The variables with something to draw. The start and the goal have their own letters."""
        if (
            not self._named
        ):  # names get colours as they first appear in the run, not as someone happens to look
            self._named[""] = []
            for step in [*range(min(30, self.narration.last)), *self.narration.stops[:6]]:
                self.legend(self.narration.variables_at(step), ())
        setting, keys, numbered = self.narration.setting, [], 0
        lettered = {
            setting.end_names[end]: [list(cell)]
            for end, cell in setting.ends.items()
            if self.narration.drawn_on == "maze"
        }
        for name, value, overlay in variables:
            if overlay and (name not in lettered or overlay.cells.tolist() != lettered[name]):
                is_shown, words = name not in hidden, self._words(value, overlay)
                if overlay.style == "heat" and is_shown:
                    numbered += 1
                    is_shown = numbered <= MOST_NUMBERS
                    words += ": no room, hide another" * (not is_shown)
                most = 1 if overlay.style == "heap" and overlay.content == 1 else CHIPS_SHOWN
                cells = overlay.cells[:most].tolist() if overlay.style in LISTED else []
                chips = [self.narration.label_of(tuple(cell)) for cell in cells]
                chips += [f"+{len(overlay.cells) - most:,}"] * (len(overlay.cells) > most and bool(chips))
                keys.append(Key(name, overlay, self._paint(name, overlay.style), is_shown, words, chips))
        if numbered > 1:
            sides = iter(["upper", "lower"])
            keys = [
                key._replace(words=f"{next(sides)} number, {key.words}")
                if key.overlay.style == "heat" and key.is_shown
                else key
                for key in keys
            ]
        return keys

    def _paint(self, name: str, style: str) -> str:
        if style in ("table", "board"):
            return self.theme.rock
        family = FAMILIES.get(style, "lists")
        names, paints = self._named[family], self.paints.get(family, self.theme.numbers)
        if name not in names:
            names.append(name)
        return paints[names.index(name) % len(paints)]

    def _words(self, value: Any, overlay: Overlay) -> str:
        numbers, size = overlay.numbers, counted(len(overlay.cells), self.narration.noun)
        if overlay.style == "groups" and numbers is not None:
            return f"{counted(len(set(numbers.tolist())), 'set')}, by colour"
        if overlay.style == "heat" and numbers is not None and not np.isnan(numbers).all():
            return f"from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}"
        if overlay.style in ("set", "tree") and len(np.unique(overlay.cells @ (1 << 20, 1))) < len(
            overlay.cells
        ):
            return counted(len(overlay.cells), "item")  # some share a cell
        if overlay.style == "moves" and isinstance(value, Sized):
            return counted(len(value), "pair")
        return LISTED.get(overlay.style, "" if overlay.style in ("board", "table") else size)

    def is_finished(self, step: int) -> bool:
        """Then the result should stand clear of the scaffolding."""
        return step == self.narration.last and not self.narration.error

    def highlight(self, cells: Iterable[Cell], paint: str, fill: float = 0.35) -> list[Shapes]:
        places = list(cells)
        outlines = Lines(
            closed(self.view.corners(places, 0.9)), paint, width=min(max(self.view.unit * 0.06, 1), 3)
        )
        return [self.view.faces(places, paint, fill, size=0.9), outlines] if places else []


LISTED = {"marker": "", "move": "", "queue": "", "path": "", "heap": "lowest first", "paths": "ending at"}
