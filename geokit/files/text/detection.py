"""Telling the text formats of mazes apart, and a maze from a board."""

import re
from collections import Counter

from geokit.core.errors import warn
from geokit.files.text.board import kind_in
from geokit.files.text.drawn import read_drawing
from geokit.files.text.lines import numbered_lines
from geokit.files.text.matrix import read_matrix
from geokit.files.text.movingai import map_lines, read_map
from geokit.files.text.posts import read_posts
from geokit.files.text.sketch import Sketch
from geokit.files.text.table import Table, grid_lines


def parse_maze(text: str, wall: float | None = None) -> Sketch:
    lines = numbered_lines(text)
    if octile := map_lines(lines):
        return read_map(octile)
    lines = grid_lines(lines)
    if re.fullmatch(r"[+oO][-_ +oO]*[+oO]|[+o]--.*[+o]", lines[0].text.strip()):
        return read_posts(lines)
    body = "\n".join(line.text for line in lines)
    is_dots_and_costs = "0" not in body and "." in body and not re.search(r"\d[,;\t ]+\d", body)
    if is_dots_and_costs or re.search("[#%]", body) or not re.search(r"(?i)\d|true|false", body):
        return read_drawing(lines)
    return read_matrix(lines, wall)


def kind_of(text: str) -> str:
    """Letters are a board; walls, a start or only 0 and 1 are a maze. Other digits may be either."""
    lines = numbered_lines(text)
    if map_lines(lines):
        return "maze"
    lines = grid_lines(lines)
    body = "".join(line.text for line in lines[:400]).lower().replace("e+", "")
    letters, strangers = len(re.findall("[a-h]", body)), len(re.findall("[i-z*]", body))
    has_start = "s" in body and not re.search("[a-dh]", body)
    if re.search(r"[#%|@+]|---|true|false", body) or has_start or strangers > letters + 3:
        return "maze"
    if letters > len(re.findall("[1-9]", body)):
        return "board"
    kinds = Counter(kind_in(cell.upper()) for row in Table(lines[:400], gaps=True).rows for cell in row)
    others = kinds.total() - kinds[0] - kinds[1]
    if not others or (kinds[None] and kinds[1] > others):
        return "maze"
    if kinds[None] or kinds[1] > others:
        warn(
            'This was read as a maze, with numbers above 1 as costs. To be sure, pass kind="maze" or "board".'
        )
    return "maze" if kinds[None] or kinds[1] > others else "board"
