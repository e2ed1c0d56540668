"""One step of a run on a graph."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from geokit.canvas.scene import Circles, Floats, Labels, Lines, Polygons, Shapes
from geokit.canvas.theme import GREEN, mixed, ramp, rgb
from geokit.core.words import cut
from geokit.player.graph.layout import GraphView, lay_out, lengths_of
from geokit.player.graph.sentences import GraphNarration
from geokit.player.marks import badges, group_paints, shares_of, text_of
from geokit.player.overlays import Cells, is_number
from geokit.player.step_picture import Key, StepPicture, styled

ANGLES = np.radians([90, 65, 115, 45, 135, -45, -135, -90, -65, -115, -15, -165, 20, 160])
WAYS = np.c_[np.cos(ANGLES), -np.sin(ANGLES)]  # from a node to what stands beside it, the best first
UPWARD, DOWNWARD, ANY_WAY = [0, 1, 2, 3, 4], [7, 8, 9, 5, 6], [*range(5, len(WAYS)), *range(5)]


class GraphSteps(StepPicture):
    narration: GraphNarration
    view: GraphView
    has_all_arrows = False  # even where the same edge leads back?

    def lay_out(self) -> None:
        self.weights = self.narration.graph.weights
        self._use(self._first_view())

    def _first_view(self) -> GraphView:
        nodes = self.narration.nodes
        if all(type(node) is tuple and len(node) == 2 and all(map(is_number, node)) for node in nodes):
            return GraphView.around(np.array(nodes, float)[:, ::-1], self.box)
        return GraphView.around(lay_out(len(nodes), self.weights), self.box)

    def _use(self, view: GraphView) -> None:
        self.view, self.radius, self.curve = view, view.unit / 2, cache(self._curve)

    def _curve(self, a: int, b: int) -> Floats:
        """The two ways between two nodes share a line, unless their weights differ."""
        there, back = self.weights.get((a, b)), self.weights.get((b, a))
        is_double = there is not None and back is not None and there != back
        return self.view.curve(a, b, is_double) if is_double or a <= b else self.curve(b, a)[::-1]

    def shapes(self, step: int, shown: list[Key]) -> Iterator[Shapes]:
        answer = self.narration.answer
        if self.is_finished(step):
            shown = [key for key in shown if key.overlay.style not in ("marker", "move")]
            shown += [Key("", answer, GREEN, True, "", ())] if answer else []
        names, crowding = self.narration.names_at(step), np.full((len(self.view.points), len(WAYS)), 0.6)
        *edges, heads = self._edges(step, crowding)
        yield from self._links(shown)
        yield from edges
        yield from self._discs(shown, names)
        yield heads
        yield self._names(names)
        yield from self._beside(shown, crowding)

    def _links(self, keys: list[Key]) -> Iterator[Shapes]:
        """Under the edges. The fewer a variable holds, the higher and the thinner they are drawn."""
        linked = [key for key in keys if key.overlay.style != "groups"]
        for depth, key in enumerate(sorted(linked, key=lambda key: -len(key.overlay.links))):
            pairs = key.overlay.links[..., 1].tolist()
            curves = [self.curve(*pair) for pair in pairs if frozenset(pair) in self.narration.graph.joined]
            width = max(self.radius * (0.65 - 0.12 * depth), 4)
            yield Lines(np.array(curves), key.paint, 0.8, width)

    def _edges(self, step: int, crowding: Floats) -> list[Shapes]:
        """The lines, weights and arrowheads. `crowding` learns how near each way from a node is to an edge."""
        graph, theme = self.narration.graph, self.theme
        edges, curves, heads, spots, texts = graph.numbered(graph.edges_at(step)), [], [], [], []
        for (a, b), weights in edges.items():
            is_mutual = edges.get((b, a)) == weights and not self.has_all_arrows
            if is_mutual and a > b:
                continue
            curves.append(curve := self.curve(a, b))
            for node, rim in (a, curve[0]), (b, curve[-1]):
                way = rim - self.view.points[node]
                crowding[node] = np.maximum(crowding[node], WAYS @ way / lengths_of(way))
            if not is_mutual:
                back = curve[-3] - curve[-1]
                back *= max(self.radius * 0.6, 7) / lengths_of(back)
                side = back[::-1] * (0.4, -0.4)
                heads.append(curve[-1] + [(0, 0), back + side, back - side])
            if weights:
                spots.append(curve[6 if a == b else 5])  # off the middle, where edges tend to cross
                texts.append(", ".join(map(text_of, weights)))
        points, size = np.array(spots), max(self.radius * 0.65, 9)
        return [
            Lines(np.array(curves), theme.rock, 0.8, 1.4),
            Circles(points, theme.paper, 0.9, size * 0.6),
            Labels(points, mixed(theme.ink, theme.paper, 0.25), texts=texts, size=size, halo=theme.paper),
            Polygons(np.array(heads), theme.rock),
        ]

    def _discs(self, keys: list[Key], names: dict[int, str]) -> Iterator[Shapes]:
        """Groups, or else the first set, or else the first numbers, fill the nodes. Other sets are rings."""
        view, radius, points = self.view, self.radius, self.view.points[list(names)]
        areas = styled(keys, "groups") + styled(keys, "set")
        rings, depths = [], Counter[int]()
        for key in areas[1:] + styled(keys, "marker"):
            for number in set(key.overlay.cells[:, 1].tolist()):
                depths[number] += 1
                wide = radius + 1 + max(radius * 0.19, 2.5) * depths[number]
                rings.append(Circles(view.points[[number]], key.paint, radius=wide))
        yield from reversed(rings)
        yield Circles(points, self.theme.ink, radius=radius + 1)
        yield Circles(points, self.theme.paper, radius=radius - 0.5)
        if fills := areas or styled(keys, "heat"):
            cells, paints = self._fill(fills[0])
            yield Circles(view.centres(cells), paints, 0.9, radius - 0.5)

    def _fill(self, key: Key) -> tuple[Cells, Any]:
        style, cells, _, numbers, *_ = key.overlay
        if style == "set":
            return cells, mixed(key.paint, self.theme.paper, 0.45)
        if style == "groups":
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

    def _beside(self, keys: list[Key], crowding: Floats) -> Iterator[Shapes]:
        """The first numbers go above each node, and the second below. A badge gives its first place in a queue."""
        size = max(self.radius * 0.76, 9)
        for key, choices in zip(styled(keys, "heat"), (UPWARD, DOWNWARD), strict=False):
            nodes, texts = key.overlay.cells[:, 1], list(map(text_of, key.overlay.content))
            reach = np.array([(0.3 * len(text) + 0.2, 0.65) for text in texts]) * size + self.radius * 1.25
            points = self.view.points[nodes] + _take_way(crowding, nodes, choices) * reach
            yield Labels(points, key.paint, texts=texts, size=size, halo=self.theme.paper)
        size = max(self.radius * 0.46, 5.5)
        for key in styled(keys, "queue", "heap", "paths"):
            nodes, places = np.unique(key.overlay.cells[:, 1], return_index=True)
            texts = [str(place + 1) if place < (key.overlay.ranked or np.inf) else "" for place in places]
            ways = _take_way(crowding, nodes, ANY_WAY)
            yield from badges(
                self.view.points[nodes] + ways * (self.radius + size / 2), key.paint, size, texts
            )


def _take_way(crowding: Floats, nodes: Cells, choices: list[int]) -> Floats:
    """For each node, the way that is clearest of its edges and of what else stands by it. That is then taken."""
    ways: Floats = WAYS[choices][crowding[nodes][:, choices].argmin(axis=1)]
    crowding[nodes] = np.maximum(crowding[nodes], ways @ WAYS.T + 0.1)
    return ways
