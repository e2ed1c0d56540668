"""Match-3 boards as people type them, or as a spreadsheet saves them."""

import re

from geokit.base.errors import GeokitError
from geokit.base.inputs import counted
from geokit.base.limits import MAX_BOARD_SIDE
from geokit.readers.lines import Field, Line, delimiter_of, fields_of, is_blank, numbered_lines, without_title

LETTERS = ".ABCDEFGH"
KINDS = {
    symbol: kind
    for symbols in (LETTERS, LETTERS.lower(), "_12345678", "0")
    for kind, symbol in enumerate(symbols)
}


def parse_rows(text: str) -> list[list[int]]:
    """The kinds in the text, row by row."""
    lines = numbered_lines(text, most_lines=10 * MAX_BOARD_SIDE, most_characters=25 * MAX_BOARD_SIDE**2)
    body = lines if len(lines) == 1 else without_title(lines, symbols="abcdefgh")
    rows = [
        row
        for line in body
        for part in re.finditer(r"[^/]+", line.text)
        if not is_blank(row := Line(line.number, part[0], part.start()))
    ]
    if not rows:
        raise GeokitError("There is no board in this text. Write rows of letters, such as 'ABA/BAB'.")
    table = _cells(rows)
    if _is_heading(table) and delimiter_of(rows):
        raise rows[0].error(0, "this row looks like column headings. Save without the header and the index.")
    for row, cells in zip(rows, table, strict=True):
        if len(cells) != len(table[0]):
            raise row.error(
                cells[len(table[0])].position if len(cells) > len(table[0]) else len(row.text),
                f"this row has {counted(len(cells), 'cell')}, but the first has {len(table[0])}. "
                "Make every row the same length, with '.' for an empty cell.",
            )
    return [[_kind(row, cell) for cell in cells] for row, cells in zip(rows, table, strict=True)]


def _cells(rows: list[Line]) -> list[list[Field]]:
    delimiter = delimiter_of(rows)
    if delimiter is None:
        return [_symbols(row) for row in rows]
    table = [fields_of(row, delimiter) for row in rows]
    used = [col for cells in table for col, cell in enumerate(cells) if cell.text]
    return [cells[min(used, default=0) : max(used, default=0) + 1] for cells in table]


def _is_heading(table: list[list[Field]]) -> bool:
    first, *rest = ("".join(cell.text for cell in cells).upper() for cells in table)
    lettered = "ABCDEFGH".startswith(first) and all(row.isdigit() for row in rest)
    return len(first) > 2 and bool(rest) and (lettered or "012345678".startswith(first))


def _symbols(row: Line) -> list[Field]:
    return [Field(found.start(), found[0]) for found in re.finditer(r'[^\s"]', row.text)]


def _kind(row: Line, cell: Field) -> int:
    symbol = re.sub(r"(?<=\d)[.,]0+([eE]\+0+)?$", "", cell.text) or "."
    if symbol not in KINDS:
        raise row.error(
            cell.position, f"{symbol[:20]!r} is not a kind. Use A to H or 1 to 8, and '.' for empty."
        )
    return KINDS[symbol]
