"""The tracer that fills a tape."""

import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout, suppress
from inspect import CO_GENERATOR, CO_VARARGS, CO_VARKEYWORDS
from math import inf
from time import perf_counter
from types import CodeType, FrameType, ModuleType
from typing import Any

from geokit.base.errors import GeokitError
from geokit.base.guard import Guard, is_library, jumps_to_itself, to_the_end
from geokit.base.inputs import cell_within
from geokit.match3.board import Board
from geokit.trace.effects import everything, everything_local, may_mutate
from geokit.trace.history import GONE
from geokit.trace.peek import Names
from geokit.trace.source import Statement, source_of
from geokit.trace.tape import Call, Scope, Tape

MAX_STEPS = 200_000
# Steps differ in cost, so the budget also buys time and memory: at the default, 2 s and about 80 MB.
SECONDS_PER_STEP, BYTES_PER_STEP = 1e-5, 400
BYTES_PER_CALL, BYTES_PER_NAME, BYTES_PER_TURN = 400, 250, 40
READ_CODE = Board.__getitem__.__code__


class Running:
    """A frame that is being recorded, and the statement that it is in."""

    __slots__ = ("call", "frame", "statement")

    def __init__(self, frame: FrameType, call: Call, statement: Statement | None) -> None:
        self.frame, self.call, self.statement = frame, call, statement


class Recorder(Guard):
    """Steps into the user's own functions and the rest of `home`'s file, and over everything else."""

    def __init__(self, home: CodeType | None, max_steps: int, timed: bool) -> None:
        super().__init__(max(max_steps, MAX_STEPS) * SECONDS_PER_STEP if timed else inf)
        self.tape, self.home, self.max_steps = Tape(), home, max_steps
        self.max_bytes = max(max_steps, MAX_STEPS) * BYTES_PER_STEP
        self.memory = self.tape.memory
        self.stack: list[Running] = []
        self.followed: dict[int, tuple[CodeType, bool | None]] = {}  # by id: hashing a code object is slow
        self.generators: dict[FrameType, Scope] = {}
        self.raised: tuple[BaseException | None, int] = None, 0  # the latest exception, and its step
        self.unwinding = self.unseen_changes = False

    def record(self, function: Callable[..., Any], args: Iterable[Any], kwargs: dict[str, Any]) -> Any:
        try:
            with redirect_stdout(Printed(self.tape)):
                return self.call(to_the_end, function, args, kwargs)
        finally:
            if self.stack:  # tracing ended before the frames did
                self._catch_up(self.stack[-1])
            self.stack, self.generators = [], {}
            everything(self.memory, {}, {})

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        code = frame.f_code
        known = self.followed.get(id(code))
        stepwise = known[1] if known else self._meet(frame)
        if stepwise is None:
            if code is READ_CODE:
                self._note_read(frame)
            return None
        if self.stopped:
            return self.on_stopped
        frame.f_trace_opcodes = jumps_to_itself(code)
        if not stepwise:
            self.unseen_changes = self.unseen_changes or may_mutate(code)
            return self.on_quiet_line
        self._enter(frame)
        return self.on_event

    def on_quiet_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        """A comprehension or a lambda is part of its statement's step, but it can run away too."""
        self.memory.bytes += BYTES_PER_TURN
        if self.memory.bytes > self.max_bytes or perf_counter() > self.deadline:
            self.stop(frame)
        return self.on_quiet_line

    def on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        running = self.stack[-1]
        while running.frame is not frame:  # after a RecursionError, a frame may have left unseen
            self.stack.pop()
            running = self.stack[-1]
        if event == "line":
            source = running.call.source
            line = frame.f_lineno or source.first_line
            statement = source.statements.get(line) or source.statement_at(line)
            self.unwinding = False
            if statement is not running.statement or statement.repeats:
                self._catch_up(running)
                running.statement = statement
                self._begin_step(running, statement.line)
                return self.on_event
        elif event == "exception":
            self.unwinding = True
            if arg[1] is not self.raised[0]:
                self.raised = arg[1], self.memory.step
        elif event == "return":
            self._catch_up(running)
            self.stack.pop()
            if self.stack and not self.unwinding and (waiting := self.stack[-1].statement):
                self._begin_step(self.stack[-1], waiting.line)
            return None
        self.on_quiet_line(frame, event, arg)
        return self.on_event

    def _meet(self, frame: FrameType) -> bool | None:
        """Decide once how to treat some code: True to step through it, False to time it, None to ignore it."""
        code, home = frame.f_code, self.home
        at_home = home is not None and code.co_filename == home.co_filename
        generated = code.co_filename == "<string>" and code.co_name.startswith("__") and not at_home
        stepwise: bool | None = code is home or not code.co_name.startswith("<")
        if generated or (is_library(code.co_filename) and not at_home):
            stepwise = None
        self.followed[id(code)] = code, stepwise
        if stepwise is not None:
            shared = frame.f_globals
            names = [
                name for name in code.co_names if name in shared and name not in self.tape.shared.bindings
            ]
            data = [
                name for name in names if not callable(shared[name]) and type(shared[name]) is not ModuleType
            ]
            self._bind(self.tape.shared, data, shared)
        return stepwise

    def _enter(self, frame: FrameType) -> None:
        code, caller = frame.f_code, self.stack[-1] if self.stack else None
        if caller:
            self._catch_up(caller)
        source, resumed = source_of(code, code.co_filename), self.generators.get(frame)
        scope = resumed or Scope()
        if not resumed:
            self.tape.scopes.append(scope)
            if code.co_flags & CO_GENERATOR:
                self.generators[frame] = scope
        count = code.co_argcount + code.co_kwonlyargcount
        count += bool(code.co_flags & CO_VARARGS) + bool(code.co_flags & CO_VARKEYWORDS)
        call = Call(
            source, scope, caller.call if caller else None, len(self.tape.lines), code.co_varnames[:count]
        )
        running = Running(frame, call, source.statement_at(frame.f_lineno) if resumed else None)
        self._begin_step(running, running.statement.line if running.statement else source.first_line)
        self.memory.bytes += BYTES_PER_CALL
        self._bind(scope, list(frame.f_locals), frame.f_locals)
        self.stack.append(running)

    def _begin_step(self, running: Running, line: int) -> None:
        tape, memory = self.tape, self.memory
        number = len(tape.lines)
        if number >= self.max_steps or memory.bytes > self.max_bytes or perf_counter() > self.deadline:
            self.stop(running.frame)
        memory.step = number
        tape.calls.append(running.call)
        tape.lines.append(line)

    def _catch_up(self, running: Running) -> None:
        """Write down what the current statement has done so far."""
        if running.statement is None:
            return
        effects = running.statement.effects
        if effects and not (effects.binds or effects.checks or self.unseen_changes):
            return  # as after most conditions
        frame, scope = running.frame, running.call.scope
        local, shared = frame.f_locals, frame.f_globals
        if self.unseen_changes:
            self.unseen_changes = False
            everything(self.memory, local, shared)
        if effects is None:
            self._bind(scope, {*local, *scope.bindings}, local)
            everything_local(self.memory, local, shared)
            everything_local(self.memory, self.tape.shared.at(self.memory.step), shared)
            return
        for check in effects.checks:
            try:
                check(self.memory, local, shared)
            except (LookupError, TypeError):
                effects.fall_back(self.memory, local, shared)
        code = frame.f_code
        if effects.binds:
            self._bind(scope, effects.binds, local)
            if not effects.binds.isdisjoint(code.co_names):
                self._bind(self.tape.shared, effects.binds.intersection(code.co_names), shared)
        if effects.checks and (shared_with_others := code.co_cellvars + code.co_freevars):
            self._bind(scope, shared_with_others, local)

    def _bind(self, scope: Scope, names: Iterable[str], values: Names) -> None:
        memory = self.memory
        for name in names:
            value = values.get(name, GONE)
            if binding := scope.bindings.get(name):
                if binding[1][-1] is value:
                    continue
                binding[0].append(memory.step)
                binding[1].append(value)
            elif value is GONE:
                continue
            else:
                scope.bindings[name] = [memory.step], [value]
                memory.bytes += BYTES_PER_NAME
            if type(value) is not tuple or len(value) != 2 or not type(value[0]) is type(value[1]) is int:
                memory.adopt((value,))  # a cell, the commonest value, needs no call

    def _note_read(self, frame: FrameType) -> None:
        if frame.f_back and self.followed.get(id(frame.f_back.f_code), (None, None))[1] is not None:
            with suppress(GeokitError):  # the board itself is about to refuse it
                cell = cell_within(frame.f_locals["self"].shape, frame.f_locals["cell"])
                self.tape.reads.append((self.memory.step, cell))
                self.memory.bytes += 3 * BYTES_PER_TURN


class Printed(io.TextIOBase):
    """Standard output, onto the tape."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape

    def write(self, text: str) -> int:
        self.tape.printed.append((self.tape.memory.step, text))
        self.tape.memory.bytes += len(text) + 3 * BYTES_PER_TURN
        return len(text)
