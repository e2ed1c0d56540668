"""Exercises on searching. A search's mistake shows in the order in which it asks for neighbours."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from math import dist, inf
from numbers import Real

from geokit.classroom.checker.growth import room
from geokit.classroom.checker.mistakes import OLDEST_FIRST
from geokit.classroom.checker.model import (
    NO_WORK,
    Case,
    Cases,
    Cells,
    Challenge,
    Exercise,
    Fault,
    Growth,
    Hint,
    Test,
    Trial,
    Trials,
    as_pair,
    cell_set,
    failures,
)
from geokit.classroom.checker.patterns import (
    all_of,
    behaves_like,
    but_not,
    either,
    every_call,
    every_failure,
    of_kind,
    only_on,
    would_pass,
)
from geokit.classroom.exercises.paths import (
    as_path,
    by_looks,
    diagonal_cases,
    expands_too_often,
    judge_path,
    judge_steps,
    plain_cases,
    terrain_cases,
    winding_corridor,
)
from geokit.core.api.solve import solve
from geokit.core.arguments import Cell
from geokit.maze import search
from geokit.maze.grid import Maze
from geokit.maze.heuristics import Heuristic, chebyshev, manhattan, zero

ESTIMATES: list[Heuristic] = [manhattan, dist, chebyshev]


def path_mended_by(mend: Callable[..., Cells]) -> Test:
    """Would this change to each wrong path make it right?"""

    def is_mended(trial: Trial) -> bool:
        _, start, goal = trial.case
        return not trial.error and (
            start == goal or would_pass(trial, result=mend(trial.answer, start, goal))
        )

    return every_failure(is_mended)


def with_both_ends(path: Cells, start: Cell, goal: Cell) -> Cells:
    if start not in path:
        path = [start, *path]
    return path if goal in path else [*path, goal]


def too_long(*tests: Test) -> Test:
    """Its only fault is that some paths are not the best, and it passes these tests."""
    return all_of(of_kind("long"), *tests)


def goes_deep_first(trials: Trials) -> bool:
    """After a cell with unseen neighbours, it always turns to a neighbour."""
    dives = []
    for trial in trials:
        maze, start, _ = trial.case
        seen = {start}
        for cell, following in pairwise(dict.fromkeys(trial.expanded)):
            around = set(maze.neighbors(cell))
            if around - seen:
                dives.append(following in around)
            seen |= around
    return len(dives) > 20 and all(dives)


def goes_outward(trial: Trial, cells: Iterable[Cell]) -> bool:
    """Are these cells in order of their cost from the start?"""
    cost = search.distances(*trial.case[:2])
    return all(a <= b + 1e-9 for a, b in pairwise(cost.get(cell, inf) for cell in cells))


def marks_late(trial: Trial) -> bool:
    """It goes outward in order, as it should, but through the same cells again and again."""
    return (
        trial.kind in ("repeats", "endless")
        and len(trial.expanded) > len(trial.case[0].cells)
        and goes_outward(trial, trial.expanded)
    )


def ignores_cost(trial: Trial) -> bool:
    return len(trial.answer) == len(search.bfs(*trial.case))


def stops_on_sight(trial: Trial) -> bool:
    """It stops at the first cell expanded beside the goal, and takes the best way to that cell."""
    (maze, start, goal), way = trial.case, trial.answer[:-1]
    if not way:
        return True
    beside = [cell for cell in trial.expanded if goal in maze.neighbors(cell)]
    stops_there = beside == trial.expanded[-1:] == way[-1:]
    return stops_there and would_pass(trial, result=way, case=(maze, start, way[-1]))


def fails_with_no_route(trials: Trials) -> bool:
    """Not only on the largest such maze, where its size may be the cause."""
    return len(failures(trials)) > 1 and not any(search.bfs(*trial.case) for trial in failures(trials))


def weights_that_fit(trials: Trials, estimate: Heuristic, relaxes: bool) -> tuple[float, float]:
    """The range of w for which every cell expanded had the least `cost so far + w × estimate` in the frontier."""
    low, high = 0.0, inf
    for trial in trials:
        maze, start, goal = trial.case
        cost, frontier = {start: 0.0}, {start}
        for cell in trial.expanded:
            if cell not in frontier:
                break  # from a second expansion on, searches differ too much to follow
            frontier.remove(cell)
            for other in frontier:
                dearer, nearer = cost[cell] - cost[other], estimate(other, goal) - estimate(cell, goal)
                if nearer > 1e-9:
                    low = max(low, dearer / nearer)
                elif nearer < -1e-9:
                    high = min(high, dearer / nearer)
                elif dearer > 1e-9 and (high < inf or estimate is zero):
                    high = -1
            for near in maze.neighbors(cell):
                if near not in cost or (relaxes and near in frontier):
                    cost[near] = min(cost.get(near, inf), cost[cell] + maze.cost(cell, near))
                    frontier.add(near)
    return low - 1e-9, high + 1e-9


def steers(estimates: list[Heuristic], fits: Callable[[float, float], bool], relaxes: bool = True) -> Test:
    """It goes by the cost so far, plus one of these estimates times a weight, and the range of weights `fits`."""

    def explains(trials: Trials) -> bool:
        ranges = (weights_that_fit(trials, estimate, relaxes) for estimate in estimates)
        is_telling = sum(len(trial.expanded) for trial in trials) > 100
        return is_telling and any(low <= high and fits(low, high) for low, high in ranges)

    return too_long(explains)


def keeps_the_first_way(trial: Trial) -> bool:
    """Each cell on its path is reached from whichever neighbour was expanded first."""
    maze = trial.case[0]
    return all(
        previous == next(look for look in trial.expanded if look in maze.neighbors(cell))
        for previous, cell in pairwise(trial.answer)
    )


def piles_up_estimates(trial: Trial) -> bool:
    """Its path would be the best, if every step also cost the estimate from where it lands."""
    maze, start, goal = trial.case
    loaded = maze._with_method("cost", lambda a, b: maze.cost(a, b) + manhattan(b, goal))
    return would_pass(trial, case=(loaded, start, goal))


GIVES_UP = only_on(lambda maze, *ends: maze is winding_corridor()[0])


def mostly_returns(kind: type) -> Test:
    return lambda trials: sum(isinstance(trial.result, kind) for trial in trials) > len(trials) / 2


PATH_MISTAKES = {
    "gives_up": GIVES_UP,
    "returns_parents": mostly_returns(dict),
    "returns_length": mostly_returns(Real),
    "through_walls": of_kind("wall", "invented", "long"),
    "start_is_goal": only_on(lambda maze, start, goal: start == goal),
    "path_reversed": path_mended_by(lambda path, *ends: path[::-1]),
    "path_missing_end": all_of(of_kind("ends", "none"), path_mended_by(with_both_ends)),
    "broken_path": of_kind("jump", "wall", "ends", "long"),
    "no_route": fails_with_no_route,
}


COST_MISTAKES = {
    **PATH_MISTAKES,
    "cost_ignored": too_long(every_call(ignores_cost)),
    "goal_tested_on_push": too_long(every_call(stops_on_sight)),
    "no_relaxation": all_of(
        every_failure(keeps_the_first_way),
        steers([zero, *ESTIMATES], lambda low, high: low <= 1, relaxes=False),
    ),
    "heuristic_alone": steers(ESTIMATES, lambda low, high: low > 20 and high == inf),
    "heuristic_too_large": either(
        steers(ESTIMATES, lambda low, high: low > 1),
        steers([lambda a, b: dist(a, b) ** 2], lambda low, high: low > 0.1),
    ),
}


def is_cheapest_first(trial: Trial) -> bool:
    """Does it expand cells in order of their cost from the start, as Dijkstra does?"""
    return goes_outward(trial, dict.fromkeys(trial.expanded))


def astar_cases() -> Cases:
    """None has diagonal steps, with which the lesson's estimate would be too large."""
    yield Maze.from_array([[1] * 13] * 13), (6, 6), (6, 11)
    yield from terrain_cases()


def heads_for_the_goal(trials: Trials) -> None:
    """In the open room, Dijkstra must expand all 41 cells that are nearer than the goal. A* needs five."""
    expands_too_often(trials)
    in_the_open = next(trial for trial in trials if trial.case is trial.exercise.inputs[0])
    searched, different = len(in_the_open.expanded), len(set(in_the_open.expanded))
    if different == 13 * 13:
        searched -= different  # a first pass, to build a graph or to flood the maze, is no part of the search
    if searched >= 41 or (different and all(map(is_cheapest_first, trials))):
        text = f"It expands {different} cells on the way to a goal that is 5 steps off."
        in_the_open.fault = Fault("no_estimate", text, NO_WORK)


def reachable(maze: Maze, start: Cell, crystals: Cells) -> set[Cell]:
    return search.flood_fill(maze, start) & set(crystals)


def brain(maze: Maze, me: Cell, player: Cell) -> Cell:
    path = search.bfs(maze, me, player)
    return path[1] if len(path) > 1 else me


def with_a_crystal(maze: Maze, start: Cell, goal: Cell) -> Case:
    return maze, start, [goal]


def crystal_cases() -> Cases:
    for number, (maze, start, goal) in enumerate(plain_cases()):
        yield maze, start, sorted({goal, *maze.cells[number % 3 :: 4]}) if number != 1 else []


def judge_step(cell: Cell, maze: Maze, me: Cell, player: Cell) -> None:
    steps = search.distances(maze, player)
    if steps.get(me):
        judge_steps(maze, [me, cell])
        if steps[cell] >= steps[me]:
            raise Fault("far", f"{cell} is not on a shortest way to the player.")
    elif cell != me:
        raise Fault("stay", "With nowhere to go, it should stay where it is.")


def heads_straight(estimate: Heuristic, step: Cell, maze: Maze, me: Cell, player: Cell) -> bool:
    options = maze.neighbors(me)
    return step in [me, *options] and all(
        estimate(step, player) <= estimate(other, player) for other in options
    )


def fools_greedy(maze: Maze) -> str:
    greedy, best = (solve(maze, algorithm=name).cost for name in ("greedy", "astar"))
    if maze.costs.max() > 1:
        return "Greedy search never looks at costs, so terrain is too easy. Fool it with walls alone."
    if best == inf:
        return "No way leads from the start to the goal."
    return "" if greedy > best else f"Greedy search finds a best path here, of {best:g} steps."


BORROWED = ["gk.solve", "gk.distances", "gk.flood_fill", "gk.tour", "networkx"]
path_finder = partial(
    Exercise,
    tidy=as_path,
    judge=judge_path,
    overall=expands_too_often,
    large_case=winding_corridor,
    forbid=BORROWED,
    growth=Growth(room),
)

EXERCISES = [
    Exercise(
        "reachable",
        "reachable(maze, start, crystals) -> a set of cells",
        crystal_cases,
        reachable,
        [
            "Find every cell that can be reached, and think of crystals only afterwards.",
            "What stops you going in circles?",
        ],
        {
            "gives_up": GIVES_UP,
            "every_cell": behaves_like(lambda maze, start, crystals: search.flood_fill(maze, start)),
            "through_walls": behaves_like(lambda maze, start, crystals: crystals),
            "one_step_only": behaves_like(
                lambda maze, start, crystals: {start, *maze.neighbors(start)} & {*crystals}
            ),
        },
        cell_set,
        forbid=BORROWED,
        large_case=lambda: with_a_crystal(*winding_corridor()),
        growth=Growth(lambda side: with_a_crystal(*room(side))),
    ),
    path_finder(
        "bfs",
        "bfs(maze, start, goal) -> a list of cells, or None",
        plain_cases,
        search.bfs,
        [
            OLDEST_FIRST,
            "A cell should join the frontier once. When do you note that it has?",
            "If each cell knows the one that it was reached from, you can walk back from the goal.",
        ],
        {
            **PATH_MISTAKES,
            "stack_as_queue": too_long(goes_deep_first),
            "late_marking": every_failure(marks_late),
        },
    ),
    Exercise(
        "brain",
        "brain(maze, me, player) -> the next cell",
        plain_cases,
        brain,
        [
            Hint("You have a function that finds the whole way.", unless=r"bfs\("),
            "How long is the path when there is nowhere to go?",
        ],
        {
            "returns_path": all_of(of_kind("form"), mostly_returns(list)),
            "nowhere_to_go": only_on(lambda *case: len(search.bfs(*case)) < 2),
            "as_the_crow_flies": by_looks(heads_straight),
        },
        as_pair,
        judge_step,
    ),
    path_finder(
        "dijkstra",
        "dijkstra(maze, start, goal) -> a list of cells, or None",
        diagonal_cases,
        search.dijkstra,
        [
            Hint("Start from BFS. What should decide which cell goes next?", unless=r"heappop|min\(|sort"),
            "Keep the cheapest cost found for each cell. What if you find a cheaper one?",
            "When is a cell's cost certain: as it joins the frontier, or as it leaves?",
        ],
        COST_MISTAKES | {"out_of_order": too_long(but_not(every_call(is_cheapest_first)))},
    ),
    path_finder(
        "astar",
        "astar(maze, start, goal) -> a list of cells, or None",
        astar_cases,
        search.astar,
        [
            Hint("Start from Dijkstra. Only the priority changes.", unless=r"heappop|min\(|sort"),
            "The priority is a guess at the whole trip. Which part is known, and which is estimated?",
            "Can your estimate ever be more than the true cost?",
        ],
        COST_MISTAKES | {"estimates_pile_up": too_long(every_call(piles_up_estimates))},
        overall=heads_for_the_goal,
    ),
    Challenge(
        "fool_greedy",
        Maze,
        fools_greedy,
        lambda maze: bool((maze.to_array() != 1).any()),
        ["Greedy takes any step that looks nearer.", "Offer a way that starts well and then winds."],
    ),
]
