"""Plain shapes, in batches. Every painter draws these and nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geokit.core.arguments import Cell, Shape

Floats = NDArray[Any]
Paint = str | NDArray[np.uint8]  # "#rrggbb" for all, or a row of red, green and blue for each shape
Point = tuple[float, float]
Caption = dict[str, str]  # the HTML that some controls show during one shot of a film, by their ids
NUMBER = (int, float, np.number)


@dataclass(frozen=True, eq=False)
class Shapes:
    points: Floats
    paint: Paint
    alpha: float = 1.0

    def __post_init__(self) -> None:
        # One NaN or negative radius would throw in the browser, unseen by Python.
        for name, value in vars(self).items():
            is_bad_number = isinstance(value, NUMBER) and not 0 <= value < np.inf
            if is_bad_number or (name == "points" and not np.isfinite(value).all()):
                raise ValueError(f"{type(self).__name__} cannot be drawn with {name} = {value}.")


class Rects(Shapes):
    """Points are (n, 2, 2): the top left and bottom right corners."""


class Polygons(Shapes):
    """Points are (n, corners, 2)."""


@dataclass(frozen=True, eq=False)
class Circles(Shapes):
    """Points are (n, 2): the centres."""

    radius: float = 1.0


@dataclass(frozen=True, eq=False)
class Lines(Shapes):
    """Points are (n, joints, 2). Ends and joints are round."""

    width: float = 1.0


@dataclass(frozen=True, eq=False)
class Labels(Shapes):
    """Points are (n, 2): the middle of each bold text."""

    texts: Sequence[str] = ()
    size: float = 12.0
    halo: str | None = None


@dataclass(frozen=True, eq=False)
class Still:
    """Shapes that stay the same from frame to frame, so that the page may keep a picture of them."""

    shapes: Sequence["Layer"]
    box: tuple[float, float, float, float] | None = None  # left, top, width, height; by default, the scene's
    is_backdrop: bool = False  # nothing is ever drawn under them, so their picture may hold the background


class Sprite(NamedTuple):
    """A still put at a place. In a shot, it goes from the first of its places, sizes and opacities to the last."""

    still: Still
    places: Sequence[Point] | Floats
    sizes: Sequence[float] = (1,)
    opacities: Sequence[float] = (1,)
    ease: str = "linear"  # one of EASES in screen.js


Layer = Shapes | Still | Sprite


class Shot(NamedTuple):
    """A part of a film, which the page plays by its own clock."""

    seconds: float
    shapes: Sequence[Layer]
    cameras: tuple[Point, Point] = (0, 0), (0, 0)  # at its start and its end
    caption: Caption | None = None
    is_firm: bool = False  # it is not hurried by a film that follows


class Grid(NamedTuple):
    """Square cells that answer the pointer in the page, before the kernel has heard of it."""

    corner: Point
    unit: float
    shape: Shape
    hover: Still
    mark: Still
    chosen: Cell | None = None
    swaps: bool = False  # a drag slides two cells' sprites; otherwise it marks each cell on its way


@dataclass(frozen=True, eq=False)
class Scene:
    width: int
    height: int
    background: str
    shapes: Sequence[Layer]
    camera: Point = (0, 0)  # the point that is drawn at the top left
    film: Sequence[Shot] = ()  # what leads up to it, cutting short any film that is playing
    follows: bool = False  # that film is hurried to its end instead
    grid: Grid | None = None

    def flattened(self) -> Iterator[Shapes]:
        return flatten(self.shapes)


def flatten(layers: Iterable[Layer]) -> Iterator[Shapes]:
    """Only a sprite's place counts here: outside a film it has its full size and opacity."""
    for layer in layers:
        if isinstance(layer, Sprite):
            for shapes in flatten(layer.still.shapes):
                yield replace(shapes, points=shapes.points + layer.places[0])
        elif isinstance(layer, Still):
            yield from flatten(layer.shapes)
        elif not isinstance(layer.paint, str) and not isinstance(layer, Rects | Polygons):
            # Split up, so that a painter meets a colour for each shape only in rects and polygons.
            for index, colour in enumerate(layer.paint):
                one = replace(layer, points=layer.points[[index]], paint=f"#{colour.tobytes().hex()}")
                yield replace(one, texts=[one.texts[index]]) if isinstance(one, Labels) else one
        elif len(layer.points):
            yield layer


def label(
    x: float, y: float, text: str, size: float, paint: str, halo: str | None = None, alpha: float = 1
) -> Labels:
    return Labels(np.array([[x, y]], float), paint, alpha, [text], size, halo)


def rect(left: float, top: float, right: float, bottom: float, paint: str, alpha: float = 1) -> Rects:
    return Rects(np.array([[[left, top], [right, bottom]]], float), paint, alpha)


def closed(outlines: Floats) -> Floats:
    """Polygons' corners as lines that go all the way round."""
    return np.concatenate([outlines, outlines[:, :1]], axis=1)


def stamped(outline: Floats, centres: Floats, size: Any) -> Floats:
    """One outline at each centre, at one size or a size each."""
    return np.asarray(centres[:, None] + outline * np.reshape(size, (-1, 1, 1)))
