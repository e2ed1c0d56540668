"""The rules of play: swapping, scoring, undoing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from geokit.errors import GeokitError, IllegalMove
from geokit.inputs import Cell, cell_within, instance_of, whole_number
from geokit.match3.board import EMPTY, MAX_KINDS, MIN_KINDS, Board, Move, as_board, tiles_of
from geokit.match3.deal import reshuffle
from geokit.match3.gravity import fall, random_tiles, refill
from geokit.match3.matching import find_matches, is_dead, kinds_on, legal_moves
from geokit.match3.rounds import Cascade
from geokit.match3.settle import MAX_ROUNDS, settle
from geokit.match3.specials import (
    COLOUR_BOMB,
    NO_POWERS,
    Powers,
    SpecialRound,
    settle_specials,
    swapped_powers,
)
from geokit.seeds import choose_seed, stream
from geokit.settings import current
from geokit.text.board import MAX_SIDE

MIN_SIDE = 3
HINTS_WEIGHED = 50
RESHUFFLED = "No moves were left, so the board was reshuffled."
SETTLED = "The board had matches or gaps, so it was settled first."


def cascade(
    board: Board,
    seed: int | None = None,
    refill: bool = True,
    kinds: int | None = None,
    max_rounds: int = MAX_ROUNDS,
) -> Cascade:
    """Clear every match, let the columns fall, refill, and repeat until the board is still."""
    seed = choose_seed(seed)
    return replace(settle(*cascade_arguments(board, seed, refill, kinds, max_rounds)), seed=seed)


def cascade_arguments(
    board: Board, seed: int, refill: bool = True, kinds: int | None = None, max_rounds: int = MAX_ROUNDS
) -> tuple[Board, Iterator[int], int]:
    """What `settle` needs, checked."""
    board = as_board(board)
    kinds = kinds_on(board) if kinds is None else whole_number("kinds", kinds, 1, MAX_KINDS)
    supply = random_tiles(kinds, stream(seed, "refill")) if refill else iter(())
    return board, supply, whole_number("max_rounds", max_rounds, 1)


def checked_swap(board: Board, move: Move, powers: Powers) -> Board:
    """The board after a swap that the rules allow."""
    a, b = move
    if abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1:
        raise IllegalMove(f"{a} and {b} are not neighbours. Swap with the cell above, below, left or right.")
    if EMPTY in (board[a], board[b]):
        raise IllegalMove("An empty cell cannot be swapped. Choose two tiles.")
    swapped = board.swapped(a, b)
    makes_run = swapped != board and not find_matches(swapped).isdisjoint(move)
    if not makes_run and COLOUR_BOMB not in (powers.get(a), powers.get(b)):
        raise IllegalMove(f"Swapping {a} and {b} makes no run. Line up three or more of one kind.")
    return swapped


class Position(NamedTuple):
    board: Board
    score: int
    move: Move | None = None
    notice: str = ""
    powers: Powers = NO_POWERS


class Match3:
    """The Geometrician, on a new board or on one that you give.

    Play is endless, unless `max_moves` or a `target` score is set. `specials` turns special tiles on.
    """

    _min_side = MIN_SIDE

    def __init__(
        self,
        rows: int | Board | None = None,
        cols: int | None = None,
        kinds: int | None = None,
        seed: int | None = None,
        *,
        specials: bool = False,
        max_moves: int | None = None,
        target: int | None = None,
    ) -> None:
        if rows is cols is kinds is seed is None:  # never with a seed: that must give everyone one game
            rows, cols = (settings := current()).rows, settings.cols
        self._seed = choose_seed(seed)
        self._specials = instance_of(bool, specials, "specials=True")
        self._max_moves = None if max_moves is None else whole_number("max_moves", max_moves, 1)
        self._target = None if target is None else whole_number("target", target, 1)
        given = as_board(rows) if isinstance(rows, Board | list | tuple) else None
        if given and cols is not None:
            raise GeokitError("Give a board or a size, not both: gk.Match3(board) or gk.Match3(8, 8).")
        height, width = given.shape if given else (8 if rows is None else rows, 8 if cols is None else cols)
        height = whole_number("A game's rows", height, self._min_side, MAX_SIDE)
        width = whole_number("A game's cols", width, self._min_side, MAX_SIDE)
        fewest, usual = (kinds_on(given), kinds_on(given)) if given else (MIN_KINDS, 4)
        self._kinds = whole_number("kinds", usual if kinds is None else kinds, fewest, MAX_KINDS)
        board = given or Board.random(height, width, self._kinds, self._seed)
        self._history = [self._opening(board)]

    @property
    def board(self) -> Board:
        return self._history[-1].board

    @property
    def score(self) -> int:
        return self._history[-1].score

    @property
    def moves(self) -> int:
        """How many swaps have been made."""
        return len(self._history) - 1

    @property
    def kinds(self) -> int:
        return self._kinds

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def max_moves(self) -> int | None:
        return self._max_moves

    @property
    def target(self) -> int | None:
        return self._target

    @property
    def specials(self) -> dict[Cell, str] | None:
        """Where the special tiles are, and what each is; None if they are turned off."""
        return dict(self._history[-1].powers) if self._specials else None

    @property
    def notice(self) -> str:
        """What the game did by itself to reach this board, such as a reshuffle; else ""."""
        return self._history[-1].notice

    @property
    def status(self) -> str:
        """One of "playing", "won" and "lost". With no target, to use every move is to win."""
        if self._target is not None and self.score >= self._target:
            return "won"
        if self.moves == self._max_moves:
            return "won" if self._target is None else "lost"
        return "playing"

    @property
    def last_cascade(self) -> Cascade | None:
        """What the last swap set off, or None before the first. It is worked out again, not stored."""
        move = self._history[-1].move
        return move and self._play(self._history[-2], move, self.moves)

    def swap(self, a: Cell, b: Cell) -> Cascade:
        """Swap two neighbours and settle the board, or raise IllegalMove and change nothing."""
        move = cell_within(self.board.shape, a), cell_within(self.board.shape, b)
        if self.status != "playing":
            raise IllegalMove(f"This game is {self.status}. Undo a move, or start a new one.")
        number = self.moves + 1
        result = self._play(self._history[-1], move, number)
        last = result.rounds[-1]
        powers = last.powers_after if isinstance(last, SpecialRound) else NO_POWERS
        self._history.append(
            self._playable(Position(result.board, self.score + result.score, move, "", powers), number)
        )
        return result

    def undo(self) -> None:
        """Take back the last swap. Making it again brings the same refills."""
        if not self.moves:
            raise IllegalMove("There is no move to undo. Make a swap first.")
        self._history.pop()

    def hint(self) -> Move | None:
        """A legal move that clears many cells at once."""
        # Each move weighed costs a scan of the board, so a vast board gets its first move.
        weighed = legal_moves(self.board)[: HINTS_WEIGHED if len(tiles_of(self.board)) <= 1000 else 1]
        return max(weighed, key=lambda move: len(find_matches(self.board.swapped(*move))))

    def _play(self, position: Position, move: Move, number: int) -> Cascade:
        board = checked_swap(position.board, move, position.powers)
        if self._specials:
            return settle_specials(board, swapped_powers(position.powers, move), move, self._supply(number))
        return settle(board, self._supply(number))

    def _supply(self, move_number: int) -> Iterator[int]:
        return random_tiles(self._kinds, stream(self._seed, "refill", move_number))

    def _opening(self, board: Board) -> Position:
        supply = self._supply(0)
        still = settle(refill(fall(board), supply), supply).board
        return self._playable(Position(board, 0) if still == board else Position(still, 0, None, SETTLED), 0)

    def _playable(self, position: Position, move_number: int) -> Position:
        if not is_dead(position.board):
            return position
        board = reshuffle(position.board, self._kinds, stream(self._seed, "shuffle", move_number))
        return position._replace(board=board, notice=RESHUFFLED)

    def __repr__(self) -> str:
        rows, cols = self.board.shape
        return f"<{type(self).__name__} {rows}×{cols}, move {self.moves}, score {self.score:,}>"


def history_of(game: Match3) -> list[Position]:
    return game._history
