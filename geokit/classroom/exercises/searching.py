"""Exercises on searching. A search's mistake shows in the order in which it asks for neighbours."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product
from math import dist, inf
from numbers import Real

from geokit.classroom.checker.growth import room
from geokit.classroom.checker.mistakes import OLDEST_FIRST
from geokit.classroom.checker.model import (
    NO_WORK,
    Case,
    Challenge,
    Exercise,
    Fault,
    Function,
    Growth,
    Hint,
    Test,
    Trial,
    Trials,
    as_pair,
    behaves_like,
    cell_set,
    either,
    every_failure,
    failures,
    of_kind,
    only_on,
    whenever_wrong,
)
from geokit.classroom.exercises.paths import (
    as_path,
    cost_of,
    diagonal_cases,
    expands_too_often,
    judge_path,
    plain_cases,
    terrain_cases,
    walk_fault,
    winding_corridor,
)
from geokit.core.api.solve import solve
from geokit.core.arguments import Cell
from geokit.maze import search
from geokit.maze.grid import Maze
from geokit.maze.heuristics import Heuristic, chebyshev, manhattan, zero

ESTIMATES: list[Heuristic] = [manhattan, dist, chebyshev, lambda a, b: dist(a, b) ** 2]


def mended_by(mend: Function) -> Test:
    """Would this change to each wrong path make it right?"""
    return whenever_wrong(
        lambda path, maze, start, goal: (
            start == goal or not judge_path(mend(path, start, goal), maze, start, goal)
        )
    )


def goes_deep_first(trials: Trials) -> bool:
    """After a cell with unseen neighbours, it always turns to a neighbour, and so ends up on long paths."""
    if not of_kind("long")(trials):
        return False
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


def marks_late(trial: Trial) -> bool:
    """It goes outward in order, as it should, but through the same cells again and again."""
    steps = search.distances(*trial.case[:2])
    order = [steps[cell] for cell in trial.expanded]
    return trial.kind in ("repeats", "endless") and len(order) > len(steps) and order == sorted(order)


def ignores_cost(trials: Trials) -> bool:
    fewest = (len(trial.answer) == len(search.bfs(*trial.case)) for trial in trials)
    return of_kind("long")(trials) and all(fewest)


def stops_on_sight(trials: Trials) -> bool:
    """It always stops at the first cell expanded beside the goal, and takes the best way to that cell."""
    for trial in trials:
        (maze, start, goal), path = trial.case, trial.answer
        beside = [cell for cell in trial.expanded if goal in maze.neighbors(cell)]
        if len(path) > 1 and not beside == trial.expanded[-1:] == [path[-2]]:
            return False
        if (
            trial.fault
            and cost_of(maze, path[:-1]) > cost_of(maze, search.dijkstra(maze, start, path[-2])) + 1e-9
        ):
            return False
    return of_kind("long")(trials)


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


def steers(
    fits: Callable[[float, float], bool], relaxing: tuple[bool, ...], estimates: list[Heuristic]
) -> Test:
    def explains(trials: Trials) -> bool:
        ranges = (weights_that_fit(trials, *way) for way in product(estimates, relaxing))
        told = sum(len(trial.expanded) for trial in trials) > 100 and of_kind("long")(trials)
        return told and any(low <= high and fits(low, high) for low, high in ranges)

    return explains


def never_relaxes(trials: Trials) -> bool:
    """Its order is sound, but each cell on a path is reached from whichever neighbour was expanded first."""
    for trial in failures(trials):
        for previous, cell in pairwise(trial.answer):
            around = trial.case[0].neighbors(cell)
            if next((look for look in trial.expanded if look in around), None) != previous:
                return False
    return steers(lambda low, high: low <= 1, (False,), [zero, *ESTIMATES[:3]])(trials)


def cost_with_estimate(maze: Maze, goal: Cell, a: Cell, b: Cell) -> float:
    return maze.cost(a, b) + manhattan(b, goal)


def piles_up_estimates(trials: Trials) -> bool:
    """Each of its paths would be the best, if every step also cost the estimate from where it lands."""
    for trial in trials:
        maze, start, goal = trial.case
        loaded = maze._with_method("cost", partial(cost_with_estimate, maze, goal))
        if cost_of(loaded, trial.answer) > cost_of(loaded, search.dijkstra(loaded, start, goal)) + 1e-9:
            return False
    return of_kind("long")(trials)


GIVES_UP = only_on(lambda maze, *ends: maze is winding_corridor()[0])


def mostly_returns(kind: type) -> Test:
    return lambda trials: sum(isinstance(trial.result, kind) for trial in trials) > len(trials) / 2


PATH_MISTAKES = {
    "gives_up": GIVES_UP,
    "returns_parents": mostly_returns(dict),
    "returns_length": mostly_returns(Real),
    "through_walls": of_kind("wall", "invented", "long"),
    "start_is_goal": only_on(lambda maze, start, goal: start == goal),
    "path_reversed": mended_by(lambda path, start, goal: path[::-1]),
    "path_missing_end": either(
        mended_by(lambda path, start, goal: [start, *path]),
        mended_by(lambda path, start, goal: [*path, goal]),
        mended_by(lambda path, start, goal: [start, *path, goal]),
    ),
    "broken_path": of_kind("jump", "wall", "ends", "long"),
    "no_route": fails_with_no_route,
}
COST_MISTAKES = {
    **PATH_MISTAKES,
    "cost_ignored": ignores_cost,
    "goal_tested_on_push": stops_on_sight,
    "no_relaxation": never_relaxes,
    "heuristic_alone": steers(lambda low, high: high == inf and low > 20, (True, False), ESTIMATES[:3]),
    "heuristic_too_large": either(
        steers(lambda low, high: low > 1, (True,), ESTIMATES[:3]),
        steers(lambda low, high: low > 0.1, (True,), ESTIMATES[3:]),
    ),
}


def is_cheapest_first(trial: Trial) -> bool:
    """Does it expand cells in order of their cost from the start, as Dijkstra does?"""
    cost = search.distances(*trial.case[:2])
    order = [cost.get(cell, inf) for cell in dict.fromkeys(trial.expanded)]
    return all(a <= b + 1e-9 for a, b in pairwise(order))


def astar_cases() -> Iterator[Case]:
    """None has diagonal steps, with which the lesson's estimate would be too large."""
    yield Maze.from_array([[1] * 13] * 13), (6, 6), (6, 11)
    yield from terrain_cases()


def heads_for_the_goal(trials: Trials) -> None:
    """In the open room, Dijkstra must expand all 41 cells that are nearer than the goal. A* needs five."""
    expands_too_often(trials)
    in_the_open = trials[0]
    cells, searched = len(in_the_open.case[0].cells), len(in_the_open.expanded)
    if len(set(in_the_open.expanded)) == cells:
        searched -= cells  # a first pass, to build a graph or to flood the maze, is no part of the search
    if searched >= 41 or (in_the_open.expanded and all(map(is_cheapest_first, trials))):
        text = f"It expands {len(set(in_the_open.expanded))} cells on the way to a goal that is 5 steps off."
        in_the_open.fault = Fault("blind", text, NO_WORK)


def reachable(maze: Maze, start: Cell, crystals: list[Cell]) -> set[Cell]:
    return search.flood_fill(maze, start) & set(crystals)


def brain(maze: Maze, me: Cell, player: Cell) -> Cell:
    path = search.bfs(maze, me, player)
    return path[1] if len(path) > 1 else me


def crystal_cases() -> Iterator[Case]:
    for number, (maze, start, goal) in enumerate(plain_cases()):
        yield maze, start, sorted({goal, *maze.cells[number % 3 :: 4]}) if number != 1 else []


def judge_step(cell: Cell, maze: Maze, me: Cell, player: Cell) -> Fault | None:
    steps = search.distances(maze, player)
    if not steps.get(me):
        return None if cell == me else Fault("stay", "With nowhere to go, it should stay where it is.")
    if fault := walk_fault(maze, [me, cell]):
        return fault
    return (
        None if steps[cell] < steps[me] else Fault("far", f"{cell} is not on a shortest way to the player.")
    )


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
        large_case=lambda: (*winding_corridor()[:2], [winding_corridor()[2]]),
        growth=Growth(lambda side: (*room(side)[:2], [(side - 1, side - 1)])),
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
        {**PATH_MISTAKES, "stack_as_queue": goes_deep_first, "late_marking": every_failure(marks_late)},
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
            "returns_path": lambda trials: of_kind("form")(trials) and mostly_returns(list)(trials),
            "nowhere_to_go": only_on(lambda *case: len(search.bfs(*case)) < 2),
            "as_the_crow_flies": either(
                *(whenever_wrong(partial(heads_straight, each)) for each in (manhattan, dist))
            ),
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
        COST_MISTAKES
        | {
            "out_of_order": lambda trials: of_kind("long")(trials) and not all(map(is_cheapest_first, trials))
        },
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
        {"no_estimate": of_kind("blind"), **COST_MISTAKES, "estimates_pile_up": piles_up_estimates},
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
