"""Running someone's function so that an endless loop in it is stopped. This is not a sandbox.

Limits count steps, which are the same on a busy machine. A step is one line of the user's code, or one call
within a library. CPU time is only the backstop, for single steps that take long.
"""

import builtins
import os
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from dis import get_instructions
from functools import lru_cache
from math import inf
from pathlib import Path
from time import perf_counter, process_time
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any, NoReturn, Self

from geokit.core.arguments import T
from geokit.core.errors import GeokitError

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
LIBRARIES = (PACKAGE, "<frozen", os.path.dirname(os.__file__), sysconfig.get_path("platstdlib"))
STEPS_PER_SECOND = 3_000_000  # about what a laptop does under the guard
BACKSTOP = 5  # how many times slower than that a computer may be, before its CPU time runs out first


class NeverEnded(GeokitError):
    """A function was stopped because it used up its steps or its time."""


class AskedForInput(GeokitError):
    """A function was stopped because it called `input`."""


class Stop(BaseException):
    """Raised inside the function. It is no Exception, so that `except Exception` lets it through."""

    def __init__(self, guard: "Guard") -> None:
        self.guard = guard

    def __del__(self) -> None:
        # Python turns tracing off when a tracer raises. If a bare `except:` has just swallowed this
        # exception, turn it on again, and the next line outside the `try` is stopped for good.
        if self.guard.running:
            frame: FrameType | None = sys._getframe(1)
            self.guard.settrace(self.guard.on_call)
            while frame and frame.f_code is not Guard.call.__code__:
                if not is_library(frame.f_code.co_filename):
                    frame.f_trace = self.guard.on_stopped
                frame = frame.f_back


class Guard:
    """Calls a function under `sys.settrace`, which works alike from Python 3.11 on."""

    sleep_takes_time = True  # marking makes sleep return at once, and turns this off

    def __init__(self, seconds: float, steps: float = inf) -> None:
        self.seconds, self.most_steps, self.steps = seconds, steps, 0
        self.running = self.stopped = self.asked_for_input = False
        # On Python 3.11, Jupyter's debugger replaces `sys.settrace` with a version that prints warnings.
        holder = getattr(sys.modules.get("pydevd_tracing"), "TracingFunctionHolder", None)
        self.settrace = getattr(holder, "_original_tracing", None) or sys.settrace
        self.last_line = "", 0  # the file and line at which the user's code last returned, or was stopped

    @classmethod
    def allowing(cls, seconds: float) -> Self:
        """A guard for about so many seconds' worth of steps."""
        return cls(seconds * BACKSTOP, round(seconds * STEPS_PER_SECOND))

    def call(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        """The function's result. Raises NeverEnded if it was stopped, even if it caught that."""
        self.deadline, self.cpu_deadline = perf_counter() + self.seconds, process_time() + self.seconds
        previous, usual_input = sys.gettrace(), builtins.input
        sys._getframe().f_trace_opcodes = True  # 3.12 sends opcode events only if some frame asked early
        with suppress(Stop):
            try:
                self.running, builtins.input = True, self.refuse_input
                self.settrace(self.on_call)
                result = function(*args, **kwargs)
            finally:
                self.running, builtins.input = False, usual_input
                self.settrace(previous)
        if self.asked_for_input:
            raise AskedForInput("Nobody can answer input() here. Use the function's arguments instead.")
        if self.stopped:
            raise NeverEnded(self.explain_stop())
        return result

    def explain_stop(self) -> str:
        spent = f"{self.most_steps:,} steps" if self.steps > self.most_steps else f"{self.seconds:g} s"
        where = f" at line {self.last_line[1]}" if self.last_line[1] else ""
        return f"Stopped after {spent}{where}. Is there a loop that never ends?"

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if is_library(frame.f_code.co_filename):
            return self.on_library_call(frame)
        return traced(frame, self.on_line, jumps_to_itself(frame.f_code))

    def on_library_call(self, frame: FrameType) -> Any:
        """An import is free, and is never stopped: it happens only once, and half a module is a broken one."""
        if frame.f_code.co_name != "_find_and_load":
            self.steps += 1
            return None
        began = process_time()

        def on_import(frame: FrameType, event: str, arg: Any) -> Any:
            if event == "return":
                self.cpu_deadline += process_time() - began
                self.settrace(self.on_call)
            return on_import

        self.settrace(lambda *event: None)
        return on_import

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.steps += 1
        if self.steps > self.most_steps or (perf_counter() > self.deadline and self.is_out_of_time(frame)):
            self.stop(frame)
        if event == "return" and not self.stopped:
            self.last_line = frame.f_code.co_filename, frame.f_lineno
        return self.on_line

    def is_out_of_time(self, frame: FrameType) -> bool:
        """The wall clock is cheap to read, so `deadline` says when it is next worth reading the CPU's."""
        left = self.cpu_deadline - process_time()
        self.deadline = perf_counter() + left
        codes = (each.f_code for each, _ in walk_stack(frame) if each.f_trace)
        # Sleeping takes neither steps nor CPU time, so for code that sleeps the wall clock decides.
        return left <= 0 or (self.sleep_takes_time and any("sleep" in code.co_names for code in codes))

    def refuse_input(self, prompt: object = "") -> NoReturn:
        self.asked_for_input = True
        self.stop(sys._getframe(1))

    def on_stopped(self, frame: FrameType, event: str, arg: Any) -> NoReturn:
        raise Stop(self)

    def stop(self, frame: FrameType) -> NoReturn:
        if not self.stopped:
            self.last_line = frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno
        self.stopped = True
        raise Stop(self)


@lru_cache(maxsize=1024)
def is_library(filename: str) -> bool:
    """Is this geokit, the standard library or an installed package, rather than the user's own code?"""
    return filename.startswith(LIBRARIES) or "site-packages" in filename or "dist-packages" in filename


@lru_cache(maxsize=1024)
def jumps_to_itself(code: CodeType) -> bool:
    """`while True: pass` can compile to one instruction, which sends no line events."""
    return any("JUMP" in op.opname and op.argval == op.offset for op in get_instructions(code))


def traced(frame: FrameType, on_event: Any, by_opcode: bool) -> Any:
    """Since Python 3.13, a frame gets opcode events only if it is already being traced when it asks."""
    frame.f_trace, frame.f_trace_opcodes = on_event, by_opcode
    return on_event


def name_of(function: object) -> str:
    return getattr(function, "__name__", None) or name_of(getattr(function, "func", type(function)))
