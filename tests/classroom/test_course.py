"""`geokit course` and `geokit build`."""

import json
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from geokit.classroom.course.lessons import versions
from geokit.cli import main

ROOT = Path(__file__).parents[2]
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

Extend it.

=== BEGIN MARK SCHEME ===
A point for the secret.
=== END MARK SCHEME ===
"""


def lesson(text, name="one.md"):
    Path("lessons").mkdir(exist_ok=True)
    Path("lessons", name).write_bytes(text.encode())
    return Path("lessons", name)


def sources(book):
    return [cell.source for cell in book.cells]


def test_students_get_no_answer_however_the_lesson_was_saved():
    student, solution = versions(lesson(LESSON)).values()
    assert "secret" not in json.dumps(student) and json.dumps(solution).count("secret") == 4
    assert sources(student)[3].startswith("def is_adjacent(a, b):\n    apart = 0\n\n")
    assert sources(solution)[4] == 'assert gk.check("is_adjacent", is_adjacent)'
    assert [cell.cell_type for cell in student.cells] == ["markdown", "code"] * 3 + ["markdown"]
    from_windows, _ = versions(lesson("\ufeff" + LESSON.replace("\n", "\r\n"))).values()
    assert from_windows == student

    solution.cells[3].outputs = [nbformat.v4.new_output("stream", text="secret")]
    from_notebook, again = versions(lesson(nbformat.writes(solution), "two.ipynb")).values()
    assert "secret" not in json.dumps(from_notebook)
    assert sources(again) == [*sources(solution), "---\n\nPrevious: [Ünits](one.ipynb)"]


def test_a_picture_in_an_answer_is_held_back():
    text = "![](attachment:the%20maze.png)\nBEGIN SOLUTION\n![](attachment:maze.png)\nEND SOLUTION"
    pictures = {name: {"image/png": "AAAA"} for name in ("the maze.png", "maze.png")}
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text, attachments=pictures)])
    student, solution = versions(lesson(nbformat.writes(book), "a.ipynb")).values()
    assert list(student.cells[0].attachments) == ["the maze.png"]
    assert solution.cells[0].attachments == pictures


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    ### END SOLUTION\n", ""),
        ("    ### BEGIN SOLUTION\n", ""),
        ("### BEGIN SOLUTION", "### Begin solution"),
        ("### END HIDDEN TESTS", "### END SOLUTION"),
        ("=== END MARK SCHEME ===", ""),
        ("BEGIN MARK SCHEME", "Begin mark scheme"),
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


WITH_A_TEST = """
```python
open("left behind", "w").close()
def double(x):
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
```

```python
print("testing")
assert double(2) == 4, "not doubled"
```

```python
print("shown")
```
"""


@pytest.mark.slow
def test_a_test_may_fail_on_the_gaps_but_not_on_the_solution(capsys):
    lesson(WITH_A_TEST, "right.md")
    lesson(WITH_A_TEST.replace("2 * x", "3 * x"), "wrong.md")
    Path("notebooks").mkdir()
    Path("notebooks/wrong.ipynb").write_text("as it was")
    assert main(["build"]) == 1
    said = capsys.readouterr()
    assert "raised AssertionError: not doubled" in said.err and "right" not in said.err
    assert said.out.count("raises until the gaps are filled") == 1
    assert Path("notebooks/wrong.ipynb").read_text() == "as it was"
    assert [path.name for path in Path("notebooks/solutions").iterdir()] == ["right.ipynb"]
    _, test, after, _ = nbformat.read("notebooks/right.ipynb", 4).cells
    assert test.outputs == [] and after.outputs[0].text == "shown\n"
    assert not list(Path().rglob("left behind"))


@pytest.mark.slow
def test_a_new_course_is_whole_and_gives_students_no_answer(monkeypatch):
    Path("mine").mkdir()
    Path("mine/README.md").write_text("mine")
    assert main(["course", "mine"]) == 0
    monkeypatch.chdir("mine")
    assert Path("README.md").read_text() == "mine" and Path(".github/workflows/site.yml").exists()
    ours = {path.name for path in ROOT.glob("notebooks/sources/*.*")}
    assert {path.name for path in Path("lessons").glob("*.*")} == ours | {"13_junctions.md", "exercises.py"}
    for each in Path("lessons").glob("*.md"):
        assert all(sources(nbformat.read(path, 4)) == sources(book) for path, book in versions(each).items())

    assert not [path for path in Path("notebooks").glob("*.*") if b"BEGIN SOLUTION" in path.read_bytes()]
    with ZipFile(Path("binder/requirements.txt").read_text().split()[-1]) as wheel:
        names = wheel.namelist()
        assert {"geokit/notebooks/00_play.ipynb", "geokit/classroom/course/starter/gitignore"} < set(names)
        assert not [name for name in names if "/notebooks/" in name and b"BEGIN SOLUTION" in wheel.read(name)]
