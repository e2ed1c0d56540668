"""Ways to carve a maze. Each takes a `Maze(rows, cols)` and changes it in place.

The player reads out each `#:` comment as its line runs.
"""

from collections import Counter
from itertools import pairwise, product
from random import Random

import numpy as np
from numpy.typing import NDArray

from geokit.inputs import Cell, one_of
from geokit.maze.carving import inner_walls, numbered, open_up, spread_from
from geokit.maze.grid import Maze
from geokit.maze.search import flood_fill

SetNumbers = dict[Cell, int] | NDArray[np.int32]
RULES = ("mixed", "newest", "oldest", "random")


def backtracker(maze: Maze, rng: Random) -> None:
    """Walk at random into unvisited cells; at a dead end, back up."""
    stack = [rng.choice(maze.cells)]
    visited = set(stack)
    while stack:
        cell = stack[-1]
        options = [near for near in maze.adjacent(cell) if near not in visited]
        if options:
            chosen = rng.choice(options)
            maze.carve(cell, chosen)
            visited.add(chosen)
            stack.append(chosen)
        else:
            stack.pop()


def tunneler(maze: Maze, rng: Random) -> None:
    """Backtrack on solid tiles, opening one only if exactly one of its neighbours is open."""
    stack = [rng.choice(maze.cells)]
    maze.fill()
    maze.dig(stack[0])
    while stack:
        tile = stack[-1]
        solid = [near for near in maze.adjacent(tile) if not maze.is_open(near)]
        options = [near for near in solid if sum(map(maze.is_open, maze.adjacent(near))) == 1]
        if options:
            chosen = rng.choice(options)
            maze.dig(chosen, depth=len(stack))
            stack.append(chosen)
        else:
            stack.pop()


def prim(maze: Maze, rng: Random) -> None:
    """Grow from one cell, each time joining on a random cell of the frontier."""
    inside = {rng.choice(maze.cells)}
    frontier = maze.adjacent(*inside)
    seen = inside | set(frontier)
    while frontier:
        pick = rng.choice(range(len(frontier)))
        frontier[pick], frontier[-1] = frontier[-1], frontier[pick]  # the end is cheap to pop
        cell = frontier.pop()
        around = maze.adjacent(cell)
        maze.carve(rng.choice([near for near in around if near in inside]), cell)
        inside.add(cell)
        for near in around:
            if near not in seen:
                seen.add(near)
                frontier.append(near)


def kruskal(maze: Maze, rng: Random) -> None:
    """Take the walls in random order, and remove each that parts two different sets."""
    set_of = numbered(maze)
    members = [[cell] for cell in maze.cells]
    for a, b in inner_walls(maze, shuffle_by=rng):
        if set_of[a] != set_of[b]:
            maze.carve(a, b)
            merge_sets(set_of, members, a, b)
        else:
            continue  #: keep: {a} and {b} are in one set already, so the wall stays.


def merge_sets(set_of: SetNumbers, members: list[list[Cell]], a: Cell, b: Cell) -> None:
    """Renumber the smaller of two cells' sets, so that no cell is renumbered more than log n times."""
    keep, lose = set_of[a], set_of[b]
    if len(members[keep]) < len(members[lose]):
        keep, lose = lose, keep
    for cell in members[lose]:
        set_of[cell] = keep
    members[keep] += members[lose]
    members[lose].clear()


def wilson(maze: Maze, rng: Random) -> None:
    """Walk at random until the maze is met, erasing loops, then carve the walk. No maze is favoured."""
    inside = {rng.choice(maze.cells)}
    for cell in maze.cells:
        walk, on_walk = [cell], {cell}
        while cell not in inside:
            cell = rng.choice(maze.adjacent(cell))
            if cell in on_walk:
                while walk[-1] != cell:
                    on_walk.remove(walk.pop())  #: erase: The walk met itself at {cell}: erase the loop.
            else:
                on_walk.add(cell)
                walk.append(cell)  #: walk: Walk on to {cell}.
        while len(walk) > 1:
            maze.carve(walk.pop(), walk[-1])
            inside.add(walk[-1])


def aldous_broder(maze: Maze, rng: Random) -> None:
    """Wander at random, carving into each cell on the first visit. Slow, but no maze is favoured."""
    cell = rng.choice(maze.cells)
    visited = {cell}
    while len(visited) < len(maze.cells):
        near = rng.choice(maze.adjacent(cell))
        if near in visited:
            cell = near  #: walk: Wander to {cell}, which is in the maze already.
        else:
            maze.carve(cell, near)
            visited.add(near)
            cell = near


def hunt_and_kill(maze: Maze, rng: Random) -> None:
    """Walk into unvisited cells; when stuck, hunt in reading order for a new place to start."""
    visited = {maze.cells[0]}
    while len(visited) < len(maze.cells):  # one sweep is enough, unless a mask leaves overhangs
        for cell in maze.cells:
            beside = [near for near in maze.adjacent(cell) if near in visited]
            if cell in visited or not beside:
                continue
            maze.carve(rng.choice(beside), cell)  #: hunt: The hunt finds {cell}, next to the maze: join it.
            visited.add(cell)
            while options := [near for near in maze.adjacent(cell) if near not in visited]:
                chosen = rng.choice(options)
                maze.carve(cell, chosen)
                visited.add(chosen)
                cell = chosen


def growing_tree(maze: Maze, rng: Random, rule: str = "mixed") -> None:
    """Grow from a list of active cells. Taking the newest is the backtracker; a random one is like Prim."""
    one_of("rule", rule, RULES)
    active = [rng.choice(maze.cells)]
    visited = set(active)
    while active:
        if rule == "random" or (rule == "mixed" and rng.random() < 0.5):
            pick = rng.choice(range(len(active)))
        else:
            pick = 0 if rule == "oldest" else -1
        cell = active[pick]
        if options := [near for near in maze.adjacent(cell) if near not in visited]:
            chosen = rng.choice(options)
            maze.carve(cell, chosen)
            visited.add(chosen)
            active.append(chosen)
        else:
            active.pop(pick)  #: retire: {cell} has no unvisited neighbour, so it leaves the list.


def eller(maze: Maze, rng: Random) -> None:
    """Work a row at a time: join some sets sideways, then send each set down at least once."""
    rows, cols = maze.shape
    set_of: dict[Cell, int] = {}
    for row in range(rows):
        unused = iter(sorted(set(range(cols)) - set(set_of.values())))
        cells = [(row, col) for col in range(cols)]
        set_of = {cell: set_of[cell] if cell in set_of else next(unused) for cell in cells}
        members: list[list[Cell]] = [[] for _ in cells]  #: row: Row {row}: each cell is in a numbered set.
        for cell in cells:
            members[set_of[cell]].append(cell)
        for a, b in pairwise(cells):
            if set_of[a] != set_of[b] and (row == rows - 1 or rng.random() < 0.5):
                maze.carve(a, b)
                merge_sets(set_of, members, a, b)
        below = {}
        for group in filter(None, members if row < rows - 1 else []):
            certain = rng.choice(group)
            for cell in group:
                if cell == certain or rng.random() < 0.4:
                    maze.carve(cell, (row + 1, cell[1]))
                    below[row + 1, cell[1]] = set_of[cell]
        set_of = below


def sidewinder(maze: Maze, rng: Random) -> None:
    """Carve runs to the right, and open each run upward once."""
    run = []
    for cell in maze.cells:
        row, col = cell
        run.append(cell)
        if col < maze.shape[1] - 1 and (row == 0 or rng.random() < 0.5):
            maze.carve(cell, (row, col + 1))
        else:
            if row > 0:
                door = rng.choice(run)
                maze.carve(door, (row - 1, door[1]))
            run = []


def binary_tree(maze: Maze, rng: Random) -> None:
    """From every cell, carve either up or left."""
    for cell in maze.cells:
        if options := [near for near in maze.adjacent(cell) if near < cell]:
            maze.carve(cell, rng.choice(options))


def division(maze: Maze, rng: Random) -> None:
    """Start with no walls. Split each chamber with a wall that has one door, until all are corridors."""
    open_up(maze)
    chambers = [(range(maze.shape[0]), range(maze.shape[1]))]
    while chambers:
        rows, cols = chambers.pop()
        if len(rows) == 1 or len(cols) == 1:
            continue
        chamber = set(product(rows, cols))  #: chamber: Split a chamber of {chamber:cell}.  # noqa: F841
        if len(rows) + rng.random() > len(cols) + 0.5:
            cut = rng.choice(range(1, len(rows)))
            wall = [((rows[cut - 1], col), (rows[cut], col)) for col in cols]
            chambers += [(rows[cut:], cols), (rows[:cut], cols)]
        else:
            cut = rng.choice(range(1, len(cols)))
            wall = [((row, cols[cut - 1]), (row, cols[cut])) for row in rows]
            chambers += [(rows, cols[cut:]), (rows, cols[:cut])]
        wall.remove(rng.choice(wall))  # the door
        for a, b in wall:
            maze.build(a, b)


def caves(maze: Maze, rng: Random) -> None:
    """Scatter floor, let each tile follow the majority round it, then tunnel to join the caves."""
    cells, block = maze.cells, list(product((-1, 0, 1), repeat=2))
    maze.fill()
    floor = [cell for cell in cells if rng.random() < 0.55]  #: scatter: Scatter {floor:tile} of floor.
    for _ in range(3):
        votes = Counter((row + down, col + across) for row, col in floor for down, across in block)
        floor = [cell for cell in cells if votes[cell] >= 5]  #: smooth: Keep floor where 5 of 9 are floor.
    for cell in floor:
        maze.dig(cell)
    came_from = spread_from(min(floor, default=cells[0]), maze.adjacent)
    joined: set[Cell] = set()
    for cell in came_from:  # nearest first, so a tunnel always leads back to a cave already joined
        if cell not in joined and (maze.is_open(cell) or not joined):
            joined |= flood_fill(maze, cell, avoid=joined) | {cell}
            maze.dig(cell)
            while (back := came_from[cell]) and not maze.is_open(back):
                maze.dig(back)
                joined.add(back)
                cell = back
