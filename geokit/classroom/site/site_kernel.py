"""What a site's kernel needs before the first cell. This runs under Pyodide, in the student's browser."""

import site
import sys
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import js
import pyodide_js
from IPython.core.getipython import get_ipython

# Little enough to be used up before Chromium's own stack is, which the site's test checks.
C_STACK_BYTES = 144_000


def limit_c_stack() -> None:
    """Make runaway recursion through C, as in `functools.cache` or `max(...)`, a RecursionError.

    Python believes that it has 10 MB of stack. The browser's runs out long before, and that kills the kernel.
    """
    c = pyodide_js._module
    start = c._emscripten_stack_get_base() - C_STACK_BYTES
    c._PyUnstable_ThreadState_SetStackProtection(c._PyThreadState_Get(), start, C_STACK_BYTES)


class FetchOnImport:
    """Downloads a package when it is first imported, so that only a lesson with a plot waits for matplotlib.

    Pyodide's own loader must be awaited, which an import inside a function or a button's handler cannot do.
    """

    def __init__(self) -> None:
        packages = pyodide_js.lockfile.to_py()["packages"].values()
        self.wheels = {
            module: package["file_name"]
            for package in packages
            for module in package["imports"]
            if "://" not in package["file_name"]  # only those that the site carries
        }

    def find_spec(self, module: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if module not in self.wheels:
            return None
        request = js.XMLHttpRequest.new()
        request.open("GET", pyodide_js.lockfileBaseUrl + self.wheels[module], False)
        request.responseType = "arraybuffer"
        request.send()
        if request.status != 200:
            raise ImportError(f"Could not download {module} (HTTP {request.status}). Run the cell again.")
        ZipFile(BytesIO(request.response.to_bytes())).extractall(site.getsitepackages()[0])
        invalidate_caches()
        return PathFinder.find_spec(module)


def show_errors_in_handlers(shell: Any) -> None:
    """This kernel reports an error only as a cell ends, so one in a widget's handler would reach no `Output`."""
    keep_for_the_cell = shell._showtraceback

    def show(kind: type, error: BaseException, lines: list[str]) -> None:
        if shell.kernel.get_parent()["header"]["msg_type"] == "comm_msg":
            print("\n".join(lines), file=sys.stderr)
        else:
            keep_for_the_cell(kind, error, lines)

    shell._showtraceback = show


def prepare() -> None:
    show_errors_in_handlers(get_ipython())
    limit_c_stack()
    sys.meta_path.append(FetchOnImport())
