"""From the trials of a wrong answer to a verdict: name the mistake, shrink the input, and find the line."""

import copy
import linecache
import re
from contextlib import suppress
from statistics import mode

from geokit.classroom.checker.edits import LOST_WORK
from geokit.classroom.checker.mistakes import HINTS, SENTENCES, SLIPS
from geokit.classroom.checker.model import ONE_SLIP, Hint, Place, Test, Trial, Trials, failures
from geokit.classroom.checker.repair import Repair, find_repairs
from geokit.classroom.checker.scoring import score_of
from geokit.classroom.checker.shrink import size_of, smaller
from geokit.classroom.checker.source import Stores, code_of, has_changed, restore
from geokit.classroom.checker.symptoms import GENERAL, NAMED_BY_JUDGES, PLAIN, SYMPTOMS, gives_one_answer
from geokit.classroom.checker.trials import ERRORS, attempt, right_answer
from geokit.classroom.checker.verdict import Verdict

MOST_SHRINKS, SHRINKING_STEPS = 400, 600_000
# These names tell what happens, and not why. An edit that makes the answer pass gives a better one.
VAGUE = {
    "",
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


def diagnose(trials: Trials, stores: Stores) -> Verdict:
    mistake, trial = named(trials, stores)
    exercise = trial.exercise
    is_known_slip = mistake in {*SLIPS, *exercise.wording} and not explains(gives_one_answer, trials)
    score, repairs = score_of(trials, is_known_slip), []
    verdict = Verdict(
        exercise.name, False, told(mistake, trial), mistake or None, score=score, _example=trial
    )
    if mistake not in WITHOUT_EXAMPLE:
        verdict.counterexample, verdict.printed = copy.deepcopy(trial.case), trial.printed
        verdict.expected = right_answer(exercise, trial.case)
        if not trial.error:
            verdict.actual = trial.result
            if not exercise.in_place:
                quote(verdict, "Ended at", trial.place)
        repairs = find_repairs(trials, trial, LOST_WORK if is_known_slip else SENTENCES)
    if trial.error or mistake == "forbidden":
        quote(verdict, ROLES.get(trial.kind, "Raised at"), trial.place)
    hints = [HINTS.get(mistake, "")]
    if repairs:
        verdict.score = max(score, ONE_SLIP)
    if len(repairs) == 1:
        hints = blame(verdict, mistake, trial, *repairs)
    elif repairs:
        lines = " or ".join(map(str, sorted({repair.place[1] for repair in repairs})))
        verdict.message += f" One small change would mend it, perhaps at line {lines}."
        if not trial.error:
            verdict.line = None
    if not (exercise.is_built_in and any(hints) and (is_known_slip or repairs)):
        hints += exercise.hints  # those of a lesson are on how to begin, which is no help with a known slip
    code = code_of(trial.function)
    verdict._hints = [hint for hint in hints if hint and not is_followed(hint, code)]
    return verdict


def blame(verdict: Verdict, mistake: str, trial: Trial, repair: Repair) -> list[str | Hint]:
    """Point the verdict at the one line where an edit makes the answer pass. Returns the hints for it."""
    kind, (_, line), part = repair
    only_return_is_missing = mistake == "no_return" and kind in ("result_dropped", "no_last_return")
    if (mistake in VAGUE or kind in LOST_WORK) and not only_return_is_missing:
        verdict.mistake, verdict.message = kind, told("", trial)
    if kind in ("no_last_return", "not_updated", "not_noted"):
        change = f"One more line, at the end of the block that begins at line {line},"
    else:
        change = f"A small change to line {line}"
    sentence = SENTENCES[kind]
    verdict.message += f" {change} makes it pass. Perhaps {sentence[0].lower()}{sentence[1:]}"
    quote(verdict, "Look at", repair.place)
    return [HINTS.get(kind, ""), f"Look at this part: {part}"]


def quote(verdict: Verdict, role: str, place: Place) -> None:
    _, line = place
    verdict.line = line or None
    verdict._quote = f"{role} line {line}", linecache.getline(*place).strip()


def is_followed(hint: str | Hint, code: str) -> object:
    """Does the code do already what the hint asks for?"""
    return isinstance(hint, Hint) and re.search(hint.unless, code)


def named(trials: Trials, stores: Stores) -> tuple[str, Trial]:
    """The mistake that accounts for every failure, or else for an error, or "". Then the failure to show."""
    wrong, last = failures(trials), trials[-1]
    if last.kind in {*WITHOUT_EXAMPLE, "asks_for_input"}:
        return last.kind, last
    if keeps_state(trials, stores):
        return "state_kept", min(wrong, key=size_of)
    for tests in PLAIN, last.exercise.mistakes, NAMED_BY_JUDGES, GENERAL:
        for name, test in tests.items():
            if explains(test, trials):
                if name in SHOWN_BY_SOME:
                    return name, shrunk([trial for trial in wrong if explains(test, [trial])], test)
                return name, wrong[0] if name == "too_slow" else shrunk(wrong)
    for trial in wrong:
        if trial.kind in ERRORS:
            return trial.kind, shrunk([other for other in wrong if other.kind == trial.kind])
    return next((name for name, test in SYMPTOMS.items() if explains(test, trials)), ""), shrunk(wrong)


def explains(test: Test, trials: Trials) -> bool:
    with suppress(Exception):  # the answers are not even of the form that this mistake gives
        return test(trials)
    return False


def told(mistake: str, trial: Trial) -> str:
    """The mistake's sentence, then what went wrong on this input, unless one of them says it all."""
    assert trial.fault
    text = trial.fault.text
    if own := trial.exercise.wording.get(mistake):
        return own if trial.kind == "differs" else f"{own} {text}"
    if mistake in {"", *WITHOUT_EXAMPLE, "asks_for_input", "wrong_form"}:
        return text
    return SENTENCES[mistake] if mistake in SENTENCE_IS_ENOUGH else f"{SENTENCES[mistake]} {text}"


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
    trial = min(wrong, key=size_of)
    exercise, tries, steps = trial.exercise, MOST_SHRINKS, SHRINKING_STEPS
    cases = smaller(trial.case)
    while exercise.shrinks and tries and steps > 0 and (case := next(cases, None)):
        if exercise.admits(*case):
            lesser = attempt(exercise, trial.function, case, 0.03)
            tries, steps = tries - 1, steps - lesser.steps
            if lesser.kind == usual and explains(test, [lesser]):
                trial, cases = lesser, smaller(case)
    if usual == "endless" and trial is not wrong[0]:
        trial = retry(trial)
    return trial if trial.fault else wrong[0]
