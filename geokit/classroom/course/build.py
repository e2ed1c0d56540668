"""`geokit build`: run each lesson's notebooks, so that their pictures show without a kernel, and write them."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from geokit.classroom.course.lessons import lessons_in, versions
from geokit.core.errors import GeokitError
from geokit.files.formats import write_atomically

SECONDS_PER_CELL = 300
NOT_COPIED = shutil.ignore_patterns(".*", "__pycache__", "*.kept.json", "*.md", "*.ipynb")


def build(lessons: Sequence[Path] = ()) -> None:
    """Build these lessons, or all in ./lessons. Each goes to the `notebooks` folder beside its own."""
    chosen = {lesson: versions(lesson) for lesson in lessons or lessons_in(Path("lessons"))}
    if not chosen:
        raise GeokitError("There are no lessons in ./lessons. To start a course, run: geokit course DIR")
    cores = asyncio.Semaphore(min(os.cpu_count() or 1, 8))

    async def build_lesson(lesson: Path, books: dict[Path, NotebookNode]) -> str | None:
        """Writes all of its notebooks, or else none, and returns what went wrong."""
        home, has_gaps = lesson.resolve().parent, False
        async with cores:
            for path, book in reversed(books.items()):  # the solution first, as it must not raise
                if fault := await _run(book, home, has_gaps):
                    return f"{os.path.relpath(path)}: {fault}"
                has_gaps = True  # what comes after a solution is the students' copy
        for path, book in books.items():
            shutil.copytree(home, path.parent, ignore=NOT_COPIED, dirs_exist_ok=True)
            print(os.path.relpath(path))
            _tidy(book)
            write_atomically(path, f"{nbformat.writes(book)}\n".encode())
        return None

    async def build_all() -> list[str | None]:
        return await asyncio.gather(*map(build_lesson, chosen, chosen.values()))

    if faults := [fault for fault in asyncio.run(build_all()) if fault]:
        raise GeokitError("\n".join(["The notebooks of these lessons were left as they were.", *faults]))
    if not lessons:
        for path in sorted(Path("notebooks").glob("[!.]*.ipynb")):
            if path.stem not in {lesson.stem for lesson in chosen}:
                print(f"{path} has no lesson. Students still get it, unless you delete it.")


async def _run(book: NotebookNode, home: Path, has_gaps: bool) -> str | None:
    """Fill in a notebook's outputs. Returns what went wrong, if anything did."""
    with TemporaryDirectory() as folder:  # so that nothing that a lesson saves or keeps is left behind
        shutil.copytree(home, folder, ignore=NOT_COPIED, dirs_exist_ok=True)
        sockets = {"transport": "ipc", "ip": f"{folder}/.kernel"} if os.name == "posix" else {}
        client = NotebookClient(
            book,
            config=Config(KernelManager=sockets),
            timeout=SECONDS_PER_CELL,
            allow_errors=has_gaps,
            store_widget_state=False,
            record_timing=False,
        )
        try:
            await client.async_execute(cwd=folder)
        except CellExecutionError as error:
            *_, cell = (cell for cell in book.cells if cell.get("execution_count"))
            return (
                f"the cell that begins {cell.source.splitlines()[0]!r} raised {error.ename}: {error.evalue}"
            )
        except (CellTimeoutError, DeadKernelError) as error:
            return str(error)
    return None


def _tidy(book: NotebookNode) -> None:
    """Remove the outputs that would mislead someone who opens the notebook."""
    book.metadata.pop("language_info", None)
    for cell in book.cells:
        outputs = cell.get("outputs", [])
        is_meant_to_raise = "raises-exception" in cell.metadata.get("tags", ())
        if any("ename" in output for output in outputs) and not is_meant_to_raise:
            print(f"  The cell that begins {cell.source.splitlines()[0]!r} raises until the gaps are filled.")
            outputs.clear()
        # A finished progress bar says nothing, and a widget with no kernel would show as an error.
        outputs[:] = [output for output in outputs if "\r" not in output.get("text", "")]
        for output in outputs:
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
