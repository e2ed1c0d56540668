"""The matplotlib painter, for PNG, GIF and PDF."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from PIL import Image

from geokit.canvas.scene import Circles, Labels, Lines, Rects, Scene, stamped
from geokit.canvas.tiles import ring

CIRCLE = ring([1.0] * 40)


def paint(scene: Scene, ax: Axes) -> None:
    """Fill the axes with the scene. Line widths and text are scaled for the axes' present size."""
    left, top = scene.camera
    ax.set(
        xlim=(left, left + scene.width), ylim=(top + scene.height, top), aspect="equal", xticks=[], yticks=[]
    )
    ax.set_facecolor(scene.background)
    ax.spines[:].set_visible(False)
    ax.apply_aspect()
    points = ax.bbox.width / scene.width * 72 / ax.figure.dpi
    for order, shapes in enumerate(scene.flattened()):
        colour: Any = shapes.paint if isinstance(shapes.paint, str) else shapes.paint / 255
        common: dict[str, Any] = {"alpha": shapes.alpha, "zorder": order + 1, "snap": False}
        if isinstance(shapes, Labels):
            font: dict[str, Any] = {"size": shapes.size * points * 0.92, "weight": "bold", "color": colour}
            if shapes.halo:
                halo = withStroke(linewidth=shapes.size * points / 4, foreground=shapes.halo)
                font["path_effects"] = [halo]
            for (x, y), text in zip(shapes.points, shapes.texts, strict=True):
                ax.text(x, y, text, ha="center", va="center_baseline", parse_math=False, **font, **common)
        elif isinstance(shapes, Lines):
            style: dict[str, Any] = {
                "linewidths": shapes.width * points,
                "capstyle": "round",
                "joinstyle": "round",
            }
            ax.add_collection(
                LineCollection(list(shapes.points), colors=colour, **style, **common), autolim=False
            )
        else:
            corners: Any = shapes.points
            if isinstance(shapes, Circles):
                corners = stamped(CIRCLE, corners, shapes.radius)
            elif isinstance(shapes, Rects):
                corners = np.stack([corners[:, [0, 1, 1, 0], 0], corners[:, [0, 0, 1, 1], 1]], axis=-1)
            ax.add_collection(
                PolyCollection(corners, facecolors=colour, linewidths=0, **common), autolim=False
            )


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
