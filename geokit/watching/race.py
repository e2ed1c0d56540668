"""Several algorithms on one maze, kept in step by the work that they have done."""

from collections.abc import Callable
from math import inf
from typing import Any

from geokit.base.errors import GeokitError
from geokit.base.inputs import Cell
from geokit.base.seeds import choose_seed
from geokit.edge.solve import path_cost
from geokit.maze.grid import Maze
from geokit.trace.recorder import MAX_STEPS
from geokit.trace.recording import Recording
from geokit.watching.run import Run, recording_of
from geokit.watching.watch import watch


class Race:
    """Two to four runs. As a cell's last value, it shows them side by side."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs

    @property
    def table(self) -> list[dict[str, Any]]:
        """A row for each run: its name, then its cost and cells expanded, or its passages carved."""
        return [standing(recording, recording.last) for recording in map(recording_of, self.runs)]

    def __repr__(self) -> str:
        return f"<Race of {', '.join(recording_of(run).name for run in self.runs)}>"


def race(
    *entries: Any,
    start: Cell | None = None,
    goal: Cell | None = None,
    seed: int | None = None,
    max_steps: int = MAX_STEPS,
) -> Race:
    """Race solvers or generators, named or your own, on one maze: gk.race("bfs", "astar", my_search, maze)."""
    flat = [each for entry in entries for each in (entry if isinstance(entry, list) else [entry])]
    mazes = [entry for entry in flat if isinstance(entry, Maze)]
    algorithms: list[str | Callable[..., Any]] = [
        entry for entry in flat if isinstance(entry, str) or callable(entry)
    ]
    if len(mazes) != 1 or not 2 <= len(algorithms) <= 4 or len(flat) != len(algorithms) + 1:
        raise GeokitError(
            'A race takes two to four algorithms and one maze: gk.race("bfs", "astar", maze, start=(0, 0)).'
        )
    maze, seed = mazes[0].copy(), choose_seed(seed)
    if start is not None:
        maze.start = start
    if goal is not None:
        maze.goal = goal
    return Race([watch(algorithm, maze, seed=seed, max_steps=max_steps) for algorithm in algorithms])


def standing(recording: Recording, step: int) -> dict[str, Any]:
    """How a run stands after a step. Its cost is None until it has finished."""
    counts = recording.counts_at(step)
    if recording.tape.edits:
        return {"name": recording.name, "carved": counts.get("carved", 0)}
    cost = None
    if step == recording.last:
        answer = recording.answer
        sound = answer and answer.style == "path" and not recording.wrong_steps
        path = [(row, col) for row, col in answer.cells.tolist()] if answer and sound else []
        complete = path and (path[0], path[-1]) == (recording.ends.get("start"), recording.ends.get("goal"))
        cost = path_cost(recording.maze_at(step), path) if complete else inf
    return {"name": recording.name, "cost": cost, "expanded": counts.get("expanded", 0)}
