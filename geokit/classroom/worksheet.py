"""Printable exercises, a page for each student, and their answer key. All of it is black and grey."""

from io import BytesIO
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages

from geokit.canvas import mazes
from geokit.canvas.matplotlib_painter import figure_of
from geokit.canvas.scene import Labels, Lines, Polygons, Scene, Shapes, closed, label, stamped
from geokit.canvas.theme import WHITE, Theme
from geokit.canvas.tiles import KINDS
from geokit.canvas.view import View
from geokit.core.api.boards import cascade
from geokit.core.api.generate import generate
from geokit.core.api.solve import solve
from geokit.core.arguments import Cell, whole_number
from geokit.core.errors import GeokitError
from geokit.core.progress import progress
from geokit.core.seeds import choose_seed, stream
from geokit.files.formats import write_atomically
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.match3.matching import legal_moves
from geokit.maze.grid import Maze
from geokit.maze.search import spread_from

WIDTH, HEIGHT = 794, 1056  # at 96 to the inch, this fits both A4 and US Letter
MIDDLE = WIDTH / 2
BLACK, GREY = "#000000", "#c8c8c8"
PRINT = Theme(WHITE, BLACK, BLACK, WHITE, (WHITE, GREY))
MOST_STUDENTS = 500
NUMBERING = """2. Number the cells in the order that BFS
expands them. Start at 1. Neighbours join the
queue in the order up, right, down, left."""
PREDICTING = """3. Shade the cells that clear first. Then work
out the whole cascade. Nothing drops in, and
each cell that clears scores 10."""


class Variant(NamedTuple):
    to_solve: Maze
    to_number: Maze
    to_predict: Cascade


def variant(seed: int, number: int) -> Variant:
    rng = stream(seed, "worksheet", number)
    seeds = (int(rng.random() * 10**9) for _ in count())
    to_solve = generate(11, 24, "wilson", next(seeds))
    to_number = generate(5, 6, "wilson", next(seeds), loops=0.25)
    to_number.start = rng.choice(to_number.cells)
    boards = (Board.random(6, 6, 4, seed) for seed in seeds)
    cascades = (
        cascade(board.swapped(*move), 0, refill=False) for board in boards for move in legal_moves(board)
    )
    return Variant(to_solve, to_number, next(each for each in cascades if 2 <= len(each.rounds) <= 4))


def page(seed: int, number: int, with_answers: bool) -> Scene:
    to_solve, to_number, to_predict = variant(seed, number)
    large = View.fitted(to_solve.shape, (57, 190, 680, 330))
    small, tray = View.fitted(to_number.shape, (57, 660, 320, 280)), View.fitted((6, 6), (437, 660, 280, 280))
    route, first = solve(to_solve), to_predict.rounds[0]
    order = list(spread_from(to_number.start, to_number.neighbors))
    answers = route.cost, len(to_predict.rounds), to_predict.score
    steps, rounds, score = answers if with_answers else ["_______"] * 3
    name = "" if with_answers else "        Name: ______________________"
    numbered = order if with_answers else order[:1]

    shapes: list[Shapes] = [
        label(MIDDLE, 66, "Answer key" if with_answers else "Grid algorithms", 28, BLACK),
        label(MIDDLE, 108, f"Sheet {number} of set {seed}{name}", 14, BLACK),
    ]
    for x, y, paragraph in [
        (MIDDLE, 166, "1. Draw the way from S to G."),
        (MIDDLE, 542, f"Steps: {steps}"),
        (217, 600, NUMBERING),
        (577, 600, PREDICTING),
        (577, 966, f"Rounds: {rounds}      Score: {score}"),
    ]:
        shapes += [
            label(x, y + 19 * row, text, 13.5, BLACK) for row, text in enumerate(paragraph.split("\n"))
        ]
    if with_answers:
        shapes += [
            Lines(large.centres(route.path)[None], "#909090", width=6),
            tray.faces(sorted(first.cleared), GREY),
        ]
    shapes += [
        *mazes.walls(to_solve, large, PRINT),
        Labels(large.centres([to_solve.start, to_solve.goal]), BLACK, texts="SG", size=18, halo=WHITE),
        _ruled(small, list(to_number.cells)),
        *mazes.walls(to_number, small, PRINT),
        Labels(small.centres(numbered), BLACK, texts=[str(n + 1) for n in range(len(numbered))], size=20),
        _ruled(tray, first.before.cells),
    ]
    for kind, fill in enumerate((BLACK, "#999999", WHITE, "#444444"), 1):
        outlines = stamped(
            KINDS[kind].outline, tray.centres(np.argwhere(first.before.to_numpy() == kind)), tray.unit * 0.9
        )
        shapes += [Polygons(outlines, fill), Lines(closed(outlines), BLACK, width=1.5)]
    return Scene(WIDTH, HEIGHT, WHITE, shapes)


def write_worksheets(file: Path, students: int, seed: int | None) -> None:
    """Write the sheets, and the key beside them."""
    if file.suffix.lower() != ".pdf":
        raise GeokitError(f"A worksheet is a PDF. Name it like {file.stem or 'worksheet'}.pdf.")
    students, seed = whole_number("--students", students, 1, MOST_STUDENTS), choose_seed(seed)
    key = file.with_name(f"{file.stem}-key.pdf")
    for path in file, key:
        buffer = BytesIO()
        with PdfPages(buffer, metadata={"CreationDate": None}) as pdf:
            for number in progress(range(1, students + 1), path.name):
                pdf.savefig(figure_of(page(seed, number, with_answers=path is key)))
        write_atomically(path, buffer.getvalue())
    print(f"Wrote {file} and {key}. For the same sheets again, add --seed {seed}.")


def _ruled(view: View, cells: list[Cell]) -> Shapes:
    return Lines(closed(view.corners(cells)), "#b0b0b0", width=0.8)
