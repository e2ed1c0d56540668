"""Laying out a level: its maze, and where the player, the crystals, the coins and the enemies begin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from geokit.core.arguments import Cell, counted
from geokit.core.errors import GeokitError
from geokit.core.guard import name_of
from geokit.core.words import listed
from geokit.games.maze.enemies import Brain, Enemy
from geokit.maze.grid import Maze
from geokit.maze.search import distances

SAFE_STEPS = 8

Carver = Callable[[Maze, Random], object]


@dataclass(frozen=True)
class Level:
    number: int
    maze: Maze
    algorithm: str | Carver | None  # None for a maze that was given
    crystals: frozenset[Cell]
    coins: frozenset[Cell]
    enemies: tuple[Enemy, ...]
    notice: str


def lay_out(
    number: int, maze: Maze, algorithm: str | Carver | None, brains: Sequence[str | Brain], rng: Random
) -> Level:
    """Put everything where the player can reach it. Marked goals, if there are any, are the crystals."""
    steps_to = distances(maze._plain(), maze.start)
    free = list(steps_to)[1:]
    if not free:
        raise GeokitError(f"The start {maze.start} is walled in. A level needs at least two joined cells.")
    rng.shuffle(free)

    notes = []
    if callable(algorithm) and (cut_off := len(maze.cells) - len(steps_to)):
        notes.append(f"{name_of(algorithm)} left {counted(cut_off, 'cell')} that you cannot reach.")
    if lost := [goal for goal in maze._goals if goal not in steps_to]:
        notes.append(f"Crystals that cannot be reached were left out: {listed(lost, 'crystal')}.")
    marked = {goal for goal in maze._goals if steps_to.get(goal)}
    safe = max(SAFE_STEPS, max(steps_to.values()) / 2)
    # One crystal lies nearer than any enemy, so that the player is never shut in from the start.
    free.insert(0, free.pop(next(at for at, cell in enumerate(free) if steps_to[cell] <= safe / 2)))
    crystals = marked or set(free[: min(2 + number, 1 + len(free) // 4)])
    coins = [cell for cell in free if cell not in crystals][: min(4 + 2 * number, len(free) // 4)]

    homes = [cell for cell in free if steps_to[cell] >= safe and cell not in crystals]
    enemies = tuple(Enemy(brain, home, (home,)) for brain, home in zip(brains, homes, strict=False))
    if len(enemies) < len(brains):
        notes.append(
            f"Enemies start {SAFE_STEPS} or more steps away, so this maze has room for {len(enemies)}."
        )
    return Level(number, maze, algorithm, frozenset(crystals), frozenset(coins), enemies, " ".join(notes))
