"""Each source's notebooks, and what its solution defines."""

import linecache
import sys
from functools import cache
from pathlib import Path
from unittest.mock import MagicMock, patch

import geokit as gk
from geokit.classroom.course.lessons import versions

ROOT = Path(__file__).parents[2]
SOURCES = sorted(ROOT.glob("notebooks/sources/*.md"))
NOT_RUN = ("check", "edit", "play", "plot", "race", "simulate", "tournament", "watch")
WIDGETS = ("ipycanvas", "ipywidgets", "matplotlib.pyplot", "project_checks")

notebooks_of = cache(versions)


def run_without_showing(code, names):
    stand_ins = {name: MagicMock() for name in NOT_RUN}
    stand_ins["simulate"]().depths.ravel().tolist.return_value = [1]
    modules = {name: MagicMock() for name in ("matplotlib", *WIDGETS)}
    modules["matplotlib"].pyplot.subplots.return_value = None, MagicMock()
    modules["project_checks"].CAVERNS = [gk.Maze.from_text("S.G")]
    modules["ipywidgets"].Output().capture.return_value = lambda handler: handler
    modules["ipywidgets"].IntSlider().value = 28
    file = f"<notebook {hash(code)}>"  # the player reads the source, which a kernel keeps in this way
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    # patch.dict would also forget any module that the code is the first to import.
    real = {name: sys.modules.get(name) for name in modules}
    sys.modules.update(modules)
    try:
        with patch.dict(vars(gk), stand_ins):
            exec(compile(code, file, "exec"), names)
    finally:
        for name, module in real.items():
            if module is None:
                del sys.modules[name]
            else:
                sys.modules[name] = module


class Solved:
    """A lesson's or a project's text. Whatever its solution defines is an attribute."""

    def __init__(self, source):
        self.text = source.read_text("utf-8")
        *_, solution = notebooks_of(source).values()
        self.code = "\n".join(cell.source for cell in solution.cells if cell.cell_type == "code")
        self.display = lambda *things: None
        run_without_showing(self.code, vars(self))

    def says(self, *claims):
        assert [claim for claim in claims if claim not in self.text] == []

    def has_row(self, *cells):
        """A row of one of its tables begins with these."""
        self.says("\n| " + " | ".join(map(str, cells)) + " |")


@cache
def solved(prefix):
    [source] = (source for source in SOURCES if source.name.startswith(prefix))
    return Solved(source)


def lesson(number):
    return solved(f"{number:02}")


def project(number):
    return solved(f"project_{number}")
