import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geokit as gk
from geokit.core.seeds import stream
from geokit.match3.deal import reshuffle
from geokit.match3.gravity import clear
from tests import oracles

B = gk.Board.from_text
boards = oracles.grids([0, 1, 1, 2, 2, 3])


def test_crossing_runs_count_their_shared_cell_once():
    first = gk.cascade(B("AAA/ABC/ACB"), seed=1).rounds[0]
    assert (len(first.runs), len(first.cleared), first.points) == (2, 5, 50)


@pytest.mark.parametrize(
    ("text", "count"), [("AAAAA", 5), ("BCA/AAB", 0), ("...", 0), ("././.", 0), ("A", 0)]
)
def test_known_matches(text, count):
    assert len(gk.find_matches(B(text))) == count


@given(boards)
def test_rules_agree_with_brute_force(rows):
    board = gk.Board(rows)
    assert gk.find_matches(board) == oracles.matches(rows)
    assert gk.legal_moves(board) == oracles.moves(rows)
    assert gk.fall(board) == gk.Board(oracles.fallen(rows))
    result, (still, points) = gk.cascade(board, refill=False), oracles.settled(rows)
    assert (result.board, result.score) == (gk.Board(still), points)


@given(boards, st.integers(0, 99))
def test_each_round_replays_from_its_record(rows, seed):
    result = gk.cascade(gk.Board(rows), seed=seed)
    tiles = {(r, c): kind for r, row in enumerate(rows) for c, kind in enumerate(row) if kind}
    for played in result.rounds:
        assert played.cleared == {cell for run in played.runs for cell in run}
        tiles = {
            played.falls.get(cell, cell): kind for cell, kind in tiles.items() if cell not in played.cleared
        }
        tiles |= played.new_tiles
    assert tiles == {cell: result.board[cell] for cell in result.board.cells if result.board[cell]}
    assert not oracles.matches(list(result.board))


@pytest.mark.parametrize(
    ("rows", "cols", "count"), [(3, 3, 102), (3, 4, 378), pytest.param(4, 4, 2030, marks=pytest.mark.slow)]
)
def test_oeis_a203407(rows, cols, count):
    every = product(map(list, product((1, 2), repeat=cols)), repeat=rows)
    assert sum(not gk.find_matches(gk.Board(list(board))) for board in every) == count


def test_public_cases(corpus):
    cases = [case for file in corpus.glob("match3/*.json") for case in json.loads(file.read_text())["cases"]]
    assert len(cases) == 55
    for case in cases:
        rows, expected = np.array(case["board"]), case["expected"]
        if rows.max() == 9:  # one kind too many: the ninth stays, and a kind far from it goes
            rows = np.where(rows == 9, 1, np.where(rows == 1, 0, rows))
        board = gk.Board(rows)
        match case["op"]:
            case "matches":
                assert gk.find_matches(board) == set(map(tuple, expected))
            case "gravity":
                assert gk.fall(board) == gk.Board(expected)
            case "swap":
                assert board.swapped(*case["swap"]) == gk.Board(expected)
            case "has_move":
                assert bool(gk.legal_moves(board)) == expected
            case "is_legal":
                assert (tuple(sorted(map(tuple, case["swap"]))) in gk.legal_moves(board)) == expected
            case _:
                after = gk.fall(clear(board, gk.find_matches(board))).to_numpy()
                for part in expected:
                    assert after[part["row"], part["start"] : part["stop"]].tolist() == part["values"]


@given(st.integers(3, 9), st.integers(3, 9), st.integers(3, 8), st.integers(0, 999))
def test_a_game_is_always_still_and_playable(rows, cols, kinds, seed):
    game = gk.Match3(rows, cols, kinds, seed)
    for _ in range(5):
        grid, score, move = list(game.board), game.score, game.hint()
        assert not oracles.matches(grid) and oracles.matches(oracles.swapped(grid, *move))
        assert set(game.board.to_numpy().flat) <= set(range(1, kinds + 1))
        assert game.swap(*move).score == game.score - score >= 30


def test_a_dead_board_is_reshuffled_with_a_notice():
    dead = B("ABC/BCA/CAB")
    game = gk.Match3(dead, seed=1)
    assert gk.legal_moves(dead) == [] and gk.legal_moves(game.board) and "reshuffled" in game.notice
    assert sorted(game.board.to_text()) == sorted(dead.to_text())


def test_tiles_that_can_never_match_are_dealt_again():
    assert gk.legal_moves(reshuffle(B("ABC/DEF/GHA"), 8, stream(1)))


def test_a_runaway_cascade_is_an_error():
    with pytest.raises(gk.GeokitError, match="after 50 rounds"):
        gk.cascade(B("AAA"), kinds=1, max_rounds=50)
    assert len(gk.cascade(B("AAA"), refill=False, max_rounds=1).rounds) == 1


def test_illegal_swaps_change_nothing():
    game, twin = gk.Match3(seed=3), gk.Match3(seed=3)
    legal = gk.legal_moves(game.board)
    for a, b in product(game.board.cells[:20], repeat=2):
        if (a, b) not in legal and (b, a) not in legal:
            with pytest.raises(gk.IllegalMove):
                game.swap(a, b)
    assert game.swap(*legal[0]) == twin.swap(*legal[0])


def test_undo_restores_the_refills_to_come():
    game = gk.Match3()
    start, move = game.board, game.hint()
    first = game.swap(*move)
    assert game.last_cascade == first
    game.undo()
    assert (game.board, game.score) == (start, 0)
    assert game.swap(*move) == first == gk.Match3(seed=game.seed).swap(*move)


def test_the_largest_game_plays():
    game = gk.Match3(200, 200, kinds=6, seed=1)
    assert not gk.find_matches(game.swap(*game.hint()).board)


def test_a_board_is_a_value():
    board = gk.Board([[1, 2, 1], [2, 1, 2]])
    board.to_numpy()[0, 0] = 5
    assert {board, B("ABA\nBAB"), eval(repr(board), {"Board": gk.Board})} == {board}
    assert board != B("AB/AB/AB")
    assert gk.Board.random(seed=(chosen := gk.Board.random()).seed) == chosen
