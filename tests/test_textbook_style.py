"""match3/ and maze/ are read on a projector, so they hold short, plain algorithms and nothing else."""

import ast
from pathlib import Path

import pytest

import geokit

PACKAGE = Path(geokit.__file__).parent
FILES = sorted([*PACKAGE.glob("match3/*.py"), *PACKAGE.glob("maze/*.py")])
WIDEST_LINE, LONGEST_FUNCTION, PAGE = 88, 25, 60
ADVANCED = (
    *(ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal, ast.Match),
    *(ast.Try, ast.With, ast.Await, ast.AsyncFunctionDef, ast.LShift, ast.RShift, ast.BitXor, ast.Invert),
)
REFLECTION = {"getattr", "setattr", "hasattr", "vars", "eval", "exec", "isinstance", "type"}
ARGUMENT_CHECKS = {"one_of", "whole_number", "number_between", "instance_of", "cell_within", "list_of"}
ALLOWED_PARTS = ("geokit.core.", "geokit.match3", "geokit.maze")


def faults_in(text):
    """What a student should not have to read, each with its line."""
    faults = [(at, "wide") for at, line in enumerate(text.splitlines(), 1) if len(line) > WIDEST_LINE]
    for node in ast.walk(ast.parse(text)):
        line = getattr(node, "lineno", 0)
        if isinstance(node, ADVANCED):
            faults.append((line, "advanced"))
        if isinstance(node, ast.Name) and node.id in REFLECTION | ARGUMENT_CHECKS:
            faults.append((line, "plumbing"))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("geokit"):
            faults += [] if node.module.startswith(ALLOWED_PARTS) else [(line, "import")]
        if isinstance(node, ast.FunctionDef) and node.end_lineno - line >= LONGEST_FUNCTION:
            faults.append((line, "long"))
        if isinstance(node, ast.For | ast.While) and node.orelse:
            faults.append((line, "advanced"))
    return faults


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_the_textbook_is_plain(file):
    assert faults_in(file.read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("x = " + "1" * WIDEST_LINE, "wide"),
        ("print(x := 1)", "advanced"),
        ("x = 1 << 3", "advanced"),
        ("try: x\nexcept Exception: pass", "advanced"),
        ("for x in y: pass\nelse: pass", "advanced"),
        ("getattr(x, 'y')", "plumbing"),
        ("whole_number('x', x, 1)", "plumbing"),
        ("from geokit.files.formats import load", "import"),
        ("def f():\n" + " x = 1\n" * LONGEST_FUNCTION, "long"),
    ],
)
def test_each_kind_of_fault_is_noticed(text, fault):
    assert [kind for _, kind in faults_in(text)] == [fault]


@pytest.mark.parametrize("name", ["maze/grid.py", "match3/board.py"])
def test_a_maze_and_a_board_each_read_in_a_page(name):
    assert len((PACKAGE / name).read_text("utf-8").splitlines()) <= PAGE
