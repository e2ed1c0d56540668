"""What the site costs a student: the bytes to download, and the wait for the first move.

The baseline is the same browser opening the same notebook in JupyterLab. Both hosts are on this machine.
"""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import Notebook, launch_chromium, serve
from tests.browser.site import Site, first_game, hosted, runtime
from tests.browser.user import keys_to_swap


def first_move(open_notebook):
    """The notebook, and the seconds from its link to a game, and to the score of a first move."""
    start = perf_counter()
    notebook = open_notebook()
    notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    panel, twin = notebook.panel(), first_game()
    shown = perf_counter()
    panel.keys(*keys_to_swap(twin))
    expect(panel.root).to_contain_text(f"Score {twin.score:,}", timeout=60_000)
    return notebook, shown - start, perf_counter() - start


def main():
    if not runtime():
        print("  Not run: GEOKIT_NODE_MODULES does not name a folder with pyodide.")
        return
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, folder = launch_chromium(playwright), Path(scratch)
        with serve(folder) as server:
            lab, *baseline = first_move(lambda: Notebook(browser, server, name="00_play.ipynb"))
            lab.close()
        with hosted(folder) as url:
            site, *times = first_move(lambda: Site(browser, url))
            site.value("0")  # every cell has run
        for name, ours, theirs in zip(("link to game", "link to first move"), times, baseline, strict=True):
            print(f"  {name}: {ours:.1f} s, {ours / theirs:.1f}× JupyterLab's {theirs:.1f} s")
        files = [file.read_bytes() for path in site.fetched if (file := folder / path[1:]).is_file()]
        plain, packed = (sum(map(len, each)) / 1e6 for each in (files, map(gzip.compress, files)))
        print(
            f"  the first notebook fetches {len(files)} files: {plain:.1f} MB, or {packed:.1f} MB with gzip"
        )
