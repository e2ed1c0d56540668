"""The matplotlib painter, for PNG, GIF and PDF."""

from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection, LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from PIL import Image

from geokit.canvas.scene import Circles, Labels, Lines, Rects, Scene, Shapes, stamped
from geokit.canvas.tiles import ring

CIRCLE = ring([1.0] * 40)
RECT_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]  # which of a rect's two points gives the x, and which the y
FONT = {"weight": "bold", "ha": "center", "va": "center_baseline", "parse_math": False}


def paint(scene: Scene, ax: Axes) -> None:
    """Fill the axes with the scene. Line widths and text are scaled for the axes' present size."""
    left, top = scene.camera
    ax.set(
        xlim=(left, left + scene.width), ylim=(top + scene.height, top), aspect="equal", xticks=[], yticks=[]
    )
    ax.set_facecolor(scene.background)
    ax.spines[:].set_visible(False)
    ax.apply_aspect()
    scale = ax.bbox.width / scene.width * 72 / ax.figure.dpi  # printer's points to one of the scene's pixels
    for order, shapes in enumerate(scene.flattened(), 1):
        common: dict[str, Any] = {"alpha": shapes.alpha, "zorder": order, "snap": False}
        if isinstance(shapes, Labels):
            size = shapes.size * scale
            if shapes.halo:
                common["path_effects"] = [withStroke(linewidth=size / 4, foreground=shapes.halo)]
            for (x, y), text in zip(shapes.points, shapes.texts, strict=True):
                ax.text(x, y, text, FONT, size=size * 0.92, color=shapes.paint, **common)
        else:
            ax.add_collection(_collection(shapes, scale), autolim=False).set(**common)


def _collection(shapes: Shapes, scale: float) -> Collection:
    corners: Any = shapes.points
    colour = shapes.paint if isinstance(shapes.paint, str) else shapes.paint / 255
    if isinstance(shapes, Lines):
        width = shapes.width * scale
        return LineCollection(corners, colors=colour, linewidths=width, capstyle="round", joinstyle="round")
    if isinstance(shapes, Circles):
        corners = stamped(CIRCLE, corners, shapes.radius)
    elif isinstance(shapes, Rects):
        corners = corners[:, RECT_CORNERS, (0, 1)]
    return PolyCollection(corners, facecolors=colour, linewidths=0)


def figure_of(scene: Scene, scale: float = 1) -> Figure:
    figure = Figure((scene.width / 96, scene.height / 96), dpi=96 * scale, facecolor=scene.background)
    paint(scene, figure.add_axes((0, 0, 1, 1)))
    return figure


def image_of(scene: Scene, scale: float = 1) -> Image.Image:
    pixels, size = FigureCanvasAgg(figure_of(scene, scale)).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, pixels).convert("RGB")


def png_of(scene: Scene, small: bool = False) -> bytes:
    """At twice its size. `small` keeps 128 colours, for pictures that are stored in a notebook."""
    image, buffer = image_of(scene, scale=2), BytesIO()
    (image.quantize(128, Image.Quantize.FASTOCTREE) if small else image).save(buffer, "PNG")
    return buffer.getvalue()
