from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geokit as gk
from geokit.experiments import batch
from geokit.experiments.tournament import t_critical
from geokit.games.match3 import cascade_under
from geokit.games.specials import Specials
from geokit.match3.cascade import USUAL
from geokit.match3.gravity import no_tiles
from tests import oracles

B = gk.Board.from_text


@given(st.integers(3, 18), st.integers(3, 18), st.integers(4, 8), st.integers(0, 99))
def test_batch_agrees_with_the_plain_engine_cell_for_cell(rows, cols, kinds, seed):
    games = [gk.Match3(rows, cols, kinds, seed + number) for number in range(6)]
    tiles = np.stack([game.board.to_numpy() for game in games], axis=-1).astype(np.uint8)
    legal, chances = batch.legal_moves(tiles), np.linspace(0, 0.999, 6)
    cascades = []
    for number, game in enumerate(games):
        found = [
            ((r, c), (r + down, c + 1 - down)) for r, c, down in np.argwhere(legal[..., number]).tolist()
        ]
        assert found == gk.legal_moves(game.board)
        cascades.append(game.swap(*found[int(chances[number] * len(found))]))
    batch.choose_and_swap(tiles, legal, chances)
    to_come = [iter(cascade.rounds) for cascade in cascades]

    def same_refills(live, numbers):
        new = np.zeros_like(live)
        for place, number in enumerate(numbers):
            for cell, kind in getattr(next(to_come[number], None), "new_tiles", {}).items():
                new[(*cell, place)] = kind
        return new

    rounds, cleared = batch.settle(tiles, same_refills)
    for number, cascade in enumerate(cascades):
        assert gk.Board(tiles[..., number]) == cascade.board
        assert (rounds[number], 10 * cleared[number]) == (len(cascade.rounds), cascade.score)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "cols", "kinds", "mean", "rounding", "past_ten"),
    [
        (8, 8, 3, 5.4, 0.05, None),
        (8, 8, 4, 2.4, 0.05, 0.0044),
        (8, 8, 6, 1.4, 0.05, None),
        (12, 16, 3, 11, 0.5, None),
        (12, 16, 4, 3.3, 0.05, 0.023),
        (12, 16, 6, 1.6, 0.05, None),
        (50, 50, 3, 75, 0.5, None),
        (50, 50, 4, 12, 0.5, 0.5),
        (50, 50, 6, 3.3, 0.05, None),
    ],
)
def test_the_published_cascade_table(rows, cols, kinds, mean, rounding, past_ten):
    # A newly dealt board cascades more than one that has been played on, and a large one stays new for longer.
    boards, moves = (512, 80) if rows < 50 else (6, {3: 60, 4: 200, 6: 600}[kinds])
    depths = gk.simulate(boards, moves, 1, rows, cols, kinds).depths[:, moves // 4 :]
    # The table has a sampling error of its own, which is not stated; allow it 3%.
    assert depths.mean() == pytest.approx(
        mean, abs=rounding + 0.03 * mean + 3 * depths.std() / depths.size**0.5
    )
    if past_ten:
        assert (depths > 10).mean() == pytest.approx(past_ten, rel=0.25)


def test_simulate_survives_dead_boards_and_works_in_chunks():
    small = gk.simulate(50, 20, seed=1, rows=3, cols=3, kinds=8)
    assert small.reshuffles > 100 and small.depths.min() >= 1 and small.scores.min() >= 30
    chunked = gk.simulate(9000, 2, seed=1)
    assert chunked.depths.shape == chunked.scores.shape == (9000, 2) and chunked.depths.min() >= 1
    assert (chunked.scores[:808] != chunked.scores[8192:]).any()


@pytest.mark.slow
def test_lookahead_beats_greedy_beats_random():
    best, middle, worst = gk.tournament(games=16, moves=15, seed=1).table
    assert [best.bot, middle.bot, worst.bot] == ["lookahead", "greedy", "random"]
    assert best.low > middle.high and middle.low > worst.high


@pytest.mark.parametrize("name", gk.bots.__all__)
def test_a_bot_is_a_plain_function_of_the_board(name):
    bot, board = getattr(gk.bots, name), gk.Board.random(6, 7, seed=2)
    assert bot(board) in oracles.moves(list(board))
    assert bot(board) == bot(gk.Board(board)) == gk.watch(name, board).result


def test_bad_bots_forfeit_and_their_boards_are_kept():
    def loops(board):
        while True:
            pass

    seeds_seen = []
    bots = {
        "crash": lambda board: seeds_seen.append(board.seed) or 1 / 0,
        "loop": loops,
        "illegal": lambda board: ((0, 0), (5, 5)),
        "nothing": lambda board: None,
        "fine": "greedy",
    }
    result = gk.tournament(bots, games=2, moves=2, seed=5, seconds=0.05)
    assert {row.bot: row.forfeits for row in result.table} == dict.fromkeys(bots, 2) | {"fine": 0}
    reasons = [forfeit.reason.partition(":")[0] for forfeit in result.forfeits[:4]]
    assert reasons == ["ZeroDivisionError", "NeverEnded", "IllegalMove", "IllegalMove"]
    assert result.forfeits[-1].board == gk.Match3(seed=6).board and seeds_seen == [None, None]


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (10, 2.228), (100, 1.984)])
def test_students_t_table(freedom, t):
    assert t_critical(freedom) == pytest.approx(t, abs=0.001)


def fewest_moves(rows, target, limit):
    states = [(rows, 0)]
    for count in range(1, limit + 1):
        outcomes = [
            (oracles.settled(oracles.swapped(g, *move)), score)
            for g, score in states
            for move in oracles.moves(g)
        ]
        states = [(grid, score + points) for (grid, points), score in outcomes]
        if any(score >= target if target else not np.any(grid) for grid, score in states):
            return count
    return None


@pytest.mark.parametrize(("goal", "moves", "seed"), list(product(["clear", "score"], [1, 2, 3], [0, 1, 2])))
def test_puzzles_take_just_their_moves_and_hints_win_them(goal, moves, seed):
    puzzle = gk.Puzzle.random(5, 5, max_moves=moves, goal=goal, seed=seed)
    assert fewest_moves(list(puzzle.board), puzzle.target, moves) == moves == len(puzzle.solve())
    for _ in range(moves):
        assert puzzle.status == "playing"
        assert not any(played.new_tiles for played in puzzle.swap(*puzzle.hint()).rounds)
    assert puzzle.status == "won"


def test_an_impossible_puzzle_is_lost():
    puzzle = gk.Puzzle(B("AABA"), max_moves=2)
    assert puzzle.solve() is None and puzzle.hint() is None
    puzzle.swap((0, 2), (0, 3))
    assert puzzle.status == "lost"


def test_limited_moves():
    game = gk.Match3(seed=1, max_moves=1, target=10**6)
    game.swap(*game.hint())
    with pytest.raises(gk.IllegalMove, match="lost"):
        game.swap(*game.hint())
    game.undo()
    assert game.status == "playing"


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
    game, blasts = gk.Match3(seed=1, specials=True), 0
    for _ in range(25):
        cascade = game.swap(*game.hint())
        run = gk.watch(cascade)
        expected = sum(len(played.blasts) for played in cascade.rounds)
        assert run.result == cascade and [step.event for step in run.steps].count("blast") == expected
        blasts += expected
    assert blasts > 5 and gk.Match3().specials is None
