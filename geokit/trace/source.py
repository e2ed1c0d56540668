"""A function's text, its loops, and the statement that each of its lines belongs to."""

import ast
import copy
import linecache
import re
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

from geokit.base.guard import PACKAGE
from geokit.trace.effects import Effects

NOTE = re.compile(r"\s*#: (\w+): (.*?)(\s+# noqa.*)?$")
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False, slots=True)
class Statement:
    line: int
    effects: Effects | None = None  # None if there is no source to read them from
    repeats: bool = False  # a loop on one line: coming back to it is a new step


class Source:
    """Found by code object, as `inspect` cannot find classes that were defined in a notebook cell."""

    def __init__(self, code: CodeType) -> None:
        self.name = code.co_name
        self.first_line = code.co_firstlineno
        self.lines: list[str] = []  # empty if the source cannot be had
        self.notes: dict[int, tuple[str, str]] = {}  # by line: a kind of event, and its sentence
        self.loops: list[range] = []
        self.statements: dict[int, Statement] = {}
        text = linecache.getlines(code.co_filename)
        node = _functions_in("".join(text)).get((code.co_name, code.co_firstlineno))
        if node is None:
            return
        own = [line.rstrip().expandtabs(4) for line in text[self.first_line - 1 : node.end_lineno]]
        margin = min(len(line) - len(line.lstrip()) for line in own if line)
        for number, line in enumerate(own, self.first_line):
            if code.co_filename.startswith(PACKAGE) and (note := NOTE.search(line)):
                self.notes[number], line = (note[1], note[2]), line[: note.start()]
            self.lines.append(line[margin:])
        if code.co_filename.startswith(PACKAGE) and isinstance(node, ast.FunctionDef):
            self._drop_annotations(node)
        self._read(
            [ast.copy_location(ast.Expr(node.body), node)] if isinstance(node, ast.Lambda) else node.body
        )

    def statement_at(self, line: int) -> Statement:
        if line not in self.statements:
            self.statements[line] = Statement(line, repeats=True)
        return self.statements[line]

    def text_of(self, line: int) -> str:
        return (
            self.lines[line - self.first_line].strip()
            if 0 <= line - self.first_line < len(self.lines)
            else ""
        )

    def _drop_annotations(self, node: ast.FunctionDef) -> None:
        """Show geokit's own algorithms as a student would write them."""
        bare = copy.deepcopy(node.args)
        for argument in bare.args:
            argument.annotation = None
        if self.lines[0].endswith(":"):
            self.lines[0] = f"def {node.name}({ast.unparse(bare)}):"
        self.lines = [re.sub(r"^(\s+\w+): [^=]+ = ", r"\1 = ", line) for line in self.lines]

    def _read(self, body: list[ast.stmt]) -> None:
        groups: list[tuple[range, list[ast.AST]]] = []
        for lines, parts in sorted(self._headers(body), key=lambda header: header[0].start):
            if groups and lines.start < groups[-1][0].stop:  # statements that share a line are one step
                earlier, earlier_parts = groups.pop()
                lines, parts = range(earlier.start, max(earlier.stop, lines.stop)), earlier_parts + parts
            groups.append((lines, parts))
        for lines, parts in groups:
            repeats = any(loop.start in lines and loop.stop <= lines.stop for loop in self.loops)
            self.statements |= dict.fromkeys(lines, Statement(lines.start, Effects(parts), repeats))

    def _headers(self, body: list[ast.stmt]) -> list[tuple[range, list[ast.AST]]]:
        """Each statement's lines and syntax, less the blocks under it."""
        headers: list[tuple[range, list[ast.AST]]] = []
        for node in body:
            start = getattr(node, "pattern", node).lineno
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                headers.append((range(start, start + 1), [ast.Name(node.name, ast.Store())]))
                continue
            inner = [child for block in BLOCKS for child in getattr(node, block, ())]
            parts: list[ast.AST] = [child for child in ast.iter_child_nodes(node) if child not in inner]
            parts = parts if inner else [node]
            if isinstance(node, ast.ExceptHandler) and node.name:
                parts.append(ast.Name(node.name, ast.Store()))
            ends = [getattr(each, "end_lineno", None) or start for part in parts for each in ast.walk(part)]
            headers += [(range(start, max(ends, default=start) + 1), parts), *self._headers(inner)]
            if isinstance(node, ast.While | ast.For):
                self.loops.append(range(start, (node.end_lineno or start) + 1))
        return headers


@lru_cache(maxsize=64)
def _functions_in(text: str) -> dict[tuple[str, int], Function]:
    """By name and first line, as a code object knows them."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return {}
    functions: dict[tuple[str, int], Function] = {}
    for node in nodes:
        if isinstance(node, ast.Lambda):
            functions.setdefault(("<lambda>", node.lineno), node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            functions[node.name, min(part.lineno for part in (node, *node.decorator_list))] = node
    return functions


@lru_cache(maxsize=512)
def source_of(code: CodeType, filename: str) -> Source:
    """Code objects compare equal across files, so the file is part of the key."""
    return Source(code)
