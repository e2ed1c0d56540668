"""Copying out the notebooks, and starting JupyterLab or Voila: on loopback only, and with a token."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from geokit.core.errors import GeokitError

FIRST_NOTEBOOK = "00_play.ipynb"
PACKAGE = Path(__file__).parent


def bundled(name: str) -> Path:
    """A folder that is inside the package when installed from a wheel, and beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def write_new_files(files: dict[str, bytes], folder: Path) -> list[str]:
    """Write those that are not there yet, and return their relative paths. A file that exists is never touched."""
    new = [name for name in files if not os.path.lexists(folder / name)]
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(files[name])
    return new


def copy_notebooks(folder: Path, solutions: bool = False) -> None:
    """Copy out those that are not there yet. A file that exists is never touched."""
    source = bundled("notebooks")
    folders = [source, source / "solutions"] if solutions else [source]
    notebooks = {
        file.relative_to(source).as_posix(): file.read_bytes()
        for each in folders
        for file in each.iterdir()
        if file.suffix in (".ipynb", ".py")
    }
    new = write_new_files(notebooks, folder)
    kept = len(notebooks) - len(new)
    print(f"Notebooks in {folder}: {len(new)} copied, {kept} already there and left as they are.")


def merged(ours: list[str], theirs: Sequence[str]) -> list[str]:
    """Our flags, less any that the user has given too: Jupyter refuses a flag that comes twice."""

    def name(flag: str) -> str:
        return flag.partition("=")[0].lstrip("-").rpartition(".")[2].replace("notebook-dir", "root_dir")

    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        ours = [*ours, "--no-browser"]
    return [*(flag for flag in ours if name(flag) not in map(name, theirs)), *theirs]


def lab_arguments(folder: Path, flags: Sequence[str]) -> list[str]:
    ours = [
        "--ip=127.0.0.1",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    return merged(ours, flags)


def open_lab(folder: Path, flags: Sequence[str]) -> None:
    copy_notebooks(folder)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(folder, flags))  # type: ignore[no-untyped-call]


def open_app(flags: Sequence[str]) -> None:
    try:
        from voila.app import Voila
    except ImportError:
        raise GeokitError(f"geokit play needs Voila. Run: {sys.executable} -m pip install voila") from None
    from traitlets.config import Config

    config = Config({"VoilaConfiguration": {"prelaunch_hook": set_xsrf_cookie}})
    arguments = [str(PACKAGE / "app.ipynb"), *merged(["--token", "--Voila.ip=127.0.0.1"], flags)]
    Voila.launch_instance(arguments, config=config)


def set_xsrf_cookie(request: Any, **_: Any) -> None:
    """A page that closes ends its kernel by a request that needs this cookie, which Voila itself never sets."""
    request.xsrf_token  # noqa: B018 (Tornado sets the cookie when this is read)
