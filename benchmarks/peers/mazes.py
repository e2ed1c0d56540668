import json
import sys

import mazelib
import mazewright
import numpy as np
import tcod.path
from labyrinth.generate import PrimsGenerator
from labyrinth.maze import Maze
from mazelib.generate.Wilsons import Wilsons
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder
from pathfinding.finder.breadth_first import BreadthFirstFinder

from benchmarks.timing import best_of_each

tiles = json.load(sys.stdin)
last = len(tiles) - 2
lengths = set()


def wilson(seed):
    maze = mazelib.Maze(seed)
    maze.generator = Wilsons(200, 200)
    maze.generate()


def search(finder):
    grid = Grid(matrix=tiles)
    lengths.add(len(finder().find_path(grid.node(1, 1), grid.node(last, last), grid)[0]))


def compiled(array):
    lengths.add(len(tcod.path.AStar(array, diagonal=0).get_path(1, 1, last, last)) + 1)


array = np.array(tiles, np.int8)
jobs = {
    "backtracker": lambda: mazewright.generate(200, 200, "backtracker"),
    "kruskal": lambda: mazewright.generate(200, 200, "kruskal"),
    "prim": lambda: Maze(200, 200, PrimsGenerator()),
    "wilson": lambda: [wilson(seed) for seed in range(3)],
    "bfs": lambda: search(BreadthFirstFinder),
    "astar": lambda: search(AStarFinder),
    "tcod": lambda: compiled(array),
}
times = dict(zip(jobs, best_of_each(jobs.values(), 5), strict=True))
times["wilson"] /= 3
print(json.dumps([times, list(lengths)]))
