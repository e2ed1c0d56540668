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
THIRD = 51  # the tone of a colour that is neither wall, floor nor mark. All other tones are even.


def codes_of(pixels: Numbers) -> Codes:
    return (pixels >> 3) @ np.array([1024, 32, 1], np.uint16)  # type: ignore[no-any-return]


def unlike(code: int, by: float = ALIKE) -> Flags:
    return _distance_to(COLOURS[code]) > by


def _distance_to(colours: Numbers) -> Numbers:
    return np.linalg.norm(COLOURS - colours, axis=1)  # type: ignore[no-any-return]


def main_colours(codes: Codes) -> tuple[int, int] | None:
    """The darker and the lighter. A wall's colour is spread over the picture, where a mark's is in one place."""
    picked = (
        np.random.PCG64(0).random_raw(100_000) % codes.size if codes.size > 100_000 else range(codes.size)
    )
    rows, cols = np.divmod(np.array(picked, np.intp), codes.shape[1])
    sample = codes[rows, cols]
    score = count = np.bincount(sample, minlength=len(COLOURS))
    first = int(count.argmax())
    for places in rows, cols:
        mean, square = (np.bincount(sample, places**power, len(COLOURS)) / count.clip(1) for power in (1, 2))
        score = score * np.sqrt(square - mean**2 + 1)
    score = score * unlike(first) * _distance_to(COLOURS[first]) ** 2  # blurred edges count less
    dark, light = sorted((first, int(score.argmax())), key=lambda code: COLOURS[code] @ (3, 6, 1))
    return (dark, light) if score.any() else None


@lru_cache(16)  # reading one picture asks this of the same pair many times
def distance_from_blend(wall: int, floor: int) -> Numbers:
    """For each code, how far it is from any blend of these two colours, or from a stronger shade of the wall's."""
    blend = np.outer(_share(wall, floor).clip(0), COLOURS[wall] - COLOURS[floor]) + COLOURS[floor]
    return _distance_to(blend)


def marks_of(hue: Flags, wall: int, floor: int, least: float = ALIKE) -> Flags:
    """The codes of a mark in this hue. There are none if the maze itself is of that hue."""
    return hue & (distance_from_blend(wall, floor) > least) & ~hue[[wall, floor]].any()


def tones_of(codes: Codes, wall: int, floor: int) -> tuple[Tones, Flags]:
    """Each pixel's tone, and whether it is part of a mark."""
    is_mark, share = marks_of(RED, wall, floor) | marks_of(GREEN, wall, floor), _share(wall, floor)
    is_third, tones = distance_from_blend(wall, floor) > 2 * ALIKE, 100 * share.clip(0, 1) // 2 * 2
    return np.select([is_mark, is_third], [0, THIRD], tones).astype(np.uint8)[codes], is_mark[codes]


def _share(wall: int, floor: int) -> Numbers:
    step = COLOURS[wall] - COLOURS[floor]
    return (COLOURS - COLOURS[floor]) @ step / (step @ step)  # type: ignore[no-any-return]


def within_margin(codes: Codes, region: Region) -> Region | None:
    """Where the drawing is, less any title, axis labels and arrows. None if no margin lies round it."""
    part = codes[region]
    if not (main := main_colours(part)):
        return None
    rim = np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]])
    paper = int(np.bincount(rim).argmax())
    contrast = _distance_to(COLOURS[main[0]])[main[1]]
    drawn = unlike(paper, max(1.5 * ALIKE, contrast / 4))[part]  # a scan's paper is uneven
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
    is_paper = ~unlike(paper)[part]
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
        shares *= unlike(found[-1])
    return found


def runs(flags: Flags) -> tuple[Numbers, Numbers]:
    """The column at which each run of True starts, and its length. Of a vast picture, only some rows count."""
    starts, stops = stretches(flags[:: 1 + flags.size // 8_000_000 * 2])[..., 1].T
    return starts, stops - starts


def _extent(counts: Numbers) -> slice:
    """From the first stretch with a long wall in it to the last, less ticks that stick out from its ends."""
    starts, lengths = runs(counts[None] > 0)
    walled = np.maximum.reduceat(counts, starts) > 0.6 * counts.max()
    start, stop = int(starts[walled][0]), int((starts + lengths)[walled][-1])
    stretch = counts[start:stop] / counts.max()

    def ticks(shares: Numbers) -> int:
        depth = int((shares > 0.25).argmax())
        is_short = depth < max(len(shares), counts.max()) / 25
        return depth if is_short and shares[depth : depth + 2].max() > 0.7 else 0

    return slice(start + ticks(stretch), stop - ticks(stretch[::-1]))
