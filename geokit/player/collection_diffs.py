"""What entered and left a collection, step by step."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from geokit.player.recorder.history import History
from geokit.player.recorder.peek import is_plain


class Diff(NamedTuple):
    step: int
    removed: list[Any]
    added: list[Any]
    size: int
    last: Any  # what is now at the end
    from_front: bool  # what was at the front has gone
    from_end: bool  # what was at the end has gone

    @property
    def is_overwrite(self) -> bool:
        """As in `parent[a] = b`, where nothing is taken out or put in."""
        return len(self.removed) == len(self.added)


def diffs_of(history: History) -> Iterator[Diff]:
    """For a dict, this follows the keys. An item that only moved, as in a heap, neither leaves nor enters."""
    stride = 2 if isinstance(history.live, dict) else 1
    parts = history.at(-1)
    for step, group in groupby(zip(history.steps, history.splices, strict=True), itemgetter(0)):
        was_first, was_last = (parts[0], parts[-stride]) if parts else (None, None)
        removed, added = [], []
        for _, (start, old, new) in group:
            parts[start : start + len(old)] = new
            removed += old[start % stride :: stride]
            added += new[start % stride :: stride]
        if removed and added:
            removed, added = _without(removed, added), _without(added, removed)
        if removed or added:
            last = parts[-stride] if parts else None
            from_front = bool(removed) and _key(removed[0]) == _key(was_first)
            from_end = bool(removed) and removed[-1] is was_last
            yield Diff(step, removed, added, len(parts) // stride, last, from_front, from_end)


def keeps_order(diffs: list[Diff]) -> bool:
    """Do the items that leave one by one all leave from the same end, as in a queue or a stack?"""
    takings = [diff for diff in diffs if len(diff.removed) == 1 and not diff.added]
    return all(diff.from_front for diff in takings) or all(diff.from_end for diff in takings)


def _key(item: Any) -> Any:
    """Plain items are alike if they are equal. Comparing any others would run the user's code."""
    return item if is_plain(item) else (id, id(item))


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    spare, kept = Counter(map(_key, others)), []
    for item in items:
        if spare[key := _key(item)]:
            spare[key] -= 1
        else:
            kept.append(item)
    return kept
