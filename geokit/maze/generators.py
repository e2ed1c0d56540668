"""Ways to carve a maze. Each takes a `Maze(rows, cols)` and changes it in place."""

from collections import Counter
from itertools import pairwise
from random import Random

from geokit.core.arguments import Cell
from geokit.maze.grid import Maze
from geokit.maze.search import flood_fill, spread_from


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
    """Backtrack on solid tiles, opening one only if just one beside it is open."""
    stack = [rng.choice(maze.cells)]
    maze.fill()
    maze.dig(stack[0])
    while stack:
        tile = stack[-1]
        options = [near for near in maze.adjacent(tile) if can_tunnel(maze, near)]
        if options:
            chosen = rng.choice(options)
            maze.dig(chosen, depth=len(stack))
            stack.append(chosen)
        else:
            stack.pop()


def can_tunnel(maze: Maze, tile: Cell) -> bool:
    """Is this tile solid, with just one open tile beside it?"""
    if maze.is_open(tile):
        return False
    return sum(maze.is_open(near) for near in maze.adjacent(tile)) == 1


def prim(maze: Maze, rng: Random) -> None:
    """Grow from one cell, each time joining on a random cell of the frontier."""
    cell = rng.choice(maze.cells)
    inside = {cell}
    frontier = maze.adjacent(cell)
    seen = {cell, *frontier}
    while frontier:
        cell = take_random(frontier, rng)
        around = maze.adjacent(cell)
        joined = [near for near in around if near in inside]
        maze.carve(rng.choice(joined), cell)
        inside.add(cell)
        for near in around:
            if near not in seen:
                seen.add(near)
                frontier.append(near)


def take_random(cells: list[Cell], rng: Random) -> Cell:
    """Remove any one cell. It is swapped to the end, the cheap place to pop."""
    pick = rng.choice(range(len(cells)))
    cells[pick], cells[-1] = cells[-1], cells[pick]
    return cells.pop()


def kruskal(maze: Maze, rng: Random) -> None:
    """Take the walls in random order, and remove each that parts two different sets."""
    parent = {cell: cell for cell in maze.cells}
    walls = inner_walls(maze)
    rng.shuffle(walls)
    for a, b in walls:
        root_a, root_b = root(parent, a), root(parent, b)
        if root_a != root_b:
            parent[root_a] = root_b
            maze.carve(a, b)


def root(parent: dict[Cell, Cell], cell: Cell) -> Cell:
    """Follow parents to the cell that is its own parent, and shorten the way."""
    above = parent[cell]
    while above != cell:
        parent[cell] = parent[above]
        cell = parent[above]
        above = parent[cell]
    return cell


def inner_walls(maze: Maze) -> list[tuple[Cell, Cell]]:
    """Each pair of adjacent cells once, whether or not its wall still stands."""
    return [(a, b) for a in maze.cells for b in maze.adjacent(a) if a < b]


def wilson(maze: Maze, rng: Random) -> None:
    """Walk at random until the maze is met, erasing loops; then carve the walk.

    Every possible maze is equally likely.
    """
    inside = {rng.choice(maze.cells)}
    for cell in maze.cells:
        walk, on_walk = [cell], {cell}
        while cell not in inside:
            cell = rng.choice(maze.adjacent(cell))
            if cell in on_walk:
                while walk[-1] != cell:
                    on_walk.remove(walk.pop())
            else:
                on_walk.add(cell)
                walk.append(cell)
        while len(walk) > 1:
            cell = walk.pop()
            maze.carve(cell, walk[-1])
            inside.add(walk[-1])


def aldous_broder(maze: Maze, rng: Random) -> None:
    """Wander, carving into each cell on the first visit. Slow, but unbiased."""
    cell = rng.choice(maze.cells)
    visited = {cell}
    while len(visited) < len(maze.cells):
        near = rng.choice(maze.adjacent(cell))
        if near not in visited:
            maze.carve(cell, near)
            visited.add(near)
        cell = near


def hunt_and_kill(maze: Maze, rng: Random) -> None:
    """Walk into unvisited cells; when stuck, hunt for a new place to start."""
    visited = {maze.cells[0]}
    while len(visited) < len(maze.cells):  # only a mask can need a second sweep
        for cell in maze.cells:
            beside = [near for near in maze.adjacent(cell) if near in visited]
            if beside and cell not in visited:
                maze.carve(rng.choice(beside), cell)
                walk_until_stuck(maze, rng, cell, visited)


def walk_until_stuck(maze: Maze, rng: Random, cell: Cell, visited: set[Cell]) -> None:
    """Carve at random into unvisited cells, and never back up."""
    while True:
        visited.add(cell)
        options = [near for near in maze.adjacent(cell) if near not in visited]
        if not options:
            return
        chosen = rng.choice(options)
        maze.carve(cell, chosen)
        cell = chosen


def growing_tree(maze: Maze, rng: Random, rule: str = "mixed") -> None:
    """Grow from a list of active cells. Taking the newest is the backtracker."""
    active = [rng.choice(maze.cells)]
    visited = set(active)
    while active:
        if rule == "random" or (rule == "mixed" and rng.random() < 0.5):
            pick = rng.choice(range(len(active)))
        else:
            pick = 0 if rule == "oldest" else -1
        cell = active[pick]
        options = [near for near in maze.adjacent(cell) if near not in visited]
        if options:
            chosen = rng.choice(options)
            maze.carve(cell, chosen)
            visited.add(chosen)
            active.append(chosen)
        else:
            active.pop(pick)


def eller(maze: Maze, rng: Random) -> None:
    """Row by row, join some sets sideways; then send each set down at least once."""
    rows, cols = maze.shape
    below: dict[Cell, int] = {}
    for row in range(rows):
        is_last = row == rows - 1
        set_of = numbered([(row, col) for col in range(cols)], below)
        members: list[list[Cell]] = [[] for _ in range(cols)]
        for cell, number in set_of.items():
            members[number].append(cell)
        for a, b in pairwise(set_of):
            if set_of[a] != set_of[b] and (is_last or rng.random() < 0.5):
                merge_sets(set_of, members, a, b)
                maze.carve(a, b)
        if not is_last:
            below = send_down(maze, rng, members)


def numbered(cells: list[Cell], known: dict[Cell, int]) -> dict[Cell, int]:
    """Each cell's set: the one that it is known to be in, or else a new one."""
    unused = sorted(set(range(len(cells))) - set(known.values()), reverse=True)
    return {cell: known[cell] if cell in known else unused.pop() for cell in cells}


def merge_sets(
    set_of: dict[Cell, int], members: list[list[Cell]], a: Cell, b: Cell
) -> None:
    """Give the smaller of two cells' sets the number of the larger."""
    keep, lose = set_of[a], set_of[b]
    if len(members[keep]) < len(members[lose]):
        keep, lose = lose, keep
    for cell in members[lose]:
        set_of[cell] = keep
    members[keep].extend(members[lose])
    members[lose].clear()


def send_down(maze: Maze, rng: Random, members: list[list[Cell]]) -> dict[Cell, int]:
    """Carve down from each set at least once. Returns the new cells' sets."""
    below = {}
    for number, group in enumerate(members):
        if group:
            certain = rng.choice(group)
            for cell in group:
                if cell == certain or rng.random() < 0.4:
                    under = (cell[0] + 1, cell[1])
                    below[under] = number
                    maze.carve(cell, under)
    return below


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
        options = [near for near in maze.adjacent(cell) if near < cell]
        if options:
            maze.carve(cell, rng.choice(options))


def division(maze: Maze, rng: Random) -> None:
    """Start with no walls. Split each chamber with a wall that has one door."""
    open_up(maze)
    chambers = [(range(maze.shape[0]), range(maze.shape[1]))]
    while chambers:
        rows, cols = chambers.pop()
        if len(rows) == 1 or len(cols) == 1:
            continue
        if len(rows) + rng.random() > len(cols) + 0.5:
            cut = rng.choice(range(1, len(rows)))
            wall = [((rows[cut - 1], col), (rows[cut], col)) for col in cols]
            chambers += [(rows[cut:], cols), (rows[:cut], cols)]
        else:
            cut = rng.choice(range(1, len(cols)))
            wall = [((row, cols[cut - 1]), (row, cols[cut])) for row in rows]
            chambers += [(rows, cols[cut:]), (rows, cols[:cut])]
        door = rng.choice(wall)
        for a, b in wall:
            if (a, b) != door:
                maze.build(a, b)


def open_up(maze: Maze) -> None:
    """Remove every inner wall."""
    for a, b in inner_walls(maze):
        maze.carve(a, b)


def caves(maze: Maze, rng: Random) -> None:
    """Scatter floor, let each tile follow the majority round it, then join caves."""
    cells = maze.cells
    maze.fill()
    floor = {cell for cell in cells if rng.random() < 0.55}
    for _ in range(3):
        floor = smoothed(floor, cells)
    for cell in sorted(floor):
        maze.dig(cell)
    join_caves(maze, min(floor, default=cells[0]))


def smoothed(floor: set[Cell], cells: tuple[Cell, ...]) -> set[Cell]:
    """The cells that have five or more floor tiles in their block of nine."""
    around = (-1, 0, 1)
    votes = Counter(
        (row + down, col + across)
        for row, col in floor
        for down in around
        for across in around
    )
    return {cell for cell in cells if votes[cell] >= 5}


def join_caves(maze: Maze, first: Cell) -> None:
    """Tunnel from each cave towards the first, until open ground is met."""
    came_from = spread_from(first, maze.adjacent)
    joined: set[Cell] = set()
    for cell in came_from:
        if cell not in joined and (maze.is_open(cell) or cell == first):
            joined.update(flood_fill(maze, cell, avoid=joined))
            maze.dig(cell)
            back = came_from[cell]
            while back and not maze.is_open(back):
                maze.dig(back)
                joined.add(back)
                back = came_from[back]
