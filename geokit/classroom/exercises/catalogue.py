"""Every exercise, by name. The built-in ones are in the order of the lessons."""

from typing import Any

from geokit.classroom.checker.model import Challenge, Exercise
from geokit.classroom.exercises import boards, carving, estimating, graphs, grids, searching, tables, touring

IN_LESSON_ORDER: list[Any] = [
    *grids.NEIGHBOURS,
    *boards.EXERCISES,
    *grids.PROJECTION,
    *carving.EXERCISES,
    *searching.EXERCISES,
    *touring.EXERCISES,
    *tables.EXERCISES,
    *graphs.EXERCISES,
    *estimating.EXERCISES,
]
BUILT_IN: dict[str, Exercise | Challenge] = {each.name: each for each in IN_LESSON_ORDER}
EXERCISES = dict(BUILT_IN)  # `exercise` adds a teacher's own
