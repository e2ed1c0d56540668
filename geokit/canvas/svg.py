"""The SVG painter."""

from html import escape

import numpy as np

from geokit.canvas.scene import Circles, Labels, Lines, Rects, Scene, Shapes
from geokit.canvas.theme import FONT


def svg_of(scene: Scene, body: str = "") -> str:
    left, top = scene.camera
    size = f'width="{scene.width}" height="{scene.height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{left:g} {top:g} {scene.width} {scene.height}" '
        'stroke-linecap="round" stroke-linejoin="round" text-anchor="middle" '
        f'font-family="{FONT}" font-weight="bold" xml:space="preserve">'
        f'<rect x="{left:g}" y="{top:g}" {size} fill="{scene.background}"/>'
        f"{body or ''.join(map(element, scene.flattened()))}</svg>"
    )


def element(shapes: Shapes) -> str:
    """As on a canvas, each shape is painted by itself, so that translucent ones darken where they overlap."""
    points, paint = np.round(shapes.points, 1).tolist(), shapes.paint
    style = f'fill="{paint}"' if isinstance(paint, str) else ""
    if isinstance(shapes, Labels):
        style += f' font-size="{shapes.size:.1f}"'
        if shapes.halo:
            style += f' stroke="{shapes.halo}" stroke-width="{shapes.size / 4:.1f}" paint-order="stroke"'
        places = zip(points, shapes.texts, strict=True)
        parts = [f'<text x="{x:g}" y="{y:g}" dy=".35em">{escape(text)}</text>' for (x, y), text in places]
    elif isinstance(shapes, Circles):
        parts = [f'<circle cx="{x:g}" cy="{y:g}" r="{shapes.radius:.1f}"/>' for x, y in points]
    else:
        if isinstance(shapes, Rects):
            paths = [
                f"M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}" for (left, top), (right, bottom) in points
            ]
        else:
            paths = ["M" + " ".join(f"{x:g} {y:g}" for x, y in corners) for corners in points]
        if isinstance(shapes, Lines):
            style = f'fill="none" stroke="{paint!s}" stroke-width="{shapes.width:.1f}"'
        if not isinstance(paint, str):
            painted = zip(paths, paint, strict=True)
            parts = [f'<path d="{path}" fill="#{colour.tobytes().hex()}"/>' for path, colour in painted]
        elif shapes.alpha == 1 and isinstance(shapes, Rects | Lines):
            parts = [f'<path d="{"".join(paths)}"/>']  # one path looks the same, and is smaller
        else:
            parts = [f'<path d="{path}"/>' for path in paths]
    if shapes.alpha < 1:
        style += f' fill-opacity="{shapes.alpha:g}" stroke-opacity="{shapes.alpha:g}"'
    return f"<g {style}>{''.join(parts)}</g>"
