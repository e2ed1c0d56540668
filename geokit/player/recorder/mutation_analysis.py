"""Where a statement can change things, judged just before it runs, from the very objects that it will use.

The recorder compares everything after every statement, unless this module can show that less will do. A statement
changes an object only by a store, by a call of C code, or by running Python code, which the tracer sees for itself.
So each store and each call must be on the short lists here. What really changed is then still read from the object.
"""

import ast
import builtins
import math
from bisect import bisect_left, bisect_right
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from heapq import heapify, heappop, heappush, heappushpop, heapreplace
from itertools import chain, combinations, count, pairwise, product
from random import Random
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from geokit.player.recorder.history import Where
from geokit.player.recorder.peek import (
    ATOMS,
    BUFFERS,
    DICTS,
    FAILURES,
    GONE,
    Namespaces,
    Peek,
    Unknown,
    is_plain,
    peeker,
    refuse,
)

Suspect = tuple[Any, Where, Any]  # an object that may change, where in it, and the key or items if known
Site = Callable[[Namespaces], Suspect | None]

HARMLESS_BUILT_INS = """abs all any bool chr dict divmod enumerate float frozenset int isinstance len list max min next
ord print range repr reversed round set sorted str sum tuple type zip"""
HARMLESS = (
    *(getattr(builtins, name) for name in HARMLESS_BUILT_INS.split()),
    *vars(math).values(),
    defaultdict,
    deque,
    bisect_left,
    bisect_right,
    chain,
    combinations,
    count,
    pairwise,
    product,
)
CHANGE_NOTHING = set(map(id, HARMLESS))
HEAP_FUNCTIONS: dict[int, Where] = {
    id(heappush): "heap push",
    id(heappop): "heap pop",
    id(heapreplace): "heap pop",
    id(heappushpop): "heap pop",
    id(heapify): "heapify",
}
READERS = {"copy", "count", "get", "index", "items", "keys", "values", "union", "difference", "intersection"}
# What a method of a built-in container does to it. Any that is not here may change any part.
METHODS: dict[type, dict[str, Where]] = {
    list: {"append": "end", "extend": "end", "pop": "end"},
    deque: {"append": "end", "extend": "end", "pop": "end", "popleft": "front", "appendleft": "front"},
    set: {"add": "member", "remove": "member", "discard": "member", "update": "members"},
    **{kind: {"setdefault": "end"} for kind in (dict, defaultdict, Counter)},
    OrderedDict: {},
}
UPDATES: dict[type, dict[type, Where]] = {ast.Add: {list: "end", deque: "end"}, ast.BitOr: {set: "members"}}
UNFORESEEABLE = (ast.withitem, ast.pattern, ast.alias, ast.ClassDef, ast.Await)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
PYTHON_CALLABLES = (FunctionType, type(cache(print)))


class Effects:
    """The stores and calls in some syntax. Each is a site, which names the object that it may change."""

    def __init__(self, parts: Iterable[ast.AST]) -> None:
        nodes = list(_walk(parts))
        updated = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
        bound = [node for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)]
        self._unsettled = {node.id for node in bound if node not in updated}  # `+=` reads before it binds
        self.binds = [node.id for node in bound]
        self._repeats = any(isinstance(node, COMPREHENSIONS) for node in nodes)
        self._is_tangled = False  # is an object reached through another, which might change first?
        keys = [part for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node.slice)]
        self._has_indirect_key = any(isinstance(key, ast.Subscript) for key in keys)  # as in items[order[i]]
        self._has_measured_key = any(isinstance(key, ast.Call) for key in keys)  # as in items[len(queue)]
        self._looked_into: list[Peek] = []  # what is indexed on the way to an object or a key
        self.sites = [site for node in nodes for site in self._sites_of(node)]

    def suspects(self, names: Namespaces) -> Sequence[Suspect] | None:
        """All that may change. None means anything."""
        found = []
        try:
            for site in self.sites:
                if suspect := site(names):
                    found.append(suspect)
            if not found or (not self._repeats and (len(found) == 1 or self._are_apart(found, names))):
                return found or ()
        except FAILURES:
            return None
        return None if self._is_tangled else [(changed, "anywhere", GONE) for changed, _, _ in found]

    def _are_apart(self, found: list[Suspect], names: Namespaces) -> bool:
        """Is it sure that none of these changes moves the place of another? So it is for a swap."""
        changed = [id(each) for each, _, _ in found]
        for each, where, key in found:
            is_store = where == "key" and key is not GONE
            is_at_an_end = where in ("end", "front") or (where.startswith("heap") and not self._is_tangled)
            if not (is_store or (is_at_an_end and changed.count(id(each)) == 1)):
                return False
            if self._has_measured_key and (is_at_an_end or type(each) in DICTS):  # its length may change
                return False
            if self._has_indirect_key and isinstance(each, BUFFERS):  # it may be read through another view
                return False
        holders = [peek(names) for peek in self._looked_into]
        holders += [
            object.__getattribute__(each, "__dict__") for each in holders if type(each).__dictoffset__
        ]
        return {*map(id, holders)}.isdisjoint(changed)

    def _sites_of(self, node: ast.AST) -> Iterator[Site]:
        match node:
            case ast.Call(function, arguments, keywords):
                yield self._call(function, arguments)
                for keyword in keywords:
                    if keyword.arg in ("file", None):
                        yield refuse
                    elif keyword.arg == "key":
                        yield self._call(keyword.value, [ast.Starred(keyword.value)])  # with who knows what
            case ast.Subscript(container, key, ast.Store()):
                owner, place = self._path(container), self._hint(key)
                self._note_lookups(key)
                yield lambda names: (owner(names), "key", place(names))
            case ast.Subscript(container, _, ast.Del()) | ast.Attribute(
                container, _, ast.Store() | ast.Del()
            ):
                owner = self._path(container)
                yield lambda names: (owner(names), "anywhere", GONE)
            case ast.AugAssign(target, sign, value):
                yield self._update(target, sign, value)
            case _ if isinstance(node, UNFORESEEABLE):
                yield refuse

    def _path(self, node: ast.AST) -> Peek:
        """The object that a site changes."""
        self._is_tangled |= not isinstance(node, ast.Name)
        self._note_lookups(node)
        return peeker(node, self._unsettled)

    def _note_lookups(self, node: ast.AST) -> None:
        lookups = (part for part in ast.walk(node) if isinstance(part, ast.Subscript | ast.Attribute))
        self._looked_into += [peeker(lookup.value, self._unsettled) for lookup in lookups]

    def _hint(self, node: ast.AST) -> Peek:
        """A key or a member, which only says where to look first."""
        peek = peeker(node, self._unsettled)

        def hint(names: Namespaces) -> Any:
            try:
                value = peek(names)
            except FAILURES:
                return GONE
            return value if is_plain(value) else GONE

        return hint

    def _update(self, target: ast.AST, sign: ast.operator, value: ast.AST) -> Site:
        """`+=` and its like change a list or a set in place, and leave a number alone."""
        owner, items = self._path(target), self._hint(_as_tuple(value))
        places = UPDATES.get(type(sign), {})

        def site(names: Namespaces) -> Suspect | None:
            old = owner(names)
            return None if is_plain(old) else (old, places.get(type(old), "anywhere"), items(names))

        return site

    def _call(self, function: ast.AST, arguments: list[ast.expr]) -> Site:
        if isinstance(function, ast.Lambda):
            return lambda names: None
        callee_of = peeker(function, self._unsettled)
        self._path(function.value if isinstance(function, ast.Attribute) else function)
        first = arguments[0] if arguments else function
        first_of, members = peeker(first, self._unsettled), self._hint(_as_tuple(first))
        popped: Where = "front" if isinstance(first, ast.Constant) and first.value == 0 else "anywhere"

        def site(names: Namespaces) -> Suspect | None:
            callee = callee_of(names)
            if id(callee) in CHANGE_NOTHING:
                return None
            if type(callee) is not BuiltinFunctionType:
                return None if _is_python(callee) else refuse(names)
            if id(callee) in HEAP_FUNCTIONS:
                self._is_tangled |= not isinstance(first, ast.Name)
                return first_of(names), HEAP_FUNCTIONS[id(callee)], GONE
            owner, name = callee.__self__, callee.__name__
            if (methods := METHODS.get(type(owner))) is None:
                if (type(owner) in ATOMS and owner is not None) or isinstance(owner, tuple | Random):
                    return None
                raise Unknown
            if name in READERS:
                return None
            where = popped if name == "pop" and arguments else methods.get(name, "anywhere")
            return owner, where, members(names) if type(owner) is set and len(arguments) == 1 else GONE

        return site


def _as_tuple(node: ast.AST) -> ast.AST:
    """The items of a list or a set that is written out, in a form that can be peeked at."""
    return ast.Tuple(node.elts, ast.Load()) if isinstance(node, ast.List | ast.Set) else node


def _is_python(callee: Any) -> bool:
    """Is this a function, a method or a class whose every effect is in Python code?"""
    if type(callee) is MethodType:
        return type(callee.__func__) is FunctionType
    if isinstance(callee, type) and type(callee).__call__ is type.__call__:
        makers = callee.__new__, callee.__init__  # type: ignore[misc]
        return all(
            maker in (object.__new__, object.__init__) or type(maker) is FunctionType for maker in makers
        )
    return type(callee) in PYTHON_CALLABLES and type(getattr(callee, "__wrapped__", callee)) is FunctionType


def _walk(parts: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in parts:
        yield node
        if isinstance(node, ast.GeneratorExp):
            yield from _walk([node.generators[0].iter])
        else:
            yield from _walk([node.args] if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node))
