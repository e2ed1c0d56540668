"""One step of a run on tables. They flow across and down, with one size of cell."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from geokit.canvas.scene import Floats, Labels, Lines, Polygons, Rects, Shapes, closed, label, rect
from geokit.canvas.theme import BLUE, GREEN, RED, SKY, VIOLET, mixed, ramp, rgb
from geokit.canvas.view import View
from geokit.core.arguments import Cell
from geokit.core.words import cut
from geokit.player.marks import AREAS, SMALLEST_BADGE, Marks, text_of
from geokit.player.overlays import as_cell, as_floats, cell_array, is_finite
from geokit.player.step_picture import Key, StepPicture, styled
from geokit.player.table.sentences import TableNarration
from geokit.player.table.table import Items, Table

HEAD, FOOT, LEFT, RIGHT, BARS, KEY, LEADING, SMALLEST_TEXT = 34, 32, 16, 34, 110, 14, 38, 12  # in pixels
LONGEST_LINE = 20
ARROW = [[(0, 2), (4, 8), (-4, 8)]]  # under a cell that an index points at


@dataclass(frozen=True, kw_only=True)
class TableView(View):
    """A long list goes on over several lines."""

    per_line: int
    has_bars: bool

    def centres(self, cells: Any) -> Floats:
        places = np.asarray(cells, float)
        lines = np.clip(places[..., 1], 0, self.shape[1] - 1) // self.per_line
        wrap = np.array([-self.per_line * self.unit, self.unit + LEADING])
        return np.asarray(super().centres(places) + lines[..., None] * wrap)

    def cell_at(self, x: float, y: float) -> Cell | None:
        cells = list(product(range(self.shape[0]), range(self.shape[1])))
        if self.has_bars and 0 < self.origin[1] - y < BARS + self.unit / 2 + 16:
            y = self.origin[1]  # a click on a bar counts for the cell below it
        gaps = abs(self.centres(cells) - (x, y)).max(axis=1)
        return cells[int(gaps.argmin())] if gaps.min() <= self.unit / 2 else None


class TableSteps(StepPicture):
    narration: TableNarration

    def lay_out(self) -> None:
        names = list(self.narration.trace.values_by_name)
        self.tables = sorted(self.narration.tables, key=lambda t: (not t.has_rows, names.index(t.names[0])))
        self.has_bars = len(self.tables) == 1 and _suits_bars(self.tables[0])
        self.head = HEAD + BARS if self.has_bars else HEAD  # the room above a table's cells
        self.views = next(filter(None, map(self._flow, np.geomspace(58, 0.1, 110))))
        self.view = self.views[self.narration.main]

    def _per_line(self, table: Table) -> int:
        length = table.shape[1]
        if table.has_rows or self.has_bars or length <= LONGEST_LINE:
            return length
        if length <= 40 and len(self.tables) == 1:
            return 10
        return LONGEST_LINE if length * len(self.tables) <= 120 else length

    def _flow(self, unit: float) -> dict[Table, TableView] | None:
        """Where each table goes, if all fit at this size. Each line of tables is centred."""
        left, top, width, height = self.box
        x = y = bottom = 0.0
        starts, widths = {}, {}  # each table's first column and top; and each line's width, by its top
        for table in self.tables:
            (rows, cols), across = table.shape, self._per_line(table)
            right = RIGHT if table.has_rows else 0
            wide = max(across * unit + LEFT + right, min(8 * len(table.names[0]), 180))
            if x and x + wide > width:
                x, y = 0, bottom
            starts[table] = x + (wide - (across - 1) * unit - max(right - LEFT, 0)) / 2, y
            x = widths[y] = x + wide
            bottom = max(bottom, y + self.head + rows * unit + (cols - 1) // across * (unit + LEADING) + FOOT)
        if bottom > height - KEY or max(widths.values()) > width:
            return None
        top += (height - KEY - bottom + unit) / 2 + self.head
        return {
            table: TableView(
                table.shape,
                (left + (width - widths[y]) / 2 + x, top + y),
                unit,
                per_line=self._per_line(table),
                has_bars=self.has_bars,
            )
            for table, (x, y) in starts.items()
        }

    def shapes(self, step: int, shown: list[Key]) -> Iterator[Shapes]:
        # Two names may share one object, which is then drawn if either is.
        objects = {id(key.overlay.content.held_at(step).live) for key in styled(shown, "table")}
        keys = [key for key in shown if key.overlay.style != "table"]
        keys = styled(keys, *AREAS) if self.is_finished(step) else keys
        for table in self.tables:
            yield from self._table(table, step, id(table.held_at(step).live) in objects, keys)
        left, top, width, height = self.box
        for offset, text, paint in (-75, "read", BLUE), (10, "written", RED):
            x, y = left + width / 2 + offset, top + height - 5
            for half, fill in (6, paint), (3.5, self.theme.paper):
                yield rect(x - half, y - half, x + half, y + half, fill)
            yield label(x + 13 + 3.3 * len(text), y, text, 12, self.theme.ink)

    def _table(self, table: Table, step: int, is_shown: bool, keys: list[Key]) -> Iterator[Shapes]:
        narration, view, theme = self.narration, self.views[table], self.theme
        (name, _, held), unit = table.held_at(step), view.unit
        x, y = view.centres((-0.5, (view.per_line - 1) / 2))
        items = {cell: item for cell, item in (held or {}).items() if as_cell(cell, table.shape)}
        title = cut(name, 22) + (" (in part)" if len(items) < len(held or ()) else "")
        yield label(x, y - self.head + 9, title, 14, theme.ink, alpha=0.4 if held is None else 1)
        if unit > 7:  # the room that it will take up
            yield view.faces(list(product(*map(range, table.shape))), theme.uncarved, 0.35, 1 - 2 / unit)
        if held is None or not is_shown:
            return
        cells, is_grid = cell_array(list(items)), table is narration.grid
        fills, is_coloured = self._fills(table, list(items.values()))
        marks = Marks(view, theme, keys if is_grid else [], unit >= SMALLEST_TEXT, is_coloured)
        if is_grid and self.is_finished(step) and narration.answer:
            marks.add(narration.answer, GREEN)
        if unit > 7:
            yield view.faces(cells, theme.uncarved, size=1 + 1 / unit)
        yield view.faces(cells, fills, size=1 - 1.5 / unit if unit > 7 else 1)
        if not is_coloured or unit < SMALLEST_BADGE:  # or else badges will do, and shading would be muddy
            yield from marks.shading
        yield from marks.lines
        if self.has_bars:
            yield _bars(view, items, max(table.kinds))
        if not self.is_finished(step):
            yield from self._outlines(table, step)
            yield from self._pointers(table, step)
        yield self._indexes(table)
        if unit >= SMALLEST_TEXT:
            yield from self._texts(view, items)
        yield from marks.labels

    def _fills(self, table: Table, items: list[Any]) -> tuple[Any, bool]:
        """Greys for two or three values, which leaves colour for the marks. Numbers are shaded by their rank."""
        theme, kinds = self.theme, table.kinds
        grey, numbers = mixed(theme.paper, theme.rock, 0.42), sorted(filter(is_finite, kinds))
        if len(kinds) > 3 and numbers:
            values = as_floats(items)
            shares = np.interp(np.nan_to_num(values), as_floats(numbers), np.linspace(0, 1, len(numbers)))
            return np.where(np.isnan(values)[:, None], rgb(theme.paper), ramp(theme.heat, shares)), True
        paints, other = {"#": grey}, theme.paper
        if len(kinds) <= 3 and not table.is_a(str):
            paints = dict(zip(kinds, [theme.paper, grey, mixed(theme.paper, GREEN, 0.3)], strict=False))
            other = mixed(theme.paper, VIOLET, 0.4)
        return np.reshape([rgb(paints.get(item, other)) for item in items], (-1, 3)), False

    def _texts(self, view: View, items: Items) -> Iterator[Shapes]:
        by_size: dict[float, dict[Cell, str]] = defaultdict(dict)
        for cell, item in items.items():
            text = text_of(item)
            by_size[view.unit * min(0.55 if view.unit < 30 else 0.44, 1.2 / (len(text) or 1))][cell] = text
        for size, texts in by_size.items():
            yield Labels(view.centres(list(texts)), self.theme.ink, texts=list(texts.values()), size=size)

    def _outlines(self, table: Table, step: int) -> Iterator[Shapes]:
        view, written = self.views[table], table.written_at(step)
        read = self.narration.reads_for(table, step).keys() - written
        for cells, paint in (read, BLUE), (written, RED):
            inside = [cell for cell in cells if as_cell(cell, table.shape)]
            yield Lines(closed(view.corners(inside, 0.9)), paint, width=min(max(view.unit * 0.09, 1), 4))

    def _indexes(self, table: Table) -> Shapes:
        """Above and to the left."""
        view, (rows, cols) = self.views[table], table.shape
        every = 1 if view.unit >= (20 if cols > 100 else 14) else 5 * int(np.ceil(4.5 / view.unit))
        across, down = range(0, cols, every), range(0, rows if table.has_rows else 0, every)
        points = [view.centres((-0.5, col)) - (0, 8) for col in across]
        points += [view.centres((row, -0.5)) - (9, 0) for row in down]
        return Labels(np.array(points), self.theme.ink, 0.55, list(map(str, [*across, *down])), 10)

    def _pointers(self, table: Table, step: int) -> Iterator[Shapes]:
        """Below and to the right. A name that would cover another moves down a line, or is left out."""
        view, (rows, cols), named = self.views[table], table.shape, defaultdict(list)
        for axis, place, name in self.narration.pointers(table, step):
            named[axis, place].append(name)
        taken: list[tuple[float, float, float]] = []
        for (axis, place), names in sorted(named.items()):
            text = ",".join(names)
            text = text if axis else cut(text, 5)
            half = 3.8 * len(text)
            x, y = view.centres((rows - 0.5, place) if axis else (place, cols - 0.5))
            if axis:
                yield Polygons(ARROW + np.array([x, y]), RED)
                x = np.clip(x, half, 2 * self.box[0] + self.box[2] - half)
            for u, v in [(x, y + 15), (x, y + 27)] if axis else [(x + 4 + half, y)]:
                if all(abs(u - a) > half + other + 2 or abs(v - b) >= 12 for a, b, other in taken):
                    taken.append((u, v, half))
                    yield label(u, v, text, 13, RED)
                    break


def _bars(view: View, items: Items, highest: float) -> Shapes:
    shares = np.nan_to_num(as_floats(items.values()) / highest).clip(0, 1)
    feet = view.centres(cell_array(list(items))) - (0, view.unit / 2 + 16)
    tops, half = feet - np.outer(shares * (BARS - 12) + 1, (0, 1)), np.array([view.unit * 0.4, 0])
    return Rects(np.stack([tops - half, feet + half], axis=1), SKY)


def _suits_bars(table: Table) -> bool:
    """Sizes that are only read or moved about, as in a search or a sort."""
    first, last = (Counter(cells.values()) for cells in (table.states[0], table.states[-1]))
    are_sizes = all(is_finite(item) and item >= 0 for item in table.kinds)
    return (
        not table.has_rows and table.is_a(list, np.ndarray) and are_sizes and first == last and len(first) > 2
    )
