"""From a key to changed pixels, in real JupyterLab, beside a bare ipycanvas that moves one dot."""

import tempfile
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.lab import Notebook, launch_chromium, serve

BARE = """from ipycanvas import Canvas, hold_canvas
canvas, place = Canvas(width={}, height={}, layout={{"width": "{}px", "height": "auto"}}), [200]
def move(key, *_):
    place[0] += 40 if key == "ArrowRight" else -40
    with hold_canvas():
        canvas.clear()
        canvas.fill_circle(place[0], 200, 20)
canvas.on_key_down(move)
canvas"""

# A frame has landed once the view's canvas is drawn on. Reading a pixel back forces the painting to finish,
# and the next animation frame is when it shows.
PROBE = """() => {
  window.frames_at = [];
  const original = CanvasRenderingContext2D.prototype.drawImage;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    original.apply(this, args);
    if (this.canvas.isConnected) requestAnimationFrame(() => {
      if (window.landed) this.getImageData(0, 0, 1, 1);
      frames_at.push(performance.now());
      window.landed?.(performance.now() - window.pressed);
      window.landed = null;
    });
  };
  window.addEventListener("keydown", () => (window.pressed = performance.now()), true);
}"""


def key_to_pixel(nb, keys, before=lambda: None):
    canvas, times = nb.page.locator(".jp-OutputArea canvas"), []
    canvas.scroll_into_view_if_needed()
    for key in keys:
        before()
        canvas.focus()
        nb.page.wait_for_timeout(260)
        nb.page.evaluate("() => { window.delay = new Promise(resolve => (window.landed = resolve)) }")
        nb.page.keyboard.press(key)
        times.append(nb.page.evaluate("window.delay"))
    return median(times[2:])


def bare(nb, width, height):
    nb.run(BARE.format(2 * width, 2 * height, width))
    return key_to_pixel(nb, ["ArrowRight", "ArrowLeft"] * 15)


def frames_shown(nb, seconds=5):
    """The share of the frames that were due, counting two that land together as one."""
    nb.page.wait_for_timeout(500)
    start = nb.page.evaluate("performance.now()")
    nb.page.wait_for_timeout(1000 * seconds)
    times = sorted(time for time in nb.page.evaluate("frames_at") if start <= time < start + 1000 * seconds)
    return sum(later - earlier > 5 for earlier, later in zip([0, *times], times, strict=False)) / (
        30 * seconds
    )


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, serve(folder) as server:
        nb = Notebook(launch_chromium(playwright), server, ["import geokit as gk"]).run_all()
        nb.page.evaluate(PROBE)
        baseline = bare(nb, 700, 410)
        print(f"  bare canvas, the game's size: {baseline:.0f} ms")
        for side in 13, 101:
            nb.show(
                f"game = gk.MazeGame(gk.generate({side}, {side}, 'tunneler', 1), seed=1, enemies=False); gk.play(game)"
            )
            down, across = nb.value("[b - a for a, b in zip(*game.hint()[:2])]")
            there_and_back = (
                ["ArrowUp", "ArrowDown"][::-down] if down else ["ArrowLeft", "ArrowRight"][::-across]
            )
            delay = key_to_pixel(nb, there_and_back * 15)
            print(f"  {side}×{side} level: {delay:.0f} ms, {delay / baseline:.2f}×")
            nb.show(
                "game.restart(); gk.play(game, bot='bfs')"
                if side > 13
                else "gk.play(gk.Match3(seed=1), 'random')"
            )
            print(
                f"  frames shown, {'walking the large level' if side > 13 else 'match-3'}: {frames_shown(nb):.0%}"
            )

        baseline = bare(nb, 420, 396)
        print(f"  bare canvas, the player's size: {baseline:.0f} ms")
        for side in 30, 100:
            panel = nb.show(f"gk.watch('bfs', gk.generate({side}, {side}, seed=1, loops=0.1))")
            delay = key_to_pixel(nb, ["End"] * 15, before=lambda panel=panel: panel.keys("Home"))
            print(f"  seek from first to last, BFS on {side}×{side}: {delay:.0f} ms, {delay / baseline:.2f}×")
            delay = key_to_pixel(nb, ["ArrowLeft"] * 15)
            print(f"  a step back near the end: {delay:.0f} ms, {delay / baseline:.2f}×")
        panel.choose("Speed", "64×")
        panel.keys("Home", " ")
        nb.page.wait_for_timeout(8000)
        panel.keys(" ")
        nb.page.wait_for_timeout(1000)
        lag = nb.page.evaluate("frames_at.at(-1) - pressed")
        reached = panel.root.locator(".gk-place").inner_text().partition(" /")[0]
        print(f"  after 8 s at 64×: at event {reached}, with 4,096 due; stops in {lag:.0f} ms")
        count = nb.page.evaluate("frames_at.length")
        nb.page.wait_for_timeout(3000)
        print(f"  frames in 3 idle seconds: {nb.page.evaluate('frames_at.length') - count}")
        nb.close()
