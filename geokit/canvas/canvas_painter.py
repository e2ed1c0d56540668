"""The one place that knows ipycanvas. It turns shapes into the commands that ipycanvas paints by."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager
from traitlets import Instance

from geokit.canvas.scene import Circles, Labels, Lines, Polygons, Rects, Shapes
from geokit.canvas.theme import FONT


class HiddenCanvas(Canvas):  # type: ignore[misc]
    """Its model refers to no other, so it can be made in the page whatever else has arrived."""

    layout = None
    _canvas_manager = Instance(_CanvasManager)


class CanvasPainter:
    def __init__(self) -> None:
        # A queue of its own, which is never flushed: its commands travel in the bridge's frames.
        self.queue = _CanvasManager(caching=True)
        self.canvas = HiddenCanvas(
            width=1, height=1, _canvas_manager=self.queue, _send_client_ready_event=False
        )

    def commands(self, batches: Iterable[Shapes]) -> tuple[list[Any], list[bytes]]:
        """The commands that paint these, and the arrays that they refer to."""
        queue = self.queue
        queue._current_canvas, queue._commands_cache, queue._buffers_cache = self.canvas, [], []
        self._style(line_cap="round", line_join="round", text_align="center", text_baseline="middle")
        for shapes in batches:
            self._paint(shapes)
        return queue._commands_cache, [bytes(array) for array in queue._buffers_cache]

    def _style(self, **values: str | float) -> None:
        """Straight onto the queue: going through the canvas's traits took a third of a frame's time."""
        for name, value in values.items():
            self.queue.send_command(self.canvas, [COMMANDS["set"], [Canvas.ATTRS[name], value]])

    def _paint(self, shapes: Shapes) -> None:
        canvas, paint = self.canvas, shapes.paint
        points = np.ascontiguousarray(np.round(shapes.points * 8) / 8, np.float32)  # round numbers pack well
        self._style(global_alpha=float(shapes.alpha))
        if isinstance(paint, str):
            self._style(fill_style=paint, stroke_style=paint)
        match shapes:
            case Rects():
                box = (*points[:, 0].T, *(points[:, 1] - points[:, 0]).T)
                if isinstance(paint, str):
                    canvas.fill_rects(*box)
                else:
                    canvas.fill_styled_rects(*box, paint)
            case Polygons() if isinstance(paint, str):
                canvas.fill_polygons(points)
            case Polygons():
                canvas.fill_styled_polygons(points, paint)
            case Circles():
                canvas.fill_circles(*points.T, float(shapes.radius))
            case Lines():
                self._style(line_width=float(shapes.width))
                canvas.stroke_line_segments(points)
            case Labels():
                self._style(font=f"bold {shapes.size:.1f}px {FONT}")
                if shapes.halo:
                    self._style(stroke_style=shapes.halo, line_width=float(shapes.size) / 4)
                for (x, y), text in zip(points.tolist(), shapes.texts, strict=True):
                    y = round(y + float(shapes.size) / 16, 1)
                    if shapes.halo:
                        canvas.stroke_text(text, x, y)
                    canvas.fill_text(text, x, y)


PAINTER = CanvasPainter()  # all panels share it
