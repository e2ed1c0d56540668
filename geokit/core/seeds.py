"""Randomness that a handout can rely on."""

from collections.abc import MutableSequence
from copy import copy
from random import Random, SystemRandom
from typing import Any, Self

from geokit.core.arguments import whole_number

MAX_SEED = 2**64 - 1
FRESH_SEEDS = 1_000_000


class StableRandom(Random):
    """A Random whose `choice` and `shuffle` never change.

    Python promises that only `random()` gives the same numbers in every version, so these two are built
    on it, and geokit's algorithms use no other method.
    """

    def __deepcopy__(self, memo: object) -> Self:
        return copy(self)  # its state is a tuple of 625 numbers, which are slow to copy one by one

    def choice(self, seq: Any) -> Any:
        return seq[int(self.random() * len(seq))]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        random = self.random
        for last in range(len(x) - 1, 0, -1):
            other = int(random() * (last + 1))
            x[last], x[other] = x[other], x[last]


def choose_seed(seed: int | None) -> int:
    """The seed given, or a fresh one short enough to write on a whiteboard."""
    return SystemRandom().randrange(FRESH_SEEDS) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def stream(seed: int, *purpose: object) -> Random:
    """A generator for one purpose, such as one move's refills, so that a game need keep no random state."""
    return StableRandom("/".join(map(str, (seed, *purpose))))
