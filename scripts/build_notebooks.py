"""Make the notebooks from `lessons/*.md`, and run them so that their pictures show without a kernel.

In a lesson, the student's notebook gets `...` in place of the lines between "# BEGIN SOLUTION" and
"# END SOLUTION". A line "# STUDENT: code" gives the student that code instead.

    python scripts/build_notebooks.py [LESSON.md ...]
"""

import re
import sys
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?)^ *# END SOLUTION\n?", re.MULTILINE | re.DOTALL)
STUDENT = re.compile(r"^( *)# STUDENT: ?(.*\n)", re.MULTILINE)


def for_students(block):
    return (
        "".join(indent + code for indent, code in STUDENT.findall(block[2]))
        or f"{block[1]}...  # your code here\n"
    )


def for_teachers(block):
    return STUDENT.sub("", block[2])


def versions(lesson):
    """Each notebook that a lesson makes, not yet run, by its path."""
    name = lesson.with_suffix(".ipynb").name
    wanted = {ROOT / "notebooks" / name: for_students}
    if SOLUTION.search(lesson.read_text("utf-8")):
        wanted[ROOT / "notebooks/solutions" / name] = for_teachers
    books = {}
    for path, rewrite in wanted.items():
        book = jupytext.read(lesson, fmt="md")
        book.metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        for number, cell in enumerate(book.cells):
            cell.id, cell.metadata, cell.source = (
                f"cell-{number}",
                {},
                SOLUTION.sub(rewrite, cell.source).rstrip(),
            )
        books[path] = book
    return books


def run(book):
    """A widget without its kernel would show as an error, so only its picture is kept."""
    NotebookClient(book, store_widget_state=False, record_timing=False, coalesce_streams=False).execute()
    book.metadata.pop("language_info", None)
    for cell in book.cells:
        if cell.cell_type == "code":
            # A progress bar's lines would differ from one build to the next.
            cell.outputs = [output for output in cell.outputs if "\r" not in output.get("text", "")]
            for output in cell.outputs:
                output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


if __name__ == "__main__":
    for lesson in map(Path, sys.argv[1:] or sorted(ROOT.glob("lessons/*.md"))):
        for path, book in versions(lesson).items():
            run(book)
            path.parent.mkdir(exist_ok=True)
            nbformat.write(book, path)
            print(path.relative_to(ROOT))
