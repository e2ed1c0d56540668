"""A maze's copies."""

import copy

import pytest

import geokit as gk


class Priced(gk.Maze):
    def __init__(self):
        super().__init__(1, 3)
        self.price = lambda cell: 2


@pytest.mark.parametrize("copied", [gk.Maze.copy, copy.deepcopy])
def test_a_copy_keeps_a_subclass_and_its_stored_functions(copied):
    maze = Priced()
    twin = copied(maze)
    twin.carve((0, 0), (0, 1))
    assert type(twin) is Priced and twin.price((0, 0)) == 2
    assert (twin.neighbors((0, 0)), maze.neighbors((0, 0))) == ([(0, 1)], [])


def test_a_copy_that_a_search_makes_has_walls_of_its_own():
    def search(maze, start, goal):
        twin = maze.copy()
        twin.fill(goal)
        return None if twin.neighbors(start) else [start, goal]

    assert gk.solve(gk.Maze.from_text("SG"), algorithm=search).path == [(0, 0), (0, 1)]


def test_costs_and_goals_are_copies_that_are_changed_by_assigning_them():
    maze = gk.Maze.from_text("S../..G")
    maze.costs[1, 1] = 8
    maze.goals.append((0, 2))
    assert (maze.costs.max(), maze.goals) == (1, [(1, 2)])
    costs = maze.costs
    costs[1, 1] = 8
    maze.costs = costs
    maze.goals += [(0, 2)]
    assert (maze.cost((0, 1), (1, 1)), maze.goals) == (8, [(1, 2), (0, 2)])
