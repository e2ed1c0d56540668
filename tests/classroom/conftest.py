import pytest

from geokit.classroom.checker import diagnose


@pytest.fixture
def no_repairs(monkeypatch):
    """The search for an edit takes most of a wrong answer's time. test_repairs.py is about that."""
    monkeypatch.setattr(diagnose, "find_repairs", lambda *arguments: [])
