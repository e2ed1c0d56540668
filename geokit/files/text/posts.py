"""Thin-walled mazes, drawn with "+" or "o" for posts, "-" and "|" for walls."""

import re
from itertools import product

import numpy as np

from geokit.core.arguments import Cell
from geokit.files.text.lines import Line, check_size, dedented, is_blank
from geokit.files.text.sketch import SYMBOLS, Sketch, marked


def read_posts(lines: list[Line]) -> Sketch:
    lines = [line for line in dedented(lines) if not is_blank(line)]
    top = lines[0].text
    posts = [post.start() for post in re.finditer("[+oO]", top)]
    pitch, rows, cols = posts[1] - posts[0], len(lines) // 2, len(posts) - 1
    check_size(rows, cols)
    if pitch < 2 or posts[0]:
        raise lines[0].error(posts[0], "start each line at a post, and leave room between posts: '+--+--+'.")
    if len(lines) % 2 == 0 or rows == 0:
        raise lines[-1].error(0, "the maze stops here. End it with a line of posts, such as '+--+--+'.")

    width = pitch * cols + 1
    for line in (line for line in lines if len(line.text) > width):
        raise line.error(width, "this line runs past the maze's top edge. Space all posts evenly.")
    lines = [line._replace(text=line.text.ljust(width)) for line in lines]

    values = [_cells(line, pitch) for line in lines[1::2]]
    sketch = marked(values, lambda row, col, cause: lines[2 * row + 1].error(pitch * col + pitch // 2, cause))
    below = np.array([_gaps_between_posts(line, pitch) for line in lines[::2]])
    beside = np.array([list(line.text[::pitch]) for line in lines[1::2]]) == " "
    inside = sketch.tiles != 0
    sketch.gaps = beside[:, 1:-1] & inside[:, :-1] & inside[:, 1:], below[1:-1] & inside[:-1] & inside[1:]

    doors = [(row, col) for row in range(rows) for col, edge in ((0, 0), (cols - 1, -1)) if beside[row, edge]]
    doors += [(row, col) for col in range(cols) for row, edge in ((0, 0), (rows - 1, -1)) if below[edge, col]]
    if len(doors) == 2 and sketch.start is None and not sketch.goals:
        sketch.start, *sketch.goals = sorted(doors)
    elif top[0] != "+":
        sketch.start = sketch.start or (rows - 1, 0)
        sketch.goals = sketch.goals or centre_of(rows, cols)
    return sketch


def centre_of(rows: int, cols: int) -> list[Cell]:
    """A micromouse's goal: the middle cell or cells."""
    return sorted(set(product(((rows - 1) // 2, rows // 2), ((cols - 1) // 2, cols // 2))))


def _gaps_between_posts(line: Line, pitch: int) -> list[bool]:
    text, gaps = line.text, []
    for position in range(0, len(text), pitch):
        if text[position] not in "+oO":
            raise line.error(position, f"a post ('+' or 'o') belongs here, not {text[position]!r}.")
        wall = text[position + 1 : position + pitch]
        if wall.strip() and wall.strip("-_"):
            raise line.error(position + 1, f"{wall!r} is neither a wall (all '-') nor a gap (all spaces).")
        gaps.append(not wall.strip())
    return gaps[:-1]


def _cells(line: Line, pitch: int) -> list[float]:
    values = [1.0] * (len(line.text) // pitch)
    for found in re.finditer("[^ ]", line.text):
        col, within = divmod(found.start(), pitch)
        if within and found[0].upper() in SYMBOLS:
            values[col] = SYMBOLS[found[0].upper()] if found[0] != "." else values[col]
        elif within or found[0] != "|":
            raise line.error(
                found.start(), f"{found[0]!r} is out of place. Put '|' under posts, and S or G in cells."
            )
    return values
