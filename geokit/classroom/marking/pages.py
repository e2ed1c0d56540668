"""The class's page, and each student's page of feedback."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from statistics import fmean

from geokit.classroom.checker.check import EXERCISES
from geokit.classroom.checker.mistakes import SENTENCES
from geokit.classroom.marking.marks import Exercises, Student

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><style>{style}</style><h1>{title}</h1>
{body}
"""
STYLE = """
:root { color-scheme: light dark }
body { font: 17px/1.45 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
h1, li { overflow-wrap: anywhere }
h2 { margin: 2rem 0 .5rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #8884; text-align: right; white-space: nowrap }
th:first-child { text-align: left }
meter { width: 9rem; margin-left: .6rem }
body > details { padding: .3rem 0; border-bottom: 1px solid #8884 }
summary { cursor: pointer }
body > .gk-verdict { margin-top: 1.2rem }
.gk-verdict:not([style]) { border-left: 5px solid #888; padding: 6px 12px }
"""


def class_page(students: list[Student], exercises: Exercises, doubts: dict[str, list[str]]) -> bytes:
    """Names are folded away, so that the page can be shown to the class."""
    notes = [f"{student}: {note}" for student in students for note in student.notes(exercises)]
    to_look_into = [
        _folded(f"<b>{len(entries)}</b> {escape(sentence)}", entries)
        for sentence, entries in {"notes on the notebooks": notes, **doubts}.items()
        if entries
    ]
    return _page(
        "The class's marks",
        f"<p>Students marked: {len(students)}. Open a line to see whose it is.",
        _tally(students, exercises),
        *(_league(students, name) for name in exercises),
        *(_mistakes(students, name) for name in exercises),
        _section("To look into", to_look_into),
    )


def feedback_page(student: Student, exercises: Exercises) -> bytes:
    marks = {name: student.mark(name) for name in exercises}
    verdicts = [
        mark.html or f'<div class="gk-verdict"><b>{escape(name)}</b> &nbsp;{escape(mark.message)}</div>'
        for name, mark in marks.items()
    ]
    notes = student.notes(exercises)
    return _page(
        f"Feedback for {student.name}",
        f"<p>Your total is <b>{student.total(exercises):g}</b> out of {len(exercises)}. "
        "For each exercise, the best of your answers counts.",
        _table(
            ["Exercise", "Score"],
            [[escape(name), f"{mark}{_bar(mark.score)}"] for name, mark in marks.items()],
        ),
        _section("Verdicts", verdicts),
        _section(
            "Notes", ["<p>Cells are numbered from 1, prose cells included.", _list(notes)] if notes else []
        ),
    )


def _tally(students: list[Student], exercises: Exercises) -> str:
    rows = []
    for name in exercises:
        marks = [student.mark(name) for student in students]
        passed = sum(mark.score == 1 for mark in marks)
        tried = sum(mark.attempted for mark in marks)
        gave_up = sum(mark.gave_up for mark in marks)
        mean = fmean(mark.score for mark in marks)
        counts = passed, tried - passed, len(marks) - tried - gave_up, gave_up
        rows.append([escape(name), *counts, f"{mean:.2f}{_bar(mean)}"])
    return _table(["Exercise", "Passed", "Not yet right", "Not attempted", "Marking gave up", "Mean"], rows)


def _league(students: list[Student], exercise: str) -> str:
    """Equal results share a line and a place."""
    league = getattr(EXERCISES[exercise], "league", None)
    if not league:
        return ""
    holders = defaultdict(list)
    for student in students:
        if (points := student.mark(exercise).league_points) is not None:
            holders[points].append(str(student))
    lines, place = [], 1
    for points, names in sorted(holders.items(), reverse=True):
        shared = f", shared by {len(names)}" if len(names) > 1 else ""
        lines.append(_folded(f"<b>{place}.</b> {abs(points):,.10g} {league.unit}{shared}", names))
        place += len(names)
    return _section(f"The league for {exercise}", lines)


def _mistakes(students: list[Student], exercise: str) -> str:
    """The commonest first, and last those that have no name."""
    makers, sentences = defaultdict(list), {"": "Wrong in a way that has no name.", **SENTENCES}
    for student in students:
        mark = student.mark(exercise)
        if mark.attempted and mark.score < 1:
            mistake = mark.mistake or ""
            makers[mistake].append(f"{student}: {mark.message}")
            sentences.setdefault(mistake, mark.message)  # a teacher's own is only in the verdict
    lines = []
    for mistake, made in sorted(makers.items(), key=lambda item: (not item[0], -len(item[1]))):
        label = f"<code>{mistake}</code> " if mistake.isidentifier() else ""
        lines.append(_folded(f"<b>{len(made)}</b> {label}{escape(sentences[mistake])}", made))
    return _section(f"Mistakes in {exercise}", lines)


def _page(title: str, *parts: str) -> bytes:
    return PAGE.format(title=escape(title), style=STYLE, body="\n".join(parts)).encode("utf-8", "replace")


def _section(title: str, parts: list[str]) -> str:
    return f"<h2>{escape(title)}</h2>{''.join(parts)}" if parts else ""


def _table(headings: list[str], rows: Iterable[Sequence[object]]) -> str:
    body = "".join("<tr><th>" + "<td>".join(map(str, row)) for row in rows)
    return f"<table><tr><th>{'<th>'.join(headings)}{body}</table>"


def _bar(score: float) -> str:
    return f'<meter value="{score:.2f}"></meter>'


def _folded(summary: str, entries: list[str]) -> str:
    return f"<details><summary>{summary}</summary>{_list(entries)}</details>"


def _list(entries: list[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(entry)}" for entry in entries) + "</ul>"
