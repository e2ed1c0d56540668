"""One step of a run on tables."""

from functools import lru_cache
from typing import Any

import numpy as np

from geokit.base.inputs import Cell
from geokit.draw.marks import AREAS, Marks, number_text
from geokit.draw.scene import Labels, Lines, Polygons, Rects, Shapes, Still, closed, label, rect
from geokit.draw.steps import Key, StepPicture
from geokit.draw.theme import BLUE, GREEN, ORANGE, RED, SKY, Theme, mixed, ramp, rgb
from geokit.draw.view import Box, View
from geokit.narrate import overlays
from geokit.narrate.find_tables import Cells, Table
from geokit.narrate.table import TableNarration

HEAD, FOOT, MARGIN, GAP, BARS, KEY, SMALLEST_TEXT = 34, 38, 34, 8, 110, 14, 12  # in pixels


class TableSteps(StepPicture):
    """The tables flow across and down, with one size of cell."""

    narration: TableNarration

    def __init__(self, narration: TableNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        first = narration.tables[0]
        numbers = all(
            isinstance(item, int | float) and type(item) is not bool and 0 <= item < 1e300
            for item in first.seen
        )
        self.bars = (
            first if not first.has_rows and numbers and issubclass(first.kind, list | np.ndarray) else None
        )
        self.views = next(filter(None, map(self._flow, np.geomspace(58, 0.3, 90))))
        self.view = self.views[narration.main]

    def _flow(self, unit: float) -> dict[Table, View] | None:
        left, top, width, height = self.box
        lines: list[list[tuple[Table, float, float]]] = [[]]
        for table in self.narration.tables:
            wide = max(table.shape[1] * unit + 2 * MARGIN * table.has_rows, 8 * len(table.names[0])) + GAP
            tall = table.shape[0] * unit + HEAD + FOOT + BARS * (table is self.bars)
            lines += [[]] * bool(lines[-1] and sum(each[1] for each in lines[-1]) + wide > width + GAP)
            lines[-1] = [*lines[-1], (table, wide, tall)]
        talls = [max(tall for _, _, tall in line) for line in lines]
        if sum(talls) > height - KEY or any(sum(wide for _, wide, _ in line) > width + GAP for line in lines):
            return None
        views, y = {}, top + (height - KEY - sum(talls)) / 2
        for line, line_height in zip(lines, talls, strict=True):
            x = left + (width - sum(wide for _, wide, _ in line)) / 2
            for table, wide, _ in line:
                corner = x + (wide - table.shape[1] * unit) / 2, y + HEAD + BARS * (table is self.bars)
                views[table] = View(table.shape, (corner[0] + unit / 2, corner[1] + unit / 2), unit)
                x += wide
            y += line_height
        return views

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        drawn = [key.overlay.content for key in shown if key.overlay.style == "table"]
        marks = [
            key
            for key in shown
            if key.overlay.style != "table" and (not self.is_finished(step) or key.overlay.style in AREAS)
        ]
        shapes = [shape for table in self.views for shape in self._table(table, step, table in drawn, marks)]
        left, top, width, height = self.box
        for x, text, paint in (-75.0, "read", BLUE), (10, "written", RED):
            x, y = left + width / 2 + x, top + height - 5
            shapes += [
                rect(x - 6, y - 6, x + 6, y + 6, paint),
                rect(x - 3.5, y - 3.5, x + 3.5, y + 3.5, self.theme.paper),
            ]
            shapes.append(label(x + 13 + 3.3 * len(text), y, text, 12, self.theme.ink))
        return [*shapes]

    def _table(self, table: Table, step: int, is_shown: bool, keys: list[Key]) -> list[Shapes]:
        narration, view, theme = self.narration, self.views[table], self.theme
        (name, cells), unit = narration.held_by(table, step), view.unit
        (left, top), (right, _) = view.centres([(-0.5, -0.5), (-0.5, table.shape[1] - 0.5)])
        title = label(
            (left + right) / 2,
            top - HEAD + 9 - BARS * (table is self.bars),
            name,
            14,
            theme.ink,
            alpha=1 if cells else 0.4,
        )
        if not cells or not is_shown:
            return [title]
        inside = {cell: item for cell, item in cells.items() if overlays.as_cell(cell, table.shape)}
        places = np.reshape(list(inside), (-1, 2))
        keys = keys if table is narration.grid else []
        fills, is_coloured = self._fills(table, list(inside.values()))
        marks = Marks(view, theme, keys, is_labelled=unit >= SMALLEST_TEXT, is_coloured=is_coloured)
        if table is narration.grid and self.is_finished(step) and narration.answer:
            marks.add(narration.answer, GREEN)
        shapes: list[Shapes] = [
            title,
            view.faces(places, theme.uncarved),
            view.faces(places, fills, size=1 - 1.2 / unit if unit > 7 else 1),
        ]
        if table is self.bars:
            shapes.append(self._bars(view, inside, fills))
        shapes += [
            *marks.shading,
            *marks.lines,
            *self._touched(table, step, set(inside)),
            *self._axes(table, step),
        ]
        texts = [text_of(item) for item in inside.values()]
        for length in sorted(set(map(len, texts))) if unit >= SMALLEST_TEXT else ():
            chosen = [index for index, text in enumerate(texts) if len(text) == length]
            size = unit * min(0.5 if unit < 30 else 0.42, 1.3 / max(length, 1))
            shapes.append(
                Labels(
                    view.centres(places[chosen]),
                    theme.ink,
                    texts=[texts[index] for index in chosen],
                    size=size,
                )
            )
        if len(inside) < len(cells):
            shapes.append(label(right + 9, top + unit / 2, "…", 14, theme.ink))
        return shapes + marks.labels

    def _fills(self, table: Table, items: list[Any]) -> tuple[Any, bool]:
        """Greys for a table of two or three values, which leaves colour for the marks. Else a scale."""
        theme, (kinds, low, high) = self.theme, _summary(table)
        if len(kinds) <= 3 or low is None or high is None:
            greys = [theme.paper, mixed(theme.paper, theme.rock, 0.42), mixed(theme.paper, ORANGE, 0.4)]
            paints = dict(zip(kinds, greys if len(kinds) <= 3 else [theme.paper] * len(kinds), strict=False))
            paints |= {"#": greys[1]} if len(kinds) > 3 else {}
            return np.array(
                [
                    rgb(paints.get(item, mixed(theme.paper, GREEN, 0.3) if len(kinds) <= 3 else theme.paper))
                    for item in items
                ]
            ), False
        is_known = np.array([_is_finite(item) for item in items])
        shares = np.array([(item - low) / (high - low or 1) if _is_finite(item) else 0 for item in items])
        return np.where(is_known[:, None], ramp(theme.heat, shares), rgb(theme.paper)), True

    def _bars(self, view: View, cells: Cells, fills: Any) -> Shapes:
        high = _summary(self.bars)[2] or 1
        heights = np.clip([item / high if _is_finite(item) else 0 for item in cells.values()], 0, 1) * (
            BARS - 12
        )
        feet = view.centres(np.reshape(list(cells), (-1, 2))) - (0, view.unit / 2 + 16)
        half = np.array([view.unit * 0.4, 0])
        return Rects(np.stack([feet - half - np.c_[0 * heights, heights + 1], feet + half], axis=1), SKY)

    def _touched(self, table: Table, step: int, present: set[Cell]) -> list[Shapes]:
        if self.is_finished(step):
            return []
        view, narration = self.views[table], self.narration
        written = [cell for cell in narration.changes_at(table, step) if cell in present]
        read = [cell for cell in narration.reads_for(table, step) if cell in present and cell not in written]
        width = min(max(view.unit * 0.09, 1), 4)
        return [
            Lines(closed(view.corners(cells, 0.9)), paint, width=width)
            for cells, paint in ((read, BLUE), (written, RED))
            if cells
        ]

    def _axes(self, table: Table, step: int) -> list[Shapes]:
        """Indexes above and to the left; index variables below and to the right."""
        view, (rows, cols), ink = self.views[table], table.shape, self.theme.ink
        every = max(round(17 / view.unit), 1) if view.unit >= 12 else 5 * -int(-5 // view.unit)
        across, down = range(0, cols, every), range(0, rows * table.has_rows, every)
        points = [
            *(view.centres((-0.5, col)) - (0, 8) for col in across),
            *(view.centres((row, -0.5)) - (9, 0) for row in down),
        ]
        shapes: list[Shapes] = [Labels(np.array(points), ink, 0.55, list(map(str, [*across, *down])), 10)]
        named: dict[tuple[int, int], list[str]] = {}
        for axis, place, name in () if self.is_finished(step) else self.narration.pointers(table, step):
            named.setdefault((axis, place), []).append(name)
        ends = [-np.inf, -np.inf]  # of the last label on each of two lines, so that none overlap
        for (axis, place), names in sorted(named.items()):
            text = ", ".join(names)
            if axis == 0 and place * view.unit > ends[0] + 13 - 1e-9:
                x, y = view.centres((place, cols - 0.5))
                shapes.append(
                    label(
                        x + 6 + 3.4 * len(text[:5]), y, text[:5] if len(text) < 6 else text[:4] + "…", 12, RED
                    )
                )
                ends[0] = place * view.unit
        ends = [-np.inf, -np.inf]
        for (axis, place), names in sorted(named.items()):
            (x, y), text = view.centres((rows - 0.5, place)), ", ".join(names)
            line = next((line for line in (0, 1) if x - 3.8 * len(text) > ends[line]), None)
            if axis == 1 and line is not None:
                ends[line] = x + 3.8 * len(text) + 3
                shapes += [
                    Polygons(np.array([[(x, y + 2), (x + 4, y + 8), (x - 4, y + 8)]]), RED),
                    label(x, y + 16 + 13 * line, text, 13, RED),
                ]
        return shapes


def _is_finite(item: Any) -> bool:
    return isinstance(item, int | float | np.number) and bool(-1e300 < item < 1e300)


@lru_cache(maxsize=16)
def _summary(table: Table) -> tuple[list[Any], float | None, float | None]:
    """Its different values, the emptiest first, and the range of its numbers."""
    kinds = sorted(
        dict.fromkeys(table.seen), key=lambda item: (bool(item) and item not in (".", " ", "0"), item != "#")
    )
    numbers = list(filter(_is_finite, kinds))
    return kinds, min(numbers, default=None), max(numbers, default=None)


def text_of(item: Any) -> str:
    if item is None or isinstance(item, bool | np.bool_):
        return "–" if item is None else "T" if item else "F"
    is_number = isinstance(item, overlays.NUMBER)
    text = number_text(item) if is_number else str(item)
    return text if len(text) < 9 else text[:7] + "…"
