"""`keep=`: a panel's work is saved as it changes, and picked up again."""

import json
from html import escape
from typing import Any

from geokit.canvas.controls import Html, show, styled, toolbar
from geokit.canvas.panel import Panel
from geokit.core.errors import GeokitError
from geokit.files import document, formats
from geokit.files.kept import KeptFile

SOONEST = 0.05  # seconds after a change, so that its frame goes first


class KeptInBrowser:
    """For `geokit play`, where each visit has a new kernel, and many browsers share one folder."""

    name = "This browser's saved game"

    def __init__(self, panel: Panel, name: str) -> None:
        self.panel, panel.bridge.kept_as = panel, name

    def read(self) -> bytes | None:
        text = self.panel.notes.get("kept") or self.panel.page.get("kept")
        return text.encode() if text else None

    def write(self, data: bytes) -> None:
        self.panel.notes["kept"] = data.decode()
        self.panel.refresh()

    def set_aside(self) -> None:
        self.panel.page["kept"] = self.panel.notes["kept"] = None


class Keeper:
    """The panel gives `work()`, `version()` and `resume(thing, extras)`."""

    def __init__(self, panel: Any, store: KeptFile | KeptInBrowser) -> None:
        document.write(panel.work()[0])  # a game that runs a student's code is refused here
        self.panel, self.store, self.version = panel, store, panel.version()
        self.known: bytes | None = None  # what was last read from the store, or written to it
        self.has_looked, self.is_due, self.seconds = False, False, 0.0
        self.warning = Html()
        button = panel.button("Keep this instead", self.insist, tip="Set the old one aside, and keep this")
        self.bar = styled(toolbar([self.warning, button]), "gk-warning")
        show(self.bar, False)
        panel.box.children += (self.bar,)
        panel.watchers.append(self.notice)
        panel.on_close.append(self.save)
        self.notice()

    def notice(self) -> None:
        if not self.has_looked:
            if isinstance(self.store, KeptFile) or self.panel.page:
                self._pick_up()
        elif self._has_changed() and not self.is_due:
            self.is_due = True  # a long game takes longer to write, so it is written less often
            self.panel.timers.at(self.panel.now() + max(SOONEST, 10 * self.seconds), self.save)

    def _has_changed(self) -> bool:
        return any(now is not then for now, then in zip(self.panel.version(), self.version, strict=True))

    def _pick_up(self) -> None:
        self.has_looked = True
        try:
            if (data := self.store.read()) is not None:
                if b'"geokit"' not in data[:1000]:
                    raise GeokitError("It is not a file that geokit wrote.")
                self.panel.resume(document.read(data, None, None), json.loads(data))
                self.known, self.version = data, self.panel.version()
                self.panel.message, self.panel.tone = "Picked up where you left off.", ""
                if self.panel.scene:
                    self.panel.refresh()
        except ValueError as error:
            self._warn(f"{self.store.name} could not be opened, and is left as it is. {error}")

    def save(self) -> None:
        self.is_due, began = False, self.panel.now()
        if self.has_looked and self._has_changed():
            self.version = self.panel.version()
            self._write()
            self.seconds = min(self.panel.now() - began, 0.5)

    def _write(self) -> None:
        thing, extras = self.panel.work()
        try:
            if self.store.read() not in (None, self.known):
                if self.bar.hidden:
                    self._warn(f"Something else has changed {self.store.name}, so it is left as it is.")
                return
            data = json.dumps(json.loads(formats.encode(thing, "work.json")[0]) | extras).encode()
            self.store.write(data)
            self.known = data
            if not self.bar.hidden:
                show(self.bar, False)
                self.panel.refresh()
        except GeokitError as error:
            self._warn(str(error))

    def insist(self) -> None:
        self.store.set_aside()
        self._write()

    def _warn(self, cause: str) -> None:
        self.warning.value = f'<span role="alert"><b>Your work is not being kept.</b> {escape(cause)}</span>'
        show(self.bar, True)
        if self.panel.scene:
            self.panel.refresh()
