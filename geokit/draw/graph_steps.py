"""One step of a run on a graph."""

import numpy as np

from geokit.draw.graph_layout import GraphView, lay_out
from geokit.draw.marks import number_text
from geokit.draw.scene import Circles, Labels, Lines, Polygons, Shapes, Still
from geokit.draw.steps import Key, StepPicture
from geokit.draw.table_steps import text_of
from geokit.draw.theme import GREEN, INK, Theme, mixed, ramp
from geokit.draw.tiles import ring
from geokit.draw.view import Box
from geokit.narrate.graph import GraphNarration, is_number
from geokit.trace.peek import GONE


class GraphSteps(StepPicture):
    narration: GraphNarration
    view: GraphView

    def __init__(self, narration: GraphNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        nodes, numbers, (left, top, width, height) = narration.nodes, narration.numbers, box
        if all(type(node) is tuple and len(node) == 2 and all(map(is_number, node)) for node in nodes):
            points = np.array(nodes, float)[:, ::-1]
        else:
            points = lay_out(
                len(nodes), [(numbers[a], numbers[b]) for a, nears in narration.edges.items() for b in nears]
            )
        spans, margin = np.ptp(points, axis=0), 34 if len(nodes) < 25 else 16
        scales = np.array([width - 2 * margin, height - 2 * margin]) / np.maximum(spans, 1e-3)
        points = (points - points.min(axis=0) - spans / 2) * np.minimum(scales, 1.8 * scales.min()) + (
            left + width / 2,
            top + height / 2 - 4,
        )
        gaps = np.hypot(*(points[:, None] - points).T) + 1e3 * np.eye(len(nodes))
        self.view = GraphView(
            narration.shape, (0, 0), float(np.clip(gaps.min() * 0.55, 13, 40)), points=points
        )

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        narration, theme, view, radius = self.narration, self.theme, self.view, self.view.unit / 2
        if self.is_finished(step):
            shown = [key for key in shown if key.overlay.style != "marker"]
            shown += [Key("", narration.answer, GREEN, True, "", ())] if narration.answer else []
        under: list[Shapes] = []
        fills: list[Shapes] = [
            Circles(view.points, theme.ink, radius=radius + 1),
            Circles(view.points, theme.paper, radius=radius - 0.5),
        ]
        over: list[Shapes] = []
        heats = [key for key in shown if key.overlay.style == "heat"]
        is_filled, badged, rings = False, set[int](), np.zeros(len(view.points), int)
        for key in sorted(shown, key=lambda key: key.overlay.style != "set"):
            overlay, paint = key.overlay, key.paint
            centres = view.centres(overlay.cells)
            if overlay.links is not None:
                under.append(
                    Lines(
                        view.centres(overlay.links),
                        paint,
                        0.75,
                        radius * (0.7 if overlay.style == "path" else 0.45),
                    )
                )
            elif overlay.style == "heat" and overlay.numbers is not None:
                known, place = np.isfinite(overlay.numbers), heats.index(key)
                if not is_filled and known.any():
                    shares = (overlay.numbers[known] - overlay.numbers[known].min()) / (
                        np.ptp(overlay.numbers[known]) or 1
                    )
                    fills.append(Circles(centres[known], ramp(theme.heat, shares), radius=radius - 0.5))
                size, is_filled = max(radius * 0.75, 9), True
                over.append(
                    Labels(
                        centres + np.array([0, (radius + size * 0.85) * (-1) ** place]),
                        paint,
                        texts=list(map(text_of, overlay.content)),
                        size=size,
                        halo=theme.paper,
                    )
                )
            elif overlay.style == "set" and not is_filled:
                fills.append(Circles(centres, mixed(paint, theme.paper, 0.5), radius=radius - 0.5))
                is_filled = True
            elif overlay.style in ("set", "marker"):
                rings[overlay.cells[:, 1]] += 1
                depth = rings[overlay.cells[:, 1]].max(initial=1)
                fills.insert(0, Circles(centres, paint, radius=radius * (1.12 + 0.18 * depth)))
            elif overlay.style in ("queue", "heap"):
                places = {
                    number: place
                    for place, number in reversed(list(enumerate(overlay.cells[:, 1].tolist(), 1)))
                }
                side = 1 if badged.isdisjoint(places) else -1
                points, badged = (
                    view.points[list(places)] + np.array([side * 1.15, -0.55]) * radius,
                    badged | set(places),
                )
                size = max(radius * 0.48, 5.5)
                over += [
                    Circles(points, paint, radius=size),
                    Labels(points, INK, texts=list(map(str, places.values())), size=size * 1.35),
                ]
        lines, weights = self._edges(step)
        names = [str(node).replace(" ", "")[:9] for node in narration.nodes]
        labels = [
            Labels(
                view.points[number : number + 1],
                theme.ink,
                texts=[name],
                size=max(radius * min(1, 3 / max(len(name), 1)), 8),
                halo=theme.paper if len(name) > 4 else None,
            )
            for number, name in enumerate(names)
        ]
        return [*under, *lines[:-1], *weights, *fills, lines[-1], *labels, *over]

    def _edges(self, step: int) -> tuple[list[Shapes], list[Shapes]]:
        """An arrow, unless the same edge leads back. A weight sits nearer to where its edge leaves."""
        edges, numbers, radius, ink = (
            self.narration.edges_at(step),
            self.narration.numbers,
            self.view.unit / 2,
            self.theme.rock,
        )
        lines, heads, loops, spots, texts = [], [], [], [], []
        for a, nears in edges.items():
            for b, weight in nears.items():
                back = edges.get(b, {}).get(a, GONE)
                if a not in numbers or b not in numbers or (back == weight and numbers[a] > numbers[b]):
                    continue
                start, end = self.view.points[numbers[a]], self.view.points[numbers[b]]
                along = (end - start) / max(np.hypot(*(end - start)), 1e-9)
                if a == b:
                    loops.append(start - radius * 0.8 + ring([radius * 0.6] * 12)[[*range(12), 0]])
                elif back != weight:
                    tip, across = end - along * (radius + 1), along[::-1] * (1, -1) * max(radius * 0.25, 3)
                    heads.append(
                        [
                            tip,
                            tip - along * max(radius * 0.65, 7) + across,
                            tip - along * max(radius * 0.65, 7) - across,
                        ]
                    )
                lines.append([start, end])
                if weight is not None:
                    spots.append(
                        start - radius * 1.5
                        if a == b
                        else start + (end - start) * (0.5 if back == weight else 0.4)
                    )
                    texts.append(number_text(weight))
        shapes: list[Shapes] = [
            Lines(np.reshape(lines, (-1, 2, 2)), ink, 0.8, 1.4),
            Lines(np.reshape(loops, (-1, 13, 2)), ink, 0.8, 1.4),
            Polygons(np.reshape(heads, (-1, 3, 2)), ink),
        ]
        return shapes, [
            Labels(
                np.reshape(spots, (-1, 2)),
                ink,
                texts=texts,
                size=max(radius * 0.62, 8),
                halo=self.theme.paper,
            )
        ]
