"""The past of one mutable object. Whatever its type, it is seen as a flat list of parts, changed by splices."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Container
from itertools import compress, count, islice
from operator import is_not, ne
from typing import Any, Literal, NamedTuple

from geokit.player.recorder.peek import DICTS, GONE, INTEGERS, is_plain

# Where in an object a statement may change it.
Where = Literal["end", "front", "key", "member", "members", "heap push", "heap pop", "heapify", "anywhere"]
Parts = list[Any]
Splice = tuple[int, Parts, Parts]  # where it starts, the parts removed, and the parts added
FEW = 24  # up to this many scattered changes are kept one by one, as after a heap's pop


class Form(NamedTuple):
    """How to take objects of one type apart, and what their own library's methods do."""

    parts: Callable[[Any], Parts]
    rebuild: Callable[[Any, Parts], Any]  # from the live object and some earlier parts
    by_value: bool = False  # the parts are fresh copies, so compare them with ==
    has_store: bool = False  # the first part is the container that holds the rest
    reads: Container[str] = ()
    changes: Container[str] = ()
    noted: Container[str] = ()  # methods whose calls are written down


class History:
    def __init__(self, live: Any, form: Form, step: int) -> None:
        self.live, self.form, self.born = live, form, step
        self.now = form.parts(live)
        self.steps: list[int] = []
        self.splices: list[Splice] = []
        self.epoch = -1  # when it was last compared in full
        self.is_heap = self.is_nested = False
        self._places: dict[Any, int] = {}  # where a dict's keys are among its parts
        self._cursor: tuple[int, Parts] | None = None

    def at(self, step: int) -> Parts:
        """The parts after a step. Splices undo as well as redo, so this costs only the distance moved."""
        wanted = bisect_right(self.steps, step)
        if wanted == len(self.steps):
            return list(self.now)
        done, parts = self._cursor or (len(self.steps), list(self.now))
        for start, removed, added in self.splices[done:wanted]:
            parts[start : start + len(removed)] = added
        for start, removed, added in reversed(self.splices[wanted:done]):
            parts[start : start + len(added)] = removed
        self._cursor = wanted, parts
        return list(parts)

    def splice(self, step: int, start: int, stop: int, added: Parts) -> None:
        self.steps.append(step)
        self.splices.append((start, self.now[start:stop], added))
        self.now[start:stop] = added

    def put(self, step: int, place: int, part: Any) -> None:
        """Note the part that is now at a place, unless it is the same."""
        old = self.now[place]
        if part != old if self.form.by_value else part is not old:
            self.splice(step, place, place + 1, [part])

    def compare(self, step: int) -> None:
        """Find every change. Parts are compared by identity, which runs nobody's code and tells 1 from True."""
        old, new = self.now, self.form.parts(self.live)
        if isinstance(self.live, set):  # a set shuffles itself as it grows, which is no change
            members = dict(zip(map(id, new), new, strict=True))
            new = [*(members.pop(id(each)) for each in old if id(each) in members), *members.values()]
        differs, common = ne if self.form.by_value else is_not, min(len(old), len(new))
        places = list(compress(count(), map(differs, old, new)))
        if places or len(old) != len(new):
            self._places = {}
        if len(places) > FEW:
            same_end = next(compress(count(), map(differs, reversed(old), reversed(new))), common)
            same_end = min(same_end, common - places[0])
            self.splice(step, places[0], len(old) - same_end, new[places[0] : len(new) - same_end])
            return
        for place in places:
            self.splice(step, place, place + 1, [new[place]])
        if len(old) != len(new):
            self.splice(step, common, len(old), new[common:])

    def compare_at(self, step: int, where: Where, key: Any) -> bool:
        """Look at the one place that can have changed. False if that will not do."""
        live, kind, had = self.live, type(self.live), len(self.now)
        if kind in DICTS:
            return where in ("end", "key") and self._compare_dict(step, where, key)
        if kind is set:
            return where in ("member", "members") and self._compare_set(
                step, (key,) if where == "member" else key
            )
        if kind is not list and (kind is not deque or live.maxlen is not None):
            return False
        grown = len(live) - had
        if where in ("heap push", "heap pop"):
            return self._compare_heap(step, where, grown)
        if where == "end" and grown > 0:
            added = [live[-1]] if grown == 1 else list(islice(reversed(live), grown))[::-1]
            self.splice(step, had, had, added)
        elif where == "end" and grown < 0:
            self.splice(step, len(live), had, [])
        elif where == "front" and grown == 1:
            self.splice(step, 0, 0, [live[0]])
        elif where == "front" and grown == -1:
            self.splice(step, 0, 1, [])
        elif where == "key" and type(key) in INTEGERS and -had <= key < had:
            self.put(step, int(key) % had, live[key])
        else:
            return where in ("end", "front") and not grown
        return True

    def _compare_heap(self, step: int, where: Where, grown: int) -> bool:
        """heapq moves items only along one path between the root and a leaf."""
        live, now, size = self.live, self.now, len(self.live)
        if where == "heap push" and grown in (0, 1):
            path = [(size >> level) - 1 for level in range(grown, size.bit_length())][::-1]
        elif where == "heap pop" and (grown == -1 or not (grown or self.is_nested)):
            # A nested item's `__lt__` shows us a pop that is half done, and only its start changes the size.
            path = [0] if size else []
            for place in path:  # it goes on to the child that has moved up
                children = range(2 * place + 1, min(2 * place + 3, size))
                risen = [child for child in children if now[child] is live[place]]
                path += risen[-1:] if is_plain(live[place]) else risen  # of equals, heapq takes the right one
        else:
            return False
        for place in path:
            self.put(step, place, live[place])
        if grown:
            self.splice(step, min(size, len(now)), len(now), live[len(now) :])
        return True

    def _compare_dict(self, step: int, where: Where, key: Any) -> bool:
        live, now, places = self.live, self.now, self._places
        if grown := len(live) - len(now) // 2:
            added: Parts = []
            for pair in islice(reversed(live.items()), grown):
                added += pair[::-1]
            self.splice(step, len(now), len(now), added[::-1])
        is_new_key = grown and type(live) is dict and (key is GONE or key is now[-2])
        if where == "end" or is_new_key:
            return True
        for place in range(2 * len(places), len(now), 2):
            places[now[place] if is_plain(now[place]) else object()] = place + 1
        if key not in places:
            return False
        self.put(step, places[key], live[key])
        return True

    def _compare_set(self, step: int, members: Any) -> bool:
        now, grown = self.now, len(self.live) - len(self.now)
        if not grown or type(members) is not tuple or GONE in members:
            return not grown
        if grown == -1 and not self.is_nested:
            place = now.index(members[0])
            self.splice(step, place, place + 1, [])
        elif grown == len(members):
            self.splice(step, len(now), len(now), list(members))
        else:
            return False
        return True
