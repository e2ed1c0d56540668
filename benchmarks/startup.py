"""What Run All on the first notebook costs, in real JupyterLab, beside six bare canvases.

Each run has a new page and a new, idle kernel. The two notebooks take turns.
"""

import shutil
import tempfile
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.lab import TRAFFIC, Notebook, launch_chromium, serve
from tests.browser.relay import relayed

RUNS = 3
BARE = """from ipycanvas import Canvas
canvas = Canvas(width=400, height=400)
canvas.fill_rect(0, 0, 400, 400)
canvas"""
FIRST_PICTURE = """() => new Promise((resolve) => {
  const start = performance.now();
  const isPainted = (canvas) => canvas.getContext("2d").getImageData(1, 1, 1, 1).data[3];
  (function look() {
    if ([...document.querySelectorAll(".jp-OutputArea canvas")].some(isPainted)) resolve(performance.now() - start);
    else requestAnimationFrame(look);
  })();
  jupyterapp.commands.execute("notebook:run-all-cells");
})"""


def run_all(title, nb, link):
    """Prints what the kernel sent, and returns the seconds to the first picture."""
    nb.page.wait_for_timeout(1500)  # JupyterLab is still starting
    nb.page.evaluate(TRAFFIC)
    before = link.pushed
    seconds = nb.page.evaluate(FIRST_PICTURE) / 1000
    nb.value("0")  # every cell has run
    for place in range(nb.page.evaluate("jupyterapp.shell.currentWidget.model.cells.length")):
        nb.page.evaluate("place => jupyterapp.shell.currentWidget.content.scrollToItem(place)", place)
    pushed = None
    while pushed != link.pushed:
        pushed = link.pushed
        nb.page.wait_for_timeout(4000)
    traffic = nb.page.evaluate("traffic")
    nb.close()
    print(
        f"  {title}: {traffic['models']} models, {(pushed - before) / 1000:.0f} kB, {traffic['messages']} messages; "
        f"first picture in {seconds:.2f} s"
    )
    return seconds


def main():
    ratios = []
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
        serve(folder) as near,
        relayed(near) as (server, link),
    ):
        browser = launch_chromium(playwright)
        for run in range(RUNS):
            name = shutil.copy(server.folder / "00_play.ipynb", server.folder / f"play_{run}.ipynb").name
            ours = run_all("00_play", Notebook(browser, server, name=name), link)
            bare = run_all("six bare canvases", Notebook(browser, server, [BARE] * 6), link)
            ratios.append(ours / bare)
    print(f"  the first picture takes {median(ratios):.2f}× as long, as the median of {RUNS} pairs")
