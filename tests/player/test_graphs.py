"""Watching plain graphs. What is drawn and said is held against deep copies of the variables."""

import heapq
import re
from collections import defaultdict
from queue import PriorityQueue
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest

import geokit as gk
from geokit.canvas.scene import Lines, Polygons
from geokit.canvas.theme import LIGHT
from geokit.player.graph.graph import Graph
from geokit.player.predict import Quiz
from tests.player.samples import classes_and_arrays, plain_data
from tests.player.truth import (
    calls_on,
    check_claims,
    check_escaped,
    frames_of,
    labels_of,
    reads_as,
    run_of,
    scene_at,
    truth_of,
    watched,
)

# The graph's name, and the style of each other variable that is more than one node.
DRAWN = {
    "kahn": ("graph", {"indegree": "heat", "ready": "queue", "order": "queue"}),
    "dijkstra": ("graph", {"dist": "heat", "parent": "tree", "heap": "heap"}),
    "numbered_dijkstra": ("adj", {"dist": "heat", "prev": "tree", "pq": "heap"}),
    "depth_first": ("graph", {"visited": "set"}),
    "route": ("graph", {"paths": "paths", "seen": "set", "path": "queue"}),
    "levels": ("G", {"level": "heat", "todo": "queue"}),
    "canFinish": ("adj", {"state": "heat"}),
    "kruskal": ("edges", {"parent": "groups", "rank": "heat", "tree": "edges"}),
    "bellman_ford": ("edges", {"distance": "heat"}),
    "prim": ("graph", {"mst": "edges", "visited": "set", "edges": "edges"}),
    "topologicalSort": ("self.graph", {"visited": "set", "stack": "queue"}),
    "is_bipartite": ("graph", {"color": "heat", "queue": "queue"}),
    "nx_dijkstra": ("G", {"d": "heat", "done": "set"}),
    "greedy_colouring": ("G", {"colours": "heat"}),
    "page_rank": ("links", {"rank": "heat", "new": "heat", "targets": "queue"}),
    "components": ("adjacency", {"seen": "set", "group": "queue", "stack": "queue"}),
}
NUMBERS_THAT_ARE_NO_NODES = {
    "kruskal": "n w",
    "numbered_dijkstra": "d w",
    "kahn": "n",
    "topologicalSort": "V",
}


def items_of(value):
    return dict(value.items() if isinstance(value, dict) else enumerate(value))


def true_arcs(name, graph):
    if isinstance(graph, nx.Graph):
        return set(graph.to_directed().edges)
    if DRAWN[name][0] == "edges":
        return {(a, b) for a, b, _ in graph} | {(b, a) for a, b, _ in graph if name == "kruskal"}
    return {(a, b[0] if type(b) is tuple else b) for a, nears in items_of(graph).items() for b in nears}


def shown_arcs(frames, step):
    """Lines, by the nodes nearest to their ends. One with no arrowhead leads both ways."""
    shapes, points = list(scene_at(frames, step).flattened()), frames.picture.view.points
    tips = [head[0] for each in shapes if type(each) is Polygons for head in each.points]
    arcs = set()
    for line in [line for e in shapes if type(e) is Lines and e.paint == LIGHT.rock for line in e.points]:
        a, b = (frames.narration.nodes[np.hypot(*(points - end).T).argmin()] for end in line[[0, -1]])
        arcs |= {(a, b)} if any(np.allclose(tip, line[-1]) for tip in tips) else {(a, b), (b, a)}
    return arcs


def check_overlay(name, value, overlay, nodes):
    found = [nodes[number] for number in overlay.cells[:, 1]]
    links = [(nodes[a], nodes[b]) for a, b in overlay.links[..., 1]]
    if overlay.style == "marker":
        assert found == [value]
    elif overlay.style == "set":
        assert set(found) == (value if type(value) is set else {n for n, flag in enumerate(value) if flag})
    elif overlay.style in ("queue", "paths"):
        assert found == [entry[-1] if type(entry) is list else entry for entry in value]
    elif overlay.style == "heap":
        assert found == [node for _, node in sorted(value)]
    elif overlay.style == "tree":
        assert set(links) == {(node, above) for node, above in items_of(value).items() if above != -1}
    elif overlay.style == "groups":
        sets = nx.connected_components(nx.Graph(items_of(value).items()))
        colours = dict(zip(found, overlay.numbers, strict=True))
        assert {frozenset(n for n in found if colours[n] == colour) for colour in colours.values()} == set(
            map(frozenset, sets)
        )
    elif overlay.style == "edges":
        assert set(links) == {entry[1:] if name == "edges" else entry[:2] for entry in value}
    else:
        assert dict(zip(found, overlay.content, strict=True)) == items_of(value)


@pytest.mark.parametrize("name", calls_on("graph", quick={"dijkstra", "kahn"}))
def test_every_step_shows_and_says_what_the_variables_held(name):
    run, truth = run_of(name), truth_of(name)
    frames, narration, styles, markers = frames_of(run), run._narration, {}, set()
    assert (run.drawn_on, run.error, len(run.steps)) == ("graph", None, len(truth))
    for step, names in enumerate(truth):
        check_claims(run.steps[step].sentence, names)
        for variable, _, overlay in narration.variables_at(step):
            if overlay and overlay.style != "graph" and variable != "call stack":
                check_overlay(variable, names[variable], overlay, narration.nodes)
                markers.add(variable) if overlay.style == "marker" else styles.update(
                    {variable: overlay.style}
                )
    assert styles == DRAWN[name][1]
    assert markers and markers.isdisjoint(NUMBERS_THAT_ARE_NO_NODES.get(name, "").split())
    for step in frames.stops[1 :: len(frames.stops) // 8 + 1]:
        assert shown_arcs(frames, step) == true_arcs(name, eval(DRAWN[name][0], {}, truth[step]))


def test_distances_and_weights_are_written_beside_their_nodes_and_edges():
    run = run_of("dijkstra")
    frames = frames_of(run)
    labels, at = (
        labels_of(frames.at(frames.steps[-1]).scene),
        dict(zip("ABCDE", frames.picture.view.points, strict=True)),
    )

    def nearest(point, skip=0):
        return sorted(labels, key=lambda each: np.hypot(*(each[1] - point)))[skip][0]

    for node, nears in plain_data.ROADS.items():
        assert nearest(at[node]) == node
        assert reads_as(nearest(at[node], skip=1), run.result[node])
        assert all(nearest((at[node] + at[near]) / 2) == str(weight) for near, weight in nears.items())


def test_the_neighbours_that_it_says_are_looked_up_are():
    run, truth = run_of("route"), truth_of("route")
    said = [
        (re.fullmatch(r"Look up the neighbours of (\w+)\.", s.sentence), n)
        for s, n in zip(run.steps, truth, strict=True)
    ]
    assert [match[1] for match, _ in said if match] == ["Ash", "Elm", "Oak", "Fir", "Yew"]
    assert all(match[1] == names["town"] for match, names in said if match)
    assert [run._narration.nodes[n] for n in run._narration.answer.cells[:, 1]] == run.result


def test_lists_in_a_dict_or_a_list_are_not_a_graph_unless_they_are_walked():
    def by_remainder(numbers):
        groups = defaultdict(list)
        for number in numbers:
            groups[number % 3].append(number)
        return [len(groups[key]) for key in range(3)]

    def row_sums(rows):
        return [sum(rows[r]) for r in range(len(rows))]

    def has_repeat(grid):
        columns = defaultdict(set)
        for r in range(3):
            for c in range(3):
                if grid[r][c] in columns[c]:
                    return True
                columns[c].add(grid[r][c])
        return False

    def ranges(links):
        steps = [0] * 6
        for first, last, size in links:
            steps[first] += size
            steps[last + 1] -= size

    assert gk.watch(by_remainder, [0, 1, 2, 3, 4, 5, 7]).drawn_on == "table"
    assert gk.watch(row_sums, [[0, 1, 0], [1, 0, 1], [0, 1, 1]]).drawn_on == "table"
    assert gk.watch(row_sums, [[0, 1, 2], [1, 2, 0], [2, 0, 1]]).drawn_on == "table"
    assert gk.watch(has_repeat, [[1, 2, 3], [2, 3, 1], [3, 1, 2]]).drawn_on == "table"
    assert gk.watch(ranges, [(0, 2, 1), (1, 3, 2)]).drawn_on == "table"


def test_a_weight_may_come_before_its_node():
    def soonest(roads, source):
        times, heap = {}, [(0, source)]
        while heap:
            time, town = heapq.heappop(heap)
            if town not in times:
                times[town] = time
                for delay, other in roads.get(town, ()):
                    heapq.heappush(heap, (time + delay, other))

    roads = {
        2: [(1, 1), (1, 3)],
        3: [(1, 4)],
        1: [(3, 4)],
        4: [(2, 5)],
    }  # the weights look more like its keys
    assert shown_arcs(frames_of(gk.watch(soonest, roads, 2)), 0) == {(2, 1), (2, 3), (3, 4), (1, 4), (4, 5)}


def test_pairs_that_could_be_read_either_way_are_no_graph():
    def count(pairs):
        return sum(map(len, pairs.values()))

    assert gk.watch(count, {1: [(2, 3)], 2: [(3, 1)], 3: [(1, 2)]}).drawn_on is None


def test_a_trie_is_no_graph_as_one_letter_stands_for_many_nodes():
    def trie_of(words):
        trie = {}
        for word in words:
            node = trie
            for letter in word:
                if letter not in node:
                    node[letter] = {}
                node = node[letter]
        return trie

    assert gk.watch(trie_of, ["apple", "pen"]).drawn_on != "graph"


def test_a_frontier_of_costs_and_paths_is_drawn_by_their_ends():
    def cheapest(roads, start):
        heap = PriorityQueue()
        heap.put((0, [start]))
        while not heap.empty():
            cost, path = heap.get()
            for town, length in roads[path[-1]].items():
                heap.put((cost + length, [*path, town]))

    run = gk.watch(cheapest, plain_data.ROADS, "A")
    quiz = Quiz(run._narration)
    assert [quiz.narration.label_of(*each.answer, each.asked_at) for each in quiz.questions[:4]] == [
        "A",
        "C",
        "B",
        "B",
    ]
    shown = frames_of(run).picture.legend(quiz.questions[1].asked_at)
    assert [key.chips for key in shown if key.name == "heap"] == [["C", "B"]]


def test_on_picks_a_list_of_pairs_as_the_graph():
    assert run_of("count_groups").drawn_on == "table"
    assert shown_arcs(frames_of(watched("count_groups", on="pairs")), 0) >= {(0, 1), (1, 0), (6, 5)}


def test_loops_and_parallel_edges_are_kept():
    multi = nx.MultiDiGraph([(0, 1, {"weight": 25}), (0, 1, {"weight": 50}), (1, 1), (1, 0, {"weight": 75})])
    frames = frames_of(gk.watch(plain_data.levels, multi, 0))
    assert shown_arcs(frames, 0) == {(0, 1), (1, 0), (1, 1)}
    assert {"25, 50", "75"} <= {text for text, _, _ in labels_of(frames.at(0).scene)}


def view_of(neighbours):
    def second_neighbours(graph, node):
        return [graph[near] for near in graph[node]]

    return frames_of(gk.watch(second_neighbours, neighbours, min(neighbours))).picture.view


@pytest.mark.parametrize(
    "graph",
    [
        nx.grid_2d_graph(6, 10),
        nx.path_graph(60),
        nx.balanced_tree(2, 5),
        nx.complete_graph(7),
        nx.star_graph(20),
        nx.connected_watts_strogatz_graph(60, 4, 0.1, seed=1),
        nx.disjoint_union_all([nx.cycle_graph(4)] * 8),
    ],
    ids=str,
)
@pytest.mark.slow
def test_nodes_keep_apart(graph):
    view = view_of(nx.to_dict_of_lists(graph))
    gaps = np.hypot(*(view.points[:, None] - view.points).T)[np.triu_indices(len(graph), 1)]
    assert gaps.min() > view.unit >= 14


@pytest.mark.parametrize(
    "graph",
    [nx.grid_2d_graph(2, 3), nx.balanced_tree(2, 2), nx.disjoint_union(*[nx.cycle_graph(4)] * 2)],
    ids=str,
)
def test_nodes_stay_put_whatever_their_order(graph):
    forward = nx.to_dict_of_lists(graph)
    backward = {node: nears[::-1] for node, nears in reversed(forward.items())}
    assert np.array_equal(view_of(forward).points, view_of(backward).points)


def test_an_edge_goes_round_a_node_that_it_does_not_join():
    graph = {(0, 0): [(0, 1), (0, 2)], (0, 1): [(0, 2)], (0, 2): []}
    picture = frames_of(gk.watch(plain_data.depth_first, graph, (0, 0))).picture
    assert np.hypot(*(picture.curve(0, 2) - picture.view.points[1]).T).min() > picture.view.unit / 2


@pytest.mark.parametrize("graph", [nx.path_graph(100), nx.star_graph(399)], ids=str)
def test_too_large_says_so_and_still_steps(graph):
    def degree(G):
        return len(G[0])

    run = gk.watch(degree, graph)
    said = " ".join(text for text, _, _ in labels_of(frames_of(run).at(1).scene))
    assert f"{len(graph)} nodes" in said and "too large" in said
    assert (run.drawn_on, run.result) == (None, graph.degree(0))


def test_predict_asks_which_node_leaves_the_heap():
    quiz, truth = Quiz(run_of("dijkstra")._narration), truth_of("dijkstra")
    assert len(quiz.questions) > 4
    for question in quiz.questions:
        assert quiz.mark(question, set()) == f"Not quite: it was {min(truth[question.asked_at]['heap'])[1]}."


def test_names_stay_text_in_the_page():
    page = gk.watch(classes_and_arrays.components, {"<u>&": ["</script>"], "</script>": ["<u>&"]}).to_html()
    check_escaped(page)


def test_a_graph_that_is_too_large_is_not_copied_at_step_after_step():
    def build_and_walk(size):
        graph, node = {}, 0
        for each in range(size):
            graph[each] = [each + 1] if each + 1 < size else []
        while graph[node]:
            for near in graph[node]:
                node = near

    with patch.object(Graph, "edges_at", autospec=True, side_effect=Graph.edges_at) as edges_at:
        run = gk.watch(build_and_walk, 200)
    assert run.drawn_on is None and run._narration.remark.startswith("This graph has 200 nodes")
    assert edges_at.call_count < 10
