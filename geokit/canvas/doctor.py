"""Why is the widget blank? Usually because the server and the kernel live in different environments."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

from packaging.requirements import Requirement

from geokit.core.errors import GeokitError
from geokit.core.settings import current

# The Python package that the kernel uses, and the extension that the server must hand to the browser.
EXTENSIONS = {
    "jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager",
    "ipycanvas": "ipycanvas",
    "anywidget": "anywidget",
}
Finding = tuple[bool, str]
LAST_RESORT = (
    "Nothing is amiss here. If a widget is still blank, reload the page and run its cell again.\n"
    "On an iPad, update iPadOS too, and open the link in Safari itself, not inside another app."
)


def installed(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


def check_packages() -> Iterator[Finding]:
    for need in map(Requirement, requires("geokit-classroom") or () if installed("geokit-classroom") else ()):
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            found = installed(need.name)
            fits = found is not None and need.specifier.contains(found, prereleases=True)
            yield (
                fits,
                f"{need.name} {found or 'is missing'}"
                + f'. Run: {sys.executable} -m pip install "{need}"' * (not fits),
            )


def check_extensions(data_folders: list[Path]) -> Iterator[Finding]:
    for package, extension in EXTENSIONS.items():
        manifests = (folder / "labextensions" / extension / "package.json" for folder in data_folders)
        served = next(
            (json.loads(file.read_text("utf-8"))["version"] for file in manifests if file.is_file()), None
        )
        wanted = installed(package) or ""
        fix = f"In its environment, run `pip install {package}{'==' * bool(wanted)}{wanted}`, and restart it."
        if served is None:
            yield False, f"The server has no {extension} extension, so widgets will be blank. {fix}"
        elif package == "anywidget" and served.split(".")[:2] != wanted.split(".")[:2]:
            yield False, f"The server has anywidget {served}, but the kernel has {wanted}. {fix}"
        else:
            yield True, f"The server has the {extension} extension, {served}"


def check_colab() -> Iterator[Finding]:
    yield True, "This is Colab, which fetches the widgets' scripts itself: your network must let it"
    yield True, "Colab starts with ipywidgets 7. After installing geokit, choose Runtime > Restart session"


def check_vs_code() -> Iterator[Finding]:
    yield True, "This is VS Code. Check that the notebook's kernel is the Python named above"
    for name in sorted(EXTENSIONS.keys() - {"jupyterlab_widgets"}):
        if Path(sys.prefix, "share/jupyter/nbextensions", name).is_dir():
            yield True, f"VS Code can load {name} from this environment"
        else:
            yield (
                False,
                f"VS Code must download {name}. Allow that in its setting jupyter.widgetScriptSources",
            )


def check_server() -> Iterator[Finding]:
    jupyter = shutil.which("jupyter")
    yield True, f"Taking the server to be {jupyter or 'the one in this environment'}"
    try:
        command = [jupyter] if jupyter else [sys.executable, "-m", "jupyter_core"]
        paths = json.loads(subprocess.check_output([*command, "--paths", "--json"], timeout=60))
        yield from check_extensions([Path(folder) for folder in paths["data"]])
    except (OSError, ValueError, subprocess.SubprocessError):
        yield False, "That jupyter command does not run. Start Jupyter with: geokit lab"


def findings() -> Iterator[Finding]:
    yield True, f"Python {sys.version.split()[0]} at {sys.executable}"
    yield from check_packages()
    if "COLAB_RELEASE_TAG" in os.environ:
        yield from check_colab()
    elif os.environ.keys() & {"VSCODE_PID", "VSCODE_CWD"}:  # set for its kernels, and not in its terminal
        yield from check_vs_code()
    else:
        yield from check_server()
    try:
        current()
    except GeokitError as error:
        yield False, str(error)


def report() -> int:
    found = list(findings())
    for is_fine, text in found:
        print("ok     " if is_fine else "PROBLEM", text)
    if all(is_fine for is_fine, _ in found):
        print(LAST_RESORT)
        return 0
    return 1
