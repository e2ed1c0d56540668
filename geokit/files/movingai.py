"""Moving AI benchmark files. Maps are read as text; scenarios give x first, and x is the column."""

import re
from typing import NamedTuple

import numpy as np

from geokit.core.arguments import Cell
from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError
from geokit.files.text.lines import Line, is_blank, numbered_lines
from geokit.maze.grid import Maze

MAX_SCENARIOS = 200_000
ENTRY = re.compile(r"([0-9]{1,9}) (\S.{0,300}?)" + " ([0-9]{1,9})" * 6 + r" ([0-9]{1,9}(?:\.[0-9]*)?)")


class Scenario(NamedTuple):
    start: Cell
    goal: Cell
    cost: float  # of the best route
    map: str
    shape: tuple[int, int]
    bucket: int


def read_scenarios(data: bytes, wall: float | None, kind: str | None) -> list[Scenario]:
    lines = [line for line in numbered_lines(text_of(data), MAX_SCENARIOS) if not is_blank(line)]
    first = lines[0] if lines else Line(1, "")
    if not re.fullmatch(r"(?i)\s*version\s+1(\.0)?\s*", first.text):
        raise first.error(0, "a scenario file starts with 'version 1'.")
    return [_scenario(line) for line in lines[1:]]


def _scenario(line: Line) -> Scenario:
    if not (entry := ENTRY.fullmatch(" ".join(line.text.split()))):
        raise line.error(0, "expected bucket, map, width, height, start x and y, goal x and y, and length.")
    width, height, x, y, to_x, to_y = map(int, entry.groups()[2:8])
    if max(x, to_x) >= width or max(y, to_y) >= height:
        raise line.error(0, f"the start or the goal is off this map of width {width} and height {height}.")
    return Scenario((y, x), (to_y, to_x), float(entry[9]), entry[2], (height, width), int(entry[1]))


def write_scenarios(scenarios: list[Scenario]) -> bytes:
    if not all(isinstance(scenario, Scenario) for scenario in scenarios):
        raise GeokitError("A .scen file holds a list of scenarios, as gk.load gives them.")
    rows = (
        (s.bucket, s.map, *s.shape[::-1], *s.start[::-1], *s.goal[::-1], f"{s.cost:.8f}") for s in scenarios
    )
    return ("version 1\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows)).encode()


def write_map(maze: Maze) -> bytes:
    floor = maze.to_tiles()._floor_array()
    rows = "".join("".join(row) + "\n" for row in np.where(floor, ".", "@"))
    return f"type octile\nheight {floor.shape[0]}\nwidth {floor.shape[1]}\nmap\n{rows}".encode()
