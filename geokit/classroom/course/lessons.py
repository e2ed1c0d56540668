"""From a lesson to its notebooks: one for students, with the answers held back, and a solution.

A lesson is Markdown, in which each `python` block is a code cell, or a notebook. Answers are marked as
nbgrader marks them, and a solution carries nbgrader's metadata, so nbgrader can release it too.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nbformat
from nbformat import NotebookNode

from geokit.core.errors import GeokitError

Cells = list[NotebookNode]

SUFFIXES = (".md", ".ipynb")
CODE_BLOCK = re.compile(r"^``` *python *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
# Anything that was meant as a marker, even if it is spelled so that nbgrader would miss it.
MARKER = re.compile(r"(?i)(?:BEGIN|END)\s+(?:SOLUTION|HIDDEN\s+TESTS|MARK\s+SCHEME)")
REGION = re.compile(
    r"""
    ^ (?P<indent> [ \t]* ) .* BEGIN[ ] (?P<kind> SOLUTION | HIDDEN[ ]TESTS | MARK[ ]SCHEME ) .* \n
    (?P<body> (?: (?! .* BEGIN[ ] (?P=kind) ) .* \n )*? )
    .* END[ ] (?P=kind) .* \n?
    """,
    re.MULTILINE | re.VERBOSE,
)
STARTER = re.compile(r"(?m)^([ \t]*)# STUDENT: ?(.*\n)")
CHECK = re.compile(r"(?m)^(gk\.check\(.*\))\s*\Z")  # as a cell's last line
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def lessons_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix in SUFFIXES)


def versions(lesson: Path) -> dict[Path, NotebookNode]:
    """The student's notebook and then, if there are answers, the solution. They have not been run."""
    home = lesson.resolve().parent
    is_geokits_own = home.match("notebooks/sources")
    if lesson.suffix not in SUFFIXES or not (home.name == "lessons" or is_geokits_own):
        raise GeokitError(f"{lesson} is not a lesson: a .md or .ipynb file in a folder named lessons.")
    folder = home.parent if is_geokits_own else home.parent / "notebooks"
    name, cells = f"{lesson.stem}.ipynb", _read(lesson)
    books = {folder / name: _notebook([_for_students(cell, lesson) for cell in cells], links(lesson))}
    if _has_answers(cells):
        books[folder / "solutions" / name] = _notebook(list(_for_teachers(cells)), links(lesson, "../"))
    return books


def _read(lesson: Path) -> Cells:
    try:
        text = lesson.read_text("utf-8-sig")
        if lesson.suffix == ".ipynb":
            return [_with_markers(cell) for cell in nbformat.reads(text, 4).cells]
    except (ValueError, nbformat.ValidationError) as error:
        raise GeokitError(f"Cannot read {lesson}: {error}") from None
    return [
        NotebookNode(cell_type="code" if at % 2 else "markdown", source=part.strip("\n"), metadata={})
        for at, part in enumerate(CODE_BLOCK.split(text))
        if part.strip()
    ]


def _with_markers(cell: NotebookNode) -> NotebookNode:
    """To nbgrader, an answer cell in which no answer is marked is all answer."""
    if cell.metadata.get("nbgrader", {}).get("solution") and "BEGIN SOLUTION" not in cell.source:
        cell.source = f"### BEGIN SOLUTION\n{cell.source}\n### END SOLUTION"
    return cell


def _has_answers(cells: Cells) -> bool:
    return any(REGION.search(cell.source) for cell in cells)


def _for_students(cell: NotebookNode, lesson: Path) -> NotebookNode:
    """An answer gives way to its "# STUDENT:" lines, or else to a gap. Hidden tests and mark schemes go."""
    gap = "...  # your code here" if cell.cell_type == "code" else "*Your answer here.*"

    def replacement(region: re.Match[str]) -> str:
        starter = "".join(indent + code for indent, code in STARTER.findall(region["body"]))
        return starter or (f"{region['indent']}{gap}\n" if region["kind"] == "SOLUTION" else "")

    source = REGION.sub(replacement, cell.source)
    if stray := MARKER.search(source):
        raise GeokitError(
            f"{lesson}: {stray[0]!r} has no partner, in the cell that begins {cell.source.splitlines()[0]!r}. "
            "Put an answer between a line ### BEGIN SOLUTION and a line ### END SOLUTION."
        )
    role = cell.metadata.get("nbgrader", {})
    if role.get("solution"):
        return _copy(cell, source, deletable=False)
    if role.get("grade") or role.get("locked"):
        return _copy(cell, source, deletable=False, editable=False)
    return _copy(cell, source)


def _for_teachers(cells: Cells) -> Iterator[NotebookNode]:
    """Each cell with its role in nbgrader, and after each check a test that is worth a point."""
    sources = {cell.source for cell in cells}
    for number, cell in enumerate(cells):
        name, is_code = cell.get("id", number), cell.cell_type == "code"
        kinds = {region["kind"] for region in REGION.finditer(cell.source)}
        is_answer = "SOLUTION" in kinds
        is_test = "HIDDEN TESTS" in kinds or cell.source.startswith("assert gk.check")
        is_graded = is_test or (is_answer and not is_code)  # prose is marked by the teacher
        copy = _copy(cell, STARTER.sub("", cell.source))
        if kinds or is_test:
            role = _role(f"part-{name}", is_answer, is_graded, "MARK SCHEME" in kinds)
            copy.metadata.setdefault("nbgrader", role)
        yield copy
        if is_code and (check := CHECK.search(cell.source)) and f"assert {check[1]}" not in sources:
            role = _role(f"test-{name}", solution=False, grade=True, task=False)
            yield nbformat.v4.new_code_cell(f"assert {check[1]}", metadata={"nbgrader": role})


def _role(name: str, solution: bool, grade: bool, task: bool) -> dict[str, Any]:
    role = {
        "grade_id": name,
        "schema_version": 3,
        "solution": solution,
        "grade": grade,
        "task": task,
        "locked": not solution,
    }
    return role | {"points": 1} if grade or task else role


def _copy(cell: NotebookNode, source: str, **metadata: bool) -> NotebookNode:
    """The cell with this source. It has no outputs, and only the attached pictures that it still shows."""
    new_cell = getattr(nbformat.v4, f"new_{cell.cell_type}_cell")
    copy: NotebookNode = new_cell(source.strip("\n"), metadata=cell.metadata | metadata)
    for name, picture in cell.get("attachments", {}).items():
        if f"attachment:{name}" in unquote(source):
            copy.setdefault("attachments", {})[name] = picture
    return copy


def links(lesson: Path, way_to_students: str = "") -> str:
    """Markdown that leads to the lessons on either side. A solution leads to solutions, where there are any."""
    neighbours, both = {}, []
    for other in lessons_in(lesson.parent):
        if other < lesson:
            neighbours["Previous"] = other
        elif other > lesson:
            neighbours.setdefault("Next", other)
    for word, other in neighbours.items():
        cells = _read(other)
        title = re.match("# +(.+)", cells[0].source if cells else "")
        way = "" if _has_answers(cells) else way_to_students
        both.append(f"{word}: [{title[1] if title else other.stem}]({way}{quote(other.stem)}.ipynb)")
    return "---\n\n" + " · ".join(both) if both else ""


def _notebook(cells: Cells, last_words: str) -> NotebookNode:
    if last_words:
        cells.append(nbformat.v4.new_markdown_cell(last_words))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    book: NotebookNode = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return book
