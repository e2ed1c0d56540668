"""Colab, VS Code and Safari cannot be run here. Each stand-in does the one thing that differs in their source."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import KERNEL, wait_until
from tests.browser.test_traps import GAME

VIEW = "application/vnd.jupyter.widget-view+json"
# As google.colab.output: the manager's address is known only once it has been enabled.
COLAB = """import sys, types
output = sys.modules["google.colab.output"] = types.ModuleType("output")
output._widgets = types.SimpleNamespace(_installed_url=None)
output.enable_custom_widget_manager = lambda: setattr(output._widgets, "_installed_url", "manager.js")
"""
RUN_AS_COLAB = f"""async (code) => {{
  const future = {KERNEL}.requestExecute({{ code }}, true, {{ colab: {{ cell_id: "one" }} }}), outputs = [];
  future.onIOPub = ({{ content }}) => content.execution_count && content.data && outputs.push(content);
  await future.done;
  return outputs;
}}"""
# Safari on iOS opens no dialog for an input that is not in the page. Before 16.4 it cannot inflate.
OLD_SAFARI = """() => {
  const [click, address, inflater] = [HTMLInputElement.prototype.click, URL.createObjectURL, DecompressionStream];
  HTMLInputElement.prototype.click = function () { if (this.isConnected) click.call(this) };
  URL.createObjectURL = (blob) => ((window.blob_type = blob.type), address(blob));
  window.DecompressionStream = undefined;
  window.mend = () => {
    [HTMLInputElement.prototype.click, URL.createObjectURL, window.DecompressionStream] = [click, address, inflater];
  };
}"""


def test_colab_is_asked_for_its_manager_and_a_cell_closes_its_old_window(nb):
    nb.value("0", COLAB)
    try:
        (shown,) = nb.page.evaluate(RUN_AS_COLAB, "old = gk.play(gk.Match3()); old")
        assert shown["metadata"][VIEW] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}
        assert nb.value("old.comm is not None")
        nb.page.evaluate(RUN_AS_COLAB, "pass")
        assert nb.value("old.comm is None")
    finally:
        nb.value("0", "del sys.modules['google.colab.output']")


def test_vs_code_hears_only_the_keys_that_are_its_own(nb):
    """Its page passes on each key that bubbles up to the window, and it has no .jp-Cell."""
    panel = nb.show(GAME)
    panel.root.evaluate(
        """panel => { window.cell = panel.closest(".jp-Cell"); cell.classList.remove("jp-Cell"); window.passed = [];
                      window.addEventListener("keydown", (window.pass = (event) => passed.push(event.key))) }"""
    )
    try:
        panel.keys("d", "d", "ArrowDown", "a", "x", "j")
        panel.root.get_by_role("button", name="Hint").focus()
        nb.page.keyboard.type("dd")
        panel.keys("Escape")
        nb.expect("game.player", (1, 3))
        assert nb.page.evaluate("passed") == ["Escape"]
    finally:
        nb.page.evaluate("() => { removeEventListener('keydown', pass); cell.classList.add('jp-Cell') }")


def test_an_old_ipad_plays_saves_and_uploads(nb, tmp_path):
    nb.page.evaluate(OLD_SAFARI)
    try:
        panel = nb.show(GAME)
        panel.tap(nb.place((0, 3)))
        nb.expect("game.player, top().bridge.packs", ((0, 1), False))
        with nb.page.expect_download() as download:
            panel.press("Save")
        assert nb.page.evaluate("blob_type")
        download.value.save_as(tmp_path / "saved.json")
        panel.press("Restart"), panel.press("File")
        nb.expect("game.player", (0, 0))
        with nb.page.expect_file_chooser() as chooser:
            panel.press("Upload")
        chooser.value.set_files(tmp_path / "saved.json")
        nb.expect("game.player", (0, 1))
    finally:
        nb.page.evaluate("mend()")


@pytest.mark.parametrize("part", [".gk-head", ".gk-current"])
def test_colours_without_color_mix(nb, part):
    panel = nb.show("gk.watch('bfs', gk.generate(3, 3, seed=1))")
    panel.keys("ArrowRight")
    rename = """([old, name]) => document.querySelectorAll("style").forEach((style) => {
        if (style.textContent.includes(".gk-panel")) style.textContent = style.textContent.replaceAll(old, name) })"""
    nb.page.evaluate(rename, ["color-mix(", "unknown-mix("])
    try:
        wait_until(lambda: panel.root.locator(part).count())
        expect(panel.root.locator(part).first).to_have_css("background-color", re.compile(r"rgba\([1-9]"))
        expect(panel.root).to_have_css("border-top-style", "solid")
    finally:
        nb.page.evaluate(rename, ["unknown-mix(", "color-mix("])
