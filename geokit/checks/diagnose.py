"""From the trials of a wrong answer to a verdict: name the mistake, shrink the input, and find the line."""

import ast
import copy
import linecache
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from typing import Any

import numpy as np

from geokit.checks.compare import same
from geokit.checks.mistakes import HINTS, SENTENCES
from geokit.checks.model import Test, Trial, cell_list, failures, of_kind
from geokit.checks.paths import HalfAndHalf
from geokit.checks.repair import find_repair
from geokit.checks.shrink import size_of, smaller
from geokit.checks.source import has_changed, restore
from geokit.checks.trials import attempt, fault_in, right_answer
from geokit.checks.verdict import NOTHING, Verdict

MOST_SHRINKS, SHRINKING_STEPS = 400, 600_000
BEST_FAIL = 0.9  # the most that a wrong answer scores


def mended_by(mend: Callable[[Any], Any]) -> Test:
    """Would this change to every answer make them all right?"""
    return lambda trials: (
        not any(
            trial.error or fault_in(Trial(trial.exercise, trial.case, mend(trial.result))) for trial in trials
        )
    )


def is_scaled(trials: list[Trial]) -> bool:
    """Every number that it gives is the right one times some one factor."""
    yours = np.array([trial.answer for trial in trials], float).ravel()
    right = np.array([right_answer(trial.exercise, trial.case) for trial in trials], float).ravel()
    factor = yours @ right / (right @ right or 1) if np.isfinite(yours).all() else 0
    return bool(
        factor not in (0, 1) and len(set(right)) > 2 and np.allclose(yours, factor * right, atol=1e-5)
    )


def assumes_a_square(trials: list[Trial]) -> bool:
    def is_square(trial: Trial) -> bool:
        rows, cols = np.shape(trial.case[0])  # which for a board or a maze is its own `shape`
        return rows == cols

    return (
        sum(map(is_square, trials)) > 3
        and not any(map(is_square, failures(trials)))
        and len(failures(trials)) > len(trials) / 8
    )


def is_too_slow(trials: list[Trial]) -> bool:
    """It is right on all the smaller inputs, and its only fault is that it does not finish the larger."""
    least = min(size_of(trial.case) for trial in failures(trials))
    return (
        of_kind("endless")(trials) and sum(size_of(trial.case) < least for trial in trials) > len(trials) / 2
    )


def gives_one_answer(trials: list[Trial]) -> bool:
    with suppress(Exception):
        return len(trials) > 4 and all(
            not trial.error and same(trial.result, trials[0].result) for trial in trials
        )
    return False


def gives_input_back(trials: list[Trial]) -> bool:
    return all(not t.error and same(t.answer, t.exercise.tidy(t.case[0])) for t in trials)


def gives_nothing(trials: list[Trial]) -> bool:
    return all(trial.result is None and not trial.error for trial in trials)


# Any exercise can show these. The first are tried before its own mistakes, and the others after.
PLAIN: dict[str, Test] = {
    "unknown_name": of_kind("NameError"),
    "prints_answer": lambda trials: gives_nothing(trials) and any(trial.printed for trial in trials),
    "no_return": gives_nothing,
    "not_in_place": lambda trials: (
        bool(trials[0].exercise.in_place)
        and not any(t.error or fault_in(Trial(t.exercise, t.case, t.returned)) for t in trials)
    ),
}
GENERAL: dict[str, Test] = {
    "wrong_form": of_kind("form"),
    "backwards": mended_by(lambda result: result and result[::-1]),
    "row_col_swapped": mended_by(lambda result: [cell[::-1] for cell in cell_list(result)]),
    "opposite": mended_by(lambda result: {True: False, False: True}[result]),
    "one_too_many": lambda trials: any(
        mended_by(itemgetter(part))(trials) for part in (slice(1, None), slice(-1))
    ),
    "wrong_scale": is_scaled,
    "input_unchanged": gives_input_back,
    "same_answer": gives_one_answer,
    "assumes_square": assumes_a_square,
    "too_slow": is_too_slow,
    "endless_recursion": of_kind("RecursionError"),
}
# These say what happens, but not why, so it is worth looking for an edit. One that is found renames a symptom.
SYMPTOMS = {
    None,
    "no_return",
    "wrong_form",
    "same_answer",
    "input_unchanged",
    "endless_recursion",
    "out_of_order",
}
VAGUE = {
    *SYMPTOMS,
    "no_route",
    "cycles",
    "cells_left_out",
    "never_carves",
    "assumes_square",
    "tiles_lost",
    "edge_missed",
    "too_far",
    "some_sides_only",
    "order_changed",
    "not_shortest",
    "not_depth_first",
    "wrong_scale",
}
WORTHLESS = {"forbidden", "no_return", "prints_answer", "input_unchanged", "never_carves"}


def diagnose(
    function: Any, trials: list[Trial], share_right: float, stores: list[tuple[Any, Any]]
) -> Verdict:
    exercise = trials[0].exercise
    mistake, trial = named(function, trials, stores)
    score = 0 if mistake in WORTHLESS or gives_one_answer(trials) else round(BEST_FAIL * share_right, 3)
    words, hints, (role, filename, line) = told(mistake, trial), [HINTS.get(mistake or "")], located(trial)
    if mistake in VAGUE and (repair := find_repair(function, trials, trial)):
        filename, edit = repair
        role, line = "Look at", edit.node.lineno
        if mistake in SYMPTOMS and (mistake, edit.mistake) != ("no_return", "result_dropped"):
            mistake, words, hints = edit.mistake, told(None, trial), []
        where = f"line {line}" + " and one more like it" * (edit.way == "twice")
        words.append(f"A small change to {where} makes it pass. {SENTENCES[edit.mistake]}")
        hints += [HINTS.get(edit.mistake), f"The part to change is: {ast.unparse(edit.node).splitlines()[0]}"]
    return Verdict(
        exercise.name,
        False,
        " ".join(words),
        mistake,
        copy.deepcopy(trial.case),
        right_answer(exercise, trial.case),
        NOTHING if trial.error else trial.result,
        score=score,
        line=line or None,
        printed=trial.printed,
        _hints=[*filter(None, hints), *exercise.hints],
        _function=function,
        _exercise=exercise,
        _quote=(role, linecache.getline(filename, line).strip()),
    )


def named(function: Any, trials: list[Trial], stores: list[tuple[Any, Any]]) -> tuple[str | None, Trial]:
    """The mistake that accounts for every failure, if one does, and the failure to show."""
    wrong = failures(trials)
    if name := {"forbidden": "forbidden", "input": "asks_for_input"}.get(trials[-1].kind):
        return name, trials[-1]
    if keeps_state(function, wrong, stores):
        return "state_kept", min(wrong, key=lambda trial: size_of(trial.case))
    tests = (PLAIN, trials[0].exercise.mistakes, GENERAL)
    name = next(filter(None, (first_that_explains(each, trials) for each in tests)), None)
    return name, wrong[0] if name == "too_slow" else shrunk(function, wrong)


def told(mistake: str | None, trial: Trial) -> list[str]:
    """The mistake's sentence, then what went wrong on this input, unless one of them says it all."""
    if mistake in ("forbidden", "asks_for_input") or not mistake:
        words = [str(trial.fault)]
    elif own := trial.exercise.wording.get(mistake):
        words = [own] if trial.kind == "differs" else [own, str(trial.fault)]
    elif mistake in ("no_return", "prints_answer", "not_in_place", "too_slow", "returns_parents"):
        words = [SENTENCES[mistake]]
    else:
        words = [SENTENCES[mistake], str(trial.fault)]
    if trial.case and isinstance(trial.case[0], HalfAndHalf):
        words.append(
            "In this maze, a step costs half of the cell that it leaves and half of the one it enters."
        )
    return words


def located(trial: Trial) -> tuple[str, str, int]:
    """What happened at a line, its file, and its number; 0 for a function that was meant to run to its end."""
    if trial.kind == "forbidden" or trial.error:
        roles = {"forbidden": "Used at", "endless": "Stopped at", "input": "Stopped at"}
        return roles.get(trial.kind, "Raised at"), *trial.place
    return ("", "", 0) if trial.exercise.in_place else ("Ended at", *trial.place)


def first_that_explains(mistakes: dict[str, Test], trials: list[Trial]) -> str | None:
    for name, explains in mistakes.items():
        with suppress(Exception):  # the answers are not even of the form that this mistake gives
            if explains(trials):
                return name
    return None


def keeps_state(function: Any, wrong: list[Trial], stores: list[tuple[Any, Any]]) -> bool:
    """Does it pass, if what it keeps between calls is emptied first?"""
    suspects = [store for store, before in stores if isinstance(store, set) or has_changed(store, before)]

    def passes_afresh(trial: Trial) -> bool:
        for store in suspects:
            store.clear()
        return not attempt(trial.exercise, function, trial.case, 0.1).fault

    if (
        suspects
        and all(map(passes_afresh, wrong[:4]))
        and any(retry(function, t, 0.1).fault for t in wrong[:4] * 2)
    ):
        return True
    for store, before in stores:
        restore(store, before)
    return False


def retry(function: Any, trial: Trial, share: float = 1) -> Trial:
    return attempt(trial.exercise, function, trial.case, share)


def shrunk(function: Any, wrong: list[Trial]) -> Trial:
    """The smallest failure that can be found. An answer gets the whole budget before it is called endless."""
    trial = min(wrong, key=lambda trial: size_of(trial.case))
    exercise, tries, steps = trial.exercise, MOST_SHRINKS, SHRINKING_STEPS
    cases = smaller(trial.case) if exercise.shrinks else iter(())
    while tries and steps > 0 and (case := next(cases, None)):
        if exercise.admits(*case):
            lesser = attempt(exercise, function, case, 0.03)
            tries, steps = tries - 1, steps - lesser.steps
            if lesser.kind == trial.kind:
                trial, cases = lesser, smaller(case)
    if trial.kind == "endless" and trial is not wrong[0]:
        trial = retry(function, trial)
    return trial if trial.fault else wrong[0]
