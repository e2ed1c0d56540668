"""Finding a slip by editing the answer's source, and blaming no other line."""

import inspect
import re
from textwrap import indent

import pytest

import geokit as gk
from geokit.classroom.checker import edits
from geokit.classroom.checker.mistakes import SENTENCES
from tests.classroom import slips
from tests.classroom.cells import BFS, cell

QUICK = "neighbors runs transpose fall unproject erase_loops count_paths edit_distance hops components"
COUNTING = "n = 0\nfor d in a:\n  if d > b:\n    n += 1\nreturn n / len(a)"
COLUMNS = """out = []
for c in range(len(a[0])):
  column = []
  for row in a:
    column.append(row[c])
  out.append(column)
return out"""
WAYS = """ways = [[0] * len(a[0]) for _ in a]
ways[0][0] = 1
for r in range(len(a)):
  for c in range(len(a[0])):
    if a[r][c]:
      ways[r][c] = 0
    else:
      above = ways[r - 1][c] if r > 0 else 0
      ways[r][c] = above + (ways[r][c - 1] if c > 0 else 0)
return ways[-1][-1]"""
CLIMBING = "while a[b] != b:\n  b = a[b]\nwhile a[c] != c:\n  c = a[c]\nreturn b == c"
# For each kind of edit: an exercise, the body of f(a, b, c), and the line of that body which has the slip.
SLIPS = {
    "off_by_one": ("transpose", COLUMNS.replace("range(", "range(1, "), 2),
    "wrong_comparison": ("share_past", COUNTING.replace(">", "=="), 3),
    "test_reversed": ("transpose", "if a:\n  return []\nreturn zip(*a)", 1),
    "and_or": ("share_past", "return sum(d >= b or d != b for d in a) / len(a)", 1),
    "wrong_operator": ("share_past", COUNTING.replace("/", "//"), 5),
    "wrong_constant": ("transpose", "if not a[0]:\n  return []\nreturn zip(*sorted(a, reverse=True))", 3),
    "wrong_function": ("shade", "return [max(255, round(part * b)) for part in a]", 1),
    "wrong_index": ("transpose", "todo = list(zip(*a))\nfirst = todo.pop()\nreturn [first, *todo]", 2),
    "wrong_variable": ("same_set", CLIMBING.replace("b == c", "b == b"), 5),
    "wrong_way_round": ("project", "row, col = a\nreturn (col - row) * c / 2, (col + row) * b / 2", 2),
    "wrong_value": (
        "same_set",
        "def root(x):\n  return x if a[x] == x else root(a[x])\nreturn root(b) and root(c) == b",
        3,
    ),
    "no_abs": ("is_adjacent", "down = abs(a[0] - b[0])\nacross = a[1] - b[1]\nreturn down + across == 1", 2),
    "if_for_while": ("same_set", CLIMBING.replace("while", "if", 1), 1),
    "elif_for_if": (
        "is_adjacent",
        "n = 0\nif a[0] != b[0]:\n  n += abs(a[0] - b[0])\n"
        "elif a[1] != b[1]:\n  n += abs(a[1] - b[1])\nreturn n == 1",
        4,
    ),
    "stops_early": (
        "share_past",
        "n = 0\nfor d in a:\n  if d <= b:\n    break\n  n += 1\nreturn n / len(a)",
        4,
    ),
    "prints_answer": ("transpose", "print(list(zip(*a)))", 1),
    "result_dropped": ("painters_order", "sorted(a, key=sum)\nreturn a", 1),
    "base_case_lost": ("count_paths", WAYS, 9),
    "overwrites": ("share_past", COUNTING.replace("+=", "="), 4),
    "no_last_return": ("transpose", COLUMNS.removesuffix("return out"), 0),
    "method_gives_none": ("painters_order", "return a.sort(key=sum)", 1),
    "shared_rows": (
        "transpose",
        "out = [[0] * len(a)] * len(a[0])\nfor r, row in enumerate(a):\n"
        "  for c, x in enumerate(row):\n    out[c][r] = x\nreturn out",
        1,
    ),
    "wrong_indent": ("transpose", COLUMNS.replace("  out.append", "    out.append"), 6),
    "wrong_place": ("share_past", "for d in a:\n  n = 0\n  n += d > b\nreturn n / len(a)", 2),
    "not_noted": (
        "transpose",
        "out = []\nfor row in zip(*a):\n  new = []\n  for x in row:\n    pass\n  out.append(new)\nreturn out",
        4,
    ),
    "not_updated": (
        "cheapest_path",
        "t = [0] + [1e9] * len(a[0])\nfor row in a:\n  left = 1e9\n"
        "  for i, x in enumerate(row):\n    t[i] = new = x + min(t[i], left)\nreturn new",
        4,
    ),
}


def function_with(body):
    return cell("def f(a, b=0, c=0):\n" + indent(body, "  "))


@pytest.mark.parametrize("kind", SLIPS)
def test_each_kind_of_edit_finds_its_slip(kind):
    name, body, line = SLIPS[kind]
    function = function_with(body)
    before = {key: getattr(value, "__code__", None) for key, value in function.__globals__.items()}
    verdict = gk.check(name, function)
    assert f"makes it pass. Perhaps {SENTENCES[kind]}".lower() in verdict.message.lower(), str(verdict)
    assert verdict.line == line + 1 and ["def f", *body.splitlines()][line].strip() in str(verdict)
    assert verdict.score >= 0.5
    assert before == {key: getattr(value, "__code__", None) for key, value in function.__globals__.items()}


def test_every_kind_of_edit_is_tested():
    assert set(re.findall(r'"(\w+)"', inspect.getsource(edits))) & SENTENCES.keys() == SLIPS.keys()


def test_lost_work_is_named_before_its_symptom():
    assert gk.check("count_paths", function_with(WAYS)).mistake == "base_case_lost"
    verdict = gk.check("bfs", cell(BFS.replace("return path[::-1]", "path[::-1]\n            return path")))
    assert (verdict.mistake, verdict.line) == ("result_dropped", 10)
    assert gk.check("transpose", function_with("list(zip(*a))")).mistake == "no_return"


def test_a_misspelt_name_is_one_slip():
    verdict = gk.check("transpose", function_with(COLUMNS.replace("column.append", "colum.append")))
    assert (verdict.mistake, verdict.line, verdict.score) == ("unknown_name", 6, 0.5)
    assert "NameError" in verdict.message


def test_no_line_is_blamed_if_either_of_two_would_do():
    verdict = gk.check("share_past", function_with("n = sum(d > b for d in a) + 1\nreturn n / len(a)"))
    assert "perhaps at line 2 or 3" in verdict.message and verdict.line is None and verdict.score == 0.5


@pytest.mark.parametrize(
    "source",
    [
        "def f(a, b):\n\tn = sum(d >= b for d in a)  # café < 1\n\treturn n / len(a)",
        "def f(a, b):\n  é = '×'; n = sum(d >= b for d in a)\n  return n / len(a)",
        "f = lambda a, b: (sum(\n  d >= b for d in a) / len(a))",
        "def over(d, b):\n  return d >= b\ndef f(a, b):\n  return sum(over(d, b) for d in a) / len(a)",
        "def make(one):\n  def f(a, b): return sum(d >= b for d in a) / len(a) if one else 0\n"
        "  return f\nf = make('yes')",
    ],
    ids=["tabs and a comment", "wide letters", "a lambda", "a helper", "a closure"],
)
def test_source_is_edited_however_it_is_laid_out(source):
    assert 2 in slips.lines_blamed(gk.check("share_past", cell(source)))


def test_a_right_helper_is_not_blamed():
    source = BFS.replace("def f", "def bfs") + "def f(*case):\n    return (bfs(*case) or case[1:])[0]"
    assert gk.check("brain", cell(source)).line == 17


def test_no_edit_reads_an_iterator_to_its_end():
    """If it had no end, as itertools.count() has not, that would fill the memory."""
    function, made = (
        cell("def f(a, b):\n    ns = count()\n    for _ in ns:\n        return next(ns) == 5"),
        [],
    )
    function.__globals__["count"] = lambda note=made.append: note(new := iter(range(100_000))) or new
    assert not gk.check("is_adjacent", function)
    assert len(made) > 100 and all(next(each, None) is not None for each in made)


@pytest.mark.slow
def test_a_sample_of_known_slips_is_blamed_on_no_other_line():
    """benchmarks/checker.py has the whole sweep."""
    verdicts = [
        (slip, gk.check(slip.exercise, slip.function())) for slip in slips.sample(14, 0, QUICK.split())
    ]
    blamed = [(slip.lines, lines) for slip, verdict in verdicts if (lines := slips.lines_blamed(verdict))]
    assert len(blamed) >= 8 and all(true & told for true, told in blamed)
