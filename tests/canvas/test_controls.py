"""Controls, as the page is told of them and as it uses them."""

import pytest

from geokit.canvas.controls import Button, Column, Html, Menu, Number, shown_controls


def test_what_is_inside_a_hidden_box_is_not_sent():
    box = Column([inner := Column([text := Html("more")])])
    assert shown_controls(box) == [box, inner, text]
    inner.hidden = True
    assert shown_controls(box) == [box, inner] and inner.describe()["children"] == []


def test_a_name_stays_text():
    for control in Button("<b>"), Menu("Bot", ["<b>"]):
        assert "&lt;b&gt;" in control.describe()["html"]


def test_only_a_person_sets_off_a_menus_action():
    chosen = []
    menu = Menu("Level", [("Endless", 0), ("Level 1", 1), ("Level 2", 2)], chosen.append)
    menu.value = 2
    assert menu.describe()["value"] == "2"
    for place in "2", "7", "1":  # no change, an option that has gone, and a choice
        menu.use(place)
    assert chosen == [1]


@pytest.mark.parametrize(("typed", "value"), [("9", 9), ("1", 4), ("1e9", 12), ("6.6", 7), ("", 8)])
def test_a_field_keeps_to_whole_numbers_within_its_limits(typed, value):
    field = Number("Rows", 4, 12, lambda _: None)
    field.value = 8
    field.use(typed)
    assert field.describe()["value"] == str(value)
