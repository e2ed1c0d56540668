"""Entries that hold several pairs, such as (cost, parent, cell) or (cell, heading): which pair is the cell?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from geokit.core.arguments import Cell
from geokit.maze.grid import Maze
from geokit.player.overlays import WHOLE, as_cell
from geokit.player.recorder.forms import Heap


def cell_slots(entries: Sequence[Any], outcomes: Iterable[tuple[Any, Cell]], maze: Maze) -> list[int] | None:
    """The place of the cell in each entry; two places for a passage; or none if the run does not show it.

    `outcomes` pairs an entry with the cell that was expanded once it had left. None means there is no doubt.
    """
    if set(map(type, entries)) != {tuple} or len(set(map(len, entries))) > 1:
        return None
    columns = list(zip(*entries, strict=True))
    pairs = [slot for slot, column in enumerate(columns) if any(map(_is_pair, column))]
    if len(pairs) < 2:
        return None
    cells = [slot for slot in pairs if all(as_cell(part, maze.shape) for part in columns[slot])]
    votes = Counter(
        slot for entry, cell in outcomes for slot in cells if as_cell(entry[slot], maze.shape) == cell
    )
    likeliest = [slot for slot in cells if votes[slot] == max(votes.values(), default=0)]
    if len(likeliest) == 1 or are_passages(
        list(zip(*(columns[slot] for slot in likeliest), strict=True)), maze
    ):
        return likeliest
    return []


def are_passages(items: Iterable[Any], maze: Maze) -> bool:
    return bool(items) and all(
        type(item) is tuple
        and len(item) == 2
        and as_cell(item[0], maze.shape)
        and as_cell(item[1], maze.shape) in maze.adjacent(item[0])
        for item in items
    )


def narrowed(entries: Any, slots: list[int]) -> Any:
    """The collection, with only the pairs in these slots left as cells. A heap keeps its order."""

    def narrow(entry: Any) -> Any:
        if type(entry) is not tuple or len(entry) <= slots[-1]:
            return entry
        if len(slots) == 2:
            return entry[slots[0]], entry[slots[1]]
        return tuple(
            tuple(map(float, part)) if _is_pair(part) and slot != slots[0] else part
            for slot, part in enumerate(entry)
        )

    if isinstance(entries, dict) and len(slots) == 1:
        return set(map(narrow, entries))
    return (type(entries) if isinstance(entries, set | Heap) and len(slots) == 1 else list)(
        map(narrow, entries)
    )


def _is_pair(part: Any) -> bool:
    return type(part) is tuple and len(part) == 2 and type(part[0]) in WHOLE and type(part[1]) in WHOLE
