"""Functions as a notebook's cells define them."""

import itertools
import linecache

CELLS = itertools.count()
BFS = """\
def f(maze, start, goal):
    frontier, seen, back = deque([start]), {start}, {start: None}
    while frontier:
        cell = frontier.popleft()
        if cell == goal:
            path = []
            while cell is not None:
                path.append(cell)
                cell = back[cell]
            return path[::-1]
        for near in maze.neighbors(cell):
            if near not in seen:
                seen.add(near)
                back[near] = cell
                frontier.append(near)
"""


def cell(source):
    """The function `f`, defined as a notebook's cell would define it."""
    name, space = f"<cell {next(CELLS)}>", {"__name__": "__main__"}
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    exec("from collections import deque\nimport geokit as gk", space)
    exec(compile(source, name, "exec"), space)
    return space["f"]
