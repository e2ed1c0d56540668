"""A function's text, its loops, and the statement that each of its lines belongs to."""

import ast
import copy
import linecache
import re
import sys
import warnings
from dataclasses import dataclass, field
from dis import get_instructions
from functools import cached_property, lru_cache
from inspect import CO_VARARGS
from itertools import pairwise
from textwrap import dedent
from types import CodeType

from geokit.core.guard import PACKAGE, jumps_to_itself
from geokit.player.recorder.mutation_analysis import Effects
from geokit.player.recorder.peek import Peek, peeker

BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
UNNAMED = {
    ast.Lambda: "<lambda>",
    ast.GeneratorExp: "<genexpr>",
    ast.ListComp: "<listcomp>",
    ast.SetComp: "<setcomp>",
    ast.DictComp: "<dictcomp>",
}
Syntax = ast.stmt | ast.expr
Function = ast.FunctionDef | ast.AsyncFunctionDef
ANYTHING = Effects([ast.alias("")])
# The owner, the tuple of keys, whether it is a store, and the syntax of the keys.
Subscript = tuple[Peek, Peek, bool, tuple[ast.expr, ...]]


@dataclass(eq=False, slots=True)
class Statement:
    line: int
    repeats: bool = False  # a loop on one line: coming back to it is a new step
    parts: list[ast.AST] = field(default_factory=list)  # its syntax, less the blocks under it
    effects: Effects = ANYTHING
    binds: list[str] | None = None  # its function's variables that it can set or delete. None is any at all
    body: range = range(0)  # of a `for`: the lines from which it goes round again


class Statements(dict[int, Statement]):
    def __missing__(self, line: int) -> Statement:
        """With no source to go by, any line may be a loop, and may change anything."""
        return self.setdefault(line, Statement(line, repeats=True))


class Source:
    """Found by code object, as `inspect` cannot find classes that were defined in a notebook cell."""

    def __init__(self, code: CodeType) -> None:
        self.code, self.name, self.first_line = code, code.co_name, code.co_firstlineno
        self.is_ours = code.co_filename.startswith(PACKAGE)
        self.arguments = code.co_varnames[: code.co_argcount + bool(code.co_flags & CO_VARARGS)]
        self.globals = {op.argval for op in get_instructions(code) if op.opname.endswith("_GLOBAL")}
        self.spins = jumps_to_itself(code)
        self.def_line = self.first_line  # below any decorators
        self.lines: list[str] = []  # empty if the source cannot be had
        self.loops: list[range] = []
        self.tests: dict[int, tuple[ast.expr, int]] = {}  # by line: a condition, and the line run if it holds
        self.block_starts: dict[int, int] = {}  # by the line of an `if` or a loop: the first line under it
        self.folded = range(0)  # the later lines of a signature that is shown on one line
        self.statements = Statements()
        text = linecache.getlines(code.co_filename)
        nodes, codes = _parse("".join(text))
        on_its_line = (each for each in codes if each.co_firstlineno == self.first_line)
        is_current = _spelling(code) in map(_spelling, on_its_line)
        self.nodes = nodes.get((self.name, self.first_line), []) if is_current else []
        if self.nodes:
            node = self.nodes[0]
            own = [line.rstrip().expandtabs(4) for line in text[self.first_line - 1 : node.end_lineno]]
            self.lines = dedent("\n".join(own)).split("\n")
            if isinstance(node, Function):
                self.def_line = node.lineno
                # `except ... as name` deletes the name on whichever line leaves the block.
                self._caught = [
                    each.name for each in ast.walk(node) if isinstance(each, ast.ExceptHandler) and each.name
                ]
                self._read(node.body)
                if self.is_ours:
                    self._drop_annotations(node)
        self.entry = Statement(self.def_line, effects=Effects([]), binds=[])  # a call's first step

    def text_of(self, line: int) -> str:
        index = line - self.first_line
        return self.lines[index].strip() if 0 <= index < len(self.lines) else ""

    @cached_property
    def whole(self) -> Effects:
        """What a lambda or a generator expression can change. Two on one line are taken together."""
        parts = [part for node in self.nodes for part in ast.iter_child_nodes(node)]
        effects = Effects(parts)
        return effects if parts and self._are_own(effects.binds) else ANYTHING

    @cached_property
    def subscripts(self) -> dict[int, Subscript]:
        """By the offset of the instruction that does the last lookup of `grid[r][c]`, or of `grid.get(cell)`."""
        every = [new for node in self.nodes for each in ast.walk(node) if (new := _as_subscript(each))]
        inner = {each.value for each in every}
        outer = {(n.lineno, n.end_lineno, n.col_offset, n.end_col_offset): n for n in every if n not in inner}
        found: dict[int, Subscript] = {}
        for op in get_instructions(self.code):
            is_lookup = op.opname == "CALL" or op.opname.startswith(("BINARY_", "STORE_S"))
            if is_lookup and (owner := outer.get(op.positions)):  # type: ignore[arg-type]
                keys: list[ast.expr] = []
                while isinstance(owner, ast.Subscript):
                    keys.insert(0, owner.slice)
                    owner = owner.value  # type: ignore[assignment]
                found[op.offset] = peeker(owner), peeker(ast.Tuple(keys)), "STORE" in op.opname, tuple(keys)
        return found

    def _drop_annotations(self, node: Function) -> None:
        """Show geokit's own algorithms as a student would write them."""
        bare = copy.deepcopy(node.args)
        for argument in bare.args:
            argument.annotation = None
        first = node.lineno - self.first_line
        last = next(index for index in range(first, len(self.lines)) if self.lines[index].endswith(":"))
        self.lines[first], self.folded = f"def {node.name}({ast.unparse(bare)}):", range(first + 1, last + 1)
        self.lines = [re.sub(r"^(\s+\w+): [^=]+ = ", r"\1 = ", line) for line in self.lines]

    def _read(self, body: list[ast.stmt]) -> None:
        for node in body:
            start = _line_of(node)
            if isinstance(node, Function | ast.ClassDef):
                header = range(_first_line(node), max(node.body[0].lineno, start + 1))
                self.statements |= dict.fromkeys(header, Statement(start))
                continue
            inner = [child for block in BLOCKS for child in getattr(node, block, ())]
            parts = [child for child in ast.iter_child_nodes(node) if child not in inner] if inner else [node]
            end = max(
                (getattr(each, "end_lineno", start) for part in parts for each in ast.walk(part)),
                default=start,
            )
            statement = self.statements.get(start, Statement(start))  # those that share a line are one step
            statement.parts += parts
            statement.effects = Effects(statement.parts)
            binds = [*statement.effects.binds, *self._caught]
            statement.binds = binds if self._are_own(binds) else None
            self.statements |= dict.fromkeys(range(start, end + 1), statement)
            if not inner:
                continue
            self.block_starts[start] = block_start = _line_of(inner[0])
            if isinstance(node, ast.If | ast.While) and block_start > end:
                self.tests[start] = node.test, block_start
            if isinstance(node, ast.While | ast.For):
                self.loops.append(range(start, (node.end_lineno or start) + 1))
                statement.repeats = block_start <= end
            if isinstance(node, ast.For):
                statement.body = self.loops[-1][1:]
            self._read(inner)

    def _are_own(self, names: list[str]) -> bool:
        """Is none a global, an enclosing function's variable, or a private name, which a class would rename?"""
        outer = self.globals.union(self.code.co_freevars)
        return not any(name in outer or name.startswith("__") for name in names)


def _line_of(node: ast.stmt) -> int:
    """A `case` has no line of its own, but its pattern has."""
    return getattr(node, "pattern", node).lineno


def _as_subscript(node: ast.AST) -> ast.Subscript | None:
    match node:
        case ast.Call(ast.Attribute(owner, "get"), [key, *_]):
            return ast.copy_location(ast.Subscript(owner, key, ast.Load()), node)
    return node if isinstance(node, ast.Subscript) else None


def crashes_python(code: CodeType) -> str | None:
    """Python 3.13.0 to 3.13.2 crash on reading a comprehension's variable, if a closure has one of that name."""
    if not (3, 13) <= sys.version_info < (3, 13, 3):
        return None
    pairs = pairwise(get_instructions(code))
    hidden = (
        op.argval for op, then in pairs if op.opname == "LOAD_FAST_AND_CLEAR" and then.opname != "MAKE_CELL"
    )
    return next((name for name in hidden if name in code.co_cellvars), None)


def _first_line(node: Syntax) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


@lru_cache(maxsize=8)  # code that has not been edited is mostly equal to what its file compiles to
def _spelling(code: CodeType) -> tuple[object, ...]:
    """The names that code uses, in order. They tell whether a file has been edited since it was run."""
    return tuple(
        op.argval for op in get_instructions(code) if isinstance(op.argval, str) and "CONST" not in op.opname
    )


@lru_cache(maxsize=64)
def _parse(text: str) -> tuple[dict[tuple[str, int], list[Syntax]], list[CodeType]]:
    """A file's functions by name and first line, as a code object knows them; and its code objects."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they were given when it was run
            tree = ast.parse(text)
            codes = [compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)]
    except (SyntaxError, ValueError):
        return {}, []
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    nodes: dict[tuple[str, int], list[Syntax]] = {}
    for node in ast.walk(tree):
        if isinstance(node, Syntax) and (name := UNNAMED.get(type(node)) or getattr(node, "name", "")):
            nodes.setdefault((name, _first_line(node)), []).append(node)
    return nodes, codes


@lru_cache(maxsize=512)
def source_of(code: CodeType, filename: str) -> Source:
    """Code objects compare equal across files, so the file is part of the key."""
    return Source(code)
