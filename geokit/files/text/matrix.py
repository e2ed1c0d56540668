"""Mazes as numbers, with marks for the start and the goals."""

import re

from geokit.files.text.lines import Line, check_size
from geokit.files.text.sketch import MARKS, Sketch, marked
from geokit.files.text.table import Table

NUMBER = re.compile(r"[-+]?[0-9]{1,9}([.,][0-9]*)?(E[-+]?[0-9]{1,2})?")
WORDS = {"TRUE": 1.0, "FALSE": 0.0} | MARKS


def read_matrix(lines: list[Line], wall: float | None) -> Sketch:
    # A sheet with only ones (or only zeros) filled in means the other by its empty cells.
    digits = {
        digit for digit in "0123456789" if any(digit in re.sub(r"[.]0\b", "", line.text) for line in lines)
    }
    empty = {"": float(digits == {"0"})} if digits in ({"0"}, {"1"}) else {}
    table = Table(lines, gaps=bool(empty))
    check_size(len(table.rows), len(table.rows[0]))
    if all(re.fullmatch("[01]{2,}", cell) for cell in table.rows[0]):
        raise table.error(
            0, 0, "these look like whole rows, not numbers. Write a row a line, with no commas."
        )
    values = table.read(
        lambda cell: float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else (WORDS | empty).get(cell),
        "is not a number. Write 1 for open and 0 for a wall.",
    )
    if empty and any("" in row for row in table.rows):
        table.warn_of_margin(f"{empty['']:g}")
    return marked(values, table.error, wall)
