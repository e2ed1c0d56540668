"""From a notebook's cell to the statements that marking runs."""

import ast
import re
from contextlib import suppress

STATEMENT_START = re.compile(r"^(?=[\w@])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
MOST_BLOCKS = 30  # in one statement, where each decorator or unindented line of a string starts another
SHOWING = re.compile(r"((print|display)\(.*)?\b(gk|geokit)\.(play|watch|race|tournament|plot)\b")


def without_last_picture(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A game, a recording or a plot that ends a cell takes much time, and is there only to be looked at."""
    match statements:
        case [*_, ast.If() as last]:
            last.body = without_last_picture(last.body)
        case [*before, ast.Expr() as last] if (
            SHOWING.match(text := ast.unparse(last)) and "check(" not in text
        ):
            return [*before, ast.copy_location(ast.Pass(), last)]
    return statements


def salvage(source: str) -> tuple[list[ast.stmt], set[str]]:
    """The valid statements of a cell that has a syntax error, and the names of the functions that are not."""
    blocks = STATEMENT_START.split(source)
    statements, broken, start = [], set(), 0
    while start < len(blocks):
        above = "\n" * "".join(blocks[:start]).count("\n")
        for end in range(start + 1, start + MOST_BLOCKS):
            with suppress(SyntaxError, ValueError):
                statements += ast.parse(above + "".join(blocks[start:end])).body
                start = end
                break
        else:
            broken.update(re.findall(r"^def (\w+)", blocks[start]))
            start += 1
    return statements, broken
