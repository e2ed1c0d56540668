"""Smaller inputs to try, so that a counterexample is small enough to follow by hand."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from geokit.classroom.checker.model import Case
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, RIGHT, sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.match3.board import Board
from geokit.maze.grid import Maze


def size_of(case: Case) -> float:
    def size(part: Any) -> float:
        if isinstance(part, Maze | Board):
            return part.shape[0] * part.shape[1]
        if isinstance(part, list) and part and isinstance(part[0], list):
            return sum(map(size, part))
        if isinstance(part, list | tuple | set | dict | str):
            return len(part) + sum(size(member) / 100 for member in part if not isinstance(member, str))
        return min(abs(part), 1e9) if isinstance(part, int | float) else 0

    return sum(map(size, case))


def smaller(case: Case) -> Iterator[Case]:
    """The boldest cuts come first."""
    world, *rest = case
    if isinstance(world, Board | Maze):
        for axis in 0, 1:
            count = world.shape[axis]
            outermost_first = sorted(range(count), key=lambda line: -abs(2 * line - count + 1))
            for line in outermost_first:
                with suppress(LookupError, GeokitError):  # that line cannot be spared
                    yield _without_line(world, axis, line), *(_shifted(part, axis, line) for part in rest)
    if isinstance(world, Maze):
        for cell in np.argwhere(world.costs > 1).tolist():
            plainer, costs = world.copy(), world.costs
            costs[tuple(cell)] = 1
            plainer.costs = costs
            yield plainer, *rest
    for position, part in enumerate(case):
        for lesser in _lesser(part):
            yield *case[:position], lesser, *case[position + 1 :]


def _lesser(part: Any) -> Iterator[Any]:
    """A list or a word with one item less, a table with one column less, or a graph with one node less."""
    if isinstance(part, list | str) and len(part) > 1:
        yield from (part[:index] + part[index + 1 :] for index in range(len(part)))  # type: ignore[operator]
    if isinstance(part, list) and part and isinstance(part[0], list) and len(part[0]) > 1:
        yield from ([row[:col] + row[col + 1 :] for row in part] for col in range(len(part[0])))
    if isinstance(part, dict) and len(part) > 1 and all(isinstance(near, list) for near in part.values()):
        for gone in part:
            yield {a: [b for b in near if b != gone] for a, near in part.items() if a != gone}


def _without_line(world: Board | Maze, axis: int, line: int) -> Board | Maze:
    if isinstance(world, Board):
        return Board(np.delete(world.to_numpy(), line, axis))
    floor, passages = (
        np.delete(world._floor_array(), line, axis),
        np.delete(world._passage_array(), line, axis),
    )
    if not floor.any():
        raise LookupError
    maze = assemble(
        floor, None if world.tiled else sides_from(passages[:, :-1] & RIGHT > 0, passages[:-1] & DOWN > 0)
    )
    maze.costs, maze.diagonal = np.delete(world.costs, line, axis), world.diagonal
    return maze


def _shifted(part: Any, axis: int, line: int) -> Any:
    """A cell, or a list of them, once a line is gone. LookupError if it stood on that line."""
    if isinstance(part, list):
        return [_shifted(member, axis, line) for member in part]
    if not isinstance(part, tuple) or len(part) != 2:
        return part
    if part[axis] == line:
        raise LookupError
    moved = list(part)
    if moved[axis] > line:
        moved[axis] -= 1
    return tuple(moved)
