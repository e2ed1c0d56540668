"""Short functions aimed at a recorder that trusts a statement to be as simple as it looks.

Every function whose name has no leading underscore is a test. ARGUMENTS, at the end, has what some are given.
"""

# ruff: noqa: A001, B006, C416, E701, E702, E731, F841, RET504, RUF012, RUF059, SIM105

import array
import bisect
import contextlib
import copy
import functools
import heapq
import itertools
import operator
import queue
import random
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappush

import numpy as np

import geokit as gk

SEEN = []
COUNT = 0
Point = namedtuple("Point", "row col")


class Plain:
    pass


class Link:
    __slots__ = ("__secret", "next", "value")

    def __init__(self, value):
        self.value = value
        self.__secret = [value]


class RoomyLink(Link):
    def __init__(self, value):
        super().__init__(value)
        self.extra = []


class Spy:
    """Notes everything that is done to it, whether by the program or by a careless recorder."""

    def __init__(self, log):
        self.log = log

    def __hash__(self):
        self.log.append("hash")
        return 1

    def __eq__(self, other):
        self.log.append("eq")
        return self is other

    def __lt__(self, other):
        self.log.append("lt")
        return True

    def __len__(self):
        self.log.append("len")
        return 1

    def __index__(self):
        self.log.append("index")
        return 0

    def __repr__(self):
        self.log.append("repr")
        return "spy"


class Quiet:
    """Its effects are in lambdas, so no step of their own gives them away."""

    __hash__ = lambda self: self.log.append("hash") or 1
    __lt__ = lambda self, other: self.log.append("lt") or True
    __bool__ = lambda self: self.log.append("bool") or True
    __add__ = lambda self, other: self.log.append("add") or 0
    __len__ = lambda self: self.log.append("len") or 0
    size = property(lambda self: self.log.append("size") or 0)


class Doubling(list):
    append = lambda self, item: self.extend([item, item])


class Remembering(dict):
    def __missing__(self, key):
        self[key] = [key]
        return self[key]


class Countdown:
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return self

    def __next__(self):
        if not self.items:
            raise StopIteration
        return self.items.pop()


@dataclass(order=True)
class Job:
    cost: int
    tags: list = field(default_factory=list)

    def __post_init__(self):
        self.tags.append(self.cost)


@dataclass(frozen=True, slots=True)
class Key:
    row: int


def _quiet(log):
    made = Quiet()
    made.log = log
    return made


def _push(items, item):
    items.append(item)
    return item


# Aliases


def one_row_many_times():
    grid = [[0] * 2] * 3
    grid[0][1] = 1
    grid[2].append(2)


def alias_outlives_its_name():
    inner = []
    outer = {"key": (inner,)}
    add = inner.append
    del inner
    add(1)
    add(2)


def changed_while_out_of_sight():
    rows = [[1]]
    hidden = iter([rows.pop()] * 2)
    rows.append(next(hidden))
    add = rows[0].append
    rows.clear()
    add(2)
    rows.append(next(hidden))


def changed_after_it_was_appended():
    paths, path = [], []
    for step in range(3):
        paths.append(path)
        path.append(step)


def cycles():
    ring, table = [], {}
    ring.append(ring)
    table["self"] = table
    ring[0][0].append(1)
    table["self"]["ring"] = (ring,)


def deep_inside():
    root = {"a": [({"b": [[0]]},)]}
    leaf = root["a"][0][0]["b"][0]
    leaf[0] = 1
    leaf.append(2)


def nested_setdefault():
    root = {}
    for word in "to", "tea":
        node = root
        for letter in word:
            node = node.setdefault(letter, {})


def addresses_used_again():
    rows = [None]
    for number in range(4):
        rows[0] = None
        rows[0] = [number]


def shallow_and_deep_copies():
    first = [[1], [2]]
    shallow, deep = copy.copy(first), copy.deepcopy(first)
    first[0].append(3)
    deep[1].clear()


def mutable_default():
    def remember(item, memory=[]):
        memory.append(item)
        return memory

    kept = remember(1)
    remember(2)


def class_attribute_shared():
    class Team:
        members = []

    members = Team.members
    Team.members.append(1)
    Team().members.append(2)


# Equal, but not the same


def equal_values_of_other_types():
    items, table, number = [1, 0.0, (1,)], {"a": 1}, 1
    items[0] = True
    items[1] = -0.0
    items[2] = (1.0,)
    table["a"] = 1.0
    number = True
    items[:] = [1.0, 0, (True,)]


def equal_keys_keep_the_first():
    table, members = {1: "a"}, {1}
    table[1.0] = "b"
    members.add(True)
    members.discard(1.0)
    members.add(True)
    members.symmetric_difference_update([1]), members.add(1.0)


def equal_list_swapped_in():
    old, new = [1], [1]
    rows = [old]
    rows[0] = new
    old.append(2)
    new.append(3)


def only_the_order_changes():
    table, cache = {"a": 1, "b": 1}, OrderedDict(a=1, b=1, c=1)
    table["a"] = table.pop("a")
    cache.move_to_end("a")
    cache.move_to_end("c", last=False)
    cache["d"] = 1


def kinds_of_value():
    numbers = [float("nan"), float("inf"), 10**30, 1j, Fraction(1, 3), np.float32(1), np.bool_(True), b"a"]
    others = [len, Plain, np, iter([]), {}.keys(), random.Random(1), range(3)]
    points = {Point(0, 1): frozenset([Point(1, [2][0])])}
    numbers[0] = float("nan")
    numbers.append(Point(0, []))
    numbers[-1].col.append(1)


def long_containers():
    items, table, members = list(range(700)), dict.fromkeys(range(700), 0), set(range(700))
    operator.setitem(items, 351, -1)
    table.update({351: 1})
    members ^= {351, 900}
    items[400], items[401] = items[401], items[400]


# More than one thing in a statement


def effects_in_the_arguments():
    stack, table, members = [[1, 2, 3], [4, 5]], {}, set()
    stack.append([stack[-1].pop()])
    table[stack[0].pop()] = stack[1].pop()
    members.add(stack[0].pop())
    heappush(stack[0], stack[2].pop())


def index_rebound_in_the_statement():
    items, i = [1, 2, 0], 0
    i, items[i] = items[i], 9
    items[i], i = 7, 2
    i = items[i] = 0
    items[(i := 2)] = i


def cyclic_sort_swap():
    items = [2, 0, 1]
    items[0], items[items[0]] = items[items[0]], items[0]
    items[items[0]], items[0] = items[0], items[items[0]]


def container_rebound_in_the_statement():
    node = root = {}
    node["next"] = node = {}
    node = node["next"] = {}
    items = old = [0]
    items.append(items := [1])


def loop_targets_that_are_not_names():
    items, thing = [0, 0], Plain()
    for items[0], thing.value in (1, 2), (3, 4):
        pass
    [None for items[1] in range(3)]


def effects_in_conditions():
    items, seen = [0, 1, 2, 3, 4], set()
    if items.pop() and seen.add(1):
        pass
    elif items.pop():
        assert items.pop()
    while items.pop():
        pass
    return seen.add(2)


def statements_over_several_lines():
    items = [1, 2, 3]
    pair = (
        items.pop(),
        _push(items, 7),
        items.pop(0),
    )
    if (
        items.pop()  # the header is one step
        and items.pop()
    ):
        items.append(pair)


def statements_on_one_line():
    items, other = [], []
    items.append(1); other.append(2)  # fmt: skip
    if items: other.append(items.pop())  # fmt: skip
    for number in range(3): items.append(number)  # fmt: skip
    while items: other.append(items.pop())  # fmt: skip
    return other


def match_binds_names():
    items = [[1, 2, 3], {"a": [4]}]
    for _ in range(2):
        match items.pop():
            case [first, *rest] if rest.pop():
                rest.append(first)
            case {"a": found}:
                found.append(5)


# Names that lie


def shadowed_built_ins():
    items = [3, 1, 2]
    len, print, min = items.append, items.remove, list.sort
    len(5)
    print(1)
    min(items)


def built_in_shadowed_by_a_global():
    items = [1]
    globals()["abs"] = lambda value: items.append(value)
    abs(2)
    del globals()["abs"]
    abs(3)


def one_call_site_many_meanings():
    items, other = [5, 1], []
    for heappush in heapq.heappush, list.remove, lambda *args: other.append(args[1]):  # noqa: F402
        heappush(items, 1)


def append_that_is_not_append():
    items, thing = [1, 2], Plain()
    thing.append = items.remove
    for target in [], Doubling(), deque([0], maxlen=1), thing:
        target.append(1)


def bound_methods_and_partials():
    items, table = [], {}
    add, put = items.append, functools.partial(table.__setitem__, "key")
    add(1)
    put(items)
    {"go": items.clear}["go"]()
    list.append(items, 2)


def operators_with_effects():
    log = []
    thing, other = _quiet(log), _quiet(log)
    total = thing + 1
    total = len(thing)
    total = thing.size
    if thing:
        heap = [thing]
    heappush(heap, other)
    best = min(heap)


def hashing_with_effects():
    log, members, table = [], set(), {}
    thing = _quiet(log)
    members.add(thing)
    table[thing] = 1
    found = thing in members


def the_recorder_must_not_touch():
    log = []
    spy = Spy(log)
    members, table, items = {spy}, {spy: 1}, [0]
    items[spy] = len(spy)
    items.append(spy)
    return log


def code_in_a_string():
    items = []
    eval("items.append(1)")
    exec("items += [2]")
    locals()["items"].append(3)


# Reads that write


def defaultdict_reads():
    costs, items = defaultdict(int), []
    costs["a"]
    items.append(costs["b"])
    if costs["c"] > 0:
        pass
    text = f"{costs['d']}" + "%(e)s" % costs  # noqa: UP031
    best = min([(0, 1), (1, 0)], key=costs.__getitem__)


def defaultdict_of_defaultdicts():
    ids, made = defaultdict(lambda: len(ids)), [1, 2]
    graph, taking = defaultdict(lambda: defaultdict(list)), defaultdict(made.pop)
    graph[ids["a"]][ids["b"]].append(1)
    size = len(graph[5][6])
    taking["x"] += 1


def missing_keys():
    table, tally = Remembering(), Counter("aab")
    table[1].append(2)
    tally["z"]
    tally["z"] -= 1
    tally += Counter("b")


def lazy_iterators():
    log, items = [], []
    lazy = map(log.append, range(9))
    next(lazy)
    first, second = itertools.islice(lazy, 2)
    for _ in zip(range(2), lazy, strict=False):
        pass
    found = None in lazy
    items.extend(lazy)


def iterators_that_are_built_into_python():
    log, numbers = [], itertools.count()
    lazy = itertools.takewhile(log.append, numbers)
    next(lazy, None)


def one_loop_entered_again_with_another_meaning():
    items = [1, 2, 3]
    calls = [items.clear, lambda: [0]]
    while True:
        if not calls:
            break
        make = calls.pop()
        for _ in make() or ():
            break


def a_method_as_a_key():
    line, seen = deque([0]), {0}
    min([1], key=line.appendleft)
    with contextlib.suppress(TypeError):
        sorted([2, 3], key=line.appendleft)
    with contextlib.suppress(TypeError):
        sorted([2, 3], key=seen.add)
    seen.update([0], [4])


def pure_built_ins_over_lazy_input():
    for consume in sum, max, sorted, list, set, all:
        items = [0, 1, 2]
        lazy = iter(items.pop, 0)
        consume(lazy)
    items += [0, 3, 0, 4]
    lazy = iter(items.pop, 0)
    total = sum(lazy)


def generator_expression_run_later():
    items, seen = [1, 2, 3], []
    lazy = (last := items.pop() for _ in range(3))
    seen.append(next(lazy))
    seen += lazy


def key_functions():
    calls, items = [], [3, 1, 2]
    key = lambda item: calls.append(item) or item
    best = max(items, key=key)
    items.sort(key=key)
    bisect.insort(items, 2, key=key)


def list_is_empty_while_it_is_sorted():
    def key(item):
        return -item

    items = [1, 2, 3]
    items.sort(key=key)


def comprehension_reuses_a_name():
    item, items = "mine", []
    squares = [item * item for item in range(3)]
    pushed = [_push(items, number) for number in range(2)]
    item = [item for item in squares]
    rows = [[items.pop() for _ in range(1)] for _ in range(2)]


# Helpers, globals and generators


def helper_rebinds_the_container():
    def replace():
        nonlocal items
        items = [0]
        return 1

    items = old = [0]
    items.append(replace())
    middle = items
    items[0] = replace()


def helper_rebinds_the_key():
    def advance():
        nonlocal key
        key += 1
        return key

    key, table = 0, {0: 0, 1: 0}
    table[key] += advance()
    table[key] = advance()


def counter_two_calls_down():
    def bump():
        nonlocal count
        count += 1

    def twice():
        bump()
        bump()

    count = 0
    twice()


def globals_changed_and_rebound():
    def restart():
        global SEEN, COUNT
        SEEN, COUNT = [], COUNT + 1
        return COUNT

    old = SEEN
    SEEN.append(0)
    SEEN.append(restart())
    SEEN.append(COUNT)


def callers_list_changed_by_another_name():
    def work(items):
        mine = "shadow"
        items[0].append(1)
        items[0] = None

    mine, theirs = [], []
    work([mine])
    work([theirs])


def recursion_shares_a_list(depth=2, trail=None):
    trail = [] if trail is None else trail
    own = [depth]
    trail.append(own)
    if depth:
        recursion_shares_a_list(depth - 1, trail)
    trail[0].append(depth)


def generator_changed_while_asleep():
    def rows():
        row = []
        for number in range(2):
            yield row
            row.append(number)

    for found in rows():
        found.append("outside")


def send_and_yield_from():
    def collect(into):
        while (item := (yield len(into))) is not None:
            into.append(item)
        return "done"

    def relay(into):
        into.append((yield from collect(into)))

    items = []
    sink = relay(items)
    next(sink)
    sink.send(1)
    next(sink, None)


def generator_closed_and_thrown_into():
    def guarded(log):
        try:
            yield 1
        except KeyError:
            yield 2
        finally:
            log.append("closed")

    log = []
    source = guarded(log)
    next(source)
    source.throw(KeyError())
    source.close()
    return log


def own_iterator():
    items, seen = [1, 2], []
    for item in Countdown(items):
        seen.append(item)
    return seen


def context_managers():
    @contextlib.contextmanager
    def visiting(path):
        path.append("in")
        yield path
        path.pop()

    path = []
    with visiting(path) as same, contextlib.ExitStack() as later:
        later.callback(path.insert, 0, "late")
        same.append("body")
    return path


def cached_recursion():
    @functools.cache
    def fib(n):
        order.append(n)
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    order = []
    return fib(4)


# Failing half-way


def statements_that_fail_half_way():
    items, held = [3, 2, 1, "a"], ([],)
    try:
        held[0] += [1]
    except TypeError as error:
        items.append(0)
    try:
        items.sort()
    except TypeError:
        pass
    try:
        items[0], items[9] = 7, 8
    except IndexError:
        pass
    with contextlib.suppress(ZeroDivisionError):
        items.extend(1 // number for number in (1, 0))


def simple_statements_that_fail():
    heap, members, table = [(1, {})], set(), {}
    with contextlib.suppress(TypeError):
        heappush(heap, (1, {"a": 1}))
    with contextlib.suppress(TypeError):
        members.add([])
    with contextlib.suppress(TypeError):
        table[[]] = 1
    with contextlib.suppress(IndexError):
        deque().popleft()


def ends_in_an_error():
    def fail(items):
        try:
            items.append(items.pop() // 0)
        finally:
            print("left", items)

    items = [1, 2]
    items.append(fail(items))


# Objects, arrays and mazes


def attributes_by_every_door():
    thing = Plain()
    fields = vars(thing)
    thing.a = 1
    fields["b"] = 2
    setattr(thing, "c", [])  # noqa: B010
    del thing.a
    thing.__dict__ = {"d": 4}
    thing.__class__ = Countdown


def slots_and_links():
    head, roomy = Link(1), RoomyLink(2)
    head.next = roomy
    roomy.next = head
    head.next.extra.append(3)
    head._Link__secret.append(4)
    del roomy.next


def objects_as_members_and_keys():
    first, second = Plain(), Plain()
    members, table = {first, second}, {first: 1, Key(1): 2, (second, 0): 3}
    first.value = 1
    members.discard(second)
    table[Key(1)] = 4
    jobs = [Job(2)]
    heappush(jobs, Job(1))
    jobs[0].tags.append("first")


def queues():
    fifo, lifo, best = queue.Queue(), queue.LifoQueue(), queue.PriorityQueue()
    for line in fifo, lifo, best:
        line.put([2])
        line.put([1])
        line.get()
    fifo.queue[0].append(3)
    lifo.queue.clear()


def bounded_deque():
    recent = deque([1, 2], maxlen=2)
    recent.append(3)
    recent.appendleft(4)
    recent.rotate()
    recent.extend([5, 6, 7])


def array_views():
    heat = np.zeros((2, 3), int)
    column, flat = heat[:, 1], heat.ravel()
    for row in heat:
        row += 1
    column[0] = 5
    np.multiply(flat, 2, out=flat)
    np.add(heat, 1, heat)
    heat[0, 1] = 2.9


def array_changes_all_but_its_bytes():
    values = np.zeros(4, np.int64)
    values.resize((2, 2))
    values = values.view(np.float64)
    values[0, 0] = np.nan
    values[1, 1] = -0.0
    single = np.array(1)
    single += 1


def array_of_lists():
    cells, inner = np.empty(2, object), []
    cells[0] = inner
    inner.append(1)
    cells[0].append(2)


def shared_buffers():
    raw, packed = bytearray(4), array.array("i", [1, 2])
    window, numbers = memoryview(raw), np.frombuffer(raw, np.uint8)
    window[0] = 1
    numbers[1] = 2
    raw[2] = 3
    packed.reverse()


def maze_passed_copied_and_made(maze):
    twin, made = maze.copy(), gk.Maze(2, 2)
    maze.carve((0, 0), (0, 1))
    twin.carve((0, 0), (1, 0))
    made.fill()
    made.dig((1, 1))
    maze.build((0, 0), (0, 1))
    return twin


def maze_settings(maze):
    held = {"maze": maze}
    maze.goal = (0, 1)
    maze.start = (1, 1)
    maze.diagonal = True
    maze.costs = np.full(maze.shape, 3)
    maze.fill((1, 0))
    return maze.neighbors((1, 1))


def boards(board):
    history = [board]
    history.append(board.swapped((0, 0), (0, 1)))
    board = history.pop()
    return board


def one_list_twice(first, second):
    first.append(1)
    return len(second)


def two_equal_mazes(first, second):
    first.carve((0, 0), (0, 1))
    return len(second.neighbors((0, 0)))


def own_default_seed(maze, seed=5):
    return seed


ARGUMENTS = {
    "maze_passed_copied_and_made": (gk.Maze(2, 2),),
    "maze_settings": (gk.Maze.from_array([[1, 1], [1, 1]]),),
    "boards": (gk.Board([[1, 2], [3, 1]]),),
    "one_list_twice": ([],) * 2,
    "two_equal_mazes": (gk.Maze(2, 2), gk.Maze(2, 2)),
    "own_default_seed": (gk.Maze(2, 2),),
}
