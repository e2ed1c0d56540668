"""The worlds. A run is drawn on the first that it has."""

from geokit.canvas.theme import Theme
from geokit.canvas.view import Box
from geokit.player.board.world import BOARD
from geokit.player.graph.world import GRAPH
from geokit.player.job import World
from geokit.player.maze.world import MAZE
from geokit.player.narration import Narration, Setting
from geokit.player.recorder.facts import Trace
from geokit.player.step_picture import StepPicture
from geokit.player.table.world import TABLE

WORLDS = (MAZE, BOARD, GRAPH, TABLE, World(Narration, StepPicture))
FORMS = {name: form for world in WORLDS for name, form in world.forms.items()}


def narrate(trace: Trace, setting: Setting) -> Narration:
    return next(filter(None, (world.narration.of(trace, setting) for world in WORLDS)))


def picture_of(narration: Narration, box: Box, theme: Theme, isometric: bool = False) -> StepPicture:
    world = next(world for world in WORLDS if type(narration) is world.narration)
    return world.picture(narration, box, theme, isometric)
