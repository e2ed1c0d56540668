"""Maps from the Moving AI pathfinding benchmarks."""

import re

from geokit.core.arguments import counted
from geokit.files.text.lines import Line, check_size, is_blank
from geokit.files.text.sketch import Sketch
from geokit.files.text.table import Table

TILES = dict.fromkeys(".GS", 1) | dict.fromkeys("@OTW", 0)


def map_lines(lines: list[Line]) -> list[Line]:
    """The lines from the map's header on, if this is such a map."""
    starts = [at for at, line in enumerate(lines[:20]) if line.text.lower().split() == ["type", "octile"]]
    return [line for line in lines[starts[0] :] if not is_blank(line)] if starts else []


def read_map(lines: list[Line]) -> Sketch:
    header = " ".join(line.text.lower() for line in lines[1:4])
    size = dict(re.findall(r"(height|width)\s+([0-9]{1,12})\b", header))
    if len(size) != 2 or header.split()[-1] != "map":
        raise lines[0].error(0, "'type octile' needs the lines 'height N', 'width N' and 'map' after it.")
    height, width = int(size["height"]), int(size["width"])
    check_size(height, width)
    if len(lines) - 4 != height or not width or not height:
        rows = counted(len(lines) - 4, "row")
        raise lines[1].error(0, f"the header says {height}×{width}, but the map has {rows}. Is it cut short?")
    table = Table(lines[4:])
    if len(table.rows[0]) != width:
        raise table.error(0, width, f"this row has {len(table.rows[0])} tiles, but the width is {width}.")
    return Sketch(table.read(TILES.get, "is not a map tile. Use .GS or @OTW."), diagonal=True)
