"""One step of a run on tables. They flow across and down, with one size of cell."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from geokit.canvas.scene import Floats, Labels, Lines, Polygons, Rects, Shapes, Still, closed, label, rect
from geokit.canvas.theme import BLUE, GREEN, RED, SKY, VIOLET, Theme, mixed, ramp, rgb
from geokit.canvas.view import Box, View
from geokit.core.arguments import Cell
from geokit.core.words import cut
from geokit.player.marks import AREAS, SMALLEST_BADGE, Marks, text_of
from geokit.player.overlays import as_cell, cell_array, is_number
from geokit.player.step_picture import Key, StepPicture
from geokit.player.table.finding import Cells, Table
from geokit.player.table.sentences import TableNarration

HEAD, FOOT, LEFT, RIGHT, BARS, KEY, LEADING, SMALLEST_TEXT = 34, 32, 16, 34, 110, 14, 38, 12  # in pixels
LONGEST_LINE = 20


@dataclass(frozen=True)
class TableView(View):
    """A long list goes on over several lines."""

    per_line: int = field(kw_only=True)
    bar_height: float = 0  # a click on a bar counts for the cell below it

    def centres(self, cells: Any) -> Floats:
        places = np.asarray(cells, float)
        lines = np.clip(places[..., 1], 0, self.shape[1] - 1) // self.per_line
        wrap = np.array([-self.per_line * self.unit, self.unit + LEADING])
        return np.asarray(super().centres(places) + lines[..., None] * wrap)

    def cell_at(self, x: float, y: float) -> Cell | None:
        cells = list(product(range(self.shape[0]), range(self.shape[1])))
        if 0 < self.origin[1] - y < self.bar_height:
            y = self.origin[1]
        gaps = abs(self.centres(cells) - (x, y)).max(axis=1)
        return cells[int(gaps.argmin())] if gaps.min() <= self.unit / 2 else None


class TableSteps(StepPicture):
    narration: TableNarration

    def __init__(self, narration: TableNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        names = list(narration.trace.values_by_name)
        self.tables = sorted(narration.tables, key=lambda t: (not t.has_rows, names.index(t.names[0])))
        self.kinds = {table: _kinds(table) for table in self.tables}
        self.bars = self.tables[0] if len(self.tables) == 1 and _suits_bars(self.tables[0]) else None
        self.views = next(filter(None, map(self._flow, np.geomspace(58, 0.1, 110))))
        self.view = self.views[narration.main]

    def _per_line(self, table: Table) -> int:
        length = table.shape[1]
        if table.has_rows or table is self.bars or length <= LONGEST_LINE:
            return length
        if length <= 40 and len(self.tables) == 1:
            return 10
        return 20 if length * len(self.tables) <= 120 else length

    def _bar_room(self, table: Table) -> int:
        return BARS if table is self.bars else 0

    def _flow(self, unit: float) -> dict[Table, TableView] | None:
        """Where each table goes, if all fit at this size."""
        left, top, width, height = self.box
        lines: list[list[tuple[Table, float, float]]] = [[]]
        for table in self.tables:
            (rows, cols), across = table.shape, self._per_line(table)
            margins = LEFT + RIGHT if table.has_rows else LEFT
            wide = max(across * unit + margins, min(8 * len(table.names[0]), 180))
            tall = rows * unit + (cols - 1) // across * (unit + LEADING) + HEAD + FOOT + self._bar_room(table)
            if lines[-1] and sum(each[1] for each in lines[-1]) + wide > width:
                lines.append([])
            lines[-1].append((table, wide, tall))
        wides = [sum(wide for _, wide, _ in line) for line in lines]
        talls = [max(tall for _, _, tall in line) for line in lines]
        if sum(talls) > height - KEY or max(wides) > width:
            return None
        views, y = {}, top + (height - KEY - sum(talls)) / 2
        for line, line_width, line_height in zip(lines, wides, talls, strict=True):
            x = left + (width - line_width) / 2
            for table, wide, _ in line:
                across = self._per_line(table)
                first = x + (wide - (across - 1) * unit - (RIGHT - LEFT if table.has_rows else 0)) / 2
                bars = BARS + unit / 2 + 16 if table is self.bars else 0
                origin = first, y + HEAD + self._bar_room(table) + unit / 2
                views[table] = TableView(table.shape, origin, unit, per_line=across, bar_height=bars)
                x += wide
            y += line_height
        return views

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        held = {table: self.narration.holder(table, step)[1] for table in self.tables}
        objects = {id(held[key.overlay.content]) for key in shown if key.overlay.style == "table"}
        drawn = [table for table in self.tables if id(held[table]) in objects]  # two names may share one
        keys = [key for key in shown if key.overlay.style != "table"]
        keys = [key for key in keys if key.overlay.style in AREAS or not self.is_finished(step)]
        shapes = [shape for table in self.tables for shape in self._table(table, step, table in drawn, keys)]
        left, top, width, height = self.box
        for offset, text, paint in (-75, "read", BLUE), (10, "written", RED):
            x, y = left + width / 2 + offset, top + height - 5
            shapes += [
                rect(x - 6, y - 6, x + 6, y + 6, paint),
                rect(x - 3.5, y - 3.5, x + 3.5, y + 3.5, self.theme.paper),
                label(x + 13 + 3.3 * len(text), y, text, 12, self.theme.ink),
            ]
        return [*shapes]

    def _table(self, table: Table, step: int, is_shown: bool, keys: list[Key]) -> list[Shapes]:
        narration, view, theme = self.narration, self.views[table], self.theme
        (name, held), unit = narration.held_by(table, step), view.unit
        x, y = view.centres((-0.5, (view.per_line - 1) / 2)) - (0, HEAD - 9 + self._bar_room(table))
        cells = {cell: item for cell, item in (held or {}).items() if as_cell(cell, table.shape)}
        name = cut(name, 22) + (" (in part)" if len(cells) < len(held or ()) else "")
        shapes: list[Shapes] = [label(x, y, name, 14, theme.ink, alpha=0.4 if held is None else 1)]
        if unit > 7:  # the room that it will take up
            shapes.append(
                view.faces(list(product(*map(range, table.shape))), theme.uncarved, 0.35, 1 - 2 / unit)
            )
        if held is None or not is_shown:
            return shapes
        places = cell_array(list(cells))
        fills, is_coloured = self._fills(table, list(cells.values()))
        is_grid = table is narration.grid
        marks = Marks(
            view, theme, keys if is_grid else [], is_labelled=unit >= SMALLEST_TEXT, is_coloured=is_coloured
        )
        if is_grid and self.is_finished(step) and narration.answer:
            marks.add(narration.answer, GREEN)
        if unit > 7:
            shapes.append(view.faces(places, theme.uncarved, size=1 + 1 / unit))
        shapes.append(view.faces(places, fills, size=1 - 1.5 / unit if unit > 7 else 1))
        if not is_coloured or unit < SMALLEST_BADGE:  # or else badges will do, and shading would be muddy
            shapes += marks.shading
        shapes += marks.lines
        if table is self.bars:
            shapes.append(self._bars(table, cells))
        if not self.is_finished(step):
            shapes += [*self._outlines(table, step), *self._pointers(table, step)]
        return [*shapes, self._indexes(table), *self._texts(view, cells), *marks.labels]

    def _fills(self, table: Table, items: list[Any]) -> tuple[Any, bool]:
        """Greys for two or three values, which leaves colour for the marks. Numbers are shaded by their rank."""
        theme, kinds = self.theme, self.kinds[table]
        grey, numbers = mixed(theme.paper, theme.rock, 0.42), sorted(filter(_is_finite, kinds))
        if len(kinds) > 3 and numbers:
            known = np.array(list(map(_is_finite, items)), bool)
            values = [float(item) if _is_finite(item) else 0.0 for item in items]
            shares = np.interp(values, list(map(float, numbers)), np.linspace(0, 1, len(numbers)))
            return np.where(known[:, None], ramp(theme.heat, shares), rgb(theme.paper)), True
        paints, other = {"#": grey}, theme.paper
        if len(kinds) <= 3 and not table.is_a(str):
            paints = dict(zip(kinds, [theme.paper, grey, mixed(theme.paper, GREEN, 0.3)], strict=False))
            other = mixed(theme.paper, VIOLET, 0.4)
        return np.reshape([rgb(paints.get(item, other)) for item in items], (-1, 3)), False

    def _texts(self, view: View, cells: Cells) -> list[Shapes]:
        by_size: dict[float, dict[Cell, str]] = defaultdict(dict)
        if view.unit < SMALLEST_TEXT:
            return []
        for cell, item in cells.items():
            text = text_of(item)
            by_size[view.unit * min(0.55 if view.unit < 30 else 0.44, 1.2 / (len(text) or 1))][cell] = text
        return [
            Labels(view.centres(list(texts)), self.theme.ink, texts=list(texts.values()), size=size)
            for size, texts in by_size.items()
        ]

    def _bars(self, table: Table, cells: Cells) -> Shapes:
        view, high = self.views[table], max(self.kinds[table]) or 1
        shares = np.clip([item / high if _is_finite(item) else 0 for item in cells.values()], 0, 1)
        feet = view.centres(cell_array(list(cells))) - (0, view.unit / 2 + 16)
        tops, half = feet - np.outer(shares * (BARS - 12) + 1, (0, 1)), np.array([view.unit * 0.4, 0])
        return Rects(np.stack([tops - half, feet + half], axis=1), SKY)

    def _outlines(self, table: Table, step: int) -> list[Shapes]:
        view, written = self.views[table], dict.fromkeys(self.narration.changes_at(table, step))
        read = [cell for cell in self.narration.reads_for(table, step) if cell not in written]
        return [
            Lines(closed(view.corners(inside, 0.9)), paint, width=min(max(view.unit * 0.09, 1), 4))
            for cells, paint in ((read, BLUE), (written, RED))
            if (inside := [cell for cell in cells if as_cell(cell, table.shape)])
        ]

    def _indexes(self, table: Table) -> Shapes:
        """Above and to the left."""
        view, (rows, cols) = self.views[table], table.shape
        every = 1 if view.unit >= (20 if cols > 100 else 14) else 5 * int(np.ceil(4.5 / view.unit))
        across, down = range(0, cols, every), range(0, rows if table.has_rows else 0, every)
        points = [view.centres((-0.5, col)) - (0, 8) for col in across]
        points += [view.centres((row, -0.5)) - (9, 0) for row in down]
        return Labels(np.array(points), self.theme.ink, 0.55, list(map(str, [*across, *down])), 10)

    def _pointers(self, table: Table, step: int) -> list[Shapes]:
        """Below and to the right. A name that would cover another moves down a line, or is left out."""
        view, (rows, cols), named = self.views[table], table.shape, defaultdict(list)
        for axis, place, name in self.narration.pointers(table, step):
            named[axis, place].append(name)
        shapes: list[Shapes] = []
        taken: list[tuple[float, float, float]] = []
        for (axis, place), names in sorted(named.items()):
            text = ",".join(names)
            text = text if axis else cut(text, 5)
            half = 3.8 * len(text)
            x, y = view.centres((rows - 0.5, place) if axis else (place, cols - 0.5))
            if axis:
                shapes.append(Polygons(np.array([[(x, y + 2), (x + 4, y + 8), (x - 4, y + 8)]]), RED))
                x = np.clip(x, half, 2 * self.box[0] + self.box[2] - half)
            for u, v in [(x, y + 15), (x, y + 27)] if axis else [(x + 4 + half, y)]:
                if all(abs(u - a) > half + other + 2 or abs(v - b) >= 12 for a, b, other in taken):
                    taken.append((u, v, half))
                    shapes.append(label(u, v, text, 13, RED))
                    break
        return shapes


def _is_finite(item: Any) -> bool:
    return is_number(item) and bool(-1e300 < item < 1e300)


def _kinds(table: Table) -> list[Any]:
    """Its different values, the emptiest first."""
    kinds = dict.fromkeys(item for cells in table.states for item in cells.values())
    return sorted(kinds, key=lambda item: (bool(item) and item not in (".", " ", "0"), item != "#"))


def _suits_bars(table: Table) -> bool:
    """Sizes that are only read or moved about, as in a search or a sort."""
    first, last = (Counter(cells.values()) for cells in (table.states[0], table.states[-1]))
    are_sizes = all(_is_finite(item) and item >= 0 for item in _kinds(table))
    return (
        not table.has_rows and table.is_a(list, np.ndarray) and are_sizes and first == last and len(first) > 2
    )
