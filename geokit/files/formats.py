"""`load` and `save`. The extension picks the format, and each format is a module."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple
from warnings import catch_warnings

import numpy as np

from geokit.canvas.scene import Scene
from geokit.core.arguments import brief, one_of
from geokit.core.errors import GeokitError, WrongType, warn
from geokit.files import document, micromouse, movingai, plain, png, tiles
from geokit.files.replay import Replay
from geokit.files.text.lines import MAX_TEXT
from geokit.games.match3.game import Match3
from geokit.games.maze.game import MazeGame
from geokit.match3.board import Board
from geokit.maze.grid import Maze

PathLike = str | os.PathLike[str]


class Format(NamedTuple):
    read: Callable[..., Any]  # from the bytes, `wall` and `kind`
    write: Callable[..., bytes]
    holds: tuple[type, ...] = (Maze,)


FORMATS = {
    ".txt": Format(plain.read, plain.write_text, (Maze, Board)),
    ".csv": Format(plain.read, partial(plain.write_sheet, delimiter=","), (Maze, Board)),
    ".tsv": Format(plain.read, partial(plain.write_sheet, delimiter="\t"), (Maze, Board)),
    ".json": Format(document.read, document.write, (Maze, Board, Match3, MazeGame)),
    ".lay": Format(plain.read, tiles.write_pacman),
    ".maz": Format(micromouse.read, micromouse.write),
    ".map": Format(plain.read, movingai.write_map),
    ".scen": Format(movingai.read_scenarios, movingai.write_scenarios, (list,)),
    ".png": Format(png.read, png.write),
} | dict.fromkeys((".jpg", ".jpeg", ".gif", ".bmp", ".webp"), Format(png.read, png.write, ()))

PICTURES = Maze, Board, Scene
EXPORTS = {".svg": PICTURES, ".png": PICTURES, ".pdf": PICTURES, ".gif": (Replay,), ".html": (Replay,)}


def load(path: PathLike, wall: float | None = None, kind: str | None = None) -> Any:
    """The maze, board, game or list of scenarios in a file.

    `wall` is the number that stands for a wall in a matrix. `kind`, "maze" or "board", settles a grid of
    digits that could be either.
    """
    file = _as_path(path)
    return decode(file.name, read_file(file), wall, kind)


def save(thing: Any, path: PathLike, view: str | None = None) -> None:
    """Write a maze, a board, a game, a run or scenarios. If the format cannot hold all of it, this warns.

    `view`, "top" or "isometric", is for pictures. A maze's .png is one that loads again, unless it has a view.
    """
    file = _as_path(path)
    data, loss = encode(thing, file.name, view)
    write_atomically(file, data)
    if loss:
        warn(loss)


def read_file(file: Path) -> bytes:
    with trying_to("read", file), file.open("rb") as stream:
        data = stream.read(MAX_TEXT + 1)
    if len(data) > MAX_TEXT:
        raise GeokitError(f"{file.name} is past the limit of {MAX_TEXT >> 20} MB. Use a smaller file.")
    return data


def refuse_read_only(file: Path) -> None:
    """A rename would ignore the file's permissions. So does os.access, for root."""
    if os.path.exists(file) and not (os.access(file, os.W_OK) and file.stat().st_mode & stat.S_IWUSR):
        raise GeokitError(f"{file.name} is read-only. Choose another name, or make it writable.")


def write_atomically(file: Path, data: bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves the old one whole."""
    refuse_read_only(file)
    with trying_to("write", file):
        target = file.resolve()
        draft = target.parent / f".{token_hex(8)}.tmp"
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)  # first, as the file may be private
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def trying_to(verb: str, file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise GeokitError(f"Cannot {verb} {file}: {cause}. Check the name and folder.") from None


def decode(name: str, data: bytes, wall: float | None = None, kind: str | None = None) -> Any:
    if kind is not None:
        one_of("kind", kind, ("maze", "board"))
    try:
        form = FORMATS[one_of("file extension", Path(name).suffix.lower() or ".txt", FORMATS)]
        thing = form.read(data, wall, kind)
    except GeokitError as error:
        raise GeokitError(f"{name}: {error}") from None
    if kind and type(thing).__name__.lower() != kind:
        raise GeokitError(f"{name} does not hold a {kind}. Choose a file that does.")
    return thing


def decode_upload(name: str, data: bytes, kind: str | None = None) -> tuple[Any, str]:
    """What the file holds, and the reader's warnings, which in a widget would otherwise show nowhere."""
    with catch_warnings(record=True, action="always") as caught:
        thing = decode(name, data, kind=kind)
    return thing, " ".join(str(each.message) for each in caught or ())


def encode(thing: Any, name: str, view: str | None = None) -> tuple[bytes, str]:
    """The file's bytes, and a sentence about what they lose, found by reading them back."""
    extension = one_of("file extension", Path(name).suffix.lower(), FORMATS | EXPORTS)
    if view is not None:
        one_of("view", view, ("top", "isometric"))
    formats = [suffix for suffix, form in FORMATS.items() if isinstance(thing, form.holds)]
    if isinstance(thing, Maze) and thing.grid != "square":
        formats = [".json"]  # the others have only squares
    exports = [suffix for suffix, holds in EXPORTS.items() if isinstance(thing, holds)]
    if extension in exports and (view or extension not in formats):
        if isinstance(thing, Replay):
            return thing._export(extension, view == "isometric")
        from geokit.files.exports import drawing_of  # this brings in matplotlib

        return drawing_of(thing, extension, view == "isometric"), ""
    if extension not in formats:
        others = ", ".join(dict.fromkeys(formats + exports))
        advice = f"Use one of: {others}." if others else "Give a maze, a board, a game or a run."
        raise GeokitError(f"{name} cannot hold {brief(thing)}. {advice}")
    form = FORMATS[extension]
    data = form.write(thing)
    if len(data) > MAX_TEXT:
        raise GeokitError(
            f"{name} would be past the {MAX_TEXT >> 20} MB that load reads. Save a smaller one."
        )
    if not isinstance(thing, Maze) or extension == ".json":
        return data, ""
    try:
        with catch_warnings(action="ignore"):
            back = form.read(data, 0, "maze")
    except GeokitError as error:
        raise GeokitError(f"{name} would not load again: {error} Save it as .json.") from None
    lost = ", ".join(_differences(thing, back))
    return data, f"{name} does not keep this maze's {lost}. A .json file keeps everything." if lost else ""


def _differences(saved: Maze, loaded: Maze) -> Iterator[str]:
    if loaded.tiled != saved.tiled:
        yield "thin walls (each becomes a tile)"
    saved = saved.to_tiles() if loaded.tiled else saved
    before, after = saved.to_array(), loaded.to_array()
    if not np.array_equal(before > 0, after > 0):
        yield "grid"
    if (loaded.start, loaded.goal, set(loaded.goals)) != (saved.start, saved.goal, set(saved.goals)):
        yield "start and goals"
    if before.shape == after.shape and (before != after).any():
        yield "terrain"
    if loaded.diagonal != saved.diagonal:
        yield "diagonal rule"


def _as_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise WrongType(f'path must be a file name, such as "maze.txt", not {brief(path)}.')
    return Path(os.path.expanduser(path))
