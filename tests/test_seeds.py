"""Handouts depend on these. A change that alters one is a break, however harmless it looks."""

import json
import random
from hashlib import sha256
from pathlib import Path

import pytest

import geokit as gk
from geokit.maze.generate import GENERATORS

GOLDEN = Path(__file__).parent / "samples/seeds.json"


def played(game):
    return [game.swap(*gk.legal_moves(game.board)[0]).board.to_text() for _ in range(30)]


def level(game):
    return (
        game.maze.to_array().tolist(),
        game.player,
        sorted(game.crystals),
        sorted(game.coins),
        [e.plan for e in game.enemies],
    )


RECIPES = {
    **{
        name: lambda seed, name=name: gk.generate(9, 12, name, seed).to_array().tolist()
        for name in GENERATORS
    },
    "options": lambda seed: gk.generate(9, 12, seed=seed, loops=0.2, terrain=0.3).to_array().tolist(),
    "board": lambda seed: gk.Board.random(seed=seed).to_text(),
    "cascade": lambda seed: gk.cascade(gk.Board.from_text("AAA/ABC/ACB"), seed).board.to_text(),
    "match3": lambda seed: played(gk.Match3(4, 4, 6, seed)),
    "specials": lambda seed: played(gk.Match3(seed=seed, specials=True)),
    "puzzle": lambda seed: [
        gk.Puzzle.random(goal=goal, seed=seed).board.to_text() for goal in ("clear", "score")
    ],
    "simulate": lambda seed: [gk.simulate(70, 5, seed, kinds=kinds).scores.tolist() for kinds in (4, 5)],
    "levels": lambda seed: [level(gk.MazeGame(seed=seed, level=number)) for number in (1, 4)],
}


def digests(name):
    return [sha256(json.dumps(RECIPES[name](seed)).encode()).hexdigest()[:12] for seed in (0, 1, 2024)]


@pytest.mark.parametrize("name", RECIPES)
def test_a_seed_always_gives_the_same(name):
    state = random.getstate()
    assert digests(name) == json.loads(GOLDEN.read_text())[name]
    assert random.getstate() == state
