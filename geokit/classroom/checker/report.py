"""A verdict as HTML: the sentence, the line, expected beside actual, and hints that open one at a time."""

import re
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from html import escape
from itertools import starmap, zip_longest
from typing import Any

from geokit.canvas.scene import Scene
from geokit.canvas.svg import svg_of
from geokit.canvas.theme import GREEN, ORANGE, RED, SKY
from geokit.classroom.checker.evidence import pictures_of
from geokit.classroom.checker.model import Case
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
    html = f"<b>{sign} {escape(verdict.name)}</b> &nbsp;{escape(verdict.message)}"
    html += "".join(starmap(_row, verdict._facts().items()))
    if verdict.counterexample is not None:
        html += _evidence(verdict.counterexample, verdict._answers())
    if lines := verdict.printed.splitlines():
        if len(lines) > MOST_PRINTED_LINES:
            lines[MOST_PRINTED_LINES:] = ["..."]
        html += _row("It printed", "\n".join(lines))
    if not verdict.passed:
        for number, hint in enumerate(verdict._hints, 1):
            html += (
                f'<details><summary style="cursor:pointer;display:list-item">Hint {number}</summary>'
                f"{escape(str(hint))}"
            )
        html += "</details>" * len(verdict._hints)  # each hint lies within the one before it
    return (
        f'<div class="gk-verdict" style="border-left:5px solid {paint};padding:6px 12px;margin-bottom:6px;'
        f'max-width:800px;line-height:1.5">{html}</div>'
    )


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


def _evidence(case: Case, answers: dict[str, Any]) -> str:
    tokens = TOKENS
    if isinstance(answers["Expected"], Board):
        with suppress(GeokitError):
            answers, tokens = {title: as_board(value) for title, value in answers.items()}, TILES
    scenes, note = pictures_of(case, list(answers.values()))
    texts, columns = [in_words(value) for value in answers.values()], ""
    shared = _picture(scenes.pop(), "The input") if len(scenes) == 1 < len(answers) else ""
    for title, text, other, scene in zip_longest(answers, texts, reversed(texts), scenes):
        columns += (
            f'<div style="max-width:370px"><b>{title}</b>{_picture(scene, title) if scene else ""}'
            f'<div style="{CODE}">{_marked(text, other, tokens)}</div></div>'
        )
    return (
        f'{shared}<div style="display:flex;flex-wrap:wrap;gap:8px 28px;margin:6px 0">{columns}</div>'
        f"<div>{note}</div>"
    )


def _picture(scene: Scene, title: str) -> str:
    """As an image, since an untrusted notebook drops inline SVG."""
    return (
        f'<img alt="{title}, drawn" width="{scene.width}" style="display:block;max-width:100%" '
        f'src="data:image/svg+xml;base64,{b64encode(svg_of(scene).encode()).decode()}">'
    )


def _marked(text: str, other: str, tokens: re.Pattern[str]) -> str:
    """The text, with the items marked that the other lacks; or, if both hold the same, those out of place."""
    theirs = tokens.findall(other)
    spare, opposites = Counter(theirs), iter(theirs)
    is_reordered = tokens is TILES or spare == Counter(tokens.findall(text))
    lead, *pieces = tokens.split(text)
    html = escape(lead)
    for item, after in zip(pieces[::2], pieces[1::2], strict=True):
        spare[item] -= 1
        is_wrong = item != next(opposites, None) if is_reordered else spare[item] < 0
        html += f'<mark style="{MARK}">{item}</mark>' if is_wrong else item  # an item holds no markup
        html += escape(after)
    return html
