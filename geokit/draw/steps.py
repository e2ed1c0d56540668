"""What drawing a step on a maze and on a board have in common: colours for names, and heat maps."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from geokit.base.inputs import Cell
from geokit.draw import tiles
from geokit.draw.scene import Labels, Scene, Shapes, Still
from geokit.draw.theme import Theme, ramp
from geokit.draw.view import Box, View, shaded
from geokit.trace.overlays import Overlay
from geokit.trace.recording import Recording, Variable

SMALLEST_LABEL = 15  # pixels a cell
HEAT_BANDS, HEAT_SWATCH = 24, "#8fcfb4"
FAMILIES = {"marker": "points", "move": "points", "tree": "areas", "set": "areas"}  # the rest are "lists"
Painted = tuple[str, Overlay, str]  # a variable's name, how to draw it, and in what colour


class StepPicture:
    """Draws any step of one recording into a box."""

    paints: Mapping[str, Sequence[str]]  # for each family, in the order that they are given out

    def __init__(self, recording: Recording, box: Box, theme: Theme, view: View, background: str) -> None:
        self.recording, self.box, self.view = recording, box, view
        self.theme, self.background = theme, background
        self._named: dict[str, list[str]] = defaultdict(list)
        # Names get their colours as they first appear in the run, and not as someone happens to look.
        for step in [*range(min(40, recording.last)), *recording.stops[:6]]:
            for variable in self.drawn(recording.variables_at(step)):
                self.paint_of(variable)

    def paint_of(self, variable: Variable) -> str:
        style = variable.overlay.style if variable.overlay else ""
        if style == "heat":
            return HEAT_SWATCH
        family = FAMILIES.get(style, "lists")
        names, paints = self._named[family], self.paints[family]
        if variable.name not in names:
            names.append(variable.name)
        return paints[names.index(variable.name) % len(paints)]

    def drawn(self, variables: Iterable[Variable]) -> list[Variable]:
        """Those with something to draw. The start and the goal have their own letters."""
        lettered = {self.recording.end_names[end]: [list(cell)] for end, cell in self.recording.ends.items()}
        return [
            v
            for v in variables
            if v.overlay and (v.name not in lettered or v.overlay.cells.tolist() != lettered[v.name])
        ]

    def scene(
        self,
        step: int,
        variables: Sequence[Variable],
        hidden: Collection[str] = (),
        extra: Iterable[Shapes] = (),
    ) -> Scene:
        shown = [
            (v.name, v.overlay, self.paint_of(v))
            for v in self.drawn(variables)
            if v.overlay and v.name not in hidden
        ]
        left, top, width, height = self.box
        shapes = [*self.shapes(step, shown, bool(hidden)), *extra]
        return Scene(round(width + 2 * left), round(height + 2 * top), self.background, shapes)

    def shapes(self, step: int, shown: list[Painted], some_hidden: bool) -> list[Shapes | Still]:
        raise NotImplementedError

    def is_finished(self, step: int) -> bool:
        """Then the result should stand clear of the scaffolding."""
        return step == self.recording.last and not self.recording.error

    def highlight(self, cells: Iterable[Cell], paint: str) -> list[Shapes]:
        if self.view.isometric:
            return [self.view.faces(list(cells), paint, 0.7)]
        return tiles.outlined(self.view, cells, paint, 0.3)

    def heat(
        self, overlay: Overlay, alpha: float, ink: str, halo: str | None = None
    ) -> tuple[list[Shapes], list[Shapes]]:
        """The colours, and the labels."""
        numbers, view = overlay.numbers, self.view
        if numbers is None or not len(numbers):
            return [], []
        shares = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
        if view.unit < SMALLEST_LABEL:  # a few bands of merged cells paint far faster than a colour a cell
            bands = np.full(view.shape, -1)
            bands[tuple(overlay.cells.T)] = np.round(shares * (HEAT_BANDS - 1))
            colours = ramp(self.theme.heat, np.linspace(0, 1, HEAT_BANDS))
            return [
                shaded(view, bands == band, "#" + rgb.tobytes().hex()) for band, rgb in enumerate(colours)
            ], []
        texts = [
            f"{number:.0f}" if number % 1 == 0 or abs(number) >= 100 else f"{number:.1f}"
            for number in numbers
        ]
        size = view.unit * min(0.4, 1.15 / max(map(len, texts)))
        labels = Labels(view.centres(overlay.cells), ink, texts=texts, size=size, halo=halo)
        return [view.faces(overlay.cells, ramp(self.theme.heat, shares), alpha)], [labels]
