"""What an exercise is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from geokit.base.inputs import Cell
from geokit.base.words import short
from geokit.trace.tape import Edit

Case = tuple[Any, ...]


class Fault(NamedTuple):
    kind: str  # shrinking keeps to one kind
    text: str


@dataclass
class Trial:
    """One call of the function on one input."""

    case: Case
    after: Case = ()  # the arguments, as the call left them
    result: Any = None
    error: BaseException | None = None
    looks: list[Cell] = field(default_factory=list)  # the cells whose neighbours it asked for, in order
    edits: list[Edit] = field(default_factory=list)
    fault: Fault | None = None


class Mistake(NamedTuple):
    name: str
    sentence: str
    explains: Callable[["Exercise", list[Trial]], bool]  # does it account for all that was seen?


@dataclass(frozen=True)
class Exercise:
    name: str
    signature: str
    cases: Callable[[], Iterable[Case]]
    solution: Callable[..., Any]
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    tidy: Callable[[Any], Any] = lambda result: result  # puts answers in one form, so that style is no matter
    judge: Callable[[Trial], Fault | None] | None = None  # where there are many right answers
    overall: Callable[[list[Trial]], Trial | None] | None = None  # for what no single call shows
    remark: Callable[[list[Trial]], str] = lambda trials: ""  # on an answer that passes
    shrinks: bool = True
    admits: Callable[..., bool] = lambda *case: True  # is a shrunk input still a fair one?
    lines: int = 250_000  # the most that one call may run

    def fault_in(self, trial: Trial) -> Fault | None:
        try:
            if self.judge:
                return self.judge(trial)
            actual, expected = self.tidy(trial.result), self.expected(trial.case)
            if actual == expected:
                return None
        except (TypeError, ValueError, LookupError, AttributeError):
            return Fault("form", f"It returned {short(trial.result)}, which does not fit {self.signature}.")
        return Fault("wrong", difference(actual, expected))

    def expected(self, case: Case) -> Any:
        return self.tidy(self.solution(*case))


@dataclass(frozen=True)
class Challenge:
    """A task whose answer is a board or a maze."""

    name: str
    wanted: type
    shortfall: Callable[[Any], str]  # "" if the answer succeeds
    hints: Sequence[str]


def difference(actual: Any, expected: Any) -> str:
    for ours, theirs, verb in (expected, actual, "leaves out"), (actual, expected, "should not include"):
        if isinstance(ours, set | list) and isinstance(theirs, set | list):
            for item in (item for item in ours if item not in theirs and isinstance(item, tuple | int)):
                return f"Its answer {verb} {short(item)}."
    return "Its answer is not the right one."


def failures(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.fault]


def every_failure(test: Callable[[Trial], object]) -> Callable[[Exercise, list[Trial]], bool]:
    return lambda exercise, trials: all(map(test, failures(trials)))


def of_kind(*kinds: str) -> Callable[[Exercise, list[Trial]], bool]:
    return every_failure(lambda trial: trial.fault and trial.fault.kind in kinds)


def behaves_like(*wrong_solutions: Callable[..., Any]) -> Callable[[Exercise, list[Trial]], bool]:
    """On every input, right or wrong, it gives what one of these gives."""

    def explains(exercise: Exercise, trials: list[Trial]) -> bool:
        return not any(trial.error for trial in trials) and any(
            all(exercise.tidy(trial.result) == exercise.tidy(wrong(*trial.case)) for trial in trials)
            for wrong in wrong_solutions
        )

    return explains


def as_pair(value: Any) -> Cell:
    row, col = value
    return row.__index__(), col.__index__()


def cell_list(values: Any) -> list[Cell]:
    return [as_pair(value) for value in values]


def cell_set(values: Any) -> set[Cell]:
    return set(cell_list(values))
