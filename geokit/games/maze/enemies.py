"""Enemies. A brain is any function shaped like a search: `brain(maze, here, target)` gives a path."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from random import Random
from typing import Any

from geokit.core.arguments import Cell, cell_within
from geokit.core.errors import GeokitError
from geokit.core.guard import name_of
from geokit.core.student_code import call_student, seconds_for
from geokit.maze.grid import Maze
from geokit.maze.search import astar, bfs

Search = Callable[[Maze, Cell, Cell], Any]
Brain = str | Search  # one of the kinds, or a student's function
Plan = tuple[Cell, ...]

KINDS = ("wanderer", "chaser", "ambusher")
AMBUSH_LEAD = 4


@dataclass(frozen=True)
class Enemy:
    """An enemy and the path it means to take, which starts where it stands."""

    brain: Brain
    plan: Plan

    @property
    def cell(self) -> Cell:
        return self.plan[0]

    @property
    def name(self) -> str:
        return self.brain if isinstance(self.brain, str) else name_of(self.brain)


Enemies = tuple[Enemy, ...]


def make_plan(enemy: Enemy, maze: Maze, player: Cell, heading: Cell, rng: Random) -> Plan:
    """Where the enemy will go next."""
    brain, here = enemy.brain, enemy.cell
    if callable(brain):
        return ask(brain, maze, here, player)
    if brain == "wanderer":
        return wander(maze, enemy.plan, rng)
    if brain == "chaser":
        path = bfs(maze, here, player)
    else:
        ambush = ahead_of(maze, player, heading)
        path = astar(maze, here, player if ambush == here else ambush)
    return tuple(path or [here])


def wander(maze: Maze, plan: Plan, rng: Random) -> Plan:
    """Keep a few random steps in hand, and turn back only at a dead end."""
    while len(plan) < 4 and (exits := maze.neighbors(plan[-1])):
        plan += (rng.choice([near for near in exits if near not in plan[-2:]] or exits),)
    return plan


def ahead_of(maze: Maze, cell: Cell, heading: Cell) -> Cell:
    """Where the player will be in a few steps, if they keep to this corridor."""
    previous = cell[0] - heading[0], cell[1] - heading[1]
    for _ in range(AMBUSH_LEAD):
        straight_on = 2 * cell[0] - previous[0], 2 * cell[1] - previous[1]
        if options := [near for near in maze.neighbors(cell) if near != previous]:
            previous, cell = cell, straight_on if straight_on in options else options[0]
    return cell


def ask(brain: Search, maze: Maze, here: Cell, target: Cell) -> Plan:
    """A student's answer as a plan. It may be a path, just the next cell, or nothing to stay put."""

    def read(answer: Any) -> Plan:
        steps = [] if answer is None else list(answer)
        is_one_cell = steps and hasattr(steps[0], "__index__")
        plan = [cell_within(maze.shape, cell) for cell in ([steps] if is_one_cell else steps)]
        if plan[:1] != [here]:
            plan.insert(0, here)
        if len(plan) > 1 and plan[1] not in (here, *maze.neighbors(here)):
            raise GeokitError(
                f"It steps from {here} to {plan[1]}, but can only reach {maze.neighbors(here)}."
            )
        return tuple(plan)

    seconds, wanted = seconds_for(prod(maze.shape)), "a path, or the next cell"
    plan: Plan = call_student(brain, maze.copy(), here, target, seconds=seconds, read=read, wanted=wanted)
    return plan
