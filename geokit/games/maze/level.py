"""Making a level: its maze, and where the player, the crystals, the coins and the enemies begin."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from geokit.core.api.generate import GENERATORS, generate
from geokit.core.api.mazes import as_square
from geokit.core.arguments import Cell, brief, counted, one_of, whole_number
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import name_of
from geokit.core.limits import MAX_GENERATED_SIDE
from geokit.core.seeds import stream
from geokit.core.student_code import call_student, seconds_for
from geokit.core.words import listed
from geokit.games.maze.enemies import KINDS, Brain, Enemies, Enemy
from geokit.maze.finishing import add_loops
from geokit.maze.grid import Maze
from geokit.maze.search import distances, spread_from

SAFE_STEPS = 8
ENEMY_LOOPS = 0.3

Carver = str | Callable[[Maze, Random], None]  # a generator's name, or a student's function
EnemyChoice = bool | Sequence[Brain]


class Level(NamedTuple):
    number: int
    maze: Maze
    algorithm: Carver | None  # None for a maze that was given
    crystals: frozenset[Cell]
    coins: frozenset[Cell]
    enemies: Enemies
    notice: str


class Setup(NamedTuple):
    """What every level follows from."""

    maze: Maze | None
    seed: int
    algorithm: Carver
    enemies: EnemyChoice
    first_level: int
    first_side: int

    def checked(self) -> "Setup":
        enemies = self.enemies
        if isinstance(enemies, list | tuple):
            enemies = [brain if callable(brain) else one_of("enemy", brain, KINDS) for brain in enemies]
        elif not isinstance(enemies, bool):
            raise WrongType(f'enemies must be True, False or a list like ["chaser"], not {brief(enemies)}.')
        return Setup(
            None if self.maze is None else as_square(self.maze, "The game").copy(),
            self.seed,
            self.algorithm if callable(self.algorithm) else one_of("algorithm", self.algorithm, GENERATORS),
            enemies,
            whole_number("level", self.first_level, 1, 10**9),
            whole_number("The first level's side", self.first_side, 1),
        )

    def side(self, number: int) -> int:
        """Each level is two cells wider than the last, but for the limits of what is generated."""
        if self.maze:
            return max(self.maze.shape) + 2 * (number - self.first_level)
        return self.first_side + 2 * (number - 1)

    def level(self, number: int) -> Level:
        rng = stream(self.seed, "level", number)
        brains = self.enemies
        if isinstance(brains, bool):
            brains = KINDS[: number - 1] if brains else ()
        if self.maze and number == self.first_level:
            maze = self.maze.copy()
            maze.diagonal = False  # the player has four ways to go, and so have the enemies
            return lay_out(number, maze, None, brains, rng)
        side = min(max(self.side(number), 7), MAX_GENERATED_SIDE)
        maze = generate(side, side, with_time_limit(self.algorithm), seed=int(rng.random() * 1_000_000))
        if brains:
            add_loops(maze, ENEMY_LOOPS, rng)
        largest = max(regions(maze), key=len)
        maze.start = min(sorted(largest), key=maze.depth)
        return lay_out(number, maze, self.algorithm, brains, rng)


def with_time_limit(carve: Carver) -> Carver:
    """A student's generator may leave cells cut off, but it must leave somewhere to walk."""
    if isinstance(carve, str):
        return carve

    def checked(maze: Maze, rng: Random) -> None:
        call_student(carve, maze, rng, seconds=seconds_for(5 * len(maze.cells)))
        maze.diagonal = False
        if not maze._passage_array().any():
            raise GeokitError(
                f"{name_of(carve)} left no passage. Call maze.carve(a, b) on the maze that it is given."
            )

    return checked


def regions(maze: Maze) -> Iterator[list[Cell]]:
    """Each set of cells that are joined, from the first of them to the farthest from that."""
    seen = set[Cell]()
    for cell in maze.cells:
        if cell not in seen:
            region = list(spread_from(cell, maze.neighbors))
            seen.update(region)
            yield region


def lay_out(number: int, maze: Maze, algorithm: Carver | None, brains: Sequence[Brain], rng: Random) -> Level:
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
    enemies = tuple(Enemy(brain, (home,)) for brain, home in zip(brains, homes, strict=False))
    if len(enemies) < len(brains):
        notes.append(
            f"Enemies start {SAFE_STEPS} or more steps away, so this maze has room for {len(enemies)}."
        )
    return Level(number, maze, algorithm, frozenset(crystals), frozenset(coins), enemies, " ".join(notes))
