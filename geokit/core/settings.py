"""Optional settings: `geokit.toml` in the home folder, then in the working folder, then `configure`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import Any

from geokit.core.arguments import brief, number_between, one_of, whole_number
from geokit.core.encoding import text_of
from geokit.core.errors import GeokitError

HOME = Path(expanduser("~"))
USUAL_CELL = 48
MAX_BYTES = 100_000


@dataclass(frozen=True)
class Settings:
    theme: str = "auto"
    cell_size: int = USUAL_CELL
    speed: float = 1.0
    reduced_motion: bool = False
    projector: bool = False
    rows: int = 8
    cols: int = 8
    maze_size: int = 13


def _switch(name: str, value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise GeokitError(f"{name} must be true or false, with no quotes, not {brief(value)}.")


RULES: dict[str, Callable[[str, Any], Any]] = {
    "theme": partial(one_of, names=("auto", "light", "dark")),
    "cell_size": partial(whole_number, least=24, most=120),
    "speed": partial(number_between, least=0.1, most=64),
    "reduced_motion": _switch,
    "projector": _switch,
    "rows": partial(whole_number, least=3, most=200),
    "cols": partial(whole_number, least=3, most=200),
    "maze_size": partial(whole_number, least=7, most=201),
}
_configured: dict[str, Any] = {}


def configure(**options: Any) -> dict[str, Any]:
    """Change settings for widgets made from now on; None undoes one. Returns all the settings in force."""
    _configured.update(_checked({name: value for name, value in options.items() if value is not None}))
    for name, value in options.items():
        if value is None:
            _configured.pop(one_of("setting", name, RULES), None)
    return asdict(current())


def current() -> Settings:
    home, here = (_read(folder / "geokit.toml") for folder in (HOME, Path.cwd()))
    return Settings(**home | here | _configured)


def _checked(options: dict[str, Any]) -> dict[str, Any]:
    return {name: RULES[one_of("setting", name, RULES)](name, value) for name, value in options.items()}


def _read(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    import tomllib

    try:
        whole_number("Its size in bytes", file.stat().st_size, 0, MAX_BYTES)
        options = tomllib.loads(text_of(file.read_bytes()))
        has_heading = list(options) == ["geokit"] and type(options["geokit"]) is dict
        return _checked(options["geokit"] if has_heading else options)
    except (ValueError, OSError, RecursionError) as error:
        raise GeokitError(f"{file}: {error}") from None
