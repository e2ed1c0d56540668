import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from geokit.classroom.checker.check import EXERCISES

settings.register_profile("geokit", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("geokit")


@pytest.fixture(autouse=True)
def no_settings(tmp_path, monkeypatch):
    """An empty working folder and home, so that nobody's geokit.toml sways a test."""
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("geokit.core.settings.HOME", tmp_path / "home")


@pytest.fixture(autouse=True)
def no_exercises_left_behind():
    with patch.dict(EXERCISES):
        yield


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("GEOKIT_CORPUS"):
        pytest.skip("GEOKIT_CORPUS does not name a folder of public test files")
    return Path(os.environ["GEOKIT_CORPUS"])
