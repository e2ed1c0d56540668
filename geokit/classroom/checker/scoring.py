"""The score of a wrong answer. docs/checking.md states the rule."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from statistics import mode

from geokit.classroom.checker.model import BEST_FAIL, ONE_SLIP, Exercise, Trial, Trials
from geokit.classroom.checker.trials import fault_in, right_answer


def score_of(trials: Trials, is_known_slip: bool) -> float:
    exercise = trials[0].exercise
    total, for_nothing = len(exercise.inputs), right_without_work(exercise)
    right = sum(not trial.fault for trial in trials[:total])
    score = BEST_FAIL * max(right - for_nothing, 0) / max(total - for_nothing, 1)
    if ceiling_of(trials) == BEST_FAIL:
        # A random bot that also fails on a dead board must not outscore one that does not.
        trials = [replace(trial) for trial in trials]
        with suppress(Exception):  # its answers may be too wrong to weigh together
            exercise.overall(trials)
    return round(min(max(score, ONE_SLIP) if is_known_slip else score, ceiling_of(trials)), 3)


def ceiling_of(trials: Trials) -> float:
    return min(trial.fault.ceiling for trial in trials if trial.fault)


@lru_cache(maxsize=64)
def right_without_work(exercise: Exercise) -> int:
    """The most inputs that are got right by handing back an argument, or by always giving the commonest answer."""
    cases = exercise.inputs
    ways = list(zip(*cases, strict=False))
    if not exercise.in_place:
        answers = [right_answer(exercise, case) for case in cases]
        texts = [repr(answer) for answer in answers]
        ways.append((answers[texts.index(mode(texts))],) * len(cases))
    counts = (
        sum(not fault_in(Trial(exercise, *call)) for call in zip(cases, way, strict=True)) for way in ways
    )
    return max(counts, default=0)
