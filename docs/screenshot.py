"""Make the README's picture, from real JupyterLab: python -m docs.screenshot"""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.lab import Notebook, launch_chromium, serve

SHOTS = {
    "gk.play(gk.Match3(seed=1))": ["h"],
    "gk.play(gk.MazeGame(seed=3, level=3))": [],
    "gk.watch('astar', gk.generate(11, 12, seed=4, loops=0.3), (5, 2), (8, 10))": ["ArrowRight"] * 22,
}
GAP = 24

with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, serve(folder) as server:
    page = {"viewport": {"width": 1500, "height": 900}, "device_scale_factor": 1.5}
    notebook = Notebook(launch_chromium(playwright), server, ["import geokit as gk"], **page).run_all()
    images = []
    for code, keys in SHOTS.items():
        panel = notebook.show(code)
        panel.keys(*keys)
        panel.canvas.blur()
        panel.settled()
        images.append(Image.open(BytesIO(panel.root.screenshot())))
    notebook.close()

match3, maze, player = images
sheet = Image.new("RGB", (match3.width + GAP + maze.width, maze.height + GAP + player.height), "white")
sheet.paste(match3)
sheet.paste(maze, (match3.width + GAP, 0))
sheet.paste(player, ((sheet.width - player.width) // 2, maze.height + GAP))
sheet.save(Path(__file__).parent.parent / "docs/screenshot.png", optimize=True)
