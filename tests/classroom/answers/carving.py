from itertools import groupby, pairwise

import networkx as nx
import numpy as np

import geokit as gk
from geokit.maze import generators
from tests.classroom.answers import right, wrong

right("backtracker", "stack_backtracker")(generators.backtracker)
right("kruskal")(generators.kruskal)
wrong("backtracker", "not_depth_first")(generators.prim)
wrong("backtracker", "never_carves")(lambda maze, rng: [maze.neighbors(cell) for cell in maze.cells])
for other in "backtracker", "prim", "wilson", "binary_tree", "sidewinder", "hunt_and_kill":
    wrong("kruskal", "not_kruskal")(getattr(generators, other))
wrong("backtracker", "not_random")(lambda maze, rng: generators.backtracker(maze, type(rng)(1)))


def edge_stack(checks_again=True, marks_start=True):
    def backtracker(maze, rng):
        stack, seen = [(None, (0, 0))], set()
        while stack:
            parent, cell = stack.pop()
            if cell not in seen or not checks_again:
                if parent:
                    maze.carve(parent, cell)
                if parent or marks_start:
                    seen.add(cell)
                stack += [
                    (cell, near)
                    for near in sorted(maze.adjacent(cell), key=lambda _: rng.random())
                    if near not in seen
                ]

    return backtracker


right("backtracker", "stack_backtracker")(edge_stack())
wrong("backtracker", "stale_neighbor_list")(edge_stack(checks_again=False))
wrong("backtracker", "cycles")(edge_stack(marks_start=False))


@wrong("backtracker", "stale_neighbor_list")
def lists_once(maze, rng, cell=(0, 0), seen=None):
    seen = seen or set()
    seen.add(cell)
    options = [near for near in maze.adjacent(cell) if near not in seen]
    rng.shuffle(options)
    for near in options:
        maze.carve(cell, near)
        lists_once(maze, rng, near, seen)


@wrong("backtracker", "no_backing_up")
def one_branch(maze, rng, path=((0, 0),)):
    if options := sorted(set(maze.adjacent(path[-1])) - set(path)):
        maze.carve(path[-1], chosen := rng.choice(options))
        one_branch(maze, rng, (*path, chosen))


@right("backtracker")
@wrong("stack_backtracker", "forbidden")
def recursive(maze, rng):
    def visit(cell):
        for near in sorted(maze.adjacent(cell), key=lambda _: rng.random()):
            if not maze.neighbors(near):
                maze.carve(cell, near)
                visit(near)

    visit((0, 0))


def with_a_stack(at_dead_end, forget=None):
    def backtracker(maze, rng):
        stack = [rng.choice(maze.cells)]
        seen = set(stack) - {forget and stack[0]}
        while stack:
            if options := [near for near in maze.adjacent(stack[-1]) if near not in seen]:
                stack.append(rng.choice(options))
                seen.add(stack[-1])
                maze.carve(*stack[-2:])
            else:
                at_dead_end(stack)

    return backtracker


right("stack_backtracker")(with_a_stack(list.pop))
wrong("backtracker", "no_backing_up")(with_a_stack(list.clear))
wrong("backtracker", "cycles")(with_a_stack(list.pop, forget=True))
wrong("backtracker", "cells_left_out")(with_a_stack(lambda stack: stack.__delitem__(slice(-4, None))))


@wrong("backtracker", "cells_left_out")
def stops_one_short(maze, rng):
    path, seen = [(0, 0)], {(0, 0)}
    while len(seen) < len(maze.cells) - 1:
        options = sorted(set(maze.adjacent(path[-1])) - seen)
        path = [*path, rng.choice(options)] if options else path[:-1]
        if options:
            seen.add(path[-1])
            maze.carve(*path[-2:])


def shuffled_walls(maze, rng):
    return sorted(((a, b) for a in maze.cells for b in maze.adjacent(a)), key=lambda _: rng.random())


@right("kruskal")
def by_networkx(maze, rng):
    graph = nx.Graph()
    graph.add_weighted_edges_from((*wall, rank) for rank, wall in enumerate(shuffled_walls(maze, rng)))
    for wall in nx.minimum_spanning_tree(graph).edges:
        maze.carve(*wall)


@wrong("kruskal", "cycles")
def relabels_one_cell(maze, rng):
    label = {cell: cell for cell in maze.cells}
    for a, b in shuffled_walls(maze, rng):
        if label[a] != label[b]:
            maze.carve(a, b)
            label[a] = label[b]


@wrong("kruskal", "cells_left_out")
def joins_only_new_cells(maze, rng):
    for a, b in shuffled_walls(maze, rng):
        if not maze.neighbors(a):
            maze.carve(a, b)


wrong("kruskal", "cycles")(lambda maze, rng: [maze.carve(*wall) for wall in shuffled_walls(maze, rng)])
wrong("kruskal", "cells_left_out")(
    lambda maze, rng: [maze.carve(*wall) for wall in shuffled_walls(maze, rng)[:2]]
)


def find(parent, cell):
    if parent[cell] != cell:
        parent[cell] = find(parent, parent[cell])
    return parent[cell]


right("same_set")(lambda parent, a, b: find(parent, a) == find(parent, b))
right("same_set")(lambda parent, a, b: nx.has_path(nx.Graph(parent.items()), a, b))
wrong("same_set", "parents_not_roots")(lambda parent, a, b: parent[a] == parent[b])
wrong("same_set", "parents_not_roots")(
    lambda parent, a, b: len({parent[parent[cell]] for cell in (a, b)}) == 1
)


@right("erase_loops")
def by_last_exit(walk):
    exits, path = dict(pairwise(walk)), walk[:1]
    while path[-1] != walk[-1]:
        path.append(exits[path[-1]])
    return path


@right("erase_loops")
def by_last_visit(walk):
    return walk and [walk[0], *by_last_visit(walk[len(walk) - walk[::-1].index(walk[0]) :])]


wrong("erase_loops", "loops_not_erased")(lambda walk: list(dict.fromkeys(walk)))
wrong("erase_loops", "input_unchanged")(lambda walk: [cell for cell, _ in groupby(walk)])

right("dead_end_share")(lambda maze: np.mean([len(maze.neighbors(cell)) == 1 for cell in maze.cells]))
right("dead_end_share")(lambda maze: [d for _, d in maze.to_networkx().degree].count(1) / len(maze.cells))
wrong("dead_end_share", "forbidden")(lambda maze: gk.metrics(maze).dead_ends / len(maze.cells))
wrong("dead_end_share", "count_not_share")(lambda maze: [len(maze.neighbors(c)) for c in maze.cells].count(1))


@wrong("backtracker", "not_random")
def never_shuffles(maze, rng):
    for wall in nx.dfs_edges(nx.grid_2d_graph(*maze.shape), rng.choice(maze.cells)):
        maze.carve(*wall)
