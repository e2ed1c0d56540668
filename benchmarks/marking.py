"""`geokit mark` on 30 copies of the lessons with slips in them, against only running them in a kernel."""

import ast
import csv
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import ROOT, best_of
from geokit.classroom.course.build import versions
from tests.classroom.lesson_code import mutants

STUDENTS, RUN_IN_KERNELS = 30, 6


def handed_in(lesson, rng):
    """A solution in which half of the answers have one thing changed. Some of those never end."""
    *_, book = versions(lesson).values()
    book.cells = [cell for cell in book.cells if not cell.source.startswith("assert gk.check")]
    for cell in book.cells:
        if "BEGIN SOLUTION" in cell.source and cell.source.startswith("def ") and rng.random() < 0.5:
            *_, function, check = (module := ast.parse(cell.source)).body
            if isinstance(function, ast.FunctionDef):
                module.body.pop()
                slips = [source for source, _ in mutants(module, function.name)]
                cell.source = "\n".join([ast.unparse(module), rng.choice(slips or [""]), ast.unparse(check)])
    return book


def main():
    rng, lessons = random.Random(1), sorted(ROOT.glob("notebooks/sources/*.md"))[1:]
    books = [handed_in(lessons[number % len(lessons)], rng) for number in range(STUDENTS)]
    with TemporaryDirectory() as folder:
        for number, book in enumerate(books):
            nbformat.write(book, Path(folder, f"{number}.ipynb"))
        command = [
            sys.executable,
            "-m",
            "geokit",
            "mark",
            folder,
            "--csv",
            marks := Path(folder, "marks.csv"),
        ]
        marking = best_of(lambda: subprocess.run(command, check=True, capture_output=True), 1)
        scores = [score for _, *row in list(csv.reader(marks.read_text().splitlines()))[1:] for score in row]
        sample = [[*versions(lesson).values()][-1] for lesson in lessons[:: len(lessons) // RUN_IN_KERNELS]]
        running = best_of(
            lambda: [NotebookClient(book).execute(cwd=folder, stderr=subprocess.DEVNULL) for book in sample],
            1,
        )
    print(f"  {STUDENTS} notebooks marked in {marking:.0f} s, with {scores.count('1')} passes")
    ratio = running / len(sample) / (marking / STUDENTS)
    print(
        f"  nbclient, one right notebook at a time: {running / len(sample):.1f} s each; marking is {ratio:.1f}×"
    )
