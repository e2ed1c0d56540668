"""Text and CSV files. Their extension does not say what they hold, so this chooses the format."""

import re
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np

from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError, warn
from geokit.files import boards, matrix, movingai, posts, tiles
from geokit.files.text.lines import Lines, count_of, numbered_lines, text_file
from geokit.files.text.table import Table, grid_lines
from geokit.match3.board import Board
from geokit.maze.grid import Maze

CHOOSE_KIND = 'To be sure, pass kind="maze" or "board".'


def read(data: bytes, wall: float | None, kind: str | None) -> Maze | Board:
    return parse(text_of(data), wall, kind, from_file=True)


def parse(text: str, wall: float | None, kind: str | None, from_file: bool = False) -> Maze | Board:
    lines = numbered_lines(text)
    if octile := movingai.map_lines(lines):
        return movingai.read_map(octile)
    if re.search(r"(?i)cell\W+E\W+W\W+N\W+S\b", text[:1000]):
        raise GeokitError(
            "A table with a row for each cell, as pyamaze writes, is not read. "
            "Draw the maze with '#' for walls, or write it as rows of 0 and 1."
        )
    lines = grid_lines(lines)
    if kind == "board" or (not kind and wall is None and _is_board(lines)):
        return Board.from_text(text)
    if re.fullmatch(r"[+oO][-_ ][-_ +oO]*[+oO]|[+o]--.*[+o]", lines[0].text.strip()):
        return posts.read(lines)
    body = "\n".join(line.text for line in lines)
    is_dots_and_costs = "." in body and not re.search(r"0|\d[,;\t ]+\d", body)
    if is_dots_and_costs or re.search("[#%]|XX|xx", body) or not re.search(r"(?i)\d|true|false", body):
        return tiles.read(lines)
    maze = matrix.read(lines, wall)
    if from_file and wall is None:
        matrix.warn_if_blocked(maze)
    return maze


def _is_board(lines: Lines) -> bool:
    """Letters are a board. Walls, a start, or only 0 and 1 are a maze. Other digits may be either."""
    lines = lines[:400]
    body = "".join(line.text for line in lines).lower().replace("e+", "")
    letters = count_of("[a-h]", body)
    has_start = "s" in body and not re.search("[a-dh]", body)
    if re.search(r"[#%|@+]|---|true|false", body) or has_start or count_of("[i-z*]", body) > letters + 3:
        return False
    if letters > count_of("[1-9]", body) or re.fullmatch(r"[_,;\s]+", body):
        return True
    rows: Any = [list(map(boards.kind_in, row)) for row in Table(lines, gaps=True).rows]
    kinds = Counter(chain(*rows))
    others = kinds.total() - kinds[0] - kinds[1]
    if not others or (kinds[None] and kinds[1] > others):
        return False
    if kinds[None] or kinds[1] > others:
        warn(
            f"This was read as a maze, with numbers above 1 as costs, and never as codes for walls. {CHOOSE_KIND}"
        )
        return False
    if (np.diff(np.sign(rows), axis=0) < 0).any():
        warn(f"This was read as a match-3 board, but some of its tiles hang over gaps. {CHOOSE_KIND}")
    return True


def write_text(thing: Maze | Board) -> bytes:
    if isinstance(thing, Board):
        return text_file(boards.rows_of(thing))
    return tiles.write(thing) if thing.tiled else posts.write(thing)


def write_sheet(thing: Maze | Board, delimiter: str) -> bytes:
    return text_file(boards.rows_of(thing) if isinstance(thing, Board) else matrix.rows_of(thing), delimiter)
