"""Exercises on dynamic programming. Some inputs are too large for trying every way."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap, zip_longest
from math import inf
from operator import le, lt, ne

from geokit.classroom.checker.model import Cases, Exercise, Growth
from geokit.classroom.checker.patterns import behaves_like, whenever_wrong
from geokit.core.arguments import Cell
from geokit.core.seeds import stream

Grid = list[list[int]]
WORDS = (
    "cat cat, cat cut, cat cart, cart cat, ab ba, a b, flaw lawn, kitten sitting, sunday saturday, abc xabcx"
)


def grid_of(rows: int, cols: int, values: Sequence[int], seed: int = 0, purpose: str = "table") -> Grid:
    rng = stream(seed, purpose)
    return [[rng.choice(values) for _ in range(cols)] for _ in range(rows)]


def grids(values: Sequence[int], *chosen: Grid) -> Cases:
    yield from chosen
    for seed in range(40):
        yield grid_of(2 + seed % 4, 2 + seed % 3, values, seed)
    yield [[min(values) + (row * col % 17 == 16) for col in range(14)] for row in range(15)]


def count_paths(grid: Grid) -> int:
    """The ways into a cell are those into the cell above, plus those into the cell to its left."""
    ways = {(-1, 0): 1}  # the one way in, from just above the start
    for row, line in enumerate(grid):
        for col, is_wall in enumerate(line):
            ways[row, col] = 0 if is_wall else ways.get((row - 1, col), 0) + ways.get((row, col - 1), 0)
    return ways[row, col]


def overcounts_at_the_rim(yours: int, grid: Grid) -> bool:
    has_wall_on_the_rim = any(grid[0]) or any(line[0] for line in grid)
    return has_wall_on_the_rim and yours > count_paths(grid)


def cheapest_path(grid: Grid, outside: float = inf) -> float:
    """A cell costs its own toll, plus the cheaper of the cells above it and to its left."""
    best: dict[Cell, float] = {(-1, 0): 0}
    for row, line in enumerate(grid):
        for col, cost in enumerate(line):
            best[row, col] = cost + min(best.get((row - 1, col), outside), best.get((row, col - 1), outside))
    return best[row, col]


def cheapest_next_step(prefers: Callable[[int, int], bool], grid: Grid) -> int:
    """Step down if `prefers(the toll below, the toll to the right)`, and otherwise step right."""
    first, *below = grid
    if not below or len(first) == 1:
        return sum(map(sum, grid))
    rest = below if prefers(below[0][0], first[1]) else [line[1:] for line in grid]
    return first[0] + cheapest_next_step(prefers, rest)


def edit_distance(a: str, b: str, change: int = 1, keep: int = 0, rim: int = 1) -> int:
    """Fill the table a row at a time. The last three arguments are prices: of a change, a match and the rim."""
    above = [rim * col for col in range(len(b) + 1)]
    for row, letter in enumerate(a, 1):
        line = [rim * row]
        for col, other in enumerate(b):
            line.append(
                min(above[col + 1] + 1, line[col] + 1, above[col] + (keep if letter == other else change))
            )
        above = line
    return above[-1]


def letters(count: int, seed: int) -> str:
    rng = stream(seed, "word")
    return "".join(rng.choice("abc") for _ in range(count))


def word_pairs() -> Cases:
    yield from [*(tuple(pair.split()) for pair in WORDS.split(", ")), ("", ""), ("", "ab"), ("ab", "")]
    yield from ((letters(1 + seed % 5, seed), letters(1 + seed // 2 % 4, seed + 99)) for seed in range(50))
    yield "dynamic programming", "a grid of smaller answers"


EXERCISES = [
    Exercise(
        "count_paths",
        "count_paths(grid) -> a whole number",
        partial(
            grids,
            (0, 0, 0, 0, 0, 0, 1),
            [[0, 0], [0, 0]],
            [[0]],
            [[1]],
            [[0, 1, 0]],
            [[0], [1], [0]],
            [[0, 0], [1, 0], [0, 0]],
        ),
        count_paths,
        [
            "From which two cells can a path enter this one?",
            "How many paths end in a wall? And at the start?",
        ],
        {
            "no_base_case": behaves_like(lambda grid: 0),
            "walls_ignored": behaves_like(lambda grid: count_paths([[0] * len(grid[0])] * len(grid))),
            "wall_on_the_rim": whenever_wrong(overcounts_at_the_rim),
        },
        growth=Growth(lambda side: grid_of(side, side, (0,))),
    ),
    Exercise(
        "cheapest_path",
        "cheapest_path(grid) -> a number",
        partial(
            grids,
            (1, 1, 2, 3, 5, 9),
            [[1, 2], [3, 4]],
            [[5]],
            [[2, 1, 3]],
            [[2], [1], [3]],
            [[1, 2, 1], [1, 9, 1], [9, 9, 1]],
            [[0, 0], [7, 0]],
        ),
        cheapest_path,
        ["From which two cells can a path enter this one?", "A cell in the top row has only one of the two."],
        {
            "greedy_steps": behaves_like(partial(cheapest_next_step, le), partial(cheapest_next_step, lt)),
            "end_not_counted": behaves_like(
                lambda grid: cheapest_path(grid) - grid[0][0], lambda grid: cheapest_path(grid) - grid[-1][-1]
            ),
            "rim_is_free": behaves_like(partial(cheapest_path, outside=0)),
        },
        growth=Growth(lambda side: grid_of(side, side, (1, 2, 3))),
    ),
    Exercise(
        "edit_distance",
        "edit_distance(a, b) -> a whole number",
        word_pairs,
        edit_distance,
        [
            "Let each entry answer for a start of a and a start of b.",
            "The last edit inserts, deletes or changes a letter.",
        ],
        {
            "rim_is_free": behaves_like(partial(edit_distance, rim=0)),
            "no_substitution": behaves_like(partial(edit_distance, change=2)),
            "match_not_free": behaves_like(partial(edit_distance, keep=1)),
            "place_by_place": behaves_like(
                lambda a, b: sum(starmap(ne, zip_longest(a, b))), lambda a, b: sum(map(ne, a, b))
            ),
        },
        growth=Growth(lambda side: (letters(side, 1), letters(side, 2)), "pairs of letters"),
    ),
]
