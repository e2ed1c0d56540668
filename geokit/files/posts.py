"""Thin-walled mazes, drawn with "+" or "o" for posts, and "-" and "|" for walls."""

import re
from itertools import product

import numpy as np

from geokit.core.arguments import Cell
from geokit.core.storage.sides import DOWN, RIGHT
from geokit.files.marks import SYMBOLS, outer_wall, read_marks, symbols_of
from geokit.files.text.lines import Line, Lines, check_size, dedented, filled, text_file
from geokit.maze.grid import Maze


def read(lines: Lines) -> Maze:
    lines = filled(dedented(lines))
    top = lines[0]
    posts = [post.start() for post in re.finditer("[+oO]", top.text)]
    pitch, rows, cols = posts[1], len(lines) // 2, len(posts) - 1
    check_size(rows, cols)
    if posts[0]:
        raise top.error(posts[0], "start each line at a post, as in '+--+--+'.")
    if len(lines) % 2 == 0 or rows == 0:
        raise lines[-1].error(0, "the maze stops here. End it with a line of posts, such as '+--+--+'.")

    width = pitch * cols + 1
    for line in lines:
        if len(line.text) > width:
            raise line.error(width, "this line runs past the maze's top edge. Space all posts evenly.")
    lines = [line._replace(text=line.text.ljust(width)) for line in lines]
    with_cells = lines[1::2]
    values = [_cells(line, pitch) for line in with_cells]
    beside = np.array([list(line.text[::pitch]) for line in with_cells]) == " "
    gaps = beside, np.array([_gaps_between_posts(line, pitch) for line in lines[::2]])
    maze = read_marks(
        values, lambda row, col, cause: with_cells[row].error(pitch * col + pitch // 2, cause), gaps=gaps
    )

    doors = sorted(cell for cell, is_open in outer_wall(*gaps) if is_open)
    if len(doors) == 2 and not maze._start and not maze._goals:
        maze.start, maze.goal = doors
    elif top.text[0] != "+":  # micromouse mazes are drawn with "o"
        maze.start = maze._start or (rows - 1, 0)
        maze.goals = maze._goals or centre_of(rows, cols)
    return maze


def centre_of(rows: int, cols: int) -> list[Cell]:
    """A micromouse's goal: the middle cell or cells."""
    return list(product(((rows - 1) // 2, rows // 2), ((cols - 1) // 2, cols // 2)))


def _gaps_between_posts(line: Line, pitch: int) -> list[bool]:
    gaps = []
    for position in range(0, len(line.text), pitch):
        post, wall = line.text[position], line.text[position + 1 : position + pitch]
        if post not in "+oO":
            raise line.error(position, f"a post ('+' or 'o') belongs here, not {post!r}.")
        if wall.strip() and wall.strip("-_"):
            raise line.error(position + 1, f"{wall!r} is neither a wall (all '-') nor a gap (all spaces).")
        gaps.append(not wall.strip())
    return gaps[:-1]


def _cells(line: Line, pitch: int) -> list[float]:
    values = [1.0] * (len(line.text) // pitch)
    for found in re.finditer("[^ ]", line.text):
        symbol, (col, within) = found[0].upper(), divmod(found.start(), pitch)
        if symbol not in (SYMBOLS if within else "|"):
            raise line.error(
                found.start(), f"{found[0]!r} is out of place. Put '|' under posts, and S or G in cells."
            )
        if symbol not in "|.":
            values[col] = SYMBOLS[symbol]
    return values


def write(maze: Maze) -> bytes:
    lines = ["+" + "---+" * maze.shape[1]]
    for symbols, sides in zip(symbols_of(maze, " "), maze._passage_array().tolist(), strict=True):
        walls = [" " if side & RIGHT else "|" for side in sides]
        lines.append("|" + "".join(map(" {} {}".format, symbols, walls)))
        lines.append("+" + "".join("   +" if side & DOWN else "---+" for side in sides))
    return text_file(lines)
