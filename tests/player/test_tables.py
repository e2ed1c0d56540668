"""Watching plain tables. What is drawn and said is held against deep copies of the variables."""

from collections import deque

import numpy as np
import pytest
from PIL import Image

import geokit as gk
from geokit.canvas.scene import Lines
from geokit.canvas.theme import BLUE, LIGHT, RED
from geokit.player.predict import Quiz
from tests.player.samples import plain_data
from tests.player.truth import (
    calls_on,
    check_claims,
    check_escaped,
    frames_of,
    labels_of,
    reads_as,
    run_of,
    scene_at,
    truth_of,
    watched,
)

KEYED_BY_X_AND_Y = {"steps_by_x_and_y", "hill_climb", "a_star"}
# For each variable that holds cells, how to get a (row, col) from one of its entries.
AS_IT_IS, FLIPPED = tuple, lambda pair: (pair[1], pair[0])
MARKS = {
    "bucket": {"stack": FLIPPED},
    "escape": dict.fromkeys(["q", "prev", "start", "here", "nxt", "path"], AS_IT_IS),
    "steps_by_x_and_y": {"queue": FLIPPED},
    "grid_dijkstra": {"pq": lambda entry: entry[1:]},
    "orangesRotting": {"q": lambda entry: entry[:2]},
    "exist": {"path": AS_IT_IS},
    "wavefront": dict.fromkeys(["fringe", "goal", "cell", "nb"], AS_IT_IS),
    "hill_climb": dict.fromkeys(["todo", "seen", "p"], FLIPPED),
    "a_star": dict.fromkeys(["start", "goal", "came_from", "current", "near", "at", "path"], FLIPPED)
    | {"frontier": lambda entry: FLIPPED(entry[1])},
    "paint": dict.fromkeys(["work", "origin", "p"], lambda point: (point.y, point.x)),
    "value_iteration": {"near": AS_IT_IS},
    "grid_world": {"s": AS_IT_IS},
    "largest_region": {"stack": AS_IT_IS},
}


def true_cells(value, is_xy):
    if isinstance(value, dict):
        return {(0, k) if type(k) is int else k[::-1] if is_xy else k: item for k, item in value.items()}
    if len(value) and not isinstance(value, str) and isinstance(value[0], list | tuple | str | np.ndarray):
        return {(r, c): item for r, row in enumerate(value) for c, item in enumerate(row)}
    return {(0, col): item for col, item in enumerate(value)}


def shown_cells(scene, view):
    cells = list(np.ndindex(view.shape))
    by_middle = dict(zip(map(rounded, view.centres(cells)), cells, strict=True))
    texts = {rounded(at): text for text, at, paint in labels_of(scene) if paint == LIGHT.ink}
    return {cell: texts[middle] for middle, cell in by_middle.items() if middle in texts}


def rounded(point):
    return round(float(point[0]), 3), round(float(point[1]), 3)


def outlined(frames, step, paint, view=None):
    view = view or frames.picture.view
    batches = [
        each for each in scene_at(frames, step).flattened() if type(each) is Lines and each.paint == paint
    ]
    squares = [line[:4].mean(axis=0) for each in batches for line in each.points if len(line) == 5]
    return {view.cell_at(*middle) for middle in squares} - {None}


def step_that_says(run, start):
    return next(number for number, step in enumerate(run.steps) if step.sentence.startswith(start))


@pytest.mark.parametrize("name", calls_on("table", quick={"binary_search", "grid_dijkstra", "fib"}))
def test_every_event_shows_and_says_what_the_variables_held(name):
    run, truth = run_of(name), truth_of(name)
    frames, narration = frames_of(run), run._narration
    assert (run.drawn_on, run.error, len(run.steps)) == ("table", None, len(truth))
    assert len(narration.events) > 2
    compared, drawn = 0, frames.stops[:: len(frames.stops) // 12 + 1]
    for step, names in enumerate(truth):
        check_claims(run.steps[step].sentence, names)
        if step not in drawn:
            continue
        scene = scene_at(frames, step)
        for table, view in frames.picture.views.items():
            title, shown = table.held_at(step).name, shown_cells(scene, view)
            is_held = title.partition(".")[0] in names
            cells = true_cells(eval(title, {}, names), name in KEYED_BY_X_AND_Y) if is_held else {}
            assert shown.keys() == cells.keys(), (step, title)
            assert all(reads_as(shown[cell], cells[cell]) for cell in cells), (step, title)
            compared += len(cells)
    assert compared > 20
    marked = {variable for variable, style in run.drawn.items() if style != "table"}
    assert marked - {"call stack"} <= set(MARKS.get(name, ()))


@pytest.mark.parametrize(
    "name", [each for each in calls_on("table", quick={"bucket"}) if each.values[0] in MARKS]
)
def test_cells_in_variables_land_where_the_code_indexes(name):
    narration, truth, marked = run_of(name)._narration, truth_of(name), set()
    for step, names in enumerate(truth):
        for variable, _, overlay in narration.variables_at(step):
            if overlay and overlay.style != "table" and variable != "call stack":
                value, style = names[variable], overlay.style
                entries = [value] if style == "marker" else sorted(value) if style == "heap" else value
                wanted, found = (
                    list(map(MARKS[name][variable], entries)),
                    list(map(tuple, overlay.cells.tolist())),
                )
                assert sorted(found) == sorted(wanted) if style == "set" else found == wanted, (
                    step,
                    variable,
                )
                marked.add(variable)
    assert marked == set(MARKS[name])


def test_a_cell_shows_the_cells_that_it_came_from():
    run = run_of("levenshtein")
    frames, step = frames_of(run), step_that_says(run, "Set dp[3][4]")
    assert outlined(frames, step, RED) == {(3, 4)}
    assert outlined(frames, step, BLUE) == {(2, 4), (3, 3), (2, 3)}
    assert run.steps[step].sentence == "Set dp[3][4] = 2, after reading dp[2][4], dp[3][3] and dp[2][3]."


def test_slices_and_negative_indexes_are_worked_out():
    def sums(rows):
        rows[-1][0] = sum(rows[0][1:])

    frames = frames_of(gk.watch(sums, [[1, 2, 3], [4, 5, 6]]))
    assert frames.narration.main.written_at(1) == {(1, 0): 5}
    assert frames.narration.reads_for(frames.narration.main, 1) == {(0, 1): 2, (0, 2): 3}


def test_rows_that_are_one_list_all_change():
    def mistaken():
        rows = [[0] * 3] * 3
        rows[0][1] = 5
        return rows

    assert outlined(frames_of(gk.watch(mistaken)), 2, RED) == {(0, 1), (1, 1), (2, 1)}


def test_index_variables_stand_under_their_cells():
    run, truth = run_of("binary_search"), truth_of("binary_search")
    frames = frames_of(run)
    for step in frames.stops[1:-1]:
        under = {
            name: frames.picture.view.cell_at(x, frames.picture.view.origin[1])[1]
            for text, (x, _), paint in labels_of(scene_at(frames, step))
            for name in text.split(",")
            if paint == RED
        }
        assert under == {name: truth[step][name] for name in ("low", "mid", "high")}


def test_a_loop_reads_each_item_even_when_it_starts_again():
    def twice(items):
        for _ in range(2):
            for item in items:
                if item == 7:
                    break

    reads = [step.sentence for step in gk.watch(twice, [4, 4, 7, 9]).steps if step.event == "read"]
    assert reads == ["Read items[0] = 4.", "Read items[1] = 4.", "Read items[2] = 7."] * 2


def test_a_recursion_shows_its_stack():
    narration = run_of("rat_in_maze")._narration
    stacks = [
        v.value for step in narration.stops for v in narration.variables_at(step) if v.name == "call stack"
    ]
    assert max(stacks, key=len) == [(0, 0), (1, 0), (1, 1), (1, 2), (1, 3), (2, 3), (3, 3)]


def test_pairs_that_are_not_cells_are_not_drawn():
    def longest_run(grid):
        best, tried = (0, 0), []
        for r in range(3):
            for c in range(4):
                tried.append((grid[r][c], 1))
                best = max(best, (grid[r][c], r))
        todo = deque([(0, 1), (2, 3), (1, 2)])
        while todo:
            r, c = todo.popleft()
            grid[r][c] = 0

    narration = gk.watch(longest_run, [[2, 0, 1, 0], [2, 2, 0, 0], [0, 0, 0, 1]])._narration
    drawn = {v.name for step in range(narration.last) for v in narration.variables_at(step) if v.overlay}
    assert drawn == {"grid", "todo"}


def test_a_write_that_fails_is_not_shown():
    def mark(rows):
        rows[0][1] = "x"

    run = gk.watch(mark, ["...", "..."])
    assert isinstance(run.error, TypeError)
    assert not outlined(frames_of(run), 1, RED)


def test_a_list_of_letters_is_one_row():
    def reverse(word):
        stack = []
        for letter in word:
            stack.append(letter)

    run = gk.watch(reverse, "abc")
    assert run._narration.shape == (1, 3)
    assert [step.sentence for step in run.steps if step.event == "write"][1:3] == [
        "Add 'a' to stack.",
        "Add 'b' to stack.",
    ]


def test_show_leaves_the_room_to_the_tables_named():
    assert (
        frames_of(watched("levenshtein", show=["dp"])).picture.view.unit
        > frames_of(run_of("levenshtein")).picture.view.unit
    )


def test_on_picks_the_table():
    assert run_of("levenshtein")._narration.main.names == ["dp"]
    assert watched("levenshtein", on="b")._narration.main.names == ["b"]
    assert watched("kahn", on="indegree").drawn_on == "table"
    with pytest.raises(gk.GeokitError, match="dp"):
        watched("levenshtein", on="pd")
    with pytest.raises(gk.GeokitError, match="cost never holds"):
        watched("levenshtein", on="cost")


def test_numbers_alone_are_drawn_on_nothing():
    def gcd(a, b):
        while b:
            a, b = b, a % b
        return a

    assert gk.watch(gcd, 12, 18).drawn_on is None


@pytest.mark.parametrize(
    ("data", "size"), [(list(range(5000)), "5,000 items"), (np.ones((300, 300)), "300×300")]
)
def test_too_large_says_so_and_still_steps(data, size):
    def first(items):
        items[0] = items[1]
        return len(items)

    run = gk.watch(first, data)
    said = " ".join(text for text, _, _ in labels_of(frames_of(run).at(1).scene))
    assert size in said and "too large" in said
    assert (run.drawn_on, run.result, len(run.steps)) == (None, len(data), 3)


@pytest.mark.parametrize(
    "data",
    [
        [[]],
        [[7]],
        [1],
        [[1, 2, 3], [4]],
        [None, "a", 1.5, True],
        [float("nan"), 10**400, -1e308, 2j, 0],
        list(range(200)),
        [[0] * 200] * 2,
        [[1]] * 200,
        np.eye(100),
        np.zeros((2, 2, 2)),
        np.array(3),
        [b"a", b"", ""],
    ],
    ids=lambda data: repr(data)[:20],
)
def test_odd_data_draws_or_declines(data):
    def turn(items):
        for i in range(min(len(items), 2)):
            items[i], items[-1] = items[-1], items[i]

    frames = frames_of(gk.watch(turn, data))
    for step in frames.steps:
        scene = scene_at(frames, step)
        assert all(0 <= x <= scene.width and 0 <= y <= scene.height for _, (x, y), _ in labels_of(scene))


def test_predict_asks_for_the_next_write_or_the_next_cell_to_leave():
    quiz = Quiz(run_of("unique_paths")._narration)
    assert [question.answer for question in quiz.questions] == [{(r, c)} for r in range(4) for c in range(6)]
    truth, quiz = truth_of("steps_by_x_and_y"), Quiz(run_of("steps_by_x_and_y")._narration)
    assert len(quiz.questions) == 11
    for question in quiz.questions:
        x, y = truth[question.asked_at]["queue"][0]
        assert quiz.mark(question, {(y, x)}) == "Right!"
        assert quiz.mark(question, {(9, 9)}) == f"Not quite: it was {x, y}."


def test_a_click_finds_its_cell_in_a_list_of_several_lines():
    view = frames_of(run_of("sieve")).picture.view
    assert len({view.centres((0, col))[1] for col in range(51)}) == 3
    assert [view.cell_at(*view.centres((0, col)) + 3) for col in range(51)] == [(0, col) for col in range(51)]


def test_text_stays_text_in_the_page():
    page = gk.watch(plain_data.bubble_sort, ["<u>&", "<img src=x>", "</script>"]).to_html()
    check_escaped(page)


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [(plain_data.binary_search, [2, 3, 5], 5), (plain_data.depth_first, {"a": ["b"], "b": ["a"]}, "a")],
)
def test_a_film_has_a_frame_for_each_event(call, tmp_path):
    run = gk.watch(*call)
    gk.save(run, tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as film:
        assert film.n_frames == len(run._narration.stops) > 3
