"""The maze game's picture, with a camera that follows the player on a large level."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from geokit.base.inputs import Cell
from geokit.draw.mazes import Blocks, view_of
from geokit.draw.projected import Project
from geokit.draw.scene import Circles, Lines, Scene, Shapes, Still, banner
from geokit.draw.sprites import ENEMY_PAINTS, compass, standing
from geokit.draw.theme import INK, NIGHT, WHITE
from geokit.games.level import Level
from geokit.games.maze import State

BORDER = 14
MARGIN = 160  # the ground is drawn this far past the edges, and again once the camera has used that up


class LevelPicture:
    def __init__(
        self, level: Level, width: int, height: int, isometric: bool, project: Project | None = None
    ) -> None:
        self.level, self.width, self.height = level, width, height
        box = (BORDER, BORDER, width - 2 * BORDER, height - 2 * BORDER)
        smallest = 16 if isometric else 20
        self.view = view_of(level.maze, box, isometric, smallest, as_tiles=True, project=project)
        self.follows = self.view.unit == smallest
        self.blocks = Blocks(level.maze, self.view)
        self.camera = 0.0, 0.0
        self.ground: Still | None = None
        self.lying: object = None  # the coins and crystals that are painted on the ground

    def scene(
        self,
        state: State,
        places: Any = None,
        hint: Sequence[Cell] = (),
        plans: bool = False,
        title: tuple[str, str] | None = None,
    ) -> Scene:
        """`places` has the player and then each enemy, part of the way between cells."""
        view = self.view
        if places is None:
            places = np.array([state.player, *(enemy.cell for enemy in state.enemies)], float)
        if self.follows:
            self.camera = view.camera_on(places[0], self.width, self.height, 50)
        left, top = self.camera
        lying = state.coins, state.crystals
        strayed = self.ground and abs(np.subtract(self.camera, self.ground.corner) - MARGIN).max() > MARGIN
        if not self.ground or strayed or lying != self.lying:
            box = left - MARGIN, top - MARGIN, self.width + 2 * MARGIN, self.height + 2 * MARGIN
            items = standing(view, zip(("coin", "crystal"), map(self._in_sight, lying), strict=True))
            self.ground = Still([*self.blocks.within(box), *items], box[:2], is_backdrop=True)
            self.lying = lying

        shapes: list[Shapes | Still] = [self.ground]
        kinds = [enemy.name if enemy.name in ENEMY_PAINTS else "custom" for enemy in state.enemies]
        for index, (kind, enemy) in enumerate(zip(kinds, state.enemies, strict=True) if plans else ()):
            route = view.centres(np.add(enemy.plan, (index % 3 - 1) * 0.17 / view.stride))
            shapes += [
                Lines(route[None], paint, width=view.unit * size)
                for paint, size in ((INK, 0.2), (ENEMY_PAINTS[kind], 0.12))
                if len(route) > 1
            ]
            shapes.append(Circles(route[-1:], ENEMY_PAINTS[kind], radius=view.unit * 0.18))
        if hint:
            dots = view.centres(self._in_sight(hint[1:]))
            shapes += [
                Circles(dots, INK, radius=view.unit * 0.21),
                Circles(dots, WHITE, radius=view.unit * 0.15),
            ]
        movers = sorted(
            zip(["player", *kinds], places, strict=True), key=lambda mover: view.centres(mover[1])[1]
        )
        facing = -1 if (np.array(state.heading) @ view.axes)[0] < 0 else 1
        shapes += standing(view, movers, bool(state.frozen), facing)
        shapes += compass(view.axes, view.isometric, left + 58, top + self.height - 48)
        if title:
            shapes += banner(self.width, self.height, *title, self.camera)
        return Scene(self.width, self.height, NIGHT, shapes, self.camera)

    def _in_sight(self, cells: Collection[Cell]) -> Any:
        array, screen = np.reshape(sorted(cells), (-1, 2)), (*self.camera, self.width, self.height)
        return array[self.view.in_box(array, screen, MARGIN + 60)]
