"""Running one notebook, in a process of its own, and judging each `gk.check` as it is called. It is no sandbox.

A step is a top-level statement or a check. The runner writes a line of JSON before each step and after each
verdict. The supervisor reads them, and ends the process if a step cannot be interrupted.
"""

import ast
import asyncio
import builtins
import ctypes
import json
import linecache
import os
import random
import re
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from inspect import CO_COROUTINE, getmodule
from pathlib import Path
from threading import Thread, current_thread, main_thread
from types import BuiltinFunctionType, FunctionType, ModuleType, NoneType
from typing import Any, NoReturn

import psutil
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import geokit
from geokit.classroom.checker.check import EXERCISES, check
from geokit.classroom.checker.paintings import PAINTING, check_painting
from geokit.classroom.checker.report import verdict_html
from geokit.classroom.checker.source import parts_of
from geokit.classroom.checker.verdict import Verdict
from geokit.classroom.marking.cells import salvage, without_last_picture
from geokit.classroom.marking.marks import NOT_JUDGED, Mark
from geokit.classroom.marking.supervisor import Orders
from geokit.classroom.marking.teacher_modules import TeacherModules
from geokit.core.errors import GeokitError
from geokit.core.guard import Guard, is_library

LONG_STEPS = 6  # a check has the time of this many statements, and so has a notebook before it is hurried
HURRIED = 0.1  # the share of its usual time that a statement then gets, until as much again is spent
BORROWED = Mark(0, True, "borrowed", "It calls a solution that is not the student's own.")
NOT_PYTHON = Mark(0, True, "syntax_error", "It is not valid Python.")
UNCHANGING = FunctionType, BuiltinFunctionType, ModuleType, NoneType, type, int, str
PR_SET_PDEATHSIG = 1


class LeftOut(KeyboardInterrupt):
    """Marking cannot run this statement to its end, through no error of the student's."""


class Runner:
    def __init__(self, orders: Orders) -> None:
        self.orders = orders
        self.log = open(f"{orders.folder}.log", "a", buffering=1)  # noqa: SIM115 (open until the process ends)
        self.step, self.seconds = "Starting Python", orders.seconds  # the statement that is running
        self.long_step = orders.seconds * LONG_STEPS
        self.spent = 0.0  # by the notebook's statements, without their checks
        self.has_left_out = False
        self.checks_begun: set[str] = set()
        self.last_judged: dict[str, list[Any]] = {}  # for each exercise, the answer and all that it reaches
        self.passes: dict[str, tuple[Any, Verdict]] = {}

        self.shell = quiet_shell()

        after_libraries = len(sys.path)
        self.teacher = TeacherModules(orders.exercises)
        self.notebook = Path(orders.folder, orders.notebook)
        os.chdir(self.notebook.parent)
        sys.path[after_libraries:after_libraries] = os.getcwd(), orders.folder
        random.seed(0)
        self.known = dict(EXERCISES)
        self.wanted = orders.only or self.known
        vars(geokit).update(check=self.check)
        vars(builtins).update(input=self.refuse_input)
        time.sleep, Guard.sleep_takes_time = skip_sleep, False
        self.definitions = definitions_in(["geokit", *self.teacher.names])

    def say(self, **message: Any) -> None:
        self.log.write(json.dumps({"peak": peak_megabytes(), **message}) + "\n")

    def begins(self, step: str, seconds: float) -> bool:
        """Announce a step. Returns False if an earlier run had to stop it."""
        self.say(step=step, seconds=seconds)
        return step not in self.orders.left_out

    async def run(self) -> None:
        for number, source in self.read():
            if self.begins(f"Cell {number}", self.orders.seconds):
                await self.run_cell(number, source)
            else:
                self.give_up(source)
        for name in self.wanted:
            answer = self.shell.user_ns.get(name)
            home = getattr(getmodule(answer), "__file__", None) or ""
            if callable(answer) and not is_library(home) and package_of(answer) not in self.teacher.names:
                self.step = "The notebook's end"
                with suppress(Exception, LeftOut):  # it has had its mark
                    if self.may_have_changed(name, answer):
                        self.check(name, answer)
        self.say(done=True)

    def may_have_changed(self, name: str, answer: Any) -> bool:
        """Since it was last judged. Explaining a wrong answer again would take much of the marking's time."""
        parts = parts_of(answer)
        is_fixed = all(isinstance(part, UNCHANGING) for part in parts)
        return not is_fixed or parts != self.last_judged.get(name)

    def read(self) -> list[tuple[int, str]]:
        """The code cells, by number. Paintings that were saved in their outputs are judged on the way."""
        cells = []
        try:
            if self.begins("Reading the file", self.long_step):
                notebook = json.loads(self.notebook.read_bytes())
                for number, cell in enumerate(notebook["cells"], 1):
                    if cell["cell_type"] == "code":
                        cells.append((number, "".join(cell["source"])))
                        self.judge_paintings(number, cell.get("outputs") or [])
        except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
            self.say(note=f"It cannot be read as a notebook. {in_words(error)}")
        return cells

    def judge_paintings(self, number: int, outputs: list[Any]) -> None:
        try:
            for painting in filter(None, (output.get("data", {}).get(PAINTING) for output in outputs)):
                if painting["challenge"] in self.wanted:
                    self.record(check_painting(painting["challenge"], painting))
        except Exception as error:  # the cells can still be marked
            self.say(note=f"The painting saved in cell {number} cannot be read. {in_words(error)}")

    async def run_cell(self, number: int, source: str) -> None:
        """As a kernel does, up to the first error. A forgiving run goes on, and salvages what it can."""
        file, is_sound = f"<cell {number}>", True
        try:
            source = "\n" * (len(source) - len(source.lstrip("\n"))) + self.shell.transform_cell(source)
            statements = without_last_picture(ast.parse(source).body)
        except (SyntaxError, ValueError) as error:  # the second is for a null byte
            line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
            self.say(note=f"Cell {number}, line {line} is not valid Python ({reason}).")
            statements, broken = salvage(source)
            is_sound = False
            for name in broken.intersection(self.wanted):
                self.say(exercise=name, mark=NOT_PYTHON)
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        for statement in statements:
            if not is_sound and not self.orders.forgiving:
                self.say(skipped=True)
                return
            self.step = f"Cell {number}, line {statement.lineno}"
            is_sound = await self.run_statement(statement, file)

    async def run_statement(self, statement: ast.stmt, file: str) -> bool:
        """Returns whether it ran to its end."""
        self.seconds = self.orders.seconds * (1 if self.spent < self.long_step else HURRIED)
        began = time.process_time()
        try:
            if self.spent >= 2 * self.long_step:
                self.say(note="The notebook's time ran out, and marking gave up on the cells that were left.")
                raise LeftOut
            if not self.begins(self.step, self.seconds):
                self.spent += self.seconds
                raise LeftOut
            try:
                self.set_alarm(self.seconds)
                await self.execute(statement, file)
            finally:
                self.set_alarm(0)
                self.spent += time.process_time() - began
        except BaseException as error:
            # A name that is missing may have been defined by something that was left out.
            if isinstance(error, LeftOut) or (isinstance(error, NameError) and self.has_left_out):
                self.give_up(ast.unparse(statement))
            elif not self.orders.forgiving:  # a kernel may never have met this error
                self.say(note=f"{self.step} raised {in_words(error)}")
            return False
        return True

    async def execute(self, statement: Any, file: str) -> None:
        is_value = isinstance(statement, ast.Expr)
        tree = ast.Expression(statement.value) if is_value else ast.Module([statement], [])
        code = self.shell.compile(tree, file, "eval" if is_value else "exec")
        value = eval(code, self.shell.user_ns)
        if code.co_flags & CO_COROUTINE:
            value = await value
        if value is not None:
            self.shell.user_ns["_"] = value

    def set_alarm(self, seconds: float) -> float:
        """Interrupt the statement after so much CPU time, or for 0 never. Returns what the last alarm had left."""
        if sys.platform == "win32":
            return 0  # there the supervisor stops every step
        signal.signal(signal.SIGPROF, self.interrupt)
        return signal.setitimer(signal.ITIMER_PROF, seconds)[0]

    def interrupt(self, *signal_and_frame: object) -> NoReturn:
        self.say(stopped=self.step, note=f"{self.step} took over {self.seconds:g} s, and was stopped.")
        raise LeftOut

    def refuse_input(self, prompt: object = "") -> NoReturn:
        self.say(note=f"{self.step} asks for input(), and nobody is there to answer.")
        raise LeftOut

    def give_up(self, source: str) -> None:
        """This code was not run to its end, so what it defines or checks has no known score."""
        self.has_left_out = True
        for name in self.wanted:
            if re.search(rf"\bdef {re.escape(name)}\(|\bcheck\(.{{1,2}}{re.escape(name)}\W", source):
                self.say(exercise=name, mark=NOT_JUDGED)

    def check(self, name: str, answer: Any) -> Verdict:
        """Stands in for `gk.check`. A check has its own time, unless its statement is repeating it."""
        if name not in self.known:
            self.say(unknown=str(name))
            return check(name, answer)
        if name in self.passes and self.passes[name][0] is answer:
            return self.passes[name][1]
        step = f"{self.step}: the check of {name}"
        if step in self.checks_begun:
            return self.judge(name, answer)
        self.checks_begun.add(step)
        began, seconds_left = time.process_time(), self.set_alarm(0)
        try:
            if self.begins(step, self.long_step):
                return self.judge(name, answer)
            self.say(exercise=name, mark=NOT_JUDGED)
            raise LeftOut
        finally:
            self.spent -= time.process_time() - began
            self.begins(self.step, self.seconds)
            self.set_alarm(seconds_left)

    def restore(self) -> None:
        """Undo what the notebook has redefined, exercises included."""
        EXERCISES.update(self.known)
        for owner, definitions in self.definitions.items():
            for name, value in definitions.items():
                if vars(owner).get(name) is not value:
                    setattr(owner, name, value)

    def judge(self, name: str, answer: Any) -> Verdict:
        self.restore()
        self.teacher.checking, self.teacher.solution_was_called = name, False
        try:
            verdict = check(name, answer)
        except GeokitError as error:  # not a function, or not the board or maze that a challenge wants
            self.say(exercise=name, mark=Mark(0, True, None, str(error)))
            raise
        finally:
            self.teacher.checking = ""
        self.last_judged[name] = parts_of(answer)
        is_geokits = callable(answer) and package_of(answer) == "geokit"
        if is_geokits or (self.teacher.solution_was_called and not verdict.passed):
            self.say(exercise=name, mark=BORROWED, note=f"{name} scores 0. {BORROWED.message}")
        elif self.has_left_out and verdict.score == 0 and "NameError" in verdict.message:
            self.say(exercise=name, mark=NOT_JUDGED)
        else:
            self.record(verdict)
            if verdict.passed:
                self.passes[name] = answer, verdict
        return verdict

    def record(self, verdict: Verdict) -> None:
        points, league = verdict._measure, getattr(EXERCISES[verdict.name], "league", None)
        if points and league and league.lower_is_better:
            points = -points
        html = ""
        with suppress(Exception):  # a picture that cannot be drawn must not cost the mark
            html = verdict_html(verdict) if self.orders.feedback else ""
        mark = Mark(verdict.score, verdict.attempted, verdict.mistake, verdict.message, html, points)
        self.say(exercise=verdict.name, mark=mark)


def quiet_shell() -> Any:
    """`!pip install`, `%matplotlib` and `exit()` are for the student's machine, and nobody sees a display."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    vars(shell).update(system=do_nothing, getoutput=do_nothing, enable_gui=do_nothing)
    vars(shell).update(enable_matplotlib=lambda gui: (None, "agg"))
    vars(shell.display_formatter).update(format=lambda *args, **kwargs: ({}, {}))
    shell.user_ns.update(exit=do_nothing, quit=do_nothing)
    shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return shell


def definitions_in(packages: list[str]) -> dict[object, dict[str, Any]]:
    """What each name stands for, among the built-ins and in these packages' modules and classes."""
    modules = [module for name, module in sys.modules.items() if name.partition(".")[0] in packages]
    values = [value for module in modules for value in vars(module).values()]
    classes = [each for each in values if isinstance(each, type) and package_of(each) in packages]
    return {owner: dict(vars(owner)) for owner in (builtins, *modules, *classes)}


def do_nothing(*args: Any, **kwargs: Any) -> list[str]:
    return []  # the lines that a command printed


def skip_sleep(seconds: Any, sleep: Callable[[float], None] = time.sleep) -> None:
    """So that no mark depends on the clock. Another thread may sleep, since nothing waits for it."""
    if current_thread() is not main_thread():
        sleep(seconds)


def package_of(function: Any) -> str:
    return str(getattr(function, "__module__", None)).partition(".")[0]


def in_words(error: BaseException) -> str:
    words = f"{type(error).__name__}: {error}".partition("\n")[0][:200].rstrip(" :")
    return words if words.endswith((".", "?")) else f"{words}."


def peak_megabytes() -> float:
    """The most memory used so far, where that is known. The supervisor's polls can miss a brief peak."""
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0]) * 1024 / 1e6


def end_with(supervisor: psutil.Process) -> None:
    supervisor.wait()
    os._exit(1)


def main(orders: Orders) -> None:
    if sys.platform == "linux":  # the thread below cannot run during a long call into C
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    follower = Thread(target=end_with, args=[psutil.Process(orders.supervisor)], daemon=True)
    follower.start()
    asyncio.run(Runner(orders).run())  # a kernel's cells also run in a loop
    follower.join()  # while this lives, the supervisor can find the processes that the notebook started


if __name__ == "__main__":
    main(Orders(*json.loads(sys.argv[1])))
