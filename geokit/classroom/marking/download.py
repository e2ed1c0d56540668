"""Reading a class's download, as a zip or a folder, and finding whose each file is."""

import re
from collections import ChainMap
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, dirname, join
from tempfile import mkdtemp
from zipfile import ZipFile

from geokit.classroom.marking.marks import Files, Paper, Student
from geokit.core.errors import GeokitError

# What each platform puts before a file's own path. It begins a folder's name or a file's.
MOODLE = re.compile(r"(?<![^/])(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?")
CANVAS = re.compile(
    r"(?<![^/])(?:(?P<name>\w*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_[^_/]+)_"
    r"(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html))(?=(?P<upload>[^/]+))"
)
UPLOAD_COUNT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas calls a second helper.py helper-1.py
USED_BY_NOTEBOOKS = ".py", ".kept.json"
CLUTTER = re.compile(r"(^|/)(\.|__MACOSX|__pycache__)")
DEEPEST_ZIP = 3
LIMITS = "a download may unpack to 4,000 MB and 50,000 files, and a zip inside it to 200 MB and 5,000 files"


@dataclass
class Allowance:
    """What a zip may still unpack to. By default, a student's, with the zips inside it."""

    megabytes: float = 200
    files: int = 5000


class Download:
    """The students in a download, and its files by their paths, in which a zip counts as a folder."""

    def __init__(self, source: Path, scratch: str, outputs: list[Path]) -> None:
        self.scratch = scratch
        self.files: Files = {}
        self.unopened: dict[str, str] = {}  # zips, each with a sentence that says why
        folder = self._unzip(source, Allowance(4000, 50_000)) if source.is_file() else source.resolve()
        ours = [output for output in outputs if not folder.is_relative_to(output)]
        for path, file in _files_in(folder).items():
            if not any(map(file.is_relative_to, ours)):
                self._add(path, file, Allowance())
        if not any(map(is_notebook, self.files)):
            advice = f"There are no notebooks in {source}. Name a zip or a folder that holds .ipynb files."
            raise GeokitError("\n".join([advice, *self.unopened.values()]))
        self.students = _students(self.files)

    def _add(self, path: str, file: Path, allowance: Allowance, depth: int = 1) -> None:
        members = {}
        if path.lower().endswith(".zip"):
            try:
                if depth > DEEPEST_ZIP:
                    raise GeokitError(f"It is inside {DEEPEST_ZIP} other zips.")
                members = _files_in(self._unzip(file, allowance))
            except GeokitError as error:
                self.unopened[path] = f"{path}: {error}"
        for inner, unpacked in members.items():
            self._add(join(path, inner), unpacked, allowance, depth + 1)
        if not members:
            self.files[path] = file

    def _unzip(self, file: Path, allowance: Allowance) -> Path:
        folder = Path(mkdtemp(dir=self.scratch))
        try:
            with ZipFile(file) as archive:
                members = archive.infolist()
                allowance.megabytes -= sum(member.file_size for member in members) / 1e6
                allowance.files -= len(members)
                if allowance.megabytes < 0 or allowance.files < 0:
                    raise ValueError(LIMITS)
                for member in members:
                    member.filename = member.filename.replace("\\", "/")
                    with suppress(UnicodeError):  # many zips hold UTF-8 and do not say so
                        member.filename = member.filename.encode("cp437").decode()
                archive.extractall(folder, members)
        except Exception as error:  # a damaged zip raises errors of many kinds, and so does a password
            raise GeokitError(f"The zip cannot be opened: {error}.") from None
        return folder


def _files_in(folder: Path) -> Files:
    """Numbers in names go by their value, so Canvas's files come in the order of their upload."""
    files = sorted(folder.rglob("*"), key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))
    return {
        path: file
        for file in files
        if file.is_file() and not CLUTTER.search(path := file.relative_to(folder).as_posix())
    }


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def beside(path: str, name: str) -> str:
    return join(dirname(path), name)


def _students(files: Files) -> list[Student]:
    students: dict[str, Student] = {}
    owners = _owners(files)
    loose = (
        files.keys() - owners
    )  # nobody's, as are the modules and data beside the notebooks of a flat folder
    for path, (found, own_path) in owners.items():
        student = students.setdefault(str(found), found)
        student.late |= found.late
        student.files[own_path] = file = files[path]
        if student.platform == "Canvas":
            original = UPLOAD_COUNT.sub("", own_path)
            # The last upload of a module or a painting counts, but data-1.txt may be a file in its own right.
            if original.endswith(USED_BY_NOTEBOOKS) or original not in student.files:
                student.files[original] = file
        if is_notebook(path):
            shared = {
                beside(own_path, basename(each)): files[each]
                for each in loose
                if dirname(each) == dirname(path)
            }
            student.papers.append(Paper(path, own_path, ChainMap({own_path: file}, student.files, shared)))
    return list(students.values())


def _owners(files: Files) -> dict[str, tuple[Student, str]]:
    """For each file that is somebody's: whose it is, and its path as they had it."""
    patterns = {"Moodle": MOODLE}
    if _is_from_canvas([path for path in files if not MOODLE.search(path)]):
        patterns["Canvas"] = CANVAS
    owners = {}
    for path in files:
        for platform, pattern in patterns.items():
            if path not in owners and (match := pattern.search(path)):
                name, is_late = match["name"] or "anonymous", bool(match.groupdict().get("late"))
                student = Student(name, f"{match[0]}feedback.html", platform, match["id"], is_late)
                owners[path] = student, path[match.end() :]
    for path, rest in _from_top_folder([path for path in files if path not in owners]).items():
        first, _, below = rest.partition("/")
        name = re.sub(r"(?i)\.(zip|ipynb)$", "", first)
        if name != rest:  # a folder, a zip or a notebook
            owners[path] = Student(name, f"{name}.html"), below or first
    return owners


def _is_from_canvas(paths: list[str]) -> bool:
    """Anyone may call a file lab_1_2_final.ipynb. In Canvas's download, most files have numbers of their own."""
    uploads, numbers = set(), set()
    for path in paths:
        if match := CANVAS.search(path):
            numbers.add(match.group("id", "file_id"))
            uploads.add(path[: match.end("upload")])
        elif is_notebook(path):
            uploads.add(path)
    return len(numbers) > len(uploads) / 2


def _from_top_folder(paths: list[str]) -> dict[str, str]:
    """The rest of each path, from the first folder that holds a notebook or more than one folder."""
    rests = {path: path for path in paths}
    while True:
        choices = {rest.partition("/")[0] for rest in rests.values() if "/" in rest or is_notebook(rest)}
        if len(choices) != 1 or choices.pop() in rests.values():
            return rests
        rests = {path: rest.partition("/")[2] for path, rest in rests.items() if "/" in rest}
