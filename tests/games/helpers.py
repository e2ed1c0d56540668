"""Driving a panel as a person would. With no kernel, its handlers run at once."""

from geokit.canvas.controls import Button, family
from geokit.games.maze.rules import direction_to


def panel_of(window):
    return window._panels[-1]


def buttons_of(panel):
    """Those that show, by their text."""
    shown = family(panel.box, with_hidden=False)
    return {each.description: each for each in shown if isinstance(each, Button) and not each.hidden}


def press(panel, text):
    buttons_of(panel)[text].click()


def swap(panel):
    panel.post(panel.swap, panel.game.hint())


def step(panel):
    panel.post(panel.move, direction_to(*panel.game.hint()[:2]))


def warning_of(panel):
    bar = panel.box.children[-1]
    return "" if bar.hidden else bar.children[0].value
