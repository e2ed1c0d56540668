"""`keep=`: a panel's work is saved as it changes, and picked up again."""

import atexit
import json
from html import escape
from operator import is_
from typing import Any

from geokit.canvas.controls import Button, Html, Row, show
from geokit.canvas.panel import Panel
from geokit.core.errors import GeokitError
from geokit.files import document, formats
from geokit.files.kept import KeptFile

SOONEST = 0.05  # seconds after a change, so that its frame goes first
# For each file that a closed widget could not write: its keeper's `known` and `damage`, and its work.
UNWRITTEN: dict[object, tuple[bytes | None, str, bytes]] = {}


class KeptInBrowser:
    """For `geokit play`, where each visit has a new kernel, and many browsers share one folder."""

    name, changer = "the game that this browser keeps", "Another tab"

    def __init__(self, panel: Panel, name: str) -> None:
        self.panel = panel
        self.place = panel.bridge.kept_as = name

    def read(self) -> bytes | None:
        text = self.panel.notes.get("kept") or self.panel.page.get("kept")
        return text.encode() if text else None

    def write(self, data: bytes) -> None:
        self.panel.notes["kept"] = data.decode()
        self.panel.refresh()

    def set_aside(self) -> None:
        self.panel.page["kept"] = self.panel.notes["kept"] = None


class Keeper:
    """It writes only over what it has itself read or written. Over anything else, the person must choose.

    The panel gives `work()`, `version()`, `resume(thing, extras)` and `clear_undo()`.
    """

    def __init__(self, panel: Any, store: KeptFile | KeptInBrowser) -> None:
        document.write(panel.work()[0])  # a game that runs a student's code is refused here
        self.panel, self.store, self.version = panel, store, panel.version()
        self.key = store.place, type(panel)
        self.known: bytes | None = None  # what was last read from the store, or written to it
        self.damage = ""  # if that could not be opened, the warning which says why
        self.has_looked = self.is_unsaved = self.is_due = False
        self.seconds = 0.0  # that the last write took
        self.warning = Html()
        keep = Button("Keep this instead", self.keep_this, tip="Set the other aside, and keep this")
        self.open_button = Button("Open that instead", self.open_that, tip="Undo can bring this back")
        self.bar = Row([self.warning, keep, self.open_button], "gk-bar", "gk-warning")
        self.bar.hidden = True
        panel.box.children.append(self.bar)
        panel.watchers.append(self.notice)
        panel.on_close.append(self.close)
        atexit.register(self.save)  # a kernel that restarts closes no widget
        self.notice()

    def notice(self) -> None:
        if not self.has_looked:
            if isinstance(self.store, KeptFile) or self.panel.page:
                self._pick_up()
        elif self._has_changed() and not self.is_due:
            self.is_due = True  # a long game takes longer to write, so it is written less often
            self.panel.timers.at(self.panel.now() + max(SOONEST, 10 * self.seconds), self.save)

    def save(self) -> None:
        self.is_due, began = False, self.panel.now()
        if self.has_looked and (self.is_unsaved or self._has_changed()):
            self._write()
            self.seconds = min(self.panel.now() - began, 0.5)

    def close(self) -> None:
        """Try once more. Work that still cannot be written waits in the kernel for the cell's next run."""
        atexit.unregister(self.save)
        self.save()
        if self.is_unsaved:
            UNWRITTEN[self.key] = self.known, self.damage, self._encoded()

    def keep_this(self) -> None:
        """If the other work opens, its best scores are taken in, and Undo can bring it back."""
        mine = self._encoded()
        try:
            self._open(self.store.read() or b"")
        except ValueError:
            pass  # it is only set aside
        else:
            self._open(mine)
        self.store.set_aside()
        self._write()

    def open_that(self) -> None:
        if (data := self.store.read()) is not None:
            self._open(data)
        self.known, self.damage = data, ""
        self._write()

    def _has_changed(self) -> bool:
        return not all(map(is_, self.panel.version(), self.version))

    def _pick_up(self) -> None:
        self.has_looked = True
        try:
            if self.key in UNWRITTEN:
                self.known, self.damage, work = UNWRITTEN.pop(self.key)
                self._resume(work, "Picked up where you left off.")
                self._write()
            elif (data := self.store.read()) is not None:
                self.known = data
                self._resume(data, "Picked up your work as it was last kept.")
        except ValueError as error:
            self.damage = f"Since {self.store.name} could not be opened, it is left as it is. {error}"
            self._warn(self.damage)

    def _resume(self, data: bytes, message: str) -> None:
        self._open(data)
        self.version = self.panel.version()
        self.panel.clear_undo()  # or Undo would put the cell's unplayed game in the kept one's place
        self.panel.announce(message)
        self._redraw()

    def _open(self, data: bytes) -> None:
        if b'"geokit"' not in data[:1000]:
            raise GeokitError("It is not a file that geokit wrote.")
        self.panel.resume(document.read(data, None, None), json.loads(data))

    def _encoded(self) -> bytes:
        thing, extras = self.panel.work()
        return json.dumps(json.loads(formats.encode(thing, "work.json")[0]) | extras).encode()

    def _write(self) -> None:
        self.version, self.is_unsaved = self.panel.version(), True
        try:
            found = self.store.read()
            if found not in (None, self.known):
                self._warn(f"{self.store.changer} has changed {self.store.name}.", offers_other=True)
            elif found is not None and self.damage:
                self._warn(self.damage)
            else:
                self.store.write(data := self._encoded())
                self.known, self.damage, self.is_unsaved = data, "", False
                self._warn("")
        except GeokitError as error:
            self._warn(str(error))

    def _warn(self, cause: str, offers_other: bool = False) -> None:
        """With no cause, the warning goes."""
        if cause or not self.bar.hidden:
            self.warning.value = (
                f'<span role="alert"><b>Your work is not being kept.</b> {escape(cause)}</span>'
            )
            show(self.bar, cause)
            show(self.open_button, offers_other)
            self._redraw()

    def _redraw(self) -> None:
        if self.panel.scene:  # the first frame is the window's to draw
            self.panel.refresh()
