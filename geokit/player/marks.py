"""Variables drawn on cells. The middle of a cell takes one label, and any other goes to a corner."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from geokit.canvas import mazes
from geokit.canvas.scene import Circles, Floats, Labels, Lines, Shapes, closed, stamped
from geokit.canvas.theme import INK, WHITE, Theme, mixed, ramp, rgb
from geokit.canvas.tiles import ring
from geokit.canvas.view import View, shaded
from geokit.core.arguments import Cell, Shape
from geokit.core.words import cut
from geokit.player.overlays import Cells, Overlay, cell_array, is_number, on_grid
from geokit.player.step_picture import Key, styled

MOST_NUMBERED, HEAT_BANDS = 60, 24
SMALLEST_LABEL, SMALLEST_BADGE, SMALLEST_TREE = 15, 26, 5  # pixels a cell
# Where a number goes in its cell, and its radius, in cell widths.
MIDDLE, CORNER = ((0.0, 0.0), 0.27), ((0.33, -0.33), 0.18)
AREAS = ("heat", "groups", "tree", "set")
GROUP_PAINTS = ["#e69f00", "#56b4e9", "#3fbf8f", "#f0e442", "#cc79a7", "#9d86f5", "#f0826a", "#a6c84c"]
GROUP_PAINTS += ["#b98a5e", "#8fe6e0", "#f5b5d0"]


class Marks:
    """Layers from the bottom up. Walls go over the lines, and under the labels."""

    def __init__(
        self,
        view: View,
        theme: Theme,
        keys: Sequence[Key],
        is_labelled: bool = False,
        is_coloured: bool = False,
        is_dark: bool = False,
        taken: Sequence[Cell] = (),
    ) -> None:
        self.view, self.theme, self.unit = view, theme, view.unit
        self.shading: list[Shapes] = []
        self.lines: list[Shapes] = []
        self.labels: list[Shapes] = []
        heats = styled(keys, "heat")
        self.is_labelled = is_labelled or (heats and self.unit >= SMALLEST_LABEL)
        self._is_coloured = is_coloured or styled(keys, "heat", "groups")
        self._is_dark, self._areas = is_dark, 0
        # The spots that have room for a number, each with the cells in which it is taken.
        self._taken = {} if self.is_labelled else {MIDDLE: set(taken)}
        if self.unit >= SMALLEST_BADGE:
            self._taken[CORNER] = set()
        for place, key in enumerate(heats):
            self._add_heat(key.overlay, key.paint, place, len(heats))
        for key in sorted(keys, key=_depth):
            self.add(key.overlay, key.paint)

    def add(self, overlay: Overlay, paint: str) -> None:
        """Any style but heat."""
        cells = overlay.cells
        match overlay.style:
            case "groups":
                self._add_groups(overlay)
            case "set":
                self._add_area(cells, paint)
            case "tree":
                if not self._is_coloured:  # its lines show where it is
                    self._add_area(cells, paint)
                if self.unit >= SMALLEST_TREE:
                    self._add_links(overlay.links, paint)
            case "marker":
                self._add_marker(cells, paint)
            case "move" | "moves":  # a dot on each wall or passage
                middles = self.view.centres(overlay.links).mean(axis=1)
                self.labels.append(Circles(middles, paint, radius=self.unit * 0.08))
            case "edges":
                self._add_links(overlay.links, paint)
            case "path":
                self.add_line(cells, paint)
            case "queue" if self._is_chain(cells):
                self.add_line(cells, paint)
            case "queue" | "heap":
                self._add_queue(cells, paint, overlay.ranked or MOST_NUMBERED)
            case "paths":
                self._add_queue(cells, paint, MOST_NUMBERED)
                self._add_links(overlay.links, paint)

    def add_line(self, cells: Cells, paint: str, width: float = 0.2) -> None:
        points, width = self.view.centres(cells), max(self.unit * width, 1.5)
        casing = WHITE if self.view.isometric else self.theme.paper
        if len(cells) > 1:
            self.lines += [
                Lines(points[None], casing, width=width * 1.45),
                Lines(points[None], paint, width=width),
            ]
        if self.is_labelled:  # beads, so that the labels on the line can be read
            self.lines += [
                Circles(points, paint, radius=self.unit * 0.34),
                Circles(points, self.theme.paper, radius=self.unit * 0.29),
            ]
        else:
            self.lines.append(Circles(points[-1:], paint, radius=width * 1.1))

    def _add_links(self, links: Cells, paint: str) -> None:
        """In a stronger paint, as they lie on shading of their own colour."""
        paint = mixed(paint, INK if self.view.isometric else self.theme.ink, 0.5)
        if self.is_labelled:  # only the part between the labels
            ends = self.view.centres(links)
            self.lines.append(Lines(ends * 0.66 + ends[:, ::-1] * 0.34, paint, width=self.unit * 0.06))
        else:
            self.lines.append(mazes.joins(self.view, links, paint, max(self.unit * 0.07, 0.7)))

    def _is_chain(self, cells: Cells) -> bool:
        """Does each cell touch the next? A queue's do not, and a trail's do."""
        if len(cells) <= 4 or not on_grid(cells, self.view.shape).all():
            return False
        if self.view.has_squares or self.view.isometric:
            return all(abs(np.diff(cells, axis=0)).sum(axis=1) == 1)
        return all(np.hypot(*np.diff(self.view.centres(cells), axis=0).T) < 2 * self.unit)

    def _add_area(self, cells: Cells, paint: str) -> None:
        """Shaded; or, over colour that means something else, outlined."""
        self._areas += 1
        if self._is_coloured and self.unit >= SMALLEST_LABEL:
            outlines = closed(self.view.corners(cells, 0.9 - 0.09 * self._areas))
            self.lines.append(Lines(outlines, paint, width=self.unit * 0.05))
        else:
            flags = np.zeros(self.view.shape, bool)
            flags[tuple(cells.T)] = True
            self.shading.append(
                shaded(self.view, flags, paint, 0.9 if self._is_dark else 0.3 if self._areas == 1 else 0.55)
            )

    def _add_groups(self, overlay: Overlay) -> None:
        """A colour for each set, and a dot on its root. A root that is all alone is left plain."""
        cells, paints = group_paints(overlay, self.view.shape)
        self.shading.append(self.view.faces(cells, paints, 0.85))
        if len(overlay.links):
            roots = np.flatnonzero(np.bincount(overlay.numbers.astype(int)) > 1)
            self.lines.append(Circles(self.view.centres(overlay.cells[roots]), INK, radius=self.unit * 0.11))
        elif self.unit >= SMALLEST_LABEL:
            texts = list(map(number_text, overlay.numbers))
            self.labels.append(Labels(self.view.centres(cells), INK, texts=texts, size=self.unit * 0.36))

    def _add_marker(self, cells: Cells, paint: str) -> None:
        """A ring, which hides no label."""
        centres = self.view.centres(cells)
        if self.unit < SMALLEST_LABEL:
            self.labels += [Circles(centres, WHITE, radius=5), Circles(centres, paint, radius=4)]
            return
        outline = closed(stamped(ring([1.0] * 24), centres, self.unit * 0.3))
        self.lines.append(Circles(centres, paint, 0.3, radius=self.unit * 0.3))
        self.labels += [
            Lines(outline, WHITE, width=self.unit * 0.12),
            Lines(outline, paint, width=self.unit * 0.085),
        ]

    def _add_queue(self, cells: Cells, paint: str, most: int) -> None:
        """Shaded, and numbered in order. A cell that is queued twice shows its first place."""
        view, unit = self.view, self.unit
        inside = on_grid(cells, view.shape)  # the others only take up a number
        if unit < SMALLEST_LABEL:
            self.labels.append(view.faces(cells[inside], paint))
            return
        self.shading.append(view.faces(np.unique(cells[inside], axis=0), paint, 0.55))
        waiting: dict[Cell, str] = {}
        for place in np.flatnonzero(inside[:most]):
            waiting.setdefault(tuple(cells[place]), str(place + 1))
        for (offset, radius), taken in self._taken.items():
            texts = {cell: waiting.pop(cell) for cell in list(waiting) if cell not in taken}
            taken.update(texts)
            points = view.centres(cell_array(list(texts))) + np.multiply(offset, unit)
            self.labels += badges(points, paint, unit * radius, list(texts.values()))

    def _add_heat(self, overlay: Overlay, paint: str, place: int, count: int) -> None:
        """The first gives the colours. Two sets of numbers go one above the other, each in its own ink."""
        numbers, view = overlay.numbers, self.view
        if not len(numbers):
            return
        shares = shares_of(numbers)
        if self.unit >= SMALLEST_LABEL:
            texts = list(map(number_text, numbers.tolist()))
            size = self.unit * min(0.36 if count == 1 else 0.26, 0.85 / max(map(len, texts)))
            points = view.centres(overlay.cells) + np.array([0, self.unit * 0.26 * (place - (count - 1) / 2)])
            self.labels.append(Labels(points, paint, texts=texts, size=size))
            if place == 0:
                self.shading.append(view.faces(overlay.cells, ramp(self.theme.heat, shares), 0.85))
        elif place == 0:  # a few bands of merged cells paint far faster than a colour a cell
            bands = np.full(view.shape, -1)
            bands[tuple(overlay.cells.T)] = np.round(shares * (HEAT_BANDS - 1))
            colours = ramp(self.theme.heat, np.linspace(0, 1, HEAT_BANDS))
            self.shading += [
                shaded(view, bands == band, f"#{bytes(each).hex()}") for band, each in enumerate(colours)
            ]


def badges(points: Floats, paint: str, radius: float, texts: list[str]) -> list[Shapes]:
    return [Circles(points, paint, radius=radius), Labels(points, INK, texts=texts, size=radius * 1.35)]


def _depth(key: Key) -> tuple[bool, bool, int]:
    """Areas go lowest, and a small one over a large."""
    is_area = key.overlay.style in AREAS
    return not is_area, key.overlay.style == "marker", -len(key.overlay.cells) if is_area else 0


def shares_of(numbers: Floats) -> Floats:
    """From 0 for the lowest to 1 for the highest."""
    return (numbers - numbers.min()) / (np.ptp(numbers) or 1) if len(numbers) else numbers


def group_paints(overlay: Overlay, shape: Shape) -> tuple[Cells, Any]:
    """The cells to colour, and each one's red, green and blue. A root that is all alone is left plain."""
    cells, numbers = overlay.cells, overlay.numbers.astype(int)
    if len(overlay.links):
        has_company = np.bincount(numbers)[numbers] > 1
        cells = cells[has_company]
        numbers = _colours_for(cells, numbers[has_company], shape)
    return cells, np.array(list(map(rgb, GROUP_PAINTS)))[numbers % len(GROUP_PAINTS)]


def _colours_for(cells: Cells, numbers: Cells, shape: Shape) -> Cells:
    """Largest first, each set keeps the colour that its number gives, unless a set that it touches has that."""
    owners = np.full(np.add(shape, 2), -1)
    owners[tuple(cells.T + 1)] = numbers
    touching = defaultdict(set)
    for step in product((0, 1, 2), repeat=2):
        beside = owners[tuple((cells + step).T)]
        for number, other in set(zip(numbers.tolist(), beside.tolist(), strict=True)):
            touching[number].add(other)
    colours: dict[int, int] = {}
    for number, _ in Counter(numbers.tolist()).most_common():
        rivals = colours if len(colours) < len(GROUP_PAINTS) else touching[number]
        used = set(map(colours.get, rivals))
        choices = [(number + turn) % len(GROUP_PAINTS) for turn in range(len(GROUP_PAINTS))]
        colours[number] = min(choices, key=used.__contains__)
    return np.array([colours[number] for number in numbers.tolist()], np.intp)


def text_of(item: Any) -> str:
    """A value, short enough for a cell."""
    if item is None:
        return "–"
    if isinstance(item, bool | np.bool_):
        return "T" if item else "F"
    return cut(number_text(item) if is_number(item) else str(item), 8)


def number_text(number: float) -> str:
    size = abs(number)
    if size == np.inf:
        return "∞" if number > 0 else "−∞"
    if size >= 1e300:
        return "huge"
    if size >= 1e7 or 0 < size < 0.005:
        return re.sub(r"\+0?", "", f"{number:.2g}")
    digits = 0 if size % 1 == 0 or size >= 100 else 1 if size >= 1 else 2
    return f"{number:.{digits}f}"
