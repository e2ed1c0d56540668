"""How work grows with size: for a plot, for a remark on a right answer, and as a teacher's limit."""

from contextlib import suppress
from inspect import signature
from math import log
from statistics import linear_regression

from geokit.classroom.checker.meter import COPIES, DOUBTFUL, SEARCHES, Meter, items_within
from geokit.classroom.checker.model import NO_WORK, Case, Exercise, Fault, Function, Inputs, Trials
from geokit.classroom.checker.source import is_own, leaving_no_mark, names_used
from geokit.core.arguments import arguments_of_size
from geokit.core.errors import GeokitError
from geokit.core.guard import name_of
from geokit.core.seeds import stream
from geokit.match3.board import Board
from geokit.maze.grid import Maze

SIDES = 10, 20  # of the two inputs on which a right answer's growth is measured
# For a teacher's `inputs`. Past these, an honest recursion may go too deep.
SIZES = 4, 8, 16, 32, 64, 128, 256, 512
SOLUTION_STEPS = 100_000  # a size at which the solution takes more is not used
LEEWAY = 2  # over eight times the size, this allows a log factor, but not a power of the size
LITTLE_WORK = 100  # less counts as this much, since a lucky input can end a search at once
MOST_STEPS = 5_000_000  # for one point of a plot


def exponent(sizes: list[int], works: list[int]) -> float:
    """The k for which work is most nearly proportional to size to the power k."""
    return linear_regression([log(size) for size in sizes], [log(max(work, 1)) for work in works]).slope


def work_of(function: Function, case: Case) -> int:
    with leaving_no_mark(function):
        meter = Meter(function, case, MOST_STEPS)
    if error := meter.trial.error:
        raise GeokitError(f"{name_of(function)} did not finish. {meter.trial.error_text}") from error
    return meter.work


def room(side: int) -> Case:
    """An open room, with the goal walled off in the far corner, so that any search must visit all of it."""
    tiles = [[1] * side for _ in range(side)]
    tiles[-1][-2] = tiles[-2][-1] = 0
    return Maze.from_array(tiles), (0, 0), (side - 1, side - 1)


def usual_inputs(function: Function) -> Inputs:
    """What to give a function, going by its parameters: a maze or a board of some side."""
    with suppress(ValueError):
        match [each.name for each in signature(function).parameters.values() if each.default is each.empty]:
            case ["board"]:
                return lambda side: Board.random(side, side, seed=0)
            case [_, "rng"]:
                return blank
            case ["maze"] | ["maze", "start"] as names:
                return lambda side: room(side)[: len(names)]
            case ["maze", _, _] | [_, "start", "goal"]:
                return room
    raise GeokitError(
        f"{name_of(function)} does not take (maze, start, goal), (maze, rng) or (board). Say how to make its "
        "arguments, as in inputs=lambda size: (list(range(size)),)."
    )


def blank(side: int) -> Case:
    return Maze(side, side), stream(0, "check")


def remark_on_growth(exercise: Exercise, function: Function) -> str:
    """For a built-in exercise, where an answer that is right but slow still passes."""
    if not (growth := exercise.growth):
        return ""
    works = []
    for side in SIDES:
        meter = Meter(function, arguments_of_size(growth.inputs, side), exercise.steps)
        if error := meter.trial.error:
            outcome = "ran out of steps" if meter.stopped else f"raised {type(error).__name__}"
            return f" But on {side**2} {growth.unit} it {outcome}."
        works.append(meter.work)
    times = works[1] / max(works[0], 1)
    if times <= 4**growth.tolerated:
        return ""
    slower = f"4 times the {growth.unit} take {times:.0f} times the work"
    return f" But it is slower than it need be: {slower}.{meter.most_of_it()}"


def limit_growth(exercise: Exercise, inputs: Inputs) -> None:
    """Make a teacher's exercise fail an answer whose work grows faster than the solution's.

    Any doubt favours the answer. It is charged only for what it surely goes through, and not for copies and shifts,
    as an honest merge sort uses `pop(0)`. The solution is charged for all that it may go through.
    """
    solution, measured = exercise.solution, list[tuple[int, Case, int]]()
    for size in SIZES:
        case = arguments_of_size(inputs, size)
        meter = Meter(solution, case, SOLUTION_STEPS, SEARCHES + COPIES + DOUBTFUL)
        if len(measured) > 1 and (meter.stopped or meter.work > SOLUTION_STEPS):
            break
        if meter.trial.error:
            raise GeokitError(f"The solution fails on inputs({size}). {meter.trial.error_text}")
        # It cannot have done less than write its result.
        measured.append((size, case, max(meter.work, items_within(meter.trial.returned), 1)))
    (small, small_case, least), *_, (large, large_case, most) = measured[-4:]
    # Work that seems not to grow is believed only of `bisect`, and of a bare formula in numbers.
    names = " ".join(names_used(solution.__code__)) if is_own(solution) else name_of(solution)
    is_formula = not names and items_within(large_case) == items_within(small_case)
    if most == least and not is_formula and "bisect" not in names:
        raise GeokitError(
            "The solution's work does not seem to grow. Some may lie in built-ins, where it cannot be counted, "
            "and then an honest loop would fail. Write the solution with loops, or leave inputs= out."
        )

    def grows_no_faster(trials: Trials) -> None:
        first, last = (
            Meter(trials[0].function, case, exercise.steps, SEARCHES) for case in (small_case, large_case)
        )
        if last.stopped:
            facts = f"At size {large} it was stopped unfinished, where the solution's work is {most:,}."
        elif last.work / max(first.work, LITTLE_WORK) > LEEWAY * max(most / least, 1):
            facts = (
                f"From size {small} to size {large} it goes from {first.work:,} to {last.work:,}, "
                f"and the solution's from {least:,} to {most:,}.{last.most_of_it()}"
            )
        else:
            return
        trials[-1].fault = Fault(
            "work_grows", f"Its answers are right, but its work grows too fast. {facts}", NO_WORK
        )

    exercise.steps = max(exercise.steps, 30 * most)
    exercise.overall, exercise.large_case = grows_no_faster, lambda: large_case
