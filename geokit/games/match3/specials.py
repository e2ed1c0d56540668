"""Special tiles, which long runs leave behind. A special tile is an ordinary one that also has a power."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, product
from types import MappingProxyType
from typing import Any, NamedTuple

from geokit.core.arguments import Cell
from geokit.core.movement import movement
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade, Rules
from geokit.match3.matching import Move
from geokit.match3.rounds import Line, Round, find_runs, only, runs_among, tiles_of

POWERS = ROW, COLUMN, BOMB, COLOUR_BOMB = "row clearer", "column clearer", "bomb", "colour bomb"
Powers = Mapping[Cell, str]
NO_POWERS: Powers = MappingProxyType({})


class Blast(NamedTuple):
    cell: Cell
    power: str
    hit: frozenset[Cell]


@dataclass(frozen=True, slots=True)
class SpecialRound(Round):
    """Its matches include all that the blasts hit."""

    move: Move | None
    powers_before: Powers
    found: frozenset[Cell]  # the matches before any blast
    blasts: tuple[Blast, ...]
    made: Powers
    powers_after: Powers

    @property
    def runs(self) -> list[Line]:
        return runs_among(self.before, self.found)


class Specials:
    """Wraps the steps of a round, so that special tiles go off, are earned, and fall with their tiles."""

    def __init__(self, powers: Powers, move: Move | None, plain: Rules) -> None:
        self.powers, self.move, self.plain = powers, move, plain
        self.rules = Rules(self.find_matches, self.clear, self.fall)
        self.notes: list[tuple[Any, ...]] = []  # for each round, what a SpecialRound adds to a Round

    def find_matches(self, board: Board) -> set[Cell]:
        """The matches, and all that the special tiles among them hit. A blast may set off another."""
        self.found, self.blasts = frozenset(self.plain.find_matches(board)), []
        swapped_bombs = [cell for cell in self.move or () if self.powers.get(cell) == COLOUR_BOMB]
        marked = {*self.found, *swapped_bombs}
        lit = sorted(marked & self.powers.keys())
        for cell in lit:
            power = self.powers[cell]
            hit = reach(board, cell, power, self.move)
            lit += sorted((hit - marked) & self.powers.keys())
            marked |= hit
            self.blasts.append(Blast(cell, power, frozenset(hit)))
        return marked

    def clear(self, board: Board, marked: set[Cell]) -> Board:
        """A cell that earns a power keeps its tile."""
        self.made = earned(find_runs(only(board, self.found)), self.move)
        self.left = {cell: power for cell, power in self.powers.items() if cell not in marked} | self.made
        return self.plain.clear(board, marked - self.made.keys())

    def fall(self, board: Board) -> Board:
        fallen = self.plain.fall(board)
        landings = (movement(board, fallen) or {}) if self.left else {}
        landed = {landings.get(cell, cell): power for cell, power in self.left.items()}
        self.notes.append((self.move, self.powers, self.found, tuple(self.blasts), self.made, landed))
        self.powers, self.move = landed, None
        return fallen

    def annotated(self, cascade: Cascade) -> Cascade:
        """The cascade that these rules made, with what the special tiles did in each round."""
        rounds = (
            SpecialRound(played.before, played.matches, played.gapped, played.fallen, played.after, *notes)
            for played, notes in zip(cascade.rounds, self.notes, strict=True)
        )
        return Cascade(tuple(rounds), cascade.board, None, self.plain)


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
        return set(product(near_rows, near_cols))
    kind = board[move[1 - move.index(cell)] if move and cell in move else cell]
    return {other for other, each in tiles_of(board).items() if each == kind}


def earned(runs: list[Line], move: Move | None) -> dict[Cell, str]:
    """Five in a line earn a colour bomb, runs that cross a bomb, and four in a line a clearer of that line."""
    made: dict[Cell, str] = {}
    spent: set[Cell] = set()
    runs_through = Counter(chain(*runs))
    for run in sorted(runs, key=len, reverse=True):
        place = next((cell for cell in move or () if cell in run), run[len(run) // 2])
        if spent.isdisjoint(run):
            if len(run) >= 5:
                made[place] = COLOUR_BOMB
            elif crossings := [cell for cell in run if runs_through[cell] > 1]:
                made[crossings[0]] = BOMB
            elif len(run) == 4:
                made[place] = ROW if run[0][0] == run[1][0] else COLUMN
        spent.update(run)
    return made


def swapped_powers(powers: Powers, move: Move) -> dict[Cell, str]:
    a, b = move
    return {{a: b, b: a}.get(cell, cell): power for cell, power in powers.items()}
