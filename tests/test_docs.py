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


def test_every_public_name_is_documented():
    api = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in gk.__all__ if f"gk.{name}" not in api or not getattr(gk, name)] == []
