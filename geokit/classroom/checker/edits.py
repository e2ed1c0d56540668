"""Small edits to a function's source, each of which would undo one kind of slip.

The edited code is run, and a guard cannot stop a single step. So no edit may read an iterator to its end, or
add a list to itself, which would soon fill the memory.
"""

import ast
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import accumulate, combinations, pairwise, permutations, product
from textwrap import indent
from typing import Any, NamedTuple

Types = dict[str, set[str]]  # for each variable, the types of the values that it was seen to hold
Rewrites = Iterator[tuple[str, Any, str]]  # each is the mistake, a node, and the text to stand in its place

WORD = re.compile(r"is not|not in|[-+|&<>=!]=|//|\w+|\S")
MIXED_UP = {  # families of words, any one of which may have been written for another
    "off_by_one": ["<,<=", ">,>=", "0,1", "1,2", "2,3", "3,4"],
    "wrong_comparison": ["==,!=,<,<=,>,>="],
    "test_reversed": ["in,not in", "is,is not"],
    "and_or": ["and,or"],
    "wrong_operator": ["+,-,*", "*,/,//,%", "|,&,-", "+=,-="],
    "wrong_constant": ["True,False"],
    "wrong_function": ["min,max", "any,all", "int,round", "pop,popleft", "add,update", "neighbors,adjacent"],
    "if_for_while": ["if,while"],
    "elif_for_if": ["elif,if"],
    "stops_early": ["break,continue"],
    "prints_answer": ["print,return"],
}
SAFE_TO_SWAP = {"number", "cell", "set", "dict", "Board"}
ADDING = {"set": "{}.add({})", "list": "{}.append({})", "deque": "{}.append({})"}


class Edit(NamedTuple):
    mistake: str
    node: Any  # where to look
    span: slice  # of the source
    new: str


class Source:
    """A function's syntax tree, and where each of its nodes lies in the text of its file."""

    def __init__(self, tree: ast.AST, lines: list[str]) -> None:
        starts = [0, *accumulate(map(len, lines))]

        def offset(line: int, byte: int) -> int:
            return starts[line - 1] + len(lines[line - 1].encode()[:byte].decode())

        nodes: list[Any] = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]
        self.text = "".join(lines)
        self.spans = {
            node: slice(offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset))
            for node in nodes
        }
        self.whole = self.spans[tree]

    def of(self, node: Any) -> str:
        return self.text[self.spans[node]]

    def node_at(self, offset: int) -> Any:
        """The innermost, which is the last, since a walk goes from the outside in."""
        return [node for node, span in self.spans.items() if span.start <= offset < span.stop][-1]

    def edited(self, edit: Edit) -> str:
        return (
            self.text[self.whole.start : edit.span.start]
            + edit.new
            + self.text[edit.span.stop : self.whole.stop]
        )


def edits_of(source: Source, types: Types) -> Iterator[Edit]:
    """Where several edits to one line would do, the first names the slip. So the most telling come first."""
    yield from rewritten(lost_work, source, types)
    yield from other_words(source)
    yield from rewritten(in_statements, source, types)
    yield from rewritten(in_expressions, source, types)
    for node in source.spans:
        yield from moved_lines(node, source)


def rewritten(rewrite: Callable[..., Rewrites], source: Source, types: Types) -> Iterator[Edit]:
    for node in source.spans:
        for mistake, part, new in rewrite(node, source, types):
            yield Edit(mistake, part, source.spans[part], new)


def other_words(source: Source) -> Iterator[Edit]:
    for word in WORD.finditer(source.text, source.whole.start, source.whole.stop):
        for mistake, families in MIXED_UP.items():
            for family in (each.split(",") for each in families):
                if word[0] in family:
                    node, span = source.node_at(word.start()), slice(*word.span())
                    yield from (Edit(mistake, node, span, other) for other in family if other != word[0])


def lost_work(node: Any, source: Source, types: Types) -> Rewrites:
    """A value is worked out, and then thrown away or written over."""
    text = source.of(node)
    match node:
        case ast.Expr(ast.Call() | ast.Subscript() | ast.BinOp()):
            yield "result_dropped", node, f"return {text}"
            for name in variables_in(text, types):
                yield "result_dropped", node, f"{name} = {text}"
        case ast.Assign([ast.Subscript() as entry]):
            table, _, indices = re.sub(r"\]\[", ", ", source.of(entry)).partition("[")
            before = source.text[source.whole.start : source.spans[node].start].replace("][", ", ")
            for base in re.findall(rf"\b{re.escape(table)}\[([-\d, ()]+)\] *=", before):
                yield "base_case_lost", node, f"if [{indices} != [{base}]: {text}"


def in_statements(node: Any, source: Source, types: Types) -> Rewrites:
    text = source.of(node)
    match node:
        case ast.Assign([ast.Name(name)], value) if name not in variables_in(source.of(value), types):
            for operator in "+=", "|=":
                yield "overwrites", node, f"{name} {operator} {source.of(value)}"
        case ast.If(test) | ast.While(test) | ast.IfExp(test):
            yield "test_reversed", test, f"not ({source.of(test)})"
        case ast.FunctionDef(body=[*_, last]) if not isinstance(last, ast.Return):
            for name in "False", *types:
                yield "no_last_return", last, f"{source.of(last)}{new_line(last)}return {name}"
        case ast.Call(ast.Attribute(owner, "sort" | "reverse" | "append" | "add")):
            yield "method_gives_none", node, f"({text} or {source.of(owner)})"
        case ast.BinOp(ast.List([row]), ast.Mult(), count):
            yield "shared_rows", node, f"[{source.of(row)} for _ in range({source.of(count)})]"


def in_expressions(node: Any, source: Source, types: Types) -> Rewrites:
    text = source.of(node)
    for other in alike(text, types, SAFE_TO_SWAP):
        yield "wrong_variable", node, other
    if "number" in types.get(text, ()) or re.fullmatch(r"len\(.*\)|\w+\[\d\]|\w+\.index\(.*\)", text):
        yield from (("off_by_one", node, f"({text} {sign} 1)") for sign in "+-")
    match node:
        case ast.Name(name) if "unknown" in types.get(name, ()):
            yield from (("wrong_variable", node, other) for other in get_close_matches(name, types))
        case ast.Subscript(items, index):
            yield from (
                ("wrong_index", index, end) for end in ("0", "1", "-1") if re.match(r"-?\d", source.of(index))
            )
            yield from (
                ("wrong_variable", items, other) for other in alike(source.of(items), types, {"list", "str"})
            )
        case ast.Call(ast.Attribute(items, "pop")):
            yield from (("wrong_index", node, f"{source.of(items)}.pop({end})") for end in (0, -1))
        case ast.BinOp(op=ast.Sub()):
            yield "no_abs", node, f"abs({text})"
    if isinstance(node, ast.Assign | ast.Expr | ast.Return | ast.Compare | ast.Tuple | ast.BinOp):
        for a, b in combinations(variables_in(text, types), 2):
            if b in alike(a, types, SAFE_TO_SWAP):
                swapped = ({a: b, b: a}.get(word, word) for word in re.split(r"(\w+)", text))
                yield "wrong_way_round", node, "".join(swapped)


def moved_lines(node: Any, source: Source) -> Iterator[Edit]:
    """A statement goes into or out of a loop or an `if`, at its top or at its end."""
    if isinstance(node, ast.For | ast.While | ast.If):
        first, last = node.body[0], (node.orelse or node.body)[-1]
        start, stop = source.spans[node].start, source.spans[first].stop
        header = source.text[start : source.spans[first].start]
        yield Edit(
            "wrong_place", first, slice(start, stop), f"{source.of(first)}{new_line(node)}{header}pass"
        )
        yield shifted(last, node, source)
    if isinstance(node, ast.stmt):
        for before, after in pairwise(getattr(node, "body", [])):
            if isinstance(before, ast.For | ast.While | ast.If):
                yield shifted(after, before.body[0], source)
            if isinstance(after, ast.For | ast.While):
                top = after.body[0]
                new = f"{source.of(before)}{new_line(top)}{source.of(top)}"
                yield Edit("wrong_place", before, source.spans[top], new)


def shifted(statement: Any, level_with: Any, source: Source) -> Edit:
    span, margin = source.spans[statement], statement.col_offset
    text = indent(source.of(statement).replace(new_line(statement), "\n"), " " * level_with.col_offset)
    return Edit("wrong_indent", statement, slice(span.start - margin, span.stop), text)


def missing_lines(source: Source, types: Types) -> Iterator[Edit]:
    """One more line at the end of a block: `best = score`, `seen.add(cell)` or `came_from[near] = cell`."""
    values = [name for name in types if types[name] & {"number", "cell"}]
    lines = [("not_updated", f"{a} = {b}") for a in values for b in alike(a, types, SAFE_TO_SWAP)]
    for store in types:
        forms = [form for kind, form in ADDING.items() if kind in types[store]]
        lines += [("not_noted", form.format(store, value)) for form, value in product(forms, values)]
        if "dict" in types[store]:
            lines += [("not_noted", f"{store}[{key}] = {value}") for key, value in permutations(values, 2)]
    for block in reversed(source.spans):
        if isinstance(block, ast.For | ast.While | ast.If):
            last = block.body[-1]
            for mistake, line in lines:
                yield Edit(mistake, block, source.spans[last], f"{source.of(last)}{new_line(last)}{line}")


def new_line(statement: Any) -> str:
    """A line break, and then the indent of this statement."""
    return "\n".ljust(1 + statement.col_offset)


def variables_in(text: str, types: Types) -> list[str]:
    return [name for name in types if name in WORD.findall(text)]


def alike(name: str, types: Types, among: set[str]) -> list[str]:
    """The other variables that have held the same one of these types."""
    return [other for other in types if other != name and types[other] & types.get(name, set()) & among]
