"""`geokit course`: a repository for a teacher's own course, with ours to start from."""

import fnmatch
import re
from pathlib import Path

import nbformat

from geokit.classroom.course.build import build
from geokit.classroom.course.lessons import versions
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
    for lesson in fnmatch.filter(new, "lessons/*.md"):
        for path, book in versions(folder / lesson).items():
            # It has been run already, and may need only a link to the example.
            if path.relative_to(folder.resolve()).as_posix() in new:
                copied = nbformat.read(path, 4)
                copied.cells[-1] = book.cells[-1]
                nbformat.write(copied, path)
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
