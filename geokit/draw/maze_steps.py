"""One step of a run on a maze."""

from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from geokit.draw import mazes
from geokit.draw.scene import Circles, Labels, Lines, Shapes, Still, closed, stamped
from geokit.draw.steps import SMALLEST_LABEL, Painted, StepPicture
from geokit.draw.theme import BLUE, GREEN, INK, NIGHT, ORANGE, PINK, RED, SKY, VIOLET, WHITE, Theme
from geokit.draw.tiles import ring
from geokit.draw.view import Box, shaded
from geokit.maze.walls import depths_of
from geokit.trace.overlays import Cells, Overlay
from geokit.trace.recording import Recording

MOST_NUMBERED = 60
SMALLEST_TREE = 5  # pixels a cell; any smaller, and its branches only blur the walls
AREAS = ("tree", "set", "heat")
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])


class Layers(NamedTuple):
    """From the bottom up. The walls go between the lines and the labels."""

    shading: list[Shapes]
    lines: list[Shapes]
    labels: list[Shapes]
    marks: list[Shapes]


class MazeSteps(StepPicture):
    paints = MappingProxyType(
        {
            "points": (RED, VIOLET, PINK, BLUE),
            "areas": (SKY, GREEN, VIOLET, PINK),
            "lists": (ORANGE, PINK, GREEN, VIOLET),
        }
    )

    def __init__(self, recording: Recording, box: Box, theme: Theme, isometric: bool) -> None:
        finished = recording.maze_at(recording.last)
        self.ends_tiled, depths = finished.tiled, depths_of(finished)
        self.deepest = None if depths is None else int(depths.max())
        self._kept: tuple[int, list[Shapes], Still] | None = None
        super().__init__(
            recording,
            box,
            theme,
            mazes.view_of(finished, box, isometric),
            NIGHT if isometric else theme.paper,
        )

    def shapes(self, step: int, shown: list[Painted], some_hidden: bool) -> list[Shapes | Still]:
        recording, view, layers = self.recording, self.view, Layers([], [], [], [])
        if self.is_finished(step):
            shown = [] if recording.tape.edits else [each for each in shown if each[1].style in AREAS]
        has_heat = any(overlay.style == "heat" for _, overlay, _ in shown)
        for _, overlay, paint in sorted(
            shown, key=lambda each: (each[1].style not in AREAS, each[1].style == "marker")
        ):
            if overlay.style == "heat":
                colours, labels = self.heat(overlay, 0.85, self.theme.ink)
                layers.shading.extend(colours)
                layers.labels.extend(labels)
            elif overlay.style not in AREAS:
                self._add_cells(layers, overlay, paint)
            elif not has_heat:
                flags = np.zeros(view.shape, bool)
                flags[tuple(overlay.cells.T)] = True
                layers.shading.append(shaded(view, flags, paint, 0.24))
            is_joined = overlay.style == "paths" or (overlay.style == "tree" and view.unit >= SMALLEST_TREE)
            if is_joined and overlay.links is not None:
                layers.lines.append(mazes.joins(view, overlay.links, paint, max(view.unit * 0.06, 0.7)))

        event = recording.event_at(step)
        if step == recording.last and recording.answer:
            self._add_answer(layers, recording.answer, has_heat)
        elif event and event.kind in ("carve", "build", "back") and step < recording.last:
            layers.marks.append(
                Lines(closed(view.corners(event.cells[:1], 0.8)), WHITE if view.isometric else RED, width=2)
            )
        goals = [recording.ends["goal"]] if "goal" in recording.ends else []
        under = [*layers.shading, *layers.lines]
        over = [
            *layers.labels,
            *layers.marks,
            *mazes.ends(view, recording.ends.get("start"), goals, self.theme),
        ]
        ground, still = self._maze(step)
        return [still, *under, *over] if view.isometric else [*ground, *under, still, *over]

    def _maze(self, step: int) -> tuple[list[Shapes], Still]:
        edits, view = self.recording.edits_by(step), self.view
        if not self._kept or self._kept[0] != edits:
            maze, carving = self.recording.maze_at(step), bool(self.recording.tape.edits)
            if self.ends_tiled and not maze.tiled:  # it is about to be filled in
                maze = maze.copy()
                maze.fill()
            if view.isometric:
                blocks = mazes.Blocks(maze, view, self.deepest, hide_uncarved=carving)
                self._kept = edits, [], Still(blocks.within(self.box), is_backdrop=True)
            else:
                ground = mazes.ground(maze, view, self.theme, show_uncarved=carving)
                self._kept = edits, ground, Still(mazes.walls(maze, view, self.theme))
        return self._kept[1:]

    def _add_cells(self, layers: Layers, overlay: Overlay, paint: str) -> None:
        view, cells, unit = self.view, overlay.cells, self.view.unit
        centres, radius = view.centres(cells), max(unit * 0.32, 4)
        is_chain = (
            overlay.style == "queue"
            and len(cells) > 4
            and (abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all()
        )
        if overlay.style == "marker" and paint == self.paints["points"][0]:
            layers.marks.extend(
                [Circles(centres, WHITE, radius=radius + 1), Circles(centres, paint, radius=radius)]
            )
        elif overlay.style == "marker":
            layers.marks.append(
                Lines(closed(stamped(ring([1.2] * 20), centres, radius)), paint, width=radius / 4)
            )
        elif overlay.style in ("move", "moves"):  # a dot on each wall or passage
            layers.marks.append(Circles(centres.reshape(-1, 2, 2).mean(axis=1), paint, radius=unit * 0.07))
        elif is_chain or overlay.style == "path":
            layers.lines.extend(
                [*self._line(cells, paint, 0.2), Circles(centres[-1:], paint, radius=unit * 0.24)]
            )
        elif unit < SMALLEST_LABEL:
            layers.marks.append(view.faces(cells, paint))
        else:
            _, first = np.unique(cells[:MOST_NUMBERED], axis=0, return_index=True)  # one may be queued twice
            first.sort()
            numbers = Labels(centres[first], INK, texts=[str(place + 1) for place in first], size=unit * 0.4)
            layers.shading.append(view.faces(cells, paint, 0.5))
            layers.marks.extend([Circles(centres[first], paint, radius=unit * 0.33), numbers])

    def _add_answer(self, layers: Layers, answer: Overlay, has_labels: bool) -> None:
        view = self.view
        if answer.style == "queue":
            self._add_cells(layers, answer, ORANGE)
            return
        if answer.style != "path":
            layers.lines.extend([view.faces(answer.cells, GREEN, 0.45, size=0.7)] * (not has_labels))
            return
        layers.lines.extend(self._line(answer.cells, GREEN, 0.24))
        if has_labels and view.unit >= SMALLEST_LABEL:  # beads, so that the numbers on the path can be read
            for paint, size in (GREEN, 0.38), (self.theme.paper, 0.31):
                layers.lines.append(Circles(view.centres(answer.cells), paint, radius=view.unit * size))
        wrong = view.centres(np.reshape(self.recording.wrong_steps, (-1, 2, 2)))
        thick = max(view.unit * 0.14, 2)
        crosses = (wrong.mean(axis=1)[:, None, None] + CROSS * 2 * thick).reshape(-1, 2, 2)
        for lines, paint, width in (wrong, RED, 1.8), (crosses, WHITE, 2), (crosses, RED, 1):
            layers.marks.append(Lines(lines, paint, width=thick * width))

    def _line(self, cells: Cells, paint: str, width: float) -> list[Shapes]:
        points = self.view.centres(cells)[None]
        return [Lines(points, paint, width=max(self.view.unit * width, 1.5))] if len(cells) > 1 else []
