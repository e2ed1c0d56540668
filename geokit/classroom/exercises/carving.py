"""Exercises on making mazes."""

from functools import partial
from itertools import product, starmap
from math import prod
from operator import ge, gt
from typing import Any

from geokit.classroom.checker.growth import blank
from geokit.classroom.checker.model import (
    NO_WORK,
    ONE_SLIP,
    Cases,
    Cells,
    Exercise,
    Fault,
    Growth,
    Hint,
    Trial,
    Trials,
    as_share,
    as_truth,
    cell_list,
    failures,
)
from geokit.classroom.checker.patterns import behaves_like, every_call, every_failure, of_kind
from geokit.classroom.checker.shrink import size_of
from geokit.classroom.exercises.graphs import components, hops, to_graph
from geokit.core.api.generate import generate
from geokit.core.arguments import Cell
from geokit.core.seeds import stream
from geokit.core.words import counted
from geokit.maze import generators
from geokit.maze.grid import Maze

SHAPES = [(1, 1), (1, 4), (3, 1), (2, 2), (2, 3), (3, 2), (3, 3), (4, 4), (5, 3), (6, 7), (7, 5)] * 2
REPEATED = (3, 4)


def blank_mazes() -> Cases:
    return (
        (Maze(*shape), stream(seed, "check"))
        for seed, shape in enumerate([REPEATED] * 3 + SHAPES + [REPEATED] * 45)
    )


def passages(maze: Maze) -> frozenset[tuple[Cell, Cell]]:
    return frozenset((a, b) for a in maze.cells for b in maze.neighbors(a) if a < b)


def judge_perfect(maze: Maze, *given: Any) -> None:
    parts = components(to_graph(maze))
    if loops := len(passages(maze)) - len(maze.cells) + len(parts):
        raise Fault("cycles", f"The maze has {counted(loops, 'loop')}.")
    if len(parts) > 1:
        raise Fault("pieces", f"No way leads from {min(parts[0])} to {min(parts[-1])}.")


def judge_depth_first(maze: Maze, *given: Any) -> None:
    """In a depth-first maze, each wall parts a cell from one that lies on its own way back to the start."""
    judge_perfect(maze)
    graph, walls = to_graph(maze), generators.inner_walls(maze)
    steps = {cell: hops(graph, cell) for cell in graph}
    if not any(all(abs(depth[a] - depth[b]) == steps[a][b] for a, b in walls) for depth in steps.values()):
        raise Fault("not_depth_first", "The maze is perfect, but no backtracker makes it.")


def varies(trials: Trials) -> None:
    alike = of_one_shape(trials)
    made = len({passages(trial.result) for trial in alike})
    if made <= prod(REPEATED):  # a random start alone would give as many
        text = f"From {len(alike)} seeds it makes only {counted(made, 'maze')}."
        alike[0].fault = Fault("not_random", text, ONE_SLIP)


def of_one_shape(trials: Trials) -> Trials:
    return [trial for trial in trials if trial.result.shape == REPEATED]


def never_backs_up(trial: Trial) -> bool:
    """It leaves one corridor, with no uncarved cell beside its end."""
    maze, (_, end) = trial.result, trial.carved[-1]
    is_corridor = all(len(maze.neighbors(cell)) <= 2 for cell in maze.cells)
    return trial.kind == "pieces" and is_corridor and all(map(maze.neighbors, maze.adjacent(end)))


def carves_from_stale_list(trial: Trial) -> bool:
    """Each needless passage goes from a cell to one that was opened after it: it was free when listed."""
    opened: dict[Cell, int] = {}
    for a, b in trial.carved:
        opened.setdefault(a, len(opened))
        if b in opened and opened[a] >= opened[b]:
            return False
        opened.setdefault(b, len(opened))
    return trial.kind == "cycles"


def forests() -> Cases:
    for links in [0, 0, 2], [0, 0, 1, 3], [0, 0, 1, 2, 4, 4], [1, 2, 3, 4, 4, 5, 5]:
        parent = {(0, col): (0, link) for col, link in enumerate(links)}
        yield from product([parent], parent, parent)


def same_set(parent: dict[Cell, Cell], a: Cell, b: Cell, climbs: int = 99) -> bool:
    """Climb from both cells. A root is its own parent, so it does no harm to climb on from there."""
    for _ in range(climbs):
        a, b = parent[a], parent[b]
    return a == b


def erase_loops(walk: Cells) -> Cells:
    """The path that is left if each loop is erased as soon as it closes."""
    path: Cells = []
    for cell in walk:
        while cell in path:
            path.pop()
        path.append(cell)
    return path


def dead_end_share(maze: Maze) -> float:
    """The share of the cells that have exactly one way out."""
    return sum(len(maze.neighbors(cell)) == 1 for cell in maze.cells) / len(maze.cells)


def walks() -> Cases:
    field = Maze(3, 4)
    for seed in range(60):
        rng, walk = stream(seed, "walk"), [(1, 1)]
        while len(walk) <= seed // 3:
            walk.append(rng.choice(field.adjacent(walk[-1])))
        yield walk


def keeps_loops(trials: Trials) -> bool:
    """It keeps all that the loop-free path keeps, and somewhere a cell from a loop too."""
    pairs = [(set(trial.answer), set(erase_loops(*trial.case))) for trial in failures(trials)]
    return all(starmap(ge, pairs)) and any(starmap(gt, pairs))


def joins_walls_at_random(trials: Trials) -> None:
    """Kruskal's passages begin as many separate patches, and no wall is sure to go."""
    varies(trials)
    if any(trial.kind == "not_random" for trial in trials):
        return
    always = frozenset.intersection(*(passages(trial.result) for trial in of_one_shape(trials)))
    if max(map(patches_begun, trials)) < 4:
        text = "Its passages do not begin as many separate patches."
    elif always:
        text = "In every maze of {}×{} it joins {} to {}.".format(*REPEATED, *min(always))
    else:
        return
    max(trials, key=size_of).fault = Fault("not_kruskal", text, NO_WORK)


def patches_begun(trial: Trial) -> int:
    """How many passages joined two cells that were both untouched."""
    touched: set[Cell] = set()
    begun = 0
    for pair in trial.carved:
        begun += touched.isdisjoint(pair)
        touched.update(pair)
    return begun


carver = partial(Exercise, cases=blank_mazes, overall=varies, in_place=(0,), forbid=["gk.generate"])
NO_MAZE = {"never_carves": every_call(lambda trial: not (trial.carved or trial.error))}
# The same slip may, by luck, leave a perfect maze that was only carved in the wrong order.
NOT_PERFECT = {
    "cycles": of_kind("cycles", "not_depth_first"),
    "cells_left_out": of_kind("pieces", "not_depth_first"),
}
backtracker = partial(
    carver,
    solution=generators.backtracker,
    hints=["At a dead end, where was the last choice?", "What was free on the way in may not be now."],
    mistakes={
        **NO_MAZE,
        "no_backing_up": every_failure(never_backs_up),
        "stale_neighbor_list": every_failure(carves_from_stale_list),
        **NOT_PERFECT,
    },
    judge=judge_depth_first,
    growth=Growth(blank),
)

EXERCISES = [
    backtracker("backtracker", "backtracker(maze, rng)"),
    backtracker("stack_backtracker", "stack_backtracker(maze, rng)", forbid=["gk.generate", "recursion"]),
    Exercise(
        "same_set",
        "same_set(parent, a, b) -> True or False",
        forests,
        same_set,
        ["A root is its own parent.", "A cell's parent may have a parent."],
        {"parents_not_roots": behaves_like(partial(same_set, climbs=1), partial(same_set, climbs=2))},
        as_truth,
    ),
    carver(
        "kruskal",
        "kruskal(maze, rng)",
        solution=generators.kruskal,
        hints=[
            Hint("List every wall once, then shuffle.", unless="shuffle"),
            "To join two sets, which cell's parent has to change?",
        ],
        mistakes=NO_MAZE | NOT_PERFECT,
        judge=judge_perfect,
        overall=joins_walls_at_random,
        growth=Growth(blank, tolerated=1.75),  # the lesson's trees are not kept flat
    ),
    Exercise(
        "erase_loops",
        "erase_loops(walk) -> a list of cells",
        walks,
        erase_loops,
        ["Build the path a cell at a time.", "When the next cell is on the path already, what was the loop?"],
        {"loops_not_erased": keeps_loops},
        cell_list,
        shrinks=False,
    ),
    Exercise(
        "dead_end_share",
        "dead_end_share(maze) -> a number from 0 to 1",
        lambda: [
            generate(1 + seed % 5, 1 + seed % 7, "prim", seed, loops=seed % 3 / 8) for seed in range(21)
        ],
        dead_end_share,
        [
            "How many ways lead out of a dead end?",
            Hint("maze.adjacent ignores walls, and maze.neighbors does not.", unless=r"\.neighbors"),
        ],
        {"count_not_share": behaves_like(lambda maze: dead_end_share(maze) * len(maze.cells))},
        as_share,
        forbid=["gk.metrics"],
    ),
]
