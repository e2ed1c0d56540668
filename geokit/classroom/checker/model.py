"""What an exercise is made of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from geokit.core.arguments import Cell

Case = tuple[Any, ...]
Cases = Iterator[Any]  # as an exercise lists them: each is a tuple of arguments, or else the one argument
Function = Callable[..., Any]
Tidy = Callable[[Any], Any]  # puts an answer in one form, so that its style is no matter
Inputs = Callable[[int], Any]  # makes the arguments, or the one argument, for a size
Place = tuple[str, int]  # a file and a line
Cells = list[Cell]
NO_WORK = 0.2  # the most for an answer that skips what the exercise is about
ONE_SLIP = 0.5  # the least for an answer that is one slip from right
BEST_FAIL = 0.9  # the most for any wrong answer


@dataclass
class Fault(Exception):
    """What is wrong with one call. A judge raises it."""

    kind: str  # shrinking keeps to one kind. A judge that knows the mistake gives its name
    text: str
    ceiling: float = BEST_FAIL  # the most that an answer with this fault scores


class Hint(NamedTuple):
    """A hint that is left out if the answer's code has the pattern `unless`, and so does that already."""

    text: str
    unless: str

    def __str__(self) -> str:
        return self.text


@dataclass
class Trial:
    """One call of the function on one input."""

    exercise: "Exercise"
    case: Case
    result: Any = None  # what it returned; or, if it works in place, the argument as it left it
    returned: Any = None  # even if it works in place
    function: Any = None
    given: Case = ()  # its copy of the case, kept so that no later copy has the same id(), which a cache may use
    error: BaseException | None = None
    fault: Fault | None = None
    expanded: Cells = field(default_factory=list)  # the cells whose neighbours it asked for, in order
    carved: list[tuple[Cell, Cell]] = field(default_factory=list)
    printed: str = ""
    place: Place = "", 0  # at which it returned, raised or was stopped
    steps: int = 0
    refusal: Exception | None = None  # what `tidy` or the judge raised, if the answer did not fit them

    @property
    def kind(self) -> str:
        return self.fault.kind if self.fault else ""

    @property
    def answer(self) -> Any:
        return self.exercise.tidy(self.result)

    @property
    def error_text(self) -> str:
        return f"{type(self.error).__name__}: {self.error}"


Trials = list[Trial]
Test = Callable[[Trials], bool]  # does a mistake account for all that was seen?
Mistakes = dict[str, Test]  # by name, in the order in which they are tried


class Growth(NamedTuple):
    """How to make a large input, and how the work on it should grow."""

    inputs: Inputs  # for a side of this length
    unit: str = "cells"  # of which the input has the side squared
    tolerated: float = 1.35  # the exponent past which a verdict remarks on it


class League(NamedTuple):
    """How a class's answers are ranked, by the measure that the exercise's `overall` returns."""

    unit: str
    lower_is_better: bool


@dataclass(eq=False)
class Exercise:
    name: str
    signature: str
    cases: Callable[[], Iterable[Any]]
    solution: Function
    hints: Sequence[str | Hint] = ()
    mistakes: Mistakes = field(default_factory=dict)
    tidy: Tidy = lambda result: result
    judge: Callable[..., None] | None = None  # judge(answer, *arguments), where many answers are right
    overall: Callable[[Trials], float | None] = lambda trials: None  # gives faults that no one call shows
    large_case: Callable[[], Case] | None = None  # for catching an answer that gives up
    league: League | None = None
    admits: Callable[..., bool] = lambda *case: True  # is a shrunk input still a fair one?
    shrinks: bool = True
    in_place: Sequence[int] = ()  # which arguments hold the answer afterwards, if it is not returned
    forbid: Sequence[str] = ()
    growth: Growth | None = None
    is_built_in: bool = True
    wording: dict[str, str] = field(default_factory=dict)  # sentences for a teacher's own mistakes
    steps: int = 400_000  # the most that one call may take

    @cached_property
    def inputs(self) -> list[Case]:
        return [case if isinstance(case, tuple) else (case,) for case in self.cases()]

    @property
    def parameters(self) -> list[str]:
        return self.signature[len(self.name) + 1 :].partition(")")[0].split(", ")


class Challenge(NamedTuple):
    """A task whose answer is a board or a maze."""

    name: str
    wanted: type
    shortfall: Callable[[Any], str]  # "" if the answer succeeds
    is_begun: Callable[[Any], bool]
    hints: Sequence[str]


def failures(trials: Trials) -> Trials:
    return [trial for trial in trials if trial.fault]


def as_pair(value: Any) -> Cell:
    row, col = value
    return row.__index__(), col.__index__()


def cell_list(values: Any) -> Cells:
    return list(map(as_pair, values))


def cell_set(values: Any) -> set[Cell]:
    return set(map(as_pair, values))


def as_truth(value: Any) -> bool:
    if value not in (True, False):
        raise TypeError
    return bool(value)


def as_share(value: Any) -> float:
    return round(float(value), 9)
