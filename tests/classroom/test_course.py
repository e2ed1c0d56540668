"""`geokit course` and `geokit build`, and what real nbgrader makes of their solutions."""

import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from geokit.classroom.course.build import versions
from geokit.cli import main
from tests.classroom.lesson_code import ROOT

LESSON = """# Ünits

```python
import geokit as gk
open("left behind", "w").close()
```

```text
not a cell
```

```python
def is_adjacent(a, b):
    ### BEGIN SOLUTION
    # STUDENT: apart = 0
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1  # secret
    ### END SOLUTION


gk.check("is_adjacent", is_adjacent)
```

Why?

=== BEGIN SOLUTION
A secret reason.
=== END SOLUTION

```python
print("shown")
### BEGIN HIDDEN TESTS
assert not is_adjacent((0, 0), (9, 9)), "secret"
### END HIDDEN TESTS
```
"""


def lesson(text, name="one.md"):
    Path("lessons").mkdir(exist_ok=True)
    Path("lessons", name).write_bytes(text.encode())
    return Path("lessons", name)


def sources(book):
    return [cell.source for cell in book.cells]


def code_lines(path):
    cells = nbformat.read(path, 4).cells
    return {line for cell in cells if cell.cell_type == "code" for line in cell.source.splitlines()}


def nbgrader(*words):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # nbgrader looks there for alembic
    subprocess.run([sys.executable, "-m", "nbgrader", *words], check=True, env=os.environ | {"PATH": path})


def test_students_get_no_answer_however_the_lesson_was_saved():
    student, solution = versions(lesson(LESSON)).values()
    assert "secret" not in json.dumps(student) and json.dumps(solution).count("secret") == 3
    assert sources(student)[3].startswith("def is_adjacent(a, b):\n    apart = 0\n\n")
    assert sources(solution)[4] == 'assert gk.check("is_adjacent", is_adjacent)'
    assert [cell.cell_type for cell in student.cells] == ["markdown", "code"] * 3
    from_windows, _ = versions(lesson("\ufeff" + LESSON.replace("\n", "\r\n"))).values()
    assert from_windows == student

    solution.cells[3].outputs = [nbformat.v4.new_output("stream", text="secret")]
    from_notebook, again = versions(lesson(nbformat.writes(solution), "two.ipynb")).values()
    assert "secret" not in json.dumps(from_notebook)
    assert sources(again) == [*sources(solution), "---\n\nPrevious: [Ünits](one.ipynb)"]


def test_a_notebook_written_for_nbgrader_keeps_its_answers_back_and_its_points():
    parts = {"secret = 1": {"solution": True}, "assert 1": {"grade": True, "points": 5}}
    cells = [nbformat.v4.new_code_cell(code, metadata={"nbgrader": part}) for code, part in parts.items()]
    student, solution = versions(
        lesson(nbformat.writes(nbformat.v4.new_notebook(cells=cells)), "a.ipynb")
    ).values()
    assert sources(student) == ["...  # your code here", "assert 1"]
    assert [cell.metadata.nbgrader.get("points") for cell in solution.cells] == [None, 5]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    ### END SOLUTION\n", ""),
        ("    ### BEGIN SOLUTION\n", ""),
        ("### BEGIN SOLUTION", "### Begin solution"),
        ("### END HIDDEN TESTS", "### END SOLUTION"),
        ("    # STUDENT:", "    ### BEGIN SOLUTION\n    # STUDENT:"),
    ],
)
def test_a_marker_with_no_partner_is_refused(old, new, capsys):
    lesson(LESSON.replace(old, new))
    assert main(["build"]) == 1 and "no partner" in capsys.readouterr().err
    assert not Path("notebooks").exists()


@pytest.mark.parametrize("words", [[], ["README.md"], ["lessons/missing.md"], ["lessons/.bad.ipynb"]])
def test_what_is_no_lesson_is_refused(words, capsys):
    lesson("[1", ".bad.ipynb")
    assert main(["build", *words]) == 1 and "lesson" in capsys.readouterr().err


@pytest.mark.slow
def test_a_wrong_solution_fails_the_build_and_nothing_is_left_behind(capsys):
    lesson(LESSON.replace("== 1", "<= 1"))
    assert main(["build"]) == 1 and "raised AssertionError: is_adjacent" in capsys.readouterr().err
    assert [path.name for path in Path("notebooks").rglob("*")] == ["one.ipynb"]
    assert nbformat.read("notebooks/one.ipynb", 4).cells[-1].outputs[0].text == "shown\n"
    assert not list(Path().rglob("left behind"))


@pytest.mark.slow
def test_a_new_course_is_whole_and_nbgrader_releases_and_grades_it(monkeypatch):
    Path("mine").mkdir()
    Path("mine/README.md").write_text("mine")
    assert main(["course", "mine"]) == 0
    monkeypatch.chdir("mine")
    assert Path("README.md").read_text() == "mine" and Path(".github/workflows/site.yml").exists()
    with ZipFile(Path("binder/requirements.txt").read_text().split()[-1]) as wheel:
        assert {"geokit/classroom/course/build.py", "geokit/classroom/course/starter/gitignore"} < set(
            wheel.namelist()
        )
    for each in Path("lessons").glob("*.md"):
        assert all(sources(nbformat.read(path, 4)) == sources(book) for path, book in versions(each).items())

    # With none of our settings, nbgrader holds back every line that our own builder does.
    Path("nbgrader_config.py").rename("ours.py")
    shutil.copytree("notebooks/solutions", "source/all")
    nbformat.write([*versions(lesson(LESSON)).values()][1], "source/all/one.ipynb")
    nbgrader("generate_assignment", "all")
    assert "secret" not in Path("release/all/one.ipynb").read_text("utf-8")
    for solution in (ROOT / "notebooks/solutions").glob("*.ipynb"):
        answers, ours, released = (
            code_lines(folder / solution.name)
            for folder in (solution.parent, Path("notebooks"), Path("release/all"))
        )
        hidden = {line for line in answers - ours if not line.startswith("assert gk.check")}
        assert hidden and not hidden & released, solution.name

    Path("ours.py").rename("nbgrader_config.py")
    Path("source/lab").mkdir()
    for name in "13_junctions.ipynb", "exercises.py":
        shutil.copy(f"notebooks/solutions/{name}", "source/lab")
    nbgrader("generate_assignment", "lab")
    for student, answer in ("right", "== 3 or len(maze.neighbors(c)) == 4"), ("wrong", ">= 2"):
        book = Path(shutil.copytree("release/lab", f"submitted/{student}/lab"), "13_junctions.ipynb")
        code = f"return [c for c in maze.cells if len(maze.neighbors(c)) {answer}]"
        book.write_text(book.read_text("utf-8").replace("...  # your code here", code), "utf-8")
    nbgrader("autograde", "lab")
    nbgrader("export", "--assignment", "lab")
    with Path("grades.csv").open() as grades:
        scores = {row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(grades)}
    assert scores == {"right": ("1.0", "1.0"), "wrong": ("0.0", "1.0")}
