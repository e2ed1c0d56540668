"""Questions that a run's visible state decides, and the score so far."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, pairwise
from math import inf
from typing import Any, NamedTuple

from geokit.core.arguments import Cell
from geokit.player.collection_diffs import Diff
from geokit.player.narration import Event, Narration
from geokit.player.overlays import NUMBER, as_cell
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.forms import paired
from geokit.player.recorder.history import History

CHANCE = re.compile(r"choices?|integers|permutation|rand(|int|om|range)|sample|shuffle|uniform")
FROM_ALL = re.compile(r"(len|choice|sample|shuffle)\(")  # chance that can pick any item of a collection
BOARD_CHANGES = ("clear", "fall", "refill", "swap", "change")
BEGINNING = Event(0, "", "")
PROMPTS = {
    "carve": "Click either cell of the next passage to be opened.",
    "build": "Click a cell beside the next wall.",
    "walk": "Click the {noun} that it will go to next.",
    "write": "Click the {noun} that will get a new value next.",
    "read": "Click the {noun} that will be read next.",
}


class Question(NamedTuple):
    asked_at: int
    shown_at: int
    prompt: str
    answer: frozenset[Cell]
    needs_all: bool = False  # otherwise any one cell of the answer will do


Questions = Iterator[Question]


def questions(narration: Narration) -> list[Question]:
    """The first kind of question that this run allows. Where chance chooses, each possible choice is right."""
    if not narration.drawn_on:
        return []
    by_chance = _steps_by_chance(narration.trace)
    kinds = [_choices(narration), _takings(narration, by_chance), _clearings(narration, by_chance)]
    if by_chance:
        kinds.append(_helpers_results(narration, by_chance))
    else:
        kinds += [_result(narration), _next_events(narration)]
    return next(filter(None, map(list, kinds)), [])


def _steps_by_chance(trace: Trace) -> list[int]:
    statements = [call.source.statements[line] for call, line in zip(trace.calls, trace.lines, strict=True)]
    lucky = {
        statement
        for statement in set(statements)
        for part in statement.parts
        for node in ast.walk(part)
        if isinstance(node, ast.Call)
        and CHANCE.fullmatch(getattr(node.func, "attr", getattr(node.func, "id", "")))
    }
    return [step for step, statement in enumerate(statements) if statement in lucky]


def _between(steps: list[int], after: int, until: int) -> list[int]:
    return steps[bisect_right(steps, after) : bisect_right(steps, until)]


def _choices(narration: Narration) -> Questions:
    """Asked before the list of options is worked out, so that the picture does not give it away."""
    trace, shape = narration.trace, narration.shape
    for step, _, method, given in trace.requests:
        options = given[0] if method == "choice" and type(given[0]) is tuple else ()
        if not 0 < len(options) < shape[0] * shape[1] / 2 + 1 or step == 1:
            continue
        walls = [
            option for option in options if type(option) is tuple and option and as_cell(option[0], shape)
        ]
        cells = frozenset(filter(None, (as_cell(each, shape) for each in chain(options, *walls))))
        listed_at = [
            steps[position - 1]
            for steps, values in trace.calls[step].scope.bindings.values()
            if (position := bisect_right(steps, step - 1))
            and (history := trace.history_of(values[position - 1]))
            and not history.steps
            and tuple(map(id, history.now)) == tuple(map(id, options))
        ]
        if cells:
            start = max(min(listed_at, default=step), trace.calls[step].began + 1)
            prompt = (
                f"Chance is about to choose, at line {trace.lines[step]}. "
                f"Click a {narration.noun} that it could choose."
            )
            yield Question(start - 1, step, prompt, cells)


def _takings(narration: Narration, by_chance: list[int]) -> Questions:
    """Asked just before a cell leaves the frontier."""
    history = narration.frontier
    is_walk = any(event.kind in ("walk", "back") for event in narration.events)
    if history is None or is_walk or narration.drawn_on == "board":
        return
    trace, noun, diffs = narration.trace, narration.noun, narration.collections[history]
    lowest = _lowest_each_time(narration, history, diffs) if isinstance(history.live, set) else {}
    for before, diff in zip([None, *diffs], diffs, strict=False):
        name = narration.name_of(history.live, diff.step - 1)
        if diff.step not in narration.takings[history] or name is None:
            continue
        since = _between(by_chance, before.step if before else 0, diff.step)
        *lucky, taking = (trace.calls[step].source.text_of(trace.lines[step]) for step in (*since, diff.step))
        prompt = f"Click the {noun} that will leave {name} next."
        if history.is_heap or not (lucky or isinstance(history.live, set)):
            items = diff.removed
        elif any(map(FROM_ALL.search, lucky)) or (not lucky and ".pop(" in taking):
            items, prompt = history.at(diff.step - 1), f"Any {noun} in {name} could leave it next. Click one."
        else:
            items = lowest.get(diff.step, [])
        if cells := frozenset(filter(None, (narration.place_of(history, item, diff.step) for item in items))):
            yield Question(diff.step - 1, diff.step, prompt, cells)


def _lowest_each_time(narration: Narration, frontier: History, diffs: list[Diff]) -> dict[int, list[Any]]:
    """A set has no order. But if what leaves it is always lowest in some dict, so could each that ties with it."""
    for history in narration.trace.objects.histories.values():
        if not isinstance(history.live, dict):
            continue
        ties = {}
        for diff in (diff for diff in diffs if len(diff.removed) == 1):
            numbers = {
                key: part
                for key, part in paired(history.at(diff.step - 1)).items()
                if isinstance(part, NUMBER)
            }
            members = frontier.at(diff.step - 1)
            least = min(numbers.get(member, inf) for member in members)
            if numbers.get(diff.removed[0]) != least:
                break
            ties[diff.step] = [member for member in members if numbers.get(member) == least]
        else:
            if ties:
                return ties
    return {}


def _clearings(narration: Narration, by_chance: list[int]) -> Questions:
    """Asked as soon as the board is there to be seen, and before any marks are."""
    changes = [event for event in narration.events if event.kind in BOARD_CHANGES]
    for before, event in pairwise([BEGINNING, *changes]):
        is_whole = len(event.cells) > 1 and before.kind != "clear"
        if event.kind == "clear" and is_whole and not _between(by_chance, before.step, event.step):
            prompt = "Click every cell that will clear, then Check."
            yield Question(before.step, event.step, prompt, frozenset(event.cells), needs_all=True)


def _result(narration: Narration) -> Questions:
    """What the run returns, if that is some cells of a board."""
    answer = narration.answer
    if narration.drawn_on == "board" and answer and answer.style in ("set", "move"):
        cells = frozenset(map(tuple, answer.cells.tolist()))
        prompt = "Click every cell that it will return, then Check."
        yield Question(0, narration.last, prompt, cells, needs_all=True)


def _helpers_results(narration: Narration, by_chance: list[int]) -> Questions:
    """The cell that a helper returns, such as a union-find's root, where chance plays no part in it."""
    if narration.drawn_on != "maze":
        return
    for call in dict.fromkeys(narration.trace.calls):
        if not call.caller or call.recurs or not call.ended or _between(by_chance, call.began, call.ended):
            continue
        cell, about = as_cell(call.result, narration.shape), narration.cell_of(call)
        if cell and about:
            prompt = f"Click the cell that {call.source.name} will give back for {about}."
            yield Question(call.began, call.ended, prompt, frozenset([cell]))


def _next_events(narration: Narration) -> Questions:
    """A second look at the same cells, as in the `elif` of a binary search, is not worth a question."""
    for before, event in pairwise([BEGINNING, *narration.events]):
        is_repeat = event.kind == "read" and set(event.cells) <= set(before.cells)
        if event.kind in PROMPTS and event.cells and event.step > before.step and not is_repeat:
            prompt = PROMPTS[event.kind].format(noun=narration.noun)
            yield Question(before.step, event.step, prompt, frozenset(event.cells))


class Quiz:
    """Marks guesses and keeps the score. A question counts only the first time that it is answered."""

    def __init__(self, narration: Narration) -> None:
        self.narration, self.questions = narration, questions(narration)
        self.marks: dict[int, bool] = {}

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
        labels = [self.narration.label_of(cell, question.asked_at) for cell in sorted(question.answer)]
        if len(labels) > 3:
            return f"Not quite: any of the green {self.narration.noun}s would do."
        return f"Not quite: it was {' or '.join(labels)}."

    @property
    def score(self) -> str:
        return f"{sum(self.marks.values())} of {len(self.marks)} right"
