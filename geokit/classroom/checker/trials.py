"""Calling an answer: on copies, quietly, and within a budget."""

import copy
import io
import re
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from types import BuiltinFunctionType
from typing import Any

from geokit.classroom.checker.compare import difference, same
from geokit.classroom.checker.forbid import Referee
from geokit.classroom.checker.model import Case, Exercise, Fault, Function, Trial, Trials, as_pair
from geokit.core.api.solve import reporting_expansions
from geokit.core.arguments import Cell, cell_within
from geokit.core.guard import AskedForInput, Guard, NeverEnded
from geokit.core.student_code import place_of, read_to_the_end
from geokit.core.words import short
from geokit.maze.grid import Maze

SECONDS_PER_STEP = 5e-6  # of CPU time: the backstop
MOST_PRINTED = 4000
CALLS_AFTER_A_FAULT = 4  # once an answer is wrong, the other inputs share this many calls' budgets
ERRORS = {  # how each reads as "Kind: message"
    "unknown_name": "NameError|UnboundLocalError",
    "nothing_to_take": "from (an )?empty|(argument|arg) is (an )?empty|choice from",
    "index_out_of_range": "IndexError",
    "off_the_grid": "is off the grid",
    "missing_key": "KeyError",
    "unhashable": "unhashable type",
    "none_used": "NoneType",
    "cannot_change": "does not support item assignment",
    "endless_recursion": "RecursionError",
}


def try_all(exercise: Exercise, function: Function, repeats: int = 0) -> Trials:
    """Try every input, as far as the budget allows. The first few can be repeated, in case it remembers them."""
    trials: Trials = []
    share, spent = 1.0, 0
    for case in exercise.inputs + exercise.inputs[:repeats]:
        trials.append(trial := attempt(exercise, function, case, share))
        if spent or trial.fault:
            spent += trial.steps + 1
        if trial.kind in ("forbidden", "asks_for_input") or spent > CALLS_AFTER_A_FAULT * exercise.steps:
            break
        if trial.kind == "endless":
            share = 0.05
            if trial.steps < exercise.steps * share:  # it ran out of time, and each further call would too
                break
    return trials


def judge_together(trials: Trials) -> float | None:
    """For an answer that is right on every input: look for a fault that remains, and return its league measure."""
    exercise = trials[0].exercise
    if exercise.large_case:
        trial = attempt(exercise, trials[0].function, exercise.large_case())
        # A right answer may be too slow or go too deep for this input, so only a wrong result counts.
        if trial.kind not in ("", "endless", "endless_recursion"):
            trials.append(trial)
    return exercise.overall(trials)


def attempt(exercise: Exercise, function: Function, case: Case, share: float = 1) -> Trial:
    """One judged call, with a share of the usual budget."""
    steps = round(exercise.steps * share)
    referee = Referee(max(steps * SECONDS_PER_STEP, 0.25), steps, exercise.forbid)
    trial = run(exercise, function, case, referee)
    if isinstance(function, BuiltinFunctionType) and function.__name__ in exercise.forbid:
        referee.broken = function.__name__, ("", 0)
    if referee.broken:
        name, trial.place = referee.broken
        trial.fault = Fault("forbidden", f"It uses {name}, which this exercise does not allow.", 0)
    else:
        trial.fault = fault_in(trial)
    return trial


def run(exercise: Exercise, function: Function, case: Case, guard: Guard) -> Trial:
    copies, printed = copy.deepcopy(case), io.StringIO()
    trial = Trial(exercise, case, function=function, given=copies)
    if exercise.is_built_in and isinstance(copies[0], Maze):
        trial.given = noting_calls(copies[0], trial), *copies[1:]
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            trial.returned = guard.call(lambda: as_lists(function(*trial.given)))
        trial.place = guard.last_line
    except (Exception, SystemExit) as error:
        trial.place = guard.last_line if guard.stopped else place_of(error, guard)
        trial.error = error.with_traceback(None)
    trial.result = answer_in(exercise, copies, trial.returned)
    trial.printed, trial.steps = printed.getvalue()[:MOST_PRINTED], guard.steps
    return trial


def noting_calls(maze: Maze, trial: Trial) -> Maze:
    """A stand-in for the maze, which notes in the trial the cells that are expanded and the walls carved."""

    def note_expansion(cell: Cell) -> None:
        cell = cell_within(maze.shape, cell)
        if trial.expanded[-1:] != [cell]:  # asking twice running is one expansion
            trial.expanded.append(cell)

    def carve(a: Cell, b: Cell) -> None:
        maze.carve(a, b)
        trial.carved.append((as_pair(a), as_pair(b)))

    return reporting_expansions(maze, note_expansion)._with_method("carve", carve)


def as_lists(result: Any) -> Any:
    """Generators, `zip` and the like can be read only once, so they become lists. So do those in a list."""
    result = read_to_the_end(iter(result) if isinstance(result, range) else result)
    if type(result) is list and result and isinstance(result[0], Iterator):
        return [as_lists(item) for item in result]
    return result


def answer_in(exercise: Exercise, arguments: Case, returned: Any) -> Any:
    changed = tuple(arguments[index] for index in exercise.in_place)
    if len(changed) == 1:
        return changed[0]
    return changed or returned


def result_of(exercise: Exercise, solution: Function, *case: Any) -> Any:
    """What a solution that is trusted gives, be it the right one or a teacher's wrong one."""
    given = copy.deepcopy(case)
    with redirect_stdout(io.StringIO()):
        return answer_in(exercise, given, as_lists(solution(*given)))


def right_answer(exercise: Exercise, case: Case) -> Any:
    return result_of(exercise, exercise.solution, *case)


def fault_in(trial: Trial) -> Fault | None:
    exercise = trial.exercise
    match trial.error:
        case NeverEnded():
            return Fault("endless", "It was still running long after it should have finished.")
        case AskedForInput():
            return Fault("asks_for_input", str(trial.error))
        case BaseException():
            return Fault(kind_of_error(trial), f"It raised {trial.error_text[:300]}".rstrip(".: ") + ".")
    try:
        if exercise.judge:
            exercise.judge(trial.answer, *trial.case)
        elif not same(trial.answer, expected := expected_of(trial)):
            return Fault("differs", difference(trial.answer, expected))
    except Fault as fault:
        return fault
    except Exception as refusal:  # a judge need not foresee every sort of thing that it may be given
        trial.refusal = refusal
        return Fault("form", f"It returned {short(trial.result)}, which does not fit {exercise.signature}.")
    return None


def kind_of_error(trial: Trial) -> str:
    """The name of a common error, or else the name of its class."""
    names = (name for name, pattern in ERRORS.items() if re.search(pattern, trial.error_text))
    return next(names, type(trial.error).__name__)


def expected_of(trial: Trial) -> Any:
    return trial.exercise.tidy(right_answer(trial.exercise, trial.case))
