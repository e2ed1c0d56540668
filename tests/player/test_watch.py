import random
import sys
from contextlib import suppress

import numpy as np
import pytest

import geokit as gk
from geokit.core.api.generate import GENERATORS
from geokit.core.api.solve import SOLVERS
from geokit.player.run import with_end
from geokit.player.watch import OUR_STEPS_PER_CELL
from tests.player import styles

MAZE = gk.generate(5, 6, seed=3, loops=0.3)


@pytest.mark.parametrize("function", styles.ALL, ids=lambda function: function.__name__)
def test_watching_changes_no_result(function):
    run = gk.watch(function, MAZE)
    assert run.result == function(MAZE, MAZE.start, MAZE.goal)
    assert run.steps[-1].sentence == f"Done: it returned a path of {len(run.result) - 1} steps."
    assert "expand" in {step.event for step in run.steps}


def drawn(run, **wanted):
    """Is there a step at which these variables have these styles?"""
    narration = run._narration
    seen = (
        {v.name: v.overlay.style for v in narration.variables_at(k) if v.overlay}
        for k in range(len(run.steps))
    )
    return any(wanted.items() <= found.items() for found in seen)


@pytest.mark.parametrize(
    ("function", "wanted"),
    [
        (styles.textbook, {"cell": "marker", "frontier": "queue", "came_from": "tree"}),
        (styles.list_of_paths, {"todo": "paths", "seen": "set", "n": "marker"}),
        (styles.recursive, {"visited": "set", "path": "queue", "call stack": "path"}),
        (styles.with_a_class, {"self.open": "queue", "self.parent": "tree"}),
        (styles.graph_first, {"graph": "tree"}),
        (styles.with_numpy, {"steps": "heat", "cell": "marker"}),
        (styles.with_a_heap, {"heap": "heap", "best": "heat"}),
        (styles.with_a_priority_queue, {"frontier": "heap"}),
        (styles.with_nodes, {"nodes": "heap", "node": "marker"}),
        (styles.with_nested_lists, {"seen": "set", "stack": "queue"}),
        (styles.with_a_global, {"SEEN": "tree", "todo": "set"}),
    ],
)
def test_cells_are_drawn_whatever_holds_them(function, wanted):
    assert drawn(gk.watch(function, MAZE), **wanted)


def test_a_heap_is_drawn_in_priority_order():
    narration = gk.watch(styles.with_a_heap, gk.generate(8, 8, seed=1, loops=1, terrain=0.5))._narration
    heaps = [
        v for step in narration.stops for v in narration.variables_at(step) if v.name == "heap" and v.value
    ]
    assert any(heap.value != sorted(heap.value) for heap in heaps)
    assert all(
        heap.overlay.cells.tolist() == [list(cell) for _, cell in sorted(heap.value)] for heap in heaps
    )


def test_show_overrides_the_guess():
    assert drawn(gk.watch(styles.textbook, MAZE, show={"frontier": "set"}), frontier="set", came_from="tree")
    assert not drawn(gk.watch(styles.textbook, MAZE, show={"frontier": False}), frontier="queue")
    assert not drawn(gk.watch(styles.textbook, MAZE, show=["frontier"]), came_from="tree")


def test_counts():
    expanded = gk.solve(MAZE, algorithm="bfs").expanded
    narration = (run := gk.watch(styles.textbook, MAZE))._narration
    largest = max(len(step.variables.get("frontier", ())) for step in run.steps)
    assert narration.counts_at(narration.last) == {"expanded": expanded, "largest frontier": largest}
    built = gk.watch(styles.graph_first, MAZE)._narration
    assert built.counts_at(built.last)["expanded"] == expanded + 1  # it takes the goal off the queue too


@pytest.mark.parametrize("name", GENERATORS)
def test_a_watched_generator_carves_a_copy(name):
    maze = gk.Maze(5, 6)
    assert gk.watch(name, maze, seed=4).result == gk.generate(5, 6, name, 4) and maze == gk.Maze(5, 6)


def test_the_maze_variable_is_that_of_its_step():
    steps = [step for step in gk.watch("prim", gk.Maze(3, 3), seed=1).steps if step.event == "carve"]
    passages = [step.variables["maze"].to_array().sum() - 9 for step in steps]
    assert passages == list(range(1, 9))


@pytest.mark.parametrize("name", ["backtracker", "tunneler"])
def test_backing_up_is_told(name):
    run = gk.watch(name, gk.Maze(6, 6), seed=1)
    backs = [step for step in run.steps if step.event == "back" and step.variables["stack"]]
    assert len(backs) == len(run.result.cells) - 1
    for step in backs:
        left = step.variables.get("cell") or step.variables["tile"]
        assert step.sentence == f"Dead end at {left}: back up to {step.variables['stack'][-1]}."


def test_a_cascade_shows_every_phase_of_every_round():
    board = gk.Board.from_text("AAA/ABC/ACB")
    cascade = next(found for seed in range(99) if len((found := gk.cascade(board, seed)).rounds) == 3)
    for run in gk.watch(cascade), gk.watch(gk.cascade, board, seed=cascade.seed):
        assert run.result.rounds == cascade.rounds
        phases = [step.event for step in run.steps if step.event]
        assert phases == ["find", "mark", "clear", "fall", "refill", "score"] * 3 + ["find"]


def test_reads_and_nested_lists_on_a_board():
    def wipe(board):
        rows = [list(row) for row in board]
        for col in range(3):
            if board[1, col] == 1:
                rows[1][col] = 0
        return rows

    narration = gk.watch(wipe, gk.Board.from_text("BCB/ABA"))._narration
    assert [cell for cells in narration.reads.values() for cell in cells] == [(1, 0), (1, 1), (1, 2)]
    cleared = [event.step for event in narration.events if event.kind == "clear"]
    assert [narration.board_at(step).to_text() for step in cleared] == ["BCB\n.BA", "BCB\n.B."]


def test_a_step_through_a_wall_is_wrong():
    run = gk.watch(lambda maze, start, goal: [start, (0, 1), goal], gk.Maze.from_text("S#G"))
    assert "goes through a wall from (0, 0) to (0, 1)" in run.steps[-1].sentence


def test_a_crash_keeps_the_run():
    def helper(cells):
        return cells[5]

    def crashes(maze):
        cells = [maze.start]
        try:
            helper(cells)
        finally:
            cells.clear()

    run = gk.watch(crashes, MAZE)
    failing = run.steps[run._narration.opens_at]
    assert isinstance(run.error, IndexError) and failing.line == helper.__code__.co_firstlineno + 1
    assert failing.stack == ["crashes", "helper"] and failing.variables["cells"] == [(0, 0)]
    assert "IndexError" in failing.sentence


def test_endless_recursion():
    def wander(maze, cell):
        return wander(maze, maze.neighbors(cell)[0])

    run = gk.watch(wander, MAZE)
    assert isinstance(run.error, RecursionError) and len(run.steps[-1].stack) > 500
    assert "RecursionError" in run.steps[-1].sentence and run._narration.variables_at(len(run.steps) - 1)


ENDLESS = {
    "one line": "while True: pass",
    "two lines": "while True:\n        pass",
    "except Exception": "while True:\n        try: maze.cells\n        except Exception: pass",
    "bare except": "while True:\n        try:\n            for _ in range(99):\n"
    "                x = 1\n        except:\n            pass",
    "queue": "while todo:\n        todo.extend(maze.neighbors(todo.pop(0)))",
    "paths": "while todo:\n        todo = todo + todo[:50]",
    "helper": "while True:\n        for _ in range(3):\n            (lambda: len(todo))()",
}


@pytest.fixture
def small_budget(monkeypatch):
    """Effort and time are allowed in proportion to steps, so the same limit ends a run, but sooner."""
    for module in "watch", "recorder.tracer":
        monkeypatch.setattr(f"geokit.player.{module}.USUAL_STEPS", 10_000)


@pytest.mark.parametrize("name", ENDLESS)
def test_endless_loops_are_stopped_and_pointed_at(name, tmp_path, small_budget):
    file, space = tmp_path / "student.py", {}
    file.write_text(f"def spin(maze):\n    todo = [maze.start]\n    {ENDLESS[name]}\n")
    exec(compile(file.read_text(), str(file), "exec"), space)
    tracer = sys.gettrace()
    run = gk.watch(space["spin"], MAZE)
    assert "The loop at line 3 of spin" in str(run.error) and "max_steps=" in str(run.error)
    assert run.steps[run._narration.opens_at].line == 3 and sys.gettrace() is tracer


def test_the_usual_budget_is_as_documented():
    def spin():
        while True:
            pass

    assert "Stopped after 200,000 steps" in str(gk.watch(spin).error)


def test_an_endless_comprehension_is_stopped(small_budget):
    assert "Stopped" in str(gk.watch(lambda maze: [n for n in iter(int, 1)], MAZE).error)  # noqa: C416


def test_the_budget_can_be_raised():
    assert gk.watch("bfs", MAZE, max_steps=20).error and not gk.watch("bfs", MAZE, max_steps=2000).error


def test_randomness_printing_and_arguments_give_one_recording(capsys):
    def noisy(maze, picked):
        for _ in range(20):
            picked.append(random.Random().choice(maze.cells))
            print(picked[-1])
        return picked

    mine = []
    run = gk.watch(noisy, MAZE, mine)
    assert mine == [] and capsys.readouterr().out == ""
    for step in run.steps:
        picked, printed = step.variables["picked"], step.printed.splitlines()
        assert picked == run.result[: len(picked)] and len(picked) - len(printed) in (0, 1)
        assert printed == [str(cell) for cell in run.result[: len(printed)]]


def test_an_interrupt_leaves_no_tracing_behind():
    def interrupted(maze):
        raise KeyboardInterrupt

    tracer, out = sys.gettrace(), sys.stdout
    with pytest.raises(KeyboardInterrupt):
        gk.watch(interrupted, MAZE)
    assert sys.gettrace() is tracer and sys.stdout is out


def test_without_source_it_still_animates():
    space = {}
    exec(
        "def f(m, s):\n todo = [s]\n for c in todo:\n"
        "  todo += [n for n in m.neighbors(c) if n not in todo]\n",
        space,
    )
    run = gk.watch(space["f"], MAZE)
    sizes = [len(step.variables["todo"]) for step in run.steps if step.event == "expand"]
    assert len(sizes) == 30 == sizes[-1] and sizes[0] < 4 and drawn(run, todo="queue")


def test_watching_leaves_the_call_as_it_was():
    def own_default(maze, seed=5):
        return seed

    def one_list_twice(a, b):
        a.append(1)
        return len(b)

    def two_equal_mazes(a, b):
        a.carve((0, 0), (0, 1))
        return len(b.neighbors((0, 0)))

    shared = []
    assert gk.watch(own_default, MAZE).result == 5 and gk.watch(own_default, MAZE, seed=2).result == 2
    assert gk.watch(one_list_twice, shared, shared).result == 1 and shared == []
    assert gk.watch(two_equal_mazes, gk.Maze(2, 2), gk.Maze(2, 2)).result == 0


def draw():
    return random.random(), float(np.random.rand())


def test_a_seed_fixes_the_global_generators_and_puts_them_back():
    random.seed(1), np.random.seed(1)
    wanted = draw()
    random.seed(1), np.random.seed(1)
    first, again, other = (gk.watch(draw, seed=seed).result for seed in (7, 7, 8))
    assert first == again and not set(first) & set(other) and draw() == wanted


def test_with_no_seed_a_watched_call_draws_what_a_plain_call_would():
    random.seed(1), np.random.seed(1)
    wanted = [draw(), draw(), draw()]
    random.seed(1), np.random.seed(1)
    first = gk.watch(draw)
    second = gk.watch(draw)
    again = gk.watch(draw, seed=first.seed)
    assert [first.result, second.result, draw()] == wanted
    assert again.result == gk.watch(draw, seed=again.seed).result == first.result


def test_a_runs_seed_repeats_every_source_of_chance():
    def mixed(maze, start, goal, rng, seed=5):
        return seed, type(seed), rng.random(), draw()

    run = gk.watch(mixed, MAZE)
    assert run.seed == 5 and gk.watch(mixed, MAZE, seed=run.seed).result == run.result
    assert with_end(run, "goal", (1, 1)).result == run.result


def test_input_is_refused_at_once():
    asked = []

    def asks():
        while True:
            asked.append(1)
            with suppress(Exception):
                input("Which way?")

    with pytest.raises(gk.GeokitError, match=r"asks calls input\(\), so it cannot be watched"):
        gk.watch(asks)
    assert asked == [1]


def test_a_stop_never_leaves_half_a_module(tmp_path, monkeypatch):
    (tmp_path / "long_module.py").write_text("for n in range(5000):\n    pass\nWHOLE = True\n")
    monkeypatch.syspath_prepend(tmp_path)

    def imports():
        import long_module

        while long_module:
            pass

    assert "Stopped" in str(gk.watch(imports, max_steps=50).error)
    assert sys.modules.pop("long_module").WHOLE


def test_a_fault_of_the_recorders_is_not_blamed_on_the_function(monkeypatch):
    monkeypatch.setattr("geokit.player.recorder.history.History.compare_at", None)
    with pytest.raises(gk.GeokitError, match="no error of its own"):
        gk.watch(styles.textbook, MAZE)


def test_a_value_that_cannot_be_followed_says_so():
    def lazy():
        numbers = iter([1, 2])
        return next(numbers)

    assert "not followed" in repr(gk.watch(lazy).steps[-1].variables["numbers"])


@pytest.mark.slow
@pytest.mark.parametrize("name", [*sorted({*GENERATORS, *SOLVERS} - {"wilson", "aldous_broder"}), "plain"])
def test_the_default_budget_covers_a_large_maze(name):
    """Two run at full size. The others get no more than the budget's share for a smaller maze."""
    side = 100 if name in ("hunt_and_kill", "plain") else 20
    if name in GENERATORS:
        maze = gk.Maze(side, side)
    elif name == "jump_point":
        maze = gk.Maze.from_array(np.random.default_rng(1).random((side, side)) < 0.8, wall=0)
        maze.diagonal = True
    else:
        maze = gk.generate(side, side, seed=1, loops=0.1)
    run = gk.watch(styles.textbook if name == "plain" else name, maze, seed=1)
    assert run.error is None and len(run.steps) < OUR_STEPS_PER_CELL * side**2 * (1 if side == 100 else 0.5)
