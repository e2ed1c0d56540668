"""Maps from the Moving AI pathfinding benchmarks."""

import re

import numpy as np

from geokit.base.errors import GeokitError
from geokit.base.inputs import counted
from geokit.readers.lines import Line, check_size, is_blank
from geokit.readers.sketch import Sketch

OPEN, SOLID = ".GS", "@OTW"


def find_header(lines: list[Line]) -> int | None:
    """Where the map's header starts, if this is such a map."""
    starts = (at for at, line in enumerate(lines[:20]) if line.text.lower().split() == ["type", "octile"])
    return next(starts, None)


def read_map(lines: list[Line]) -> Sketch:
    lines = [line for line in lines if not is_blank(line)]
    header = " ".join(line.text.lower() for line in lines[1:4])
    size = dict(re.findall(r"(height|width)\s+([0-9]{1,12})\b", header))
    if len(size) != 2 or header.split()[-1] != "map":
        raise lines[0].error(
            0, "'type octile' must be followed by the lines 'height N', 'width N' and 'map'."
        )
    height, width = int(size["height"]), int(size["width"])
    check_size(height, width)
    if len(lines) - 4 != height or not width or not height:
        raise GeokitError(
            f"Line {lines[1].number}, column 1: the header says {height}×{width}, but the map has "
            f"{counted(len(lines) - 4, 'row')}. Is the file cut short?"
        )
    tiles = np.zeros((height, width), np.uint8)
    for row, line in enumerate(lines[4:]):
        line = line.cut(len(line.text) - len(line.text.lstrip()))
        text = line.text.rstrip()
        if found := re.search(f"[^{OPEN}{SOLID}{(OPEN + SOLID).lower()}]", text):
            raise line.error(found.start(), f"{found[0]!r} is not a map tile. Use {OPEN} or {SOLID}.")
        if len(text) != width:
            raise line.error(
                min(len(text), width), f"this row has {len(text)} tiles, but the width is {width}."
            )
        tiles[row] = np.isin(np.frombuffer(text.upper().encode(), np.uint8), list(OPEN.encode()))
    return Sketch(tiles, diagonal=True)
