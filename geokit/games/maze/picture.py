"""The maze game's picture, with a camera that follows the player on a large level."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from geokit.canvas.mazes import Blocks, view_of
from geokit.canvas.pictures import inset
from geokit.canvas.projected import Project
from geokit.canvas.scene import Circles, Layer, Lines, Point, Scene, Shot, Sprite, Still, label
from geokit.canvas.theme import INK, NIGHT, WHITE
from geokit.core.arguments import Cell
from geokit.games.maze.level import Level
from geokit.games.maze.rules import State
from geokit.games.maze.sprites import ALARM, BEACON, ENEMY_PAINTS, standing

BORDER = 14
PATCH = 200  # the ground of a large level is painted in squares of this side, as they come into sight


class LevelPicture:
    def __init__(
        self, level: Level, width: int, height: int, isometric: bool, project: Project | None = None
    ) -> None:
        self.size = width, height
        box = inset(self.size, BORDER)
        smallest = 16 if isometric else 20
        self.view = view_of(level.maze, box, isometric, smallest, as_tiles=True, project=project)
        self.follows = self.view.unit == smallest
        blocks = Blocks(level.maze, self.view)
        self.ground = lru_cache(64)(lambda *box: Still(blocks.within(box), box, is_backdrop=True))

    def camera(self, player: Cell) -> Point:
        return self.view.camera_on(player, *self.size, 50) if self.follows else (0, 0)

    def scene(
        self, state: State, hint: Sequence[Cell] = (), plans: bool = False, whole: bool = False
    ) -> Scene:
        """Only the page can put patches of ground together. For any other painter it must be `whole`."""
        state = state if state.lives else state.catch or state  # with the enemy where it ended the game
        camera = self.camera(state.player)
        ground = [self.ground(*camera, *self.size)] if whole else self._patches(camera, camera)
        return Scene(*self.size, NIGHT, [*ground, *self._things(state, state, hint, plans)], camera)

    def step(
        self, before: State, after: State, seconds: float, hint: Sequence[Cell] = (), plans: bool = False
    ) -> Shot:
        cameras = self.camera(before.player), self.camera(after.player)
        return Shot(seconds, [*self._patches(*cameras), *self._things(before, after, hint, plans)], cameras)

    def catch(self, moment: State, after: State) -> list[Shot]:
        """Hold the moment, so that the player sees who it was. Then show where they start again."""
        name = next(enemy.name for enemy in moment.enemies if enemy.cell == moment.player)
        held, back = self.step(moment, moment, 0.9), self.step(after, after, 0.35)
        (x, y), (home_x, home_y) = self.view.centres([moment.player, after.player])
        left, top = held.cameras[0]
        place = np.clip(x, left + 120, left + self.size[0] - 120), y - 56 if y - top > 80 else y + 44
        alarm = Sprite(ALARM, [(x, y - 8)], sizes=(0.3, 1), ease="out")
        words = label(*place, f"Caught by the {name[:16]}!", 18, WHITE, "#8c1c00")
        home = Sprite(ALARM, [(home_x, home_y - 8)], sizes=(1.6, 0.5), opacities=(0, 1))
        shots = [held._replace(shapes=[*held.shapes, alarm, words], is_firm=True)]
        if after.lives:
            shots.append(back._replace(shapes=[*back.shapes, home]))
        return shots

    def _beacons(self, before: State, after: State) -> list[Sprite]:
        """A mark at the edge for each of the nearest crystals that are out of sight."""
        crystals = self.view.centres(sorted(after.crystals))
        cameras = np.array([self.camera(before.player), self.camera(after.player)])
        # Each crystal's mark, for the camera before the step and the one after it.
        marks = np.clip(crystals[:, None], cameras + 14, cameras + self.size - 14)
        beyond = abs(crystals - marks[:, 1]).max(axis=1)
        return [Sprite(BEACON, marks[index]) for index in np.argsort(beyond) if beyond[index] > 14][:3]

    def _patches(self, *cameras: Point) -> list[Still]:
        if not self.follows:
            return [self.ground(0, 0, *self.size)]
        low, high = np.min(cameras, axis=0) // PATCH, (np.max(cameras, axis=0) + self.size) // PATCH
        corners = product(*(range(int(first), int(last) + 1) for first, last in zip(low, high, strict=True)))
        return [self.ground(x * PATCH, y * PATCH, PATCH + 1, PATCH + 1) for x, y in corners]  # 1: no seams

    def _plan(self, plan: Sequence[Cell], paint: str, lane: int) -> Iterator[Layer]:
        """An enemy's path, a little to one side, so that those of several can be told apart."""
        view = self.view
        route = view.centres(np.add(plan, lane * 0.17 / view.stride))
        if len(route) > 1:
            yield Lines(route[None], INK, width=view.unit * 0.2)
            yield Lines(route[None], paint, width=view.unit * 0.12)
        yield Circles(route[-1:], paint, radius=view.unit * 0.18)

    def _things(self, before: State, after: State, hint: Sequence[Cell], plans: bool) -> list[Layer]:
        view, camera = self.view, self.camera(after.player)

        def in_sight(cells: Collection[Cell]) -> Any:
            return view.inside(sorted(cells), (*camera, *self.size), 80)

        kinds = [enemy.name if enemy.name in ENEMY_PAINTS else "custom" for enemy in after.enemies]
        layers: list[Layer] = []
        if plans:
            for index, (kind, enemy) in enumerate(zip(kinds, after.enemies, strict=True)):
                layers += self._plan(enemy.plan, ENEMY_PAINTS[kind], lane=index % 3 - 1)
        dots = view.centres(in_sight(hint[1:]))
        layers += [Circles(dots, INK, radius=view.unit * 0.21), Circles(dots, WHITE, radius=view.unit * 0.15)]
        facing = -1 if after.heading @ view.axes[:, 0] < 0 else 1
        figures = [standing(view, "coin", cell) for cell in in_sight(before.coins)]
        figures += [standing(view, "crystal", cell) for cell in in_sight(before.crystals)]
        figures.append(standing(view, "player", before.player, after.player, facing=facing))
        for kind, was, now in zip(kinds, before.enemies, after.enemies, strict=True):
            figures.append(standing(view, kind, was.cell, now.cell, is_asleep=bool(after.frozen)))
        beacons = self._beacons(before, after) if self.follows and after.crystals else []
        figures.sort(key=lambda sprite: max(y for _, y in sprite.places))
        return [*layers, *beacons, *figures]
