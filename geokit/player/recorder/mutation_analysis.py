"""Where a statement can change things, judged just before it runs, from the very objects that it will use.

The recorder compares everything after every statement, unless this module can show that less will do. A statement
changes an object only by a store, by a call of C code, or by running Python code, which the tracer sees for itself.
So each store and each call must be on the short lists here. What really changed is then still read from the object.
"""

import ast
import bisect
import builtins
import heapq
import itertools
import math
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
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
    Names,
    Peek,
    Unknown,
    is_plain,
    peeker,
)

Suspect = tuple[Any, Where, Any]  # an object that may change, where in it, and the key or items if known
Site = Callable[[Names, Names], Suspect | None]

_BUILT_INS = (
    "abs all any bool chr dict divmod enumerate float frozenset int isinstance len list max min next "
)
_BUILT_INS += "ord print range repr reversed round set sorted str sum tuple type zip"
_HARMLESS = [getattr(builtins, name) for name in _BUILT_INS.split()]
_HARMLESS += [defaultdict, deque, bisect.bisect_left, bisect.bisect_right, *vars(math).values()]
_HARMLESS += [itertools.chain, itertools.combinations, itertools.count, itertools.pairwise, itertools.product]
CHANGE_NOTHING = set(map(id, _HARMLESS))
HEAP_FUNCTIONS: dict[int, Where] = {
    id(heapq.heappush): "heap push",
    id(heapq.heappop): "heap pop",
    id(heapq.heapreplace): "heap pop",
    id(heapq.heappushpop): "heap pop",
    id(heapq.heapify): "heapify",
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
        self.binds = tuple(dict.fromkeys(node.id for node in bound))
        self._repeats = any(isinstance(node, COMPREHENSIONS) for node in nodes)
        self._is_tangled = False  # is an object reached through another, which might change first?
        keys = [part for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node.slice)]
        self._has_indirect_key = any(isinstance(key, ast.Subscript) for key in keys)  # as in items[order[i]]
        self._looked_into: list[Peek] = []  # what is indexed on the way to an object or a key
        self._measured: list[Peek] = []  # and what is given to `len`
        self.sites = [site for node in nodes for site in self._sites_of(node)]

    def suspects(self, local: Names, shared: Names) -> Sequence[Suspect] | None:
        """All that may change. None means anything."""
        found = []
        try:
            for site in self.sites:
                if suspect := site(local, shared):
                    found.append(suspect)
            if not found or (
                not self._repeats and (len(found) == 1 or self._are_apart(found, local, shared))
            ):
                return found or ()
        except FAILURES:
            return None
        return None if self._is_tangled else [(changed, "anywhere", GONE) for changed, _, _ in found]

    def _are_apart(self, found: list[Suspect], local: Names, shared: Names) -> bool:
        """Is it sure that none of these changes moves the place of another? So it is for a swap."""
        changed, resized = [id(each) for each, _, _ in found], []
        for each, where, key in found:
            if where != "key" or key is GONE:
                is_known = where in ("end", "front") or (where.startswith("heap") and not self._is_tangled)
                if not is_known or changed.count(id(each)) > 1:
                    return False
                resized.append(id(each))
            elif type(each) in DICTS:
                resized.append(id(each))
            elif isinstance(each, BUFFERS) and self._has_indirect_key:  # it may be read through another view
                return False
        holders = [peek(local, shared) for peek in self._looked_into]
        holders += [
            object.__getattribute__(each, "__dict__") for each in holders if type(each).__dictoffset__
        ]
        measured = [peek(local, shared) for peek in self._measured]
        return {*map(id, holders)}.isdisjoint(changed) and {*map(id, measured)}.isdisjoint(resized)

    def _sites_of(self, node: ast.AST) -> Iterator[Site]:
        match node:
            case ast.Call(function, arguments, keywords):
                yield self._call(function, arguments)
                for keyword in keywords:
                    if keyword.arg in ("file", None):
                        yield peeker(node)  # which refuses
                    elif keyword.arg == "key":
                        yield self._call(keyword.value, [ast.Starred(keyword.value)], is_repeated=True)
            case ast.Subscript(container, key, ast.Store()):
                owner, place = self._path(container), self._hint(key)
                self._note_lookups(key)
                yield lambda local, shared: (owner(local, shared), "key", place(local, shared))
            case ast.Subscript(container, _, ast.Del()) | ast.Attribute(
                container, _, ast.Store() | ast.Del()
            ):
                owner = self._path(container)
                yield lambda local, shared: (owner(local, shared), "anywhere", GONE)
            case ast.AugAssign(target, sign, value):
                yield self._update(target, sign, value)
            case _ if isinstance(node, UNFORESEEABLE):
                yield peeker(node)

    def _path(self, node: ast.AST) -> Peek:
        """The object that a site changes."""
        self._is_tangled |= not isinstance(node, ast.Name)
        self._note_lookups(node)
        return peeker(node, self._unsettled)

    def _note_lookups(self, node: ast.AST) -> None:
        for part in ast.walk(node):
            match part:
                case ast.Call(_, [argument]):
                    self._measured.append(peeker(argument, self._unsettled))
                case ast.Subscript(holder) | ast.Attribute(holder):
                    self._looked_into.append(peeker(holder, self._unsettled))

    def _hint(self, node: ast.AST) -> Peek:
        """A key or a member, which only says where to look first."""
        peek = peeker(node, self._unsettled)

        def hint(local: Names, shared: Names) -> Any:
            try:
                value = peek(local, shared)
            except FAILURES:
                return GONE
            return value if is_plain(value) else GONE

        return hint

    def _update(self, target: ast.AST, sign: ast.operator, value: ast.AST) -> Site:
        """`+=` and its like change a list or a set in place, and leave a number alone."""
        owner, items = self._path(target), self._hint(_as_tuple(value))
        places = UPDATES.get(type(sign), {})

        def site(local: Names, shared: Names) -> Suspect | None:
            old = owner(local, shared)
            return None if is_plain(old) else (old, places.get(type(old), "anywhere"), items(local, shared))

        return site

    def _call(self, function: ast.AST, arguments: list[ast.expr], is_repeated: bool = False) -> Site:
        if isinstance(function, ast.Lambda):
            return lambda local, shared: None
        callee_of = peeker(function, self._unsettled)
        self._path(function.value if isinstance(function, ast.Attribute) else function)
        first, count = arguments[0] if arguments else None, len(arguments)
        first_of, hint = peeker(first, self._unsettled), self._hint(_as_tuple(first or function))
        is_first_zero = isinstance(first, ast.Constant) and first.value == 0

        def site(local: Names, shared: Names) -> Suspect | None:
            callee = callee_of(local, shared)
            kind = type(callee)
            if (kind is MethodType and type(callee.__func__) is FunctionType) or id(callee) in CHANGE_NOTHING:
                return None
            if kind is not BuiltinFunctionType:
                _refuse_unless_python(callee)
                return None
            if id(callee) in HEAP_FUNCTIONS:
                self._is_tangled |= not isinstance(first, ast.Name)
                return first_of(local, shared), HEAP_FUNCTIONS[id(callee)], GONE
            owner, name = callee.__self__, callee.__name__
            if (methods := METHODS.get(type(owner))) is None:
                if (type(owner) in ATOMS and owner is not None) or isinstance(owner, tuple | Random):
                    return None
                raise Unknown
            if name in READERS:
                return None
            where = methods.get(name, "anywhere")
            if is_repeated or count > 1 + (name == "setdefault"):
                return owner, "anywhere", GONE
            if name == "pop" and count:
                return owner, "front" if type(owner) is list and is_first_zero else "anywhere", GONE
            return owner, where, hint(local, shared) if type(owner) is set else GONE

        return site


def _as_tuple(node: ast.AST) -> ast.AST:
    """The items of a list or a set that is written out, in a form that can be peeked at."""
    return ast.Tuple(node.elts, ast.Load()) if isinstance(node, ast.List | ast.Set) else node


def _refuse_unless_python(callee: Any) -> None:
    """Refuse all but a function, or a class, whose every effect is in Python code."""
    if isinstance(callee, type) and type(callee).__call__ is type.__call__:
        makers = [(getattr(callee, name), getattr(object, name)) for name in ("__new__", "__init__")]
        if all(maker is plain or type(maker) is FunctionType for maker, plain in makers):
            return
    if (
        type(callee) not in PYTHON_CALLABLES
        or type(getattr(callee, "__wrapped__", callee)) is not FunctionType
    ):
        raise Unknown


def _walk(parts: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in parts:
        yield node
        if isinstance(node, ast.GeneratorExp):
            yield from _walk([node.generators[0].iter])
        else:
            yield from _walk([node.args] if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node))
