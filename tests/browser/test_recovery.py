"""No late, lost or reordered message leaves a widget dead or showing an old position."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL, wait_until
from tests.browser.test_traps import ALL_TAKEN, GAME

# anywidget imports each script from a Blob, and gives it two seconds.
SLOW_SCRIPTS = """() => {
  const Usual = Blob;
  const delay = "await new Promise((resolve) => setTimeout(resolve, 2100));";
  window.Blob = function (parts, options) {
    return new Usual(options?.type === "text/javascript" ? [delay, ...parts] : parts, options);
  };
  window.mend = () => (window.Blob = Usual);
}"""
# Run in the kernel. `fate(name)` gives the seconds for which a message is held up, or None if it is lost.
BAD_LINE = """
import random
from unittest import mock
from ipykernel.comm.comm import BaseComm
from geokit.canvas import bridge, panel

fate, loop, spoilt = lambda name: 0, asyncio.get_running_loop(), []

def carry(name, deliver):
    delay = fate(name)
    if delay == 0:
        return deliver()
    spoilt.append(name)
    if delay is not None:
        loop.call_later(delay, deliver)

def publish(comm, kind, data=None, usual=BaseComm.publish_msg, **others):
    said = data or {}
    name = said.get("content", {}).get("kind") or said.get("state", {}).get("_model_name") or kind
    carry(name, lambda: usual(comm, kind, data, **others))

def hear(self, content, buffers, usual=panel.Panel._hear):
    carry(content["kind"], lambda: usual(self, content, buffers))

def first(name, delay=None):
    return lambda each: delay if each == name and not spoilt else 0

mock.patch.object(BaseComm, "publish_msg", publish).start()
mock.patch.object(panel.Panel, "_hear", hear).start()
mock.patch.object(bridge, "PATIENCE", 0.2).start()
"""


@pytest.fixture
def bad(nb):
    nb.value("0", BAD_LINE)
    yield nb
    assert nb.value("spoilt", "mock.patch.stopall()"), "no message was interfered with"


def shows_player_at(nb, panel, cell):
    x, y = nb.place(cell)
    wait_until(lambda: panel.colours([(x, y - 14)]) == ["#ffffff"])


def test_a_script_that_misses_anywidgets_deadline_still_plays(nb):
    nb.page.evaluate(SLOW_SCRIPTS)
    try:
        panel = nb.show("gk.play(gk.MazeGame(seed=1))")
    finally:
        nb.page.evaluate("() => { mend() }")
    assert nb.errors == ["[anywidget] Failed to initialize model."]
    nb.errors.clear()
    panel.press("Hint")
    expect(panel.sentence).to_contain_text("The nearest crystal")
    panel.press("How was it carved?")
    nb.page.get_by_role("button", name="Back", exact=True).click()
    expect(panel.canvas).to_be_focused()


def test_the_last_frame_is_lost_and_no_input_follows(bad):
    panel = bad.show(GAME)
    bad.expect(ALL_TAKEN, True)
    bad.value("0", "fate = first('frame'); game.move('right'); top().refresh()")
    shows_player_at(bad, panel, (0, 1))


def test_a_game_goes_on_after_the_connection_drops(nb):
    panel = nb.show(GAME)
    nb.page.evaluate(f"() => {KERNEL}.reconnect()")
    nb.wait_for_kernel()
    panel.keys("ArrowRight")
    shows_player_at(nb, panel, (0, 1))


def test_the_pages_greeting_is_lost(bad):
    bad.value("0", "fate = first('greeting')")
    panel = bad.show(GAME)
    panel.keys("ArrowRight")
    shows_player_at(bad, panel, (0, 1))
    expect(panel.root.get_by_role("status")).to_be_hidden()


def test_greetings_that_a_slow_kernel_hears_late_do_not_each_fetch_the_whole_state(nb):
    nb.show(GAME)
    nb.expect(ALL_TAKEN, True)
    repeat = "top()._hear({'kind': 'greeting', 'args': [top().page], 'taken': 1, 'mark': 1}, [])"
    assert nb.value("top().stage.pictures_made - made", f"made = top().stage.pictures_made; {repeat}") == 0


def test_the_message_that_opens_the_bridge_is_lost(bad):
    bad.value("0", "fate = first('WidgetModel')")
    panel = bad.show(GAME)
    panel.keys("ArrowRight")
    shows_player_at(bad, panel, (0, 1))


def test_after_many_are_lost_and_reordered_the_page_has_the_whole_state(bad):
    panel = bad.show("gk.play(gk.MazeGame(seed=1, level=3))")
    bad.expect("top().bridge.is_watched", True)
    bad.value("0", "dice = random.Random(1); fate = lambda name: dice.choice([0, 0, 0, 0.05, 0.2, None])")
    for key in ["ArrowLeft", "ArrowUp", "h", "ArrowRight", "v", "ArrowDown", " "] * 4:
        panel.keys(key)
    wait_until(lambda: "frame" in bad.value("spoilt"))
    bad.value("0", "fate = lambda name: 0")

    def caught_up():
        idle = "not top().is_behind and not top().bridge.on_their_way"
        wait_until(lambda: bad.value(idle) and panel.settled() and bad.value(idle), 60)
        return panel.picture(), panel.root.locator(".gk-html, button:visible").all_inner_texts()

    recovered = caught_up()
    bad.value("0", "top().bridge.start_afresh(True); top().stage.start_afresh(); top().refresh()")
    assert caught_up() == recovered


def test_a_widget_says_so_if_ipycanvas_does_not_load(nb):
    name_module = "for model in SHARED[1:]: model.close(); model._model_module = '{}'"
    nb.value("0", "from geokit.canvas.window import SHARED\n" + name_module.format("not-installed"))
    try:
        nb.run(GAME)
        expect(nb.page.locator(".gk").get_by_role("alert")).to_contain_text(
            "ipycanvas's script has not loaded"
        )
    finally:
        nb.value("0", name_module.format("ipycanvas"))
    shows_player_at(nb, nb.show(GAME), (0, 0))
