"""Games that run on a student's functions."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

import geokit as gk
from geokit.games.match3.picture import arrivals
from geokit.games.maze.picture import LevelPicture
from geokit.match3 import matching
from geokit.match3.bots import allowed
from geokit.maze import generators
from tests import oracles

B = gk.Board.from_text


def usual_matches(board):
    return gk.find_matches(board)


def with_squares(board):
    found = usual_matches(board)
    rows = list(board)
    for row, col in product(range(len(rows) - 1), range(len(rows[0]) - 1)):
        if 0 != rows[row][col] == rows[row][col + 1] == rows[row + 1][col] == rows[row + 1][col + 1]:
            found.update(product((row, row + 1), (col, col + 1)))
    return found


def pull_left(board):
    return [sorted(row, key=lambda kind: kind == 0) for row in board]


def pull_up(board):
    return zip(*pull_left(zip(*board, strict=True)), strict=True)


def one_cell(board):
    rows = [list(row) for row in board]
    for row, col in board.cells[::-1]:
        if row and not rows[row][col]:
            rows[row][col], rows[row - 1][col] = rows[row - 1][col], 0
    return rows


@pytest.mark.parametrize("specials", [False, True])
def test_right_functions_give_the_usual_game(specials):
    usual = gk.Match3(5, 5, 5, seed=1, specials=specials)
    own = gk.Match3(5, 5, 5, seed=1, specials=specials, find_matches=usual_matches, fall=oracles.fallen)
    blasts = []
    for _ in range(12):
        move = own.hint()
        assert move == usual.hint()
        cascade = usual.swap(*move)
        assert own.swap(*move) == cascade == own.last_cascade
        assert (own.board, own.specials) == (usual.board, usual.specials)
        blasts += [played.blasts for played in cascade.rounds if specials]
    assert any(blasts) == specials


def test_the_last_swap_of_a_large_board_is_tried():
    rows = [[1 + (col + 2 * row) % 4 for col in range(17)] for row in range(17)]
    rows[16][13] = rows[16][14] = rows[16][16] = 5
    game = gk.Match3(gk.Board(rows), seed=1, find_matches=matching.find_matches)
    assert game.board == gk.Board(rows) and [game.hint()] == gk.legal_moves(rows) == [((16, 15), (16, 16))]


def test_a_square_is_legal_and_clears():
    board, move = B("AABC/ABAD/CDCB"), ((1, 1), (1, 2))
    with pytest.raises(gk.IllegalMove):
        gk.Match3(board, seed=1).swap(*move)
    first = gk.Match3(board, seed=1, find_matches=with_squares).swap(*move).rounds[0]
    assert first.cleared == {(0, 0), (0, 1), (1, 0), (1, 1)} == set(*first.runs) and first.points == 40


@pytest.mark.parametrize("seed", range(8))
def test_a_game_is_still_and_playable_under_its_own_rules(seed):
    game = gk.Match3(3, 4, 4, seed, find_matches=with_squares)
    for _ in range(2):
        pairs = [(a, b) for a in game.board.cells for b in gk.Maze(3, 4).adjacent(a) if a < b]
        legal = [move for move in pairs if with_squares(game.board.swapped(*move))]
        assert not with_squares(game.board) and list(allowed(game.board, game._rules)) == legal
        assert game.hint() in legal
        game.swap(*game.hint())


@pytest.mark.parametrize(("fall", "way"), [(pull_left, (0, -1)), (pull_up, (-1, 0)), (one_cell, (1, 0))])
def test_a_round_and_its_film_follow_the_students_fall(fall, way):
    game = gk.Match3(6, 7, seed=2, fall=fall)
    for played in (played for _ in range(8) for played in game.swap(*game.hint()).rounds):
        tiles = {
            played.falls.get(cell, cell): played.before[cell]
            for cell in played.before.cells
            if cell not in played.cleared
        }
        assert tiles | played.new_tiles == {cell: played.after[cell] for cell in played.after.cells}
        assert all(tuple(np.sign(np.subtract(b, a))) == way for a, b in played.falls.items())
        shift, _ = arrivals(played)
        assert all(tuple(b + shift[b]) == a for a, b in played.falls.items())
        if played.falls and fall is not one_cell:
            assert all(tuple(-np.sign(shift[cell])) == way for cell in played.new_tiles)


def test_a_fall_that_changes_tiles_claims_no_movement():
    def copies(board):
        return [[kind or 2 for kind in row] for row in board]

    played = gk.cascade(
        B("CDC/AAA"), refill=False, fall=copies, find_matches=lambda b: {(1, 0)} if b[1, 0] == 1 else []
    )
    assert played.board == B("CDC/BAA") and played.rounds[0].falls == {}
    assert np.argwhere(arrivals(played.rounds[0])[1]).tolist() == [[1, 0]]


def crashes(board):
    return board[99, 0]


def spins(board):
    while True:
        pass


def forgets(board):
    list(board)


def too_small(board):
    return [[1]]


def quits(board):
    raise SystemExit


@pytest.mark.parametrize("job", ["fall", "find_matches"])
@pytest.mark.parametrize("bad", [crashes, spins, forgets, too_small, quits])
def test_a_bad_function_is_quoted_and_changes_nothing(job, bad, monkeypatch):
    monkeypatch.setattr("geokit.core.student_code.SECONDS", 0.02)
    chosen = [oracles.fallen if job == "fall" else usual_matches]
    game = gk.Match3(4, 4, seed=1, **{job: lambda board: chosen[0](board)})
    move, board, chosen[0] = game.hint(), game.board, bad
    with pytest.raises(gk.GeokitError, match=r"at line \d+, “"):
        game.swap(*move)
    assert (game.board, game.moves, game.score) == (board, 0, 0)
    first = bad.__code__.co_firstlineno
    with pytest.raises(gk.GeokitError, match=f"{bad.__name__} .* at line ({first + 1}|{first + 2}), "):
        gk.cascade(B("AAA/BCB"), **{job: bad})


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"find_matches": lambda board: set()}, "no match after any swap"),
        ({"find_matches": lambda board: {(0, 0)}}, "still has matches.*your find_matches"),
        ({"find_matches": lambda board: iter(int, 1)}, "was stopped"),
        ({"find_matches": lambda board: [(0, 9)]}, "off the grid"),
        ({"fall": [[1]]}, "no brackets"),
    ],
)
def test_rules_that_make_no_game(options, told):
    with pytest.raises(gk.GeokitError, match=told):
        gk.Match3(4, 4, seed=1, **options)


def test_a_game_with_code_in_it_is_not_saved(tmp_path):
    for game in gk.Match3(fall=pull_left), gk.MazeGame(algorithm=generators.prim):
        with pytest.raises(gk.GeokitError, match="no code"):
            gk.save(game, tmp_path / "game.json")
    gk.save(gk.Match3(fall=gk.fall), tmp_path / "game.json")


def patchy(maze, rng):
    for a, b in generators.inner_walls(maze):
        if a != (0, 0) and rng.random() < 0.4:
            maze.carve(a, b)


@pytest.mark.parametrize("seed", range(6))
def test_crystals_are_within_reach(seed):
    game = gk.MazeGame(seed=seed, algorithm=patchy, enemies=False)
    graph = oracles.graph_of(game.maze)
    reached = nx.node_connected_component(graph, game.player)
    assert game.crystals and game.crystals | game.coins <= reached
    assert len(reached) == max(map(len, nx.connected_components(graph)))
    assert f"left {169 - len(reached)} cells" in game.notice


def test_a_right_carver_gives_the_usual_levels():
    own, usual = (gk.MazeGame(seed=1, algorithm=prim, level=3) for prim in (generators.prim, "prim"))
    assert (own.maze, own.crystals, own.enemies) == (usual.maze, usual.crystals, usual.enemies)


def test_a_carver_that_fails_on_the_next_level_changes_nothing():
    def two_cells(maze, rng):
        maze.carve((0, 0), (0, 1 if maze.shape[0] == 13 else 2))

    game = gk.MazeGame(seed=1, algorithm=two_cells)
    before = game._state
    with pytest.raises(gk.GeokitError, match=r"two_cells failed at line \d+, “maze.carve"):
        game.move("right")
    assert game._state is before
    with pytest.raises(gk.GeokitError, match="left no passage"):
        gk.MazeGame(algorithm=lambda maze, rng: None)


@pytest.mark.parametrize("algorithm", ["tunneler", "prim"])
def test_tiles_are_drawn_where_the_students_projection_puts_them(algorithm):
    def wavy(cell, width, height):
        return (cell[0] - cell[1]) * width // 2, (cell[0] + cell[1]) * height // 2 + 20 * (cell[0] % 3)

    level = gk.MazeGame(seed=1, algorithm=algorithm)._state.level
    view = LevelPicture(level, 700, 410, True, wavy).view.of_tiles()
    tiles = level.maze.to_tiles().cells
    wanted = np.array([wavy(tile, 100, 56) for tile in tiles]) * view.unit / 50
    assert np.allclose(view.centres(tiles) - view.centres(tiles[0]), wanted - wanted[0])
    for bad, told in (lambda *given: None, "returned None"), (lambda *given: (1, 2), "one point"):
        with pytest.raises(gk.GeokitError, match=told):
            LevelPicture(level, 700, 410, True, bad)
