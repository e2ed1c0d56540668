"""SVG, PNG and PDF drawings of a maze or a board. They are for looking at, and are not read back."""

from io import BytesIO

from geokit.canvas.matplotlib_painter import figure_of, png_of
from geokit.canvas.pictures import picture_of, size_for
from geokit.canvas.scene import Scene
from geokit.canvas.svg import svg_of
from geokit.canvas.theme import theme_now
from geokit.core.errors import GeokitError
from geokit.match3.board import Board
from geokit.maze.grid import Maze


def drawing_of(thing: Maze | Board | Scene, extension: str, isometric: bool) -> bytes:
    if isometric and isinstance(thing, Board):
        raise GeokitError("A board is flat, so it has only a top view. Leave view= out.")
    if isinstance(thing, Scene):
        scene = thing
    else:
        scene = picture_of(thing, size_for(thing, isometric, most=(1600, 1600)), isometric, theme_now())
    if extension == ".svg":
        return svg_of(scene).encode()
    if extension == ".png":
        return png_of(scene)
    buffer = BytesIO()
    figure_of(scene).savefig(buffer, format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()
