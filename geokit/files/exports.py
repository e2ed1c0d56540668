"""Pictures, films and pages. They are painted from the same scenes as the canvas, and are not read back."""

import textwrap
from dataclasses import replace
from io import BytesIO

from geokit.base.errors import GeokitError
from geokit.base.progress import progress
from geokit.draw.mpl import figure_of, image_of, png_of
from geokit.draw.scene import Scene, label, rect
from geokit.draw.svg import svg_of
from geokit.draw.theme import INK, WHITE
from geokit.files.settings import theme_now
from geokit.watching.frames import RaceFrames, RunFrames
from geokit.watching.page import page, thinned
from geokit.watching.race import Race, lanes_of
from geokit.watching.run import Run, narration_of

CAPTION, MOST_GIF_FRAMES = 48, 150


def picture(scene: Scene, extension: str) -> bytes:
    if extension == ".svg":
        return svg_of(scene).encode()
    if extension == ".png":
        return png_of(scene, scale=2)
    buffer = BytesIO()
    figure_of(scene).savefig(buffer, format="pdf", metadata={"CreationDate": None})
    return buffer.getvalue()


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
