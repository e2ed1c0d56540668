"""Do the server, the games and a lesson fit in the memory that Binder guarantees? (Linux)

Each process's peak is added up, which counts shared libraries more than once and so errs on the high side.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import expect, sync_playwright

import geokit as gk
from benchmarks.timing import ROOT
from tests.browser.lab import Notebook, launch_chromium, serve
from tests.browser.site import first_game
from tests.browser.user import keys_to_finish_level, keys_to_swap

GUARANTEED = 450


def peak(status):
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def server_and_games(folder):
    with sync_playwright() as playwright, serve(folder) as server:
        notebook = Notebook(launch_chromium(playwright), server, name="00_play.ipynb").run_all()
        match3, twin = notebook.panel(), first_game()
        match3.keys(*keys_to_swap(twin))
        expect(match3.root).to_contain_text(f"Score {twin.score:,}", timeout=60_000)
        maze = notebook.show("gk.play(gk.MazeGame(seed=1))")
        maze.keys(*keys_to_finish_level(gk.MazeGame(seed=1)))
        expect(maze.root).to_contain_text("Level 2", timeout=60_000)
        parent, kernel = notebook.value("os.getppid(), os.getpid()", "import os")
        return [peak(Path(f"/proc/{process}/status").read_text()) for process in (parent, kernel)]


def lesson(file, folder):
    book = nbformat.read(file, 4)
    book.cells.append(
        nbformat.v4.new_code_cell("from pathlib import Path; print(Path('/proc/self/status').read_text())")
    )
    NotebookClient(book, resources={"metadata": {"path": folder}}).execute()
    return peak(book.cells[-1].outputs[0].text)


def main():
    with TemporaryDirectory() as folder:
        server, games = server_and_games(Path(folder))
        print(
            f"  server {server:.0f} MB; the first notebook, with both games played, {games:.0f} MB",
            flush=True,
        )
        lessons = {
            file.stem: lesson(file, folder) for file in sorted(ROOT.glob("notebooks/solutions/*.ipynb"))
        }
    largest = max(lessons, key=lessons.get)
    print(f"  a solved lesson: {min(lessons.values()):.0f} to {lessons[largest]:.0f} MB ({largest})")
    total = server + games + lessons[largest]
    print(f"  together {total:.0f} MB, {total / GUARANTEED:.0%} of Binder's {GUARANTEED}")
