"""A maze's ground: thin walls or solid tiles from above, and raised blocks in isometric view."""

from typing import Any

import numpy as np

from geokit.canvas.curved_grids import LatticeView, extent, lattice_view
from geokit.canvas.projected import Project, projected
from geokit.canvas.scene import Circles, Labels, Lines, Polygons, Rects, Shapes, closed
from geokit.canvas.theme import BLUE, DEPTH_RAMP, GREEN, MUD, SLAB, WATER, WHITE, Theme, ramp, rgb
from geokit.canvas.view import BLOCK_HEIGHT, SQUASH, Box, View, cell_array, shaded
from geokit.core.arguments import Cell
from geokit.core.arrays import stretches
from geokit.core.errors import GeokitError
from geokit.core.storage.sides import DOWN, RIGHT
from geokit.maze.grid import Maze

WET = 5  # ground that costs this much is drawn as water, and cheaper terrain as mud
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
    shape = (2 * maze.shape[0] + 1, 2 * maze.shape[1] + 1) if is_doubled else maze.shape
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
    floor, passages = maze._floor_array(), maze._passage_array()
    width = min(max(view.unit * 0.11, 0.5), max(4.5, view.unit * 0.06)) * theme.wall_scale
    shapes: list[Shapes] = []
    if isinstance(view, LatticeView):
        shapes += [Lines(lines, theme.ink, width=width) for lines in view.borders(_standing(maze))]
    elif maze.tiled:
        shapes += [shaded(view, ~floor, theme.rock), Lines(closed(_frame(view)), theme.rock, width=1.5)]
    else:
        segments = []
        for inside, gaps, order in (floor, passages & DOWN, 1), (floor.T, passages.T & RIGHT, -1):
            beside = np.pad(inside, ((1, 1), (0, 0)))
            standing = (beside[:-1] | beside[1:]) & (np.pad(gaps, ((1, 0), (0, 0))) == 0)
            segments.append(_segments(standing)[..., ::order] - 0.5)
        shapes.append(strokes(view.centres(np.concatenate(segments)), theme.ink, width))
    return shapes + (_cost_labels(maze, view, theme) if view.unit >= 22 else [])


def _frame(view: View) -> Any:
    """The outline of a whole grid of squares: one corner of each of its corner cells."""
    return view.corners(view.rim())[range(4), range(4)][None]


def _standing(maze: Maze) -> Any:
    """On a lattice, each standing wall once, as a cell and the place beyond it."""
    lattice, cells, pairs = maze._lattice, set(maze.cells), []
    assert lattice
    for cell in maze.cells:
        exits = maze.neighbors(cell)
        walled = [near for near in lattice.around(cell) if near not in exits]
        pairs += [(*cell, *near) for near in walled if near > cell or near not in cells]
    return np.reshape(pairs, (-1, 2, 2))


def _cost_labels(maze: Maze, view: View, theme: Theme) -> list[Shapes]:
    """Between a marker in the middle and the walls there is little room, so a long number is set smaller."""
    costs = maze.costs
    costly = np.argwhere((costs > 1) & maze._floor_array())
    texts = np.array([f"{cost:g}" for cost in costs[tuple(costly.T)]], str)
    places, lengths = view.corners(costly, 0.67)[:, 0], np.char.str_len(texts)
    sizes = {length: view.unit * min(0.28, 0.4 / length) for length in sorted(set(lengths.tolist()))}
    return [
        Labels(places[lengths == length], theme.ink, 0.9, texts[lengths == length].tolist(), size)
        for length, size in sizes.items()
    ]


def strokes(segments: Any, paint: str, width: float) -> Shapes:
    """Lines; or, when they are many, thin and upright or level, rectangles, which paint far faster."""
    if len(segments) < 600 or not (segments[:, 0] == segments[:, 1]).any(axis=1).all():
        return Lines(segments, paint, width=width)
    thick = max(round(width * 2), 1) / 2  # whole canvas pixels need no smoothing
    low, high = (
        np.round(end(segments[:, 0], segments[:, 1]) * 2 - thick) / 2 for end in (np.minimum, np.maximum)
    )
    return Rects(np.stack([low, high + thick], axis=1), paint)


def joins(view: View, links: Any, paint: str, width: float) -> Shapes:
    """Lines between pairs of cells. Steps that follow on in a straight line are drawn as one."""
    if (
        len(links) < 600
        or isinstance(view, LatticeView)
        or (abs(links[:, 0] - links[:, 1]).sum(axis=1) != 1).any()
    ):
        return strokes(view.centres(links), paint, width)
    first, is_across, merged = np.minimum(links[:, 0], links[:, 1]), links[:, 0, 0] == links[:, 1, 0], []
    for chosen, order in (is_across, 1), (~is_across, -1):
        flags = np.zeros(view.shape[::order], bool)
        flags[tuple(first[chosen].T[::order])] = True
        merged.append(_segments(flags)[..., ::order])
    return strokes(view.centres(np.concatenate(merged)), paint, width)


def _segments(flags: Any) -> Any:
    lines, starts, stops = stretches(flags)
    return np.stack([np.c_[lines, starts], np.c_[lines, stops]], axis=1)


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
        tops[self.costs[rows, cols] > 1] = rgb(MUD)
        tops[self.costs[rows, cols] >= WET] = rgb("#2f7fc0")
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
