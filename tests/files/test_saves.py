import json
import warnings
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

import geokit as gk
from geokit.canvas.matplotlib_painter import image_of
from geokit.classroom.worksheet import page, variant
from geokit.cli import main
from geokit.files.formats import decode, encode
from geokit.games.maze.rules import state_of
from tests import oracles
from tests.games.test_maze_game import step_to

SAMPLES = Path(__file__).parents[1] / "released/samples"
GAMES = {
    "match3": lambda: gk.Match3(5, 5, seed=1, specials=True, max_moves=99),
    "puzzle": lambda: gk.Puzzle.random(max_moves=4, seed=1),
    "maze-game": lambda: gk.MazeGame(seed=1, level=4),
    "given-maze-game": lambda: gk.MazeGame(gk.generate(4, 5, seed=1), seed=1, enemies=["wanderer"]),
}


def played(game, moves):
    """All that can be seen of the game, after each of some hinted moves."""
    seen = []
    for _ in range(moves):
        if isinstance(game, gk.MazeGame) and game.lives:
            step_to(game, game.hint()[1])
            seen.append(state_of(game))
        elif isinstance(game, gk.Match3) and game.status == "playing":
            seen.append((game.swap(*game.hint()), game.specials, game.score, game.status))
    return seen


@pytest.mark.parametrize("name", GAMES)
def test_a_game_resumes_exactly(name, tmp_path):
    """From a new save, and from the sample of format 1."""
    game = GAMES[name]()
    played(game, 2)
    gk.save(game, tmp_path / "game.json")
    fresh, old, future = (
        gk.load(tmp_path / "game.json"),
        gk.load(SAMPLES / f"{name}-v1.json"),
        played(game, 60),
    )
    assert type(fresh) is type(game) and future == played(fresh, 60) == played(old, 60) != []


def test_a_resumed_game_can_undo():
    game = gk.load(SAMPLES / "match3-v1.json")
    game.undo(), game.undo()
    assert game.board == GAMES["match3"]().board


def test_code_is_never_saved(tmp_path):
    with pytest.raises(gk.GeokitError, match="no code"):
        gk.save(gk.MazeGame(enemies=[lambda maze, me, player: me]), tmp_path / "game.json")


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from(list(GAMES)),
    st.sampled_from([None, -1, 0, 7, "", "AB", [], [[]], [0, 0], {}, True, 1.5]),
    st.randoms(),
)
def test_a_damaged_save_is_refused_or_still_plays(name, junk, rng):
    holder = fields = json.loads((SAMPLES / f"{name}-v1.json").read_text())
    key = rng.choice(list(fields))
    while isinstance(holder[key], list | dict) and holder[key] and rng.random() < 0.8:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk
    with suppress(gk.GeokitError):
        assert played(decode("game.json", json.dumps(fields).encode()), 2) is not None


@pytest.mark.parametrize(
    ("wrapping", "cause"),
    [("// my maze\n{}", "Line 1, column 1"), ("```json\n{}\n```", "Line 1, column 1"), ("[{}]", "one saved")],
)
def test_text_round_a_save_is_named(wrapping, cause):
    with pytest.raises(gk.GeokitError, match=cause):
        decode("maze.json", wrapping.format((SAMPLES / "maze-v1.json").read_text()).encode())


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


def test_worksheets_and_their_key(tmp_path):
    assert main(["worksheet", str(tmp_path / "week.pdf"), "--students", "3", "--seed", "5"]) == 0
    sheets, keys = (PdfReader(tmp_path / name).pages for name in ("week.pdf", "week-key.pdf"))
    assert (
        len(sheets) == len(keys) == 3
        and len({variant(5, n).to_solve.to_array().tobytes() for n in (1, 2, 3)}) == 3
    )
    for number, (sheet, key) in enumerate(zip(sheets, keys, strict=True), 1):
        _, points = oracles.settled(list(variant(5, number).to_predict.rounds[0].before))
        assert f"Score: {points}" in key.extract_text() and "Score: ___" in sheet.extract_text()
    pixels = np.asarray(image_of(page(5, 1, with_answers=True)))
    assert (pixels.max(axis=2) == pixels.min(axis=2)).all()
