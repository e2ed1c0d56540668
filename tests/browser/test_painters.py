"""The canvas, the SVG and the GIF of one scene are held against one another, pixel by pixel."""

import heapq
import pickle
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

import geokit as gk
from geokit.canvas.inline import small_svg
from geokit.canvas.matplotlib_painter import image_of
from geokit.canvas.scene import Circles, Labels, Lines, Polygons, Rects, Scene, Sprite, Still
from geokit.canvas.svg import svg_of
from geokit.canvas.theme import BLUE, DARK, GREEN, LIGHT, ORANGE, RED, WHITE, rgb
from geokit.player.film import film
from geokit.player.frames import Frame, RaceFrames, RunFrames

SHOWS_SCENES = """import pickle
from geokit.canvas.panel import Panel
from geokit.canvas.window import Window
class Slides(Panel):
    scenes, index = pickle.load(open("scenes.pickle", "rb")), 0
    def on_key(self, key):
        self.index += 1
    def render(self, now):
        self.say(f"Scene {self.index}")
        return self.scenes[self.index], False
slides = Slides(420, 396, "Scenes", ["n"])
slides.lay_out(slides.stage.canvas)
Window(slides, "Scenes")"""
PAINT_SVG = """async (svg) => {
  const image = Object.assign(new Image(), { src: "data:image/svg+xml," + encodeURIComponent(svg) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}"""


def every_shape():
    """A row for each kind: in one colour and in three, each opaque and translucent. Neighbours overlap."""
    centres, layers = np.array([[30.0, 30], [50, 36], [70, 30]]), []
    corners = np.array([[-16, -14], [16, -14], [0, 16]])
    triangles = centres[:, None] + np.array([corners, corners[::-1], corners])  # wound both ways
    for column, paint in enumerate([BLUE, np.array([rgb(RED), rgb(GREEN), rgb(ORANGE)])] * 2):
        alpha = 1 if column < 2 else 0.5
        kinds = [
            Rects(centres[:, None] + [[-15, -12], [15, 12]], paint, alpha),
            Polygons(triangles, paint, alpha),
            Circles(centres, paint, alpha, 15),
            Lines(triangles, paint, alpha, 9),
            Labels(centres * (1.2, 1), paint, alpha, ["7", "<&", "é"], 16, "#000000" if column else None),
        ]
        layers += [Sprite(Still([kind]), [(100 * column, 60 * row)]) for row, kind in enumerate(kinds)]
    return Scene(420, 310, WHITE, layers)


def shortest(graph, source):
    cost, heap = {source: 0}, [(0, source)]
    while heap:
        so_far, node = heapq.heappop(heap)
        for near, weight in graph[node].items():
            if so_far + weight < cost.get(near, 99):
                cost[near] = so_far + weight
                heapq.heappush(heap, (cost[near], near))


def paths(table):
    for row in range(1, 4):
        for col in range(1, 5):
            table[row][col] = table[row - 1][col] + table[row][col - 1]


def one_pass(items):
    for i in range(len(items) - 1):
        if items[i] > items[i + 1]:
            items[i], items[i + 1] = items[i + 1], items[i]


class Link:
    def __init__(self, value, rest):
        self.value, self.rest = value, rest


def chain(length):
    head = None
    for value in range(length):
        head = Link(value, head)


def late_scene(frames):
    return frames.at(frames.stops[len(frames.stops) * 3 // 4]).scene


def scenes():
    maze, roads = (
        gk.generate(5, 6, seed=3, loops=0.3, terrain=0.4),
        {"s": {"t": 9, "y": 5}, "t": {}, "y": {"t": 3}},
    )
    runs = {
        "linked objects": (gk.watch(chain, 4), LIGHT),
        "maze": (gk.watch("astar", maze), LIGHT),
        "isometric maze": (gk.watch("bfs", maze), DARK, True),
        "hexagons": (gk.watch("bfs", gk.generate(4, 4, seed=1, grid="hex")), DARK),
        "board": (gk.watch("cascade", gk.Board.from_text("ABCD/AAAB/BCDC"), seed=1), LIGHT),
        "graph": (gk.watch(shortest, roads, "s"), LIGHT),
        "table": (gk.watch(paths, [[1] * 5 for _ in range(4)]), LIGHT),
        "bars": (gk.watch(one_pass, [5, 2, 8, 1, 9, 3]), DARK),
    }
    found = {name: late_scene(RunFrames(run._narration, *manner)) for name, (run, *manner) in runs.items()}
    race = late_scene(RaceFrames(gk.race("bfs", "dfs", maze)._lanes, LIGHT))
    return {"every shape": every_shape(), **found, "race": race}


def halved(data_url):
    return Image.open(BytesIO(b64decode(data_url.partition(",")[2]))).convert("RGB").reduce(2)


def gif_of(scene):
    frame = Frame(scene, "", (), "", [])
    still = SimpleNamespace(stops=[0], opens_at=0, pace=1, theme=LIGHT, at=lambda step: frame)
    return Image.open(BytesIO(film(still)[0])).convert("RGB").crop((0, 0, scene.width, scene.height))


def differing(one, other):
    """Where either has a colour that the other has nowhere within a pixel, which allows for smoothed edges."""
    found = np.zeros(one.size[::-1], bool)
    for image, against in (one, other), (other, one):
        least, most = (
            np.asarray(against.filter(kind(3)), int)
            for kind in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
        )
        pixels = np.asarray(image, int)
        slack = 10 + (most - least) // 2
        found |= ((pixels < least - slack) | (pixels > most + slack)).any(axis=2)
    return found


def text_boxes(scene):
    for batch in scene.flattened():
        if isinstance(batch, Labels):
            for (x, y), text in zip(batch.points, batch.texts, strict=True):
                across, down = batch.size * (0.4 * len(text) + 0.3), batch.size * 0.8
                yield np.s_[
                    max(int(y - down), 0) : int(y + down) + 1, max(int(x - across), 0) : int(x + across) + 1
                ]


def disagreements(scene, one, other):
    """Fonts differ, so where there is text, only its average colour must agree."""
    wrong = differing(one, other)
    for box in text_boxes(scene):
        gap = np.asarray(one, int)[box].mean(axis=(0, 1)) - np.asarray(other, int)[box].mean(axis=(0, 1))
        wrong[box] = abs(gap).max() > 16
    return wrong


def patches(wrong):
    """A GIF has 256 colours, too few for every smoothed edge. So in one, only 2×2 blocks count."""
    return (wrong[1:, 1:] & wrong[1:, :-1] & wrong[:-1, 1:] & wrong[:-1, :-1]).sum()


@pytest.mark.slow
def test_every_painter_shows_the_same_picture(nb):
    every, wrong = scenes(), {}
    (nb.server.folder / "scenes.pickle").write_bytes(pickle.dumps(list(every.values())))
    panel = nb.show(SHOWS_SCENES)
    for index, (name, scene) in enumerate(every.items()):
        if index:
            panel.keys("n")
        expect(panel.sentence).to_have_text(f"Scene {index}")
        canvas = halved(panel.picture())
        svg, inline = (halved(nb.page.evaluate(PAINT_SVG, paint(scene))) for paint in (svg_of, small_svg))
        for painter, image in {"SVG": svg, "inline SVG": inline, "PNG": image_of(scene, 2).reduce(2)}.items():
            wrong[name, painter] = disagreements(scene, canvas, image).sum()
        wrong[name, "GIF"] = patches(disagreements(scene, canvas, gif_of(scene)))
        wrong[name, "text"] = int(differing(canvas, svg).sum())  # these two have the same font
    assert {key: count for key, count in wrong.items() if count} == {}


def test_the_comparison_sees_a_small_fault():
    dot = Circles(np.array([[20.0, 20]]), BLUE, radius=4)
    right = Scene(40, 40, WHITE, [dot])
    for fault in {"paint": GREEN}, {"alpha": 0.8}, {"radius": 8}, {"points": dot.points + 4}:
        faulty = replace(right, shapes=[replace(dot, **fault)])
        assert patches(disagreements(right, gif_of(right), gif_of(faulty)))
