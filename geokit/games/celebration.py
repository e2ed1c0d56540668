"""The card that ends a game or a level, and the film of a win."""

from collections.abc import Sequence
from itertools import cycle

from geokit.canvas.scene import Layer, Point, Polygons, Shot, Sprite, Still, label, rect
from geokit.canvas.theme import WHITE
from geokit.canvas.tiles import ring, rounded, rounded_box
from geokit.games.stars import Rating

STAR = rounded(ring([34, 17] * 5), 4, 3)[None]
GOLD_STAR, EMPTY_STAR = (
    Still([Polygons(STAR, paint)], (-36, -36, 72, 72)) for paint in ("#ffd23f", "#485580")
)
CONFETTI = ring([0.46, 0.38, 0.5] * 10)  # where each piece flies to, as a share of the picture's size


class Card:
    """A message in the middle of the picture, and the same as a sentence. With a rating, it is for a win."""

    def __init__(
        self, size: Point, camera: Point, title: str, *details: str, rating: Rating | None = None
    ) -> None:
        (width, height), (left, top) = size, camera
        x, y = left + width / 2, top + height / 2
        self.size, self.cameras, self.middle = size, (camera, camera), (x, y)
        self.sentence = " ".join(filter(None, [title, *details, rating and str(rating)]))
        lines = [*filter(None, [*details, rating and rating.advice])]
        half, title_y = min(width / 2 - 10, 165), y + 6 - 22 * len(lines)
        outline = rounded_box(x - half, title_y - (104 if rating else 40), x + half, y + 52, 18)
        self.veil = rect(left, top, left + width, top + height, "#0b1020", 0.6)
        self.face: list[Layer] = [
            Polygons(outline[None], "#252f55"),
            label(x, title_y, title, half / 5.2, WHITE),
        ]
        for number, line in enumerate(lines):
            font = min(15, 3.1 * half / len(line))
            self.face.append(label(x, title_y + 38 + 22 * number, line, font, "#c9d4ee"))
        self.stars = []
        if rating:
            poses = [(x + across, title_y - 58, 1, 1) for across in (-72, 0, 72)]
            self.face += [Sprite(EMPTY_STAR, pose) for pose in poses]
            self.stars = [Sprite(GOLD_STAR, pose) for pose in poses[: rating.stars]]

    def over(self, picture: Sequence[Layer], confetti: Sequence[Layer] = ()) -> list[Layer]:
        return [*picture, self.veil, *confetti, *self.face, *self.stars]

    def celebration(self, picture: Sequence[Layer], pieces: Sequence[Still]) -> list[Shot]:
        """The stars land one by one. Then confetti of these pieces bursts from behind the card, and falls."""
        film, shown = [], [*picture, self.veil, *self.face]
        for star in self.stars:
            landing = Sprite(GOLD_STAR, (*star.start[:2], 2.2, 0), star.start, "out")
            film.append(Shot(0.2, [*shown, landing], self.cameras))
            shown.append(star)
        burst, fall = [], []
        for piece, (x, y) in zip(cycle(pieces), (CONFETTI * self.size + self.middle).tolist(), strict=False):
            burst.append(Sprite(piece, (*self.middle, 0.2, 1), (x, y, 1, 1), "out"))
            fall.append(Sprite(piece, (x, y, 1, 1), (x, y + 90, 0.6, 0), "in"))
        film.append(Shot(0.45, self.over(picture, burst), self.cameras))
        film.append(Shot(0.9, self.over(picture, fall), self.cameras))
        return film
