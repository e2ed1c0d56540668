"""Looking inside an answer: its helpers, its source, and what it keeps from call to call."""

import ast
import copy
import linecache
import random
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from geokit.core.guard import is_library

Definition = ast.FunctionDef | ast.Lambda


def parts_of(function: Any) -> list[Any]:
    """The function, its helpers, and all that they reach by defaults, closures and globals."""
    parts, seen = [function], {id(function)}
    for part in parts:
        reached = [getattr(part, "__wrapped__", None)] if hasattr(part, "cache_info") else []
        if is_own(part):
            codes = nested_in(part.__code__)
            reached += [part.__globals__.get(name) for code in codes for name in code.co_names]
            reached += [
                *(part.__defaults__ or ()),
                *(part.__kwdefaults__ or {}).values(),
                *vars(part).values(),
            ]
            for cell in part.__closure__ or ():
                with suppress(ValueError):  # not bound yet
                    reached.append(cell.cell_contents)
        for value in reached:
            if id(value) not in seen:
                seen.add(id(value))
                parts.append(value)
    return parts


def is_own(value: Any) -> bool:
    return isinstance(value, FunctionType) and not is_library(value.__code__.co_filename)


def nested_in(code: CodeType) -> list[CodeType]:
    return [
        code,
        *(each for const in code.co_consts if isinstance(const, CodeType) for each in nested_in(const)),
    ]


def definition_of(function: Any) -> Definition | None:
    """Its syntax tree, if Python still has its source."""
    if not is_own(function):
        return None
    code = function.__code__
    found = definitions_in("".join(linecache.getlines(code.co_filename)), code.co_name, code.co_firstlineno)
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=64)
def definitions_in(text: str, name: str, line: int) -> list[Definition]:
    try:
        nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, Definition)]
    except SyntaxError:
        return []
    firsts = [[*getattr(node, "decorator_list", []), node][0].lineno for node in nodes]
    return [
        node
        for node, first in zip(nodes, firsts, strict=True)
        if (getattr(node, "name", "<lambda>"), first) == (name, line)
    ]


def is_unwritten(function: Any) -> bool:
    """Does it still end a block with `...`, or its body with `pass`, and no loop or test just before that?"""
    tree = definition_of(function)
    if not isinstance(tree, ast.FunctionDef):
        return True  # there is nothing to tell by
    if all(
        isinstance(line, ast.Pass) or isinstance(getattr(line, "value", None), ast.Constant)
        for line in tree.body
    ):
        return True
    for node in ast.walk(tree):
        if isinstance(block := getattr(node, "body", None), list):
            marks = ("...", "pass") if isinstance(node, ast.FunctionDef) else ("...",)
            is_marked = isinstance(block[-1], ast.Expr | ast.Pass) and ast.unparse(block[-1]) in marks
            if is_marked and not any(isinstance(line, ast.For | ast.While | ast.If) for line in block[-2:-1]):
                return True
    return False


@contextmanager
def leaving_no_mark(function: Any) -> Iterator[list[tuple[Any, Any]]]:
    """Seed Python's and numpy's shared randomness. Afterwards, put back those and the answer's own stores.

    Gives each container that outlives a call, with a copy of it as it was.
    """
    stores = [
        (part, copy.copy(part)) for part in parts_of(function) if isinstance(part, list | set | dict | deque)
    ]
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield stores
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        for store, before in stores:
            restore(store, before)


def restore(store: Any, before: Any) -> None:
    if has_changed(store, before):
        store.clear()
        (store.update if isinstance(store, set | dict) else store.extend)(before)


def has_changed(store: Any, before: Any) -> bool:
    if isinstance(store, set):
        return bool(store != before)
    if isinstance(store, dict):
        store, before = store.values(), before.values()
    return list(map(id, store)) != list(map(id, before))
