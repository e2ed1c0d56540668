"""Well-known algorithms, as people write them.

Every function whose name has no leading underscore is a test. ARGUMENTS, at the end, has their inputs.
"""

import heapq
import math
import random
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field

import numpy as np

import geokit as gk


def edit_distance(a, b):
    table = [[i + j if i * j == 0 else 0 for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            table[i][j] = min(
                table[i - 1][j] + 1,
                table[i][j - 1] + 1,
                table[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
            )
    return table[-1][-1]


def knapsack(items, capacity):
    best = [0] * (capacity + 1)
    for weight, value in items:
        for room in range(capacity, weight - 1, -1):
            best[room] = max(best[room], best[room - weight] + value)
    return best[capacity]


def queens(n):
    solutions, placed, attacked = [], [], set()

    def place(row):
        if row == n:
            solutions.append(placed[:])
            return
        for col in range(n):
            lines = {("col", col), ("up", row + col), ("down", row - col)}
            if not lines & attacked:
                placed.append(col)
                attacked.update(lines)
                place(row + 1)
                attacked.difference_update(lines)
                placed.pop()

    place(0)
    return solutions


def _fits(grid, row, col, digit):
    box = [grid[row // 2 * 2 + r][col // 2 * 2 + c] for r in range(2) for c in range(2)]
    return digit not in grid[row] + box and all(line[col] != digit for line in grid)


def sudoku(grid):
    empty = [(r, c) for r in range(4) for c in range(4) if not grid[r][c]]
    if not empty:
        return grid
    row, col = empty[0]
    for digit in range(1, 5):
        if _fits(grid, row, col, digit):
            grid[row][col] = digit
            if sudoku(grid):
                return grid
            grid[row][col] = 0
    return None


def _around(cell):
    row, col = cell
    for dr, dc in (-1, 0), (0, 1), (1, 0), (0, -1):
        yield row + dr, col + dc


def life(alive, generations):
    for _ in range(generations):
        counts = Counter()
        for row, col in sorted(alive):
            counts.update((row + dr, col + dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc)
        alive = {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in alive)}
        print(len(alive), "alive")
    return alive


def islands(grid):
    def sink(row, col):
        if 0 <= row < len(grid) and 0 <= col < len(grid[0]) and grid[row][col]:
            grid[row][col] = 0
            for near in _around((row, col)):
                sink(*near)

    count = 0
    for row in range(len(grid)):
        for col in range(len(grid[0])):
            if grid[row][col]:
                count += 1
                sink(row, col)
    return count


def flood_fill(image, cell, colour):
    old, stack = image[cell], [cell]
    while stack:
        row, col = stack.pop()
        if 0 <= row < image.shape[0] and 0 <= col < image.shape[1] and image[row, col] == old:
            image[row, col] = colour
            stack += [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    return image


def floyd_warshall(n, edges):
    far = [[0 if i == j else math.inf for j in range(n)] for i in range(n)]
    for a, b, weight in edges:
        far[a][b] = far[b][a] = weight
    for k in range(n):
        for row in far:
            for j in range(n):
                if row[k] + far[k][j] < row[j]:
                    row[j] = row[k] + far[k][j]
    return far


def topological_sort(edges):
    after, waiting = defaultdict(list), defaultdict(int)
    for first, second in edges:
        after[first].append(second)
        waiting[second] += 1
    ready, order = deque(node for node in after if waiting[node] == 0), []
    while ready:
        order.append(node := ready.popleft())
        for later in after[node]:
            waiting[later] -= 1
            if not waiting[later]:
                ready.append(later)
    return order


def dijkstra(graph, source):
    best, heap = {source: 0}, [(0, source)]
    while heap:
        cost, node = heapq.heappop(heap)
        if cost > best[node]:
            continue
        for near, weight in graph[node].items():
            if cost + weight < best.get(near, math.inf):
                best[near] = cost + weight
                heapq.heappush(heap, (best[near], near))
    return best


class UnionFind:
    def __init__(self, n):
        self.parent = list(range(n))
        self.size = [1] * n

    def find(self, x):
        if self.parent[x] != x:
            self.parent[x] = self.find(self.parent[x])
        return self.parent[x]

    def union(self, a, b):
        a, b = sorted((self.find(a), self.find(b)), key=self.size.__getitem__)
        if a == b:
            return False
        self.parent[a] = b
        self.size[b] += self.size[a]
        return True


def kruskal(n, edges):
    groups = UnionFind(n)
    edges.sort(key=lambda edge: edge[2])
    return [(a, b) for a, b, _ in edges if groups.union(a, b)]


def insertion_sort(items):
    for i in range(1, len(items)):
        while i and items[i - 1] > items[i]:
            items[i - 1], items[i] = items[i], items[i - 1]
            i -= 1
    return items


def quicksort(items, low, high):
    if low < high:
        split = low
        for i in range(low, high):
            if items[i] < items[high]:
                items[i], items[split] = items[split], items[i]
                split += 1
        items[split], items[high] = items[high], items[split]
        quicksort(items, low, split - 1)
        quicksort(items, split + 1, high)
    return items


def merge_sort(items):
    if len(items) < 2:
        return items
    left, right = merge_sort(items[: len(items) // 2]), merge_sort(items[len(items) // 2 :])
    merged = []
    while left and right:
        merged.append((left if left[0] <= right[0] else right).pop(0))
    return merged + left + right


def lru_cache(requests, size):
    cache, hits = OrderedDict(), 0
    for key in requests:
        if key in cache:
            cache.move_to_end(key)
            hits += 1
        else:
            cache[key] = key.upper()
            if len(cache) > size:
                cache.popitem(last=False)
    return hits, cache


class Trie:
    def __init__(self):
        self.children = {}
        self.ends = False

    def add(self, word):
        node = self
        for letter in word:
            node = node.children.setdefault(letter, Trie())
        node.ends = True

    def words(self, prefix=""):
        if self.ends:
            yield prefix
        for letter, child in self.children.items():
            yield from child.words(prefix + letter)


def trie(words):
    root = Trie()
    for word in words:
        root.add(word)
    return list(root.words())


def value_iteration(rewards, sweeps):
    padded = np.zeros((rewards.shape[0] + 2, rewards.shape[1] + 2))
    values = padded[1:-1, 1:-1]
    for _ in range(sweeps):
        best = np.maximum(padded[:-2, 1:-1], padded[2:, 1:-1])
        np.maximum(best, padded[1:-1, :-2], out=best)
        np.maximum(best, padded[1:-1, 2:], out=best)
        values[:] = rewards + 0.9 * best
    return values


@dataclass(order=True)
class Node:
    estimate: int
    cell: tuple
    cost: int = field(default=0, compare=False)
    parent: object = field(default=None, compare=False)


def a_star(maze, start, goal):
    frontier, closed = [Node(0, start)], set()
    while frontier:
        node = heapq.heappop(frontier)
        if node.cell == goal:
            path = []
            while node:
                path.insert(0, node.cell)
                node = node.parent
            return path
        closed.add(node.cell)
        for near in maze.neighbors(node.cell):
            if near not in closed:
                left = abs(near[0] - goal[0]) + abs(near[1] - goal[1])
                heapq.heappush(frontier, Node(node.cost + 1 + left, near, node.cost + 1, node))
    return None


def breadth_first(maze, start):
    parents, frontier = {start: None}, deque([start])
    while frontier:
        cell = frontier.popleft()
        for near in maze.neighbors(cell):
            if near not in parents:
                parents[near] = cell
                frontier.append(near)
    return parents


def backtracker(maze):
    rng, stack, seen = random.Random(1), [(0, 0)], {(0, 0)}
    while stack:
        fresh = [near for near in maze.adjacent(stack[-1]) if near not in seen]
        if not fresh:
            stack.pop()
            continue
        near = rng.choice(fresh)
        maze.carve(stack[-1], near)
        seen.add(near)
        stack.append(near)
    return maze


class Link:
    __slots__ = ("next", "value")

    def __init__(self, value, following):
        self.value, self.next = value, following


def reverse_linked_list(values):
    head = previous = None
    for value in values:
        head = Link(value, head)
    while head:
        head.next, previous, head = previous, head, head.next
    return previous


def sieve(limit):
    prime = bytearray([0, 0] + [1] * (limit - 2))
    for number in range(2, math.isqrt(limit) + 1):
        if prime[number]:
            prime[number * number :: number] = bytes(len(range(number * number, limit, number)))
    return [number for number in range(limit) if prime[number]]


TILES = [[1, 1, 1, 0], [1, 0, 1, 1], [1, 1, 0, 1]]
EDGES = [(0, 1, 5), (1, 2, 1), (0, 2, 9), (2, 3, 2), (0, 3, 3)]
ARGUMENTS = {
    "edit_distance": ("maze", "amaz"),
    "knapsack": ([(2, 3), (3, 4), (4, 6)], 6),
    "queens": (4,),
    "sudoku": ([[0, 0, 3, 4], [3, 4, 0, 2], [0, 1, 4, 0], [4, 0, 2, 1]],),
    "life": ({(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)}, 3),
    "islands": ([[1, 1, 0], [0, 0, 1], [1, 0, 1]],),
    "flood_fill": (np.array(TILES), (0, 0), 7),
    "floyd_warshall": (4, EDGES),
    "topological_sort": (["ab", "ac", "bd", "cd", "ec"],),
    "dijkstra": ({"a": {"b": 4, "c": 1}, "b": {"d": 1}, "c": {"b": 2, "d": 5}, "d": {}}, "a"),
    "kruskal": (4, EDGES),
    "insertion_sort": ([5, 2, 4, 1, 3],),
    "quicksort": ([5, 2, 6, 1, 4, 3], 0, 5),
    "merge_sort": ([5, 2, 6, 1, 4, 3],),
    "lru_cache": ("abacbdab", 3),
    "trie": (["to", "tea", "a"],),
    "value_iteration": (np.array([[0, 0, 1], [0, -1, 0]]), 4),
    "a_star": (gk.Maze.from_array(TILES), (0, 0), (2, 3)),
    "breadth_first": (gk.Maze.from_array(TILES), (0, 0)),
    "backtracker": (gk.Maze(3, 3),),
    "reverse_linked_list": ([1, 2, 3, 4],),
    "sieve": (30,),
}
