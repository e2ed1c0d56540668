"""What an exercise is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from geokit.base.inputs import Cell

Case = tuple[Any, ...]


class Fault(str):
    """A judge's sentence, with a word for the kind of fault. Shrinking keeps to one kind."""

    kind: str

    def __new__(cls, kind: str, text: str) -> Self:
        fault = super().__new__(cls, text)
        fault.kind = kind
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

    @property
    def kind(self) -> str:
        return getattr(self.fault, "kind", "wrong") if self.fault else ""

    @property
    def answer(self) -> Any:
        return self.exercise.tidy(self.result)


Test = Callable[[list[Trial]], bool]  # does a mistake account for all that was seen?


@dataclass(frozen=True)
class Exercise:
    signature: str
    cases: Callable[[], Iterable[Case]]
    solution: Callable[..., Any]
    hints: Sequence[str] = ()
    mistakes: dict[str, Test] = field(default_factory=dict)
    tidy: Callable[[Any], Any] = lambda result: result  # puts answers in one form, so that style is no matter
    judge: Callable[..., str | None] | None = None  # judge(answer, *arguments), where many answers are right
    overall: Callable[[list[Trial]], None] = lambda trials: None  # finds faults that no one answer shows
    remark: Callable[[list[Trial]], str] = lambda trials: ""  # on an answer that passes
    admits: Callable[..., bool] = lambda *case: True  # is a shrunk input still a fair one?
    in_place: bool = False
    steps: int = 250_000  # the most that one call may take

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]


@dataclass(frozen=True)
class Challenge:
    """A task whose answer is a board or a maze."""

    name: str
    wanted: type
    shortfall: Callable[[Any], str]  # "" if the answer succeeds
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
        all(not t.error and t.answer == t.exercise.tidy(wrong(*t.case)) for t in trials)
        for wrong in wrong_solutions
    )


def as_pair(value: Any) -> Cell:
    row, col = value
    return row.__index__(), col.__index__()


def cell_list(values: Any) -> list[Cell]:
    return [as_pair(value) for value in values]


def cell_set(values: Any) -> set[Cell]:
    return set(cell_list(values))
