"""Where a graph's nodes and edges go. There is no chance in it, so one graph always looks the same."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geokit.canvas.scene import Floats, Point
from geokit.canvas.tiles import ring
from geokit.canvas.view import Box, View
from geokit.core.arguments import Cell

TRIES, ROUNDS, MOST_STRETCH = 6, 120, 1.8
ALONG = np.linspace(0, 1, 13)[:, None]


def lengths_of(vectors: Floats) -> Any:
    """Never quite zero, so that they can be divided by."""
    return np.maximum(np.hypot(vectors[..., 0], vectors[..., 1]), 1e-9)


def lay_out(count: int, pairs: Iterable[tuple[int, int]]) -> Floats:
    """Points whose distances match those along edges, by stress majorization."""
    far = np.full((count, count), np.inf)
    for a, b in pairs:
        far[a, b] = far[b, a] = 1
    np.fill_diagonal(far, 0)
    for via in range(count):
        far = np.minimum(far, far[:, via, None] + far[via])
    far[np.isinf(far)] = min(far[np.isfinite(far)].max() + 1, np.sqrt(count) + 1)
    weights, first = np.where(far > 0, 1 / np.maximum(far, 1) ** 2, 0), int(far[0].argmax())
    circle, other = ring([0.3] * count), int(far[first].argmax())
    totals, tries = np.maximum(weights.sum(axis=1), 1e-9)[:, None], []
    for side in range(0, count, max(count // TRIES, 1)):
        points = np.c_[far[other] - far[first], far[side]] / 2 + np.roll(circle, side, axis=0)
        for _ in range(ROUNDS):
            gaps = points[:, None] - points
            lengths = lengths_of(gaps)
            wanted = points + gaps * (far / lengths)[..., None]
            points = (points + (weights[..., None] * wanted).sum(axis=1) / totals) / 2
        tries.append((round((weights * (lengths - far) ** 2).sum(), 3), side, points))
    return np.asarray(min(tries)[2])


def _parted(points: Floats, low: Floats, high: Floats) -> Floats:
    """Push crowded nodes apart within a box. A long chain folds up, given a nudge."""
    count = len(points)
    wanted = min(0.8 * np.sqrt(np.prod(high - low) / count), 64)
    for turn in range(ROUNDS):
        gaps = points[:, None] - points
        lengths = lengths_of(gaps) + wanted * np.eye(count)
        if lengths.min() > 0.95 * wanted:
            break
        pushes = (gaps * np.maximum(wanted / lengths - 1, 0)[..., None]).sum(axis=1)
        nudge = np.c_[np.sin(range(count)), np.cos(range(count))] if turn == 0 else 0
        points = np.clip(points + 0.3 * pushes + nudge, low, high)
    return points


def _centred(points: Floats, box: Box) -> Any:
    return points - (points.min(axis=0) + points.max(axis=0) - box[2:]) / 2 + box[:2]


@dataclass(frozen=True)
class GraphView(View):
    """`unit` is a node's width."""

    points: Floats = field(kw_only=True, compare=False)
    has_squares = False

    @classmethod
    def around(cls, points: Floats, box: Box) -> "GraphView":
        margin = 40 if len(points) < 25 else 18
        corner, room = np.add(box[:2], margin), np.subtract(box[2:], 2 * margin)
        scales = room / np.maximum(np.ptp(points, axis=0), 1e-3)
        points = _centred(points * np.minimum(scales, MOST_STRETCH * scales.min()), box)
        return cls._at(_parted(points, corner, corner + room))

    @classmethod
    def spaced(cls, places: dict[int, Point], count: int, box: Box) -> "GraphView":
        """From the column and row of some nodes. The others are put out of sight."""
        grid = np.array(list(places.values()) or [(0, 0)])
        steps = np.minimum(np.subtract(box[2:], 56) / np.maximum(np.ptp(grid, axis=0), 1), 80)
        points = np.outer(range(count), (99, 0)) - 1e4
        points[list(places)] = _centred(grid * steps, box)
        return cls._at(points)

    @classmethod
    def _at(cls, points: Floats) -> "GraphView":
        gaps = lengths_of(points[:, None] - points) + 1e3 * np.eye(len(points))
        return cls((1, len(points)), (0, 0), np.clip(gaps.min() * 0.58, 14, 42), points=points)

    def centres(self, cells: Any) -> Floats:
        return np.asarray(self.points[np.asarray(cells, int)[..., 1]])

    @property
    def outline(self) -> Floats:
        return ring([0.75 * self.unit] * 24)

    def cell_at(self, x: float, y: float) -> Cell | None:
        gaps = lengths_of(self.points - (x, y))
        return (0, int(gaps.argmin())) if gaps.min() < self.unit else None

    def curve(self, a: int, b: int, must_bend: bool) -> Floats:
        """An edge from rim to rim. It bends round any node in its way, which it would otherwise seem to join."""
        start, end, radius = self.points[a], self.points[b], self.unit / 2
        if a == b:
            turn = ALONG * 2 * np.pi * 0.62 + np.pi * 0.63
            return np.asarray(start - radius * 0.85 + radius * 0.62 * np.c_[np.cos(turn), np.sin(turn)])
        way, others = end - start, np.delete(self.points, [a, b], axis=0)
        across, rim = way[::-1] * (1, -1) / lengths_of(way), min((radius + 1) / lengths_of(way), 0.45)

        def bent(along: Floats, bend: float) -> Floats:
            return np.asarray(start + way * along + across * bend * radius * 4 * along * (1 - along))

        def crowding(bend: float) -> Any:
            """How far the edge comes within 3 pixels of another node."""
            gaps = lengths_of(bent(np.linspace(0, 1, 60)[:, None], bend)[:, None] - others)
            return (radius + 3 - gaps).max(initial=0)

        bends = (0.6, 1.6, 2.4) if must_bend else (0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4)
        return bent(rim + ALONG * (1 - 2 * rim), min(bends, key=crowding) if crowding(bends[0]) else bends[0])
