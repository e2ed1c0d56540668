"""`gk.MazeGame`: what a program sees of the game, and the size that the settings give."""

from geokit.core.arguments import Cell, one_of
from geokit.core.errors import IllegalMove
from geokit.core.seeds import choose_seed
from geokit.core.settings import current
from geokit.games.maze.enemies import Enemies
from geokit.games.maze.level import Carver, EnemyChoice, Setup
from geokit.games.maze.rules import DIRECTIONS, after_step, opening
from geokit.maze.grid import Maze
from geokit.maze.search import bfs, nearest

FIRST_SIDE = 13


class MazeGame:
    """Collect every crystal to reach the next, larger level.

    `algorithm` is a generator's name, or your own `carve(maze, rng)`. `enemies` is True (they come from
    level 2), False, or a list of kinds and brains for every level.
    """

    def __init__(
        self,
        maze: Maze | None = None,
        seed: int | None = None,
        algorithm: Carver = "tunneler",
        enemies: EnemyChoice = True,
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
    def enemies(self) -> Enemies:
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
        self._state = opening(self._setup, self._setup.first_level)
        self._by_bot = False  # whether a bot has moved, in the widget

    def move(self, direction: str) -> bool:
        """Step "up", "down", "left" or "right", or "wait". Into a wall, nothing happens and this is False."""
        step, before = DIRECTIONS[one_of("direction", direction, DIRECTIONS)], self._state
        if not self.lives:
            raise IllegalMove("The game is over. Call restart() to play again.")
        self._state = after_step(self._setup, before, step)
        return self._state is not before

    def hint(self) -> list[Cell]:
        """The way to the nearest crystal, both ends included."""
        plain = self._state.level.maze._plain()
        return bfs(plain, self.player, nearest(plain, self.player, self.crystals) or self.player)

    def __repr__(self) -> str:
        return f"<MazeGame seed {self.seed}, level {self.level}, score {self.score:,}>"


def opening_of(setup: Setup, level: int) -> MazeGame:
    """A game at the start of one of its levels, with no score."""
    game = MazeGame.__new__(MazeGame)
    game._setup, game._state, game._by_bot = setup, opening(setup, level), False
    return game
