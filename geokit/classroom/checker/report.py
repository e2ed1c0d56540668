"""A verdict as HTML: the sentence, the line, expected beside actual, and hints that open one at a time."""

import re
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from html import escape
from itertools import starmap
from typing import Any

from geokit.canvas.scene import Scene
from geokit.canvas.svg import svg_of
from geokit.canvas.theme import GREEN, ORANGE, RED, SKY
from geokit.classroom.checker.evidence import pictures_of
from geokit.classroom.checker.paintings import PAINTING, painting_data
from geokit.classroom.checker.verdict import Verdict, in_words
from geokit.core.api.boards import as_board
from geokit.core.errors import GeokitError
from geokit.match3.board import Board
from geokit.maze.grid import Maze

# A move, a cell, or a word or number.
TOKENS = re.compile(r"(\(\(\d+, \d+\), \(\d+, \d+\)\)|\(-?\d+, -?\d+\)|(?!set\()-?\b\w+(?:\.\d+)?)")
TILES = re.compile("([A-H.])")
CODE = "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap;overflow-wrap:anywhere"
MARK = f"color:inherit;background:{ORANGE}55;border-bottom:2px solid {RED};padding:0"
MOST_PRINTED_LINES = 12


def show_verdict(verdict: Verdict) -> Any:
    """The verdict's mime bundle. If the counterexample can be watched, it is displayed above the player."""
    bundle: dict[str, Any] = {"text/html": verdict_html(verdict)}
    if verdict._painting is not None:
        bundle[PAINTING] = painting_data(verdict)
    case = verdict.counterexample
    if not case or not isinstance(case[0], Maze | Board) or verdict.run is None:
        return bundle

    from IPython.display import display

    from geokit.canvas.window import Window
    from geokit.player.widget import Player

    display(bundle, raw=True)  # an output of its own, so that it outlives the kernel
    return Window(Player(verdict.run), repr(verdict))._repr_mimebundle_()


def verdict_html(verdict: Verdict) -> str:
    """Its styles are inline, as it must also show where there are no widgets."""
    paint, sign = _look_of(verdict)
    parts = [f"<b>{sign} {escape(verdict.name)}</b> &nbsp;{escape(verdict.message)}"]
    parts += starmap(_row, verdict._facts().items())
    if verdict.counterexample is not None:
        parts.append(_evidence(verdict))
    if lines := verdict.printed.splitlines():
        if len(lines) > MOST_PRINTED_LINES:
            lines[MOST_PRINTED_LINES:] = ["..."]
        parts.append(_row("It printed", "\n".join(lines)))
    for number, hint in enumerate(() if verdict.passed else verdict._hints, 1):
        summary = f'<summary style="cursor:pointer;display:list-item">Hint {number}</summary>'
        parts.append(f"<details>{summary}{escape(str(hint))}")
    html = "".join(parts)
    html += "</details>" * html.count("<details>")  # each hint lies within the one before it
    style = (
        f"border-left:5px solid {paint};padding:6px 12px;margin-bottom:6px;max-width:800px;line-height:1.5"
    )
    return f'<div class="gk-verdict" style="{style}">{html}</div>'


def _look_of(verdict: Verdict) -> tuple[str, str]:
    if verdict.passed:
        return GREEN, "✓"
    if verdict.mistake == "too_many_states":  # nothing is wrong with it, but it can earn more
        return ORANGE, "◐"
    return (RED, "✗") if verdict.attempted else (SKY, "○")


def _row(label: str, text: str) -> str:
    return (
        f'<div style="margin:6px 0;display:flex;gap:8px;align-items:baseline"><b style="flex:none">{label}</b>'
        f'<span style="{CODE}">{escape(text)}</span></div>'
    )


def _evidence(verdict: Verdict) -> str:
    sides, tokens = verdict._answers(), TOKENS
    if isinstance(verdict.expected, Board):
        with suppress(GeokitError):
            sides, tokens = {title: as_board(value) for title, value in sides.items()}, TILES
    scenes, note = pictures_of(verdict.counterexample or (), list(sides.values()))
    texts, columns = [in_words(value) for value in sides.values()], []
    shared = _picture(scenes.pop(), "The input") if len(scenes) == 1 < len(sides) else ""
    for index, title in enumerate(sides):
        picture = _picture(scenes[index], title) if scenes else ""
        words = f'<div style="{CODE}">{_marked(texts[index], texts[-1 - index], tokens)}</div>'
        columns.append(f'<div style="max-width:370px"><b>{title}</b>{picture}{words}</div>')
    row = f'<div style="display:flex;flex-wrap:wrap;gap:8px 28px;margin:6px 0">{"".join(columns)}</div>'
    return f"{shared}{row}<div>{note}</div>"


def _picture(scene: Scene, title: str) -> str:
    """As an image, since an untrusted notebook drops inline SVG."""
    source = f"data:image/svg+xml;base64,{b64encode(svg_of(scene).encode()).decode()}"
    return f'<img alt="{title}, drawn" width="{scene.width}" style="display:block;max-width:100%" src="{source}">'


def _marked(text: str, other: str, tokens: re.Pattern[str]) -> str:
    """The text, with the items marked that the other lacks; or, if both hold the same, those out of place."""
    pieces, theirs = tokens.split(text), tokens.split(other)[1::2]
    spare = Counter(theirs)
    is_reordered = tokens is TILES or spare == Counter(pieces[1::2])
    html = [escape(piece) for piece in pieces]
    for index, opposite in zip(range(1, len(pieces), 2), [*theirs, *pieces], strict=False):
        spare[pieces[index]] -= 1
        if pieces[index] != opposite if is_reordered else spare[pieces[index]] < 0:
            html[index] = f'<mark style="{MARK}">{html[index]}</mark>'
    return "".join(html)
