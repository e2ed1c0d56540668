"""Small edits to a function's source, each of which would undo one kind of slip.

The edited code is run, and a guard cannot stop a single step. So no edit may read an iterator to its end, or
add a list to itself, which would soon fill the memory.
"""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import accumulate, combinations, pairwise, product
from linecache import getlines
from textwrap import indent
from typing import Any, NamedTuple

from geokit.classroom.checker.source import definition_of

Types = dict[str, set[str]]  # for each variable, the types of the values that it was seen to hold

WORD = re.compile(r"is not|not in|[-+|&<>=!]=|//|\w+|\S")
CALL_BEFORE_LAST_ARGUMENT = r"(?<![\w.])(\w+\((?:\w+, *)?)\w+\)"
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
REWRITES = [  # a mistake, a pattern for a whole expression or statement, and what may stand in its place
    ("off_by_one", r"len\(.*\)|\w+\[\d\]|\w+\.index\(.*\)", r"(\g<0> + 1)", r"(\g<0> - 1)"),
    ("test_reversed", r"(if|elif|while) (.*?):(\s.*)", r"\1 not (\2):\3"),
    ("wrong_index", r"(.+)\[-?\d\]", r"\1[0]", r"\1[1]", r"\1[-1]"),
    ("wrong_index", r"(\w+\.pop)\(0?\)", r"\1(0)", r"\1()"),
    ("no_abs", r"[\w\[\]]+ *- *[\w\[\]]+", r"abs(\g<0>)"),
    ("overwrites", r"(\w+) *=(?!.*\b\1\b)(.*)", r"\1 +=\2", r"\1 |=\2"),
    ("method_gives_none", r"(\w+)\.(sort|reverse|append|add)\(.*\)", r"(\g<0> or \1)"),
    ("shared_rows", r"\[(\[.*)\] *\*(.*)", r"[\1 for _ in range(\2)]"),
]
LOST_WORK = {"result_dropped", "base_case_lost"}  # these say more than any symptom, or any other edit
FAR_FETCHED = {"wrong_value", "wrong_variable", "wrong_way_round"}  # there are many of these
SAFE_TO_SWAP = {"number", "cell", "set", "dict", "Board"}
NOTING = {"set": "{}.add({})", "list": "{}.append({})", "deque": "{}.append({})", "dict": "{}[{}] = {}"}


class Edit(NamedTuple):
    mistake: str
    node: Any  # where to look
    span: slice  # of the source
    new: str


Block = ast.For | ast.While | ast.If


class Source:
    """A function's text, where each node of its syntax tree lies in that, and the types of its variables."""

    def __init__(self, function: Any, types: Types) -> None:
        tree, lines = definition_of(function), getlines(function.__code__.co_filename)
        starts = [0, *accumulate(map(len, lines))]

        def offset(line: int, byte: int) -> int:
            return starts[line - 1] + len(lines[line - 1].encode()[:byte].decode())

        nodes: list[Any] = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]
        self.function, self.file = function, "".join(lines)
        self.spans = {
            node: slice(offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset))
            for node in nodes
        }
        self.whole, self.text = self.spans[tree], self.of(tree)
        self.types = {name: types[name] for name in types if name in WORD.findall(self.text)}

    def of(self, node: Any) -> str:
        return self.file[self.spans[node]]

    def node_at(self, offset: int) -> Any:
        """The innermost, which is the last, since a walk goes from the outside in."""
        return [node for node, span in self.spans.items() if span.start <= offset < span.stop][-1]

    def edited(self, edit: Edit) -> str:
        return (
            self.file[self.whole.start : edit.span.start]
            + edit.new
            + self.file[edit.span.stop : self.whole.stop]
        )

    def holding(self, *kinds: str) -> list[str]:
        """The variables that have held a value of one of these types."""
        return [name for name, held in self.types.items() if held.intersection(kinds)]

    def alike(self, name: str, among: set[str] = SAFE_TO_SWAP) -> list[str]:
        """The other variables that have held the same one of these types."""
        return [
            other for other in self.holding(*among.intersection(self.types.get(name, ()))) if other != name
        ]


def edits_of(source: Source) -> list[Edit]:
    """Where several edits to one line would do, the first names the slip. So the most telling come first."""
    edits = list(other_words(source))
    for node, span in source.spans.items():
        edits += [Edit(mistake, node, span, new) for mistake, new in rewrites(node, source)]
        edits += moved_lines(node, source)
    return sorted(edits, key=lambda edit: (edit.mistake not in LOST_WORK, edit.mistake in FAR_FETCHED))


def other_words(source: Source) -> Iterator[Edit]:
    for word in WORD.finditer(source.file, source.whole.start, source.whole.stop):
        for mistake, families in MIXED_UP.items():
            for family in (each.split(",") for each in families):
                if word[0] in family:
                    node, span = source.node_at(word.start()), slice(*word.span())
                    yield from (Edit(mistake, node, span, other) for other in family if other != word[0])


def rewrites(node: Any, source: Source) -> Iterator[tuple[str, str]]:
    """Each is a mistake, and the text that may stand in the place of this expression or statement."""
    text, types = source.of(node), source.types
    names = [name for name in types if name in WORD.findall(text)]
    for mistake, pattern, *templates in REWRITES:
        if match := re.fullmatch(pattern, text, re.DOTALL):
            yield from ((mistake, match.expand(template)) for template in templates)
    match node:
        case ast.Name(name) if name in types:
            others = get_close_matches(name, types) if "unknown" in types[name] else []
            yield from (("wrong_variable", other) for other in others + source.alike(name))
            if "cell" in types[name]:
                # `a` for `root(parent, a)`, if there is a call such as `root(parent, b)`.
                calls = dict.fromkeys(re.findall(CALL_BEFORE_LAST_ARGUMENT, source.text))
                yield from (("wrong_value", f"{call}{name})") for call in calls)
            if "number" in types[name]:
                yield from (("off_by_one", f"({name} {sign} 1)") for sign in "+-")
        case ast.Subscript(ast.Name(name)) | ast.Call(ast.Name("len"), [ast.Name(name)]):
            for other in source.alike(name, {"list", "str"}):
                yield "wrong_variable", re.sub(rf"\b{name}\b", other, text, count=1)
        case ast.Call(ast.Attribute(attr="cost")):  # a step's cost, without the cost so far
            yield from (("overwrites", f"{name} + {text}") for name in source.holding("number"))
        case ast.Expr(ast.Call() | ast.Subscript() | ast.BinOp()):
            yield "result_dropped", f"return {text}"
            yield from (("result_dropped", f"{name} = {text}") for name in names)
        case ast.Assign([ast.Subscript() as entry]):
            table, _, indices = source.of(entry).replace("][", ", ").partition("[")
            before = source.file[source.whole.start : source.spans[node].start].replace("][", ", ")
            for base in re.findall(rf"\b{re.escape(table)}\[([-\d, ()]+)\] *=", before):
                yield "base_case_lost", f"if [{indices} != [{base}]: {text}"
        case ast.FunctionDef(body=[*_, last]) if not isinstance(last, ast.Return):
            yield from (
                ("no_last_return", f"{text}{new_line(last)}return {name}") for name in ("False", *names)
            )
    if isinstance(node, ast.Assign | ast.Expr | ast.Return | ast.Compare | ast.Tuple | ast.BinOp):
        for a, b in combinations(names, 2):
            if b in source.alike(a):
                yield (
                    "wrong_way_round",
                    "".join({a: b, b: a}.get(word, word) for word in re.split(r"(\w+)", text)),
                )


def moved_lines(node: Any, source: Source) -> Iterator[Edit]:
    """A statement goes into or out of a loop or an `if`, at its top or at its end."""
    if isinstance(node, Block):
        first, start = node.body[0], source.spans[node].start
        header, span = source.file[start : source.spans[first].start], slice(start, source.spans[first].stop)
        yield Edit("wrong_place", first, span, f"{source.of(first)}{new_line(node)}{header}pass")
        yield shifted((node.orelse or node.body)[-1], node, source)
    if isinstance(node, ast.stmt):
        for before, after in pairwise(getattr(node, "body", [])):
            if isinstance(before, Block):
                yield shifted(after, before.body[0], source)
            if isinstance(after, ast.For | ast.While):
                top = after.body[0]
                both = f"{source.of(before)}{new_line(top)}{source.of(top)}"
                yield Edit("wrong_place", before, source.spans[top], both)


def shifted(statement: Any, level_with: Any, source: Source) -> Edit:
    span, margin = source.spans[statement], statement.col_offset
    text = indent(source.of(statement).replace(new_line(statement), "\n"), " " * level_with.col_offset)
    return Edit("wrong_indent", statement, slice(span.start - margin, span.stop), text)


def missing_lines(source: Source) -> Iterator[Edit]:
    """One more line at the end of a block: `best = score`, `seen.add(cell)` or `came_from[near] = cell`."""
    values = source.holding("number", "cell")
    mistakes = {f"{name} = {other}": "not_updated" for name in values for other in source.alike(name)}
    for kind, form in NOTING.items():
        for names in product(source.holding(kind), values, values):
            mistakes[form.format(*names)] = "not_noted"
    for block, (line, mistake) in product(reversed(source.spans), mistakes.items()):
        if isinstance(block, Block):
            last = block.body[-1]
            yield Edit(mistake, block, source.spans[last], f"{source.of(last)}{new_line(last)}{line}")


def new_line(statement: Any) -> str:
    """A line break, and then the indent of this statement."""
    return "\n".ljust(1 + statement.col_offset)
