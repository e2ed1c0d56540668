"""The games that one widget has shown: those that Undo can bring back, and the best results."""

from collections import Counter, deque
from copy import copy
from typing import Generic, TypeVar

from geokit.games.match3.game import Match3
from geokit.games.match3.ladder import LEVELS, PUZZLES, title_of
from geokit.games.match3.puzzle import Puzzle
from geokit.games.maze.game import MazeGame
from geokit.games.stars import rate_match3

Game = TypeVar("Game", Match3, MazeGame)
MOST_EARLIER = 20


class Session(Generic[Game]):
    """`game` is always the same object, so that the variable that holds it never goes stale."""

    def __init__(self, game: Game) -> None:
        self.game: Game = game
        self.earlier: deque[Game] = deque(maxlen=MOST_EARLIER)
        self.best = Counter[str]()  # such as {"level 1": 640, "level 1 stars": 2}

    def replace(self, other: Game) -> None:
        if has_begun(self.game) or not self.earlier:
            self.earlier.append(copy(self.game))
        self._become(other)

    def bring_back(self) -> None:
        """Go back to the game before this one. If this one has begun, it comes round again after the oldest."""
        other = self.earlier.pop()
        if has_begun(self.game):
            self.earlier.appendleft(copy(self.game))
        self._become(other)

    def note_result(self) -> None:
        """A game in which a bot has moved sets no best."""
        game, contest = self.game, contest_of(self.game)
        if not game._by_bot:
            self.best |= Counter({contest: game.score})  # the union of counters keeps the higher counts
            if isinstance(game, Match3) and game.status == "won":
                self.best |= Counter({f"{contest} stars": rate_match3(game).stars})

    @property
    def best_score(self) -> int:
        return self.best[contest_of(self.game)]

    def _become(self, other: Game) -> None:
        if isinstance(other, Puzzle) != isinstance(self.game, Puzzle):
            self.game.__class__ = other.__class__
        vars(self.game).update(vars(other))


def has_begun(game: Game) -> bool:
    return bool(game.moves if isinstance(game, Match3) else game.score or game._state.turn)


def contest_of(game: Game) -> str:
    """Results are compared only between games of one name. Kept files hold these names."""
    if isinstance(game, MazeGame):
        return "maze"
    if (title := title_of(game)) in LEVELS | PUZZLES:
        return title.lower()
    name = "{rows} by {cols}, {kinds} kinds, moves {max_moves}, target {target}, specials {specials}"
    return name.format_map(game._terms._asdict())
