"""Mazes drawn a character a tile: "#" walls, or Pacman's "%"."""

import re

import numpy as np

from geokit.core.arguments import counted
from geokit.core.errors import warn
from geokit.files.text.lines import Line, check_size, dedented, is_blank, one_grid
from geokit.files.text.sketch import GOAL, START, SYMBOLS, Sketch, marked
from geokit.files.text.table import Table, delimiter_of

PACMAN = {"%": 0, "P": START, ".": GOAL} | dict.fromkeys(" GO1234", 1)  # ghosts and capsules are floor
ADVICE = {
    "#": "Use '#' for a wall, '.' or ' ' for floor, S and G.",
    "%": "Pacman uses %, ' ', '.', o, P and G.",
}


def read_drawing(lines: list[Line]) -> Sketch:
    wall, legend = ("%", PACMAN) if any("%" in line.text for line in lines) else ("#", SYMBOLS)
    if (
        re.fullmatch(r"#? *\d+( +\d+)*", lines[0].text.strip())
        and len(lines[0].text) < len(lines[-1].text) - 1
    ):
        raise lines[0].error(0, "this line looks like a size or a number, not a row. Delete it.")
    is_spaced = all(re.fullmatch(r"\s*(\S( \S)+)?", line.text) for line in lines)  # as in "# . #"
    in_cells = delimiter_of(lines) or (is_spaced and any("." in line.text for line in lines))
    lines = _from_cells(lines, " " if legend is PACMAN else ".") if in_cells else dedented(lines)
    # Where dots are the floor, spaces are not, so nothing can have been trimmed away.
    dotted = legend is SYMBOLS and any("." in line.text for line in lines)
    lines = _without_spacing(lines, wall, dotted)
    if legend is PACMAN:  # it takes the width from the first row, so more wall past that is not seen
        spare = re.compile(f"(?<=^.{{{len(lines[0].text) - 1}}}%)%+$")
        lines = [line._replace(text=spare.sub("", line.text)) for line in lines]
    width = max(len(line.text) for line in lines)
    check_size(len(lines), width)

    for line in lines:
        if found := re.search(f"(?ai)[^{''.join(legend)}]", line.text):
            raise line.error(found.start(), f"{found[0]!r} is not part of a maze. {ADVICE[wall]}")
    values = [list(map(legend.get, line.text.upper().ljust(width))) for line in lines]
    sketch = marked(values, lambda row, col, cause: lines[row].error(col, cause))
    _check_short_rows(lines, sketch, dotted)
    return sketch


def _from_cells(lines: list[Line], floor: str) -> list[Line]:
    """Rows from a spreadsheet, where an empty cell is floor."""
    table = Table(lines)
    rows = table.read(lambda cell: None if len(cell) > 1 else cell or floor, "is more than one symbol.")
    table.warn_of_margin(floor)
    return [Line(line.number, "".join(row)) for line, row in zip(table.lines, rows, strict=True)]


def _without_spacing(lines: list[Line], wall: str, dotted: bool) -> list[Line]:
    """Drop blank lines, unless one could as well be a row of floor whose spaces were trimmed."""
    rows = [line for line in lines if not is_blank(line)]
    walled = all(wall in (row.text[0], row.text[-1]) for row in rows)
    if not walled and not dotted and not (len(rows) > 2 and rows == lines[::2]):
        for line in filter(is_blank, lines):
            raise line.error(0, "this blank line may be a row of floor. Delete it, or use '.' for floor.")
    return one_grid(lines)


def _check_short_rows(lines: list[Line], sketch: Sketch, dotted: bool) -> None:
    """A short row may have lost its trailing spaces, if that floor would join the rest. Else it is a slip."""
    lengths, width = np.array([len(line.text) for line in lines]), sketch.tiles.shape[1]
    written = (np.arange(width) < lengths[:, None]) & (sketch.tiles != 0)
    short = [row for row, line in enumerate(lines) if lengths[row] + line.spaces * (not dotted) < width]
    for row in short:
        end, near = int(lengths[row]), slice(max(row - 1, 0), row + 2)
        joins = written[near, end:].any() or written[row, end - 1] or (lengths[near] < width).sum() > 1
        cause = f"this row has {counted(end, 'tile')}, but the longest has {width}."
        if dotted or not joins:
            raise lines[row].error(end, f"{cause} Make every row the same length, with '.' for floor.")
        if row == short[0]:
            warn(f"Line {lines[row].number}: {cause} Short rows were filled out with floor.")
