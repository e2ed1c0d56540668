"""The legend offers other ways to draw a variable, and says how to ask `watch` for the one that was chosen."""

from html import unescape

import pytest

import geokit as gk
from geokit.canvas.controls import Button
from geokit.player.widget import Player
from tests.player import styles

MAZE = gk.generate(4, 5, seed=3, loops=0.3)


def choose(player, name, text):
    player.offer_styles(name)
    offers = {each.description: each for each in player.chooser.children if isinstance(each, Button)}
    player.post(offers[text].use)
    player.render(0)
    assert not player.message
    return list(offers)


def kept(player):
    """The keywords that the player shows, read back as Python."""
    html = "".join(getattr(each, "value", "") for each in player.chooser.children)
    return eval(f"dict({unescape(html.partition('<code>')[2].partition('</code>')[0])})")


@pytest.mark.parametrize("show", [None, ["frontier", "cell"], {"cell": False, "came_from": True}])
def test_the_keywords_on_show_give_what_was_chosen(show):
    run = gk.watch(styles.textbook, MAZE, show=show)
    player = Player(run)
    player.seek(step := player.stops[4])
    offers = choose(player, "frontier", "set")
    assert offers[0] == "queue" and "text" in offers and "Draw on this" not in offers
    assert player.position == step and player.run.drawn == run.drawn | {"frontier": "set"}
    assert gk.watch(styles.textbook, MAZE, **kept(player)).drawn == player.run.drawn
    choose(player, "frontier", "text")
    assert "frontier" not in player.run.drawn and 'data-pick="choose frontier"' in player.variables.value
    choose(player, "frontier", "queue")
    assert player.run.drawn == run.drawn
    player.close()


def test_drawing_on_another_variable():
    def count(roads):
        totals = [0, 0, 0]
        for town in roads:
            for other in roads[town]:
                totals[other] += 1

    player = Player(gk.watch(count, {0: [1, 2], 1: [2], 2: []}))
    player.seek(player.stops[-1])
    for name, world in ("totals", "table"), ("roads", "graph"):
        choose(player, name, "Draw on this")
        assert kept(player) == {"on": name} and player.run.drawn_on == world
    player.close()
