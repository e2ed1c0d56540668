"""Several algorithms on one maze, kept in step by the work that they have done."""

from typing import Any

from geokit.canvas.theme import theme_now
from geokit.core.api.mazes import as_maze
from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError
from geokit.core.seeds import choose_seed
from geokit.files.replay import Replay
from geokit.maze.grid import Maze
from geokit.player.frames import RaceFrames, standing
from geokit.player.maze.sentences import MazeNarration
from geokit.player.run import Run
from geokit.player.watch import watch


class Race(Replay):
    """Two to four runs. As a cell's last value, it shows them side by side."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs

    @property
    def _lanes(self) -> list[MazeNarration]:
        return [run._narration for run in self.runs if isinstance(run._narration, MazeNarration)]

    @property
    def table(self) -> list[dict[str, Any]]:
        """A row for each run: its name, then its cost and cells expanded, or its passages carved."""
        return [standing(lane, lane.last) for lane in self._lanes]

    def _export(self, extension: str, isometric: bool) -> tuple[bytes, str]:
        from geokit.player.film import replay  # this brings in matplotlib

        return replay(RaceFrames(self._lanes, theme_now()), extension)

    def __repr__(self) -> str:
        return f"<Race of {', '.join(lane.name for lane in self._lanes)}>"


def race(
    *entries: Any,
    maze: Maze | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    seed: int | None = None,
    max_steps: int | None = None,
) -> Race:
    """Race solvers or generators, named or your own, on one maze: gk.race("bfs", "astar", my_search, maze)."""
    flat = [each for entry in entries for each in (entry if isinstance(entry, list) else [entry])]
    mazes = [entry for entry in flat if isinstance(entry, Maze)]
    algorithms = [entry for entry in flat if isinstance(entry, str) or callable(entry)]
    has_others = len(flat) > len(algorithms) + len(mazes)
    if maze is not None:
        mazes.append(maze)
    if has_others or len(mazes) != 1 or not 2 <= len(algorithms) <= 4:
        raise GeokitError(
            'A race takes two to four algorithms and one maze: gk.race("bfs", "astar", maze, start=(0, 0)).'
        )
    maze, seed = as_maze(mazes[0]).copy(), choose_seed(seed)
    if start is not None:
        maze.start = start
    if goal is not None:
        maze.goal = goal
    return Race([watch(algorithm, maze, seed=seed, max_steps=max_steps) for algorithm in algorithms])
