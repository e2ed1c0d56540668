"""Finding a slip that no exercise foresaw: make small edits to a copy of the answer, and see which pass."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from linecache import getlines
from numbers import Real
from textwrap import indent
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from geokit.classroom.checker.edits import SAFE_TO_SWAP, Edit, Source, Types, edits_of, missing_lines
from geokit.classroom.checker.model import Function, Trial, Trials, failures
from geokit.classroom.checker.source import definition_of, is_own, parts_of
from geokit.classroom.checker.trials import attempt, judge_together, run
from geokit.core.guard import Guard

BUDGET = 3_000_000  # steps
STEPS_PER_EDIT, STEPS_PER_TRIAL = 1500, 300  # the cost of compiling and judging, counted in steps
LONGEST = 6000  # characters in a function that is edited


class Repair(NamedTuple):
    helper: Any  # the function that is edited
    source: Source
    edit: Edit

    @property
    def place(self) -> tuple[str, int]:
        return self.helper.__code__.co_filename, self.edit.node.lineno


class TypeRecorder(Guard):
    """Notes the types of the values that each variable holds, so that an edit swaps only like with like."""

    def __init__(self, types: Types) -> None:
        super().__init__(5, 2000)
        self.types = types

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        for name, value in frame.f_locals.items():
            match value:
                case Real():
                    self.types[name].add("number")
                case tuple([Real(), Real()]):
                    self.types[name].add("cell")
                case _:
                    self.types[name].add(type(value).__name__)
        return super().on_line(frame, event, arg)


def find_repairs(
    trials: Trials, example: Trial, is_right: Callable[[Any], bool], kinds: Collection[str]
) -> list[Repair]:
    """An edit of these kinds for each line at which one makes the answer pass.

    An edit can pass by luck, as when it spoils a right line so as to make up for the slip. So the search goes on
    after the first, to learn whether that line is the only one. A helper that `is_right` is left alone.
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
    suspects = [helper for helper in helpers if helper is function or not is_right(helper)]
    # Most edits fail at once on the counterexample, so an input that catches one moves to the front.
    queue = [example, *sorted(trials, key=lambda trial: not trial.fault)]
    queue += [Trial(exercise, case) for case in exercise.inputs[len(trials) :]]
    found: dict[tuple[str, int], Repair] = {}
    budget = BUDGET
    for make_edits in edits_of, missing_lines:
        for repair in candidates(suspects, types, make_edits):
            if budget < 0 or repair.edit.mistake not in kinds or repair.place in found:
                continue
            mended, retried = edited_copy(helpers, repair), []
            for index, before in enumerate(queue if mended else []):
                steps = 3000 if before is example else 40_000
                if before.kind != "endless":
                    steps += 3 * before.steps
                retried.append(attempt(exercise, mended, before.case, min(steps / exercise.steps, 1)))
                if before.kind == "blind" and retried[-1].expanded == before.expanded:
                    retried[
                        -1
                    ].fault = before.fault  # it searches as before, so the other inputs can be spared
                if retried[-1].fault:
                    queue.insert(min(index, 1), queue.pop(index))
                    break
            if retried and not failures(retried):
                judge_together(retried := retried[1:])
                if not failures(retried):
                    found[repair.place] = repair
            budget -= STEPS_PER_EDIT + sum(trial.steps + STEPS_PER_TRIAL for trial in retried)
        if found:
            break
    return list(found.values())


def candidates(helpers: list[FunctionType], types: Types, make_edits: Function) -> Iterator[Repair]:
    for helper in helpers:
        if tree := definition_of(helper):
            source = Source(tree, getlines(helper.__code__.co_filename))
            if len(text := source.of(tree)) <= LONGEST:
                own_types = {name: types[name] for name in types if name in re.findall(r"\w+", text)}
                yield from (Repair(helper, source, edit) for edit in make_edits(source, own_types))


def edited_copy(helpers: list[FunctionType], repair: Repair) -> Any:
    """The first helper, among copies of them all, so that the student's own stay as they are.

    None if the edit is not valid Python, or does not fit the original's closure.
    """
    original, text = repair.helper.__code__, repair.source.edited(repair.edit)
    text = f"({text})" if original.co_name == "<lambda>" else re.sub(r"\w+\s*\(", "edited(", text, count=1)
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(
                f"def outer({', '.join(original.co_freevars)}):\n{indent(text, ' ')}", "<edited>", "exec"
            )
    except SyntaxError:
        return None
    for _ in range(2):
        code = [const for const in code.co_consts if isinstance(const, CodeType)][-1]
    if code.co_freevars != original.co_freevars:
        return None
    space, twins = dict(repair.helper.__globals__), {}
    for helper in helpers:
        own_code = code if helper is repair.helper else helper.__code__
        twins[id(helper)] = twin = FunctionType(
            own_code, space, None, helper.__defaults__, helper.__closure__
        )
        twin.__kwdefaults__ = helper.__kwdefaults__
    space.update({name: twins[id(value)] for name, value in space.items() if id(value) in twins})
    return twins[id(helpers[0])]
