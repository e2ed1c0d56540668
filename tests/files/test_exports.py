import warnings
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

import geokit as gk
from geokit.files.formats import encode


@pytest.mark.parametrize("view", ["top", "isometric"])
def test_pictures_of_a_maze(tmp_path, view):
    for suffix in "svg", "png", "pdf":
        gk.save(gk.generate(5, 7, seed=1), tmp_path / f"maze.{suffix}", view=view)
    svg = ElementTree.parse(tmp_path / "maze.svg").getroot()
    assert [text.text for text in svg.iterfind(".//{*}text")] == ["S", "G"]
    assert Image.open(tmp_path / "maze.png").size == (2 * int(svg.get("width")), 2 * int(svg.get("height")))
    assert PdfReader(tmp_path / "maze.pdf").pages[0].extract_text().split() == ["S", "G"]


def test_a_film_has_a_frame_for_each_event(tmp_path):
    gk.save(gk.watch("cascade", gk.Board.from_text("BCB/AAA"), refill=False), tmp_path / "run.gif")
    assert Image.open(tmp_path / "run.gif").n_frames == 9


def test_a_long_run_is_thinned_with_a_notice(monkeypatch, tmp_path):
    monkeypatch.setattr("geokit.player.film.MOST_GIF_FRAMES", 5)
    run = gk.watch("bfs", gk.generate(50, 50, seed=1, loops=0.2))
    with pytest.warns(UserWarning, match="only 5 of its"):
        gk.save(run, tmp_path / "run.gif")
    monkeypatch.setattr("geokit.player.page.MOST_BYTES", 2_000_000)
    with warnings.catch_warnings(action="ignore"):
        data, notice = encode(run, "run.html")
    assert notice and notice.encode() in data and len(data) < 2_500_000
