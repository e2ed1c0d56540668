"""The rules of play: swapping, scoring, undoing."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from geokit.core.api.boards import as_board, rules_with, settled
from geokit.core.arguments import Cell, cell_within, instance_of, whole_number
from geokit.core.errors import GeokitError, IllegalMove
from geokit.core.limits import MAX_BOARD_SIDE, MAX_KINDS, MIN_KINDS
from geokit.core.seeds import choose_seed, stream
from geokit.core.settings import current
from geokit.games.match3.specials import (
    COLOUR_BOMB,
    NO_POWERS,
    Powers,
    SpecialRound,
    Specials,
    swapped_powers,
)
from geokit.match3.board import Board, kinds_on
from geokit.match3.bots import allowed
from geokit.match3.cascade import MAX_ROUNDS, USUAL, Cascade, Rules, settle
from geokit.match3.deal import reshuffle
from geokit.match3.gravity import Supply, no_tiles, random_tiles, refill
from geokit.match3.matching import EMPTY, Move, is_dead, swaps
from geokit.maze.heuristics import manhattan

MIN_SIDE, USUAL_SIDE = 3, 8
HINTS_WEIGHED = 50
VAST = 1000  # cells; on more, scanning the board for each move takes too long
# A student's functions run slowly, as they are watched for endless loops, so they get smaller allowances.
OWN_ROUNDS, OWN_CELLS_SHUFFLED = 1000, 1000
RESHUFFLED = "No moves were left, so the board was reshuffled."
SETTLED = "The board had matches or gaps, so it was settled first."


class Position(NamedTuple):
    board: Board
    score: int
    move: Move | None = None
    notice: str = ""
    powers: Powers = NO_POWERS
    cascade: Cascade | None = None  # kept only with a student's functions, which may not answer alike twice


class Match3:
    """The Geometrician, on a new board or on one that you give.

    Play is endless, unless `max_moves` or a `target` score is set. `specials` turns special tiles on.
    `find_matches` and `fall` are functions of your own, for the game to run on.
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
        find_matches: Callable[[Board], Any] | None = None,
        fall: Callable[[Board], Any] | None = None,
    ) -> None:
        if rows is cols is kinds is seed is None:  # never with a seed: that must give everyone one game
            settings = current()
            rows, cols = settings.rows, settings.cols
        self._own: dict[str, Any] = {"find_matches": find_matches, "fall": fall}
        self._rules = rules_with(**self._own)
        self._seed = choose_seed(seed)
        self._by_bot, self._hints = False, 0  # the help that the player has had from the widget
        self._specials = instance_of(bool, specials, "specials=True")
        self._max_moves = None if max_moves is None else whole_number("max_moves", max_moves, 1)
        self._target = None if target is None else whole_number("target", target, 1)
        given = as_board(rows) if isinstance(rows, Board | list | tuple) else None
        if given and cols is not None:
            raise GeokitError("Give a board or a size, not both: gk.Match3(board) or gk.Match3(8, 8).")
        height, width = (
            given.shape if given else (USUAL_SIDE if side is None else side for side in (rows, cols))
        )
        height = whole_number("A game's rows", height, self._min_side, MAX_BOARD_SIDE)
        width = whole_number("A game's cols", width, self._min_side, MAX_BOARD_SIDE)
        fewest, usual = (kinds_on(given), kinds_on(given)) if given else (MIN_KINDS, 4)
        self._kinds = whole_number("kinds", usual if kinds is None else kinds, fewest, MAX_KINDS)
        self._history = [self._opening(given) if given else self._dealt(height, width)]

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
        """What the last swap set off, or None before the first."""
        last = self._history[-1]
        if last.move is None:
            return None
        return last.cascade or self._play(self._history[-2], last.move, self.moves)

    def swap(self, a: Cell, b: Cell) -> Cascade:
        """Swap two neighbours and settle the board, or raise IllegalMove and change nothing."""
        move = cell_within(self.board.shape, a), cell_within(self.board.shape, b)
        if self.status != "playing":
            raise IllegalMove(f"This game is {self.status}. Undo a move, or start a new one.")
        number = self.moves + 1
        result = self._play(self._history[-1], move, number)
        last = result.rounds[-1]
        powers = last.powers_after if isinstance(last, SpecialRound) else NO_POWERS
        kept = None if self._rules == USUAL else result
        position = Position(result.board, self.score + result.score, move, "", powers, kept)
        self._history.append(self._playable(position, number))
        return result

    def undo(self) -> None:
        """Take back the last swap. Making it again brings the same refills."""
        if not self.moves:
            raise IllegalMove("There is no move to undo. Make a swap first.")
        self._history.pop()

    def hint(self) -> Move | None:
        """A legal move that clears many cells at once."""
        board, find_matches = self.board, self._rules.find_matches
        weighed = islice(allowed(board, self._rules), HINTS_WEIGHED if len(board.cells) <= VAST else 1)
        return max(weighed, key=lambda move: len(find_matches(board.swapped(*move))), default=None)

    def _play(self, position: Position, move: Move, number: int) -> Cascade:
        return outcome(position, move, self._supply(number), self._rules, self._specials)

    def _supply(self, move_number: int) -> Supply:
        return random_tiles(self._kinds, stream(self._seed, "refill", move_number))

    def _dealt(self, rows: int, cols: int) -> Position:
        """A new deal has no runs, but a student's rules may find matches on it."""
        return self._opening(Board.random(rows, cols, self._kinds, self._seed))._replace(notice="")

    def _opening(self, board: Board) -> Position:
        new_tile, has_gaps = self._supply(0), EMPTY in map(min, board)
        full = refill(self._rules.fall(board), new_tile) if has_gaps else board
        still = cascade_under(self._rules, full, new_tile).board
        return self._playable(Position(board, 0) if still == board else Position(still, 0, None, SETTLED), 0)

    def _playable(self, position: Position, move_number: int) -> Position:
        if has_move(self._rules, position.board):
            return position
        rng = stream(self._seed, "shuffle", move_number)
        for _ in range(1 + OWN_CELLS_SHUFFLED // len(position.board.cells)):  # the usual rules need one
            shuffled = Board(reshuffle(position.board, self._kinds, rng))
            board = cascade_under(self._rules, shuffled, random_tiles(self._kinds, rng)).board
            if has_move(self._rules, board):
                return position._replace(board=board, notice=RESHUFFLED)
        raise GeokitError("Your find_matches found no match after any swap, so there is no move.")

    def __repr__(self) -> str:
        rows, cols = self.board.shape
        return f"<{type(self).__name__} {rows}×{cols}, move {self.moves}, score {self.score:,}>"


def outcome(position: Position, move: Move, new_tile: Supply, rules: Rules, has_specials: bool) -> Cascade:
    """The cascade after a swap, if the rules allow it."""
    (a, b), board = move, position.board
    if manhattan(a, b) != 1:
        raise IllegalMove(f"{a} and {b} are not neighbours. Swap with the cell above, below, left or right.")
    if EMPTY in (board[a], board[b]):
        raise IllegalMove("An empty cell cannot be swapped. Choose two tiles.")
    specials = Specials(swapped_powers(position.powers, move), move, rules) if has_specials else None
    cascade = cascade_under(rules, board.swapped(a, b), new_tile, specials)
    if not cascade.rounds:
        usual = "makes no run. Line up three or more of one kind."
        why = usual if rules.find_matches is USUAL.find_matches else "gives your find_matches no match."
        raise IllegalMove(f"Swapping {a} and {b} {why}")
    return cascade


def cascade_under(rules: Rules, board: Board, new_tile: Supply, specials: Specials | None = None) -> Cascade:
    # Only `settled` blames a student's functions for a cascade that runs away.
    run, most = (settle, MAX_ROUNDS) if rules == USUAL else (settled, OWN_ROUNDS)
    if specials:
        return specials.annotated(run(board, new_tile, specials.rules, most))
    return run(board, new_tile, rules, most)


def has_move(rules: Rules, board: Board) -> bool:
    return not is_dead(board) if rules.find_matches is USUAL.find_matches else any(allowed(board, rules))


def moves_in(game: Match3) -> list[Move]:
    """Every swap that the game allows. A colour bomb may be swapped with any neighbour."""
    if game._rules.find_matches is not USUAL.find_matches and len(game.board.cells) > VAST:
        raise GeokitError(
            f"On over {VAST:,} cells, it takes too long to ask your find_matches about every swap."
        )
    bombs = {cell for cell, power in game._history[-1].powers.items() if power == COLOUR_BOMB}
    free = [move for move in swaps(*game.board.shape) if bombs.intersection(move)] if bombs else []
    return list(dict.fromkeys([*allowed(game.board, game._rules), *free]))


def sure_value(game: Match3, move: Move) -> int:
    """A move's points if nothing dropped in, with all that special tiles add."""
    return outcome(game._history[-1], move, no_tiles, game._rules, game._specials).score
