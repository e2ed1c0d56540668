"""The line to the page. Jupyter queues whatever a kernel sends, so this sends only as the page takes it."""

import json
import struct
import zlib
from base64 import b64encode
from time import perf_counter
from typing import Any

from ipywidgets import Widget
from traitlets import Int, Unicode

from geokit.canvas.timers import Timers

MOST_UPLOADED = 8 * 2**20  # Jupyter drops the connection at a message of 10 MiB
MOST_FRAMES, MOST_BYTES = 4, 16_000  # on their way at once
ENVELOPE = 800  # the bytes that Jupyter adds to a message. Each one from the page brings two back
MEMORY, PIECE = 2**15, 2**14  # the bytes that deflate can refer back to; the bytes that it gets at a time
PATIENCE = 2  # seconds after the last frame, at which the page is asked whether it has come


class Bridge(Widget):  # type: ignore[misc]
    """A bare model, and not an anywidget: that drops every message if its script was slow to load."""

    opening = Unicode().tag(sync=True)  # the first frame, so that it shows even while the kernel is busy
    kept_as = Unicode().tag(sync=True)  # a name in the browser's storage
    most_bytes = Int(MOST_UPLOADED).tag(sync=True)

    def __init__(self, timers: Timers) -> None:
        super().__init__()
        self.timers = timers
        self.count, self.last_size, self.memory = 0, 0, b""
        self.packs, self.is_watched = True, False
        self.on_their_way: dict[int, int] = {}  # each frame's number and size

    @property
    def load(self) -> float:
        """What is on its way, as a share of the most that may be."""
        return max(len(self.on_their_way) / MOST_FRAMES, sum(self.on_their_way.values()) / MOST_BYTES)

    @property
    def has_room(self) -> bool:
        return not self.count or (self.is_watched and self.load < 1)

    def note_taken(self, number: int) -> None:
        """Every message from the page says which frame it has reached."""
        self.on_their_way = {later: size for later, size in self.on_their_way.items() if later > number}

    def start_afresh(self, packs: bool) -> None:
        """For a page that has none of the earlier frames."""
        self.memory, self.on_their_way, self.packs = b"", {}, self.packs and packs

    def send_frame(self, frame: dict[str, Any], arrays: list[bytes]) -> int:
        """Returns the bytes that it costs the network."""
        self.count += 1
        plain = json.dumps(frame, separators=(",", ":"), default=float).encode() + b"\n" + b"".join(arrays)
        head = {"number": self.count, "is_fresh": not self.memory}
        data = self._packed(plain) if self.packs else plain
        self.memory, self.last_size = self.memory[-MEMORY:] + plain, len(plain)
        if self.count == 1:
            self.opening = b64encode(data).decode()
            return 0
        self.opening = ""  # it is out of date
        self.on_their_way[self.count] = len(data)
        asks = self.load >= 0.5
        self.send({"kind": "frame", "asks": asks, "is_packed": self.packs, **head}, [data])
        self._check_after(PATIENCE)
        return len(data) + ENVELOPE * (3 if asks else 1)

    def _check_after(self, seconds: float) -> None:
        self.patience = seconds
        self.timers.at(perf_counter() + seconds, self._check)

    def _check(self) -> None:
        """A page cannot tell that the last frame was lost. Each wait is twice the last, as the page may be closed."""
        if self.on_their_way:
            self.send({"kind": "check", "number": self.count, "asks": True})
            self._check_after(2 * self.patience)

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
