"""Thin-walled mazes, drawn with "+" or "o" for posts, "-" and "|" for walls."""

import re

import numpy as np

from geokit.base.inputs import Cell
from geokit.readers.lines import Line, check_size, dedented, is_blank
from geokit.readers.sketch import GOALS, STARTS, Sketch


def read_posts(lines: list[Line]) -> Sketch:
    lines = [line._replace(text=line.text.rstrip()) for line in dedented(lines) if not is_blank(line)]
    top = lines[0].text
    posts = [post.start() for post in re.finditer("[+oO]", top)]
    pitch, rows, cols = posts[1] - posts[0], len(lines) // 2, len(posts) - 1
    check_size(rows, cols)
    if pitch < 2 or posts[0]:
        raise lines[0].error(posts[0], "start each line at a post, and leave room between posts: '+--+--+'.")
    if len(lines) % 2 == 0 or rows == 0:
        raise lines[-1].error(0, "the maze stops here. End it with a line of posts, such as '+--+--+'.")

    sketch = Sketch(np.ones((rows, cols), np.uint8))
    below = np.array([_gaps_between_posts(line, pitch, cols) for line in lines[::2]])
    beside = np.array([_read_cells(line, pitch, row, sketch) for row, line in enumerate(lines[1::2])])
    inside = sketch.tiles != 0
    sketch.gaps = beside[:, 1:-1] & inside[:, :-1] & inside[:, 1:], below[1:-1] & inside[:-1] & inside[1:]

    doors = [
        (row, col) for row, edge in ((0, 0), (rows - 1, -1)) for col in np.flatnonzero(below[edge]).tolist()
    ]
    doors += [
        (row, col)
        for col, edge in ((0, 0), (cols - 1, -1))
        for row in np.flatnonzero(beside[:, edge]).tolist()
    ]
    if len(doors) == 2 and sketch.start is None and not sketch.goals:
        sketch.start, *sketch.goals = sorted(doors)
    elif top[0] != "+":
        sketch.start = sketch.start or (rows - 1, 0)
        sketch.goals = sketch.goals or centre_of(rows, cols)
    return sketch


def centre_of(rows: int, cols: int) -> list[Cell]:
    """A micromouse's goal: the middle cell or cells."""
    return sorted(
        {(row, col) for row in ((rows - 1) // 2, rows // 2) for col in ((cols - 1) // 2, cols // 2)}
    )


def _padded(line: Line, width: int) -> str:
    if len(line.text) > width:
        raise line.error(width, "this line runs past the maze's top edge. Space all posts evenly.")
    return line.text.ljust(width)


def _gaps_between_posts(line: Line, pitch: int, cols: int) -> list[bool]:
    text, gaps = _padded(line, pitch * cols + 1), []
    for position in range(0, len(text), pitch):
        if text[position] not in "+oO":
            raise line.error(position, f"a post ('+' or 'o') belongs here, not {text[position]!r}.")
        wall = text[position + 1 : position + pitch]
        if wall.strip() and wall.strip("-_"):
            raise line.error(position + 1, f"{wall!r} is neither a wall (all '-') nor a gap (all spaces).")
        gaps.append(not wall.strip())
    return gaps[:-1]


def _read_cells(line: Line, pitch: int, row: int, sketch: Sketch) -> list[bool]:
    """Note the marks in a line of cells, and return which of its upright walls are missing."""
    text = _padded(line, pitch * sketch.tiles.shape[1] + 1)
    for found in re.finditer(r"[^ |]|(?<=.)\|", text):
        col, within = divmod(found.start(), pitch)
        symbol = found[0].upper()
        if not within:
            if symbol != "|":
                raise line.error(found.start(), f"a wall ('|') or a space belongs here, not {found[0]!r}.")
        elif symbol in (*STARTS, *GOALS):
            sketch.mark((row, col), symbol in STARTS, line, found.start())
        elif symbol in ("#", *"123456789"):
            sketch.tiles[row, col] = 0 if symbol == "#" else int(symbol)
        elif symbol != ".":
            raise line.error(
                found.start(),
                f"{found[0]!r} cannot be inside a cell. Put walls under posts, and S or G in cells.",
            )
    return [symbol == " " for symbol in text[::pitch]]
