"""Questions to ask of a run, and the score so far."""

from dataclasses import dataclass, field
from typing import NamedTuple

from geokit.base.inputs import Cell
from geokit.match3.board import Board
from geokit.trace.events import Event, listed
from geokit.trace.overlays import as_cell
from geokit.trace.recording import Recording

PROMPTS = {
    "expand": "Click the cell that will be expanded next.",
    "carve": "Click the cell that will be opened next.",
    "build": "Click a cell beside the next wall.",
    "back": "Click the cell that it will go to next.",
}


class Question(NamedTuple):
    asked_at: int
    shown_at: int
    prompt: str
    answer: frozenset[Cell]
    needs_all: bool = False  # otherwise any one cell of the answer will do


def next_question(recording: Recording, step: int) -> Question | None:
    """The first question that can be asked at or after a step, without the screen giving it away."""
    if isinstance(recording.world, Board):
        previous = 0
        for event, _ in recording.story.boards:
            if event.kind == "clear" and event.step > step:
                prompt = "Click every cell that will clear, then Check."
                return Question(previous, event.step, prompt, frozenset(event.cells), needs_all=True)
            previous = event.step
        answer = recording.answer
        if answer and answer.style == "set" and step < recording.last:
            cells = frozenset((row, col) for row, col in answer.cells.tolist())
            return Question(0, recording.last, "Click every cell it will return, then Check.", cells, True)
        if any(event.kind == "clear" for event, _ in recording.story.boards):
            return None
    previous = 0
    for event in recording.story.events:
        if event.step > step and (answers := _answers(recording, event)):
            prompt = PROMPTS.get(event.kind, "Click the cell that comes next.")
            return Question(_fair_step(recording, previous, event), event.step, prompt, answers)
        previous = event.step
    return None


def _answers(recording: Recording, event: Event) -> frozenset[Cell]:
    if event.is_note and not event.cells and recording.world:
        values = recording.values_at(event.step)
        fields = [values.get(field.partition("}")[0]) for field in event.text.split("{")[1:]]
        return frozenset(cell for value in fields if (cell := as_cell(value, recording.world.shape)))
    return frozenset(event.cells[:1] if event.kind == "carve" else event.cells)


def _fair_step(recording: Recording, previous: int, event: Event) -> int:
    """Ask once the last expansion has finished adding to the frontier, and before the next cell leaves it."""
    taken = [
        turn.step
        for turn in recording.story.frontier[1]
        if turn.removed and previous < turn.step <= event.step
    ]
    return taken[0] - 1 if taken and event.kind == "expand" else previous


@dataclass
class Quiz:
    """Marks guesses and keeps the score. A question counts only the first time that it is answered."""

    marks: dict[int, bool] = field(default_factory=dict)

    def mark(self, question: Question, guess: set[Cell]) -> str:
        right = guess == question.answer if question.needs_all else bool(guess & question.answer)
        self.marks.setdefault(question.shown_at, right)
        answer = listed(tuple(sorted(question.answer)))
        if right:
            return "Right!"
        if question.needs_all:
            found, extra = len(guess & question.answer), len(guess - question.answer)
            return f"Not quite: you found {found} of {len(question.answer)}, and chose {extra} too many."
        return f"Not quite: it was {answer}."

    @property
    def score(self) -> str:
        return f"{sum(self.marks.values())} of {len(self.marks)} right"
