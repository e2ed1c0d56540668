from itertools import product
from math import dist, floor

import numpy as np

from tests.classroom.answers import right, wrong

STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)

right("neighbors")(lambda cell, shape: {near for near in np.ndindex(shape) if dist(cell, near) == 1})
wrong("neighbors", "row_col_swapped")(
    lambda cell, shape: [near for near in np.ndindex(shape[::-1]) if dist(cell, near) == 1]
)
wrong("neighbors", "wraps_around")(lambda cell, shape: [tuple(np.add(cell, step) % shape) for step in STEPS])
wrong("neighbors", "diagonal")(
    lambda cell, shape: [near for near in np.ndindex(shape) if 0 < dist(cell, near) < 2]
)


@right("neighbors")
def yielding(cell, shape):
    for step in STEPS:
        near = np.add(cell, step)
        if (near >= 0).all() and (near < shape).all():
            yield near


@wrong("neighbors", "row_col_swapped")
def as_x_and_y(cell, shape):
    x, y = cell
    return [(y + dy, x + dx) for dx, dy in STEPS if 0 <= y + dy < shape[0] and 0 <= x + dx < shape[1]]


@wrong("neighbors", "wraps_around")
def trusts_index_error(cell, shape):
    grid, found = np.zeros(shape), []
    for down, across in STEPS:
        try:
            grid[cell[0] + down, cell[1] + across]
        except IndexError:
            continue
        found.append((cell[0] + down, cell[1] + across))
    return found


@wrong("neighbors", "diagonal")
def whole_block(cell, shape):
    block = product(range(cell[0] - 1, cell[0] + 2), range(cell[1] - 1, cell[1] + 2))
    return [(r, c) for r, c in block if r in range(shape[0]) and c in range(shape[1])]


right("is_adjacent")(lambda a, b: dist(a, b) == 1)
right("is_adjacent")(lambda a, b: (a[0] - b[0], a[1] - b[1]) in STEPS)
wrong("is_adjacent", "diagonal")(lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1)
wrong("is_adjacent", "diagonal")(lambda a, b: abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1)
wrong("is_adjacent", "self_swap")(lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]) <= 1)
wrong("is_adjacent", "self_swap")(lambda a, b: dist(a, b) < 1.2)
wrong("neighbors", "off_the_far_edge")(
    lambda cell, shape: [near for near in np.ndindex(cell[0] + 2, cell[1] + 2) if dist(cell, near) == 1]
)
wrong("unproject", "wrong_scale")(lambda p, w, h: [round(2 * p[1] / h + sign * p[0] / w) for sign in (-2, 2)])
wrong("is_adjacent", "some_sides_only")(lambda a, b: (a[0] - b[0], a[1] - b[1]) in STEPS[:2])
wrong("is_adjacent", "some_sides_only")(lambda a, b: dist(a, b) == 1 and max(b) < 100)
wrong("is_adjacent", "too_far")(lambda a, b: a[0] == b[0] or a[1] == b[1])

right("project")(lambda cell, w, h: np.array(cell) @ [[-w / 2, h / 2], [w / 2, h / 2]])
right("project")(lambda cell, w, h: [cell[1] * w // 2 - cell[0] * w // 2, sum(cell) * h // 2])
wrong("project", "axes_swapped")(lambda cell, w, h: ((cell[0] - cell[1]) * w / 2, sum(cell) * h / 2))
wrong("project", "axes_swapped")(lambda cell, w, h: (sum(cell) * h / 2, (cell[1] - cell[0]) * w / 2))

right("unproject")(lambda p, w, h: np.linalg.solve([[-w / 2, w / 2], [h / 2, h / 2]], p).round().astype(int))
right("unproject")(
    lambda p, w, h: (floor((p[1] + h / 2) / h - p[0] / w), floor((p[1] + h / 2) / h + p[0] / w))
)
wrong("unproject", "axes_swapped")(lambda p, w, h: (round(p[1] / h + p[0] / w), round(p[1] / h - p[0] / w)))
wrong("unproject", "axes_swapped")(
    lambda p, w, h: [floor(p[1] / h + sign * p[0] / w + 0.5) for sign in (1, -1)]
)
wrong("unproject", "not_rounded")(lambda p, w, h: (int(p[1] / h - p[0] / w), int(p[1] / h + p[0] / w)))

right("painters_order")(lambda cells: sorted(cells))
right("painters_order")(lambda cells: sorted(cells, key=lambda cell: cell[::-1]))
wrong("painters_order", "wrong_depth_order")(lambda cells: sorted(cells, key=sum, reverse=True))
wrong("painters_order", "wrong_depth_order")(lambda cells: sorted(cells, key=lambda cell: cell[1] - cell[0]))

right("shade")(lambda colour, light: np.clip(np.array(colour) * light, 0, 255).astype(int))
right("shade")(lambda colour, light: [255 if part * light > 255 else int(part * light) for part in colour])
right("shade")(lambda colour, light: tuple((np.array(colour) * light).clip(0, 255).astype(np.uint8)))
wrong("shade", "not_whole")(lambda colour, light: [min(part * light, 255) for part in colour])
wrong("shade", "wrong_form")(lambda colour, light: float("inf"))
wrong("project", "wrong_scale")(lambda cell, w, h: ((cell[1] - cell[0]) * w, sum(cell) * h))
wrong("is_adjacent", "opposite")(lambda a, b: dist(a, b) != 1)
wrong("is_adjacent", "same_answer")(lambda a, b: False)
wrong("is_adjacent", "wrong_parameters")(lambda a: True)
wrong("is_adjacent", "unknown_name")(lambda a, b: distance(a, b) == 1)  # noqa: F821
wrong("is_adjacent", "prints_answer")(lambda a, b: print(dist(a, b) == 1))
wrong("is_adjacent", "asks_for_input")(lambda a, b: input("Are they? ") == "yes")
wrong("shade", "not_capped")(lambda colour, light: [round(part * light) for part in colour])
wrong("shade", "not_capped")(
    lambda colour, light: [255 if x * light > 256 else int(x * light) for x in colour]
)


wrong("project", "wrong_scale")(lambda cell, w, h: ((cell[1] - cell[0]) * w / 2, sum(cell) * h))
wrong("unproject", "negative_cells")(
    lambda point, w, h: [int(point[1] / h + sign * point[0] / w + 0.5) for sign in (-1, 1)]
)


@wrong("shade", "not_capped")
def caps_one_part(colour, light):
    parts = [round(part * light) for part in colour]
    parts[parts.index(max(parts))] = min(255, max(parts))
    return parts
