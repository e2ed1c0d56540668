"""What the teacher should look into once a class is marked."""

from collections import Counter
from collections.abc import Iterator

from geokit.classroom.checker.check import EXERCISES
from geokit.classroom.checker.model import Challenge
from geokit.classroom.marking.download import USED_BY_NOTEBOOKS, Download, beside, is_notebook
from geokit.classroom.marking.marks import Exercises, Student

Doubts = Iterator[
    tuple[str, object]
]  # each is the sentence for its kind, and a student, a file or an exercise


def not_marked(download: Download) -> Doubts:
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
        elif path.endswith(USED_BY_NOTEBOOKS):
            yield "marked only if a notebook uses it", path
        elif not is_notebook(path):
            yield "not marked, as only notebooks are", path


def doubtful_marks(students: list[Student], exercises: Exercises) -> Doubts:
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


def _paintings(students: list[Student], challenge: str) -> Doubts:
    """A painting may be missing, and in a flat folder its kept file may be another student's."""
    kept = f"{challenge}.kept.json"
    files = [(each, paper.files.get(beside(paper.path, kept))) for each in students for paper in each.papers]
    users = Counter(file for _, file in files)
    for student in students:
        if not student.mark(challenge).attempted:
            yield f"with no painting for {challenge}, in the notebook or in {kept}", student
    for student, file in files:
        if file and users[file] > len(student.papers):
            yield f"marked on a {kept} that they share, so look into whose it is", student
