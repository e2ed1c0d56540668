"""A progress bar for long work."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str) -> Iterator[T]:
    """The items, with a bar that appears only once a second has passed and is removed at the end."""
    from tqdm import tqdm  # slow to import, and most programs never need it

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # no thread

    # The text bar, since a widget left in a saved notebook would show as an error.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # a notebook shows stderr in pink
    return iter(Bar(items, desc=label, delay=1, leave=False, file=stream))
