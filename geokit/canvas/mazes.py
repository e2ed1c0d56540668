"""A maze's ground: thin walls or solid tiles from above, and raised blocks in isometric view."""

from collections import defaultdict
from typing import Any

import numpy as np

from geokit.canvas.curved_grids import LatticeView, extent, lattice_view
from geokit.canvas.projected import Project, projected
from geokit.canvas.scene import Circles, Floats, Labels, Lines, Polygons, Rects, Shapes, closed
from geokit.canvas.theme import BLUE, DEPTH_RAMP, GREEN, MUD, SLAB, WATER, WHITE, Theme, ramp, rgb
from geokit.canvas.view import BLOCK_HEIGHT, SQUASH, Box, View, cell_array, shaded
from geokit.core.arguments import Cell
from geokit.core.arrays import cells_where, stretches
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, RIGHT, Flags
from geokit.core.storage.stored_maze import tile_of
from geokit.maze.grid import Maze

WET = 5  # ground that costs this much is drawn as water, and cheaper terrain as mud
MANY = 600  # lines, from which it is worth finding a quicker way to paint them
MOST_BLOCKS = 500_000  # as in a 500×500 maze: they are a pixel or two wide, and take 700 MB to paint


def extent_of(maze: Maze, isometric: bool) -> tuple[float, float]:
    """A picture's width and height, in cells."""
    lattice, (rows, cols) = maze._lattice, maze.shape
    if lattice:
        return extent(lattice)
    return (0.6 * (rows + cols), 0.6 * ((rows + cols) * SQUASH + 1.6)) if isometric else (cols, rows)


def view_of(
    maze: Maze,
    box: Box,
    isometric: bool,
    least: float = 0,
    as_tiles: bool = False,
    project: Project | None = None,
    fills: bool = False,
) -> View:
    """The view of a maze's cells. Blocks have no thin walls, so there each wall takes a tile."""
    if lattice := maze._lattice:
        return lattice_view(lattice, maze.shape, box)
    is_doubled = not maze.tiled and (isometric or as_tiles)
    shape = tile_of(maze.shape) if is_doubled else maze.shape
    own = projected(project, shape, box, least) if project and isometric else None
    view = own or View.fitted(shape, box, isometric, least, fills)
    return view.of_cells() if is_doubled else view


def ground(maze: Maze, view: View, theme: Theme, show_uncarved: bool = False) -> list[Shapes]:
    """What lies under any overlay, from above."""
    costs, floor = maze.costs, maze._floor_array()
    shapes: list[Shapes] = []
    if show_uncarved and not maze.tiled:
        uncarved = floor & (maze._passage_array() == 0)
        uncarved[0, 0] &= not maze.neighbors((0, 0))  # the centre of rings has more sides than bits
        shapes.append(shaded(view, uncarved, theme.uncarved))
    if (maze.tiled or maze.grid != "square") and view.unit >= 12:  # or cells could not be told apart
        shapes.append(Lines(closed(view.corners(np.argwhere(floor))), theme.uncarved, width=0.75))
    if costs.max() > 1:
        shapes.append(shaded(view, (costs > 1) & (costs < WET), MUD, 0.5))
        shapes.append(shaded(view, costs >= WET, WATER, 0.5))
    return shapes


def walls(maze: Maze, view: View, theme: Theme) -> list[Shapes]:
    """What lies over any shading, from above. Costly cells show their cost in a corner."""
    width = min(max(view.unit * 0.11, 0.5), max(4.5, view.unit * 0.06)) * theme.wall_scale
    shapes: list[Shapes]
    if isinstance(view, LatticeView):
        shapes = [Lines(lines, theme.ink, width=width) for lines in _lattice_walls(maze, view)]
    elif maze.tiled:
        rock = shaded(view, ~maze._floor_array(), theme.rock)
        shapes = [rock, Lines(closed(_frame(view)), theme.rock, width=1.5)]
    else:
        # With a row above and a column to the left, every wall is below some cell, or to the right of one.
        floor, passages = np.pad(maze._floor_array(), 1), np.pad(maze._passage_array(), 1)
        level = (floor[:-1] | floor[1:]) & (passages[:-1] & DOWN == 0)
        upright = (floor[:, :-1] | floor[:, 1:]) & (passages[:, :-1] & RIGHT == 0)
        shapes = [strokes(view.centres(_straight_lines(level[:, 1:], upright[1:]) - 0.5), theme.ink, width)]
    return shapes + (_cost_labels(maze, view, theme) if view.unit >= 22 else [])


def _frame(view: View) -> Any:
    """The outline of a whole grid of squares: one corner of each of its corner cells."""
    return view.corners(view.rim())[range(4), range(4)][None]


def _lattice_walls(maze: Maze, view: LatticeView) -> list[Floats]:
    """Each standing wall once, in batches of (n, joints, 2). A wall between two cells is the later one's."""
    cells, borders, standing = set(maze.cells), view.borders, []
    for cell in maze.cells:
        # On rings, a cell may have several places outside it. Those walls are theirs, so one will do.
        exits, around = maze.neighbors(cell), maze._around(cell)[-len(borders) :]
        standing.append([near not in exits and (near < cell or near not in cells) for near in around])
    outlines = closed(view.corners(maze.cells))
    return [outlines[chosen, border] for chosen, border in zip(np.transpose(standing), borders, strict=True)]


def _cost_labels(maze: Maze, view: View, theme: Theme) -> list[Shapes]:
    """Between a marker in the middle and the walls there is little room, so a long number is set smaller."""
    costs, by_size = maze.costs, defaultdict[float, dict[Cell, str]](dict)
    for cell in cells_where((costs > 1) & maze._floor_array()):
        text = f"{costs[cell]:g}"
        by_size[view.unit * min(0.28, 0.4 / len(text))][cell] = text
    return [
        Labels(view.corners(list(texts), 0.67)[:, 0], theme.ink, 0.9, list(texts.values()), size)
        for size, texts in by_size.items()
    ]


def strokes(segments: Any, paint: str, width: float) -> Shapes:
    """Lines; or, when they are many, thin and upright or level, rectangles, which paint far faster."""
    if len(segments) < MANY or not (segments[:, 0] == segments[:, 1]).any(axis=1).all():
        return Lines(segments, paint, width=width)
    thick = max(round(width * 2), 1) / 2  # whole canvas pixels need no smoothing
    corners = np.round(np.sort(segments, axis=1) * 2 - thick) / 2
    corners[:, 1] += thick
    return Rects(corners, paint)


def joins(view: View, links: Any, paint: str, width: float) -> Shapes:
    """Lines between pairs of cells. Steps that follow on in a straight line are drawn as one."""
    steps = abs(links[:, 0] - links[:, 1])
    if len(links) >= MANY and not isinstance(view, LatticeView) and (steps.sum(axis=1) == 1).all():
        flags = np.zeros((2, *view.shape), bool)  # is there a step across from each cell, and a step down?
        flags[steps[:, 0], *np.minimum(links[:, 0], links[:, 1]).T] = True
        links = _straight_lines(*flags)
    return strokes(view.centres(links), paint, width)


def _straight_lines(across: Flags, down: Flags) -> Floats:
    """The ends of the lines that are made by a step across, or down, from each place that is True."""
    return np.concatenate([stretches(across), stretches(down.T)[..., ::-1]])


class Blocks:
    """A maze as coloured blocks, ready to draw any part of."""

    def __init__(
        self, maze: Maze, view: View, deepest: int | None = None, hide_uncarved: bool = False
    ) -> None:
        tiles = maze if maze.tiled else maze.to_tiles()
        self.floor, self.costs = tiles._floor_array(), tiles.costs
        if hide_uncarved and not maze.tiled:
            self.floor[1::2, 1::2] &= maze._passage_array() != 0
        self.view = view.of_tiles()
        depths = tiles._depths
        self.depths = np.indices(tiles.shape).sum(axis=0)[::-1, ::-1] if depths is None else depths
        self.deepest = deepest or max(int(self.depths.max()), 1)

    def within(self, box: Box) -> list[Shapes]:
        view, cells = self.view, self.view.cells_near(self.floor, box)
        if len(cells) > MOST_BLOCKS:
            raise GeokitError(
                f"This maze is {len(cells):,} blocks, and an isometric picture can show {MOST_BLOCKS:,}. "
                "Use the top view."
            )
        rows, cols = cells.T
        tops = ramp(DEPTH_RAMP, self.depths[rows, cols] / self.deepest)
        costs = self.costs[rows, cols]
        tops[costs > 1], tops[costs >= WET] = rgb(MUD), rgb("#2f7fc0")
        is_usual = type(view) is View  # in a student's projection, any side may show, and no slab would fit
        slab = _frame(view) if is_usual else np.empty((0, 4, 2))
        if not view.isometric:
            return [Polygons(slab, SLAB), view.faces(cells, tops, size=0.94 if view.unit > 6 else 1)]

        # All blocks are one height, so no side can hide a top: sides first, then tops, is a true depth order.
        drop = np.array([0, view.unit * BLOCK_HEIGHT])
        corners, beyond = view.corners(cells), np.pad(self.floor & is_usual, ((0, 1), (0, 1)))
        shapes: list[Shapes] = [Polygons(slab + drop * 1.7, "#131a2b"), Polygons(slab + drop, SLAB)]
        for edge, bare, shade in (
            ([3, 2], ~beyond[rows + 1, cols], (0.42, 0.5, 0.66)),
            ([2, 1], ~beyond[rows, cols + 1], (0.58, 0.66, 0.9)),
        ):
            rim = corners[bare][:, edge]
            sides = np.concatenate([rim, rim[:, ::-1] + drop], axis=1)
            shapes.append(Polygons(sides, (tops[bare] * shade).astype(np.uint8)))
        if view.unit > 6:
            shapes.append(view.faces(cells, (tops * (0.72, 0.78, 0.92)).astype(np.uint8), size=1.02))
        return [*shapes, view.faces(cells, tops, size=0.96 if view.unit > 6 else 1.05)]


def ends(view: View, start: Cell | None, goals: list[Cell], theme: Theme) -> list[Shapes]:
    """The start and the goals, lettered."""
    shapes: list[Shapes] = []
    for cells, letter, paint in ([start] if start else [], "S", BLUE), (goals, "G", GREEN):
        radius = max(view.unit * 0.31, 7 if len(cells) <= 4 else 1)
        centres = view.centres(cell_array(cells))
        shapes += [Circles(centres, theme.paper, radius=radius + 1), Circles(centres, paint, radius=radius)]
        if radius >= 6:
            shapes.append(Labels(centres, WHITE, texts=[letter] * len(cells), size=radius * 1.25))
    return shapes
