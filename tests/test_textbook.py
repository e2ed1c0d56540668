"""match3/ and maze/ are read on a projector, so they use no more Python than the lessons teach."""

import ast
from pathlib import Path

import pytest

import geokit

PACKAGE = Path(geokit.__file__).parent


@pytest.mark.parametrize("folder", ["match3", "maze"])
def test_the_textbook_has_no_walrus_and_no_yield(folder):
    trees = {file.name: ast.parse(file.read_text("utf-8")) for file in (PACKAGE / folder).glob("*.py")}
    found = [
        f"{name}, line {node.lineno}"
        for name, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom)
    ]
    assert trees and found == []
