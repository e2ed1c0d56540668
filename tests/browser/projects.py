"""What a student does in the projects, in JupyterLab or on the site. Games are played by looking at their pixels."""

import re
from itertools import pairwise, product

import nbformat
from playwright.sync_api import expect

import geokit as gk
from tests.browser.lab import wait_until
from tests.notebooks.solved import ROOT

KINDS = {(255, 127, 80): 1, (0, 191, 255): 2, (255, 215, 0): 3, (0, 255, 127): 4, (238, 130, 238): 5}
CHOSEN, FLOOR, CRYSTAL, PLAYER = (112, 128, 144), (154, 176, 248), (40, 220, 150), (255, 255, 255)
KEYS = {(-1, 0): "ArrowUp", (0, 1): "ArrowRight", (1, 0): "ArrowDown", (0, -1): "ArrowLeft"}
PIXELS = (
    "(c, points) => points.map(([x, y]) => [...c.getContext('2d').getImageData(x, y, 1, 1).data].slice(0, 3))"
)
# Every frame is drawn, even one that a busy machine never shows.
NOTE_HEIGHTS = """() => {
  const context = CanvasRenderingContext2D.prototype, { fillText } = context;
  window.heights = new Set();
  context.fillText = function (text, x, y, ...rest) { heights.add(y); fillText.call(this, text, x, y, ...rest); };
}"""


class Game:
    """A solution's code in one cell, less its checks, with a last line that shows the game."""

    def __init__(self, notebook, project, last_lines):
        cells = nbformat.read(ROOT / f"notebooks/solutions/{project}.ipynb", 4).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        code = re.sub(r"^(assert )?gk\.check\(.*", "", code, flags=re.MULTILINE)
        notebook.run(f"{code}\n{last_lines}")
        self.page = notebook.page
        self.root = self.page.locator(".jp-OutputArea-output > .widget-vbox")
        self.canvas, self.label = self.root.locator("canvas"), self.root.locator(".widget-label")
        self.canvas.first.evaluate("canvas => canvas.scrollIntoView({block: 'center'})")

    def colours(self, points):
        return [tuple(colour) for colour in self.canvas.evaluate(PIXELS, points)]

    def press(self, name):
        self.root.get_by_role("button", name=name).click()


class Match3(Game):
    def click(self, cell):
        self.canvas.click(position={"x": 48 * cell[1] + 24, "y": 48 * cell[0] + 24})

    def still_board(self, other_than=None):
        def look():
            colours = self.colours(
                [(48 * col + 24, 48 * row + 24) for row, col in product(range(7), repeat=2)]
            )
            kinds = [KINDS.get(colour, 0) for colour in colours]
            board = gk.Board([kinds[start : start + 7] for start in range(0, 49, 7)])
            return all(kinds) and not gk.find_matches(board) and board != other_than and board

        return wait_until(look)


def play_the_match3_to_its_end(notebook):
    game = Match3(notebook, "project_1_match3", "MOVES = 2\nrandom.seed(1)\nmatch3()")
    board, score = game.still_board(), 0
    game.page.evaluate(NOTE_HEIGHTS)
    game.click((6, 6))
    wait_until(lambda: game.colours([(290, 290)]) == [CHOSEN])
    for ending in "Moves left 1", "Game over":
        a, b = next(move for move in reversed(gk.legal_moves(board)) if min(move) < (5, 0))
        game.click(a)
        game.click(b)
        expect(game.label).to_contain_text(ending)
        gained = int(game.label.inner_text().split()[1]) - score
        assert gained >= 10 * len(gk.find_matches(board.swapped(a, b))) >= 30
        board, score = game.still_board(other_than=board), score + gained
    assert any(height % 48 != 24 for height in game.page.evaluate("[...heights]")), "tiles fall between rows"

    game.press("New game")
    expect(game.label).to_have_text("Score 0 · Moves left 2")
    game.still_board(other_than=board)
    assert game.root.locator(".widget-output").inner_text() == ""


class Maze(Game):
    def tiles_with(self, colour, right, up):
        """The tiles that have this colour at this distance from their middles."""
        tiles = list(product(range(9), repeat=2))
        points = [(270 + 28 * (col - row) + right, 56 + 14 * (col + row) - up) for row, col in tiles]
        return [tile for tile, found in zip(tiles, self.colours(points), strict=True) if found == colour]

    def expect_player(self, tile):
        wait_until(lambda: self.tiles_with(PLAYER, 0, 12) == [tile])


def play_the_maze_to_its_second_level(notebook):
    game = Maze(notebook, "project_2_maze", "random.seed(17)\nmaze_game()")
    game.expect_player((0, 0))
    floor, crystals = game.tiles_with(FLOOR, 18, 0), game.tiles_with(CRYSTAL, -4, 16)
    assert (len(floor), len(crystals)) == (25 + 24, 3)
    maze = gk.Maze.from_array([[int((row, col) in floor) for col in range(9)] for row in range(9)], wall=0)
    path = gk.tour(maze, (0, 0), crystals).path
    keys = [KEYS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(path)]

    game.press("↖")  # into the dark, which is no step
    game.press({"ArrowRight": "↘", "ArrowDown": "↙"}[keys[0]])
    game.expect_player(path[1])
    expect(game.label).to_contain_text("Steps 1")
    game.canvas.click()
    for key in keys[1:]:
        game.page.keyboard.press(key)
    expect(game.label).to_have_text(f"Level 2 · Crystals left 4 · Steps {len(keys)}")
    wait_until(lambda: len(game.tiles_with(CRYSTAL, -4, 16)) == 4)
    assert game.tiles_with(FLOOR, 18, 0) != floor

    game.press("New game")
    expect(game.label).to_have_text("Level 1 · Crystals left 3 · Steps 0")
    assert game.root.locator(".widget-output").all_inner_texts() == ["", ""]


def see_the_textbooks_code_from_a_lesson(notebook):
    lesson = (ROOT / "notebooks/sources/08_flood_fill_and_bfs.md").read_text("utf-8")
    cell = re.search(r"from geokit\.maze import search\n\n#.*\n# search\.bfs\?\?", lesson)[0]
    notebook.run(cell.replace("# search", "search"))
    expect(notebook.page.locator(".jp-OutputArea-output").first).to_contain_text("frontier.popleft()")


def see_a_handlers_error_only_in_an_output(notebook):
    game = Game(notebook, "project_1_match3", "VBox([silent, aloud, errors])")
    for canvas in game.canvas.all():
        canvas.click()
    expect(game.root.locator(".widget-output")).to_contain_text("paint_dot_aloud")
    assert "paint_dot(" not in game.page.locator(".jp-Cell-outputArea").first.inner_text()


ACTIVITIES = [
    play_the_match3_to_its_end,
    play_the_maze_to_its_second_level,
    see_the_textbooks_code_from_a_lesson,
    see_a_handlers_error_only_in_an_output,
]
