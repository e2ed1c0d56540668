"""`geokit course`: a repository for a teacher's own course, with ours to start from."""

import fnmatch
import re
from pathlib import Path

import nbformat

from geokit.classroom.course.build import build
from geokit.classroom.course.lessons import links
from geokit.classroom.course.wheels import Files, files_under, geokit_wheel
from geokit.launch import bundled, write_new_files

HERE = Path(__file__).parent
EXAMPLE = "lessons/13_junctions.md"


def start_course(folder: Path) -> None:
    """Write whatever is not there yet. A file that exists is never touched."""
    files = _course_files()
    new = write_new_files(files, folder)
    if EXAMPLE in new:
        build([folder / EXAMPLE])
    for name in fnmatch.filter(
        new, "notebooks/*.ipynb"
    ):  # these have been run, and lack only links to new lessons
        book, lesson = nbformat.read(folder / name, 4), folder / "lessons" / f"{Path(name).stem}.md"
        book.cells[-1].source = links(lesson, "../" if "/solutions/" in name else "")
        nbformat.write(book, folder / name)
    kept = len(files) - len(new)
    print(f"A course is in {folder}: {len(new)} files written, {kept} already there and left as they are.")
    print(f"Begin with {folder / 'README.md'}.")


def _course_files() -> Files:
    files = files_under(HERE / "starter") | files_under(bundled("binder"), "binder/")
    files[".gitignore"] = files.pop("gitignore")
    files[".github/workflows/site.yml"] = (HERE / "site.yml").read_bytes()
    for name, data in files_under(bundled("notebooks"), "notebooks/").items():
        files[name.replace("notebooks/sources/", "lessons/")] = data
    name, wheel = geokit_wheel()
    files[f"binder/{name}"] = wheel
    # Our own Binder's versions, with the wheel in place of our repository.
    pins = re.sub(r"(?m)^\.", f"./binder/{name}", files["binder/requirements.txt"].decode())
    files["binder/requirements.txt"] = pins.encode()
    return files
