"""Running the notebooks, one on each core, and holding each to its limits."""

import json
import os
import shutil
import sys
import time
from collections.abc import Generator
from contextlib import closing, suppress
from math import inf
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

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
    folder: str = ""  # which holds copies of the student's files. The runner's log is FOLDER.log
    notebook: str = ""  # its path in that folder


def mark_all(papers: list[Paper], orders: Orders, scratch: str) -> Generator[Paper]:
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


def _mark(paper: Paper, orders: Orders, environment: dict[str, str]) -> Generator[Paper | None]:
    """Yields None while it waits, and then the paper.

    A step that has to be killed is left out of the next run. If an error cut a cell short, a forgiving run
    follows, since the student may have run that cell before they broke it.
    """
    while True:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            orders = orders._replace(folder=os.path.join(scratch, "work"), notebook=paper.path)
            with closing(Run(paper, orders, environment)) as run:
                while not (fault := run.poll()) and "done" not in run.news:
                    yield None
        if fault:
            step = run.news["step"]
            paper.notes[f"{step} {fault}."] = None
            if step in orders.left_out:
                paper.notes["Marking gave up there."], paper.missing = None, NOT_JUDGED
                break
            run.stopped.append(step)
        elif "skipped" in run.news:
            orders = orders._replace(forgiving=True)
            paper.marks = {name: mark for name, mark in paper.marks.items() if not mark.gave_up}
        else:
            break
        orders = orders._replace(left_out=(*orders.left_out, *run.stopped))
    yield paper


class Run:
    """One process that runs a notebook. Time is counted as it computes or waits, never as it queues for a core."""

    def __init__(self, paper: Paper, orders: Orders, environment: dict[str, str]) -> None:
        self.paper, self.orders = paper, orders
        # The last value that the runner has sent under each key.
        self.news: dict[str, Any] = {"step": "Starting Python", "seconds": inf}
        self.stopped: list[str] = []  # steps
        self.computed = self.used_by_step = 0.0
        self.last_poll = time.monotonic()
        _copy_files(paper, Path(orders.folder))
        self.log, self.half_line = open(f"{orders.folder}.log", "w+b"), b""  # noqa: SIM115 (`close` does it)
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", RUNNER, json.dumps(orders)],
            env=environment,
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
        )
        self.family: list[psutil.Process] = [self.process]

    def poll(self) -> str:
        """Returns what is wrong with the step that is running, if anything is."""
        has_ended, megabytes = self.process.poll() is not None, self._measure()
        too_large = f"took over {self.orders.megabytes:,} MB, and was stopped"
        *lines, self.half_line = (self.half_line + self.log.read()).split(b"\n")
        for line in lines:
            with suppress(ValueError):
                message = json.loads(line)
                if message["peak"] > self.orders.megabytes:
                    return too_large
                self._hear(message)
        if "done" in self.news:
            return ""
        if has_ended:
            return "ended Python"
        if megabytes > self.orders.megabytes:
            return too_large
        if self.used_by_step > self.news["seconds"] + GRACE_SECONDS:
            return f"took over {self.news['seconds']:g} s, and was stopped"
        return ""

    def close(self) -> None:
        self._measure()  # which finds any process that was started since the last poll
        for each in self.family:
            with suppress(psutil.Error):
                each.kill()
        self.process.wait()
        self.log.close()

    def _measure(self) -> float:
        """Bring the times up to date, and return the megabytes in use, by the notebook and all that it started."""
        before, now = self.computed, time.monotonic()
        elapsed = min(now - self.last_poll, 1)  # a longer gap is a pause in marking itself
        self.last_poll = now
        with suppress(psutil.Error):
            self.family = family = [self.process, *self.process.children(recursive=True)]
            self.computed = sum(sum(each.cpu_times()[:4]) for each in family)
            self.used_by_step += self.computed - before
            # Only Linux tells a process that waits for an event from one that waits for a core.
            is_asleep = not psutil.LINUX or all(each.status() == psutil.STATUS_SLEEPING for each in family)
            if is_asleep and self.computed == before:
                self.used_by_step += elapsed
            return sum(each.memory_info().rss for each in family) / 1e6
        return 0

    def _hear(self, message: dict[str, Any]) -> None:
        self.news |= message
        if "note" in message:
            self.paper.notes[message["note"]] = None
        match message:
            case {"step": _}:
                self.used_by_step = 0
            case {"exercise": name, "mark": mark}:
                self.paper.keep_best(name, Mark(*mark))
            case {"unknown": name}:
                self.paper.unknown.add(name)
            case {"stopped": step}:
                self.stopped.append(step)


def _copy_files(paper: Paper, folder: Path) -> None:
    """A notebook works on copies of its modules, data and kept work, so that it cannot spoil another's."""
    for path, file in paper.files.items():
        with suppress(OSError):
            if path == paper.path or file.stat().st_size <= LARGEST_COPIED:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / path)
