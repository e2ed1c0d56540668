"""What it costs to record BFS, beside the plain call; and a write, in a small container and a large one."""

import tracemalloc
from functools import partial

import geokit as gk
from benchmarks.timing import best_of_each, peak_megabytes
from geokit.maze.search import bfs
from geokit.player.recorder.tracer import USUAL_STEPS, Recorder
from tests.player.recorder.writes import WRITERS

RUNAWAYS = {
    "a growing queue": "todo.extend(maze.neighbors(todo.pop(0)))",
    "ever longer paths": "todo = todo + [maze.start]",
    "printing": "print(todo)",
}


def cost_of_a_write(writer, size, count=1500):
    """Seconds for each further write, which leaves out making the container and first looking at it."""
    jobs = [partial(record, writer, size, writes) for writes in (count, 3 * count)]
    few, many = best_of_each(jobs, 3)
    return (many - few) / (2 * count)


def record(function, *args):
    trace = Recorder(function.__code__, [], {}, USUAL_STEPS, True).record(function, args, {})
    assert trace.error is None


def main():
    for writer in WRITERS:
        small, large = (cost_of_a_write(writer, size) for size in (100, 100_000))
        print(
            f"  {writer.__name__}: {large * 1e6:.0f} µs among 100,000 items, {large / small:.1f}× that among 100"
        )
    for side in 30, 100:
        maze = gk.generate(side, side, seed=1, loops=0.1)
        jobs = partial(bfs, maze, maze.start, maze.goal), partial(gk.watch, bfs, maze)
        plain, watched = best_of_each(jobs, 15)
        tracemalloc.start()
        steps = len((run := gk.watch(bfs, maze)).steps)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert run.error is None
        print(
            f"  {side}×{side}: {watched / plain:.0f}× the plain call; "
            f"{watched / steps * 1e6:.1f} µs and {held / steps:.0f} bytes a step"
        )
    for name, line in RUNAWAYS.items():
        source = f"def f(maze):\n    todo = [maze.start]\n    while True:\n        {line}\n"
        code = f"""import geokit as gk, linecache
linecache.cache["f.py"] = 0, None, {source!r}.splitlines(True), "f.py"
exec(compile({source!r}, "f.py", "exec"))
assert gk.watch(f, gk.generate(30, 30, seed=1)).steps[-1].sentence.startswith("Stopped")"""
        print(f"  at the default budget, {name}: {peak_megabytes(code):.0f} MB for the whole process")
