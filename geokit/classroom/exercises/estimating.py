"""The exercise on an estimate for collecting every crystal. It is marked by the states that it saves A*."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from itertools import combinations, count
from math import inf
from typing import Any

from geokit.classroom.checker.model import (
    NO_WORK,
    Case,
    Exercise,
    Fault,
    League,
    Trial,
    every_failure,
    failures,
    of_kind,
)
from geokit.classroom.checker.trials import attempt
from geokit.core.arguments import Cell, counted
from geokit.maze.grid import Maze
from geokit.maze.search import distances

Crystals = frozenset[Cell]
State = tuple[Cell, Crystals]  # where the player stands, and the crystals still to collect

# Every state of these is tried. In a corridor and round a fork, a sum of distances counts some steps twice.
SMALL_MAZES = ["G.G.G", "G#G/.../#G#", "GG/GG", "G.G/.#./..G", ".G../G#G./...G"]
SEARCHED_MAZE = ".G.#G..../.#.#.#.#./.#.GG#.#./.###.#.G./...#S###./.#G#...G./.#...#G#."
SCORE_STEPS = {2400: 0.4, 1200: 0.6, 400: 0.8, 100: 1}  # the score for expanding at most so many states
CALLS_IN_A_SEARCH = 40  # the whole search may take the steps that so many single calls are allowed


def states() -> Iterator[Case]:
    for maze in map(Maze.from_text, SMALL_MAZES):
        for size in range(len(maze.goals) + 1):
            for crystals in map(frozenset, combinations(maze.goals, size)):
                yield from ((maze, cell, crystals) for cell in maze.cells if cell not in crystals)


def tour_lengths(maze: Maze, crystals: Crystals) -> Callable[[Cell, Crystals], float]:
    """A function that gives the steps really needed, from any cell and for any of these crystals."""
    steps_to = {crystal: distances(maze, crystal) for crystal in crystals}

    @cache
    def needed(cell: Cell, left: Crystals) -> float:
        return min((steps_to[first][cell] + needed(first, left - {first}) for first in left), default=0)

    return needed


def steps_needed(maze: Maze, cell: Cell, crystals: Crystals) -> float:
    return tour_lengths(maze, crystals)(cell, crystals)


def judge_estimate(estimate: float, maze: Maze, cell: Cell, crystals: Crystals) -> Fault | None:
    needed = steps_needed(maze, cell, crystals)
    if estimate <= needed + 1e-9:
        return None
    return Fault("large", f"It gives {estimate:g}, but it takes only {counted(int(needed), 'step')}.")


def states_expanded(estimate: Callable[..., float], maze: Maze, guesses: dict[State, float]) -> int:
    """Run A* over states, and note each estimate in `guesses`. On a tie, the lower estimate goes first."""
    first = maze.start, frozenset(maze.goals)
    frontier: list[tuple[float, float, int, int, State]] = [(0, 0, 0, 0, first)]
    cost_so_far, ticket, expanded = {first: 0}, count(), 0
    while True:
        *_, cost, (cell, crystals) = heappop(frontier)
        if not crystals:
            return expanded
        if cost == cost_so_far[cell, crystals]:
            expanded += 1
            for near in maze.neighbors(cell):
                state = near, crystals - {near}
                if cost + 1 < cost_so_far.get(state, inf):
                    cost_so_far[state] = cost + 1
                    guesses[state] = inf  # which stays, to mark this state, if the estimate raises an error
                    guesses[state] = to_go = max(float(estimate(maze, *state)), 0)
                    heappush(frontier, (cost + 1 + to_go, to_go, next(ticket), cost + 1, state))


def search_with(trials: list[Trial]) -> float | None:
    """The states that A* expands with this estimate. A fault that the search meets is added to the trials."""
    last, maze = trials[-1], Maze.from_text(SEARCHED_MAZE)
    guesses: dict[State, float] = {}
    search = attempt(
        replace(last.exercise, judge=lambda *anything: None),
        lambda copy: states_expanded(last.function, copy, guesses),
        (maze,),
        CALLS_IN_A_SEARCH,
    )
    needed = tour_lengths(maze, frozenset(maze.goals))
    too_large = [state for state, guess in guesses.items() if not guess <= needed(*state) + 1e-9]
    trials += [attempt(last.exercise, last.function, (maze, *state)) for state in too_large[:20]]
    if failures(trials):
        return None
    if search.kind == "endless":
        last.fault = Fault("effort", "A search with it takes too long. Work out each distance once.", NO_WORK)
        return None
    if too_large:
        last.fault = Fault(
            "effort", "It is right when called once, but goes wrong in the course of a search."
        )
        return None
    expanded: int = search.result
    score = max((score for most, score in SCORE_STEPS.items() if expanded <= most), default=NO_WORK)
    if score < 1:
        aim = max(most for most in SCORE_STEPS if most < expanded)
        earned = f"A* expands {expanded:,} states with it, which scores {score}."
        step = f"At most {aim:,} would score {SCORE_STEPS[aim]}."
        last.fault = Fault("states", f"It is never too large. {earned} {step}", score)
    return expanded


def as_number(value: Any) -> float:
    return float(+value)  # the sign refuses text, which float would read


EXERCISES = [
    Exercise(
        "crystal_estimate",
        "crystal_estimate(maze, cell, crystals) -> a number of steps",
        states,
        steps_needed,
        [
            "Make the problem easier, and solve that exactly. What if only one of the crystals had to be fetched?",
            "Any tour joins up the cell and all the crystals. What is the cheapest way to join them up?",
        ],
        {
            "too_many_states": of_kind("states"),
            "none_left": every_failure(lambda trial: trial.kind != "effort" and not trial.case[2]),
            "estimate_too_large": of_kind("large"),
        },
        as_number,
        judge_estimate,
        overall=search_with,
        league=League("states expanded", lower_is_better=True),
        forbid=["gk.tour"],
        shrinks=False,
    )
]
