"""How the match-3 levels were chosen: how much of a score is luck, and who wins each level."""

from functools import partial

import numpy as np

import geokit as gk
from geokit.games.match3.ladder import LEVELS

DEALS = 200


def careless(game):
    return gk.bots.random(game.board)


def careful(game):
    """Sees a match and the one round that it sets off, as a person can. Of equals, takes the lowest."""

    def seen(move):
        sure = game._sure_outcome(move)
        return sum(played.points for played in sure.rounds[:2]), move

    return max(gk.legal_moves(game.board), key=seen)


def play(player, seed, **options):
    """The finished game, and the points in it that could be foreseen."""
    game, foreseen = gk.Match3(seed=seed, **options), 0
    while game.status == "playing":
        move = player(game)
        foreseen += min(game._sure_outcome(move).score, game.swap(*move).score)
    return game, foreseen


def main():
    for kinds in 4, 5, 6:
        games = list(map(partial(play, careful, kinds=kinds, max_moves=15), range(DEALS)))
        luck = 1 - sum(foreseen for _, foreseen in games) / sum(game.score for game, _ in games)
        print(
            f"  {kinds} kinds: {luck:.0%} of careful play's points come from refills that it cannot foresee"
        )
    for title, level in LEVELS.items():
        low, high = (
            np.mean([play(player, seed, **level._asdict())[0].status == "won" for seed in range(DEALS)])
            for player in (careless, careful)
        )
        print(f"  {title}, {level[:4]}: careless play wins {low:.0%}, careful play {high:.0%}")
