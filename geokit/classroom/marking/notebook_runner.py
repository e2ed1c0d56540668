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
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Thread
from types import FunctionType, ModuleType
from typing import Any
from unittest.mock import MagicMock, patch

import geokit
from geokit.classroom.checker.check import EXERCISES, check
from geokit.classroom.marking.marksheet import Mark
from geokit.core.errors import GeokitError
from geokit.core.guard import is_library

# These take most of a notebook's time, and no answer depends on them. `exercise` could replace a teacher's.
NOT_RUN = ("play", "watch", "race", "tournament", "plot", "exercise")
CHECK_STEP = "The check of {}"
STATEMENT_START = re.compile(r"^(?=[\w@])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)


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
        self.handed_in: dict[str, tuple[Any, dict[str, Any]]] = {}  # each with the names as they then stood
        self.endless: set[FunctionType] = set()  # called by a statement that was stopped
        self.unreadable: set[str] = set()  # functions with a syntax error

    def say(self, **message: Any) -> None:
        self.log.write(self.dumps(message) + "\n")

    def begins(self, step: str) -> bool:
        self.say(step=step)
        return step not in self.left_out

    def names(self) -> dict[str, Any]:
        return {**vars(builtins), **self.shell.user_ns}

    def hand_in(self, name: str, answer: Any) -> Any:
        """Stands in for `gk.check` while the notebook runs."""
        self.handed_in[str(name)] = answer, self.names()
        return MagicMock()

    def run_cell(self, number: int, source: str) -> None:
        """A statement at a time, so that one that fails does not take the cell's definitions with it."""
        file, space = f"<cell {number}>", self.shell.user_ns
        source = "\n" * (len(source) - len(source.lstrip("\n"))) + self.shell.transform_cell(source)
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        for statement in self.statements(number, source):
            called = {each for each in map(space.get, _calls(statement)) if isinstance(each, FunctionType)}
            if not self.begins(step := f"Cell {number}, line {statement.lineno}"):
                self.endless |= called
            elif not called & self.endless:
                try:
                    exec(self.shell.compile(ast.Module([statement], []), file, "exec"), space)  # type: ignore[arg-type]
                except BaseException as error:
                    if "Mock" not in (words := _in_words(error)):  # a stand-in's fault is not the student's
                        self.say(note=f"{step} raised {words}")

    def statements(self, number: int, source: str) -> Iterator[ast.stmt]:
        """Those of a cell with a syntax error are read one by one, and the ones that make sense are kept."""
        try:
            yield from ast.parse(source).body
        except SyntaxError as error:
            self.say(note=f"Cell {number}, line {error.lineno or 1} is not valid Python ({error.msg}).")
            above = ""
            for block in STATEMENT_START.split(source):
                try:
                    yield from ast.parse(above + block).body
                except SyntaxError:
                    self.unreadable.update(re.findall(r"^def (\w+)", block))
                above += "\n" * block.count("\n")

    def answers(self, name: str, others: tuple[str, ...]) -> list[tuple[Any, dict[str, Any]]]:
        """The function of that name, then what `gk.check` was last given. Only the student's own count.

        The second comes with the functions that have been replaced since, such as `sum` by `sum = 0`.
        """
        now = self.names()
        named, (given, then) = now.get(name), self.handed_in.get(name, (None, {}))
        replaced = {key: each for key, each in then.items() if callable(each) and now.get(key) is not each}
        home = getattr(sys.modules.get(getattr(named, "__module__", "")), "__file__", None) or ""
        found = [(named, dict[str, Any]())] if callable(named) and not is_library(home) else []
        if given is not None and (replaced or not found or given is not named):
            found.append((given, replaced))
        return [each for each in found if not (callable(each[0]) and _package_of(each[0]) in others)]

    def mark(self, name: str, answers: list[tuple[Any, dict[str, Any]]]) -> None:
        """The better answer counts. What is said before a check stands if that check never ends."""
        best = Mark(0, True, "syntax_error", "It is not valid Python.") if name in self.unreadable else Mark()
        for answer, replaced in answers:
            self.say(
                mark=[name, *(best if best.attempted else Mark(0, True, None, "The check was stopped."))]
            )
            try:
                with patch.dict(self.shell.user_ns, replaced):
                    verdict = check(name, answer)
                mark = Mark(verdict.score, verdict.attempted, verdict.mistake, verdict.message)
            except GeokitError as error:  # not a function, or not the board or maze that a challenge wants
                mark = Mark(0, True, None, str(error))
            if (best := max(best, mark, key=lambda each: each[:2])).score == 1:
                break
        self.say(mark=[name, *best])


def _calls(statement: ast.stmt) -> list[str]:
    """The names that a statement calls when it is run."""
    nodes = [] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
    return [node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]


def _in_words(error: BaseException) -> str:
    words = f"{type(error).__name__}: {error}"[:200].rstrip(" :")
    return words if words.endswith((".", "?")) else f"{words}."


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
        except (SyntaxError, ValueError) as error:  # from IPython, or a null byte
            sitting.say(note=f"Cell {number} is not valid Python: {error}.")
    sitting.say(unknown=sorted(sitting.handed_in.keys() - {*known}))
    for name in only or known:
        restore()
        answers = sitting.answers(name, packages)
        is_held = answers or name in sitting.handed_in or name in sitting.unreadable
        if is_held and sitting.begins(CHECK_STEP.format(name)):
            sitting.mark(name, answers)
    sitting.say(done=True)


def _follow_marker() -> None:
    """Stay until `mark` has ended any processes that the notebook started, and never outlive it."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    sys.stdin = io.StringIO()  # so that `input` fails at once
    Thread(target=_follow_marker).start()
    try:
        sit(*json.loads(sys.argv[1]))
    except BaseException:
        os._exit(1)  # or Python would wait for that thread
