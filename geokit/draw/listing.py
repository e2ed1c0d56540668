"""A step's source, variables and output as HTML. All of the user's text is escaped here."""

from collections.abc import Sized
from functools import lru_cache
from html import escape
from itertools import groupby

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from geokit.inputs import counted
from geokit.trace.recording import Recording, Variable, short
from geokit.trace.source import Source

LINES_SHOWN, CHIPS_SHOWN, PRINTED_LINES = 14, 4, 3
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
        name = next((name for kind, name in CLASSES.items() if token in kind), None)
        for position, part in enumerate(text.split("\n")):
            lines += [""] * bool(position)
            lines[-1] += f'<span class="gk-{name}">{escape(part)}</span>' if name and part else escape(part)
    return lines[:-1]


def source_html(recording: Recording, step: int) -> str:
    """The running function, or as much of it round the current line as fits."""
    call, line = recording.tape.calls[step], recording.tape.lines[step]
    names = [each.source.name for each in call.chain()][::-1]
    crumbs = [
        name + (f" ×{count}" if (count := len(list(same))) > 1 else "") for name, same in groupby(names)
    ]
    heading = f'<div class="gk-stack">{escape(" › ".join(crumbs if len(crumbs) < 6 else [crumbs[0], "…", *crumbs[-3:]]))}</div>'
    source = call.source
    if not source.lines:
        return f'{heading}<div class="gk-code gk-muted">Line {line}. The source of this function is not available.</div>'
    current = line - source.first_line
    # The window moves a few lines at a time, so that a short loop holds still.
    first = max(0, min((current - 4) // 6 * 6, len(source.lines) - LINES_SHOWN))
    failed = recording.error and step == recording.opens_at
    rows = [
        f'<div class="gk-line{(" gk-failed" if failed else " gk-current") * (index == current)}">'
        f"<i>{index + source.first_line}</i><code>{text}</code></div>"
        for index, text in list(enumerate(highlighted(source)))[first : first + LINES_SHOWN]
    ]
    return f'{heading}<div class="gk-code">{"".join(rows)}</div>'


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
        return counted(len(variable.value), "move")
    return "a board" if overlay.board else counted(len(overlay.cells), "cell")


def variables_html(drawn: list[tuple[Variable, str, bool]], others: list[Variable]) -> str:
    """A legend of (variable, paint, is shown), then the rest as short text."""
    rows = [
        f'<div class="gk-variable"><button data-pick="{escape(variable.name)}" aria-pressed="{str(shown).lower()}" '
        f'title="Draw or hide this variable"><i style="--paint:{paint}"></i>{escape(variable.name)}</button>'
        f"<span>{summary_html(variable)}</span></div>"
        for variable, paint, shown in drawn
    ]
    plain = [
        f"<span><b>{escape(name)}</b> <code>{escape(short(value))}</code></span>" for name, value, _ in others
    ]
    return f'<div class="gk-legend">{"".join(rows)}</div><div class="gk-plain">{"".join(plain)}</div>'


def printed_html(text: str) -> str:
    lines = text[-2000:].splitlines()[-PRINTED_LINES:]
    shown = "\n".join(line[:200] for line in lines)
    return f'<pre class="gk-printed" title="Printed so far">{escape(shown)}</pre>' if text else ""


def stat(name: str, value: object) -> str:
    return f'<span class="gk-stat">{escape(name)} <b>{escape(f"{value:,}" if isinstance(value, int) else str(value))}</b></span>'


def table_html(headings: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="gk-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
