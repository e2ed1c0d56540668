"""The line to the page. Jupyter queues whatever a kernel sends, so this sends only as the page takes it."""

import json
import struct
import zlib
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import Bytes, Int, List, Unicode

from geokit.canvas.theme import stylesheet

MOST_UPLOADED = 8 * 2**20  # Jupyter drops the connection at a message of 10 MiB
MOST_FRAMES, MOST_BYTES = 4, 16_000  # on their way at once
ENVELOPE = 800  # the bytes that Jupyter adds to a message. Each one from the page brings two back
MEMORY, PIECE = 2**15, 2**14  # the bytes that deflate can refer back to; the bytes that it gets at a time
SCRIPTS = "screen.js", "pointer.js", "keys.js", "bridge.js"


class Bridge(AnyWidget):
    """The picture on the page, with the styles and the script."""

    _esm = "\n".join(files("geokit.canvas").joinpath(name).read_text("utf-8") for name in SCRIPTS)
    _css = stylesheet()
    label = Unicode().tag(sync=True)
    shortcuts = List(Unicode()).tag(sync=True)
    opening = Bytes().tag(sync=True)  # the first frame, so that it shows even while the kernel is busy
    kept_as = Unicode().tag(sync=True)  # a name in the browser's storage
    poster = Unicode().tag(sync=True)
    focus_calls = Int().tag(sync=True)
    most_bytes = Int(MOST_UPLOADED).tag(sync=True)

    def __init__(self, label: str, shortcuts: list[str]) -> None:
        super().__init__(label=label, shortcuts=shortcuts, _dom_classes=["gk-stage"])
        self.count, self.memory, self.packs, self.is_watched = 0, b"", True, False
        self.last_size = 0
        self.on_their_way: dict[int, int] = {}  # each frame's number and size

    @property
    def has_room(self) -> bool:
        sizes = self.on_their_way.values()
        return not self.count or (self.is_watched and len(sizes) < MOST_FRAMES and sum(sizes) < MOST_BYTES)

    def note_taken(self, number: int) -> None:
        """Every message from the page says which frame it has reached."""
        self.on_their_way = {later: size for later, size in self.on_their_way.items() if later > number}

    def start_afresh(self, packs: bool) -> None:
        """For a page that has none of the earlier frames."""
        self.memory, self.on_their_way, self.packs = b"", {}, self.packs and packs

    def send_frame(self, frame: dict[str, Any], arrays: list[bytes]) -> int:
        """Returns the bytes that it costs the network."""
        self.count += 1
        plain = json.dumps(frame, separators=(",", ":")).encode() + b"\n" + b"".join(arrays)
        head = {"number": self.count, "is_fresh": not self.memory}
        data = self._packed(plain) if self.packs else plain
        self.memory, self.last_size = self.memory[-MEMORY:] + plain, len(plain)
        if self.count == 1:
            self.opening = data
            return 0
        self.opening = b""  # it is out of date
        self.on_their_way[self.count] = len(data)
        asks = len(self.on_their_way) >= MOST_FRAMES / 2 or sum(self.on_their_way.values()) >= MOST_BYTES / 2
        self.send({"kind": "frame", "asks": asks, "is_packed": self.packs, **head}, [data])
        return len(data) + ENVELOPE * (1 + 2 * asks)

    def _packed(self, plain: bytes) -> bytes:
        """One frame is much like the last, so each piece is deflated against the same part of that.

        Before each go two numbers: how far that part ends from the end of the memory, and the piece's size.
        """
        pieces = []
        for start in range(0, len(plain), PIECE):
            back = min(max(self.last_size - start - PIECE * 3 // 2, 0), len(self.memory))
            end = len(self.memory) - back
            packer = zlib.compressobj(wbits=-15, zdict=self.memory[max(end - MEMORY, 0) : end])
            piece = packer.compress(plain[start : start + PIECE]) + packer.flush()
            pieces += [struct.pack("<II", back, len(piece)), piece]
        return b"".join(pieces)
