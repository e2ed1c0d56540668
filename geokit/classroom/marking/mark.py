"""`geokit mark`: sit each notebook in a process of its own, within limits, and write down the marks."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any, BinaryIO, NamedTuple

import psutil

from geokit.classroom.checker.check import BUILT_IN, EXERCISES
from geokit.classroom.checker.model import Challenge
from geokit.classroom.marking.marksheet import Doubt, Mark, Paper, as_csv, as_page
from geokit.classroom.marking.notebook_runner import CHECK_STEP, load_exercises
from geokit.core.arguments import number_between, one_of, whole_number
from geokit.core.errors import GeokitError
from geokit.files.formats import write_atomically

POLL_SECONDS = 0.05
STEPS_PER_NOTEBOOK = 6  # a notebook has the time of this many endless steps
WAITING = 20  # where sleep cannot be told from a busy machine, a step has this many times its seconds
LARGEST_COPIED = 10_000_000  # bytes
SAME_EVERYWHERE = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1"}


class Rules(NamedTuple):
    exercises: str
    only: Sequence[str]
    seconds: float
    megabytes: int


def mark_folder(
    folder: Path, csv: Path, exercises: Path | None, only: Sequence[str], seconds: float, memory: int
) -> None:
    found = sorted(path.relative_to(folder) for path in folder.rglob("*.[iI][pP][yY][nN][bB]"))
    papers = [Paper(path.as_posix()) for path in found if not any(part[0] == "." for part in path.parts)]
    if not papers:
        raise GeokitError(f"There are no notebooks in {folder}. Name a folder that holds .ipynb files.")
    if csv.suffix.lower() != ".csv" or csv.is_dir() or not csv.parent.is_dir():
        raise GeokitError(f"--csv is a file such as marks.csv, in a folder that exists, and {csv} is not.")
    if exercises:
        load_exercises(exercises)
    rules = Rules(
        str(exercises.resolve()) if exercises else "",
        [one_of("exercise", name, EXERCISES) for name in only],
        number_between("--seconds", seconds, 1, 3600),
        whole_number("--memory", memory, 200),
    )
    print("This runs the notebooks' code as you, and is no sandbox. Use a container for code you distrust.")
    for count, paper in enumerate(_in_turns([_sit(folder, paper, rules) for paper in papers]), 1):
        print(f"[{count}/{len(papers)}] {_printable(paper.summary())}", flush=True)
    held = {name for paper in papers for name in paper.marks}
    columns = [*dict.fromkeys(only)] or [name for name in EXERCISES if name in held or name not in BUILT_IN]
    page = csv.with_suffix(".html")
    doubts = [*_unmarked(folder, papers, [csv, page, exercises]), *_paintings(folder, papers, columns)]
    write_atomically(csv, as_csv(papers, columns))
    write_atomically(page, as_page(papers, columns, doubts))
    for sentence, names in doubts:
        print(_printable(f"{len(names)} {sentence}: {shorten(', '.join(names), 300)}"))
    print(f"Wrote {csv}, and the class's mistakes in {page}.")


def _unmarked(folder: Path, papers: list[Paper], ours: list[Path | None]) -> Iterator[Doubt]:
    """What has no column, and what has no row: a student who hands in a zip is easily overlooked."""
    for name in sorted({name for paper in papers for name in paper.unknown}):
        askers = [paper.name for paper in papers if name in paper.unknown]
        yield f"with a check of {name!r}, which has no column. If it is yours, give --exercises", askers
    known = {(folder / paper.name.partition("/")[0]).resolve() for paper in papers}
    known |= {path.resolve() for path in [*ours, *folder.glob("*.kept.json")] if path}
    if names := sorted(path.name for path in folder.glob("[!._]*") if path.resolve() not in known):
        yield "with no row, for want of a notebook", names


def _paintings(folder: Path, papers: list[Paper], columns: list[str]) -> Iterator[Doubt]:
    """A painted answer is in a file of its own, which may be missing, or another student's."""
    for name in (name for name in columns if isinstance(EXERCISES[name], Challenge)):
        kept = f"{name}.kept.json"
        files = {paper.name: (folder / paper.name).with_name(kept) for paper in papers if name in paper.marks}
        users, blank = (
            Counter(files.values()),
            {each.name for each in papers if not each.mark(name).attempted},
        )
        if missing := [each for each, file in files.items() if each in blank and not file.exists()]:
            yield f"with 0 for {name}, and no {kept} beside the notebook", missing
        if shared := [each for each, file in files.items() if users[file] > 1 and file.exists()]:
            yield f"marked on a {kept} that they share, so look into whose it is", shared


def _printable(text: str) -> str:
    """Students' text, with nothing in it that could steer a terminal or that the terminal cannot show."""
    printable = "".join(letter if letter.isprintable() else "?" for letter in text)
    return printable.encode(sys.stdout.encoding or "utf-8", "replace").decode(sys.stdout.encoding or "utf-8")


def _in_turns(waiting: list[Generator[Paper | None, None, None]]) -> Iterator[Paper]:
    """Keep a sitting going on each core, and give each paper as it is finished."""
    cores = min(os.cpu_count() or 1, 8)
    try:
        while waiting:
            for sitting in waiting[:cores]:
                if paper := next(sitting):
                    waiting.remove(sitting)
                    yield paper
            time.sleep(POLL_SECONDS)
    finally:
        for sitting in waiting:
            sitting.close()  # after Ctrl+C, this ends its process


def _sit(folder: Path, paper: Paper, rules: Rules) -> Generator[Paper | None, None, None]:
    """Yields None while it waits, and then the paper. Each step that is stopped is left out of the next try."""
    notebook, left = (folder / paper.name).resolve(), rules.seconds * STEPS_PER_NOTEBOOK
    left_out: list[str] = []
    while True:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            desk, log = Path(scratch, "desk"), Path(scratch, "log")
            _copy_files_beside(notebook, desk)
            log.touch()
            orders = [str(notebook), str(desk), str(log), rules.exercises, rules.only, left_out]
            process = psutil.Popen(
                [sys.executable, "-P", "-m", "geokit.classroom.marking.notebook_runner", json.dumps(orders)],
                env=os.environ | SAME_EVERYWHERE | {"IPYTHONDIR": scratch},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            try:
                step, fault, spent = yield from _invigilate(process, log, paper, rules, left)
            finally:
                for each in reversed(_family(process)):
                    with suppress(psutil.Error):
                        each.kill()
                process.communicate()
        if not fault:
            break
        paper.notes[f"{step} {fault}."] = None
        left -= max(spent, 1)
        if left <= 0 or step in left_out:
            paper.notes["Marking gave up there. What was not yet checked scores 0."] = None
            break
        left_out += [step, *map(CHECK_STEP.format, paper.marks)]
    yield paper


def _invigilate(
    process: psutil.Popen, log: Path, paper: Paper, rules: Rules, left: float
) -> Generator[None, None, tuple[str, str, float]]:
    """Follow a sitting to its end. Returns its last step, what was wrong with that, and the seconds spent.

    Time is what the process spends computing or asleep, so that a busy machine costs nobody a mark.
    """
    step, spent, slept, began, since = "Starting Python", 0.0, 0.0, inf, time.monotonic()
    with log.open("rb") as lines:
        while True:
            ended, megabytes = process.poll() is not None, 0.0
            with suppress(psutil.Error):
                family = _family(process)
                slept += POLL_SECONDS * all(each.status() == psutil.STATUS_SLEEPING for each in family)
                spent = slept + sum(sum(each.cpu_times()[:4]) for each in family)
                megabytes = sum(each.memory_info().rss for each in family) / 1e6
            for message in _messages(lines):
                match message:
                    case {"step": str(step)}:
                        began, since = spent, time.monotonic()
                    case {"note": str(note)}:
                        paper.notes[note] = None
                    case {"mark": [str(name), *mark]}:
                        paper.marks[name] = Mark(*mark)
                    case {"unknown": list(names)}:
                        paper.unknown = names
                    case {"done": True}:
                        return step, "", spent
            if ended:
                return step, "ended Python", spent
            if megabytes > rules.megabytes:
                return step, f"took over {rules.megabytes:,} MB, and was left out", spent
            if spent > left:
                return step, "was running when the notebook's time ran out", spent
            if spent - began > rules.seconds or time.monotonic() - since > rules.seconds * WAITING:
                return step, f"took over {rules.seconds:g} s, and was left out", spent
            yield None


def _messages(lines: BinaryIO) -> Iterator[Any]:
    for line in lines.readlines():
        if not line.endswith(b"\n"):  # the rest of it is still to come
            lines.seek(-len(line), os.SEEK_CUR)
        else:
            with suppress(ValueError):
                yield json.loads(line)


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _copy_files_beside(notebook: Path, desk: Path) -> None:
    """A notebook works on copies of its modules, data and kept work, so that it cannot spoil another's."""
    desk.mkdir()
    for file in notebook.parent.iterdir():
        with suppress(OSError):
            if file.is_file() and file.suffix != ".ipynb" and file.stat().st_size <= LARGEST_COPIED:
                shutil.copy(file, desk)
