"""The built notebooks follow their sources, and all that they point to exists."""

import inspect
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from geokit.classroom.checker.mistakes import SENTENCES
from tests.notebooks.solved import ROOT, SOURCES, notebooks_of, run_without_showing

PLAY, *LESSONS = (source for source in SOURCES if source.name[0].isdigit())
each_lesson = pytest.mark.parametrize("source", LESSONS, ids=lambda source: source.stem)
each_source = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


def test_every_notebook_has_a_source():
    built = {path for path in ROOT.glob("notebooks/**/*.ipynb") if ".ipynb_checkpoints" not in path.parts}
    assert built == {path for source in SOURCES for path in notebooks_of(source)}


def test_the_projects_checks_are_beside_the_notebooks():
    copies = [(ROOT / "notebooks" / folder / "project_checks.py") for folder in ("sources", ".", "solutions")]
    assert len({copy.read_bytes() for copy in copies}) == 1, "run: make notebooks"


@each_source
def test_notebooks_follow_their_sources_and_show_without_a_kernel(source):
    for path, book in notebooks_of(source).items():
        text = path.read_text("utf-8")
        cells = json.loads(text)["cells"]
        sources = ["".join(cell["source"]) for cell in cells]
        assert sources == [cell.source for cell in book.cells], "run: make notebooks"
        assert "vnd.jupyter.widget" not in text and len(text) < 300_000
        shown = json.dumps([cell.get("outputs") for cell in cells], ensure_ascii=False)
        assert "data:image/" in shown or "ipycanvas" in text, "a bare canvas alone leaves no picture"
        assert not any(stray in shown for stray in ("<Axes", "it/s]", '"stderr"'))
        assert "✗" not in shown, "an untouched exercise is no failure, and a solution passes"
        assert "solutions" not in path.parts or ", ended by" not in shown
        for link in re.findall(r"\]\((\S+?\.ipynb)\)", "".join(sources)) or ["no links"]:
            assert (path.parent / link).exists()


@each_source
def test_each_figure_is_well_formed_and_described(source):
    text = source.read_text("utf-8")
    figures = re.findall(r'<img alt="[^"]{20,}" width="\d+" src="data:image/svg\+xml,([^"#%]+)">', text)
    assert len(figures) == text.count("<img") and (figures or source == PLAY)
    assert all(ElementTree.fromstring(figure).tag.endswith("svg") for figure in figures)


def test_each_cell_of_the_first_notebook_runs_alone():
    [book] = notebooks_of(PLAY).values()
    code = [cell.source for cell in book.cells if cell.cell_type == "code"]
    assert len(code) > 5
    for cell in code:
        run_without_showing(cell, {})


@each_lesson
def test_each_lesson_has_its_parts_and_shows_no_built_in_answer(source):
    text = source.read_text("utf-8")
    parts = ["**The idea.**", "**The invariant.**", "**Predict.**", "## What it costs", "## Outside games"]
    assert [part for part in parts if part not in text] == []
    assert text.count("**Predict.**") == text.count("<details")
    assert set(re.findall(r'gk.watch\("(\w+)"', text)) <= {"greedy"}


@each_lesson
def test_each_exercise_leads_to_our_own_version(source):
    for exercise in source.read_text("utf-8").split("**Exercise.**")[1:]:
        if "geokit's own version has no recursion" in exercise:
            continue
        name, file = re.search(r"\*\*Compare\.\*\* .*?`(\w+)`, in `(\S+)`", exercise).groups()
        imports, asked = re.search(r"(from geokit\S+ import \w+)\n\n#.*\n# (\S+)\?\?\n", exercise).groups()
        exec(imports, names := {})
        function = eval(asked, names)
        assert (function.__name__, Path(inspect.getfile(function))) == (name, ROOT / file)


def test_the_controls_that_notebooks_name_exist():
    widgets = "".join(path.read_text("utf-8") for path in ROOT.glob("geokit/**/*.py"))
    text = "".join(source.read_text("utf-8") for source in SOURCES)
    named = set(re.findall(r"\*\*([A-Z][a-z][\w ?]+)\*\*", text))
    assert len(named) > 5 and {name for name in named if f'"{name}"' not in widgets} == set()


def test_the_lesson_plans_name_real_mistakes():
    lines = re.findall(r"\*\*Mistakes\.\*\*.*", (ROOT / "docs/teaching.md").read_text("utf-8"))
    assert len(lines) == len(LESSONS)
    assert set(re.findall(r"`(\w+)`", "".join(lines))) <= set(SENTENCES)
