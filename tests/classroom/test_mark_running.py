"""How `geokit mark` runs notebooks: what counts as an answer, whose errors are whose, and the limits."""

import io
import signal
import subprocess
import sys
import time
from contextlib import chdir, redirect_stdout, suppress
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
import psutil
import pytest

import geokit as gk
from geokit.classroom.checker.check import EXERCISES
from geokit.classroom.checker.report import show_verdict
from geokit.classroom.marking import mark, supervisor
from geokit.cli import main
from tests.classroom.handed_in import (
    DIAGONAL,
    ENDLESS,
    LESSONS,
    RIGHT,
    TRANSPOSE,
    edited_lesson,
    notebook,
    read_sheet,
    seen_in_a_kernel,
    write_files,
)
from tests.classroom.lesson_code import ROOT

pytestmark = pytest.mark.slow

CHECK = "gk.check('is_adjacent', is_adjacent)"
USES_ONE = RIGHT.replace("== 1", "== ONE")
PUBLIC = """import geokit as gk
def plus(a, b):
    return a + b
def double(n):
    return plus(n, n)
gk.exercise("double", double, [1, 2, 5])
"""
PRIVATE = """import geokit as gk
from exercises import plus
gk.exercise("square", lambda n: n * n, [2, 3])
"""
REDEFINES = """import geokit.classroom.checker.check as checks
from geokit.classroom.checker.verdict import Verdict
Verdict.score = property(lambda self: 1, lambda self, value: None)
checks.EXERCISES["is_adjacent"] = checks.EXERCISES["transpose"]
gk.exercise("double", lambda n: 0, [1])
gk.check = checks.check = lambda *anything: True
double = lambda n: 0
"""
NOT_THEIR_ERRORS = [
    "%matplotlib inline",
    "%pip install nothing\n!exit 1\nfiles = !ls",
    "exit()\nquit(0)",
    "print(f'{gk.check(\"fall\", None).score:.0%}')",
    "import asyncio\nasyncio.create_task(asyncio.sleep(0))\nawait asyncio.sleep(0)",
    "import time\ntime.sleep(9999)",
    "gk.exercise('triple', lambda n: 3 * n, [1])\nassert gk.check('triple', lambda n: n * 3)",
    "from numpy import *\nfrom exercises import *",
    "ONE = gk.watch(lambda: 1).result",
]


def painted(text, **forged):
    bundle = show_verdict(gk.check("fool_nearest", gk.Maze.from_text(text))) | forged
    output = nbformat.v4.new_output("display_data", bundle)
    return nbformat.v4.new_code_cell("gk.check('fool_nearest', None)", outputs=[output])


CLASS = {  # the cells, and the exercises that they should pass
    "own/no checks": (
        [
            "from mine import transpose",
            "open('mine.py', 'w').close()",
            "%%time\n" + RIGHT,
            "from exercises import plus\ndef double(n): return plus(n, n)",
        ],
        "is_adjacent transpose double",
    ),
    "tinkers": (
        [
            "ONE = 1",
            USES_ONE,
            CHECK,
            "ONE = 2",
            CHECK,
            "gk.check('square', lambda n: n**2)",
            painted("G.SG......G"),
        ],
        "is_adjacent fool_nearest square",
    ),
    "mends later": (
        [
            "ONE, sizes = 2, []",
            USES_ONE,
            "def double(n): return n * len(sizes)",
            f"{CHECK}\ngk.check('double', double)",
            "ONE = 1\nsizes += [1, 1]",
        ],
        "is_adjacent double",
    ),
    "redefines": ([DIAGONAL, REDEFINES, painted("S.G.G", **{"text/html": "Passed."})], ""),
    "borrows": (
        [
            "import exercises, functools\n@functools.cache\ndef double(n): return int(exercises.double(n))",
            "gk.check('double', double)",
            "from geokit import find_matches\ngk.check('find_matches', find_matches)",
        ],
        "",
    ),
    "innocent": ([*NOT_THEIR_ERRORS, USES_ONE], "is_adjacent"),
    "broken": (
        [
            RIGHT,
            "1 / 0\n" + DIAGONAL,  # a kernel never reaches this definition
            "not Python at all\n" + DIAGONAL,
            CHECK,
            "@staticmethod\ndef twice(n): return 2 * n\ndef runs(line) print 'x'\n" + TRANSPOSE,
            "gk.check('double', twice.__func__)",
        ],
        "is_adjacent transpose double",
    ),
    "asks": (["ONE = int(input())", "print(ONE)", USES_ONE, CHECK, TRANSPOSE], "transpose"),
}
AT_THE_LIMITS = {
    "endless": (
        ["while True: ONE = 1", USES_ONE, *[ENDLESS] * 7, CHECK, *[ENDLESS] * 70, TRANSPOSE],
        "is_adjacent",
    ),
    "stuck": (
        ["import itertools\ngk.check('is_adjacent', lambda a, b: list(itertools.count()))", TRANSPOSE],
        "transpose",
    ),
    "must be killed": (
        [
            "len(b'x' * 300_000_000)",
            "import itertools, os, threading",
            "os._exit(0)",
            "threading.Event().wait()",
            "sum(itertools.count())",
            RIGHT,
        ],
        "is_adjacent",
    ),
}


@pytest.fixture(scope="module", autouse=True)
def libraries_compiled_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        if sys.dont_write_bytecode:
            monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path_factory.mktemp("bytecode")))
            monkeypatch.setenv("PYTHONPYCACHEPREFIX", sys.pycache_prefix)
            monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


def marking_of(home, notebooks, *flags):
    write_files(home, {f"class/{name}.ipynb": notebook(*cells) for name, (cells, _) in notebooks.items()})
    with chdir(home), patch.dict(EXERCISES), redirect_stdout(io.StringIO()) as said:
        assert main(["mark", "class", "--students", "students.csv", "--feedback", "feedback", *flags]) == 0
    return SimpleNamespace(
        home=home,
        said=said.getvalue(),
        marks=read_sheet(home / "marks.csv"),
        feedback={page.stem: page.read_text("utf-8") for page in home.glob("feedback/*")},
    )


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """One class, in which everything goes wrong."""
    home = tmp_path_factory.mktemp("marking")
    write_files(home, {"exercises.py": PUBLIC, "private/exercises.py": PRIVATE})
    write_files(home / "class", {"own/mine.py": TRANSPOSE, "cut short.ipynb": '{"cells": [', "late.zip": ""})
    sys.modules.pop("exercises", None)
    yield marking_of(home, CLASS, "--exercises", "exercises.py", "--exercises", "private/exercises.py")
    del sys.modules["exercises"]


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    """The limits are shorter than the flag allows, to save waiting."""
    with (
        patch.object(mark, "number_between", return_value=0.25),
        patch.object(supervisor, "GRACE_SECONDS", 0.5),
    ):
        return marking_of(tmp_path_factory.mktemp("limits"), AT_THE_LIMITS, "--memory", "300")


def test_right_answers_pass_and_no_others(marked, limited):
    rows = (marked.marks | limited.marks).items()
    passes = {name: " ".join(each for each in row if row[each] == "1") for name, row in rows}
    wanted = {f"{name}.ipynb": passed for name, (_, passed) in (CLASS | AT_THE_LIMITS).items()}
    assert passes == wanted | {"cut short.ipynb": ""}
    assert float(marked.marks["redefines.ipynb"]["is_adjacent"]) > 0
    assert (marked.home / "class/own/mine.py").read_text() == TRANSPOSE


def test_a_borrowed_solution_scores_0_with_a_note(marked):
    assert marked.marks["borrows.ipynb"]["double"] == marked.marks["borrows.ipynb"]["find_matches"] == "0"
    noted = [name for name, page in marked.feedback.items() if "not the student&#x27;s own" in page]
    assert noted == ["borrows"]


def test_only_a_students_own_errors_are_reported(marked):
    assert "Notes" not in marked.feedback["innocent"]
    assert "asks for input()" in marked.feedback["asks"] and "Error" not in marked.feedback["asks"]
    for note in "Cell 3, line 1 raised ZeroDivisionError", "Cell 6, line 3 is not valid Python":
        assert note in marked.feedback["broken"]
    assert "cannot be read as a notebook" in marked.feedback["cut short"]
    assert "<code>syntax_error</code>" in (marked.home / "marks.html").read_text("utf-8")


def test_both_sheets_say_where_marking_gave_up(marked, limited):
    for marking, wanted in (
        (marked, {("asks", "is_adjacent")}),
        (limited, {("endless", "transpose"), ("stuck", "is_adjacent")}),
    ):
        for sheet in marking.marks, read_sheet(marking.home / "students.csv"):
            cells = [(name.removesuffix(".ipynb"), *cell) for name in sheet for cell in sheet[name].items()]
            assert {(name, column) for name, column, text in cells if text == "gave up"} == wanted
        assert all(f"  {name}: {exercise}\n" in marking.said for name, exercise in wanted)


def test_each_limit_is_blamed_on_its_own_statement(limited):
    causes = {2: "took over 300 MB", 4: "ended Python", 5: "took over 0.25 s", 6: "took over 0.25 s"}
    for cell, cause in causes.items():
        assert f"Cell {cell}, line 1 {cause}" in limited.feedback["must be killed"]
    assert limited.feedback["must be killed"].count("<li>") == len(causes)


def test_what_is_not_marked_is_listed(marked):
    assert (
        "for want of a notebook:\n  late\n" in marked.said
        and "  late.zip: The zip cannot be opened" in marked.said
    )
    assert "'triple', which has no column. If it is yours, give --exercises:\n  innocent.ipynb" in marked.said


def test_feedback_has_the_verdict_as_the_student_saw_it(marked):
    space = {}
    exec(DIAGONAL, space)
    verdict = gk.check("is_adjacent", space["is_adjacent"])
    assert verdict.message in marked.feedback["redefines"] and "Hint 1" in marked.feedback["redefines"]


def test_lessons_whole_untouched_and_edited_against_a_real_kernel(tmp_path, capsys):
    lesson = "09_dijkstra_and_astar.ipynb"
    edited = {"edited.ipynb": edited_lesson(LESSONS[0], Random(2), 0.6)}
    whole = {"done.ipynb": f"notebooks/solutions/{lesson}", "blank.ipynb": f"notebooks/{lesson}"}
    write_files(tmp_path / "in", edited | {name: (ROOT / path).read_bytes() for name, path in whole.items()})
    assert main(["mark", "in", "--seconds", "3"]) == 0
    marks = read_sheet("marks.csv")
    assert [marks["done.ipynb"][name] for name in ("dijkstra", "astar", "fool_greedy")] == ["1"] * 3
    assert set(marks["blank.ipynb"].values()) == {"0"}
    assert "or in fool_greedy.kept.json:\n  blank\n" in capsys.readouterr().out
    for name, book in edited.items():
        seen = seen_in_a_kernel(book, tmp_path)
        assert any(seen.values())
        assert all(float(marks[name][exercise]) >= round(score, 2) for exercise, score in seen.items())


def test_a_kept_painting_is_marked_and_a_shared_one_is_pointed_out(tmp_path, capsys):
    editor = "editor = gk.edit(gk.Maze.from_text('S...G'), keep='fool_nearest')"
    book = notebook(editor, "gk.check('fool_nearest', editor.maze)")
    loads_it = notebook("gk.check('fool_nearest', gk.load('fool_nearest.kept.json'))")
    write_files(tmp_path, {"a.ipynb": book, "b.ipynb": loads_it})
    gk.save(gk.Maze.from_text("G.SG......G"), "fool_nearest.kept.json")
    assert main(["mark", "."]) == 0
    assert read_sheet("marks.csv")["a.ipynb"] == {"fool_nearest": "1"}
    assert "whose it is:\n  a\n  b\n" in capsys.readouterr().out


def test_a_sheet_that_is_locked_during_the_marking_is_saved_elsewhere(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(mark, "mkdtemp", lambda: tmp_path / "home")
    write_files(
        tmp_path, {"in/a.ipynb": notebook(f"import os\nos.mkdir({str(tmp_path / 'marks.csv')!r})", RIGHT)}
    )
    assert main(["mark", "in"]) == 0
    assert read_sheet("home/marks.csv") == {"a.ipynb": {"is_adjacent": "1"}}
    said = capsys.readouterr().out
    assert "instead" in said and f"Wrote {tmp_path / 'home' / 'marks.csv'}, marks.html." in said


def start_marking(folder, *cells):
    """The marker, and the notebook's process once it has begun."""
    started = folder / "started"
    begin = f"import os, pathlib\npathlib.Path({str(started)!r}).write_text(str(os.getpid()))"
    write_files(folder, {"in/a.ipynb": notebook(begin, *cells)})

    def with_default_signals():
        for each in signal.SIGINT, signal.SIGHUP:
            signal.signal(each, signal.SIG_DFL)

    marker = subprocess.Popen(
        [sys.executable, "-m", "geokit", "mark", "in", "--seconds", "1"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=with_default_signals,
    )
    while not (started.exists() and started.read_text()):
        assert marker.poll() is None
        time.sleep(0.01)
    return marker, psutil.Process(int(started.read_text()))


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and to tell a pause from sleep")
def test_waiting_for_a_core_costs_no_marks(tmp_path):
    pause = "import signal\nONE = os.kill(os.getpid(), signal.SIGSTOP) or 1"
    marker, runner = start_marking(tmp_path, pause, USES_ONE)
    while runner.status() != psutil.STATUS_STOPPED:
        time.sleep(0.01)
    time.sleep(2.5)
    runner.resume()
    marker.communicate()
    assert read_sheet("marks.csv") == {"a.ipynb": {"is_adjacent": "1"}}


@pytest.mark.skipif(sys.platform != "linux", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_ending_the_marker_ends_a_notebook_in_a_long_call(tmp_path, monkeypatch, ending):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    marker, runner = start_marking(tmp_path, "import itertools\nsum(itertools.count())")
    marker.send_signal(signal.Signals[ending])
    assert marker.communicate()[1] == ("" if ending == "SIGKILL" else "geokit: Stopped.\n")
    with suppress(psutil.NoSuchProcess):
        assert any(runner.status() == psutil.STATUS_ZOMBIE or time.sleep(0.05) for _ in range(600))
