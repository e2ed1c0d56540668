"""What a statement may have changed, read from its syntax, so that the recorder looks only there.

`came_from[near] = cell` costs one look-up however large the dict is. Whatever is not understood falls back
to comparing all that the statement names, so a surprise costs time and never gives a wrong value.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from geokit.base.guard import PACKAGE, is_library
from geokit.maze.grid import Maze
from geokit.trace.history import DictHistory, FieldHistory, History, ListHistory, SetHistory
from geokit.trace.memory import IMMUTABLE, Memory
from geokit.trace.peek import Names, Peek, attribute, peeker

Effect = Callable[[Memory, Names, Names], None]

# Calls that change none of their arguments.
READERS = frozenset(
    """abs all any bool choice choices copy count deepcopy deque dict dist divmod enumerate filter float format
    frozenset get hash hypot id index int isinstance items iter join keys len list map max min next print range
    repr reversed round sample set sorted sqrt str sum tuple type values zip empty qsize""".split()  # noqa: SIM905
)
AT_THE_TAIL = ("append", "extend")
BY_KEY = ("add", "discard", "remove", "pop", "setdefault")
MUTATORS = frozenset({*AT_THE_TAIL, *BY_KEY, "popleft", "appendleft", "update", "insert", "clear", "put"})
KEYED = (DictHistory, ListHistory)
UNLOGGED = (Maze, tuple, frozenset, *IMMUTABLE)  # a watched maze keeps its own log
HEAP_FUNCTIONS = frozenset({"heappush", "heappop", "heapify", "heappushpop", "heapreplace"})


def may_mutate(code: CodeType) -> bool:
    """Could this lambda or generator expression change something? It may run far from where it is written."""
    changers = {*MUTATORS, *HEAP_FUNCTIONS, "sort", "reverse", "shuffle", "__setitem__"}
    return code.co_name in ("<lambda>", "<genexpr>") and not changers.isdisjoint(code.co_names)


def everything(memory: Memory, local: Names, world: Names) -> None:
    memory.sync_deeply([history.live for history in memory.histories.values()])


def everything_local(memory: Memory, local: Names, world: Names) -> None:
    memory.sync_deeply(local.values())


class Effects:
    """The names that one statement binds, and the checks that find its changes to objects."""

    def __init__(self, parts: list[ast.AST]) -> None:
        nodes = [node for part in parts for node in ast.walk(part)]
        self.binds = {name for node in nodes for name in _names_bound(node)}
        self.unsettled = self.binds | {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.mentions = {node.id for node in nodes if isinstance(node, ast.Name)}
        self.called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        self.changed = Counter(
            ast.dump(node.value)
            for node in nodes
            if isinstance(node, ast.Attribute) and node.attr in MUTATORS
        )
        self.checks = [check for node in nodes for check in self._checks_for(node)]

    def fall_back(self, memory: Memory, local: Names, world: Names) -> None:
        memory.sync_deeply([local.get(name, world.get(name)) for name in self.mentions])

    def _checks_for(self, node: ast.AST) -> Iterator[Effect]:
        match node:
            case ast.Subscript(owner, key, ast.Load()):
                yield self._default_read(owner, key)
            case ast.Subscript(owner, key):
                yield self._item_written(owner, key)
            case ast.Attribute(owner, _, ast.Store() | ast.Del()):
                yield self._rewritten(self._peek(owner))
            case ast.Attribute(owner, name) if name in MUTATORS and id(node) not in self.called:
                yield self._rewritten(self._peek(owner))  # as in map(seen.add, cells)
            case ast.AugAssign(target, ast.BitOr(), value):
                yield self._merged(peeker(target, ()), self._peek(value))
            case ast.AugAssign(target):
                yield self._rewritten(peeker(target, ()))
            case ast.Call(ast.Attribute(owner, name)) if name not in READERS or name == "get":
                yield self._method_called(owner, name, node)
            case ast.Call(ast.Name(name) as function) if name not in READERS:
                callee, finish = self._peek(function), self._function_called(node)
                yield lambda memory, local, world: finish(callee(local, world), memory, local, world)
            case ast.Call(function) if not isinstance(function, ast.Name | ast.Attribute):
                yield everything

    def _peek(self, node: ast.expr) -> Peek:
        return peeker(node, self.unsettled)

    def _rewritten(self, owner: Peek) -> Effect:
        def check(memory: Memory, local: Names, world: Names) -> None:
            if history := memory.histories.get(id(owner(local, world))):
                memory.absorb(history, history.sync(memory.step))

        return check

    def _merged(self, owner: Peek, keys: Peek) -> Effect:
        def check(memory: Memory, local: Names, world: Names) -> None:
            if history := memory.histories.get(id(owner(local, world))):
                memory.absorb(history, _sync_keys(history, keys, memory, local, world))

        return check

    def _item_written(self, owner_node: ast.expr, key_node: ast.expr) -> Effect:
        # A key that is read from the container, as in parent[parent[x]] = y, may be another one by now.
        inner = {ast.dump(node) for node in ast.walk(key_node)}
        key = self._peek(ast.Starred(key_node) if ast.dump(owner_node) in inner else key_node)
        owner = self._peek(owner_node)

        def check(memory: Memory, local: Names, world: Names) -> None:
            target = owner(local, world)
            history = memory.histories.get(id(target))
            if isinstance(history, KEYED):
                memory.absorb(history, _sync_key(history, key, memory, local, world))
            else:
                memory.sync_deeply([target])

        return check

    def _default_read(self, owner_node: ast.expr, key_node: ast.expr) -> Effect:
        """Merely reading from a defaultdict can add to it."""
        owner, key = self._peek(owner_node), self._peek(key_node)

        def check(memory: Memory, local: Names, world: Names) -> None:
            try:
                target = owner(local, world)
            except LookupError:
                return
            history = memory.histories.get(id(target)) if isinstance(target, defaultdict) else None
            if history and len(target) != len(history.shadow):
                memory.absorb(history, _sync_key(history, key, memory, local, world))

        return check

    def _method_called(self, owner_node: ast.expr, name: str, call: ast.Call) -> Effect:
        owner, as_function = self._peek(owner_node), self._function_called(call)
        key = self._peek(call.args[0]) if call.args else None
        alone = self.changed[ast.dump(owner_node)] == 1
        at_tail = alone and (name in AT_THE_TAIL or (name == "pop" and not call.args))
        first = ast.unparse(call.args[0]) if call.args else None
        at_head = alone and (name == "popleft" or (name, first) == ("pop", "0"))
        from_a_call = any(isinstance(node, ast.Call) for node in ast.walk(owner_node))

        def check(memory: Memory, local: Names, world: Names) -> None:
            try:
                target = owner(local, world)
            except LookupError:
                if from_a_call and name in MUTATORS:
                    return everything(memory, local, world)
                raise
            history = memory.histories.get(id(target))
            if isinstance(history, ListHistory):
                sync = history.sync_tail if at_tail else history.sync_head if at_head else history.sync
                sync = history.sync if getattr(target, "maxlen", None) else sync  # a full one drops its head
                memory.absorb(history, sync(memory.step))
            elif isinstance(history, DictHistory) and not isinstance(history, FieldHistory):
                if name in BY_KEY and key and alone:
                    memory.absorb(history, _sync_key(history, key, memory, local, world))
                elif name == "update" and alone and len(call.args) == 1 and not call.keywords:
                    memory.absorb(history, _sync_keys(history, key, memory, local, world))
                elif name != "get":
                    memory.absorb(history, history.sync(memory.step))
            elif not isinstance(target, UNLOGGED):
                if isinstance(target, Random) and name != "shuffle":
                    return None
                as_function(attribute(target, name), memory, local, world)
            return None

        return check

    def _function_called(self, call: ast.Call) -> Callable[[Any, Memory, Names, Names], None]:
        first = self._peek(call.args[0]) if call.args else None

        def check(callee: Any, memory: Memory, local: Names, world: Names) -> None:
            function = callee.__func__ if isinstance(callee, MethodType) else callee
            if isinstance(function, FunctionType):
                filename = function.__code__.co_filename
                if filename.startswith(PACKAGE) or not is_library(filename):
                    return None  # geokit leaves arguments alone, and the user's own lines are being watched
            elif isinstance(callee, BuiltinFunctionType) and callee.__name__ in HEAP_FUNCTIONS and first:
                if history := memory.histories.get(id(first(local, world))):
                    history.is_heap = True
                    memory.absorb(history, history.sync(memory.step))
                return None
            elif isinstance(callee, type):
                return None
            owner = getattr(callee, "__self__", None)
            memory.sync_deeply(
                [] if isinstance(owner, ModuleType) else [owner, getattr(callee, "args", None)]
            )
            return self.fall_back(memory, local, world)

        return check


def _sync_key(history: History, key: Peek, memory: Memory, local: Names, world: Names) -> list[Any]:
    try:
        return history.sync_key(memory.step, key(local, world))
    except (LookupError, TypeError):
        return history.sync(memory.step)


def _sync_keys(history: History, keys: Peek | None, memory: Memory, local: Names, world: Names) -> list[Any]:
    """After a set or a dict has taken in another collection."""
    with suppress(LookupError, TypeError):
        given = keys and keys(local, world)
        plain = (list, tuple, set, frozenset, dict) if isinstance(history, SetHistory) else (dict,)
        if isinstance(history, DictHistory) and type(given) in plain:
            return history.sync_keys(memory.step, given or ())
    return history.sync(memory.step)


def _names_bound(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return [name]
        case ast.alias(name, alias):
            return [alias or name]
        case ast.MatchAs(_, name) | ast.MatchStar(name) | ast.MatchMapping(_, _, name) if name:
            return [name]
    return []
