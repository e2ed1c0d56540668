"""The card that ends a game or a level, and the film of a win."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from geokit.canvas.scene import Layer, Polygons, Scene, Shot, Sprite, Still, label, rect
from geokit.canvas.theme import WHITE
from geokit.canvas.tiles import ring, rounded, rounded_box
from geokit.games.stars import Rating

READING_SECONDS = 1.1
STAR = rounded(ring([34, 17] * 5), 4, 3)[None]
GOLD_STAR, EMPTY_STAR = (
    Still([Polygons(STAR, paint)], (-36, -36, 72, 72)) for paint in ("#ffd23f", "#485580")
)
CONFETTI = ring([0.46, 0.38, 0.5] * 10)  # where each piece flies to, as a share of the picture's size


class Card:
    """A message over the middle of a scene, and the same as a sentence. With a rating, it is for a win."""

    def __init__(self, scene: Scene, title: str, *details: str, rating: Rating | None = None) -> None:
        (left, top), width, height = scene.camera, scene.width, scene.height
        self.middle = x, y = left + width / 2, top + height / 2
        self.sentence = " ".join(filter(None, [title, *details, rating and str(rating)]))
        lines = [*filter(None, [*details, rating and rating.advice])]
        half, title_y = min(width / 2 - 10, 165), y + 6 - 22 * len(lines)
        outline = rounded_box(x - half, title_y - (104 if rating else 40), x + half, y + 52, 18)
        self.veiled = [*scene.shapes, rect(left, top, left + width, top + height, "#0b1020", 0.6)]
        self.face: list[Layer] = [
            Polygons(outline[None], "#252f55"),
            label(x, title_y, title, half / 5.2, WHITE),
        ]
        for number, line in enumerate(lines):
            font = min(15, 3.1 * half / len(line))
            self.face.append(label(x, title_y + 38 + 22 * number, line, font, "#c9d4ee"))
        self.stars = []
        if rating:
            places = [(x + across, title_y - 58) for across in (-72, 0, 72)]
            self.face += [Sprite(EMPTY_STAR, [place]) for place in places]
            self.stars = [Sprite(GOLD_STAR, [place]) for place in places[: rating.stars]]
        self.cameras = scene.camera, scene.camera
        self.shot = self._shot(READING_SECONDS, self.stars)
        self.scene = replace(scene, shapes=self.shot.shapes)

    def celebration(self, pieces: Sequence[Still]) -> list[Shot]:
        """The stars land one by one. Then confetti of these pieces bursts from behind the card, and falls."""
        film, burst, fall = [], [], []
        for count, star in enumerate(self.stars):
            landing = star._replace(sizes=(2.2, 1), opacities=(0, 1), ease="out")
            film.append(self._shot(0.2, [*self.stars[:count], landing]))
        places = CONFETTI * (self.scene.width, self.scene.height) + self.middle
        for piece, (x, y) in zip(cycle(pieces), places, strict=False):
            burst.append(Sprite(piece, [self.middle, (x, y)], sizes=(0.2, 1), ease="out"))
            fall.append(Sprite(piece, [(x, y), (x, y + 90)], (1, 0.6), (1, 0), "in"))
        return [*film, self._shot(0.45, self.stars, burst), self._shot(0.9, self.stars, fall)]

    def _shot(self, seconds: float, stars: list[Sprite], confetti: Sequence[Sprite] = ()) -> Shot:
        return Shot(seconds, [*self.veiled, *confetti, *self.face, *stars], self.cameras)
