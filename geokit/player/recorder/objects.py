"""Every mutable object that the function has held, and copies of them as they were at any step."""

import gc
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from sys import getsizeof
from types import FunctionType, GeneratorType, ModuleType
from typing import Any

import numpy as np

from geokit.player.recorder.forms import (
    CHUNK,
    INSTANCE,
    OBJECT_ARRAY,
    UNCHANGING,
    Heap,
    Instance,
    Opaque,
    form_for,
    paired,
)
from geokit.player.recorder.history import Form, History, Parts, Where
from geokit.player.recorder.peek import (
    BUFFERS,
    GONE,
    HARMLESS_FACTORIES,
    INTEGERS,
    Variables,
    are_plain,
    is_plain,
)

Copies = dict[int, Any]  # by the id of the live object
DEEPEST = 60
# Effort is counted in units of a byte kept, or a part compared.
PER_HISTORY, PER_VISIT, PER_SPLICE = 400, 60, 200


class Objects:
    """An object out of every variable's reach is left alone, and is compared when it comes back into sight."""

    def __init__(self, forms: Mapping[str, Form]) -> None:
        self.histories: dict[int, History] = {}  # by id: a history keeps its object alive
        self.step = self.effort = self.epoch = 0
        self.is_restless = False  # might something change with no store or call to show for it?
        self._has_hidden_caller = False  # C code is about that may change anything at any time
        self._self_filling: list[History] = []  # a defaultdict grows when it is only read
        self._buffers: dict[History, range | None] = {}  # each array, and the memory that it fills
        self._form_for: Callable[[type], Form | None] = cache(partial(form_for, forms))

    def form_of(self, value: Any) -> Form | None:
        if type(value) is np.ndarray and value.dtype.hasobject:
            return OBJECT_ARRAY if value.dtype == object else None
        return self._form_for(type(value))

    def doubt_everything(self) -> None:
        """From now, `follow` compares each object that it meets."""
        self.epoch += 1
        self._self_filling, self._buffers = [], {}

    def follow(self, values: Iterable[Any]) -> None:
        """Bring each object in or under the values up to date, starting a history for any that is new."""
        pending = list(values)
        while pending:
            value = pending.pop()
            history = self.histories.get(id(value))
            self.effort += 8
            if history is None:
                if is_plain(value):
                    self.effort += getsizeof(value)
                    continue
                if (form := self.form_of(value)) is None:
                    if isinstance(value, Iterator) and calls_back(value):
                        self._has_hidden_caller = self.is_restless = True
                    continue
                history = self.histories[id(value)] = History(value, form, self.step)
                history.is_nested = not (form.by_value or are_plain(history.now))
                size = sum(map(getsizeof, history.now)) if form.by_value else 16 * len(history.now)
                self.effort += PER_HISTORY + size
            elif history.epoch == self.epoch:
                continue
            else:
                self._compare(history, "anywhere", GONE)
            history.epoch = self.epoch
            if history.is_nested:
                pending += history.now
            if isinstance(value, defaultdict):
                self._self_filling.append(history)
                self.is_restless = True
            elif isinstance(value, BUFFERS):
                self._buffers[history] = _memory_of(value)

    def check(self, changed: Any, where: Where, key: Any) -> bool:
        """See what a statement did to one object. False if it may have reached further than that."""
        history = self.histories.get(id(changed))
        if history and history.epoch != self.epoch:
            self.follow([changed])
        elif history and not isinstance(changed, BUFFERS) and (fresh := self._compare(history, where, key)):
            self.follow(fresh)
        form = history.form if history else self.form_of(changed)  # with no history, no variable holds it yet
        if form is OBJECT_ARRAY:
            return False
        if form and isinstance(changed, BUFFERS):
            self._check_buffers(changed, key if where == "key" else GONE)
        elif form and form.has_store and (store := form.parts(changed)[0]) is not None:
            return self.check(store, "anywhere" if form is INSTANCE else where, GONE)
        return form is not None

    def _check_buffers(self, changed: Any, key: Any) -> None:
        """Arrays may be views of one another, so a write is looked for in each that has its address."""
        written = _written_memory(changed, key)
        for history, memory in self._buffers.items():
            if written is None or (memory is None and np.may_share_memory(changed, history.live)):
                self._compare(history, "anywhere", GONE)
                self._buffers[history] = _memory_of(history.live)  # it may have grown, and moved
            elif memory and memory.start < written.stop and written.start < memory.stop:
                data = np.asarray(history.live).reshape(-1).view(np.uint8)
                first_chunk = len(history.now) - len(memory[::CHUNK])
                start, stop = (
                    max(written.start - memory.start, 0),
                    min(written.stop - memory.start, len(data)),
                )
                for chunk in range(start // CHUNK, (stop - 1) // CHUNK + 1):
                    history.put(self.step, first_chunk + chunk, data[chunk * CHUNK :][:CHUNK].tobytes())
                    self.effort += PER_SPLICE + CHUNK

    def check_restless(self) -> bool:
        """See what reading added to each defaultdict. False if more than that may have happened."""
        self.effort += len(self._self_filling)
        for history in self._self_filling:
            if 2 * len(history.live) != len(history.now):
                factory = history.live.default_factory
                if type(factory) is not FunctionType and factory not in HARMLESS_FACTORIES:
                    return False
                self.follow(self._compare(history, "end", GONE))
        return not self._has_hidden_caller

    def _compare(self, history: History, where: Where, key: Any) -> Parts:
        """Returns the new parts that need following."""
        known, fresh = len(history.splices), []
        history.is_heap |= where.startswith("heap")
        if not history.compare_at(self.step, where, key):
            history.compare(self.step)
            self.effort += PER_VISIT + len(history.now)
        for _, _, added in history.splices[known:]:
            if history.form.by_value:
                self.effort += PER_SPLICE + sum(map(getsizeof, added))
                continue
            self.effort += PER_SPLICE + 8 * len(added)
            if not (are_plain(added) if len(added) > 2 else all(map(is_plain, added))):
                history.is_nested = True
                fresh += added
        return fresh

    def fields_of(self, value: Any, step: int) -> Variables:
        """The live objects that one of the user's own objects held after a step."""
        history = self.histories.get(id(value))
        if not history or history.form is not INSTANCE:
            return {}
        own, _, *slots = history.at(step)
        return paired(slots if own is None else slots + self.histories[id(own)].at(step))

    def recall(self, value: Any, step: int, copies: Copies | None = None, depth: int = 0) -> Any:
        """A copy of the value as it was after a step. `copies` keeps what was shared shared."""
        copies = {} if copies is None else copies
        history = self.histories.get(id(value))
        if history is None and (is_plain(value) or isinstance(value, UNCHANGING)):
            return value
        if id(value) in copies:
            return copies[id(value)]
        if history is None or depth > DEEPEST:
            return Opaque(type(value).__name__, callable(value) or isinstance(value, ModuleType))
        form, parts = history.form, history.at(step)

        def from_copies() -> Any:
            return form.rebuild(value, [self.recall(part, step, copies, depth + 1) for part in parts])

        if form is INSTANCE:
            past: Any = Instance(value, parts[1].__name__, partial(self._recall_fields, value, step, copies))
        elif not history.is_nested:
            past = value if isinstance(value, tuple) else form.rebuild(value, parts)
        elif isinstance(value, list | deque | dict):  # made empty at first, since it may hold itself
            past = copies[id(value)] = form.rebuild(value, [])
            fill = past.update if isinstance(past, dict) else past.extend
            fill(from_copies())
        else:
            past = from_copies()
        copies[id(value)] = past = Heap(past) if history.is_heap and type(past) is list else past
        return past

    def _recall_fields(self, value: Any, step: int, copies: Copies) -> Variables:
        return {name: self.recall(part, step, copies) for name, part in self.fields_of(value, step).items()}


def _memory_of(buffer: Any) -> range | None:
    """The addresses of an array's bytes, if they lie together and in order."""
    array = np.asarray(buffer)
    start = array.__array_interface__["data"][0]
    return range(start, start + array.nbytes) if array.flags.c_contiguous else None


def _written_memory(buffer: Any, key: Any) -> range | None:
    """The addresses that `buffer[key] = ...` writes, if the key is whole numbers."""
    indexes = key if type(key) is tuple else (key,)
    if INTEGERS.issuperset(map(type, indexes)):
        as_a_view: Any = *map(int, indexes), ...  # without the dots, one item would be copied out
        with suppress(IndexError):
            return _memory_of(np.asarray(buffer)[as_a_view])
    return None


def calls_back(holder: Any) -> bool:
    """Does this hold C code that it may call unseen, as `map(items.append, ...)` does?"""
    return not isinstance(holder, GeneratorType) and any(
        (callable(part) and type(part) not in (FunctionType, type))
        or (isinstance(part, Iterator | tuple) and not is_plain(part) and calls_back(part))
        for part in gc.get_referents(holder)
    )
