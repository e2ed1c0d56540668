"""Special tiles, which long runs leave behind. A special tile is an ordinary one that also has a power.

The player reads out each `#:` comment as its line runs.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from geokit.inputs import Cell
from geokit.match3.board import Board, Move
from geokit.match3.gravity import clear, fall, falls_of, refill
from geokit.match3.matching import Line, find_runs
from geokit.match3.rounds import Cascade, Round
from geokit.match3.settle import MAX_ROUNDS, POINTS_PER_CELL, runaway

POWERS = ROW, COLUMN, BOMB, COLOUR_BOMB = "row clearer", "column clearer", "bomb", "colour bomb"
Powers = Mapping[Cell, str]
NO_POWERS: Powers = MappingProxyType({})


class Blast(NamedTuple):
    cell: Cell
    power: str
    hit: frozenset[Cell]


@dataclass(frozen=True, slots=True)
class SpecialRound(Round):
    move: Move | None
    powers_before: Powers
    made: Powers
    blasts: tuple[Blast, ...]
    emptied: frozenset[Cell]
    powers_after: Powers

    @property
    def cleared(self) -> set[Cell]:
        return set(self.emptied)


def settle_specials(board: Board, powers: Powers, move: Move | None, supply: Iterator[int]) -> Cascade:
    """The cascade, in which each special tile that is hit goes off and may hit others."""
    rounds: list[Round] = []
    while True:
        runs = find_runs(board)  #: find: Look along every row and column: {runs:run} of three or more.
        marked = set().union(*runs, (cell for cell in move or () if powers.get(cell) == COLOUR_BOMB))
        if not marked:
            return Cascade(tuple(rounds), board)
        if len(rounds) == MAX_ROUNDS:
            raise runaway(MAX_ROUNDS)
        before, blasts = (board, powers), []
        lit = sorted(marked & powers.keys())  #: mark: Mark {marked:cell}, with {lit:special tile} among them.
        for cell in lit:
            power = powers[cell]
            hit = reach(board, cell, power, move)
            lit += sorted((hit - marked) & powers.keys())
            marked |= hit  #: blast: The {power} at {cell} goes off, and hits {hit:cell}.
            blasts.append(Blast(cell, power, frozenset(hit)))
        made = earned(runs, move)
        powers = {cell: power for cell, power in powers.items() if cell not in marked} | made
        board = clear(board, emptied := frozenset(marked - made.keys()))
        landings = falls_of(board)
        board, powers = fall(board), {landings.get(cell, cell): power for cell, power in powers.items()}
        board = refill(board, supply)
        points = POINTS_PER_CELL * len(marked)  #: score: Score {points} points for {marked:cell}.
        rounds.append(
            SpecialRound(before[0], board, points, move, before[1], made, tuple(blasts), emptied, powers)
        )
        move = None


def reach(board: Board, cell: Cell, power: str, move: Move | None) -> set[Cell]:
    """What a special tile hits. A colour bomb takes the kind it was swapped with, or else its own."""
    (row, col), (rows, cols) = cell, board.shape
    if power == ROW:
        return {(row, across) for across in range(cols)}
    if power == COLUMN:
        return {(down, col) for down in range(rows)}
    if power == BOMB:
        near_rows = range(max(row - 1, 0), min(row + 2, rows))
        near_cols = range(max(col - 1, 0), min(col + 2, cols))
        return {(down, across) for down in near_rows for across in near_cols}
    kind = board[move[1 - move.index(cell)] if move and cell in move else cell]
    return {
        (down, across) for down, line in enumerate(board) for across in range(cols) if line[across] == kind
    }


def earned(runs: list[Line], move: Move | None) -> dict[Cell, str]:
    """Five in a line earn a colour bomb, runs that cross a bomb, and four in a line a clearer of that line."""
    made: dict[Cell, str] = {}
    spent: set[Cell] = set()
    across = {cell for run in runs if run[0][0] == run[1][0] for cell in run}
    crossings = across & {cell for run in runs if run[0][1] == run[1][1] for cell in run}
    for run in sorted(runs, key=len, reverse=True):
        place = next((cell for cell in move or () if cell in run), run[len(run) // 2])
        if spent.isdisjoint(run):
            if len(run) >= 5:
                made[place] = COLOUR_BOMB
            elif not crossings.isdisjoint(run):
                made[min(crossings.intersection(run))] = BOMB
            elif len(run) == 4:
                made[place] = ROW if run[0][0] == run[1][0] else COLUMN
        spent.update(run)
    return made


def swapped_powers(powers: Powers, move: Move) -> dict[Cell, str]:
    a, b = move
    return {{a: b, b: a}.get(cell, cell): power for cell, power in powers.items()}
