"""What a panel does with the page's messages."""

import geokit as gk
from geokit.canvas.controls import Button, Switch
from geokit.canvas.panel import Panel
from geokit.canvas.scene import Scene


class Blank(Panel):
    def __init__(self, *controls):
        super().__init__(10, 10, "Blank", [])
        self.lay_out(self.stage.canvas, controls)

    def render(self, now):
        self.say("Ready.")
        return Scene(10, 10, "#ffffff", []), False

    def hear(self, kind, *args):
        self._hear({"kind": kind, "args": args, "taken": 0, "mark": 1}, [])
        return self.sentence.value


def test_an_error_in_a_controls_action_shows_until_the_next_input():
    panel = Blank(button := Button("Divide", lambda: 1 / 0))
    assert "ZeroDivisionError" in panel.hear("use", button.id)
    assert "Ready." in panel.hear("press", 1, 2)  # for which it has no handler


def test_a_switch_is_lit_while_it_is_on_and_is_deaf_while_it_is_hidden():
    panel = Blank(switch := Switch("Plans"))
    panel.hear("use", switch.id)
    assert switch.describe()["attributes"]["aria-pressed"] == "true"
    panel.box.children[-1].hidden = True
    panel.hear("use", switch.id)
    assert switch.is_on


def test_an_upload_that_is_too_large_is_named():
    assert "vast.png is over 8 MB" in Blank().hear("too_large", "vast.png")


def test_every_class_of_a_control_is_one_word():
    """The page refuses any other, such as a tip that was given in a class's place."""

    def classes_in(control):
        return control.classes.union(*map(classes_in, control.children))

    maze, board = gk.generate(3, 3, seed=1), gk.Board.random(seed=1)
    for window in gk.play(maze), gk.play(board), gk.edit(maze), gk.edit(board):
        assert [name for name in classes_in(window._panels[0].box) if " " in name] == []
