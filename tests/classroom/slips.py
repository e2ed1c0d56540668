"""Right solutions with one known slip put in at a known line.

The slips are chosen without regard to the checker's edits, so some are of kinds that no edit undoes.
"""

import ast
import copy
import inspect
import random
import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from tests.classroom.answers import RIGHT, students
from tests.classroom.lesson_code import checked_functions, defined

OPERATORS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.FloorDiv,
    ast.BitOr: ast.BitAnd, ast.BitAnd: ast.BitOr, ast.And: ast.Or, ast.Or: ast.And,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.IsNot: ast.Is,
}  # fmt: skip
MIX_UPS = (
    "popleft pop, min max, row col, r c, i j, a b, rows cols, width height, start goal, near cell, near node"
)
MISTAKEN_FOR = {a: b for pair in MIX_UPS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}


class Slip(NamedTuple):
    exercise: str
    kind: str
    make_module: Callable[[], ast.Module]  # made only when needed, as a sample takes few of the slips
    function_name: str
    lines: set[int]  # where a verdict may fairly point

    @property
    def module(self):
        return self.make_module()

    def function(self):
        return defined(self.module, self.function_name)


@cache
def solutions():
    """The lessons' solutions, then others in other styles: the exercise, the function's name and its module."""
    imports = [
        node
        for node in ast.parse(inspect.getsource(students)).body
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    found = list(checked_functions(solutions=True))
    for exercise, answers in RIGHT.items():
        for answer in (answer for answer in answers if inspect.getmodule(answer) is students):
            [tree] = ast.parse(inspect.getsource(answer)).body
            tree.decorator_list = []
            found.append((exercise, tree.name, ast.Module([*imports, tree], [])))
    return found


def changed(node):
    """The kind of slip, and a wrong node to stand in this one's place."""
    wrong = copy.copy(node)
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in OPERATORS:
            wrong.op = OPERATORS[type(op)]()
            yield "operator", wrong
        case ast.Compare(ops=[*others, op]) if type(op) in OPERATORS:
            wrong.ops = [*others, OPERATORS[type(op)]()]
            yield "comparison", wrong
        case ast.Constant(value) if type(value) is int:
            yield "number", ast.Constant(value + 1)
        case ast.Name(name, ast.Load()) if name in MISTAKEN_FOR:
            yield "name", ast.Name(MISTAKEN_FOR[name], ast.Load())
        case ast.Attribute(owner, name) if name in MISTAKEN_FOR:
            yield "name", ast.Attribute(owner, MISTAKEN_FOR[name], ast.Load())
    match node:
        case ast.Expr(ast.Call()) | ast.Assign([ast.Subscript()]) | ast.AugAssign() | ast.Continue():
            yield "line left out", ast.Pass()
        case ast.Assign([ast.Name(name)], value) if re.search(rf"\b{name}\b", ast.unparse(value)):
            yield "result thrown away", ast.Expr(value)
        case (
            ast.BinOp(left, _, ast.Constant(1))
            | ast.BoolOp(values=[left, _])
            | ast.Call(ast.Name("abs"), [left])
        ):
            yield "part left out", left


def with_node_replaced(module, node, wrong):
    return copy.deepcopy(module, {id(node): wrong})


def slips_in(exercise, name, module):
    module = ast.parse(text := ast.unparse(module))
    function = next(node for node in module.body if getattr(node, "name", None) == name)
    for parent in ast.walk(function):
        for node in ast.iter_child_nodes(parent):
            for kind, wrong in changed(node):
                lines = {node.lineno, parent.lineno} if kind == "line left out" else {node.lineno}
                yield Slip(exercise, kind, partial(with_node_replaced, module, node, wrong), name, lines)
        if isinstance(parent, ast.For | ast.While | ast.If) and len(parent.body) > 1 and not parent.orelse:
            last, lines = parent.body[-1], text.splitlines()
            moved = slice(last.lineno - 1, last.end_lineno)
            lines[moved] = [line[4:] for line in lines[moved]]
            if not isinstance(last, ast.Break | ast.Continue):
                yield Slip(exercise, "indent", partial(ast.parse, "\n".join(lines)), name, {last.lineno})


def sample(count, seed, exercises=None):
    chosen = [each for each in solutions() if exercises is None or each[0] in exercises]
    slips = [slip for solution in chosen for slip in slips_in(*solution)]
    return random.Random(seed).sample(slips, min(count, len(slips)))


def lines_blamed(verdict):
    """The lines to which a verdict points as the cause. Where a function raised or ended is a fact, and no blame."""
    match = re.search(r"(?:change to|begins at|perhaps at) line ([\d or]+)", verdict.message)
    return set(map(int, re.findall(r"\d+", match[1]))) if match else set()
