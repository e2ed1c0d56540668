"""Starting JupyterLab and Voila: on loopback only, and with a token."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from geokit.base.errors import GeokitError
from geokit.cli.notebooks import FIRST_NOTEBOOK, PACKAGE, copy_notebooks


def merged(ours: list[str], theirs: Sequence[str]) -> list[str]:
    """Our flags, less any that the user has given too: Jupyter refuses a flag that comes twice."""

    def name(flag: str) -> str:
        return flag.partition("=")[0].lstrip("-").rpartition(".")[2].replace("notebook-dir", "root_dir")

    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        ours = [*ours, "--no-browser"]
    return [*(flag for flag in ours if name(flag) not in map(name, theirs)), *theirs]


def lab_arguments(folder: Path, flags: Sequence[str]) -> list[str]:
    places = [f"--ServerApp.root_dir={folder.resolve()}", f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}"]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return merged(["--ip=127.0.0.1", *places, *["--allow-root"] * is_root], flags)


def open_lab(folder: Path, flags: Sequence[str]) -> None:
    copy_notebooks(folder)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(folder, flags))  # type: ignore[no-untyped-call]


def open_app(flags: Sequence[str]) -> None:
    try:
        from voila.app import Voila
    except ImportError:
        raise GeokitError(f"geokit play needs Voila. Run: {sys.executable} -m pip install voila") from None
    Voila.launch_instance([str(PACKAGE / "app.ipynb"), *merged(["--token", "--Voila.ip=127.0.0.1"], flags)])
