import pytest

import geokit as gk
from geokit.canvas import doctor
from geokit.cli import main


@pytest.fixture
def write(tmp_path):
    def written(text, folder="."):
        (tmp_path / folder / "geokit.toml").write_bytes(text.encode("utf-8-sig").replace(b"\n", b"\r\n"))

    return written


def test_code_beats_the_working_folder_beats_home(write):
    write("rows = 4\ncols = 5\nmaze_size = 9\nspeed = 2", "home")
    write("cols = 6\nspeed = 3")
    assert gk.configure(speed=4)["speed"] == 4 and gk.configure(speed=None)["speed"] == 3
    assert gk.Match3().board.shape == (4, 6) and gk.MazeGame().maze.shape == (9, 9)


def test_no_setting_changes_what_a_seed_gives(write):
    before = gk.Match3(seed=1).board, gk.MazeGame(seed=1).maze
    write("rows = 4\ncols = 5\nmaze_size = 9")
    assert (gk.Match3(seed=1).board, gk.MazeGame(seed=1).maze) == before


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("them = 'dark'", "Did you mean 'theme'"),
        ("speed = 0", "speed must"),
        ("projector = 'yes'", "projector must"),
        ("rows =", "line 1|end of"),
    ],
)
def test_a_bad_setting_is_named(write, text, named, monkeypatch):
    monkeypatch.setattr(doctor, "check_server", list)  # which would start a process
    write(text)
    with pytest.raises(gk.GeokitError, match=f"geokit.toml: .*({named})"):
        gk.configure()
    assert main(["doctor"]) == 1


def test_the_doctor_finds_what_the_server_lacks(tmp_path):
    for name, version in ("ipycanvas", "0.14.3"), ("anywidget", "0.1.0"):
        (tmp_path / "labextensions" / name).mkdir(parents=True)
        (tmp_path / "labextensions" / name / "package.json").write_text(f'{{"version": "{version}"}}')
    manager, canvas, bridge = doctor.check_extensions([tmp_path])
    assert [isinstance(each, doctor.Problem) for each in (manager, canvas, bridge)] == [True, False, True]
    assert "pip install jupyterlab_widgets" in manager and "anywidget 0.1.0" in bridge


def test_the_doctor_passes_a_sound_installation(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert main(["doctor"]) == 0
