"""Working out a simple expression in someone's frame, without running any of their code."""

import array
import ast
import operator
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from functools import partial
from itertools import chain
from types import FrameType, FunctionType, MemberDescriptorType, MethodDescriptorType, ModuleType
from typing import Any

import numpy as np

Variables = dict[str, Any]
Namespaces = tuple[Variables, ...]  # a frame's locals, globals and built-ins
Peek = Callable[[Namespaces], Any]

NUMPY_NUMBERS = {kind for kind in np.sctypeDict.values() if issubclass(kind, np.number | np.bool_)}
OPERANDS = {int, bool, *NUMPY_NUMBERS}  # what an index can be worked out from
ATOMS = {*OPERANDS, float, complex, str, bytes, range, type(None)}
INTEGERS = {int, *(kind for kind in NUMPY_NUMBERS if np.dtype(kind).kind in "iu")}
SEQUENCES = {list, tuple, deque, str, bytearray, array.array}
DICTS = {dict, defaultdict, Counter}
BUFFERS = (np.ndarray, bytearray, array.array)  # any two of these may share their memory
BUILT_IN = ATOMS | SEQUENCES | DICTS | {set, frozenset, ModuleType}
HARMLESS_FACTORIES = (int, float, bool, str, list, set, dict, deque)
ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.RShift: operator.rshift,
    ast.LShift: lambda number, places: number << places if places < 64 else refuse(()),
}
GONE: Any = object()  # a name or an attribute that has no value


class Unknown(Exception):
    """The value cannot be had safely."""


FAILURES = (Unknown, LookupError, AttributeError, TypeError, ValueError, ArithmeticError)


def is_plain(value: Any) -> bool:
    """Is this a number or a text, or a tuple of such? It cannot change, and holds nobody's code."""
    if type(value) is not tuple:
        return type(value) in ATOMS
    if len(value) == 2 and type(value[0]) is type(value[1]) is int:  # a cell, by far the commonest
        return True
    return ATOMS.issuperset(map(type, value)) or are_plain(value)


def are_plain(items: Collection[Any]) -> bool:
    """`is_plain` for many, at C speed. Tuples more than three deep count as not plain."""
    for _ in range(4):
        kinds = set(map(type, items))
        if kinds - ATOMS != {tuple}:
            return kinds <= ATOMS
        tuples = items if len(kinds) == 1 else [item for item in items if type(item) is tuple]
        items = list(chain.from_iterable(tuples))
    return False


def namespaces_of(frame: FrameType) -> Namespaces:
    return frame.f_locals, frame.f_globals, frame.f_builtins


def peeker(node: ast.AST | None, unsettled: Collection[str] = ()) -> Peek:
    """A function that gives the expression's value, or raises one of FAILURES, as it does for unsettled names."""

    def combining(combine: Callable[..., Any], *operands: ast.AST | None) -> Peek:
        peeks = [peeker(operand, unsettled) for operand in operands]
        return lambda names: combine(*[peek(names) for peek in peeks])

    match node:
        case None:
            return lambda names: None
        case ast.Constant(value):
            return lambda names: value
        case ast.Name(name) if name not in unsettled:
            return partial(_variable, name)
        case ast.Attribute(owner, name):
            peek = peeker(owner, unsettled)
            return lambda names: _attribute(peek(names), name)
        case ast.Subscript(container, key):
            return combining(_item, container, key)
        case ast.Tuple(parts):
            return combining(lambda *values: values, *parts)
        case ast.Slice(lower, upper, stride):
            return combining(slice, lower, upper, stride)
        case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
            return combining(partial(_calculate, ARITHMETIC[type(sign)]), left, right)
        case ast.UnaryOp(ast.USub(), operand):
            return combining(partial(_calculate, operator.neg), operand)
        case ast.Call(function, arguments, []):
            return combining(_small_call, function, *arguments)
    return refuse


def refuse(names: Namespaces) -> Any:
    raise Unknown


def _variable(name: str, names: Namespaces) -> Any:
    for namespace in names:
        if name in namespace:
            return namespace[name]
    raise Unknown


def _calculate(function: Any, *values: Any) -> Any:
    if OPERANDS.issuperset(map(type, values)):
        return function(*values)
    raise Unknown


def _small_call(function: Any, *values: Any) -> Any:
    if function is len and type(values[0]) in BUILT_IN | {np.ndarray}:
        return len(values[0])
    if function is min or function is max or function is abs:
        return _calculate(function, *values)
    raise Unknown


def _attribute(owner: Any, name: str) -> Any:
    kind = type(owner)
    if kind in BUILT_IN:
        return vars(owner)[name] if kind is ModuleType else getattr(owner, name)
    if isinstance(owner, type) or type(kind.__getattribute__) is FunctionType:
        raise Unknown
    for base in kind.__mro__:
        if (found := base.__dict__.get(name, GONE)) is not GONE:
            break
    if type(found) in (FunctionType, MethodDescriptorType, MemberDescriptorType) or (
        found is GONE and name in object.__getattribute__(owner, "__dict__")
    ):
        return object.__getattribute__(owner, name)
    raise Unknown  # a property, say


def _item(container: Any, key: Any) -> Any:
    kind = type(container)
    if is_plain(key):
        if kind in SEQUENCES or (kind is np.ndarray and not container.dtype.hasobject):
            return container[key]
        if kind in DICTS and key in container:
            return container[key]
        if kind is Counter:
            return 0
        if kind is defaultdict and container.default_factory in HARMLESS_FACTORIES:
            return container.default_factory()  # like the one that the real lookup will make
    raise Unknown
