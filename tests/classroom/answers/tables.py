from functools import cache
from itertools import accumulate, zip_longest
from math import inf

import numpy as np

from tests.classroom.answers import right, wrong


def by_rows(walls=True, rim=True):
    def count_paths(grid):
        ways = np.zeros((len(grid), len(grid[0])), int)
        for r, c in np.ndindex(ways.shape):
            is_wall = walls and grid[r][c]
            if not (r and c) and (not rim or r == c):
                ways[r, c] = not is_wall
            elif not is_wall:
                ways[r, c] = (ways[r - 1, c] if r else 0) + (ways[r, c - 1] if c else 0)
        return ways[-1, -1]

    return count_paths


def recursively(remember):
    def count_paths(grid):
        @remember
        def ways(r, c):
            if r == len(grid) or c == len(grid[0]) or grid[r][c]:
                return 0
            return 1 if (r + 1, c + 1) == (len(grid), len(grid[0])) else ways(r + 1, c) + ways(r, c + 1)

        return ways(0, 0)

    return count_paths


right("count_paths")(by_rows()), right("count_paths")(recursively(cache))
wrong("count_paths", "too_slow")(recursively(lambda function: function))
wrong("count_paths", "no_base_case")(lambda grid: 0)
wrong("count_paths", "walls_ignored")(by_rows(walls=False))
wrong("count_paths", "wall_on_the_rim")(by_rows(rim=False))


@right("count_paths")
def one_row(grid):
    ways = [1] + [0] * len(grid[0])
    for row in grid:
        for c, wall in enumerate(row):
            ways[c] = 0 if wall else ways[c] + ways[c - 1]
    return ways[-2]


def padded(outside):
    def cheapest_path(grid):
        best = np.full((len(grid) + 1, len(grid[0]) + 1), outside, float)
        best[0, 1] = 0
        for (r, c), cost in np.ndenumerate(grid):
            best[r + 1, c + 1] = cost + min(best[r, c + 1], best[r + 1, c])
        return best[-1, -1]

    return cheapest_path


right("cheapest_path")(padded(inf)), right("cheapest_path")(padded(10**6))
wrong("cheapest_path", "rim_is_free")(padded(0))
wrong("cheapest_path", "end_not_counted")(lambda grid: padded(inf)(grid) - grid[0][0])


@right("cheapest_path")
def overwriting(grid):
    grid[0] = list(accumulate(grid[0]))
    for r in range(1, len(grid)):
        for c in range(len(grid[0])):
            grid[r][c] += min(grid[r - 1][c], grid[r][c - 1]) if c else grid[r - 1][c]
    return grid[-1][-1]


@wrong("cheapest_path", "greedy_steps")
def greedy(grid):
    if len(grid) == 1 or len(grid[0]) == 1:
        return sum(map(sum, grid))
    return grid[0][0] + greedy(grid[1:] if grid[1][0] < grid[0][1] else [row[1:] for row in grid])


def table(change=1, keep=0, rim=1):
    def edit_distance(a, b):
        d = {}
        for i, j in np.ndindex(len(a) + 1, len(b) + 1):
            if i and j:
                diagonal = d[i - 1, j - 1] + (keep if a[i - 1] == b[j - 1] else change)
                d[i, j] = min(d[i - 1, j] + 1, d[i, j - 1] + 1, diagonal)
            else:
                d[i, j] = rim * (i + j)
        return d[len(a), len(b)]

    return edit_distance


def on_endings(a, b):
    if not a or not b:
        return len(a + b)
    if a[0] == b[0]:
        return on_endings(a[1:], b[1:])
    return 1 + min(on_endings(a[1:], b), on_endings(a, b[1:]), on_endings(a[1:], b[1:]))


@cache
def remembering(a, b):
    if not a or not b:
        return len(a + b)
    return min(
        remembering(a[1:], b) + 1, remembering(a, b[1:]) + 1, remembering(a[1:], b[1:]) + (a[0] != b[0])
    )


(
    right("edit_distance")(table()),
    right("edit_distance")(remembering),
    right("edit_distance")(lambda a, b: table()(b, a)),
)
wrong("edit_distance", "too_slow")(on_endings)
wrong("edit_distance", "endless_recursion")(lambda a, b: (again := lambda: again())())
wrong("edit_distance", "rim_is_free")(table(rim=0))
wrong("edit_distance", "no_substitution")(table(change=inf))
wrong("edit_distance", "match_not_free")(table(keep=1))
wrong("edit_distance", "place_by_place")(lambda a, b: sum(x != y for x, y in zip_longest(a, b)))
