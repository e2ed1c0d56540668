"""Exercises on searching. A search's mistake shows in the order in which it asks for neighbours."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product
from math import dist, inf
from numbers import Real

from geokit.classroom.checker.growth import room
from geokit.classroom.checker.model import (
    Case,
    Challenge,
    Exercise,
    Fault,
    Growth,
    Test,
    Trial,
    as_pair,
    behaves_like,
    cell_set,
    every_failure,
    failures,
    of_kind,
)
from geokit.classroom.exercises.paths import (
    as_path,
    cost_of,
    expands_too_often,
    judge_path,
    plain_cases,
    terrain_cases,
    walk_fault,
)
from geokit.core.api.solve import solve
from geokit.core.arguments import Cell
from geokit.maze import search
from geokit.maze.grid import Maze
from geokit.maze.heuristics import Heuristic, chebyshev, manhattan, zero

ESTIMATES: list[Heuristic] = [manhattan, dist, chebyshev, lambda a, b: dist(a, b) ** 2]


def mended_by(*mends: Callable[[list[Cell], Cell, Cell], list[Cell]]) -> Test:
    """Would one of these changes to each wrong path make it right?"""

    def explains(trials: list[Trial]) -> bool:
        wrong = [trial for trial in failures(trials) if trial.case[1] != trial.case[2]]
        return bool(wrong) and any(
            all(not t.error and not judge_path(mend(t.answer, *t.case[1:]), *t.case) for t in wrong)
            for mend in mends
        )

    return explains


def goes_deep_first(trials: list[Trial]) -> bool:
    """After a cell with unseen neighbours, it always turns to a neighbour, and so ends up on long paths."""
    if not of_kind("long")(trials):
        return False
    dives = []
    for trial in trials:
        maze, start, _ = trial.case
        seen = {start}
        for cell, following in pairwise(dict.fromkeys(trial.looks)):
            around = set(maze.neighbors(cell))
            dives += [following in around] if around - seen else []
            seen |= around
    return len(dives) > 20 and all(dives)


def marks_late(trial: Trial) -> bool:
    """It goes outward in order, as it should, but through the same cells again and again."""
    steps = search.distances(*trial.case[:2])
    order = [steps[cell] for cell in trial.looks]
    return trial.kind in ("repeats", "endless") and len(order) > len(steps) and order == sorted(order)


def ignores_cost(trials: list[Trial]) -> bool:
    fewest = (len(trial.answer) == len(search.bfs(*trial.case)) for trial in trials)
    return of_kind("long")(trials) and all(fewest)


def stops_on_sight(trials: list[Trial]) -> bool:
    """It always stops at the first cell expanded beside the goal, and takes the best way to that cell."""
    for trial in trials:
        (maze, start, goal), path = trial.case, trial.answer
        beside = [cell for cell in trial.looks if goal in maze.neighbors(cell)]
        if len(path) > 1 and not beside == trial.looks[-1:] == [path[-2]]:
            return False
        if (
            trial.fault
            and cost_of(maze, path[:-1]) > cost_of(maze, search.dijkstra(maze, start, path[-2])) + 1e-9
        ):
            return False
    return of_kind("long")(trials)


def fails_with_no_route(trials: list[Trial]) -> bool:
    """Not only on the largest such maze, where its size may be the cause."""
    return len(failures(trials)) > 1 and not any(search.bfs(*trial.case) for trial in failures(trials))


def weights_that_fit(trials: list[Trial], estimate: Heuristic, relaxes: bool) -> tuple[float, float]:
    """The range of w for which every cell expanded had the least `cost so far + w × estimate` in the frontier."""
    low, high = 0.0, inf
    for trial in trials:
        maze, start, goal = trial.case
        cost, frontier = {start: 0.0}, {start}
        for cell in trial.looks:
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
    def explains(trials: list[Trial]) -> bool:
        ranges = (weights_that_fit(trials, *way) for way in product(estimates, relaxing))
        told = sum(len(trial.looks) for trial in trials) > 100 and of_kind("long")(trials)
        return told and any(low <= high and fits(low, high) for low, high in ranges)

    return explains


def never_relaxes(trials: list[Trial]) -> bool:
    """Its order is sound, but each cell on a path is reached from whichever neighbour was expanded first."""
    for trial in failures(trials):
        for previous, cell in pairwise(trial.answer):
            around = trial.case[0].neighbors(cell)
            if next((look for look in trial.looks if look in around), None) != previous:
                return False
    return steers(lambda low, high: low <= 1, (False,), [zero, *ESTIMATES[:3]])(trials)


def piles_up_estimates(trials: list[Trial]) -> bool:
    """Each of its paths would be the best, if every step also cost the estimate from where it lands."""
    for trial in trials:
        maze, start, goal = trial.case
        loaded = maze.copy()
        vars(loaded)["cost"] = lambda a, b, maze=maze, goal=goal: maze.cost(a, b) + manhattan(b, goal)
        if cost_of(loaded, trial.answer) > cost_of(loaded, search.dijkstra(loaded, start, goal)) + 1e-9:
            return False
    return of_kind("long")(trials)


PATH_MISTAKES = {
    "returns_parents": lambda trials: (
        all(isinstance(t.result, dict) for t in failures(trials) if t.case[1] != t.case[2])
        and any(isinstance(t.result, dict) for t in trials)
    ),
    "returns_length": lambda trials: sum(isinstance(t.result, Real) for t in trials) > len(trials) / 2,
    "through_walls": lambda trials: (
        "wall" in {t.kind for t in trials} and of_kind("wall", "invented", "long")(trials)
    ),
    "start_is_goal": every_failure(lambda trial: trial.case[1] == trial.case[2]),
    "path_reversed": mended_by(lambda path, start, goal: path[::-1]),
    "path_missing_end": mended_by(
        lambda path, start, goal: [start, *path],
        lambda path, start, goal: [*path, goal],
        lambda path, start, goal: [start, *path, goal],
    ),
    "broken_path": lambda trials: (
        "jump" in {t.kind for t in trials} and of_kind("jump", "wall", "ends", "long")(trials)
    ),
    "no_route": fails_with_no_route,
}
COST_MISTAKES = {
    **PATH_MISTAKES,
    "cost_ignored": ignores_cost,
    "goal_tested_on_push": stops_on_sight,
    "no_relaxation": never_relaxes,
    "heuristic_alone": steers(lambda low, high: high == inf and low > 20, (True, False), ESTIMATES[:3]),
    "heuristic_too_large": lambda trials: (
        steers(lambda low, high: low > 1, (True,), ESTIMATES[:3])(trials)
        or steers(lambda low, high: low > 0.1, (True,), ESTIMATES[3:])(trials)
    ),
}


def is_unguided(trials: list[Trial]) -> str:
    looked = sum(len(set(trial.looks)) for trial in trials)
    blind = sum(solve(maze, a, b, "dijkstra").expanded for maze, a, b in (trial.case for trial in trials))
    unguided = looked > 0.93 * blind
    return " But it expands about as many cells as Dijkstra, so its estimate is not helping." * unguided


def crystal_cases() -> Iterator[Case]:
    for number, (maze, start, goal) in enumerate(plain_cases()):
        yield maze, start, sorted({goal, *maze.cells[number % 3 :: 4]}) if number != 1 else []


def judge_step(cell: Cell, maze: Maze, me: Cell, player: Cell) -> str | None:
    steps = search.distances(maze, player)
    if not steps.get(me):
        return None if cell == me else Fault("stay", "With nowhere to go, it should stay where it is.")
    if fault := walk_fault(maze, [me, cell]):
        return fault
    return None if steps[cell] < steps[me] else f"{cell} is not on a shortest way to the player."


def heads_straight(trial: Trial, estimate: Heuristic) -> bool:
    maze, me, player = trial.case
    nearest = min((estimate(cell, player) for cell in maze.neighbors(me)), default=inf)
    return (
        trial.answer in (me, *maze.neighbors(me))
        and estimate(trial.answer, player) <= nearest
        and (trial.answer != me or estimate(me, player) <= nearest)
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
    Exercise, tidy=as_path, judge=judge_path, overall=expands_too_often, forbid=BORROWED, growth=Growth(room)
)


def expands_out_of_order(trials: list[Trial]) -> bool:
    def is_in_order(trial: Trial) -> bool:
        costs = [*map(search.distances(*trial.case[:2]).__getitem__, dict.fromkeys(trial.looks))]
        return costs == sorted(costs)

    return of_kind("long")(trials) and not all(map(is_in_order, failures(trials)))


EXERCISES = [
    Exercise(
        "reachable",
        "reachable(maze, start, crystals) -> a set of cells",
        crystal_cases,
        lambda maze, start, crystals: search.flood_fill(maze, start) & set(crystals),
        [
            "Find every cell that can be reached, and think of crystals only afterwards.",
            "What stops you going in circles?",
        ],
        {
            "every_cell": behaves_like(lambda maze, start, crystals: search.flood_fill(maze, start)),
            "through_walls": behaves_like(lambda maze, start, crystals: crystals),
            "one_step_only": behaves_like(
                lambda maze, start, crystals: {start, *maze.neighbors(start)} & {*crystals}
            ),
        },
        cell_set,
        forbid=BORROWED,
        growth=Growth(lambda side: (*room(side)[:2], [(side - 1, side - 1)])),
    ),
    path_finder(
        "bfs",
        "bfs(maze, start, goal) -> a list of cells, or None",
        plain_cases,
        search.bfs,
        [
            "Which waiting cell should go next: the oldest or the newest?",
            "A cell should join the frontier once. When do you note that it has?",
            "If each cell knows the one that it was reached from, you can walk back from the goal.",
        ],
        {**PATH_MISTAKES, "stack_as_queue": goes_deep_first, "late_marking": every_failure(marks_late)},
    ),
    Exercise(
        "brain",
        "brain(maze, me, player) -> the next cell",
        plain_cases,
        lambda maze, me, player: (search.bfs(maze, me, player)[1:] or [me])[0],
        [
            "You have a function that finds the whole way.",
            "How long is the path when there is nowhere to go?",
        ],
        {
            "returns_path": every_failure(
                lambda trial: trial.kind == "form" and isinstance(trial.result, list)
            ),
            "nowhere_to_go": every_failure(lambda trial: len(search.bfs(*trial.case)) < 2),
            "as_the_crow_flies": lambda trials: any(
                all(heads_straight(t, estimate) for t in failures(trials)) for estimate in (manhattan, dist)
            ),
        },
        as_pair,
        judge_step,
    ),
    path_finder(
        "dijkstra",
        "dijkstra(maze, start, goal) -> a list of cells, or None",
        terrain_cases,
        search.dijkstra,
        [
            "Start from BFS. What should decide which cell goes next?",
            "Keep the cheapest cost found for each cell. What if you find a cheaper one?",
            "When is a cell's cost certain: as it joins the frontier, or as it leaves?",
        ],
        COST_MISTAKES | {"out_of_order": expands_out_of_order},
    ),
    path_finder(
        "astar",
        "astar(maze, start, goal) -> a list of cells, or None",
        terrain_cases,
        search.astar,
        [
            "Start from Dijkstra. Only the priority changes.",
            "The priority is a guess at the whole trip. Which part is known, and which is estimated?",
            "Can your estimate ever be more than the true cost?",
        ],
        COST_MISTAKES | {"estimates_pile_up": piles_up_estimates},
        remark=is_unguided,
    ),
    Challenge(
        "fool_greedy",
        Maze,
        fools_greedy,
        lambda maze: bool((maze.to_array() != 1).any()),
        ["Greedy takes any step that looks nearer.", "Offer a way that starts well and then winds."],
    ),
]
