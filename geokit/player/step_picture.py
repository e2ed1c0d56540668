"""What pictures of a step have in common: a colour for each variable, and the legend that tells them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import wrap
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from geokit.canvas.scene import Lines, Shapes, Still, closed, label
from geokit.canvas.theme import BLUE, GREEN, ORANGE, PINK, RED, SKY, VIOLET, YELLOW, Theme
from geokit.canvas.view import Box, View
from geokit.core.arguments import Cell, counted
from geokit.player.narration import Variable
from geokit.player.overlays import Overlay

CHIPS_SHOWN, MOST_NUMBERS = 4, 2
SPARE_PAINTS = (YELLOW, "#8fe6e0", "#b98a5e", "#a6c84c", "#f5b5d0", "#f0826a", "#8a93a8", "#b04fd6")
# The styles whose first cells the legend lists, and what it says of them.
LISTED = {"marker": "", "move": "", "queue": "", "path": "", "heap": "lowest first", "paths": "ending at"}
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
        self._given: dict[tuple[str, str], str] = {}  # by family and name
        self._has_looked_ahead = False

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        left, top, width, height = self.box
        lines = wrap(self.narration.remark, 44)
        return [
            label(left + width / 2, top + height / 2 + 22 * (row - len(lines) / 2), line, 15, self.theme.ink)
            for row, line in enumerate(lines)
        ]

    def legend(self, variables: Sequence[Variable], hidden: Collection[str]) -> list[Key]:
        """The variables with something to draw. The start and the goal have their own letters."""
        narration, setting = self.narration, self.narration.setting
        # Names get colours in the order of the run, not as someone happens to look.
        if not self._has_looked_ahead:
            self._has_looked_ahead = True
            for step in [*range(min(30, narration.last)), *narration.stops[:6]]:
                self.legend(narration.variables_at(step), ())
        ends = setting.ends if narration.drawn_on == "maze" else {}
        lettered = {setting.end_names[end]: [list(cell)] for end, cell in ends.items()}
        drawn = {
            name: overlay
            for name, _, overlay in variables
            if overlay and (name not in lettered or overlay.cells.tolist() != lettered[name])
        }
        numbered = [name for name, overlay in drawn.items() if overlay.style == "heat" and name not in hidden]
        sides = (
            dict(zip(numbered, ["upper number, ", "lower number, "], strict=False)) if numbered[1:] else {}
        )
        keys: list[Key] = []
        for name, overlay in drawn.items():
            has_room = name not in numbered[MOST_NUMBERS:]
            words = (
                sides.get(name, "") + self._words(overlay) + ("" if has_room else ": no room, hide another")
            )
            paint = self._paint(name, overlay.style, {key.paint for key in keys if key.is_shown})
            keys.append(
                Key(name, overlay, paint, has_room and name not in hidden, words, self._chips(overlay))
            )
        return keys

    def _chips(self, overlay: Overlay) -> list[str]:
        if overlay.style not in LISTED:
            return []
        most = overlay.ranked or CHIPS_SHOWN
        cells = overlay.cells[:most].tolist()
        chips = list(overlay.names[:most]) or [self.narration.label_of(tuple(cell)) for cell in cells]
        return [*chips, f"+{len(overlay.cells) - most:,}"] if len(overlay.cells) > most else chips

    def _paint(self, name: str, style: str, in_use: set[str]) -> str:
        """A variable keeps its colour, unless another in the same legend has that already."""
        if style in ("table", "board", "graph"):
            return self.theme.rock
        family = FAMILIES.get(style, "lists")
        choices = self.paints.get(family, self.theme.numbers)
        if family != "numbers":  # which must be read on the heat
            choices = [*choices, *SPARE_PAINTS]
        given = list(self._given.values())
        own = self._given.setdefault((family, name), min(choices, key=given.count))
        return min([own, *choices], key=in_use.__contains__)

    def _words(self, overlay: Overlay) -> str:
        style, cells, numbers = overlay.style, overlay.cells, overlay.numbers
        if style == "groups" and numbers is not None:
            return f"{counted(len(set(numbers.tolist())), 'set')}, by colour"
        if style == "heat" and numbers is not None and not np.isnan(numbers).all():
            return f"from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}"
        if style in ("moves", "edges") or (style == "tree" and self.narration.drawn_on == "graph"):
            return counted(len(np.asarray(overlay.links)), "pair" if style == "moves" else "edge")
        if style in (*LISTED, "table", "board", "graph"):
            return LISTED.get(style, "")
        share_a_cell = len(np.unique(cells @ (1 << 20, 1))) < len(cells)
        return counted(len(cells), "item" if share_a_cell else self.narration.noun)

    def is_finished(self, step: int) -> bool:
        """Then the result should stand clear of the scaffolding."""
        return step == self.narration.last and not self.narration.error

    def highlight(self, cells: Iterable[Cell], paint: str, fill: float = 0.35) -> list[Shapes]:
        places = list(cells)
        outlines = Lines(
            closed(self.view.corners(places, 0.9)), paint, width=min(max(self.view.unit * 0.06, 1), 3)
        )
        return [self.view.faces(places, paint, fill, size=0.9), outlines] if places else []
