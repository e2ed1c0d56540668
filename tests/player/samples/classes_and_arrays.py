"""Functions that use classes, numpy, dict grids, edge lists and memos. They are model-written."""

import heapq
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import cache

import networkx as nx
import numpy as np


class Solution:
    def orangesRotting(self, grid: list[list[int]]) -> int:
        R, C = len(grid), len(grid[0])
        q = deque((i, j, 0) for i in range(R) for j in range(C) if grid[i][j] == 2)
        t = 0
        while q:
            x, y, t = q.popleft()
            for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
                if 0 <= x + dx < R and 0 <= y + dy < C and grid[x + dx][y + dy] == 1:
                    grid[x + dx][y + dy] = 2
                    q.append((x + dx, y + dy, t + 1))
        return -1 if any(1 in row for row in grid) else t

    def exist(self, board, word):
        path = set()

        def dfs(r, c, k):
            if k == len(word):
                return True
            if not (0 <= r < len(board) and 0 <= c < len(board[0])) or (r, c) in path:
                return False
            if board[r][c] != word[k]:
                return False
            path.add((r, c))
            res = dfs(r + 1, c, k + 1) or dfs(r, c + 1, k + 1) or dfs(r - 1, c, k + 1) or dfs(r, c - 1, k + 1)
            path.remove((r, c))
            return res

        return any(dfs(r, c, 0) for r in range(len(board)) for c in range(len(board[0])))

    def maxArea(self, height):
        left, right, best = 0, len(height) - 1, 0
        while left < right:
            best = max(best, (right - left) * min(height[left], height[right]))
            if height[left] < height[right]:
                left += 1
            else:
                right -= 1
        return best

    def canFinish(self, numCourses, prerequisites):
        adj = [[] for _ in range(numCourses)]
        for a, b in prerequisites:
            adj[b].append(a)
        state = [0] * numCourses

        def cyclic(u):
            state[u] = 1
            for v in adj[u]:
                if state[v] == 1 or (state[v] == 0 and cyclic(v)):
                    return True
            state[u] = 2
            return False

        return not any(state[u] == 0 and cyclic(u) for u in range(numCourses))

    def rotate(self, matrix):
        n = len(matrix)
        for i in range(n):
            for j in range(i):
                matrix[i][j], matrix[j][i] = matrix[j][i], matrix[i][j]
        for row in matrix:
            row.reverse()

    def solveNQueens(self, n):
        cols, found = [], []

        def go(r):
            if r == n:
                found.append(cols[:])
            for c in range(n):
                if all(c != cols[i] and abs(c - cols[i]) != r - i for i in range(r)):
                    cols.append(c)
                    go(r + 1)
                    cols.pop()

        go(0)
        return found


def lcs_memo(s, t):
    memo = {}

    def solve(i, j):
        if i == len(s) or j == len(t):
            return 0
        if (i, j) not in memo:
            memo[(i, j)] = 1 + solve(i + 1, j + 1) if s[i] == t[j] else max(solve(i + 1, j), solve(i, j + 1))
        return memo[(i, j)]

    return solve(0, 0)


def min_path_cached(grid):
    @cache
    def best(r, c):
        if r == c == 0:
            return grid[0][0]
        return grid[r][c] + min(best(*p) for p in ((r - 1, c), (r, c - 1)) if min(p) >= 0)

    return best(len(grid) - 1, len(grid[0]) - 1)


def heat_plate(n, sweeps):
    u = np.zeros((n, n))
    u[0, :] = 100
    for _ in range(sweeps):
        u[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    return u


def life_numpy(Z, steps):
    for _ in range(steps):
        N = sum(np.roll(Z, (a, b), (0, 1)) for a in (-1, 0, 1) for b in (-1, 0, 1)) - Z
        Z = ((N == 3) | ((Z == 1) & (N == 2))).astype(int)
    return Z


def wavefront(occupancy, goal):
    cost = np.full(occupancy.shape, -1)
    cost[goal] = 0
    fringe = [goal]
    while fringe:
        cell = fringe.pop(0)
        for d in (0, 1), (1, 0), (0, -1), (-1, 0):
            nb = (cell[0] + d[0], cell[1] + d[1])
            if (
                0 <= nb[0] < cost.shape[0]
                and 0 <= nb[1] < cost.shape[1]
                and not occupancy[nb]
                and cost[nb] < 0
            ):
                cost[nb] = cost[cell] + 1
                fringe.append(nb)
    return cost


def gauss(A):
    A = A.astype(float)
    for k in range(len(A)):
        A[k] = A[k] / A[k, k]
        for i in range(k + 1, len(A)):
            A[i] -= A[i, k] * A[k]
    return A


def hill_climb(text):
    grid = {(x, y): ch for y, line in enumerate(text.split()) for x, ch in enumerate(line)}
    todo, seen = deque([(0, 0)]), {(0, 0)}
    while todo:
        x, y = todo.popleft()
        for p in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if p not in seen and grid.get(p, "#") != "#":
                seen.add(p)
                todo.append(p)
    return len(seen)


def grid_world(rewards, sweeps):
    U = dict.fromkeys(rewards, 0.0)
    for _ in range(sweeps):
        old = U.copy()
        for s in rewards:
            r, c = s
            U[s] = rewards[s] + 0.9 * max(
                old.get(t, old[s]) for t in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
            )
    return U


class SquareGrid:
    def __init__(self, rows):
        self.tiles = [list(row) for row in rows]

    def neighbors(self, at):
        x, y = at
        for u, v in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
            if 0 <= v < len(self.tiles) and 0 <= u < len(self.tiles[0]) and self.tiles[v][u] != "#":
                yield u, v


def a_star(world, start, goal):
    frontier, came_from, cost_so_far = [(0, start)], {start: None}, {start: 0}
    while frontier:
        _, current = heapq.heappop(frontier)
        if current == goal:
            break
        for near in world.neighbors(current):
            if near not in cost_so_far:
                cost_so_far[near] = cost_so_far[current] + 1
                guess = abs(goal[0] - near[0]) + abs(goal[1] - near[1])
                heapq.heappush(frontier, (cost_so_far[near] + guess, near))
                came_from[near] = current
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]


@dataclass(frozen=True)
class Point:
    x: int
    y: int


def paint(canvas, origin, ink):
    blank, work = canvas[origin.y][origin.x], [origin]
    while work:
        p = work.pop()
        if p.x in range(len(canvas[0])) and p.y in range(len(canvas)) and canvas[p.y][p.x] == blank:
            canvas[p.y][p.x] = ink
            work += [Point(p.x + 1, p.y), Point(p.x - 1, p.y), Point(p.x, p.y + 1), Point(p.x, p.y - 1)]


def rat_in_maze(maze):
    N = len(maze)
    sol = [[0 for j in range(N)] for i in range(N)]

    def util(x, y):
        if x >= N or y >= N or maze[x][y] == 0:
            return False
        sol[x][y] = 1
        if (x == N - 1 and y == N - 1) or util(x + 1, y) or util(x, y + 1):
            return True
        sol[x][y] = 0
        return False

    util(0, 0)
    return sol


def largest_region(land):
    rows, cols, best = len(land), len(land[0]), 0
    visited = [[False] * cols for _ in range(rows)]
    for r in range(rows):
        for c in range(cols):
            stack, size = [[r, c]], 0
            while stack:
                i, j = stack.pop()
                if 0 <= i < rows and 0 <= j < cols and land[i][j] and not visited[i][j]:
                    visited[i][j] = True
                    size += 1
                    stack += [[i - 1, j], [i + 1, j], [i, j - 1], [i, j + 1]]
            best = max(best, size)
    return best


def two_rows(a, b):
    previous = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        current = [i]
        for j, y in enumerate(b, 1):
            current.append(min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (x != y)))
        previous = current
    return previous[-1]


def merge_sort(xs):
    if len(xs) <= 1:
        return xs
    mid = len(xs) // 2
    left, right = merge_sort(xs[:mid]), merge_sort(xs[mid:])
    out, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            out.append(left[i])
            i += 1
        else:
            out.append(right[j])
            j += 1
    return out + left[i:] + right[j:]


def heap_sort(a):
    def sift(root, end):
        while (child := 2 * root + 1) < end:
            if child + 1 < end and a[child] < a[child + 1]:
                child += 1
            if a[root] >= a[child]:
                return
            a[root], a[child] = a[child], a[root]
            root = child

    for start in range(len(a) // 2 - 1, -1, -1):
        sift(start, len(a))
    for end in range(len(a) - 1, 0, -1):
        a[0], a[end] = a[end], a[0]
        sift(0, end)


def sieve(limit):
    is_prime = [False, False] + [True] * (limit - 1)
    for p in range(2, int(limit**0.5) + 1):
        if is_prime[p]:
            for multiple in range(p * p, limit + 1, p):
                is_prime[multiple] = False
    return [n for n, flag in enumerate(is_prime) if flag]


def failure_function(pattern):
    fail, k = [0] * len(pattern), 0
    for q in range(1, len(pattern)):
        while k and pattern[k] != pattern[q]:
            k = fail[k - 1]
        k += pattern[k] == pattern[q]
        fail[q] = k
    return fail


def kadane(nums):
    best = here = nums[0]
    for i, x in enumerate(nums):
        here = max(x, here + x) if i else x
        best = max(best, here)
    return best


def kruskal(n, edges):
    parent, rank, tree = list(range(n)), [0] * n, []

    def find(x):
        if parent[x] != x:
            parent[x] = find(parent[x])
        return parent[x]

    for u, v, w in sorted(edges, key=lambda e: e[2]):
        a, b = find(u), find(v)
        if a != b:
            if rank[a] < rank[b]:
                a, b = b, a
            parent[b] = a
            rank[a] += rank[a] == rank[b]
            tree.append((u, v, w))
    return tree


def bellman_ford(vertices, edges, src):
    distance = {v: float("inf") for v in vertices}
    distance[src] = 0
    for _ in range(len(vertices) - 1):
        for u, v, w in edges:
            if distance[u] + w < distance[v]:
                distance[v] = distance[u] + w
    return distance


def prim(graph, start):
    mst, visited = [], {start}
    edges = [(cost, start, to) for to, cost in graph[start]]
    heapq.heapify(edges)
    while edges:
        cost, frm, to = heapq.heappop(edges)
        if to not in visited:
            visited.add(to)
            mst.append((frm, to, cost))
            for nxt, c in graph[to]:
                if nxt not in visited:
                    heapq.heappush(edges, (c, to, nxt))
    return mst


class Graph:
    def __init__(self, pairs):
        self.graph = defaultdict(list)
        for u, v in pairs:
            self.graph[u].append(v)

    def topologicalSortUtil(self, v, visited, stack):
        visited[v] = True
        for i in self.graph[v]:
            if not visited[i]:
                self.topologicalSortUtil(i, visited, stack)
        stack.insert(0, v)

    def topologicalSort(self, V):
        visited, stack = [False] * V, []
        for i in range(V):
            if not visited[i]:
                self.topologicalSortUtil(i, visited, stack)
        return stack


def is_bipartite(graph):
    color, queue = {0: 0}, deque([0])
    while queue:
        node = queue.popleft()
        for nei in graph[node]:
            if nei not in color:
                color[nei] = 1 - color[node]
                queue.append(nei)
            elif color[nei] == color[node]:
                return False
    return True


def nx_dijkstra(G, s):
    d, done = {s: 0}, set()
    while len(done) < len(d):
        u = min((v for v in d if v not in done), key=d.get)
        done.add(u)
        for v in G[u]:
            d[v] = min(d.get(v, float("inf")), d[u] + G[u][v]["weight"])
    return d


def greedy_colouring(G):
    colours = {}
    for node in sorted(G, key=G.degree, reverse=True):
        used = {colours[n] for n in G.adj[node] if n in colours}
        colours[node] = next(k for k in range(len(G)) if k not in used)
    return colours


def page_rank(links, rounds):
    rank = {page: 1 / len(links) for page in links}
    for _ in range(rounds):
        new = dict.fromkeys(links, 0.15 / len(links))
        for page, targets in links.items():
            for target in targets:
                new[target] += 0.85 * rank[page] / len(targets)
        rank = new
    return rank


def matrix_dijkstra(cost, src):
    n = len(cost)
    dist, done = [999] * n, [False] * n
    dist[src] = 0
    for _ in range(n):
        u = min((v for v in range(n) if not done[v]), key=lambda v: dist[v])
        done[u] = True
        for v in range(n):
            if cost[u][v] and dist[u] + cost[u][v] < dist[v]:
                dist[v] = dist[u] + cost[u][v]
    return dist


def components(adjacency):
    seen, groups = set(), []
    for first in adjacency:
        if first not in seen:
            group, stack = [], [first]
            while stack:
                n = stack.pop()
                if n not in seen:
                    seen.add(n)
                    group.append(n)
                    stack.extend(adjacency[n])
            groups.append(group)
    return groups


WEIGHTED = [(0, 1, 4), (0, 2, 3), (1, 2, 1), (1, 3, 2), (2, 3, 4), (3, 4, 2), (4, 5, 6)]
NETWORK = nx.Graph()
NETWORK.add_weighted_edges_from(WEIGHTED)
CABLES = {
    "A": [("B", 2), ("C", 3)],
    "B": [("A", 2), ("C", 1), ("D", 4)],
    "C": [("A", 3), ("B", 1), ("E", 5)],
    "D": [("B", 4), ("E", 1)],
    "E": [("C", 5), ("D", 1)],
}
ARCS = [("s", "t", 6), ("s", "y", 7), ("t", "x", 5), ("t", "z", -4), ("y", "x", -3), ("x", "t", -2)]
REWARDS = {(r, c): -0.04 for r in range(3) for c in range(4) if (r, c) != (1, 1)} | {(0, 3): 1, (1, 3): -1}
CALLS = [
    ("table", Solution().orangesRotting, [[2, 1, 1, 0], [1, 1, 0, 1], [0, 1, 1, 1]]),
    ("table", Solution().exist, [list("ABCE"), list("SFCS"), list("ADEE")], "ABCCED"),
    ("table", Solution().maxArea, [1, 8, 6, 2, 5, 4, 8, 3, 7]),
    ("graph", Solution().canFinish, 5, [[1, 0], [2, 1], [3, 1], [4, 3], [4, 2]]),
    ("table", Solution().rotate, [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
    ("table", Solution().solveNQueens, 4),
    ("table", lcs_memo, "stone", "longest"),
    ("table", min_path_cached, [[1, 3, 1, 2], [1, 5, 1, 9], [4, 2, 1, 1]]),
    ("table", heat_plate, 7, 5),
    ("table", life_numpy, np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], (1, 3)), 4),
    ("table", wavefront, np.array([[0, 0, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 1, 0]]), (2, 2)),
    ("table", gauss, np.array([[2, 1, -1, 8], [-3, -1, 2, -11], [-2, 1, 2, -3]])),
    ("table", hill_climb, "..#... .##.#. ....#."),
    ("table", grid_world, REWARDS, 2),
    ("table", a_star, SquareGrid(["......", ".###..", "...#..", ".#...."]), (0, 2), (5, 1)),
    ("table", paint, [list("..#.."), list(".#..."), list("...#.")], Point(1, 0), "o"),
    ("table", rat_in_maze, [[1, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1], [1, 1, 0, 1]]),
    ("table", largest_region, [[1, 1, 0, 0], [0, 1, 0, 1], [1, 0, 0, 1]]),
    ("table", two_rows, "flaws", "lawn"),
    ("table", merge_sort, [38, 27, 43, 3, 9, 82, 10]),
    ("table", heap_sort, [4, 10, 3, 5, 1, 8, 7]),
    ("table", sieve, 50),
    ("table", failure_function, "ababaca"),
    ("table", kadane, [-2, 1, -3, 4, -1, 2, 1, -5, 4]),
    ("graph", kruskal, 6, WEIGHTED),
    ("graph", bellman_ford, "stxyz", ARCS, "s"),
    ("graph", prim, CABLES, "A"),
    ("graph", Graph([(5, 2), (5, 0), (4, 0), (4, 1), (2, 3), (3, 1)]).topologicalSort, 6),
    ("graph", is_bipartite, [[1, 3], [0, 2], [1, 3], [0, 2]]),
    ("graph", nx_dijkstra, NETWORK, 0),
    ("graph", greedy_colouring, nx.petersen_graph()),
    (
        "graph",
        page_rank,
        {"home": ["about", "blog"], "about": ["home"], "blog": ["home", "shop"], "shop": ["home"]},
        2,
    ),
    ("table", matrix_dijkstra, [[0, 4, 0, 8], [4, 0, 3, 0], [0, 3, 0, 0], [8, 0, 0, 0]], 0),
    ("graph", components, {0: [1, 2], 1: [0], 2: [0], 3: [4], 4: [3], 5: []}),
]
