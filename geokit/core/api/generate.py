"""Making a maze by an algorithm's name."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import signature
from numbers import Real
from typing import Any

from geokit.core.arguments import Cell, number_between, one_of, whole_number
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import name_of
from geokit.core.limits import MAX_GENERATED_SIDE
from geokit.core.progress import progress
from geokit.core.seeds import choose_seed, stream
from geokit.core.student_code import call_student
from geokit.maze import generators
from geokit.maze.finishing import add_loops, add_terrain
from geokit.maze.grid import Maze
from geokit.maze.search import spread_from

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
NEED_SQUARES = ("tunneler", "eller", "sidewinder", "division", "caves")
LONG_WANDER = 50  # cells a side; on fewer, aldous_broder is over long before a progress bar would show


def generate(
    rows: int,
    cols: int,
    algorithm: str | Callable[..., None] = "backtracker",
    seed: int | None = None,
    loops: float = 0.0,
    terrain: Any = 0.0,
    mask: Any = None,
    rule: str | None = None,
    grid: str = "square",
) -> Maze:
    """A new maze, carved by a named algorithm or by a function of your own, `carve(maze, rng)`.

    `loops` is the share of inner walls then removed. `terrain` is the share of cells made costly, or an
    array of costs. `mask` is an array or a picture of the cells to use. `rule` is for "growing_tree".
    `grid` is "square", "hex", or "rings": `rows` rings round a centre, with `cols` cells in the first.
    """
    rows = whole_number("rows", rows, 1, MAX_GENERATED_SIDE)
    cols = whole_number("cols", cols, 1, MAX_GENERATED_SIDE)
    carve = algorithm if callable(algorithm) else GENERATORS[one_of("generator", algorithm, GENERATORS)]
    check_call("algorithm", carve, "carve", "maze", "rng")
    loops, seed = number_between("loops", loops, 0, 1), choose_seed(seed)
    if rule is not None and carve is not generators.growing_tree:
        raise GeokitError('Only "growing_tree" has a rule. Leave rule= out, or use that algorithm.')
    maze = Maze(rows, cols, mask=mask, grid=grid)
    maze.seed = seed
    if isinstance(terrain, Real):
        share = number_between("terrain", terrain, 0, 1)
    else:
        share, maze.costs = 0.0, terrain
    check_ready(maze, carve)
    options: dict[str, Any] = {} if rule is None else {"rule": one_of("rule", rule, RULES)}
    is_slow = carve is generators.aldous_broder and max(maze.shape) > LONG_WANDER
    to_carve = showing_progress(maze) if is_slow else maze
    with collector_paused():
        call_student(carve, to_carve, stream(seed, "carve"), seconds=None, **options)
    if loops:
        add_loops(maze, loops, stream(seed, "loops"))
    if share:
        add_terrain(maze, share, stream(seed, "terrain"))
    return maze


def check_call(argument: str, function: Callable[..., Any], verb: str, *names: str, **options: Any) -> None:
    """Refuse a function that cannot be called as `verb(*names, **options)`."""
    try:
        signature(function).bind(*names, **options)
    except (TypeError, ValueError) as error:
        if isinstance(error, ValueError) and getattr(function, "__module__", None) != "builtins":
            return  # a compiled function may not tell its parameters
        call = f"{verb}({', '.join([*names, *options])})"
        raise WrongType(f"{argument} must be like {call}, but {name_of(function)} is not: {error}.") from None


def showing_progress(maze: Maze) -> Maze:
    """A stand-in that carves the same maze, and moves a progress bar at each passage."""
    ticks = progress(maze.cells[1:], "Carving")
    next(ticks)

    def carve(a: Cell, b: Cell) -> None:
        maze.carve(a, b)
        next(ticks, None)

    return maze._with_method("carve", carve)


def check_ready(maze: Maze, carve: Callable[..., None]) -> None:
    """Refuse a maze that this generator cannot carve."""
    if maze.tiled or maze._passage_array().any():
        new = f"gk.Maze{maze.shape}" if maze.grid == "square" else f'gk.Maze(8, 10, grid="{maze.grid}")'
        raise GeokitError(f"This maze is carved already. Give the generator a new one: {new}.")
    is_masked = maze.grid != "rings" and not maze._mask_array().all()
    unfit: dict[str, str] = {}
    if is_masked:
        unfit |= dict.fromkeys(NEED_A_RECTANGLE, "works on whole rows, so it cannot follow a mask")
    if maze.grid != "square":
        unfit |= dict.fromkeys(NEED_SQUARES, f'works on squares, so it cannot carve grid="{maze.grid}"')
    for name, reason in unfit.items():
        if carve is GENERATORS[name]:
            others = ", ".join(other for other in GENERATORS if other not in unfit)
            raise GeokitError(f"{name} {reason}. These can: {others}.")
    if not is_masked:
        return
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
