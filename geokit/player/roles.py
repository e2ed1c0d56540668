"""What each value was used for, which is the only evidence of what it means.

Every variable, and every part of one, has a role. A statement that ran joins the roles of the values that it lets
flow together: `a, b = todo.pop()` makes `a` the first part of an item of `todo`, and `grid[a][b]` makes `a` a key of
`grid`. So the first part of each item of `todo` is a row of `grid`, whatever anything is called.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import getitem
from typing import Any

from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.source import Source
from geokit.player.timeline import setter_of

Label = int | str  # a part of a value: a position, a field, ITEM or KEY
Route = tuple[Label, ...]  # the labels that lead to a part of a part
ITEM, KEY = "[item]", "[key]"
# What a role's values are.
DICT, WORLD, NETWORK = "a dict", "a maze or a board", "a networkx graph"
SINGLETONS = "begins with each key as its own value, as a union-find does"
PLACE = "a place, if it looks like one"
# What was done with them.
LOOPED, INDEX, COMPARED = "looped over", "used as an index", "compared"
BOUNDED = "the size of a maze or a board, or held within it"
WRITTEN, EXPANDED = "used as the index of a store", "had its neighbours looked up"

ADDS = {"add", "append", "appendleft", "count", "discard", "insert", "put", "put_nowait", "remove"}
MERGES = {"difference", "extend", "extendleft", "intersection", "union", "update"}
TAKES = {"get", "get_nowait", "pop", "popleft"}
PICKS = {"choice", "heappop", "max", "min", "next", "sum"}
COLLECTS = {"deque", "frozenset", "iter", "list", "reversed", "sample", "set", "sorted", "tuple"}
COPIES = {"array", "copy", "deepcopy", "dict", "int"}
SAMPLES, DEEPEST = 8, 5  # how far into a container to look for dicts and objects


class Role:
    """A set of a union-find. Joining two roles joins their parts as well."""

    def __init__(self, *uses: str) -> None:
        self._joined_to: Role | None = None
        self._taken_from: tuple[Role, Label] | None = None
        self._parts: dict[Label, Role] = {}
        self._uses: set[Route] = {(use,) for use in uses}

    @property
    def root(self) -> Role:
        role = self
        while role._joined_to:
            role = role._joined_to
        return role

    @property
    def labels(self) -> list[Label]:
        return list(self.root._parts)

    @property
    def member(self) -> Role:
        """The role of what a loop over the value gives."""
        return self[KEY if self.has(DICT) else ITEM]

    def __getitem__(self, label: Label) -> Role:
        """The role of a part. Unlike `part`, this only asks, and claims nothing."""
        parts = self.root._parts
        found = parts.get(label) or (parts.get(ITEM) if type(label) is int else None)
        return (found or (self if self.has(PLACE) else Role())).root

    def has(self, use: str, *route: Label) -> bool:
        """Was the value used so? With a route of labels: was that part taken out of it, and used so?"""
        return (use, *route) in self.root._uses

    def mark(self, use: str, *route: Label) -> Role:
        self.root._uses.add((use, *route))
        if self._taken_from:
            whole, label = self._taken_from
            whole.mark(use, label, *route)
        return self

    def part(self, label: Label) -> Role:
        part, whole = Role(), Role()
        part._taken_from, whole._parts[label] = (self, label), part
        self.join(whole)
        return part

    def having(self, label: Label, *roles: Role) -> Role:
        """Join these to a part, and give back the whole."""
        self.part(label).join(*roles)
        return self

    def join(self, *others: Role) -> Role:
        pending = [(self, other) for other in others]
        while pending:
            kept, merged = (role.root for role in pending.pop())
            if kept is not merged:
                merged._joined_to, parts = kept, kept._parts
                kept._uses |= merged._uses
                pending += [(parts.setdefault(label, part), part) for label, part in merged._parts.items()]
                if ITEM in parts:  # it is a collection and no record, so its positions are all alike
                    pending += [(parts[ITEM], part) for label, part in parts.items() if type(label) is int]
        return self


ANY = Role(PLACE)  # for a value that is taken on trust


class Roles:
    """The roles in one run."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.place = Role(PLACE)  # of what a maze, a board or a networkx graph takes and gives
        self.records: list[Role] = []  # each tuple or list that the code writes out
        self.looped: dict[ast.expr, Role] = defaultdict(Role)  # what each `for` gives its target
        self.indexed: list[Role] = []
        self.compared: list[tuple[Role, Role]] = []
        self.shared: dict[str, Role] = defaultdict(Role)  # globals, and the variables of closures
        self._objects: dict[int, Role] = {}
        self.ran = set(zip((call.source for call in trace.calls), trace.lines, strict=True))
        calls = dict.fromkeys(trace.calls)
        self.called = {(call.caller.source, call.source) for call in calls if call.caller}
        self.functions = {
            source: Function(self, source) for source in dict.fromkeys(call.source for call in calls)
        }
        for call in calls:
            function = self.functions[call.source]
            self._learn(function.result, call.result)
            for name, (steps, values) in call.scope.bindings.items():
                for step, value in zip(steps, values, strict=True):
                    if step < len(trace.lines) and trace.history_of(value):
                        self._learn(function.bound[name, trace.lines[step]], value)
        for scope in {call.shared for call in calls}:
            for name, value in scope.now.items():
                self._learn(self.shared[name], value)
        for function in self.functions.values():
            function.read()
        for left, right in self.compared:  # a goal is like what it is compared with, but a row is no column
            if not (left.has(INDEX) and right.has(INDEX)):
                left.join(right)

    def of_object(self, live: Any) -> Role:
        return self._objects.get(id(live)) or Role()

    def of_variable(self, dotted_name: str, step: int) -> Role:
        """One name may serve several loops in turn, so this goes by the line that last set it."""
        name, *fields = dotted_name.split(".")
        role = self.shared[name]
        call, set_at = setter_of(self.trace, name, step)
        if call:
            function = self.functions[call.source]
            role = (
                function.bound.get((name, self.trace.lines[set_at])) or function.variables.get(name) or Role()
            )
        return reduce(getitem, fields, role)

    def _learn(self, role: Role, live: Any, depth: int = DEEPEST) -> None:
        """What the code does not say: which roles hold the very same object, and what kind of object that is."""
        history = self.trace.history_of(live)
        if history is None or not depth:
            return
        if id(live) in self._objects:
            self._objects[id(live)].join(role)
            return
        self._objects[id(live)] = role
        for position, name in enumerate(getattr(type(live), "__match_args__", ())):
            role.having(position, role.part(name))
        parts: Iterable[tuple[Label, Any]] = self.trace.objects.fields_of(live, len(self.trace.lines)).items()
        if isinstance(live, list | dict) and not history.is_nested:
            first = history.at(-1)
            if first[::2] == first[1::2] if isinstance(live, dict) else first == list(range(len(first))):
                role.mark(SINGLETONS)
        if isinstance(live, Maze | Board):
            role.mark(WORLD).having(KEY, self.place)
        elif hasattr(type(live), "adjacency"):
            role.mark(NETWORK).mark(DICT).having(ITEM, role).having(KEY, self.place)
        elif isinstance(live, dict):
            role.mark(DICT)
            parts = [(ITEM, item) for item in history.now[1 : 2 * SAMPLES : 2]]
        elif isinstance(live, list) and all(isinstance(item, dict) for item in history.now[:SAMPLES]):
            parts = [(ITEM, item) for item in history.now[:SAMPLES]]
        elif history.form.has_store and not parts:  # a Queue
            self._learn(role, history.now[0])
        for label, part in parts:
            self._learn(role.part(label), part, depth - 1)


class Function:
    """Reads the statements of one function that ran, and joins the roles in them."""

    def __init__(self, roles: Roles, source: Source) -> None:
        self.roles, self.source, self.line = roles, source, source.def_line
        self.bound: dict[tuple[str, int], Role] = defaultdict(Role)  # by name, and the line that sets it
        self.sums: dict[str, Role] = defaultdict(Role)  # `r + 1` has one role, wherever it is written
        self.parameters, self.result = Role(), Role()
        self.variables = {
            name: self.bound[name, self.line].join(self.parameters.part(name)) for name in source.arguments
        }

    def read(self) -> None:
        code = self.source.code
        self.variables |= {name: self.roles.shared[name] for name in code.co_freevars}
        if is_readable(self.source):
            self._of_all(ast.iter_child_nodes(self.source.nodes[0]))
        self.roles.shared |= {name: role for name, role in self.variables.items() if name in code.co_cellvars}

    def _of_all(self, nodes: Iterable[ast.AST]) -> list[Role]:
        return [self._of(node) for node in nodes]

    def _unpacked(self, nodes: list[ast.expr]) -> list[Role]:
        """What is starred in a call or a record, as in `(0, *start)`, is nearly always a pair."""
        roles: list[Role] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                roles += map(self._of(node.value).part, (0, 1))
            else:
                roles.append(self._of(node))
        return roles

    def _of(self, node: ast.AST) -> Role:
        if isinstance(node, ast.stmt):
            self.line = node.lineno
            if (self.source, self.line) in self.roles.ran:
                self._run(node)
            return Role()
        match node:
            case ast.Name(name):
                return self.variables.get(name) or self._global(name)
            case ast.Attribute(owner, name):
                return self._attribute(self._of(owner), name)
            case ast.Subscript(owner, key):
                return self._subscript(self._of(owner), key, isinstance(node.ctx, ast.Store))
            case ast.Tuple(parts) | ast.List(parts) if _is_record(parts):
                self.roles.records.append(_record(self._unpacked(parts)))
                return self.roles.records[-1]
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return _collection(*self._of_all(items))
            case ast.Starred(items):
                return _member(self._of(items))
            case ast.Dict(keys, values) if None not in keys:
                return _mapping(Role().join(*self._of_all(filter(None, keys))), *self._of_all(values))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Call():
                return self._call(node)
            case _:
                return self._operation(node)

    def _operation(self, node: ast.AST) -> Role:
        match node:
            case ast.BinOp(left, sign, right):
                return self._combined(self._of_all([left, right]), sign) or self.sums[ast.dump(node)]
            case ast.IfExp(test, body, otherwise):
                self._of(test)
                return self._of(body).join(self._of(otherwise))
            case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
                container = self._of(right)
                self._of(left).join(container.part(KEY if container.has(DICT) else ITEM))
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
                self.roles.compared.append((self._of(left).mark(COMPARED), self._of(right).mark(COMPARED)))
            case ast.Compare(left, _, others):
                roles = self._of_all([left, *others])
                if roles[-1].has(BOUNDED):  # as in `0 <= row < rows`
                    roles[-2].mark(BOUNDED)
            case ast.BoolOp(_, values):
                return self._of_all(values)[0]
            case ast.NamedExpr(target, value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self._bind(target, self._of(value))
            case ast.Yield(ast.expr() as value):
                self.result.having(ITEM, self._of(value))
            case ast.YieldFrom(value):
                self.result.having(ITEM, _member(self._of(value)))
            case _ if not isinstance(node, ast.Lambda | ast.arguments | ast.FunctionDef | ast.ClassDef):
                self._of_all(ast.iter_child_nodes(node))
        return Role()

    def _run(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets, value):
                role = self._of(value)
                for target in targets:
                    self._bind(target, role)
            case ast.AugAssign(target, sign, value):
                role = self._bind(target, self._of(target))
                self._combined([role, self._of(value)], sign)
            case ast.For(target, over, body, otherwise):
                self.roles.looped[target] = self._bind(target, _member(self._of(over)), is_fresh=True)
                self._of_all(body + otherwise)
            case ast.Return(ast.expr() as value):
                self.result.join(self._of(value))
            case _:
                self._operation(statement)

    def _bind(self, target: ast.expr, role: Role, is_fresh: bool = False) -> Role:
        """A loop's variable starts afresh, since people use one name for many loops."""
        match target:
            case ast.Name("_"):
                pass
            case ast.Name(name):
                self.bound[name, self.line].join(role)
                if not is_fresh and name in self.variables:
                    self.variables[name].join(role)
                self.variables[name] = role
            case ast.Tuple(targets) | ast.List(targets):
                for position, each in enumerate(targets):
                    self._bind(each, role.part(position if _is_record(targets) else ITEM), is_fresh)
            case ast.Starred(rest):
                self._bind(rest, _collection(role), is_fresh)
            case _:
                self._of(target).join(role)
        return role

    def _global(self, name: str) -> Role:
        """A constant such as INF ties nothing together."""
        values = self.roles.trace.values_by_name.get(name, [None])
        return Role() if isinstance(values[0], int | float | str | None) else self.roles.shared[name]

    def _combined(self, operands: list[Role], sign: ast.operator) -> Role | None:
        """The result of an operator on collections, such as `path + [cell]`, or None for arithmetic."""
        for role in operands:
            if ITEM in role.labels:
                return role if isinstance(sign, ast.Mult) else role.join(*operands)
        return None

    def _attribute(self, owner: Role, name: str) -> Role:
        if owner.has(NETWORK):
            return owner
        if not owner.has(WORLD) or name == "cost":
            return owner.part(name)
        if name == "shape":
            return _record([Role(BOUNDED), Role(BOUNDED)])
        return self.roles.place if name in ("start", "goal") else _collection(self.roles.place)

    def _subscript(self, owner: Role, key: ast.expr, is_store: bool) -> Role:
        match key:
            case ast.Constant(int() | str() as label):
                return owner.part(label)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() as label)):
                return owner.part(-label)
            case ast.Slice(None, ast.Constant(int() as length), None) if length in (2, 3):
                return _record([owner.part(position) for position in range(length)])
            case ast.Slice():
                return owner
        index = self._of(key)
        return self._look_up(owner, index.mark(WRITTEN) if is_store else index)

    def _look_up(self, owner: Role, index: Role) -> Role:
        for each in index, *(index[label] for label in index.labels):
            each.mark(INDEX)
        self.roles.indexed.append(owner)
        return owner.having(KEY, index).part(ITEM)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Role:
        outer, self.variables = self.variables, dict(self.variables)
        for loop in node.generators:
            self._bind(loop.target, _member(self._of(loop.iter)), is_fresh=True)
            self._of_all(loop.ifs)
        if isinstance(node, ast.DictComp):
            result = _mapping(self._of(node.key), self._of(node.value))
        else:
            result = _collection(self._of(node.elt))
        self.variables = outer
        return result

    def _call(self, node: ast.Call) -> Role:
        match node.func:
            case ast.Attribute(value, name):
                owner = self._of(value)
            case function:
                owner, name = Role(), getattr(function, "id", "")
        given = self._unpacked(node.args)
        named = {each.arg or "": self._of(each.value) for each in node.keywords}
        if ITEM not in owner.labels and (callee := self._callee(name)):
            is_method = "." in callee.source.code.co_qualname.rpartition("<locals>.")[2]
            is_made = callee.source.name != name
            subject = Role() if is_made else owner
            has_self = is_method and len(callee.source.arguments) > len(given)
            positional = zip(callee.source.arguments, [subject, *given] if has_self else given, strict=False)
            for parameter, role in (*positional, *named.items()):
                callee.parameters.having(parameter, role)
            return subject if is_made else callee.result
        if hasattr(self.roles.trace.values_by_name.get(name, [None])[0], "__match_args__"):  # a dataclass
            made = _record(given)
            for field, role in named.items():
                made.having(field, role)
            return made
        return (
            self._method(owner, name, given) or self._built_in(name, given) or self._ours(owner, name, given)
        )

    def _callee(self, name: str) -> Function | None:
        """The user's function or class of this name, if this function called it."""
        for source, function in self.roles.functions.items():
            is_named = source.name == name or source.code.co_qualname.endswith(f"{name}.__init__")
            if is_named and (self.source, source) in self.roles.called:
                return function
        return None

    def _method(self, owner: Role, name: str, given: list[Role]) -> Role | None:
        """What the methods of Python's own collections do."""
        match name, given:
            case "get" | "pop" | "setdefault", [key, *default] if owner.has(DICT):
                return self._look_up(owner, key).join(*default)
            case "keys", []:
                return _collection(_member(owner))
            case "values", []:
                return _collection(owner.part(ITEM))
            case "items", []:
                return _collection(_record([_member(owner), owner.part(ITEM)]))
            case "index", [item]:
                self._look_up(owner, index := Role()).join(item)
                return index
            case "update", [other] if owner.has(DICT):
                return owner.join(other)
            case "copy", []:
                return owner
            case _, [*_, item] if name in ADDS:
                return owner.part(ITEM).join(item)
            case _, [others] if name in MERGES:
                return owner.having(ITEM, _member(others))
        return _member(owner) if name in TAKES else None

    def _built_in(self, name: str, given: list[Role]) -> Role | None:
        """What the standard library's functions do."""
        match name, given:
            case "heappush" | "insort", [items, item]:
                return items.part(ITEM).join(item)
            case "min" | "max", [first, second, *_]:
                self.roles.compared.append((first, second))
                return first
            case "list" | "tuple", [items] if not items.has(DICT):
                return items  # it may be a record
            case "enumerate", [items, *start]:
                member, index = _member(items), Role()
                if not start and not items.has(DICT):
                    self._look_up(items, index)
                return _collection(_record([index, member]))
            case "zip" | "product", _:
                return _collection(_record(list(map(_member, given))))
            case "pairwise" | "combinations", [items, *_]:
                return _collection(_record([_member(items), _member(items)]))
            case "range", [*_, stop] if stop.has(BOUNDED):
                return _collection(Role(BOUNDED))
            case "fromkeys", [keys, *value]:
                return _mapping(_member(keys), *value)
            case _, [items, *_] if name in PICKS:
                return _member(items)
            case _, [items, *_] if name in COLLECTS:
                return _collection(_member(items))
        return given[0] if given and name in COPIES else None

    def _ours(self, owner: Role, name: str, given: list[Role]) -> Role:
        """The methods of a maze, a board or a networkx graph take and give places, as do geokit's functions."""
        place = self.roles.place
        if owner.has(WORLD) or owner.has(NETWORK):
            for role in given[:2]:
                place.join(role.mark(EXPANDED) if name == "neighbors" else role)
            return self._attribute(owner, name)
        if given and given[0].has(WORLD) and name not in ("len", "print"):
            return _collection(place).having(KEY, place, *given[1:])
        return Role()


def is_readable(source: Source) -> bool:
    return bool(source.nodes) and isinstance(source.nodes[0], ast.FunctionDef)


def _is_record(parts: list[ast.expr]) -> bool:
    """`[*path, cell]` is a collection, but a number beside a star makes a record."""
    kinds = set(map(type, parts))
    return len(parts) > 1 and (ast.Starred not in kinds or bool(kinds & {ast.Constant, ast.BinOp}))


def _record(parts: list[Role]) -> Role:
    record = Role()
    for position, part in enumerate(parts):
        record.having(position, part)
    return record.having(-1, *parts[-1:])


def _collection(*items: Role) -> Role:
    return Role().having(ITEM, *items)


def _mapping(key: Role, *values: Role) -> Role:
    return _collection(*values).mark(DICT).having(KEY, key)


def _member(container: Role) -> Role:
    """What a loop over the container gives."""
    return container.mark(LOOPED).part(KEY if container.has(DICT) else ITEM)
