"""The exercise on an estimate for collecting every crystal. It is marked by the states that it saves A*."""

from collections.abc import Callable
from functools import cache, partial
from heapq import heappop, heappush
from itertools import combinations, count
from math import inf

from geokit.classroom.checker.model import NO_WORK, Cases, Exercise, Fault, Hint, League, Trials
from geokit.classroom.checker.patterns import only_on
from geokit.classroom.checker.trials import attempt, run
from geokit.core.arguments import Cell
from geokit.core.guard import Guard
from geokit.core.words import counted
from geokit.maze.grid import Maze
from geokit.maze.search import distances

Crystals = frozenset[Cell]
State = tuple[Cell, Crystals]  # where the player stands, and the crystals still to collect

# Every state of these is tried. In a corridor and round a fork, a sum of distances counts some steps twice.
SMALL_MAZES = ["G.G.G", "G#G/.../#G#", "GG/GG", "G.G/.#./..G", ".G../G#G./...G"]
SEARCHED_MAZE = ".G.#G..../.#.#.#.#./.#.GG#.#./.###.#.G./...#S###./.#G#...G./.#...#G#."
SCORE_STEPS = {2400: 0.4, 1200: 0.6, 400: 0.8, 100: 1}  # the score for expanding at most so many states
SEARCH_SECONDS = 6  # in steps, as for any guard
SEARCH_FAILED = "It is right when called once, but is too slow or goes wrong in the course of a search."


def states() -> Cases:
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


def judge_estimate(estimate: float, maze: Maze, cell: Cell, crystals: Crystals) -> None:
    needed = steps_needed(maze, cell, crystals)
    if not estimate <= needed + 1e-9:  # which also catches nan
        text = f"It gives {estimate:g}, but the best tour takes {counted(int(needed), 'step')}."
        raise Fault("estimate_too_large", text, 0)


def states_expanded(estimate: Callable[..., float], guesses: dict[State, float], maze: Maze) -> int:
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
                    guesses[state] = to_go = max(float(estimate(maze, *state)), 0) if state[1] else 0
                    heappush(frontier, (cost + 1 + to_go, to_go, next(ticket), cost + 1, state))


def search_with(trials: Trials) -> float | None:
    """The states that A* expands with this estimate. A fault that the search meets is added to the trials."""
    last, maze, guesses = trials[-1], Maze.from_text(SEARCHED_MAZE), dict[State, float]()
    search = run(
        last.exercise,
        partial(states_expanded, last.function, guesses),
        (maze,),
        Guard.allowing(SEARCH_SECONDS),
    )
    last.steps += search.steps
    needed = tour_lengths(maze, frozenset(maze.goals))
    for state, guess in guesses.items():
        if not guess <= needed(*state) + 1e-9:
            trials.append(again := attempt(last.exercise, last.function, (maze, *state)))
            again.fault = again.fault or Fault("search_failed", SEARCH_FAILED, NO_WORK)
            return None
    expanded: int = search.result
    score = max((SCORE_STEPS[most] for most in SCORE_STEPS if expanded <= most), default=NO_WORK)
    if score < 1:
        aim = max(most for most in SCORE_STEPS if most < expanded)
        text = (
            f"It is never too large. A* expands {expanded:,} states with it, which scores {score}. "
            f"At most {aim:,} would score {SCORE_STEPS[aim]}."
        )
        last.fault = Fault("too_many_states", text, score)
    return expanded


EXERCISES = [
    Exercise(
        "crystal_estimate",
        "crystal_estimate(maze, cell, crystals) -> a number of steps",
        states,
        steps_needed,
        [
            Hint(
                "Make the problem easier, and solve that. What if just one crystal had to be fetched?",
                r"max\(|min\(",
            ),
            "Any tour joins up the cell and all the crystals. What is the cheapest way to join them up?",
        ],
        {"none_left": only_on(lambda maze, cell, crystals: not crystals)},
        float,
        judge_estimate,
        overall=search_with,
        league=League("states expanded", lower_is_better=True),
        forbid=["gk.tour"],
        shrinks=False,
    )
]
