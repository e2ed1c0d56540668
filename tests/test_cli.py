import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from geokit.canvas.doctor import Problem
from geokit.cli import main
from geokit.launch import lab_arguments
from tests.browser.lab import free_port, private_settings, running, wait_until

ROOT = Path(__file__).parent.parent


def test_notebooks_never_overwrite(tmp_path):
    assert main(["notebooks", str(tmp_path / "class")]) == 0
    mine = tmp_path / "class/00_play.ipynb"
    assert mine.read_bytes() == (ROOT / "notebooks/00_play.ipynb").read_bytes()
    mine.write_text("my work")
    assert main(["notebooks", str(tmp_path / "class")]) == 0 and mine.read_text() == "my work"
    assert main(["notebooks", str(mine)]) == 1 and not (tmp_path / "class/solutions").exists()
    assert main(["notebooks", str(tmp_path / "class"), "--solutions"]) == 0
    assert (
        len(list(tmp_path.glob("class/solutions/*.ipynb")))
        == len(list(ROOT.glob("notebooks/solutions/*.ipynb")))
        > 0
    )


def test_the_users_flags_replace_ours():
    assert "--ip=127.0.0.1" in lab_arguments(Path(), [])
    assert [flag for flag in lab_arguments(Path(), ["--ip", "::1"]) if "--ip" in flag] == ["--ip"]


@pytest.mark.slow
def test_lab_starts_away_from_the_checkout(tmp_path):
    """pip builds a wheel of what is committed, and installs that."""
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", f"git+{ROOT.as_uri()}"], check=True)
    listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", "geokit"]
    committed = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    assert committed and [name for name in committed if not (tmp_path / "site" / name).exists()] == []
    env, port = private_settings(tmp_path) | {"PYTHONPATH": str(tmp_path / "site")}, free_port()
    command = [
        shutil.which("geokit", path=tmp_path / "site/bin"),
        "lab",
        "work",
        "--port",
        str(port),
        "--no-browser",
    ]
    with running(command, tmp_path, f"http://127.0.0.1:{port}/api", env):
        log = tmp_path / ".server.log"
        token = wait_until(
            lambda: re.search(rf"http://127.0.0.1:{port}/lab\S*\?token=(\w+)", log.read_text())
        )[1]
        fetch, url = (
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open,
            f"http://127.0.0.1:{port}",
        )
        assert b"gk.play" in fetch(f"{url}/api/contents/00_play.ipynb?token={token}").read()
        with pytest.raises(urllib.error.HTTPError, match="403"):
            fetch(f"{url}/api/contents")
    assert (tmp_path / "site/geokit/notebooks/00_play.ipynb").exists()


@pytest.mark.parametrize(("sign", "place"), [("COLAB_RELEASE_TAG", "Colab"), ("VSCODE_CWD", "VS Code")])
def test_the_doctor_blames_no_server_where_there_is_none(sign, place, monkeypatch, capsys):
    monkeypatch.setattr("geokit.canvas.doctor.check_extensions", lambda folders: [Problem("no extension")])
    assert main(["doctor"]) == 1 and place not in capsys.readouterr().out
    monkeypatch.setenv(sign, "1")
    assert main(["doctor"]) == 0 and f"This is {place}" in capsys.readouterr().out


def test_the_doctor_knows_where_vs_code_looks_for_scripts(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("VSCODE_PID", "1")
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    assert main(["doctor"]) == 1 and "jupyter.widgetScriptSources" in capsys.readouterr().out
