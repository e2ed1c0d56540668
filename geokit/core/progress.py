"""A progress bar for long work."""

import sys
from collections.abc import Iterable, Iterator, Sized
from time import perf_counter

from geokit.core.arguments import T

QUIET_SECONDS = 1.0


def progress(items: Iterable[T], label: str) -> Iterator[T]:
    """The items, with a bar that appears only once a second has passed and is removed at the end."""
    if sys.gettrace():  # this is being recorded or checked, and a bar would count as its output
        return iter(items)
    return _with_bar(iter(items), label, len(items) if isinstance(items, Sized) else None)


def _with_bar(items: Iterator[T], label: str, total: int | None) -> Iterator[T]:
    due = perf_counter() + QUIET_SECONDS
    for done, item in enumerate(items, 1):
        yield item
        if perf_counter() > due and done != total:
            from tqdm import tqdm  # slow to import, and most programs never need it

            class Bar(tqdm):  # type: ignore[type-arg]
                monitor_interval = 0  # no thread

            # The text bar, since a widget left in a saved notebook would show as an error.
            # A notebook would show standard error in pink.
            stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
            # Nested bars share a line, since a notebook cannot move its cursor up.
            yield from Bar(items, desc=label, total=total, initial=done, leave=False, file=stream, position=0)
            return
