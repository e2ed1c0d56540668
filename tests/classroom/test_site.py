"""Building a site. tests/browser/test_site.py plays one."""

import json
import shutil
import ssl
import subprocess
import sys
import tomllib
from hashlib import sha256
from pathlib import Path
from unittest.mock import Mock
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from geokit import GeokitError
from geokit.classroom.course.wheels import geokit_wheel
from geokit.classroom.site.build import TOOLS, copy_contents
from geokit.classroom.site.packages import LOCK, RUNTIME, copy_python
from geokit.cli import main
from tests.browser.lab import free_port, running

ROOT = Path(__file__).parents[2]
NEEDS = {name: [] for name in ("micropip", "ipython", "numpy", "pillow", "pygments", "kiwisolver", "pandas")}
NEEDS["matplotlib"] = ["numpy", "kiwisolver"]


@pytest.fixture
def pyodide(tmp_path):
    """A distribution in which each file holds only its name."""
    (folder := tmp_path / "pyodide").mkdir()
    packages = {
        name: {"file_name": name, "sha256": sha256(name.encode()).hexdigest(), "depends": needs}
        for name, needs in NEEDS.items()
    }
    for name in *RUNTIME, *packages:
        (folder / name).write_bytes(name.encode())
    (folder / LOCK).write_text(json.dumps({"info": {"python": "3.14.2"}, "packages": packages}), "utf-8")
    return folder


def notebooks(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text('{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}', "utf-8")


def test_a_site_carries_what_geokit_needs_and_points_to_the_rest(pyodide, tmp_path):
    port = free_port()
    url, site = f"http://127.0.0.1:{port}", tmp_path / "site"
    with running([sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)], pyodide, url):
        copy_python(url, site, "3.14")
    packages = json.loads((site / LOCK).read_bytes())["packages"]
    assert packages.pop("pandas")["file_name"] == f"{url}/pandas"
    for package in packages.values():
        assert sha256((site / package["file_name"]).read_bytes()).hexdigest() == package["sha256"]
        assert set(package["depends"]) <= set(packages)
    assert "kiwisolver" in packages and "matplotlib" not in packages["geokit-classroom"]["depends"]
    assert not [name for name in packages if name.startswith(("jupyter", "nb"))]
    assert not [name for name in ZipFile(next(site.glob("geokit*"))).namelist() if "solutions" in name]


def test_a_wrong_distribution_is_refused(pyodide, tmp_path):
    with pytest.raises(GeokitError, match=r"Python 3\.15, but .* has 3\.14\.2"):
        copy_python(str(pyodide), tmp_path / "a", "3.15")
    with pytest.raises(GeokitError, match="--pyodide FOLDER"):
        copy_python(str(tmp_path / "nowhere"), tmp_path / "b", "3.14")
    (pyodide / "numpy").write_bytes(b"num")
    with pytest.raises(GeokitError, match=r"numpy .* is damaged"):
        copy_python(str(pyodide), tmp_path / "c", "3.14")
    (pyodide / LOCK).write_bytes(b"<html>Log in first")
    with pytest.raises(GeokitError, match="not Pyodide's list"):
        copy_python(str(pyodide), tmp_path / "d", "3.14")


def test_an_untrusted_certificate_is_not_blamed_on_the_network(tmp_path, monkeypatch):
    refusal = ssl.SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed")
    monkeypatch.setattr("geokit.classroom.site.packages.urlopen", Mock(side_effect=URLError(refusal)))
    with pytest.raises(GeokitError, match=r"Install Certificates\.command") as raised:
        copy_python("https://127.0.0.1", tmp_path / "site", "3.14")
    assert "no network" not in str(raised.value)


def test_the_preview_serves_scripts_as_scripts_whatever_the_system_says(tmp_path):
    types = {"a.mjs": "text/javascript", "a.js": "text/javascript", "a.wasm": "application/wasm"}
    notebooks(*(f"my site/{name}" for name in types))
    with_wrong_types = """
import mimetypes, runpy
for suffix in ".js", ".mjs", ".wasm":
    mimetypes.add_type("text/plain", suffix)
runpy.run_module("geokit.classroom.site.preview", run_name="__main__")
"""
    port, fetch = free_port(), build_opener(ProxyHandler({})).open
    url = f"http://127.0.0.1:{port}"
    with running([sys.executable, "-c", with_wrong_types, "my site", str(port)], tmp_path, url):
        assert {name: fetch(f"{url}/{name}").headers["Content-Type"] for name in types} == types


def test_no_source_of_a_lesson_is_published_from_any_copy_of_the_repository():
    shutil.copytree(ROOT / "notebooks", "clone/notebooks")
    assert copy_contents(Path("clone/notebooks"), Path("out"), Path("site")) == "00_play.ipynb"
    published = list(Path("out").iterdir())
    assert {file.name for file in published} >= {file.name for file in ROOT.glob("notebooks/*.ipynb")}
    assert all(file.is_file() and b"BEGIN SOLUTION" not in file.read_bytes() for file in published)


def test_solutions_kept_work_and_hidden_files_are_never_published():
    notebooks(
        "in/b.ipynb",
        "in/a/a.ipynb",
        "in/Solutions/b.ipynb",
        "in/.ipynb_checkpoints/b.ipynb",
        "in/site/x",
        "in/lessons/b.md",
        "in/maze.kept.json",
    )
    assert copy_contents(Path("in"), Path("out"), Path("in/site")) == "b.ipynb"
    assert {file.as_posix() for file in Path("out").rglob("*")} == {"out/a", "out/a/a.ipynb", "out/b.ipynb"}
    Path("in/c.ipynb").write_text("<<<<<<< HEAD", "utf-8")
    with pytest.raises(GeokitError, match=r"c\.ipynb is not a notebook"):
        copy_contents(Path("in"), Path("out"), Path("site"))


def test_a_whole_course_is_not_published():
    notebooks("lessons/a.ipynb", "notebooks/a.ipynb", "private/exercises.py")
    with pytest.raises(GeokitError, match="whole course"):
        copy_contents(Path(), Path("out"), Path("site"))
    assert not Path("out").exists()


def test_only_a_folder_that_holds_a_site_is_replaced(pyodide, capsys):
    pytest.importorskip("jupyterlite_pyodide_kernel")
    notebooks("mine/work.ipynb")
    assert main(["site", "mine", "--pyodide", str(pyodide)]) == 1 and "other files" in capsys.readouterr().err
    assert main(["site", "new", "--notebooks", "nowhere", "--pyodide", str(pyodide)]) == 1
    assert Path("mine/work.ipynb").exists() and not Path("new").exists()


def test_building_again_leaves_nothing_stale_and_keeps_what_is_the_teachers(pyodide, monkeypatch):
    def copy_only(source):
        """JupyterLite itself takes ten seconds, and runs in the browser's test."""
        shutil.copytree(source / "files", source / "built/files")
        notebooks(source / "built/lab/index.html")
        return source / "built"

    pytest.importorskip("jupyterlite_pyodide_kernel")
    monkeypatch.setattr("geokit.classroom.site.build.run_jupyterlite", copy_only)
    command = ["site", "site", "--notebooks", "in", "--pyodide", str(pyodide)]
    notebooks("in/week 1.ipynb", "in/old.ipynb")
    assert main(command) == 0
    Path("in/old.ipynb").unlink()
    notebooks("site/.git/HEAD", "site/CNAME")
    assert main(command) == 0 and [file.name for file in Path("site/files").iterdir()] == ["week 1.ipynb"]
    assert "path=week%201.ipynb" in Path("site/index.html").read_text("utf-8")
    assert Path("site/.git/HEAD").exists() and Path("site/CNAME").exists()


def test_a_missing_tool_gives_the_line_to_install(pyodide, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlite_pyodide_kernel", None)
    assert main(["site", "site", "--pyodide", str(pyodide)]) == 1
    assert f'pip install "{TOOLS}"' in capsys.readouterr().err
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    workflow = (ROOT / "geokit/classroom/course/site.yml").read_text("utf-8")
    assert extras["site"] == [TOOLS] and TOOLS in workflow
    assert workflow == (ROOT / ".github/workflows/site.yml").read_text("utf-8")


@pytest.mark.slow
def test_pip_installs_the_wheel_that_we_make():
    name, wheel = geokit_wheel()
    Path(name).write_bytes(wheel)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", "there"]
    subprocess.run([*pip, "--no-compile", name], check=True)
    subprocess.run([sys.executable, "-m", "geokit", "notebooks", "out"], check=True, cwd="there")
    assert Path("there/out/00_play.ipynb").exists() and Path("there/geokit/notebooks/00_play.ipynb").exists()
