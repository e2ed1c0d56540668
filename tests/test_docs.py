import re
from pathlib import Path

import pytest

import geokit as gk

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, monkeypatch):
    monkeypatch.setattr("geokit.core.settings._configured", {})
    text, space = page.read_text("utf-8"), {"gk": gk}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, space)
    assert [
        link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()
    ] == []


def test_the_documented_names_are_the_public_names():
    api = (ROOT / "docs/api.md").read_text("utf-8")
    documented = set(re.findall(r"\bgk\.(\w+)", api))
    assert documented == {*gk.__all__, "plot"}
    assert all(getattr(gk, name) for name in documented)
