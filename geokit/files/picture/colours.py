"""What is where in a picture: its margin, its two main colours, and its red and green marks.

A pixel is kept as a code of five bits a channel, so any question about colour is one look-up in a table.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.arrays import stretches
from geokit.core.storage.sides import Flags

Codes = NDArray[np.uint16]
Numbers = NDArray[Any]
Tones = NDArray[np.uint8]  # from 0 for the floor's colour to 100 for the walls'
Region = tuple[slice, slice]

COLOURS = np.indices((32, 32, 32)).reshape(3, -1).T * 255 / 31
_R, _G, _B = COLOURS.T
RED = (_R > _G + 60) & (_R > _B + 60) & (abs(_G - _B) < 0.45 * (_R - np.minimum(_G, _B)))
GREEN = (_G > _R + 40) & (_G > _B + 20)
ALIKE = 40  # colours this near may differ only by a JPEG's noise
SAMPLE = 100_000  # pixels, to find the main colours from
# The tones of a mark, and of a colour that is neither wall, floor nor mark. All other tones are even.
MARK, THIRD = 1, 51


@lru_cache(16)  # reading one picture asks about the same few colours many times
class Palette:
    """What each code means in a picture with these colours for its walls and its floor."""

    def __init__(self, wall: int, floor: int) -> None:
        self.pair = [wall, floor]
        from_floor = COLOURS - COLOURS[floor]
        step = from_floor[wall]
        share = from_floor @ step / (step @ step)
        # How far each is from any blend of the two colours, or from a stronger shade of the wall's.
        self.oddness = np.linalg.norm(from_floor - np.outer(share.clip(0), step), axis=1)
        odd = [self.marks(RED) | self.marks(GREEN), self.oddness > 2 * ALIKE]
        self.tones = np.select(odd, [MARK, THIRD], np.floor(50 * share.clip(0, 1)) * 2).astype(np.uint8)

    def marks(self, hue: Flags, least: float = ALIKE) -> Numbers:
        """The codes of a mark in this hue. There are none if the maze itself is of that hue."""
        return hue & (self.oddness > least) & ~hue[self.pair].any()  # type: ignore[no-any-return]


def codes_of(pixels: Numbers) -> Codes:
    return (pixels >> 3) @ np.array([1024, 32, 1], np.uint16)  # type: ignore[no-any-return]


@lru_cache(16)
def _distance_to(code: int) -> Numbers:
    return np.linalg.norm(COLOURS - COLOURS[code], axis=1)  # type: ignore[no-any-return]


def main_colours(codes: Codes) -> tuple[int, int] | None:
    """The darker and the lighter. A wall's colour is spread over the picture, where a mark's is in one place."""
    picked = (
        np.random.PCG64(0).random_raw(SAMPLE) % codes.size if codes.size > SAMPLE else np.arange(codes.size)
    )
    rows, cols = np.divmod(picked.astype(np.intp), codes.shape[1])
    sample = codes[rows, cols]
    score = count = np.bincount(sample, minlength=len(COLOURS))
    first = int(count.argmax())
    for places in rows, cols:
        mean, square = (np.bincount(sample, places**power, len(COLOURS)) / count.clip(1) for power in (1, 2))
        score = score * np.sqrt(square - mean**2 + 1)
    distance = _distance_to(first)
    score = score * (distance > ALIKE) * distance**2  # blurred edges count less
    dark, light = sorted((first, int(score.argmax())), key=lambda code: COLOURS[code] @ (3, 6, 1))
    return (dark, light) if score.any() else None


def within_margin(codes: Codes, region: Region) -> Region | None:
    """Where the drawing is, less any title, axis labels and arrows. None if no margin lies round it."""
    part = codes[region]
    if not (main := main_colours(part)):
        return None
    rim = np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]])
    paper = int(np.bincount(rim).argmax())
    contrast = _distance_to(main[0])[main[1]]
    drawn = (_distance_to(paper) > max(1.5 * ALIKE, contrast / 4))[part]  # a scan's paper is uneven
    plain = drawn & ~(RED | GREEN)[part]
    drawn = plain if plain.sum() > drawn.sum() / 2 else drawn
    if not drawn.any():
        return None
    rows = cols = slice(None)
    for _ in range(2):
        rows = _extent(drawn[:, cols].sum(axis=1))
        cols = _extent(drawn[rows].sum(axis=0))
    if drawn[rows, cols].sum() < 0.6 * drawn.sum() or drawn[rows, cols].shape == part.shape:
        return None
    top, left = region[0].start, region[1].start
    return slice(top + rows.start, top + rows.stop), slice(left + cols.start, left + cols.stop)


def within_frame(codes: Codes, region: Region, paper: int) -> Region | None:
    """Where the drawing is, if a window or a plot's axes lie round a margin of this colour."""
    part = codes[region]
    is_paper = (_distance_to(paper) <= ALIKE)[part]
    rows = np.flatnonzero(is_paper.mean(axis=1) > 0.95)
    cols = np.flatnonzero(is_paper[rows[0] : rows[-1] + 1].mean(axis=0) > 0.95) if len(rows) else rows
    if not len(cols) or (np.ptp(rows) + 1, np.ptp(cols) + 1) == part.shape:
        return None
    rows, cols = rows + region[0].start, cols + region[1].start
    return within_margin(codes, (slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)))


def commonest(codes: Codes, count: int) -> list[int]:
    """The colours that cover most, each unlike those before it."""
    shares = np.bincount(codes[:: 1 + len(codes) // 500].ravel(), minlength=len(COLOURS))
    found: list[int] = []
    while shares.any() and len(found) < count:
        found.append(int(shares.argmax()))
        shares *= _distance_to(found[-1]) > ALIKE
    return found


def runs(flags: Flags) -> Numbers:
    """Two rows: the column at which each run of True starts, and stops. Of a vast picture, only some rows count."""
    return stretches(flags[:: 1 + flags.size // 8_000_000 * 2])[..., 1].T


def _extent(counts: Numbers) -> slice:
    """From the first stretch with a long wall in it to the last, less ticks that stick out from its ends."""
    starts, stops = runs(counts[None] > 0)
    walled = np.maximum.reduceat(counts, starts) > 0.6 * counts.max()
    start, stop = int(starts[walled][0]), int(stops[walled][-1])
    stretch = counts[start:stop] / counts.max()

    def ticks(shares: Numbers) -> int:
        depth = int((shares > 0.25).argmax())
        is_short = depth < max(len(shares), counts.max()) / 25
        return depth if is_short and shares[depth : depth + 2].max() > 0.7 else 0

    return slice(start + ticks(stretch), stop - ticks(stretch[::-1]))
