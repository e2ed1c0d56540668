"""Filling in Moodle's grading worksheet, or Canvas's gradebook export."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from pathlib import Path

from geokit.classroom.marking.marks import Exercises, Student, as_text, csv_text
from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError

MOST_BYTES = 20_000_000
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*(\d+)\s*")  # "Participant 12", in the teacher's language
ASSIGNMENT_ID = re.compile(r" ?\(\d+\)$")  # which ends the title of a column in Canvas
FIGURES = re.compile(r"[\d.,\s]*")
NUMBER = re.compile(r"(\d+|\d{1,3}(?:[.,\s]\d{3})+(?=[.,]))(?:([.,])(\d\d?|\d{4,}))?")
NOT_TO_BE_MARKED = "EX", "N/A"  # in Canvas, a student who is excused, or who was not given the assignment

Row = list[str]
Maxima = dict[int, str]  # for each column that could take the marks


class Gradebook:
    """It is read before any marking, so that a fault in it costs no time."""

    def __init__(self, file: Path, column: str | None) -> None:
        self.copy = file.with_name(f"{file.stem}-marked.csv")
        self.rows_by_id: dict[str, Row] = {}
        try:
            self.platform, self.rows = _read(file)
            self.header = list(map(_folded, self.rows[0]))
            maxima = self._moodle() if self.platform == "Moodle" else self._canvas()
            if self.platform == "Moodle" and "grade" in self.header:
                column = column or "Grade"
            self.column = self._choose(maxima, column)
            self.maximum, self.decimal_mark = _number(maxima[self.column])
        except (GeokitError, csv.Error) as error:
            raise GeokitError(f"{file.name}: {error}") from None

    def _moodle(self) -> Maxima:
        """In any language, a column of grades is followed by one in which every row has their maximum."""
        for row in self.rows:
            if match := PARTICIPANT.fullmatch(row[0]):
                self._add(match[1], row)
        if "scale" in self.header:
            raise GeokitError("This assignment is graded on a scale. Set its grade type to Point.")
        columns, maxima = map(set, zip(*self.rows_by_id.values(), strict=True)), {}
        for at, (grades, (maximum, *others)) in enumerate(pairwise(columns)):
            if maximum and not others and FIGURES.fullmatch(maximum + "".join(grades)):
                maxima[at] = maximum
        return maxima

    def _canvas(self) -> Maxima:
        points = next((row for row in self.rows if _folded(row[0]) == "points possible"), None)
        if not points:
            raise GeokitError("It has no Points Possible row, to which marks are scaled. Export it again.")
        for row in self.rows[1:]:
            if id_ := row[self.header.index("id")].strip():
                self._add(id_, row)
        return {at: points[at] for at, title in enumerate(self.header) if ASSIGNMENT_ID.search(title)}

    def _add(self, id_: str, row: Row) -> None:
        if not id_.isdecimal():
            raise GeokitError(
                f"The ID {id_!r} is not a whole number. Excel may have changed it. Export it again."
            )
        if id_ in self.rows_by_id:
            raise GeokitError(f"Two rows have the ID {id_}. Keep one of them.")
        self.rows_by_id[id_] = row

    def _choose(self, columns: Maxima, name: str | None) -> int:
        def is_named(at: int) -> bool:
            return not name or _folded(name) in (self.header[at], ASSIGNMENT_ID.sub("", self.header[at]))

        if not columns:
            raise GeokitError("It has no column of numeric grades with one maximum. Export it again.")
        chosen = list(filter(is_named, columns))
        if len(chosen) != 1:
            cause = "Several columns could take the marks" if chosen else f"No column of grades is {name!r}"
            titles = ", ".join(repr(self.rows[0][at]) for at in chosen or columns)
            raise GeokitError(f"{cause}. Give --column with one of: {titles}.")
        return chosen[0]

    def row_of(self, student: Student) -> Row | None:
        row = self.rows_by_id.get(student.id) if student.platform == self.platform else None
        may_have_groups = self.platform == "Moodle" and ("group" in self.header or "grade" not in self.header)
        if row and may_have_groups and not _words(student.name) & _words(" ".join(row)):
            return None  # a group's folder has a number too, which may be some participant's
        return row

    def match(self, students: Sequence[Student]) -> None:
        """Make sure that the sheet is for this download. Moodle's also tells who was late."""
        found: dict[str, Student] = {}
        for student in students:
            if row := self.row_of(student):
                if found.setdefault(student.id, student) is not student:
                    raise GeokitError(f"{found[student.id]} and {student} have one ID. Give them one name.")
                if self.platform == "Moodle" and "status" in self.header:
                    student.late = "late" in _words(row[self.header.index("status")])
        if not found:
            raise GeokitError(
                f"Nobody in this {self.platform} sheet is in the download. Use the sheet and the download "
                "of one assignment, and keep the names that the platform gave to the files."
            )

    def fill(self, students: Sequence[Student], exercises: Exercises) -> list[str]:
        """Write in the marks. Returns a sentence for each student who has no row, or whose cell was not empty."""
        remarks = []
        for student in students:
            row = self.row_of(student)
            if not row:
                remarks.append(f"{student} has no row")
                continue
            before = row[self.column].strip()
            grade = self.maximum * student.total(exercises) / len(exercises)
            text = f"{grade:.2f}".replace(".", self.decimal_mark)
            if before.upper() in NOT_TO_BE_MARKED:
                remarks.append(f"{student} keeps {before}, and would have had {text}")
                continue
            row[self.column] = text
            if before:
                remarks.append(f"{student} had {before}, and now has {text}")
        return remarks

    def as_bytes(self) -> bytes:
        """With commas and in UTF-8, which both platforms import as it stands.

        Students' text is kept from running as a formula. The columns that are imported are left as they were:
        the teacher's comments, which are last in Moodle's, and all from Section on in Canvas's.
        """
        edge = -1 if self.platform == "Moodle" else self.header.index("section")
        return csv_text([*map(as_text, row[:edge]), *row[edge:]] for row in self.rows).encode()


def _read(file: Path) -> tuple[str, list[Row]]:
    """The platform, and the table from its header down. Excel may have changed its delimiter."""
    if file.stat().st_size > MOST_BYTES:
        raise GeokitError(f"This is past the limit of {MOST_BYTES:,} bytes for a gradebook.")
    text = text_of(file.read_bytes())
    for delimiter in ",;\t":
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows = [row for row in lines if "".join(row).strip()]
        for at, row in enumerate(rows):
            if {"id", "section"} <= set(map(_folded, row)):
                return "Canvas", _squared(rows[at:])
            if at and len(row) > 3 and PARTICIPANT.fullmatch(row[0]) and any(rows[at - 1][2:]):
                return "Moodle", _squared(rows[at - 1 :])
    raise GeokitError(
        "This is neither Moodle's grading worksheet, whose rows begin as 'Participant 12' does, nor Canvas's "
        "gradebook export, which has the columns Student, ID and Section. Give one of those, as CSV."
    )


def _squared(rows: list[Row]) -> list[Row]:
    """Rows of equal length, without the empty columns that a spreadsheet leaves round them."""
    columns = [column for column in zip_longest(*rows, fillvalue="") if "".join(column).strip()]
    return list(map(list, zip(*columns, strict=True)))


def _number(maximum: str) -> tuple[float, str]:
    """Its value, and its decimal mark. "1,000" and "1.000" are refused, as each could be 1 or a thousand."""
    match = NUMBER.fullmatch(maximum.strip())
    if not match or not re.search("[1-9]", maximum):
        raise GeokitError(
            f"The maximum, {maximum!r}, is 0 or is not plainly one number, as 100 and 12.5 are."
        )
    whole, decimal_mark, fraction = match.groups("")
    return float(re.sub(r"\D", "", whole) + "." + fraction), decimal_mark or "."


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
