"""The rules again, for thousands of boards at once.

An array is (rows, cols, boards). With the board as the last axis, each numpy operation on one cell runs
over a long unbroken stretch of memory.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from geokit.core.errors import Runaway
from geokit.core.storage.sides import Flags
from geokit.match3.cascade import MAX_ROUNDS

Boards = NDArray[np.uint8]
Counts = NDArray[np.int32]
Chances = NDArray[np.float64]
# From the fallen boards and their numbers, a tile for every cell.
Refills = Callable[[Boards, NDArray[np.intp]], Boards]


def find_matches(boards: Boards) -> Flags:
    """Which cells lie in a run. The boards must be full."""
    matched = np.zeros(boards.shape, bool)
    for tiles, marks in (boards, matched), (boards.swapaxes(0, 1), matched.swapaxes(0, 1)):
        pair = tiles[:-1] == tiles[1:]
        triple = pair[:-1] & pair[1:]
        marks[:-2] |= triple
        marks[1:-1] |= triple
        marks[2:] |= triple
    return matched


def legal_moves(boards: Boards) -> Flags:
    """(rows, cols, 2, boards): may this cell swap with the one to its right (0), or below it (1)?"""
    rows, cols, count = boards.shape
    padded = np.zeros((rows + 6, cols + 6, count), np.uint8)
    padded[3:-3, 3:-3] = boards
    legal = np.zeros((rows, cols, 2, count), bool)
    legal[:, :-1, 0] = _swaps_down(padded.swapaxes(0, 1)).swapaxes(0, 1)
    legal[:-1, :, 1] = _swaps_down(padded)
    return legal


def _swaps_down(padded: Boards) -> Flags:
    rows, cols = padded.shape[0] - 7, padded.shape[1] - 6

    def at(down: int, across: int) -> Boards:
        return padded[3 + down : 3 + down + rows, 3 + across : 3 + across + cols]

    def lands_in_run(kind: Boards, row: int, ahead: int) -> Flags:
        left, right = at(row, -1) == kind, at(row, 1) == kind
        beside = left & (right | (at(row, -2) == kind)) | right & (at(row, 2) == kind)
        found: Flags = beside | (at(row + ahead, 0) == kind) & (at(row + 2 * ahead, 0) == kind)
        return found

    # On a still board, two equal tiles cannot pass this test, so they need no test of their own.
    return lands_in_run(at(0, 0), 1, 1) | lands_in_run(at(1, 0), 0, -1)


def choose_and_swap(boards: Boards, legal: Flags, chance: Chances) -> None:
    """Make one legal move on each board: the one that its number in [0, 1) picks."""
    _, cols, count = boards.shape
    options = legal.reshape(-1, count).view(np.uint8)
    running = options.astype(np.min_scalar_type(len(options)))
    if count < 64:
        np.cumsum(running, axis=0, out=running)
    else:  # several times faster than cumsum along the first axis
        for option in range(1, len(running)):
            running[option] += running[option - 1]
    wanted = (chance * running[-1]).astype(running.dtype)
    chosen = (running <= wanted).view(np.uint8).sum(axis=0, dtype=running.dtype).astype(np.intp)
    first = chosen // 2 * count + np.arange(count)
    second = first + np.where(chosen % 2, cols * count, count)
    flat = boards.reshape(-1)
    flat[first], flat[second] = flat[second], flat[first]


def fall(boards: Boards) -> None:
    """Close the gaps in place. From the top down, a gap takes all that is above it one row lower."""
    for row in range(1, len(boards)):
        gap = (boards[row] == 0).view(np.uint8)
        above = boards[: row + 1]
        moving = above[:-1] * gap
        above *= 1 - gap
        above[1:] += moving


def settle(boards: Boards, refills: Refills) -> tuple[Counts, Counts]:
    """Run every cascade to its end, in place. Returns each board's rounds and cells cleared."""
    count = boards.shape[2]
    rounds, cleared = np.zeros(count, np.int32), np.zeros(count, np.int32)
    numbers, live = np.arange(count), boards
    for _ in range(MAX_ROUNDS + 1):
        matched = find_matches(live)
        cells = matched.reshape(-1, len(numbers)).view(np.uint8)
        hits = cells.sum(axis=0, dtype=np.min_scalar_type(len(cells)))
        busy = np.flatnonzero(hits)
        if len(busy) <= len(numbers) // 2:  # setting still boards aside costs a copy, so wait for many
            if live is not boards:
                boards[:, :, numbers] = live
            if not len(busy):
                return rounds, cleared
            numbers, hits = numbers[busy], hits[busy]
            live, matched = live.take(busy, 2), matched.take(busy, 2)
        rounds[numbers] += hits > 0
        cleared[numbers] += hits
        live *= (~matched).view(np.uint8)
        fall(live)
        live += refills(live, numbers) * (live == 0).view(np.uint8)
    raise Runaway(MAX_ROUNDS)
