"""The functions that the lessons define."""

import ast
import linecache
from functools import cache
from pathlib import Path

from geokit.classroom.course.build import versions

ROOT = Path(__file__).parents[2]
versions_of = cache(versions)


@cache
def checked_functions(solutions):
    """For each `gk.check(name, function)` in the lessons: the name, the function's name, and the definitions."""
    found = []
    for lesson in sorted(ROOT.glob("notebooks/sources/[0-9]*.md")):
        for path, book in versions_of(lesson).items():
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
