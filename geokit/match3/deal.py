"""Dealing a board that has no match and has a legal move."""

from random import Random

from geokit.inputs import Cell, whole_number
from geokit.match3.board import MAX_KINDS, MIN_KINDS, Board, from_tiles, tiles_of
from geokit.match3.matching import is_dead
from geokit.seeds import choose_seed, stream
from geokit.text.board import MAX_SIDE

SHUFFLE_TRIES = 20
PAIRS_IN_LINE = [
    pair for a, b in ((-2, -1), (-1, 1), (1, 2)) for pair in (((0, a), (0, b)), ((a, 0), (b, 0)))
]
# Three equal tiles placed like this are one swap from a run.
NEARLY_RUNS = [
    [(0, 0), (0, 1), (1, 2)],
    [(0, 0), (1, 0), (2, 1)],
    [(0, 0), (0, 1), (0, 3)],
    [(0, 0), (1, 0), (3, 0)],
]


def seeded_board(rows: int, cols: int, kinds: int, seed: int | None) -> Board:
    shape = whole_number("rows", rows, 1, MAX_SIDE), whole_number("cols", cols, 1, MAX_SIDE)
    kinds, seed = whole_number("kinds", kinds, MIN_KINDS, MAX_KINDS), choose_seed(seed)
    return from_tiles(shape, tiles_of(deal(shape, kinds, stream(seed, "deal"))), seed)


def deal(shape: tuple[int, int], kinds: int, rng: Random) -> Board:
    """Fill at random. If that board is dead, plant a move and fill around it, so two tries always do."""
    board = fill(shape, {}, kinds, rng)
    fitting = [cells for cells in NEARLY_RUNS if all(r < shape[0] and c < shape[1] for r, c in cells)]
    if fitting and is_dead(board):
        return fill(shape, dict.fromkeys(fitting[0], rng.choice(range(1, kinds + 1))), kinds, rng)
    return board


def fill(shape: tuple[int, int], placed: dict[Cell, int], kinds: int, rng: Random) -> Board:
    """Give each free cell a random kind that makes no run."""
    cells = [(row, col) for row in range(shape[0]) for col in range(shape[1])]
    for cell in cells:
        if cell not in placed:
            banned = kinds_that_match(placed, cell)
            placed[cell] = rng.choice([kind for kind in range(1, kinds + 1) if kind not in banned])
    return from_tiles(shape, [placed[cell] for cell in cells])


def kinds_that_match(placed: dict[Cell, int], cell: Cell) -> set[int]:
    """The kinds that would make a run if put in this cell."""
    row, col = cell
    return {
        kind
        for (r1, c1), (r2, c2) in PAIRS_IN_LINE
        if (kind := placed.get((row + r1, col + c1))) and kind == placed.get((row + r2, col + c2))
    }


def reshuffle(board: Board, kinds: int, rng: Random) -> Board:
    """The same tiles, playable again. Some sets of tiles never are, so after a few tries deal new ones."""
    for _ in range(SHUFFLE_TRIES):
        bag = list(tiles_of(board))
        rng.shuffle(bag)
        placed: dict[Cell, int] = {}
        for cell in board.cells:
            banned = kinds_that_match(placed, cell)
            usable = next((at for at in reversed(range(len(bag))) if bag[at] not in banned), None)
            if usable is None:
                break
            placed[cell] = bag.pop(usable)
        if not bag and not is_dead(shuffled := from_tiles(board.shape, placed.values())):
            return shuffled
    return deal(board.shape, kinds, rng)
