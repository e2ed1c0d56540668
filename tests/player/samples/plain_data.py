"""Grid, table and graph functions in many styles, none written for geokit. They are model-written.

CALLS has each one's arguments, and the world that it should be drawn on.
"""

import heapq
import math
from collections import defaultdict, deque

import networkx as nx
import numpy as np


def levenshtein(a, b):
    dp = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        dp[i][0] = i
    for j in range(len(b) + 1):
        dp[0][j] = j
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            cost = 0 if a[i - 1] == b[j - 1] else 1
            dp[i][j] = min(dp[i - 1][j] + 1, dp[i][j - 1] + 1, dp[i - 1][j - 1] + cost)
    return dp[-1][-1]


def knapsack(weights, values, capacity):
    K = np.zeros((len(weights) + 1, capacity + 1), dtype=int)
    for i in range(1, len(weights) + 1):
        for w in range(capacity + 1):
            if weights[i - 1] <= w:
                K[i, w] = max(K[i - 1, w], K[i - 1, w - weights[i - 1]] + values[i - 1])
            else:
                K[i, w] = K[i - 1, w]
    return int(K[-1, -1])


def unique_paths(m, n):
    ways = {}
    for r in range(m):
        for c in range(n):
            ways[r, c] = 1 if r == 0 or c == 0 else ways[r - 1, c] + ways[r, c - 1]
    return ways[m - 1, n - 1]


def value_iteration(rewards, gamma=0.9):
    rows, cols = rewards.shape
    V = np.zeros((rows, cols))
    for _ in range(4):
        for r in range(rows):
            for c in range(cols):
                near = [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
                V[r, c] = rewards[r, c] + gamma * max(
                    V[p, q] for p, q in near if 0 <= p < rows and 0 <= q < cols
                )
    return V


def life(world, generations):
    h, w = len(world), len(world[0])
    for _ in range(generations):
        new = [[False] * w for _ in range(h)]
        for y in range(h):
            for x in range(w):
                n = sum(
                    world[(y + dy) % h][(x + dx) % w] for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy
                )
                new[y][x] = n == 3 or (n == 2 and world[y][x])
        world = new
    return world


class Solution:
    def numIslands(self, grid):
        self.grid, count = grid, 0
        for i in range(len(grid)):
            for j in range(len(grid[0])):
                if grid[i][j] == "1":
                    self.sink(i, j)
                    count += 1
        return count

    def sink(self, i, j):
        if i < 0 or j < 0 or i >= len(self.grid) or j >= len(self.grid[0]) or self.grid[i][j] != "1":
            return
        self.grid[i][j] = "#"
        for di, dj in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            self.sink(i + di, j + dj)


def bucket(image, x, y, colour):
    old, stack = image[y][x], [(x, y)]
    while stack:
        x, y = stack.pop()
        if 0 <= y < len(image) and 0 <= x < len(image[0]) and image[y][x] == old:
            image[y][x] = colour
            stack.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)])
    return image


def escape(lines):
    start = next((r, row.index("S")) for r, row in enumerate(lines) if "S" in row)
    q, prev = deque([start]), {start: None}
    while q:
        r, c = here = q.popleft()
        if lines[r][c] == "E":
            path = []
            while here:
                path.append(here)
                here = prev[here]
            return path[::-1]
        for nxt in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if lines[nxt[0]][nxt[1]] != "#" and nxt not in prev:
                prev[nxt] = here
                q.append(nxt)
    return None


def steps_by_x_and_y(grid):
    queue, steps = deque([(0, 0)]), {(0, 0): 0}
    while queue:
        x, y = queue.popleft()
        for u, v in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if 0 <= v < len(grid) and 0 <= u < len(grid[0]) and not grid[v][u] and (u, v) not in steps:
                steps[u, v] = steps[x, y] + 1
                queue.append((u, v))
    return max(steps.values())


def grid_dijkstra(cost):
    n, m = len(cost), len(cost[0])
    dist = [[math.inf] * m for _ in range(n)]
    dist[0][0] = 0
    pq = [(0, 0, 0)]
    while pq:
        d, i, j = heapq.heappop(pq)
        for a, b in ((i + 1, j), (i, j + 1), (i - 1, j), (i, j - 1)):
            if 0 <= a < n and 0 <= b < m and d + cost[a][b] < dist[a][b]:
                dist[a][b] = d + cost[a][b]
                heapq.heappush(pq, (dist[a][b], a, b))
    return dist[-1][-1]


def n_queens(n):
    board = [["."] * n for _ in range(n)]

    def place(row):
        if row == n:
            return True
        for col in range(n):
            if all(board[r][c] == "." for r in range(row) for c in range(n) if abs(c - col) in (0, row - r)):
                board[row][col] = "Q"
                if place(row + 1):
                    return True
                board[row][col] = "."
        return False

    return place(0)


def sudoku(b):
    for r in range(4):
        for c in range(4):
            if b[r][c] == 0:
                box = [b[r // 2 * 2 + i][c // 2 * 2 + j] for i in range(2) for j in range(2)]
                for v in range(1, 5):
                    if v not in b[r] and v not in box and all(b[k][c] != v for k in range(4)):
                        b[r][c] = v
                        if sudoku(b):
                            return True
                        b[r][c] = 0
                return False
    return True


def floyd_warshall(W):
    D = [row[:] for row in W]
    for k in range(len(D)):
        for i in range(len(D)):
            for j in range(len(D)):
                if D[i][k] + D[k][j] < D[i][j]:
                    D[i][j] = D[i][k] + D[k][j]
    return D


def pascal(n):
    triangle = [[1]]
    for i in range(1, n):
        row = [1] * (i + 1)
        triangle.append(row)
        for j in range(1, i):
            row[j] = triangle[i - 1][j - 1] + triangle[i - 1][j]
    return triangle


def bubble_sort(arr):
    for i in range(len(arr)):
        for j in range(len(arr) - i - 1):
            if arr[j] > arr[j + 1]:
                arr[j], arr[j + 1] = arr[j + 1], arr[j]
    return arr


def quicksort(A, lo=0, hi=None):
    hi = len(A) - 1 if hi is None else hi
    if lo < hi:
        i = lo
        for j in range(lo, hi):
            if A[j] < A[hi]:
                A[i], A[j] = A[j], A[i]
                i += 1
        A[i], A[hi] = A[hi], A[i]
        quicksort(A, lo, i - 1)
        quicksort(A, i + 1, hi)


def binary_search(items, target):
    low, high = 0, len(items) - 1
    while low <= high:
        mid = (low + high) // 2
        if items[mid] == target:
            return mid
        if items[mid] < target:
            low = mid + 1
        else:
            high = mid - 1
    return -1


class DisjointSets:
    def __init__(self, n):
        self.parent = list(range(n))

    def find(self, x):
        while self.parent[x] != x:
            x = self.parent[x]
        return x


def count_groups(n, pairs):
    sets = DisjointSets(n)
    for a, b in pairs:
        top = sets.find(a)
        sets.parent[top] = sets.find(b)
    return len({sets.find(x) for x in range(n)})


def coin_change(coins, amount):
    best = [0] + [float("inf")] * amount
    for total in range(1, amount + 1):
        for coin in coins:
            if coin <= total:
                best[total] = min(best[total], best[total - coin] + 1)
    return best[amount]


def fib(n, memo):
    if n not in memo:
        memo[n] = n if n < 2 else fib(n - 1, memo) + fib(n - 2, memo)
    return memo[n]


def kahn(n, prerequisites):
    graph, indegree = defaultdict(list), [0] * n
    for course, before in prerequisites:
        graph[before].append(course)
        indegree[course] += 1
    ready, order = deque(v for v in range(n) if indegree[v] == 0), []
    while ready:
        u = ready.popleft()
        order.append(u)
        for v in graph[u]:
            indegree[v] -= 1
            if indegree[v] == 0:
                ready.append(v)
    return order


def dijkstra(graph, source):
    dist, parent, heap = dict.fromkeys(graph, math.inf), {}, [(0, source)]
    dist[source] = 0
    while heap:
        d, u = heapq.heappop(heap)
        for v, w in graph[u].items():
            if d + w < dist[v]:
                dist[v], parent[v] = d + w, u
                heapq.heappush(heap, (d + w, v))
    return dist


def numbered_dijkstra(adj, s):
    dist, prev, pq = [math.inf] * len(adj), [-1] * len(adj), [(0, s)]
    dist[s] = 0
    while pq:
        d, u = heapq.heappop(pq)
        for v, w in adj[u]:
            if d + w < dist[v]:
                dist[v] = d + w
                prev[v] = u
                heapq.heappush(pq, (dist[v], v))
    return dist


def depth_first(graph, node, visited=None):
    visited = set() if visited is None else visited
    visited.add(node)
    for neighbour in sorted(graph[node]):
        if neighbour not in visited:
            depth_first(graph, neighbour, visited)
    return visited


def route(graph, start, goal):
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        town = path[-1]
        if town == goal:
            return path
        for other in graph.get(town, []):
            if other not in seen:
                seen.add(other)
                paths.append([*path, other])
    return None


def levels(G, root):
    level, todo = {root: 0}, [root]
    while todo:
        v = todo.pop(0)
        for w in G.neighbors(v):
            if w not in level:
                level[w] = level[v] + 1
                todo.append(w)
    return level


INF = math.inf
GLIDER = [[(r, c) in {(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)} for c in range(6)] for r in range(6)]
ROADS = {"A": {"B": 4, "C": 1}, "B": {"D": 1, "E": 7}, "C": {"B": 2, "D": 5}, "D": {"E": 3}, "E": {}}
TOWNS = {
    "Ash": ["Elm", "Oak"],
    "Elm": ["Ash", "Fir"],
    "Oak": ["Ash", "Yew"],
    "Fir": ["Elm", "Yew"],
    "Yew": ["Oak", "Fir", "Bay"],
}
CALLS = [
    ("table", levenshtein, "kitten", "sitting"),
    ("table", knapsack, [1, 3, 4, 5], [1, 4, 5, 7], 7),
    ("table", unique_paths, 4, 6),
    ("table", value_iteration, np.array([[0, 0, 0, 1.0], [0, -1, 0, -1], [0, 0, 0, 0]])),
    ("table", life, GLIDER, 2),
    ("table", Solution().numIslands, [list(row) for row in ("11000", "11010", "00110", "10001")]),
    ("table", bucket, [[1, 1, 1, 0, 2], [1, 0, 1, 0, 2], [1, 1, 1, 1, 0]], 2, 0, 7),
    ("table", escape, ["#########", "#S..#...#", "#.#.#.#.#", "#.#...#E#", "#########"]),
    ("table", steps_by_x_and_y, [[0, 0, 1, 0, 0], [1, 0, 0, 0, 1], [0, 0, 1, 0, 0]]),
    ("table", grid_dijkstra, [[1, 3, 1, 2], [1, 5, 1, 9], [4, 2, 1, 1]]),
    ("table", n_queens, 5),
    ("table", sudoku, [[1, 0, 0, 0], [0, 0, 3, 0], [0, 4, 0, 0], [0, 0, 0, 2]]),
    ("table", floyd_warshall, [[0, 3, INF, 7], [8, 0, 2, INF], [5, INF, 0, 1], [2, INF, INF, 0]]),
    ("table", pascal, 7),
    ("table", bubble_sort, [5, 1, 4, 2, 8, 3, 7]),
    ("table", quicksort, [33, 10, 55, 71, 29, 3, 18, 42, 64, 8]),
    ("table", binary_search, [2, 3, 5, 7, 11, 13, 17, 19, 23, 29], 19),
    ("table", count_groups, 7, [(0, 1), (2, 3), (1, 3), (5, 6)]),
    ("table", coin_change, [1, 3, 4], 9),
    ("table", fib, 8, {}),
    ("graph", kahn, 6, [[1, 0], [2, 0], [3, 1], [3, 2], [4, 3], [5, 2]]),
    ("graph", dijkstra, ROADS, "A"),
    (
        "graph",
        numbered_dijkstra,
        [[(1, 2), (2, 4)], [(2, 1), (3, 7)], [(4, 3)], [(5, 1)], [(3, 2), (5, 5)], []],
        0,
    ),
    ("graph", depth_first, {1: {2, 3}, 2: {1, 4, 5}, 3: {1, 6}, 4: {2}, 5: {2, 6}, 6: {3, 5}}, 1),
    ("graph", route, TOWNS, "Ash", "Bay"),
    ("graph", levels, nx.balanced_tree(3, 3), 0),
]
