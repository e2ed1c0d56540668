"""Slow, obvious answers that share no code with geokit."""

import networkx as nx
from hypothesis import strategies as st


def matches(rows):
    found = set()
    for r, row in enumerate(rows):
        for c, kind in enumerate(row):
            for cells in [(r, c), (r, c + 1), (r, c + 2)], [(r, c), (r + 1, c), (r + 2, c)]:
                if kind and all(y < len(rows) and x < len(row) and rows[y][x] == kind for y, x in cells):
                    found.update(cells)
    return found


def swapped(rows, a, b):
    rows = [list(row) for row in rows]
    rows[a[0]][a[1]], rows[b[0]][b[1]] = rows[b[0]][b[1]], rows[a[0]][a[1]]
    return rows


def moves(rows):
    cells = [(r, c) for r in range(len(rows)) for c in range(len(rows[0]))]
    return [
        (a, b)
        for a in cells
        for b in ((a[0], a[1] + 1), (a[0] + 1, a[1]))
        if b in cells
        and 0 != rows[a[0]][a[1]] != rows[b[0]][b[1]] != 0
        and matches(swapped(rows, a, b)) & {a, b}
    ]


def fallen(rows):
    rows = [list(row) for row in rows]
    for _ in rows:
        for r in range(len(rows) - 1):
            for c in range(len(rows[0])):
                if not rows[r + 1][c]:
                    rows[r + 1][c], rows[r][c] = rows[r][c], 0
    return rows


def settled(rows):
    """With no refills: the still board, and the points."""
    points = 0
    while gone := matches(rows):
        points += 10 * len(gone)
        rows = fallen(
            [[0 if (r, c) in gone else kind for c, kind in enumerate(row)] for r, row in enumerate(rows)]
        )
    return rows, points


def graph_of(maze):
    graph = nx.Graph((cell, near) for cell in maze.cells for near in maze.neighbors(cell))
    graph.add_nodes_from(maze.cells)
    return graph


def graph_of_costs(rows, diagonal=False):
    """From a matrix alone: 0 is a wall, and any other number is paid on entry."""
    costs = {(r, c): cost for r, row in enumerate(rows) for c, cost in enumerate(row) if cost}
    graph = nx.DiGraph()
    graph.add_nodes_from(costs)
    for r, c in costs:
        for y, x in [(y, x) for y in (r - 1, r, r + 1) for x in (c - 1, c, c + 1) if (y, x) in costs]:
            if (y == r) != (x == c):
                graph.add_edge((r, c), (y, x), weight=costs[y, x])
            elif diagonal and y != r and (r, x) in costs and (y, c) in costs:
                graph.add_edge((r, c), (y, x), weight=costs[y, x] * 2**0.5)
    return graph


def grids(values, most=6):
    return st.integers(1, most).flatmap(
        lambda cols: st.lists(
            st.lists(st.sampled_from(values), min_size=cols, max_size=cols), min_size=1, max_size=most
        )
    )
