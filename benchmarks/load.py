"""Does every widget come up on a computer that is far too busy? (Linux)

Busy loops start once the kernel is idle, and stop five seconds after Run All ends. Then each widget is given a key.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from time import perf_counter

from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import Notebook, launch_chromium, serve

LOOPS = 8 * os.cpu_count()
CELLS, IN_A_CELL = 20, 10
SPIN = "import time\nend = time.monotonic() + 240\nwhile time.monotonic() < end: pass"
WIDGETS = """import geokit as gk
for seed in range({count} // 2):
    display(gk.watch("bfs", gk.generate(3, 3, seed=seed)), gk.play(gk.Match3(5, 5, seed=seed)))"""


@contextmanager
def busy():
    """Each loop has a session of its own, or Linux would schedule them as one and they would starve nothing."""
    loops = [subprocess.Popen([sys.executable, "-c", SPIN], start_new_session=True) for _ in range(LOOPS)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def answers_a_key(widget):
    sentence = widget.locator(".gk-sentence")
    try:
        expect(sentence).to_be_visible(timeout=20_000)
        before = sentence.text_content()
        widget.locator("canvas").press("ArrowRight")
        expect(sentence).not_to_have_text(before, timeout=20_000)
    except AssertionError:
        return False
    return widget.locator("canvas").evaluate("c => c.getContext('2d').getImageData(1, 1, 1, 1).data[3] > 0")


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, serve(folder) as server:
        nb = Notebook(launch_chromium(playwright), server, [WIDGETS.format(count=IN_A_CELL)] * CELLS)
        start = perf_counter()
        with busy():
            nb.run_all()
            nb.page.wait_for_timeout(5000)
        print(f"  Run All beside {LOOPS} busy loops: {perf_counter() - start:.0f} s", flush=True)
        alive = 0
        for place in range(CELLS):
            nb.page.evaluate("place => jupyterapp.shell.currentWidget.content.scrollToItem(place)", place)
            widgets = nb.page.locator(f"[data-windowed-list-index='{place}'] .gk")
            alive += sum(answers_a_key(widgets.nth(number)) for number in range(IN_A_CELL))
        late = sum("Failed to initialize model" in error for error in nb.errors)
        print(
            f"  {CELLS * IN_A_CELL - alive} of {CELLS * IN_A_CELL} are dead; {late} missed anywidget's deadline"
        )
