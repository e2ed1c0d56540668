"""Working out a simple expression's value without running any of the user's code."""

import ast
import builtins
import operator
from collections import deque
from collections.abc import Callable, Collection, Mapping
from inspect import getattr_static
from types import MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

Names = Mapping[str, Any]
Peek = Callable[[Names, Names], Any]  # takes the locals and the globals

ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}


class Unknown(LookupError):
    """The value cannot be had safely."""


def peeker(node: ast.expr, unsettled: Collection[str]) -> Peek:
    """A function that gives the node's value or raises LookupError. Unsettled names change as the line runs."""
    match node:
        case ast.Constant(value):
            return lambda local, world: value
        case ast.Name(name) if name not in unsettled:
            return lambda local, world: local[name] if name in local else _global(name, world)
        case ast.Dict([ast.expr() as key], [_]):  # only its key is ever wanted
            get_key = peeker(key, unsettled)
            return lambda local, world: {get_key(local, world): None}
        case ast.Tuple(elements) | ast.List(elements) | ast.Set(elements):
            parts = [peeker(element, unsettled) for element in elements]
            return lambda local, world: tuple([part(local, world) for part in parts])
        case ast.UnaryOp(ast.USub(), operand):
            return peeker(ast.BinOp(ast.Constant(0), ast.Sub(), operand), unsettled)
        case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
            first, second, combine = peeker(left, unsettled), peeker(right, unsettled), ARITHMETIC[type(op)]
            return lambda local, world: combine(_whole(first(local, world)), _whole(second(local, world)))
        case ast.Attribute(owner, name):
            get_owner = peeker(owner, unsettled)
            return lambda local, world: attribute(get_owner(local, world), name)
        case ast.Subscript(owner, key) | ast.Call(ast.Attribute(owner, "get" | "setdefault"), [key, *_]):
            get_owner, get_key = peeker(owner, unsettled), peeker(key, unsettled)
            return lambda local, world: _item(get_owner(local, world), get_key(local, world))
    return _unknown


def attribute(owner: Any, name: str) -> Any:
    """A stored attribute or a plain method. A property would have to be run."""
    if isinstance(owner, ModuleType):
        return vars(owner)[name]
    found = getattr_static(owner, name, Unknown)
    if isinstance(found, MemberDescriptorType):
        found = getattr(owner, name, Unknown)
    if found is Unknown or (hasattr(type(found), "__get__") and not callable(found)):
        raise Unknown
    return found


def _unknown(local: Names, world: Names) -> Any:
    raise Unknown


def _global(name: str, world: Names) -> Any:
    return world[name] if name in world else vars(builtins)[name]


def _whole(value: Any) -> Any:
    if isinstance(value, int | np.integer):
        return value
    raise Unknown


def _item(owner: Any, key: Any) -> Any:
    if isinstance(owner, dict) and key.__hash__ and dict.__contains__(owner, key):
        return dict.__getitem__(owner, key)
    if type(owner) in (list, tuple, deque):
        return owner[_whole(key)]
    raise Unknown
