"""The pieces of which the test for a named mistake is built."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from geokit.classroom.checker.compare import same
from geokit.classroom.checker.model import Function, Test, Trial, failures
from geokit.classroom.checker.trials import fault_in

Trait = Callable[[Trial], object]  # is true of some calls


def every_call(trait: Trait) -> Test:
    return lambda trials: all(map(trait, trials))


def every_failure(trait: Trait) -> Test:
    return lambda trials: all(map(trait, failures(trials)))


def only_on(test: Function) -> Test:
    """It fails only where test(*arguments) holds."""
    return every_failure(lambda trial: test(*trial.case))


def whenever_wrong(test: Function) -> Test:
    """On every failure, test(answer, *arguments) holds."""
    return every_failure(lambda trial: not trial.error and test(trial.answer, *trial.case))


def either(*tests: Test) -> Test:
    return lambda trials: any(test(trials) for test in tests)


def all_of(*tests: Test) -> Test:
    return lambda trials: all(test(trials) for test in tests)


def but_not(test: Test) -> Test:
    return lambda trials: not test(trials)


def of_kind(kind: str, *perhaps: str) -> Test:
    """Some failure is of this kind, and any others are of those."""
    return lambda trials: {trial.kind for trial in failures(trials)} - {*perhaps} == {kind}


def behaves_like(*wrong_solutions: Function) -> Test:
    """On every input, right or wrong, it gives what one of these gives."""
    return lambda trials: any(
        all(
            not trial.error and same(trial.answer, trial.exercise.tidy(wrong(*trial.case)))
            for trial in trials
        )
        for wrong in wrong_solutions
    )


def would_pass(trial: Trial, **changes: Any) -> bool:
    """Would the call be right with another `result`, or on another `case`?"""
    return not fault_in(replace(trial, **changes))
