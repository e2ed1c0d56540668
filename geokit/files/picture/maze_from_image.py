"""Finding the maze that a person would see in a picture, with its start and its goal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from geokit.core.arguments import Cell
from geokit.core.errors import GeokitError, warn
from geokit.core.limits import MAX_MAZE_SIDE
from geokit.core.storage.sides import Flags
from geokit.files.marks import maze_of, outer_wall
from geokit.files.picture.colours import (
    GREEN,
    RED,
    THIRD,
    Codes,
    Numbers,
    Palette,
    Region,
    Tones,
    commonest,
    main_colours,
    runs,
    within_frame,
    within_margin,
)
from geokit.files.picture.grid_fitting import Reading, is_crisp, read_lines, read_tiles
from geokit.maze.grid import Maze
from geokit.maze.heuristics import manhattan
from geokit.maze.search import flood_fill

MOST_DOORS = 4  # with more gaps than this, the edge is no outer wall


@dataclass
class Guess(Reading):
    """One way to see a picture: this part of it, with one of its two colours for the walls."""

    region: Region
    palette: Palette
    is_dark: bool

    def __post_init__(self) -> None:
        self.corner = np.array([side.start for side in self.region])
        rim = outer_wall(*self.gaps or (self.floor, self.floor))
        doors = [cell for at, (cell, is_open) in enumerate(rim) if is_open and not rim[at - 1][1]]
        self.is_walled = len(doors) <= MOST_DOORS and sum(is_open for _, is_open in rim) <= max(
            2, len(rim) / 5
        )
        self.doors = sorted(doors) if self.is_walled else []  # a cell at each gap in the outer wall

    @cached_property
    def maze(self) -> Maze:
        return maze_of(self.floor, self.gaps)

    def has_posts(self) -> bool:
        """Is it a maze of cells and walls, though these may be drawn as tiles?"""
        floor = self.floor
        if self.gaps:  # a solid row of cells along an edge is more likely a window's title bar
            return all(len(rows) > 1 and rows[0].any() and rows[-1].any() for rows in (floor, floor.T))
        return min(floor.shape) > 3 and bool(floor[1::2, 1::2].all() and floor[::2, ::2].mean() < 0.1)

    def is_roomy(self) -> bool:
        """Do many corners between its cells have no wall? So it is when the grid is twice too fine."""
        if not self.gaps:
            return False
        beside, above = self.gaps
        bare = beside[:-1, 1:-1] & beside[1:, 1:-1] & above[1:-1, :-1] & above[1:-1, 1:]
        return bare.size > 20 and bool(bare.mean() > 0.2)

    def walls_across_rim(self) -> int:
        """Those just inside the outer wall, up to 3. A real outer wall, taken for floor, has only its two doors."""
        inner = self.maze.to_array()[1:-1, 1:-1] == 0
        return min(int(inner.sum() - inner[1:-1, 1:-1].sum()), 3) if min(inner.shape) > 3 else 3

    def unlikeliness(self) -> tuple[int, ...]:
        """What speaks against a guess that has an outer wall, with the weightiest reason first."""
        in_pieces = len(flood_fill(self.maze, self.maze.start)) < 0.9 * self.floor.sum()
        is_regular = self.has_posts() and not self.is_roomy()
        oddness = -self.walls_across_rim() if is_regular else not self.is_dark
        return in_pieces, not is_regular, oddness, len(self.doubts) > 0

    def refusal(self, places: Numbers) -> GeokitError:
        """It names the first of these places."""
        y, x = places[0] + self.corner
        rows, cols = self.floor.shape
        return GeokitError(
            f"This looks like a {rows}×{cols} maze, but near x={x:.0f}, y={y:.0f} it is neither wall nor floor. "
            "Rub out any route, writing or third colour, and finish any broken wall."
        )


def guesses_at(codes: Codes) -> list[Guess]:
    """Each way in which a grid fits: over all of the picture, or within its margin or a frame, on dark or on light."""
    whole = slice(0, codes.shape[0]), slice(0, codes.shape[1])
    drawing = within_margin(codes, whole)
    guesses = [guess for region in (drawing, whole) if region for guess in _guesses(codes, region)]
    framed: list[Region] = []
    for outer in filter(None, (drawing, whole)):
        for paper in commonest(codes[outer], 2):
            part = within_frame(codes, outer, paper)
            if part and part not in (drawing, *framed) and codes[part].size > codes[outer].size / 25:
                framed.append(part)
    inner = [guess for part in framed for guess in _guesses(codes, part) if guess.is_walled]
    return [*filter(Guess.has_posts, inner), *guesses] or inner


def maze_seen(codes: Codes, guesses: list[Guess]) -> Maze:
    """The likeliest guess as a maze, if it agrees with the picture when drawn back over it."""
    best = _likeliest(guesses)
    if len(best.doubts):
        raise best.refusal(best.doubts)
    _set_ends(best, codes)
    tones = best.palette.tones[codes[best.region]]
    if misgiving := _misgiving(best, codes, tones):
        if np.mean(tones == THIRD) > 0.005:  # a route has misled the reading
            raise best.refusal(np.argwhere(tones == THIRD))
        warn(misgiving)
    return best.maze


def _misgiving(guess: Guess, codes: Codes, tones: Tones) -> str:
    """What is odd about a maze that fits the pixels, if anything."""
    maze, is_whole, is_even = guess.maze, tones.shape == codes.shape, (codes[0] == codes[-1, 0]).all()
    if not guess.is_walled and (guess.gaps or not is_whole or is_even or not is_crisp(tones)):
        return "No outer wall was found in this picture. A margin may have become floor, or walls been lost."
    if guess.is_walled and not guess.doors and guess.walls_across_rim() <= (2 if is_whole else 0):
        return "The edge of this picture was read as a wall. If it is only a margin or a frame, crop it off."
    if guess.is_roomy():
        return "Many corridors in this picture seem two cells wide. A route drawn on it is read as a wall."
    if guess.floor.size < 100_000 and maze.goal not in flood_fill(maze, maze.start):
        return f"As this picture was read, no way leads from {maze.start} to {maze.goal}. Compare the two."
    return ""


def _guesses(codes: Codes, region: Region) -> Iterator[Guess]:
    part = codes[region]
    if not (main := main_colours(part)):
        return
    is_cropped = part.shape != codes.shape
    for pair in main, main[::-1]:
        palette, is_dark = Palette(*pair), pair == main
        tones = palette.tones[part]
        reading = read_lines(tones, is_cropped)
        # A few doubts are flaws in a thin-walled maze. Tiny tiles would fit those too, and hide them.
        if not reading or len(reading.doubts) > reading.floor.size // 6:
            reading = read_tiles(tones, is_cropped)
            if reading and _is_tracing(reading, tones):
                continue
        if not reading or not reading.floor.any() or len(reading.doubts) > reading.floor.size / 2:
            continue
        guess = Guess(**vars(reading), region=region, palette=palette, is_dark=is_dark)
        is_maze_like = min(guess.floor.shape) > 2 and guess.floor.mean() > 0.2
        if (is_dark and is_crisp(tones)) or (is_maze_like and (is_dark or guess.is_walled or guess.gaps)):
            yield guess


def _is_tracing(reading: Reading, tones: Tones) -> bool:
    """Any picture fits tiles of a few pixels, but then its corridors or its walls are many tiles wide."""
    pitch = min(axis.pitch for axis in reading.axes)
    is_small = max(reading.floor.shape) <= 40
    if pitch >= 7.5 or (is_crisp(tones) and pitch % 1 == 0 and (pitch >= 4 or is_small)):
        return False
    for tiles in reading.floor, ~reading.floor:
        starts, stops = np.hstack([runs(tiles), runs(tiles.T)])
        if np.sum(stops - starts == 1) <= len(starts) / 4:
            return True
    return False


def _likeliest(guesses: list[Guess]) -> Guess:
    """Walls and floor make much the same pattern. But walls go round the outside, and floor is in one piece."""
    if not guesses:
        raise GeokitError(
            "No grid of walls was found. Use an upright picture of one maze, with square cells of one "
            f"size, and at most {MAX_MAZE_SIDE:,} of them a side."
        )
    if walled := [guess for guess in guesses if guess.is_walled]:
        return walled[0] if len(walled) == 1 else min(walled, key=Guess.unlikeliness)
    # With no outer wall, only a margin round thin walls is surely no part of the maze.
    thin = [guess for guess in guesses if 0 < (axis := guess.axes[0]).width < axis.pitch / 2]
    return max(thin or guesses[::-1], key=lambda guess: guess.is_dark)


def _set_ends(guess: Guess, codes: Codes) -> None:
    """From the green mark to the red one. Doors stand in for those that are missing."""
    maze, doors = guess.maze, guess.doors
    start, goal = _marked_cell(guess, codes, GREEN, "green"), _marked_cell(guess, codes, RED, "red")
    if len(doors) > 2 and not (start and goal):
        warn(f"The outer wall has gaps at {doors}. Set maze.start and maze.goal to the two that you mean.")
    if len(doors) == 2 and not start and not goal:
        start, goal = doors
    elif len(doors) in (1, 2) and (mark := start or goal):
        farthest = max(doors, key=partial(manhattan, mark))
        if farthest != mark:
            start, goal = start or farthest, goal or farthest
    if start:
        maze.start = start
    if goal:
        maze.goal = goal


def _marked_cell(guess: Guess, codes: Codes, hue: Flags, name: str) -> Cell | None:
    """The cell that the mark is in, or just outside."""
    firsts, pitches, widths = np.transpose([(axis.lines[0], axis.pitch, axis.width) for axis in guess.axes])
    area, shape = (pitches - widths).clip(1).prod(), np.array(guess.floor.shape)
    # A JPEG dulls a small mark, and fringes walls with colour. So the paler a mark is, the larger it must be.
    for vividness, least_share in (85, 0.004), (45, 0.1):
        pixels = np.argwhere(guess.palette.marks(hue, vividness)[codes])
        if len(pixels) > least_share * area:
            break
    places = (pixels + 0.5 - guess.corner - firsts) / pitches
    near = ((places > -2) & (places < shape + 2)).all(axis=1)
    if near.sum() <= least_share * area:
        return None
    places = places[near].clip(0, shape - 0.01)
    middle = np.median(places, axis=0)
    strays = abs(places - middle).max(axis=1)
    cell = int(middle[0]), int(middle[1])
    if np.quantile(strays, 0.98) > 1 or not guess.floor[cell]:
        y, x = pixels[near][strays.argmax()]
        raise GeokitError(
            f"The {name} near x={x}, y={y} is not one mark in one cell. "
            "Keep a green mark for the start and a red one for the goal, and rub out any route."
        )
    return cell
