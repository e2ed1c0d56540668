"""Mistakes that an answer to any exercise can show."""

from collections import Counter
from collections.abc import Callable
from numbers import Real
from operator import eq, ge, le
from typing import Any

import numpy as np

from geokit.classroom.checker.compare import same
from geokit.classroom.checker.mistakes import SENTENCES
from geokit.classroom.checker.model import Mistakes, Test, Tidy, Trial, Trials, cell_list, failures
from geokit.classroom.checker.patterns import all_of, either, every_call, every_failure, of_kind, would_pass
from geokit.classroom.checker.shrink import size_of
from geokit.classroom.checker.trials import ERRORS, expected_of

Comparison = Callable[[Any, Any], Any]  # of your answer and the right one


def beside_the_right(test: Comparison) -> Test:
    """test(yours, the right answer) holds on every failure, where just one answer is right."""
    return every_failure(lambda trial: trial.kind == "differs" and test(trial.answer, expected_of(trial)))


def items_in(answer: Any) -> Counter[str]:
    """A dict's items are its keys, and each value or member of a value with its key."""
    if not isinstance(answer, dict):
        return Counter(map(repr, answer))
    values = {key: value if isinstance(value, list) else [value] for key, value in answer.items()}
    return Counter(map(repr, [*answer, *((key, item) for key in values for item in values[key])]))


def always(compare: Comparison) -> Test:
    """Wherever a number is wrong, be it the answer or a value in a dict, compare(yours, the right one)."""

    def test(yours: Any, right: Any) -> bool:
        if isinstance(right, dict):
            return yours.keys() == right.keys() and all(test(yours[key], right[key]) for key in right)
        return isinstance(right, Real) and not isinstance(right, bool) and bool(compare(yours, right))

    return beside_the_right(test)


def goes_in_circles(trial: Trial) -> bool:
    """It never ends, and deals with the same few cells again and again."""
    return trial.kind == "endless" and any(
        len(each) > 10 * len(set(each)) for each in (trial.expanded, trial.carved)
    )


def mended_by(mend: Tidy) -> Test:
    """Would this change to every answer make them all right?"""
    return every_call(lambda trial: would_pass(trial, result=mend(trial.result)))


def is_scaled(trials: Trials) -> bool:
    """It gives the right number times a fixed factor. Each part of a pair may have its own."""
    yours = np.array([trial.answer for trial in trials], float)
    right = np.array([expected_of(trial) for trial in trials], float)
    with np.errstate(all="raise"):
        factor = (yours * right).sum(0) / (right * right).sum(0)
        fits = np.allclose(yours, factor * right, atol=1e-5)
    return bool(fits and factor.all() and not np.allclose(factor, 1) and len(np.unique(right)) > 2)


def assumes_a_square(trials: Trials) -> bool:
    """It is right on several square grids, and wrong on a fair share of the others."""
    squares = [trial for trial in trials if eq(*np.shape(trial.case[0]))]  # a board or a maze has a shape too
    return len(squares) > 3 and not failures(squares) and len(failures(trials)) > len(trials) / 8


def is_too_slow(trials: Trials) -> bool:
    """It is right on all the smaller inputs, and its only fault is that it does not finish the larger."""
    least = min(map(size_of, failures(trials)))
    return of_kind("endless")(trials) and sum(size_of(trial) < least for trial in trials) > len(trials) / 2


def gives_one_answer(trials: Trials) -> bool:
    return len(trials) > 4 and all(
        not trial.error and same(trial.result, trials[0].result) for trial in trials
    )


def gives_input_back(trial: Trial) -> bool:
    exercise = trial.exercise
    return not (trial.error or exercise.in_place) and same(trial.answer, exercise.tidy(trial.case[0]))


def returns_instead(trial: Trial) -> bool:
    """It returns the right answer, where it should have changed its argument."""
    return bool(trial.exercise.in_place) and would_pass(trial, result=trial.returned)


gives_nothing = every_call(lambda trial: trial.result is None and not trial.error)


# These are tried before an exercise's own mistakes, and the rest after them.
PLAIN: Mistakes = {
    "prints_answer": all_of(gives_nothing, lambda trials: any(trial.printed for trial in trials)),
    "no_return": gives_nothing,
    "input_unchanged": every_call(gives_input_back),
    "not_in_place": every_call(returns_instead),
}
NAMED_BY_JUDGES = {name: of_kind(name) for name in SENTENCES if name not in ERRORS}
GENERAL: Mistakes = {
    "backwards": mended_by(lambda result: result and result[::-1]),
    "row_col_swapped": mended_by(lambda result: [cell[::-1] for cell in cell_list(result)]),
    "transposed": mended_by(lambda result: [list(line) for line in zip(*result, strict=True)]),
    "opposite": mended_by(lambda result: {True: False, False: True}[result]),
    "one_too_many": either(mended_by(lambda result: result[1:]), mended_by(lambda result: result[:-1])),
    "wrong_scale": is_scaled,
    "assumes_square": assumes_a_square,
    "too_slow": is_too_slow,
    "goes_in_circles": every_failure(goes_in_circles),
}
# The last resort: these tell what goes wrong, and not why.
SYMPTOMS: Mistakes = {
    "wrong_form": of_kind("form"),
    "same_answer": gives_one_answer,
    "never_ends": of_kind("endless"),
    "some_missing": beside_the_right(lambda yours, right: items_in(yours) < items_in(right)),
    "some_extra": beside_the_right(lambda yours, right: items_in(yours) > items_in(right)),
    "too_low": always(le),
    "too_high": always(ge),
}
