"""JSON: geokit's own versioned document, which keeps everything, or a bare matrix."""

import json
from collections.abc import Callable
from typing import Any

from geokit.core.arguments import instance_of, one_of, whole_number
from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError
from geokit.files import games, plain
from geokit.files.mazes import Fields, maze_fields, maze_from
from geokit.files.text.lines import LOOKALIKES
from geokit.games.match3.game import Match3
from geokit.games.maze.game import MazeGame
from geokit.match3.board import Board
from geokit.maze.grid import Maze

VERSION = 1


def write(thing: Maze | Board | Match3 | MazeGame) -> bytes:
    if isinstance(thing, Match3):
        fields = games.match3_fields(thing)
    elif isinstance(thing, MazeGame):
        fields = games.maze_game_fields(thing)
    elif isinstance(thing, Maze):
        fields = maze_fields(thing)
    else:
        fields = {"type": "board", "rows": thing.to_text().split()}
    fields = {"geokit": VERSION} | fields
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read(data: bytes, wall: float | None, kind: str | None) -> Any:
    text = text_of(data).translate(LOOKALIKES)
    if not text.lstrip().startswith("{") and '"geokit"' not in text[:1000]:
        return plain.read(data, wall, kind)
    fields = instance_of(dict, _parsed(text), "one saved maze, board or game")
    if "geokit" not in fields:
        if [type(value) for value in fields.values()] != [list]:
            raise GeokitError("This is not a geokit document or a bare matrix, such as [[1, 0], [1, 1]].")
        return plain.read(json.dumps(*fields.values()).encode(), wall, kind)
    if whole_number("The document's version", fields["geokit"], 1) > VERSION:
        raise GeokitError(
            f"This is format {fields['geokit']}, and this geokit reads up to {VERSION}. Upgrade geokit."
        )
    try:
        return READERS[one_of("type", fields.get("type"), READERS)](fields)
    except GeokitError:
        raise
    except KeyError as missing:
        raise GeokitError(f"The field {missing} is missing. The file is damaged.") from None
    except (TypeError, ValueError, IndexError, AttributeError):
        raise GeokitError("A field holds the wrong sort of value. The file is damaged.") from None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise GeokitError(
            f"Line {error.lineno}, column {error.colno}: this is not JSON ({error.msg})."
        ) from None
    except (RecursionError, ValueError):
        raise GeokitError(
            "This JSON is nested too deeply, or has a vast number in it. The file is damaged."
        ) from None


READERS: dict[str, Callable[[Fields], Any]] = {
    "maze": maze_from,
    "hex maze": maze_from,
    "rings maze": maze_from,
    "board": lambda fields: Board.from_text("/".join(fields["rows"])),
    "match3": games.match3_from,
    "puzzle": games.match3_from,
    "maze game": games.maze_game_from,
}
