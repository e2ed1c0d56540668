"""A static JupyterLite site: the notebooks, with a kernel that runs in the student's browser."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyter_core.paths import jupyter_path

from geokit.canvas.doctor import EXTENSIONS
from geokit.classroom.course.wheels import files_under
from geokit.classroom.site.packages import copy_python
from geokit.core.errors import GeokitError
from geokit.launch import bundled

TOOLS = "jupyterlite-pyodide-kernel>=0.8.6,<0.9"
CONFIG = "jupyter-lite.json"
MARK = "geokit-site.txt"
# JupyterLite's own front page opens an empty launcher. Its other pages read the script from this one.
FRONT_PAGE = """<!DOCTYPE html>
<title>geokit</title>
<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">{{}}</script>
<meta http-equiv="refresh" content="0; url=lab/index.html?path={first}">
"""
STARTUP = "/lib/python{}/site-packages/geokit/classroom/site/site_startup.py"


def build_site(folder: Path, notebooks: Path | None, pyodide: str | None) -> None:
    try:
        from jupyterlite_pyodide_kernel import constants
    except ImportError:
        raise GeokitError(
            f'geokit site needs JupyterLite. Run: {sys.executable} -m pip install "{TOOLS}"'
        ) from None
    if folder.exists() and any(folder.iterdir()) and not (folder / MARK).exists():
        raise GeokitError(f"{folder} holds other files. Name a new folder, or one that geokit site made.")
    with TemporaryDirectory() as scratch:
        source = Path(scratch)
        first = copy_contents(notebooks or bundled("notebooks"), source / "files", folder)
        python = constants.PYODIDE_PYTHON_VERSION
        packages = copy_python(
            (pyodide or constants.PYODIDE_CDN_URL).rstrip("/"), source / "static/pyodide", python
        )
        options = {"packages": packages, "env": {"PYTHONSTARTUP": STARTUP.format(python)}}
        settings = {
            "appName": "geokit",
            "exposeAppInBrowser": True,
            "settingsOverrides": {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5}},
            "litePluginSettings": {constants.PYODIDE_KERNEL_PLUGIN_ID: {"loadPyodideOptions": options}},
        }
        (source / CONFIG).write_text(
            json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": settings})
        )
        built = run_jupyterlite(source)
        (built / "index.html").write_text(FRONT_PAGE.format(first=quote(first)), "utf-8")
        (built / MARK).write_text("Made by `geokit site`, which may replace the site here.\n", "utf-8")
        size = sum(file.stat().st_size for file in files_under(built).values())
        for part in built.iterdir():  # anything else that is there, such as .git or CNAME, is the teacher's
            if (folder / part.name).is_dir():
                shutil.rmtree(folder / part.name)
        shutil.copytree(built, folder, dirs_exist_ok=True)
    print(f"Wrote {folder} ({size / 1e6:.0f} MB). Put it on any static host, or try it with:")
    print(f'  {sys.executable} -m http.server --bind 127.0.0.1 --directory "{folder}"')


def copy_contents(notebooks: Path, target: Path, site: Path) -> str:
    """Copy what students are to see: never solutions, nor the teacher's kept work. Returns the first notebook."""
    files = {
        name: file
        for name, file in files_under(notebooks.resolve()).items()
        if "solutions" not in name.lower().split("/")
        and not file.is_relative_to(bundled("notebooks") / "sources")
        and ".kept." not in name
        and not file.resolve().is_relative_to(site.resolve())
    }
    books = [name for name in files if name.endswith(".ipynb")]
    if not books or notebooks.resolve().is_relative_to(site.resolve()):
        raise GeokitError(
            f"--notebooks needs a folder of notebooks outside the site, and {notebooks} is not one."
        )
    for name, file in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(with_our_kernel(file) if name in books else file.read_bytes())
    return min(books, key=lambda name: (name.count("/"), name))


def with_our_kernel(file: Path) -> bytes:
    """A notebook that names the site's kernel. With any other name, each student is asked to choose one."""
    try:
        book = json.loads(file.read_bytes())
        book["metadata"]["kernelspec"] = {
            "name": "python",
            "display_name": "Python (Pyodide)",
            "language": "python",
        }
    except (ValueError, TypeError, KeyError):
        raise GeokitError(
            f"{file} is not a notebook that Jupyter can open. Mend it, or move it away."
        ) from None
    return json.dumps(book).encode()


def run_jupyterlite(source: Path) -> Path:
    """Build with the extensions that geokit needs, and none of the others that are installed here."""
    for name in (*EXTENSIONS.values(), "@jupyterlite/pyodide-kernel-extension"):
        places = (Path(place, name) for place in jupyter_path("labextensions"))
        if not (found := next(filter(Path.is_dir, places), None)):
            raise GeokitError(f"The {name} extension is missing here. Run: geokit doctor")
        shutil.copytree(found, source / "chosen" / name)
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab", "--no-sourcemaps"]
    command += ["--no-unused-shared-packages", "--ignore-sys-prefix", "--output-dir=built"]
    command += [f"--FederatedExtensionAddon.extra_labextensions_path={source / 'chosen'}"]
    done = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise GeokitError(f"JupyterLite could not build the site:\n{(done.stdout + done.stderr)[-2000:]}")
    return source / "built"
