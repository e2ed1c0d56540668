"""`geokit mark`: from a class's download to its sheets and pages."""

import os
import signal
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp

from geokit.classroom.checker.check import BUILT_IN, EXERCISES
from geokit.classroom.marking.doubts import doubtful_marks, not_marked
from geokit.classroom.marking.download import Download
from geokit.classroom.marking.gradebook import Gradebook
from geokit.classroom.marking.marks import notebooks_sheet, students_sheet
from geokit.classroom.marking.pages import class_page, feedback_page
from geokit.classroom.marking.supervisor import Orders, mark_all
from geokit.classroom.marking.teacher_modules import load_exercises
from geokit.core.arguments import number_between, one_of, whole_number
from geokit.core.errors import GeokitError
from geokit.files.formats import refuse_read_only, write_atomically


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
    page = csv.with_suffix(".html")
    outputs = [file for file in (csv, page, students, book and book.copy) if file]
    ours = [file.resolve() for file in (*outputs, *exercises, gradebook, feedback) if file]
    if twice := [file for file in ours if ours.count(file) > 1]:
        raise GeokitError(f"{twice[0]} is named twice. Give each file a name of its own.")

    _stop_as_on_ctrl_c()
    with TemporaryDirectory() as scratch:
        download = Download(folder, scratch, ours)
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
    for sentence, entry in *not_marked(download), *doubtful_marks(marked, columns):
        doubts[sentence].append(str(entry))
    written = [_write(csv, notebooks_sheet(papers, columns))]
    if students:
        written.append(_write(students, students_sheet(download.students, columns)))
    if book and columns:
        if remarks := book.fill(marked, columns):
            doubts["to check in the gradebook"] = remarks
        written.append(_write(book.copy, book.as_bytes()))
    written.append(_write(page, class_page(marked, columns, doubts)))
    for file, student in feedback_files.items():
        _write(file, feedback_page(student, columns))

    for sentence, entries in doubts.items():
        _show("", f"{len(entries)} {sentence}:", *(f"  {entry}" for entry in entries))
    if book and not columns:
        raise GeokitError("No notebook holds an exercise, so there is nothing to put in the gradebook.")
    places = ", ".join(str(file) for file in (*written, feedback) if file)
    _show("", f"Totals are out of {len(columns)}: {', '.join(columns)}.", f"Wrote {places}.")


def _check_writable(file: Path) -> None:
    refuse_read_only(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=file.parent).close()
        if file.exists():
            file.open("r+b").close()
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


def _stop_as_on_ctrl_c() -> None:
    """Being told to end, or losing the terminal, stops the notebooks as Ctrl+C does. `nohup` still works."""
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, signal.default_int_handler)


def _show(*lines: str) -> None:
    """Print students' text, with nothing in it that could steer a terminal or that the terminal cannot show."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        printable = "".join(letter if letter.isprintable() else "?" for letter in line)
        print(printable.encode(encoding, "replace").decode(encoding), flush=True)
