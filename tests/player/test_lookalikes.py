"""Values that look like cells or boards, and are not; and orders that the picture does not decide."""

import heapq
import math
import queue
import random
import re
from collections import deque
from dataclasses import dataclass, field

import numpy as np
import pytest

import geokit as gk
from geokit.canvas.theme import LIGHT
from geokit.player.frames import RunFrames
from geokit.player.predict import Quiz

MAZE = gk.generate(5, 6, seed=3, loops=0.4, terrain=0.4)
BOARD = gk.Board.from_text("ABCAB/AAACB/CBDCB/DBCDA/CBADC")


def transposed_matches(board):
    out = set()
    flipped = gk.Board(list(zip(*board, strict=False)))
    for r in range(5):
        for c in range(3):
            if board[r, c] == board[r, c + 1] == board[r, c + 2]:
                out |= {(r, c + i) for i in range(3)}
            if flipped[r, c] == flipped[r, c + 1] == flipped[r, c + 2]:
                out |= {(c + i, r) for i in range(3)}
    return out


def parent_then_cell(maze, start, goal):
    pq, parent = [(0, start, start)], {}
    while pq:
        d, before, cell = heapq.heappop(pq)
        if cell in parent:
            continue
        parent[cell] = before
        if cell == goal:
            return d
        for near in maze.neighbors(cell):
            if near not in parent:
                heapq.heappush(pq, (d + maze.cost(cell, near), cell, near))
    return None


def heading_queue(maze, start, goal):
    q, seen = deque([(start, (0, 1))]), {start}
    while q:
        cell, _ = q.popleft()
        for n in maze.neighbors(cell):
            if n not in seen:
                seen.add(n)
                q.append((n, (n[0] - cell[0], n[1] - cell[1])))


def pair_values(maze, start):
    best, q = {start: (0, 0)}, deque([start])  # cell -> (rows moved, muddy cells crossed)
    while q:
        c = q.popleft()
        for n in maze.neighbors(c):
            if n not in best:
                best[n] = (best[c][0] + (n[0] != c[0]), best[c][1] + (maze.cost(c, n) > 1))
                q.append(n)


def run_lengths(board):
    size = np.ones(board.shape, int)
    a = board.to_numpy()
    size[:, 1:] += a[:, 1:] == a[:, :-1]
    return size


def heap_prim(maze, rng):
    inside, pq = {(0, 0)}, [(0.5, (0, 0), (0, 1))]
    while pq:
        _, a, b = heapq.heappop(pq)
        if b in inside:
            continue
        maze.carve(a, b)
        inside.add(b)
        for n in maze.adjacent(b):
            if n not in inside:
                heapq.heappush(pq, (rng.random(), b, n))


def kruskal_pop(maze, rng):
    group = {c: c for c in maze.cells}
    walls = [(a, b) for a in maze.cells for b in maze.adjacent(a) if a < b]
    rng.shuffle(walls)
    while walls:
        a, b = walls.pop()
        old, new = group[a], group[b]
        if old != new:
            maze.carve(a, b)
            group = {c: new if g == old else g for c, g in group.items()}


def min_of_set(maze, start):
    todo, dist = set(maze.cells), dict.fromkeys(maze.cells, math.inf)
    dist[start] = 0
    while todo:
        u = min(todo, key=dist.get)
        todo.remove(u)
        for v in maze.neighbors(u):
            dist[v] = min(dist[v], dist[u] + maze.cost(u, v))


@dataclass(order=True)
class Node:
    cost: float
    cell: tuple = field(compare=False)


def node_queue(maze, start):
    pq, closed = queue.PriorityQueue(), set()
    pq.put(Node(0, start))
    while not pq.empty():
        node = pq.get()
        if node.cell in closed:
            continue
        closed.add(node.cell)
        for near in maze.neighbors(node.cell):
            pq.put(Node(node.cost + 1, near))


def key_and_door(maze, start, goal):
    q, parent = deque([(start, False)]), {(start, False): None}
    while q:
        cell, key = state = q.popleft()
        for n in maze.neighbors(cell):
            nxt = (n, key or n == (4, 0))
            if nxt not in parent:
                parent[nxt] = state
                q.append(nxt)


def steps_to_goal(maze, start, goal):
    q, seen = deque([(start, 0)]), {start}
    while q:
        cell, d = q.popleft()
        if cell == goal:
            return d
        for n in maze.neighbors(cell):
            if n not in seen:
                seen.add(n)
                q.append((n, d + 1))
    return None


def path_and_cost(maze, start, goal):
    route = gk.solve(maze, start, goal)
    return route.path, route.cost


def flat_numbers(maze, start, goal):
    cols, pq, seen = maze.shape[1], [(0, 0)], set()  # (distance, row * cols + col)
    while pq:
        d, i = heapq.heappop(pq)
        if i in seen:
            continue
        seen.add(i)
        for r, c in maze.neighbors(divmod(i, cols)):
            if r * cols + c not in seen:
                heapq.heappush(pq, (d + 1, r * cols + c))


def either_end(maze, start):
    fr, seen = [start], {start}
    while fr:
        c = fr.pop(0) if random.random() < 0.8 else fr.pop()
        for n in maze.neighbors(c):
            if n not in seen:
                seen.add(n)
                fr.append(n)


def bellman_ford(maze, start):
    d = dict.fromkeys(maze.cells, math.inf)
    d[start] = 0
    for _ in range(3):
        for c in maze.cells:
            for n in maze.neighbors(c):
                d[n] = min(d[n], d[c] + maze.cost(c, n))


def sightings(run, name):
    """The variable, at each event at which it holds anything."""
    narration = run._narration
    found = [each for step in narration.stops for each in narration.variables_at(step) if each.name == name]
    assert found
    return [each for each in found if len(each.value)]


def cells_of(variable):
    return [tuple(cell) for cell in variable.overlay.cells.tolist()]


def questions(run):
    return Quiz(run._narration).questions


def test_a_turned_board_is_no_change():
    run = gk.watch(transposed_matches, BOARD)
    assert {step.event for step in run.steps} == {None, "read", "mark"}
    assert run._narration.board_at(len(run.steps) - 1) == BOARD


def test_a_grid_of_counts_is_no_board():
    run = gk.watch(run_lengths, BOARD)
    assert not any(step.event for step in run.steps) and "board" not in run.steps[-1].sentence


def test_rows_that_are_not_the_board_on_show_are_not_listed_as_one():
    def refill(board):
        rows = board.to_numpy().copy()
        rows = rows * 0 + 1
        print(rows)

    narration = gk.watch(refill, BOARD)._narration
    styles = [each.overlay.style for step in (1, 2) for each in narration.variables_at(step)]
    assert styles == ["board", "board", "board", "heat"]


def test_the_cell_of_an_entry_is_the_one_that_gets_expanded():
    run = gk.watch(parent_then_cell, MAZE)
    assert all(cells_of(pq) == [cell for _, _, cell in sorted(pq.value)] for pq in sightings(run, "pq"))
    assert {run.steps[each.shown_at].variables["cell"] in each.answer for each in questions(run)} == {True}
    for waiting in sightings(gk.watch(heading_queue, MAZE), "q"):
        assert cells_of(waiting) == [cell for cell, _ in waiting.value] and not len(waiting.overlay.links)


def test_pairs_that_are_no_cells_are_not_drawn():
    assert not len(sightings(gk.watch(pair_values, MAZE), "best")[-1].overlay.links)
    run = gk.watch(flat_numbers, MAZE)
    assert not any(pq.overlay for pq in sightings(run, "pq")[1:]) and not questions(run)


@pytest.mark.parametrize("grid", ["square", "hex", "rings"])
def test_walls_are_drawn_as_walls(grid):
    run = gk.watch(kruskal_pop, gk.Maze(3, 6, grid=grid), seed=1)
    assert {walls.overlay.style for walls in sightings(run, "walls")} == {"moves"} and not questions(run)


def test_only_the_first_is_numbered_where_objects_order_themselves():
    run = gk.watch(node_queue, MAZE)
    frames = RunFrames(run._narration, LIGHT)
    for question in questions(run)[:20]:
        chips = re.findall(
            r'gk-chip">(\(.*?\))',
            frames.at(question.asked_at).side[1].split("lowest first")[1].split("</div>")[0],
        )
        assert (
            chips
            == [str(run.steps[question.shown_at].variables["node"].cell)]
            == list(map(str, question.answer))
        )


def test_every_tie_in_a_set_is_right():
    run = gk.watch(min_of_set, MAZE)
    assert len(questions(run)) == 30
    for question in questions(run):
        todo, dist = map(run.steps[question.asked_at].variables.get, ["todo", "dist"])
        assert question.answer == {cell for cell in todo if dist[cell] == min(map(dist.get, todo))}


def test_chance_that_cannot_pick_every_cell_asks_nothing():
    assert not questions(gk.watch(either_end, MAZE, seed=1))
    assert not questions(gk.watch(heap_prim, gk.Maze(3, 4), seed=1))


def test_states_are_not_counted_as_cells():
    run = gk.watch(key_and_door, MAZE)
    legend = RunFrames(run._narration, LIGHT).at(len(run.steps) - 1).side[1]
    assert f"{len(run.steps[-1].variables['parent'])} items" in legend


def test_a_sweep_that_is_repeated_is_no_graph_building():
    assert sum(step.event == "expand" for step in gk.watch(bellman_ford, MAZE).steps) == 3 * 30


def test_taking_from_a_list_is_no_search():
    def shuffled(maze):
        left, order = list(maze.cells[:2]), []
        while left:
            order.append(left.pop())

    told = [step.sentence for step in gk.watch(shuffled, MAZE).steps if step.event]
    assert len(told) == 2 and not any("Expanding" in sentence for sentence in told)


def test_a_race_does_not_guess():
    _, number, pair = gk.race("bfs", steps_to_goal, path_and_cost, MAZE).table
    assert number["cost"] is None and (pair["cost"], pair["expanded"]) == (gk.solve(MAZE).cost, None)
