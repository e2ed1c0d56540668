"""Colours. The accents are Okabe and Ito's, which stay distinct under the common kinds of colour blindness."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geokit.core.settings import Settings, current

ORANGE, SKY, GREEN, YELLOW = "#e69f00", "#56b4e9", "#009e73", "#f0e442"
BLUE, RED, PINK = "#0072b2", "#d55e00", "#cc79a7"
VIOLET, WHITE, INK = "#9d86f5", "#ffffff", "#1b2133"
NIGHT, SLAB = "#182033", "#202942"  # the games look the same in every theme
MUD, WATER = "#c49a5c", "#4f9fd8"
FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
DEPTH_RAMP = ("#9fd0e0", "#7fa3dc", "#7273d6", "#8657cf")


@dataclass(frozen=True)
class Theme:
    """For the diagrams that sit on the page."""

    paper: str
    ink: str
    rock: str  # solid tiles, and cells that are not carved yet
    uncarved: str
    heat: tuple[str, ...]
    wall_scale: float = 1.0
    numbers: tuple[str, ...] = (INK, "#a01830")  # inks for labels, which must be read on any of the heat


LIGHT = Theme(WHITE, INK, "#2b3450", "#dde2ee", ("#fdf7c3", "#b9e3b0", "#7cc8d6", "#a5a0ec"))
DARK_HEAT = "#6b6420", "#2b7050", "#1f6289", "#5846a8"
DARK = Theme(NIGHT, "#dfe6f7", "#66729a", "#2b3552", DARK_HEAT, numbers=(WHITE, "#ffd866"))


def theme_now(page_is_dark: bool = False, settings: Settings | None = None) -> Theme:
    settings = settings or current()
    theme = DARK if settings.theme == "dark" or (settings.theme == "auto" and page_is_dark) else LIGHT
    return replace(theme, wall_scale=1.7) if settings.projector else theme


def stylesheet() -> str:
    """The shared styles, and then those of each part that is installed."""
    sheets = [files("geokit") / name for name in ("canvas/style.css", "games/games.css", "player/player.css")]
    return "".join(sheet.read_text("utf-8") for sheet in sheets if sheet.is_file())


def rgb(colour: str) -> NDArray[np.uint8]:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


def ramp(stops: Sequence[str], shares: NDArray[Any]) -> NDArray[np.uint8]:
    """A colour for each share from 0 to 1."""
    channels = np.array([rgb(stop) for stop in stops]).T
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(shares, places, channel) for channel in channels], axis=-1).astype(np.uint8)


def mixed(colour: str, other: str, share: float) -> str:
    return "#" + ramp((colour, other), np.array(share)).tobytes().hex()
