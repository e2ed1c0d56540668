"""Looking inside an answer: its helpers, its source, and what it keeps from call to call."""

import ast
import copy
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType
from typing import Any

from geokit.core.guard import is_library
from geokit.core.student_code import seeded_globals
from geokit.player.recorder.source import source_of

Stores = list[tuple[Any, Any]]  # each container that outlives a call, with a copy of it as it was


def parts_of(function: Any) -> list[Any]:
    """The function, its helpers, and all that they reach by defaults, closures and globals."""
    parts, seen = [function], {id(function)}
    for part in parts:
        for value in reached_by(part):
            if id(value) not in seen:
                seen.add(id(value))
                parts.append(value)
    return parts


def reached_by(part: Any) -> Iterator[Any]:
    if hasattr(part, "cache_info"):
        yield getattr(part, "__wrapped__", None)
    if is_own(part):
        yield from map(part.__globals__.get, names_used(part.__code__))
        yield from part.__defaults__ or ()
        yield from (part.__kwdefaults__ or {}).values()
        yield from vars(part).values()
        for cell in part.__closure__ or ():
            with suppress(ValueError):  # not bound yet
                yield cell.cell_contents


def names_used(code: CodeType) -> Iterator[str]:
    """The globals and attributes that it names, even within the functions that it defines."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_used(constant)


def is_own(value: Any) -> bool:
    return isinstance(value, FunctionType) and not is_library(value.__code__.co_filename)


def definition_of(function: Any) -> Any:
    """Its syntax tree, or None if Python no longer has its source, or cannot tell two lambdas apart."""
    if not is_own(function):
        return None
    code = function.__code__
    nodes = source_of(code, code.co_filename).nodes
    return nodes[0] if len(nodes) == 1 else None


def code_of(function: Any) -> str:
    """The code of the function and its helpers, without comments."""
    return "\n".join(ast.unparse(tree) for tree in map(definition_of, parts_of(function)) if tree)


def is_unwritten(function: Any) -> bool:
    """Does it still end a block with `...`, or its body with `pass`, and no loop or test just before that?"""
    tree = definition_of(function)
    if not isinstance(tree, ast.FunctionDef):
        return True  # there is nothing to tell by
    for node in ast.walk(tree):
        match getattr(node, "body", None):
            case [*_, ast.For() | ast.While() | ast.If(), _]:
                continue
            case [*_, ast.Expr(ast.Constant())]:
                return True
            case [*_, ast.Pass()] if isinstance(node, ast.FunctionDef):
                return True
    return False


@contextmanager
def leaving_no_mark(function: Any) -> Iterator[Stores]:
    """Seed Python's and numpy's shared randomness. Afterwards, put back those and the answer's own stores."""
    stores = [
        (part, copy.copy(part)) for part in parts_of(function) if isinstance(part, list | set | dict | deque)
    ]
    try:
        with seeded_globals(0):
            yield stores
    finally:
        restore(stores)


def restore(stores: Stores) -> None:
    for store, before in stores:
        if has_changed(store, before):
            store.clear()
            (store.update if isinstance(store, set | dict) else store.extend)(before)


def has_changed(store: Any, before: Any) -> bool:
    if isinstance(store, set):
        return bool(store != before)
    if isinstance(store, dict):
        store, before = store.values(), before.values()
    return list(map(id, store)) != list(map(id, before))
