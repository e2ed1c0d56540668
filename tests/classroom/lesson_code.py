"""The functions that the lessons define, and mechanical mutants of their solutions."""

import ast
import copy
import linecache
from functools import cache
from pathlib import Path

from geokit.classroom.course.build import versions

ROOT = Path(__file__).parents[2]

SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult,
    ast.BitOr: ast.BitAnd, ast.BitAnd: ast.BitOr,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.IsNot: ast.Is, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip
RENAMES = {
    "popleft": "pop",
    "min": "max",
    "max": "min",
    "row": "col",
    "col": "row",
    "start": "goal",
    "near": "cell",
}


@cache
def checked_functions(solutions):
    """For each `gk.check(name, function)` in the lessons: the name, the function's name, and the definitions."""
    found = []
    for lesson in sorted(ROOT.glob("notebooks/sources/*.md")):
        for path, book in versions(lesson).items():
            if ("solutions" in path.parts) == solutions:
                tree = ast.parse("\n".join(cell.source for cell in book.cells if cell.cell_type == "code"))
                kept = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ImportFrom)]
                calls = [
                    node.value
                    for node in tree.body
                    if isinstance(node, ast.Expr) and ast.unparse(node).startswith("gk.check(")
                ]
                module = ast.Module([*ast.parse("import geokit as gk").body, *kept], [])
                found += [
                    (call.args[0].value, call.args[1].id, module)
                    for call in calls
                    if isinstance(call.args[1], ast.Name)
                ]
    return found


def defined(module, name):
    """With its source kept, as a notebook keeps a cell's."""
    source, space = ast.unparse(ast.fix_missing_locations(module)), {}
    filename = f"<lesson {hash(source)}>"
    linecache.cache[filename] = len(source), None, source.splitlines(True), filename
    exec(compile(source, filename, "exec"), space)
    return space[name]


def mutants(module, name):
    """The function with one operator, number or name changed, or one statement left out."""

    def nodes(tree):
        return list(ast.walk(next(node for node in tree.body if getattr(node, "name", None) == name)))

    for index in range(len(nodes(module))):
        node = nodes(tree := copy.deepcopy(module))[index]
        if type(getattr(node, "op", None)) in SWAPS:
            node.op = SWAPS[type(node.op)]()
        elif isinstance(node, ast.Compare) and type(node.ops[-1]) in SWAPS:
            node.ops[-1] = SWAPS[type(node.ops[-1])]()
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            node.value += 1
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in RENAMES:
            node.id = RENAMES[node.id]
        elif isinstance(node, ast.Attribute) and node.attr in RENAMES:
            node.attr = RENAMES[node.attr]
        elif isinstance(node, ast.Expr) or (
            isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
        ):
            node.__class__, node.value = ast.Expr, ast.Constant(None)
        else:
            continue
        yield ast.unparse(nodes(tree)[0]), defined(tree, name)
