"""Making a maze by an algorithm's name."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

from geokit.base.errors import GeokitError
from geokit.base.inputs import number_between, one_of, whole_number
from geokit.base.limits import MAX_GENERATED_SIDE
from geokit.base.seeds import choose_seed, stream
from geokit.maze import generators
from geokit.maze.finishing import add_loops, add_terrain
from geokit.maze.grid import Maze
from geokit.maze.search import spread_from
from geokit.maze.walls import inside_of, passages_of

GENERATORS: dict[str, Callable[..., None]] = {
    "backtracker": generators.backtracker,
    "tunneler": generators.tunneler,
    "prim": generators.prim,
    "kruskal": generators.kruskal,
    "wilson": generators.wilson,
    "aldous_broder": generators.aldous_broder,
    "hunt_and_kill": generators.hunt_and_kill,
    "growing_tree": generators.growing_tree,
    "eller": generators.eller,
    "sidewinder": generators.sidewinder,
    "binary_tree": generators.binary_tree,
    "division": generators.division,
    "caves": generators.caves,
}
RULES = ("mixed", "newest", "oldest", "random")
NEED_A_RECTANGLE = ("eller", "sidewinder", "binary_tree", "division")


def generate(
    rows: int,
    cols: int,
    algorithm: str | Callable[..., None] = "backtracker",
    seed: int | None = None,
    loops: float = 0.0,
    terrain: Any = 0.0,
    mask: Any = None,
    rule: str | None = None,
) -> Maze:
    """A new maze, carved by a named algorithm or by a function of your own, `carve(maze, rng)`.

    `loops` is the share of inner walls then removed. `terrain` is the share of cells made costly, or an
    array of costs. `mask` is an array or a picture of the cells to use. `rule` is for "growing_tree".
    """
    rows = whole_number("rows", rows, 1, MAX_GENERATED_SIDE)
    cols = whole_number("cols", cols, 1, MAX_GENERATED_SIDE)
    carve = algorithm if callable(algorithm) else GENERATORS[one_of("generator", algorithm, GENERATORS)]
    loops, seed = number_between("loops", loops, 0, 1), choose_seed(seed)
    if rule is not None and carve is not generators.growing_tree:
        raise GeokitError('Only "growing_tree" has a rule. Leave rule= out, or use that algorithm.')
    maze = Maze(rows, cols, mask=mask)
    maze.seed = seed
    if isinstance(terrain, Real):
        share = number_between("terrain", terrain, 0, 1)
    else:
        share, maze.costs = 0.0, terrain
    check_ready(maze, carve)
    with collector_paused():
        carve(maze, stream(seed, "carve"), **({} if rule is None else {"rule": one_of("rule", rule, RULES)}))
    if loops:
        add_loops(maze, loops, stream(seed, "loops"))
    if share:
        add_terrain(maze, share, stream(seed, "terrain"))
    return maze


def check_ready(maze: Maze, carve: Callable[..., None]) -> None:
    """Refuse a maze that this generator cannot carve."""
    if maze.tiled or passages_of(maze).any():
        raise GeokitError(f"This maze is carved already. Give the generator a new one: gk.Maze{maze.shape}.")
    if inside_of(maze).all():
        return
    for name in NEED_A_RECTANGLE:
        if carve is GENERATORS[name]:
            others = ", ".join(other for other in GENERATORS if other not in NEED_A_RECTANGLE)
            raise GeokitError(f"{name} works on whole rows, so it cannot follow a mask. These can: {others}.")
    reached = spread_from(maze.cells[0], maze.adjacent)
    for cell in maze.cells:
        if cell not in reached:
            raise GeokitError(f"The mask is in pieces: {cell} is cut off from {maze.cells[0]}. Join them.")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would keep scanning millions of cells for cycles that they lack."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
