"""A run or a race as a file: a GIF, or a page. Both are painted from the same scenes as the canvas."""

import textwrap
from dataclasses import replace
from io import BytesIO

from geokit.canvas.matplotlib_painter import image_of
from geokit.canvas.scene import label, rect
from geokit.canvas.theme import INK, WHITE, theme_now
from geokit.core.errors import GeokitError
from geokit.core.progress import progress
from geokit.player.frames import RaceFrames, RunFrames
from geokit.player.page import page, thinned
from geokit.player.race import Race, lanes_of
from geokit.player.run import Run, narration_of

CAPTION, MOST_GIF_FRAMES = 48, 150


def film(frames: RunFrames | RaceFrames) -> tuple[bytes, str]:
    steps, notice = thinned(frames.stops, MOST_GIF_FRAMES, frames.opens_at)
    images = []
    for step in progress(steps, "Frames"):
        scene, _, _, sentence = frames.at(step)
        width, height = scene.width, scene.height
        lines = textwrap.wrap(sentence, width // 8, max_lines=2)
        caption = [label(width / 2, height + 15 + 19 * row, line, 14, INK) for row, line in enumerate(lines)]
        shapes = [*scene.shapes, rect(0, height, width, height + CAPTION, WHITE), *caption]
        images.append(image_of(replace(scene, height=height + CAPTION, shapes=shapes)).quantize(96))
    buffer, durations = BytesIO(), [round(1000 / frames.pace)] * (len(images) - 1) + [2000]
    images[0].save(buffer, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    return buffer.getvalue(), notice


def replay(thing: Run | Race, extension: str, isometric: bool) -> tuple[bytes, str]:
    theme = theme_now()
    frames = (
        RaceFrames(lanes_of(thing), theme)
        if isinstance(thing, Race)
        else RunFrames(narration_of(thing), theme, isometric)
    )
    if extension == ".html":
        text, notice = page(frames)
        return text.encode(), notice
    if isinstance(thing, Run) and not thing.drawn_on:
        raise GeokitError("This run has no picture to film. Save it as .html.")
    return film(frames)
