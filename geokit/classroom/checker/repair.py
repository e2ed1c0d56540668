"""Finding a slip that no exercise foresaw: make small edits to a copy of the answer, and see which pass."""

import re
import warnings
from collections import defaultdict
from collections.abc import Collection
from numbers import Real
from textwrap import indent
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from geokit.classroom.checker.edits import SAFE_TO_SWAP, Edit, Source, Types, edits_of, missing_lines
from geokit.classroom.checker.model import Exercise, Function, Place, Trial, Trials, failures
from geokit.classroom.checker.source import definition_of, is_own, parts_of
from geokit.classroom.checker.trials import attempt, judge_together, run, try_all
from geokit.classroom.exercises.catalogue import EXERCISES
from geokit.core.guard import Guard, name_of

BUDGET = 3_000_000  # steps
STEPS_PER_EDIT, STEPS_PER_TRIAL = 1500, 300  # the cost of compiling and judging, counted in steps


LONGEST = 6000  # characters in a function that is edited


class Repair(NamedTuple):
    """An edit that makes the answer pass."""

    mistake: str
    place: Place
    part: str  # of the source, at which to look


class TypeRecorder(Guard):
    """Notes the types of the values that each variable holds, so that an edit swaps only like with like."""

    def __init__(self, types: Types) -> None:
        super().__init__(5, 2000)
        self.types = types

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        for name, value in frame.f_locals.items():
            self.types[name].add(type_of(value))
        return super().on_line(frame, event, arg)


def type_of(value: Any) -> str:
    match value:
        case Real():
            return "number"
        case tuple([Real(), Real()]):
            return "cell"
    return type(value).__name__


def find_repairs(trials: Trials, example: Trial, kinds: Collection[str]) -> list[Repair]:
    """An edit of these kinds for each line at which one makes the answer pass.

    An edit can pass by luck, as when it spoils a right line so as to make up for the slip. So the search goes on
    after the first, to learn whether that line is the only one.
    """
    function, exercise, types = example.function, example.exercise, defaultdict[str, set[str]](set)
    if not is_own(function):
        return []
    for trial in example, *failures(trials)[-2:]:
        run(exercise, function, trial.case, TypeRecorder(types))
    if isinstance(example.error, NameError):
        for name in re.findall(r"'(\w+)'", str(example.error)):
            types[name] |= {"unknown", "list", *SAFE_TO_SWAP}
    helpers = [
        part for part in parts_of(function) if is_own(part) and part.__globals__ is function.__globals__
    ]
    suspects = [helper for helper in helpers if helper is function or not passes_its_own(helper)]
    sources = [Source(helper, types) for helper in suspects if definition_of(helper)]
    sources = [source for source in sources if len(source.text) <= LONGEST]
    queue = [example, *sorted(trials, key=lambda trial: not trial.fault)]
    queue += [Trial(exercise, case) for case in exercise.inputs[len(trials) :]]
    found: dict[Place, Repair] = {}
    budget = BUDGET
    for make_edits in edits_of, missing_lines:
        for source in sources:
            for edit in make_edits(source):
                place = source.function.__code__.co_filename, edit.node.lineno
                if budget < 0 or edit.mistake not in kinds or place in found:
                    continue
                budget -= STEPS_PER_EDIT
                if mended := edited_copy(helpers, source, edit):
                    retried = try_until_wrong(mended, queue)
                    budget -= sum(trial.steps + STEPS_PER_TRIAL for trial in retried)
                    if not failures(retried):
                        found[place] = Repair(edit.mistake, place, source.of(edit.node).splitlines()[0])
        if found:
            break
    return list(found.values())


def passes_its_own(helper: Function) -> bool:
    """Is this helper the right answer to the exercise of its name, as `bfs` may be within `brain`?"""
    own = EXERCISES.get(name_of(helper))
    return isinstance(own, Exercise) and not failures(try_all(own, helper))


def try_until_wrong(mended: Function, queue: Trials) -> Trials:
    """Make each call in the queue again, with little more than the steps that it took before.

    Most edits fail at once on the counterexample, which is first. An input that catches one moves up behind that.
    """
    retried = []
    for index, before in enumerate(queue):
        exercise, steps = before.exercise, 40_000 if index else 3000
        if before.kind != "endless":
            steps += 3 * before.steps
        retried.append(again := attempt(exercise, mended, before.case, min(steps / exercise.steps, 1)))
        if before.kind == "no_estimate" and again.expanded == before.expanded:
            again.fault = before.fault  # it searches as before, so the other inputs can be spared
        if again.fault:
            queue.insert(min(index, 1), queue.pop(index))
            return retried
    del retried[0]  # the counterexample may be none of the exercise's own inputs
    judge_together(retried)
    return retried


def edited_copy(helpers: list[FunctionType], source: Source, edit: Edit) -> Function | None:
    """The first helper, among copies of them all, so that the student's own stay as they are.

    None if the edit is not valid Python, or does not fit the original's closure.
    """
    original, text = source.function.__code__, source.edited(edit)
    text = f"({text})" if original.co_name == "<lambda>" else re.sub(r"\w+\s*\(", "edited(", text, count=1)
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(
                f"def outer({', '.join(original.co_freevars)}):\n{indent(text, ' ')}", "<edited>", "exec"
            )
    except SyntaxError:
        return None
    for _ in range(2):  # from the module to `outer`, and from that to the function
        code = [const for const in code.co_consts if isinstance(const, CodeType)][-1]
    if code.co_freevars != original.co_freevars:
        return None
    space, twins = dict(source.function.__globals__), {}
    for helper in helpers:
        own_code = code if helper is source.function else helper.__code__
        twins[id(helper)] = twin = FunctionType(
            own_code, space, None, helper.__defaults__, helper.__closure__
        )
        twin.__kwdefaults__ = helper.__kwdefaults__
    for name, value in space.items():
        space[name] = twins.get(id(value), value)
    return twins[id(helpers[0])]
