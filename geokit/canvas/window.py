"""The outer widget: a stack of panels, a picture for saved notebooks, and an end when its cell runs again."""

from collections import defaultdict
from typing import Any
from zlib import crc32

import ipywidgets as ui
from IPython.core.getipython import get_ipython

from geokit.canvas.controls import Html, family, show
from geokit.canvas.panel import Panel
from geokit.canvas.poster import Poster
from geokit.core.api.mazes import as_maze
from geokit.core.arguments import instance_of
from geokit.games.editor import Editor
from geokit.games.panel import GamePanel
from geokit.match3.board import Board
from geokit.maze.grid import Maze

VIEW = "application/vnd.jupyter.widget-view+json"


class Window(ui.VBox):  # type: ignore[misc]
    """Shows the panel on top. A game opens the player over itself, and is there again when that is left."""

    _ipython_display_ = None  # ipywidgets 7, which Colab has, would use this in place of _repr_mimebundle_

    def __init__(self, panel: Panel, description: str, preface: str = "") -> None:
        self._panels: list[Panel] = []
        self._description = description
        self._preface = [Html(preface)] if preface else []
        classes = ["gk", f"gk-{panel.settings.theme}", *["gk-projector"] * panel.settings.projector]
        super().__init__(_dom_classes=classes, layout={"align_items": "flex-start"})
        self._push(panel)
        self._name = CELLS.adopt(self)

    def _push(self, panel: Panel) -> None:
        if self._panels:
            self._panels[-1].pause()
            show(self._panels[-1].box, False)
            panel.theme, panel.bridge.focus_calls = self._panels[-1].theme, 1
            panel.head.children += (panel.button("Back", self._pop, tip="Back to where you were"),)
        panel.open_panel = self._push
        self._panels.append(panel)
        panel.draw()
        self.children = [*self._preface, *(each.box for each in self._panels)]

    def _pop(self) -> None:
        leaving = self._panels.pop()
        self.children = [*self._preface, *(each.box for each in self._panels)]
        leaving.close()
        show(self._panels[-1].box, True)
        self.focus()
        self._panels[-1].refresh()

    def focus(self) -> None:
        """Scroll to the widget, and give it the keys."""
        if self._panels:
            self._panels[-1].bridge.focus_calls += 1

    def close(self) -> None:
        while self._panels:
            self._panels.pop().close()
        for part in list(family(self))[1:] if self.comm is not None else ():
            part.close()
        super().close()

    def __repr__(self) -> str:
        return self._description

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Its poster goes first, as an output of its own. The widget's output shows only while it is alive."""
        panel, view = self._panels[0], {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        if self._name:
            Poster(panel, self._description, self._name)
        _, metadata = panel.bridge._repr_mimebundle_() or (
            {},
            {},
        )  # it asks Colab for its custom widget manager
        return {"text/plain": self._description, "text/html": "", VIEW: view}, metadata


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


class Cells:
    """Jupyter keeps a cell's widgets for ever. This closes ours when the cell that made them runs again."""

    def __init__(self) -> None:
        self.windows: dict[str, list[Window]] = defaultdict(list)
        self.shell: Any = None

    def adopt(self, window: Window) -> str:
        """Returns a name for the window that is its own within the notebook, or "" if there is no notebook."""
        shell = get_ipython()
        if not hasattr(shell, "kernel"):
            return ""
        if shell is not self.shell:
            self.shell = shell
            self.shell.events.register("pre_run_cell", self._before_run)
            self.shell.events.register("post_run_cell", self._after_run)
        cell = self._cell()
        self.windows[cell].append(window)
        return f"{crc32(cell.encode()):x}-{len(self.windows[cell])}"

    def _request(self) -> dict[str, Any]:
        return dict(self.shell.kernel.get_parent().get("metadata") or {})

    def _cell(self) -> str:
        request = self._request()
        return str(request.get("cellId") or request.get("colab", {}).get("cell_id") or "")

    def _before_run(self, info: Any) -> None:
        for cell in filter(None, (self._cell(), *self._request().get("deletedCells", ()))):
            for window in self.windows.pop(cell, ()):
                window.close()

    def _after_run(self, result: Any) -> None:
        """The cell may have moved a game that is on the screen."""
        for panel in (
            each for windows in self.windows.values() for window in windows for each in window._panels
        ):
            if isinstance(panel, GamePanel):
                panel.timers.post(panel.refresh)


CELLS = Cells()
