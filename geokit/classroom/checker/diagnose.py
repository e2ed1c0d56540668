"""From the trials of a wrong answer to a verdict: name the mistake, shrink the input, and find the line."""

import copy
import linecache
import re
from collections.abc import Callable
from contextlib import suppress
from statistics import mode
from typing import Any

from geokit.classroom.checker.edits import LOST_WORK
from geokit.classroom.checker.mistakes import HINTS, SENTENCES, SLIPS
from geokit.classroom.checker.model import (
    ONE_SLIP,
    Hint,
    Test,
    Trial,
    Trials,
    failures,
)
from geokit.classroom.checker.repair import Repair, find_repairs
from geokit.classroom.checker.scoring import score_of
from geokit.classroom.checker.shrink import size_of, smaller
from geokit.classroom.checker.source import Stores, code_of, has_changed, restore
from geokit.classroom.checker.symptoms import ERRORS, GENERAL, PLAIN, SYMPTOMS, error_name, gives_one_answer
from geokit.classroom.checker.trials import attempt, right_answer
from geokit.classroom.checker.verdict import Verdict

MOST_SHRINKS, SHRINKING_STEPS = 400, 600_000
# These names tell what happens, and not why. An edit that makes the answer pass gives a better one.
VAGUE = {
    None,
    *SYMPTOMS,
    *ERRORS,
    "no_return",
    "input_unchanged",
    "out_of_order",
    "goes_in_circles",
    "broken_path",
}
VAGUE.remove("unknown_name")
# For these, the fault's own sentence says it all, and no one call shows it.
WITHOUT_EXAMPLE = {"forbidden", "too_many_states", "search_failed", "work_grows"}
# Only some of the failures show these mistakes, so the example must pass the mistake's test by itself.
SHOWN_BY_SOME = {
    "diagonal",
    "too_far",
    "through_walls",
    "broken_path",
    "cycles",
    "cells_left_out",
    "loops_not_erased",
}
SENTENCE_IS_ENOUGH = {
    "no_return",
    "prints_answer",
    "not_in_place",
    "too_slow",
    "never_ends",
    "returns_parents",
}
ROLES = {"forbidden": "Used at", "endless": "Stopped at", "asks_for_input": "Stopped at"}


def diagnose(trials: Trials, stores: Stores, is_right: Callable[[Any], bool]) -> Verdict:
    mistake, trial = named(trials, stores)
    exercise = trial.exercise
    is_known_slip = (mistake in SLIPS or mistake in exercise.wording) and not explains(
        gives_one_answer, trials
    )
    verdict = Verdict(exercise.name, False, told(mistake, trial), mistake, _example=trial)
    verdict.score = score_of(trials, is_known_slip)
    if mistake not in WITHOUT_EXAMPLE:
        verdict.counterexample, verdict.printed = copy.deepcopy(trial.case), trial.printed
        verdict.expected = right_answer(exercise, trial.case)
        if not trial.error:
            verdict.actual = trial.result
    if trial.error or mistake == "forbidden":
        quote(verdict, ROLES.get(trial.kind, "Raised at"), *trial.place)
    elif verdict.counterexample is not None and not exercise.in_place:
        quote(verdict, "Ended at", *trial.place)
    hints, repairs = [HINTS.get(mistake or "")], []
    if mistake not in WITHOUT_EXAMPLE:
        repairs = find_repairs(trials, trial, is_right, LOST_WORK if is_known_slip else SENTENCES)
    if repairs:
        verdict.score = max(verdict.score, ONE_SLIP)
    if len(repairs) == 1:
        hints = blame(verdict, trial, repairs[0])
    elif repairs:
        lines = " or ".join(map(str, sorted({repair.edit.node.lineno for repair in repairs})))
        verdict.message += f" One small change would mend it, perhaps at line {lines}."
        verdict.line = verdict.line if trial.error else None
    if not (exercise.is_built_in and any(hints) and (is_known_slip or repairs)):
        hints += exercise.hints  # those of a lesson are on how to begin, which is no help with a known slip
    verdict._hints = fitting(hints, trial.function)
    return verdict


def blame(verdict: Verdict, trial: Trial, repair: Repair) -> list[str | Hint | None]:
    """Point the verdict at the one line where an edit makes the answer pass. Returns the hints for it."""
    kind, node, before = repair.edit.mistake, repair.edit.node, verdict.mistake
    only_return_is_missing = before == "no_return" and kind in ("result_dropped", "no_last_return")
    if (before in VAGUE or kind in LOST_WORK) and not only_return_is_missing:
        verdict.mistake, verdict.message = kind, told(None, trial)
    if kind in ("no_last_return", "not_updated", "not_noted"):
        change = f"One more line, at the end of the block that begins at line {node.lineno},"
    else:
        change = f"A small change to line {node.lineno}"
    verdict.message += f" {change} makes it pass. Perhaps {SENTENCES[kind][0].lower()}{SENTENCES[kind][1:]}"
    quote(verdict, "Look at", *repair.place)
    return [HINTS.get(kind), f"Look at this part: {repair.source.of(node).splitlines()[0]}"]


def quote(verdict: Verdict, role: str, filename: str, line: int) -> None:
    verdict.line = line or None
    verdict._quote = f"{role} line {line}", linecache.getline(filename, line).strip()


def fitting(hints: list[str | Hint | None], function: Any) -> list[str]:
    """The hints, less those that ask for what the code does already."""
    code = code_of(function)
    kept = [hint for hint in hints if not (isinstance(hint, Hint) and re.search(hint.unless, code))]
    return [str(hint) for hint in kept if hint]


def named(trials: Trials, stores: Stores) -> tuple[str | None, Trial]:
    """The mistake that accounts for every failure, or else for an error, and the failure to show."""
    wrong, last = failures(trials), trials[-1]
    if last.kind in {*WITHOUT_EXAMPLE, "asks_for_input"}:
        return last.kind, last
    if keeps_state(trials, stores):
        return "state_kept", min(wrong, key=lambda trial: size_of(trial.case))
    for name, test in [*PLAIN.items(), *last.exercise.mistakes.items(), *GENERAL.items()]:
        if explains(test, trials):
            if name in SHOWN_BY_SOME:
                return name, shrunk([trial for trial in wrong if explains(test, [trial])], test)
            return name, wrong[0] if name == "too_slow" else shrunk(wrong)
    if error := next(filter(None, map(error_name, wrong)), None):
        return error, shrunk([trial for trial in wrong if error_name(trial) == error])
    return next((name for name, test in SYMPTOMS.items() if explains(test, trials)), None), shrunk(wrong)


def explains(test: Test, trials: Trials) -> bool:
    with suppress(Exception):  # the answers are not even of the form that this mistake gives
        return test(trials)
    return False


def told(mistake: str | None, trial: Trial) -> str:
    """The mistake's sentence, then what went wrong on this input, unless one of them says it all."""
    assert trial.fault
    if own := trial.exercise.wording.get(mistake):
        return own if trial.kind == "differs" else f"{own} {trial.fault.text}"
    if not mistake or mistake in {*WITHOUT_EXAMPLE, "asks_for_input", "wrong_form"}:
        return trial.fault.text
    return SENTENCES[mistake] if mistake in SENTENCE_IS_ENOUGH else f"{SENTENCES[mistake]} {trial.fault.text}"


def keeps_state(trials: Trials, stores: Stores) -> bool:
    """Does it pass, if what it keeps between calls is emptied first, and fail again if it is not?"""
    wrong = failures(trials)[:4]
    suspects = [store for store, before in stores if isinstance(store, set) or has_changed(store, before)]

    def passes_afresh(trial: Trial) -> bool:
        for store in suspects:
            store.clear()
        return not retry(trial, 0.1).fault

    if (
        suspects
        and all(map(passes_afresh, wrong))
        and any(retry(each, 0.1).fault for each in wrong * 2 + trials)
    ):
        return True
    restore(stores)
    return False


def retry(trial: Trial, share: float = 1) -> Trial:
    return attempt(trial.exercise, trial.function, trial.case, share)


def shrunk(wrong: Trials, test: Test = bool) -> Trial:
    """The smallest failure of the usual kind. An answer gets the whole budget before it is called endless."""
    usual = mode(trial.kind for trial in wrong)
    wrong = [trial for trial in wrong if trial.kind == usual]
    trial = min(wrong, key=lambda trial: size_of(trial.case))
    exercise, tries, steps = trial.exercise, MOST_SHRINKS, SHRINKING_STEPS
    cases = smaller(trial.case) if exercise.shrinks else iter(())
    while tries and steps > 0 and (case := next(cases, None)):
        if exercise.admits(*case):
            lesser = attempt(exercise, trial.function, case, 0.03)
            tries, steps = tries - 1, steps - lesser.steps
            if (lesser.kind, error_name(lesser)) == (trial.kind, error_name(trial)) and explains(
                test, [lesser]
            ):
                trial, cases = lesser, smaller(case)
    if trial.kind == "endless" and trial is not wrong[0]:
        trial = retry(trial)
    return trial if trial.fault else wrong[0]
