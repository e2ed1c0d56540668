"""`geokit build`: make a student's notebook and a solution from each lesson, and run them for their pictures.

A lesson is Markdown, in which each `python` block is a code cell, or a notebook. Answers are marked as
nbgrader marks them, and a solution carries nbgrader's metadata, so nbgrader can release it too.
"""

import asyncio
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from geokit.core.errors import GeokitError
from geokit.files.formats import write_atomically

KINDS = (".md", ".ipynb")
CODE_BLOCK = re.compile(r"^``` *python *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
MARKER = re.compile(r"(?:BEGIN|END)\s+(?:SOLUTION|HIDDEN\s+TESTS)", re.IGNORECASE)
REGION = re.compile(r"^([ \t]*)\W*BEGIN (SOLUTION|HIDDEN TESTS).*\n((?s:.*?))^\W*END \2.*\n?", re.MULTILINE)
STARTER = re.compile(r"^([ \t]*)# STUDENT: ?(.*\n)", re.MULTILINE)
CHECK = re.compile(r"^(gk\.check\(.*\))\s*\Z", re.MULTILINE)  # as a cell's last line
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SECONDS_PER_CELL = 300


def build(lessons: Sequence[Path] = ()) -> None:
    """Build these lessons, or all in ./lessons. Each goes to the `notebooks` folder beside its own."""
    is_all, lessons = not lessons, lessons or _lessons_in(Path("lessons"))
    if not lessons:
        raise GeokitError("There are no lessons in ./lessons. To start a course, run: geokit course DIR")
    books = [(lesson, *version) for lesson in lessons for version in versions(lesson).items()]

    async def run_all() -> list[str | None]:
        cores = asyncio.Semaphore(min(os.cpu_count() or 1, 8))
        return await asyncio.gather(*(_run_and_write(*book, cores) for book in books))

    if faults := list(filter(None, asyncio.run(run_all()))):
        raise GeokitError("\n".join(["These were left as they were.", *faults]))
    for path in sorted(Path("notebooks").resolve().glob("[!.]*.ipynb")) if is_all else ():
        if path not in (made for _, made, _ in books):
            print(f"{os.path.relpath(path)} has no lesson. Students still get it, unless you delete it.")


def versions(lesson: Path) -> dict[Path, NotebookNode]:
    """Each notebook that a lesson makes, not yet run, by its path."""
    home = lesson.resolve().parent
    is_geokits_own = home.parts[-2:] == ("notebooks", "sources")
    if lesson.suffix not in KINDS or not (home.name == "lessons" or is_geokits_own):
        raise GeokitError(f"{lesson} is not a lesson: a .md or .ipynb file in a folder named lessons.")
    folder = home.parent if is_geokits_own else home.parent / "notebooks"
    name, cells = f"{lesson.stem}.ipynb", _read(lesson)
    books = {folder / name: [*(_for_students(cell, lesson) for cell in cells), *_links(lesson, False)]}
    if _has_answers(cells):
        books[folder / "solutions" / name] = [*_for_teachers(cells), *_links(lesson, True)]
    return {path: _notebook(cells) for path, cells in books.items()}


def _lessons_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix in KINDS)


def _has_answers(cells: list[NotebookNode]) -> bool:
    return any(REGION.search(cell.source) for cell in cells)


def _links(lesson: Path, from_solution: bool) -> list[NotebookNode]:
    """A last cell that leads to the lessons on either side, in the order of their files' names."""
    others, links = _lessons_in(lesson.parent), []
    earlier, later = [each for each in others if each < lesson], [each for each in others if each > lesson]
    for word, near in ("Previous", earlier[-1:]), ("Next", later[:1]):
        for other in near:
            cells = _read(other)
            title = re.match("# +(.+)", cells[0].source if cells else "")
            up = "../" * (from_solution and not _has_answers(cells))
            links.append(f"{word}: [{title[1] if title else other.stem}]({up}{quote(other.stem)}.ipynb)")
    return [_cell("markdown", "---\n\n" + " · ".join(links))] if links else []


def _read(lesson: Path) -> list[NotebookNode]:
    try:
        text = lesson.read_text("utf-8-sig")
        if lesson.suffix == ".ipynb":
            return [_with_markers(cell) for cell in nbformat.reads(text, 4).cells]
    except (ValueError, nbformat.ValidationError) as error:
        raise GeokitError(f"Cannot read {lesson}: {error}") from None
    parts = enumerate(CODE_BLOCK.split(text))
    return [_cell("code" if at % 2 else "markdown", part) for at, part in parts if part.strip()]


def _with_markers(cell: NotebookNode) -> NotebookNode:
    """To nbgrader, an answer cell with no markers is all answer."""
    if cell.metadata.get("nbgrader", {}).get("solution") and not MARKER.search(cell.source):
        cell.source = f"### BEGIN SOLUTION\n{cell.source}\n### END SOLUTION"
    return cell


def _cell(kind: str, source: str, **others: Any) -> NotebookNode:
    make = getattr(nbformat.v4, f"new_{kind}_cell")
    cell: NotebookNode = make(source.strip("\n"), **others)
    return cell


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    book: NotebookNode = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return book


def _for_students(cell: NotebookNode, lesson: Path) -> NotebookNode:
    """An answer gives way to its "# STUDENT:" lines, or else to a gap. Hidden tests go."""
    gap = "...  # your code here" if cell.cell_type == "code" else "*Your answer here.*"

    def blank(region: re.Match[str]) -> str:
        indent, kind, body = region.groups()
        if stray := MARKER.search(body):
            return stray[0]
        starter = "".join(map("".join, STARTER.findall(body)))
        return starter or f"{indent}{gap}\n" * (kind == "SOLUTION")

    source = REGION.sub(blank, cell.source)
    if stray := MARKER.search(source):
        raise GeokitError(
            f"{lesson}: {stray[0]!r} has no partner, in the cell that begins {cell.source.splitlines()[0]!r}. "
            "Put an answer between a line ### BEGIN SOLUTION and a line ### END SOLUTION."
        )
    return _like(cell, source)


def _for_teachers(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """Each cell with nbgrader's part for it, and after each check a test that is worth a point."""
    sources = {cell.source for cell in cells}
    for number, cell in enumerate(cells):
        kinds, is_code = {region[2] for region in REGION.finditer(cell.source)}, cell.cell_type == "code"
        answer = "SOLUTION" in kinds
        own = cell.metadata.get("nbgrader", {})
        is_test = (
            "HIDDEN TESTS" in kinds or cell.source.startswith("assert gk.check") or own.get("grade", False)
        )
        graded = is_test or (answer and not is_code)  # prose is marked by the teacher
        part = _part(f"part-{number}", answer, graded, own.get("points", 1)) if answer or graded else {}
        yield _like(cell, STARTER.sub("", cell.source), **part)
        if is_code and (check := CHECK.search(cell.source)) and f"assert {check[1]}" not in sources:
            yield _cell("code", f"assert {check[1]}", metadata=_part(f"test-{number}", False, True))


def _like(cell: NotebookNode, source: str, **metadata: Any) -> NotebookNode:
    kept = {key: value for key, value in cell.metadata.items() if key in ("tags", "slideshow")}
    pictures = {"attachments": cell.attachments} if "attachments" in cell else {}
    return _cell(cell.cell_type, source, metadata=kept | metadata, **pictures)


def _part(name: str, answer: bool, graded: bool, worth: float = 1) -> dict[str, Any]:
    flags = {"solution": answer, "grade": graded, "locked": not answer, "task": False}
    points = {"points": worth} if graded else {}
    return {"nbgrader": {"grade_id": name, "schema_version": 3} | flags | points}


async def _run(book: NotebookNode, folder: str) -> str | None:
    """Fill in a notebook's outputs. Returns what went wrong, if anything did."""
    sockets = {"transport": "ipc", "ip": os.path.join(folder, ".kernel")} if os.name == "posix" else {}
    client = NotebookClient(book, config=Config(KernelManager=sockets), timeout=SECONDS_PER_CELL)
    client.store_widget_state = client.record_timing = False
    try:
        await client.async_execute(cwd=folder)
    except CellExecutionError as error:
        *_, cell = (cell for cell in book.cells if cell.get("execution_count"))
        return f"the cell that begins {cell.source.splitlines()[0]!r} raised {error.ename}: {error.evalue}"
    except (CellTimeoutError, DeadKernelError) as error:
        return str(error)
    book.metadata.pop("language_info", None)
    for cell in book.cells:
        if cell.cell_type == "code":
            # A finished progress bar says nothing, and a widget with no kernel would show as an error.
            cell.outputs = [output for output in cell.outputs if "\r" not in output.get("text", "")]
            for output in cell.outputs:
                output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return None


async def _run_and_write(
    lesson: Path, path: Path, book: NotebookNode, cores: asyncio.Semaphore
) -> str | None:
    """Returns what went wrong, if anything did."""
    lessons = lesson.resolve().parent
    not_needed = shutil.ignore_patterns(".*", "__pycache__", "*.kept.json", *(f"*{kind}" for kind in KINDS))
    async with cores:
        with TemporaryDirectory() as folder:  # so that nothing that a lesson saves or keeps is left behind
            shutil.copytree(lessons, folder, ignore=not_needed, dirs_exist_ok=True)
            if fault := await _run(book, folder):
                return f"{os.path.relpath(path)}: {fault}"
    shutil.copytree(lessons, path.parent, ignore=not_needed, dirs_exist_ok=True)
    write_atomically(path, f"{nbformat.writes(book)}\n".encode())
    print(os.path.relpath(path))
    return None
