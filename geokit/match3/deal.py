"""Dealing rows of tiles that have no match, and have a legal move."""

from random import Random

from geokit.core.arguments import Cell
from geokit.match3.matching import Rows, is_dead

SHUFFLE_TRIES = 20
# Three equal tiles placed like this are one swap from a run.
NEARLY_RUNS = [
    [(0, 0), (0, 1), (1, 2)],
    [(0, 0), (1, 0), (2, 1)],
    [(0, 0), (0, 1), (0, 3)],
    [(0, 0), (1, 0), (3, 0)],
]


def deal(shape: tuple[int, int], kinds: int, rng: Random) -> list[list[int]]:
    """Fill at random. If that board is dead, plant a move and fill around it."""
    rows = fill(shape, {}, kinds, rng)
    if not is_dead(rows):
        return rows
    for cells in NEARLY_RUNS:
        if all(row < shape[0] and col < shape[1] for row, col in cells):
            kind = rng.choice(range(1, kinds + 1))
            return fill(shape, dict.fromkeys(cells, kind), kinds, rng)
    return rows  # the board is too small for any move


def fill(
    shape: tuple[int, int], placed: dict[Cell, int], kinds: int, rng: Random
) -> list[list[int]]:
    """Give each free cell a random kind that makes no run."""
    for cell in cells_of(shape):
        if cell not in placed:
            banned = kinds_that_match(placed, cell)
            options = [kind for kind in range(1, kinds + 1) if kind not in banned]
            placed[cell] = rng.choice(options)
    return rows_of(shape, placed)


def kinds_that_match(placed: dict[Cell, int], cell: Cell) -> set[int]:
    """The kinds that would make a run if put in this cell."""
    row, col = cell
    banned = set()
    for a, b in (-2, -1), (-1, 1), (1, 2):
        across = (row, col + a), (row, col + b)
        down = (row + a, col), (row + b, col)
        for one, other in across, down:
            if one in placed and placed[one] == placed.get(other):
                banned.add(placed[one])
    return banned


def reshuffle(board: Rows, kinds: int, rng: Random) -> list[list[int]]:
    """The same tiles, playable again. If a few tries fail, deal new ones."""
    rows = list(board)
    shape = len(rows), len(rows[0])
    for _ in range(SHUFFLE_TRIES):
        bag = [kind for row in rows for kind in row]
        rng.shuffle(bag)
        placed: dict[Cell, int] = {}
        for cell in cells_of(shape):
            banned = kinds_that_match(placed, cell)
            last = len(bag) - 1
            while last >= 0 and bag[last] in banned:
                last -= 1
            if last < 0:
                break
            placed[cell] = bag.pop(last)
        if not bag and not is_dead(rows_of(shape, placed)):
            return rows_of(shape, placed)
    return deal(shape, kinds, rng)


def cells_of(shape: tuple[int, int]) -> list[Cell]:
    return [(row, col) for row in range(shape[0]) for col in range(shape[1])]


def rows_of(shape: tuple[int, int], placed: dict[Cell, int]) -> list[list[int]]:
    return [[placed[row, col] for col in range(shape[1])] for row in range(shape[0])]
