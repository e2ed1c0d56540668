"""Small edits to a function's syntax tree, each of which would undo one sort of slip.

The edited code is run, and a guard cannot stop a single step. So no edit may read an iterator to its end.
"""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations, product
from typing import Any, NamedTuple

Sorts = dict[str, set[str]]  # for each variable, the sorts of value that it was seen to hold

BOUNDS: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
COMPARISONS = [
    (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
]
OPERATORS = [
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
    (ast.BitOr, ast.BitAnd, ast.Sub),
    (ast.Add, ast.Mult),
]
CALLS = [
    ("min", "max"),
    ("any", "all"),
    ("sum", "len"),
    ("int", "round"),
    ("floor", "ceil"),
    ("pop", "popleft"),
    ("append", "appendleft", "extend"),
    ("add", "update"),
    ("neighbors", "adjacent"),
]


class Edit(NamedTuple):
    mistake: str
    node: Any  # where to look
    changes: dict[int, Any]  # by the id of a node, what stands in its place: a node, or a list of statements
    way: str = ""  # the same slip is often made twice, once for rows and once for columns


def edits_of(tree: ast.AST, sorts: Sorts) -> list[Edit]:
    nodes = list(ast.walk(tree))
    makers = deletions, in_blocks, in_statements, in_tests, in_numbers, in_calls, in_notation
    singles = [edit for make in makers for node in nodes for edit in make(node)]
    singles += [
        edit for node in nodes for make_with in (endings, in_names) for edit in make_with(node, sorts)
    ]
    twice = [
        Edit(a.mistake, a.node, a.changes | b.changes, "twice")
        for a, b in combinations([edit for edit in singles if edit.way], 2)
        if a.way == b.way and not a.changes.keys() & b.changes.keys()
    ]
    return [*singles, *twice, *omissions(nodes, sorts), *look_ups(nodes, sorts)]


def swap(mistake: str, node: Any, new: Any, way: str = "") -> Edit:
    return Edit(mistake, node, {id(node): new}, way)


def but(node: Any, **fields: Any) -> Any:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def others(thing: Any, families: list[Any]) -> list[Any]:
    return [other for family in families if thing in family for other in family if other != thing]


def call(name: str, *arguments: Any) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def deletions(node: Any) -> Iterator[Edit]:
    """These come first, as many another edit can do no more than make a harmful line harmless."""
    if isinstance(node, ast.Break | ast.Return):
        yield swap("stops_early", node, ast.Pass())
    elif isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Continue):
        yield swap("needless_line", node, ast.Pass())


def in_blocks(node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.For | ast.While | ast.If) and len(node.body) > 1 and not node.orelse:
        yield Edit("wrong_indent", node.body[-1], {id(node): [but(node, body=node.body[:-1]), node.body[-1]]})
    body = getattr(node, "body", None)
    for first, second in pairwise(body if isinstance(body, list) else []):
        if isinstance(first, ast.For | ast.While | ast.If) and not first.orelse:
            yield Edit(
                "wrong_indent",
                second,
                {id(first): but(first, body=[*first.body, but(second)]), id(second): []},
            )
            if isinstance(second, ast.Assign) or isinstance(first.body[0], ast.Assign):
                hoisted = [first.body[0], but(first, body=first.body[1:] or [ast.Pass()])]
                yield Edit("wrong_place", first.body[0], {id(first): hoisted})
        if isinstance(first, ast.Assign) and isinstance(second, ast.For | ast.While):
            yield Edit("wrong_place", first, {id(second): but(second, body=[but(first), *second.body])})
        if isinstance(first, ast.Assign | ast.Expr) and isinstance(second, ast.If):
            inside = but(second, body=[but(first), *second.body])
            yield Edit("wrong_place", first, {id(first): [], id(second): inside})
        yield Edit("wrong_place", first, {id(first): [but(second), first], id(second): []})


def in_statements(node: Any) -> Iterator[Edit]:
    match node:
        case ast.If(test, body, [ast.If() as following]):
            yield Edit("elif_for_if", following, {id(node): [but(node, orelse=[]), following]}, "elif")
        case ast.If(test, body, []):
            yield swap("if_for_while", node, ast.While(test, body, []))
        case ast.Break():
            yield swap("stops_early", node, ast.Continue())
        case ast.Assign([ast.Name() as target], value):
            for op in ast.Add(), ast.BitOr():
                if not any(getattr(each, "id", None) == target.id for each in ast.walk(value)):
                    yield swap("overwrites", node, ast.AugAssign(target, op, value))
            if getattr(getattr(value, "func", None), "attr", "") in ("append", "add", "extend", "update"):
                yield swap("method_gives_none", node, ast.Expr(value))
        case ast.For(_, ast.Name() as items):  # not list(items), which for an iterator may have no end
            snapshot = ast.Call(ast.Attribute(but(items), "copy", ast.Load()), [], [])
            yield Edit("changed_while_looping", node, {id(items): snapshot})
        case ast.Expr(ast.Call() as value):
            yield swap("result_dropped", node, ast.Return(value))
            for name in dict.fromkeys(each.id for each in ast.walk(value) if isinstance(each, ast.Name)):
                yield swap("result_dropped", node, ast.Assign([ast.Name(name, ast.Store())], value))


def in_notation(node: Any) -> Iterator[Edit]:
    """Python that does not mean what it seems to."""
    match node:
        case ast.BinOp(ast.List([row]), ast.Mult(), count) if not isinstance(row, ast.Constant):
            each = ast.comprehension(ast.Name("_", ast.Store()), call("range", count), [], 0)
            yield swap("shared_rows", node, ast.ListComp(row, [each]))
        case ast.Subscript(items, ast.Slice(None, None, ast.UnaryOp())):
            yield swap("needless_call", node, items)
        case ast.Dict([]):
            yield swap("dict_for_set", node, call("set"))
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, ast.BinOp() as right):
            yield swap("brackets", node, bracketed(left, op, right), "brackets")
        case ast.Call(ast.Name("zip"), [ast.Name() as only]):
            yield Edit("no_star", node, {id(only): ast.Starred(but(only), ast.Load())})
        case ast.Call(ast.Name("set" | "list" | "deque"), [ast.Name() as only]):
            yield Edit("brackets", node, {id(only): ast.List([but(only)], ast.Load())})
        case ast.Call(ast.Attribute(attr="append" | "add"), [_, _, *_] as several):
            yield swap("brackets", node, but(node, args=[ast.Tuple(several, ast.Load())]), "tuple")


def bracketed(left: Any, op: ast.operator, right: Any) -> Any:
    """`a - b * c / d` as `(a - b) * c / d`."""
    if isinstance(right, ast.BinOp):
        return but(right, left=bracketed(left, op, right.left))
    return ast.BinOp(left, op, right)


def in_tests(node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Compare):
        for place, kind in enumerate(map(type, node.ops)):
            for other in sorted(others(kind, COMPARISONS), key=lambda other: other is not BOUNDS.get(kind)):
                new = but(node, ops=[*node.ops[:place], other(), *node.ops[place + 1 :]])
                is_bound = other is BOUNDS.get(kind)
                yield swap(
                    "off_by_one" if is_bound else "wrong_comparison", node, new, f"{kind}{other}" * is_bound
                )
    elif isinstance(node, ast.BoolOp):
        yield swap(
            "and_or", node, but(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And()), "and"
        )
        for value in node.values:
            yield Edit("needless_test", value, {id(value): ast.Constant(isinstance(node.op, ast.And))})
    if isinstance(node, ast.If | ast.While | ast.IfExp):
        yield swap("test_reversed", node.test, ast.UnaryOp(ast.Not(), node.test))


def in_numbers(node: Any) -> Iterator[Edit]:
    match node:
        case ast.Subscript(_, ast.Constant(int()) | ast.UnaryOp() as index):
            for number in 0, 1, -1:
                yield Edit("wrong_index", node, {id(index): ast.Constant(number)}, f"index {number}")
            return
        case ast.Constant(bool(truth)):
            yield swap("wrong_constant", node, ast.Constant(not truth))
        case ast.Constant(int(number)):
            for step in 1, -1:
                yield swap("off_by_one", node, ast.Constant(number + step), f"{number} {step}")
        case ast.BinOp() | ast.AugAssign():
            for other in others(kind := type(node.op), OPERATORS):
                yield swap("wrong_operator", node, but(node, op=other()), f"{kind}{other}")
    is_range = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range"
    ends: list[Any] = (
        node.args if is_range else [node.lower, node.upper] if isinstance(node, ast.Slice) else []
    )
    ends = node.comparators if isinstance(node, ast.Compare) and type(node.ops[0]) in BOUNDS else ends
    for end in [node.slice] if isinstance(node, ast.Subscript) else ends:
        for step in (1, -1) if isinstance(end, ast.Name | ast.Call | ast.BinOp) else ():
            yield swap("off_by_one", end, ast.BinOp(end, ast.Add(), ast.Constant(step)), f"end {step}")


def in_calls(node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield swap("no_abs", node, call("abs", node), "abs")
        yield swap("wrong_way_round", node, but(node, left=node.right, right=node.left), "minus")
    elif isinstance(node, ast.Tuple) and len(node.elts) == 2:
        yield swap("wrong_way_round", node, but(node, elts=node.elts[::-1]))
    if not isinstance(node, ast.Call):
        return
    field = "attr" if isinstance(node.func, ast.Attribute) else "id"
    for other in others(name := getattr(node.func, field, ""), CALLS):
        yield swap("wrong_function", node, but(node, func=but(node.func, **{field: other})), other)
    if name in ("abs", "sorted", "reversed", "set", "int", "round") and node.args:
        yield swap("needless_call", node, node.args[0], name)
    if name == "pop":
        yield swap("wrong_index", node, but(node, args=[] if node.args else [ast.Constant(0)]))
    if name in ("sort", "reverse") and isinstance(node.func, ast.Attribute):
        ordered = but(
            call("sorted" if name == "sort" else "reversed", node.func.value), keywords=node.keywords
        )
        yield swap("method_gives_none", node, call("list", ordered))


def in_names(node: Any, sorts: Sorts) -> Iterator[Edit]:
    """Only numbers and cells stand in for each other: a list that is added to itself soon fills the memory."""

    def alike(name: str) -> list[str]:
        return [other for other in sorts if other != name and sorts[other] & sorts.get(name, set()) - {"set"}]

    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        for other in alike(node.id):
            yield swap("wrong_variable", node, but(node, id=other))
    elif isinstance(node, ast.Return) and isinstance(node.value, ast.Name):
        for other in sorts:
            yield swap("wrong_variable", node.value, but(node.value, id=other))
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Compare | ast.BoolOp):
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        for a, b in combinations(dict.fromkeys(each.id for each in names), 2):
            if b in alike(a):
                changes = {
                    id(each): but(each, id=b if each.id == a else a) for each in names if each.id in (a, b)
                }
                yield Edit("wrong_way_round", node, changes)


def endings(node: Any, sorts: Sorts) -> Iterator[Edit]:
    if isinstance(node, ast.FunctionDef) and not isinstance(last := node.body[-1], ast.Return):
        for value in [ast.Constant(False), *(ast.Name(name, ast.Load()) for name in sorts)]:
            yield Edit("no_last_return", node, {id(last): [last, ast.Return(value)]})


def omissions(nodes: list[Any], sorts: Sorts) -> Iterator[Edit]:
    """A line left out at the end of a block: `best = score`, or `seen.add(cell)`."""
    blocks = [node for node in nodes if isinstance(node, ast.For | ast.While | ast.If)]
    for block, (a, b) in product(blocks, permutations(sorts, 2)):
        is_noting = "set" in sorts[a]
        if sorts[b] & ({"cell", "number"} if is_noting else sorts[a]):
            line = ast.parse(f"{a}.add({b})" if is_noting else f"{a} = {b}").body[0]
            yield swap(
                "not_noted" if is_noting else "not_updated", block, but(block, body=[*block.body, line])
            )


def look_ups(nodes: list[Any], sorts: Sorts) -> Iterator[Edit]:
    """A number or a cell, where the function elsewhere looks something up: `a` for `root(parent, a)`."""
    loaded = [node for node in nodes if not isinstance(getattr(node, "ctx", None), ast.Store)]
    names = [node for node in loaded if isinstance(node, ast.Name) and sorts.get(node.id, set()) - {"set"}]
    found = {ast.unparse(node): node for node in loaded if isinstance(node, ast.Call | ast.Subscript)}
    for (text, look_up), name in product(found.items(), names):
        may_be_number = isinstance(look_up, ast.Subscript) and "number" in sorts[name.id]
        if (may_be_number or name.id in re.findall(r"\w+", text)) and name not in ast.walk(look_up):
            yield swap("wrong_value", name, edited(look_up, {}))


def edited(node: Any, changes: dict[int, Any]) -> Any:
    """A copy of a tree with the changes made. Each is used up, since it may hold the node that it replaces."""
    if isinstance(node, list):
        parts = [edited(item, changes) for item in node]
        return [item for part in parts for item in (part if isinstance(part, list) else [part])]
    if id(node) in changes:
        return edited(changes.pop(id(node)), changes)
    if not isinstance(node, ast.AST) or not (node._fields or node._attributes):
        return node
    fields = {name: edited(value, changes) for name, value in ast.iter_fields(node)}
    return type(node)(**fields, **dict.fromkeys(node._attributes, 1))
