"""What a film shows, and the pictures that need no kernel."""

import subprocess
import sys
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

import geokit as gk
from geokit.canvas import tiles
from geokit.canvas.inline import img_of
from geokit.canvas.pictures import picture_of
from geokit.games.match3 import sprites
from geokit.games.match3.picture import LONGEST_FILM, BoardPicture


def board_in(shot, picture, end):
    """The kind of tile that stands full size in each cell, at one end of a shot."""
    kinds = {sprites.tile(picture.view.unit, kind, None): kind for kind in tiles.KINDS}
    poses = [(kinds.get(each.still), each.places[end], each.sizes[end]) for each in shot.shapes[1:]]
    return {picture.view.cell_at(x, y): kind for kind, (x, y), size in poses if kind and size == 1}


def score_only(score, sentence):
    return score


def tiles_on(board):
    return {cell: board[cell] for cell in board.cells if board[cell]}


@pytest.mark.parametrize("seed", range(5))
def test_a_film_passes_through_the_boards_of_its_cascade(seed):
    game, picture = gk.Match3(seed=seed), BoardPicture((8, 8))
    cascade = game.swap(*game.hint())
    shots = list(picture.rounds(cascade, 0, score_only))
    for played, clear, land in zip(cascade.rounds, shots[::2], shots[1::2], strict=True):
        assert board_in(clear, picture, end=0) == tiles_on(played.before)
        assert board_in(clear, picture, end=-1) == tiles_on(played.gapped)
        assert board_in(land, picture, end=0).items() >= tiles_on(played.gapped).items()
        assert board_in(land, picture, end=-1) == tiles_on(played.after)
    assert shots[-1].caption == game.score


def test_a_vast_cascade_has_a_short_film():
    cascade = gk.cascade(gk.Board([[1] * 30] * 30), seed=1)
    shots = list(BoardPicture((30, 30)).rounds(cascade, 0, score_only))
    assert len(cascade.rounds) > 24 >= len(shots) and shots[-1].caption == cascade.score
    assert sum(shot.seconds for shot in shots) < LONGEST_FILM + 0.01


def test_a_moves_value_counts_special_tiles():
    game = gk.Match3(seed=1, specials=True)
    while True:
        move, board = game.hint(), game.board
        value, first = game._sure_outcome(move).score, game.swap(*move).rounds[0]
        if first.blasts:
            break
    assert value >= first.points > 10 * len(gk.find_matches(board.swapped(*move)))


def test_a_boards_picture_is_small_and_has_every_tile():
    board = gk.Board.random(seed=1)
    html = img_of(picture_of(board), "A board")
    svg = ElementTree.fromstring(unquote(html.partition("svg+xml,")[2].removesuffix('">')))
    paints = {f"#{look.get('id')}": look[0].get("fill") for look in svg.find("{*}defs")}
    used = [paints[use.get("href")] for use in svg.findall("{*}use")]
    for kind in range(1, 5):
        assert used.count(tiles.KINDS[kind][1]) == (board.to_numpy() == kind).sum()
    assert len(html) < 15_000


@pytest.mark.slow
def test_showing_things_loads_no_matplotlib():
    code = """import sys, geokit as gk
from geokit.display import _show_world
from geokit.canvas.poster import Poster
for world in gk.Board.random(seed=1), gk.generate(12, 16, seed=1):
    _show_world(world)
    for window in gk.edit(world), gk.play(gk.Match3(seed=1)), gk.play(gk.MazeGame(seed=1)):
        assert "<img" in Poster(window._panels[0], "", "").shown
assert "matplotlib" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)
