"""Which object is a graph: each node's neighbours in a dict or a list, a list of edges, or a networkx graph."""

import ast
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from geokit.player.recorder.facts import Trace
from geokit.player.recorder.peek import is_plain
from geokit.player.usage import is_number, laps, syntax_of

GROUPS = (list, tuple, set, frozenset, deque)
EDGE_WORDS = re.compile("edge|arc|road|flight|link|connection|graph", re.IGNORECASE)
Edges = dict[Any, dict[Any, tuple[Any, ...]]]  # each node's neighbours, with the weights of the edges to each


class Graph(NamedTuple):
    live: Any
    read: Callable[[Any], Edges | None]  # from a copy of it at some step
    edges: Edges  # all that it began or ended with
    looks: list[tuple[int, Any]]  # the steps at which a node's neighbours were asked for
    ends: tuple[str, ...] = ()  # for a list of edges, what a loop calls their two ends

    @property
    def nodes(self) -> set[Any]:
        return {*self.edges, *(near for nears in self.edges.values() for near in nears)}


def gathered(
    nodes: Iterable[Any], arcs: Iterable[tuple[Any, Any, Any]], both_ways: bool = False
) -> Edges | None:
    edges: Edges = {node: {} for node in nodes}
    for a, b, weight in arcs:
        if not (is_plain(a) and is_plain(b) and (weight is None or is_number(weight))):
            return None
        for start, end in {(a, b), (b, a)} if both_ways else [(a, b)]:
            nears = edges.setdefault(start, {})
            nears[end] = nears.get(end, ()) + (() if weight is None else (weight,))
    return edges


def edges_of(at: int | None, value: Any) -> Edges | None:
    """The value as a graph, if it can be read as one. `at` is the node's place, where each comes with a weight."""
    if hasattr(type(value), "adjacency"):
        return (
            None if at is not None else gathered(value, value.edges(data="weight"), not value.is_directed())
        )
    value = dict(enumerate(value)) if isinstance(value, list) else value
    if not isinstance(value, dict):
        return None
    arcs = []
    for node, nears in value.items():
        if isinstance(nears, dict) and at is None:
            arcs += [(node, b, _weight(data)) for b, data in nears.items()]
        elif isinstance(nears, GROUPS) and at is None:
            arcs += [(node, near, None) for near in nears]
        elif isinstance(nears, GROUPS) and at is not None and all(_has_length(each, 2) for each in nears):
            arcs += [(node, each[at], each[1 - at]) for each in nears]
        else:
            return None
    return gathered(value, arcs) if {_kind(b) for _, b, _ in arcs} <= set(map(_kind, value)) else None


def _weight(data: Any) -> Any:
    """An edge may hold a flat dict of attributes. Deeper dicts, as in a trie, are no weight and so no graph."""
    is_attributes = isinstance(data, dict) and not any(isinstance(each, dict) for each in data.values())
    return data.get("weight") if is_attributes else data


def _has_length(entry: Any, length: int) -> bool:
    return isinstance(entry, list | tuple) and len(entry) == length


def _reading(trace: Trace, live: Any, looks: list[tuple[int, Any]]) -> Graph | None:
    """Two numbers may be (node, weight) or (weight, node). Weights are added, and nodes are looked up."""
    reads = {at: partial(edges_of, at) for at in (None, 0, 1)}
    found = [
        Graph(live, read, edges, looks) for read in reads.values() if (edges := _whole(trace, live, read))
    ]
    if len(found) < 2:
        return found[0] if found else None
    signs = Counter[str]()
    for node in syntax_of(trace):
        match node:
            case ast.Subscript(_, ast.Name(name)) | ast.Compare(ast.Name(name), [ast.In() | ast.NotIn()]):
                signs[name] += 1
            case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
                signs.subtract(each.id for each in (left, right) if isinstance(each, ast.Name))
    steps, looked = dict(looks), {node for _, node in looks}
    targets = {lap.target for lap in laps(trace) if lap.step in steps}
    pairs = [
        [signs[ast.unparse(part)] for part in each.elts] for each in targets if isinstance(each, ast.Tuple)
    ]
    leaning = sum(pair[0] - pair[-1] for pair in pairs)
    first, second = (len(looked & {b for a in looked for b in each.edges.get(a, ())}) for each in found[-2:])
    return found[-2 if (leaning or first - second) > 0 else -1] if leaning or first != second else None


def _kind(node: Any) -> type:
    return int if is_number(node) and not isinstance(node, float) else type(node)


def _fit(edges: Edges) -> float:
    """The share of neighbours that are keys too. Some may not be, as nothing leaves them."""
    nears = [near for each in edges.values() for near in each]
    return sum(near in edges for near in nears) / (len(nears) or 1)


def graph_in(trace: Trace, on: str | None) -> Graph | None:
    return next(_adjacencies(trace, on), None) or next(_edge_lists(trace, on), None)


def _whole(trace: Trace, live: Any, read: Callable[[Any], Edges | None]) -> Edges | None:
    first, last = (read(trace.objects.recall(live, step)) for step in (-1, len(trace.lines)))
    if first is None or last is None:
        return None
    edges = {node: first.get(node, {}) | last.get(node, {}) for node in first | last}
    return edges if any(edges.values()) else None


def edits_of(trace: Trace, live: Any) -> set[int]:
    """The steps at which a node's neighbours change."""
    histories = trace.objects.histories
    parts = filter(None, map(histories.get, map(id, [live, *histories[id(live)].now])))
    return {step for part in parts for step in part.steps}


def _not_listed(trace: Trace) -> Iterator[ast.expr]:
    """The keys of collections that are only tested, counted or added to, as a sudoku's `rows[r]` are."""
    for node in syntax_of(trace):
        match node:
            case (
                ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Subscript(_, key)])
                | ast.Call(ast.Name("len"), [ast.Subscript(_, key)])
                | ast.Attribute(ast.Subscript(_, key), "add" | "append" | "remove" | "discard")
            ):
                yield key


def _adjacencies(trace: Trace, on: str | None) -> Iterator[Graph]:
    """Buckets and rows of numbers have the same form. A graph is walked: from a node to one of its neighbours."""
    asked: dict[int, list[tuple[int, Any]]] = defaultdict(list)
    unlisted = set(_not_listed(trace))
    for step, owner, keys, is_write, syntax in trace.accesses:
        if len(keys) == 1 and is_plain(keys[0]) and not is_write and syntax[0] not in unlisted:
            asked[id(owner)].append((step, keys[0]))
    for step, owner, _, arguments in trace.requests:
        if arguments and is_plain(arguments[0]):
            asked[id(owner)].append((step, arguments[0]))
    as_table = {id(each.owner) for each in trace.accesses if len(each.keys) > 1}
    held = {id(value) for values in trace.values_by_name.values() for value in values}
    given = set(map(id, trace.calls[0].scope.at(0).values()))
    for live in trace.objects_called(on):
        is_list, is_networkx = isinstance(live, list), hasattr(type(live), "adjacency")
        is_likely = id(live) in asked and id(live) not in as_table if is_list else isinstance(live, dict)
        if id(live) not in held or not (is_likely or is_networkx):
            continue
        edits = edits_of(trace, live)
        looks = sorted((look for look in asked[id(live)] if look[0] not in edits), key=lambda look: look[0])
        if not (graph := _reading(trace, live, looks)):
            continue
        edges = graph.edges
        looked = {node for _, node in looks}
        is_walked = any(near in looked and near != node for node in looked for near in edges.get(node, ()))
        if is_list:
            has_repeats = any(
                len(nears) < len(live[node]) - 1 for node, nears in edges.items() if node < len(live)
            )
            is_graph = is_walked and _fit(edges) == 1 and not has_repeats
            is_graph &= sum(node in nears for node, nears in edges.items()) < len(edges) / 3
        else:
            is_graph = is_networkx or bool(on) or (is_walked and _fit(edges) > 0.1)
            is_graph |= _fit(edges) > 0.6 and (id(live) in given or bool(looks))
        if is_graph:
            yield graph


def _edge_lists(trace: Trace, on: str | None) -> Iterator[Graph]:
    """A list that is named as edges are, and two of whose parts are used alike, as in `dist[u]` and `dist[v]`.

    Ends that are given to one function, as in `find(u)` and `find(v)`, show no direction.
    """
    uses = defaultdict(set)
    for node in syntax_of(trace):
        match node:
            case ast.Subscript(owner, ast.Name(name)):
                uses[ast.unparse(owner), False].add(name)
            case ast.Call(function, arguments) if ast.unparse(function) not in ("min", "max", "print"):
                uses[ast.unparse(function), True] |= {
                    each.id for each in arguments if isinstance(each, ast.Name)
                }
    for target, lap in {lap.target: lap for lap in laps(trace)}.items():
        names = [getattr(each, "id", "") for each in getattr(target, "elts", ())]
        name = ast.unparse(lap.over.args[0] if isinstance(lap.over, ast.Call) and lap.over.args else lap.over)
        live = trace.named_at(lap.step).get(name)
        is_named = name == on and len(names) in (2, 3) if on else len(names) == 3 and EDGE_WORDS.search(name)
        for (_, both_ways), used in uses.items() if is_named and id(live) in trace.objects.histories else ():
            if len(ends := [at for at, each in enumerate(names) if each in used]) == 2:
                order = [*ends, *({*range(len(names))} - {*ends})]
                read = partial(_from_edge_list, order, both_ways)
                if edges := _whole(trace, live, read):
                    yield Graph(live, read, edges, [], (names[ends[0]], names[ends[1]]))


def _from_edge_list(order: list[int], both_ways: bool, value: Any) -> Edges | None:
    if not isinstance(value, GROUPS) or not all(_has_length(e, len(order)) for e in value):
        return None
    return gathered(
        (), ((e[order[0]], e[order[1]], e[order[2]] if order[2:] else None) for e in value), both_ways
    )
