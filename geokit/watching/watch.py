"""`watch`: work out what to call and with what, then record it."""

import copy
import inspect
from collections import deque
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from types import CodeType
from typing import Any

import numpy as np

from geokit.base.errors import GeokitError
from geokit.base.guard import PACKAGE, NeverEnded, name_of
from geokit.base.inputs import Cell, brief, one_of, whole_number
from geokit.base.seeds import choose_seed, stream
from geokit.edge.boards import cascade, cascade_arguments, fall, find_matches, legal_moves
from geokit.edge.generate import GENERATORS, check_ready
from geokit.edge.solve import SOLVERS, nearest_goal
from geokit.games.specials import SpecialRound, Specials
from geokit.match3.board import Board, as_board
from geokit.match3.bots import BOTS
from geokit.match3.cascade import Cascade, settle
from geokit.maze import search
from geokit.maze.grid import Maze, as_maze, standing_place
from geokit.maze.walls import passages_of
from geokit.trace.overlays import STYLES
from geokit.trace.recorder import MAX_STEPS, Recorder
from geokit.trace.recording import Recording
from geokit.trace.stand_in import WatchedMaze
from geokit.watching.run import Run

ON_MAZES: dict[str, Callable[..., Any]] = {
    **GENERATORS,
    **SOLVERS,
    "flood_fill": search.flood_fill,
    "distances": search.distances,
}
ON_BOARDS: dict[str, Callable[..., Any]] = {
    "cascade": cascade,
    "find_matches": find_matches,
    "legal_moves": legal_moves,
    "fall": fall,
    **BOTS,
}
Show = Mapping[str, str | bool] | Collection[str] | None


def watch(
    function: str | Callable[..., Any] | Cascade,
    /,
    *args: Any,
    seed: int | None = None,
    show: Show = None,
    max_steps: int = MAX_STEPS,
    **kwargs: Any,
) -> Run:
    """Call a function, or a built-in algorithm by name, and record it for the player.

    A start, a goal and an rng are filled in when left out. `show` is a list of the variables to draw, or a
    dict that gives some of them a style. `max_steps` is the budget that stops an endless loop.
    """
    seed, max_steps = choose_seed(seed), whole_number("max_steps", max_steps, 1)
    styles = _styles(show)
    target, args, kwargs = _resolve(function, args, kwargs, seed)
    bound = _bind(target, args, kwargs)
    world = _world_in([*bound.args, *bound.kwargs.values()])
    ends = _fill_in(bound, target, world, seed)
    if isinstance(world, Maze):
        world = world.copy()  # the caller may go on to change theirs

    def record(moved: dict[str, Cell]) -> Recording:
        home = code_of(target)
        recorder = Recorder(home, max_steps, timed=not (home and home.co_filename.startswith(PACKAGE)))
        stand_in = WatchedMaze(world, recorder.tape) if isinstance(world, Maze) else None
        given = {name: _own_copy(value, stand_in) for name, value in bound.arguments.items()}
        given |= {ends[end]: cell for end, cell in moved.items()}
        call = inspect.BoundArguments(bound.signature, given)
        result, error = None, None
        try:
            result = recorder.record(target, call.args, call.kwargs)
        except (Exception, SystemExit) as raised:
            error = raised
        if not recorder.tape.lines:
            raise error or GeokitError(f"{name_of(target)} ran no Python that can be watched.")
        recording = Recording(name_of(target), recorder.tape, world or recorder.memory.world, seed)
        recording.result = result
        if stand_in and recorder.tape.edits and not error and (result is None or result is stand_in):
            recording.result = stand_in.copy()  # a generator's answer is the maze that it carved
        recording.ends = {end: (int(given[name][0]), int(given[name][1])) for end, name in ends.items()}
        recording.end_names = ends
        recording.styles, recording.only = styles, show is not None and not isinstance(show, Mapping)
        recording.again = lambda further: record(moved | further)
        if error:
            _place_error(recording, recorder, error)
        return recording

    return Run(record({}))


def code_of(function: Any) -> CodeType | None:
    """The code that a callable starts in."""
    while isinstance(function, partial):
        function = function.func
    function = inspect.unwrap(function)
    inner = function.__init__ if isinstance(function, type) else type(function).__call__  # type: ignore[misc]
    return getattr(function, "__code__", None) or getattr(inner, "__code__", None)


def _styles(show: Show) -> dict[str, str]:
    if isinstance(show, Mapping):
        return {name: _style(style) for name, style in show.items()}
    names = [show] if isinstance(show, str) else [] if show is None else show
    if not isinstance(names, Collection) or not all(isinstance(name, str) for name in names):
        raise GeokitError(f'show must be like ["frontier"] or {{"frontier": "set"}}, not {brief(show)}.')
    return dict.fromkeys(names, "")


def _style(given: str | bool) -> str:
    """An empty style is left to the guess."""
    if isinstance(given, bool):
        return "" if given else "text"
    return one_of("style", given, STYLES)


def _resolve(
    function: Any, args: tuple[Any, ...], kwargs: dict[str, Any], seed: int
) -> tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]:
    """The plain function behind a name or a finished cascade, and what to call it with."""
    if isinstance(function, Cascade):
        supply = partial(
            next, iter([kind for played in function.rounds for kind in played.new_tiles.values()]), 0
        )
        first = function.rounds[0] if function.rounds else None
        if isinstance(first, SpecialRound):
            return (
                settle,
                (first.before, supply, Specials(first.powers_before, first.move, function._rules).rules),
                {},
            )
        return settle, (first.before if first else function.board, supply, function._rules), {}
    if isinstance(function, str):
        on_board = isinstance(args[0] if args else kwargs.get("board"), Board)
        names = ON_MAZES | ON_BOARDS if on_board else ON_BOARDS | ON_MAZES  # "greedy" is in both
        function = names[one_of("algorithm", function, names)]
    if function in ON_BOARDS.values() and args:
        args = (as_board(args[0]), *args[1:])
    function = inspect.unwrap(function) if function in ON_BOARDS.values() else function
    if not callable(function):
        raise GeokitError(
            f"watch needs a function, not {brief(function)}. Write gk.watch(my_bfs, maze), with no brackets "
            'after my_bfs, or name a built-in: gk.watch("bfs", maze).'
        )
    if function is cascade:
        given = _bind(cascade, args, kwargs).arguments
        return settle, cascade_arguments(given.pop("board", None), given.pop("seed", seed), **given), {}
    if function in ON_MAZES.values():
        maze = as_maze(args[0] if args else kwargs.get("maze"))
        if function in GENERATORS.values():
            check_ready(maze, function)
    return function, args, kwargs


def _bind(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> inspect.BoundArguments:
    try:
        return inspect.signature(function).bind_partial(*args, **kwargs)
    except (TypeError, ValueError) as error:
        raise GeokitError(f"{name_of(function)} cannot be called with these arguments: {error}.") from None


def _world_in(values: list[Any]) -> Maze | Board | None:
    """The maze or board among the arguments. A plain grid of 0 and 1 counts as a maze, any other as a board."""
    for value in values:
        if isinstance(value, Maze | Board):
            return value
    for value in values[:1]:
        with suppress(GeokitError):
            board = Board(value)
            return Maze.from_array(value, wall=0) if board.to_numpy().max() == 1 else board
    return None


def _fill_in(
    bound: inspect.BoundArguments, function: Callable[..., Any], world: Maze | Board | None, seed: int
) -> dict[str, str]:
    """Supply what was left out. Returns the names of the parameters that hold the start and the goal."""
    parameters = [
        p for p in bound.signature.parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    missing = [p.name for p in parameters if p.name not in bound.arguments and p.default is p.empty]
    uncarved = isinstance(world, Maze) and not passages_of(world).any()
    for parameter in parameters:
        name = parameter.name
        if name == "seed":
            bound.arguments.setdefault(name, seed)
        elif name in missing and (
            name.startswith(("rng", "rand")) or (uncarved and missing == [name] != ["start"])
        ):
            bound.arguments[name] = stream(seed, "carve")  # as in `generate`, so that one seed is one maze
    missing = [name for name in missing if name not in bound.arguments]

    ends: dict[str, str] = {}
    if isinstance(world, Maze):
        places = [p.name for p in parameters if p.name in missing or _is_pair(bound.arguments.get(p.name))]
        named: dict[str, str] = {end: end for end in ("start", "goal") if end in places}
        spare = (name for name in places if name not in named)
        ends = {end: name for end in ("start", "goal") if (name := named.get(end) or next(spare, ""))}
        for end, name in ends.items():
            if name in missing:
                start = bound.arguments.get(ends.get("start", ""), world.start)
                bound.arguments[name] = world.start if end == "start" else nearest_goal(world, start)
                missing.remove(name)
            elif name == end or function in ON_MAZES.values():
                standing_place(world, bound.arguments[name], end)
        for end, name in named.items():
            if isinstance(bound.arguments[name], list):
                bound.arguments[name] = standing_place(world, bound.arguments[name], end)
    if missing:
        raise GeokitError(
            f"{name_of(function)} also needs {', '.join(missing)}. "
            f"Give its arguments after it: gk.watch({name_of(function)}, {', '.join(p.name for p in parameters)})."
        )
    return ends


def _is_pair(value: Any) -> bool:
    is_sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return is_sequence and len(value) == 2 and all(isinstance(part, int | np.integer) for part in value)


def _own_copy(value: Any, stand_in: WatchedMaze | None) -> Any:
    """So that the caller's data is left alone, and a second run starts as the first did."""
    if isinstance(value, Maze):
        return stand_in if stand_in == value else value.copy()
    if type(value) is tuple:
        return tuple(_own_copy(part, stand_in) for part in value)
    if isinstance(value, list | dict | set | deque | np.ndarray):
        with suppress(TypeError):
            return copy.deepcopy(value)
    return value


def _place_error(recording: Recording, recorder: Recorder, error: BaseException) -> None:
    """Choose the step that the player opens at: the failing line, or the head of the endless loop."""
    tape = recorder.tape
    if not recorder.stopped:
        recording.error = error
        recording.opens_at = recorder.raised[1] if recorder.raised[0] is error else recording.last
        return
    recording.opens_at = recording.last
    where = f"Is there a loop or a recursion that never ends, near line {tape.lines[-1]}?"
    # The guilty loop is the innermost that the whole second half of the run never left.
    half = len(tape.lines) // 2 if len(tape.lines) > 100 else recording.last  # so few: one line hung
    for call in tape.calls[-1].chain():
        if call.began > half:
            continue
        steps = [step for step in range(half, len(tape.lines)) if tape.calls[step] is call]
        lines = {tape.lines[step] for step in steps if step != call.began}
        loops = [loop for loop in call.source.loops if lines and min(lines) in loop and max(lines) in loop]
        if loops:
            head = min(loops, key=len).start
            recording.opens_at = max((step for step in steps if tape.lines[step] == head), default=steps[-1])
            where = f"The loop at line {head} of {call.source.name} may never end."
            break
    recording.error = NeverEnded(
        f"Stopped after {len(tape.lines):,} steps. {where} "
        f"If it only needs longer, raise the budget: max_steps={10 * recorder.max_steps:_}."
    )
