"""The plain generators and searches beside other libraries, and how they scale."""

import os
import random
from functools import partial
from math import isclose
from pathlib import Path
from statistics import geometric_mean

import geokit as gk
from benchmarks.timing import ask_peers, best_of_each, peak_megabytes
from geokit.core.api.generate import GENERATORS

PACKAGES = [
    "mazewright==0.2.0",
    "labyrinth-py==1.0.4",
    "mazelib==0.9.16",
    "pathfinding==1.0.23",
    "tcod==21.2.2",
]
PEERS = {"backtracker": "mazewright", "kruskal": "mazewright", "prim": "labyrinth-py", "wilson": "mazelib"}


def rooms(side, room, rng):
    """Square rooms with one door in each wall."""
    tiles = [[int(row % room > 0 and col % room > 0) for col in range(side)] for row in range(side)]
    for wall in range(room, side, room):
        for corner in range(0, side, room):
            tiles[wall][corner + rng.randrange(1, room)] = tiles[corner + rng.randrange(1, room)][wall] = 1
    return gk.Maze.from_array(tiles, wall=0)


def open_maps():
    """Each with some pairs of ends. Moving AI's maps join in if GEOKIT_CORPUS has them."""
    rng = random.Random(1)
    for name, maze in ("rooms", rooms(256, 32, rng)), ("caves", gk.generate(256, 256, "caves", 1)):
        maze.diagonal = True
        yield name, maze, [rng.sample(maze.cells, 2) for _ in range(10)]
    for name in "Berlin_0_256", "32room_000":
        file = Path(os.environ.get("GEOKIT_CORPUS", "."), "movingai", f"{name}.map")
        if file.exists():
            yield name, gk.load(file), [(s.start, s.goal) for s in rng.sample(gk.load(f"{file}.scen"), 10)]


def jump_points():
    def costs(maze, pairs, solver):
        return [gk.solve(maze, start, goal, solver).cost for start, goal in pairs]

    for name, maze, pairs in open_maps():
        jobs = [partial(costs, maze, pairs, solver) for solver in ("astar", "jump_point")]
        assert all(map(isclose, *(job() for job in jobs)))
        astar, jumping = best_of_each(jobs, 2)
        print(f"  jump_point on {name}: {jumping * 1000 / len(pairs):.0f} ms, {astar / jumping:.1f}× astar")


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
    jump_points()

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
