"""A verdict as HTML: the sentence, expected beside actual, and hints that open one at a time."""

from contextlib import suppress
from html import escape
from typing import Any

import numpy as np

from geokit.checks.verdict import NOTHING, Verdict, hints_of, in_words
from geokit.draw import mazes, tiles
from geokit.draw.pictures import board_shapes, inset, size_for
from geokit.draw.scene import Lines, Scene
from geokit.draw.svg import svg_of
from geokit.draw.theme import GREEN, LIGHT, NIGHT, ORANGE, RED
from geokit.draw.view import View
from geokit.match3.board import Board, as_board
from geokit.maze.grid import Maze


def verdict_html(verdict: Verdict) -> str:
    """Its styles are inline, as it must also show where there are no widgets."""
    paint, sign = (GREEN, "✓") if verdict.passed else (RED, "✗") if verdict.attempted else (ORANGE, "○")
    parts = [f"<b>{sign} {escape(verdict.name)}</b> &nbsp;{escape(verdict.message)}"]
    if case := verdict.counterexample:
        parts.append(
            f'<div style="margin:6px 0">Input: <code>{escape(", ".join(map(in_words, case)))}</code></div>'
        )
        sides = _side("Expected", case, verdict.expected, GREEN) + _side(
            "Yours", case, verdict.actual, ORANGE
        )
        parts.append(f'<div style="display:flex;flex-wrap:wrap;gap:8px 28px">{sides}</div>')
    hints = ""
    for number, hint in reversed(list(enumerate(() if verdict.passed else hints_of(verdict), 1))):
        hints = f'<details><summary style="cursor:pointer;display:list-item">Hint {number}</summary>' + (
            f"{escape(hint)}{hints}</details>"
        )
    style = (
        f"border-left:5px solid {paint};padding:6px 12px;margin-bottom:6px;max-width:800px;line-height:1.5"
    )
    return f'<div class="gk-verdict" style="{style}">{"".join(parts)}{hints}</div>'


def _side(title: str, case: tuple[Any, ...], value: Any, paint: str) -> str:
    if value is NOTHING:
        return ""
    scene = _scene(case, value, paint)
    picture = f"<div>{svg_of(scene)}</div>" if scene else ""
    text = escape(in_words(value))
    return f'<div style="max-width:370px"><b>{title}</b>{picture}<div><code>{text}</code></div></div>'


def _scene(case: tuple[Any, ...], value: Any, paint: str) -> Scene | None:
    world, ends = case[0], [part for part in case[1:] if isinstance(part, tuple)]
    is_collection = isinstance(value, set | list)
    with suppress(ValueError, TypeError):
        if isinstance(world, list) and is_collection:  # one line of tiles, and positions in it
            world, value = Board([world]), {(0, place) for place in value}
        elif isinstance(world, tuple) and is_collection:  # a cell, a grid's shape, and cells
            ends, value = [case[0]], set(value)
            world = Maze.from_array(np.ones(case[1]))
        elif isinstance(world, Board) and np.shape(value) == world.shape:
            value = as_board(value)
    world = value if isinstance(value, Maze | Board) else world
    if not isinstance(world, Board | Maze):
        return None
    size = size_for(world, cell=40, most=(340, 220))
    view = View.fitted(world.shape, inset(size))
    cells, moves = np.empty((0, 2)), False
    with suppress(ValueError, TypeError):
        found = np.array(list(value), int)
        if found.shape[-1] == 2 and (found >= 0).all() and (found < world.shape).all():
            cells, moves = found.reshape(-1, 2), found.ndim == 3 or isinstance(value, tuple)
    if isinstance(world, Board):
        marks = tiles.move_marks(view, cells) if moves and len(cells) % 2 == 0 else []
        return Scene(*size, NIGHT, board_shapes(world, view, () if moves else cells) + marks)
    shapes = mazes.ground(world, view, LIGHT, show_uncarved=not ends)
    if len(cells) > 1 and (abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all():
        shapes.append(Lines(view.centres(cells)[None], paint, width=view.unit * 0.22))
    shapes += [view.faces(cells, paint, 0.45, size=0.6), *mazes.walls(world, view, LIGHT)]
    goals = ends[1:] or next((part for part in case[1:] if isinstance(part, list)), [])
    return Scene(*size, LIGHT.paper, shapes + mazes.ends(view, ends[0] if ends else None, goals, LIGHT))
