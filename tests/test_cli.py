import re
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from geokit.cli.binder import binder_link
from geokit.cli.main import main
from geokit.cli.servers import lab_arguments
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
    assert len(list(tmp_path.glob("class/solutions/*.ipynb"))) == 10


@pytest.mark.parametrize(
    ("address", "spec"),
    [
        ("https://github.com/OWNER/NAME", "gh/OWNER/NAME/HEAD"),
        ("git@github.com:OWNER/NAME.git", "gh/OWNER/NAME/HEAD"),
        ("https://me:secret@github.com/OWNER/NAME.git/", "gh/OWNER/NAME/HEAD"),
        ("github.com/OWNER/NAME/tree/term/2", "gh/OWNER/NAME/term%2F2"),
        ("https://gitlab.com/GROUP/SUB/NAME", "gl/GROUP%2FSUB%2FNAME/HEAD"),
        ("ssh://git@git.example.org:22/NAME.git", "git/https%3A%2F%2Fgit.example.org%2FNAME/HEAD"),
    ],
)
def test_binder_links(address, spec):
    assert (
        binder_link(address)
        == f"https://mybinder.org/v2/{spec}?urlpath=lab%2Ftree%2Fnotebooks%2F00_play.ipynb"
    )


def test_binder_uses_the_remote_and_invents_none(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)
    assert main(["binder"]) == main(["binder", "/a/local/path"]) == 1 and capsys.readouterr().out == ""
    subprocess.run(["git", "remote", "add", "origin", "git@github.com:OWNER/NAME.git"], check=True)
    assert main(["binder"]) == 0 and capsys.readouterr().out.count("gh/OWNER/NAME") == 3


def test_the_users_flags_replace_ours():
    assert "--ip=127.0.0.1" in lab_arguments(Path(), [])
    assert [flag for flag in lab_arguments(Path(), ["--ip", "::1"]) if "--ip" in flag] == ["--ip"]


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_lab_starts_away_from_the_checkout(tmp_path, source):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    pip = [sys.executable, "-m", "pip", "-q"]
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("geokit_classroom-*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", package], check=True)
    assert (tmp_path / "site/geokit/widgets/bridge.js").exists()
    env, port = private_settings(tmp_path) | {"PYTHONPATH": str(tmp_path / "site")}, free_port()
    command = [tmp_path / "site/bin/geokit", "lab", "work", "--port", str(port), "--no-browser"]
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
