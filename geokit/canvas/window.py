"""The outer widget: a stack of panels, a picture for saved notebooks, and an end when its cell runs again."""

from collections import defaultdict
from importlib.resources import files
from itertools import chain
from typing import Any
from zlib import crc32

import ipywidgets as ui
from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from traitlets import List, Unicode

from geokit.canvas.canvas_painter import CANVAS, QUEUE
from geokit.canvas.controls import Button
from geokit.canvas.panel import Panel
from geokit.canvas.poster import Poster
from geokit.canvas.theme import stylesheet

SCRIPTS = "packing.js", "controls.js", "screen.js", "pointer.js", "keys.js", "page.js", "bridge.js"


def _read(name: str) -> str:
    return files("geokit.canvas").joinpath(name).read_text("utf-8")


class Script(ui.Widget):  # type: ignore[misc]
    """The page's script and styles, which are sent once for all windows."""

    source = Unicode("\n".join(map(_read, SCRIPTS))).tag(sync=True)
    styles = Unicode(stylesheet()).tag(sync=True)


SHARED = Script(), QUEUE, CANVAS


class Window(AnyWidget):
    """Shows the panel on top. A game opens the player over itself, and is there again when that is left.

    anywidget may drop any message to this model, so it holds only what never changes. The rest is in the frames.
    """

    _esm = _read("loader.js")
    _ipython_display_ = None  # ipywidgets 7, which Colab has, would use this in place of _repr_mimebundle_
    _models = List(Unicode()).tag(sync=True)  # the ids of the shared models, and of the first panel's bridge
    _poster = Unicode().tag(sync=True)
    _preface = Unicode().tag(sync=True)

    def __init__(self, panel: Panel, description: str, preface: str = "") -> None:
        self._panels: list[Panel] = []
        self._description = description
        self._push(panel)
        classes = ["gk", f"gk-{panel.settings.theme}"]
        if panel.settings.projector:
            classes.append("gk-projector")
        for model in SHARED:
            model.open()  # in case all widgets have been closed
        models = [model.model_id for model in (*SHARED, panel.bridge)]
        super().__init__(_dom_classes=classes, _models=models, _poster=_adopt(self), _preface=preface)
        self.on_msg(self._announce_again)

    def _announce_again(self, _: object, content: dict[str, str], buffers: object) -> None:
        """The page has missed the message that opened a model."""
        for model in (*SHARED, *(panel.bridge for panel in self._panels)):
            if model.model_id == content["missing"]:
                model.comm.open({"state": model.get_state()}, {"version": ui.__protocol_version__})

    def _push(self, panel: Panel) -> None:
        panel.open_panel = self._push
        if self._panels:
            below = self._panels[-1]
            below.pause()
            below.cover(panel.bridge.model_id)
            panel.theme, panel.notes["focus_calls"] = below.theme, 1
            panel.head.children.append(Button("Back", self._pop, tip="Back to where you were"))
        self._panels.append(panel)
        panel.draw()

    def _pop(self) -> None:
        self._panels.pop().close()
        self._panels[-1].cover("")
        self.focus()

    def focus(self) -> None:
        """Scroll to the widget, and give it the keys."""
        if self._panels:
            top = self._panels[-1]
            top.notes["focus_calls"] += 1
            top.timers.post(top.refresh)

    def close(self) -> None:
        while self._panels:
            self._panels.pop().close()
        self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return self._description

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Its poster goes first, as an output of its own. The widget's output shows only while it is alive."""
        if self._poster:
            Poster(self._panels[0], self._description, self._poster)
        # The metadata asks Colab for its widget manager.
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        return data | {"text/plain": self._description, "text/html": ""}, metadata


# Jupyter keeps a cell's widgets for ever. Ours are closed when the cell that made them runs again.
WINDOWS: dict[str, list[Window]] = defaultdict(list)  # by the id of that cell


def _adopt(window: Window) -> str:
    """Returns a name for the window that is its own within the notebook, or "" if there is no notebook."""
    shell: Any = get_ipython()
    if not hasattr(shell, "kernel"):
        return ""
    shell.events.register("pre_run_cell", _before_run)  # IPython takes each only once
    shell.events.register("post_run_cell", _after_run)
    cell = _cell_ids()[0]
    WINDOWS[cell].append(window)
    return f"{crc32(cell.encode()):x}-{len(WINDOWS[cell])}"


def _cell_ids() -> list[str]:
    """The id of the cell that is running, or "" if that is not told. Then those deleted since the last run."""
    shell: Any = get_ipython()
    request = shell.kernel.get_parent().get("metadata") or {}
    cell = request.get("cellId") or request.get("colab", {}).get("cell_id") or ""
    return [str(cell), *request.get("deletedCells", ())]


def _before_run(info: Any) -> None:
    for cell in filter(None, _cell_ids()):
        for window in WINDOWS.pop(cell, ()):
            window.close()


def _after_run(result: Any) -> None:
    for window in chain(*WINDOWS.values()):
        for panel in window._panels:
            panel.timers.post(panel.after_cell)
