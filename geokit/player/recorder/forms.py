"""The types whose past is kept, and the stand-ins for values that cannot be copied as they are."""

import array
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import chain
from queue import PriorityQueue, Queue
from random import Random
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

import numpy as np

from geokit.core.guard import is_library
from geokit.player.recorder.history import Form, Parts
from geokit.player.recorder.peek import Variables

UNCHANGING = (int, float, complex, str, bytes, Enum, Fraction, Decimal)
CHUNK = 128  # bytes of an array to a part, so that a small change is kept small
DEFINED_IN_C = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE, which no class that is written in Python has


class Heap(list[Any]):
    """A list that `heapq` has kept in order."""


@dataclass(frozen=True, eq=False)
class Opaque:
    """Something whose past is not kept, such as an iterator. Showing its present could mislead."""

    kind: str
    is_code: bool = False  # a function, a class or a module, which nobody expects to see

    def __repr__(self) -> str:
        return f"<{self.kind}, not followed>"


@dataclass(eq=False)
class Instance:
    """An object of the user's own class, as it was. Fields are copied when asked for, as chains can be long."""

    live: Any  # the object itself, which tells copies of one object from copies of another
    kind: str
    _copy_fields: Callable[[], Variables]

    @cached_property
    def fields(self) -> Variables:
        return self._copy_fields()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self.fields:
            raise AttributeError(name)
        return self.fields[name]

    def __repr__(self) -> str:
        return f"<{self.kind}>"


def paired(parts: Parts) -> dict[Any, Any]:
    """A dict from its parts, in which keys and values alternate."""
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _instance_parts(instance: Any) -> Parts:
    """Its dict, its class, and then the name and value of each slot."""
    kind = type(instance)
    parts = [object.__getattribute__(instance, "__dict__") if kind.__dictoffset__ else None, kind]
    if not hasattr(kind, "__slots__"):
        return parts
    for base in kind.__mro__:
        for name, slot in vars(base).items():
            if isinstance(slot, MemberDescriptorType):
                with suppress(AttributeError):  # it is not filled yet
                    parts += name, slot.__get__(instance)
    return parts


def _chunks(data: bytes) -> list[bytes]:
    return [data[start : start + CHUNK] for start in range(0, len(data), CHUNK)]


def _object_array(live: Any, parts: Parts) -> Any:
    return np.fromiter(parts[1:], object, len(parts) - 1).reshape(parts[0])


def _collection(base: Any) -> Form:
    """Read through the built-in base class, so that no override in a subclass runs."""
    return Form(lambda live: list(base.__iter__(live)), lambda live, parts: base(parts))


def _mapping(base: Any) -> Form:
    return Form(
        lambda live: list(chain.from_iterable(base.items(live))),
        lambda live, parts: paired(parts),
        reads={"__missing__"} if base is Counter else (),
    )


INSTANCE = Form(_instance_parts, lambda live, parts: None, has_store=True)
OBJECT_ARRAY = Form(lambda live: [live.shape, *live.flat], _object_array)
FORMS: dict[type, Form] = {
    **{base: _collection(base) for base in (list, deque, set, tuple, frozenset)},
    **{base: _mapping(base) for base in (dict, Counter, OrderedDict)},
    SimpleNamespace: INSTANCE,
    np.ndarray: Form(
        lambda live: [live.dtype, live.shape, *_chunks(live.tobytes())],
        lambda live, parts: np.frombuffer(bytearray().join(parts[2:]), parts[0]).reshape(parts[1]),
        by_value=True,
    ),
    bytearray: Form(lambda live: _chunks(bytes(live)), lambda live, parts: bytearray().join(parts), True),
    array.array: Form(
        lambda live: _chunks(live.tobytes()),
        lambda live, parts: array.array(live.typecode, b"".join(parts)),
        True,
    ),
    Queue: Form(
        lambda live: [vars(live).get("queue", ())],
        lambda live, parts: Heap(parts[0]) if isinstance(live, PriorityQueue) else parts[0],
        has_store=True,
        reads={"empty", "full", "qsize"},
        changes={"get", "get_nowait", "put", "put_nowait"},
    ),
    Random: Form(
        lambda live: [],
        lambda live, parts: Opaque("Random", is_code=True),
        reads={"choice", "choices", "randint", "randrange", "sample", "uniform"},
        noted={"choice"},
    ),
}


def form_for(others: Mapping[str, Form], kind: type) -> Form | None:
    """How to follow a type, if it can be. `others` has more forms, by a class's module and name."""
    for base in kind.__mro__:
        if form := FORMS.get(base) or others.get(f"{base.__module__}.{base.__name__}"):
            return None if base is np.ndarray and kind is not base else form
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    is_users = (kind.__module__ == "__main__" or not is_library(file)) and not kind.__flags__ & DEFINED_IN_C
    return INSTANCE if is_users and not issubclass(kind, (*UNCHANGING, type)) else None
