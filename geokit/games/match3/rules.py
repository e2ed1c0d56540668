"""The rules of play: swapping, scoring, undoing."""

from itertools import islice
from typing import NamedTuple

from geokit.core.api.boards import settled
from geokit.core.arguments import Cell, cell_within
from geokit.core.errors import GeokitError, IllegalMove
from geokit.core.seeds import stream
from geokit.games.match3.specials import (
    COLOUR_BOMB,
    NO_POWERS,
    Powers,
    SpecialRound,
    Specials,
    swapped_powers,
)
from geokit.match3.board import Board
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


class Terms(NamedTuple):
    """What sets one kind of game apart from another. The names are those of `gk.Match3`'s arguments."""

    kinds: int
    max_moves: int | None
    target: int | None
    specials: bool = False
    rows: int = USUAL_SIDE
    cols: int = USUAL_SIDE


class Position(NamedTuple):
    board: Board
    score: int = 0
    move: Move | None = None
    notice: str = ""
    powers: Powers = NO_POWERS
    cascade: Cascade | None = None  # kept only with a student's functions, which may not answer alike twice


class Match3Rules:
    """A game on a given board, or else on a new deal. `gk.Match3` checks the arguments."""

    def __init__(self, terms: Terms, seed: int, rules: Rules, given: Board | None) -> None:
        self._terms, self._seed, self._rules = terms, seed, rules
        self._by_bot, self._hints = False, 0  # the help that the player has had from the widget
        opening = self._opening(given or Board.random(terms.rows, terms.cols, terms.kinds, seed))
        # A student's rules may find matches on a new deal, but nobody saw that board.
        self._history = [opening if given else opening._replace(notice="")]

    @property
    def _state(self) -> Position:
        return self._history[-1]

    @property
    def board(self) -> Board:
        return self._state.board

    @property
    def score(self) -> int:
        return self._state.score

    @property
    def moves(self) -> int:
        """How many swaps have been made."""
        return len(self._history) - 1

    @property
    def kinds(self) -> int:
        return self._terms.kinds

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def max_moves(self) -> int | None:
        return self._terms.max_moves

    @property
    def target(self) -> int | None:
        return self._terms.target

    @property
    def specials(self) -> dict[Cell, str] | None:
        """Where the special tiles are, and what each is; None if they are turned off."""
        return dict(self._state.powers) if self._terms.specials else None

    @property
    def notice(self) -> str:
        """What the game did by itself to reach this board, such as a reshuffle; else ""."""
        return self._state.notice

    @property
    def status(self) -> str:
        """One of "playing", "won" and "lost". With no target, to use every move is to win."""
        if self.target and self.score >= self.target:
            return "won"
        if self.moves == self.max_moves:
            return "lost" if self.target else "won"
        return "playing"

    @property
    def last_cascade(self) -> Cascade | None:
        """What the last swap set off, or None before the first."""
        if move := self._state.move:
            return self._state.cascade or self._outcome(self._history[-2], move, self._supply(self.moves))
        return None

    def swap(self, a: Cell, b: Cell) -> Cascade:
        """Swap two neighbours and settle the board, or raise IllegalMove and change nothing."""
        move = cell_within(self.board.shape, a), cell_within(self.board.shape, b)
        if self.status != "playing":
            raise IllegalMove(f"This game is {self.status}. Undo a move, or start a new one.")
        number = self.moves + 1
        result = self._outcome(self._state, move, self._supply(number))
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
        board, rules = self.board, self._rules
        weighed = islice(allowed(board, rules), HINTS_WEIGHED if len(board.cells) <= VAST else 1)
        return max(weighed, key=lambda move: len(rules.find_matches(board.swapped(*move))), default=None)

    @property
    def _has_own_matching(self) -> bool:
        return self._rules.find_matches is not USUAL.find_matches

    def _legal_moves(self) -> list[Move]:
        """A colour bomb may be swapped with any neighbour."""
        if self._has_own_matching and len(self.board.cells) > VAST:
            raise GeokitError(
                f"On over {VAST:,} cells, it takes too long to ask your find_matches about every swap."
            )
        bombs = {cell for cell, power in self._state.powers.items() if power == COLOUR_BOMB}
        free = filter(bombs.intersection, swaps(*self.board.shape)) if bombs else ()
        return list(dict.fromkeys([*allowed(self.board, self._rules), *free]))

    def _sure_outcome(self, move: Move) -> Cascade:
        """The cascade if nothing dropped in, with all that special tiles add."""
        return self._outcome(self._state, move, no_tiles)

    def _outcome(self, position: Position, move: Move, new_tile: Supply) -> Cascade:
        """The cascade after a swap, if the rules allow it."""
        (a, b), board = move, position.board
        if manhattan(a, b) != 1:
            raise IllegalMove(
                f"{a} and {b} are not neighbours. Swap with the cell above, below, left or right."
            )
        if EMPTY in (board[a], board[b]):
            raise IllegalMove("An empty cell cannot be swapped. Choose two tiles.")
        specials = None
        if self._terms.specials:
            specials = Specials(swapped_powers(position.powers, move), move, self._rules)
        cascade = cascade_under(self._rules, board.swapped(a, b), new_tile, specials)
        if cascade.rounds:
            return cascade
        usual = "makes no run. Line up three or more of one kind."
        why = "gives your find_matches no match." if self._has_own_matching else usual
        raise IllegalMove(f"Swapping {a} and {b} {why}")

    def _supply(self, move_number: int) -> Supply:
        return random_tiles(self.kinds, stream(self.seed, "refill", move_number))

    def _opening(self, board: Board) -> Position:
        new_tile, has_gaps = self._supply(0), EMPTY in map(min, board)
        full = refill(self._rules.fall(board), new_tile) if has_gaps else board
        still = cascade_under(self._rules, full, new_tile).board
        return self._playable(Position(still, notice="" if still == board else SETTLED), 0)

    def _playable(self, position: Position, move_number: int) -> Position:
        if self._has_move(position.board):
            return position
        rng = stream(self.seed, "shuffle", move_number)
        for _ in range(1 + OWN_CELLS_SHUFFLED // len(position.board.cells)):  # the usual rules need one
            shuffled = Board(reshuffle(position.board, self.kinds, rng))
            board = cascade_under(self._rules, shuffled, random_tiles(self.kinds, rng)).board
            if self._has_move(board):
                return position._replace(board=board, notice=RESHUFFLED)
        raise GeokitError("Your find_matches found no match after any swap, so there is no move.")

    def _has_move(self, board: Board) -> bool:
        return any(allowed(board, self._rules)) if self._has_own_matching else not is_dead(board)

    def __repr__(self) -> str:
        rows, cols = self.board.shape
        return f"<{type(self).__name__} {rows}×{cols}, move {self.moves}, score {self.score:,}>"


def cascade_under(rules: Rules, board: Board, new_tile: Supply, specials: Specials | None = None) -> Cascade:
    # Only `settled` blames a student's functions for a cascade that runs away.
    run, most = (settle, MAX_ROUNDS) if rules == USUAL else (settled, OWN_ROUNDS)
    if specials:
        return specials.annotated(run(board, new_tile, specials.rules, most))
    return run(board, new_tile, rules, most)
