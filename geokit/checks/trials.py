"""Calling an answer: on copies, quietly, and within a budget."""

import copy
import io
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from types import FunctionType
from typing import Any

from geokit.base.guard import Guard, NeverEnded, is_library, to_the_end
from geokit.base.inputs import Cell
from geokit.base.words import short
from geokit.checks.model import Case, Exercise, Fault, Trial, as_pair
from geokit.maze.grid import Maze

SECONDS_PER_STEP = 1e-5  # of CPU time: the backstop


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

    def copy(self) -> Maze:
        twin = super().copy()
        twin.__class__ = type(self).__bases__[1]
        del vars(twin)["trial"]
        return twin


@cache
def counting(kind: type) -> type:
    return type("Maze", (Counting, kind), {})


def attempt(exercise: Exercise, function: Callable[..., Any], case: Case, share: float = 1) -> Trial:
    """One judged call, with a share of the usual budget."""
    trial, given = Trial(exercise, case), copy.deepcopy(case)
    if given and isinstance(given[0], Maze):
        given[0].__class__, vars(given[0])["trial"] = counting(type(given[0])), trial
    meter = Guard(exercise.steps * SECONDS_PER_STEP, exercise.steps * share)
    try:
        with redirect_stdout(io.StringIO()):
            trial.result = meter.call(to_the_end, function, given, {})
    except (Exception, SystemExit) as error:
        trial.error = error
    trial.result = given[0].copy() if exercise.in_place else trial.result
    trial.fault = fault_in(trial)
    return trial


def fault_in(trial: Trial) -> str | None:
    exercise, error = trial.exercise, type(trial.error).__name__
    if isinstance(trial.error, NeverEnded):
        return Fault("endless", "It was still running long after it should have finished.")
    if trial.error:
        return Fault(error, f"It raised {error}: {str(trial.error).rstrip('.')}.")
    try:
        if exercise.judge:
            return exercise.judge(trial.answer, *trial.case)
        return (
            None
            if trial.answer == exercise.tidy(exercise.solution(*trial.case))
            else "That is not the right answer."
        )
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return Fault("form", f"It returned {short(trial.result)}, which does not fit {exercise.signature}.")


def stores_of(function: Any) -> list[Any]:
    """The containers that outlive a call: defaults, closures and globals, its helpers' included."""
    pending, seen, stores = [function], set(), []
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list | set | dict | deque):
            stores.append(value)
        elif isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
            codes = [
                value.__code__,
                *(each for each in value.__code__.co_consts if hasattr(each, "co_names")),
            ]
            pending += [value.__globals__.get(name) for code in codes for name in code.co_names]
            pending += [
                *(value.__defaults__ or ()),
                *(value.__kwdefaults__ or {}).values(),
                *vars(value).values(),
            ]
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # not bound yet
                    pending.append(cell.cell_contents)
    return stores


@contextmanager
def restored(stores: list[Any]) -> Iterator[list[Any]]:
    """Put the stores back afterwards, so that a check leaves no mark. Gives copies of them as they were."""
    saved = [copy.copy(store) for store in stores]
    try:
        yield saved
    finally:
        for store, before in zip(stores, saved, strict=True):
            if has_changed(store, before):
                store.clear()
                (store.update if isinstance(store, set | dict) else store.extend)(before)


def has_changed(store: Any, before: Any) -> bool:
    if isinstance(store, set):
        return bool(store != before)
    if isinstance(store, dict):
        store, before = store.values(), before.values()
    return list(map(id, store)) != list(map(id, before))
