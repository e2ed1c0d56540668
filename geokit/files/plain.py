"""Text and CSV files, which may hold a maze or a board, and Pacman layouts."""

import re
from collections.abc import Iterable

import numpy as np

from geokit.base.errors import GeokitError
from geokit.match3.board import Board
from geokit.maze.arrays import DOWN, RIGHT
from geokit.maze.grid import Maze, from_sketch, marked_goals
from geokit.maze.walls import floor_of, passages_of
from geokit.readers.drawn import PACMAN, read_drawing
from geokit.readers.encoding import text_of
from geokit.readers.lines import numbered_lines, without_title
from geokit.readers.maze import MAX_LINES


def read(data: bytes, wall: float | None, kind: str | None) -> Maze | Board:
    text = text_of(data)
    kind = kind or ("maze" if wall is not None else kind_of(text))
    return Board.from_text(text) if kind == "board" else Maze.from_text(text, wall)


def kind_of(text: str) -> str:
    """Letters are a board; walls, a start or only 0 and 1 are a maze. Other digits may be either."""
    lines = without_title(numbered_lines(text, MAX_LINES), symbols="abcdefghs")
    body = "".join(line.text for line in lines[:400]).lower().replace("e+00", "")
    if not body or re.search(r"[#%+|\[(@]|---|true|false|octile", body):
        return "maze"
    if "s" in body and not re.search("[a-fh]", body):
        return "maze"
    letters, digits = len(re.findall("[a-h]", body)), re.findall("[1-9]", body)
    if letters > len(digits):
        return "board"
    if set(digits) <= {"1"}:
        return "maze"
    if digits.count("1") * 2 > len(digits):
        try:
            Board.from_text(text)
        except GeokitError:
            return "maze"
        raise GeokitError(
            f"Line {lines[0].number}, column 1: these digits could be a maze's costs or a board's kinds. "
            'Say which, with kind="maze" or kind="board".'
        )
    return "board"


def read_layout(data: bytes, wall: float | None, kind: str | None) -> Maze:
    lines = without_title(numbered_lines(text_of(data), MAX_LINES), symbols="pgo")
    if not lines:
        raise GeokitError("There is no layout in this file. Draw one with '%' for walls.")
    return from_sketch(read_drawing(lines, PACMAN))


def write_text(thing: Maze | Board) -> bytes:
    if isinstance(thing, Board):
        return _joined(thing.to_text().split("\n"))
    cells = _symbols(thing, "#", "." if thing.tiled else " ")
    if thing.tiled:
        return _joined(map("".join, cells))
    passages = passages_of(thing)
    lines = ["+" + "---+" * thing.shape[1]]
    for row, sides in zip(cells, passages.tolist(), strict=True):
        lines.append(
            "|"
            + "".join(
                f" {cell} {' ' if side & RIGHT else '|'}" for cell, side in zip(row, sides, strict=True)
            )
        )
        lines.append("+" + "".join("   +" if side & DOWN else "---+" for side in sides))
    return _joined(lines)


def write_csv(thing: Maze | Board) -> bytes:
    if isinstance(thing, Board):
        return _joined(map(",".join, thing.to_text().split("\n")))
    tiles = thing.to_tiles()
    cells = [[f"{number:.12g}" for number in row] for row in tiles.to_array().tolist()]
    _mark_ends(cells, tiles, always=tiles.costs.max() > 1)  # an S tells a grid of costs from a board
    return _joined(",".join(row) + "," * (len(row) == 1) for row in cells)


def write_layout(maze: Maze) -> bytes:
    tiles = maze.to_tiles()
    cells = np.where(floor_of(tiles), " ", "%")
    cells[tuple(np.transpose(tiles.goals))] = "."
    cells[tiles.start] = "P"
    return _joined(map("".join, cells))


def _symbols(maze: Maze, wall: str, floor: str) -> list[list[str]]:
    costs = np.clip(maze.costs.round(), 1, 9).astype(int)
    cells: list[list[str]] = np.where(
        floor_of(maze), np.where(costs > 1, costs.astype("U1"), floor), wall
    ).tolist()
    _mark_ends(cells, maze, always=True)
    return cells


def _mark_ends(cells: list[list[str]], maze: Maze, always: bool) -> None:
    for row, col in marked_goals(maze):
        cells[row][col] = "G"
    row, col = maze.start
    if always or maze.start != maze.cells[0]:
        cells[row][col] = "S"


def _joined(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
