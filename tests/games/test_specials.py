"""Special tiles."""

import pytest

import geokit as gk
from geokit.games.match3.rules import cascade_under
from geokit.games.match3.specials import Specials
from geokit.match3.cascade import USUAL
from geokit.match3.gravity import no_tiles

B = gk.Board.from_text


def first_round(text, powers=None, move=None):
    return cascade_under(USUAL, B(text), no_tiles, Specials(powers or {}, move, USUAL)).rounds[0]


@pytest.mark.parametrize(
    ("text", "made"),
    [
        ("AAA", {}),
        ("AAAA", {(0, 2): "row clearer"}),
        ("A/A/A/A", {(2, 0): "column clearer"}),
        ("AAA/ABC/ACB", {(0, 0): "bomb"}),
        ("AAA/BAC/CAB", {(0, 1): "bomb"}),
        ("AAAAA", {(0, 2): "colour bomb"}),
    ],
)
def test_what_runs_leave_behind(text, made):
    played = first_round(text)
    assert played.made == made and len(played.powers_after) == len(made)
    assert all(played.after[cell] == 1 for cell in played.powers_after)


def test_special_tiles_set_each_other_off():
    played = first_round(
        "AAABC/BCDCD/CDBDB/DBCBC", {(0, 0): "row clearer", (0, 4): "column clearer", (3, 4): "bomb"}
    )
    assert [blast.cell for blast in played.blasts] == [(0, 0), (0, 4), (3, 4)]
    assert played.cleared == {(0, c) for c in range(5)} | {(r, 4) for r in range(4)} | {(2, 3), (3, 3)}
    assert played.points == 100 and not played.powers_after


def test_a_colour_bomb_takes_the_kind_it_is_swapped_with():
    assert first_round("ABC/BCB", {(0, 0): "colour bomb"}, ((0, 0), (0, 1))).cleared == {
        (0, 0),
        (0, 1),
        (1, 0),
        (1, 2),
    }


def test_each_blast_is_a_step_in_the_player():
    game, blasts = gk.Match3(5, 5, seed=1, specials=True), 0
    while blasts <= 5:
        cascade = game.swap(*game.hint())
        run = gk.watch(cascade)
        expected = sum(len(played.blasts) for played in cascade.rounds)
        assert run.result == cascade and [step.event for step in run.steps].count("blast") == expected
        blasts += expected
    assert gk.Match3().specials is None


def test_a_cascade_that_runs_away_is_not_blamed_on_code_that_nobody_wrote(monkeypatch):
    game = gk.Match3(seed=1, specials=True)
    monkeypatch.setattr("geokit.games.match3.rules.MAX_ROUNDS", 0)
    with pytest.raises(gk.GeokitError, match="more kinds"):
        game.swap(*game.hint())
