"""A step's source, variables and output as HTML. All of the user's text is escaped here."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Number, Operator, String

from geokit.canvas.html import stat
from geokit.core.words import short
from geokit.player.narration import Narration, Variable
from geokit.player.recorder.facts import Call
from geokit.player.recorder.peek import is_plain
from geokit.player.recorder.source import Source
from geokit.player.step_picture import Key

LINES_SHOWN = 20  # at the most: the page hides those for which the variables leave no room
CALLS_SHOWN, PRINTED_LINES = 6, 3
CLASSES = {
    Keyword: "key",
    Operator.Word: "key",
    String: "text",
    Comment: "note",
    Number: "number",
}


@lru_cache(maxsize=64)
def highlighted(source: Source) -> list[str]:
    """The HTML of each line. A text that runs over several lines has a span on each."""
    html = ""
    for _, token, text in PythonLexer().get_tokens_unprocessed("\n".join(source.lines) + "\n"):
        name = next((name for kind, name in CLASSES.items() if token in kind), None)  # type: ignore[comparison-overlap]
        html += re.sub(".+", rf'<span class="gk-{name}">\g<0></span>', escape(text)) if name else escape(text)
    return html.split("\n")


def source_html(narration: Narration, step: int) -> str:
    """The running function round the current line, under the calls that led to it."""
    call, line = narration.trace.calls[step], narration.trace.lines[step]
    source, calls = call.source, list(call.chain())
    crumbs = [_crumb(each) for each in calls[:CALLS_SHOWN]]
    if len(calls) > CALLS_SHOWN:
        crumbs.append(f"{len(calls) - CALLS_SHOWN:,} more")
    heading = f'<div class="gk-stack">{escape(" › ".join(reversed(crumbs)))}</div>' if call.caller else ""
    if not source.lines:
        return f'{heading}<div class="gk-code gk-muted">Line {line}. The source is not available.</div>'
    current = line - source.first_line
    mark = " gk-failed" if narration.error and step == narration.opens_at else " gk-current"
    # The window moves six lines at a time, so that a short loop holds still.
    first = max(0, min((current - 3) // 6 * 6, len(source.lines) - LINES_SHOWN))

    def rows(start: int, stop: int) -> str:
        return "".join(
            f'<div class="gk-line{mark if index == current else ""}" style="order:{abs(index - current)}">'
            f'<i>{index + source.first_line}</i><code style="--hang:{_indent(source.lines[index]) + 2}ch">'
            f"{highlighted(source)[index]}</code></div>"
            for index in range(start, min(stop, len(source.lines)))
            if index not in source.folded
        )

    return (
        f'{heading}<div class="gk-code"><div class="gk-before">{rows(first, current)}</div>'
        f"<div>{rows(current, current + 2)}</div>"
        f'<div class="gk-after">{rows(current + 2, first + LINES_SHOWN)}</div></div>'
    )


def _crumb(call: Call) -> str:
    given = call.scope.at(call.began)
    values = [short(given[name]) for name in call.source.arguments if name in given and is_plain(given[name])]
    shown = ", ".join(value for value in values if len(value) < 13)
    return f"{call.source.name}({shown})" if shown and call.caller else call.source.name


def _indent(line: str) -> int:
    return min(len(line) - len(line.lstrip()), 24)


def heading_html(name: str, counts: Mapping[str, int]) -> str:
    return f"<b>{escape(name)}</b>" + "".join(
        stat(each.capitalize(), count) for each, count in counts.items()
    )


def legend_html(keys: Sequence[Key], caption: str, has_switches: bool) -> str:
    rows = []
    for key in keys:
        name = f'<i style="--paint:{key.paint}"></i>{escape(key.name)}'
        if has_switches:
            state = f'aria-pressed="{str(key.is_shown).lower()}" title="Draw or hide"'
            name = f'<button data-pick="hide {escape(key.name)}" {state}>{name}</button>{_chooser(key.name)}'
        chips = "".join(f'<span class="gk-chip">{escape(chip)}</span>' for chip in key.chips)
        rows.append(f'<div class="gk-variable"><b>{name}</b><span>{escape(key.words)} {chips}</span></div>')
    if caption:
        rows.append(f'<div class="gk-variable">{escape(caption, quote=False)}</div>')
    return f'<div class="gk-legend">{"".join(rows)}</div>'


def undrawn_html(variables: Sequence[Variable], left_out: str, has_choosers: bool) -> str:
    """The variables that are only text, and the sentence that says what the picture lacks."""
    values = "".join(
        f"<span><b>{escape(name)}</b>{_chooser(name) if has_choosers else ''} "
        f"<code>{escape(short(value))}</code></span>"
        for name, value, overlay in variables
        if not overlay
    )
    return f'<div class="gk-plain">{values}</div><div class="gk-left-out">{escape(left_out)}</div>'


def _chooser(name: str) -> str:
    label = f"Choose how to draw {escape(name)}"
    return f'<button class="gk-choose" data-pick="choose {escape(name)}" aria-label="{label}" title="{label}"></button>'


def printed_html(text: str) -> str:
    lines = text[-2000:].splitlines()[-PRINTED_LINES:]
    shown = "\n".join(line[:200] for line in lines)
    return f'<pre class="gk-printed" title="Printed so far">{escape(shown)}</pre>' if text else ""
