"""Checks on the mazes that people pass in."""

from typing import Any

from geokit.core.arguments import instance_of
from geokit.maze.grid import Maze


def as_maze(value: Any) -> Maze:
    return instance_of(Maze, value, "gk.generate(12, 16) or gk.Maze.from_array(rows)", "maze")


def as_square(value: Any, what: str) -> Maze:
    """The value, if it is a maze of squares, which `what` needs."""
    maze = as_maze(value)
    maze._need_squares(what)
    return maze
