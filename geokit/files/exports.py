"""Pictures, films and pages. They are painted from the same scenes as the canvas, and are not read back."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from importlib.resources import files
from io import BytesIO
from string import Template
from typing import Any

import numpy as np

from geokit.base.errors import GeokitError
from geokit.base.progress import progress
from geokit.draw import listing
from geokit.draw.mpl import figure_of, image_of, png_of
from geokit.draw.pictures import inset, step_picture
from geokit.draw.scene import Scene, label, rect
from geokit.draw.svg import elements, svg_of
from geokit.draw.theme import INK, WHITE, stylesheet
from geokit.files.settings import theme_now
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.trace.recording import Recording
from geokit.watching.run import recording_of

SIZE, CAPTION = (420, 396), 48
MOST_GIF_FRAMES, MOST_PAGE_FRAMES, MOST_PAGE_BYTES = 150, 1500, 8_000_000


def picture(scene: Scene, extension: str) -> bytes:
    if extension == ".svg":
        return svg_of(scene).encode()
    if extension == ".png":
        return png_of(scene, scale=2)
    buffer = BytesIO()
    figure_of(scene).savefig(buffer, format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()


def thinned(recording: Recording, steps: Sequence[int], most: int) -> tuple[list[int], str]:
    """Evenly spaced steps with both ends and any failing line among them, and a notice if some were dropped."""
    if len(steps) <= most:
        return list(steps), ""
    kept = sorted(
        {recording.opens_at, *(steps[index] for index in np.linspace(0, len(steps) - 1, most).astype(int))}
    )
    return kept, f"This run is long, so only {len(kept):,} of its {len(steps):,} steps are shown."


def film(recording: Recording, isometric: bool) -> tuple[bytes, str]:
    if recording.world is None:
        raise GeokitError("This run has no maze or board to film. Save it as .html.")
    drawer = step_picture(recording, inset(SIZE), theme_now(), isometric)
    steps, notice = thinned(recording, recording.stops, MOST_GIF_FRAMES)
    frames, (width, height) = [], SIZE
    for step in progress(steps, "Frames"):
        scene = drawer.scene(step, recording.variables_at(step))
        lines = textwrap.wrap(recording.sentence_at(step, recording.values_at(step)), 52, max_lines=2)
        caption = [label(width / 2, height + 15 + 19 * row, line, 14, INK) for row, line in enumerate(lines)]
        shapes = [*scene.shapes, rect(0, height, width, height + CAPTION, WHITE), *caption]
        frames.append(image_of(replace(scene, height=height + CAPTION, shapes=shapes)).quantize(96))
    buffer, durations = BytesIO(), [_milliseconds(recording)] * (len(frames) - 1) + [2000]
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return buffer.getvalue(), notice


def page(recording: Recording, isometric: bool) -> tuple[bytes, str]:
    """One file with every step drawn in advance. A part that several steps share is stored once."""
    drawer = step_picture(recording, inset(SIZE), theme_now(), isometric) if recording.world else None
    parts: dict[str, int] = {}

    def stored(*texts: str) -> list[int]:
        return [parts.setdefault(text, len(parts)) for text in texts]

    def frame(step: int) -> dict[str, object]:
        variables, drawing = recording.variables_at(step), []
        if drawer:
            scene = drawer.scene(step, variables)
            opening, closing = svg_of(scene, "\0").split("\0")
            drawing = [opening, *(elements([batch]) for batch in scene.flattened()), closing]
        legend = [(v, drawer.paint_of(v), None) for v in drawer.drawn(variables)] if drawer else []
        return {
            "step": step,
            "isEvent": step in events,
            "stats": stored(listing.heading_html(recording, step)),
            "picture": stored(*drawing),
            "side": stored(
                listing.source_html(recording, step), listing.state_html(recording, step, variables, legend)
            ),
            "sentence": recording.sentence_at(step, recording.values_at(step)),
        }

    every = range(recording.last + 1)
    events = set(recording.stops if recording.story.events else every)
    frame(recording.stops[-2:][0])  # a late step is among the largest, so it tells how many will fit
    most = min(max(MOST_PAGE_BYTES // sum(map(len, parts)), 20), MOST_PAGE_FRAMES)
    steps, notice = thinned(recording, every if len(every) <= most else sorted(events), most)
    frames = [frame(step) for step in progress(steps, "Steps")]
    data = json.dumps({"parts": list(parts), "frames": frames, "opens": recording.opens_at, "notice": notice})
    html = Template(files("geokit.files").joinpath("page.html").read_text("utf-8")).substitute(
        title=escape(recording.name),
        style=stylesheet(),
        data=data.replace("</", "<\\/").replace("<!", "\\u003c!"),  # so that nothing in it can end the script
        milliseconds=_milliseconds(recording),
    )
    return html.encode(), notice


def _milliseconds(recording: Recording) -> int:
    return 700 if isinstance(recording.world, Board) else 130


def replay(run: Any, extension: str, isometric: bool) -> tuple[bytes, str]:
    recording = recording_of(run)
    return (film if extension == ".gif" else page)(recording, isometric and isinstance(recording.world, Maze))
