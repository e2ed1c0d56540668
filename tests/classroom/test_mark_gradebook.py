"""Filling in Moodle's and Canvas's sheets."""

import csv
import io
from pathlib import Path

import pytest

import geokit as gk
from geokit.classroom.marking.gradebook import Gradebook
from geokit.classroom.marking.marks import Mark, Paper, Student

MOODLE = """\
Identifier,Full name,Status,Grade,Maximum grade,Online text,Last modified (grade),Feedback comments
Participant 11,Student 1,Submitted for grading - 2 days late,,20.00,=1+1,-,- see me
Participant 12,Élève 2,Submitted for grading,3.00,20.00,"two
lines",-,
Participant 13,Student 3,No submission,,20.00,,-,
"""
GERMAN = """\
ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)
Teilnehmer/in11,Student 1,Abgegeben,,"20,00",-
Teilnehmer/in12,Élève 2,Abgegeben,,"20,00",-
"""
CANVAS = """\
Student,ID,SIS User ID,Section,Lab 1 (501),Lab 2 (502),Current Score
,,,,Manual Posting,,
    Points Possible,,,,20.00,"1,000.00",(read only)
"=1, Student",11,007,A,,-1.00,
"2, Élève",12,008,A,,EX,
"3, Student",13,009,A,,,
"""


def student(platform, name, id_, score):
    paper = Paper("a.ipynb", "a.ipynb", {}, {"bfs": Mark(1, True), "fall": Mark(score, True)})
    return Student(name, "", platform, id_, papers=[paper])


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def filled(sheet, platform, column=None, others=()):
    Path("grades.csv").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
    students = [student(platform, "Student 1", "11", 1), student(platform, "Élève 2", "12", 0.25), *others]
    book = Gradebook(Path("grades.csv"), column)
    book.match(students)
    remarks = book.fill(students, ["bfs", "fall"])
    return rows_of(book.as_bytes().decode()), remarks, students


def test_moodles_worksheet_changes_only_in_its_grades_and_students_formulas():
    rows, remarks, students = filled(MOODLE, "Moodle", others=[student("Moodle", "Student 4", "14", 1)])
    assert rows == rows_of(MOODLE.replace(",,20.00,=", ",20.00,20.00,'=").replace("3.00", "12.50"))
    assert remarks == ["Élève 2 (12) had 3.00, and now has 12.50", "Student 4 (14) has no row"]
    assert [each.late for each in students] == [True, False, False]


def test_a_group_is_not_taken_for_the_participant_with_its_number():
    team = student("Moodle", "Team", "13", 1)
    rows, remarks, _ = filled(MOODLE.replace("Status", "Group"), "Moodle", others=[team])
    assert [row[3] for row in rows] == ["Grade", "20.00", "12.50", ""] and "Team (13) has no row" in remarks


def test_a_name_that_excel_could_not_save_costs_no_grade():
    assert filled(MOODLE.replace("Student 1", "??"), "Moodle")[0][1][3] == "20.00"


def test_a_worksheet_in_another_language_keeps_its_decimal_comma():
    assert [row[3] for row in filled(GERMAN, "Moodle")[0]] == ["Bewertung", "20,00", "12,50"]


def test_canvas_gets_one_column_filled_and_the_excused_stay_excused():
    wanted = CANVAS.replace('"=1', "\"'=1")
    first = wanted.replace("007,A,", "007,A,20.00").replace("008,A,", "008,A,12.50")
    assert filled(CANVAS, "Canvas", "lab 1")[0] == rows_of(first)
    assert filled(CANVAS, "Canvas", "Lab 2 (502)")[0] == rows_of(wanted.replace("-1.00", "1000.00"))


@pytest.mark.parametrize(
    ("sheet", "platform", "column"), [(MOODLE, "Moodle", None), (CANVAS, "Canvas", "Lab 1")]
)
@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")])
def test_a_sheet_that_excel_saved_again(sheet, platform, column, delimiter, encoding):
    saved = io.StringIO()
    rows = [["Term 1", "", "", ""], [], *([*row, "", ""] for row in rows_of(sheet)), [""] * 9]
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    assert (
        filled(saved.getvalue().encode(encoding), platform, column)[0] == filled(sheet, platform, column)[0]
    )


@pytest.mark.parametrize(
    ("sheet", "platform", "column", "cause"),
    [
        (CANVAS, "Canvas", None, "--column with one of: 'Lab 1 (501)', 'Lab 2 (502)'"),
        (CANVAS, "Canvas", "Lab 3", "No column of grades is 'Lab 3'"),
        (CANVAS.replace("Lab 2", "Lab 1"), "Canvas", "Lab 1", "Several columns"),
        (CANVAS.replace("1,000.00", "1,000"), "Canvas", "Lab 2", "'1,000'"),
        (CANVAS.replace("20.00", "0.00"), "Canvas", "Lab 1", "'0.00'"),
        (CANVAS.replace(",13,", ",1.2E+13,"), "Canvas", "Lab 1", "Excel"),
        (CANVAS.replace(",13,", ",12,"), "Canvas", "Lab 1", "Two rows have the ID 12"),
        (CANVAS.replace("Points Possible", ""), "Canvas", "Lab 1", "Points Possible"),
        (CANVAS, "Moodle", "Lab 1", "Nobody in this Canvas sheet"),
        (MOODLE.replace("Participant 1", "Participant 9"), "Moodle", None, "Nobody in this Moodle sheet"),
        (MOODLE.replace("Maximum grade", "Scale"), "Moodle", None, "graded on a scale"),
        (GERMAN.replace("20,00", "Gut"), "Moodle", None, "no column of numeric grades"),
        ("name,mark\nStudent 1,3\n", "Moodle", None, "neither"),
        ("", "Moodle", None, "neither"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_cause(sheet, platform, column, cause):
    with pytest.raises(gk.GeokitError) as refusal:
        filled(sheet, platform, column)
    assert cause in str(refusal.value)
