"""Counting work, so that growth can be measured with no clock.

Steps alone cannot tell `x in a_set` from `x in a_list`. So where one step goes through a whole container, its
items are counted too: in full for a search, and a tenth each for a copy or a shift, which are that much quicker.
"""

import re
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dis import Bytecode, Instruction, get_instructions
from functools import lru_cache, partial
from inspect import signature
from math import log
from operator import length_hint
from statistics import linear_regression
from types import CodeType, FrameType
from typing import Any

from geokit.classroom.checker.model import (
    NO_WORK,
    Case,
    Exercise,
    Fault,
    Function,
    Trial,
    Trials,
)
from geokit.classroom.checker.source import is_own, leaving_no_mark
from geokit.classroom.checker.trials import SECONDS_PER_STEP, run
from geokit.core.arguments import arguments_of_size
from geokit.core.errors import GeokitError
from geokit.core.guard import Guard, is_library, jumps_to_itself, name_of, traced
from geokit.core.seeds import stream
from geokit.match3.board import Board
from geokit.maze.grid import Maze

SIDES = 10, 20  # of the two inputs on which a right answer's growth is measured
SIZES = (
    4,
    8,
    16,
    32,
    64,
    128,
    256,
    512,
)  # for a teacher's `inputs`. Past these, an honest recursion may go too deep
SOLUTION_STEPS = 100_000  # a size at which the solution takes more is not used
LEEWAY = 2  # over eight times the size, this allows a log factor, but not a power of the size
LITTLE_WORK = 100  # less counts as this much, since a lucky input can end a search at once
SLICE_OR_NUMPY = r"_SLICE|slice\(|\b(np|numpy)\b"  # as the bytecode reads
MOST_STEPS = 5_000_000  # for one point of a plot
SEQUENCES, CONTAINERS = (list, tuple, deque), (list, tuple, deque, set, frozenset, dict)
NAME = r"\$([\w.]+)"
HIDDEN = [  # how the bytecode reads, the types for which that is slow, and the cost of an item
    (rf"{NAME} CONTAINS_OP", SEQUENCES, 1),
    (rf"{NAME}\.values CALL CONTAINS_OP", (dict,), 1),
    (rf"{NAME}\.(?:index|count|remove|sort) ", SEQUENCES, 1),
    (
        rf"\$(?:min|max|sum|sorted|set|frozenset|dict|(?:heapq\.)?heapify) {NAME} (?:CALL|\S+ KEYWORDS)",
        CONTAINERS,
        1,
    ),
    (rf"\$(?:list|tuple) {NAME} CALL", CONTAINERS, 0.1),
    (rf"{NAME}\.copy CALL", CONTAINERS, 0.1),
    (rf"{NAME}\.(?:pop|insert) 0 ", (list,), 0.1),
    (rf"{NAME} (?:LIST_EXTEND|\S+ BUILD_(?:LIST|TUPLE|SET) [+|] )", CONTAINERS, 0.1),
]


class Meter(Guard):
    """Counts the steps of a function, even if it is geokit's own, and the items that they go through."""

    def __init__(self, function: Function, steps: int, least_cost: float) -> None:
        super().__init__(steps * SECONDS_PER_STEP, steps)
        self.least_cost = least_cost  # cheaper passes through a container are not counted
        self.home = getattr(getattr(function, "__code__", None), "co_filename", None)
        self.items: Counter[tuple[int, str]] = Counter()  # in tenths, by line and container

    @property
    def work(self) -> int:
        return self.steps + self.items.total() // 10

    def most_of_it(self) -> str:
        """A sentence on the line that does most of the work, if one does."""
        for (line, name), tenths in self.items.most_common(1):
            if tenths / 10 > self.work / 2:
                return f" Most of that is at line {line}, which goes through {name} item by item."
        return ""

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        if is_library(code.co_filename) and code.co_filename != self.home:
            return self.on_library_call(frame)
        hidden, spins = hidden_work(code), jumps_to_itself(code)

        def on_event(frame: FrameType, event: str, arg: Any) -> Any:
            if event != "opcode" or spins:
                self.on_line(frame, event, arg)
            if event == "opcode":
                for name, kinds, cost in hidden.get(frame.f_lasti, ()):
                    if cost >= self.least_cost and isinstance(value := value_of(name, frame), kinds):
                        self.items[frame.f_lineno, name] += round(10 * cost * len(value))
            return on_event

        return traced(frame, on_event, spins or bool(hidden))


def value_of(name: str, frame: FrameType) -> Any:
    """A variable, or an attribute of one. No property is run."""
    first, *attributes = name.split(".")
    value: Any = frame.f_locals.get(first, frame.f_globals.get(first))
    for attribute in attributes:
        is_cells = isinstance(value, Maze) and attribute == "cells"
        value = value.cells if is_cells else getattr(value, "__dict__", {}).get(attribute)
    return value


@lru_cache(maxsize=256)
def hidden_work(code: CodeType) -> dict[int, list[tuple[str, Any, float]]]:
    """For the offset of each instruction that begins a pass through a container: its name, types and cost."""
    offsets: list[int] = []
    words: list[str] = []
    for op in get_instructions(code):
        if op.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            words[-1] += "." + op.argval
        else:
            words += (more := words_of(op))
            offsets += [op.offset] * len(more)
    found: dict[int, list[tuple[str, Any, float]]] = {}
    for index, offset in enumerate(offsets):
        for pattern, kinds, cost in HIDDEN:
            if match := re.match(pattern, " ".join(words[index : index + 5])):
                found.setdefault(offset, []).append((match[1], kinds, cost))
    return found


def words_of(op: Instruction) -> list[str]:
    """An instruction in a form that is the same in every version of Python."""
    if op.opname in ("PRECALL", "PUSH_NULL", "EXTENDED_ARG", "NOP"):
        return []
    if op.opname == "KW_NAMES" or (op.opname == "LOAD_CONST" and op.argval == ("key",)):
        return ["KEYWORDS"]
    if op.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
        return ["0" if op.argval == 0 else "CONSTANT"]
    if re.search("LOAD_(FAST|DEREF|GLOBAL)", op.opname):
        return [f"${name}" for name in (op.argval if isinstance(op.argval, tuple) else [op.argval])]
    return [op.argrepr if op.opname == "BINARY_OP" else op.opname]


def exponent(sizes: list[int], works: list[int]) -> float:
    """The k for which work is most nearly proportional to size to the power k."""
    return linear_regression([log(size) for size in sizes], [log(max(work, 1)) for work in works]).slope


def metered(function: Function, case: Case, steps: int, least_cost: float = 0) -> tuple[Meter, Trial]:
    meter = Meter(function, steps, least_cost)
    return meter, run(Exercise("", "", list, function, is_built_in=False), function, case, meter)


def work_of(function: Function, case: Case) -> int:
    with leaving_no_mark(function):
        meter, trial = metered(function, case, MOST_STEPS)
    if error := trial.error:
        raise GeokitError(f"{name_of(function)} did not finish. {type(error).__name__}: {error}") from error
    return meter.work


def room(side: int) -> Case:
    """An open room, with the goal walled off in the far corner, so that any search must visit all of it."""
    tiles = [[1] * side for _ in range(side)]
    tiles[-1][-2] = tiles[-2][-1] = 0
    return Maze.from_array(tiles), (0, 0), (side - 1, side - 1)


def usual_inputs(function: Function) -> Callable[[int], Case]:
    """What to give a function, going by its parameters: a maze or a board of some side."""
    with suppress(ValueError):
        match [each.name for each in signature(function).parameters.values() if each.default is each.empty]:
            case ["board"]:
                return lambda side: (Board.random(side, side, seed=0),)
            case [_, "rng"]:
                return blank
            case ["maze"] | ["maze", "start"] as names:
                return lambda side: room(side)[: len(names)]
            case ["maze", _, _] | [_, "start", "goal"]:
                return room
    raise GeokitError(
        f"{name_of(function)} does not take (maze, start, goal), (maze, rng) or (board). Say how to make its "
        "arguments, as in inputs=lambda size: (list(range(size)),)."
    )


def blank(side: int) -> Case:
    return Maze(side, side), stream(0, "check")


def remark_on_growth(exercise: Exercise, function: Function) -> str:
    """For a built-in exercise, where an answer that is right but slow still passes."""
    if not (growth := exercise.growth):
        return ""
    works = []
    for side in SIDES:
        meter, trial = metered(function, growth.case_of(side), exercise.steps)
        if trial.error:
            outcome = "ran out of steps" if meter.stopped else f"raised {type(trial.error).__name__}"
            return f" But on {side**2} {growth.unit} it {outcome}."
        works.append(meter.work)
    times = works[1] / max(works[0], 1)
    if times <= 4**growth.tolerated:
        return ""
    slower = f"4 times the {growth.unit} take {times:.0f} times the work"
    return f" But it is slower than it need be: {slower}.{meter.most_of_it()}"


def limit_growth(exercise: Exercise, inputs: Callable[[int], Any]) -> None:
    """Make a teacher's exercise fail an answer whose work grows faster than the solution's.

    Copies and shifts are not counted here. They are quick, and an honest merge sort uses `pop(0)`.
    """
    measure = partial(metered, least_cost=1)
    measured: list[tuple[int, Case, int]] = []
    for size in SIZES:
        meter, trial = measure(exercise.solution, case := arguments_of_size(inputs, size), SOLUTION_STEPS)
        if trial.error:
            if meter.stopped and len(measured) > 1:
                break
            raise GeokitError(
                f"The solution fails on inputs({size}). {type(trial.error).__name__}: {trial.error}"
            )
        # A slice or numpy hides its work, but cannot have done less than write its result.
        measured.append((size, case, max(meter.work, length_hint(trial.returned), 1)))
    (small, small_case, least), *_, (large, large_case, most) = measured[-4:]
    if (
        most == least
        and is_own(exercise.solution)
        and re.search(SLICE_OR_NUMPY, Bytecode(exercise.solution).dis())
    ):
        raise GeokitError(
            "The solution's work lies in slices or numpy, where it cannot be counted, so an honest loop would "
            "fail. Write the solution with loops, or leave inputs= out."
        )

    def grows_no_faster(trials: Trials) -> None:
        first, _ = measure(trials[0].function, small_case, exercise.steps)
        last, _ = measure(trials[0].function, large_case, exercise.steps)
        if last.stopped:
            facts = f"At size {large} it was stopped unfinished, where the solution's work is {most:,}."
        elif last.work / max(first.work, LITTLE_WORK) > LEEWAY * max(most / least, 1):
            facts = (
                f"From size {small} to size {large} it goes from {first.work:,} to {last.work:,}, "
                f"and the solution's from {least:,} to {most:,}.{last.most_of_it()}"
            )
        else:
            return
        trials[-1].fault = Fault(
            "work_grows", f"Its answers are right, but its work grows too fast. {facts}", NO_WORK
        )

    exercise.steps = max(exercise.steps, 30 * most)
    exercise.overall, exercise.large_case = grows_no_faster, lambda: large_case
