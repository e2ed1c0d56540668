"""One HTML file that steps with no kernel. Every step is drawn in advance."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from geokit.canvas.svg import element, svg_of
from geokit.canvas.theme import NIGHT, stylesheet
from geokit.core.progress import progress
from geokit.core.settings import current
from geokit.player.frames import RaceFrames, RunFrames

MOST_FRAMES, MOST_BYTES = 2500, 12_000_000


class Page(str):
    """A page's text. As a cell's last value it shows as the page, in a frame that keeps its style to itself."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="A run" srcdoc="{escape(self)}" '
            f'width="100%" height="600" frameborder="0" allowfullscreen></iframe>'
        )

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"<A page of {len(self):,} characters>")  # or the notebook would hold it twice


def thinned(steps: Sequence[int], most: int, failing: int) -> tuple[list[int], str]:
    """Evenly spaced steps with both ends and any failing line among them, and a notice if some were dropped."""
    if len(steps) <= most:
        return list(steps), ""
    kept = sorted({failing, *(steps[index] for index in np.linspace(0, len(steps) - 1, most, dtype=int))})
    return kept, f"This run is long, so only {len(kept):,} of its {len(steps):,} events are shown."


def page(frames: RunFrames | RaceFrames) -> tuple[str, str]:
    """The text, and a notice of what it leaves out. A part that several steps share is stored once."""
    parts: dict[str, int] = {}
    events = set(frames.stops)

    def stored(*texts: str) -> list[int]:
        return [parts.setdefault(text, len(parts)) for text in texts]

    def entry(step: int) -> dict[str, object]:
        scene, heading, side, sentence, _ = frames.at(step)
        opening, closing = svg_of(scene, "\0").split("\0")
        picture = stored(opening, *map(element, scene.flattened()), closing)
        return {
            "step": step,
            "isEvent": step in events,
            "stats": stored(heading),
            "picture": picture,
            "side": stored(*side),
            "sentence": sentence,
        }

    entry(frames.stops[-2:][0])  # a late step is among the largest, so it tells how many will fit
    most = min(max(MOST_BYTES // sum(map(len, parts)), 20), MOST_FRAMES)
    wanted = frames.steps if len(frames.steps) <= most else frames.stops
    steps, notice = thinned(wanted, most, frames.opens_at)
    if len(wanted) < len(frames.steps):
        notice = (
            f"{notice} Stepping by line is left out: its {len(frames.steps):,} steps would not fit.".strip()
        )
    entries = [entry(step) for step in progress(steps, "Steps")]
    data = json.dumps({"parts": list(parts), "frames": entries, "opens": frames.opens_at, "notice": notice})
    html = Template(files("geokit.player").joinpath("page.html").read_text("utf-8")).substitute(
        title=escape(frames.name),
        style=stylesheet(),
        kind="gk-race" if isinstance(frames, RaceFrames) else "",
        theme="gk-dark" if frames.theme.paper == NIGHT else "gk-light",
        size="gk-projector" if current().projector else "",
        data=data.replace("</", "<\\/").replace("<!", "\\u003c!"),  # so that nothing in it can end the script
        milliseconds=round(1000 / frames.pace),
    )
    return html, notice
