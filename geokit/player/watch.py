"""`watch`: work out what to call and with what, then record it."""

import copy
import inspect
import random
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import prod
from traceback import walk_tb
from types import CodeType
from typing import Any

import numpy as np

from geokit.core.api.generate import collector_paused
from geokit.core.arguments import brief, instance_of, one_of, whole_number
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import PACKAGE, AskedForInput, NeverEnded, name_of
from geokit.core.seeds import MAX_SEED, choose_seed, stream
from geokit.core.student_code import seeded_globals
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade, settle
from geokit.maze.grid import Maze
from geokit.player.board import world as boards
from geokit.player.graph import networkx_form
from geokit.player.job import Job
from geokit.player.maze import world as mazes
from geokit.player.narration import Setting
from geokit.player.overlays import STYLES
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.forms import INSTANCE
from geokit.player.recorder.objects import Objects
from geokit.player.recorder.peek import Variables
from geokit.player.recorder.source import source_of
from geokit.player.recorder.tracer import USUAL_STEPS, Recorder
from geokit.player.run import Run
from geokit.player.table.table import LINES, ROWS
from geokit.player.worlds import narrate

FORMS = {**mazes.FORMS, **boards.FORMS, **networkx_form.FORMS}
STEPS_PER_CELL, OUR_STEPS_PER_CELL, MOST_USUAL_STEPS = 60, 300, 3_000_000
ON_OR_OFF = {True: "", False: "text"}  # the styles that these stand for in `show`
Show = Mapping[str, str | bool] | Collection[str] | None


class FreshSeed(int):
    """The seed of a run that was given none.

    That run draws from `random` and numpy's shared generator as the program left them. No number could stand for
    their states, so the seed carries those with it.
    """

    def __init__(self, number: int) -> None:
        self.python_state, self.numpy_state = random.getstate(), np.random.get_state()


def watch(
    function: str | Callable[..., Any] | Cascade,
    /,
    *args: Any,
    seed: int | None = None,
    show: Show = None,
    max_steps: int | None = None,
    **kwargs: Any,
) -> Run:
    """Call a function, or a built-in algorithm by name, and record it for the player.

    A start, a goal and an rng are filled in when left out. `on="name"` picks the variable to draw on. `show` is
    a list of the variables to draw, or a dict that gives some of them a style. `max_steps` is the budget that
    stops an endless loop.
    """
    job = Job(choose_seed(seed))
    on = _plan(job, function, args, kwargs, seed)
    start = code_of(job.function)
    per_cell = OUR_STEPS_PER_CELL if start and start.co_filename.startswith(PACKAGE) else STEPS_PER_CELL
    cells = max(map(_cells_in, job.values), default=0)
    usual = min(max(cells * per_cell, USUAL_STEPS), MOST_USUAL_STEPS)
    budget = usual if max_steps is None else whole_number("max_steps", max_steps, 1, 10**12)
    job.arguments = _copied(job, start)  # the caller may go on to change theirs

    def record(setting: Setting) -> Run:
        arguments = _copied(job, start) | {job.ends[end]: cell for end, cell in setting.ends.items()}
        ends: Variables = {end: tuple(map(int, arguments[name])) for end, name in job.ends.items()}
        bound = inspect.BoundArguments(job.signature, arguments)
        recorder = Recorder(start, job.homes, FORMS, budget, job.sees_subscripts)
        with collector_paused():
            trace = recorder.record(job.function, bound.args, bound.kwargs)
        _check(trace, job, budget)
        trace.asked_for = on or ""
        narration = narrate(trace, replace(setting, ends=ends))
        if on and not narration.drawn_on and on not in narration.drawable:  # or else it is too large
            one_of("variable", on, trace.values_by_name)
            raise GeokitError(
                f"{on} never holds a maze, a board, a table or a graph, so it cannot be drawn on."
            )
        return Run(narration, record_seeded)

    def record_seeded(setting: Setting) -> Run:
        with seeded_globals(job.seed):
            if isinstance(setting.seed, FreshSeed):
                random.setstate(setting.seed.python_state)
                np.random.set_state(setting.seed.numpy_state)
            return record(setting)

    name = "cascade" if job.function is settle else name_of(job.function)
    only = not isinstance(show, Mapping | None)
    setting = Setting(name, job.seed, _styles(show), only, on, end_names=job.ends)
    if seed is None:
        return record(replace(setting, seed=FreshSeed(job.seed)))
    return record_seeded(replace(setting, seed=seed) if isinstance(seed, FreshSeed) else setting)


def code_of(function: Any) -> CodeType | None:
    """The code that a callable starts in."""
    while isinstance(function, partial):
        function = function.func
    function = inspect.unwrap(function)
    inner = function.__init__ if isinstance(function, type) else type(function).__call__  # type: ignore[misc]
    return getattr(function, "__code__", None) or getattr(inner, "__code__", None)


def _plan(job: Job, function: Any, args: tuple[Any, ...], kwargs: Variables, seed: int | None) -> str | None:
    """Settle the function and all its arguments. Returns the variable to draw on, if one was named."""
    if isinstance(function, str):
        # "greedy" is a search and a bot.
        on_board = isinstance(args[0] if args else kwargs.get("board"), Board)
        names = mazes.BUILT_INS | boards.BUILT_INS if on_board else boards.BUILT_INS | mazes.BUILT_INS
        function = names[one_of("algorithm", function, names)]
    if isinstance(function, Cascade):
        boards.replay(job, function)
    elif callable(function):
        job.call(function)
    else:
        raise WrongType(
            f"watch needs a function, not {brief(function)}. Write gk.watch(my_bfs, maze), with no brackets "
            'after my_bfs, or name a built-in: gk.watch("bfs", maze).'
        )
    own = job.signature.parameters
    on = None if "on" in own else kwargs.pop("on", None)
    if callable(function):
        job.call(function, *args, **kwargs)
    if "seed" in job.missing or ("seed" in own and seed is not None):
        job.arguments.setdefault("seed", job.seed)
    elif "seed" in own and type(default := own["seed"].default) is int and 0 <= default <= MAX_SEED:
        job.seed = default  # so that `run.seed` repeats the run
    for name in job.missing:
        if name.startswith(("rng", "rand")):
            job.arguments[name] = stream(job.seed, "carve")  # as in `generate`, so that one seed is one maze
    mazes.prepare(job)
    boards.prepare(job)
    if job.missing:
        name, wanted = name_of(function), ", ".join(parameter.name for parameter in job.parameters)
        raise GeokitError(
            f"{name} also needs {', '.join(job.missing)}. Give its arguments after it: gk.watch({name}, {wanted})."
        )
    return on if on is None else instance_of(str, on, '"table"', "on")


def _cells_in(value: Any) -> int:
    """The size of a world, with which the budget grows."""
    if isinstance(value, Maze | Board):
        return prod(value.shape)
    if not isinstance(value, ROWS) or not getattr(value, "ndim", 1) or not len(value):
        return 0
    return len(value) * (len(value[0]) if isinstance(value[0], LINES) else 1)


def _styles(show: Show) -> dict[str, str]:
    """An empty style is left to the guess."""
    match show:
        case None:
            return {}
        case str():
            return {show: ""}
        case list() | tuple() | set() | frozenset() if all(isinstance(name, str) for name in show):
            return dict.fromkeys(show, "")
        case Mapping():
            return {
                name: ON_OR_OFF[style] if isinstance(style, bool) else one_of("style", style, STYLES)
                for name, style in show.items()
            }
    raise WrongType(f'show must be like ["frontier"] or {{"frontier": "set"}}, not {brief(show)}.')


def _copied(job: Job, code: CodeType | None) -> Variables:
    """The arguments with their data copied, so that the caller's is left alone.

    What is shared stays shared, or the answer could change. So nothing is copied that the function can also
    reach as a global, or through an object of the user's own class.
    """
    given, kept = Objects(FORMS), Objects(FORMS)
    given.follow(job.arguments.values())
    kept.follow(each.live for each in given.histories.values() if each.form is INSTANCE)
    kept.follow([getattr(job.function, "__self__", None)])
    with suppress(TypeError, ValueError):
        outside = inspect.getclosurevars(job.function)
        used = source_of(code, code.co_filename).globals if code else ()
        kept.follow(outside.nonlocals.values())
        kept.follow(value for name, value in outside.globals.items() if name in used)
    memo = {key: each.live for key, each in kept.histories.items()}
    with suppress(TypeError, RecursionError):
        return {
            name: copy.deepcopy(value, memo)
            if id(value) in given.histories and not callable(value)
            else value
            for name, value in job.arguments.items()
        }
    return dict(job.arguments)


def _check(trace: Trace, job: Job, budget: int) -> None:
    """Refuse a run that cannot be shown, and point a stopped one at its loop."""
    name = name_of(job.function)
    if isinstance(trace.error, AskedForInput):
        raise GeokitError(f"{name} calls input(), so it cannot be watched. Give it its values as arguments.")
    if _is_the_recorders(trace.error):
        raise GeokitError(
            f"{name} cannot be watched, and this is no error of its own. {trace.error}"
        ) from trace.error
    if not trace.lines:
        problem = f" It gave {type(trace.error).__name__}: {trace.error}" if trace.error else ""
        refusal = WrongType if isinstance(trace.error, TypeError) else GeokitError
        raise refusal(f"{name} ran no Python that can be watched.{problem}") from trace.error
    if job.replayed and not trace.error:
        again, first = (
            [(each.matches, each.after) for each in one.rounds] for one in (trace.result, job.replayed)
        )
        if again != first:
            raise GeokitError("This cascade cannot be played again: its own rules now give another result.")
        trace.result = job.replayed
    if trace.was_stopped:
        trace.failed_at, where = _endless_loop(trace)
        trace.error = NeverEnded(
            f"Stopped after {len(trace.lines):,} steps. {where} "
            f"If it only needs longer, raise the budget: max_steps={10 * max(budget, 10):_}."
        )


def _is_the_recorders(error: BaseException | None) -> bool:
    """Running out of stack or memory is the function's doing, wherever it comes to light."""
    if not error or isinstance(error, RecursionError | MemoryError):
        return False
    hooks = {Recorder.on_call.__code__, Recorder.on_event.__code__, Recorder.on_quiet_event.__code__}
    return any(frame.f_code in hooks for frame, _ in walk_tb(error.__traceback__))


def _endless_loop(trace: Trace) -> tuple[int, str]:
    """The innermost loop that the whole second half of the run never left: a step at its head, and a sentence."""
    last = len(trace.lines) - 1
    half = last // 2 if last > 100 else last  # so few: one line hung
    for call in trace.calls[-1].chain():
        if call.began > half:
            continue
        latest = {  # the last step on each line
            trace.lines[step]: step
            for step in range(max(half, call.began + 1), last + 1)
            if trace.calls[step] is call
        }
        loops = [loop for loop in call.source.loops if all(line in loop for line in latest)]
        if latest and loops:
            head = min(loops, key=len).start
            at_head = latest.get(head, max(latest.values()))
            return at_head, f"The loop at line {head} of {call.source.name} may never end."
    return last, f"Is there a loop or a recursion that never ends, near line {trace.lines[-1]}?"
