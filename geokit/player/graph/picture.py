"""One step of a run on a graph."""

from collections import Counter
from functools import cache, cached_property
from typing import Any

import numpy as np

from geokit.canvas.scene import Circles, Floats, Labels, Lines, Polygons, Shapes, Still
from geokit.canvas.theme import GREEN, INK, Theme, mixed, ramp
from geokit.canvas.view import Box
from geokit.core.arguments import counted
from geokit.player.graph.layout import GraphView, lay_out
from geokit.player.graph.sentences import GraphNarration
from geokit.player.overlays import Overlay
from geokit.player.step_picture import Key, StepPicture
from geokit.player.table.picture import text_of
from geokit.player.usage import is_number


class GraphSteps(StepPicture):
    narration: GraphNarration
    view: GraphView

    def __init__(self, narration: GraphNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        nodes, numbers = narration.nodes, narration.numbers
        self.weights = {
            (numbers[a], numbers[b]): weights
            for a, nears in narration.graph.edges.items()
            for b, weights in nears.items()
        }
        are_cells = all(
            type(node) is tuple and len(node) == 2 and all(map(is_number, node)) for node in nodes
        )
        points = np.array(nodes, float)[:, ::-1] if are_cells else lay_out(len(nodes), list(self.weights))
        self.view = GraphView.around(points, box)
        self.radius, self.curve = self.view.unit / 2, cache(self._curve)

    def _curve(self, a: int, b: int) -> Floats:
        """The two ways between two nodes share a line, unless their weights differ."""
        there, back = self.weights.get((a, b)), self.weights.get((b, a))
        is_double = there is not None and back is not None and there != back
        return self.view.curve(a, b, is_double) if is_double or a <= b else self.curve(b, a)[::-1]

    def _words(self, value: Any, overlay: Overlay) -> str:
        if overlay.style == "edges" and overlay.links is not None:
            return counted(len(overlay.links), "edge")
        return super()._words(value, overlay)

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        answer = self.narration.answer
        if self.is_finished(step):
            shown = [key for key in shown if key.overlay.style != "marker"]
            shown += [Key("", answer, GREEN, True, "", ())] if answer else []
        lines, weights = self._edges(step)
        nodes = [*self._discs(shown), *self._names(), *self._numbers(shown), *self._badges(shown)]
        return [*self._links(shown), *lines, *weights, *nodes]

    def _links(self, keys: list[Key]) -> list[Shapes]:
        """Under the edges, the widest lowest."""
        linked = [(key, key.overlay.links) for key in keys if key.overlay.links is not None]
        shapes: list[Shapes] = []
        for depth, (key, links) in enumerate(
            sorted(linked, key=lambda each: each[0].overlay.style == "path")
        ):
            curves = np.reshape([self.curve(a, b) for a, b in links[..., 1].tolist()], (-1, 13, 2))
            shapes.append(Lines(curves, key.paint, 0.8, max(self.radius * (0.6 - 0.08 * depth), 4)))
        return shapes

    def _edges(self, step: int) -> tuple[list[Shapes], list[Shapes]]:
        """An arrow, unless the same edge leads back."""
        edges, numbers, ink = self.narration.edges_at(step), self.narration.numbers, self.theme.rock
        curves, heads, spots, texts, size = [], [], [], [], max(self.radius * 0.6, 7)
        for a, b, weights in ((a, b, each) for a, nears in edges.items() for b, each in nears.items()):
            is_mutual = edges.get(b, {}).get(a) == weights
            if a not in numbers or b not in numbers or (is_mutual and numbers[a] > numbers[b]):
                continue
            curves.append(curve := self.curve(numbers[a], numbers[b]))
            if not is_mutual:
                back = (curve[-3] - curve[-1]) * size / max(np.hypot(*(curve[-3] - curve[-1])), 1e-9)
                heads.append(curve[-1] + [(0, 0), *(back + back[::-1] * (s, -s) for s in (0.4, -0.4))])
            if weights:
                spots.append(curve[6 if a == b else 5])  # off the middle, where edges tend to cross
                texts.append(", ".join(map(text_of, weights)))
        lines = (
            Lines(np.reshape(curves, (-1, 13, 2)), ink, 0.8, 1.4),
            Polygons(np.reshape(heads, (-1, 3, 2)), ink),
        )
        points, size = np.reshape(spots, (-1, 2)), max(self.radius * 0.65, 9)
        return [*lines], [
            Circles(points, self.theme.paper, 0.9, size * 0.6),
            Labels(
                points,
                mixed(self.theme.ink, self.theme.paper, 0.25),
                texts=texts,
                size=size,
                halo=self.theme.paper,
            ),
        ]

    def _discs(self, keys: list[Key]) -> list[Shapes]:
        """The first set, or else the first numbers, fill the nodes. Other sets and markers are rings."""
        view, theme, radius = self.view, self.theme, self.radius
        sets = [key for key in keys if key.overlay.style == "set"]
        heats = [key.overlay for key in keys if key.overlay.style == "heat"]
        shapes: list[Shapes] = [Circles(view.points, theme.ink, radius=radius + 1)]
        shapes.append(Circles(view.points, theme.paper, radius=radius - 0.5))
        if sets:
            paint = mixed(sets[0].paint, theme.paper, 0.5)
            shapes.append(Circles(view.centres(sets[0].overlay.cells), paint, radius=radius - 0.5))
        elif heats and (numbers := heats[0].numbers) is not None and (known := np.isfinite(numbers)).any():
            shares = (numbers[known] - numbers[known].min()) / (np.ptp(numbers[known]) or 1)
            shapes.append(
                Circles(view.centres(heats[0].cells)[known], ramp(theme.heat, shares), radius=radius - 0.5)
            )
        depths = Counter[int]()
        for key in sets[1:] + [key for key in keys if key.overlay.style == "marker"]:
            for number in key.overlay.cells[:, 1].tolist():
                depths[number] += 1
                wide = radius + 1 + max(radius * 0.19, 2.5) * depths[number]
                shapes.insert(0, Circles(view.points[[number]], key.paint, radius=wide))
        return shapes

    def _names(self) -> list[Shapes]:
        names = [str(node).replace(", ", ",") for node in self.narration.nodes]
        names = [name if len(name) < 11 else name[:9] + "…" for name in names]
        longest = max(map(len, names)) or 1
        size = max(self.radius * min(1, 2.6 / longest), 8.5 if self.radius < 12 else 11)
        halo = self.theme.paper if size * longest * 0.6 > 2 * self.radius else None
        return [Labels(self.view.points, self.theme.ink, texts=names, size=size, halo=halo)]

    def _numbers(self, keys: list[Key]) -> list[Shapes]:
        """The first above each node, and the second below."""
        size, heats = max(self.radius * 0.76, 9), [key for key in keys if key.overlay.style == "heat"]
        shapes: list[Shapes] = []
        for key, ways in zip(heats, self._clear_ways, strict=False):
            numbers, texts = key.overlay.cells[:, 1], list(map(text_of, key.overlay.content))
            reach = np.array([(0.3 * len(text) + 0.2, 0.65) for text in texts]) * size + self.radius * 1.25
            points = self.view.points[numbers] + ways[numbers] * reach
            shapes.append(Labels(points, key.paint, texts=texts, size=size, halo=self.theme.paper))
        return shapes

    @cached_property
    def _clear_ways(self) -> list[Floats]:
        """For each node, a way up and a way down that keep clear of its edges."""
        angles = np.radians([90, 65, 115, 45, 135])
        ways = np.c_[np.cos(angles), np.sin(angles)] * np.array([[(1, -1)], [(1, 1)]])
        crowding = np.full((len(self.view.points), *ways.shape[:2]), 0.75)
        for pair in self.weights:
            for a, leaves in zip(pair, self.curve(*pair)[[1, -2]], strict=True):
                way = leaves - self.view.points[a]
                crowding[a] = np.maximum(crowding[a], ways @ way / max(np.hypot(*way), 1e-9))
        return [ways[side][crowding[:, side].argmin(axis=1)] for side in (0, 1)]

    def _badges(self, keys: list[Key]) -> list[Shapes]:
        """Each node's first place in a queue. Each queue has its own side of the nodes."""
        shapes: list[Shapes] = []
        queues, size = (
            [key for key in keys if key.overlay.style in ("queue", "heap")],
            max(self.radius * 0.46, 5.5),
        )
        for key, side in zip(
            queues, np.array([(0.75, 0.7), (-0.75, 0.7), (1, -0.1), (-1, -0.1)]), strict=False
        ):
            numbers, places = np.unique(key.overlay.cells[:, 1], return_index=True)
            points = self.view.points[numbers] + side * (self.radius + size * 0.4)
            shapes += [
                Circles(points, key.paint, radius=size),
                Labels(points, INK, texts=[str(place + 1) for place in places], size=size * 1.35),
            ]
        return shapes
