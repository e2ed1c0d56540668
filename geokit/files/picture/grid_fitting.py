"""Laying a grid over a picture, and checking what it reads against the pixels.

A picture here is an array of tones, from 0 for the floor's colour to 100 for the walls'.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geokit.core.limits import MAX_MAZE_SIDE
from geokit.core.storage.sides import Flags
from geokit.files.marks import Gaps
from geokit.files.picture.colours import MARK, THIRD, Numbers, Tones, runs

# A tone past these is wall: a thin line fades when it is scaled down, and a tile does not.
FAINT, HALF = 30, 49


class Axis(NamedTuple):
    lines: Numbers  # the middle of each line between cells, and of the two outer ones, in pixels
    width: float  # of a line; 0 between tiles

    @property
    def pitch(self) -> float:
        return float(self.lines[-1] - self.lines[0]) / (len(self.lines) - 1)

    @property
    def middles(self) -> Numbers:
        return (self.lines[1:] + self.lines[:-1]) / 2  # type: ignore[no-any-return]

    def cuts(self, size: int) -> Numbers:
        """Where each line's pixels start, then each cell's, in turn. A line takes the blur beside it."""
        room = (np.diff(self.lines) - self.width) / 2
        reach = np.maximum(room - (1 if self.width else 1.7) - 0.08 * self.pitch, 0)
        starts, stops = np.floor(self.middles - reach), np.floor(self.middles + reach) + 1
        return np.append(0, np.column_stack([starts, stops])).clip(0, size - 1).astype(int)


@dataclass
class Reading:
    axes: list[Axis]
    floor: Flags
    gaps: Gaps | None  # None for tiles
    doubts: Numbers  # the (y, x) of each place where the maze, drawn back, is unlike the picture


def read_lines(tones: Tones, is_cropped: bool) -> Reading | None:
    """As cells with walls between them, of any thickness but the cells' own."""
    for dark in HALF, FAINT:
        wall = tones > dark
        down, across = _line_axis(wall.T, is_cropped), _line_axis(wall, is_cropped)
        if down and across and min(down.width, across.width) >= 2.5:
            break
    if not down or not across:
        return None
    axes = [_squared(down, across), _squared(across, down)]
    if all(abs(axis.pitch - 2 * axis.width) < max(1.6, 0.25 * axis.width) for axis in axes):
        return None
    floor, (beside, above), doubts = _compare(tones, axes, dark)
    if not is_cropped:
        for side in beside.T, above:  # a wall that is all missing was cut off
            side[[0, -1]] &= ~side[[0, -1]].all(axis=1, keepdims=True)
    is_ruled = not floor.all() and beside.mean() + above.mean() < 0.15  # tiles on squared paper
    return None if is_ruled else Reading(axes, floor, (beside, above), doubts)


def read_tiles(tones: Tones, is_cropped: bool) -> Reading | None:
    """As tiles that are each wall or floor."""
    wall = tones > HALF
    sides = wall[0], wall.T[0], wall[-1], wall.T[-1]  # a crop may leave a pixel of blur on each
    top, left, bottom, right = (int(is_cropped and side.mean() < 0.1) for side in sides)
    wall = wall[top : len(wall) - bottom, left : wall.shape[1] - right]
    if not wall.any():
        return None
    edges = [_edges(wall.T), _edges(wall)]
    enough = 0.98 if is_crisp(tones) else 0.88  # blur rounds the corners
    exact = np.gcd.reduce(np.concatenate([np.flatnonzero(weights) for weights in edges]))
    pitches = [exact if exact > 3 else _tile_pitch(weights, enough) for weights in edges]
    finer = min(pitches)
    axes = []
    for weights, pitch, size, first in zip(edges, pitches, wall.shape, (top, left), strict=True):
        # Tiles are square, unless the picture was stretched.
        is_square = pitch > 1.15 * finer and _share_on_grid(weights, round(size / finer)) > enough
        axes.append(Axis(first + np.linspace(0, size, round(size / (finer if is_square else pitch)) + 1), 0))
    if max(len(axis.lines) for axis in axes) > MAX_MAZE_SIDE + 1:
        return None
    floor, (beside, above), doubts = _compare(tones, axes, HALF)
    between = np.r_[beside[:, 1:-1][floor[:, 1:] & floor[:, :-1]], above[1:-1][floor[1:] & floor[:-1]]]
    if floor.all() or (finer >= 6 and between.any() and not between.all()):
        return None  # the walls are lines between the tiles
    return Reading(axes, floor, None, doubts)


def is_crisp(tones: Tones) -> bool:
    return not ((tones > 5) & (tones < 95)).any()


def _edges(wall: Flags) -> Numbers:
    """How often wall meets floor at each x. The two sides count as well."""
    weights = np.bincount(runs(wall).ravel(), minlength=wall.shape[1] + 1)
    weights[[0, -1]] = 1
    return weights


def _share_on_grid(weights: Numbers, count: int) -> float:
    places, pitch = np.flatnonzero(weights), (len(weights) - 1) / max(count, 1)
    nearest = np.round(places / pitch).astype(int)
    tolerance = max(0.51, min(0.3 * pitch, 1.2 + 0.08 * pitch))
    fitting = np.where(abs(places - nearest * pitch) <= tolerance, weights[places], 0)
    if pitch < 3:  # every edge is near some line of so fine a grid, so a line may claim only one
        claimed = np.zeros(count + 2)
        np.maximum.at(claimed, nearest, fitting)
        fitting = claimed
    return float(fitting.sum() / weights.sum())


def _tile_pitch(weights: Numbers, enough: float) -> float:
    """The widest tiles that have the edges on their sides."""
    size = len(weights) - 1
    counts = range(1, min(int(size / 1.2), MAX_MAZE_SIDE) + 1)
    count = next((count for count in counts if _share_on_grid(weights, count) > enough), size)
    return size / count if count > 10 or size > 2.5 * count else 1  # a few edges would fit by luck


def _line_axis(wall: Flags, is_cropped: bool) -> Axis | None:
    """The upright lines, found from the rows that cross them."""
    starts, ends = runs(wall)
    if not len(starts):
        return None
    size, lengths = wall.shape[1], ends - starts
    inner = (starts > 1) & (ends < size - 1)
    usual = np.quantile(lengths[inner] if inner.any() else lengths, 0.25, method="higher")
    crossing = lengths <= 1.3 * usual + 1
    width = float(lengths[crossing & (lengths >= 0.7 * usual - 1)].mean())
    # An outer wall may be thicker or thinner than the rest, or cut off, so go by its inner face.
    sides = ends[starts <= 1], size - starts[ends >= size - 1]
    faces = [float(np.quantile(side, 0.15)) if len(side) else size for side in sides]
    thickest = 4 * width + 2
    if (max(faces) if is_cropped else min(faces)) >= thickest:
        return None
    near, far = (face - width / 2 if face < thickest else 0 for face in faces)
    span = size - far - near
    places, weights = np.unique((starts + lengths / 2)[crossing & inner] - near, return_counts=True)
    for count in range(1, min(int(span / (width + 0.9)), MAX_MAZE_SIDE) + 1):
        pitch = span / count
        nearest = np.round(places / pitch).astype(int).clip(0, count)
        off = places - nearest * pitch
        fits = abs(off) <= max(0.7, min(0.2 * pitch, 1.5 + width / 2 + 0.03 * pitch))
        if weights[fits].sum() >= 0.9 * weights.sum() and max(near, far) < pitch / 2:
            shift, total = (np.bincount(nearest, each * fits, count + 1) for each in (weights * off, weights))
            lines = near + np.arange(count + 1) * pitch + shift / total.clip(1)
            return Axis(lines, width) if np.count_nonzero(total[1:-1]) >= 0.4 * (count - 1) else None
    return None


def _squared(axis: Axis, other: Axis) -> Axis:
    """In a small maze, a whole line may have no wall on it. Then the other axis tells the cells' size."""
    times = round(axis.pitch / other.pitch)
    if times < 2 or len(axis.lines) > 3 or abs(axis.pitch - times * other.pitch) > 1.5:
        return axis
    return Axis(np.linspace(axis.lines[0], axis.lines[-1], times * (len(axis.lines) - 1) + 1), axis.width)


def _compare(tones: Tones, axes: list[Axis], dark: int) -> tuple[Flags, Gaps, Numbers]:
    """Read each cell and each side as most of its pixels are, and list those in which the rest disagree."""
    down, across = axes
    ys, xs = map(Axis.cuts, axes, tones.shape)

    def mean(flags: Flags, cuts: Numbers) -> Numbers:
        """Over each cell's rows."""
        sums = np.add.reduceat(flags, cuts, dtype=np.float32)[1::2]
        return sums / np.diff(cuts)[1::2, None].clip(1).astype(np.float32)

    def in_cells(flags: Flags) -> Numbers:
        return mean(mean(flags, ys).T, xs).T

    wall, marked = in_cells(tones > dark), in_cells(tones == MARK) > 0.02
    floor = (wall < 0.5) | marked
    error = abs(wall - ~floor)
    unlike = (error > 0.06) | (in_cells((tones > 30) & (tones < 70)) > 0.5)
    for row, col in np.argwhere(marked)[:20]:  # a mark spills over, and a JPEG smudges it
        near = np.s_[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
        unlike[near] &= error[near] > 0.3

    def upright_sides(pixels: Tones, along: Numbers, over: Numbers) -> tuple[Flags, Flags]:
        """Which are open, and which are in doubt."""
        darkest = np.maximum.reduceat(pixels, over, axis=1)[:, ::2]
        wall = mean(darkest > dark, along)
        is_faded = (wall < 0.5) & (mean(darkest > 0.7 * dark, along) > 0.8)
        is_third = mean(darkest == THIRD, along) > 0.6  # as a drawn route is; a frame may be, too
        is_third[:, [0, -1]] = False
        return wall < 0.5, is_faded | is_third | (abs(wall - 0.5) < 0.38)

    beside, doubts_beside = upright_sides(tones, ys, xs)
    above, doubts_above = upright_sides(tones.T, xs, ys)
    doubts = [(unlike & ~marked, down.middles, across.middles)]
    if down.width:
        doubts += [(doubts_beside, down.middles, across.lines), (doubts_above.T, down.lines, across.middles)]
    places = [np.c_[y[np.nonzero(bad)[0]], x[np.nonzero(bad)[1]]] for bad, y, x in doubts]
    return floor, (beside, above.T), np.concatenate(places)
