"""A student's functions run the games, and the picture follows them."""

import inspect

import pytest
from playwright.sync_api import expect

import geokit as gk
from geokit.canvas.tiles import KINDS
from tests.browser.test_match3 import shows
from tests.browser.test_maze import stands_at, walk
from tests.browser.test_traps import GAME


def with_squares(board):
    found, (rows, cols) = set(gk.find_matches(board)), board.shape
    for row in range(rows - 1):
        for col in range(cols - 1):
            square = {(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)}
            if board[row, col] and len({board[cell] for cell in square}) == 1:
                found |= square
    return found


def leftwards(board):
    return [sorted(row, key=lambda kind: kind == 0) for row in board]


def comb(maze, rng):
    for row, col in maze.cells[1:]:
        maze.carve((row, col), (row - 1, col) if row else (row, col - 1))


def wavy(cell, width, height):
    row, col = cell
    return (col - row) * width / 2, (col + row) * height / 2 + 30 * (col % 4)


def test_a_swap_that_makes_a_square_clears(nb):
    game = "gk.Match3(gk.Board.from_text('AABC/ACAD/BDCB'), seed=1, find_matches=with_squares)"
    panel, twin = nb.show(f"{inspect.getsource(with_squares)}gk.play({game})"), eval(game)
    move = (1, 1), (1, 2)
    assert move not in gk.legal_moves(twin.board)
    panel.drag(*nb.place(move))
    assert twin.swap(*move).rounds[0].cleared == {(0, 0), (0, 1), (1, 0), (1, 1)}
    expect(panel.sentence).to_contain_text(f"{twin.score} points")
    shows(nb, panel, twin.board)
    panel.press("Step through")
    expect(nb.page.locator(".gk-player")).to_be_visible()
    nb.panel().press("Last")
    expect(nb.panel().sentence).to_contain_text(f"{twin.score} points")


def test_a_fall_to_the_left_is_drawn_to_the_left(nb):
    game = "gk.Match3(gk.Board.from_text('BCACB/AABDG/CDCBC'), seed=2, fall=leftwards)"
    panel = nb.show(f"{inspect.getsource(leftwards)}gk.play({game}, speed=0.25)")
    along, violet = [(1, col / 2) for col in range(9)], KINDS[7][1]
    frames = panel.film(lambda: panel.drag(*nb.place([(0, 2), (1, 2)])), nb.place(along))
    seen = [along[colours.index(violet)][1] for _, colours in frames if violet in colours]
    assert seen[0] == 4 and 1 in seen and any(1 < col < 4 for col in seen)


@pytest.mark.parametrize(
    ("line", "fault"),
    [("return board[99, 0]", "failed"), ("while True: pass", "was stopped"), ("return 7", "returned 7")],
)
def test_a_fault_shows_the_students_line_and_leaves_the_game(nb, line, fault):
    panel = nb.show(f"def fall(board):\n    {line}\ngame = gk.Match3(seed=1, fall=fall); gk.play(game)")
    twin = gk.Match3(seed=1)
    panel.drag(*nb.place(twin.hint()))
    expect(panel.sentence).to_contain_text(f"fall {fault} at line 2, “{line}”")
    shows(nb, panel, twin.board)
    panel.press("Save")
    expect(panel.sentence).to_contain_text("cannot be saved")


def test_ones_own_maze_in_ones_own_projection(nb):
    source, game = inspect.getsource(comb) + inspect.getsource(wavy), "gk.MazeGame(seed=1, algorithm=comb)"
    panel, twin = nb.show(f"{source}gk.play({game}, project=wavy)"), eval(game)
    panel.keys(*[walk(twin) for _ in range(3)])
    stands_at(nb, panel, twin.player)
    (_, first), (_, second), (_, third) = nb.place([(0, 0), (0, 1), (0, 2)])
    assert second - first > third - second + 5, "the usual projection has equal steps"
    assert nb.value("top().game.maze.neighbors((5, 5))") == [(4, 5), (6, 5)]


def test_a_projection_that_fails_leaves_a_maze_to_play(nb):
    panel = nb.show(f"def project(cell, width, height):\n    return cell[2]\n{GAME[:-1]}, project=project)")
    expect(panel.sentence).to_contain_text("project failed at line 2, “return cell[2]”")
    panel.keys("ArrowRight")
    stands_at(nb, panel, (0, 1))
