"""`check` tries an answer on many inputs, and `exercise` adds one of a teacher's own."""

import copy
import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from geokit.classroom.checker.compare import same
from geokit.classroom.checker.diagnose import diagnose
from geokit.classroom.checker.forbid import check_forbidden_name
from geokit.classroom.checker.growth import limit_growth, remark_on_growth
from geokit.classroom.checker.model import (
    Case,
    Challenge,
    Exercise,
    Fault,
    Function,
    Inputs,
    Tidy,
    Trial,
    failures,
)
from geokit.classroom.checker.patterns import behaves_like
from geokit.classroom.checker.source import is_unwritten, leaving_no_mark
from geokit.classroom.checker.trials import judge_together, result_of, run, try_all
from geokit.classroom.checker.verdict import Verdict
from geokit.classroom.exercises.catalogue import BUILT_IN as BUILT_IN
from geokit.classroom.exercises.catalogue import EXERCISES as EXERCISES
from geokit.core.arguments import function_of, instance_of, list_of, one_of
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import Guard, name_of
from geokit.core.words import brief, counted

SLACK = 30  # an answer may take this many times the steps of a teacher's solution
SOLUTION_SECONDS = 10  # for a teacher's solution, on one input


def check(name: str, answer: Any) -> Verdict:
    """Judge a function, or the board or maze that answers a challenge."""
    exercise = EXERCISES[one_of("exercise", name, EXERCISES)]
    if answer is None or answer is ...:
        return _not_attempted(exercise)
    if isinstance(exercise, Exercise):
        return _judged(exercise, function_of("answer", answer, exercise.signature.partition(" ->")[0]))
    instance_of(exercise.wanted, answer, f"editor.{exercise.wanted.__name__.lower()}", "answer")
    if not exercise.is_begun(answer):
        return _not_attempted(exercise)
    shortfall = exercise.shortfall(answer)
    verdict = Verdict(name, not shortfall, shortfall or "Passed.", score=float(not shortfall))
    return replace(verdict, _hints=exercise.hints, _painting=copy.deepcopy(answer))


def _not_attempted(exercise: Exercise | Challenge) -> Verdict:
    task = "Paint your answer" if isinstance(exercise, Challenge) else "Write the function"
    message = f"Not attempted yet. {task}, then run this again."
    return Verdict(exercise.name, False, message, attempted=False, _hints=exercise.hints)


def _judged(exercise: Exercise, function: Function) -> Verdict:
    if not _accepts(function, exercise.inputs[0]):
        message = f"Its parameters do not fit {exercise.signature}."
        return Verdict(exercise.name, False, message, "wrong_parameters")
    with leaving_no_mark(function) as stores:
        trials = try_all(exercise, function, repeats=3)
        if failures(trials) and all(map(_is_blank, trials)):
            return _not_attempted(exercise)
        measure = None if failures(trials) else judge_together(trials)
        if failures(trials):
            return replace(diagnose(trials, stores), _measure=measure)
        message = (
            f"Passed, on {counted(len(exercise.inputs), 'input')}.{remark_on_growth(exercise, function)}"
        )
    if exercise.league:
        message += f" {exercise.league.unit.capitalize()}: {measure:,g}."
    return Verdict(exercise.name, True, message, score=1.0, _measure=measure)


def _accepts(function: Function, case: Case) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*case)
    except (TypeError, ValueError) as error:
        return isinstance(error, ValueError)  # a built-in may not tell
    return True


def _is_blank(trial: Trial) -> bool:
    if trial.error:
        return isinstance(trial.error, NotImplementedError)
    did_nothing = (trial.returned is None or trial.returned is ...) and not (trial.expanded or trial.printed)
    is_as_given = all(same(trial.result, trial.case[index]) for index in trial.exercise.in_place[:1])
    return did_nothing and is_as_given and is_unwritten(trial.function)


def exercise(
    name: str,
    solution: Function,
    cases: Iterable[Any],
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Function] | None = None,
    tidy: Tidy = lambda result: result,
    *,
    judge: Callable[..., str | None] | None = None,
    forbid: Sequence[str] = (),
    inputs: Inputs | None = None,
) -> None:
    """Add an exercise for `check`. Each case is a tuple of arguments.

    An answer must equal the solution's, after `tidy`, such as `sorted`. Where many answers are right, give
    `judge(answer, *arguments)`, which returns None to pass or a sentence to fail. `mistakes` maps a sentence
    to a wrong solution that earns it. `forbid` lists names, such as "sorted", "gk.solve" or "recursion".
    With `inputs(size)`, which makes arguments of any size, an answer fails if its work grows faster than the
    solution's.
    """
    if not instance_of(str, name, '"dead_ends"', "name").strip():
        raise GeokitError('name must not be empty. Give one such as "dead_ends".')
    if name in BUILT_IN:
        raise GeokitError(f"{name!r} is a built-in exercise. Choose another name.")
    function_of("solution", solution, "solution(maze)")
    function_of("tidy", tidy, "sorted")
    calls = _copied_cases(cases)
    made = Exercise(
        name,
        f"{name}({', '.join(_parameters(solution, max(map(len, calls))))})",
        lambda: calls,
        solution,
        _texts("hints", hints),
        tidy=lambda result: tidy(copy.deepcopy(result)),
        shrinks=False,
        forbid=[check_forbidden_name(each) for each in _texts("forbid", forbid)],
        is_built_in=False,
    )
    if judge is not None:
        made.judge = partial(_ask_judge, function_of("judge", judge, "judge(answer, maze)"))
    with leaving_no_mark(solution):
        _fit_to_solution(made)
        if inputs is not None:
            limit_growth(made, function_of("inputs", inputs, "inputs(size)"))
        _check_solution(made)
    if mistakes is not None:
        _add_mistakes(made, mistakes)
    EXERCISES[name] = made


def _copied_cases(cases: Any) -> list[Case]:
    calls = list_of("cases", cases, "[(1, 2), (3, 4)]", 10_000)
    if not calls:
        raise GeokitError("cases must hold one or more tuples of arguments, such as [(1, 2), (3, 4)].")
    try:
        return copy.deepcopy([call if isinstance(call, tuple) else (call,) for call in calls])
    except (TypeError, copy.Error) as error:
        raise WrongType(f"cases must hold only values that can be copied: {error}.") from None


def _texts(name: str, value: Any) -> list[str]:
    if isinstance(value, str):
        return [value] if value else []
    texts = list_of(name, value, '["some text"]', 1000)
    if not all(isinstance(text, str) for text in texts):
        raise WrongType(f"{name} must hold text, not {brief(value)}.")
    return texts


def _parameters(solution: Function, count: int) -> list[str]:
    try:
        names = [each.name for each in inspect.signature(solution).parameters.values() if each.kind <= 1]
    except ValueError:
        names = []
    return [*names, *(f"argument_{number + 1}" for number in range(len(names), count))][:count]


def _ask_judge(judge: Function, answer: Any, *case: Any) -> None:
    said = judge(answer, *copy.deepcopy(case))
    if not isinstance(said, str | None):
        said = f"The judge gave {brief(said)}, not None or a sentence."
    if said:
        raise Fault("wrong", said)


def _fit_to_solution(made: Exercise) -> None:
    """Give the exercise a budget that suits its solution, and learn whether that works in place."""
    changed, returns = set(), False
    for case in made.inputs:
        trial = run(made, made.solution, case, Guard.allowing(SOLUTION_SECONDS))
        if trial.error:
            refusal = WrongType if isinstance(trial.error, TypeError) else GeokitError
            raise refusal(
                f"The solution fails on {brief(case)} of the cases. {trial.error_text}"
            ) from trial.error
        for index, part in enumerate(case):
            can_be_compared = same(part, copy.deepcopy(part))
            if can_be_compared and not same(part, trial.given[index]):
                changed.add(index)
        made.steps = max(made.steps, SLACK * trial.steps)
        returns |= trial.returned is not None
    if returns:
        return
    if not changed:
        raise GeokitError(
            "The solution returns nothing and changes no argument, so there is nothing to check."
        )
    made.in_place = sorted(changed)


def _check_solution(made: Exercise) -> None:
    """A fault in the exercise should reach the teacher, and not the class."""
    trials = try_all(made, made.solution)
    judge_together(trials)
    for trial in trials:
        if trial.fault:
            cause = f"tidy or judge raised {trial.refusal!r}." if trial.refusal else trial.fault.text
            advice = " If many answers are right, give judge=." if trial.kind == "differs" else ""
            refusal = WrongType if isinstance(trial.refusal, TypeError) else GeokitError
            raise refusal(f"The solution fails its own exercise on {brief(trial.case)}. {cause}{advice}")


def _add_mistakes(made: Exercise, mistakes: Any) -> None:
    """A mistake takes its wrong solution's name, if no other has that name, or else its sentence."""
    if not isinstance(mistakes, Mapping):
        raise WrongType(f"mistakes must be a dict from sentences to wrong solutions, not {brief(mistakes)}.")
    names = Counter(map(name_of, mistakes.values()))
    for sentence in _texts("mistakes", list(mistakes)):
        wrong = function_of("Each of mistakes", mistakes[sentence], "wrong(maze)")
        if not failures(try_all(made, wrong)):
            raise GeokitError(
                f"In mistakes, the wrong solution for {sentence!r} passes. Add a case that it fails."
            )
        name = name_of(wrong)
        key = name if name.isidentifier() and names[name] == 1 else sentence
        made.wording[key] = sentence
        made.mistakes[key] = behaves_like(partial(result_of, made, wrong))
