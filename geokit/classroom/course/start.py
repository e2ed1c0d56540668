"""`geokit course`: a repository for a teacher's own course, with ours to start from."""

import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from geokit.classroom.course.build import build, versions
from geokit.classroom.course.wheels import files_under, geokit_wheel
from geokit.launch import bundled


def start_course(folder: Path) -> None:
    """Write whatever is not there yet. A file that exists is never touched."""
    with TemporaryDirectory() as scratch:
        wheel, pins = geokit_wheel(Path(scratch)), Path(scratch, "requirements.txt")
        pins.write_text(_pins(f"./binder/{wheel.name}"), "utf-8")
        files = files_under(Path(__file__).with_name("starter"))
        files[".gitignore"] = files.pop("gitignore")
        files |= files_under(bundled("binder"), "binder/")
        for name, file in files_under(bundled("notebooks"), "notebooks/").items():
            files[name.replace("notebooks/sources/", "lessons/")] = file
        files |= {f"binder/{file.name}": file for file in (wheel, pins)}
        files[".github/workflows/site.yml"] = Path(__file__).with_name("site.yml")
        new = [name for name in files if not os.path.lexists(folder / name)]
        for name in new:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files[name], folder / name)
    *_, our_last, example = sorted(name for name in files if re.fullmatch(r"lessons/.*\.md", name))
    if example in new:
        build([folder / example])
    for path, book in versions(folder / our_last).items():
        if path.relative_to(folder.resolve()).as_posix() in new:  # it needs only a link to the example
            copied = nbformat.read(path, 4)
            copied.cells[-1] = book.cells[-1]
            nbformat.write(copied, path)
    kept = len(files) - len(new)
    print(f"A course is in {folder}: {len(new)} files written, {kept} already there and left as they are.")
    print(f"Begin with {folder / 'README.md'}.")


def _pins(wheel: str) -> str:
    """Our own Binder's versions, with the wheel in place of our repository."""
    lines = (bundled("binder") / "requirements.txt").read_text("utf-8").splitlines()
    pins = [re.sub(r"^\.", wheel, line) for line in lines if not line.startswith("#")]
    return "\n".join(["# geokit is on no package index, so this repository carries its wheel.", *pins, ""])
