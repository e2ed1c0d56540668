"""The games' one way into the player, which is loaded only when it is opened, and may be absent."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from geokit.canvas.controls import Button
from geokit.canvas.panel import Panel

HAS_PLAYER = find_spec("geokit.player") is not None


def player_button(text: str, action: Callable[[], None], *classes: str) -> Button:
    """A button that opens the player, and is absent if that is."""
    button = Button(text, action, *classes)
    button.hidden = not HAS_PLAYER
    return button


def player_for(function: Any, *args: Any, isometric: bool = False, **kwargs: Any) -> Panel:
    """Record a call, as `gk.watch` does, and make the panel that plays it."""
    from geokit.player.watch import watch
    from geokit.player.widget import Player

    return Player(watch(function, *args, **kwargs), isometric)
