"""Mazes drawn as other programs draw them, by code that shares nothing with the reader."""

from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageDraw


def tiles_of(maze, doors=()):
    """True for floor. A door is a cell on the rim, opened to the nearest side."""
    tiles = maze.to_array() > 0
    rows, cols = maze.shape
    for row, col in doors:
        step = (-1, 0) if row == 0 else (1, 0) if row == rows - 1 else (0, 1 if col == cols - 1 else -1)
        tiles[2 * row + 1 + step[0], 2 * col + 1 + step[1]] = True
    return tiles


def blocks(tiles, wall=2, cell=14, ink="black", paper="white", margin=0, marks=()):
    """Bands of two widths in turn. Each mark is a tile and a colour."""
    ys, xs = (np.r_[0, np.cumsum(np.resize([wall, cell], count))] + margin for count in tiles.shape)
    image = Image.new("RGB", (int(xs[-1]) + margin, int(ys[-1]) + margin), paper)
    pen = ImageDraw.Draw(image)
    for row, col in np.argwhere(~tiles):
        pen.rectangle((xs[col], ys[row], xs[col + 1] - 1, ys[row + 1] - 1), ink)
    for (row, col), colour in marks:
        gap = cell // 5
        box = xs[col] + gap, ys[row] + gap, xs[col + 1] - 1 - gap, ys[row + 1] - 1 - gap
        (pen.ellipse if gap else pen.rectangle)(box, colour)
    return image


def scaled(image, factor, how=Image.Resampling.LANCZOS):
    return image.resize((round(image.width * factor), round(image.height * factor)), how)


def plotted(tiles, style, axes=True, dpi=100):
    """By matplotlib: as "lines", or as an image with this colour map."""
    figure = Figure()
    plot = figure.subplots()
    if style == "lines":
        for row, col in np.argwhere(~tiles):
            if row % 2 != col % 2:
                plot.plot([col - col % 2, col + col % 2], [row - row % 2, row + row % 2], "k")
        plot.invert_yaxis()
    else:
        plot.imshow(tiles, cmap=style)
    plot.set_title("My maze")
    plot.axis("on" if axes else "off")
    figure.savefig(buffer := BytesIO(), dpi=dpi)
    return Image.open(buffer)


def saved(image, form="PNG", **options):
    image.convert("RGB").save(buffer := BytesIO(), form, **options)
    return buffer.getvalue()
