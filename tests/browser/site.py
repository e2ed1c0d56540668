"""A site from `geokit site`, on a plain static host, open in a browser."""

import ast
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import geokit as gk
from geokit.cli import main
from tests.browser import pyodide_stand_in
from tests.browser.lab import Notebook, free_port, running

# JupyterLite's kernel has no user_expressions, so the answer is printed.
PRINTED = """async (code) => {
  const asked = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code });
  let printed = "";
  asked.onIOPub = ({ content }) => { printed += content.name === "stdout" ? content.text : ""; };
  const { content } = await asked.done;
  if (content.status !== "ok") throw new Error(content.traceback.join("\\n"));
  return printed;
}"""

# Read from the model, as a cell that is out of sight is not in the page.
FAULTS = """() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
  .filter((cell) => cell.outputs && !cell.execution_count || cell.outputs?.some((it) => it.traceback))
  .map((cell) => [cell.source, ...cell.outputs.flatMap((it) => it.traceback ?? [])].join("\\n"))"""

NOTE_PERSIST = "StorageManager.prototype.persist = async () => { window.askedToPersist = true; return false }"


def first_game():
    """A twin of the game at the top of the first notebook."""
    return gk.Match3(8, 8, kinds=5, seed=1)


def runtime():
    """Pyodide from npm, if it is there."""
    folder = Path(os.environ.get("GEOKIT_NODE_MODULES", ""), "pyodide")
    return folder if folder.is_dir() else None


def build_in(folder):
    folder.mkdir(exist_ok=True)
    pyodide = pyodide_stand_in.make(runtime(), folder / "pyodide")
    assert main(["site", str(folder / "course"), "--pyodide", str(pyodide)]) == 0


@contextmanager
def hosted(folder):
    """Build a site and give its address. As on GitHub Pages, it is not at the host's root."""
    build_in(folder)
    port = free_port()
    host = f"http://127.0.0.1:{port}"
    with running([sys.executable, "-m", "geokit.classroom.site.preview", folder, str(port)], folder, host):
        yield f"{host}/course/"


class Site(Notebook):
    """What a student gets by following the link."""

    def __init__(self, browser, url):
        self.url, self.errors, self.fetched = url, [], set()
        self.context = browser.new_context(viewport={"width": 1280, "height": 720})
        self.context.route(re.compile(f"^(?!{re.escape(url)}|blob:|data:)"), self.refuse)
        self.context.on("request", lambda request: self.fetched.add(unquote(urlsplit(request.url).path)))
        self.context.add_init_script(NOTE_PERSIST)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.open()

    def refuse(self, route):
        if route.request.url != urljoin(self.url, "/favicon.ico"):  # a browser asks for that by itself
            self.errors.append(f"The site asked for {route.request.url}")
        route.abort()

    def open(self):
        self.page.goto(self.url)
        self.warning = self.page.locator(".jp-toast-message").inner_text(timeout=90_000)
        self.page.get_by_title("Hide notification").dispatch_event("click")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel", timeout=90_000
        )

    def value(self, expression, code=""):
        return ast.literal_eval(
            self.page.evaluate(PRINTED, f"{code}\nprint(repr(({expression})))").splitlines()[-1]
        )

    def close(self):
        self.context.close()
