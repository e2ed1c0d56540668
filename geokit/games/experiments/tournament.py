"""Bots play the same seeds, and are compared with honest error bars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, pi, sqrt, tan
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from geokit.core.api.bots import BOTS
from geokit.core.arguments import brief, cell_within, number_between, one_of, whole_number
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import name_of
from geokit.core.progress import progress
from geokit.core.seeds import MAX_SEED, choose_seed
from geokit.core.student_code import call_student
from geokit.games.match3.game import Match3
from geokit.match3.board import Board
from geokit.match3.bots import Bot
from geokit.match3.matching import Move

THINKING_SECONDS = 2.0
MOST = 1_000_000  # games, or moves in one

Bots = Sequence[str | Bot] | Mapping[str, str | Bot]


class Forfeit(NamedTuple):
    """A game that a bot could not finish, and the board that it failed on."""

    bot: str
    seed: int
    board: Board
    reason: str


class Standing(NamedTuple):
    bot: str
    mean: float  # points a game; a forfeit scores 0
    low: float  # the 95% confidence interval of the mean
    high: float
    forfeits: int


@dataclass(repr=False)
class Tournament:
    """As a cell's last value, it shows its table and its plot."""

    seed: int
    scores: dict[str, list[int]]
    forfeits: list[Forfeit]

    @property
    def table(self) -> list[Standing]:
        """Best first."""
        rows = [
            Standing(bot, *mean_and_interval(scores), sum(forfeit.bot == bot for forfeit in self.forfeits))
            for bot, scores in self.scores.items()
        ]
        return sorted(rows, key=lambda row: -row.mean)

    def __repr__(self) -> str:
        return "\n".join(
            f"{row.bot}: {row.mean:,.0f} (95% interval {row.low:,.0f} to {row.high:,.0f}), {row.forfeits} forfeited"
            for row in self.table
        )


def tournament(
    bots: Bots = ("random", "greedy", "lookahead"),
    games: int = 20,
    moves: int = 20,
    rows: int = 8,
    cols: int = 8,
    kinds: int = 4,
    seed: int | None = None,
    seconds: float = THINKING_SECONDS,
) -> Tournament:
    """Each bot plays the games with seeds `seed`, `seed + 1`, and so on.

    For each move it has `seconds`' worth of steps, so that a busy machine changes no result.
    """
    games, moves = whole_number("games", games, 1, MOST), whole_number("moves", moves, 1, MOST)
    seconds, players = number_between("seconds", seconds, 0.01, 3600), _by_name(bots)
    if rows is not None:  # Match3 would take a board here
        whole_number("rows", rows, 1)
    result = Tournament(choose_seed(seed), {name: [] for name in players}, [])
    for number in progress(range(games), "Games"):
        for name, bot in players.items():
            game = Match3(rows, cols, kinds, (result.seed + number) % (MAX_SEED + 1))
            try:
                for _ in range(moves):
                    game.swap(*ask(bot, game.board, seconds))
                result.scores[name].append(game.score)
            except GeokitError as error:
                result.forfeits.append(Forfeit(name, game.seed, game.board, str(error)))
                result.scores[name].append(0)
    return result


def as_bot(bot: str | Bot) -> Bot:
    return bot if callable(bot) else BOTS[one_of("bot", bot, BOTS)]


def ask(bot: Bot, board: Board, seconds: float = THINKING_SECONDS) -> Move:
    """A bot's move. Its board carries no seed, from which the refills could be worked out."""

    def read(answer: Any) -> Move:
        a, b = answer
        return cell_within(board.shape, a), cell_within(board.shape, b)

    wanted = "a move, such as ((2, 3), (2, 4))"
    move: Move = call_student(bot, Board(board), seconds=seconds, read=read, wanted=wanted)
    return move


def _by_name(bots: Bots) -> dict[str, Bot]:
    if isinstance(bots, str) or not isinstance(bots, Sequence | Mapping) or not bots:
        raise WrongType(f'bots must be a list, such as ["greedy", my_bot], not {brief(bots)}.')
    if isinstance(bots, Mapping):
        return {name if isinstance(name, str) else brief(name): as_bot(bot) for name, bot in bots.items()}
    named: dict[str, Bot] = {}
    for position, bot in enumerate(map(as_bot, bots), 1):
        named[f"{name_of(bot)} ({position})" if name_of(bot) in named else name_of(bot)] = bot
    return named


def mean_and_interval(scores: Sequence[float]) -> tuple[float, float, float]:
    """The mean, and its 95% confidence interval by Student's t."""
    mean, count = fmean(scores), len(scores)
    margin = t_critical(count - 1) * stdev(scores) / sqrt(count) if count > 1 else inf
    return mean, mean - margin, mean + margin


def t_critical(freedom: int) -> float:
    """The t within which 95% of Student's distribution lies.

    With t = √freedom × tan(angle), its density is cos(angle) to the power freedom - 1, which is summed in thin strips.
    """
    edges = np.linspace(0, pi / 2, 100_000)
    areas = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return sqrt(freedom) * tan(np.interp(0.95 * areas[-1], areas, edges[1:]))
