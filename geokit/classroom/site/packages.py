"""The Python that a site carries: Pyodide, geokit, and the packages that they need."""

import json
from hashlib import sha256
from http.client import HTTPException
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from geokit.classroom.course.wheels import GEOKIT, python_files, write_wheel
from geokit.core.errors import GeokitError
from geokit.core.progress import progress

LOCK = "pyodide-lock.json"
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
KERNEL = ("micropip", "comm", "ipython", "jedi")  # JupyterLite's kernel will not start without these
FRONT_END = {"jupyterlab", "jupyterlab-widgets", "widgetsnbextension"}
WHEN_IMPORTED = {"charset-normalizer", "matplotlib", "pillow", "tqdm"}  # see site_kernel.py
Packages = dict[str, dict[str, Any]]  # the entries of a lock file, by name


def is_address(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def fetch(source: str, name: str, digest: str | None = None) -> bytes:
    """A file of the Pyodide distribution at an address or in a folder."""
    try:
        with (
            urlopen(f"{source}/{name}", timeout=60)
            if is_address(source)
            else Path(source, name).open("rb") as file
        ):
            data: bytes = file.read()
    except (OSError, ValueError, HTTPException) as error:
        raise GeokitError(
            f"Could not get {name} from {source}: {error}. "
            "With no network, unpack a release of Pyodide and add --pyodide FOLDER."
        ) from None
    if digest and sha256(data).hexdigest() != digest:
        raise GeokitError(f"{name} from {source} is damaged: it does not match {LOCK}. Download it again.")
    return data


def read_lock(source: str, python: str) -> Any:
    data = fetch(source, LOCK)
    try:
        lock = json.loads(data)
        found = str(lock["info"]["python"])
    except (
        ValueError,
        LookupError,
        TypeError,
    ):  # such as the page on which a school's network asks you to log in
        raise GeokitError(
            f"{LOCK} from {source} is not Pyodide's list of packages. Check the address."
        ) from None
    if not found.startswith(f"{python}."):
        raise GeokitError(f"JupyterLite needs a Pyodide of Python {python}, but {source} has {found}.")
    return lock


def needs_of(name: str) -> list[str]:
    """What an installed distribution needs in a browser's kernel."""
    browser = {"sys_platform": "emscripten", "platform_system": "Emscripten", "extra": ""}
    needs = map(Requirement, requires(name) or ())
    names = {
        canonicalize_name(need.name) for need in needs if not need.marker or need.marker.evaluate(browser)
    }
    return sorted(names - FRONT_END)


def add_installed(name: str, files: dict[str, Path], packages: Packages, folder: Path) -> None:
    """Add what Pyodide lacks from this environment, so that each widget matches its extension."""
    wheel = write_wheel(name, files, folder)
    packages[name] = {
        "name": name,
        "version": version(name),
        "file_name": wheel.name,
        "sha256": sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": sorted({path.split("/")[0].removesuffix(".py") for path in files}),
        "depends": needs_of(name) if files else [],
    }


def copy_python(source: str, folder: Path, python: str) -> list[str]:
    """Fill a folder with Pyodide and its packages. Returns those to load as the kernel starts."""
    lock = read_lock(source, python)
    folder.mkdir(parents=True)
    packages: Packages = lock["packages"]
    add_installed("jedi", {}, packages, folder)  # empty: IPython completes names without its megabytes
    # It must run before any of geokit is imported, so it is a module of its own there.
    kernel = {"geokit_site.py": Path(__file__).with_name("site_kernel.py")}
    add_installed(GEOKIT, python_files(GEOKIT) | kernel, packages, folder)
    carried, waiting = set(), [GEOKIT, *KERNEL]
    while waiting:
        name: str = canonicalize_name(waiting.pop())
        if name not in packages:
            add_installed(name, python_files(name), packages, folder)
        if name not in carried:
            carried.add(name)
            waiting += packages[name]["depends"]
    digests = dict.fromkeys(RUNTIME) | {
        packages[name]["file_name"]: packages[name]["sha256"] for name in carried
    }
    for file in progress([file for file in digests if not (folder / file).exists()], "Pyodide"):
        (folder / file).write_bytes(fetch(source, file, digests[file]))
    for name in packages.keys() - carried:  # pandas, scipy and the rest stay where they are
        if is_address(source):
            packages[name]["file_name"] = f"{source}/{packages[name]['file_name']}"
        else:
            del packages[name]
    packages[GEOKIT]["depends"] = [name for name in packages[GEOKIT]["depends"] if name not in WHEN_IMPORTED]
    (folder / LOCK).write_text(json.dumps(lock), "utf-8")
    return [*KERNEL, GEOKIT]
