"""Random programs that change data in every ordinary way. `program(seed)` is the text of one, with a `main()`.

A theme is a set-up and a table of statements, parted by `;;` or a new row. In a statement, `$L` and the like
stand for a choice from HOLES (`$L2` for a second choice), and `¶` starts a new line.
"""

import contextlib
import io
import random
import re
import textwrap
import traceback

PRELUDE = """\
import array, bisect, heapq, operator, queue, random
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from functools import partial, reduce
import numpy as np
import geokit as gk
LOG, TOTAL = [0], 0
def push(target, item):
    target.append(item)
    return item
def restart_log():
    global LOG, TOTAL
    LOG, TOTAL = [TOTAL], TOTAL + 1
    return TOTAL
def drain(items, count):
    for _ in range(min(count, len(items))):
        yield items.pop()
def fail(items):
    items.append(-1)
    raise ValueError("half-way")
class Slotted:
    __slots__ = ("value", "items", "link")
    def __init__(self, value):
        self.value, self.items = value, []
class Box:
    def __init__(self, items):
        self.value, self.items = 0, items
    @property
    def ticket(self):
        self.value += 1
        return self.value
    @ticket.setter
    def ticket(self, value):
        self.items.append(value)
class Ranked:
    def __init__(self, rank):
        self.rank = rank
    def __lt__(self, other):
        return self.rank <= other.rank
@dataclass
class Record:
    value: int = 0
    items: list = field(default_factory=list)
"""

HOLES = {
    "N": ["0", "1", "2", "3", "5", "8", "n"],
    "V": ["1", "1.0", "True", "0", "-0.0", "None", "'a'", "(0, 1)", "[n]", "xs", "float('nan')"],
    "I": ["0", "1", "-1", "k"],
    "J": ["0", "15", "16", "19", "-1"],
    "K": ["0", "1", "2", "'a'", "(0, 1)", "k"],
    "E": ["0", "1", "2", "(0, 1)", "k"],  # no strings, whose order in a set differs from run to run
    "L": ["xs", "xs", "ys", "ys", "grid[0]", "grid[-1]", "grid[k]", "LOG"],
    "X": ["xs", "ys"],
    "D": ["d", "e"],
    "S": ["s", "t"],
    "A": ["a", "view", "a[0]", "a.T", "a[:, 1]"],
    "O": ["box", "slot", "rec"],
    "M": ["maze", "twin"],
    "C": ["(0, 0)", "(0, 1)", "(1, 1)", "(1, 2)"],
    "W": ["(0, 0), (0, 1)", "(0, 1), (1, 1)", "(1, 1), (1, 2)", "(0, 0), (1, 0)"],
}

BASE = "n, k = 4, 0 ;; xs = [3, 1, 2, 5] ;; ys = [7, 0, 4] ;; grid = [[1, 2], xs, [6, 9]]"
THEMES = {
    "lists": ("", """
        $L.append($N) ;; $L.extend($L2[:2]) ;; $L.insert($I, $N) ;; n = $L.pop() ;; $L.pop(0) ;; $L.remove($N)
        $L.sort() ;; $L.sort(reverse=True) ;; $L.reverse() ;; $L.clear()¶$L += [1, 2, 0] ;; $L[$I] = $N
        $L[1:2] = [$N, $N2] ;; $L[::2] = $L[::2][::-1] ;; $L[:] = $L2 ;; del $L[$I] ;; del $L[1:2]
        $L += [$N] ;; $X = $X + [$N] ;; $L[$I] += 1 ;; $X = $L[:2]¶$X *= 2 ;; $L[0] = float($L[0])
        $L.append($L2.pop()) ;; $L.append(¶    $L2.pop(¶    )¶) ;; print($L.pop(), n) ;; list.append($L, $N)"""),
    "aliases": ("", """
        $X = $L ;; $X = $L.copy() ;; grid.append($L) ;; grid[$I] = $L ;; grid = [$L] * 2 ;; grid.reverse()
        xs, ys = ys, xs ;; $L[0], $L2[-1] = $L2[-1], $L[0] ;; k, $L[k] = 1 - k, $N ;; $L[k], k = $N, 1 - k
        $X, $X[0] = [8, 8], $N ;; $X[0], $X = $N, [9, 9] ;; $X = grid[0] = [$N, 1] ;; k = $L[k] = 1 - k
        (row := $L).append($N) ;; $L[(k := 1 - k)] = $N ;; $X.append(len($X := [$N, 2])) ;; n, *$X = $L + [1]
        for row in grid:¶    row.append($N) ;; for $L[0] in 6, 7:¶    n += 1 ;; held = ($L, [$L2]) ;; k = 1 - k
        $L.append(1); $L2.append(2) ;; ($L if k else $L2).append($N) ;; gone = $L¶gone.append(1)¶del gone
        ring = [$L]¶ring.append(ring)¶ring[1][1][0].append($N) ;; grid.append([grid[-1].pop(), 1])"""),
    "dicts": ("d = {0: 1, 1: 2, 'a': xs} ;; e = {2: 0, (0, 1): 1}", """
        $D[$K] = $V ;; $D[$K] = $V¶$D[$K] = $V2 ;; $D.pop($K, None) ;; $D.popitem() ;; del $D[$K] ;; $D.clear()
        $D.update({$K: $V}, z=$N) ;; $D |= $D2 ;; $D.setdefault($K, []) ;; $D[$K] = $D.pop($K, 0) ;; e = d
        $D.setdefault('rows', []).append($N) ;; $D.setdefault('in', {})[$K] = $V ;; $D[$K] = $D2.pop($K2, 0)
        $D[1.0] = $V ;; $D[$K] = $D[$K2] = [] ;; $D.get('a', []).append($N) ;; $D = dict.fromkeys('ab', $L)
        keys = $D.keys() ;; $D[$L.pop()] = $L2.pop() ;; operator.setitem($D, $K, $V) ;; $D[$K] += 1"""),
    "sets": ("s = {1, 2, 3} ;; t = {2, 5, (0, 1)}", """
        $S.add($E) ;; $S.add(1.0) ;; $S.discard($E) ;; $S.remove($N) ;; $S.pop() ;; $S.clear() ;; t = s
        $S.update($L) ;; $S |= {$N} ;; $S &= $S2 ;; $S -= {$N, 1} ;; $S ^= {$N, 2} ;; $S.add($L.pop())
        $S.difference_update($L) ;; $S.intersection_update($L) ;; $S.symmetric_difference_update($L)
        $S.add(frozenset($L)) ;; $S.discard(1)¶$S.add(True) ;; new = [v for v in $L if v in $S or $S.add(v)]"""),
    "queues": ("q = deque([1, 2, 3]) ;; last = deque(xs, 3) ;; fifo = queue.Queue() ;; heap = [1, 4, 2]", """
        q.append($N) ;; q.appendleft($N) ;; q.popleft() ;; q.pop() ;; q.rotate($N) ;; q.extend($L) ;; q.reverse()
        q.extendleft($L) ;; q.insert(1, $N) ;; q.remove($N) ;; q[$I] = $N ;; del q[$I] ;; q += [$N] ;; q.clear()
        last.append($N) ;; last.appendleft($N) ;; q = last ;; q.append(q.popleft()) ;; fifo.put($N)
        fifo.put($N)¶n = fifo.get_nowait() ;; fifo = queue.PriorityQueue()¶fifo.put(9) ;; heap = $L
        fifo = queue.LifoQueue()¶fifo.put(9) ;; heapq.heappush(heap, $N) ;; heapq.heappop(heap)
        heapq.heapify($L) ;; heapq.heapreplace(heap, $N) ;; heapq.heappushpop(heap, $L.pop())"""),
    "library": ("dd = defaultdict(list) ;; tally = Counter(xs) ;; od = OrderedDict(a=1, b=2, c=3)", """
        dd[$K] ;; n = len(dd[$K]) ;; dd[$K].append($N) ;; if dd[$K]:¶    n += 1 ;; $L.append(len(dd[$K]))
        text = f'{dd[$N]}' ;; text = '{0[z]}'.format(dd) ;; sizes = list(map(dd.__getitem__, $L))
        tally[$K] += 1 ;; tally.update($L) ;; tally.subtract($L) ;; tally -= Counter($L) ;; od[$K] = $V
        od.move_to_end(next(iter(od))) ;; od.move_to_end('c', last=False) ;; od.popitem(last=False)
        bisect.insort($L, $N) ;; random.Random(1).shuffle($L) ;; operator.setitem($L, $I, $N)
        operator.iadd($L, [$N]) ;; operator.delitem($L, 0) ;; operator.methodcaller('append', $N)($L)"""),
    "hidden": ("add = ys.append ;; lazy = map(xs.append, range(50)) ;; take = lambda: xs.pop()", """
        add($N) ;; add = $L.append ;; add = partial($L.insert, 0) ;; n = take() ;; take = $L.pop ;; next(lazy)
        [$L.append(v) for v in range(2)] ;; {v: $L.pop() for v in 'a'} ;; n = sum($L.pop() for _ in 'ab')
        [n := v for v in $L] ;; [$L.append(n) for n in (1, 2)] ;; lazy = ($L.append(v) for v in range(50))
        lazy = filter($L.append, range(2))¶n = len(list(lazy)) ;; lazy = iter($L.pop, 2) ;; 1 in zip(lazy, 'a')
        for _ in zip('ab', lazy):¶    n += 1 ;; feed = iter($L[:2].pop, None)¶$L2.append(next(feed))
        feed = map($L.append, [4, 6])¶first, second = feed ;; feed = map($L.append, [4])¶n = len([*feed])
        sorted([2, 1], key=lambda v: $L.append(v) or v) ;; max([1], key=$L.append) ;; (lambda: add(1))()
        abs = $L.append¶abs($N) ;; reduce(lambda p, v: add(v), [1, 2], 0) ;; any(map(add, [1, 2]))
        def shadowed(len):¶    len($N)¶    len(1)¶shadowed($L.append)"""),
    "helpers": ("", """
        push($L, $N) ;; $L.append(push($L2, $N)) ;; n = push($L, 1) + push($L2, 2) ;; restart_log()
        LOG.append(restart_log()) ;; LOG[0] = restart_log() ;; n = TOTAL ;; [push($L, v) for v in (1, 2)]
        sorted([2, 1], key=partial(push, $L)) ;; $L.extend(list(drain($L2, 2))) ;; $X = LOG
        for v in drain($L, 2):¶    $L2.insert(0, v) ;; [push($L, n) for n in (1, 2)] ;; n = sum(drain($L, 1))
        def swap():¶    nonlocal $X¶    $X = [5, 6]¶    return 1¶$X.append(swap())¶$X[0] = swap()¶$X[swap()] = 3
        def flip():¶    nonlocal k¶    k = 1 - k¶    return 7¶$L[k] = flip()¶$L[k] += flip()¶grid[k].append(flip())
        def bump():¶    nonlocal n¶    n += 1¶(lambda: bump())()¶bump()"""),
    "failures": ("", """
        fail($L) ;; $L.append(fail($L2)) ;; $L.extend(6 // v for v in (1, 2, 0)) ;; n = $L.pop() // 0
        $L[0], $L2[99] = $N, 1 ;; n, $L[99] = $N, 1 ;; del $L[0], $L2[99] ;; held = ($L,)¶held[0] += [$N]
        [$L.append(1 // v) for v in (1, 0)] ;; $L[$L.pop() + 99] = 1 ;; assert $L.append($N), 'no'
        try:¶    fail($L)¶finally:¶    $L2.append($N)"""),
    "objects": ("box = Box(ys) ;; slot = Slotted(1) ;; rec = Record() ;; crowd = {box: 0, slot: [rec]}", """
        $O.value = $N ;; $O.value += 1 ;; $O.items.append($N) ;; $O.items = $L ;; $O.items += [$N] ;; $O.link = $O2
        setattr($O, 'value', $N) ;; $O.link = $V¶del $O.link ;; vars(box)['extra'] = $V ;; n = box.ticket
        box.ticket = $N ;; box.ticket += 1 ;; $L.append(box.ticket) ;; rec.__dict__.update(value=$N)
        $O.value, $O2.value = $O2.value, $O.value ;; crowd[Slotted($N)] = $L ;; members = {box, slot}
        slot.link = slot = Slotted($N) ;; rec = Record($N, $L) ;; next(iter(crowd)).value += 1 ;; $X = $O.items"""),
    "arrays": ("a = np.arange(6).reshape(2, 3) ;; view = a[1] ;; raw = bytearray(2) ;; nums = array.array('i')", """
        $A[$I] = $N ;; $A[...] += 1 ;; view *= 2 ;; a -= 1 ;; np.add($A, 1, out=$A) ;; np.negative($A, $A)
        $A.fill($N) ;; $A.sort() ;; view = $A ;; view = a.ravel()[::2] ;; a[a > 2] = $N ;; a.flat[$I] = $N
        np.copyto($A, $N) ;; np.put(a, [0, 4], $N) ;; np.add.at($A, [0, 0], 1) ;; np.fill_diagonal(a, $N)
        a = a.astype(float)¶a[0, 0] = np.nan ;; a[[0, 1]] = a[[1, 0]] ;; for line in a:¶    line += 1
        a = a.reshape(3, 2) ;; item = a[0, 1] ;; held = {'v': $A} ;; np.random.default_rng(1).shuffle(a)
        raw.append(7) ;; raw[0] = 9 ;; memoryview(raw)[1] = 3 ;; nums.append(4) ;; nums.extend([1, 2])"""),
    "swaps": ("p = [2, 0, 1, 3] ;; box = Box(ys) ;; own = vars(box) ;; d = {0: xs, 1: ys} ;; q = deque(p)", """
        $L[$I], $L2[$I2] = $L2[$I2], $L[$I] ;; p[$I], p[p[$I]] = p[p[$I]], p[$I] ;; p[p[0]], p[0] = p[0], p[p[0]]
        grid[0], grid[0][1] = $L, $N ;; grid[$I][0], grid[$I2][1] = $N, $N2 ;; $L[0], $L[len($L) - 1] = $N, $N2
        own['items'], box.items[0] = $L, $N ;; box.items[0], box.items[1] = $N, $N2 ;; d[$K], $L[len(d)] = [0], $N
        d[0], d[0][0] = $L, $N ;; d[$K] = d[$K2] = [$N] ;; $L[:1], $L[-1] = [$N, 7], 6 ;; $L[-2], $L2[$L.pop()] = 6, 7
        $L.append(q.popleft()) ;; $L[$I] = q.pop() ;; q.append($L.pop(0)) ;; q[0], q[-1] = q[-1], q[0]
        $L[len(q)] = q.pop() ;; $L[q[0]] = q.popleft() ;; $L[np.int64($I)] = $N ;; $L[0] = $L[1] = $L[-1] = $N
        grid[grid.pop() and -1].append(1) ;; $L[0] = $L.pop() ;; heapq.heappush($L, q.pop())"""),
    "heaps": ("h = sorted([0, 1, 1, 2, 5] * 4) ;; jobs = [Ranked(v) for v in h] ;; best = queue.PriorityQueue()", """
        heapq.heappush(h, $N) ;; heapq.heappop(h) ;; heapq.heapreplace(h, $N) ;; heapq.heappushpop(h, $N + 0.0)
        heapq.heappush(h, push(h, $N)) ;; heapq.heappush(h, heapq.heappop(h)) ;; push($L, heapq.heappop(h))
        heapq.heappush(jobs, Ranked($N)) ;; heapq.heappop(jobs) ;; heapq.heapreplace(jobs, Ranked($N))
        heapq.heappush(jobs, jobs[$N]) ;; h.reverse() ;; heapq.heappush(h, 'a')¶h.remove('a') ;; h[$N] = 9
        [best.put(v) for v in h[::3]] ;; best.put($N) ;; best.get_nowait() ;; best.put(best.get_nowait() + 1)
        $L.append(heapq.heappop(h)) ;; heapq.heapreplace(h, heapq.heappop(h)) ;; heapq.heappop($L)"""),
    "memory": ("a = np.arange(60).reshape(3, 20) ;; view = a[1] ;; raw = bytearray(300)"
               " ;; nums = array.array('q', range(40))", """
        $A[$I] = $N ;; a[$I, $J] = $N ;; a[$I][$J] += 1 ;; view[$I] = $N ;; view = $A ;; view = a.ravel()[7:]
        view = a[::-1, ::2] ;; a[0, $J], a[2, $J2] = a[2, $J2], a[0, $J] ;; a[0][$J], a[$I][$J2] = $N, $N2
        view[0], a[0, a[1, 0]] = $J, $N ;; a[[0, 2]] = $N ;; a[True] = $N ;; a[(0, 2), 1] = $N ;; a[0, 99] = 1
        a = np.asfortranarray(a) ;; a = a.astype(np.int16) ;; raw[$J * 15] = $N ;; raw += bytes(200) ;; del raw[0]
        nums[$J] += 1 ;; nums[0], nums[-1] = nums[-1], nums[0] ;; view = np.frombuffer(nums, np.int64)[9:]
        a[np.int64($I), $J] = $N ;; a[$I, 3:$J] = $N ;; for line in a:¶    line[$J] = $N"""),
    "mazes": ("maze = gk.Maze(2, 3) ;; twin = maze.copy()", """
        $M.carve($W) ;; $M.carve($W)¶$M.build($W) ;; $M.fill()¶$M.dig($C) ;; $M.dig($C) ;; $M.fill($C)
        $M.goal = $C ;; $M.start = $C ;; $M.costs = np.full($M.shape, 2 + k) ;; $M.diagonal = not $M.diagonal
        twin = maze.copy() ;; twin = maze ;; near = $M.neighbors($C) ;; cut = $M.carve¶cut($W) ;; held = [$M]
        [$M.carve((0, 1), c) for c in $M.adjacent((0, 1))] ;; $M = gk.Maze.from_array([[1, 1, 0], [0, 1, 1]])
        board = gk.Board([[1, 2], [3, 1]])¶board = board.swapped((0, 0), (0, 1))"""),
}  # fmt: skip

GUARD = "try:\n{body}\nexcept Exception:\n    pass"
BLOCKS = [
    "for turn in range(2):\n{body}",
    "if n % 2 or k:\n{body}\nelse:\n    n += 1",
    "fuel = 2\nwhile fuel:\n    fuel -= 1\n{body}",
    "def inner():\n    nonlocal {names}\n{body}\ninner()",
]


def entries(table):
    return [entry.strip() for entry in re.split(r";;|\n", table) if entry.strip()]


def fill(template, rng):
    chosen = {}
    text = re.sub(
        r"\$([A-Z])2?", lambda hole: chosen.setdefault(hole[0], rng.choice(HOLES[hole[1]])), template
    )
    return text.replace("¶", "\n")


def indent(text):
    return textwrap.indent(text, "    ")


def assemble(setup, blocks, names):
    """The text, and the block that each of its lines belongs to."""
    lines = [*PRELUDE.splitlines(), "def main():", "    global LOG", *map(indent, setup)]
    owners = {}
    for block in blocks:
        text = block["text"]
        if block["guarded"]:
            text = GUARD.format(body=indent(text))
        if block["wrapper"]:
            used = [name for name in names if name == "n" or re.search(rf"\b{name}\b", text)]
            shared = ", ".join(used) + "\n    global LOG"
            text = block["wrapper"].format(body=indent(text), names=shared)
        for line in indent(text).splitlines():
            lines.append(line)
            owners[len(lines)] = block
    return "\n".join([*lines, "    return n, xs, ys, grid", ""]), owners


def failing_line(text):
    """The line of main() at which the program fails, if it does."""
    namespace = {"__name__": __name__}
    exec(compile(text, "<generated>", "exec"), namespace)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            namespace["main"]()
    except Exception as error:
        return next(
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is namespace
        )
    return None


def program(seed, length=24):
    """Some statements from three of the themes."""
    rng = random.Random(seed)
    themes = rng.sample(sorted(THEMES), 3)
    templates = [template for name in themes for template in entries(THEMES[name][1])]
    blocks = []
    for _ in range(length):
        wrapper = rng.choice(BLOCKS) if rng.random() < 0.2 else None
        text = "\n".join(fill(rng.choice(templates), rng) for _ in range(2 if wrapper else 1))
        blocks.append({"text": text, "wrapper": wrapper, "guarded": False})
    return runnable(themes, blocks)


def whole_theme(name, seed=0):
    """Every statement of one theme, in a random order."""
    rng, templates = random.Random(seed), entries(THEMES[name][1])
    texts = [fill(template, rng) for template in rng.sample(templates, len(templates))]
    return runnable([name], [{"text": text, "wrapper": None, "guarded": False} for text in texts])


def runnable(themes, blocks):
    """Only what does fail gets a `try`, so that most statements follow each other directly."""
    setup = entries(BASE) + [line for name in themes for line in entries(THEMES[name][0])]
    names = list(dict.fromkeys(name for line in setup for name in line.split(" = ")[0].split(", ")))
    while True:
        text, owners = assemble(setup, blocks, names)
        line = failing_line(text)
        if line is None:
            return text
        assert not owners[line]["guarded"], text
        owners[line]["guarded"] = True
