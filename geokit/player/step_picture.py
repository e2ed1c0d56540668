"""What pictures of a step have in common: a colour for each variable, and the legend that tells them."""

from collections.abc import Collection, Iterable, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from geokit.canvas.scene import Layer, Lines, Shapes, closed, label
from geokit.canvas.theme import BLUE, GREEN, ORANGE, PINK, RED, SKY, VIOLET, YELLOW, Theme
from geokit.canvas.view import Box, View
from geokit.core.arguments import Cell, counted
from geokit.player.overlays import NO_CELLS, Overlay, are_distinct

CHIPS_SHOWN, MOST_NUMBERS = 4, 2
SPARE_PAINTS = (YELLOW, "#8fe6e0", "#b98a5e", "#a6c84c", "#f5b5d0", "#f0826a", "#8a93a8", "#b04fd6")
# The styles whose first cells the legend lists, and what it says of them.
LISTED = {"marker": "", "move": "", "queue": "", "path": "", "heap": "lowest first", "paths": "ending at"}
WORLDS = ("table", "board", "graph")  # the styles of what the others are drawn on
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


def styled(keys: Iterable[Key], *styles: str) -> list[Key]:
    return [key for key in keys if key.overlay.style in styles]


class StepPicture:
    """Draws any step of one run into a box. As it stands, it says why there is nothing to draw."""

    def __init__(self, narration: Any, box: Box, theme: Theme, isometric: bool) -> None:
        self.narration, self.box, self.theme, self.isometric = narration, box, theme, isometric
        self.view, self.background = View.fitted((1, 1), box), theme.paper
        self.caption = ""  # for the legend: what is drawn that is no variable
        self.paints: dict[str, Sequence[str]] = {
            "points": (RED, VIOLET, PINK, BLUE),
            "areas": (SKY, GREEN, VIOLET, PINK),
            "lists": (ORANGE, PINK, GREEN, VIOLET),
            "numbers": theme.numbers,
        }
        self._given: dict[tuple[str, str], str] = {}  # by family and name
        self.lay_out()
        # Names get colours in the order of the run, not as someone happens to look.
        for step in [*range(min(30, narration.last)), *narration.stops[:6]]:
            self.legend(step)

    def lay_out(self) -> None:
        """Each world sets its own view here, and any colours of its own."""

    def shapes(self, step: int, shown: list[Key]) -> Iterable[Layer]:
        left, top, width, height = self.box
        lines = wrap(self.narration.remark, 44)
        for row, line in enumerate(lines):
            yield label(
                left + width / 2, top + height / 2 + 22 * (row - len(lines) / 2), line, 15, self.theme.ink
            )

    def legend(self, step: int, hidden: Collection[str] = ()) -> list[Key]:
        """The variables with something to draw. The start and the goal have their own letters."""
        setting = self.narration.setting
        ends = setting.ends if self.narration.drawn_on == "maze" else {}
        lettered = {setting.end_names[end]: [cell] for end, cell in ends.items()}
        drawn = {
            name: overlay
            for name, _, overlay in self.narration.variables_at(step)
            if overlay and not np.array_equal(overlay.cells, lettered.get(name, ()))
        }
        numbered = [name for name, overlay in drawn.items() if overlay.style == "heat" and name not in hidden]
        keys: list[Key] = []
        for name, overlay in drawn.items():
            words, is_shown = self._words(overlay), name not in hidden
            if name in numbered[MOST_NUMBERS:]:
                words, is_shown = f"{words}: no room, hide another", False
            elif name in numbered and numbered[1:]:
                words = f"{'upper' if name == numbered[0] else 'lower'} number, {words}"
            paint = self._paint(name, overlay.style, {key.paint for key in keys if key.is_shown})
            keys.append(Key(name, overlay, paint, is_shown, words, self._chips(overlay, step)))
        return keys

    def _chips(self, overlay: Overlay, step: int) -> list[str]:
        cells, most = overlay.cells if overlay.style in LISTED else NO_CELLS, overlay.ranked or CHIPS_SHOWN
        chips = [self.narration.label_of(tuple(cell), step) for cell in cells[:most].tolist()]
        return [*chips, f"+{len(cells) - most:,}"] if len(cells) > most else chips

    def _paint(self, name: str, style: str, in_use: set[str]) -> str:
        """A variable keeps its colour, unless another in the same legend has that already."""
        if style in WORLDS:
            return self.theme.rock
        family = FAMILIES.get(style, "lists")
        choices = self.paints[family]
        if family != "numbers":  # which must be read on the heat
            choices = [*choices, *SPARE_PAINTS]
        given = list(self._given.values())
        own = self._given.setdefault((family, name), min(choices, key=given.count))
        return min([own, *choices], key=in_use.__contains__)

    def _words(self, overlay: Overlay) -> str:
        style, cells, links, numbers, *_ = overlay
        if style == "groups":
            return f"{counted(len(set(numbers.tolist())), 'set')}, by colour"
        if style == "heat" and not np.isnan(numbers).all():
            return f"from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}"
        if style in ("moves", "edges") or (style == "tree" and self.narration.drawn_on == "graph"):
            return counted(len(links), "pair" if style == "moves" else "edge")
        if style in (*LISTED, *WORLDS):
            return LISTED.get(style, "")
        return counted(len(cells), self.narration.noun if are_distinct(cells) else "item")

    def is_finished(self, step: int) -> bool:
        """Then the result should stand clear of the scaffolding."""
        return step == self.narration.last and not self.narration.error

    def highlight(self, cells: Iterable[Cell], paint: str, fill: float = 0.35) -> list[Shapes]:
        places, width = list(cells), min(max(self.view.unit * 0.06, 1), 3)
        outlines = Lines(closed(self.view.corners(places, 0.9)), paint, width=width)
        return [self.view.faces(places, paint, fill, size=0.9), outlines] if places else []
