"""From a key to changed pixels, in real JupyterLab, beside a bare ipycanvas that moves one dot."""

import random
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
  const request = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (action) => request((time) => {
    window.is_in_frame = true;
    try { action(time) } finally { window.is_in_frame = false }
  });
  const original = CanvasRenderingContext2D.prototype.drawImage;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    original.apply(this, args);
    if (!this.canvas.isConnected || window.is_due) return;
    window.is_due = true;
    // A drawing made during an animation frame shows with that frame, and any other with the next.
    (window.is_in_frame ? queueMicrotask : request)(() => {
      window.is_due = false;
      if (window.landed) this.getImageData(0, 0, 1, 1);
      frames_at.push(performance.now());
      window.landed?.(performance.now() - window.pressed);
      window.landed = null;
    });
  };
  for (const type of ["keydown", "pointerdown", "pointermove"])
    window.addEventListener(type, () => (window.pressed = performance.now()), true);
}"""


def key_to_pixel(nb, canvas, keys):
    """Milliseconds for each key. A pair of keys times only its second."""
    canvas.evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
    canvas.focus()
    nb.page.wait_for_timeout(400)
    for *untimed, timed in keys:
        for key in untimed:
            nb.page.keyboard.press(key)
        nb.page.wait_for_timeout(260 + random.uniform(0, 17))  # anywhere between two of the screen's frames
        nb.page.evaluate("() => { window.delay = new Promise(resolve => (window.landed = resolve)) }")
        nb.page.keyboard.press(timed)
        yield nb.page.evaluate("window.delay")


def compare(nb, title, keys, rounds=8):
    """The panel in the first cell and the bare canvas in the second take turns, so that noise falls on both."""
    ours, bare = (nb.page.locator(".jp-OutputArea canvas").nth(place) for place in (0, 1))
    times, baseline = [], []
    for _ in range(rounds):
        times += key_to_pixel(nb, ours, keys)
        baseline += key_to_pixel(nb, bare, [["ArrowRight"], ["ArrowLeft"]] * 4)
    delay, least = median(times), median(baseline)
    print(f"  {title}: {delay:.0f} ms, {delay / least:.2f}× the bare canvas's {least:.0f} ms")


def beside_bare(browser, server, width, height):
    cells = ["import geokit as gk", BARE.format(2 * width, 2 * height, width)]
    nb = Notebook(browser, server, cells).run_all()
    nb.page.evaluate(PROBE)
    return nb


def games(nb):
    for side in 13, 101:
        level = f"gk.generate({side}, {side}, 'tunneler', 1)"
        nb.show(f"game = gk.MazeGame({level}, seed=1, enemies=False); gk.play(game)")
        down, across = nb.value("[b - a for a, b in zip(*game.hint()[:2])]")
        there_and_back = ["ArrowUp", "ArrowDown"][::-down] if down else ["ArrowLeft", "ArrowRight"][::-across]
        compare(nb, f"a key on a {side}×{side} level", [[key] for key in there_and_back * 4])
    nb.close()


def player(nb):
    for side in 30, 100:
        panel = nb.show(f"gk.watch('bfs', gk.generate({side}, {side}, seed=1, loops=0.1))")
        compare(nb, f"BFS on {side}×{side}, from first to last", [["Home", "End"]] * 8, rounds=5)
        compare(nb, f"BFS on {side}×{side}, a step back near the end", [["ArrowLeft"]] * 8, rounds=5)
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


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, serve(folder) as server:
        browser = launch_chromium(playwright)
        games(beside_bare(browser, server, 700, 410))
        player(beside_bare(browser, server, 420, 396))
