"""A static JupyterLite site: the notebooks, with a kernel that runs in the student's browser."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyter_core.paths import jupyter_path

from geokit.canvas.doctor import EXTENSIONS, extension_folder
from geokit.classroom.course.wheels import files_under
from geokit.classroom.site.packages import AT_START, copy_python
from geokit.core.errors import GeokitError
from geokit.launch import bundled, write_new_files

TOOLS = "jupyterlite-pyodide-kernel>=0.8.6,<0.9"
MARK = "geokit-site.txt"
# JupyterLite's own front page opens an empty launcher. Its other pages read the script from this one.
FRONT_PAGE = """<!DOCTYPE html>
<title>geokit</title>
<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">{{}}</script>
<meta http-equiv="refresh" content="0; url=lab/index.html?path={first}">
"""
STARTUP = "/lib/python{}/site-packages/geokit/classroom/site/site_startup.py"
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# Never published: solutions and the teacher's kept work, nor the sources of geokit's lessons or of a course's.
PRIVATE = r"(?i:(^|/)solutions(/|$))|\.kept\."
LESSON_SOURCE = r"/notebooks/sources/|/lessons/[^/]*\.md$"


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
        copy_python((pyodide or constants.PYODIDE_CDN_URL).rstrip("/"), source / "static/pyodide", python)
        options = {"packages": AT_START, "env": {"PYTHONSTARTUP": STARTUP.format(python)}}
        settings = {
            "appName": "geokit",
            "exposeAppInBrowser": True,
            "settingsOverrides": {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5}},
            "litePluginSettings": {constants.PYODIDE_KERNEL_PLUGIN_ID: {"loadPyodideOptions": options}},
        }
        (source / "jupyter-lite.json").write_text(
            json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": settings})
        )
        built = run_jupyterlite(source)
        (built / "index.html").write_text(FRONT_PAGE.format(first=quote(first)))
        with (built / "lab/index.html").open("ab") as page:
            page.write(
                b'<script type="module">%s</script>' % Path(__file__).with_name("keep_work.js").read_bytes()
            )
        (built / MARK).write_text("Made by `geokit site`, which may replace the site here.\n")
        size = sum(map(len, files_under(built).values()))
        for part in built.iterdir():  # anything else that is there, such as .git or CNAME, is the teacher's
            if (folder / part.name).is_dir():
                shutil.rmtree(folder / part.name)
        shutil.copytree(built, folder, dirs_exist_ok=True)
    print(
        f"Wrote {folder} ({size / 1e6:.0f} MB). Put it on a host that uses HTTPS and serves .mjs files as "
        f'JavaScript, or try it with:\n  {sys.executable} -m geokit.classroom.site.preview "{folder}"'
    )


def copy_contents(notebooks: Path, target: Path, site: Path) -> str:
    """Copy what students are to see, and return the name of the first notebook."""
    if (notebooks / "lessons").is_dir() and (notebooks / "notebooks").is_dir():
        raise GeokitError(
            f"{notebooks} is a whole course, answers and all. Name the notebooks folder inside it."
        )
    files = {
        name: data
        for name, data in files_under(notebooks, leave_out=PRIVATE).items()
        if not (path := (notebooks / name).resolve()).is_relative_to(site.resolve())
        and not re.search(LESSON_SOURCE, path.as_posix())
    }
    books = [name for name in files if name.endswith(".ipynb")]
    if not books:
        raise GeokitError(
            f"--notebooks needs a folder of notebooks outside the site, and {notebooks} is not one."
        )
    for name in books:
        try:
            book = json.loads(files[name])
            book["metadata"]["kernelspec"] = KERNEL  # or each student is asked to choose one
        except (ValueError, TypeError, KeyError):
            raise GeokitError(
                f"{notebooks / name} is not a notebook that Jupyter can open. Mend it, or move it away."
            ) from None
        files[name] = json.dumps(book).encode()
    write_new_files(files, target)
    return min(books, key=lambda name: (name.count("/"), name))


def run_jupyterlite(source: Path) -> Path:
    """Build with the extensions that geokit needs, and none of the others that are installed here."""
    for name in (*EXTENSIONS.values(), "@jupyterlite/pyodide-kernel-extension"):
        if not (found := extension_folder(name, jupyter_path())):
            raise GeokitError(f"The {name} extension is missing here. Run: geokit doctor")
        shutil.copytree(found, source / "chosen" / name)
    command = [
        sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab", "--no-sourcemaps",
        "--no-unused-shared-packages", "--ignore-sys-prefix", "--output-dir=built",
        f"--FederatedExtensionAddon.extra_labextensions_path={source / 'chosen'}",
    ]  # fmt: skip
    done = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise GeokitError(f"JupyterLite could not build the site:\n{(done.stdout + done.stderr)[-2000:]}")
    return source / "built"
