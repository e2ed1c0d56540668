"""One notebook's sitting, in a process of its own: run its code, then check the answers that it leaves.

It writes a line of JSON before each step and after each verdict. `mark` reads them, and if a step breaks a
limit, ends the process and starts another that leaves the step out. This is no sandbox.
"""

import ast
import builtins
import io
import json
import linecache
import os
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

import geokit
from geokit.base.errors import GeokitError
from geokit.checks.check import EXERCISES, check

# These take most of a notebook's time, and no answer depends on them. `exercise` could replace a teacher's.
NOT_RUN = ("play", "watch", "race", "tournament", "plot", "exercise")
CHECK_STEP = "The check of {}"


def load_exercises(file: Path) -> None:
    """Run a teacher's module. A notebook that imports it gets this one, and not a copy of its own."""
    if file.suffix != ".py" or not file.is_file():
        raise GeokitError(f"--exercises is a .py file that calls gk.exercise, and {file} is not.")
    module = sys.modules[file.stem] = ModuleType(file.stem)
    module.__file__ = str(file.resolve())
    sys.path.append(str(file.resolve().parent))
    try:
        exec(compile(file.read_bytes(), module.__file__, "exec"), vars(module))
    except Exception as error:
        raise GeokitError(f"{file} stopped with {type(error).__name__}: {error}") from error


def remember(packages: tuple[str, ...]) -> Callable[[], None]:
    """Returns a function that undoes whatever has since been redefined in these, or among the built-ins."""
    modules = [module for name, module in sys.modules.items() if name.partition(".")[0] in packages]
    tables = [(table, dict(table)) for table in (EXERCISES, vars(builtins), *map(vars, modules))]
    values = [value for module in modules for value in vars(module).values()]
    ours = {each for each in values if isinstance(each, type) and _package_of(each) in packages}
    classes = [(each, dict(vars(each))) for each in ours]

    def restore() -> None:
        for table, before in tables:
            table.update(before)
        for each, before in classes:
            for name in vars(each).keys() - before.keys():
                delattr(each, name)
            for name in (name for name in before if vars(each).get(name) is not before[name]):
                setattr(each, name, before[name])

    return restore


def code_cells(notebook: Path) -> Iterator[tuple[int, str]]:
    for number, cell in enumerate(json.loads(notebook.read_bytes())["cells"], 1):
        if cell["cell_type"] == "code":
            yield number, "".join(cell["source"])


class Sitting:
    def __init__(self, log: Path, left_out: list[str]) -> None:
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        self.log, self.left_out, self.dumps = log.open("a", buffering=1), left_out, json.dumps
        self.shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        # `!pip install` and its like are for the student's machine.
        self.shell.system = self.shell.getoutput = self.shell.enable_matplotlib = MagicMock()  # type: ignore[method-assign]
        self.handed_in: dict[str, Any] = {}

    def say(self, **message: Any) -> None:
        self.log.write(self.dumps(message) + "\n")

    def begins(self, step: str) -> bool:
        self.say(step=step)
        return step not in self.left_out

    def hand_in(self, name: str, answer: Any) -> Any:
        """Stands in for `gk.check` while the notebook runs."""
        self.handed_in[str(name)] = answer
        return MagicMock()

    def run_cell(self, number: int, source: str) -> None:
        """A statement at a time, so that one that fails does not take the cell's definitions with it."""
        file, source = f"<cell {number}>", self.shell.transform_cell(source)
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        for statement in ast.parse(source, file).body:
            if self.begins(step := f"Cell {number}, line {statement.lineno}"):
                try:
                    exec(compile(ast.Module([statement], []), file, "exec"), self.shell.user_ns)
                except BaseException as error:
                    self.say(note=f"{step} raised {_in_words(error)}")

    def answers(self, name: str, others: tuple[str, ...]) -> list[Any]:
        """The function of that name, then what was last given to `gk.check`. Only the student's own count."""
        named = self.shell.user_ns.get(name)
        return [
            each
            for each in (named if callable(named) else None, self.handed_in.get(name))
            if each is not None and not (callable(each) and _package_of(each) in others)
        ]

    def mark(self, name: str, answers: list[Any]) -> None:
        try:
            for answer in answers or [None]:
                if (verdict := check(name, answer)).attempted:
                    break
        except GeokitError as error:  # not a function, or not the board or maze that a challenge wants
            self.say(mark=[name, 0, True, None, str(error)])
        else:
            self.say(mark=[name, verdict.score, verdict.attempted, verdict.mistake, verdict.message])


def _in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:200].rstrip(" :.") + "."


def _package_of(function: Any) -> str:
    return str(getattr(function, "__module__", None)).partition(".")[0]


def sit(notebook: str, folder: str, log: str, exercises: str, only: list[str], left_out: list[str]) -> None:
    sitting = Sitting(Path(log), left_out)
    if exercises:
        load_exercises(Path(exercises))
    packages = ("geokit", Path(exercises).stem)
    known, restore = list(EXERCISES), remember(packages)
    vars(geokit).update({name: MagicMock() for name in NOT_RUN}, check=sitting.hand_in)
    os.chdir(folder)
    sys.path.append(folder)
    random.seed(0)
    cells = []
    try:
        cells = list(code_cells(Path(notebook))) if sitting.begins("Reading the file") else []
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        sitting.say(note=f"It cannot be read as a notebook. {_in_words(error)}")
    for number, source in cells:
        try:
            if sitting.begins(f"Cell {number}"):
                sitting.run_cell(number, source)
        except (SyntaxError, ValueError) as error:
            sitting.say(note=f"Cell {number} is not valid Python: {error}.")
    for name in sitting.handed_in.keys() - {*known}:
        sitting.say(note=f"It checks {name!r}, which was not marked. If that is yours, give --exercises.")
    for name in only or known:
        restore()
        answers = sitting.answers(name, packages)
        if (answers or name in sitting.handed_in) and sitting.begins(CHECK_STEP.format(name)):
            sitting.say(mark=[name, 0, True, None, "The check was stopped."])  # stands if it never ends
            sitting.mark(name, answers)
    sitting.say(done=True)


if __name__ == "__main__":
    pipe, sys.stdin = sys.stdin, io.StringIO()  # so that `input` fails at once
    sit(*json.loads(sys.argv[1]))
    pipe.read()  # stay until `mark` has ended any processes that the notebook started
