import builtins
import os
import signal
import subprocess
import sys
import time

import pytest

import geokit as gk
from geokit.core.guard import AskedForInput, Guard, NeverEnded

# It stops itself in the middle of each call, and is left stopped for longer than the call's allowance.
PAUSED = """
import os, signal
import geokit as gk
from geokit.core.guard import Guard
from geokit.core import student_code
from geokit.games.maze import enemies
from geokit.classroom.checker import trials

student_code.SECONDS = 0.02
student_code.SECONDS_PER_CELL, trials.SECONDS_PER_STEP = 0, 2e-7

def paused(function):
    waiting = [True]
    def call(*args):
        if waiting and waiting.pop():
            os.kill(os.getpid(), signal.SIGSTOP)
        return function(*args)
    return call

maze = gk.generate(3, 3, seed=1)
assert Guard(0.1).call(paused(len), "abc") == 3
assert not gk.tournament([paused(lambda board: gk.legal_moves(board)[0])], 1, 2, 5, 5, seed=1, seconds=0.02).forfeits
assert enemies.ask(paused(lambda maze, here, target: here), maze, (0, 0), (2, 2)) == ((0, 0),)
assert student_code.call_student(paused(len), "ab", seconds=0.02) == 2
assert gk.check("is_adjacent", paused(lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1)).passed
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_pause_stops_nothing():
    pauses = 0
    with subprocess.Popen([sys.executable, "-c", PAUSED]) as child:
        while os.WIFSTOPPED(status := os.waitpid(child.pid, os.WUNTRACED)[1]):
            time.sleep(0.25)
            pauses += 1
            os.kill(child.pid, signal.SIGCONT)
    assert (pauses, os.waitstatus_to_exitcode(status)) == (5, 0)


def test_an_endless_loop_is_stopped_at_the_same_step_every_time():
    def counts(seen):
        while True:
            seen.append(0)

    first, second = [], []
    for seen in first, second:
        with pytest.raises(NeverEnded, match="after 1,000 steps at line"):
            Guard(60, 1000).call(counts, seen)
    assert 300 < len(first) == len(second) < 1000


def test_steps_that_take_long_meet_the_backstop():
    def grinds():
        while True:
            sum(range(100_000))

    def dozes():
        while True:
            time.sleep(0.01)

    for function in grinds, dozes:
        with pytest.raises(NeverEnded, match=r"after 0\.05 s"):
            Guard(0.05, 10**9).call(function)


def test_an_import_is_free_and_is_finished(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("for n in range(300_000):\n    pass\nDONE = True\n")
    monkeypatch.syspath_prepend(tmp_path)

    def imports(found):
        import slow_to_import

        found.append(slow_to_import.DONE)
        while True:
            pass

    found = []
    with pytest.raises(NeverEnded, match="100 steps"):
        Guard(5, 100).call(imports, found)
    assert found == [True] and sys.modules.pop("slow_to_import").DONE


def test_input_is_refused_at_once_even_if_that_is_caught():
    prompts, usual = [], builtins.input

    def asks(*given):
        while True:
            prompts.append(1)
            try:
                return int(input("Which? "))
            except:  # noqa: E722
                continue

    with pytest.raises(AskedForInput):
        Guard(60).call(asks)
    assert prompts == [1] and builtins.input is usual
    assert "input()" in gk.tournament([asks], games=1).forfeits[0].reason
    with pytest.raises(gk.GeokitError, match=r"asks failed at line.*Nobody can answer"):
        gk.MazeGame(seed=1, algorithm=asks)
