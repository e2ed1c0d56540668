"""`geokit mark`: from a class's download to its sheets and pages."""

import os
import signal
import stat
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp

from geokit.classroom.checker.check import BUILT_IN, EXERCISES
from geokit.classroom.checker.model import Challenge
from geokit.classroom.marking.download import USED_BY_NOTEBOOKS, Download, is_notebook
from geokit.classroom.marking.gradebook import Gradebook
from geokit.classroom.marking.marks import Student, notebooks_sheet, students_sheet
from geokit.classroom.marking.pages import class_page, feedback_page
from geokit.classroom.marking.supervisor import Orders, mark_all
from geokit.classroom.marking.teacher_modules import load_exercises
from geokit.core.arguments import number_between, one_of, whole_number
from geokit.core.errors import GeokitError
from geokit.files.formats import write_atomically


def mark_class(
    folder: Path,
    csv: Path,
    students: Path | None,
    feedback: Path | None,
    gradebook: Path | None,
    column: str | None,
    exercises: Sequence[Path],
    only: Sequence[str],
    seconds: float,
    memory: int,
) -> None:
    if column and not gradebook:
        raise GeokitError("--column names a column of the gradebook, so give --gradebook too.")
    for flag, file in ("--csv", csv), ("--students", students):
        if file and (file.suffix.lower() != ".csv" or not file.parent.is_dir()):
            raise GeokitError(
                f"{flag} is a file such as marks.csv, in a folder that exists, and {file} is not."
            )
    for module in exercises:
        load_exercises(module)
    orders = Orders(
        [str(module.resolve()) for module in exercises],
        [one_of("exercise", name, EXERCISES) for name in dict.fromkeys(only)],
        number_between("--seconds", seconds, 1, 3600),
        whole_number("--memory", memory, 200),
        feedback=feedback is not None,
        supervisor=os.getpid(),
    )
    book = Gradebook(gradebook, column) if gradebook else None
    book_copy = gradebook.with_name(f"{gradebook.stem}-marked.csv") if gradebook else None
    page = csv.with_suffix(".html")
    outputs = [file for file in (csv, page, students, book_copy) if file]
    ours = [file.resolve() for file in (*outputs, *exercises, gradebook, feedback) if file]
    if twice := [file for file in ours if ours.count(file) > 1]:
        raise GeokitError(f"{twice[0]} is named twice. Give each file a name of its own.")

    with ExitStack() as cleanup, TemporaryDirectory() as scratch:
        _end_cleanly(cleanup)
        download = Download(folder, Path(scratch), ours)
        marked = [student for student in download.students if student.papers]
        papers = [paper for student in marked for paper in student.papers]
        if book:
            book.match(download.students)
        feedback_files = {feedback / student.feedback_file: student for student in marked} if feedback else {}
        for file in *outputs, *feedback_files:
            _check_writable(file)
        print(
            "This runs the notebooks' code as you, and is no sandbox. Use a container for code you distrust."
        )
        with closing(mark_all(papers, orders, scratch)) as finished:
            for count, paper in enumerate(finished, 1):
                _show(f"[{count}/{len(papers)}] {paper.summary()}")

    held = {name for paper in papers for name in paper.marks}
    columns = orders.only or [name for name in EXERCISES if name in held or name not in BUILT_IN]
    doubts = defaultdict(list)
    for sentence, entry in *_unmarked(download), *_doubts(marked, columns):
        doubts[sentence].append(str(entry))
    contents = {csv: notebooks_sheet(papers, columns)}
    if students:
        contents[students] = students_sheet(download.students, columns)
    if book and book_copy and columns:
        if remarks := book.fill(marked, columns):
            doubts["to check in the gradebook"] = remarks
        contents[book_copy] = book.as_bytes()
    for file, student in feedback_files.items():
        contents[file] = feedback_page(student, columns)
    contents[page] = class_page(marked, columns, doubts)
    saved_as = {file: _write(file, data) for file, data in contents.items()}

    for sentence, entries in doubts.items():
        _show("", f"{len(entries)} {sentence}:", *(f"  {entry}" for entry in entries))
    if book and not columns:
        raise GeokitError("No notebook holds an exercise, so there is nothing to put in the gradebook.")
    written = ", ".join(str(saved_as.get(file, file)) for file in (*outputs, feedback) if file)
    _show("", f"Totals are out of {len(columns)}: {', '.join(columns)}.", f"Wrote {written}.")


def _check_writable(file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=file.parent).close()
        if file.exists():
            file.open("r+b").close()
            if not file.stat().st_mode & stat.S_IWUSR:  # which does not stop root from opening it
                raise GeokitError(f"{file} is read-only. Choose another name, or make it writable.")
    except OSError as error:
        raise GeokitError(
            f"Cannot write {file}: {error.strerror}. If it is open in Excel, close it."
        ) from None


def _write(file: Path, data: bytes) -> Path:
    """Returns where it went. A file that was opened in Excel during the marking does not lose the run."""
    try:
        write_atomically(file, data)
    except GeokitError as error:
        file = Path(mkdtemp(), file.name)
        file.write_bytes(data)
        _show(f"{error} It was saved as {file} instead.")
    return file


def _end_cleanly(cleanup: ExitStack) -> None:
    """Being told to end, or losing the terminal, stops the notebooks as Ctrl+C does. `nohup` still works."""
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, signal.default_int_handler)
            cleanup.callback(signal.signal, each, signal.SIG_DFL)


def _unmarked(download: Download) -> Iterator[tuple[str, object]]:
    """What was not marked: the sentence for its kind, and a student or a file."""
    for student in download.students:
        if not student.papers:
            yield "with no mark, for want of a notebook", student
        for paper in student.papers:
            for name in sorted(paper.unknown):
                yield (
                    f"with a check of {name!r}, which has no column. If it is yours, give --exercises",
                    paper.name,
                )
    for path in download.files:
        if path in download.unopened:
            yield "not opened", download.unopened[path]
        elif path.name.endswith(USED_BY_NOTEBOOKS):
            yield "marked only if a notebook uses it", path
        elif not is_notebook(path):
            yield "not marked, as only notebooks are", path


def _doubts(students: list[Student], exercises: list[str]) -> Iterator[tuple[str, object]]:
    """Marks that the teacher should look into, in the same form."""
    for name in exercises:
        for student in students:
            if student.mark(name).gave_up:
                yield "for you to mark, as marking gave up. Each counts 0 in its total", f"{student}: {name}"
            if len(student.versions(name)) > 1:
                yield "answered in more than one notebook, where the best counts", f"{student}: {name}"
        holders = [student for student in students if any(name in paper.marks for paper in student.papers)]
        if len(holders) < len(students) / 2:
            yield "in every total, though most students lack it. To leave it out, give --only", name
        if isinstance(EXERCISES[name], Challenge):
            yield from _paintings(holders, name)


def _paintings(students: list[Student], challenge: str) -> Iterator[tuple[str, object]]:
    """A painting may be missing, and in a flat folder its kept file may be another student's."""
    kept = f"{challenge}.kept.json"
    files = [
        (each, paper.files.get(paper.path.with_name(kept))) for each in students for paper in each.papers
    ]
    users = Counter(file for _, file in files)
    for student in students:
        if not student.mark(challenge).attempted:
            yield f"with no painting for {challenge}, in the notebook or in {kept}", student
    for student, file in files:
        if file and users[file] > len(student.papers):
            yield f"marked on a {kept} that they share, so look into whose it is", student


def _show(*lines: str) -> None:
    """Print students' text, with nothing in it that could steer a terminal or that the terminal cannot show."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        printable = "".join(letter if letter.isprintable() else "?" for letter in line)
        print(printable.encode(encoding, "replace").decode(encoding), flush=True)
