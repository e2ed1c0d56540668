"""What an exercise is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from geokit.classroom.checker.compare import same
from geokit.core.arguments import Cell

Case = tuple[Any, ...]
NO_WORK = 0.2  # the score for right answers that skip what the exercise is about
ONE_SLIP = 0.5  # the least score for an answer that is one slip from right


class Fault(str):
    """A judge's sentence, with a word for the kind of fault. Shrinking keeps to one kind."""

    kind: str
    score: float | None  # for a fault in all the answers together, when each alone is right

    def __new__(cls, kind: str, text: str, score: float | None = None) -> Self:
        fault = super().__new__(cls, text)
        fault.kind, fault.score = kind, score
        return fault


@dataclass
class Trial:
    """One call of the function on one input."""

    exercise: "Exercise"
    case: Case
    result: Any = None  # what it returned; or, if it works in place, the argument as it left it
    error: BaseException | None = None
    looks: list[Cell] = field(default_factory=list)  # the cells whose neighbours it asked for, in order
    carved: list[tuple[Cell, Cell]] = field(default_factory=list)
    fault: str | None = None
    function: Any = None
    given: Case = ()  # its copy of the case, kept so that no later copy has the same id(), which a cache may use
    returned: Any = None  # even if it works in place
    printed: str = ""
    place: tuple[str, int] = "", 0  # the file and line at which it returned, raised or was stopped
    steps: int = 0
    refusal: Exception | None = None  # what `tidy` or the judge raised, if the answer did not fit them

    @property
    def kind(self) -> str:
        return getattr(self.fault, "kind", "wrong") if self.fault else ""

    @property
    def answer(self) -> Any:
        return self.exercise.tidy(self.result)


Test = Callable[[list[Trial]], bool]  # does a mistake account for all that was seen?


class Growth(NamedTuple):
    """How to make a large input, and how the work on it should grow."""

    case_of: Callable[[int], Case]  # for a side of this length
    unit: str = "cells"  # of which the input has the side squared
    tolerated: float = 1.35  # the exponent past which a verdict remarks on it


class League(NamedTuple):
    """How a class's answers are ranked, by the measure that the exercise's `overall` returns."""

    unit: str
    lower_is_better: bool


@dataclass(frozen=True)
class Exercise:
    name: str
    signature: str
    cases: Callable[[], Iterable[Case]]
    solution: Callable[..., Any]
    hints: Sequence[str] = ()
    mistakes: dict[str, Test] = field(default_factory=dict)
    tidy: Callable[[Any], Any] = lambda result: result  # puts answers in one form, so that style is no matter
    judge: Callable[..., str | None] | None = None  # judge(answer, *arguments), where many answers are right
    overall: Callable[[list[Trial]], float | None] = lambda trials: (
        None
    )  # finds faults that no one call shows
    league: League | None = None
    remark: Callable[[list[Trial]], str] = lambda trials: ""  # on an answer that passes
    admits: Callable[..., bool] = lambda *case: True  # is a shrunk input still a fair one?
    shrinks: bool = True
    in_place: tuple[int, ...] = ()  # which arguments hold the answer afterwards, if it is not returned
    forbid: Sequence[str] = ()
    growth: Growth | None = None
    wording: dict[str, str] = field(default_factory=dict)  # sentences for a teacher's own mistakes
    steps: int = 400_000  # the most that one call may take

    @cached_property
    def inputs(self) -> list[Case]:
        return list(self.cases())

    @property
    def parameters(self) -> list[str]:
        return self.signature[len(self.name) + 1 :].partition(")")[0].split(", ")


@dataclass(frozen=True)
class Challenge:
    """A task whose answer is a board or a maze."""

    name: str
    wanted: type
    shortfall: Callable[[Any], str]  # "" if the answer succeeds
    is_begun: Callable[[Any], bool]
    hints: Sequence[str]


def failures(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.fault]


def every_failure(test: Callable[[Trial], object]) -> Test:
    return lambda trials: all(map(test, failures(trials)))


def of_kind(*kinds: str) -> Test:
    return every_failure(lambda trial: trial.kind in kinds)


def behaves_like(*wrong_solutions: Callable[..., Any]) -> Test:
    """On every input, right or wrong, it gives what one of these gives."""
    return lambda trials: any(
        all(not t.error and same(t.answer, t.exercise.tidy(wrong(*t.case))) for t in trials)
        for wrong in wrong_solutions
    )


def as_pair(value: Any) -> Cell:
    row, col = value
    return row.__index__(), col.__index__()


def cell_list(values: Any) -> list[Cell]:
    return [as_pair(value) for value in values]


def cell_set(values: Any) -> set[Cell]:
    return set(cell_list(values))
