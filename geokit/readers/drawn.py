"""Mazes drawn a character a tile: "#" walls, or Pacman's "%"."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geokit.base.inputs import counted
from geokit.readers.lines import Line, check_size, dedented, delimiter_of, fields_of, is_blank
from geokit.readers.sketch import GOALS, STARTS, Sketch


class Legend(NamedTuple):
    wall: str
    starts: str
    goals: str
    floor: str
    costs: str
    advice: str


PLAIN = Legend(
    "#", STARTS, GOALS, " .", "123456789", "Use '#' for a wall, '.' or a space for floor, S and G."
)
PACMAN = Legend("%", "P", ".", " GO1234", "", "A Pacman layout uses '%', spaces, '.', 'o', P and G.")


def read_drawing(lines: list[Line], legend: Legend | None = None) -> Sketch:
    legend = legend or (PACMAN if any("%" in line.text for line in lines) else PLAIN)
    delimiter = delimiter_of(lines)
    lines = _from_cells(lines, delimiter) if delimiter else _closed_up(dedented(lines))
    # Where dots are the floor, spaces are not, so nothing can have been trimmed away.
    dotted = legend is PLAIN and any("." in line.text for line in lines)
    lines = _without_spacing(lines, legend, dotted)
    width = max(len(line.text) for line in lines)
    check_size(len(lines), width)

    known = legend.wall + legend.starts + legend.goals + legend.floor + legend.costs
    stranger = re.compile(f"[^{re.escape(known + known.lower())}]")
    mark = re.compile(f"[{re.escape(legend.starts + legend.goals)}]")
    values = np.ones(128, np.uint8)
    values[[ord(symbol) for symbol in legend.wall + legend.costs]] = range(1 + len(legend.costs))
    sketch = Sketch(np.ones((len(lines), width), np.uint8))
    for row, line in enumerate(lines):
        if found := stranger.search(line.text):
            raise line.error(found.start(), f"{found[0]!r} is not part of a maze. {legend.advice}")
        text = line.text.upper()
        sketch.tiles[row, : len(text)] = values[np.frombuffer(text.encode(), np.uint8)]
        for found in mark.finditer(text):
            sketch.mark((row, found.start()), found[0] in legend.starts, line, found.start())
    _check_short_rows(lines, sketch, dotted)
    return sketch


def _from_cells(lines: list[Line], delimiter: str) -> list[Line]:
    """Rows from a spreadsheet, where an empty cell is floor."""
    rows = []
    for line in lines:
        check_size(len(lines) // 2, line.text.count(delimiter) // 2)
        fields = fields_of(line, delimiter)
        for field in fields:
            if len(field.text) > 1:
                raise line.error(field.position, f"the cell {field.text[:20]!r} must hold one symbol.")
        rows.append(Line(line.number, "".join(field.text or " " for field in fields).rstrip()))
    margin = min(len(row.text) - len(row.text.lstrip()) for row in rows if row.text)
    return [row.cut(margin) for row in rows]


def _closed_up(lines: list[Line]) -> list[Line]:
    """Read '# . #' as '#.#'."""
    lines = [line._replace(text=line.text.rstrip()) for line in lines]
    spaced = all(not line.text[1::2].strip() and " " not in line.text[::2] for line in lines)
    if spaced and any("." in line.text for line in lines):
        return [line._replace(text=line.text[::2]) for line in lines]
    return lines


def _without_spacing(lines: list[Line], legend: Legend, dotted: bool) -> list[Line]:
    """Drop blank lines, unless one could as well be a row of floor whose spaces were trimmed."""
    rows = [line for line in lines if not is_blank(line)]
    walled = all(row.text[0] == legend.wall or row.text[-1] == legend.wall for row in rows)
    double_spaced = len(rows) > 2 and rows == lines[::2]
    for above, line in pairwise(lines):
        if not is_blank(line) or is_blank(above) or double_spaced:
            continue
        below = next(row for row in rows if row.number > line.number)
        if not (above.text + below.text).strip(legend.wall):
            raise line.error(0, "this blank line seems to part two mazes. Keep one maze in a file.")
        if not walled and not dotted:
            raise line.error(0, "this blank line may be a row of floor. Delete it, or use '.' for floor.")
    return rows


def _check_short_rows(lines: list[Line], sketch: Sketch, dotted: bool) -> None:
    """A short row lost its trailing spaces, if that floor would join the rest. Otherwise it is a slip."""
    lengths = np.array([len(line.text) for line in lines])
    width = int(lengths.max())
    written = (np.arange(width) < lengths[:, None]) & (sketch.tiles != 0)
    joined = False
    short = np.flatnonzero(lengths < width).tolist()
    for row in short:
        joined = joined or bool(written[max(row - 1, 0) : row + 2, lengths[row] :].any())
        joined = joined or bool(written[row, lengths[row] - 1])
        if row == 0 and re.fullmatch(r"#? *[\d ]+", lines[0].text):
            raise lines[0].error(0, "this line looks like a size or a number, not a row. Delete it.")
        if dotted or (row + 1 not in short and not joined):
            raise lines[row].error(
                int(lengths[row]),
                f"this row has {counted(int(lengths[row]), 'tile')}, but the longest has {width}. "
                "Make every row the same length, with '.' for floor.",
            )
        joined = joined and row + 1 in short
