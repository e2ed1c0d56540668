"""Scenes as frames for the page: pictures that ipycanvas paints once, and where the page is to put them."""

from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

from geokit.canvas.bridge import Bridge
from geokit.canvas.canvas_painter import commands_for
from geokit.canvas.controls import Control, shown_controls
from geokit.canvas.scene import Point, Scene, Shapes, Shot, Sprite, Still, flatten

SPARE_AREA = 600_000  # of pictures that the page keeps in case they are needed again


class Stage:
    def __init__(self, bridge: Bridge, box: Control, width: int, height: int, zoom: float) -> None:
        self.bridge, self.box = bridge, box
        self.size, self.zoom, self.page_width = (width, height), zoom, round(width * zoom)
        self.canvas, self.pictures_made = Control("canvas"), 0
        self.box.id, self.canvas.id = "panel", "canvas"  # the page makes these two elements itself
        self.start_afresh()

    def start_afresh(self) -> None:
        """The next frame will hold all that a new page needs."""
        self.held: dict[int, tuple[int, float]] = {}  # a picture's number and area by its hash, oldest first
        self.hashes: WeakKeyDictionary[Still, int] = WeakKeyDictionary()
        self.last: dict[str, Any] = {}
        self.last_controls: dict[str, Any] = {}

    def show(self, scene: Scene, notes: dict[str, Any]) -> int:
        """Send what is new. Returns the bytes that it costs."""
        self.scene, self.used = scene, set[int]()
        self.new: list[dict[str, Any]] = []
        self.arrays: list[bytes] = []
        rest = self._shot(Shot(0, scene.shapes, (scene.camera, scene.camera)))
        if grid := scene.grid:
            marks = {"hover": self._number(grid.hover, (0, 0)), "mark": self._number(grid.mark, (0, 0))}
            rest["grid"] = grid._asdict() | marks
        state = {"rest": rest, "size": [scene.width, scene.height, self.zoom, scene.background], **notes}
        controls = {control.id: control.describe() for control in shown_controls(self.box)}
        frame = _changes(state, self.last)
        if changed := _changes(controls, self.last_controls):
            frame["controls"] = changed
        if scene.film:
            frame |= {"follows": scene.follows, "film": [*map(self._shot, scene.film)]}
        if not frame:
            return 0
        frame |= {"pictures": self.new, "dropped": self._drop_spares()}
        self.last, self.last_controls = state, controls
        return self.bridge.send_frame(frame, self.arrays)

    def _shot(self, shot: Shot) -> dict[str, Any]:
        """Each layer is [picture], [picture, pose] or [picture, pose, last pose, ease]."""
        camera = shot.cameras[1]
        placed: list[list[Any]] = []
        for is_loose, group in groupby(shot.shapes, lambda layer: isinstance(layer, Shapes)):
            for layer in [Still(list(flatten(group)))] if is_loose else group:
                if isinstance(layer, Sprite):
                    start, end = _pose(layer, 0), _pose(layer, -1)
                    motion = [] if end == start else [end, layer.ease]
                    placed.append([self._number(layer.still, camera), start, *motion])
                elif isinstance(layer, Still) and layer.shapes:
                    placed.append([self._number(layer, camera)])
        return {
            "seconds": shot.seconds,
            "is_firm": shot.is_firm,
            "cameras": shot.cameras,
            "caption": shot.caption or {},
            "layers": placed,
        }

    def _number(self, still: Still, camera: Point) -> int:
        """The page's number for a picture of the still. If it has none, one is added to the frame."""
        key = self.hashes.get(still, 0)
        if key not in self.held:
            box = still.box or (*camera, self.scene.width, self.scene.height)
            commands, arrays = commands_for(flatten(still.shapes))
            backdrop = still.is_backdrop and self.scene.background
            picture = {"box": box, "background": backdrop, "commands": commands}
            key = self.hashes[still] = hash((repr(picture), *arrays))
            if key not in self.held:
                self.pictures_made += 1
                self.held[key] = self.pictures_made, box[2] * box[3]
                self.new.append(picture | {"number": self.pictures_made, "sizes": [*map(len, arrays)]})
                self.arrays += arrays
        self.held[key] = self.held.pop(key)
        self.used.add(key)
        return self.held[key][0]

    def _drop_spares(self) -> list[int]:
        spares, dropped = [key for key in self.held if key not in self.used], []
        while sum(self.held[key][1] for key in spares) > SPARE_AREA:
            dropped.append(self.held.pop(spares.pop(0))[0])
        return dropped


def _changes(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in now.items() if value != before.get(name)}


def _pose(sprite: Sprite, end: int) -> list[float]:
    """Its x and y at one end of a shot. Its size and opacity follow, unless they are the usual."""
    (x, y), size, opacity = sprite.places[end], sprite.sizes[end], sprite.opacities[end]
    return [round(x, 1), round(y, 1)] + ([] if size == opacity == 1 else [round(size, 2), round(opacity, 2)])
