"""What is known of each notebook and each student, and the two sheets that list their marks."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

Exercises = Sequence[str]  # the names of those that count, in order
Files = dict[str, Path]  # from a relative path, with "/" between its parts, to where the file is on disk


class Mark(NamedTuple):
    score: float = 0
    attempted: bool = False
    mistake: str | None = None
    message: str = "Not attempted."
    html: str = ""  # the verdict as a notebook shows it
    league_points: float | None = None  # more is better, so a count of states is negative
    gave_up: bool = False  # marking stopped short of this answer, so its score is not known

    def merit(self) -> tuple[object, ...]:
        """For choosing the best. An answer that could not be judged may be better than one that scores 0."""
        return self.score, self.gave_up, self.attempted, self.league_points is not None, self.league_points

    def rounded(self) -> float:
        """To two decimal places, but only a pass rounds to 1."""
        return 1 if self.score == 1 else min(round(self.score, 2), 0.99)

    def __str__(self) -> str:
        return "gave up" if self.gave_up else f"{self.rounded():g}"


NOT_JUDGED = Mark(message="Marking gave up before it could judge this answer.", gave_up=True)


@dataclass
class Paper:
    """One notebook."""

    name: str  # its path in the download
    path: str  # its path as the student had it
    files: Mapping[str, Path]  # what it can open, itself included
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)  # in order, and each once
    unknown: set[str] = field(default_factory=set)  # what it checks that is no exercise
    missing: Mark = field(default_factory=Mark)  # for an exercise that was not met

    def mark(self, exercise: str) -> Mark:
        return self.marks.get(exercise, self.missing)

    def keep_best(self, exercise: str, mark: Mark) -> None:
        self.marks[exercise] = max(mark, self.marks.get(exercise, mark), key=Mark.merit)

    def summary(self) -> str:
        passes = sum(mark.score == 1 for mark in self.marks.values())
        return " ".join([f"{self.name}: {passes} of {len(self.marks)} passed.", *list(self.notes)[:1]])


@dataclass
class Student:
    name: str
    feedback_file: str  # the path under which the platform takes a page back
    platform: str = ""
    id: str = ""
    late: bool = False
    papers: list[Paper] = field(default_factory=list)
    files: Files = field(default_factory=dict)  # by their paths as the student had them

    def mark(self, exercise: str) -> Mark:
        return max((paper.mark(exercise) for paper in self.papers), key=Mark.merit)

    def versions(self, exercise: str) -> list[Paper]:
        return [paper for paper in self.papers if paper.mark(exercise).attempted]

    def total(self, exercises: Exercises) -> float:
        return round(sum(self.mark(name).rounded() for name in exercises), 2)

    def notes(self, exercises: Exercises) -> list[str]:
        notes = [f"{paper.path}: {note}" for paper in self.papers for note in paper.notes]
        for name in exercises:
            if len(versions := self.versions(name)) > 1:
                scores = ", ".join(f"{paper.path} ({paper.mark(name)})" for paper in versions)
                notes.append(f"{name} is answered in more than one notebook, and the best counts: {scores}.")
        return notes

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


def notebooks_sheet(papers: Iterable[Paper], exercises: Exercises) -> bytes:
    rows = [[paper.name, *(str(paper.mark(name)) for name in exercises)] for paper in papers]
    return _for_excel([["notebook", *exercises], *sorted(rows)])


def students_sheet(students: Iterable[Student], exercises: Exercises) -> bytes:
    rows = [["student", "id", "late", *exercises, "total"]]
    for student in students:
        marks = [""] * (len(exercises) + 1)
        if student.papers:
            marks = [*(str(student.mark(name)) for name in exercises), f"{student.total(exercises):g}"]
        rows.append([student.name, student.id, "yes" if student.late else "", *marks])
    return _for_excel(rows)


def _for_excel(rows: list[list[str]]) -> bytes:
    """Without a byte order mark, Excel reads only ASCII rightly."""
    text = csv_text(map(as_text, row) for row in rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    return sheet.getvalue()


def as_text(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and cell != "-" else cell
