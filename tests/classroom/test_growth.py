"""Counting work: the remark on a slow answer, `plot.growth`, and a teacher's `inputs=`."""

import bisect

import pytest
from matplotlib.figure import Figure

import geokit as gk
from geokit.classroom.exercises.catalogue import EXERCISES
from geokit.maze import generators
from tests.classroom.cells import BFS, cell

pytestmark = pytest.mark.usefixtures("no_repairs")
LISTED = BFS.replace("{start}, ", "[start], ").replace("seen.add", "seen.append")
HALVING = """def f(items, x):
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < x:
            low = middle + 1
        else:
            high = middle
    return low
"""
PLACES = [([1, 3, 5], 3), ([1, 3, 5], 9), ([], 0), ([2, 4], 1)]


def test_a_list_of_seen_cells_passes_with_a_remark():
    quick, slow = gk.check("bfs", cell(BFS)), gk.check("bfs", cell(LISTED))
    assert quick.score == slow.score == 1 and "But" not in quick.message
    assert "line 12, which goes through seen" in slow.message


def exponents(*functions, **options):
    ax = gk.plot.growth(*functions, ax=Figure().add_subplot(), **options)
    return [float(text.get_text().split()[-1]) for text in ax.get_legend().get_texts()]


def test_growth_tells_a_list_from_a_set():
    assert exponents(cell(BFS), cell(LISTED), "bfs", generators.backtracker, sizes=[14, 24]) == pytest.approx(
        [1, 2, 1, 1], abs=0.16
    )


@pytest.mark.parametrize(
    ("body", "exponent"),
    [
        ("for x in sorted(xs): pass", 1),
        ("[min(xs[x], xs[0]) for x in xs]", 1),
        ("[x < 0 and x in xs for x in xs]", 1),
        ("d = set(xs); [x in d for x in xs]", 1),
        ("d = dict.fromkeys(xs); [x in d.values() for x in xs]", 2),
        ("[xs.index(x) for x in xs]", 2),
        ("[max(xs, key=abs) for x in xs]", 2),
        ("[xs + [x] for x in xs]", 2),
        ("while xs: xs.pop(0)", 2),
        ("while xs: xs.pop()", 1),
    ],
)
def test_growth_counts_what_one_line_hides(body, exponent):
    function = cell(f"def f(xs):\n    {body}")
    assert exponents(function, sizes=[400, 800], inputs=lambda n: list(range(n))) == pytest.approx(
        [exponent], abs=0.15
    )


def test_growth_says_what_it_needs():
    with pytest.raises(gk.GeokitError, match="inputs="):
        gk.plot.growth(lambda words: 0)
    with pytest.raises(gk.GeokitError, match="ZeroDivisionError"):
        gk.plot.growth(lambda maze: 1 / 0)
    with pytest.raises(gk.GeokitError, match=r"inputs\(10\) should make"):
        gk.plot.growth(sum, inputs=len)


@pytest.mark.parametrize("solution", [cell(HALVING), bisect.bisect_left], ids=["by hand", "built in"])
@pytest.mark.parametrize(
    ("source", "passes"),
    [
        (HALVING, True),
        ("import bisect\ndef f(items, x): return bisect.bisect_left(items, x)", True),
        (
            "def f(items, x):\n    if not items: return 0\n    half = len(items) // 2\n"
            "    return half + 1 + f(items[half + 1:], x) if items[half] < x else f(items[:half], x)",
            True,
        ),
        ("def f(items, x): return sum(item < x for item in items)", False),
        ("def f(items, x):\n    both = sorted([*items, x])\n    return both.index(x)", False),
        ("def f(items, x): return 1 + f(items[1:], x) if items and items[0] < x else 0", False),
    ],
)
def test_a_scan_fails_where_the_solution_halves(solution, source, passes):
    gk.exercise("place", solution, PLACES, inputs=lambda size: (list(range(size)), size))
    verdict = gk.check("place", cell(source))
    assert (verdict.mistake, verdict.score) == ((None, 1) if passes else ("work_grows", 0.2)), verdict.message
    gk.exercise("place", solution, PLACES)
    assert gk.check("place", cell(source))


def test_a_log_factor_passes_and_a_square_fails():
    def merge_sort(items):
        if len(items) < 2:
            return items
        left, right, merged = merge_sort(items[::2]), merge_sort(items[1::2]), []
        while left and right:
            merged.append(left.pop(0) if left[0] < right[0] else right.pop(0))
        return merged + left + right

    def by_selection(items):
        return [items.pop(items.index(min(items))) for _ in range(len(items))]

    # The solution's work is hidden from the count, as its list has no name.
    gk.exercise(
        "order", lambda items: sorted(items[:]), [[3, 1, 2]], inputs=lambda n: [7 * k % n for k in range(n)]
    )
    assert gk.check("order", merge_sort) and gk.check("order", by_selection).mistake == "work_grows"


def test_an_answer_must_be_right_on_the_large_input_too():
    gk.exercise("place", cell(HALVING), PLACES, inputs=lambda size: (list(range(size)), size))
    verdict = gk.check("place", cell(HALVING.replace("len(items)", "min(len(items), 100)")))
    assert (verdict.passed, verdict.expected, verdict.actual) == (False, 512, 100)


def test_a_steep_solution_is_measured_on_the_sizes_that_it_can_finish(monkeypatch):
    monkeypatch.setattr("geokit.classroom.checker.growth.SOLUTION_STEPS", 2000)

    def slow(n):
        return n if n < 2 else slow(n - 1) + slow(n - 2)

    gk.exercise("fibonacci", slow, [0, 5], inputs=lambda size: size)
    assert gk.check("fibonacci", slow)


def test_an_answer_that_is_stopped_is_given_no_figure():
    def never_ends_when_large(items, x):
        while len(items) > 50:
            pass
        return bisect.bisect_left(items, x)

    gk.exercise("place", bisect.bisect_left, PLACES, inputs=lambda size: (list(range(size)), size))
    EXERCISES["place"].steps = 10_000
    verdict = gk.check("place", never_ends_when_large)
    assert "At size 512 it was stopped" in verdict.message and "again and again" in verdict.hint()


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (3, "inputs must be a function"),
        (len, r"inputs\(4\) should make"),
        (list, r"inputs\(4\)"),
        (str, "fails on inputs"),
    ],
)
def test_faulty_inputs_are_refused(inputs, message):
    with pytest.raises(gk.GeokitError, match=message):
        gk.exercise("place", cell(HALVING), PLACES, inputs=inputs)


@pytest.fixture
def small_sizes(monkeypatch):
    monkeypatch.setattr("geokit.classroom.checker.growth.SIZES", [12, 96])


def letters(size):
    return "a" * size


def numbers(size):
    return list(range(size))


def grid(size):
    return [[1] * (size // 4 + 1)] * (size // 4 + 1)


@pytest.mark.parametrize(
    ("make", "hidden", "in_a_loop"),
    [
        (letters, "xs == xs[::-1]", "all(xs[i] == xs[-1 - i] for i in range(len(xs)))"),
        (letters, "xs.count('a')", "sum(x == 'a' for x in xs)"),
        (letters, "'b' in xs", "any(x == 'b' for x in xs)"),
        (numbers, "sum(xs[1:])", "sum(x for i, x in enumerate(xs) if i)"),
        (numbers, "max(map(abs, xs))", "max(abs(x) for x in xs)"),
        (numbers, "np.dot(xs, xs)", "sum(x * x for x in xs)"),
        (numbers, "[sum(xs[:i]) for i in xs]", "[sum(xs[j] for j in range(i)) for i in xs]"),
        (grid, "[max(xs[r]) for r in range(len(xs))]", "[max(x for x in row) for row in xs]"),
        (int, "len([[0] * xs for _ in range(xs)])", "len([[0 for _ in range(xs)] for _ in range(xs)])"),
        (int, "sum(range(xs))", "sum(x for x in range(xs))"),
        (grid, "sum(map(sum, xs))", "sum(x for row in xs for x in row)"),
    ],
)
@pytest.mark.usefixtures("small_sizes")
def test_a_loop_passes_where_the_solution_hides_the_same_work(make, hidden, in_a_loop):
    solution, answer = (cell(f"import numpy as np\ndef f(xs): return {body}") for body in (hidden, in_a_loop))
    gk.exercise("hidden", solution, [make(1), make(3)], inputs=make)
    assert (verdict := gk.check("hidden", answer)), verdict.message


@pytest.mark.usefixtures("small_sizes")
def test_hidden_work_does_not_excuse_far_more():
    gk.exercise("count", lambda xs: xs.count("a"), ["ab"], inputs=letters)
    assert gk.check("count", lambda xs: max(sum(x == "a" for x in xs) for _ in xs)).mistake == "work_grows"


@pytest.mark.parametrize(
    ("solution", "make"),
    [(sum, numbers), (lambda xs: xs == "a" * len(xs), letters)],
)
def test_a_solution_whose_work_cannot_be_counted_is_refused(solution, make):
    with pytest.raises(gk.GeokitError, match="cannot be counted"):
        gk.exercise("total", solution, [make(3)], inputs=make)


def test_a_formula_is_no_hidden_work():
    gk.exercise("total", lambda n: n * (n - 1) // 2, [0, 3], inputs=int)
    assert gk.check("total", lambda n: sum(k for k in range(n))).mistake == "work_grows"
