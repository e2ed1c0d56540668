"""Questions that a run's visible state decides, and the score so far."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from geokit.core.arguments import Cell
from geokit.player.collection_diffs import Turn
from geokit.player.narration import Narration
from geokit.player.overlays import NUMBER, as_cell
from geokit.player.recorder.history import History

CHANCE = re.compile(r"choices?|integers|permutation|rand(|int|om|range)|sample|shuffle|uniform")
FROM_ALL = re.compile(r"(len|choice|sample|shuffle)\(")  # chance that can pick any item of a collection
PROMPTS = {
    "carve": "Click either cell of the next passage to be opened.",
    "build": "Click a cell beside the next wall.",
    "walk": "Click the cell that it will go to next.",
    "write": "Click the cell that will be written next.",
    "read": "Click a cell that will be read next.",
}


class Question(NamedTuple):
    asked_at: int
    shown_at: int
    prompt: str
    answer: frozenset[Cell]
    needs_all: bool = False  # otherwise any one cell of the answer will do


def questions(narration: Narration) -> list[Question]:
    """The first kind of question that this run allows. Where chance chooses, each possible choice is right."""
    by_chance = _steps_by_chance(narration)
    kinds = [_choices(narration), _takings(narration, by_chance), _clearings(narration, by_chance)]
    kinds.append(_results(narration, by_chance))
    if not by_chance:
        kinds.append(_next_events(narration))
    return next(filter(None, map(list, kinds)), []) if narration.drawn_on else []


def _steps_by_chance(narration: Narration) -> list[int]:
    places = list(zip((call.source for call in narration.trace.calls), narration.trace.lines, strict=True))
    lucky = {
        (source, line)
        for source, line in set(places)
        for part in source.statements[line].parts
        for node in ast.walk(part)
        if isinstance(node, ast.Call)
        and CHANCE.fullmatch(getattr(node.func, "attr", getattr(node.func, "id", "")))
    }
    return [step for step, place in enumerate(places) if place in lucky]


def _has_any(steps: list[int], after: int, until: int) -> bool:
    return bisect_right(steps, after) < bisect_right(steps, until)


def _choices(narration: Narration) -> Iterator[Question]:
    """Asked before the list of options is worked out, so that the picture does not give it away."""
    trace = narration.trace
    for step, _, method, given in trace.requests:
        options = given[0] if method == "choice" and type(given[0]) is tuple else ()
        if not 0 < len(options) < narration.shape[0] * narration.shape[1] / 2 + 1 or step == 1:
            continue
        ends = [
            end
            for option in options
            for end in (option if as_cell(_first(option), narration.shape) else [option])
        ]
        cells = frozenset(filter(None, (as_cell(end, narration.shape) for end in ends)))
        made = [
            steps[position - 1]
            for steps, values in trace.calls[step].scope.bindings.values()
            if (position := bisect_right(steps, step - 1))
            and (history := trace.objects.histories.get(id(values[position - 1])))
            and not history.steps
            and tuple(map(id, history.now)) == tuple(map(id, options))
        ]
        if cells:
            start = max(min(made, default=step), trace.calls[step].began + 1, 1)
            prompt = (
                f"Chance is about to choose, at line {trace.lines[step]}. Click a cell that it could choose."
            )
            yield Question(start - 1, step, prompt, cells)


def _first(option: Any) -> Any:
    return option[0] if type(option) is tuple and option else None


def _takings(narration: Narration, by_chance: list[int]) -> Iterator[Question]:
    """Asked just before a cell leaves the frontier."""
    history, turns = narration.frontier
    if (
        history is None
        or narration.drawn_on == "board"
        or any(e.kind in ("walk", "back") for e in narration.events)
    ):
        return
    trace, noun = narration.trace, narration.noun
    lowest = _lowest_each_time(narration, history, turns) if isinstance(history.live, set) else {}
    for before, turn in zip([None, *turns], turns, strict=False):
        cell, name = narration.taken_in(history, turn), narration.name_of(history.live, turn.step - 1)
        if cell is None or name is None:
            continue
        since = by_chance[
            bisect_right(by_chance, before.step if before else 0) : bisect_right(by_chance, turn.step)
        ]
        *lucky, taking = (trace.calls[step].source.text_of(trace.lines[step]) for step in (*since, turn.step))
        prompt = f"Click the {noun} that will leave {name} next."
        if history.is_heap or not (lucky or isinstance(history.live, set)):
            items = turn.removed
        elif any(map(FROM_ALL.search, lucky)) or (not lucky and ".pop(" in taking):
            items, prompt = history.at(turn.step - 1), f"Any {noun} in {name} could leave it next. Click one."
        else:
            items = lowest.get(turn.step, [])
        if cells := frozenset(filter(None, (narration.place_of(history, item, turn.step) for item in items))):
            yield Question(turn.step - 1, turn.step, prompt, cells)


def _lowest_each_time(narration: Narration, frontier: History, turns: list[Turn]) -> dict[int, list[Any]]:
    """A set has no order. But if what leaves it is always lowest in some dict, so could each that ties with it."""
    for history in narration.trace.objects.histories.values():
        ties = {}
        for turn in (turn for turn in turns if len(turn.removed) == 1 and isinstance(history.live, dict)):
            parts, members = history.at(turn.step - 1), frontier.at(turn.step - 1)
            numbers = {
                key: part
                for key, part in zip(parts[::2], parts[1::2], strict=True)
                if isinstance(part, NUMBER)
            }
            least = min(numbers.get(member, inf) for member in members)
            if numbers.get(turn.removed[0]) != least:
                break
            ties[turn.step] = [member for member in members if numbers.get(member) == least]
        else:
            if ties:
                return ties
    return {}


def _clearings(narration: Narration, by_chance: list[int]) -> Iterator[Question]:
    """Asked as soon as the board is there to be seen, and before any marks are."""
    changes = [
        event for event in narration.events if event.kind in ("clear", "fall", "refill", "swap", "change")
    ]
    for before, event in zip([None, *changes], changes, strict=False):
        asked_at = before.step if before else 0
        is_whole = len(event.cells) > 1 and (not before or before.kind != "clear")
        if event.kind == "clear" and is_whole and not _has_any(by_chance, asked_at, event.step):
            yield Question(
                asked_at,
                event.step,
                "Click every cell that will clear, then Check.",
                frozenset(event.cells),
                True,
            )


def _results(narration: Narration, by_chance: list[int]) -> Iterator[Question]:
    """What the run returns, if that is some cells of a board; or the cell that a helper returns."""
    answer = narration.answer
    if narration.drawn_on == "board" and answer and answer.style in ("set", "move") and not by_chance:
        cells = frozenset((row, col) for row, col in answer.cells.tolist())
        yield Question(0, narration.last, "Click every cell that it will return, then Check.", cells, True)
    for call in dict.fromkeys(narration.trace.calls) if narration.drawn_on == "maze" and by_chance else ():
        cell, about = as_cell(call.result, narration.shape), narration.cell_of(call)
        if (
            call.caller
            and not call.recurs
            and call.ended
            and cell
            and about
            and not _has_any(by_chance, call.began, call.ended)
        ):
            prompt = f"Click the cell that {call.source.name} will give back for {about}."
            yield Question(call.began, call.ended, prompt, frozenset([cell]))


def _next_events(narration: Narration) -> Iterator[Question]:
    previous = 0
    for event in narration.events:
        if event.kind in PROMPTS and event.cells and event.step > previous:
            yield Question(previous, event.step, PROMPTS[event.kind], frozenset(event.cells))
        previous = event.step


@dataclass
class Quiz:
    """Marks guesses and keeps the score. A question counts only the first time that it is answered."""

    narration: Narration
    marks: dict[int, bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.questions = questions(self.narration)

    def next_after(self, step: int) -> Question | None:
        return next((question for question in self.questions if question.shown_at > step), None)

    def mark(self, question: Question, guess: set[Cell]) -> str:
        right = guess == question.answer if question.needs_all else bool(guess & question.answer)
        self.marks.setdefault(question.shown_at, right)
        if right:
            return "Right!"
        if question.needs_all:
            found, extra = len(guess & question.answer), len(guess - question.answer)
            return f"Not quite: you found {found} of {len(question.answer)}, and chose {extra} too many."
        labels = [self.narration.label_of(cell) for cell in sorted(question.answer)]
        if len(labels) > 3:
            return "Not quite: any of the green cells would do."
        return f"Not quite: it was {' or '.join(labels)}."

    @property
    def score(self) -> str:
        return f"{sum(self.marks.values())} of {len(self.marks)} right"
