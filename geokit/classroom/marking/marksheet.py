"""A class's marks, as a spreadsheet and as a page that tallies the mistakes."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from statistics import fmean
from typing import NamedTuple

from geokit.classroom.checker.mistakes import SENTENCES

STYLE = """
:root { color-scheme: light dark }
body { font: 17px/1.45 system-ui, sans-serif; max-width: 54rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #8884; text-align: right }
th:first-child { text-align: left }
meter { width: 9rem; margin-left: .6rem }
details { padding: .3rem 0; border-bottom: 1px solid #8884; overflow-wrap: anywhere }
summary { cursor: pointer }
"""

Doubt = tuple[str, list[str]]  # what the teacher should look into, and the files that it is about


class Mark(NamedTuple):
    score: float = 0
    attempted: bool = False
    mistake: str | None = None
    message: str = ""


@dataclass
class Paper:
    """What is known of one notebook."""

    name: str
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)  # in order, and each once
    unknown: list[str] = field(default_factory=list)  # what it checks that is no exercise

    def mark(self, exercise: str) -> Mark:
        return self.marks.get(exercise, Mark())

    def summary(self) -> str:
        passes = sum(mark.score == 1 for mark in self.marks.values())
        return " ".join([f"{self.name}: {passes} of {len(self.marks)} passed.", *list(self.notes)[:1]])


def as_csv(papers: list[Paper], exercises: list[str]) -> bytes:
    rows = [["notebook", *map(_no_formula, exercises)]]
    rows += [
        [_no_formula(paper.name), *(_figure(paper.mark(name).score) for name in exercises)]
        for paper in papers
    ]
    csv.writer(sheet := io.StringIO()).writerows(rows)
    text = sheet.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")  # Excel needs the mark


def _no_formula(text: str) -> str:
    return f"'{text}" if text.startswith(("\t", "\r")) or text.lstrip().startswith(tuple("=+-@")) else text


def _figure(score: float) -> str:
    """Two decimal places, but only a pass rounds to 1."""
    return "1" if score == 1 else f"{min(round(score, 2), 0.99):g}"


def as_page(papers: list[Paper], exercises: list[str], doubts: Sequence[Doubt] = ()) -> bytes:
    """Names are folded away, so that the page can be shown to the class."""
    headings = "".join(f"<th>{each}" for each in ("Exercise", "Passed", "Wrong", "Not attempted", "Mean"))
    noted = [(paper.name, " ".join(paper.notes)) for paper in papers if paper.notes]
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>The class\'s mistakes</title>',
        f'<meta name="viewport" content="width=device-width"><style>{STYLE}</style>',
        f"<h1>The class's mistakes</h1><p>Notebooks marked: {len(papers)}. Open a line to see whose it is.",
        f"<table><tr>{headings}{''.join(_row(papers, name) for name in exercises)}</table>",
        *(_mistakes(papers, name) for name in exercises),
        "<h2>Notebooks</h2>" if noted or doubts else "",
        _folded("did not run cleanly", noted) if noted else "",
        *(_folded(escape(sentence), [(name, "") for name in names]) for sentence, names in doubts),
    ]
    return "\n".join(parts).encode("utf-8", "replace")


def _row(papers: list[Paper], exercise: str) -> str:
    marks = [paper.mark(exercise) for paper in papers]
    passed, tried = sum(mark.score == 1 for mark in marks), sum(mark.attempted for mark in marks)
    mean = fmean(mark.score for mark in marks)
    return (
        f"<tr><th>{escape(exercise)}<td>{passed}<td>{tried - passed}<td>{len(marks) - tried}"
        f'<td>{mean:.2f}<meter value="{mean:.2f}"></meter>'
    )


def _mistakes(papers: list[Paper], exercise: str) -> str:
    """The commonest first."""
    makers = defaultdict(list)
    for paper in papers:
        if (mark := paper.mark(exercise)).attempted and mark.score < 1:
            makers[mark.mistake].append((paper.name, mark.message))
    lines = []
    for mistake, made in sorted(makers.items(), key=lambda item: (not item[0], -len(item[1]))):
        sentence = SENTENCES.get(mistake or "") or made[0][1]  # a teacher's own is in the verdict
        label = f"<code>{mistake}</code> " if mistake and mistake.isidentifier() else ""
        named = label + escape(sentence)
        lines.append(_folded(named if mistake else "wrong in a way that has no name", made))
    return f"<h2>{escape(exercise)}</h2>{''.join(lines)}" if lines else ""


def _folded(summary: str, entries: list[tuple[str, str]]) -> str:
    items = "".join(f"<li><b>{escape(name)}</b> {escape(text)}" for name, text in entries)
    return f"<details><summary><b>{len(entries)}</b> {summary}</summary><ul>{items}</ul></details>"
