"""What `geokit mark` writes: the sheets, the class's page and the feedback."""

import re
from pathlib import Path

import pytest

from geokit.classroom.marking.marks import NOT_JUDGED, Mark, Paper, Student, notebooks_sheet, students_sheet
from geokit.classroom.marking.pages import class_page, feedback_page
from geokit.cli import main
from tests.classroom.handed_in import DIAGONAL, RIGHT, notebook, read_sheet, write_files, zipped

PASS = Mark(1, True)


def student(name, *notebooks, **details):
    papers = [Paper(name, f"{at}.ipynb", {}, marks) for at, marks in enumerate(notebooks)]
    return Student(name, "", papers=papers, **details)


def test_a_student_has_one_row_over_all_their_notebooks():
    versions = {"bfs": Mark(0.5, True), "fall": Mark(0.25, True)}, {"bfs": PASS}
    students = [
        student("Student 1", *versions, id="11", late=True),
        student("Student 2", {"bfs": NOT_JUDGED}),
    ]
    assert students_sheet([*students, student("Student 3")], ["bfs", "fall"]).decode().splitlines() == [
        "student,id,late,bfs,fall,total",
        "Student 1,11,yes,1,0.25,1.25",
        "Student 2,,,gave up,0,0",
        "Student 3,,,,,",
    ]
    assert b"the best counts: 0.ipynb (0.5), 1.ipynb (1)." in feedback_page(students[0], ["bfs", "fall"])


def test_the_classs_page_counts_students_and_not_notebooks():
    students = [student(f"Student {number}", {"bfs": PASS}, {"fall": PASS}) for number in range(4)]
    assert b"<th>bfs<td>4<td>0<td>0<td>0<td>1.00" in class_page(students, ["bfs", "fall"], {})


@pytest.mark.parametrize(
    ("exercise", "points", "wanted"),
    [
        ("bot", [40.5, 61.25, 61.25], ["1. 61.25 points a move, shared by 2", "3. 40.5 points a move"]),
        (
            "crystal_estimate",
            [-9000, -800, -800],
            ["1. 800 states expanded, shared by 2", "3. 9,000 states expanded"],
        ),
    ],
)
def test_the_league_ranks_results_with_the_names_folded_away(exercise, points, wanted):
    marks = [*(PASS._replace(league_points=each) for each in points), Mark(0.5, True)]
    students = [student(f"Student {at}", {exercise: mark}) for at, mark in enumerate(marks)]
    page = class_page(students, [exercise], {}).decode()
    league = page.partition("The league")[2].partition("<h2>")[0]
    assert [re.sub("</?b>", "", line) for line in re.findall("<summary>(.*?)</summary>", league)] == wanted
    assert re.findall(r"Student (\d)", league) == ["1", "2", "0"]
    assert not re.search(r"Student \d", re.sub("</summary>.*?</details>", "", page))


def test_students_text_stays_text_and_only_a_pass_is_1():
    students = [
        student("@x,y", {"bfs": Mark(0.999, True, "<i>", "<script>")}),
        student("<script>", {"bfs": Mark(0.29, True, None, "")}),
    ]
    papers = [each.papers[0] for each in students]
    papers[0].notes["<script>"] = None
    assert (
        notebooks_sheet(papers, ["bfs", "-f"])
        == b"notebook,bfs,'-f\r\n<script>,0.29,0\r\n\"'@x,y\",0.99,0\r\n"
    )
    assert b'\n"\'@x,y"' in students_sheet(students, ["bfs"])
    pages = [
        class_page(students, ["bfs"], {"<i>": ["<i>"]}),
        *(feedback_page(each, ["bfs"]) for each in students),
    ]
    assert not any(tag in page for page in pages for tag in (b"<script>", b"<i>"))


@pytest.mark.slow
def test_from_canvass_zip_to_its_gradebook(tmp_path):
    estimate = "def crystal_estimate(maze, cell, crystals): return 0"
    download = {
        "student1_11_901_lab.ipynb": notebook("from helper import is_adjacent", estimate),
        "student1_11_902_helper-1.py": RIGHT,
        "student2_LATE_12_903_lab.zip": zipped({"lab/lab.ipynb": notebook(DIAGONAL)}),
        "student3_13_904_lab.pdf": "",
    }
    rows = "".join(f"Student {number},1{number},A,\n" for number in range(1, 5))
    sheet = f"Student,ID,Section,Lab (5)\nPoints Possible,,,200\n{rows}"
    write_files(tmp_path, {"in.zip": zipped(download), "grades.csv": sheet})
    flags = ["--students", "students.csv", "--feedback", "out/pages", "--gradebook", "grades.csv"]
    assert main(["mark", "in.zip", *flags]) == 0

    students = read_sheet("students.csv")
    assert students["student1"]["is_adjacent"] == "1" and students["student2"]["late"] == "yes"
    scaled = [f"{float(students[name]['total']) * 100:.2f}" for name in ("student1", "student2")]
    assert [row["Lab (5)"] for row in read_sheet("grades-marked.csv").values()] == ["200", *scaled, "", ""]
    first, second = sorted(Path("out/pages").iterdir())
    assert (first.name, second.name) == (
        "student1_11_901_feedback.html",
        "student2_LATE_12_903_feedback.html",
    )
    assert "student1" not in second.read_text("utf-8") and "student2" not in first.read_text("utf-8")
    assert re.search(r"<b>1\.</b> [\d,]+ states expanded", Path("marks.html").read_text("utf-8"))


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["nowhere"], "no notebooks"),
        (["a.ipynb"], "not a zip"),
        ([".", "--csv", "a.ipynb"], "marks.csv"),
        ([".", "--csv", "nowhere/marks.csv"], "folder that exists"),
        ([".", "--students", "marks.csv"], "named twice"),
        ([".", "--students", "locked.csv"], "locked.csv"),
        ([".", "--feedback", "a.ipynb/pages"], "Cannot write"),
        ([".", "--gradebook", "locked.csv"], "neither"),
        ([".", "--column", "Lab"], "--gradebook"),
        ([".", "--only", "bsf"], "bfs"),
        ([".", "--exercises", "a.ipynb"], ".py file"),
        ([".", "--exercises", "faulty_exercises.py"], "ZeroDivisionError"),
        ([".", "--seconds", "0"], "--seconds"),
    ],
)
def test_bad_flags_are_refused_before_any_marking(tmp_path, capsys, words, reason):
    write_files(tmp_path, {"a.ipynb": notebook(RIGHT), "faulty_exercises.py": "1 / 0", "locked.csv": ""})
    Path("locked.csv").chmod(0o444)
    assert main(["mark", *words]) == 1
    said = capsys.readouterr()
    assert reason in said.err and not said.out
