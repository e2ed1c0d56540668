"""Notebooks as students hand them in, and a real kernel to say what each student saw."""

import ast
import csv
import io
import zipfile
from functools import cache

import nbformat
from nbclient import NotebookClient

from geokit.classroom.course.lessons import versions
from tests.classroom.lesson_code import ROOT
from tests.classroom.slips import slips_in

LESSONS = sorted(ROOT.glob("notebooks/sources/[0-9]*.md"))[1:]  # the first has no exercise
RIGHT = "def is_adjacent(a, b):\n    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1"
DIAGONAL = "def is_adjacent(a, b):\n    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1"
TRANSPOSE = "def transpose(rows):\n    return [list(column) for column in zip(*rows)]"

ENDLESS = "count = 0\nwhile True:\n    count += 1"
SCRATCH_WORK = [  # {name} is the function that was last defined
    "%matplotlib inline",
    "%time total = sum(range(1000))",
    "%%capture\nprint({name})",
    "!echo hello",
    "print 'old habits'",
    "this is a note to myself\n{name} = None",
    "1 / 0\n{name} = None",
    "age = int(input('Age? '))\ndel {name}",
    "def {name}(*anything):\n    return []",
    "del {name}",
    "import time\ntime.sleep(0.1)",
    "import asyncio\nawait asyncio.sleep(0)",
    "len = 3",
    ENDLESS,
]
SPY = """
def _spy(scores, check=__import__("geokit").check, max=max):
    def spying(name, answer):
        verdict = check(name, answer)
        scores[name] = max(verdict.score, scores.get(name, 0))
        return verdict
    __import__("geokit").check = spying
_spy(_scores := {})
"""


def notebook(*cells):
    """Each cell is its source, or a whole cell."""
    made = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import geokit as gk"), *made])


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, _as_bytes(content))
    return data.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_as_bytes(content))


def _as_bytes(content):
    text = nbformat.writes(content) if isinstance(content, dict) else content
    return text.encode() if isinstance(text, str) else text


def read_sheet(path):
    """The rows, by their first cell."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file)
        return {row.pop(rows.fieldnames[0]): row for row in rows}


@cache
def _solution(lesson):
    *_, book = versions(lesson).values()
    code = [cell.source for cell in book.cells if cell.cell_type == "code"]
    return [source for source in code if not source.startswith("assert gk.check")]


def edited_lesson(lesson, rng, scratch_share=0.25):
    """A solution in which a third of the answers have one thing changed, with scratch work between its cells."""
    cells, name = [], "answer"
    for source in _solution(lesson):
        match ast.parse(source).body if "BEGIN SOLUTION" in source else []:
            case [*before, ast.FunctionDef() as function, ast.Expr() as check]:
                name, module = function.name, ast.Module([*before, function], [])
                if rng.random() < 1 / 3:
                    module = rng.choice([slip.module for slip in slips_in(name, name, module)] or [module])
                cells += [ast.unparse(module), ast.unparse(check)]
                if rng.random() < scratch_share:  # between the answer and its check
                    cells.insert(-1, rng.choice(SCRATCH_WORK).format(name=name))
            case _:
                cells.append(source)
        if rng.random() < scratch_share:
            cells.append(rng.choice(SCRATCH_WORK).format(name=name))
    return notebook(*cells)


def seen_in_a_kernel(book, folder):
    """The best score that each exercise is shown by Run All, going on after errors and interrupting endless cells."""
    book = notebook(SPY, *(cell.source for cell in book.cells), "_scores")
    client = NotebookClient(
        book,
        allow_errors=True,
        interrupt_on_timeout=True,
        timeout_func=lambda cell: 2 if cell.source == ENDLESS else 600,
    )
    client.execute(cwd=folder)
    return ast.literal_eval(book.cells[-1].outputs[0].data["text/plain"])
