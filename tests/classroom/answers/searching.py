from collections import deque
from heapq import heappop, heappush
from itertools import count, pairwise, permutations
from math import dist, inf

import networkx as nx

import geokit as gk
from geokit.maze import search
from geokit.maze.heuristics import manhattan
from geokit.maze.tours import nearest_first
from tests.classroom.answers import right, wrong
from tests.player import styles

right("reachable")(lambda maze, start, crystals: [c for c in crystals if search.bfs(maze, start, c)])
right("reachable")(lambda maze, start, crystals: filter(search.distances(maze, start).__contains__, crystals))
wrong("reachable", "forbidden")(
    lambda maze, start, crystals: nx.node_connected_component(maze.to_networkx(), start) & {*crystals}
)
wrong("reachable", "through_walls")(lambda maze, start, crystals: crystals)
wrong("reachable", "every_cell")(lambda maze, start, crystals: search.flood_fill(maze, start))
wrong("reachable", "one_step_only")(
    lambda maze, start, crystals: [c for c in crystals if c in [start, *maze.neighbors(start)]]
)
wrong("bfs", "forbidden")(lambda maze, start, goal: gk.solve(maze, start, goal, "bfs").path)
wrong("bfs", "returns_parents")(lambda maze, start, goal: search.spread_from(start, maze.neighbors))
wrong("bfs", "returns_length")(lambda maze, start, goal: search.distances(maze, start).get(goal, inf))
wrong("bfs", "through_walls")(
    lambda maze, start, goal: search.bfs(
        gk.Maze.from_array([[1] * maze.shape[1]] * maze.shape[0]), start, goal
    )
)
wrong("bfs", "start_is_goal")(
    lambda maze, start, goal: None if start == goal else search.bfs(maze, start, goal)
)

for function in styles.textbook, styles.list_of_paths, search.bidirectional, search.astar:
    right("bfs")(function)


def with_paths(take=0, marks="early", seen=None):
    def bfs(maze, start, goal):
        todo, visited = [[start]], set() if seen is None else seen
        while todo:
            path = todo.pop(take)
            if path[-1] == goal:
                return path
            if marks == "on leaving, with a test" and path[-1] in visited:
                continue
            visited.add(path[-1])
            for near in maze.neighbors(path[-1]):
                if near not in visited:
                    visited.update([near] * (marks == "early"))
                    todo.append([*path, near])
        return []

    return bfs


right("bfs")(with_paths(marks="on leaving, with a test"))
wrong("bfs", "stack_as_queue")(with_paths(take=-1))
wrong("bfs", "stack_as_queue")(search.dfs)
wrong("bfs", "late_marking")(with_paths(marks="late"))
wrong("bfs", None)(search.greedy)


@wrong("bfs", "late_marking")
def late_with_parents(maze, start, goal):
    frontier, done, parent = deque([start]), [], {start: None}
    while frontier:
        done.append(cell := frontier.popleft())
        if cell == goal:
            return styles.trail(goal, parent)
        for near in set(maze.neighbors(cell)).difference(done):
            parent[near] = cell
            frontier.append(near)
    return None


@wrong("bfs", "state_kept")
def mutable_default(maze, start, goal, seen=set()):  # noqa: B006
    return with_paths(seen=seen)(maze, start, goal)


VISITED = {(0, 1), (1, 0)}


@wrong("bfs", "state_kept")
def global_set(maze, start, goal):
    return with_paths(seen=VISITED)(maze, start, goal)


for exercise, solve in ("bfs", search.bfs), ("dijkstra", search.dijkstra), ("astar", search.astar):
    wrong(exercise, "path_reversed")(lambda *case, solve=solve: solve(*case)[::-1])
    if exercise != "dijkstra":  # with diagonal steps, the best way back may be another
        wrong(exercise, "path_reversed")(lambda maze, start, goal, solve=solve: solve(maze, goal, start))
    wrong(exercise, "path_missing_end")(lambda *case, solve=solve: solve(*case)[1:])
    wrong(exercise, "path_missing_end")(lambda *case, solve=solve: solve(*case)[:-1])
    wrong(exercise, "no_route")(lambda *case, solve=solve: solve(*case) or [case[2]])
    wrong(exercise, "no_route")(lambda *case, solve=solve: solve(*case) or {}[case[2]])

right("brain")(lambda maze, me, player: [*gk.solve(maze, me, player).path[1:], me][0])
wrong("brain", "returns_path")(search.bfs)
wrong("brain", "nowhere_to_go")(lambda *case: search.bfs(*case)[1])
wrong("brain", "as_the_crow_flies")(
    lambda maze, me, player: min([me, *maze.neighbors(me)], key=lambda cell: dist(cell, player))
)


@right("brain")
def downhill(maze, me, player):
    steps = gk.distances(maze, player)
    return min([me, *maze.neighbors(me)], key=lambda cell: steps.get(cell, inf))


def with_a_heap(priority, relaxes=True, early=False, step=None):
    def search(maze, start, goal):
        ticket, best, back = count(), {start: 0}, {start: None}
        heap = [(0, 0, start)]
        while heap:
            *_, cell = heappop(heap)
            if cell == goal:
                return styles.trail(goal, back)
            for near in maze.neighbors(cell):
                cost = best[cell] + (step or maze.cost(cell, near))
                if near not in best or (relaxes and cost < best[near]):
                    best[near], back[near] = cost, cell
                    if early and near == goal:
                        return styles.trail(goal, back)
                    heappush(heap, (priority(cost, near, goal), -next(ticket), near))
        return None

    return search


def with_a_scan(priority, relaxes=True, early=False, step=None):
    def search(maze, start, goal):
        waiting, closed = {start: (0, [start])}, set()
        while waiting and not (early and goal in waiting):
            cell = min(waiting, key=lambda cell: priority(waiting[cell][0], cell, goal))
            cost, path = waiting.pop(cell)
            if cell == goal:
                return path
            closed.add(cell)
            for near in set(maze.neighbors(cell)) - closed:
                offer = cost + (step or maze.cost(cell, near)), [*path, near]
                waiting[near] = min(offer, waiting.get(near, offer)) if relaxes else waiting.get(near, offer)
        return waiting[goal][1] if waiting else []

    return search


for make in with_a_heap, with_a_scan:
    for exercise, estimate in (
        ("dijkstra", lambda a, b: 0),
        ("astar", manhattan if make is with_a_heap else dist),
    ):

        def sound(cost, cell, goal, estimate=estimate):
            return cost + estimate(cell, goal)

        right(exercise)(make(sound))
        wrong(exercise, "cost_ignored")(make(sound, step=1))
        if exercise == "dijkstra":  # with no diagonal steps, as for astar, stopping early does no harm
            wrong(exercise, "goal_tested_on_push")(make(sound, early=True))
        wrong(exercise, "no_relaxation")(make(sound, relaxes=False))
    wrong("astar", "heuristic_alone")(make(lambda cost, cell, goal: manhattan(cell, goal)))
    wrong("astar", "heuristic_too_large")(make(lambda cost, cell, goal: cost + 2 * manhattan(cell, goal)))
    wrong("astar", "heuristic_too_large")(make(lambda cost, cell, goal: cost + dist(cell, goal) ** 2))
wrong("astar", "heuristic_too_large")(with_a_heap(lambda cost, cell, goal: cost + 10 * manhattan(cell, goal)))
wrong("astar", "heuristic_too_large")(
    with_a_heap(lambda cost, cell, goal: cost + 1.5 * manhattan(cell, goal))
)
wrong("astar", "heuristic_alone")(search.greedy)
for weight in 1.05, 1.2:
    wrong("astar", "heuristic_too_large")(
        with_a_scan(lambda cost, cell, goal, w=weight: cost + w * manhattan(cell, goal))
    )


@wrong("astar", "heuristic_alone")
def asks_twice(maze, start, goal):
    frontier, back = [start], {start: None}
    while frontier and goal not in back:
        frontier.remove(cell := min(frontier, key=lambda cell: manhattan(cell, goal)))
        frontier += [near for near in maze.neighbors(cell) if near not in back]
        back |= {near: cell for near in maze.neighbors(cell) if near not in back}
    return styles.trail(goal, back) if goal in back else None


@wrong("bfs", "broken_path")
def cells_visited(maze, start, goal):
    visited = list(search.distances(maze, start))
    return visited[: visited.index(goal) + 1] if goal in visited else None


@wrong("bfs", "too_slow")
def forgetful(maze, start, goal):
    frontier, seen = deque([[start]]), deque([start], maxlen=20)
    while frontier:
        if (path := frontier.popleft())[-1] == goal:
            return path
        for near in maze.neighbors(path[-1]):
            if near not in seen:
                seen.append(near)
                frontier.append([*path, near])
    return None


@right("dijkstra")
def bellman_ford(maze, start, goal):
    best, back, changed = {start: 0}, {start: None}, True
    while changed:
        changed = False
        for cell in list(best):
            for near in maze.neighbors(cell):
                if best[cell] + maze.cost(cell, near) < best.get(near, inf):
                    best[near], back[near], changed = best[cell] + maze.cost(cell, near), cell, True
    return styles.trail(goal, back) if goal in best else None


@right("astar")
def floods_first(maze, start, goal):
    return search.astar(maze, start, goal) if goal in search.flood_fill(maze, start) else None


def giving_up(solve, most):
    return lambda *case: path if len(path := solve(*case)) < most else None


right("astar")(with_a_heap(lambda cost, cell, goal: cost + manhattan(cell, goal) / 2))
right("astar")(with_a_heap(lambda cost, cell, goal: cost + manhattan(cell, goal), early=True))
for blind in search.dijkstra, bellman_ford, with_a_heap(lambda cost, cell, goal: cost, early=True):
    wrong("astar", "no_estimate")(blind)
wrong("bfs", "gives_up")(giving_up(search.bfs, 50))
wrong("dijkstra", "gives_up")(giving_up(search.dijkstra, 1000))
wrong("reachable", "gives_up")(
    lambda maze, start, crystals: {*crystals} & {*list(search.distances(maze, start))[:500]}
)
wrong("dijkstra", "out_of_order")(with_a_heap(lambda cost, cell, goal: cost % 3))
wrong("greedy_tour", "one_too_many")(lambda *case: [case[1], *nearest_first(*case)])
wrong("astar", "cost_ignored")(styles.textbook)


@right("greedy_tour")
def recursive_tour(maze, start, crystals):
    ranked = sorted(crystals, key=lambda cell: (gk.solve(maze, start, cell).cost, -cell[0]))
    return ranked and [ranked[0], *recursive_tour(maze, ranked[0], ranked[1:])]


@right("greedy_tour")
def by_flooding(maze, here, crystals):
    while crystals:
        here = next(cell for cell in gk.distances(maze, here) if cell in crystals)
        crystals.remove(here)
        yield here


@wrong("greedy_tour", "as_the_crow_flies")
def by_sight(maze, here, crystals):
    while crystals:
        crystals.remove(here := min(crystals, key=lambda cell: dist(cell, here)))
        yield here


wrong("greedy_tour", "nearest_to_start")(
    lambda maze, start, crystals: sorted(crystals, key=gk.distances(maze, start).get)
)


@right("collect_all")
def every_order(maze, start, crystals):
    legs = (
        [styles.textbook(maze, a, b)[1:] for a, b in pairwise((start, *order))]
        for order in permutations(crystals)
    )
    return min(([start, *(cell for leg in each for cell in leg)] for each in legs), key=len)


def over_states(key):
    def collect_all(maze, start, crystals):
        frontier, seen = [([start], 0)], {key(start, 0)}
        for path, bits in frontier:
            if bits + 1 == 2 ** len(crystals):
                return path
            for near in maze.neighbors(path[-1]):
                more = bits | (1 << crystals.index(near) if near in crystals else 0)
                if key(near, more) not in seen:
                    seen.add(key(near, more))
                    frontier.append(([*path, near], more))
        return None

    return collect_all


right("collect_all")(over_states(lambda cell, bits: (cell, bits)))
wrong("collect_all", "visited_ignores_crystals")(over_states(lambda cell, bits: cell))
wrong("collect_all", "forbidden")(lambda *case: gk.tour(*case).path)


@wrong("collect_all", "not_shortest")
def in_the_order_given(maze, start, crystals):
    return [start, *(cell for a, b in pairwise((start, *crystals)) for cell in search.bfs(maze, a, b)[1:])]


@wrong("collect_all", None)
def best_branch(maze, start, crystals):
    paths = [search.bfs(maze, start, cell) for cell in gk.distances(maze, start)]
    return next((path for path in paths if set(crystals) <= set(path)), [])


@wrong("astar", "estimates_pile_up")
def goes_on_from_the_priority(maze, start, goal):
    heap, done = [(0, [start])], set()
    while heap:
        priority, path = heappop(heap)
        if (cell := path[-1]) == goal:
            return path
        for near in () if cell in done else maze.neighbors(cell):
            heappush(heap, (priority + maze.cost(cell, near) + manhattan(near, goal), [*path, near]))
        done.add(cell)
    return None
