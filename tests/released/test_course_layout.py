"""What `geokit course` writes for a teacher."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from geokit.cli import main

LESSONS = """
00_play 01_grids 02_finding_matches 03_gravity_and_cascades 04_bots 05_isometric_drawing 06_carving_a_maze
07_kruskal_prim_wilson 08_flood_fill_and_bfs 09_dijkstra_and_astar 10_every_crystal 11_dynamic_programming
12_from_mazes_to_graphs 13_junctions
"""
OTHER_FILES = """
README.md .gitignore nbgrader_config.py .github/workflows/site.yml lessons/exercises.py notebooks/exercises.py
binder/postBuild binder/requirements.txt binder/runtime.txt
"""


@pytest.mark.slow
def test_a_new_course_has_the_released_layout():
    assert main(["course", "mine"]) == 0
    written = {file.relative_to("mine").as_posix() for file in Path("mine").rglob("*") if file.is_file()}
    wanted = set(OTHER_FILES.split())
    for name in LESSONS.split():
        wanted |= {f"lessons/{name}.md", f"notebooks/{name}.ipynb"}
        if name != "00_play":
            wanted.add(f"notebooks/solutions/{name}.ipynb")
    assert wanted <= written
    assert {Path(name).parent for name in written} == {Path(name).parent for name in wanted}
    assert any(re.fullmatch(r"binder/geokit_classroom-.*\.whl", name) for name in written)


def test_the_binder_script_of_an_older_course_still_finds_the_app():
    line = "from geokit.cli.notebooks import PACKAGE; print(PACKAGE / 'app.ipynb')"
    found = subprocess.run([sys.executable, "-c", line], capture_output=True, text=True, check=True)
    assert Path(found.stdout.strip()).is_file()
