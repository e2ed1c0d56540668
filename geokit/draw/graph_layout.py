"""Where a graph's nodes go."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geokit.base.inputs import Cell
from geokit.draw.scene import Floats, stamped
from geokit.draw.tiles import ring
from geokit.draw.view import View


def lay_out(count: int, pairs: list[tuple[int, int]]) -> Floats:
    """Points whose distances match those along edges, by stress majorization. There is no chance in it."""
    far = np.full((count, count), np.inf)
    for a, b in pairs:
        far[a, b] = far[b, a] = 1
    np.fill_diagonal(far, 0)
    for via in range(count):
        far = np.minimum(far, far[:, via, None] + far[via])
    far[np.isinf(far)] = min(far[np.isfinite(far)].max() + 1, np.sqrt(count) + 1)
    weights, first = np.where(far > 0, 1 / np.maximum(far, 1) ** 2, 0), int(far[0].argmax())
    circle, other = ring([0.3] * count), int(far[first].argmax())
    tries = []
    for side in range(0, count, max(count // 6, 1)):
        points = np.c_[far[other] - far[first], far[side]] / 2 + np.roll(circle, side, axis=0)
        for _ in range(150):
            gaps = points[:, None] - points
            lengths = np.maximum(np.hypot(gaps[..., 0], gaps[..., 1]), 1e-9)
            wanted = points + gaps * (far / lengths)[..., None]
            points = (
                points
                + (weights[..., None] * wanted).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-9)[:, None]
            ) / 2
        tries.append((round((weights * (lengths - far) ** 2).sum(), 3), side, points - points.mean(axis=0)))
    return np.asarray(min(tries, key=lambda each: each[:2])[2])


@dataclass(frozen=True)
class GraphView(View):
    """`unit` is a node's width."""

    points: Floats = field(kw_only=True, compare=False)
    has_squares = False

    def centres(self, cells: Any) -> Floats:
        return np.asarray(self.points[np.asarray(cells, int)[..., 1]])

    def corners(self, cells: Any, size: float = 1.0) -> Floats:
        return stamped(ring([0.75] * 24), self.centres(np.reshape(cells, (-1, 2))), self.unit * size)

    def cell_at(self, x: float, y: float) -> Cell | None:
        gaps = np.hypot(*(self.points - (x, y)).T)
        return (0, int(gaps.argmin())) if gaps.min() < self.unit else None
