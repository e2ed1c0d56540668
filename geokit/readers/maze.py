"""Telling the text formats of mazes apart."""

import re

from geokit.base.errors import GeokitError
from geokit.base.limits import MAX_MAZE_SIDE
from geokit.readers.drawn import read_drawing
from geokit.readers.lines import Line, check_size, numbered_lines, without_title
from geokit.readers.matrix import read_matrix
from geokit.readers.movingai import find_header, read_map
from geokit.readers.posts import read_posts
from geokit.readers.sketch import Sketch

MAX_LINES = 4 * MAX_MAZE_SIDE + 100  # thin walls take two lines a row, and may be double-spaced


def parse_maze(text: str, wall: float | None = None) -> Sketch:
    lines = numbered_lines(text, MAX_LINES)
    if (header := find_header(lines)) is not None:
        return read_map(lines[header:])
    lines = without_title(lines, symbols="sagebpo")
    if not lines:
        raise GeokitError(
            "There is no maze in this text. Draw one with '#' and '.', or write rows of 0 and 1."
        )
    if len(lines) == 1 and "/" in lines[0].text:
        check_size(lines[0].text.count("/") // 2, 1)
        parts = re.finditer(r"[^/]+", lines[0].text)
        lines = [Line(lines[0].number, part[0], part.start()) for part in parts] or lines
    first = lines[0].text.strip()
    if re.fullmatch(r"[+oO][-_ +oO]*[+oO]", first):
        return read_posts(lines)
    body = "\n".join(line.text for line in lines)
    if "[" not in body and (re.search("[#%]", body) or not re.search(r"(?i)\d|true|false", body)):
        return read_drawing(lines)
    if "[" not in body and "0" not in body and "." in body and not re.search(r"\d[,;\t ]+\d", body):
        return read_drawing(lines)  # dots and costs, with no wall at all
    return read_matrix(lines, wall)
