"""The card that ends a game or a level, and the film of a win."""

from collections.abc import Sequence

from geokit.canvas.scene import Layer, Point, Polygons, Shot, Sprite, Still, label, rect
from geokit.canvas.theme import WHITE
from geokit.canvas.tiles import ring, rounded, rounded_box
from geokit.games.stars import MOST_STARS

STAR = rounded(ring([34, 17] * 5), 4, 3)[None]
GOLD_STAR, EMPTY_STAR = (
    Still([Polygons(STAR, paint)], (-36, -36, 72, 72)) for paint in ("#ffd23f", "#485580")
)
PIECES = 30  # of confetti


class Card:
    """A message in the middle of the picture. With `stars`, it is for a win."""

    def __init__(self, size: Point, camera: Point, title: str, *details: str, stars: int = 0) -> None:
        (width, height), (left, top) = size, camera
        x, y = left + width / 2, top + height / 2
        self.size, self.camera, self.middle = size, camera, (x, y)
        lines = [line for line in details if line]
        half = min(width / 2 - 10, 165)
        title_y = y + 6 - 22 * len(lines)
        outline = rounded_box(x - half, title_y - (104 if stars else 40), x + half, y + 52, 18)
        self.layers: list[Layer] = [
            rect(left, top, left + width, top + height, "#0b1020", 0.6),
            Polygons(outline[None], "#252f55"),
            label(x, title_y, title, min(32, half / 4.8), WHITE),
        ]
        for number, line in enumerate(lines):
            font = min(15, 3.1 * half / len(line))
            self.layers.append(label(x, title_y + 38 + 22 * number, line, font, "#c9d4ee"))
        poses = [(x + 72 * (place - 1), title_y - 58, 1, 1) for place in range(MOST_STARS if stars else 0)]
        self.layers += [Sprite(EMPTY_STAR, pose) for pose in poses]
        self.stars = [Sprite(GOLD_STAR, pose) for pose in poses[:stars]]

    def over(self, picture: Sequence[Layer]) -> list[Layer]:
        return [*picture, *self.layers, *self.stars]

    def celebration(self, picture: Sequence[Layer], confetti: Sequence[Still]) -> list[Shot]:
        """The stars land one by one, and then the confetti bursts from behind the card, and falls."""
        cameras, film = (self.camera, self.camera), []
        for count, star in enumerate(self.stars):
            landing = Sprite(star.still, (*star.start[:2], 2.2, 0), star.start, "out")
            film.append(Shot(0.2, [*picture, *self.layers, *self.stars[:count], landing], cameras))
        burst, fall = [], []
        spread = ring([0.46, 0.38, 0.5] * (PIECES // 3)) * self.size
        for number, (x, y) in enumerate((spread + self.middle).tolist()):
            piece = confetti[number % len(confetti)]
            burst.append(Sprite(piece, (*self.middle, 0.2, 1), (x, y, 1, 1), "out"))
            fall.append(Sprite(piece, (x, y, 1, 1), (x, y + 90, 0.6, 0), "in"))
        veil, *card = self.over([])
        film.append(Shot(0.45, [*picture, veil, *burst, *card], cameras))
        film.append(Shot(0.7, [*picture, veil, *fall, *card], cameras))
        return film
