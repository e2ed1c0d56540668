"""One sitting at a game: new games that Undo can take back, and the best scores."""

from copy import copy
from typing import Any, Generic, TypeVar

from geokit.core.seeds import choose_seed
from geokit.games.match3.ladder import ENDLESS, level_of
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import Match3, history_of
from geokit.games.maze.rules import MazeGame, resumed, setup_of, state_of

Game = TypeVar("Game", Match3, MazeGame)
MOST_EARLIER = 20


class Session(Generic[Game]):
    """`game` is always the same object, so that the variable that holds it never goes stale."""

    def __init__(self, game: Game) -> None:
        self.game: Game = game
        self.by_bot = False  # a game in which a bot has moved sets no best score
        self.earlier: list[tuple[Game, bool]] = []
        self.best: dict[str, int] = {}

    def replace(self, other: Game, by_bot: bool = False) -> None:
        if has_begun(self.game) or not self.earlier:
            self.earlier.append((copy(self.game), self.by_bot))
            del self.earlier[:-MOST_EARLIER]
        self._become(other, by_bot)

    def bring_back(self) -> None:
        """Go back to the game before this one. If this one has begun, it can be brought back in its turn."""
        other = self.earlier.pop()
        if has_begun(self.game):
            self.earlier.append((copy(self.game), self.by_bot))
        self._become(*other)

    def note_score(self) -> None:
        if not self.by_bot and self.game.score > self.best_score:
            self.best = self.best | {contest_of(self.game): self.game.score}

    @property
    def best_score(self) -> int:
        return self.best.get(contest_of(self.game), 0)

    def _become(self, other: Game, by_bot: bool) -> None:
        if isinstance(other, Puzzle) != isinstance(self.game, Puzzle):
            self.game.__class__ = other.__class__
        vars(self.game).update(vars(other))
        self.by_bot = by_bot


def has_begun(game: Match3 | MazeGame) -> bool:
    return bool(game.moves if isinstance(game, Match3) else game.score or state_of(game).turn)


def position_of(game: Match3 | MazeGame) -> object:
    """An object that is replaced whenever the game changes."""
    return history_of(game)[-1] if isinstance(game, Match3) else state_of(game)


def contest_of(game: Match3 | MazeGame) -> str:
    """Scores are compared only between games of one name."""
    if isinstance(game, MazeGame):
        return "maze"
    if level := level_of(game):
        return f"level {level}"
    rules = *game.board.shape, game.kinds, game.max_moves, game.target, game.specials is not None
    return "{} by {}, {} kinds, moves {}, target {}, specials {}".format(*rules)


def new_deal(game: Match3, **changes: Any) -> Match3:
    """A game under the same rules, but for the changes. For a puzzle, the same one again."""
    if isinstance(game, Puzzle):
        return Puzzle(history_of(game)[0].board, game.max_moves or 1, game.target, seed=game.seed)
    same: dict[str, Any] = dict(zip(("rows", "cols"), game.board.shape, strict=True), kinds=game.kinds)
    same |= {"specials": game._specials, "max_moves": game.max_moves, "target": game.target, **game._own}
    leaves_level = changes and level_of(game)  # its target was chosen for its own size and kinds
    same |= ENDLESS if leaves_level else {}
    return Match3(**same | changes)


def new_run(game: MazeGame, same_mazes: bool) -> MazeGame:
    """The game from its first level, with the same mazes or with others."""
    setup = setup_of(game)
    if not same_mazes:
        side = max(max(setup.maze.shape) - 2 * (setup.first_level - 1), 1) if setup.maze else setup.first_side
        setup = setup._replace(maze=None, seed=choose_seed(None), first_side=side)
    return resumed(setup, setup.first_level, lambda opening: opening)
