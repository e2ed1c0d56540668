"""The past of one mutable object: a first copy, then a log of changes stamped with their steps.

Copying every variable at every line would be quadratic. A log costs only as much as what changed.
"""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import compress, count, groupby, islice
from operator import is_, is_not, itemgetter
from typing import Any, NamedTuple

import numpy as np

GONE = object()
LANDMARKS, LEAST_REPLAY = 8, 1000  # copies kept along a long log, and the fewest changes between two


class Turnover(NamedTuple):
    """What one step did to a collection."""

    step: int
    removed: list[Any]
    added: list[Any]
    size: int
    last: Any  # what is now at the end, or None


class History:
    """Each `sync` method logs how the object now differs from its shadow, and returns the new contents."""

    __slots__ = ("changes", "first", "is_heap", "landmarks", "live", "nested", "shadow", "steps")

    def __init__(self, live: Any) -> None:
        self.live = live
        self.first = self.shadow = self.snapshot()
        self.steps: list[int] = []
        self.changes: list[Any] = []
        self.nested = False  # has it ever held something mutable?
        self.is_heap = False
        self.landmarks: tuple[Any, ...] = ()  # made only once the history is looked at

    def log(self, step: int, change: Any) -> None:
        if self.shadow is self.first:
            self.shadow = self.first.copy()
        self.apply(self.shadow, (change,))
        self.steps.append(step)
        self.changes.append(change)

    def at(self, step: int) -> Any:
        """A shallow copy of the contents as they were after a step, once the recording is over."""
        done = bisect_right(self.steps, step)
        if done == len(self.steps):
            return self.shadow.copy()
        gap = max(len(self.steps) // LANDMARKS + 1, LEAST_REPLAY)
        landmarks = [self.first, *self.landmarks]
        while len(landmarks) <= done // gap:
            landmarks.append(self._replayed(landmarks[-1], (len(landmarks) - 1) * gap, len(landmarks) * gap))
        self.landmarks = tuple(landmarks[1:])
        return self._replayed(landmarks[done // gap], done - done % gap, done)

    def _replayed(self, earlier: Any, start: int, stop: int) -> Any:
        contents = earlier.copy()
        self.apply(contents, self.changes[start:stop])
        return contents

    def by_step(self) -> Iterator[tuple[int, list[Any]]]:
        for step, group in groupby(zip(self.steps, self.changes, strict=True), itemgetter(0)):
            yield step, [change for _, change in group]

    def snapshot(self) -> Any:
        raise NotImplementedError

    def apply(self, contents: Any, changes: Iterable[Any]) -> None:
        raise NotImplementedError

    def sync(self, step: int) -> list[Any]:
        raise NotImplementedError

    def sync_key(self, step: int, key: Any) -> list[Any]:
        return self.sync(step)

    def members(self) -> Iterable[Any]:
        return ()

    def turnover(self) -> Iterator[Turnover]:
        return iter(())


class DictHistory(History):
    """A change is (key, new value or GONE)."""

    __slots__ = ()

    def snapshot(self) -> dict[Any, Any]:
        return dict(self.live)

    def current(self, key: Any) -> Any:
        return dict.get(self.live, key, GONE)

    def size(self) -> int:
        return len(self.live)

    def apply(self, contents: Any, changes: Iterable[Any]) -> None:
        for key, value in changes:
            if value is GONE:
                del contents[key]
            else:
                contents[key] = value

    def sync(self, step: int) -> list[Any]:
        now, shadow = self.snapshot(), self.shadow
        if len(now) >= len(shadow) and all(map(is_, now, shadow)):
            changed = list(compress(now.items(), map(is_not, now.values(), shadow.values())))
            changed += islice(now.items(), len(shadow), None)
        else:
            changed = [(key, GONE) for key in shadow.keys() - now.keys()]
            changed += [(key, value) for key, value in now.items() if shadow.get(key, GONE) is not value]
        for change in changed:
            self.log(step, change)
        return [part for change in changed if change[1] is not GONE for part in change]

    def sync_key(self, step: int, key: Any) -> list[Any]:
        return self.sync_keys(step, (key,))

    def sync_keys(self, step: int, keys: Iterable[Any]) -> list[Any]:
        fresh = []
        for key in keys:
            if self.shadow.get(key, GONE) is not (value := self.current(key)):
                self.log(step, (key, value))
                fresh += [] if value is GONE else [key, value]
        return fresh if len(self.shadow) == self.size() else fresh + self.sync(step)

    def members(self) -> Iterable[Any]:
        return [*self.shadow, *self.shadow.values()]

    def turnover(self) -> Iterator[Turnover]:
        contents = self.first.copy()
        for step, changes in self.by_step():
            added = [key for key, _ in changes if key not in contents]
            self.apply(contents, changes)
            yield Turnover(step, [key for key, value in changes if value is GONE], added, len(contents), None)


class SetHistory(DictHistory):
    __slots__ = ()

    def snapshot(self) -> dict[Any, Any]:
        return dict.fromkeys(self.live)

    def current(self, key: Any) -> Any:
        return None if key in self.live else GONE

    def sync(self, step: int) -> list[Any]:
        added = list(set.difference(self.live, self.shadow))
        if len(self.shadow) + len(added) != len(self.live):
            for key in self.shadow.keys() - self.live:
                self.log(step, (key, GONE))
        for key in added:
            self.log(step, (key, None))
        return added


class FieldHistory(DictHistory):
    """The attributes of an instance, read without running any of its code."""

    __slots__ = ()

    def snapshot(self) -> dict[Any, Any]:
        return fields_of(self.live)

    def sync_keys(self, step: int, keys: Iterable[Any]) -> list[Any]:
        return self.sync(step)


class ListHistory(History):
    """For lists and deques. A change is (start, stop, items), as in contents[start:stop] = items."""

    __slots__ = ()

    def snapshot(self) -> list[Any]:
        return list(self.live)

    def apply(self, contents: Any, changes: Iterable[Any]) -> None:
        for start, stop, items in changes:
            contents[start:stop] = items

    def sync(self, step: int) -> list[Any]:
        now, shadow = self.snapshot(), self.shadow
        moved = list(compress(count(), map(is_not, now, shadow)))
        if len(moved) > 32:
            items = now[moved[0] :]
            self.log(step, (moved[0], len(shadow), items))
            return items
        for index in moved:
            self.log(step, (index, index + 1, (now[index],)))
        return [now[index] for index in moved] + self.sync_tail(step)

    def sync_key(self, step: int, key: Any) -> list[Any]:
        size = len(self.live)
        if not isinstance(key, int | np.integer) or size != len(self.shadow) or not -size <= key < size:
            return self.sync(step)
        index, item = int(key) % size, self.live[key]
        if item is not self.shadow[index]:
            self.log(step, (index, index + 1, (item,)))
        return [item]

    def sync_tail(self, step: int) -> list[Any]:
        """After `append`, `extend` or `pop()`."""
        was, size = len(self.shadow), len(self.live)
        if size == was:
            return []
        added = max(size - was, 0)
        items = [self.live[-1]] if added == 1 else [*islice(reversed(self.live), added)][::-1]
        self.log(step, (min(was, size), was, items))
        return items

    def sync_head(self, step: int) -> list[Any]:
        """After `popleft` or `pop(0)`."""
        if (taken := len(self.shadow) - len(self.live)) > 0:
            self.log(step, (0, taken, ()))
        return []

    def members(self) -> Iterable[Any]:
        return self.shadow  # type: ignore[no-any-return]

    def turnover(self) -> Iterator[Turnover]:
        contents = self.first.copy()
        for step, changes in self.by_step():
            removed, added = [], []
            for change in changes:
                removed += contents[change[0] : change[1]]
                added += change[2]
                self.apply(contents, (change,))
            if removed and added:  # what only moved, as in a heap, is neither
                removed, added = _without(removed, added), _without(added, removed)
            yield Turnover(step, removed, added, len(contents), contents[-1] if contents else None)


class ArrayHistory(History):
    """A change is (flat positions, values)."""

    __slots__ = ()

    def snapshot(self) -> Any:
        return np.array(self.live, order="C")

    def apply(self, contents: Any, changes: Iterable[Any]) -> None:
        for positions, values in changes:
            contents.flat[positions] = values

    def sync(self, step: int) -> list[Any]:
        now, shadow = np.asarray(self.live).ravel(), self.shadow.ravel()
        differ = np.flatnonzero(now != shadow) if now.shape == shadow.shape else np.empty(0, int)
        differ = differ[(now[differ] == now[differ]) | (shadow[differ] == shadow[differ])]  # NaN stays NaN
        if not len(differ):
            return []
        self.log(step, (differ, now[differ]))
        return [differ.tobytes() * 2]  # only so that the change's size is charged for


def fields_of(instance: Any) -> dict[str, Any]:
    try:
        fields = dict(object.__getattribute__(instance, "__dict__"))
    except AttributeError:
        fields = {}
    for kind in type(instance).__mro__:
        slots = vars(kind).get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            try:
                fields[name] = vars(kind)[name].__get__(instance)
            except (AttributeError, KeyError):
                continue
    return fields


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    spare = Counter(map(id, others))
    kept = []
    for item in items:
        spare[id(item)] -= 1
        if spare[id(item)] < 0:
            kept.append(item)
    return kept


CONTAINERS: dict[type, type[History]] = {
    dict: DictHistory,
    set: SetHistory,
    list: ListHistory,
    deque: ListHistory,
    np.ndarray: ArrayHistory,
}
