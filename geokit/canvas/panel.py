"""What every widget shares: a stage and controls, input turned into calls, and errors that show."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from html import escape
from io import StringIO
from math import inf
from time import perf_counter
from typing import Any

from geokit.canvas.bridge import MOST_UPLOADED, Bridge
from geokit.canvas.controls import (
    Action,
    Button,
    Column,
    Control,
    Html,
    Row,
    Switch,
    ignore,
    show,
    shown_controls,
    toolbar,
)
from geokit.canvas.scene import Scene
from geokit.canvas.stage import Stage
from geokit.canvas.theme import theme_now
from geokit.canvas.timers import Timers
from geokit.core.errors import GeokitError
from geokit.core.settings import USUAL_CELL, current
from geokit.files import formats

FRAME, SHORTEST_FRAME = 1 / 30, 1 / 120  # while something runs by itself; in a burst of input
BYTES_A_SECOND = 34_000  # while something runs by itself
NARROW = 520
PICTURES = "picture.png", "picture.svg", "picture.pdf"


class Panel:
    """A subclass gives `render`, and a handler for each kind of input that it wants.

    These are `on_key(key)`, `on_pick(name)` and `on_upload(name, data)`; `on_press`, `on_drag` and
    `on_release`, each with (x, y); and, on a grid that swaps, `on_tap(cell)` and `on_swap(a, b, share)`.
    They run on the kernel's main loop. One may return False to leave the last message showing.
    """

    def __init__(self, width: int, height: int, label: str, shortcuts: Sequence[str]) -> None:
        self.timers, self.settings = Timers(), current()
        self.theme, self.is_calm = theme_now(settings=self.settings), self.settings.reduced_motion
        self.closed, self.message, self.tone = False, "", "bad"
        self.drawn_at, self.is_behind, self.is_running = -inf, False, False
        self.open_panel: Callable[[Panel], None] = ignore  # set by the window
        self.scene: Scene | None = None  # the last one drawn
        self.page: dict[str, Any] = {}  # what the page has said of itself
        self.notes: dict[str, Any] = {"shortcuts": list(shortcuts), "focus_calls": 0}  # for the page to know
        self.requests: set[object] = set()  # for the whole state, that have been served
        self.watchers: list[Callable[[], None]] = []  # told after anything may have changed
        self.on_close: list[Callable[[], None]] = []
        self.bridge = Bridge(self.timers)
        self.bridge.on_msg(lambda _, *message: self.timers.post(partial(self._hear, *message)))
        self.stats, self.sentence = Html(), Html("", "gk-sentence")
        self.sentence.attributes["aria-live"] = "polite"
        self.head, self.box = Row([self.stats], "gk-head"), Column([], "gk-panel")
        self.stage = Stage(self.bridge, self.box, width, height, self.settings.cell_size / USUAL_CELL)
        self.stage.canvas.attributes = {"role": "application", "aria-label": label, "tabindex": 0}
        self.box.style["width"] = f"{self.stage.page_width + 2}px"

    def render(self, now: float) -> tuple[Scene, bool]:
        """Bring the controls up to date. Returns the scene, and whether to go on drawing."""
        raise NotImplementedError

    def narrow_width(self) -> int | None:
        """On a narrow page, the width for a scene that is to be shown at its full size."""
        width = self.page.get("width", inf) / self.stage.zoom
        return max(round(width), 240) if width < NARROW else None

    def portrait(self) -> Scene | None:
        """The scene for a file."""
        return self.scene

    def pause(self) -> None: ...  # stop whatever runs by itself
    def after_cell(self) -> None: ...  # some cell has run, and may have changed what is shown

    # Controls

    def lay_out(self, body: Control, *bars: Sequence[Control] | Control) -> None:
        rows = [bar if isinstance(bar, Control) else toolbar(bar) for bar in bars]
        self.box.children = [self.head, body, self.sentence, *rows]

    def cover(self, bridge_id: str) -> None:
        """Show the panel that has this bridge in this one's place, or with "" show this one again."""
        self.box.hidden, self.notes["covered_by"] = bool(bridge_id), bridge_id
        self.refresh()

    def announce(self, message: str, tone: str = "") -> None:
        """Show this in the sentence's place, until the next input."""
        self.message, self.tone = message, tone

    def say(self, text: str, tone: str = "") -> None:
        """Show the sentence, unless there is a message to show in its place."""
        if self.message:
            text, tone = self.message, self.tone
        self.sentence.value = sentence_html(text, tone)

    def offer_files(self, thing: Callable[[], Any], *names: str, opens: bool = False) -> None:
        """A File button, which shows a bar for downloading the thing under these names, or the picture."""
        offers = dict.fromkeys(names, thing) | dict.fromkeys(PICTURES, self.portrait)
        bar = toolbar([self.download_button(name, what, partial(str, name)) for name, what in offers.items()])
        if opens:
            bar.children.append(Button("Upload", ignore, "gk-upload", "gk-right", tip="Resume a saved game"))
        bar.hidden = True
        toggle: Switch = Switch("File", lambda: show(bar, toggle.is_on), tip="Download or upload")
        self.head.children.append(toggle)
        self.box.children.insert(1, bar)

    def download_button(self, text: str, thing: Callable[[], Any], name: Callable[[], str]) -> Button:
        return Button(text, lambda: self.download(thing, name()), "gk-download")

    def download(self, thing: Callable[[], Any], name: str) -> None:
        view = "isometric" if getattr(self, "isometric", False) else None
        with redirect_stdout(ProgressLines(self._show_progress)):  # a progress bar has no cell to write to
            data, notice = formats.encode(thing(), name, view)
        self.bridge.send({"kind": "download", "name": name, "heard": self.notes.get("heard")}, [data])
        self.announce(f"Downloaded {name}. {notice}")

    def _show_progress(self, text: str) -> None:
        self.say(text)
        if self.scene and self.timers.loop:
            self.stage.show(replace(self.scene, film=()), self.notes)

    # From input to frames

    def now(self) -> float:
        return perf_counter()

    def refresh(self) -> None:
        self.timers.at(self.drawn_at + SHORTEST_FRAME, self.draw)

    def draw(self) -> None:
        """If the page is behind, this waits for it. By then the state may be newer, and only that is sent."""
        self.is_behind = bool(self.timers.loop) and not self.bridge.has_room
        if self.closed:
            return
        if not self.is_behind:
            self._send_frame(self.now() if self.timers.loop else inf)
        for watcher in self.watchers:
            watcher()

    def _send_frame(self, now: float) -> None:
        try:
            self.scene, self.is_running = self.render(now)
        except Exception as error:
            self._report(error)
            self.is_running = False
            if self.scene:
                self.scene = replace(self.scene, film=())
        if self.timers.loop or not self.bridge.count:
            scene = self.scene or Scene(*self.stage.size, self.theme.paper, [])
            cost = self.stage.show(scene, self.notes)
            self.drawn_at = now
            if self.is_running and self.timers.loop:
                self.timers.at(max(self.next_frame(now, cost), self.now() + SHORTEST_FRAME), self.draw)

    def next_frame(self, now: float, cost: int) -> float:
        return now + max(FRAME, cost / BYTES_A_SECOND)

    def post(self, action: Action, *args: Any) -> None:
        """Do what a person asked for, show any error, and draw the result."""
        if self.closed:
            return
        message, self.message = self.message, ""
        try:
            if action(*args) is False:
                self.message = message
        except Exception as error:
            self._report(error)
        self.refresh()

    def _report(self, error: Exception) -> None:
        """An exception in a callback would otherwise appear nowhere."""
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} in {place.name}, line {place.lineno}: "
        self.announce(str(error) if isinstance(error, GeokitError) else f"{where}{error}", "bad")
        self.pause()
        self.say("")

    def _hear(self, content: dict[str, Any], buffers: list[Any]) -> None:
        kind, args = content["kind"], content["args"]
        self.bridge.note_taken(content["taken"])
        if kind == "taken":
            if self.is_behind:
                self.refresh()
            return
        self.notes["heard"] = content["mark"]
        if kind == "greeting":
            self._greet(content["taken"], *args)
        else:
            self.post(getattr(self, f"on_{kind}", ignore), *args, *map(bytes, buffers))

    def _greet(self, taken: int, page: dict[str, Any]) -> None:
        """A page has opened, has missed a frame, or has changed its theme or its width."""
        # Once for each request: on a busy computer, the whole state for every repeat would slow it further.
        if page.get("request") not in self.requests and taken != self.bridge.count:
            self.bridge.start_afresh(page["unpacks"])
            self.stage.start_afresh()
        self.requests.add(page.get("request"))
        self.page, self.bridge.is_watched = page, True
        self.theme = theme_now(page["is_dark"], self.settings)
        self.is_calm = page["is_calm"] or self.settings.reduced_motion
        self.refresh()

    def on_use(self, control_id: str, text: str = "") -> object:
        for control in shown_controls(self.box):
            if control.id == control_id:
                return control.use(text)
        return False  # it has been hidden since

    def on_too_large(self, name: str) -> None:
        raise GeokitError(f"{name} is over {MOST_UPLOADED >> 20} MB. Open it with gk.load instead.")

    def close(self) -> None:
        for action in self.on_close:
            action()
        self.closed = True
        self.timers.stop()
        self.bridge.close()


def sentence_html(text: str, tone: str = "") -> str:
    return f'<span class="gk-{tone or "told"}">{escape(text)}</span>'


class ProgressLines(StringIO):
    """Passes on each line of a text progress bar."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__()
        self.say = say

    def write(self, text: str) -> int:
        if text.strip():
            self.say(text.strip())
        return len(text)
