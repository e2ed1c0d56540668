"""The notebooks that come with geokit."""

import os
from pathlib import Path

FIRST_NOTEBOOK = "00_play.ipynb"
PACKAGE = Path(__file__).parents[1]


def bundled(name: str) -> Path:
    """A folder that is inside the package when installed from a wheel, and beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def copy_notebooks(folder: Path, solutions: bool = False) -> None:
    """Copy out those that are not there yet. A file that exists is never touched."""
    source = bundled("notebooks")
    notebooks = [*source.glob("*.ipynb"), *(source.glob("solutions/*.ipynb") if solutions else ())]
    targets = {notebook: folder / notebook.relative_to(source) for notebook in notebooks}
    new = {notebook: target for notebook, target in targets.items() if not os.path.lexists(target)}
    for notebook, target in new.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(notebook.read_bytes())
    kept = len(targets) - len(new)
    print(f"Notebooks in {folder}: {len(new)} copied, {kept} already there and left as they are.")
