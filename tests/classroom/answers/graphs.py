from collections import Counter

import networkx as nx
from networkx import DiGraph, Graph, connected_components, shortest_path_length

from tests.classroom.answers import right, wrong

right("to_graph")(lambda maze: nx.to_dict_of_lists(maze.to_networkx()))
right("to_graph")(lambda maze: {cell: set(maze.neighbors(cell)) for cell in maze.cells})
right("to_graph")(lambda maze: dict(zip(maze.cells, map(maze.neighbors, maze.cells), strict=True)))
wrong("to_graph", "through_walls")(lambda maze: {cell: maze.adjacent(cell) for cell in maze.cells})
wrong("to_graph", "lone_nodes_left_out")(lambda maze: nx.to_dict_of_lists(Graph(maze.to_networkx().edges)))


def flood(graph, start, take=0):
    steps, todo = {start: 0}, [start]
    while todo:
        node = todo.pop(take)
        new = [near for near in graph[node] if near not in steps]
        steps |= dict.fromkeys(new, steps[node] + 1)
        todo += new
    return steps


@right("hops")
def by_layers(graph, start):
    steps, layer = {}, {start}
    for count in range(len(graph)):
        steps |= dict.fromkeys(layer, count)
        layer = {near for node in layer for near in graph[node]} - steps.keys()
    return steps


right("hops")(flood), right("hops")(lambda graph, start: Counter(flood(graph, start)))
wrong("hops", "forbidden")(lambda graph, start: shortest_path_length(DiGraph(graph), start))
wrong("hops", "not_fewest_steps")(lambda graph, start: flood(graph, start, -1))
wrong("hops", "unreachable_included")(lambda graph, start: dict.fromkeys(graph) | flood(graph, start))
wrong("hops", "start_left_out")(lambda graph, start: {a: n for a, n in flood(graph, start).items() if n})


@right("components")
def by_merging(graph):
    groups = []
    for node, near in graph.items():
        group = {node, *near}
        groups = [
            *(each for each in groups if not each & group),
            group.union(*filter(group.intersection, groups)),
        ]
    return groups


right("components")(lambda graph: {frozenset(flood(graph, node)) for node in graph})
right("components")(lambda graph: (flood(graph, node) for node in graph if node == min(flood(graph, node))))
wrong("components", "forbidden")(lambda graph: connected_components(Graph(graph)))
wrong("components", "groups_repeated")(lambda graph: [set(flood(graph, node)) for node in graph])
wrong("components", "first_group_only")(lambda graph: [flood(graph, node) for node in list(graph)[:1]])
wrong("components", "lone_nodes_left_out")(
    lambda graph: {frozenset(flood(graph, a)) for a in graph if graph[a]}
)


def kahn(take, checks=True):
    def topological_order(graph):
        waits, order = Counter(b for near in graph.values() for b in near), []
        ready = [node for node in graph if not waits[node]]
        while ready:
            order.append(node := ready.pop(take))
            waits.subtract(graph[node])
            ready += [near for near in graph[node] if not waits[near]]
        return None if checks and len(order) < len(graph) else order

    return topological_order


def depth_first(step, forgives=True):
    def topological_order(graph):
        order, active = [], set()

        def visit(node):
            if node in active:
                return forgives and node in order
            active.add(node)
            return all(map(visit, graph[node])) and not order.append(node)

        return order[::step] if all(node in order or visit(node) for node in graph) else None

    return topological_order


for answer in kahn(0), kahn(-1), depth_first(-1):
    right("topological_order")(answer)
wrong("topological_order", "cycle_missed")(kahn(0, checks=False))
wrong("topological_order", "false_cycle")(depth_first(-1, forgives=False))
wrong("topological_order", "backwards")(depth_first(1))


wrong("components", "groups_mixed")(lambda graph: [list(graph)] if graph else [])
wrong("components", "groups_split")(lambda graph: [[node] for node in graph])
