"""Searches as different students write them."""

import heapq
import queue
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import cache

import numpy as np


def trail(cell, came_from):
    return [] if cell is None else [*trail(came_from[cell], came_from), cell]


def textbook(maze, start, goal):
    frontier = deque([start])
    came_from = {start: None}
    while frontier:
        cell = frontier.popleft()
        if cell == goal:
            return trail(goal, came_from)
        for near in maze.neighbors(cell):
            if near not in came_from:
                came_from[near] = cell
                frontier.append(near)
    return None


def list_of_paths(m, s, g):
    todo, seen = [[s]], {s}
    while todo:
        way = todo.pop(0)
        if way[-1] == g:
            return way
        for n in m.neighbors(way[-1]):
            if n not in seen:
                seen.add(n)
                todo.append([*way, n])
    return []


def comprehensions(maze, start, goal):
    layer, back = {start}, {start: None}
    while goal not in back:
        new = {near: cell for cell in sorted(layer) for near in maze.neighbors(cell) if near not in back}
        back.update(new)
        layer = set(new)
    return trail(goal, back)


def recursive(maze, start, goal):
    visited, path = set(), []

    def visit(cell):
        visited.add(cell)
        path.append(cell)
        if cell == goal or any(near not in visited and visit(near) for near in maze.neighbors(cell)):
            return True
        path.pop()
        return False

    visit(start)
    return path


class Searcher:
    def __init__(self, maze, start):
        self.maze, self.open, self.parent = maze, deque([start]), {start: None}

    def step(self):
        here = self.open.popleft()
        for there in self.maze.neighbors(here):
            if there not in self.parent:
                self.parent[there] = here
                self.open.append(there)


def with_a_class(maze, start, goal):
    searcher = Searcher(maze, start)
    while goal not in searcher.parent:
        searcher.step()
    return trail(goal, searcher.parent)


def spread(maze, start):
    waiting, seen = deque([start]), {start}
    while waiting:
        cell = waiting.popleft()
        for near in maze.neighbors(cell):
            if near not in seen:
                seen |= {near}
                waiting += [near]
                yield near, cell


def with_a_generator(maze, start, goal):
    parents = {start: None}
    for child, parent in spread(maze, start):
        parents[child] = parent
    return trail(goal, parents)


def graph_first(maze, start, goal):
    graph = defaultdict(list)
    for cell in maze.cells:
        for near in maze.neighbors(cell):
            graph[cell].append(near)
    frontier, came_from = deque([start]), {start: None}
    while (cell := frontier.popleft()) != goal:
        for near in graph[cell]:
            if near not in came_from:
                came_from[near] = cell
                frontier.append(near)
    return trail(goal, came_from)


def with_numpy(maze, start, goal):
    steps = np.full(maze.shape, -1)
    steps[start] = 0
    while steps[goal] < 0:
        for cell in np.argwhere(steps == steps.max()):
            for row, col in maze.neighbors(cell):
                if steps[row][col] < 0:
                    steps[row][col] = steps[tuple(cell)] + 1
    path = [goal]
    while steps[path[-1]]:
        path.append(next(near for near in maze.neighbors(path[-1]) if steps[near] == steps[path[-1]] - 1))
    return path[::-1]


def with_a_heap(maze, start, goal):
    heap, best, back = [(0, start)], {start: 0}, {start: None}
    while heap:
        cost, cell = heapq.heappop(heap)
        for near in maze.neighbors(cell):
            if near not in best or cost + maze.cost(cell, near) < best[near]:
                best[near], back[near] = cost + maze.cost(cell, near), cell
                heapq.heappush(heap, (best[near], near))
    return trail(goal, back)


def with_a_priority_queue(maze, start, goal):
    frontier, back = queue.PriorityQueue(), {start: None}
    frontier.put((0, start))
    while not frontier.empty():
        steps, cell = frontier.get()
        for near in maze.neighbors(cell):
            if back.setdefault(near, cell) == cell:
                frontier.put((steps + 1, near))
    return trail(goal, back)


@dataclass(order=True, slots=True)
class Node:
    cost: int
    cell: tuple
    parent: object = field(compare=False)


def with_nodes(maze, start, goal):
    nodes, closed = [Node(0, start, None)], set()
    while (node := heapq.heappop(nodes)).cell != goal:
        closed.add(node.cell)
        for near in set(maze.neighbors(node.cell)) - closed:
            heapq.heappush(nodes, Node(node.cost + 1, near, node))
    path = []
    while node:
        path.insert(0, node.cell)
        node = node.parent
    return path


def with_nested_lists(maze, start, goal):
    rows, cols = maze.shape
    seen = [[False] * cols for _ in range(rows)]
    stack = [(start, (start,))]
    while stack:
        (r, c), path = stack.pop()
        if (r, c) == goal:
            return list(path)
        seen[r][c] = True
        stack.extend((n, (*path, n)) for n in maze.neighbors((r, c)) if not seen[n[0]][n[1]])
    return []


def with_aliases(maze, start, goal):
    frontier, back = deque(), {start: None}
    push, take = frontier.append, frontier.popleft
    note = lambda near, cell: back.update({near: cell})  # noqa: E731
    push(start)
    while frontier:
        cell = take()
        for near in filter(lambda near: near not in back, maze.neighbors(cell)):
            note(near, cell)
            push(near)
    return trail(goal, back)


SEEN = {}


def with_a_global(maze, start, goal):
    SEEN.clear()
    SEEN[start] = None
    todo = {start}
    while todo:
        cell = min(todo)
        todo.remove(cell)
        for near in maze.neighbors(cell):
            try:
                SEEN[near]
            except KeyError as missing:
                SEEN[missing.args[0]] = cell
                todo.add(near)
    return trail(goal, SEEN)


def with_a_cache(maze, start, goal):
    calls = 0

    @cache
    def within(cell, steps):
        nonlocal calls
        calls += 1
        if cell == goal or not steps:
            return (cell,) * (cell == goal)
        return next(((cell, *rest) for near in maze.neighbors(cell) if (rest := within(near, steps - 1))), ())

    steps = 0
    while not within(start, steps):
        steps += 1
    return list(within(start, steps))


def with_union_find(maze, start, goal):
    parent = {cell: cell for cell in maze.cells}
    groups = {}
    for a in maze.cells:
        for b in maze.neighbors(a):
            x = a
            while parent[x] != x:
                parent[x], x = parent[parent[x]], parent[x]
            parent[parent[x]] = min(x, parent[b])
        groups.setdefault(parent[a], []).append(a)
    del groups[min(groups)]
    return textbook(maze, start, goal)


def in_bulk(maze, start, goal):
    seen, back, recent, lazy = {start}, {start: None}, deque(maxlen=2), set()
    frontier, noted = deque([start]), (cell for cell in maze.cells if not lazy.add(cell))
    while frontier:
        recent.append(cell := frontier.popleft())
        new = [near for near in maze.neighbors(cell) if near not in seen]
        seen.update(new)
        frontier.extend(new)
        for near in new:
            back.update({near: cell})
        next(noted)
    return trail(goal, back)


# fmt: off
def on_few_lines(maze, start, goal):
    q, p = [start], {start: None}
    for c in q:
        for n in maze.neighbors(c):
            if n not in p: p[n] = c; q.append(n)  # noqa: E701, E702
    while len(q) > 1: q.pop()  # noqa: E701
    q.append(
        q.pop(0)
    )
    return trail(goal, p)
# fmt: on


ALL = [
    textbook,
    list_of_paths,
    comprehensions,
    recursive,
    with_a_class,
    with_a_generator,
    graph_first,
    with_numpy,
    with_a_heap,
    with_a_priority_queue,
    with_nodes,
    with_nested_lists,
    with_aliases,
    with_a_global,
    with_a_cache,
    with_union_find,
    in_bulk,
    on_few_lines,
]
