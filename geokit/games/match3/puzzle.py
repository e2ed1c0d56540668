"""Puzzles: nothing drops in, so every move can be planned."""

from __future__ import annotations

from collections import Counter
from random import Random

from geokit.core.api.boards import as_board
from geokit.core.arguments import Shape, one_of, whole_number
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_KINDS, MIN_KINDS
from geokit.core.progress import progress
from geokit.core.seeds import choose_seed, stream
from geokit.games.match3.game import Match3
from geokit.games.match3.rules import Position
from geokit.match3.board import Board
from geokit.match3.bots import sure_outcome
from geokit.match3.deal import deal
from geokit.match3.gravity import Supply, fall, no_tiles
from geokit.match3.matching import EMPTY, Move, find_matches, is_dead, legal_moves, transpose
from geokit.match3.rounds import POINTS_PER_CELL, tiles_of

MAX_PUZZLE_SIDE, MAX_PUZZLE_MOVES = 10, 6
MAX_BOARDS = 50_000
TRIES = 300


class Puzzle(Match3):
    """Clear the board, or reach the `target` score, in at most `max_moves` swaps."""

    _min_side = 1

    def __init__(self, board: Board, max_moves: int, target: int | None = None, *, seed: int = 0) -> None:
        board = as_board(board)
        whole_number("A puzzle's longer side", max(board.shape), 1, 2 * MAX_PUZZLE_SIDE)
        if matches := find_matches(board):
            raise GeokitError(
                f"A puzzle starts still, but this board has a match at {min(matches)}. Change it."
            )
        if fall(board) != board:
            raise GeokitError("A puzzle starts still, but a tile hangs over a gap. Use gk.fall(board).")
        super().__init__(board, seed=seed, max_moves=whole_number("max_moves", max_moves, 1), target=target)

    @classmethod
    def random(
        cls,
        rows: int = 6,
        cols: int = 6,
        kinds: int = 4,
        max_moves: int = 3,
        goal: str = "clear",
        seed: int | None = None,
    ) -> Puzzle:
        """A puzzle whose shortest answer takes just `max_moves`. The goal is "clear" or "score"."""
        shape = whole_number("rows", rows, 3, MAX_PUZZLE_SIDE), whole_number("cols", cols, 3, MAX_PUZZLE_SIDE)
        kinds, seed = whole_number("kinds", kinds, MIN_KINDS, MAX_KINDS), choose_seed(seed)
        max_moves = whole_number("max_moves", max_moves, 1, MAX_PUZZLE_MOVES)
        propose = propose_clearing if one_of("goal", goal, ("clear", "score")) == "clear" else propose_scoring
        rng = stream(seed, "puzzle")
        for _ in progress(range(TRIES), "Trying puzzles"):
            board, target = propose(shape, kinds, max_moves, rng)
            puzzle = cls(board, max_moves, target, seed=seed)
            if len(puzzle.solve() or ()) == max_moves:
                return puzzle
        raise GeokitError(
            f"Found no {rows}×{cols} puzzle of {max_moves} moves. Use a larger board or fewer moves."
        )

    @property
    def _goal(self) -> int:
        """The score that wins. To clear the board is to score for every tile."""
        return self.target or POINTS_PER_CELL * len(tiles_of(self._history[0].board))

    @property
    def status(self) -> str:
        """One of "playing", "won" and "lost"."""
        if self.score >= self._goal:
            return "won"
        return "lost" if self.moves == self.max_moves or is_dead(self.board) else "playing"

    def solve(self) -> list[Move] | None:
        """The fewest moves that win from here, or None if the moves left cannot."""
        if self.status != "playing":
            return [] if self.status == "won" else None
        # Breadth-first search, with boards in place of cells. A board fixes its score: ten for each tile gone.
        queue, seen, goal = [(self.board, self.score, list[Move]())], {self.board}, self._goal
        for board, score, moves in progress(iter(queue), "Boards"):  # it grows as the loop runs
            is_last_move = self.moves + len(moves) + 1 == self.max_moves
            for move in legal_moves(board):
                outcome = sure_outcome(board, move)
                after, total = outcome.board, score + outcome.score
                if total >= goal:
                    return [*moves, move]
                if not is_last_move and after not in seen and (self.target or not has_leftovers(after)):
                    queue.append((after, total, [*moves, move]))
                seen.add(after)
            if len(seen) > MAX_BOARDS:
                raise GeokitError(
                    f"This puzzle leads to over {MAX_BOARDS:,} boards. Use fewer moves or tiles."
                )
        return None

    def hint(self) -> Move | None:
        """The first move of a shortest answer, or None if there is none from here."""
        moves = self.solve()
        return moves[0] if moves else None

    def _supply(self, move_number: int) -> Supply:
        return no_tiles

    def _playable(self, position: Position, move_number: int) -> Position:
        return position


def has_leftovers(board: Board) -> bool:
    """One or two of a kind can never be cleared."""
    return any(count < 3 for count in Counter(tiles_of(board).values()).values())


def propose_clearing(shape: Shape, kinds: int, moves: int, rng: Random) -> tuple[Board, None]:
    """Play backwards from an empty board: push in some runs, then hide them with a swap."""
    board = Board([[EMPTY] * shape[1]] * shape[0])
    for _ in range(moves):
        for attempt in range(200):
            grown = push_run(board, kinds, rng)
            grown = push_run(grown, kinds, rng) if attempt < 120 and rng.random() < 0.8 else grown
            row, col = rng.choice(sorted(find_matches(grown)) or [(0, 0)])
            other = rng.choice([(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)])
            if other in grown.cells and EMPTY not in (grown[row, col], grown[other]):
                hidden = grown.swapped((row, col), other)
                if not find_matches(hidden) and sure_outcome(hidden, ((row, col), other)).board == board:
                    board = hidden
                    break
    return board, None


def push_run(board: Board, kinds: int, rng: Random) -> Board:
    """Wedge a run in at random, lifting what is above it. If it does not fit, the board is unchanged."""
    rows, cols = board.shape
    stacks = [[kind for kind in reversed(column) if kind != EMPTY] for column in transpose(board)]
    tile, length = rng.choice(range(1, kinds + 1)), rng.choice((3, 3, 3, 4))
    width, height = (min(length, cols), 1) if rng.random() < 0.6 else (1, length)
    left = rng.choice(range(cols - width + 1))
    level = rng.choice(range(1 + min(map(len, stacks[left : left + width]))))
    for col in range(left, left + width):
        stacks[col][level:level] = [tile] * height
    if max(map(len, stacks)) > rows:
        return board
    return Board(transpose([EMPTY] * (rows - len(stack)) + stack[::-1] for stack in stacks))


def propose_scoring(shape: Shape, kinds: int, moves: int, rng: Random) -> tuple[Board, int]:
    """A full board, and the best score that a narrow search of it can find."""
    board = Board(deal(shape, kinds, rng))
    beam = {board: 0}
    for _ in range(moves):
        reached = Counter[Board]()
        for here, score in beam.items():
            for move in legal_moves(here):
                outcome = sure_outcome(here, move)
                reached[outcome.board] = score + outcome.score
        beam = dict(reached.most_common(8)) or beam
    return board, max(beam.values())
