"""One step of a run on a maze."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from geokit.canvas import mazes
from geokit.canvas.scene import Circles, Labels, Layer, Lines, Shapes, Still
from geokit.canvas.theme import BLUE, GREEN, NIGHT, ORANGE, PINK, RED, VIOLET, WHITE, YELLOW
from geokit.player.marks import AREAS, Marks
from geokit.player.maze.sentences import MazeNarration
from geokit.player.overlays import Overlay
from geokit.player.step_picture import Key, StepPicture, styled
from geokit.player.timeline import latest

CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])


class MazeSteps(StepPicture):
    narration: MazeNarration

    def lay_out(self) -> None:
        finished = self.narration.finished
        self.ends_tiled, depths = finished.tiled, finished._depths
        self.deepest = None if depths is None else int(depths.max())
        self.view = mazes.view_of(finished, self.box, self.isometric, fills=True)
        if self.view.isometric:  # the blocks are blue
            self.background, self.paints["areas"] = NIGHT, (YELLOW, WHITE, PINK, GREEN)
        elif finished.costs.max() > 1:  # and so is water
            self.paints["areas"] = PINK, VIOLET, GREEN
            self.caption = "A small corner number is a cell's cost." if self.view.unit >= 22 else ""
        self._maze_after = lru_cache(1)(self._maze)

    def shapes(self, step: int, shown: list[Key]) -> list[Layer]:
        narration, view, ends = self.narration, self.view, self.narration.setting.ends
        if self.is_finished(step):
            shown = [] if narration.edits else styled(shown, *AREAS)
        is_dark = view.isometric or (self.ends_tiled and bool(narration.edits))  # blocks, or solid rock
        marks = Marks(view, self.theme, shown, is_dark=is_dark, taken=list(ends.values()))
        event = narration.event_at(step)
        if step == narration.last and narration.answer:
            self._add_answer(marks, narration.answer)
        elif event and (event.kind != "expand" or not shown) and step < narration.last:
            cells = event.cells[:1] if event.kind == "back" else event.cells
            marks.shading += self.highlight(cells, YELLOW, 0.45)[:1]
        ground, still = self._maze_after(latest(narration.changes, step))
        under, over = [*marks.shading, *marks.lines], [*marks.labels, *self._ends(marks)]
        return [*ground, still, *under, *over] if is_dark else [*ground, *under, still, *over]

    def _ends(self, marks: Marks) -> Iterator[Shapes]:
        ends, view = self.narration.setting.ends, self.view
        if not marks.is_labelled:
            yield from mazes.ends(
                view, ends.get("start"), [ends["goal"]] if "goal" in ends else [], self.theme
            )
            return
        for end, cell in ends.items():  # in a corner, clear of the numbers
            point, radius = (
                view.centres([cell]) + np.array([-0.33, 0.33]) * view.unit,
                max(view.unit * 0.19, 5),
            )
            yield Circles(point, BLUE if end == "start" else GREEN, radius=radius)
            yield Labels(point, WHITE, texts=[end[0].upper()], size=radius * 1.4)

    def _maze(self, step: int) -> tuple[list[Shapes], Still]:
        """The ground, and the walls or blocks."""
        maze, view, is_carved = self.narration.maze_at(step), self.view, bool(self.narration.edits)
        if self.ends_tiled and not maze.tiled:  # it is about to be filled in
            maze = maze.copy()
            maze.fill()
        if view.isometric:
            blocks = mazes.Blocks(maze, view, self.deepest, hide_uncarved=is_carved)
            return [], Still(blocks.within(self.box), is_backdrop=True)
        ground = mazes.ground(maze, view, self.theme, show_uncarved=is_carved)
        return ground, Still(mazes.walls(maze, view, self.theme))

    def _add_answer(self, marks: Marks, answer: Overlay) -> None:
        view = self.view
        if answer.style == "queue":
            marks.add(answer, ORANGE)
        elif answer.style != "path":
            if not marks.is_labelled:
                marks.lines.append(view.faces(answer.cells, GREEN, 0.45, size=0.7))
        else:
            marks.add_line(answer.cells, RED if view.isometric else GREEN, 0.24)
            wrong = view.centres(np.reshape(self.narration.wrong_steps, (-1, 2, 2)))
            thick = max(view.unit * 0.14, 2)
            crosses = (wrong.mean(axis=1)[:, None, None] + CROSS * 2 * thick).reshape(-1, 2, 2)
            for lines, paint, width in (wrong, RED, 1.8), (crosses, WHITE, 2), (crosses, RED, 1):
                marks.labels.append(Lines(lines, paint, width=thick * width))
