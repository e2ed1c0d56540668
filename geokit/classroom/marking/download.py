"""Reading a class's download, as a zip or a folder, and finding whose each file is."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile
from zipfile import ZipFile

from geokit.classroom.marking.marks import Paper, Student
from geokit.core.errors import GeokitError

MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)")
CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_[^_]+)_"
    r"(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html))(?P<rest>.+)"
)
UPLOAD_COUNT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas calls a second helper.py helper-1.py
CLUTTER = ".", "__MACOSX", "__pycache__"
DEEPEST_ZIP = 3


@dataclass
class Allowance:
    """What a zip may still unpack to. By default, a student's, with the zips inside it."""

    megabytes: float = 200
    files: int = 5000


class Download:
    """The students in a download, and the files that will not be marked."""

    def __init__(self, source: Path, scratch: Path, outputs: list[Path]) -> None:
        self.scratch = scratch
        self.files: dict[
            PurePosixPath, Path
        ] = {}  # by their paths in the download, in which a zip is a folder
        self.unopened: dict[PurePosixPath, str] = {}  # zips, each with the reason
        for path, file in self._contents(source, outputs).items():
            self._add(path, file, Allowance())
        if not any(map(is_notebook, self.files)):
            reasons = "".join(f"\n{path}: {reason}" for path, reason in self.unopened.items())
            raise GeokitError(f"There are no notebooks in {source}. Name a zip or a folder of them.{reasons}")
        self.students = _students(self.files)

    def _contents(self, source: Path, outputs: list[Path]) -> dict[PurePosixPath, Path]:
        if source.is_file():
            try:
                return self._unzip(source, Allowance(megabytes=4000, files=50_000))
            except GeokitError as error:
                raise GeokitError(f"{source}: {error} Name the folder that it unpacks to.") from None
        found = {}
        for file in sorted(source.resolve().rglob("*")):
            path = PurePosixPath(*file.relative_to(source.resolve()).parts)
            if file.is_file() and not _is_clutter(path) and not any(map(file.is_relative_to, outputs)):
                found[path] = file
        return found

    def _add(self, path: PurePosixPath, file: Path, allowance: Allowance, depth: int = 1) -> None:
        if path.suffix.lower() == ".zip":
            try:
                if depth > DEEPEST_ZIP:
                    raise GeokitError(f"It is inside {DEEPEST_ZIP} other zips.")
                members = self._unzip(file, allowance)
            except GeokitError as error:
                self.unopened[path], members = str(error), {}
            for inner, unpacked in members.items():
                self._add(path / inner, unpacked, allowance, depth + 1)
            if any(map(is_notebook, members)):
                return
        self.files[path] = file

    def _unzip(self, file: Path, allowance: Allowance) -> dict[PurePosixPath, Path]:
        """Each member gets a name of ours on disk, so no path in a zip can lead out of the scratch folder."""
        found = {}
        try:
            with ZipFile(file) as archive:
                members = {_tidy(each.filename): each for each in archive.infolist() if not each.is_dir()}
                members = {path: each for path, each in members.items() if not _is_clutter(path)}
                megabytes = sum(each.file_size for each in members.values()) / 1e6
                if megabytes > allowance.megabytes or len(members) > allowance.files:
                    raise ValueError(
                        f"it holds over {allowance.megabytes:,.0f} MB or {allowance.files:,} files"
                    )
                allowance.megabytes -= megabytes
                allowance.files -= len(members)
                for path, member in sorted(members.items()):
                    with (
                        archive.open(member) as packed,
                        NamedTemporaryFile(dir=self.scratch, delete=False) as copy,
                    ):
                        shutil.copyfileobj(packed, copy)
                    found[path] = Path(copy.name)
        except Exception as error:  # a damaged zip raises errors of many kinds, and so does a password
            reason = "it has a password" if "password" in str(error) else error
            raise GeokitError(f"It cannot be unzipped: {reason}.") from None
        return found


def is_notebook(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".ipynb"


def _is_clutter(path: PurePosixPath) -> bool:
    return any(part.startswith(CLUTTER) for part in path.parts)


def _tidy(name: str) -> PurePosixPath:
    """A member's name, as a path that stays within its folder on any system."""
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()  # many zips hold UTF-8 and do not say so
    return PurePosixPath(*(part for part in re.split(r"[/\\]", name.replace(":", "_")) if part != ".."))


def _students(files: dict[PurePosixPath, Path]) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}
    own_files: dict[tuple[str, str], dict[PurePosixPath, Path]] = {}
    loose = dict(files)  # nobody's, as are the modules and data beside the notebooks of a flat folder
    for path, found, own_path in _owners(list(files)):
        key = found.name, found.id
        student, own = students.setdefault(key, found), own_files.setdefault(key, {})
        own[own_path] = loose.pop(path)
        student.late |= found.late
        if is_notebook(path):
            student.feedback_file = found.feedback_file
            student.papers.append(Paper(str(path), own_path, {own_path: files[path]}))
    for key, student in students.items():
        own = own_files[key]
        if student.platform == "Canvas":
            own = {path.with_name(UPLOAD_COUNT.sub("", path.name)): file for path, file in own.items()} | own
        for paper in student.papers:
            folder = PurePosixPath(paper.name).parent
            beside = {
                paper.path.with_name(path.name): file for path, file in loose.items() if path.parent == folder
            }
            paper.files = beside | own | paper.files
    return list(students.values())


def _owners(paths: list[PurePosixPath]) -> Iterator[tuple[PurePosixPath, Student, PurePosixPath]]:
    """Each file that is somebody's, whose it is, and its path as they had it."""
    platforms = {"Moodle": MOODLE, "Canvas": CANVAS} if _is_from_canvas(paths) else {"Moodle": MOODLE}
    others = []
    for path in paths:
        for platform, pattern in platforms.items():
            if match := _named_part(pattern, path):
                prefix, rest = match.string.removesuffix(match["rest"]), match["rest"]
                feedback_file = f"{prefix}feedback.html" if rest else f"{prefix}/feedback.html"
                is_late = bool(match.groupdict().get("late"))
                student = Student(match["name"] or match["id"], feedback_file, platform, match["id"], is_late)
                yield path, student, PurePosixPath(rest, *path.parts[path.parts.index(match.string) + 1 :])
                break
        else:
            others.append(path)
    top = _top_folder(others)
    for path in others:
        if path.is_relative_to(top):
            first, *rest = path.relative_to(top).parts
            name = re.sub(r"(?i)\.(zip|ipynb)$", "", first)
            if rest or name != first:
                yield path, Student(name, f"{name}.html"), PurePosixPath(*rest or [first])


def _named_part(pattern: re.Pattern[str], path: PurePosixPath) -> re.Match[str] | None:
    return next(filter(None, map(pattern.fullmatch, path.parts)), None)


def _is_from_canvas(paths: list[PurePosixPath]) -> bool:
    """Anyone may call a file lab_1_2_final.ipynb. In Canvas's download, most files have numbers of their own."""
    uploads, numbers = set(), set()
    for path in paths:
        if _named_part(MOODLE, path):
            continue
        if match := _named_part(CANVAS, path):
            numbers.add((match["id"], match["file_id"]))
            uploads.add(path.parts[: path.parts.index(match.string) + 1])
        elif is_notebook(path):
            uploads.add(path.parts)
    return len(numbers) > len(uploads) / 2


def _top_folder(paths: list[PurePosixPath]) -> PurePosixPath:
    """The first folder, going down, that holds a notebook or more than one folder."""
    top = PurePosixPath()
    while True:
        below = [path.relative_to(top) for path in paths if path.is_relative_to(top)]
        folders = {path.parts[0] for path in below if len(path.parts) > 1 or is_notebook(path)}
        if len(folders) != 1 or any(is_notebook(path) and len(path.parts) == 1 for path in below):
            return top
        top /= folders.pop()
