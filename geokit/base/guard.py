"""Running someone's function so that an endless loop in it is stopped. This is not a sandbox."""

import sys
import sysconfig
from collections.abc import Callable, Iterable
from contextlib import suppress
from dis import get_instructions
from functools import lru_cache
from inspect import isgenerator
from pathlib import Path
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, NoReturn

from geokit.base.errors import GeokitError
from geokit.base.inputs import T

PACKAGE = str(Path(__file__).parents[1] / "x")[:-1]
LIBRARIES = (PACKAGE, "<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")))


class NeverEnded(GeokitError):
    """A function was stopped because it used up its steps or its time."""


class Stop(BaseException):
    """Raised inside the function. It is no Exception, so that `except Exception` lets it through."""

    def __init__(self, guard: "Guard") -> None:
        self.guard = guard

    def __del__(self) -> None:
        # Python turns tracing off when a tracer raises. If a bare `except:` has just swallowed this
        # exception, turn it on again, and the next line outside the `try` is stopped for good.
        if self.guard.running:
            frame: FrameType | None = sys._getframe(1)
            sys.settrace(self.guard.on_call)
            while frame and frame.f_code is not Guard.call.__code__:
                if not is_library(frame.f_code.co_filename):
                    frame.f_trace = self.guard.on_stopped
                frame = frame.f_back


class Guard:
    """Calls a function under `sys.settrace`, which works alike from Python 3.11 on, with a deadline."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.running = self.stopped = False
        self.last_line = "", 0  # the file and line at which the user's code last returned, or was stopped

    def call(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        """The function's result. Raises NeverEnded if it was stopped, even if it caught that."""
        self.deadline = perf_counter() + self.seconds
        previous = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # 3.12 sends opcode events only if some frame asked early
        with suppress(Stop):
            try:
                self.running = True
                sys.settrace(self.on_call)
                result = function(*args, **kwargs)
            finally:
                self.running = False
                sys.settrace(previous)
        if self.stopped:
            raise NeverEnded(self.explain_stop())
        return result

    def explain_stop(self) -> str:
        where = f" at line {self.last_line[1]}" * bool(self.last_line[1])
        return f"Stopped after {self.seconds:g} s{where}. Is there a loop that never ends?"

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if is_library(frame.f_code.co_filename):
            return None
        frame.f_trace_opcodes = jumps_to_itself(frame.f_code)
        return self.on_line

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        if perf_counter() > self.deadline:
            self.stop(frame)
        if event == "return" and not self.stopped:
            self.last_line = frame.f_code.co_filename, frame.f_lineno
        return self.on_line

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


def to_the_end(function: Callable[..., Any], args: Iterable[Any], kwargs: dict[str, Any]) -> Any:
    """The function's result. A generator is run to its end, and gives the list of what it yielded."""
    result = function(*args, **kwargs)
    return list(result) if isgenerator(result) else result


def name_of(function: object) -> str:
    return getattr(function, "__name__", None) or name_of(getattr(function, "func", type(function)))


def guarded(seconds: float, function: Callable[..., T], *args: Any) -> T:
    """Call a function: at full speed if it is geokit's own, else with a deadline."""
    code = getattr(function, "__code__", None)
    if code and code.co_filename.startswith(PACKAGE):
        return function(*args)
    return Guard(seconds).call(function, *args)
