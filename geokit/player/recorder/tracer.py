"""The tracer that writes the facts down."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dis import opmap
from functools import partial
from inspect import CO_COROUTINE, CO_GENERATOR, CO_OPTIMIZED, isgenerator
from queue import LifoQueue, PriorityQueue, Queue
from time import perf_counter
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from geokit.core.errors import GeokitError
from geokit.core.guard import PACKAGE, Guard, is_library, traced
from geokit.core.student_code import read_to_the_end
from geokit.player.recorder.facts import Access, Call, Request, Scope, Trace
from geokit.player.recorder.history import Form, Where
from geokit.player.recorder.mutation_analysis import Suspect
from geokit.player.recorder.objects import Objects, calls_back
from geokit.player.recorder.peek import FAILURES, GONE, Variables, is_plain, namespaces_of
from geokit.player.recorder.source import Source, Statement, crashes_python, source_of

USUAL_STEPS = 200_000
# Steps differ in cost, so each also buys some effort: bytes kept, and parts compared.
EFFORT_PER_STEP, PER_CALL, PER_NOTE, PER_TURN, PER_OPCODE = 500, 600, 100, 40, 4
SECONDS_PER_STEP = 1e-4  # of CPU time, for a loop whose every step is a long call into a library
MOST_SUSPECTS = 9  # past this, it is as quick to compare everything
EAGER = ("<listcomp>", "<setcomp>", "<dictcomp>")  # foreseen with the statement that they are in
GENERATED = {"<lambda>", "__init__", "__eq__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__"}
LEAVING = {opmap.get(name) for name in ("RETURN_VALUE", "RETURN_CONST", "YIELD_VALUE", "RESUME")}
QUEUE_PLACES: dict[type, dict[str, Where]] = {
    Queue: {"put": "end", "get": "front"},
    LifoQueue: {"put": "end", "get": "end"},
    PriorityQueue: {"put": "heap push", "get": "heap pop"},
}
Handler = Callable[[FrameType], Any]


class Running:
    """A frame that is being recorded, the statement that it is in, and what that may change."""

    def __init__(self, frame: FrameType, call: Call, caller: "Running | None") -> None:
        self.frame, self.call, self.raised_at = frame, call, -1
        self.statements = call.source.statements
        self.statement = call.source.entry
        self.suspects: Sequence[Suspect] | None = ()
        self.harmless_loop: Statement | None = None  # the latest `for`, if its iterable was harmless to make
        # The innermost frame of each function: those whose variables are shown.
        self.visible: dict[Source, Running] = {**(caller.visible if caller else {}), call.source: self}


class Recorder(Guard):
    """Steps into the user's own functions and those in the `homes` files or in `start`'s, and over all else."""

    def __init__(
        self,
        start: CodeType | None,
        homes: Iterable[str],
        forms: Mapping[str, Form],
        max_steps: int,
        subscripts: bool,
    ) -> None:
        super().__init__(max(max_steps, USUAL_STEPS) * SECONDS_PER_STEP)
        self.objects = Objects(forms)
        self.trace, self.start = Trace(self.objects), start
        self.homes = {*homes, start and start.co_filename}
        self.max_steps, self.max_effort = max_steps, max(max_steps, USUAL_STEPS) * EFFORT_PER_STEP
        self.sees_subscripts = subscripts
        self.stack: list[Running] = []
        self.met: list[CodeType] = []  # kept alive, as the next two go by id: hashing code is slow
        self.handlers: dict[int, Handler] = {}
        self.sources: dict[int, Source] = {}  # of the code that is stepped into
        self.suspended: dict[FrameType, Scope] = {}
        self.modules: dict[int, tuple[Scope, Variables, set[str]]] = {}
        self.raised: BaseException | None = None

    def record(self, function: Callable[..., Any], args: Iterable[Any], kwargs: Variables) -> Trace:
        def call_and_read() -> Any:
            result = function(*args, **kwargs)
            return read_to_the_end(result) if isgenerator(result) else result

        trace = self.trace
        try:
            with redirect_stdout(Printed(trace)):
                trace.result = self.call(call_and_read)
        except (Exception, SystemExit) as error:
            trace.error = error
        if trace.error is not self.raised:
            trace.failed_at = len(trace.lines) - 1
        trace.was_stopped = self.stopped
        trace.is_cut_short = bool(self.stack) and trace.error is None
        self.stack, self.suspended = [], {}
        return trace

    # A frame starts

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        handler = self.handlers.get(id(frame.f_code)) or self._meet(frame)
        if source := self.sources.get(id(frame.f_code)):
            if self.stopped:
                return self.on_stopped
            by_opcode = source.spins or (self.sees_subscripts and bool(source.subscripts))
            return traced(frame, handler(frame), by_opcode)
        if self.stack and self._source_that_called(frame):
            handler(frame)  # what a library calls in its turn is covered by the first call
        return self.on_library_call(frame)

    def _source_that_called(self, frame: FrameType) -> Source | None:
        return frame.f_back and self.sources.get(id(frame.f_back.f_code))

    def _meet(self, frame: FrameType) -> Handler:
        """Decide, once, how to treat some code."""
        code, form = frame.f_code, self.objects.form_of(frame.f_locals.get("self"))
        handler: Handler = self._doubt
        if code.co_filename == "<string>" and "<string>" not in self.homes and code.co_name in GENERATED:
            handler = self._enter_generated
        elif code.co_filename in self.homes or not is_library(code.co_filename):
            if name := crashes_python(code):
                raise GeokitError(
                    f"A fault in this Python would crash the kernel while watching {code.co_name}. Give the "
                    f"{name} in its comprehension another name, or use Python 3.13.3 or later."
                )
            source = self.sources[id(code)] = source_of(code, code.co_filename)
            is_named = code.co_flags & CO_OPTIMIZED and not code.co_name.startswith("<")
            handler = partial(self._enter if is_named or code is self.start else self._enter_quietly, source)
            self._follow_globals(frame, source)
        elif form and (code.co_name in form.reads or code.co_name in form.changes):
            handler = self._method_handler(form, code)
        elif code is Printed.write.__code__:
            handler = id  # which does nothing, and is quicker than a Python function
        elif code.co_filename.startswith(PACKAGE):
            handler = self._enter_ours
        self.met.append(code)
        return self.handlers.setdefault(id(code), handler)

    def _enter(self, source: Source, frame: FrameType) -> Any:
        caller = self.stack[-1] if self.stack else None
        if caller:
            self._catch_up(caller)
        else:
            self.objects.doubt_everything()
        resumed = self.suspended.get(frame)
        scope, shared = resumed or Scope(), self.modules[id(frame.f_globals)][0]
        if source.code.co_flags & (CO_GENERATOR | CO_COROUTINE):
            self.suspended[frame] = scope
        call = Call(source, scope, shared, caller.call if caller else None, len(self.trace.lines))
        running = Running(frame, call, caller)
        if resumed:
            running.statement = source.statements[frame.f_lineno]
            running.suspects = None if running.statement.effects.sites else ()
        self._begin_step(running)
        self.objects.effort += PER_CALL
        self.stack.append(running)
        self._bind(scope, frame.f_locals)
        if resumed or not caller:
            self.objects.follow([*scope.now.values(), *shared.now.values()])
        return self.on_event

    def _enter_quietly(self, source: Source, frame: FrameType) -> Any:
        """A comprehension or a lambda is part of its statement's step, unless it is what was asked for."""
        back = self._source_that_called(frame)
        is_foreseen = source.name in EAGER and back and back.nodes
        if not is_foreseen and source.whole.suspects(namespaces_of(frame)) != ():
            self._doubt(frame)
        return self.on_quiet_event

    def _enter_generated(self, frame: FrameType) -> None:
        """What a dataclass or a namedtuple writes for itself changes at most `self`."""
        if calls_back(tuple(frame.f_locals.values())):
            self._doubt(frame)
        elif frame.f_code.co_name == "__init__":
            self._suspect(frame.f_locals[frame.f_code.co_varnames[0]])

    def _enter_ours(self, frame: FrameType) -> None:
        """One of geokit's own functions changes only what it is given."""
        given = (value for name, value in frame.f_locals.items() if name not in frame.f_code.co_freevars)
        if not all(map(is_plain, given)):
            self._doubt(frame)

    def _method_handler(self, form: Form, code: CodeType) -> Handler:
        name, names = code.co_name, code.co_varnames[1 : code.co_argcount]
        changes, is_noted, objects = name in form.changes, name in form.noted, self.objects

        def handler(frame: FrameType) -> None:
            local = frame.f_locals
            if changes:
                places = QUEUE_PLACES.get(type(local["self"]), {})
                self._suspect(local["self"], places.get(name.removesuffix("_nowait"), "anywhere"))
            if is_noted:
                given = [local[name] for name in names]
                for place, value in enumerate(given):
                    if type(value) is list or (type(value) is np.ndarray and value.ndim):
                        given[place] = tuple(value)
                        objects.effort += 8 * len(value)
                self.trace.requests.append(Request(objects.step, local["self"], name, tuple(given)))
                objects.effort += PER_NOTE

        return handler if changes or is_noted else id

    def _doubt(self, frame: FrameType) -> None:
        if self.stack:
            self.stack[-1].suspects = None

    def _suspect(self, changed: Any, where: Where = "anywhere") -> None:
        """Add to what the current statement may change. An object that is changed twice is compared whole."""
        running = self.stack[-1]
        if running.suspects is not None:
            others = [each for each in running.suspects if each[0] is not changed]
            suspect = changed, where if len(others) == len(running.suspects) else "anywhere", GONE
            running.suspects = [*others, suspect] if len(others) < MOST_SUSPECTS else None

    # A frame goes on

    def on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        running = self.stack[-1]
        if event == "line":
            before, statement = running.statement, running.statements[frame.f_lineno]
            if statement is not before or statement.repeats:
                if running.suspects != () or before.binds != [] or self.objects.is_restless:
                    self._catch_up(running)
                running.statement, running.suspects = statement, ()
                is_harmless_turn = statement is running.harmless_loop and before.line in statement.body
                if statement.effects.sites and not is_harmless_turn:
                    running.suspects = statement.effects.suspects(namespaces_of(frame))
                    if statement.body:
                        running.harmless_loop = statement if running.suspects == () else None
                self._begin_step(running)
                return self.on_event
        elif event == "opcode":
            source = running.call.source
            if not source.spins and frame.f_lasti not in source.subscripts:  # as for most, so leave at once
                return self.on_event
        elif event == "exception":
            running.raised_at = frame.f_lasti
            if arg[1] is not self.raised:
                self.raised, self.trace.failed_at = arg[1], len(self.trace.lines) - 1
        elif event == "return":
            return self._leave(running, arg)
        self.on_quiet_event(frame, event, arg)
        return self.on_event

    def on_quiet_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        objects, effort = self.objects, PER_TURN
        if event == "opcode":
            source = self.sources[id(frame.f_code)]
            effort = PER_CALL if source.spins else PER_OPCODE
            if self.sees_subscripts and frame.f_lasti in source.subscripts:
                self._note_access(frame, source)
        elif event == "return" and not is_plain(arg):
            objects.follow([arg])  # in case it is an iterator that calls back
        objects.effort += effort
        if objects.effort > self.max_effort or self._is_late(frame):
            self.stop(frame)
        return self.on_quiet_event

    def _note_access(self, frame: FrameType, source: Source) -> None:
        owner, keys, is_write, syntax = source.subscripts[frame.f_lasti]
        names = namespaces_of(frame)
        try:
            found = owner(names), keys(names)
        except FAILURES:
            return
        self.trace.accesses.append(Access(self.objects.step, *found, is_write, syntax))
        self.objects.effort += PER_NOTE

    def _leave(self, running: Running, result: Any) -> None:
        frame, call = running.frame, running.call
        self._catch_up(running)
        self.stack.pop()
        # An exception leaves by a "return" event too. One that is thrown into a generator does so at a yield.
        at_exit = frame.f_code.co_code[frame.f_lasti] in LEAVING and frame.f_lasti != running.raised_at
        if result is not None or at_exit:
            call.ended, call.result = len(self.trace.lines) - 1, result
            self.objects.follow([result])
        self.objects.step = len(self.trace.lines)  # what changes from here on belongs to the next step
        if not self.stack:
            return
        caller = self.stack[-1]
        if hidden := caller.visible.get(call.source):  # an outer call of the same function is in sight again
            self._bind(hidden.call.scope, hidden.frame.f_locals)
            self.objects.follow(hidden.call.scope.now.values())
        if caller.suspects is not None:
            again = caller.statement.effects.suspects(namespaces_of(caller.frame))
            if again is None or _places(again) - _places(caller.suspects):
                caller.suspects = None  # the call has changed what the rest of the statement will use
        if call.ended is not None:
            self._begin_step(caller)

    def _begin_step(self, running: Running) -> None:
        trace, objects = self.trace, self.objects
        step = len(trace.lines)
        if (
            step >= self.max_steps
            or objects.effort > self.max_effort
            or (not step % 8 and self._is_late(running.frame))
        ):
            self.stop(running.frame)
        objects.step = step
        trace.calls.append(running.call)
        trace.lines.append(running.statement.line)

    def _is_late(self, frame: FrameType) -> bool:
        return perf_counter() > self.deadline and self.is_out_of_time(frame)

    # Seeing what changed

    def _catch_up(self, running: Running) -> None:
        """Write down what the current statement has done so far."""
        objects, suspects, binds = self.objects, running.suspects, running.statement.binds
        for changed, where, key in suspects or ():
            if not objects.check(changed, where, key):
                suspects = None
        if suspects is None or (objects.is_restless and not objects.check_restless()):
            objects.doubt_everything()
            objects.follow(value for scope in self._bind_all(running) for value in scope.now.values())
        elif binds is None:
            self._bind_all(running)
        elif binds:
            self._bind(running.call.scope, running.frame.f_locals, binds)

    def _bind_all(self, running: Running) -> list[Scope]:
        """Bring every variable that is in sight up to date. Returns their scopes."""
        self._bind_globals()
        scopes = [scope for scope, _, _ in self.modules.values()]
        for other in running.visible.values():
            self._bind(other.call.scope, other.frame.f_locals)
            scopes.append(other.call.scope)
        return scopes

    def _follow_globals(self, frame: FrameType, source: Source) -> None:
        _, _, names = self.modules.setdefault(id(frame.f_globals), (Scope(), frame.f_globals, set()))
        if not source.is_ours:
            names |= source.globals
        self._bind_globals()

    def _bind_globals(self) -> None:
        for scope, values, names in self.modules.values():
            used = (
                name for name in sorted(names) if name in values and not isinstance(values[name], ModuleType)
            )
            self._bind(scope, {name: values[name] for name in used})

    def _bind(self, scope: Scope, values: Variables, names: Iterable[str] = ()) -> None:
        """Of these names, or else of all, note each that stands for something new, or for nothing any more."""
        now, objects = scope.now, self.objects
        for name in names or [*values, *now.keys() - values.keys()]:
            value = values.get(name, GONE)
            if now.get(name, GONE) is not value:
                now[name] = value
                steps, held = scope.bindings.get(name) or scope.bindings.setdefault(name, ([], []))
                steps.append(objects.step)
                held.append(value)
                if type(value) is not tuple or not is_plain(value):  # a long text costs effort
                    objects.follow([value])


def _places(suspects: Sequence[Suspect]) -> set[Suspect]:
    return {(id(changed), where, key) for changed, where, key in suspects}


class Printed(io.TextIOBase):
    """Standard output, into the trace."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    def write(self, text: str) -> int:
        self.trace.printed.append((self.trace.objects.step, text))
        self.trace.objects.effort += len(text) + PER_NOTE
        return len(text)
