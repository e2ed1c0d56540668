from itertools import combinations

import networkx as nx

import geokit as gk
from geokit.maze.heuristics import manhattan
from tests.classroom.answers import right, wrong

KNOWN = {}


def steps(maze, a, b):
    if (id(maze), b) not in KNOWN:
        KNOWN[id(maze), b] = gk.distances(maze, b)
    return KNOWN[id(maze), b][a]


@wrong("crystal_estimate", "too_many_states")
def zero(maze, cell, crystals):
    return 0


def nearest(maze, cell, crystals):
    return min((steps(maze, cell, crystal) for crystal in crystals), default=0)


def farthest(maze, cell, crystals):
    return max((steps(maze, cell, crystal) for crystal in crystals), default=0)


def farthest_pair(maze, cell, crystals):
    return max((steps(maze, cell, a) + steps(maze, a, b) for a in crystals for b in crystals
                if steps(maze, cell, a) <= steps(maze, cell, b)), default=0)  # fmt: skip


@right("crystal_estimate")
def spanning_tree(maze, cell, crystals):
    joined, left, total = [cell], set(crystals), 0
    while left:
        length, crystal = min((steps(maze, a, b), b) for a in joined for b in left)
        joined.append(crystal)
        left.remove(crystal)
        total += length
    return total


@right("crystal_estimate")
def tree_and_the_way_to_it(maze, cell, crystals):
    graph = nx.Graph((a, b, {"weight": steps(maze, a, b)}) for a, b in combinations(crystals, 2))
    return nearest(maze, cell, crystals) + nx.minimum_spanning_tree(graph).size("weight")


@right("crystal_estimate")
def with_no_cache(maze, cell, crystals):
    away, total = dict.fromkeys(crystals, 999), 0
    while away:
        table = gk.distances(maze, cell)
        away = {crystal: min(away[crystal], table[crystal]) for crystal in away}
        cell = min(away, key=away.get)
        total += away.pop(cell)
    return total


@wrong("crystal_estimate", "estimate_too_large")
def sum_of_distances(maze, cell, crystals):
    return sum(manhattan(cell, crystal) for crystal in crystals)


wrong("crystal_estimate", "none_left")(lambda maze, cell, left: max(manhattan(cell, each) for each in left))
