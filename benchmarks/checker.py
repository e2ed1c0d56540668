"""How many mutated solutions the checker catches, and how long a check takes.

Whether a mutant's behaviour has changed is decided without the checker: on inputs of its own, by comparing
with the lesson's solution what matters about each answer.
"""

import copy
import random
from itertools import pairwise
from time import process_time

import networkx as nx

import geokit as gk
from geokit.core.student_code import call_student
from tests import oracles
from tests.classroom.lesson_code import checked_functions, defined, mutants


def fresh_input(name, rng):
    rows, cols, seed = rng.randint(2, 7), rng.randint(2, 7), rng.randrange(10**6)
    maze = gk.generate(
        rows, cols, seed=seed, loops=rng.random(), terrain=0.5 * (name in ("dijkstra", "astar"))
    )
    a, b, *others = rng.sample(maze.cells, 4)
    if name in ("bfs", "dijkstra", "astar", "brain", "reachable") and seed % 4 == 0:
        for near in maze.adjacent(b):
            maze.build(b, near)
    grid = [[rng.choice([0, 1, 1, 2, 2]) for _ in range(cols)] for _ in range(rows)]
    walk = [a]
    for _ in range(20):
        walk.append(rng.choice(maze.adjacent(walk[-1])))
    forest = {cell: rng.choice(maze.cells[: index + 1][-3:]) for index, cell in enumerate(maze.cells)}
    graph = nx.gnp_random_graph(rows, 0.25, seed, directed=True)
    inputs = {
        "neighbors": (a, maze.shape),
        "is_adjacent": (a, b),
        "runs": (grid[0] + grid[1],),
        "transpose": (grid,),
        "find_matches fall": (gk.Board(grid),),
        "settle": (gk.fall(gk.Board(grid)),),
        "share_past": (grid[0], 1),
        "legal_moves bot": (gk.Board.random(rows, cols, seed=seed),),
        "project": (a, 50, 26),
        "unproject": ((rng.uniform(-99, 99), rng.uniform(0, 99)), 50, 26),
        "painters_order": (rng.sample(maze.cells, 4),),
        "shade": ([rng.randrange(256) for _ in range(3)], 2 * rng.random()),
        "backtracker stack_backtracker kruskal": (gk.Maze(rows, cols), random.Random(seed)),
        "same_set": (forest, a, b),
        "erase_loops": (walk,),
        "dead_end_share to_graph": (maze,),
        "count_paths": ([[int(rng.random() < 0.15) for _ in row] for row in grid],),
        "cheapest_path": (grid,),
        "edit_distance": tuple("".join(rng.choices("xyz", k=count - 2)) for count in (rows, cols)),
        "hops": (nx.to_dict_of_lists(graph), 0),
        "components": (nx.to_dict_of_lists(graph.to_undirected()),),
        "topological_order": (nx.to_dict_of_lists(graph),),
        "reachable greedy_tour collect_all": (maze, a, [b, *others]),
        "bfs brain dijkstra astar": (maze, a, rng.choice([a, b, b, b, b])),
    }
    return next(case for names, case in inputs.items() if name in names.split())


def behaviour(name, function, case):
    case = copy.deepcopy(case)
    try:
        result = call_student(function, *case, seconds=0.1)
        if name in ("backtracker", "stack_backtracker", "kruskal"):
            return nx.is_tree(oracles.graph_of(case[0]))
        if name in ("bfs", "dijkstra", "astar", "collect_all"):
            return result and (
                result[0],
                set(case[2]) <= set(result) if name == "collect_all" else result[-1],
                sum(case[0].cost(*step) for step in pairwise(result)),
            )
        if name == "components":
            return sorted(map(sorted, result))
        if name == "topological_order" and result:
            edges = nx.DiGraph(case[0]).edges
            return sorted(result), all(result.index(a) < result.index(b) for a, b in edges)
        return sorted(result) if name in ("neighbors", "legal_moves") else result
    except Exception as error:
        return type(error)


def main():
    caught, missed, slowest = 0, [], 0
    for name, function_name, module in checked_functions(solutions=True):
        rng, solution = random.Random(1), defined(module, function_name)
        cases = [fresh_input(name, rng) for _ in range(80)]
        expected = [behaviour(name, solution, case) for case in cases]
        for source, mutant in mutants(module, function_name):
            if all(
                behaviour(name, mutant, case) == right for case, right in zip(cases, expected, strict=True)
            ):
                continue
            start = process_time()
            passed = gk.check(name, mutant).passed
            slowest = max(slowest, process_time() - start)
            missed, caught = missed + [source] * passed, caught + (not passed)
    changed = caught + len(missed)
    print(f"  caught {caught} of the {changed} mutants that change behaviour ({caught / changed:.1%})")
    print(f"  the slowest check took {slowest:.2f} s of CPU time", *missed, sep="\n\n")
