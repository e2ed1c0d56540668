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

from geokit.classroom.course.wheels import GEOKIT, Files, make_wheel, python_files
from geokit.core.errors import GeokitError
from geokit.core.progress import progress

LOCK = "pyodide-lock.json"
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
AT_START = ("micropip", "comm", "ipython", "jedi", GEOKIT)  # JupyterLite's kernel needs the first four
FRONT_END = {"jupyterlab", "jupyterlab-widgets", "widgetsnbextension"}
WHEN_IMPORTED = {"charset-normalizer", "matplotlib", "pillow", "tqdm"}  # see site_kernel.py
ADDRESS = ("http://", "https://")


def fetch(source: str, name: str, digest: str | None = None) -> bytes:
    """A file of the Pyodide distribution at an address or in a folder."""
    try:
        base = source if source.startswith(ADDRESS) else Path(source).resolve().as_uri()
        with urlopen(f"{base}/{name}", timeout=60) as file:
            data: bytes = file.read()
    except (OSError, ValueError, HTTPException) as error:
        advice = "With no network, unpack a release of Pyodide and add --pyodide FOLDER."
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            advice = (
                "The host answered, but this Python does not trust its certificate. On a Mac, open Python's folder "
                "in Applications and run Install Certificates.command. If your school inspects traffic, "
                "set SSL_CERT_FILE to its certificate."
            )
        raise GeokitError(f"Could not get {name} from {source}: {error}. {advice}") from None
    if digest and sha256(data).hexdigest() != digest:
        raise GeokitError(f"{name} from {source} is damaged: it does not match {LOCK}. Download it again.")
    return data


def read_lock(source: str, python: str) -> Any:
    data = fetch(source, LOCK)
    try:
        lock = json.loads(data)
        found = str(lock["info"]["python"])
    except (ValueError, LookupError, TypeError):
        # It may be the page on which a school's network asks you to log in.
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


def add_wheel(name: str, files: Files, folder: Path) -> dict[str, Any]:
    """Write a wheel of the version that is installed here, and return its entry for the lock file."""
    file_name, wheel = make_wheel(name, files)
    (folder / file_name).write_bytes(wheel)
    return {
        "name": name,
        "version": version(name),
        "file_name": file_name,
        "sha256": sha256(wheel).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": sorted({path.split("/")[0].removesuffix(".py") for path in files}),
        "depends": needs_of(name) if files else [],
    }


def copy_python(source: str, folder: Path, python: str) -> None:
    """Fill a folder with Pyodide and its packages."""
    lock = read_lock(source, python)
    folder.mkdir(parents=True)
    packages = lock["packages"]
    packages["jedi"] = add_wheel("jedi", {}, folder)  # empty: IPython completes names without its megabytes
    # It must run before any of geokit is imported, so it is a module of its own there.
    kernel = {"geokit_site.py": Path(__file__).with_name("site_kernel.py").read_bytes()}
    ours = packages[GEOKIT] = add_wheel(GEOKIT, python_files(GEOKIT) | kernel, folder)
    carried, waiting = {}, list(AT_START)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in carried:
            # What Pyodide lacks comes from here, so that each widget matches its extension.
            carried[name] = package = packages.pop(name, None) or add_wheel(name, python_files(name), folder)
            waiting += package["depends"]
    digests = dict.fromkeys(RUNTIME) | {each["file_name"]: each["sha256"] for each in carried.values()}
    for file in progress([file for file in digests if not (folder / file).exists()], "Pyodide"):
        (folder / file).write_bytes(fetch(source, file, digests[file]))
    for package in packages.values():  # pandas, scipy and the rest stay where they are
        package["file_name"] = f"{source}/{package['file_name']}"
    lock["packages"] = packages | carried if source.startswith(ADDRESS) else carried
    ours["depends"] = [name for name in ours["depends"] if name not in WHEN_IMPORTED]
    (folder / LOCK).write_text(json.dumps(lock))
