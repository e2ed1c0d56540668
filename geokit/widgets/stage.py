"""The one place that knows ipycanvas and its traps."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import numpy as np
from anywidget import AnyWidget
from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager
from ipywidgets import Layout
from traitlets import Bool, Int, List, Unicode

from geokit.draw.scene import Circles, Labels, Lines, Polygons, Rects, Scene, Shapes, Still
from geokit.draw.theme import stylesheet

SHARPNESS = 2  # canvas pixels to a page pixel
MOST_UPLOADED = 8 * 2**20  # Jupyter drops the connection at a message of 10 MiB
FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


class Bridge(AnyWidget):
    """Carries the styles, and the script that sends keys and pointers."""

    _esm = files("geokit.widgets").joinpath("bridge.js").read_text("utf-8")
    _css = stylesheet()
    label = Unicode().tag(sync=True)
    shortcuts = List(Unicode()).tag(sync=True)
    takes_focus = Bool(False).tag(sync=True)
    most_bytes = Int(MOST_UPLOADED).tag(sync=True)


class Stage:
    """A canvas that paints whole scenes, one message a frame.

    A scene's `Still` is painted once on a hidden canvas, `margin` larger all round, and then copied.
    """

    def __init__(
        self, width: int, height: int, on_blank: Callable[[], None], margin: int = 0, zoom: float = 1
    ) -> None:
        self.width, self.height = width, height
        self.scale, self.page_width = SHARPNESS * zoom, round(width * zoom)
        # A queue of its own: on the shared one, an error in any canvas would freeze them all.
        self.queue = _CanvasManager()
        layout = Layout(width=f"{self.page_width}px", max_width="100%", height="auto")
        self.canvas = self._canvas(width, height, layout=layout)
        self.hidden = self._canvas(width + 2 * margin, height + 2 * margin)
        self.kept: Still | None = None
        for canvas in self.canvas, self.hidden:
            canvas.on_client_ready(on_blank)  # after a reload, or in Voila

    def _canvas(self, width: int, height: int, **options: Any) -> Canvas:
        size = {"width": round(width * self.scale), "height": round(height * self.scale)}
        return Canvas(**size, _canvas_manager=self.queue, **options)

    def show(self, scene: Scene) -> int:
        """Paint a scene. Returns how many shapes that took."""
        still = next((item for item in scene.shapes if isinstance(item, Still)), None)
        is_backdrop, count = still and still.is_backdrop, 0
        with self._frame():
            if still and still is not self.kept:
                self._begin(self.hidden, still.corner, scene.background if is_backdrop else None)
                count += _paint(self.hidden, still.shapes)
            self._begin(self.canvas, scene.camera, None if is_backdrop else scene.background)
            for item in scene.shapes:
                if isinstance(item, Still):
                    _style(self.canvas, global_alpha=1)
                    size = self.hidden.width / self.scale, self.hidden.height / self.scale
                    self.canvas.draw_image(self.hidden, *map(float, item.corner), *size)
                else:
                    count += _paint(self.canvas, [item])
        self.kept = still or self.kept
        return count

    def _begin(self, canvas: Canvas, corner: tuple[float, float], background: str | None) -> None:
        canvas.reset_transform()
        canvas.clear_rect(0, 0, canvas.width, canvas.height)  # also lets the browser drop unpainted frames
        if background:
            _style(canvas, fill_style=background, global_alpha=1)
            canvas.fill_rect(0, 0, canvas.width, canvas.height)
        canvas.set_transform(self.scale, 0, 0, self.scale, *(-float(side) * self.scale for side in corner))
        _style(canvas, line_cap="round", line_join="round", text_align="center", text_baseline="middle")

    @contextmanager
    def _frame(self) -> Iterator[None]:
        """All of a frame is sent, or none of it."""
        queue = self.queue
        queue._current_canvas = None  # name the target again: the page may have been reloaded
        queue._caching = True
        try:
            yield
            queue.flush()
        finally:
            queue._caching, queue._commands_cache, queue._buffers_cache = False, [], []


def _style(canvas: Canvas, **values: str | float) -> None:
    """Straight onto the queue: going through the canvas's traits took a third of a frame's time."""
    for name, value in values.items():
        canvas._canvas_manager.send_command(canvas, [COMMANDS["set"], [Canvas.ATTRS[name], value]])


def _paint(canvas: Canvas, batches: Iterable[Shapes]) -> int:
    count = 0
    for shapes in batches:
        if not len(shapes.points):
            continue
        count += len(shapes.points)
        points, paint = np.ascontiguousarray(shapes.points, np.float32), shapes.paint
        _style(canvas, global_alpha=float(shapes.alpha))
        if isinstance(paint, str):
            _style(canvas, **{"stroke_style" if isinstance(shapes, Lines) else "fill_style": paint})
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
                _style(canvas, line_width=float(shapes.width))
                canvas.stroke_line_segments(points)
            case Labels():
                _style(canvas, font=f"bold {shapes.size:.1f}px {FONT}")
                if shapes.halo:
                    _style(canvas, stroke_style=shapes.halo, line_width=float(shapes.size) / 4)
                for (x, y), text in zip(points.tolist(), shapes.texts, strict=True):
                    if shapes.halo:
                        canvas.stroke_text(text, x, y + float(shapes.size) / 16)
                    canvas.fill_text(text, x, y + float(shapes.size) / 16)
    return count
