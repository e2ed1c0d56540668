"""Micromouse `.maz`: a byte a cell, column by column from the bottom left, with a bit for each wall."""

import numpy as np

from geokit.core.arrays import first_cell
from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, RIGHT, sides_between, sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.files.posts import centre_of
from geokit.maze.grid import Maze

SHAPES = {256: (16, 16), 1024: (32, 32)}  # classic and half-size, by the length of the file


def read(data: bytes, *options: object) -> Maze:
    if b"--" in data.replace(b"\0", b""):  # some collections give text mazes this extension
        return Maze.from_text(text_of(data))
    if not (shape := SHAPES.get(len(data))):
        raise GeokitError(f"A .maz file has 256 or 1,024 bytes, and this has {len(data):,}. Is it cut short?")
    # Its bits N=1, E=2, S=4 and W=8 are our UP, RIGHT, DOWN and LEFT.
    walls, floor = np.frombuffer(data, np.uint8).reshape(shape).T[::-1], np.ones(shape, bool)
    passages = ~walls & sides_between(floor)
    if cell := first_cell(passages != sides_from(passages[:, :-1] & RIGHT > 0, passages[:-1] & DOWN > 0)):
        raise GeokitError(f"Cell {cell} and its neighbour disagree about a wall. The file is damaged.")
    maze = assemble(floor, passages)
    maze.start, maze.goals = (shape[0] - 1, 0), centre_of(*shape)
    return maze


def write(maze: Maze) -> bytes:
    if maze.tiled or maze.shape not in SHAPES.values():
        raise GeokitError(
            "A .maz file holds a thin-walled maze of 16×16 or 32×32. Use .txt or .json for this one."
        )
    return (maze._passage_array() ^ 15)[::-1].T.tobytes()
