"""Small helpers for buttons, bars and keys."""

from collections.abc import Iterator, Sequence
from typing import Any

import ipywidgets as ui

from geokit.core.arguments import Cell

ARROWS = {"ArrowUp": (-1, 0), "ArrowRight": (0, 1), "ArrowDown": (1, 0), "ArrowLeft": (0, -1)}


class Html(ui.HTML):  # type: ignore[misc]
    """Use this, never `ui.HTML`, whose style is a widget that Colab cannot load."""

    style = None


def family(widget: ui.Widget) -> Iterator[ui.Widget]:
    """A widget and all the widgets that it owns. Closing one closes none of these."""
    yield widget
    parts = getattr(widget, "layout", None), getattr(widget, "style", None), *getattr(widget, "children", ())
    for part in parts:
        if isinstance(part, ui.Widget):
            yield from family(part)


def styled(widget: Any, *classes: str) -> Any:
    widget._dom_classes = (*widget._dom_classes, *classes)
    return widget


def toolbar(controls: Sequence[ui.Widget]) -> ui.HBox:
    return styled(ui.HBox(list(controls)), "gk-bar")


def set_quietly(widget: ui.Widget, **values: Any) -> None:
    widget.set_by_program = True
    try:
        for name, value in values.items():
            setattr(widget, name, value)
    finally:
        widget.set_by_program = False


def show(widget: ui.Widget, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def unfold(widget: ui.Widget) -> bool:
    """Show it if it is hidden, or else hide it. True if it now shows."""
    show(widget, opening := bool(widget.layout.display == "none"))
    return opening


def light(button: ui.Button, on: object) -> None:
    (button.add_class if on else button.remove_class)("gk-on")


def moved(cursor: Cell | None, key: str, shape: tuple[int, int]) -> Cell:
    """A keyboard cursor after a key. The first key only makes it appear."""
    (row, col), (down, across) = cursor or (0, 0), ARROWS.get(key, (0, 0)) if cursor else (0, 0)
    return min(max(row + down, 0), shape[0] - 1), min(max(col + across, 0), shape[1] - 1)
