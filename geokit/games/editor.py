"""What the two editors share: brushes, strokes, undo and files."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.controls import ARROWS, Button, Control, Menu, ignore, light, moved
from geokit.canvas.html import stat
from geokit.canvas.panel import Panel
from geokit.canvas.pictures import inset
from geokit.canvas.scene import Layer, Scene
from geokit.canvas.view import Size, View
from geokit.canvas.window import Window
from geokit.core.api.mazes import as_maze
from geokit.core.arguments import Cell, instance_of
from geokit.core.errors import GeokitError
from geokit.files import formats
from geokit.match3.board import Board
from geokit.maze.grid import Maze

World = TypeVar("World", Maze, Board)
WIDTH, HEIGHT = 700, 372


class Editor(Panel, Generic[World]):
    def __init__(self, world: World, brushes: Sequence[str], extensions: Sequence[str]) -> None:
        self.kind: str = type(world).__name__.lower()
        label = f"{self.kind.title()} editor. Arrows move the cursor, Space paints, U undoes."
        super().__init__(WIDTH, HEIGHT, label, [*ARROWS, " ", "Enter", "u"])
        self.history: list[World] = [world]
        self.brush: str = brushes[0]
        self.formats = Menu("File format", extensions)
        self.notice: str = ""
        self.stroke: tuple[np.ndarray, int] | None = None  # where the pointer was, and the history's length
        self.cursor: Cell | None = None
        self.brushes = {name: Button(name, partial(setattr, self, "brush", name)) for name in brushes}
        self.undo_button = Button("Undo", self.undo, "gk-right")
        self.file_controls: list[Control] = [
            self.formats,
            Button("Save", self.save, tip="Write a new file beside the notebook"),
            self.download_button("Download", lambda: self.world, lambda: self.kind + self.formats.value),
            Button("Upload", ignore, "gk-upload"),
        ]

    @property
    def world(self) -> World:
        return self.history[-1]

    @property
    def view(self) -> View:
        return View.fitted(self.world.shape, inset(self.size))

    @property
    def size(self) -> Size:
        (rows, cols), width = self.world.shape, self.narrow_width()
        return (width, min(max(width * rows // cols + 20, 120), HEIGHT)) if width else (WIDTH, HEIGHT)

    # For a Keeper

    def work(self) -> tuple[World, dict[str, Any]]:
        return self.world, {}

    def version(self) -> tuple[object, ...]:
        return (self.world,)

    def resume(self, world: Any, extras: dict[str, Any]) -> None:
        self.change(self.accepted(world))

    def clear_undo(self) -> None:
        given, self.history = self.history[0], [self.world]
        tip = f"Go back to the cell's own {self.kind}"
        self.head.children.append(Button("Start over", lambda: self.change(given), tip=tip))

    def accepted(self, world: Any) -> World:
        """A world from a file, if this editor can paint it."""
        raise NotImplementedError

    def painted(self, cell: Cell, offset: np.ndarray) -> World:
        """The world after a dab of the brush, `offset` from the middle of a cell."""
        raise NotImplementedError

    def change(self, world: World, since: int | None = None) -> None:
        """All the changes since the history had a given length make one step of undo."""
        self.notice = ""
        if world != self.world:
            self.history[since or len(self.history) :] = [world]

    def undo(self) -> None:
        self.history, self.notice, self.stroke = self.history[:-1] or self.history, "", None

    def save(self) -> None:
        names = (f"{self.kind}-{number}{self.formats.value}" for number in count(1))
        name = next(name for name in names if not Path(name).exists())
        data, loss = formats.encode(self.world, name)
        formats.write_atomically(Path(name), data)
        self.notice = f"Saved as {name}. {loss}"

    def on_upload(self, name: str, data: bytes) -> None:
        world, warned = formats.decode_upload(name, data, self.kind)
        self.change(self.accepted(world))
        self.cursor, self.notice = None, f"Opened {name}. {warned}"

    def on_press(self, x: float, y: float) -> None:
        self.stroke, self.cursor = (self.view.place_at(x, y), len(self.history)), None
        self.on_drag(x, y)

    def on_drag(self, x: float, y: float) -> None:
        if not self.stroke:
            return
        view = self.view
        (start, since), end = self.stroke, view.place_at(x, y)
        self.stroke = end, since
        stops = min(int(3 * abs(end - start).max()), 200)  # enough to leave no gaps
        for place in reversed(np.linspace(end, start, 1 + stops)):
            if cell := view.cell_at(*view.centres(place)):
                try:
                    self.change(self.painted(cell, place - cell), since)
                except GeokitError as refusal:  # the rest of the stroke still counts
                    self.notice = str(refusal)

    def on_release(self, x: float, y: float) -> None:
        self.on_drag(x, y)
        self.stroke = None

    def on_key(self, key: str) -> None:
        if key == "u":
            self.undo()
            return
        self.cursor = moved(self.cursor, key, self.world.shape)
        if key not in ARROWS:  # Space paints the right edge of a thin-walled cell, and Enter the bottom
            self.change(self.painted(self.cursor, np.array([0, 0.5] if key == " " else [0.5, 0])))

    def finish(
        self, background: str, shapes: list[Layer], accent: str, statistic: str, sentence: str
    ) -> tuple[Scene, bool]:
        """The end of `render`: add the cursor to the world's shapes, and bring the controls up to date."""
        if self.cursor:
            shapes += tiles.cursor(self.view, self.cursor, accent)
        self.undo_button.disabled = len(self.history) == 1
        for name, button in self.brushes.items():
            light(button, name == self.brush)
        self.stats.value = stat(self.kind.title(), "{}×{}".format(*self.world.shape)) + statistic
        self.say(self.notice or sentence)
        return Scene(*self.size, background, shapes, grid=tiles.grid_of(self.view, accent)), False


class EditorWindow(Window):
    """An editor. What has been painted so far is its `maze` or its `board`."""

    def __init__(self, editor: Editor[Any]) -> None:
        self._editor = editor
        super().__init__(editor, f"<The {editor.kind} editor>")

    @property
    def maze(self) -> Maze:
        return as_maze(self._editor.world).copy()

    @property
    def board(self) -> Board:
        return instance_of(Board, self._editor.world, "gk.edit(gk.Board.random())")
