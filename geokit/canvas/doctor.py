"""Why is the widget blank? Usually because the server and the kernel live in different environments."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from platform import python_version

from packaging.requirements import Requirement

from geokit.core.errors import GeokitError
from geokit.core.settings import current

# The Python package that the kernel uses, and the extension that the server must hand to the browser.
EXTENSIONS = {
    "jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager",
    "ipycanvas": "ipycanvas",
    "anywidget": "anywidget",
}
LAST_RESORT = (
    "Nothing is amiss here. If a widget is still blank, reload the page and run its cell again.\n"
    "On an iPad, update iPadOS too, and open the link in Safari itself, not inside another app."
)


class Problem(str):
    """A finding that needs mending. Any other is plain text."""


def installed(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        return ""


def check_packages() -> Iterator[str]:
    if not installed("geokit-classroom"):  # it is run from a folder, so it lists no requirements
        return
    for need in map(Requirement, requires("geokit-classroom") or ()):
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            found, fix = installed(need.name), f'Run: {sys.executable} -m pip install "{need}"'
            if found and need.specifier.contains(found, prereleases=True):
                yield f"{need.name} {found}"
            else:
                yield Problem(f"{need.name} {found or 'is missing'}. {fix}")


def extension_folder(name: str, data_folders: list[str]) -> Path | None:
    folders = (Path(folder, "labextensions", name) for folder in data_folders)
    return next((folder for folder in folders if (folder / "package.json").is_file()), None)


def check_extensions(data_folders: list[str]) -> Iterator[str]:
    for package, extension in EXTENSIONS.items():
        wanted, folder = installed(package), extension_folder(extension, data_folders)
        served = json.loads((folder / "package.json").read_bytes())["version"] if folder else ""
        pinned = f"{package}=={wanted}" if wanted else package
        fix = f"In its environment, run `pip install {pinned}`, and restart it."
        if not served:
            yield Problem(f"The server has no {extension} extension, so widgets will be blank. {fix}")
        elif package == "anywidget" and served.split(".")[:2] != wanted.split(".")[:2]:
            yield Problem(f"The server has anywidget {served}, but the kernel has {wanted}. {fix}")
        else:
            yield f"The server has the {extension} extension, {served}"


def check_vs_code() -> Iterator[str]:
    yield "This is VS Code. Check that the notebook's kernel is the Python named above"
    for name in "anywidget", "ipycanvas":
        if Path(sys.prefix, "share/jupyter/nbextensions", name).is_dir():
            yield f"VS Code can load {name} from this environment"
        else:
            yield Problem(f"VS Code must download {name}. Allow that in jupyter.widgetScriptSources")


def check_server() -> Iterator[str]:
    jupyter = shutil.which("jupyter")
    yield f"Taking the server to be {jupyter or 'the one in this environment'}"
    try:
        command = [jupyter] if jupyter else [sys.executable, "-m", "jupyter_core"]
        paths = json.loads(subprocess.check_output([*command, "--paths", "--json"], timeout=60))
        yield from check_extensions(paths["data"])
    except (OSError, ValueError, subprocess.SubprocessError):
        yield Problem("That jupyter command does not run. Start Jupyter with: geokit lab")


def findings() -> Iterator[str]:
    yield f"Python {python_version()} at {sys.executable}"
    yield from check_packages()
    if "COLAB_RELEASE_TAG" in os.environ:
        yield "This is Colab, which fetches the widgets' scripts itself: your network must let it"
        yield "Colab starts with ipywidgets 7. After installing geokit, choose Runtime > Restart session"
    elif os.environ.keys() & {"VSCODE_PID", "VSCODE_CWD"}:  # set for its kernels, and not in its terminal
        yield from check_vs_code()
    else:
        yield from check_server()
    try:
        current()
    except GeokitError as error:
        yield Problem(str(error))


def report() -> int:
    status = 0
    for finding in findings():
        if isinstance(finding, Problem):
            print("PROBLEM", finding)
            status = 1
        else:
            print("ok     ", finding)
    if status == 0:
        print(LAST_RESORT)
    return status
