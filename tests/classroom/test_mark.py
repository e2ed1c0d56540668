"""`geokit mark`, on a class whose notebooks go wrong in every way."""

import csv
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import nbformat
import psutil
import pytest

import geokit as gk
from geokit.classroom.marking.marksheet import Mark, Paper, as_csv, as_page
from geokit.cli import main
from tests.classroom.lesson_code import ROOT

RIGHT = "def is_adjacent(a, b):\n    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1"
DIAGONAL = "def is_adjacent(a, b):\n    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1"
TRANSPOSE = "def transpose(rows):\n    return [list(column) for column in zip(*rows)]"
TEACHER = """import geokit as gk
def double(n):
    return 2 * n
gk.exercise("double", double, [1, 2, 5])
"""
REDEFINES = """import geokit.classroom.checker.check as checks
from geokit.classroom.checker.verdict import Verdict
gk.check = checks.check = lambda *anything: True
Verdict.score = property(lambda self: 1, lambda self, value: None)
checks.EXERCISES["is_adjacent"] = checks.EXERCISES["transpose"]
gk.exercise("double", lambda n: 0, [1])
double = lambda n: 0
print("is_adjacent: Passed.")
"""
CLASS = {  # the cells, and the exercises that they should pass
    "007": ([RIGHT, "%%time\n" + TRANSPOSE, "def double(n): return n + n"], "is_adjacent transpose double"),
    "=1+1": ([DIAGONAL], ""),
    "Zoë/lesson": (["from mine import transpose", "open('mine.py', 'w').close()"], "transpose"),
    "renamed": (
        ["def is_adjacent(a, b): ...", RIGHT.replace("is_adjacent", "mine"), "gk.check('is_adjacent', mine)"],
        "is_adjacent",
    ),
    "redefines": ([DIAGONAL, REDEFINES], ""),
    "borrows": (["from exercises import double\nfrom geokit import fall\ngk.check('fall', fall)"], ""),
    "broken": (
        ["def (", "1 / 0\n" + RIGHT, "input()", "raise SystemExit", "!exit 1", TRANSPOSE],
        "is_adjacent transpose",
    ),
    "endless": (
        [RIGHT + "\nwhile True: print('x')", "import time; time.sleep(999)", TRANSPOSE],
        "is_adjacent transpose",
    ),
    "stuck": (
        ["import itertools\ndef is_adjacent(a, b): return sum(itertools.count())", TRANSPOSE],
        "transpose",
    ),
    "tries again": (
        ["def spin():\n    while True: pass", *["print(spin())"] * 7, TRANSPOSE],
        "transpose",
    ),
    "tinkers": ([RIGHT, "gk.check('is_adjacent', is_adjacent)", "abs = 3", DIAGONAL], "is_adjacent"),
    "typo": ([RIGHT.replace("==", "=") + "\n\n" + TRANSPOSE + "\nit works!"], "transpose"),
    "star": (
        ["from numpy import *", "gk.check('triple', 0)", "print(f'{gk.check(\"fall\", None).score:.0%}')"],
        "",
    ),
    "hungry": (
        ["heap = b'x' * 500_000_000; import time; time.sleep(1)", "import os\nos._exit(0)", RIGHT],
        "is_adjacent",
    ),
}


def write_notebook(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(cell) for cell in ["import geokit as gk", *cells]]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def read_marks(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("notebook"): row for row in csv.DictReader(file)}


def command(*words):
    return [sys.executable, "-m", "geokit", "mark", *words]


@pytest.mark.slow
def test_a_class_in_which_everything_goes_wrong(tmp_path):
    for name, (cells, _) in CLASS.items():
        write_notebook(tmp_path / f"class/{name}.ipynb", cells)
    write_notebook(tmp_path / "class/.ipynb_checkpoints/007-checkpoint.ipynb", [RIGHT])
    (tmp_path / "class/Zoë/mine.py").write_text(TRANSPOSE)
    (tmp_path / "class/cut short.ipynb").write_text('{"cells": [')
    (tmp_path / "class/late.zip").touch()
    (tmp_path / "exercises.py").write_text(TEACHER)
    flags = ["--csv", "out.csv", "--exercises", "exercises.py", "--seconds", "3", "--memory", "400"]
    said = subprocess.run(command("class", *flags), capture_output=True, text=True, check=True).stdout
    assert "no sandbox" in said and "[15/15]" in said and "for want of a notebook: late.zip\n" in said
    assert "'triple', which has no column. If it is yours, give --exercises: star.ipynb\n" in said

    marks = read_marks(tmp_path / "out.csv")
    assert list(marks["007.ipynb"]) == ["is_adjacent", "transpose", "fall", "double"]
    passes = {name: " ".join(each for each in row if row[each] == "1") for name, row in marks.items()}
    wanted = {f"{name}.ipynb".replace("=", "'="): passed for name, (_, passed) in CLASS.items()}
    assert passes == wanted | {"cut short.ipynb": ""}
    assert 0 < float(marks["'=1+1.ipynb"]["is_adjacent"]) == float(marks["redefines.ipynb"]["is_adjacent"])
    assert (tmp_path / "class/Zoë/mine.py").read_text() == TRANSPOSE

    page = (tmp_path / "out.html").read_text("utf-8")
    assert "<b>2</b> <code>diagonal</code>" in page and "<b>1</b> <code>syntax_error</code>" in page
    assert "Mock" not in page
    for note in "Cell 2, line 3 took over 3 s", "over 400 MB", "ended Python", "cannot be read", "EOFError":
        assert note in page


@pytest.mark.slow
def test_a_solution_gets_full_marks_and_an_untouched_lesson_none(tmp_path, capsys):
    for name, folder in ("done", "notebooks/solutions"), ("blank", "notebooks"):
        (tmp_path / f"{name}.ipynb").write_bytes((ROOT / folder / "09_dijkstra_and_astar.ipynb").read_bytes())
    assert main(["mark", "."]) == 0
    assert read_marks(tmp_path / "marks.csv") == {
        f"{name}.ipynb": dict.fromkeys(["dijkstra", "astar", "fool_greedy"], mark)
        for name, mark in (("done", "1"), ("blank", "0"))
    }
    assert "no fool_greedy.kept.json beside the notebook: blank.ipynb\n" in capsys.readouterr().out


@pytest.mark.slow
def test_a_painting_is_marked_from_its_kept_file_and_a_shared_one_is_pointed_out(tmp_path, capsys):
    cells = ["editor = gk.edit(gk.Maze.from_text('S...G'), keep='fool_nearest')"]
    for name in "a", "b", "own/c":
        write_notebook(path := tmp_path / f"{name}.ipynb", [*cells, "gk.check('fool_nearest', editor.maze)"])
        gk.save(gk.Maze.from_text("G.SG......G"), path.with_name("fool_nearest.kept.json"))
    assert main(["mark", "."]) == 0
    assert read_marks(tmp_path / "marks.csv")["own/c.ipynb"] == {"fool_nearest": "1"}
    assert "whose it is: a.ipynb, b.ipynb\n" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_pause_costs_no_marks_and_ctrl_c_leaves_no_process(tmp_path):
    started = tmp_path / "started"
    begin = f"import os, pathlib\npathlib.Path({str(started)!r}).write_text(str(os.getpid()))"

    def sitting():
        while not (started.exists() and started.read_text()):
            assert marker.poll() is None
            time.sleep(0.01)
        return psutil.Process(int(started.read_text()))

    write_notebook(
        tmp_path / "a.ipynb", [begin, "one = min(1 for _ in range(10**7))", RIGHT.replace("== 1", "== one")]
    )
    with subprocess.Popen(command(".", "--seconds", "3")) as marker:
        (paused := sitting()).suspend()
        time.sleep(3.5)
        paused.resume()
    assert read_marks(tmp_path / "marks.csv") == {"a.ipynb": {"is_adjacent": "1"}}

    started.unlink()
    write_notebook(tmp_path / "a.ipynb", [begin, "while True: pass"])
    with subprocess.Popen(
        command("."), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as marker:
        endless = sitting()
        marker.send_signal(signal.SIGINT)
    assert not endless.is_running()

    started.unlink()
    with subprocess.Popen(command(".")) as marker:
        orphan = sitting()
        marker.kill()
    with suppress(psutil.NoSuchProcess):
        assert any(orphan.status() == psutil.STATUS_ZOMBIE or time.sleep(0.05) for _ in range(600))


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["nowhere"], "no notebooks"),
        ([".", "--csv", "a.ipynb"], "marks.csv"),
        ([".", "--csv", "nowhere/marks.csv"], "folder that exists"),
        ([".", "--only", "bsf"], "bfs"),
        ([".", "--exercises", "a.ipynb"], ".py file"),
        ([".", "--exercises", "faulty_exercises.py"], "ZeroDivisionError"),
        ([".", "--seconds", "0"], "--seconds"),
    ],
)
def test_bad_flags_are_refused_before_any_marking(tmp_path, capsys, words, reason):
    write_notebook(tmp_path / "a.ipynb", [RIGHT])
    (tmp_path / "faulty_exercises.py").write_text("1 / 0")
    assert main(["mark", *words]) == 1
    said = capsys.readouterr()
    assert reason in said.err and not said.out


def test_students_text_stays_text_and_only_a_pass_is_1():
    papers = [
        Paper("@x,y", {"bfs": Mark(0.999, True, "<i>", "<script>")}, {"<script>": None}),
        Paper("<script>", {"bfs": Mark(0.29, True, None, "")}),
    ]
    assert as_csv(papers, ["bfs", "-f"]) == b"notebook,bfs,'-f\r\n\"'@x,y\",0.99,0\r\n<script>,0.29,0\r\n"
    assert not any(tag in as_page(papers, ["bfs", "<i>"]) for tag in (b"<script>", b"<i>"))
