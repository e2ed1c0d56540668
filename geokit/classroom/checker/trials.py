"""Calling an answer: on copies, quietly, and within a budget."""

import copy
import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from itertools import islice
from types import BuiltinFunctionType
from typing import Any

from geokit.classroom.checker.compare import difference, same
from geokit.classroom.checker.forbid import Referee
from geokit.classroom.checker.model import Case, Exercise, Fault, Trial, as_pair
from geokit.core.arguments import Cell
from geokit.core.guard import AskedForInput, Guard, NeverEnded
from geokit.core.student_code import place_of
from geokit.core.words import short
from geokit.maze.grid import Maze

SECONDS_PER_STEP = 5e-6  # of CPU time: the backstop
MOST_ITEMS, MOST_PRINTED = 100_000, 4000


class Counting(Maze):
    """Mixed into a maze's own class, this notes what is asked of it. A copy is an ordinary maze."""

    trial: Trial

    def neighbors(self, cell: Cell) -> list[Cell]:
        found = super().neighbors(cell)
        if self.trial.looks[-1:] != [cell := as_pair(cell)]:  # asking twice running is one expansion
            self.trial.looks.append(cell)
        return found

    def carve(self, a: Cell, b: Cell) -> None:
        super().carve(a, b)
        self.trial.carved.append((as_pair(a), as_pair(b)))

    def copy(self) -> Any:
        twin = super().copy()
        twin.__class__ = type(self).__bases__[1]
        del vars(twin)["trial"]
        return twin


@cache
def counting(kind: type) -> type:
    return type("Maze", (Counting, kind), {})


def attempt(exercise: Exercise, function: Callable[..., Any], case: Case, share: float = 1) -> Trial:
    """One judged call, with a share of the usual budget."""
    steps = round(exercise.steps * share)
    referee = Referee(max(steps * SECONDS_PER_STEP, 0.25), steps, exercise.forbid)
    trial = run(exercise, function, case, referee)
    if isinstance(function, BuiltinFunctionType) and function.__name__ in exercise.forbid:
        referee.broken = function.__name__, "", 0
    if referee.broken:
        name, filename, line = referee.broken
        trial.fault = Fault("forbidden", f"It uses {name}, which this exercise does not allow.")
        trial.place = filename, line
    else:
        trial.fault = fault_in(trial)
    return trial


def run(exercise: Exercise, function: Callable[..., Any], case: Case, guard: Guard) -> Trial:
    given, printed = copy.deepcopy(case), io.StringIO()
    trial = Trial(exercise, case, function=function, given=given)
    if given and isinstance(given[0], Maze):
        kind: type = type(given[0])
        given[0].__class__, vars(given[0])["trial"] = counting(kind), trial
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            trial.returned = guard.call(lambda: drained(function(*given)))
        trial.place = guard.last_line
    except (Exception, SystemExit) as error:
        trial.place = guard.last_line if guard.stopped else place_of(error, guard)
        trial.error = error.with_traceback(None)
    trial.result = answer_in(exercise, given, trial.returned)
    trial.printed, trial.steps = printed.getvalue()[:MOST_PRINTED], guard.steps
    return trial


def drained(result: Any) -> Any:
    """Generators, `zip` and the like can be read only once, so they become lists. So do those in a list."""
    if isinstance(result, Iterator | range):
        result = list(islice(result, MOST_ITEMS))
    if type(result) is list and result and isinstance(result[0], Iterator):
        return [drained(item) for item in result]
    return result


def answer_in(exercise: Exercise, arguments: Case, returned: Any) -> Any:
    changed = [arguments[index] for index in exercise.in_place]
    changed = [part.copy() if isinstance(part, Counting) else part for part in changed]
    return tuple(changed) if len(changed) > 1 else changed[0] if changed else returned


def right_answer(exercise: Exercise, case: Case) -> Any:
    given = copy.deepcopy(case)
    with redirect_stdout(io.StringIO()):
        return answer_in(exercise, given, drained(exercise.solution(*given)))


def fault_in(trial: Trial) -> str | None:
    exercise, error = trial.exercise, type(trial.error).__name__
    if isinstance(trial.error, NeverEnded):
        return Fault("endless", "It was still running long after it should have finished.")
    if isinstance(trial.error, AskedForInput):
        return Fault("input", str(trial.error))
    if trial.error:
        return Fault(error, f"It raised {error}: {str(trial.error)[:300]}".rstrip(".: ") + ".")
    try:
        if exercise.judge:
            return exercise.judge(trial.answer, *trial.case)
        actual, expected = trial.answer, exercise.tidy(right_answer(exercise, trial.case))
        return None if same(actual, expected) else Fault("differs", difference(actual, expected))
    except Exception as refusal:  # a judge need not foresee every sort of thing that it may be given
        trial.refusal = refusal
        return Fault("form", f"It returned {short(trial.result)}, which does not fit {exercise.signature}.")
