"""`load` and `save`. The extension picks the format, and each format is a module."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from geokit.base.errors import GeokitError
from geokit.base.inputs import brief, one_of
from geokit.draw.scene import Scene
from geokit.files import document, micromouse, movingai, plain, png
from geokit.files.settings import theme_now
from geokit.games.match3 import Match3
from geokit.games.maze import MazeGame
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.readers.lines import MAX_TEXT
from geokit.watching.race import Race
from geokit.watching.run import Run

PathLike = str | os.PathLike[str]


class Format(NamedTuple):
    read: Callable[[bytes, float | None, str | None], Any]  # from the bytes, `wall` and `kind`
    write: Callable[[Any], bytes]
    holds: tuple[type, ...]


FORMATS = {
    ".txt": Format(plain.read, plain.write_text, (Maze, Board)),
    ".csv": Format(plain.read, plain.write_csv, (Maze, Board)),
    ".tsv": Format(plain.read, lambda thing: plain.write_csv(thing).replace(b",", b"\t"), (Maze, Board)),
    ".json": Format(document.read, document.write, (Maze, Board, Match3, MazeGame)),
    ".lay": Format(plain.read_layout, plain.write_layout, (Maze,)),
    ".maz": Format(micromouse.read, micromouse.write, (Maze,)),
    ".map": Format(plain.read, movingai.write_map, (Maze,)),
    ".scen": Format(movingai.read_scenarios, movingai.write_scenarios, (list,)),
    ".png": Format(png.read, png.write, (Maze,)),
}

EXPORTS = dict.fromkeys((".svg", ".png", ".pdf"), (Maze, Board, Scene)) | dict.fromkeys(
    (".gif", ".html"), (Run, Race)
)


def load(path: PathLike, wall: float | None = None, kind: str | None = None) -> Any:
    """The maze, board, game or list of scenarios in a file.

    `wall` is the number that stands for a wall in a matrix. `kind`, "maze" or "board", settles a grid of
    digits that could be either.
    """
    file = _as_path(path)
    try:
        with file.open("rb") as stream:
            data = None if file.stat().st_size > MAX_TEXT else stream.read(MAX_TEXT)
    except (OSError, ValueError) as error:
        raise GeokitError(
            f"Cannot read {file}: {getattr(error, 'strerror', error)}. Check the name and folder."
        ) from None
    if data is None:
        raise GeokitError(f"{file.name} is past the limit of {MAX_TEXT >> 20} MB. Use a smaller file.")
    return decode(file.name, data, wall, kind)


def save(thing: Any, path: PathLike, view: str | None = None) -> None:
    """Write a maze, a board, a game, a run or scenarios. If the format cannot hold all of it, this warns.

    `view`, "top" or "isometric", is for pictures. A maze's .png is one that loads again, unless it has a view.
    """
    file = _as_path(path)
    data, loss = encode(
        thing, file.name, None if view is None else one_of("view", view, ("top", "isometric"))
    )
    write_atomically(file, data)
    if loss:
        warnings.warn(loss, stacklevel=2)


def write_atomically(file: Path, data: bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves the old one whole."""
    draft = file.resolve().with_name(f".{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file.resolve())
    except OSError as error:
        raise GeokitError(f"Cannot write {file}: {error.strerror}. Choose another name or folder.") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def decode(name: str, data: bytes, wall: float | None = None, kind: str | None = None) -> Any:
    kind = None if kind is None else one_of("kind", kind, ("maze", "board"))
    try:
        thing = _format_of(name if Path(name).suffix else f"{name}.txt").read(data, wall, kind)
    except GeokitError as error:
        raise GeokitError(f"{name}: {error}") from None
    if kind and type(thing).__name__.lower() != kind:
        raise GeokitError(f"{name} does not hold a {kind}. Choose a file that does.")
    return thing


def encode(thing: Any, name: str, view: str | None = None) -> tuple[bytes, str]:
    """The file's bytes, and a sentence about what they lose, found by reading them back."""
    extension = one_of("file extension", Path(name).suffix.lower(), FORMATS | EXPORTS)
    form = FORMATS.get(extension)
    is_data = form and isinstance(thing, form.holds) and not (view and extension == ".png")
    if not is_data and isinstance(thing, EXPORTS.get(extension, ())):
        return _export(thing, extension, view == "isometric")
    if not form or not is_data:
        holders = {suffix: other.holds for suffix, other in FORMATS.items()}
        others = ", ".join(
            dict.fromkeys(s for s, kinds in (*holders.items(), *EXPORTS.items()) if isinstance(thing, kinds))
        )
        advice = f"Use one of: {others}." if others else "Give a maze, a board, a game or a run."
        raise GeokitError(f"{name} cannot hold {brief(thing)}. {advice}")
    data = form.write(thing)
    if len(data) > MAX_TEXT:
        raise GeokitError(
            f"{name} would be past the {MAX_TEXT >> 20} MB that can be loaded. Save something smaller."
        )
    if not isinstance(thing, Maze) or form.write is document.write:
        return data, ""
    try:
        back = form.read(data, 0, "maze")
    except GeokitError as error:
        raise GeokitError(f"{name} would not load again: {error} Save it as .json.") from None
    same = thing.to_tiles() if back.tiled else thing
    kept = {
        "thin walls (each becomes a tile)": back.tiled == thing.tiled,
        "grid": back.shape == same.shape and bool(((back.to_array() > 0) == (same.to_array() > 0)).all()),
        "start and goals": (back.start, sorted(back.goals)) == (same.start, sorted(same.goals)),
        "terrain": back.shape != same.shape or bool((back.to_array() == same.to_array()).all()),
        "diagonal rule": back.diagonal == same.diagonal,
    }
    lost = ", ".join(what for what, is_kept in kept.items() if not is_kept)
    return data, lost and f"{name} does not keep this maze's {lost}. A .json file keeps everything."


def _export(thing: Any, extension: str, isometric: bool) -> tuple[bytes, str]:
    from geokit.draw.pictures import picture_of, size_for  # these bring in matplotlib
    from geokit.files import exports

    if isinstance(thing, Run | Race):
        return exports.replay(thing, extension, isometric)
    if isometric and isinstance(thing, Board):
        raise GeokitError("A board is flat, so it has only a top view. Leave view= out.")
    if not isinstance(thing, Scene):
        thing = picture_of(thing, size_for(thing, isometric, most=(1600, 1600)), isometric, theme_now())
    return exports.picture(thing, extension), ""


def _format_of(name: str) -> Format:
    return FORMATS[one_of("file extension", Path(name).suffix.lower(), FORMATS)]


def _as_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise GeokitError(f'A file name is text, such as "maze.txt", not {brief(path)}.')
    return Path(os.path.expanduser(path))
