"""The maps and scenarios of the Moving AI benchmarks. A scenario gives x first, and x is the column."""

import re
from typing import NamedTuple

import numpy as np

from geokit.core.arguments import Cell, Shape, counted
from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError
from geokit.files.text.lines import Line, Lines, check_size, filled, numbered_lines, text_file
from geokit.files.text.table import Table
from geokit.maze.grid import Maze

TILES = dict.fromkeys(".GS", 1) | dict.fromkeys("@OTW", 0)
MAX_SCENARIOS = 200_000
ENTRY = re.compile(r"(?a)(\d{1,9}) (\S.{0,300}?)((?: \d{1,9}){6}) (\d{1,9}(?:\.\d*)?)")


class Scenario(NamedTuple):
    start: Cell
    goal: Cell
    cost: float  # of the best route
    map: str
    shape: Shape
    bucket: int


def map_lines(lines: Lines) -> Lines:
    """The lines from the map's header on, if this is such a map."""
    for at, line in enumerate(lines[:20]):
        if line.text.lower().split() == ["type", "octile"]:
            return filled(lines[at:])
    return []


def read_map(lines: Lines) -> Maze:
    header, rows = " ".join(line.text.lower() for line in lines[1:4]), lines[4:]
    size = dict(re.findall(r"(height|width)\s+([0-9]{1,12})\b", header))
    if len(size) != 2 or header.split()[-1] != "map":
        raise lines[0].error(0, "'type octile' needs the lines 'height N', 'width N' and 'map' after it.")
    height, width = int(size["height"]), int(size["width"])
    check_size(height, width)
    if len(rows) != height or not rows:
        found = counted(len(rows), "row")
        raise lines[1].error(
            0, f"the header says {height}×{width}, but the map has {found}. Is it cut short?"
        )
    table = Table(rows)
    if len(table.rows[0]) != width:
        raise table.error(0, width, f"this row has {len(table.rows[0])} tiles, but the width is {width}.")
    maze = Maze.from_array(table.read(TILES.get, "is not a map tile. Use .GS or @OTW."), wall=0)
    maze.diagonal = True
    return maze


def write_map(maze: Maze) -> bytes:
    rows = np.where(maze.to_array(), ".", "@")
    return text_file(["type octile", f"height {len(rows)}", f"width {len(rows[0])}", "map", *rows])


def read_scenarios(data: bytes, *options: object) -> list[Scenario]:
    lines = numbered_lines(text_of(data), MAX_SCENARIOS)
    first, *entries = filled(lines) or [Line(1, "")]
    if not re.fullmatch(r"(?i)\s*version\s+1(\.0)?\s*", first.text):
        raise first.error(0, "a scenario file starts with 'version 1'.")
    return list(map(_scenario, entries))


def _scenario(line: Line) -> Scenario:
    if not (entry := ENTRY.fullmatch(" ".join(line.text.split()))):
        raise line.error(0, "expected bucket, map, width, height, start x and y, goal x and y, and length.")
    width, height, x, y, to_x, to_y = map(int, entry[3].split())
    if max(x, to_x) >= width or max(y, to_y) >= height:
        raise line.error(0, f"the start or the goal is off this map of width {width} and height {height}.")
    return Scenario((y, x), (to_y, to_x), float(entry[4]), entry[2], (height, width), int(entry[1]))


def write_scenarios(scenarios: list[Scenario]) -> bytes:
    if not all(isinstance(scenario, Scenario) for scenario in scenarios):
        raise GeokitError("A .scen file holds a list of scenarios, as gk.load gives them.")
    rows = [["version 1"]]
    for (y, x), (to_y, to_x), cost, name, (height, width), bucket in scenarios:
        rows.append([*map(str, (bucket, name, width, height, x, y, to_x, to_y)), f"{cost:.8f}"])
    return text_file(rows, "\t")
