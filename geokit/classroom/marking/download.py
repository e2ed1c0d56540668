"""Reading a class's download, as a zip or a folder, and finding whose each file is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from zipfile import ZipFile

from geokit.classroom.marking.marks import Paper, Student
from geokit.core.errors import GeokitError

MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)")
CANVAS = re.compile(
    r"(?:(?P<name>\w*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_[^_]+)_"
    r"(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html))(?P<rest>.+)"
)
UPLOAD_COUNT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas calls a second helper.py helper-1.py
USED_BY_NOTEBOOKS = ".py", ".kept.json"
CLUTTER = ".", "__MACOSX", "__pycache__"
DEEPEST_ZIP = 3
LIMITS = "a download may unpack to 4,000 MB and 50,000 files, and a zip inside it to 200 MB and 5,000 files"


@dataclass
class Allowance:
    """What a zip may still unpack to. By default, a student's, with the zips inside it."""

    megabytes: float = 200
    files: int = 5000


class Download:
    """The students in a download, and its files by their paths, in which a zip counts as a folder."""

    def __init__(self, source: Path, scratch: Path, outputs: list[Path]) -> None:
        self.scratch = scratch
        self.files: dict[PurePosixPath, Path] = {}
        self.unopened: dict[PurePosixPath, str] = {}  # zips, each with a sentence that says why
        folder = self._unzip(source, Allowance(4000, 50_000)) if source.is_file() else source.resolve()
        ours = [output for output in outputs if not folder.is_relative_to(output)]
        for path, file in _files_in(folder):
            if not any(map(file.is_relative_to, ours)):
                self._add(path, file, Allowance())
        if not any(map(is_notebook, self.files)):
            advice = f"There are no notebooks in {source}. Name a zip or a folder that holds .ipynb files."
            raise GeokitError("\n".join([advice, *self.unopened.values()]))
        self.students = _students(self.files)

    def _add(self, path: PurePosixPath, file: Path, allowance: Allowance, depth: int = 1) -> None:
        members = []
        if path.suffix.lower() == ".zip":
            try:
                if depth > DEEPEST_ZIP:
                    raise GeokitError(f"It is inside {DEEPEST_ZIP} other zips.")
                members = list(_files_in(self._unzip(file, allowance)))
            except GeokitError as error:
                self.unopened[path] = f"{path}: {error}"
        for inner, unpacked in members:
            self._add(path / inner, unpacked, allowance, depth + 1)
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


def _files_in(folder: Path) -> Iterator[tuple[PurePosixPath, Path]]:
    """Numbers in names go by their value, so Canvas's files come in the order of their upload."""
    for file in sorted(
        folder.rglob("*"), key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file))
    ):
        parts = file.relative_to(folder).parts
        if file.is_file() and not any(part.startswith(CLUTTER) for part in parts):
            yield PurePosixPath(*parts), file


def is_notebook(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".ipynb"


def _students(files: dict[PurePosixPath, Path]) -> list[Student]:
    students: dict[str, Student] = {}
    loose = dict(files)  # nobody's, as are the modules and data beside the notebooks of a flat folder
    for path, found, own_path in _owners(list(files)):
        student = students.setdefault(str(found), found)
        student.late |= found.late
        student.files[own_path] = file = loose.pop(path)
        if student.platform == "Canvas":
            original = own_path.with_name(UPLOAD_COUNT.sub("", own_path.name))
            # The last upload of a module or a painting counts, but data-1.txt may be a file in its own right.
            if original.name.endswith(USED_BY_NOTEBOOKS) or original not in student.files:
                student.files[original] = file
        if is_notebook(path):
            student.papers.append(Paper(str(path), own_path, {own_path: file}))
    for student in students.values():
        for paper in student.papers:
            beside = [path for path in loose if path.parent == PurePosixPath(paper.name).parent]
            shared = {paper.path.with_name(path.name): loose[path] for path in beside}
            paper.files = shared | student.files | paper.files
    return list(students.values())


def _owners(paths: list[PurePosixPath]) -> Iterator[tuple[PurePosixPath, Student, PurePosixPath]]:
    """Each file that is somebody's, whose it is, and its path as they had it."""
    is_from_canvas, others = _is_from_canvas(paths), []
    for path in paths:
        match = _named_part(MOODLE, path) or (_named_part(CANVAS, path) if is_from_canvas else None)
        if match:
            inner = path.parts[path.parts.index(match.string) + 1 :]
            yield path, _student_named(match), PurePosixPath(match["rest"], *inner)
        else:
            others.append(path)
    top = _top_folder(others)
    for path in others:
        if path.is_relative_to(top):
            first, *below = path.relative_to(top).parts
            name = re.sub(r"(?i)\.(zip|ipynb)$", "", first)
            if below or name != first:
                yield path, Student(name, f"{name}.html"), PurePosixPath(*below or [first])


def _student_named(match: re.Match[str]) -> Student:
    prefix = match.string.removesuffix(match["rest"]) if match["rest"] else f"{match.string}/"
    platform = "Moodle" if match.re is MOODLE else "Canvas"
    is_late = platform == "Canvas" and bool(match["late"])
    return Student(match["name"] or "anonymous", f"{prefix}feedback.html", platform, match["id"], is_late)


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
