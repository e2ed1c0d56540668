"""Pictures of known mazes in random styles: how many load rightly, are refused, or are misread?"""

import warnings
from collections import Counter
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import geokit as gk
from geokit.files.formats import decode
from tests.files.pictures import blocks, saved, scaled, tiles_of

SEEDS = range(1000, 1200)  # mend the reader on other seeds, so that these stay a fair test
KINDS = "plain", "stretched", "titled", "screenshot", "scan", "route"
GENERATORS = "backtracker", "prim", "kruskal", "wilson", "division", "binary_tree"
BANDS = (1, 9), (1, 20), (2, 14), (3, 27), (4, 12), (5, 5), (8, 8), (12, 12), (8, 16), (10, 6)
COLOURS = ["black white"] * 3 + ["white black", "#888 white", "navy #ffe", "#0cf #112", "darkred #ddd"]


def drawn(kind, maze, tiles, rng):
    (wall, cell), (ink, paper) = rng.choice(BANDS), rng.choice(COLOURS).split()
    margin = rng.choice([0, 0, 3, 10, 40])
    image = blocks(tiles, wall, cell, ink, paper, margin)
    if kind == "stretched":
        image = image.resize((int(image.width * rng.uniform(1.05, 1.6)), image.height))
    elif kind == "titled":
        image = ImageOps.expand(image, (5, 40, 5, 5), paper)
        ImageDraw.Draw(image).text((10, 10), "Find the way", ink)
    elif kind == "screenshot":
        image = ImageOps.expand(image, 8, paper)
        image = ImageOps.expand(image, (1, 28, 1, 1), rng.choice(["#eee", "#333", "#37c"]))
        ImageDraw.Draw(image).text((10, 10), "pygame window", "#777")
    elif kind == "scan":
        pixels = image.filter(ImageFilter.GaussianBlur(0.5)) * np.linspace(0.85, 1, image.width)[:, None]
        pixels += np.random.default_rng(maze.seed).normal(0, 6, pixels.shape)
        image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    elif kind == "route":
        points = np.fliplr(gk.solve(maze).path) * (wall + cell) + margin + wall + cell / 2
        colour = rng.choice(["red", "magenta", "blue", "orange", "lime", "gray"])
        ImageDraw.Draw(image).line(points.ravel().tolist(), colour, rng.choice([1, 2, cell // 3, cell]))
    image = scaled(image, rng.choice([1, 1, rng.uniform(0.6, 1), rng.uniform(1, 2.5)]))
    return rng.choice([saved(image), saved(image, "JPEG", quality=rng.choice([60, 85]))])


def outcome(kind, seed):
    rng = Random(f"{kind} {seed}")
    rows, cols = rng.randint(4, 18), rng.randint(4, 18)
    maze = gk.generate(rows, cols, rng.choice(GENERATORS), seed, loops=rng.choice([0, 0, 0.1]))
    doors = rng.choice([(), ((0, rng.randrange(cols)), (rows - 1, rng.randrange(cols)))])
    tiles = tiles_of(maze, doors)
    data = drawn(kind, maze, tiles, rng)
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            seen = decode("a.png", data)
        except gk.GeokitError:
            return "refused"
    ends = tuple(
        (min(row // 2, rows - 1), col // 2) if seen.tiled else (row, col)
        for row, col in (seen.start, seen.goal)
    )
    if np.array_equal(seen.to_array() > 0, tiles if seen.tiled else tiles_of(maze)) and doors in ((), ends):
        return "right"
    return "misread with a warning" if said else "misread in silence"


def main():
    for kind in KINDS:
        counts = Counter(outcome(kind, seed) for seed in SEEDS)
        print(f"  {kind}: " + ", ".join(f"{count} {name}" for name, count in counts.most_common()))
