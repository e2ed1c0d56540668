"""A saved picture never shows an old position as if it were the last."""

from unittest import mock

import pytest

import geokit as gk
from geokit.canvas.poster import Poster


@pytest.mark.slow
def test_a_picture_too_heavy_to_follow_the_game_says_that_it_shows_the_start():
    panel = gk.edit(gk.Board.random(30, 30, seed=1))._panels[0]
    poster = Poster(panel, "A board", "name")
    assert "<img" in poster.shown and "how it started" in poster.shown


def test_a_picture_that_can_no_longer_follow_is_taken_away():
    panel = gk.edit(gk.Board.random(seed=1))._panels[0]
    poster = Poster(panel, "A board", "name")
    poster.handle = mock.Mock()
    assert "<img" in poster.shown and "how it started" not in poster.shown
    panel.post(panel.change, gk.Board.random(30, 30, seed=1))
    poster._update()
    assert "<img" not in poster.handle.update.call_args.args[0]["text/html"]
