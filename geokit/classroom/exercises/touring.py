"""Exercises on collecting every crystal."""

from itertools import pairwise

from geokit.classroom.checker.model import Cases, Cells, Challenge, Exercise, Fault, Trials, cell_list
from geokit.classroom.checker.patterns import all_of, of_kind, whenever_wrong
from geokit.classroom.exercises.paths import as_path, by_looks, field, judge_steps
from geokit.core.api.tour import MAX_EXACT, tour
from geokit.core.arguments import Cell
from geokit.core.seeds import stream
from geokit.maze.grid import Maze
from geokit.maze.heuristics import Heuristic
from geokit.maze.search import distances, flood_fill
from geokit.maze.tours import nearest_first

CHOSEN = ["G.S..G", "G..SG...G", "G#G/.../#S#", "S.G", "G.../.#../S..G"]


def tour_cases() -> Cases:
    for maze in map(Maze.from_text, CHOSEN):
        yield maze, maze.start, maze.goals
    yield Maze.from_text("S.."), (0, 0), []
    for seed in range(28):
        maze, start, _ = field(seed, (0, 1, 1))
        cells = sorted(flood_fill(maze, start) - {start})
        stream(seed, "crystals").shuffle(cells)
        yield maze, start, cells[: 1 + seed % 4]


def judge_greedy(order: Cells, maze: Maze, start: Cell, crystals: Cells) -> None:
    if sorted(order) != sorted(crystals):
        raise Fault("cells", "It must return each crystal once, and nothing else.")
    for position, (here, chosen) in enumerate(pairwise([start, *order])):
        steps = distances(maze, here)
        nearest = min(order[position:], key=steps.__getitem__)
        if steps[nearest] < steps[chosen]:
            raise Fault("far", f"From {here} it goes to {chosen}, but {nearest} is fewer steps away.")


def judge_collecting(path: Cells, maze: Maze, start: Cell, crystals: Cells) -> None:
    if not path:
        raise Fault("none", "It found no way, but there is one.")
    judge_steps(maze, path)
    if path[0] != start or not set(crystals) <= set(path):
        raise Fault("ends", "Its path must begin at the start and pass over every crystal.")
    steps, best = len(path) - 1, tour(maze, start, crystals).cost
    if steps != best:
        raise Fault("not_shortest", f"Its path takes {steps} steps, and the best takes {best}.")


def hops_straight(estimate: Heuristic, order: Cells, maze: Maze, start: Cell, crystals: Cells) -> bool:
    hops = enumerate(pairwise([start, *order]))
    return all(estimate(a, b) <= estimate(a, c) for place, (a, b) in hops for c in order[place:])


def goes_by_the_start(order: Cells, maze: Maze, start: Cell, crystals: Cells) -> bool:
    return order == sorted(order, key=distances(maze, start).__getitem__)


def never_returns(trials: Trials) -> bool:
    """It gives up or goes the long way, and neither its search nor its paths ever come back to a cell."""
    is_simple = all(
        len(set(cells)) == len(cells) for trial in trials for cells in (trial.answer, trial.expanded)
    )
    return (
        of_kind("none", "not_shortest")(trials)
        and is_simple
        and any(len(trial.answer) > 2 for trial in trials)
    )


def fools_nearest(maze: Maze) -> str:
    if not 2 <= len(maze.goals) <= MAX_EXACT:
        return f"Mark from 2 to {MAX_EXACT} crystals, each with a G."
    best, greedy = (tour(maze, method=method) for method in ("exact", "greedy"))
    return best.note or (
        "" if greedy.cost > best.cost else f"Nearest-first finds a best tour here, of cost {best.cost:g}."
    )


EXERCISES = [
    Exercise(
        "greedy_tour",
        "greedy_tour(maze, start, crystals) -> the crystals, in the order visited",
        tour_cases,
        nearest_first,
        [
            "Nearest means fewest steps, not nearest as the crow flies.",
            "Nearest to where? That changes as you go.",
        ],
        {
            "nearest_to_start": all_of(of_kind("far"), whenever_wrong(goes_by_the_start)),
            "as_the_crow_flies": all_of(of_kind("far"), by_looks(hops_straight)),
        },
        cell_list,
        judge_greedy,
        forbid=["gk.tour"],
        shrinks=False,
    ),
    Exercise(
        "collect_all",
        "collect_all(maze, start, crystals) -> a list of cells",
        tour_cases,
        lambda *case: tour(*case).path,
        ["It is BFS, but not over cells.", "When are you in the very same situation as before?"],
        {"visited_ignores_crystals": never_returns},
        as_path,
        judge_collecting,
        forbid=["gk.tour"],
        steps=2_000_000,
        shrinks=False,
    ),
    Challenge(
        "fool_nearest",
        Maze,
        fools_nearest,
        lambda maze: len(maze.goals) > 1,
        ["One corridor is enough.", "Lure it away from a crystal that it must come back for."],
    ),
]
