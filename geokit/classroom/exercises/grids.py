"""Exercises on coordinates: neighbours, and the isometric projection."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, product
from math import dist, floor, inf, sqrt
from typing import Any

from geokit.classroom.checker.model import (
    Cases,
    Cells,
    Exercise,
    Fault,
    Trials,
    as_pair,
    as_truth,
    cell_list,
    failures,
)
from geokit.classroom.checker.patterns import all_of, behaves_like, but_not, of_kind, only_on, whenever_wrong
from geokit.core.arguments import Cell
from geokit.core.seeds import stream
from geokit.maze.grid import Maze

Point = tuple[float, float]
TILES = (64, 32), (40, 30), (2, 2)


def grid_cases() -> Cases:
    for shape in (3, 3), (2, 4), (5, 2), (1, 1), (1, 3):
        yield from product(Maze(*shape).cells, [shape])
    yield from product([(12, 27), (20, 29)], [(21, 30)])


def neighbors(cell: Cell, shape: Cell) -> list[Cell]:
    return within(around(cell), *shape)


def around(cell: Cell) -> Cells:
    """The cells above, right of, below and left of this one."""
    row, col = cell
    return [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]


def within(cells: Cells, rows: float, cols: float, least: float = 0) -> Cells:
    return [(row, col) for row, col in cells if least <= row < rows and least <= col < cols]


def takes_diagonals(yours: Cells, cell: Cell, shape: Cell) -> bool:
    """It gives all eight cells around, and perhaps the cell itself."""
    return {*yours, cell} == set(within(block(cell), *shape))


def steps_off_the_far_edge(yours: Cells, cell: Cell, shape: Cell) -> bool:
    return set(neighbors(cell, shape)) < set(yours) <= set(within(around(cell), inf, inf))


def block(cell: Cell) -> Cells:
    row, col = cell
    return list(product(range(row - 1, row + 2), range(col - 1, col + 2)))


def is_adjacent(a: Cell, b: Cell) -> bool:
    return b in around(a)


def pairs_of_cells() -> Cases:
    yield from product(Maze(3, 3).cells, repeat=2)
    for row, col in (7, 9), (120, 45), (998, 1000):  # the grid may be of any size
        yield from product([(row, col)], [*block((row, col)), (row, col + 3), (col, row), (0, 0)])


def accepts_corners(trials: Trials) -> bool:
    """It is wrong about cells that touch at a corner, and perhaps also about a cell and itself."""
    gaps = {dist(*trial.case) for trial in failures(trials)}
    return gaps - {0} == {sqrt(2)} and of_kind("differs")(trials)


def project(cell: Point, width: float, height: float) -> Point:
    """The place on the screen of the middle of a cell."""
    row, col = cell
    return (col - row) * width / 2, (col + row) * height / 2


def unproject(point: Point, width: float, height: float, whole: Callable[[float], int] = round) -> Cell:
    """The cell whose diamond holds the point."""
    across, down = point[0] / width, point[1] / height
    return whole(down - across), whole(down + across)


def painters_order(cells: list[Cell]) -> list[Cell]:
    """The cells from the farthest to the nearest, which is in order of row + col."""
    return sorted(cells, key=sum)


def point_cases() -> Cases:
    """Points in and off the middles of tiles. Some lie above and left of (0, 0)."""
    nudges = (0, 0), (0.2, 0.4), (-0.4, -0.2), (0.35, -0.45)
    for row, col, tile, (down, across) in product(range(-1, 2), range(-1, 3), TILES, nudges):
        yield rounded(project((row + down, col + across), *tile)), *tile


def rounded(values: Any) -> tuple[float, ...]:
    return tuple(round(float(value), 6) + 0 for value in values)  # adding 0 makes -0.0 into 0.0


def order_cases() -> Cases:
    for seed in range(30):
        cells = list(Maze(2 + seed % 4, 2 + seed % 3).cells)
        stream(seed, "order").shuffle(cells)
        yield cells[: 2 + seed]


def judge_order(order: Cells, cells: Cells) -> None:
    if sorted(order) != sorted(cells):
        raise Fault("cells", "It must return each of the given cells once.")
    for first, later in combinations(order, 2):
        if 0 <= first[0] - later[0] <= 1 and 0 <= first[1] - later[1] <= 1:
            raise Fault("wrong_depth_order", f"{later} is drawn after {first}, but it stands behind it.")


def shade(colour: tuple[int, ...], light: float) -> tuple[int, ...]:
    """The colour in this light, with each part a whole number up to 255."""
    return tuple(min(255, round(part * light)) for part in colour)


def judge_shade(answer: Sequence[float], colour: tuple[int, ...], light: float) -> None:
    for part, old, right in zip(answer, colour, shade(colour, light), strict=True):
        if not 0 <= part <= 255 or abs(part - right) > 1:
            raise Fault("part", f"For {old} in a light of {light} it gives {part:g}, not {right}.")
    if any(part % 1 for part in answer):
        raise Fault("not_whole", "A part has a fraction.")


NEIGHBOURS = [
    Exercise(
        "neighbors",
        "neighbors(cell, shape) -> a list of cells",
        grid_cases,
        neighbors,
        [
            "A cell has four candidates. Write them down for (2, 3) first.",
            "Each has four ways to be off the grid.",
        ],
        {
            "row_col_swapped": behaves_like(
                lambda cell, shape: within(around(cell), *shape[::-1]),
                lambda cell, shape: within(around(cell[::-1]), *shape),
            ),
            "wraps_around": behaves_like(
                lambda cell, shape: within(around(cell), shape[0], shape[1], least=-1),
                lambda cell, shape: around(cell),
                lambda cell, shape: [(row % shape[0], col % shape[1]) for row, col in around(cell)],
            ),
            "off_the_far_edge": whenever_wrong(steps_off_the_far_edge),
            "diagonal": all_of(
                whenever_wrong(takes_diagonals), but_not(only_on(lambda cell, shape: 1 in shape))
            ),
        },
        lambda result: sorted(cell_list(result)),
    ),
    Exercise(
        "is_adjacent",
        "is_adjacent(a, b) -> True or False",
        pairs_of_cells,
        is_adjacent,
        [
            "How far apart are the rows? And the columns?",
            "List every pair of distances that should be allowed.",
        ],
        {
            "diagonal": accepts_corners,
            "too_far": all_of(
                whenever_wrong(lambda yours, a, b: yours), but_not(only_on(lambda a, b: dist(a, b) < 2))
            ),
            "some_sides_only": all_of(
                only_on(is_adjacent), lambda trials: any(trial.answer for trial in trials)
            ),
            "self_swap": whenever_wrong(lambda yours, a, b: a == b),
        },
        as_truth,
    ),
]
PROJECTION = [
    Exercise(
        "project",
        "project(cell, width, height) -> (x, y)",
        lambda: [(cell, *tile) for cell in Maze(3, 4).cells for tile in TILES],
        project,
        [
            "Where does (0, 1) go? Where does (1, 0) go?",
            "Any cell is so many of the one step plus so many of the other.",
        ],
        {
            "axes_swapped": behaves_like(
                lambda cell, *tile: project(cell[::-1], *tile), lambda *case: project(*case)[::-1]
            )
        },
        rounded,
    ),
    Exercise(
        "unproject",
        "unproject(point, width, height) -> (row, col)",
        point_cases,
        unproject,
        [
            "From x you can get col − row. What can you get from y?",
            "A click is rarely in the very middle of a tile.",
        ],
        {
            "axes_swapped": behaves_like(lambda *case: unproject(*case)[::-1]),
            "not_rounded": behaves_like(partial(unproject, whole=int), partial(unproject, whole=floor)),
            "wrong_scale": behaves_like(
                partial(unproject, whole=lambda part: round(part * 2)),
                partial(unproject, whole=lambda part: round(part / 2)),
            ),
            "negative_cells": only_on(lambda *case: min(unproject(*case)) < 0),
        },
        as_pair,
    ),
    Exercise(
        "painters_order",
        "painters_order(cells) -> a list of cells",
        order_cases,
        painters_order,
        ["What is painted last ends up on top.", "Which part of project's answer tells how near a block is?"],
        tidy=cell_list,
        judge=judge_order,
    ),
    Exercise(
        "shade",
        "shade(colour, light) -> (red, green, blue)",
        lambda: product(
            [(100, 150, 200), (255, 0, 33), (7, 250, 128), (240, 190, 255)], [0, 0.45, 0.7, 1, 1.4, 2, 3]
        ),
        shade,
        ["Treat red, green and blue alike.", "What should happen when the light is more than 1?"],
        {"not_capped": whenever_wrong(lambda yours, colour, light: max(colour) * light > 255)},
        rounded,
        judge_shade,
    ),
]
