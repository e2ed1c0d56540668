"""A value is drawn only as what the run used it for; what is left out is said; and a person can put it right."""

import heapq
import random
from collections import deque
from operator import itemgetter
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

import geokit as gk
from geokit.canvas.scene import Circles, Polygons
from geokit.canvas.theme import ORANGE
from geokit.player.overlays import Places
from geokit.player.run import redrawn
from tests.player.samples import plain_data
from tests.player.truth import frames_of, run_of, watched

WIRES = [(0, 1, 7), (0, 2, 9), (1, 2, 5), (1, 3, 8), (2, 3, 6), (3, 4, 1)]


def overlays_of(run, name):
    narration = run._narration
    variables = (each for step in narration.stops for each in narration.variables_at(step))
    return [(each.value, each.overlay) for each in variables if each.name == name and each.value]


def test_offsets_stay_text_though_some_lie_on_the_grid():
    def flood(land):
        turns, todo = [[0, 1], [1, 0]], [(0, 0)]
        while todo:
            a, b = todo.pop()
            if a < 2 and b < 3 and not land[a][b]:
                land[a][b] = 1
                todo += [(a + da, b + db) for da, db in turns]

    assert gk.watch(flood, [[0, 0, 0], [0, 0, 0]]).drawn == {"land": "table", "todo": "queue"}


def test_offsets_stay_text_on_a_maze_and_on_a_board():
    def look(world):
        for turn in (0, 1), (1, 0):
            beside = (1 + turn[0], 1 + turn[1])
            print(world[beside] if isinstance(world, gk.Board) else world.neighbors(beside))

    assert gk.watch(look, gk.Maze(3, 3)).drawn == {"beside": "marker"}
    assert gk.watch(look, gk.Board.random(4, 4, seed=1)).drawn == {"world": "board", "beside": "marker"}


def test_a_dict_of_routes_is_no_graph():
    def routes(length):
        route_to = {0: [0]}
        for there in range(1, length):
            route_to[there] = [*route_to[there - 1], there]
        for stop in route_to[length - 1]:
            print(route_to[stop])

    assert gk.watch(routes, 5).drawn_on != "graph"


def test_a_list_of_words_is_one_row():
    def collect(words):
        kept = []
        for word in words:
            kept.append(word)

    run = gk.watch(collect, ["OSL", "RIX", "VNO"])
    assert run._narration.shape == (1, 3) and "Add 'RIX' to kept" in " ".join(s.sentence for s in run.steps)


def kruskal(anything):
    group, kept = {end: end for wire in anything for end in wire[:2]}, []
    anything.sort(key=lambda wire: wire[2])
    for wire in anything:
        old, new = group[wire[0]], group[wire[1]]
        if old != new:
            group = {end: new if each == old else each for end, each in group.items()}
            kept.append(wire)
    return kept


def prim(adjacent, first):
    seen, kept = {first}, []
    heap = sorted((weight, first, near) for near, weight in adjacent[first])
    while heap:
        _, a, b = heapq.heappop(heap)
        if b not in seen:
            seen.add(b)
            kept.append((a, b))
            for near, cost in adjacent[b]:
                heapq.heappush(heap, (cost, b, near))


def test_a_spanning_tree_is_drawn_as_edges_and_adding_one_is_an_event():
    network = nx.Graph((a, b, {"weight": weight}) for a, b, weight in WIRES)
    adjacent = {node: [(near, data["weight"]) for near, data in network[node].items()] for node in network}
    for run in gk.watch(kruskal, WIRES), gk.watch(prim, adjacent, 0):
        links = overlays_of(run, "kept")[-1][1].links[..., 1].tolist()
        assert run.drawn["kept"] == "edges"
        assert set(map(frozenset, links)) == set(map(frozenset, nx.minimum_spanning_tree(network).edges))
        assert sum(step.sentence.endswith("to kept.") for step in run.steps if step.event) == 4
        assert "change" not in {step.event for step in run.steps}  # sorting edges changes no graph


def reach(journey):
    todo, met = [journey.first], {journey.first}
    while todo:
        for stop in journey.atlas.network.map.links[todo.pop()]:
            if stop not in met:
                met.add(stop)
                todo.append(stop)


def test_on_takes_a_dotted_name():
    class Atlas:
        def __init__(self):
            self.network = SimpleNamespace(map=SimpleNamespace(links=plain_data.ROADS))

    name = "journey.atlas.network.map.links"
    run = gk.watch(reach, SimpleNamespace(first="A", atlas=Atlas()), on=name)
    assert run.drawn == {
        name: "graph",
        "journey.first": "marker",
        "todo": "queue",
        "met": "set",
        "stop": "marker",
    }


@pytest.mark.parametrize("call", [("bfs", gk.generate(3, 4, seed=1)), (prim, {0: [(1, 5)], 1: [(0, 5)]}, 0)])
def test_every_style_that_is_offered_can_be_asked_for(call):
    run = gk.watch(*call)
    step, tried = len(run.steps) * 2 // 3, set()
    for name, *_ in run._narration.variables_at(step):
        for style in run._narration.styles_at(name, step):
            frames = frames_of(redrawn(run, None, {name: style}))
            (overlay,) = [each.overlay for each in frames.narration.variables_at(step) if each.name == name]
            assert (overlay.style if overlay else "text") == style and frames.at(step).scene.shapes
            tried.add(style)
    assert len(tried) > 4


def test_an_empty_list_is_offered_styles_where_there_is_no_grid():
    def collect(words):
        kept = []
        kept.extend(words[1:])

    assert gk.watch(collect, [3, 1, 2], show=["words"])._narration.styles_at("kept", 1) == ["table", "text"]


def test_what_is_left_out_is_said_and_can_be_drawn_on():
    run = watched("kahn", on="indegree")
    narration = run._narration
    assert "graph" in narration.left_out(narration.variables_at(narration.last))
    assert {"graph", "indegree"} <= narration.drawable and "n" not in narration.drawable
    again = redrawn(run, "graph", {})
    assert again.drawn_on == "graph" and again.result is run.result


def test_a_style_that_the_run_does_not_show_can_still_be_asked_for():
    def ignores(graph, chosen):
        return [near for node in graph for near in graph[node] if graph[near]]

    call = ignores, {0: [1], 1: [2], 2: [0]}, [(0, 1)]
    assert "chosen" not in gk.watch(*call).drawn
    assert gk.watch(*call, show={"chosen": "edges"}).drawn["chosen"] == "edges"


def test_states_are_drawn_at_their_cells_and_get_no_number_where_they_share_one():
    def collect(maze, start, crystals):
        first = start, tuple(crystals)
        frontier, cost = [(0, first)], {first: 0}
        while frontier:
            _, state = heapq.heappop(frontier)
            cell, left = state
            for near in maze.neighbors(cell):
                after = near, tuple(each for each in left if each != near)
                if after not in cost:
                    cost[after] = cost[state] + 1
                    heapq.heappush(frontier, (cost[after], after))

    run = gk.watch(collect, gk.generate(3, 3, seed=1), (0, 0), [(2, 2), (2, 1)])
    for heap, overlay in overlays_of(run, "frontier"):
        assert overlay.cells.tolist() == [list(cell) for _, (cell, _) in sorted(heap)]
    for cost, overlay in overlays_of(run, "cost"):
        assert overlay.style == ("heat" if len({cell for cell, _ in cost}) == len(cost) else "set")


def test_a_fault_in_drawing_is_not_the_functions_error(monkeypatch):
    run = watched("dijkstra")
    monkeypatch.setattr(Places, "_of_mapping", None)
    with pytest.warns(RuntimeWarning, match="no fault of your function"):
        assert "dist" not in run.drawn and run.drawn["heap"] == "heap" and run.error is None


def test_no_two_variables_in_a_legend_share_a_colour():
    frames = frames_of(run_of("a_star"))
    for step in frames.stops[::5] + frames.stops[-3:]:
        keys = frames.picture.legend(step)
        paints = [key.paint for key in keys if key.overlay.style != "table"]
        assert len(set(paints)) == len(paints)
    assert len(paints) > 5


def test_a_badge_covers_no_arrowhead():
    def waits(graph):
        todo = deque(graph)
        while todo:
            todo.extend(near for near in graph[todo.popleft()] if near < 0)

    frames = frames_of(gk.watch(waits, {node: [(node + 1) % 7, (node + 3) % 7] for node in range(7)}))
    shapes = list(frames.at(1).scene.flattened())
    (badges,) = [each for each in shapes if type(each) is Circles and each.paint == ORANGE]
    (heads,) = [each.points.mean(axis=1) for each in shapes if type(each) is Polygons]
    assert len(badges.points) == 7 and np.hypot(*(badges.points[:, None] - heads).T).min() > badges.radius


def test_a_blank_grid_is_no_change_to_the_last_one():
    assert {step.sentence for step in run_of("life").steps if "new table" in step.sentence} == {
        "new is a new table."
    }


def test_a_runs_seed_repeats_it():
    def draws(seed=4):
        return random.random(), np.random.rand(), seed

    for function in draws, lambda: random.random():
        run = gk.watch(function)
        assert gk.watch(function, seed=run.seed).result == run.result


def test_lookalikes_of_a_union_find_a_parent_and_a_two_way_edge():
    def lowest(graph):
        low = [0] * len(graph)

        def visit(parent, node):
            low[node] = node
            for near in graph[node]:
                if near != parent and near != low[node]:
                    visit(node, near)

        visit(-1, 0)

    def departures(tickets):
        count = {}
        for origin, destination in tickets:
            count.setdefault(origin, 0), count.setdefault(destination, 0)

    run = gk.watch(lowest, [[1], [0, 2], [1]])
    assert run.drawn["low"] != "groups"
    assert max((cells for cells, _ in overlays_of(run, "call stack")), key=len) == [(0, 0), (0, 1), (0, 2)]
    assert set(gk.watch(departures, [("a", "b"), ("b", "c")])._narration.graph.edges) == {
        ("a", "b"),
        ("b", "c"),
    }


def test_a_row_and_a_column_may_lie_flat_in_an_entry():
    def flood(maze, start):
        todo, seen = deque([(0, *start)]), {start}
        while todo:
            far, row, col = todo.popleft()
            for a, b in set(maze.neighbors((row, col))) - seen:
                seen.add((a, b))
                todo.append((far + 1, a, b))

    run = gk.watch(flood, gk.generate(2, 2, seed=1))
    assert run.drawn == {"start": "marker", "todo": "queue", "seen": "set"}
    assert all(
        overlay.cells.tolist() == [[a, b] for _, a, b in todo] for todo, overlay in overlays_of(run, "todo")
    )


@pytest.mark.parametrize("kind", [list, tuple])
def test_two_cells_are_no_heat_map_on_a_maze_of_their_shape(kind):
    def walk(maze, start):
        path = kind([start])
        for _ in range(2):
            path = kind([*path, maze.neighbors(path[-1])[0]])

    run = gk.watch(walk, gk.Maze.from_array([[1, 1], [1, 8]]))
    variables = (each for step in range(len(run.steps)) for each in run._narration.variables_at(step))
    pairs = [each for each in variables if each.name == "path" and len(each.value) == 2]
    assert pairs
    for _, path, overlay in pairs:
        assert overlay.cells.tolist() == [list(cell) for cell in path]


def test_a_list_is_numbered_only_if_its_cells_leave_from_one_end():
    def search(maze, start, pick):
        todo, seen = [start], {start}
        while todo:
            cell = pick(todo)
            todo.remove(cell)
            for near in maze.neighbors(cell):
                if near not in seen:
                    seen.add(near)
                    todo.append(near)

    def style(pick, **options):
        return gk.watch(search, gk.Maze.from_array([[1] * 3] * 3), pick=pick, **options).drawn["todo"]

    assert style(min) == "set"
    assert style(min, show={"todo": "queue"}) == "queue"
    assert style(itemgetter(0)) == style(itemgetter(-1)) == "queue"
