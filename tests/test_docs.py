import re
from pathlib import Path
from runpy import run_path

import pytest

import geokit as gk
from geokit.classroom.checker.check import BUILT_IN
from geokit.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(name):
    return (ROOT / f"docs/{name}.md").read_text("utf-8")


def anchors_in(page):
    """Its headings, as GitHub spells them in a link."""
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.setattr("geokit.core.settings._configured", {})
    examples = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    script = tmp_path / "examples.py"  # the player reads a function's source, so it must be in a file
    script.write_text("\n".join(examples), "utf-8")
    run_path(str(script), {"gk": gk})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target)


def test_the_documented_names_are_the_public_names():
    documented = set(re.findall(r"\bgk\.(\w+)", text_of("api")))
    assert documented == {*gk.__all__, "plot"}
    assert all(getattr(gk, name) for name in documented)


def test_every_command_is_documented_with_its_flags(capsys):
    def usage(*command):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
        return capsys.readouterr().out.partition("\n\n")[0]

    documented = dict(re.findall(r"`geokit (\w+)([^`]*)`", text_of("api")))
    assert set(documented) == set(re.search(r"\{(.*)\}", usage())[1].split(","))
    for command, flags in documented.items():
        assert re.findall(r"--\w+", flags) == re.findall(r"--\w+", usage(command))


def test_every_exercise_is_named():
    assert set(BUILT_IN) <= set(re.findall(r"`(\w+)`", text_of("teaching") + text_of("checking")))


@pytest.mark.parametrize("project", [1, 2])
def test_a_games_marking_guide_adds_up(project):
    guide = text_of("teaching").split(f"### Project {project}.")[1].split("\n#")[0]
    rows = re.findall(r"(?m)^\| \d \|(.*)\|(.*)\|$", guide)
    from_checks = sum(int(marks) for checks, _ in rows for marks in re.findall(r"` (\d+)", checks))
    by_playing = sum(len(re.findall(r"\. ", sentences)) for _, sentences in rows)
    assert f"{from_checks} from checks, {by_playing} by playing" in " ".join(guide.split())
