"""Random play on thousands of boards, to measure how cascades behave."""

from dataclasses import dataclass
from math import ceil, prod

import numpy as np

from geokit.core.arguments import whole_number
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.core.progress import progress
from geokit.core.seeds import choose_seed, stream
from geokit.games.experiments import batch
from geokit.games.experiments.batch import Boards, Chances, Counts
from geokit.games.match3.rules import MIN_SIDE
from geokit.match3.deal import reshuffle
from geokit.match3.rounds import POINTS_PER_CELL

CELLS_PER_CHUNK = 2**19
MAX_RESULTS = 50_000_000
MAX_MOVES = 1_000_000  # a board's moves go one after another, so these take minutes even for one board


@dataclass(frozen=True, repr=False, eq=False)
class Simulation:
    """For each board and each move: the rounds that its cascade took, and the points that it scored."""

    depths: Counts
    scores: Counts
    reshuffles: int
    seed: int

    def __repr__(self) -> str:
        mean, most = self.depths.mean(), self.depths.max()
        return f"<Simulation of {self.depths.size:,} moves: {mean:.2f} rounds a move, at most {most}>"


class Dice:
    """Built on PCG64's raw bits, which numpy promises never to change; its other methods it may."""

    def __init__(self, seed: int, chunk: int, kinds: int) -> None:
        self.bits, self.kinds = np.random.PCG64([seed, chunk]), kinds

    def chances(self, count: int) -> Chances:
        return (self.bits.random_raw(count) >> np.uint64(11)) / 2.0**53

    def refills(self, boards: Boards, numbers: object) -> Boards:
        return self.tiles(boards.shape)

    def tiles(self, shape: tuple[int, ...]) -> Boards:
        """From 16 bits each, so no kind is favoured by more than one part in 8,000; or 8, where that is exact."""
        size, kinds = prod(shape), self.kinds
        exact = 256 % kinds == 0
        raw = self.bits.random_raw(size // (8 if exact else 4) + 1).astype("<u8", copy=False)
        # The 16 bits are widened by hand: before numpy 2, multiplying by a scalar left them to overflow.
        kind = raw.view(np.uint8) & (kinds - 1) if exact else raw.view("<u2").astype(np.uint32) * kinds >> 16
        tiles: Boards = (kind[:size].astype(np.uint8, copy=False) + 1).reshape(shape)
        return tiles


def simulate(
    boards: int = 4096, moves: int = 50, seed: int | None = None, rows: int = 8, cols: int = 8, kinds: int = 4
) -> Simulation:
    """Play random legal moves on many boards at once. A dead board is reshuffled, as in the game."""
    boards, moves = whole_number("boards", boards, 1), whole_number("moves", moves, 1, MAX_MOVES)
    rows = whole_number("rows", rows, MIN_SIDE, MAX_BOARD_SIDE)
    cols = whole_number("cols", cols, MIN_SIDE, MAX_BOARD_SIDE)
    kinds, seed = whole_number("kinds", kinds, MIN_KINDS, MAX_KINDS), choose_seed(seed)
    if boards * moves > MAX_RESULTS:
        raise GeokitError(f"boards × moves may be at most {MAX_RESULTS:,}. Run several smaller simulations.")
    depths, scores = np.zeros((boards, moves), np.int32), np.zeros((boards, moves), np.int32)
    size, reshuffles = CELLS_PER_CHUNK // (rows * cols), 0
    for turn in progress(range(ceil(boards / size) * moves), "Moves"):
        first, move = turn // moves * size, turn % moves
        chunk = slice(first, min(first + size, boards))
        if move == 0:
            dice = Dice(seed, first, kinds)
            tiles = deal((rows, cols, chunk.stop - first), dice)
        legal = batch.legal_moves(tiles)
        for dead in np.flatnonzero(~legal.any(axis=(0, 1, 2))).tolist():
            tiles[..., dead] = reshuffle(tiles[..., dead].tolist(), kinds, stream(seed, first + dead, move))
            legal[..., dead : dead + 1] = batch.legal_moves(tiles[..., dead : dead + 1])
            if move > 0:  # before the first move, it is part of the deal
                reshuffles += 1
        batch.choose_and_swap(tiles, legal, dice.chances(tiles.shape[2]))
        depths[chunk, move], cleared = batch.settle(tiles, dice.refills)
        scores[chunk, move] = POINTS_PER_CELL * cleared
    return Simulation(depths, scores, reshuffles, seed)


def deal(shape: tuple[int, int, int], dice: Dice) -> Boards:
    """Boards with no match: cell by cell, redraw wherever the tile would end a run."""
    tiles = dice.tiles(shape)
    for row, col in np.ndindex(shape[:2]):
        here = tiles[row, col]
        left = tiles[row, col - 1] * (tiles[row, col - 1] == tiles[row, col - 2]) * (col > 1)
        above = tiles[row - 1, col] * (tiles[row - 1, col] == tiles[row - 2, col]) * (row > 1)
        while len(bad := np.flatnonzero((here == left) | (here == above))):
            here[bad] = dice.tiles(bad.shape)
    return tiles
