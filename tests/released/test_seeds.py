"""Handouts depend on these. A change that alters one is a break, however harmless it looks."""

import json
import random
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

import geokit as gk
from geokit.classroom.worksheet import variant
from geokit.core.api.generate import GENERATORS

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


def rounds(game):
    """All that the rounds of some hinted moves tell."""
    return [
        [
            r.runs,
            sorted(r.cleared),
            sorted(r.falls.items()),
            list(r.new_tiles.items()),
            r.points,
            r.after.to_text(),
            *sorted((game.specials or {}).items()),
        ]
        for _ in range(25)
        for r in game.swap(*game.hint()).rounds
    ]


def walked(game):
    seen = []
    while game.lives and len(seen) < 150:
        here, to = game.hint()[:2]
        game.move(WAYS[to[0] - here[0], to[1] - here[1]])
        seen.append([game.player, game.level, game.score, game.lives, [e.plan for e in game.enemies]])
    return seen


def routes(seed):
    maze = gk.generate(9, 12, seed=seed, loops=0.2, terrain=0.3)
    found = [gk.solve(maze, algorithm=name) for name in SOLVERS]
    tours = [gk.tour(maze, targets=maze.cells[5::20], method=method) for method in ("exact", "greedy")]
    # The first releases gave the size of the maze as a tour's work, which was wrong.
    found += [replace(tour, expanded=len(maze.cells)) for tour in tours]
    maze.diagonal = True
    found += [gk.solve(maze, heuristic=name) for name in HEURISTICS]
    return [[route.path, round(route.cost, 6) if route.path else None, route.expanded] for route in found]


WAYS = {(-1, 0): "up", (0, 1): "right", (1, 0): "down", (0, -1): "left"}
SOLVERS = "bfs dfs dijkstra astar greedy bidirectional wall_follower tremaux dead_end_filling".split()  # noqa: SIM905
HEURISTICS = ["manhattan", "octile", "euclidean", "chebyshev", "zero"]
MASKED = "backtracker prim kruskal wilson aldous_broder hunt_and_kill growing_tree tunneler caves".split()  # noqa: SIM905
MASK = [[int(row > 5 or not 3 < col < 7) for col in range(11)] for row in range(9)]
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
    "rounds": lambda seed: [rounds(gk.Match3(6, 7, 4, seed, specials=on)) for on in (False, True)],
    "given board": lambda seed: rounds(gk.Match3(gk.Board.from_text("A.B./AAAC/.B.C/CB.A"), seed=seed)),
    "bots": lambda seed: gk.tournament(gk.bots.__all__, 2, 3, 5, 5, seed=seed).scores,
    "answers": lambda seed: [gk.Puzzle.random(goal=goal, seed=seed).solve() for goal in ("clear", "score")],
    "reshuffles": lambda seed: gk.simulate(9, 9, seed, 3, 4, 7).scores.tolist(),
    "masks": lambda seed: [
        gk.generate(9, 11, name, seed, 0.1, mask=MASK).to_array().tolist() for name in MASKED
    ],
    "rules": lambda seed: [
        gk.generate(6, 7, "growing_tree", seed, rule=rule).to_array().tolist()
        for rule in ("mixed", "newest", "oldest", "random")
    ],
    "thin": lambda seed: [
        gk.generate(*shape, name, seed).to_array().tolist()
        for name in GENERATORS
        for shape in ((1, 1), (1, 5), (5, 1))
    ],
    "grids": lambda seed: [
        sorted(gk.generate(7, 9, name, seed, 0.1, 0.2, grid=grid).to_networkx().edges(data="weight"))
        for grid in ("hex", "rings")
        for name in [*MASKED[:-2], "binary_tree"]
    ],
    "routes": routes,
    "walks": lambda seed: [
        walked(gk.MazeGame(seed=seed, algorithm=name, level=3)) for name in ("tunneler", "prim")
    ],
    "worksheet": lambda seed: [
        [sheet.to_solve.to_array().tolist(), sheet.to_number.start, sheet.to_predict.board.to_text()]
        for sheet in (variant(seed, 1), variant(seed, 2))
    ],
}


def digests(name):
    return [sha256(json.dumps(RECIPES[name](seed)).encode()).hexdigest()[:12] for seed in (0, 1, 2024)]


@pytest.mark.parametrize("name", RECIPES)
def test_a_seed_always_gives_the_same(name):
    state = random.getstate()
    assert digests(name) == json.loads(GOLDEN.read_text())[name]
    assert random.getstate() == state
