"""A step's source, variables and output as HTML. All of the user's text is escaped here."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import accumulate

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from geokit.canvas.html import stat
from geokit.core.words import short
from geokit.player.narration import Narration, Variable
from geokit.player.recorder.facts import Call
from geokit.player.recorder.peek import is_plain
from geokit.player.recorder.source import Source
from geokit.player.step_picture import Key

# The rows and columns of source that leave room for the variables.
USUAL_PAGE, PROJECTED_PAGE = (16, 53), (11, 46)
CALLS_SHOWN, PRINTED_LINES = 6, 3
CLASSES = {
    Token.Keyword: "key",
    Token.Operator.Word: "key",
    Token.String: "text",
    Token.Comment: "note",
    Token.Number: "number",
}


@lru_cache(maxsize=64)
def highlighted(source: Source) -> list[str]:
    lines = [""]
    for _, token, text in PythonLexer().get_tokens_unprocessed("\n".join(source.lines) + "\n"):
        name = next((name for kind, name in CLASSES.items() if str(token).startswith(str(kind))), None)
        for position, part in enumerate(text.split("\n")):
            lines += [""] * bool(position)
            lines[-1] += f'<span class="gk-{name}">{escape(part)}</span>' if name and part else escape(part)
    return lines[:-1]


def source_html(narration: Narration, step: int, is_projected: bool = False) -> str:
    """The running function, or as much of it round the current line as fits, under the calls that led to it."""
    call, line = narration.trace.calls[step], narration.trace.lines[step]
    calls = list(call.chain())
    crumbs = [_crumb(each) for each in calls[:CALLS_SHOWN]] + [f"{len(calls) - CALLS_SHOWN:,} more"] * (
        len(calls) > CALLS_SHOWN
    )
    heading = f'<div class="gk-stack">{escape(" › ".join(reversed(crumbs)))}</div>' * (len(calls) > 1)
    source = call.source
    if not source.lines:
        return f'{heading}<div class="gk-code gk-muted">Line {line}. The source is not available.</div>'
    current = line - source.first_line
    mark = " gk-failed" if narration.error and step == narration.opens_at else " gk-current"
    rows = [
        f'<div class="gk-line{mark * (index == current)}"><i>{index + source.first_line}</i>'
        f'<code style="--hang:{_indent(source.lines[index]) + 2}ch">{highlighted(source)[index]}</code></div>'
        for index in _window(source.lines, current, *(PROJECTED_PAGE if is_projected else USUAL_PAGE))
        if index not in source.folded
    ]
    return f'{heading}<div class="gk-code">{"".join(rows)}</div>'


def _crumb(call: Call) -> str:
    given = call.scope.at(call.began)
    values = [short(given[name]) for name in call.source.arguments if name in given and is_plain(given[name])]
    shown = ", ".join(value for value in values if len(value) < 13)
    return f"{call.source.name}({shown})" if shown and call.caller else call.source.name


def _indent(line: str) -> int:
    return min(len(line) - len(line.lstrip()), 24)


def _window(lines: list[str], current: int, rows: int, columns: int) -> range:
    """The lines that fit once wrapped. It moves several at a time, so that a short loop holds still."""
    heights = [1 + max(len(line) - _indent(line) - 1, 0) // (columns - _indent(line)) for line in lines]
    first = max(0, min(current, len(lines) - 1) - 3) // 6 * 6
    while first and sum(heights[first - 1 :]) <= rows:
        first -= 1
    while sum(heights[first : current + 1]) > rows and first < current:
        first += 1
    fitting = sum(total <= rows for total in accumulate(heights[first:]))
    return range(first, min(first + max(fitting, 1), len(lines)))


def heading_html(name: str, counts: Mapping[str, int]) -> str:
    return f"<b>{escape(name)}</b>" + "".join(
        stat(each.capitalize(), count) for each, count in counts.items()
    )


def state_html(
    variables: Sequence[Variable], keys: Sequence[Key], caption: str, printed: str, has_switches: bool
) -> str:
    """The legend, the variables that are not drawn, and the output."""
    rows = []
    for key in keys:
        name = f'<i style="--paint:{key.paint}"></i>{escape(key.name)}'
        switch = (
            f'data-pick="{escape(key.name)}" aria-pressed="{str(key.is_shown).lower()}" title="Draw or hide"'
        )
        chips = "".join(f'<span class="gk-chip">{escape(chip)}</span>' for chip in key.chips)
        name = f"<button {switch}>{name}</button>" if has_switches else f"<b>{name}</b>"
        rows.append(f'<div class="gk-variable">{name}<span>{escape(key.words)} {chips}</span></div>')
    rows += [f'<div class="gk-variable">{caption}</div>'] * bool(caption)
    plain = [
        f"<span><b>{escape(name)}</b> <code>{escape(short(value))}</code></span>"
        for name, value, overlay in variables
        if not overlay
    ]
    shown = f'<div class="gk-legend">{"".join(rows)}</div><div class="gk-plain">{"".join(plain)}</div>'
    return shown + printed_html(printed)


def printed_html(text: str) -> str:
    lines = text[-2000:].splitlines()[-PRINTED_LINES:]
    shown = "\n".join(line[:200] for line in lines)
    return f'<pre class="gk-printed" title="Printed so far">{escape(shown)}</pre>' if text else ""
