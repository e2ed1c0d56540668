"""The SVG painter."""

from collections.abc import Iterable
from html import escape

import numpy as np

from geokit.canvas.scene import Circles, Labels, Lines, Rects, Scene, Shapes


def svg_of(scene: Scene, body: str | None = None) -> str:
    left, top = scene.camera
    size = f'width="{scene.width}" height="{scene.height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{left:g} {top:g} {scene.width} {scene.height}" '
        'stroke-linecap="round" stroke-linejoin="round" text-anchor="middle" '
        'font-family="sans-serif" font-weight="bold">'
        f'<rect x="{left:g}" y="{top:g}" {size} fill="{scene.background}"/>'
        f"{elements(scene.flattened()) if body is None else body}</svg>"
    )


def elements(batches: Iterable[Shapes]) -> str:
    return "".join(_element(shapes) for shapes in batches if len(shapes.points))


def _element(shapes: Shapes) -> str:
    points = np.round(shapes.points, 1).tolist()
    opacity = f' opacity="{shapes.alpha:g}"' * (shapes.alpha < 1)
    if isinstance(shapes, Labels):
        halo = f' stroke="{shapes.halo}" stroke-width="{shapes.size / 4:.1f}" paint-order="stroke"' * bool(
            shapes.halo
        )
        places = zip(points, shapes.texts, strict=True)
        texts = "".join(
            f'<text x="{x:g}" y="{y:g}" dy=".35em">{escape(text)}</text>' for (x, y), text in places
        )
        return f'<g fill="{shapes.paint!s}" font-size="{shapes.size:.1f}"{halo}{opacity}>{texts}</g>'
    if isinstance(shapes, Circles):
        circles = "".join(f'<circle cx="{x:g}" cy="{y:g}" r="{shapes.radius:.1f}"/>' for x, y in points)
        return f'<g fill="{shapes.paint!s}"{opacity}>{circles}</g>'
    if isinstance(shapes, Rects):
        paths = [
            f"M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}" for (left, top), (right, bottom) in points
        ]
    else:
        paths = ["M" + " ".join(f"{x:g} {y:g}" for x, y in corners) for corners in points]
    if isinstance(shapes, Lines):
        stroke = f'stroke="{shapes.paint!s}" stroke-width="{shapes.width:.1f}"'
        return f'<path d="{"".join(paths)}" fill="none" {stroke}{opacity}/>'
    if isinstance(shapes.paint, str):
        return f'<path d="{"".join(paths)}" fill="{shapes.paint}"{opacity}/>'
    painted = zip(paths, shapes.paint, strict=True)
    return (
        f"<g{opacity}>"
        + "".join(f'<path d="{path}" fill="#{paint.tobytes().hex()}"/>' for path, paint in painted)
        + "</g>"
    )
