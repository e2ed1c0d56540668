"""What real nbgrader makes of our solutions, and our student's copy held against its own."""

import os
import shutil
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from geokit.classroom.course.lessons import versions
from geokit.classroom.course.start import HERE
from tests.classroom.test_course import LESSON, ROOT, lesson

pytestmark = pytest.mark.slow
GAP = "...  # your code here"


def role(name, **flags):
    blank = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False, "locked": False}
    return {"nbgrader": blank | flags}


def answer(name, source):
    return new_code_cell(source, metadata=role(name, solution=True))


ORDINARY = [
    new_markdown_cell("Read this.", metadata=role("intro", locked=True)),
    new_code_cell("DATA = [1, 2]", metadata=role("data", locked=True) | {"tags": ["setup"]}),
    answer("whole", "secret = 1"),
    answer(
        "doc", 'def f():\n    """Do it.\n    """\n\n    ### BEGIN SOLUTION\n    secret\n    ### END SOLUTION'
    ),
    answer(
        "two",
        "a = [\n]\n# BEGIN SOLUTION\nsecret = (\n)\n# END SOLUTION\nb = 1\n#BEGIN SOLUTION\n#END SOLUTION",
    ),
    answer("inline", "secret = 2  # BEGIN SOLUTION\nsecret += 1  # END SOLUTION\nprint()"),
    answer(
        "nested", "### BEGIN SOLUTION\n### BEGIN HIDDEN TESTS\nsecret\n### END HIDDEN TESTS\n### END SOLUTION"
    ),
    new_code_cell(
        "assert f() == (\n1\n)\n### BEGIN HIDDEN TESTS\nassert secret\n### END HIDDEN TESTS",
        metadata=role("tests", grade=True, points=2.5),
    ),
    new_markdown_cell("A secret essay.", metadata=role("essay", solution=True, grade=True, points=3)),
    new_markdown_cell(
        "Draw it.\n\n=== BEGIN MARK SCHEME ===\nTwo for the secret.\n=== END MARK SCHEME ===\n\nNeatly.",
        metadata=role("task", task=True, locked=True, points=4),
    ),
]


def released(book):
    """The student's copy, by the steps of `nbgrader generate_assignment` that need no database."""
    steps = pytest.importorskip("nbgrader.preprocessors")
    book = deepcopy(book)
    for step in (
        steps.LockCells(),
        steps.ClearSolutions(code_stub={"python": GAP}, text_stub="*Your answer here.*"),
        steps.CheckCellMetadata(),
        steps.ClearHiddenTests(),
        steps.ClearMarkScheme(),
    ):
        book, _ = step.preprocess(book, {})
    return book


def contents(book):
    return [(cell.cell_type, cell.source.strip("\n"), cell.metadata) for cell in book.cells]


@pytest.mark.parametrize("name", ["ours", "ps1/problem1", "ps1/problem2"])
def test_an_ordinary_notebook_is_released_as_nbgrader_releases_it(name):
    manual = Path(pytest.importorskip("nbgrader").__file__).parent / "docs/source/user_guide/source"
    source = new_notebook(cells=ORDINARY) if name == "ours" else nbformat.read(manual / f"{name}.ipynb", 4)
    student, solution = versions(lesson(nbformat.writes(source), "a.ipynb")).values()
    assert contents(student) == contents(released(source)) == contents(released(solution))
    assert [cell.metadata for cell in solution.cells] == [cell.metadata for cell in source.cells]
    assert "secret" not in nbformat.writes(student)


def test_nbgrader_holds_back_every_line_of_our_lessons_that_we_do():
    def lines(book):
        return {line for cell in book.cells for line in cell.source.splitlines()}

    for each in [lesson(LESSON), *ROOT.glob("notebooks/sources/*.md")]:
        student, *solutions = versions(each).values()
        for solution in solutions:
            not_ours = lines(solution) - lines(student)
            hidden = {
                line for line in not_ours if not line.startswith(("assert gk.check", "Previous:", "Next:"))
            }
            assert hidden and not hidden & lines(released(solution)), each.name


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_nbgrader_grades_the_example_lesson(monkeypatch):
    converters = pytest.importorskip("nbgrader.converters")
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import PyFileConfigLoader

    monkeypatch.setattr(
        "nbgrader.api.get_alembic_version", lambda: "0"
    )  # seconds, for a label on its database
    shutil.copytree(HERE / "starter", ".", dirs_exist_ok=True)
    shutil.copytree("lessons", "source/lab", ignore=shutil.ignore_patterns("*.md"))
    _, solution = versions(Path("lessons/13_junctions.md")).values()
    nbformat.write(solution, "source/lab/junctions.ipynb")
    settings = {
        "coursedir": CourseDirectory(root=os.getcwd(), assignment_id="lab"),
        "config": PyFileConfigLoader("nbgrader_config.py").load_config(),
    }
    converters.GenerateAssignment(**settings).start()
    for student, rule in ("right", "in (3, 4)"), ("wrong", ">= 2"):
        book = Path(shutil.copytree("release/lab", f"submitted/{student}/lab"), "junctions.ipynb")
        code = f"return [c for c in maze.cells if len(maze.neighbors(c)) {rule}]"
        book.write_text(book.read_text("utf-8").replace(GAP, code), "utf-8")
    converters.Autograde(**settings).start()
    with Gradebook("sqlite:///gradebook.db") as grades:
        scores = {
            each.student_id: (each.score, each.max_score) for each in grades.assignment_submissions("lab")
        }
    assert scores == {"right": (1, 1), "wrong": (0, 1)}
