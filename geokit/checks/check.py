"""`check`: try an answer on many inputs, name its mistake if one fits all the evidence, and shrink it."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from time import perf_counter
from typing import Any

from geokit.base.errors import GeokitError
from geokit.base.inputs import brief, counted, instance_of, one_of
from geokit.checks import boards, carving, grids, searching, touring
from geokit.checks.mistakes import SENTENCES
from geokit.checks.model import Challenge, Exercise, Test, Trial, behaves_like, failures
from geokit.checks.paths import HalfAndHalf
from geokit.checks.shrink import size_of, smaller
from geokit.checks.trials import attempt, has_changed, restored, stores_of
from geokit.checks.verdict import NOTHING, Verdict

BUILT_IN = {
    each.name: each for topic in (grids, boards, carving, searching, touring) for each in topic.EXERCISES
}
EXERCISES: dict[str, Exercise | Challenge] = dict(BUILT_IN)
# Once an answer is known to be wrong, more evidence and a smaller example are worth only so much waiting.
EVIDENCE_SECONDS, SHRINKING_SECONDS = 0.9, 0.4


def check(name: str, answer: Any) -> Verdict:
    """Judge a function, or the board or maze that answers a challenge."""
    exercise = EXERCISES[one_of("exercise", name, EXERCISES)]
    waiting = Verdict(
        name,
        False,
        "Not attempted yet: it returns nothing and changes nothing. Write it, then run this again.",
        attempted=False,
    )
    waiting._hints = exercise.hints
    if answer is None or answer is ...:
        return waiting
    if isinstance(exercise, Challenge):
        if not isinstance(answer, exercise.wanted):
            raise GeokitError(f"The answer to {name} is a {exercise.wanted.__name__}, not {brief(answer)}.")
        shortfall = exercise.shortfall(answer)
        return Verdict(name, not shortfall, shortfall or "Passed.", _hints=exercise.hints)
    if not callable(answer):
        raise GeokitError(
            f'check needs the function itself, with no brackets after it: gk.check("{name}", {name}).'
        )

    with restored(stores := stores_of(answer)) as before:
        trials = _try_all(exercise, answer)
        if all(_is_blank(trial) for trial in trials):
            return waiting
        if not failures(trials):
            exercise.overall(trials)
        if not failures(trials):
            return Verdict(
                name, True, f"Passed, on {counted(len(trials), 'input')}.{exercise.remark(trials)}"
            )
        smallest = min(failures(trials), key=lambda trial: size_of(trial.case))
        suspects = [
            s for s, old in zip(stores, before, strict=True) if isinstance(s, set) or has_changed(s, old)
        ]
        if suspects and all(
            _passes_afresh(exercise, answer, trial, suspects) for trial in failures(trials)[:4]
        ):
            return _failed(exercise, answer, smallest, "state_kept")
        mistake = next((name for name, test in exercise.mistakes.items() if _explains(test, trials)), None)
        return _failed(exercise, answer, _shrunk(exercise, answer, smallest), mistake)


def exercise(
    name: str,
    solution: Callable[..., Any],
    cases: Iterable[Any],
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Callable[..., Any]] | None = None,
    tidy: Callable[[Any], Any] = lambda result: result,
) -> None:
    """Add an exercise for `check`. Each case is a tuple of arguments.

    Answers are compared after `tidy`, such as `sorted`. `mistakes` maps a sentence to a wrong solution: an
    answer that behaves just like it is told that sentence.
    """
    if instance_of(str, name, '"dead_ends"') in BUILT_IN:
        raise GeokitError(f"{name!r} is a built-in exercise. Choose another name.")
    listed = cases if isinstance(cases, Iterable) else []
    inputs = [case if isinstance(case, tuple) else (case,) for case in listed]
    if not inputs or not callable(solution):
        raise GeokitError(
            "An exercise needs a solution function, and a list of one or more tuples of arguments."
        )

    def on_copies(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *case: function(*copy.deepcopy(case))

    for case in inputs:
        tidy(on_copies(solution)(*case))  # a fault in the exercise should reach the teacher, not a student
    named = {text: behaves_like(on_copies(wrong)) for text, wrong in (mistakes or {}).items()}
    signature = f"{name}{inspect.signature(solution)}"
    EXERCISES[name] = Exercise(
        signature, lambda: inputs, on_copies(solution), list(hints), named, tidy, admits=lambda *case: False
    )


@cache
def _cases(make: Callable[[], Iterable[Any]]) -> list[Any]:
    return list(make())


def _try_all(exercise: Exercise, function: Callable[..., Any]) -> list[Trial]:
    cases, deadline = _cases(exercise.cases), perf_counter() + EVIDENCE_SECONDS
    trials: list[Trial] = []
    wrong, share = False, 1.0
    for case in [*cases, *cases[:3]]:  # some twice, in case it remembers
        trials.append(trial := attempt(exercise, function, case, share))
        wrong = wrong or bool(trial.fault)
        share = 0.1 if trial.kind == "endless" else share
        if wrong and perf_counter() > deadline:
            break
    return trials


def _is_blank(trial: Trial) -> bool:
    if trial.error:
        return isinstance(trial.error, NotImplementedError)
    return (
        (trial.result is None or trial.result is ... or trial.exercise.in_place)
        and not trial.carved
        and not trial.looks
    )


def _passes_afresh(exercise: Exercise, function: Callable[..., Any], trial: Trial, stores: list[Any]) -> bool:
    for store in stores:
        store.clear()
    return attempt(exercise, function, trial.case, 0.2).fault is None


def _explains(test: Test, trials: list[Trial]) -> bool:
    try:
        return test(trials)
    except (TypeError, ValueError, LookupError, AttributeError):
        return False  # the answers are not even of the form that this mistake gives


def _shrunk(exercise: Exercise, function: Callable[..., Any], trial: Trial) -> Trial:
    deadline = perf_counter() + SHRINKING_SECONDS
    shrinking = True
    while shrinking:
        shrinking = False
        for case in (case for case in smaller(trial.case) if exercise.admits(*case)):
            if perf_counter() > deadline:
                return trial
            lesser = attempt(exercise, function, case, 0.1)
            if lesser.kind == trial.kind:
                trial, shrinking = lesser, True
                break
    return trial


def _failed(exercise: Exercise, function: Callable[..., Any], trial: Trial, mistake: str | None) -> Verdict:
    assert trial.fault
    given = copy.deepcopy(trial.case)
    expected, actual = exercise.solution(*given), NOTHING if trial.error else trial.result
    expected = given[0] if exercise.in_place else expected
    message = (
        f"{SENTENCES.get(mistake, mistake)} {trial.fault * (trial.kind != 'wrong')}".strip()
        if mistake
        else str(trial.fault)
    )
    if isinstance(given[0], HalfAndHalf):
        message += (
            " In this maze, a step costs half of the cell that it leaves and half of the one it enters."
        )
    return Verdict(
        exercise.name, False, message, mistake, trial.case, expected, actual, True, exercise.hints, function
    )
