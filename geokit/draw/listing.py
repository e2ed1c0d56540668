"""A step's source, variables and output as HTML. All of the user's text is escaped here."""

from collections.abc import Sequence, Sized
from functools import lru_cache
from html import escape
from itertools import accumulate, groupby

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from geokit.base.inputs import counted
from geokit.base.words import short
from geokit.trace.recording import Recording, Variable
from geokit.trace.source import Source

# The rows and columns of source that leave room for the variables.
USUAL_PAGE, PROJECTED_PAGE = (16, 53), (11, 46)
CHIPS_SHOWN, PRINTED_LINES = 4, 3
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


def source_html(recording: Recording, step: int, is_projected: bool = False) -> str:
    """The running function, or as much of it round the current line as fits."""
    call, line = recording.tape.calls[step], recording.tape.lines[step]
    names = [each.source.name for each in call.chain()][::-1]
    crumbs = [
        name + (f" ×{count}" if (count := len(list(same))) > 1 else "") for name, same in groupby(names)
    ]
    trail = " › ".join(crumbs if len(crumbs) < 6 else [crumbs[0], "…", *crumbs[-3:]])
    heading = f'<div class="gk-stack">{escape(trail)}</div>' * (len(names) > 1)
    source = call.source
    if not source.lines:
        return f'{heading}<div class="gk-code gk-muted">Line {line}. The source is not available.</div>'
    current = line - source.first_line
    mark = " gk-failed" if recording.error and step == recording.opens_at else " gk-current"
    rows = [
        f'<div class="gk-line{mark * (index == current)}"><i>{index + source.first_line}</i>'
        f'<code style="--hang:{_indent(source.lines[index]) + 2}ch">{highlighted(source)[index]}</code></div>'
        for index in _window(source.lines, current, *(PROJECTED_PAGE if is_projected else USUAL_PAGE))
    ]
    return f'{heading}<div class="gk-code">{"".join(rows)}</div>'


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


def summary_html(variable: Variable) -> str:
    """A few words for a variable that is drawn."""
    overlay = variable.overlay
    assert overlay
    cells = [
        f'<span class="gk-chip">({row}, {col})</span>' for row, col in overlay.cells[:CHIPS_SHOWN].tolist()
    ]
    if overlay.style in ("marker", "move"):
        return "".join(cells)
    if overlay.style in ("queue", "heap", "path", "paths"):
        lead = {"heap": "lowest first ", "paths": "ending at "}.get(overlay.style, "")
        more = len(overlay.cells) - CHIPS_SHOWN
        return lead + "".join(cells) + (f" +{more:,}" if more > 0 else "")
    if overlay.style == "heat" and overlay.numbers is not None and len(overlay.numbers):
        return f"{counted(len(overlay.cells), 'cell')}, from {overlay.numbers.min():g} to {overlay.numbers.max():g}"
    if overlay.style == "moves" and isinstance(variable.value, Sized):
        return counted(len(variable.value), "pair")
    return "" if overlay.board else counted(len(overlay.cells), "cell")


def heading_html(recording: Recording, step: int) -> str:
    counts = (stat(name.capitalize(), count) for name, count in recording.counts_at(step).items())
    return f"<b>{escape(recording.name)}</b>{''.join(counts)}"


def state_html(
    recording: Recording,
    step: int,
    variables: list[Variable],
    legend: Sequence[tuple[Variable, str, bool | None]],
) -> str:
    """The legend of (variable, paint, is shown), where None means no switch; the other variables; the output."""
    rows = []
    for variable, paint, shown in legend:
        name = f'<i style="--paint:{paint}"></i>{escape(variable.name)}'
        switch = (
            f'data-pick="{escape(variable.name)}" aria-pressed="{str(shown).lower()}" title="Draw or hide"'
        )
        key = f"<b>{name}</b>" if shown is None else f"<button {switch}>{name}</button>"
        rows.append(f'<div class="gk-variable">{key}<span>{summary_html(variable)}</span></div>')
    plain = [
        f"<span><b>{escape(name)}</b> <code>{escape(short(value))}</code></span>"
        for name, value, overlay in variables
        if not overlay
    ]
    printed = printed_html(recording.printed_at(step))
    return (
        f'<div class="gk-legend">{"".join(rows)}</div><div class="gk-plain">{"".join(plain)}</div>{printed}'
    )


def printed_html(text: str) -> str:
    lines = text[-2000:].splitlines()[-PRINTED_LINES:]
    shown = "\n".join(line[:200] for line in lines)
    return f'<pre class="gk-printed" title="Printed so far">{escape(shown)}</pre>' if text else ""


def stat(name: str, value: object) -> str:
    text = f"{value:,}" if isinstance(value, int) else str(value)
    return f'<span class="gk-stat">{escape(name)} <b>{escape(text)}</b></span>'


def table_html(headings: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="gk-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
