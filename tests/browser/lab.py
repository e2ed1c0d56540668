"""A real Jupyter server and a real browser, for the tests, the benchmarks and the screenshots."""

import ast
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
]
QUIET = [
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
NUMBERS = count()

# Runs code in the notebook's kernel, outside any cell, and gives back an expression's repr.
EVALUATE = """async ([code, expression]) => {
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const { content } = await kernel.requestExecute({ code, silent: true, user_expressions: { it: expression } }).done;
  const answer = content.status === "ok" ? content.user_expressions.it : content;
  if (answer.status !== "ok") throw new Error(answer.ename + ": " + answer.evalue);
  return answer.data["text/plain"];
}"""

KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
# Counts what the kernel sends from now on, in `window.traffic`.
TRAFFIC = f"""() => {{
  window.traffic = {{ messages: 0, models: 0, frames: 0, bytes: 0 }};
  window.counter ??= {KERNEL}.anyMessage.connect((_, {{ msg, direction }}) => {{
    if (direction !== "recv") return;
    traffic.messages += 1;
    traffic.models += msg.header.msg_type === "comm_open";
    traffic.frames += msg.content.data?.content?.kind === "frame";
    traffic.bytes += JSON.stringify(msg).length + (msg.buffers ?? []).reduce((sum, each) => sum + each.byteLength, 0);
  }});
}}"""


def launch_chromium(playwright):
    """The Chromium on PATH, else Playwright's own."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return result


def answers(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=2):
            return True
    except OSError:
        return False


def private_settings(folder):
    """An environment in which Jupyter neither reads nor changes the user's own settings."""
    home = Path(folder) / ".jupyter"
    settings = home / "lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))
    (home / "labconfig").mkdir(exist_ok=True)  # nbgrader comes with the tests' tools, and a student has none
    (home / "labconfig/page_config.json").write_text('{"disabledExtensions": {"@jupyter/nbgrader": true}}')
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    return os.environ | dict.fromkeys(names, str(home))


@contextmanager
def running(command, folder, url, env=None):
    """A server, from when it answers at the address."""
    with (Path(folder) / ".server.log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=env or private_settings(folder), stdout=log, stderr=log
        )
    try:
        wait_until(lambda: process.poll() is not None or answers(url), 90)
        assert process.poll() is None, (Path(folder) / ".server.log").read_text()
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()


class Server:
    def __init__(self, folder, url, token):
        self.folder, self.url, self.token = Path(folder), url, token


@contextmanager
def serve(folder, python=sys.executable):
    """Start Jupyter the way a user does, with `geokit lab`."""
    port, token = free_port(), secrets.token_hex(8)
    server = Server(folder, f"http://127.0.0.1:{port}", token)
    flags = ["--port", str(port), f"--IdentityProvider.token={token}", "--no-browser", *QUIET]
    with running([python, "-m", "geokit", "lab", str(folder), *flags], folder, f"{server.url}/api"):
        yield server


class Notebook:
    """A notebook open in a page of its own."""

    def __init__(self, browser, server, cells=(), name=None, app="lab", **options):
        self.server, number = server, next(NUMBERS)
        self.name = name or f"test_{number}.ipynb"
        if not name:
            book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
            book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(book, server.folder / self.name)
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        elsewhere = re.compile(f"^(?!{re.escape(server.url)}|blob:|data:)")
        self.context.route(elsewhere, lambda route: route.abort())
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        route = f"lab/workspaces/w{number}/tree" if app == "lab" else "notebooks"
        self.page.goto(f"{server.url}/{route}/{self.name}?token={server.token}", timeout=90_000)
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'", timeout=90_000
        )

    def reload(self):
        self.command("docmanager:save")
        self.page.reload(timeout=90_000)
        self.wait_for_kernel()

    def command(self, name, **args):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, args]
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        return self

    def show(self, code):
        self.run(code)
        return self.panel()

    def run(self, code):
        """Make this the first cell, and run it. It goes above any text that the notebook begins with."""
        for old in self.page.locator(".gk-panel").all():
            old.evaluate("panel => panel.classList.add('old')")
        self.page.evaluate(
            """code => { const book = jupyterapp.shell.currentWidget.content;
                         const shared = book.model.sharedModel;
                         if (shared.cells[0].cell_type !== "code") shared.insertCell(0, { cell_type: "code" });
                         shared.cells[0].setSource(code); book.activeCellIndex = 0; }""",
            code,
        )
        self.command("notebook:run-cell")
        assert not self.page.locator(".jp-RenderedText[data-mime-type*=error]").all_inner_texts()

    def panel(self, index=0):
        return Panel(self, self.page.locator(".gk-panel.gk-ready:visible:not(.old)").nth(index))

    def value(self, expression, code=""):
        return ast.literal_eval(
            ast.literal_eval(self.page.evaluate(EVALUATE, [code, f"repr(({expression}))"]))
        )

    def place(self, cell, view="top().picture.view"):
        """Where a cell is drawn."""
        return self.value(f"{view}.centres({cell}).tolist()")

    def expect(self, expression, wanted):
        deadline = time.monotonic() + 15
        while (found := self.value(expression)) != wanted and time.monotonic() < deadline:
            time.sleep(0.05)
        assert found == wanted

    def close(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.context.close()


class Panel:
    def __init__(self, notebook, root):
        self.notebook, self.page, self.root = notebook, root.page, root
        self.canvas, self.sentence = root.locator("canvas"), root.locator(".gk-sentence")
        root.wait_for(timeout=60_000)
        root.evaluate("panel => panel.scrollIntoView({block: 'center'})")
        wait_until(lambda: self.canvas.evaluate("c => c.getContext('2d').getImageData(1, 1, 1, 1).data[3]"))

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def choose(self, name, option):
        self.root.get_by_label(name, exact=True).select_option(label=option)

    def keys(self, *keys):
        self.canvas.focus()
        for key in keys:
            self.page.keyboard.press(key)

    def on_page(self, point):
        """From a scene's coordinates to the page's."""
        box = self.canvas.bounding_box()
        scale = box["width"] / (self.canvas.evaluate("c => c.width") / 2)
        return box["x"] + point[0] * scale, box["y"] + point[1] * scale

    def click(self, point):
        self.page.mouse.click(*self.on_page(point))

    def tap(self, point):
        self.page.touchscreen.tap(*self.on_page(point))

    def drag(self, start, end):
        self.page.mouse.move(*self.on_page(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_page(end), steps=5)
        self.page.mouse.up()

    def colours(self, points):
        pixels = self.canvas.evaluate(
            "(c, points) => points.map(([x, y]) => [...c.getContext('2d').getImageData(2 * x, 2 * y, 1, 1).data])",
            [list(point) for point in points],
        )
        return ["#" + bytes(pixel[:3]).hex() for pixel in pixels]

    def film(self, action, points):
        """For each frame of the film that the action starts: the text, and the colours at the points."""
        self.canvas.evaluate(
            """(c, points) => { window.filmed = new Promise((resolve) => {
                const frames = [], hex = (byte) => byte.toString(16).padStart(2, "0");
                const pixel = (x, y) => c.getContext("2d").getImageData(2 * x, 2 * y, 1, 1).data;
                const colour = (at) => [...pixel(...at)].slice(0, 3);
                const look = () => {
                  const panel = c.closest(".gk-playing");
                  if (!panel && frames.length) return resolve(frames);
                  if (panel) frames.push([panel.innerText, points.map((at) => "#" + colour(at).map(hex).join(""))]);
                  requestAnimationFrame(look);
                };
                look();
            }) }""",
            [list(point) for point in points],
        )
        action()
        return self.page.evaluate("Promise.race([filmed, new Promise((_, no) => setTimeout(no, 30000))])")

    def picture(self):
        return self.canvas.evaluate("c => c.toDataURL()")

    def settled(self):
        """The picture, once it has stopped changing."""
        previous = None
        while (current := self.picture()) != previous:
            previous = current
            self.page.wait_for_timeout(300)
        return current
