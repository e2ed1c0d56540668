"""Counting work, so that growth can be measured with no clock.

Steps alone cannot tell `x in a_set` from `x in a_list`. So where one step goes through a whole container, its
items are counted too: in full for a search, and a tenth each for a copy or a shift, which are that much quicker.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sized
from dis import Instruction, get_instructions
from functools import lru_cache
from itertools import product
from operator import length_hint
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from geokit.classroom.checker.model import Case, Exercise, Function
from geokit.classroom.checker.trials import SECONDS_PER_STEP, run
from geokit.core.guard import Guard, is_library, jumps_to_itself, traced
from geokit.maze.grid import Maze


class Pass(NamedTuple):
    """A way in which one step goes through a container."""

    pattern: str  # how the bytecode reads, in the words of `words_of`
    kinds: type | tuple[type, ...]  # the types for which that is slow
    cost: Callable[[Any], float] = len


def tenth_of(container: Any) -> float:
    return len(container) / 10


def items_within(value: Any) -> int:
    """At any depth, as for a grid, or a list of words."""
    if isinstance(value, np.ndarray):
        return value.size
    return sum(map(items_within, value)) if isinstance(value, SEQUENCES) else length_hint(value, 1)


def one_row(rows: Any) -> int:
    return items_within(rows[0]) if rows else 0


Passes = tuple[Pass, ...]
SEQUENCES = list, tuple, deque
CONTAINERS = *SEQUENCES, set, frozenset, dict
NAME = r"\$([\w.]+)"
SEARCHES = (
    Pass(rf"{NAME} CONTAINS_OP", SEQUENCES),
    Pass(rf"{NAME}\.values CALL CONTAINS_OP", dict),
    Pass(rf"{NAME}\.(?:index|count|remove|sort) ", SEQUENCES),
    Pass(
        rf"\$(?:min|max|sum|sorted|set|frozenset|dict|(?:heapq\.)?heapify) {NAME} (?:CALL|\S+ KEYWORDS)",
        CONTAINERS,
    ),
)
COPIES = (
    Pass(rf"\$(?:list|tuple) {NAME} CALL", CONTAINERS, tenth_of),
    Pass(rf"{NAME}\.copy CALL", CONTAINERS, tenth_of),
    Pass(rf"{NAME}\.(?:pop|insert) 0 ", list, tenth_of),
    Pass(rf"{NAME} (?:LIST_EXTEND|\S+ BUILD_(?:LIST|TUPLE|SET) [+|] )", CONTAINERS, tenth_of),
)
READS_ALL = r"\$(?:all|any|sum|sorted|set|str|map|filter|zip|reversed|Counter|(?:np|numpy|re)\.\S+)|\S+\.join"
QUICK_METHODS = "append|add|pop|get|setdefault|discard|shape|size"
# These may or may not go through all of a container.
DOUBTFUL = (
    Pass(rf"{NAME} .*SLICE", Sized, items_within),  # items[1:]
    Pass(rf"{NAME}\.(?!{QUICK_METHODS})\w+ ", Sized, items_within),  # text.split()
    Pass(rf"(?:{READS_ALL}) (?:\S+ )?{NAME}", Sized, items_within),  # map(abs, items)
    Pass(rf"{NAME} (?:0 |CONSTANT |\$\S+ )?(?:COMPARE_OP|[-+*/&|^] )", Sized, items_within),  # a == b
    Pass(rf"{NAME} CONTAINS_OP", (str, np.ndarray)),  # letter in text
    Pass(rf"{NAME} \S+ (?:BINARY_SUBSCR|\[\])(?:\.| CONTAINS_OP| CALL)", SEQUENCES, one_row),  # max(a[i])
    Pass(rf"\$range (?:\S+ )?{NAME} CALL CALL", int, abs),  # sum(range(count))
    Pass(rf"BUILD_LIST {NAME} (?:\S+ \S+ )?\* ", int, abs),  # [0] * count
)


class Meter(Guard):
    """Calls a function, and counts its steps, even if it is geokit's own, and the items that they go through."""

    def __init__(
        self, function: Function, case: Case, steps: int, passes: Passes = SEARCHES + COPIES
    ) -> None:
        super().__init__(steps * SECONDS_PER_STEP, steps)
        self.passes = passes
        self.home = getattr(getattr(function, "__code__", None), "co_filename", None)
        self.items = defaultdict[tuple[int, str], float](float)  # by line and container
        self.trial = run(Exercise("", "", list, function, is_built_in=False), function, case, self)
        self.work = self.steps + int(sum(self.items.values()))

    def most_of_it(self) -> str:
        """A sentence on the line that does most of the work, if one does."""
        for (line, name), items in self.items.items():
            if items > self.work / 2:
                return f" Most of that is at line {line}, which goes through {name} item by item."
        return ""

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        if is_library(code.co_filename) and code.co_filename != self.home:
            return self.on_library_call(frame)
        hidden, spins = hidden_work(code, self.passes), jumps_to_itself(code)

        def on_event(frame: FrameType, event: str, arg: Any) -> Any:
            if event != "opcode" or spins:
                self.on_line(frame, event, arg)
            if event == "opcode":
                for name, way in hidden.get(frame.f_lasti, ()):
                    if isinstance(value := value_of(name, frame), way.kinds):
                        self.items[frame.f_lineno, name] += way.cost(value)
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
def hidden_work(code: CodeType, passes: Passes) -> dict[int, list[tuple[str, Pass]]]:
    """For the offset of each instruction that begins a pass: the container's name, and the kind of pass."""
    offsets: list[int] = []
    words: list[str] = []
    for op in get_instructions(code):
        if op.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            words[-1] += "." + op.argval
        else:
            for word in words_of(op):
                words.append(word)
                offsets.append(op.offset)
    found = defaultdict(list)
    for (index, offset), way in product(enumerate(offsets), passes):
        if match := re.match(way.pattern, " ".join(words[index : index + 8])):
            found[offset].append((match[1], way))
    return found


def words_of(op: Instruction) -> list[str]:
    """An instruction in a form that is the same in every version of Python."""
    name, value = op.opname, op.argval
    if name in ("PRECALL", "PUSH_NULL", "EXTENDED_ARG", "NOP"):
        return []
    if name == "KW_NAMES" or value == ("key",):
        return ["KEYWORDS"]
    if isinstance(value, slice):
        return ["SLICE"]
    if name in ("LOAD_CONST", "LOAD_SMALL_INT"):
        return ["0" if value == 0 else "CONSTANT"]
    if re.search("LOAD_(FAST|DEREF|GLOBAL)", name):
        return [f"${variable}" for variable in (value if isinstance(value, tuple) else [value])]
    return [op.argrepr if name == "BINARY_OP" else name]
