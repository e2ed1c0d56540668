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


# All panels share these. The queue is never flushed: its commands travel in the bridge's frames.
QUEUE = _CanvasManager(caching=True)
CANVAS = HiddenCanvas(width=1, height=1, _canvas_manager=QUEUE, _send_client_ready_event=False)


def commands_for(batches: Iterable[Shapes]) -> tuple[list[Any], list[bytes]]:
    """The commands that paint these, and the arrays that they refer to."""
    QUEUE._current_canvas, QUEUE._commands_cache, QUEUE._buffers_cache = CANVAS, [], []
    _style(line_cap="round", line_join="round", text_align="center", text_baseline="middle")
    for shapes in batches:
        _paint(shapes)
    return QUEUE._commands_cache, list(map(bytes, QUEUE._buffers_cache))


def _style(**values: str | float) -> None:
    """Straight onto the queue: going through the canvas's traits took a third of a frame's time."""
    for name, value in values.items():
        QUEUE.send_command(CANVAS, [COMMANDS["set"], [Canvas.ATTRS[name], value]])


def _paint(shapes: Shapes) -> None:
    paint = shapes.paint
    points = np.ascontiguousarray(np.round(shapes.points * 8) / 8, np.float32)  # round numbers pack well
    _style(global_alpha=shapes.alpha)
    if isinstance(paint, str):
        _style(fill_style=paint, stroke_style=paint)
    match shapes:
        case Rects():
            box = (*points[:, 0].T, *(points[:, 1] - points[:, 0]).T)
            if isinstance(paint, str):
                CANVAS.fill_rects(*box)
            else:
                CANVAS.fill_styled_rects(*box, paint)
        case Polygons() if isinstance(paint, str):
            CANVAS.fill_polygons(points)
        case Polygons():
            CANVAS.fill_styled_polygons(points, paint)
        case Circles():
            CANVAS.fill_circles(*points.T, shapes.radius)
        case Lines():
            _style(line_width=shapes.width)
            CANVAS.stroke_line_segments(points)
        case Labels():
            _style(font=f"bold {shapes.size:.1f}px {FONT}")
            if shapes.halo:
                _style(stroke_style=shapes.halo, line_width=shapes.size / 4)
            for (x, y), text in zip(points.tolist(), shapes.texts, strict=True):
                y = round(y + shapes.size / 16, 1)
                if shapes.halo:
                    CANVAS.stroke_text(text, x, y)
                CANVAS.fill_text(text, x, y)
