"""Pictures for a notebook's outputs, which show with no kernel and in a notebook that is not trusted."""

from base64 import b64encode
from dataclasses import replace
from html import escape
from urllib.parse import quote

from geokit.canvas.scene import Polygons, Scene
from geokit.canvas.svg import element, svg_of

MOST_SHAPES = 1500  # past this, a PNG is smaller


def is_light(scene: Scene) -> bool:
    return sum(len(shapes.points) for shapes in scene.flattened()) <= MOST_SHAPES


def small_svg(scene: Scene) -> str:
    """Each look of tile or figure is written once, and then only placed."""
    looks: dict[str, int] = {}
    body = ""
    for shapes in scene.flattened():
        if isinstance(shapes, Polygons) and shapes.points.shape[1] > 6 and isinstance(shapes.paint, str):
            for corners in shapes.points:
                look = element(replace(shapes, points=(corners - corners[0])[None].round(3)))
                x, y = corners[0].round(1)
                body += f'<use href="#s{looks.setdefault(look, len(looks))}" x="{x:g}" y="{y:g}"/>'
        else:
            body += element(shapes)
    defined = "".join(f'<g id="s{number}">{look}</g>' for look, number in looks.items())
    return svg_of(scene, f"<defs>{defined}</defs>{body}")


def img_of(scene: Scene, description: str) -> str:
    """An <img>, since Jupyter shows no bare SVG in a notebook that is not trusted."""
    if is_light(scene):
        source = "image/svg+xml," + quote(
            small_svg(scene).replace("'", "&#39;").replace('"', "'"), " ='/:<>,"
        )
    else:
        from geokit.canvas.matplotlib_painter import png_of  # matplotlib is slow to load

        source = f"image/png;base64,{b64encode(png_of(scene, small=True)).decode()}"
    size = f'width="{scene.width}" style="max-width:100%;height:auto"'
    return f'<img alt="{escape(description)}" {size} src="data:{source}">'
