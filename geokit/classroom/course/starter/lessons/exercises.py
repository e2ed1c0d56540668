"""This course's own exercises. A lesson imports this, and `geokit mark --exercises` reads it."""

import geokit as gk


def junctions(maze, least=3):
    return [cell for cell in maze.cells if len(maze.neighbors(cell)) >= least]


gk.exercise(
    "junctions",
    solution=junctions,
    cases=[(gk.generate(size, size, "prim", seed=size),) for size in range(2, 8)],
    hints=["How many ways lead out of a corridor?"],
    mistakes={"A corridor has two ways out, and is no junction.": lambda maze: junctions(maze, 2)},
    tidy=sorted,
)
