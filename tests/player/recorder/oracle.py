"""What a recording must say, worked out the slow way: by copying every variable at every step.

It shares no code with the recorder. `check(path, name)` does everything for one function of one file;
`trace` and `compare` are its two halves.
"""

import array
import ast
import contextlib
import dis
import functools
import inspect
import io
import numbers
import pickle
import queue
import sys
import types
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

import geokit as gk

DEPTH = 6
MODULE = "watched_program"
OPAQUE, ABSENT, TOO_DEEP = "<opaque>", "<absent>", "..."
PLAIN = {int, float, complex, bool, str, bytes, type(None)}
CODE = {type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType}
LEAVING = {"RETURN_VALUE", "RETURN_CONST", "YIELD_VALUE", "RESUME"}  # 3.13 reports a yield at its RESUME
INLINED_COMPREHENSIONS = sys.version_info >= (3, 12)


# Frozen values


class ListOrDeque:
    """The label of a frozen Queue, which may come back as either."""

    def __eq__(self, other):
        return isinstance(other, ListOrDeque) or other in ("list", "deque")

    def __repr__(self):
        return "'list or deque'"


def freeze(value, recorded=False, depth=DEPTH):
    """Nested tuples of text, which are equal only if the values are, in type as well.

    A `recorded` value comes out of a Run, so it holds stand-ins and Opaques in place of live objects.
    """
    kind = type(value)
    if kind in PLAIN:
        return repr(value)  # tells 1 from 1.0 and True, and makes NaN equal NaN
    if depth == 0:
        return TOO_DEEP
    if kind in CODE and not recorded:  # as most globals are
        return OPAQUE
    if kind in (list, tuple, deque) and PLAIN.issuperset(map(type, value)):  # as most containers are
        return (kind.__name__, *map(repr, value))

    def each(items):
        return [repr(item) if type(item) in PLAIN else freeze(item, recorded, depth - 1) for item in items]

    def instance(name, fields):
        names = sorted(fields)
        return ("instance", name, *zip(names, each(fields[name] for name in names), strict=True))

    # Containers are read through their base class, so that none of the program's own code runs.
    for base in list, tuple, deque:
        if issubclass(kind, base):
            return (base.__name__, *each(base.__iter__(value)))
    for base in OrderedDict, dict:
        if issubclass(kind, base):
            return ("dict", *zip(each(base.keys(value)), each(base.values(value)), strict=True))
    for base in set, frozenset:
        if issubclass(kind, base):
            return (base.__name__, *sorted(each(base.__iter__(value)), key=repr))
    if issubclass(kind, np.ndarray):
        contents = each(value.flat) if value.dtype == object else [repr(value.tolist())]
        return ("ndarray", value.shape, str(value.dtype), *contents)
    if issubclass(kind, np.generic | numbers.Number | bytearray | array.array):
        return (kind.__name__, repr(value))
    if issubclass(kind, gk.Maze):
        return freeze_maze(pickle.dumps(value))
    if issubclass(kind, gk.Board):
        return ("Board", value.to_text())
    if kind in (range, slice):  # these cannot change, so a run may keep them or hide them
        return OPAQUE
    if recorded:
        if kind.__name__ == "Opaque":
            return OPAQUE
        if kind.__module__ != MODULE and isinstance(getattr(value, "fields", None), dict):
            return instance(value.kind, value.fields)
        return f"<live {kind.__name__}>"
    if issubclass(kind, queue.Queue):
        return (ListOrDeque(), *each(getattr(value, "queue", ())))
    if kind.__module__ == MODULE:
        return instance(kind.__name__, attributes(value))
    return OPAQUE


@functools.lru_cache(maxsize=64)
def freeze_maze(pickled):
    """Turning a maze into an array is slow, and most steps leave it as it was."""
    maze = pickle.loads(pickled)
    try:
        ends = maze.start, tuple(maze.goals)
    except (gk.GeokitError, IndexError):  # solid all through
        ends = None
    return ("Maze", maze.shape, maze.tiled, repr(maze.to_array().tolist()), ends, maze.diagonal)


def attributes(instance):
    found = {}
    with contextlib.suppress(AttributeError):
        found.update(object.__getattribute__(instance, "__dict__"))
    for base in type(instance).__mro__:
        for name, slot in vars(base).items():
            if isinstance(slot, types.MemberDescriptorType):
                with contextlib.suppress(AttributeError):  # a slot not yet filled
                    found[name] = slot.__get__(instance)
    return found


# The program's text


@dataclass
class Statement:
    line: int
    one_line_loop: bool = False
    comprehension_names: set = field(default_factory=set)


class Source:
    """A file's code, the statement that each line belongs to, and the names that its functions use."""

    def __init__(self, path, text):
        tree = ast.parse(text)
        self.code = compile(tree, path, "exec", dont_inherit=True)
        self.statements = {}
        self.names = set()
        for node in ast.walk(tree):  # outermost first, so that inner statements take over their own lines
            if isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
                self.claim(node)
            elif isinstance(node, ast.comprehension):
                names = {name.id for name in ast.walk(node.target) if isinstance(name, ast.Name)}
                self.statements[node.target.lineno].comprehension_names |= names
            if isinstance(node, ast.FunctionDef):
                self.names |= {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}

    def claim(self, node):
        if isinstance(node, ast.match_case):
            line, last = node.pattern.lineno, node.body[-1].end_lineno
        else:
            line, last = node.lineno, node.end_lineno
        if line in self.statements and self.statements[line].line == line:
            return  # it follows a colon or a semicolon
        statement = Statement(line, isinstance(node, ast.For | ast.While) and node.body[0].lineno == line)
        first = min([line, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
        self.statements.update(dict.fromkeys(range(first, last + 1), statement))


parse = functools.lru_cache(maxsize=4)(Source)


def read(path):
    return parse(str(path), Path(path).read_text(encoding="utf-8"))


@functools.lru_cache(maxsize=256)
def globals_named_by(code):
    return {op.argval for op in dis.get_instructions(code) if op.opname in ("LOAD_GLOBAL", "STORE_GLOBAL")}


# Tracing


@dataclass
class Step:
    line: int
    stack: list
    required: dict  # name: frozen value
    allowed: dict  # globals, which must be right if they are shown
    unknowable: set  # names that an inlined comprehension may have borrowed
    printed: str


@dataclass
class Outcome:
    result: object
    error: object
    printed: str
    steps: list = field(default_factory=list)


@dataclass
class Call:
    frame: types.FrameType
    statement: Statement
    in_step: bool = True
    at_def: bool = False
    raised_at: int = -1


class Tracer:
    """Merges trace events into steps. A step is copied at the event that ends it."""

    def __init__(self, function, output):
        self.filename = function.__code__.co_filename
        self.source = read(self.filename)
        self.globals = function.__globals__
        self.first_globals = self.freeze_globals()
        self.output = output
        self.calls = []
        self.steps = []

    def on_call(self, frame, event, arg):
        code = frame.f_code
        named_function = code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.startswith("<")
        if code.co_filename != self.filename or not named_function or (self.steps and not self.calls):
            return None
        if self.calls:
            self.end_step(statement_over=False)
        statement = self.source.statements[frame.f_lineno]
        at_def = statement is self.source.statements[code.co_firstlineno]
        self.calls.append(Call(frame, statement, at_def=at_def))
        return self.on_event

    def on_event(self, frame, event, arg):
        call = self.calls[-1]
        if event == "line":
            statement = self.source.statements[frame.f_lineno]
            if statement is not call.statement or statement.one_line_loop or call.at_def:
                self.end_step()
            call.statement, call.in_step, call.at_def = statement, True, False
        elif event == "exception":
            call.raised_at = frame.f_lasti
        elif event == "return":
            self.end_step()
            self.calls.pop()
            # An exception leaves by a "return" event too. One thrown into a generator does so at a yield.
            leaving = dis.opname[frame.f_code.co_code[frame.f_lasti]] in LEAVING
            if self.calls:
                self.calls[-1].in_step = arg is not None or (leaving and frame.f_lasti != call.raised_at)
        return self.on_event

    def freeze_globals(self):
        return {name: freeze(self.globals[name]) for name in self.source.names & self.globals.keys()}

    def end_step(self, statement_over=True):
        running = self.calls[-1]
        if not running.in_step:
            return
        running.in_step = False
        required, unknowable, seen = {}, set(), set()
        for call in reversed(self.calls):
            if call.frame.f_code in seen:
                continue
            seen.add(call.frame.f_code)
            if INLINED_COMPREHENSIONS and not (call is running and statement_over):
                unknowable |= call.statement.comprehension_names - required.keys()
            for name, value in call.frame.f_locals.items():
                if name not in required and name not in unknowable and is_written_name(name):
                    required[name] = freeze(value)
        allowed = self.freeze_globals()
        # The least that the contract promises of globals: one that has changed, where the code names it.
        for name in globals_named_by(running.frame.f_code) & allowed.keys() - unknowable:
            if allowed[name] != self.first_globals.get(name):
                required.setdefault(name, allowed[name])
        stack = [call.frame.f_code.co_name for call in self.calls]
        printed = self.output.getvalue()
        self.steps.append(Step(running.statement.line, stack, required, allowed, unknowable, printed))


def is_written_name(name):
    return name.isidentifier() and name != "__class__"


def describe(error):
    return None if error is None else (type(error).__name__, str(error))


def outcome(function, args, traced):
    output = io.StringIO()
    tracer = Tracer(function, output)
    result = error = None
    previous = sys.gettrace()
    with contextlib.redirect_stdout(output):
        sys.settrace(tracer.on_call if traced else None)
        try:
            result = function(*args)
        except Exception as raised:
            error = raised
        finally:
            sys.settrace(previous)
    return Outcome(freeze(result), describe(error), output.getvalue(), tracer.steps)


@contextlib.contextmanager
def loaded(path, name):
    """A function and its arguments from a new copy of the file, so that no run sees another's changes.

    The file may give the arguments in a dict called ARGUMENTS, under the function's name.
    """
    module = sys.modules[MODULE] = types.ModuleType(MODULE)
    module.__file__ = str(path)
    try:
        exec(read(path).code, vars(module))
        yield getattr(module, name), getattr(module, "ARGUMENTS", {}).get(name, ())
    finally:
        del sys.modules[MODULE]


def trace(path, name):
    """The Outcome that a recording of this function must match."""
    with loaded(path, name) as (function, args):
        plain = outcome(function, args, traced=False)
    with loaded(path, name) as (function, args):
        traced = outcome(function, args, traced=True)
    plain.steps = traced.steps
    assert plain == traced, "the program is not deterministic, or the oracle has disturbed it"
    return plain


def watch(path, name):
    with loaded(path, name) as (function, args):
        return gk.watch(function, *args)


# Comparing


class Mismatch(NamedTuple):
    step: int | None
    line: int | None
    name: str  # a variable, or <position>, <steps>, <printed>, <result> or <error>
    expected: object
    found: object

    def __str__(self):
        place = "" if self.step is None else f"step {self.step}, line {self.line}: "
        return f"{place}{self.name}\n  expected {self.expected}\n  found    {self.found}"


def compare(run, expected):
    """Every way in which a Run differs from an Outcome. Steps are compared until they fall out of line."""
    mismatches = []

    def same(index, line, name, wanted, found):
        if wanted != found:
            mismatches.append(Mismatch(index, line, name, wanted, found))
        return wanted == found

    for index, want in enumerate(expected.steps[: len(run.steps)]):
        step = run.steps[index]
        if not same(index, want.line, "<position>", (want.line, want.stack), (step.line, list(step.stack))):
            break
        variables = dict(step.variables)
        for name in sorted((want.required.keys() | variables.keys()) - want.unknowable):
            if is_written_name(name):
                found = freeze(variables[name], recorded=True) if name in variables else ABSENT
                same(index, want.line, name, want.required.get(name, want.allowed.get(name, ABSENT)), found)
        same(index, want.line, "<printed>", want.printed, step.printed)
    else:
        same(None, None, "<steps>", len(expected.steps), len(run.steps))
    same(None, None, "<printed>", expected.printed, run.steps[-1].printed if len(run.steps) else "")
    same(None, None, "<result>", expected.result, freeze(run.result))
    same(None, None, "<error>", expected.error, describe(run.error))
    return mismatches


def check(path, name):
    """Watch the function called `name` in the file, and list the mismatches."""
    return compare(watch(path, name), trace(path, name))
