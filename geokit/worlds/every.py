"""The worlds. A run is drawn on the first that it has."""

from geokit.draw.steps import StepPicture
from geokit.draw.theme import Theme
from geokit.draw.view import Box
from geokit.narrate.narration import Narration, Setting
from geokit.trace.facts import Trace
from geokit.worlds.board import BOARD
from geokit.worlds.graph import GRAPH
from geokit.worlds.maze import MAZE
from geokit.worlds.table import TABLE
from geokit.worlds.world import World

WORLDS = (MAZE, BOARD, GRAPH, TABLE, World(Narration, StepPicture))
FORMS = {name: form for world in WORLDS for name, form in world.forms.items()}


def narrate(trace: Trace, setting: Setting) -> Narration:
    return next(filter(None, (world.narration.of(trace, setting) for world in WORLDS)))


def picture_of(narration: Narration, box: Box, theme: Theme, isometric: bool = False) -> StepPicture:
    world = next(world for world in WORLDS if type(narration) is world.narration)
    return world.picture(narration, box, theme, isometric)
