"""Right answers in plain, varied styles. Each is whole in itself, so that slips can be put into it."""

import heapq
import math
from collections import defaultdict, deque

import geokit as gk
from tests.classroom.answers import right


@right("neighbors")
def neighbors_by_four_tests(cell, shape):
    row, col = cell
    found = []
    if row > 0:
        found.append((row - 1, col))
    if row < shape[0] - 1:
        found.append((row + 1, col))
    if col > 0:
        found.append((row, col - 1))
    if col < shape[1] - 1:
        found.append((row, col + 1))
    return found


@right("is_adjacent")
def adjacent_by_cases(a, b):
    if a[0] == b[0]:
        return abs(a[1] - b[1]) == 1
    if a[1] == b[1]:
        return abs(a[0] - b[0]) == 1
    return False


@right("runs")
def runs_by_two_pointers(line):
    found = set()
    start = 0
    while start < len(line):
        stop = start
        while stop < len(line) and line[stop] == line[start]:
            stop += 1
        if line[start] != 0 and stop - start >= 3:
            found |= set(range(start, stop))
        start = stop
    return found


@right("transpose")
def transpose_by_loops(rows):
    columns = []
    for c in range(len(rows[0])):
        column = []
        for r in range(len(rows)):
            column.append(rows[r][c])
        columns.append(column)
    return columns


@right("find_matches")
def matches_by_triples(board):
    height, width = board.shape
    found = set()
    for r in range(height):
        for c in range(width):
            if board[r, c] == 0:
                continue
            if c + 2 < width and board[r, c] == board[r, c + 1] == board[r, c + 2]:
                found.update([(r, c), (r, c + 1), (r, c + 2)])
            if r + 2 < height and board[r, c] == board[r + 1, c] == board[r + 2, c]:
                found.update([(r, c), (r + 1, c), (r + 2, c)])
    return found


@right("fall")
def fall_by_a_write_pointer(board):
    rows = [list(row) for row in board]
    for col in range(len(rows[0])):
        write = len(rows) - 1
        for read in range(len(rows) - 1, -1, -1):
            if rows[read][col] != 0:
                tile = rows[read][col]
                rows[read][col] = 0
                rows[write][col] = tile
                write -= 1
    return rows


@right("settle")
def settle_until_still(board):
    while True:
        matches = gk.find_matches(board)
        if not matches:
            break
        rows = [list(row) for row in board]
        for row, col in matches:
            rows[row][col] = 0
        board = gk.Board(rows)
        board = gk.fall(board)
    return board


@right("share_past")
def share_by_counting(depths, limit):
    count = 0
    for depth in depths:
        if depth > limit:
            count += 1
    return count / len(depths)


@right("unproject")
def unproject_in_steps(point, width, height):
    across = point[0] / (width / 2)
    down = point[1] / (height / 2)
    row = math.floor((down - across) / 2 + 0.5)
    col = math.floor((down + across) / 2 + 0.5)
    return row, col


@right("shade")
def shade_part_by_part(colour, light):
    parts = []
    for part in colour:
        value = int(part * light)
        if value > 255:
            value = 255
        parts.append(value)
    return tuple(parts)


@right("same_set")
def same_set_by_climbing(parent, a, b):
    while parent[a] != a:
        a = parent[a]
    while parent[b] != b:
        b = parent[b]
    return a == b


@right("kruskal")
def kruskal_by_labels(maze, rng):
    label = {cell: number for number, cell in enumerate(maze.cells)}
    walls = [(a, b) for a in maze.cells for b in maze.adjacent(a) if a < b]
    rng.shuffle(walls)
    for a, b in walls:
        old, new = label[a], label[b]
        if old != new:
            maze.carve(a, b)
            for cell in label:
                if label[cell] == old:
                    label[cell] = new


@right("erase_loops")
def erase_by_slicing(walk):
    path = []
    for cell in walk:
        if cell in path:
            path = path[: path.index(cell) + 1]
        else:
            path.append(cell)
    return path


@right("reachable")
def reachable_by_recursion(maze, start, crystals):
    seen = set()

    def visit(cell):
        seen.add(cell)
        for near in maze.neighbors(cell):
            if near not in seen:
                visit(near)

    visit(start)
    return {crystal for crystal in crystals if crystal in seen}


@right("bfs")
def bfs_by_layers(maze, start, goal):
    paths = {start: [start]}
    layer = [start]
    while layer and goal not in paths:
        following = []
        for cell in layer:
            for near in maze.neighbors(cell):
                if near not in paths:
                    paths[near] = [*paths[cell], near]
                    following.append(near)
        layer = following
    return paths.get(goal)


@right("dijkstra")
def dijkstra_with_paths(maze, start, goal):
    heap = [(0, [start])]
    done = set()
    while heap:
        cost, path = heapq.heappop(heap)
        cell = path[-1]
        if cell == goal:
            return path
        if cell in done:
            continue
        done.add(cell)
        for near in maze.neighbors(cell):
            heapq.heappush(heap, (cost + maze.cost(cell, near), [*path, near]))
    return None


@right("astar")
def astar_on_a_graph_built_first(maze, start, goal):
    graph = {a: {b: maze.cost(a, b) for b in maze.neighbors(a)} for a in maze.cells}
    heap = [(0, 0, [start])]
    best = {start: 0}
    while heap:
        _, cost, path = heapq.heappop(heap)
        if path[-1] == goal:
            return path
        for near, step in graph[path[-1]].items():
            if cost + step < best.get(near, math.inf):
                best[near] = cost + step
                heapq.heappush(heap, (cost + step + math.dist(near, goal), cost + step, [*path, near]))
    return None


@right("count_paths")
def count_by_pushing_forward(grid):
    rows, cols = len(grid), len(grid[0])
    ways = defaultdict(int)
    ways[0, 0] = 1
    for r in range(rows):
        for c in range(cols):
            if grid[r][c] == 1:
                ways[r, c] = 0
            ways[r + 1, c] += ways[r, c]
            ways[r, c + 1] += ways[r, c]
    return ways[rows - 1, cols - 1]


@right("cheapest_path")
def cheapest_with_the_rim_first(grid):
    rows, cols = len(grid), len(grid[0])
    best = [[0] * cols for _ in range(rows)]
    best[0][0] = grid[0][0]
    for c in range(1, cols):
        best[0][c] = best[0][c - 1] + grid[0][c]
    for r in range(1, rows):
        best[r][0] = best[r - 1][0] + grid[r][0]
        for c in range(1, cols):
            best[r][c] = min(best[r - 1][c], best[r][c - 1]) + grid[r][c]
    return best[-1][-1]


@right("edit_distance")
def edit_distance_with_a_memo(a, b):
    memo = {}

    def distance(i, j):
        if i == 0 or j == 0:
            return i + j
        if (i, j) not in memo:
            if a[i - 1] == b[j - 1]:
                memo[i, j] = distance(i - 1, j - 1)
            else:
                memo[i, j] = 1 + min(distance(i - 1, j), distance(i, j - 1), distance(i - 1, j - 1))
        return memo[i, j]

    return distance(len(a), len(b))


@right("hops")
def hops_with_pairs(graph, start):
    steps = {}
    queue = deque([(start, 0)])
    while queue:
        node, count = queue.popleft()
        if node not in steps:
            steps[node] = count
            for near in graph[node]:
                queue.append((near, count + 1))
    return steps


@right("components")
def components_with_a_stack(graph):
    seen = set()
    groups = []
    for first in graph:
        if first in seen:
            continue
        group = []
        stack = [first]
        seen.add(first)
        while stack:
            node = stack.pop()
            group.append(node)
            for near in graph[node]:
                if near not in seen:
                    seen.add(near)
                    stack.append(near)
        groups.append(group)
    return groups


@right("topological_order")
def order_by_peeling(graph):
    left = set(graph)
    order = []
    while left:
        free = [node for node in left if not any(node in graph[other] for other in left)]
        if len(free) == 0:
            return None
        order += free
        left -= set(free)
    return order
