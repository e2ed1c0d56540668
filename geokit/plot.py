"""matplotlib plots. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.ticker import PercentFormatter

from geokit.canvas import mazes
from geokit.canvas.matplotlib_painter import paint
from geokit.canvas.pictures import inset, size_for
from geokit.canvas.scene import Lines, Scene, Shapes
from geokit.canvas.theme import BLUE, GREEN, INK, LIGHT, ORANGE, PINK, RED, SKY, ramp
from geokit.canvas.view import View
from geokit.core.api.generate import GENERATORS, generate
from geokit.core.api.mazes import as_maze
from geokit.core.api.solve import SOLVERS, Route, distances
from geokit.core.arguments import (
    Cell,
    arguments_of_size,
    cell_within,
    function_of,
    instance_of,
    list_of,
    one_of,
    whole_number,
)
from geokit.core.errors import GeokitError
from geokit.core.guard import name_of
from geokit.core.limits import MAX_BOARD_SIDE, MAX_GENERATED_SIDE
from geokit.core.progress import progress
from geokit.core.seeds import choose_seed
from geokit.games.experiments.metrics import metrics
from geokit.games.experiments.simulate import simulate
from geokit.games.experiments.tournament import Tournament
from geokit.games.match3.rules import MIN_SIDE
from geokit.maze.grid import Maze

__all__ = ["cascade_depths", "flood", "generators", "growth", "maze", "tournament"]

PAINTS = BLUE, ORANGE, GREEN, PINK, RED, SKY
MARKERS = "os^Dv*"  # so that colour is not the only clue
MEASURES = {
    "dead_ends": "Dead ends, as a share of cells",
    "junctions": "Junctions, as a share of cells",
    "longest_path": "Longest path, as a share of cells",
    "solution_share": "Share of cells on the solution",
}


def maze(maze: Maze, path: Route | Sequence[Cell] = (), ax: Axes | None = None) -> Axes:
    """A maze from above, with a path on it if one is given."""
    view = _view(maze)
    listed = path.path if isinstance(path, Route) else list_of("path", path, "[(0, 0), (0, 1)]")
    cells = [cell_within(maze.shape, cell, "path's cell") for cell in listed]
    line = [Lines(view.centres(cells)[None], GREEN, width=view.unit * 0.24)] if len(cells) > 1 else []
    return _draw(maze, [*mazes.ground(maze, view, LIGHT), *line], maze.start, maze.goals, ax)


def flood(maze: Maze, start: Cell | None = None, ax: Axes | None = None) -> Axes:
    """Each cell coloured by its cost from the start."""
    distance = distances(maze, start)
    costs = np.array(list(distance.values()), float)
    ax, highest = _axes(ax), costs.max() or 1
    scale = ScalarMappable(Normalize(0, highest), LinearSegmentedColormap.from_list("heat", LIGHT.heat))
    ax.figure.colorbar(scale, ax=ax, label="Cost from the start", shrink=0.8)
    faces = _view(maze).faces(list(distance), ramp(LIGHT.heat, costs / highest), size=1.02)
    return _draw(maze, [faces], next(iter(distance)), [], ax)


def generators(
    algorithms: Sequence[str | Callable[..., None]] | None = None,
    measure: str = "dead_ends",
    size: int = 20,
    samples: int = 5,
    seed: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One measure for each generator: the mean and standard deviation over some square mazes."""
    one_of("measure", measure, MEASURES)
    samples, seed = whole_number("samples", samples, 2, 10_000), choose_seed(seed)
    size = whole_number("size", size, 1, MAX_GENERATED_SIDE)
    chosen = [] if algorithms is None else list_of("algorithms", algorithms, '["prim", "wilson"]', 100)
    chosen = chosen or [name for name in GENERATORS if name not in ("tunneler", "caves")]
    rows = []
    for algorithm in progress(chosen, "Generators"):
        measured = [metrics(generate(size, size, algorithm, seed + sample)) for sample in range(samples)]
        shares = [
            getattr(each, measure) / (1 if measure == "solution_share" else each.cells) for each in measured
        ]
        rows.append(
            (fmean(shares), stdev(shares), algorithm if isinstance(algorithm, str) else name_of(algorithm))
        )
    ax = _bars(sorted(rows), MEASURES[measure], ax)
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax


def tournament(result: Tournament, ax: Axes | None = None) -> Axes:
    """Each bot's mean score, with its 95% confidence interval."""
    table = instance_of(Tournament, result, "gk.tournament()", "result").table
    bars = [
        (row.mean, row.high - row.mean if np.isfinite(row.high) else 0, row.bot) for row in reversed(table)
    ]
    return _bars(bars, "Points a game, with 95% intervals", ax)


def cascade_depths(
    kinds: Sequence[int] = (3, 4, 5, 6),
    heights: Sequence[int] = (4, 6, 8, 12, 16),
    cols: int = 8,
    boards: int = 256,
    moves: int = 20,
    seed: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Mean rounds a move under random play: against height, a line for each number of kinds.

    With one height, it is drawn against the number of kinds.
    """
    kinds = list_of("kinds", kinds, "[3, 4, 5]", len(PAINTS))
    heights = [
        whole_number("Each of heights", each, MIN_SIDE, MAX_BOARD_SIDE)
        for each in list_of("heights", heights, "[4, 8]", 100)
    ]
    if not kinds or not heights:
        raise GeokitError("kinds and heights each need at least one number.")
    seed, ax = choose_seed(seed), _axes(ax)
    means = [
        [simulate(boards, moves, seed, rows, cols, count).depths.mean() for rows in heights]
        for count in progress(kinds, "Kinds")
    ]
    if len(heights) == 1:
        ax.plot(kinds, means, "o-", color=BLUE)
        ax.set(xlabel="Kinds", xticks=kinds)
    else:
        for count, line, colour, marker in zip(kinds, means, PAINTS, MARKERS, strict=False):
            ax.plot(heights, line, marker=marker, color=colour, label=f"{count} kinds")
        ax.legend(frameon=False)
        ax.set(xlabel="Rows", xticks=heights)
    ax.set(ylabel="Mean rounds a move", ylim=(0, None))
    return ax


def growth(
    *functions: str | Callable[..., Any],
    sizes: Sequence[int] = (10, 20, 40),
    inputs: Callable[[int], Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Work against size, on log scales, with each function's fitted exponent. Work is counted, not timed.

    Each size is the side of a square maze or board, unless `inputs(size)` makes the arguments.
    """
    from geokit.classroom.checker.growth import exponent, usual_inputs, work_of

    named: dict[str, Any] = {**SOLVERS, **GENERATORS}
    chosen = [each if callable(each) else named[one_of("algorithm", each, named)] for each in functions]
    least, most = (3, 300) if inputs is None else (1, 10_000_000)
    sizes = list_of("sizes", sizes, "[10, 20, 40]", 20)
    sizes = sorted({whole_number("Each of sizes", size, least, most) for size in sizes})
    if not 1 <= len(chosen) <= len(PAINTS) or len(sizes) < 2:
        raise GeokitError(f"growth needs 1 to {len(PAINTS)} functions, and two or more different sizes.")
    counts = [size**2 for size in sizes] if inputs is None else sizes
    lines = []
    for function in progress(chosen, "Functions"):
        make = usual_inputs(function) if inputs is None else function_of("inputs", inputs, "inputs(size)")
        lines.append([work_of(function, arguments_of_size(make, size)) for size in sizes])
    ax = _axes(ax)
    for function, line, colour, marker in zip(chosen, lines, PAINTS, MARKERS, strict=False):
        slope = round(exponent(counts, line), 1) or 0  # never "-0.0"
        ax.loglog(
            counts, line, marker=marker, color=colour, label=f"{name_of(function)}: exponent {slope:.1f}"
        )
    ax.legend(ax.lines, [str(line.get_label()) for line in ax.lines], frameon=False)
    ax.set(xlabel="Cells" if inputs is None else "Size", ylabel="Work: lines run, and items gone through")
    ax.set_xticks(counts, [f"{count:,}" for count in counts])
    ax.set_xticks([], minor=True)
    return ax


def _axes(ax: Axes | None) -> Axes:
    from matplotlib import pyplot  # only a new figure needs it, and it starts a backend

    if ax is None:
        _, ax = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    instance_of(Axes, ax, "pyplot.gca()", "ax").spines[["top", "right"]].set_visible(False)
    return ax


def _bars(bars: list[tuple[float, float, str]], label: str, ax: Axes | None) -> Axes:
    lengths, margins, names = zip(*bars, strict=True)
    ax = _axes(ax)
    ax.barh(range(len(names)), lengths, xerr=margins, color=SKY, ecolor=INK, capsize=3)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_xlabel(label)
    return ax


def _view(maze: Maze) -> View:
    return mazes.view_of(as_maze(maze), inset(size_for(maze)), False)


def _draw(maze: Maze, under: list[Shapes], start: Cell, goals: list[Cell], ax: Axes | None) -> Axes:
    view, ax = _view(maze), _axes(ax)
    shapes = [*under, *mazes.walls(maze, view, LIGHT), *mazes.ends(view, start, goals, LIGHT)]
    paint(Scene(*size_for(maze), LIGHT.paper, shapes), ax)
    return ax
