import json
import re
from pathlib import Path

import nbformat
import pytest

from geokit.classroom.course.build import versions
from tests.classroom.lesson_code import ROOT

BOOKS = {
    path: book
    for lesson in sorted(ROOT.glob("notebooks/sources/*.md"))
    for path, book in versions(lesson).items()
}


def test_every_notebook_has_a_lesson():
    assert {
        path for path in ROOT.glob("notebooks/**/*.ipynb") if ".ipynb_checkpoints" not in path.parts
    } == set(BOOKS)


@pytest.mark.parametrize("path", BOOKS, ids=lambda path: str(Path(path).relative_to(ROOT)))
def test_notebooks_follow_their_lessons_and_show_without_a_kernel(path):
    saved = nbformat.read(path, 4)
    assert [cell.source for cell in saved.cells] == [cell.source for cell in BOOKS[path].cells], (
        "run: make notebooks"
    )
    text = json.dumps(saved)
    assert "data:image/" in text and "vnd.jupyter.widget" not in text and len(text) < 300_000
    outputs = [output for cell in saved.cells for output in cell.get("outputs", ())]
    assert not any(stray in json.dumps(outputs) for stray in ("<Axes", "it/s]", '"stderr"'))
    shown = json.dumps(outputs, ensure_ascii=False)
    assert "✗" not in shown, "an untouched exercise is no failure, and a solution passes"
    assert "solutions" not in path.parts or ", ended by" not in shown
    for link in re.findall(r"\]\((.+?\.ipynb)\)", saved.cells[-1].source) or ["no links"]:
        assert (path.parent / link).exists()
