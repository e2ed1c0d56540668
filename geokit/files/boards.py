"""Match-3 boards as people type them, or as a spreadsheet saves them."""

import re

from geokit.core.storage.stored_board import LETTERS
from geokit.files.text.lines import numbered_lines
from geokit.files.text.table import Table, grid_lines
from geokit.match3.board import Board

KINDS = {symbol: kind for symbols in (LETTERS, "_12345678", "0", [""]) for kind, symbol in enumerate(symbols)}


def parse_rows(text: str) -> list[list[int]]:
    """The kinds in the text, row by row."""
    table = Table(grid_lines(numbered_lines(text)))
    rows = table.read(kind_in, "is not a kind. Use A to H or 1 to 8, and '.' for empty.")
    table.warn_of_margin(".")
    return rows


def kind_in(cell: str) -> int | None:
    return KINDS.get(re.sub(r"(?<=\d)([.,]0+)?(E\+0+)?$", "", cell.upper()))


def rows_of(board: Board) -> list[str]:
    text = board.to_text()
    # Dots alone would load as a maze with no walls.
    return (text if text.strip(".\n") else text.replace(".", "_")).split()
