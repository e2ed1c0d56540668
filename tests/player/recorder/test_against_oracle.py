"""Every step of a recording is what a plain tracer saw."""

import inspect
import queue
from collections import OrderedDict, deque
from types import SimpleNamespace

import numpy as np
import pytest

import geokit as gk
from geokit.player.recorder.source import crashes_python
from tests.player.recorder import generated, oracle, textbook, tricky


def programs(module):
    functions = inspect.getmembers(module, inspect.isfunction)
    return [name for name, found in functions if found.__module__ == module.__name__ and name[0] != "_"]


def assert_recorded_truly(path, name):
    code = next(each for each in oracle.read(path).code.co_consts if getattr(each, "co_name", "") == name)
    if crashes_python(code):
        with pytest.raises(gk.GeokitError, match=r"use Python 3\.13\.3"):
            oracle.watch(path, name)
        return
    expected = oracle.trace(path, name)
    assert bool(expected.error) == (name == "ends_in_an_error"), "the program stops early by accident"
    if mismatches := oracle.compare(oracle.watch(path, name), expected):
        first = "\n".join(map(str, mismatches[:5]))
        pytest.fail(f"{len(mismatches)} mismatches in {name} of {path}\n{first}", pytrace=False)


@pytest.mark.parametrize("name", programs(tricky))
def test_tricky(name):
    assert_recorded_truly(tricky.__file__, name)


@pytest.mark.parametrize("name", programs(textbook))
def test_textbook(name):
    assert_recorded_truly(textbook.__file__, name)


@pytest.mark.parametrize("seed", range(30))
def test_generated(seed, tmp_path):
    """`python -m benchmarks soundness` tries many more."""
    path = tmp_path / f"program_{seed}.py"
    path.write_text(generated.program(seed), encoding="utf-8")
    assert_recorded_truly(path, "main")


@pytest.mark.parametrize("theme", generated.THEMES)
def test_each_statement_of_a_theme(theme, tmp_path):
    path = tmp_path / f"{theme}.py"
    path.write_text(generated.whole_theme(theme), encoding="utf-8")
    assert_recorded_truly(path, "main")


def test_a_seed_always_gives_the_same_program():
    assert generated.program(1) == generated.program(1) != generated.program(2)


# The oracle itself

SAMPLE = """\
def push(target):
    target.append(1)
def main():
    items = [
        0 for _ in range(2)
    ]
    push(items)
    print("done")
    return len(items)
"""


class Opaque:
    pass


@pytest.fixture
def expected(tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLE)
    return oracle.trace(tmp_path / "sample.py", "main")


@pytest.fixture
def run():
    """SAMPLE's recording, written out from the contract."""

    def step(line, stack, printed="", **variables):
        return SimpleNamespace(line=line, stack=stack.split(), variables=variables, printed=printed)

    steps = [
        step(3, "main"),
        step(4, "main", items=[0, 0]),
        step(7, "main", items=[0, 0]),
        step(1, "main push", target=[0, 0], items=[0, 0]),
        step(2, "main push", target=[0, 0, 1], items=[0, 0, 1]),
        step(7, "main", items=[0, 0, 1]),
        step(8, "main", "done\n", items=[0, 0, 1]),
        step(9, "main", "done\n", items=[0, 0, 1]),
    ]
    return SimpleNamespace(steps=steps, result=3, error=None)


def test_the_oracle_accepts_a_true_run(run, expected):
    assert oracle.compare(run, expected) == []


TAMPERINGS = {
    "stale": (lambda run: run.steps[4].variables["items"].pop(), 4, "items"),
    "retyped": (lambda run: run.steps[5].variables.update(items=[0, 0, True]), 5, "items"),
    "hidden": (lambda run: run.steps[1].variables.update(items=Opaque()), 1, "items"),
    "missing": (lambda run: run.steps[3].variables.pop("items"), 3, "items"),
    "lingering": (lambda run: run.steps[5].variables.update(target=[0, 0, 1]), 5, "target"),
    "skipped": (lambda run: run.steps.pop(5), 5, "<position>"),
    "cut short": (lambda run: run.steps.pop(), None, "<steps>"),
    "silent": (lambda run: setattr(run.steps[6], "printed", ""), 6, "<printed>"),
    "result": (lambda run: setattr(run, "result", 3.0), None, "<result>"),
    "error": (lambda run: setattr(run, "error", ValueError()), None, "<error>"),
}


@pytest.mark.parametrize(("tamper", "step", "name"), TAMPERINGS.values(), ids=TAMPERINGS)
def test_the_oracle_reports_a_tampered_run(run, expected, tamper, step, name):
    tamper(run)
    assert [(found.step, found.name) for found in oracle.compare(run, expected)] == [(step, name)]


@pytest.mark.parametrize(
    ("live", "true", "false"),
    [
        ({1}, {1}, {1.0}),
        (OrderedDict(a=1, b=2), {"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (tricky.Point(0, 1), (0, 1), [0, 1]),
        (np.array([np.nan]), np.array([np.nan]), np.array([np.nan], np.float32)),
        (queue.LifoQueue(), deque(), ()),
        (bytearray(1), bytearray(1), Opaque()),
        (gk.Maze(2, 2), gk.Maze(2, 2), gk.generate(2, 2, seed=1)),
        (iter([]), Opaque(), iter([])),
    ],
)
def test_the_oracle_tells_values_apart(live, true, false):
    assert oracle.freeze(true, recorded=True) == oracle.freeze(live) != oracle.freeze(false, recorded=True)
