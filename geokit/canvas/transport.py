"""A panel with a timeline: first, back, play, forward, last, a slider and a speed."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any

from geokit.canvas.controls import Button, Control, Html, Menu, Number, ignore
from geokit.canvas.panel import Panel

SPEEDS = (0.25, 0.5, 1, 2, 4, 16, 64)
KEYS = ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", " ", "Enter", "PageUp", "PageDown")


class Transport(Panel):
    """`position` is any step. The buttons and the slider go between the `stops`."""

    def __init__(self, width: int, height: int, label: str, stops: Sequence[int], rate: float) -> None:
        super().__init__(width, height, f"{label} Left and right arrows step, and Space plays.", KEYS)
        self.box.classes.add("gk-player")
        self.stops, self.rate, self.speed = stops, rate, self.settings.speed  # the rate is in stops a second
        self.position, self.playing, self.clock = stops[0], False, 0.0
        self.play_button = Button("Play", self.toggle_play, "gk-primary", "gk-play", tip="Play or pause")
        self.slider = Number("Step", 0, 0, self.go_to_stop, "range")
        self.place = Html("", "gk-place")
        self.transport: list[Control] = [
            Button("|◀", partial(self.go_to_stop, 0), "gk-icon", tip="First"),
            Button("◀", partial(self.advance, -1), "gk-icon", tip="Back one step"),
            self.play_button,
            Button("▶", partial(self.advance, 1), "gk-icon", tip="Forward one step"),
            Button("▶|", lambda: self.seek(self.stops[-1]), "gk-icon", tip="Last"),
            self.slider,
            self.place,
            speed_menu(self, SPEEDS),
        ]
        self.head.children.append(
            Button("Full screen", ignore, "gk-full", tip="Fill the screen; Esc comes back")
        )

    @property
    def index(self) -> int:
        return bisect_right(self.stops, self.position) - 1

    def seek(self, position: int) -> None:
        self.position, self.playing = position, False

    def advance(self, count: int) -> None:
        self.go_to_stop(count + (self.index if count > 0 else bisect_left(self.stops, self.position)))

    def go_to_stop(self, index: int) -> None:
        self.seek(self.stops[min(max(index, 0), len(self.stops) - 1)])

    def toggle_play(self) -> None:
        playing = not self.playing
        self.seek(self.stops[0] if playing and self.position == self.stops[-1] else self.position)
        self.playing, self.clock = playing, self.now() - 0.5 / (self.rate * self.speed)

    def pause(self) -> None:
        self.playing = False

    def on_key(self, key: str) -> None:
        if key in (" ", "Enter"):
            self.toggle_play()
        elif key in ("Home", "End"):
            self.seek(self.stops[0 if key == "Home" else -1])
        else:
            self.advance(-1 if key in ("ArrowLeft", "ArrowUp", "PageUp") else 1)

    def tick(self, now: float) -> None:
        """Go to where the clock says, skipping what there was no time to draw; then update the controls."""
        if self.playing and now < inf and (due := int((now - self.clock) * self.rate * self.speed)):
            self.clock += due / (self.rate * self.speed)
            self.advance(due)
            self.playing = self.position < self.stops[-1]
        self.play_button.description = "Pause" if self.playing else "Play"
        self.slider.value, self.slider.most = self.index, len(self.stops) - 1
        self.place.value = f"{self.index:,} / {self.slider.most:,}"


def speed_menu(panel: Any, speeds: Sequence[float]) -> Menu:
    options = [(f"{speed:g}×", speed) for speed in sorted({*speeds, panel.speed})]
    return Menu("Speed", options, partial(setattr, panel, "speed"), panel.speed)
