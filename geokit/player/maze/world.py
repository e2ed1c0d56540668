"""A `Maze`, on any grid."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from geokit.core.api.generate import GENERATORS, RULES, check_ready
from geokit.core.api.mazes import as_maze
from geokit.core.api.solve import SOLVERS, check_fits, nearest_goal
from geokit.core.arguments import one_of
from geokit.core.errors import GeokitError
from geokit.core.seeds import stream
from geokit.core.storage.stored_maze import standing_place
from geokit.maze import search
from geokit.maze.grid import Maze
from geokit.maze.heuristics import HEURISTICS
from geokit.player.job import Job
from geokit.player.maze.sentences import EDITS
from geokit.player.overlays import whole_pair
from geokit.player.recorder.history import Form

BUILT_INS: dict[str, Callable[..., Any]] = {
    **GENERATORS,
    **SOLVERS,
    "flood_fill": search.flood_fill,
    "distances": search.distances,
}
SETTINGS = vars(Maze(1, 1)).keys() - {"_floor", "_passages", "_depths", "_cells", "_table"}


def parts(maze: Maze) -> list[Any]:
    """A part for each row of each layer that changes, so that one carve is kept as a few rows."""
    if not vars(maze).keys() >= SETTINGS:  # a subclass is still making it
        return []
    rest = {name: vars(maze)[name] for name in SETTINGS}
    depths = () if maze._depths is None else maze._depths
    return [rest, *map(bytes, maze._floor), *map(bytes, maze._passages), *map(bytes, depths)]


def rebuild(live: Maze, earlier: list[Any]) -> Maze:
    maze, rows = live.copy(), live.shape[0]
    if earlier:
        rest, *layers = earlier
        vars(maze).update(rest)
        maze._floor = list(map(bytearray, layers[:rows]))
        maze._passages = list(map(bytearray, layers[rows : 2 * rows]))
        depths = np.frombuffer(bytearray().join(layers[2 * rows :]), np.int32)
        maze._cells, maze._depths = None, depths.reshape(maze.shape) if len(depths) else None
    return maze


def prepare(job: Job) -> None:
    """Check a built-in's maze, and supply a start, a goal and an rng."""
    if job.function in BUILT_INS.values():
        check_fits(as_maze(job.arguments.get("maze")), job.function)
        heuristic = job.arguments.get("heuristic")
        if heuristic is not None and not callable(heuristic):
            one_of("heuristic", heuristic, HEURISTICS)
    if job.function in GENERATORS.values():
        check_ready(job.arguments["maze"], job.function)
        one_of("rule", job.arguments.get("rule", RULES[0]), RULES)
    maze = next((value for value in job.values if isinstance(value, Maze)), None)
    job.sees_subscripts = maze is None
    if maze is None and job.missing:
        with suppress(GeokitError, IndexError):  # rows of 0 and 1 have a first and a last open cell too
            maze = Maze.from_array(job.values[0], wall=0) if set(np.ravel(job.values[0])) <= {0, 1} else None
    if maze is not None:
        if len(job.missing) == 1 and job.missing != ["start"] and not maze._passage_array().any():
            job.arguments[job.missing[0]] = stream(job.seed, "carve")
        _find_ends(job, maze)


def _find_ends(job: Job, maze: Maze) -> None:
    given, missing = job.arguments, job.missing
    places = [p.name for p in job.parameters if p.name in missing or whole_pair(given.get(p.name))]
    spare = (name for name in places if name not in ("start", "goal"))
    job.ends = {end: name for end in ("start", "goal") if (name := end if end in places else next(spare, ""))}
    for end, name in job.ends.items():
        if name in missing:
            start = given.get(job.ends.get("start", ""), maze.start)
            given[name] = start if end == "start" else nearest_goal(maze, start)
        elif name == end:
            given[name] = standing_place(maze, given[name], end)
    for end in "start", "goal":
        if end in given and job.function in BUILT_INS.values():
            standing_place(maze, given[end], end)


FORM = Form(
    parts,
    rebuild,
    by_value=True,
    reads=set(dir(Maze)),
    changes={*EDITS, "__init__"},
    noted={*EDITS, "neighbors"},
)
FORMS = {f"{Maze.__module__}.Maze": FORM}
