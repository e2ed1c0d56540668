from itertools import product

import networkx as nx
import pytest

import geokit as gk
from geokit.core.api.generate import GENERATORS
from geokit.games.maze.rules import DIRECTIONS
from tests.maze.test_solvers import LEVEL
from tests.oracles import graph_of

NAMES = {step: name for name, step in DIRECTIONS.items()}


def step_to(game, cell):
    assert game.move(NAMES[cell[0] - game.player[0], cell[1] - game.player[1]])


def steps_from(graph, cells):
    return {cell: steps for steps, layer in enumerate(nx.bfs_layers(graph, list(cells))) for cell in layer}


def careful_step(game, graph):
    """Head for a crystal through cells that it reaches before any enemy can; with none, flee."""
    threat = steps_from(graph, {enemy.cell for enemy in game.enemies})
    asleep = max(game._state.frozen - 1, 0)
    paths, frontier = {game.player: [game.player]}, [game.player]
    for cell in frontier:
        if cell in game.crystals:
            return paths[cell][1]
        for near in graph[cell]:
            moves = len(paths[cell])
            if near not in paths and (moves <= asleep or threat[near] > (moves - asleep + 1) // 2):
                paths[near] = [*paths[cell], near]
                frontier.append(near)
    goal_distance = steps_from(graph, game.crystals)
    refuge = max(paths, key=lambda cell: (min(threat[cell], 3), -goal_distance[cell]))
    return paths[refuge][min(1, len(paths[refuge]) - 1)]


@pytest.mark.parametrize("algorithm", GENERATORS)
def test_levels_grow_and_everything_can_be_reached(algorithm):
    game = gk.MazeGame(seed=1, algorithm=algorithm, enemies=False)
    for level in 1, 2:
        shape = game.maze.shape
        assert game.level == level and game.crystals and game.coins and not game.enemies
        assert game.crystals | game.coins <= nx.descendants(graph_of(game.maze), game.player)
        while game.level == level:
            for cell in game.hint()[1:]:
                step_to(game, cell)
        assert game.maze.shape > shape


def test_walls_coins_and_crystals():
    game = gk.MazeGame(gk.Maze.from_text("S....G..G/#########"), seed=1)
    assert not game.move("down") and not game.move("left") and game.player == (0, 0)
    coins = len(game.coins)
    assert game.crystals == {(0, 5), (0, 8)} and coins == 2
    for _ in range(8):
        game.move("right")
    assert (game.level, game.score) == (2, 2 * 50 + coins * 10)


def test_the_hand_written_level_takes_26_moves():
    maze = gk.Maze.from_text(LEVEL)
    maze.goal = (7, 4)
    game = gk.MazeGame(maze)
    for _ in range(26):
        assert game.level == 1
        step_to(game, game.hint()[1])
    assert game.level == 2


def test_an_unreachable_crystal_is_reported():
    game = gk.MazeGame(gk.Maze.from_text("S.G#G"))
    assert game.crystals == {(0, 2)} and "(0, 4)" in game.notice


@pytest.mark.parametrize("seed", range(6))
def test_levels_with_enemies_have_loops_and_a_safe_start(seed):
    game = gk.MazeGame(seed=seed, level=4)
    graph = graph_of(game.maze)
    assert [enemy.name for enemy in game.enemies] == ["wanderer", "chaser", "ambusher"] and nx.cycle_basis(
        graph
    )
    assert all(nx.shortest_path_length(graph, game.player, enemy.cell) >= 8 for enemy in game.enemies)
    assert all(nx.is_path(graph, enemy.plan) for enemy in game.enemies)
    chaser = game.enemies[1]
    assert len(chaser.plan) - 1 == nx.shortest_path_length(graph, chaser.cell, game.player)


@pytest.mark.slow
def test_a_scripted_bot_wins_generated_levels():
    won = 0
    for level, seed in product([2, 3, 4, 6], range(3)):
        game = gk.MazeGame(seed=seed, level=level)
        graph = graph_of(game.maze)
        for _ in range(700):
            if game.level == level and game.lives:
                step_to(game, careful_step(game, graph))
        won += game.level > level
    assert won >= 11  # of 12; the bot is simple, and can walk into a pincer


def test_lives_game_over_and_restart():
    game = gk.MazeGame(gk.Maze.from_text("S...........G"), seed=1, enemies=["chaser"])
    lives = []
    while game.lives:
        game.move("wait")
        lives.append(game.lives)
    assert sorted(set(lives)) == [0, 1, 2, 3] and "Game over" in game.notice
    with pytest.raises(gk.IllegalMove, match="restart"):
        game.move("right")
    game.restart()
    assert (game.lives, game.score, game.player) == (3, 0, (0, 0))


def test_a_students_brain_drives_an_enemy_and_its_faults_change_nothing():
    answers = {"now": lambda here: (here[0], here[1] - 1)}
    game = gk.MazeGame(
        gk.Maze.from_text("S...........G"), enemies=[lambda maze, here, player: answers["now"](here)]
    )
    home = game.enemies[0].cell
    game.move("wait"), game.move("wait")
    assert game.enemies[0].cell == (0, home[1] - 1)
    for answer, message in (
        (lambda here: (0, 0), "can only reach"),
        (lambda here: "north", "should return a path"),
    ):
        answers["now"] = answer
        with pytest.raises(gk.GeokitError, match=message):
            game.move("right")
        assert game.player == (0, 0)
