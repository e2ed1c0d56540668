"""Does every widget come up on a computer that is far too busy? (Linux)

Busy loops start once the kernel is idle, and stop five seconds after Run All ends. Then each widget is given a key.
The widgets are spread over several notebooks. With all in one, the page answers so late that Jupyter hangs up on it.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from time import perf_counter

from playwright.sync_api import sync_playwright

from tests.browser.lab import Notebook, launch_chromium, serve

LOOPS = 8 * os.cpu_count()
NOTEBOOKS, CELLS, IN_A_CELL = 10, 2, 10
SPIN = (
    "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"  # it cannot outlive this process
)
WIDGETS = """import geokit as gk
for seed in range({count} // 2):
    display(gk.watch("bfs", gk.generate(3, 3, seed=seed)), gk.play(gk.Match3(5, 5, seed=seed)))"""
# How many of a cell's widgets have a picture, and answer a key with a new sentence.
COUNT_ALIVE = """async ([place, wanted]) => {
  const notebook = jupyterapp.shell.currentWidget.content;
  await notebook.scrollToItem(place);
  const before = new Map();
  const sentence = (panel) => panel.querySelector(".gk-sentence").textContent;
  const isPainted = (panel) => panel.querySelector("canvas").getContext("2d").getImageData(1, 1, 1, 1).data[3];
  const end = Date.now() + 60000;
  while (true) {
    for (const panel of notebook.widgets[place].node.querySelectorAll(".gk-ready")) {
      if (before.has(panel)) continue;
      before.set(panel, sentence(panel));
      panel.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    }
    const answered = [...before.keys()].filter((panel) => sentence(panel) !== before.get(panel));
    if (answered.length === wanted || Date.now() > end) return answered.filter(isPainted).length;
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}"""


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


def main():
    alive = late = 0
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, serve(folder) as server:
        browser = launch_chromium(playwright)
        for _ in range(NOTEBOOKS):
            nb = Notebook(browser, server, [WIDGETS.format(count=IN_A_CELL)] * CELLS)
            start = perf_counter()
            with busy():
                nb.run_all()
                nb.page.wait_for_timeout(5000)
            print(f"  Run All beside {LOOPS} busy loops: {perf_counter() - start:.0f} s", flush=True)
            alive += sum(nb.page.evaluate(COUNT_ALIVE, [place, IN_A_CELL]) for place in range(CELLS))
            late += sum("Failed to initialize model" in error for error in nb.errors)
            nb.close()
    widgets = NOTEBOOKS * CELLS * IN_A_CELL
    print(f"  {widgets - alive} of {widgets} are dead; {late} missed anywidget's deadline")
