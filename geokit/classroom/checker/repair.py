"""Finding a slip that no exercise foresaw: make small edits to a copy of the answer, until one passes."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from numbers import Real
from types import CodeType, FrameType, FunctionType
from typing import Any

from geokit.classroom.checker.edits import Edit, Sorts, edited, edits_of
from geokit.classroom.checker.model import Trial, failures
from geokit.classroom.checker.source import Definition, definition_of, is_own, parts_of
from geokit.classroom.checker.trials import attempt, run
from geokit.core.guard import Guard

BUDGET = 2_000_000  # steps
STEPS_PER_NODE, STEPS_PER_TRIAL = 12, 300  # what compiling and judging cost, in the same coin
MOST_NODES = 1500
FAR_FETCHED = "not_updated", "not_noted", "wrong_value"  # there are many of these edits, so they come last


class Sorter(Guard):
    """Notes which variables hold numbers, cells or sets."""

    def __init__(self) -> None:
        super().__init__(5, 2000)
        self.sorts: Sorts = defaultdict(set)

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        for name, value in frame.f_locals.items():
            is_cell = isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], Real)
            found = {"cell": is_cell, "number": isinstance(value, Real), "set": isinstance(value, set)}
            self.sorts[name].update(sort for sort, holds in found.items() if holds)
        return super().on_line(frame, event, arg)


def find_repair(
    function: Any, trials: list[Trial], smallest: Trial, is_right: Callable[[Any], bool]
) -> tuple[str, Edit] | None:
    """A file, and an edit to a function in it, after which the answer passes on every input.

    A helper that `is_right` is left alone, though spoiling it might make up for the slip.
    """
    exercise, sorter, budget = smallest.exercise, Sorter(), BUDGET
    for trial in smallest, *failures(trials)[-2:]:
        sorter.steps, sorter.stopped = 0, False
        run(exercise, function, trial.case, sorter)
    # Most edits fail at once on the counterexample, so an input that catches one moves to the front.
    queue = [smallest, *sorted(trials, key=lambda trial: not trial.fault)]
    queue += [Trial(exercise, case) for case in exercise.inputs[len(trials) :]]
    for filename, edit, nodes, mended in candidates(function, sorter.sorts, is_right):
        budget -= nodes * STEPS_PER_NODE
        retried = []
        for index, before in enumerate(queue):
            share = (3000 if before is smallest else 40_000) + 3 * before.steps * (before.kind != "endless")
            retried.append(trial := attempt(exercise, mended, before.case, min(share / exercise.steps, 1)))
            budget -= trial.steps + STEPS_PER_TRIAL
            if trial.fault:
                queue.insert(min(index, 1), queue.pop(index))
                break
        else:
            exercise.overall(retried := retried[1:])
            budget -= BUDGET // 10
            if not failures(retried) and not exercise.remark(retried):
                return filename, edit
        if budget < 0:
            break
    return None


def candidates(
    function: Any, sorts: Sorts, is_right: Callable[[Any], bool]
) -> Iterator[tuple[str, Edit, int, Callable[..., Any]]]:
    """Each edit, its file, the size of its function, and a copy of the answer in which it is made."""
    if not is_own(function):
        return
    helpers = [
        part for part in parts_of(function) if is_own(part) and part.__globals__ is function.__globals__
    ]
    found = []
    for helper in (each for each in helpers if each is function or not is_right(each)):
        if (tree := definition_of(helper)) and (nodes := len(list(ast.walk(tree)))) <= MOST_NODES:
            known = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)} | {
                *helper.__code__.co_varnames
            }
            edits = edits_of(tree, {name: sort for name, sort in sorts.items() if name in known})
            found += [(helper, tree, nodes, edit) for edit in edits]
    for helper, tree, nodes, edit in sorted(
        found, key=lambda each: (each[3].mistake in FAR_FETCHED, each[3].way == "twice")
    ):
        if code := compiled(edited(tree, dict(edit.changes)), helper.__code__):
            yield helper.__code__.co_filename, edit, nodes, copied(helpers, helper, code)


def compiled(tree: Definition, original: CodeType) -> CodeType | None:
    """The code of an edited function, if it can take the original's closure."""
    module: Any = ast.parse(f"def outer({', '.join(original.co_freevars)}): 0")
    if isinstance(tree, ast.Lambda):
        module.body[0].body[0].value = tree
    else:
        tree.name, tree.decorator_list = "edited", []
        module.body[0].body = [tree]
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(module, "<edited>", "exec")
    except (SyntaxError, ValueError):
        return None
    for _ in range(2):
        code = [const for const in code.co_consts if isinstance(const, CodeType)][-1]
    return code if code.co_freevars == original.co_freevars else None


def copied(helpers: list[FunctionType], changed: FunctionType, code: CodeType) -> Callable[..., Any]:
    """The first of the helpers, among copies of them all, so that the student's own functions stay as they are."""
    space, twins = dict(changed.__globals__), {}
    for helper in helpers:
        own_code = code if helper is changed else helper.__code__
        twins[id(helper)] = twin = FunctionType(
            own_code, space, None, helper.__defaults__, helper.__closure__
        )
        twin.__kwdefaults__ = helper.__kwdefaults__
    space.update({name: twins[id(value)] for name, value in space.items() if id(value) in twins})
    return twins[id(helpers[0])]
