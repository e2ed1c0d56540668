import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geokit as gk
from geokit.files.formats import decode
from tests.games.test_maze_game import step_to

SAMPLES = Path(__file__).parents[1] / "released/samples"
GAMES = {
    "match3": lambda: gk.Match3(5, 5, seed=1, specials=True, max_moves=99),
    "puzzle": lambda: gk.Puzzle.random(max_moves=4, seed=1),
    "maze-game": lambda: gk.MazeGame(seed=1, level=4),
    "given-maze-game": lambda: gk.MazeGame(gk.generate(4, 5, seed=1), seed=1, enemies=["wanderer"]),
}


def played(game, moves):
    """All that can be seen of the game, after each of some hinted moves."""
    seen = []
    for _ in range(moves):
        if isinstance(game, gk.MazeGame) and game.lives:
            step_to(game, game.hint()[1])
            seen.append(game._state)
        elif isinstance(game, gk.Match3) and game.status == "playing":
            seen.append((game.swap(*game.hint()), game.specials, game.score, game.status))
    return seen


@pytest.mark.parametrize("name", GAMES)
def test_a_game_resumes_exactly(name, tmp_path):
    """From a new save, and from the sample of format 1."""
    game = GAMES[name]()
    played(game, 2)
    gk.save(game, tmp_path / "game.json")
    fresh, old, future = (
        gk.load(tmp_path / "game.json"),
        gk.load(SAMPLES / f"{name}-v1.json"),
        played(game, 60),
    )
    assert type(fresh) is type(game) and future == played(fresh, 60) == played(old, 60) != []


def test_a_resumed_game_can_undo():
    game = gk.load(SAMPLES / "match3-v1.json")
    game.undo(), game.undo()
    assert game.board == GAMES["match3"]().board


def test_code_is_never_saved(tmp_path):
    with pytest.raises(gk.GeokitError, match="no code"):
        gk.save(gk.MazeGame(enemies=[lambda maze, me, player: me]), tmp_path / "game.json")


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("maze-game", {"level": 10**9}),
        ("maze-game", {"level": 10**30}),
        ("maze-game", {"level": 500, "first_level": 500}),
        ("given-maze-game", {"level": 10**6}),
    ],
)
def test_an_absurd_level_is_refused_before_its_maze_is_made(name, changes, monkeypatch):
    monkeypatch.setattr(
        "geokit.games.maze.level.generate", lambda *args, **kwargs: pytest.fail("A maze was made.")
    )
    fields = json.loads((SAMPLES / f"{name}-v1.json").read_text()) | changes
    with pytest.raises(gk.GeokitError, match=r"too few for level [\d,]+\. The file is damaged"):
        decode("game.json", json.dumps(fields).encode())


@pytest.mark.parametrize("algorithm", ["tunneler", "caves", "prim"])
@pytest.mark.parametrize("level", [1, 30])
def test_a_game_that_began_at_any_level_opens(algorithm, level):
    for maze in None, gk.Maze.from_text("SG" + "." * 40):
        game = gk.MazeGame(maze, seed=1, algorithm=algorithm, level=level, enemies=False)
        for _ in range(2):
            gk.save(game, "game.json")
            assert gk.load("game.json").crystals == game.crystals
            played(game, 1)


@pytest.mark.slow
@settings(max_examples=120)
@given(
    st.sampled_from(list(GAMES)),
    st.sampled_from([None, -1, 0, 7, "", "AB", [], [[]], [0, 0], {}, True, 1.5]),
    st.randoms(),
)
def test_a_damaged_save_is_refused_or_still_plays(name, junk, rng):
    holder = fields = json.loads((SAMPLES / f"{name}-v1.json").read_text())
    key = rng.choice(list(fields))
    while isinstance(holder[key], list | dict) and holder[key] and rng.random() < 0.8:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk
    with suppress(gk.GeokitError):
        assert played(decode("game.json", json.dumps(fields).encode()), 2) is not None
