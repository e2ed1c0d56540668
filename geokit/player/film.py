"""A run or a race as a file: a GIF, or a page. Both are painted from the same scenes as the canvas."""

from io import BytesIO
from textwrap import shorten, wrap

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from geokit.canvas.matplotlib_painter import image_of
from geokit.canvas.theme import Theme
from geokit.core.progress import progress
from geokit.player.frames import Frame, RaceFrames, RunFrames
from geokit.player.page import page, thinned

MOST_GIF_FRAMES = 150
CAPTION, LEGEND, KEY = 48, 230, 38  # the caption's height, the legend's width, and the height of one key


def film(frames: RunFrames | RaceFrames) -> tuple[bytes, str]:
    steps, notice = thinned(frames.stops, MOST_GIF_FRAMES, frames.opens_at)
    images = [_image(frames.at(step), frames.theme) for step in progress(steps, "Frames")]
    buffer, durations = BytesIO(), [round(1000 / frames.pace)] * (len(images) - 1) + [2000]
    images[0].save(buffer, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    return buffer.getvalue(), notice


def _image(frame: Frame, theme: Theme) -> Image.Image:
    """The picture, with its legend on the right and its sentence below."""
    width, height = frame.scene.width, frame.scene.height
    image = Image.new("RGB", (width + LEGEND, height + CAPTION), theme.paper)
    image.paste(image_of(frame.scene, 2).reduce(2))  # as the canvas does, which keeps thin lines true
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(findfont(FontProperties()), 14)
    spacing = min(KEY, (height - 10) / max(len(frame.keys), 1))
    for row, key in enumerate(frame.keys):
        left, top = width + 10, 10 + row * spacing
        pen.rounded_rectangle((left, top + 1, left + 14, top + 15), 3, key.paint, theme.rock)
        pen.text((left + 22, top), key.name, theme.ink, font)
        if spacing == KEY:
            detail = shorten(" ".join([key.words, *key.chips]), 32, placeholder=" …")
            pen.text((left + 22, top + 18), detail, theme.ink, font.font_variant(size=11))
    caption = "\n".join(wrap(frame.sentence, image.width // 8, max_lines=2, placeholder=" …"))
    pen.text((10, height + 6), caption, theme.ink, font)
    # Pillow's usual method favours large areas, and would change the colour of a lone marker.
    return image.quantize(256, Image.Quantize.FASTOCTREE)


def replay(frames: RunFrames | RaceFrames, extension: str) -> tuple[bytes, str]:
    """The file's bytes, and a notice of what it leaves out."""
    if extension != ".html":
        return film(frames)
    text, notice = page(frames)
    return text.encode(), notice
