"""`watch`: work out what to call and with what, then record it."""

import copy
import inspect
import random
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from traceback import walk_tb
from types import CodeType
from typing import Any

from geokit.core.api.generate import collector_paused
from geokit.core.arguments import Cell, brief, instance_of, one_of, whole_number
from geokit.core.errors import GeokitError, WrongType
from geokit.core.guard import PACKAGE, AskedForInput, NeverEnded, name_of
from geokit.core.seeds import FRESH_SEEDS, MAX_SEED, choose_seed, stream
from geokit.core.student_code import seeded_globals
from geokit.match3.board import Board
from geokit.match3.cascade import Cascade
from geokit.player.board import world as boards
from geokit.player.graph import networkx_form
from geokit.player.job import Job
from geokit.player.maze import world as mazes
from geokit.player.narration import Setting
from geokit.player.overlays import STYLES
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.forms import INSTANCE
from geokit.player.recorder.objects import Objects
from geokit.player.recorder.source import source_of
from geokit.player.recorder.tracer import USUAL_STEPS, Recorder
from geokit.player.run import Run
from geokit.player.table.finding import ROWS
from geokit.player.worlds import narrate

FORMS = {**mazes.FORMS, **boards.FORMS, **networkx_form.FORMS}
STEPS_PER_CELL, OUR_STEPS_PER_CELL, MOST_USUAL_STEPS = 60, 300, 3_000_000
Show = Mapping[str, str | bool] | Collection[str] | None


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
    # A function of your own draws its seed from `random`, so that a program that seeds that still repeats.
    follows_random = seed is None and callable(function)
    job = Job(print, {}, random.randrange(FRESH_SEEDS) if follows_random else choose_seed(seed))
    on = _plan(job, function, args, kwargs, seed)
    start = code_of(job.function)
    is_ours = bool(start and start.co_filename.startswith(PACKAGE))
    per_cell = OUR_STEPS_PER_CELL if is_ours else STEPS_PER_CELL
    usual = min(max(job.cells * per_cell, USUAL_STEPS), MOST_USUAL_STEPS)
    budget = usual if max_steps is None else whole_number("max_steps", max_steps, 1, 10**12)
    name = name_of(job.function)
    if is_ours and name == "settle":
        name = "cascade"
    setting = Setting(name, job.seed, _styles(show), only=not isinstance(show, Mapping | None), on=on)
    job.arguments = _copied(job)  # the caller may go on to change theirs

    def record(setting: Setting, moved: Mapping[str, Cell]) -> Run:
        now = replace(job, arguments=_copied(job) | {job.ends[end]: cell for end, cell in moved.items()})
        ends = {end: now.cell_for(end) for end in job.ends}
        bound = inspect.BoundArguments(inspect.signature(job.function), now.arguments)
        homes = job.homes | ({start.co_filename} if start else set())
        with seeded_globals(job.seed), collector_paused():
            trace = Recorder(start, homes, FORMS, budget, job.sees_subscripts).record(
                job.function, bound.args, bound.kwargs
            )
        _check(trace, job, budget)
        trace.asked_for = on or ""
        narration = narrate(trace, replace(setting, ends=ends, end_names=job.ends))
        if on and not narration.drawn_on and not narration.is_too_large:
            one_of("variable", on, trace.values_by_name)
            raise GeokitError(
                f"{on} never holds a maze, a board, a table or a graph, so it cannot be drawn on."
            )
        return Run(narration, record)

    return record(setting, {})


def code_of(function: Any) -> CodeType | None:
    """The code that a callable starts in."""
    while isinstance(function, partial):
        function = function.func
    function = inspect.unwrap(function)
    inner = function.__init__ if isinstance(function, type) else type(function).__call__  # type: ignore[misc]
    return getattr(function, "__code__", None) or getattr(inner, "__code__", None)


def _plan(
    job: Job, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any], seed: int | None
) -> str | None:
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
    own = {parameter.name for parameter in job.parameters}
    on = None if "on" in own else kwargs.pop("on", None)
    if callable(function):
        job.call(function, *args, **kwargs)
    if "seed" in job.missing or ("seed" in own and seed is not None):
        job.arguments.setdefault("seed", job.seed)
    elif "seed" in own and type(default := inspect.signature(job.function).parameters["seed"].default) is int:
        job.seed = default if 0 <= default <= MAX_SEED else job.seed  # so that `run.seed` repeats the run
    for name in job.missing:
        if name.startswith(("rng", "rand")):
            job.arguments[name] = stream(job.seed, "carve")  # as in `generate`, so that one seed is one maze
    mazes.prepare(job)
    boards.prepare(job)
    job.cells = max([job.cells, *map(_cells_in, job.values)])
    if job.missing:
        name, wanted = name_of(function), ", ".join(parameter.name for parameter in job.parameters)
        raise GeokitError(
            f"{name} also needs {', '.join(job.missing)}. Give its arguments after it: gk.watch({name}, {wanted})."
        )
    return on if on is None else instance_of(str, on, '"table"', "on")


def _cells_in(value: Any) -> int:
    """The size of a table, with which the budget grows."""
    if not isinstance(value, ROWS) or not getattr(value, "ndim", 1) or not len(value):
        return 0
    return len(value) * (len(value[0]) if isinstance(value[0], (*ROWS, str)) else 1)


def _styles(show: Show) -> dict[str, str]:
    """An empty style is left to the guess."""
    if isinstance(show, Mapping):
        plain = {name: "" if given else "text" for name, given in show.items() if isinstance(given, bool)}
        return {
            name: plain[name] if name in plain else one_of("style", given, STYLES)
            for name, given in show.items()
        }
    names = [show] if isinstance(show, str) else [] if show is None else show
    is_collection = isinstance(names, list | tuple | set | frozenset)
    if not is_collection or not all(isinstance(name, str) for name in names):
        raise WrongType(f'show must be like ["frontier"] or {{"frontier": "set"}}, not {brief(show)}.')
    return dict.fromkeys(names, "")


def _copied(job: Job) -> dict[str, Any]:
    """The arguments with their data copied, so that the caller's is left alone.

    What is shared stays shared, or the answer could change. So nothing is copied that the function can also
    reach as a global, or through an object of the user's own class.
    """
    given, kept = Objects(FORMS), Objects(FORMS)
    given.follow(job.arguments.values())
    kept.follow(each.live for each in given.histories.values() if each.form is INSTANCE)
    kept.follow([getattr(job.function, "__self__", None)])
    with suppress(TypeError, ValueError):
        outside, code = inspect.getclosurevars(job.function), code_of(job.function)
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
        steps = [step for step in range(half, last + 1) if trace.calls[step] is call]
        lines = {trace.lines[step] for step in steps if step != call.began}
        loops = [loop for loop in call.source.loops if lines and min(lines) in loop and max(lines) in loop]
        if loops:
            head = min(loops, key=len).start
            at_head = max((step for step in steps if trace.lines[step] == head), default=steps[-1])
            return at_head, f"The loop at line {head} of {call.source.name} may never end."
    return last, f"Is there a loop or a recursion that never ends, near line {trace.lines[-1]}?"
