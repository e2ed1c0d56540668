"""The plain generators and searches beside other libraries, and how they scale."""

from functools import partial
from statistics import geometric_mean

import geokit as gk
from benchmarks.timing import ask_peers, best_of_each, peak_megabytes
from geokit.edge.generate import GENERATORS

PACKAGES = [
    "mazewright==0.2.0",
    "labyrinth-py==1.0.4",
    "mazelib==0.9.16",
    "pathfinding==1.0.23",
    "tcod==21.2.2",
]
PEERS = {"backtracker": "mazewright", "kruskal": "mazewright", "prim": "labyrinth-py", "wilson": "mazelib"}


def main():
    tiles = gk.generate(200, 200, seed=1, loops=0.1).to_array()
    theirs, lengths = ask_peers("mazes", PACKAGES, tiles.tolist())

    def search(name):
        route = gk.solve(gk.Maze.from_array(tiles), (1, 1), (399, 399), name)
        assert [len(route.path)] == lengths

    jobs = {name: partial(gk.generate, 200, 200, name, 1) for name in ("backtracker", "kruskal", "prim")}
    jobs["wilson"] = lambda: [gk.generate(200, 200, "wilson", seed) for seed in range(3)]
    jobs |= {name: partial(search, name) for name in ("bfs", "astar")}
    ours = dict(zip(jobs, best_of_each(jobs.values(), 5), strict=True))
    ours["wilson"] /= 3
    for name, seconds in ours.items():
        print(
            f"  {name}: {seconds * 1000:.0f} ms, {theirs[name] / seconds:.1f}× {PEERS.get(name, 'pathfinding')}"
        )
    print(f"  geometric mean: {geometric_mean(theirs[name] / ours[name] for name in ours):.1f}×")
    print(f"  astar takes {ours['astar'] / theirs['tcod']:.1f}× as long as tcod")

    sides = 100, 316
    for name in GENERATORS:
        if name not in ("wilson", "aldous_broder"):
            small, large = best_of_each([partial(gk.generate, side, side, name, 1) for side in sides])
            print(f"  {name}, ten times the cells: {large / small:.1f}× the time")
    for name in "bfs", "astar":
        routes = [
            partial(gk.solve, gk.generate(side, side, seed=1, loops=0.1), algorithm=name) for side in sides
        ]
        small, large = (
            time / route().expanded for time, route in zip(best_of_each(routes), routes, strict=True)
        )
        print(f"  {name}, ten times the cells expanded: {10 * large / small:.1f}× the time")
    print(
        f"  1,000×1,000 backtracker: {peak_megabytes('import geokit; geokit.generate(1000, 1000, seed=1)'):.0f} MB"
    )
