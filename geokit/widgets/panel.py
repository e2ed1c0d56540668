"""What every widget shares: a stage, controls, a frame clock, and errors that show."""

import asyncio
import io
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from html import escape
from math import inf
from time import perf_counter, thread_time
from typing import Any

import ipywidgets as ui

from geokit.base.errors import GeokitError
from geokit.base.inputs import Cell
from geokit.draw.scene import Scene
from geokit.files import formats
from geokit.files.settings import USUAL_CELL, current, theme_now
from geokit.widgets.pace import FRAME, Pace
from geokit.widgets.stage import MOST_UPLOADED, Bridge, Stage

SHORTEST_FRAME = 1 / 120  # a burst of input is drawn once
HEAVY_FRAME = 1500  # shapes; after such a frame, wait until the browser has painted it
ARROWS = {"ArrowUp": (-1, 0), "ArrowRight": (0, 1), "ArrowDown": (1, 0), "ArrowLeft": (0, -1)}


class Panel:
    """Subclasses give `render`, and any of the `on_` methods. Those all run on the kernel's main loop."""

    def __init__(
        self, width: int, height: int, label: str, shortcuts: Sequence[str], margin: int = 0
    ) -> None:
        # JupyterLab may call handlers on another thread, so remember the loop that made this panel.
        # A script or a test has none, and there everything happens at once.
        self.loop = running_loop()
        self.waiting: deque[Callable[[], object]] = deque()
        self.settings = current()
        self.theme, self.is_calm = theme_now(settings=self.settings), self.settings.reduced_motion
        self.closed, self.message, self.tone = False, "", "bad"
        self.timer: asyncio.TimerHandle | None = None
        self.last_frame = self.painting_until = -inf
        self.pace = Pace()
        self.open_panel: Callable[[Panel], None] = lambda panel: None  # set by the window
        self.scene: Scene | None = None  # the last one drawn
        self.stage = Stage(
            width, height, lambda: self.post(self._repaint), margin, self.settings.cell_size / USUAL_CELL
        )
        self.bridge = styled(Bridge(label=label, shortcuts=list(shortcuts)), "gk-bridge")
        self.bridge.on_msg(self._on_message)
        self.stats = ui.HTML()
        self.head = styled(ui.HBox([self.stats]), "gk-head")
        self.sentence = styled(ui.HTML(), "gk-sentence")
        self.box = styled(ui.VBox(layout={"width": f"{self.stage.page_width + 2}px"}), "gk-panel")

    # For subclasses

    def render(self, now: float) -> tuple[Scene, bool]:
        """Bring the controls up to date. Returns the scene, and whether anything is still moving."""
        raise NotImplementedError

    def on_key(self, key: str) -> None: ...
    def on_press(self, x: float, y: float) -> None: ...
    def on_drag(self, x: float, y: float) -> bool:
        """False if there is nothing new to draw."""
        return False

    def on_release(self, x: float, y: float) -> bool:
        """False if there is nothing new to draw."""
        return False

    def on_pick(self, name: str) -> None: ...
    def on_upload(self, name: str, data: bytes) -> None: ...

    def pause(self) -> None:
        """Stop whatever runs by itself."""

    def lay_out(self, body: ui.Widget, *bars: Sequence[ui.Widget] | ui.Widget) -> None:
        rows = [bar if isinstance(bar, ui.Widget) else toolbar(bar) for bar in bars]
        self.box.children = [self.head, body, self.sentence, *rows, self.bridge]

    def button(self, text: str, action: Callable[[], object], *classes: str, tip: str = "") -> ui.Button:
        button = styled(ui.Button(description=text, tooltip=tip or text), *classes)
        button.on_click(lambda _: self.post(self._handle, action))
        return button

    def control(self, widget: ui.Widget, action: Callable[[Any], object]) -> Any:
        """Call the action when a person, and not the program, changes the widget's value."""

        def changed(change: dict[str, Any]) -> None:
            if not getattr(widget, "set_by_program", False):
                self.post(self._handle, action, change["new"])

        widget.observe(changed, "value")
        return widget

    def menu(
        self, name: str, options: Any, action: Callable[[Any], object], value: Any = None
    ) -> ui.Dropdown:
        chosen = {} if value is None else {"value": value}
        return self.control(
            styled(ui.Dropdown(description=name, options=options, **chosen), "gk-unlabelled"), action
        )

    def say(self, text: str, tone: str = "") -> None:
        """Show the sentence, unless there is a message to show in its place."""
        text, tone = (self.message, self.tone) if self.message else (text, tone)
        self.sentence.value = f'<span class="gk-{tone or "told"}">{escape(text)}</span>'

    def offer_files(self, thing: Callable[[], Any], *names: str, opens: bool = False) -> None:
        """A File button, which shows a bar for downloading the thing under these names, or the picture."""
        buttons = [
            self.button(name, partial(self.download, thing, name), tip=f"Download {name}") for name in names
        ]
        for name in "picture.png", "picture.svg", "picture.pdf":
            buttons.append(
                self.button(name, partial(self.download, lambda: self.scene, name), tip=f"Download {name}")
            )
        if opens:
            buttons.append(
                self.button("Upload", lambda: None, "gk-upload", "gk-right", tip="Resume a saved game")
            )
        bar = toolbar(buttons)
        show(bar, False)
        toggle = self.button("File", lambda: light(toggle, unfold(bar)), tip="Download or upload")
        self.head.children = [*self.head.children, toggle]
        self.box.children = [self.head, bar, *self.box.children[1:]]

    def download(self, thing: Callable[[], Any], name: str) -> None:
        with redirect_stdout(Relay(self.say)):  # a progress bar has no cell to write to
            data, notice = formats.encode(
                thing(), name, "isometric" if getattr(self, "isometric", False) else None
            )
        self.bridge.send({"kind": "download", "name": name}, [data])
        self.message, self.tone = f"Downloaded {name}. {notice}", ""

    def now(self) -> float:
        return perf_counter()

    # The clock

    def post(self, action: Callable[..., object], *args: Any) -> None:
        """Run an action soon, on the panel's own loop. Actions keep their order."""
        self.waiting.append(partial(action, *args))
        if self.loop is None:
            self._catch_up()
        elif not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._catch_up)

    def _catch_up(self) -> None:
        while self.waiting:
            self.waiting.popleft()()

    def _hurry(self) -> None:
        """Answer a key or a pointer now, ahead of the kernel's own work on its message, if this thread may."""
        if self.loop and self.loop is running_loop():
            self._catch_up()
            if self.timer and self.timer.when() <= self.loop.time():
                self.timer.cancel()
                self.draw()

    def refresh(self) -> None:
        """Draw as soon as may be."""
        self._schedule(max(self.last_frame + SHORTEST_FRAME, self.painting_until))

    def draw(self, due: float | None = None) -> None:
        self.timer, now, worked = None, self.now(), thread_time()
        if self.closed:
            return
        try:
            self.scene, moving = self.render(now if self.loop else inf)
            if self.stage.show(self.scene) > HEAVY_FRAME and self.loop:
                self.painting_until = self.now() + 0.5  # in case no page is open to answer
                self.bridge.send({"kind": "ping"})
        except Exception as error:
            self._report(error)
            return
        self.last_frame = now
        if moving and self.loop:
            self.pace.note(self.now() - (due or now) - (thread_time() - worked))
            # From the deadline rather than from now, so that small delays do not add up.
            self._schedule(max(max(due or now, now - FRAME / 2) + self.pace.frame, self.painting_until))

    def _schedule(self, due: float) -> None:
        if self.timer:
            self.timer.cancel()
        due = max(due, self.now())
        if self.loop is None:
            self.draw()
        else:
            self.timer = self.loop.call_later(due - self.now(), self.draw, due)

    def _handle(self, action: Callable[..., object], *args: Any) -> None:
        if self.closed:
            return
        message, self.message = self.message, ""
        try:
            if action(*args) is False:  # nothing to draw
                self.message = message
                return
        except Exception as error:
            self._report(error)
        self.refresh()

    def _report(self, error: Exception) -> None:
        """An exception in a callback would otherwise appear nowhere."""
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} in {place.name}, line {place.lineno}: "
        self.message = str(error) if isinstance(error, GeokitError) else f"{where}{error}"
        self.tone = "bad"
        self.pause()
        self.say("")

    def _on_message(self, _: Bridge, content: dict[str, Any], buffers: list[Any]) -> None:
        kind, args = content["kind"], content["args"]
        if kind in ("press", "drag", "release"):
            args = args[0] * self.stage.width, args[1] * self.stage.height
        if kind in ("press", "drag", "release", "key", "pick"):
            self.post(self._handle, getattr(self, f"on_{kind}"), *args)
            self._hurry()
        elif kind == "upload":
            name, fits = args
            self.post(self._handle, self._upload, name, b"".join(buffers) if fits else None)
        elif kind == "pong":
            self.post(self._painted)
        elif kind in ("ready", "theme"):
            self.post(self._adapt, *args)

    def _upload(self, name: str, data: bytes | None) -> None:
        if data is None:
            raise GeokitError(f"{name} is over {MOST_UPLOADED >> 20} MB. Open it with gk.load instead.")
        self.on_upload(name, data)

    def _painted(self) -> None:
        self.painting_until = -inf
        if self.timer:
            self._schedule(self.last_frame + FRAME)

    def _adapt(self, page_is_dark: bool, wants_less_motion: bool) -> None:
        self.theme = theme_now(page_is_dark, self.settings)
        self.is_calm = wants_less_motion or self.settings.reduced_motion
        self._repaint()

    def _repaint(self) -> None:
        self.stage.kept, self.painting_until = None, -inf
        self.refresh()

    def close(self) -> None:
        self.closed = True
        if self.timer:
            self.timer.cancel()
        for root in self.box, self.stage.hidden, self.stage.canvas, self.stage.queue:
            for widget in list(family(root)):
                widget.close()


class Relay(io.StringIO):
    """Passes on each line of a text progress bar."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__()
        self.say = say

    def write(self, text: str) -> int:
        if text.strip():
            self.say(text.strip())
        return len(text)


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def family(widget: ui.Widget) -> Iterator[ui.Widget]:
    """A widget and all the widgets that it owns. Closing one closes none of these."""
    yield widget
    for part in (
        *getattr(widget, "children", ()),
        getattr(widget, "layout", None),
        getattr(widget, "style", None),
    ):
        if isinstance(part, ui.Widget):
            yield from family(part)


def styled(widget: Any, *classes: str) -> Any:
    widget._dom_classes = (*widget._dom_classes, *classes)
    return widget


def toolbar(controls: Sequence[ui.Widget]) -> ui.HBox:
    return styled(ui.HBox(list(controls)), "gk-bar")


def set_quietly(widget: ui.Widget, **values: Any) -> None:
    widget.set_by_program = True
    try:
        for name, value in values.items():
            setattr(widget, name, value)
    finally:
        widget.set_by_program = False


def show(widget: ui.Widget, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def unfold(widget: ui.Widget) -> bool:
    """Show it if it is hidden, or else hide it. True if it now shows."""
    show(widget, opening := bool(widget.layout.display == "none"))
    return opening


def light(button: ui.Button, on: object) -> None:
    (button.add_class if on else button.remove_class)("gk-on")


def moved(cursor: Cell | None, key: str, shape: tuple[int, int]) -> Cell:
    """A keyboard cursor after a key. The first key only makes it appear."""
    (row, col), (down, across) = cursor or (0, 0), ARROWS.get(key, (0, 0)) if cursor else (0, 0)
    return min(max(row + down, 0), shape[0] - 1), min(max(col + across, 0), shape[1] - 1)
