"""One step of a run on a graph."""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from geokit.canvas.scene import Circles, Floats, Labels, Lines, Polygons, Shapes, Still
from geokit.canvas.theme import GREEN, INK, Theme, mixed, ramp, rgb
from geokit.canvas.view import Box
from geokit.core.words import cut
from geokit.player.graph.layout import GraphView, lay_out
from geokit.player.graph.sentences import GraphNarration
from geokit.player.marks import group_paints, shares_of, text_of
from geokit.player.overlays import Cells, is_number
from geokit.player.step_picture import Key, StepPicture

ANGLES = np.radians([90, 65, 115, 45, 135, -45, -135, -90, -65, -115, -15, -165, 20, 160])
WAYS = np.c_[np.cos(ANGLES), -np.sin(ANGLES)]  # from a node to what stands beside it, the best first
UPWARD, DOWNWARD, ANY_WAY = [0, 1, 2, 3, 4], [7, 8, 9, 5, 6], list(range(5, len(WAYS)))


class GraphSteps(StepPicture):
    narration: GraphNarration
    view: GraphView
    has_all_arrows = False  # even where the same edge leads back?

    def __init__(self, narration: GraphNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        numbers = narration.numbers
        self.weights = {(numbers[a], numbers[b]): each for (a, b), each in narration.graph.edges.items()}
        self._use(self._first_view())

    def _first_view(self) -> GraphView:
        nodes = self.narration.nodes
        if all(type(node) is tuple and len(node) == 2 and all(map(is_number, node)) for node in nodes):
            return GraphView.around(np.array(nodes, float)[:, ::-1], self.box)
        return GraphView.around(lay_out(len(nodes), list(self.weights)), self.box)

    def _use(self, view: GraphView) -> None:
        self.view, self.radius, self.curve = view, view.unit / 2, cache(self._curve)

    def _curve(self, a: int, b: int) -> Floats:
        """The two ways between two nodes share a line, unless their weights differ."""
        there, back = self.weights.get((a, b)), self.weights.get((b, a))
        is_double = there is not None and back is not None and there != back
        return self.view.curve(a, b, is_double) if is_double or a <= b else self.curve(b, a)[::-1]

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        answer = self.narration.answer
        if self.is_finished(step):
            shown = [key for key in shown if key.overlay.style not in ("marker", "move")]
            shown += [Key("", answer, GREEN, True, "", ())] if answer else []
        names, crowding = self.narration.names_at(step), np.full((len(self.view.points), len(WAYS)), 0.6)
        lines, weights, heads = self._edges(step, crowding)
        beside = [*self._numbers(shown, crowding), *self._badges(shown, crowding)]
        return [
            *self._links(shown),
            lines,
            *weights,
            *self._discs(shown, names),
            heads,
            self._names(names),
            *beside,
        ]

    def _links(self, keys: list[Key]) -> list[Shapes]:
        """Under the edges. The fewer a variable holds, the higher and the thinner they are drawn."""
        linked = [
            (key.paint, key.overlay.links)
            for key in keys
            if key.overlay.links is not None and key.overlay.style != "groups"
        ]
        shapes: list[Shapes] = []
        for depth, (paint, links) in enumerate(sorted(linked, key=lambda each: -len(each[1]))):
            pairs = [(a, b) for a, b in links[..., 1].tolist() if {(a, b), (b, a)} & self.weights.keys()]
            curves = [self.curve(a, b) if (a, b) in self.weights else self.curve(b, a) for a, b in pairs]
            width = max(self.radius * (0.65 - 0.12 * depth), 4)
            shapes.append(Lines(np.reshape(curves, (-1, 13, 2)), paint, 0.8, width))
        return shapes

    def _edges(self, step: int, crowding: Floats) -> tuple[Shapes, list[Shapes], Shapes]:
        """The lines, weights and arrowheads. `crowding` learns how near each way from a node is to an edge."""
        edges, numbers, ink = self.narration.graph.edges_at(step), self.narration.numbers, self.theme.rock
        curves, heads, spots, texts, size = [], [], [], [], max(self.radius * 0.6, 7)
        for (a, b), weights in edges.items():
            is_mutual = edges.get((b, a)) == weights and not self.has_all_arrows
            if (a, b) not in self.narration.graph.edges or (is_mutual and numbers[a] > numbers[b]):
                continue
            curves.append(curve := self.curve(numbers[a], numbers[b]))
            for node, rim in (numbers[a], curve[0]), (numbers[b], curve[-1]):
                way = rim - self.view.points[node]
                crowding[node] = np.maximum(crowding[node], WAYS @ way / max(np.hypot(*way), 1e-9))
            if not is_mutual:
                back = (curve[-3] - curve[-1]) * size / max(np.hypot(*(curve[-3] - curve[-1])), 1e-9)
                heads.append(curve[-1] + [(0, 0), *(back + back[::-1] * (s, -s) for s in (0.4, -0.4))])
            if weights:
                spots.append(curve[6 if a == b else 5])  # off the middle, where edges tend to cross
                texts.append(", ".join(map(text_of, weights)))
        points, size, paper = np.reshape(spots, (-1, 2)), max(self.radius * 0.65, 9), self.theme.paper
        weights_shown: list[Shapes] = [
            Circles(points, paper, 0.9, size * 0.6),
            Labels(points, mixed(self.theme.ink, paper, 0.25), texts=texts, size=size, halo=paper),
        ]
        lines = Lines(np.reshape(curves, (-1, 13, 2)), ink, 0.8, 1.4)
        return lines, weights_shown, Polygons(np.reshape(heads, (-1, 3, 2)), ink)

    def _discs(self, keys: list[Key], names: dict[int, str]) -> list[Shapes]:
        """Groups, or else the first set, or else the first numbers, fill the nodes. Other sets are rings."""
        view, theme, radius, points = self.view, self.theme, self.radius, self.view.points[list(names)]
        fills = [key for style in ("groups", "set", "heat") for key in keys if key.overlay.style == style]
        shapes: list[Shapes] = [Circles(points, theme.ink, radius=radius + 1)]
        shapes.append(Circles(points, theme.paper, radius=radius - 0.5))
        if fills:
            cells, paints = self._fill(fills[0])
            shapes.append(Circles(view.centres(cells), paints, 0.9, radius - 0.5))
        depths = Counter[int]()
        rings = [key for key in fills[1:] if key.overlay.style != "heat"]
        for key in rings + [key for key in keys if key.overlay.style == "marker"]:
            for number in set(key.overlay.cells[:, 1].tolist()):
                depths[number] += 1
                wide = radius + 1 + max(radius * 0.19, 2.5) * depths[number]
                shapes.insert(0, Circles(view.points[[number]], key.paint, radius=wide))
        return shapes

    def _fill(self, key: Key) -> tuple[Cells, Any]:
        cells, numbers = key.overlay.cells, key.overlay.numbers
        if numbers is None:
            return cells, mixed(key.paint, self.theme.paper, 0.45)
        if key.overlay.style == "groups":
            cells, paints = group_paints(key.overlay, self.view.shape)
            return cells, (paints * 0.6 + rgb(self.theme.paper) * 0.4).astype(np.uint8)
        is_known = np.isfinite(numbers)
        return cells[is_known], ramp(self.theme.heat, shares_of(numbers[is_known]))

    def _names(self, names: dict[int, str]) -> Shapes:
        texts = [cut(name.replace(", ", ","), 10) for name in names.values()]
        longest = max([1, *map(len, texts)])
        size = max(self.radius * min(1, 2.6 / longest), 8.5 if self.radius < 12 else 11)
        halo = self.theme.paper if size * longest * 0.6 > 2 * self.radius else None
        return Labels(self.view.points[list(names)], self.theme.ink, texts=texts, size=size, halo=halo)

    def _numbers(self, keys: list[Key], crowding: Floats) -> list[Shapes]:
        """The first above each node, and the second below."""
        size, heats = max(self.radius * 0.76, 9), [key for key in keys if key.overlay.style == "heat"]
        shapes: list[Shapes] = []
        for key, choices in zip(heats, (UPWARD, DOWNWARD), strict=False):
            numbers, texts = key.overlay.cells[:, 1], list(map(text_of, key.overlay.content))
            reach = np.array([(0.3 * len(text) + 0.2, 0.65) for text in texts]) * size + self.radius * 1.25
            points = self.view.points[numbers] + _take_way(crowding, numbers, choices) * reach
            shapes.append(Labels(points, key.paint, texts=texts, size=size, halo=self.theme.paper))
        return shapes

    def _badges(self, keys: list[Key], crowding: Floats) -> list[Shapes]:
        """Each node's first place in a queue."""
        shapes: list[Shapes] = []
        size = max(self.radius * 0.46, 5.5)
        for key in keys:
            if key.overlay.style in ("queue", "heap", "paths"):
                numbers, places = np.unique(key.overlay.cells[:, 1], return_index=True)
                ways = _take_way(crowding, numbers, ANY_WAY + UPWARD)
                points = self.view.points[numbers] + ways * (self.radius + size * 0.5)
                texts = [str(place + 1) if place < (key.overlay.ranked or np.inf) else "" for place in places]
                shapes += [
                    Circles(points, key.paint, radius=size),
                    Labels(points, INK, texts=texts, size=size * 1.35),
                ]
        return shapes


def _take_way(crowding: Floats, nodes: Cells, choices: list[int]) -> Floats:
    """For each node, the way that is clearest of its edges and of what else stands by it. That is then taken."""
    ways: Floats = WAYS[choices][crowding[nodes][:, choices].argmin(axis=1)]
    crowding[nodes] = np.maximum(crowding[nodes], ways @ WAYS.T + 0.1)
    return ways
