"""Driving a panel as a person would. With no kernel, its handlers run at once."""

from geokit.canvas.controls import Button
from geokit.games.maze.rules import direction_to


def panel_of(window):
    return window._panels[-1]


def shown_in(control):
    if not control.hidden:
        yield control
        for child in control.children:
            yield from shown_in(child)


def buttons_of(panel):
    """Those that show, by their text."""
    return {each.description: each for each in shown_in(panel.box) if isinstance(each, Button)}


def press(panel, text):
    panel.post(buttons_of(panel)[text].use)


def swap(panel):
    panel.post(panel.swap, panel.game.hint())


def step(panel):
    panel.post(panel.move, direction_to(*panel.game.hint()[:2]))


def warning_of(panel):
    bar = panel.box.children[-1]
    return "" if bar.hidden else bar.children[0].value
