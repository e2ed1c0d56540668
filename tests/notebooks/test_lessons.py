"""What the lessons say is worked out again from their own boards, mazes and solutions."""

import re
from functools import cache
from heapq import heappop
from itertools import groupby, pairwise
from math import comb
from unittest.mock import MagicMock, patch

import geokit as gk
from tests.notebooks.solved import lesson


def test_grids():
    one = lesson(1)
    one.says(f"`board[2, 1]` is {one.board[2, 1]}", f"If you said {one.board[1, 2]},")
    one.says(f"For `(0, 3)` and `{one.board.shape}`, that is `{one.neighbors((0, 3), one.board.shape)}`")
    for row, col in (1, 2), (0, 1), (2, 2), (1, 3), (1, 1):
        answer = "yes" if one.is_adjacent((1, 1), (row, col)) else "no"
        one.says(f"| `(1, 1)` | `{row, col}` | {abs(row - 1)} | {abs(col - 1)} | {answer}")


def test_runs():
    two, start = lesson(2), 0
    [clearing, *_] = gk.cascade(two.board, refill=False).rounds
    assert (len(clearing.runs), len(clearing.cleared)) == (3, 10)
    two.says("Three runs, and ten cells")
    for kind, group in groupby(two.line):
        length = len(list(group))
        answer = "yes" if start in two.runs(two.line) else "no"
        two.says(f"| {start} | {start + length} | {length} | {kind} | {answer}")
        start += length
    rows = two.board.to_numpy()
    for name, line in ("row 1", rows[1].tolist()), ("column 2", rows[:, 2].tolist()):
        two.has_row(name, f"`{line}`", ", ".join(map(str, sorted(two.runs(line)))))


def test_cascades():
    three = lesson(3)
    rounds = gk.cascade(three.board, refill=False).rounds
    assert [sorted(each.cleared) for each in rounds] == [
        [(3, 0), (3, 1), (3, 2)],
        [(2, 2), (3, 2), (4, 2)],
        [(4, 0), (4, 1), (4, 2)],
    ]
    shapes = [
        ["cross", "square", "circle", "triangle"][each.before[min(each.cleared)] - 1] for each in rounds
    ]
    three.says("Three rounds", f"{shapes[0]}es in row 3", f"{shapes[1]}s together in column 2")
    three.says(f"a {shapes[2]} lands in the bottom row")
    for board in three.hanging, gk.fall(three.hanging):
        three.says(f"| `{[row[0] for row in board]}` |")
    assert three.share_past([1, 3, 2, 5], 2) == 0.5
    assert len(gk.cascade(gk.Board.from_text("B/A/A/A/B/B"), refill=False).rounds) == 2


def test_bots():
    four = lesson(4)
    moves = gk.legal_moves(gk.Board.from_text(re.search(r'from_text\("""(.*?)"""', four.text, re.DOTALL)[1]))
    assert len(moves) == 2
    four.says("Only two", *(f"`{a}` with `{b}`" for a, b in moves))
    outcomes = [gk.cascade(four.choice.swapped(*move), refill=False) for move in gk.legal_moves(four.choice)]
    assert [(len(each.rounds[0].cleared), len(each.rounds)) for each in outcomes] == [(3, 1), (3, 2)]


def test_projection():
    five = lesson(5)
    five.says(*("`({:g}, {:g})`".format(*five.project(cell, 64, 32)) for cell in [(1, 1), (2, 0), (0, 2)]))
    five.has_row("in all", *map(int, five.project((1, 2), 64, 32)))
    five.has_row("bring down to 255 at the most", *five.shade((100, 201, 240), 1.1))
    assert five.unproject((32, 48), 64, 32) == five.unproject((40, 44), 64, 32) == (1, 2)
    assert five.project((0.75, 2), 64, 32) == (40, 44)
    five.says("`(40, 44)` gives row 0.75 and column 2")


def test_backtracking():
    six = lesson(6)
    stuck = gk.watch(six.wanderer, gk.Maze(7, 9), seed=2).result
    assert not all(map(stuck.neighbors, stuck.cells))

    maze = gk.Maze(2, 3)
    cell_of = dict(zip("ABCDEF", maze.cells, strict=True))
    rng = MagicMock(**{"choice.side_effect": [cell_of[letter] for letter in "BEDAFC"]})
    six.stack_backtracker(maze, rng)
    choices = [
        [letter for letter in cell_of if cell_of[letter] in call[0][0]] for call in rng.choice.call_args_list
    ]
    for stack, options in zip(["B", "B E", "B E D", "B E", "B E F"], choices[1:], strict=True):
        six.has_row(stack, ", ".join(options))


def test_union_find_and_bias():
    seven, parent = lesson(7), {cell: cell for cell in "ABCD"}
    for a, b in "AB", "CD", "AC", "BD":
        first, second = seven.root(parent, a), seven.root(parent, b)
        outcome = "leave it" if first == second else f"carve, and point {first} at {second}"
        seven.says(f"| {a}–{b} | {first} and {second} | {outcome}")
        parent[first] = second
    assert [seven.erase_loops(walk) for walk in ("ABCDB", "ABCDBE")] == [["A", "B"], ["A", "B", "E"]]
    assert len(seven.walk) - len(set(seven.walk)) == 2
    for name, said in (
        ("prim", "most, about"),
        ("kruskal", "Kruskal leaves about"),
        ("wilson", "Wilson about"),
        ("backtracker", "backtracker leaves about"),
    ):
        seven.says(f"{said} {seven.dead_end_share(gk.generate(50, 50, name, seed=7)):.0%}")


def test_breadth_first_search():
    eight = lesson(8)
    bfs, dfs = gk.race("bfs", "dfs", eight.maze).table
    eight.says(
        f"{dfs['expanded']} against {bfs['expanded']}", f"{dfs['cost']} steps, where {bfs['cost']} are"
    )

    def listed(cells):
        return " ".join(f"`{cell}`" for cell in cells) or "none"

    queue, came_from, steps = [eight.small.start], {eight.small.start: None}, gk.distances(eight.small)
    while (cell := queue.pop(0)) != eight.small.goal:
        new = [near for near in eight.small.neighbors(cell) if near not in came_from]
        came_from |= dict.fromkeys(new, cell)
        queue += new
        eight.has_row(f"`{cell}`", f"{steps[cell]:g}", listed(new), listed(queue))
    assert came_from == eight.arrows


def frontiers(nine, search, maze):
    """The frontier, in order, each time that the search is about to take from it."""
    seen = []

    def noting(frontier):
        seen.append(sorted(frontier))
        return heappop(frontier)

    with patch.object(nine, "heappop", noting):
        search(maze, maze.start, maze.goal)
    return seen


def test_dijkstra():
    nine = lesson(9)
    straight, round_it = (gk.solve(nine.swamp, algorithm=name) for name in ("bfs", nine.dijkstra))
    nine.says(
        f"Its {len(straight.path) - 1} steps cost {straight.cost}",
        f"takes {len(round_it.path) - 1} steps, and costs {round_it.cost}",
    )
    seen = frontiers(nine, nine.dijkstra, nine.ford)
    for [(cost, cell), *_], after in pairwise(seen):
        nine.has_row(f"`{cell}`", f"{cost:g}", ", ".join(f"{price:g} for `{near}`" for price, near in after))

    seen = frontiers(nine, nine.dijkstra, nine.pond)
    costs = [cost for frontier in seen for cost, cell in frontier if cell == nine.pond.goal]
    assert [round(cost, 1) for cost in dict.fromkeys(costs)] == [11.3, 9]
    nine.says("11.3, from S", "**9, from `(0, 1)`**")
    assert nine.dijkstra(nine.pond, (0, 0), (1, 1)) == [(0, 0), (0, 1), (1, 1)]


def test_astar():
    nine = lesson(9)
    ford, seen = nine.ford, frontiers(nine, nine.astar, nine.ford)
    turns = dict(
        zip(
            [frontier[0][1] for frontier in seen],
            ["first", "second", "third", "fourth", "fifth"],
            strict=True,
        )
    )
    for cell in {cell for frontier in seen for _, cell in frontier}:
        cost, estimate = gk.distances(ford)[cell], nine.manhattan(cell, ford.goal)
        row = f"| {cost:g} | {estimate} | {cost + estimate:g} | {turns.get(cell, 'never')}"
        assert re.search(rf"^\| `{re.escape(str(cell))}` \|[^|]*{re.escape(row)}", nine.text, re.MULTILINE)
        nine.says(f">{cost:g} + {estimate} = {cost + estimate:g}<")  # in the picture
    manhattan = nine.manhattan
    with patch.object(nine, "manhattan", lambda a, b: 3 * manhattan(a, b)):
        nine.says(f"stops with a path that costs {gk.solve(ford, algorithm=nine.astar).cost}")


def test_tours():
    ten = lesson(10)
    greedy, best = (gk.tour(ten.maze, method=method) for method in ("greedy", "exact"))
    ten.says(f"That tour takes {greedy.cost} steps", f"The best tour takes {best.cost} steps")
    assert [cell for cell in best.path if cell in ten.maze.goals][2:] == [(2, 5), (1, 8)]
    here, order = ten.maze.start, ten.greedy_tour(ten.maze, ten.maze.start, ten.maze.goals)
    for position, chosen in enumerate(order):
        steps = gk.distances(ten.maze, here)
        choices = ", ".join(f"{steps[cell]:g} to `{cell}`" for cell in sorted(order[position:]))
        ten.has_row(f"`{here}`", choices, f"`{chosen}`")
        here = chosen
    corridor = gk.Maze.from_text("GS.G")
    for step, cell in enumerate(ten.collect_all(corridor, corridor.start, corridor.goals)):
        ten.has_row(step, f"`{cell}`")


def test_tables():
    eleven = lesson(11)
    calls = cache(lambda n: 1 if n < 2 else 1 + calls(n - 1) + calls(n - 2))
    eleven.says(f"makes {calls(5)} calls", f"makes {calls(30):,} calls")
    assert [eleven.climb(n) for n in range(12)] == [eleven.slow_climb(n) for n in range(12)]
    assert eleven.count_paths([[0] * 20] * 20) == comb(38, 19)
    eleven.says(f"over {comb(38, 19) // 10**9} billion", f"bottom costs {eleven.cheapest_path(eleven.tolls)}")

    def table_of(function, grid):
        """Each entry is the answer for the part of the grid that ends there."""
        parts = [
            [[line[:cols] for line in grid[:rows]] for cols in range(1, len(grid[0]) + 1)]
            for rows in range(1, len(grid) + 1)
        ]
        return [" ".join(str(function(part)) for part in row) for row in parts]

    eleven.says(", then ".join(table_of(eleven.count_paths, [[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]])))
    eleven.says(" above ".join(table_of(eleven.cheapest_path, [[1, 5, 1], [2, 1, 3]])))
    for i in range(5):
        row = " | ".join(str(eleven.edit_distance("cart"[:i], "cats"[:j])) for j in range(5))
        assert f"| {'cart'[:i] or 'nothing'} | {row} |" in eleven.text.replace("**", "")


def test_graphs():
    twelve = lesson(12)
    assert max(len(twelve.rings.adjacent(cell)) for cell in twelve.rings.cells) >= 5
    for maze in twelve.rings, twelve.honeycomb:
        assert len(twelve.bfs(maze, maze.start, maze.goal)) - 1 == gk.solve(maze).cost
    twelve.says(f"`S.#G`, that is `{twelve.to_graph(gk.Maze.from_text('S.#G'))}`")
    square = {"A": "BC", "B": "AD", "C": "AD", "D": "BC", "E": ""}
    twelve.says(str(twelve.hops(square, "A")).replace("'", '"'))
    assert twelve.ladder.keys() - twelve.hops(twelve.ladder, "cold").keys() == {"maze"}

    order = twelve.topological_order(twelve.dressing)
    assert order[:3] == ["shirt", "socks", "trousers"]
    for done, node in enumerate(order[:4], 1):
        counts = {later: sum(later in twelve.dressing[each] for each in order[done:]) for later in order}
        ready = [later for later in order[done:] if counts[later] == 0]
        drops = [f"{later} to {counts[later]}" for later in twelve.dressing[node]]
        twelve.has_row(node, ", ".join(drops), ", ".join(ready))
    assert twelve.topological_order(twelve.dressing | {"coat": ["shirt"]}) is None


def test_the_player_draws_what_the_lessons_say_that_it_draws():
    six, seven, eight, nine = map(lesson, (6, 7, 8, 9))
    for run, said in (
        (gk.watch(six.backtracker, gk.Maze(2, 3), seed=2), {"call stack": "path"}),
        (gk.watch(seven.kruskal, gk.Maze(3, 3), seed=7), {"parent": "groups", "walls": "moves"}),
        (gk.watch(eight.way_back, eight.small, eight.arrows), {"came_from": "tree", "cell": "marker"}),
        (gk.watch(nine.dijkstra, nine.pond), {"cost_so_far": "heat"}),
    ):
        assert said.items() <= run.drawn.items()
