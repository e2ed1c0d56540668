"""Finding runs of three or more, and the swaps that would make one."""

from collections.abc import Iterable, Sequence

from geokit.core.arguments import Cell

EMPTY = 0

Rows = Iterable[Sequence[int]]
Move = tuple[Cell, Cell]


def runs(line: Sequence[int]) -> list[range]:
    """Cut a line wherever the kind changes. A run is a group of three or more tiles."""
    found = []
    start = 0
    for stop in range(1, len(line) + 1):
        if stop == len(line) or line[stop] != line[start]:
            if stop - start >= 3 and line[start] != EMPTY:
                found.append(range(start, stop))
            start = stop
    return found


def transpose(rows: Rows) -> list[Sequence[int]]:
    """The columns, as rows."""
    return list(zip(*rows, strict=True))


def find_matches(board: Rows) -> set[Cell]:
    """Every cell that lies in a run of three or more."""
    matched: set[Cell] = set()
    for row, line in enumerate(board):
        for run in runs(line):
            matched.update((row, col) for col in run)
    for col, line in enumerate(transpose(board)):
        for run in runs(line):
            matched.update((row, col) for row in run)
    return matched


def legal_moves(board: Rows) -> list[Move]:
    """Every swap of two neighbours that makes a run."""
    rows = [list(row) for row in board]
    moves = []
    for a, b in swaps(len(rows), len(rows[0])):
        if makes_run(rows, a, b):
            moves.append((a, b))
    return moves


def is_dead(board: Rows) -> bool:
    """Is there no legal move?"""
    rows = [list(row) for row in board]
    return not any(makes_run(rows, a, b) for a, b in swaps(len(rows), len(rows[0])))


def swaps(height: int, width: int) -> list[Move]:
    """Each pair of neighbours once, in reading order."""
    pairs = []
    for row in range(height):
        for col in range(width):
            if col + 1 < width:
                pairs.append(((row, col), (row, col + 1)))
            if row + 1 < height:
                pairs.append(((row, col), (row + 1, col)))
    return pairs


def makes_run(rows: list[list[int]], a: Cell, b: Cell) -> bool:
    """Try a swap, and undo it. A new run must pass through a or b."""
    first, second = rows[a[0]][a[1]], rows[b[0]][b[1]]
    if first == second or EMPTY in (first, second):
        return False
    swap(rows, a, b)
    works = is_in_run(rows, a) or is_in_run(rows, b)
    swap(rows, a, b)
    return works


def swap(rows: list[list[int]], a: Cell, b: Cell) -> None:
    """Exchange two tiles in place."""
    (row, col), (to_row, to_col) = a, b
    rows[row][col], rows[to_row][to_col] = rows[to_row][to_col], rows[row][col]


def is_in_run(rows: list[list[int]], cell: Cell) -> bool:
    """Spread out from a cell for as long as the kind stays the same."""
    row, col = cell
    kind = rows[row][col]
    left = right = col
    while left > 0 and rows[row][left - 1] == kind:
        left -= 1
    while right + 1 < len(rows[0]) and rows[row][right + 1] == kind:
        right += 1
    top = bottom = row
    while top > 0 and rows[top - 1][col] == kind:
        top -= 1
    while bottom + 1 < len(rows) and rows[bottom + 1][col] == kind:
        bottom += 1
    return right - left >= 2 or bottom - top >= 2
