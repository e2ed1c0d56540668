"""Micromouse `.maz`: a byte a cell, column by column from the bottom left, with a bit for each wall."""

from math import isqrt

import numpy as np

from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, LEFT, RIGHT, UP
from geokit.files.text.posts import centre_of
from geokit.files.text.sketch import Sketch, from_sketch
from geokit.maze.grid import Maze

SIDES = (16, 32)  # classic and half-size. Its bits N=1, E=2, S=4, W=8 are our UP, RIGHT, DOWN, LEFT.


def read(data: bytes, wall: float | None, kind: str | None) -> Maze:
    side = isqrt(len(data))
    if b"--" in data.replace(b"\0", b""):  # some collections give text mazes this extension
        return Maze.from_text(text_of(data))
    if side not in SIDES or side * side != len(data):
        raise GeokitError(f"A .maz file has 256 or 1,024 bytes, and this has {len(data):,}. Is it cut short?")
    walls = np.frombuffer(data, np.uint8).reshape(side, side).T[::-1]
    across, down = walls[:, :-1] & RIGHT == 0, walls[:-1] & DOWN == 0
    for disputed in across != (walls[:, 1:] & LEFT == 0), down != (walls[1:] & UP == 0):
        for row, col in np.argwhere(disputed)[:1].tolist():
            raise GeokitError(
                f"Cell ({row}, {col}) and its neighbour disagree about a wall. The file is damaged."
            )
    return from_sketch(Sketch(np.ones((side, side)), 0, (across, down), (side - 1, 0), centre_of(side, side)))


def write(maze: Maze) -> bytes:
    if maze.tiled or maze.shape not in [(side, side) for side in SIDES]:
        raise GeokitError(
            "A .maz file holds a thin-walled maze of 16×16 or 32×32. Use .txt or .json for this one."
        )
    return (maze._passage_array() ^ 15)[::-1].T.tobytes()
