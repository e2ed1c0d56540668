"""Exercises on graphs, each a dict from every node to a list of nodes.

Nodes are numbers and cells, not text: a set of text has another order in each process, and so might a verdict.
"""

from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations
from typing import Any

from geokit.classroom.checker.growth import room
from geokit.classroom.checker.mistakes import OLDEST_FIRST
from geokit.classroom.checker.model import Cases, Exercise, Fault, Growth, Hint, as_pair, cell_list
from geokit.classroom.checker.patterns import behaves_like, whenever_wrong
from geokit.core.api.generate import generate
from geokit.core.seeds import stream
from geokit.maze.grid import Maze

Nodes = list[Any]
Graph = dict[Any, Nodes]
Groups = list[Nodes]


def to_graph(maze: Maze) -> Graph:
    """Each cell, with the cells that are one step from it."""
    return {cell: maze.neighbors(cell) for cell in maze.cells}


def mazes() -> Cases:
    yield from map(Maze.from_text, ["S.G", "S#G", "S.#/#.G", "S#./.#./..G"])
    for seed in range(12):
        yield generate(1 + seed % 4, 2 + seed % 3, seed=seed, loops=seed % 2 / 2)


def both_ways(graph: Graph) -> Graph:
    return {a: [b for b in graph if b in graph[a] or a in graph[b]] for a in graph}


def acyclic(seed: int) -> Graph:
    """Its edges all run forward in one order of the nodes, and its keys come in another."""
    rng, nodes = stream(seed, "graph"), [0, 1, 2, 3, 5, 7, 8, 11, 12][: 2 + seed % 8]
    rng.shuffle(nodes)
    edges = [pair for pair in combinations(nodes, 2) if rng.random() < (0.15, 0.3, 0.5)[seed % 3]]
    rng.shuffle(nodes)
    rng.shuffle(edges)
    return {node: [b for a, b in edges if a == node] for node in nodes}


def directed() -> Cases:
    yield from [
        {1: [2], 2: []},
        {1: []},
        {1: [2, 3], 2: [4], 3: [4], 4: []},
        {1: [2], 2: [1]},
        {0: [1], 1: [2], 2: [1]},
    ]
    for seed in range(60):
        graph = acyclic(seed)
        first, *_, last = graph
        if seed % 2 and first not in graph[last]:  # which may close a cycle
            graph[last].append(first)
        yield graph
    yield {(0, 0): [(0, 1), (1, 0)], (1, 1): [], (0, 1): [(1, 1)], (1, 0): [(1, 1)]}


def starts() -> Cases:
    for graph in directed():
        busiest = max(graph, key=lambda node: len(graph[node]))
        yield from [(graph, busiest), (both_ways(graph), next(iter(graph)))]


def undirected() -> Cases:
    """Few are all in one piece, for which no search is needed."""
    islands: list[Graph] = [{}, {20: []}, {20: [21], 21: []}]
    yield from [{}, {1: []}, room_graph(3)]
    for seed in range(48):
        yield both_ways(acyclic(seed) | islands[seed // 2 % 3])


def room_graph(side: int, one_way: bool = False) -> Graph:
    return {a: [b for b in near if b > a or not one_way] for a, near in to_graph(room(side)[0]).items()}


def hops(graph: Graph, start: Any) -> dict[Any, int]:
    """The fewest steps to each node that can be reached. The loop also takes the nodes that it appends."""
    steps, frontier = {start: 0}, [start]
    for node in frontier:
        for near in graph[node]:
            if near not in steps:
                steps[near] = steps[node] + 1
                frontier.append(near)
    return steps


def overestimates(yours: dict[Any, int], graph: Graph, start: Any) -> bool:
    """Each count is the length of some way there, but not always of the shortest."""
    reached = {near for node in yours for near in graph[node] if yours[near] == yours[node] + 1}
    return yours[start] == 0 and yours.keys() == hops(graph, start).keys() == reached | {start}


def components(graph: Graph) -> Groups:
    groups: Groups = []
    for node in graph:
        if not any(node in group for group in groups):
            groups.append(list(hops(graph, node)))
    return groups


def is_mixed(groups: Groups, graph: Graph) -> bool:
    return any(group and not set(group) <= hops(graph, group[0]).keys() for group in groups)


def is_split(groups: Groups, graph: Graph) -> bool:
    """Every node is there, and no group is mixed, but some true group is missing."""
    is_missing = any(sorted(group) not in groups for group in components(graph))
    return is_missing and set().union(*groups) == set(graph) and not is_mixed(groups, graph)


def topological_order(graph: Graph) -> Nodes | None:
    """graphlib takes a node's list to be those that come before it, so its order is turned round."""
    try:
        return list(TopologicalSorter(graph).static_order())[::-1]
    except CycleError:
        return None


def judge_order(order: Nodes | None, graph: Graph) -> None:
    if topological_order(graph) is None:
        if order is not None:
            raise Fault("cycle_missed", "This graph has a cycle, so it should return None.")
        return
    if order is None:
        raise Fault("false_cycle", "It returned None, but this graph has no cycle.")
    if sorted(order) != sorted(graph):
        raise Fault("nodes", "It must return each node once.")
    for a, b in permutations(graph, 2):
        if b in graph[a] and order.index(a) > order.index(b):
            raise Fault("order", f"There is an edge from {a} to {b}, so {a} must come before {b}.")


EXERCISES = [
    Exercise(
        "to_graph",
        "to_graph(maze) -> a dict from each cell to a list of cells",
        mazes,
        to_graph,
        [
            "Every cell is a key, even one with no way out.",
            Hint("Which method lists the cells that are one step away?", unless=r"\.neighbors"),
        ],
        {
            "through_walls": behaves_like(lambda maze: {cell: maze.adjacent(cell) for cell in maze.cells}),
            "lone_nodes_left_out": behaves_like(
                lambda maze: {a: near for a, near in to_graph(maze).items() if near}
            ),
        },
        lambda result: {as_pair(cell): sorted(cell_list(near)) for cell, near in result.items()},
    ),
    Exercise(
        "hops",
        "hops(graph, start) -> a dict from each node that can be reached to its number of steps",
        starts,
        hops,
        [
            Hint("It is BFS, with graph[node] for maze.neighbors(cell).", unless=OLDEST_FIRST.unless),
            "A new node is one step further than which node?",
        ],
        {
            "unreachable_included": whenever_wrong(lambda yours, *case: yours.items() > hops(*case).items()),
            "start_left_out": behaves_like(lambda *case: dict(list(hops(*case).items())[1:])),
            "not_fewest_steps": whenever_wrong(overestimates),
        },
        lambda result: dict(result.items()),
        admits=lambda graph, start: start in graph,
        forbid=["networkx"],
        growth=Growth(lambda side: (room_graph(side), (0, 0)), "nodes"),
    ),
    Exercise(
        "components",
        "components(graph) -> a list of groups of nodes",
        undirected,
        components,
        ["One flood fill finds one group.", "Which nodes still need a flood of their own?"],
        {
            "lone_nodes_left_out": behaves_like(
                lambda graph: [each for each in components(graph) if len(each) > 1]
            ),
            "first_group_only": behaves_like(lambda graph: components(graph)[:1]),
            "groups_repeated": behaves_like(lambda graph: [hops(graph, node) for node in graph]),
            "groups_mixed": whenever_wrong(is_mixed),
            "groups_split": whenever_wrong(is_split),
        },
        lambda result: sorted(map(sorted, result)),
        forbid=["networkx"],
        growth=Growth(lambda side: {node: [node ^ 1] for node in range(side * side)}, "nodes"),
    ),
    Exercise(
        "topological_order",
        "topological_order(graph) -> a list of nodes, or None",
        directed,
        topological_order,
        ["Which nodes may come first?", "Once a node is placed, what changes for those that it points to?"],
        tidy=lambda result: None if result is None else list(result),
        judge=judge_order,
        forbid=["networkx", "graphlib"],
        growth=Growth(partial(room_graph, one_way=True), "nodes"),
    ),
]
