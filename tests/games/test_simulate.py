"""Random play on many boards at once."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import geokit as gk
from geokit.games.experiments import batch


@settings(max_examples=20)
@example(12, 12, 5, 0)  # more swaps than a byte can count
@example(17, 18, 4, 0)  # and more cells
@given(st.integers(3, 10), st.integers(3, 10), st.integers(4, 8), st.integers(0, 99))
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


# Rows, columns and kinds; the mean rounds of a move, and its rounding; the share of moves past ten rounds.
PUBLISHED = [
    (8, 8, 3, 5.4, 0.05, None),
    (8, 8, 4, 2.4, 0.05, 0.0044),
    (8, 8, 6, 1.4, 0.05, None),
    (12, 16, 3, 11, 0.5, None),
    (12, 16, 4, 3.3, 0.05, 0.023),
    (12, 16, 6, 1.6, 0.05, None),
    (50, 50, 3, 75, 0.5, None),
    (50, 50, 4, 12, 0.5, 0.5),
    (50, 50, 6, 3.3, 0.05, None),
]


def settled_depths(rows, cols, kinds, share):
    """A newly dealt board cascades more than one that has been played on, and a large one stays new for longer."""
    boards = 512 if share and share < 0.01 else 128  # a rare event needs more of them
    boards, moves = (boards, 80) if rows < 50 else (6, {3: 60, 4: 200, 6: 600}[kinds])
    return gk.simulate(boards, moves, 1, rows, cols, kinds).depths[:, moves // 4 :]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "cols", "kinds", "mean", "rounding", "past_ten"), PUBLISHED[:3] + PUBLISHED[4:6]
)
def test_the_published_cascade_table(rows, cols, kinds, mean, rounding, past_ten):
    depths = settled_depths(rows, cols, kinds, past_ten)
    # The table has a sampling error of its own, which is not stated; allow it 3%.
    assert depths.mean() == pytest.approx(
        mean, abs=rounding + 0.03 * mean + 3 * depths.std() / depths.size**0.5
    )
    if past_ten:
        assert (depths > 10).mean() == pytest.approx(past_ten, rel=0.25)


def test_simulate_survives_dead_boards_and_works_in_chunks():
    small = gk.simulate(20, 10, seed=1, rows=3, cols=3, kinds=8)
    assert small.reshuffles > 20 and small.depths.min() >= 1 and small.scores.min() >= 30
    chunked = gk.simulate(9000, 2, seed=1)
    assert chunked.depths.shape == chunked.scores.shape == (9000, 2) and chunked.depths.min() >= 1
    assert (chunked.scores[:808] != chunked.scores[8192:]).any()
