"""Buttons, menus, text and the boxes that hold them.

These are not ipywidgets, each of which costs three models and their messages. A control describes an element of the
page, and that description travels in the panel's frames. controls.js makes the element.
"""

from collections.abc import Callable, Iterable
from html import escape
from itertools import count
from typing import Any

from geokit.core.arguments import Cell, Shape

ARROWS = {"ArrowUp": (-1, 0), "ArrowRight": (0, 1), "ArrowDown": (1, 0), "ArrowLeft": (0, -1)}
NUMBERS = count()
Action = Callable[..., object]  # what a control does when it is used


def ignore(*args: object) -> None: ...


class Control:
    """Change any attribute, and the page follows with the next frame."""

    def __init__(self, tag: str, *classes: str) -> None:
        self.id, self.tag, self.classes = str(next(NUMBERS)), tag, set(classes)
        self.children: list[Control] = []
        self.attributes: dict[str, object] = {}
        self.style: dict[str, str] = {}
        self.hidden, self.disabled, self.tooltip = False, False, ""

    def describe(self) -> dict[str, Any]:
        """What the page needs to make the element. A hidden control's children wait until it is shown."""
        style = ";".join(f"{name}:{value}" for name, value in self.style.items())
        optional = {"style": style, "hidden": self.hidden, "disabled": self.disabled, "title": self.tooltip}
        return {
            "tag": self.tag,
            "classes": sorted(self.classes),
            "attributes": self.attributes | {name: value for name, value in optional.items() if value},
            "children": [] if self.hidden else [child.id for child in self.children],
        }

    def use(self, text: str = "") -> object:
        """A person has clicked it, or has given it this value. The panel calls this, and shows any error."""
        raise NotImplementedError


class Row(Control):
    """Side by side, unless its style says otherwise."""

    def __init__(self, children: Iterable[Control] = (), *classes: str) -> None:
        super().__init__("div", "gk-box", *classes)
        self.children = list(children)


class Column(Row):
    def __init__(self, children: Iterable[Control] = (), *classes: str) -> None:
        super().__init__(children, "gk-column", *classes)


class Html(Control):
    """The value is shown as it is, so escape any text that a user wrote."""

    def __init__(self, value: str = "", *classes: str) -> None:
        super().__init__("div", "gk-html", *classes)
        self.value = value

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"html": self.value}


class Button(Control):
    """The page's script itself serves those of the classes gk-upload and gk-full."""

    def __init__(self, text: str, action: Action = ignore, *classes: str, tip: str = "") -> None:
        super().__init__("button", "gk-button", *classes)
        self.description, self.tooltip, self.action = text, tip, action
        self.attributes["data-control"] = self.id
        if "gk-icon" in classes:
            self.attributes["aria-label"] = tip

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"html": escape(self.description)}

    def use(self, text: str = "") -> object:
        return self.action()


class Switch(Button):
    """A click turns it on or off, and then calls the action. It is lit while it is on."""

    is_on = False

    def describe(self) -> dict[str, Any]:
        light(self, self.is_on)
        return super().describe()

    def use(self, text: str = "") -> object:
        self.is_on = not self.is_on
        return self.action()


class Chooser(Control):
    """A control with a value. The action is called when a person changes that, and not when the program does."""

    def __init__(self, tag: str, name: str, value: Any, action: Action) -> None:
        super().__init__(tag)
        self.name, self.value, self.action = name, value, action
        self.attributes |= {"data-control": self.id, "aria-label": name}

    def choose(self, value: Any) -> None:
        if value != self.value:
            self.value = value
            self.action(value)


class Menu(Chooser):
    """Each option is a pair of a text and the value that it stands for. A lone text may be given for both."""

    def __init__(self, name: str, options: Iterable[Any], action: Action = ignore, value: Any = None) -> None:
        self.options = [(option, option) if isinstance(option, str) else option for option in options]
        super().__init__("select", name, self.options[0][1] if value is None else value, action)

    def describe(self) -> dict[str, Any]:
        html, chosen = "", "none"
        for place, (text, value) in enumerate(self.options):
            html += f'<option value="{place}">{escape(text)}</option>'
            if value == self.value:
                chosen = str(place)
        return super().describe() | {"html": html, "value": chosen}

    def use(self, text: str = "") -> None:
        if int(text) < len(self.options):  # the options may have changed while the choice was on its way
            self.choose(self.options[int(text)][1])


class Number(Chooser):
    """A whole number within limits. The kind is "number" for a field, or "range" for a slider."""

    def __init__(self, name: str, least: int, most: int, action: Action, kind: str = "number") -> None:
        super().__init__("input", name, least, action)
        self.attributes["type"] = kind
        self.least, self.most = least, most

    def describe(self) -> dict[str, Any]:
        self.attributes |= {"min": self.least, "max": self.most}
        return super().describe() | {"value": str(self.value)}

    def use(self, text: str = "") -> None:
        if text:  # a field that holds no number gives no text
            self.choose(round(min(max(float(text), self.least), self.most)))


def shown_controls(control: Control) -> list[Control]:
    """A control, and all inside it that the page needs to know of."""
    found = [control]
    if not control.hidden:
        for child in control.children:
            found += shown_controls(child)
    return found


def toolbar(controls: Iterable[Control]) -> Row:
    return Row(controls, "gk-bar")


def labelled(chooser: Chooser) -> Row:
    """The control with its name beside it."""
    return Row([Html(escape(chooser.name)), chooser], "gk-labelled")


def show(control: Control, visible: object) -> None:
    control.hidden = not visible


def light(button: Button, on: object) -> None:
    """Show whether the button's option is on."""
    button.attributes["aria-pressed"] = "true" if on else "false"


def moved(cursor: Cell | None, key: str, shape: Shape) -> Cell:
    """A keyboard cursor after a key. The first key only makes it appear."""
    if cursor is None:
        return 0, 0
    down, across = ARROWS.get(key, (0, 0))
    return min(max(cursor[0] + down, 0), shape[0] - 1), min(max(cursor[1] + across, 0), shape[1] - 1)
