"""A race reports what happened."""

from io import BytesIO
from math import inf

import numpy as np
import pytest
from PIL import Image

import geokit as gk
from geokit.canvas.theme import LIGHT, rgb
from geokit.player.frames import RaceFrames, RunFrames
from tests.player import styles

MAZE = gk.generate(8, 8, seed=1, loops=0.3, terrain=0.4)


def last_frame(race):
    frames = RaceFrames(race._lanes, LIGHT)
    return frames.at(frames.stops[-1])


def crashes(maze, start, goal):
    return maze.neighbors(start)[9]


def spins(maze, start, goal):
    while True:
        maze.neighbors(start)


def cheats(maze, start, goal):
    return [start, goal]


def test_the_table_agrees_with_solve():
    *table, mine = gk.race("bfs", "dijkstra", "astar", styles.textbook, maze=MAZE).table
    routes = [gk.solve(MAZE, algorithm=row["name"]) for row in table]
    assert [(row["cost"], row["expanded"]) for row in table] == [
        (each.cost, each.expanded) for each in routes
    ]
    assert mine == table[0] | {"name": "textbook"}


def test_a_stopped_or_crashed_run_has_not_finished():
    race = gk.race(crashes, spins, "bfs", MAZE, max_steps=5000)
    frame = last_frame(race)
    assert [row["cost"] for row in race.table] == [None, None, gk.solve(MAZE, algorithm="bfs").cost]
    assert frame.sentence == "Finished: bfs. crashes crashed. spins was stopped."
    assert "no route" not in frame.side[0] and "IndexError" in frame.side[0]


def test_a_false_path_has_no_cost():
    race = gk.race(cheats, "bfs", MAZE)
    assert race.table[0]["cost"] == inf and "is not one step" in last_frame(race).side[0]


def test_only_a_route_that_was_searched_for_is_ranked():
    route = gk.solve(MAZE).path

    def gives_up(maze, start, goal):
        maze.neighbors(start)
        return []

    def remembers(maze, start, goal):
        return list(route)

    assert last_frame(gk.race(gives_up, cheats, remembers, "bfs", MAZE)).sentence == (
        "Finished: bfs. cheats returned no route. "
        "remembers returned a route, but its work cannot be counted. gives_up returned no route."
    )


def test_a_long_state_is_cut_between_words():
    def complains(maze, start, goal):
        raise ValueError("unreachable " * 50)

    race = gk.race(complains, lambda maze, start, goal: [goal, *maze.neighbors(goal)[:1]], MAZE)
    table = last_frame(race).side[0]
    assert "unreachable …</td>" in table and "not from the start to the goal.</td>" in table


def test_a_tie_names_both():
    assert (
        last_frame(gk.race("bfs", styles.textbook, MAZE)).sentence == "Finished: bfs and textbook together."
    )


def test_generators_are_counted_by_what_they_do():
    assert gk.race(["prim", "wilson", "division"], gk.Maze(4, 4)).table == [
        {"name": "prim", "carved": 15},
        {"name": "wilson", "carved": 15},
        {"name": "division", "carved": 0, "built": 24 - 15},
    ]


@pytest.mark.slow
def test_a_race_exports(tmp_path):
    race = gk.race("bfs", "dfs", gk.Maze.from_text(".S.G"))
    gk.save(race, tmp_path / "race.html"), gk.save(race, tmp_path / "race.gif")
    assert last_frame(race).sentence in (tmp_path / "race.html").read_text("utf-8")
    film = Image.open(BytesIO((tmp_path / "race.gif").read_bytes()))
    assert film.n_frames == max(row["expanded"] for row in race.table) + 2  # and the first and last steps


def test_a_gif_has_the_legend(tmp_path):
    run = gk.watch(styles.textbook, gk.Maze.from_text("S.G"))
    gk.save(run, tmp_path / "run.gif")
    film = Image.open(BytesIO((tmp_path / "run.gif").read_bytes()))
    frames = RunFrames(run._narration, LIGHT)
    film.seek(2)
    frame = frames.at(frames.stops[2])
    beside = np.asarray(film.convert("RGB"), int)[: frame.scene.height, frame.scene.width :]
    assert len(frame.keys) > 1
    for key in frame.keys:
        assert (abs(beside - rgb(key.paint)).max(axis=2) < 12).sum() > 100


def test_the_page_says_when_it_drops_stepping_by_line():
    assert "Stepping by line is left out" not in gk.watch("bfs", gk.generate(1, 2, seed=1)).to_html()

    def long(maze):
        for _ in range(3000):
            pass
        return maze.neighbors(maze.start)

    assert "Stepping by line is left out" in gk.watch(long, MAZE).to_html()
