"""How well a win went."""

from typing import NamedTuple

from geokit.core.api.tour import tour
from geokit.core.arguments import counted
from geokit.games.match3.game import Match3
from geokit.games.match3.puzzle import Puzzle
from geokit.games.maze.level import Level

IN_WORDS = {1: "One star.", 2: "Two stars.", 3: "Three stars."}


class Rating(NamedTuple):
    stars: int
    advice: str  # how to get three stars, if this win did not

    def __str__(self) -> str:
        return f"{IN_WORDS[self.stars]} {self.advice}".strip()


def rate_match3(game: Match3) -> Rating:
    """By the moves to spare: a third of them for three stars, and a sixth for two.

    A puzzle has no move to spare, and nor has a game that lacks a target or a limit. There, a hint costs a star.
    """
    if game.target and (limit := game.max_moves) and not isinstance(game, Puzzle):
        return rate_moves(game.moves, for_three=limit - limit // 3, for_two=limit - limit // 6)
    return Rating(max(3 - game._hints, 1), "For three, win with no hint." if game._hints else "")


def rate_maze(level: Level, moves: int) -> Rating:
    """Against the walk that always goes to the nearest crystal, with room to fetch coins and dodge enemies."""
    steps = len(tour(level.maze._plain(), targets=sorted(level.crystals), method="greedy").path) - 1
    return rate_moves(moves, for_three=steps * 3 // 2, for_two=steps * 5 // 2)


def rate_moves(moves: int, for_three: int, for_two: int) -> Rating:
    if moves <= for_three:
        return Rating(3, "")
    return Rating(2 if moves <= for_two else 1, f"For three, win within {counted(for_three, 'move')}.")
