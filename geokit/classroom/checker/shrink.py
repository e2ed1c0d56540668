"""Smaller inputs to try, so that a counterexample is small enough to follow by hand."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import prod
from typing import Any

import numpy as np

from geokit.classroom.checker.model import Case, Trial
from geokit.core.arrays import cells_where
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, RIGHT, sides_from
from geokit.core.storage.stored_maze import assemble
from geokit.match3.board import Board
from geokit.maze.grid import Maze


def size_of(trial: Trial) -> float:
    return sum(map(_size, trial.case))


def _size(part: Any) -> float:
    match part:
        case Maze() | Board():
            return prod(part.shape)
        case list([list(), *_]):
            return sum(map(_size, part))
        case list() | tuple() | set() | dict() | str():
            return len(part) + sum(_size(member) for member in part if not isinstance(member, str)) / 100
        case int() | float():
            return min(abs(part), 1e9)
    return 0


def smaller(case: Case) -> Iterator[Case]:
    """The boldest cuts come first."""
    world, *rest = case
    if isinstance(world, Board | Maze):
        for axis, count in enumerate(world.shape):
            outermost_first = sorted(range(count), key=lambda line: -abs(2 * line - count + 1))
            for line in outermost_first:
                with suppress(LookupError, GeokitError):  # that line cannot be spared
                    yield _without_line(world, axis, line), *_shifted(rest, axis, line)
    if isinstance(world, Maze):
        for cell in cells_where(world.costs > 1):
            plainer, costs = world.copy(), world.costs
            costs[cell] = 1
            plainer.costs = costs
            yield plainer, *rest
    for position, part in enumerate(case):
        for lesser in _lesser(part):
            yield *case[:position], lesser, *case[position + 1 :]


def _lesser(part: Any) -> Iterator[Any]:
    """A list or a word with one item less, a table with one column less, or a graph with one node less."""
    if isinstance(part, list | str) and len(part) > 1:
        yield from (_without(part, index) for index in range(len(part)))
    match part:
        case [list([_, _, *_]) as first_row, *_]:
            yield from ([_without(row, col) for row in part] for col in range(len(first_row)))
        case dict() if len(part) > 1 and all(isinstance(near, list) for near in part.values()):
            for gone in part:
                yield {a: [b for b in near if b != gone] for a, near in part.items() if a != gone}


def _without(items: Any, index: int) -> Any:
    return items[:index] + items[index + 1 :]


def _without_line(world: Board | Maze, axis: int, line: int) -> Board | Maze:
    cut = partial(np.delete, obj=line, axis=axis)
    if isinstance(world, Board):
        return Board(cut(world.to_numpy()))
    if world.tiled:
        maze = Maze.from_array(cut(world.to_array()), wall=0)
        maze.diagonal = world.diagonal
        return maze
    passages = cut(world._passage_array())
    return assemble(
        cut(world._floor_array()), sides_from(passages[:, :-1] & RIGHT > 0, passages[:-1] & DOWN > 0)
    )


def _shifted(part: Any, axis: int, line: int) -> Any:
    """The arguments, or one of them, once a line is gone. LookupError if a cell among them stood on it."""
    if isinstance(part, list):
        return [_shifted(member, axis, line) for member in part]
    if not isinstance(part, tuple):
        return part
    moved = list(part)
    if moved[axis] == line:
        raise LookupError
    if moved[axis] > line:
        moved[axis] -= 1
    return tuple(moved)
