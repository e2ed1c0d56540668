"""From the trials of a wrong answer to a verdict: name the mistake, shrink the input, and find the line."""

import ast
import copy
import linecache
from collections.abc import Callable
from contextlib import suppress
from statistics import mode
from typing import Any

from geokit.classroom.checker.edits import Edit
from geokit.classroom.checker.mistakes import HINTS, SENTENCES
from geokit.classroom.checker.model import Test, Trial, failures
from geokit.classroom.checker.repair import find_repair
from geokit.classroom.checker.shrink import size_of, smaller
from geokit.classroom.checker.source import has_changed, restore
from geokit.classroom.checker.symptoms import ERRORS, GENERAL, PLAIN, SYMPTOMS, error_name, gives_one_answer
from geokit.classroom.checker.trials import attempt, right_answer
from geokit.classroom.checker.verdict import NOTHING, Verdict
from geokit.classroom.exercises.paths import HalfAndHalf

MOST_SHRINKS, SHRINKING_STEPS = 400, 600_000
BEST_FAIL = 0.9  # the most that a wrong answer scores
# After these names it is worth looking for an edit. If one is found, it gives a better name to the first lot.
RENAMED = {None, *SYMPTOMS, *ERRORS, "no_return", "input_unchanged"}
RENAMED |= {"out_of_order", "goes_in_circles", "broken_path"}
VAGUE = RENAMED | {"no_route", "never_carves", "cycles", "cells_left_out", "not_depth_first", "not_shortest"}
VAGUE |= {"assumes_square", "wrong_scale", "tiles_lost", "order_changed", "edge_missed", "too_far"}
VAGUE |= {"last_run_missed", "three_of_five", "one_cell_fall", "false_cycle", "cycle_missed"}
VAGUE |= {
    "not_fewest_steps",
    "matches_left",
    "groups_split",
    "groups_mixed",
    "negative_cells",
    "some_sides_only",
}
ENOUGH = {"no_return", "prints_answer", "not_in_place", "too_slow", "never_ends", "returns_parents"}
WORTHLESS = {"forbidden", "no_return", "prints_answer", "input_unchanged", "never_carves"}


def diagnose(
    function: Any,
    trials: list[Trial],
    share_right: float,
    stores: list[tuple[Any, Any]],
    is_right: Callable[[Any], bool],
) -> Verdict:
    exercise = trials[0].exercise
    mistake, trial = named(function, trials, stores)
    score = 0 if mistake in WORTHLESS or gives_one_answer(trials) else round(BEST_FAIL * share_right, 3)
    if exercise.name == "crystal_estimate":
        score = getattr(trial.fault, "score", None) or 0
        if trial.kind in ("states", "effort"):
            return Verdict(
                exercise.name, False, str(trial.fault), mistake, score=score, _hints=exercise.hints
            )
    words, hints, (role, filename, line) = told(mistake, trial), [HINTS.get(mistake or "")], located(trial)
    if mistake in VAGUE and (repair := find_repair(function, trials, trial, is_right)):
        filename, edit = repair
        role, line = "Look at", edit.node.lineno
        if mistake in RENAMED and not (
            mistake == "no_return" and edit.mistake in ("result_dropped", "no_last_return")
        ):
            mistake, words, hints = edit.mistake, told(None, trial), []
        slip = SENTENCES[edit.mistake]
        words.append(f"{change_in(edit)} makes it pass. Perhaps {slip[0].lower()}{slip[1:]}")
        hints += [HINTS.get(edit.mistake), f"Look at this part: {ast.unparse(edit.node).splitlines()[0]}"]
    evidence = (
        copy.deepcopy(trial.case),
        right_answer(exercise, trial.case),
        NOTHING if trial.error else trial.result,
    )
    return Verdict(
        exercise.name,
        False,
        " ".join(words),
        mistake,
        *((None, NOTHING, NOTHING) if mistake == "forbidden" else evidence),  # its answers may well be right
        score=score,
        line=line or None,
        printed=trial.printed,
        _hints=[*filter(None, hints), *exercise.hints],
        _function=function,
        _exercise=exercise,
        _quote=(role, linecache.getline(filename, line).strip()),
    )


def named(function: Any, trials: list[Trial], stores: list[tuple[Any, Any]]) -> tuple[str | None, Trial]:
    """The mistake that accounts for every failure, or else for an error, and the failure to show."""
    wrong = failures(trials)
    if name := {"forbidden": "forbidden", "input": "asks_for_input"}.get(trials[-1].kind):
        return name, trials[-1]
    if keeps_state(function, wrong, stores):
        return "state_kept", min(wrong, key=lambda trial: size_of(trial.case))
    tests = (PLAIN, trials[0].exercise.mistakes, GENERAL)
    name = next(filter(None, (first_that_explains(each, trials) for each in tests)), None)
    if not name and (name := next(filter(None, map(error_name, wrong)), None)):
        wrong = [trial for trial in wrong if error_name(trial) == name]
    name = name or first_that_explains(SYMPTOMS, trials)
    return name, wrong[0] if name == "too_slow" else shrunk(function, wrong)


def told(mistake: str | None, trial: Trial) -> list[str]:
    """The mistake's sentence, then what went wrong on this input, unless one of them says it all."""
    if mistake in ("forbidden", "asks_for_input", "wrong_form") or not mistake:
        words = [str(trial.fault)]
    elif own := trial.exercise.wording.get(mistake):
        words = [own] if trial.kind == "differs" else [own, str(trial.fault)]
    elif mistake in ENOUGH:
        words = [SENTENCES[mistake]]
    else:
        words = [SENTENCES[mistake], str(trial.fault)]
    if trial.case and isinstance(trial.case[0], HalfAndHalf):
        words.append(
            "In this maze, a step costs half of the cell that it leaves and half of the one it enters."
        )
    return words


def change_in(edit: Edit) -> str:
    if edit.mistake in ("no_last_return", "not_updated", "not_noted"):
        return f"One more line, at the end of the block that begins at line {edit.node.lineno},"
    return f"A small change to line {edit.node.lineno}" + ", and one more like it," * (edit.way == "twice")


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
    """The smallest failure of the usual kind. An answer gets the whole budget before it is called endless."""
    usual = mode(trial.kind for trial in wrong)
    wrong = [trial for trial in wrong if trial.kind == usual]
    trial = min(wrong, key=lambda trial: size_of(trial.case))
    exercise, tries, steps = trial.exercise, MOST_SHRINKS, SHRINKING_STEPS
    cases = smaller(trial.case) if exercise.shrinks else iter(())
    while tries and steps > 0 and (case := next(cases, None)):
        if exercise.admits(*case):
            lesser = attempt(exercise, function, case, 0.03)
            tries, steps = tries - 1, steps - lesser.steps
            if (lesser.kind, error_name(lesser)) == (trial.kind, error_name(trial)):
                trial, cases = lesser, smaller(case)
    if trial.kind == "endless" and trial is not wrong[0]:
        trial = retry(function, trial)
    return trial if trial.fault else wrong[0]
