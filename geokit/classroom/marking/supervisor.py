"""Running the notebooks, one on each core, and holding each to its limits."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

import psutil

from geokit.classroom.marking.marks import NOT_JUDGED, Mark, Paper

RUNNER = "geokit.classroom.marking.notebook_runner"
POLL_SECONDS = 0.1
GRACE_SECONDS = 1  # for the runner to interrupt a statement itself, which keeps all that came before
MOST_AT_ONCE = 8
LARGEST_COPIED = 10_000_000  # bytes
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
}


class Orders(NamedTuple):
    """What a runner is told."""

    exercises: list[str]
    only: list[str]
    seconds: float
    megabytes: int
    feedback: bool
    supervisor: int  # its process id
    forgiving: bool = False  # go on after an error, and run the valid parts of a cell that has a syntax error
    left_out: tuple[str, ...] = ()
    folder: str = ""  # which holds copies of the student's files
    notebook: str = ""
    log: str = ""


def mark_all(papers: list[Paper], orders: Orders, scratch: str) -> Generator[Paper, None, None]:
    """Gives each paper as it is finished. Closing this ends the notebooks that are running."""
    at_once = min(os.cpu_count() or 1, MOST_AT_ONCE)
    environment = os.environ | ENVIRONMENT | {"IPYTHONDIR": scratch}
    if sys.dont_write_bytecode:  # as in many containers, where each run would compile every library again
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": sys.pycache_prefix or scratch}
    waiting = [_mark(paper, orders, environment) for paper in papers]
    try:
        while waiting:
            for marking in waiting[:at_once]:
                if paper := next(marking):
                    waiting.remove(marking)
                    yield paper
            time.sleep(POLL_SECONDS)
    finally:
        for marking in waiting:
            marking.close()


def _mark(paper: Paper, orders: Orders, environment: dict[str, str]) -> Generator[Paper | None, None, None]:
    """Yields None while it waits, and then the paper.

    A step that has to be killed is left out of the next run. If an error cut a cell short, a forgiving run
    follows, since the student may have run that cell before they broke it.
    """
    while True:
        run = Run(paper, orders)
        yield from run.to_its_end(environment)
        if run.killed in orders.left_out:
            paper.notes["Marking gave up there."], paper.missing = None, NOT_JUDGED
            break
        orders = orders._replace(left_out=(*orders.left_out, *run.stopped))
        if not run.killed:
            if orders.forgiving or not run.has_skipped:
                break
            orders = orders._replace(forgiving=True)
            paper.marks = {name: mark for name, mark in paper.marks.items() if not mark.gave_up}
    yield paper


class Run:
    """One process that runs a notebook. Time is counted as it computes or waits, never as it queues for a core."""

    def __init__(self, paper: Paper, orders: Orders) -> None:
        self.paper, self.orders = paper, orders
        self.step, self.allowed = "Starting Python", inf
        self.computed = self.computed_before_step = self.waited = 0.0
        self.last_poll = time.monotonic()
        self.family: list[psutil.Process] = []
        self.stopped: list[str] = []
        self.killed: str | None = None
        self.has_skipped = self.is_done = False

    def to_its_end(self, environment: dict[str, str]) -> Iterator[None]:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder, log = Path(scratch, "work"), Path(scratch, "log")
            _copy_files(self.paper, folder)
            orders = self.orders._replace(
                folder=str(folder), notebook=str(folder / self.paper.path), log=str(log)
            )
            with log.open("w+b") as lines:
                process = psutil.Popen(
                    [sys.executable, "-P", "-m", RUNNER, json.dumps(orders)],
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                try:
                    while not (fault := self._poll(process, lines)) and not self.is_done:
                        yield
                finally:
                    self._measure(process)
                    for each in [*self.family, process]:
                        with suppress(psutil.Error):
                            each.kill()
                    process.wait()
        if fault:
            self.killed = self.step
            self.stopped.append(self.step)
            self.paper.notes[f"{self.step} {fault}."] = None

    def _poll(self, process: psutil.Popen, lines: BinaryIO) -> str:
        """Returns what is wrong with the step that is running, if anything is."""
        has_ended, megabytes = process.poll() is not None, self._measure(process)
        too_large = f"took over {self.orders.megabytes:,} MB, and was stopped"
        for message in _messages(lines):
            if message["peak"] > self.orders.megabytes:
                return too_large
            self._hear(message)
        if self.is_done:
            return ""
        if has_ended:
            return "ended Python"
        if megabytes > self.orders.megabytes:
            return too_large
        if self.computed - self.computed_before_step + self.waited > self.allowed + GRACE_SECONDS:
            return f"took over {self.allowed:g} s, and was stopped"
        return ""

    def _measure(self, process: psutil.Popen) -> float:
        """Bring the times up to date, and return the megabytes in use, by the notebook and all that it started."""
        before, now = self.computed, time.monotonic()
        elapsed = min(now - self.last_poll, 1)  # a longer gap is a pause in marking itself
        self.last_poll = now
        with suppress(psutil.Error):
            self.family = [process, *process.children(recursive=True)]
            self.computed = sum(sum(each.cpu_times()[:4]) for each in self.family)
            # Only Linux tells a process that waits for an event from one that waits for a core.
            is_asleep = not psutil.LINUX or all(
                each.status() == psutil.STATUS_SLEEPING for each in self.family
            )
            if is_asleep and self.computed == before:
                self.waited += elapsed
            return sum(each.memory_info().rss for each in self.family) / 1e6
        return 0

    def _hear(self, message: dict[str, Any]) -> None:
        if "note" in message:
            self.paper.notes[message["note"]] = None
        match message:
            case {"step": step, "seconds": seconds}:
                self.step, self.allowed = step, seconds
                self.computed_before_step, self.waited = self.computed, 0
            case {"exercise": name, "mark": mark}:
                self.paper.keep_best(name, Mark(*mark))
            case {"unknown": name}:
                self.paper.unknown.add(name)
            case {"stopped": step}:
                self.stopped.append(step)
            case {"skipped": True}:
                self.has_skipped = True
            case {"done": True}:
                self.is_done = True


def _messages(lines: BinaryIO) -> Iterator[Any]:
    for line in lines.readlines():
        if not line.endswith(b"\n"):  # the rest of it is still to come
            lines.seek(-len(line), os.SEEK_CUR)
        else:
            with suppress(ValueError):
                yield json.loads(line)


def _copy_files(paper: Paper, folder: Path) -> None:
    """A notebook works on copies of its modules, data and kept work, so that it cannot spoil another's."""
    for path, file in paper.files.items():
        with suppress(OSError):
            if path == paper.path or file.stat().st_size <= LARGEST_COPIED:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / path)
