"""Finding the maze that a person would see in a picture, with its start and its goal."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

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
    Region,
    Tones,
    commonest,
    main_colours,
    marks_of,
    runs,
    tones_of,
    within_frame,
    within_margin,
)
from geokit.files.picture.grid_fitting import Reading, is_crisp, read_lines, read_tiles
from geokit.maze.grid import Maze
from geokit.maze.heuristics import manhattan
from geokit.maze.search import flood_fill

MOST_DOORS = 4  # with more gaps than this, the edge is no outer wall


class Guess(NamedTuple):
    """One way to see a picture: this part of it, with one of its two colours for the walls."""

    region: Region
    colours: tuple[int, int]  # of the walls and the floor
    is_dark: bool
    reading: Reading
    doors: list[Cell] | None  # None if there is no outer wall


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
    inner = [guess for part in framed for guess in _guesses(codes, part) if guess.doors is not None]
    return ([guess for guess in inner if has_posts(guess.reading)] + guesses) or inner


def maze_seen(codes: Codes, guesses: list[Guess]) -> Maze:
    """The likeliest guess as a maze, if it agrees with the picture when drawn back over it."""
    best = _likeliest(guesses)
    if len(best.reading.doubts):
        raise _unreadable(best, best.reading.doubts[0])
    maze = _with_ends(best, codes)
    tones, _ = tones_of(codes[best.region], *best.colours)
    if misgiving := _misgiving(best, codes, tones, maze):
        if np.mean(tones == THIRD) > 0.005:  # a route has misled the reading
            raise _unreadable(best, np.argwhere(tones == THIRD)[0])
        warn(misgiving)
    return maze


def _unreadable(guess: Guess, place: Numbers) -> GeokitError:
    y, x = place + np.array([side.start for side in guess.region])
    rows, cols = guess.reading.floor.shape
    return GeokitError(
        f"This looks like a {rows}×{cols} maze, but near x={x:.0f}, y={y:.0f} it is neither wall nor floor. "
        "Rub out any route, writing or third colour, and finish any broken wall."
    )


def _misgiving(guess: Guess, codes: Codes, tones: Tones, maze: Maze) -> str:
    """What is odd about a maze that fits the pixels, if anything."""
    is_whole, is_even = tones.shape == codes.shape, (codes[0] == codes[-1, 0]).all()
    if guess.doors is None and (guess.reading.gaps or not is_whole or is_even or not is_crisp(tones)):
        return "No outer wall was found in this picture. A margin may have become floor, or walls been lost."
    if guess.doors == [] and _walls_across_rim(maze) <= (2 if is_whole else 0):
        return "The edge of this picture was read as a wall. If it is only a margin or a frame, crop it off."
    if _is_roomy(guess.reading):
        return "Many corridors in this picture seem two cells wide. A route drawn on it is read as a wall."
    if guess.reading.floor.size < 100_000 and maze.goal not in flood_fill(maze, maze.start):
        return f"As this picture was read, no way leads from {maze.start} to {maze.goal}. Compare the two."
    return ""


def _guesses(codes: Codes, region: Region) -> Iterator[Guess]:
    part = codes[region]
    if not (main := main_colours(part)):
        return
    is_cropped = part.shape != codes.shape
    for pair in main, main[::-1]:
        tones, marks = tones_of(part, *pair)
        reading = read_lines(tones, marks, is_cropped)
        # A few doubts are flaws in a thin-walled maze. Tiny tiles would fit those too, and hide them.
        if not reading or len(reading.doubts) > reading.floor.size // 6:
            reading = read_tiles(tones, marks, is_cropped)
            if reading and _is_tracing(reading, tones):
                continue
        if not reading or not reading.floor.any() or len(reading.doubts) > reading.floor.size / 2:
            continue
        doors, is_dark = _doors(reading), pair == main
        is_maze_like = min(reading.floor.shape) > 2 and reading.floor.mean() > 0.2
        if (is_dark and is_crisp(tones)) or (is_maze_like and (is_dark or doors is not None or reading.gaps)):
            yield Guess(region, pair, is_dark, reading, doors)


def _is_tracing(reading: Reading, tones: Tones) -> bool:
    """Any picture fits tiles of a few pixels, but then its corridors or its walls are many tiles wide."""
    pitch = min(axis.pitch for axis in reading.axes)
    is_small = max(reading.floor.shape) <= 40
    if pitch >= 7.5 or (is_crisp(tones) and pitch % 1 == 0 and (pitch >= 4 or is_small)):
        return False
    floors, walls = (np.r_[runs(tiles)[1], runs(tiles.T)[1]] for tiles in (reading.floor, ~reading.floor))
    return not all(len(lengths) and np.mean(lengths == 1) > 0.25 for lengths in (floors, walls))


def _doors(reading: Reading) -> list[Cell] | None:
    """A cell at each gap in the outer wall, in reading order."""
    rim = outer_wall(*reading.gaps or (reading.floor, reading.floor))
    doors = [cell for at, (cell, is_open) in enumerate(rim) if is_open and not rim[at - 1][1]]
    is_walled = len(doors) <= MOST_DOORS and sum(is_open for _, is_open in rim) <= max(2, len(rim) / 5)
    return sorted(doors) if is_walled else None


def _likeliest(guesses: list[Guess]) -> Guess:
    """Walls and floor make much the same pattern. But walls go round the outside, and floor is in one piece."""
    if not guesses:
        raise GeokitError(
            "No grid of walls was found. Use an upright picture of one maze, with square cells of one "
            f"size, and at most {MAX_MAZE_SIDE:,} of them a side."
        )
    if walled := [guess for guess in guesses if guess.doors is not None]:
        return walled[0] if len(walled) == 1 else min(walled, key=_unlikeliness)
    # With no outer wall, only a margin round thin walls is surely no part of the maze.
    thin = [guess for guess in guesses if 0 < (axis := guess.reading.axes[0]).width < axis.pitch / 2]
    return max(thin or guesses[::-1], key=lambda guess: guess.is_dark)


def _unlikeliness(guess: Guess) -> tuple[int, ...]:
    """What speaks against a guess that has an outer wall, with the weightiest reason first."""
    reading = guess.reading
    maze = maze_of(reading.floor, reading.gaps)
    in_pieces = len(flood_fill(maze, maze.start)) < 0.9 * len(maze.cells)
    is_regular = has_posts(reading) and not _is_roomy(reading)
    oddness = -_walls_across_rim(maze) if is_regular else not guess.is_dark
    return in_pieces, not is_regular, oddness, len(reading.doubts) > 0


def _walls_across_rim(maze: Maze) -> int:
    """Those just inside the outer wall, up to 3. A real outer wall, taken for floor, has only its two doors."""
    inner = maze.to_array()[1:-1, 1:-1] == 0
    return min(int(inner.sum() - inner[1:-1, 1:-1].sum()), 3) if min(inner.shape) > 3 else 3


def _is_roomy(reading: Reading) -> bool:
    """Do many corners between its cells have no wall? So it is when the grid is twice too fine."""
    if not reading.gaps:
        return False
    beside, above = reading.gaps
    bare = beside[:-1, 1:-1] & beside[1:, 1:-1] & above[1:-1, :-1] & above[1:-1, 1:]
    return bare.size > 20 and bool(bare.mean() > 0.2)


def has_posts(reading: Reading) -> bool:
    """Is it a maze of cells and walls, though these may be drawn as tiles?"""
    floor = reading.floor
    if reading.gaps:  # a solid row of cells along an edge is more likely a window's title bar
        return all(len(rows) > 1 and rows[0].any() and rows[-1].any() for rows in (floor, floor.T))
    return min(floor.shape) > 3 and bool(floor[1::2, 1::2].all() and floor[::2, ::2].mean() < 0.1)


def _with_ends(guess: Guess, codes: Codes) -> Maze:
    """From the green mark to the red one. Doors stand in for those that are missing."""
    maze, doors = maze_of(guess.reading.floor, guess.reading.gaps), guess.doors or []
    start, goal = _marked_cell(guess, codes, GREEN, "green"), _marked_cell(guess, codes, RED, "red")
    if len(doors) > 2 and not (start and goal):
        warn(f"The outer wall has gaps at {doors}. Set maze.start and maze.goal to the two that you mean.")
    if len(doors) == 2 and not start and not goal:
        start, goal = doors
    elif len(doors) in (1, 2) and (mark := start or goal):
        farthest = max(doors, key=partial(manhattan, mark))
        if farthest != mark:
            start, goal = start or farthest, goal or farthest
    maze.goals = [goal] if goal else []
    if start:
        maze.start = start
    return maze


def _marked_cell(guess: Guess, codes: Codes, hue: Flags, name: str) -> Cell | None:
    """The cell that the mark is in, or just outside."""
    area = np.prod([max(axis.pitch - axis.width, 1) for axis in guess.reading.axes])
    # A JPEG dulls a small mark, and fringes walls with colour. So the paler a mark is, the larger it must be.
    vivid, pale = (marks_of(hue, *guess.colours, least) for least in (85, 45))
    is_vivid = vivid[codes].sum() > 0.004 * area
    ys, xs = np.nonzero((vivid if is_vivid else pale)[codes])
    places = np.transpose(
        [
            (pixels + 0.5 - side.start - axis.lines[0]) / axis.pitch
            for pixels, side, axis in zip((ys, xs), guess.region, guess.reading.axes, strict=True)
        ]
    )
    shape = np.array(guess.reading.floor.shape)
    near = ((places > -2) & (places < shape + 2)).all(axis=1)
    if near.sum() <= (0.004 if is_vivid else 0.1) * area:
        return None
    places = places[near].clip(0, shape - 0.01)
    middle = np.median(places, axis=0)
    strays = abs(places - middle).max(axis=1)
    cell = int(middle[0]), int(middle[1])
    if np.quantile(strays, 0.98) > 1 or not guess.reading.floor[cell]:
        x, y = xs[near][strays.argmax()], ys[near][strays.argmax()]
        raise GeokitError(
            f"The {name} near x={x}, y={y} is not one mark in one cell. "
            "Keep a green mark for the start and a red one for the goal, and rub out any route."
        )
    return cell
