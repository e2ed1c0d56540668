"""The rules of the maze game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from geokit.core.api.generate import GENERATORS, generate
from geokit.core.api.mazes import as_square
from geokit.core.arguments import Cell, brief, counted, one_of, whole_number
from geokit.core.errors import GeokitError, IllegalMove, WrongType
from geokit.core.guard import name_of
from geokit.core.limits import MAX_GENERATED_SIDE
from geokit.core.seeds import choose_seed, stream
from geokit.core.settings import current
from geokit.core.student_code import call_student, seconds_for
from geokit.games.maze.enemies import KINDS, Brain, Enemy, make_plan
from geokit.games.maze.level import Carver, Level, lay_out
from geokit.maze.finishing import add_loops
from geokit.maze.grid import Maze
from geokit.maze.search import bfs, flood_fill, nearest

DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "wait": (0, 0)}
FIRST_SIDE = 13
COIN_POINTS, CRYSTAL_POINTS = 10, 50
LIVES = 3
FREEZE_MOVES = 12
ENEMY_LOOPS = 0.3


@dataclass(frozen=True)
class State:
    """All that changes in play. A move builds a new one, so a brain that fails leaves the game as it was."""

    level: Level
    player: Cell
    crystals: frozenset[Cell]
    coins: frozenset[Cell]
    enemies: tuple[Enemy, ...]
    score: int
    lives: int
    heading: Cell = (0, 0)
    turn: int = 0
    frozen: int = 0  # moves until the enemies wake
    notice: str = ""
    catch: "State | None" = field(default=None, compare=False)  # just as the last move ended in a catch


class Setup(NamedTuple):
    """What every level follows from."""

    maze: Maze | None
    seed: int
    algorithm: str | Carver
    enemies: bool | Sequence[str | Brain]
    first_level: int
    first_side: int

    def checked(self) -> "Setup":
        enemies = self.enemies
        if not isinstance(enemies, bool | list | tuple):
            raise WrongType(f'enemies must be True, False or a list like ["chaser"], not {brief(enemies)}.')
        if not isinstance(enemies, bool):
            enemies = [brain if callable(brain) else one_of("enemy", brain, KINDS) for brain in enemies]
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
        carve = self.algorithm if isinstance(self.algorithm, str) else with_time_limit(self.algorithm)
        maze = generate(side, side, carve, seed=int(rng.random() * 1_000_000))
        if brains:
            add_loops(maze, ENEMY_LOOPS, rng)
        maze.start = min(largest_part(maze), key=maze.depth)
        return lay_out(number, maze, self.algorithm, brains, rng)


def with_time_limit(carve: Carver) -> Callable[[Maze, Random], None]:
    """A student's generator. It may leave cells cut off, but it must leave somewhere to walk."""

    def checked(maze: Maze, rng: Random) -> None:
        call_student(carve, maze, rng, seconds=seconds_for(5 * len(maze.cells)))
        maze.diagonal = False
        if not maze._passage_array().any():
            raise GeokitError(
                f"{name_of(carve)} left no passage. Call maze.carve(a, b) on the maze that it is given."
            )

    return checked


def largest_part(maze: Maze) -> list[Cell]:
    """The most cells that are all joined, in reading order."""
    left, largest = set(maze.cells), set[Cell]()
    for cell in maze.cells:
        if cell in left:
            part = flood_fill(maze, cell)
            left -= part
            largest = max(largest, part, key=len)
    return sorted(largest)


class MazeGame:
    """Collect every crystal to reach the next, larger level.

    `algorithm` is a generator's name, or your own `carve(maze, rng)`. `enemies` is True (they come from
    level 2), False, or a list of kinds and brains for every level.
    """

    def __init__(
        self,
        maze: Maze | None = None,
        seed: int | None = None,
        algorithm: str | Carver = "tunneler",
        enemies: bool | Sequence[str | Brain] = True,
        level: int = 1,
    ) -> None:
        side = current().maze_size if seed is None else FIRST_SIDE  # no setting changes a seed's game
        self._setup = Setup(maze, choose_seed(seed), algorithm, enemies, level, side).checked()
        self.restart()

    @property
    def maze(self) -> Maze:
        """A copy of this level's maze."""
        return self._state.level.maze.copy()

    @property
    def level(self) -> int:
        return self._state.level.number

    @property
    def player(self) -> Cell:
        return self._state.player

    @property
    def crystals(self) -> frozenset[Cell]:
        """Those still to collect."""
        return self._state.crystals

    @property
    def coins(self) -> frozenset[Cell]:
        return self._state.coins

    @property
    def enemies(self) -> tuple[Enemy, ...]:
        """Each has a `name`, a `cell` and a `plan`."""
        return self._state.enemies

    @property
    def score(self) -> int:
        return self._state.score

    @property
    def lives(self) -> int:
        """The game is over at 0."""
        return self._state.lives

    @property
    def seed(self) -> int:
        return self._setup.seed

    @property
    def notice(self) -> str:
        """What the last move or a new level has to report; else ""."""
        return self._state.notice

    def restart(self) -> None:
        """Play again from the first level, with the same seed."""
        self._state = self._enter(self._setup.first_level, score=0, lives=LIVES)
        self._by_bot = False  # whether a bot has moved, in the widget

    def move(self, direction: str) -> bool:
        """Step "up", "down", "left" or "right", or "wait". Into a wall, nothing happens and this is False."""
        step, state = DIRECTIONS[one_of("direction", direction, DIRECTIONS)], self._state
        if not state.lives:
            raise IllegalMove("The game is over. Call restart() to play again.")
        to = state.player[0] + step[0], state.player[1] + step[1]
        if direction != "wait" and to not in state.level.maze.neighbors(state.player):
            return False
        state = replace(state, player=to, heading=step, turn=state.turn + 1, notice="", catch=None)
        state = collect(replace(state, frozen=max(state.frozen - 1, 0)))
        if state.crystals:
            self._state = self._plan(enemies_move(state))
        else:
            fresh = self._enter(self.level + 1, state.score, state.lives)
            notice = f"Level {self.level} took {counted(state.turn, 'move')}. {fresh.notice}"
            self._state = replace(fresh, notice=notice.strip())
        return True

    def hint(self) -> list[Cell]:
        """The way to the nearest crystal, both ends included."""
        plain = self._state.level.maze._plain()
        return bfs(plain, self.player, nearest(plain, self.player, self.crystals) or self.player)

    def _enter(self, number: int, score: int, lives: int) -> State:
        level = self._setup.level(number)
        start = level.maze.start
        state = State(
            level, start, level.crystals, level.coins, level.enemies, score, lives, notice=level.notice
        )
        return self._plan(state)

    def _plan(self, state: State) -> State:
        rng = stream(self._setup.seed, "turn", state.level.number, state.turn)
        enemies = tuple(
            replace(enemy, plan=make_plan(enemy, state.level.maze, state.player, state.heading, rng))
            for enemy in state.enemies
        )
        return replace(state, enemies=enemies)

    def __repr__(self) -> str:
        return f"<MazeGame seed {self.seed}, level {self.level}, score {self.score:,}>"


def collect(state: State) -> State:
    """Pick up what lies here. A crystal freezes the enemies, so that a dead end is not a trap."""
    here = state.player
    if here in state.coins:
        return replace(state, coins=state.coins - {here}, score=state.score + COIN_POINTS)
    if here in state.crystals:
        score = state.score + CRYSTAL_POINTS
        return replace(state, crystals=state.crystals - {here}, score=score, frozen=FREEZE_MOVES)
    return state


def enemies_move(state: State) -> State:
    """Each enemy takes the next step of its plan on every second move, so the player can outrun them."""
    if state.frozen:
        return state
    moved = state.enemies
    if state.turn % 2 == 0:
        moved = tuple(replace(enemy, plan=enemy.plan[1:] or enemy.plan) for enemy in state.enemies)
    for enemies in state.enemies, moved:
        for enemy in enemies:
            if enemy.cell == state.player:
                return caught(replace(state, catch=replace(state, enemies=enemies)), enemy)
    return replace(state, enemies=moved)


def caught(state: State, enemy: Enemy) -> State:
    """Lose a life and go back to the start. What was collected stays collected."""
    if state.lives == 1:
        return replace(state, lives=0, notice=f"Caught by the {enemy.name}. Game over.")
    notice = f"Caught by the {enemy.name}. Back to the start."
    level = state.level
    return replace(
        state, lives=state.lives - 1, player=level.maze.start, enemies=level.enemies, notice=notice
    )


def direction_to(here: Cell, there: Cell) -> str:
    return next(name for name, step in DIRECTIONS.items() if step == (there[0] - here[0], there[1] - here[1]))


def opening_of(setup: Setup, level: int) -> MazeGame:
    """A game at the start of one of its levels, with no score."""
    game = MazeGame.__new__(MazeGame)
    game._setup, game._by_bot = setup, False
    game._state = game._enter(level, 0, LIVES)
    return game


def new_run(game: MazeGame, same_mazes: bool) -> MazeGame:
    """The game from its first level, with the same mazes or with others."""
    setup = game._setup
    if not same_mazes:
        setup = setup._replace(maze=None, seed=choose_seed(None), first_side=max(setup.side(1), 1))
    return opening_of(setup, setup.first_level)
