"""Which objects are graphs: each node's neighbours in a dict or a list, a list of edges, or a networkx graph."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from math import inf
from typing import Any

from geokit.player.graph.graph import Arcs, Graph
from geokit.player.overlays import COLLECTIONS, GROUPS, is_number, parts_of
from geokit.player.recorder.facts import Trace
from geokit.player.roles import INDEX, ITEM, KEY, LOOPED, SINGLETONS, WRITTEN, Label, Role, Roles
from geokit.player.timeline import states_of


def graphs_in(trace: Trace, roles: Roles, asked: set[str]) -> list[Graph]:
    """Those that list neighbours come first, and then the longest list of edges.

    Rows of numbers are not offered as a graph unless they were used as one, or their name is in `asked`.
    """
    names = defaultdict(list)
    for name in trace.values_by_name:
        for key in set(map(id, trace.objects_called(name)[:3])):
            names[key].append(name)
    graphs = []
    for key, own in names.items():
        live, is_asked = trace.objects.histories[key].live, not asked.isdisjoint(own)
        found = [*_as_neighbours(trace, live, roles.of_object(live), is_asked)]
        found += _as_edge_list(trace, live, roles, is_asked)
        if graph := max(found, key=lambda graph: graph.is_followed, default=None):
            graph.names = own
            graphs.append(graph)
    return sorted(graphs, key=lambda graph: -inf if graph.lists_neighbours else -len(graph.edges))


def _as_neighbours(trace: Trace, live: Any, role: Role, is_asked: bool) -> Iterator[Graph]:
    """Buckets and rows of numbers have this form too. In a graph, a neighbour is used as a key in its turn."""
    if hasattr(type(live), "adjacency"):
        yield Graph(trace, live, _networkx_arcs)
    key, entry = role[KEY], role[ITEM]
    entries = [
        each for state in states_of(trace, live) for each in _by_node(state).values() if each is not None
    ]
    if not all(isinstance(each, COLLECTIONS) for each in entries) or not any(entries):
        return
    sample = next(filter(None, entries))
    if isinstance(sample, dict):
        if any(dict in map(type, data.values()) for data in sample.values() if isinstance(data, dict)):
            return  # a trie, in which one letter stands for many nodes
    elif entry[KEY] is key:
        return  # a matrix
    for label in None, *parts_of(next(iter(sample))):
        near = entry.member if label is None else entry.member[label]
        if near is key or is_asked or isinstance(live, dict):
            graph = Graph(trace, live, partial(_neighbour_arcs, label), key, near)
            if graph.edges and len({is_number(node) or type(node) for node in graph.nodes}) == 1:
                is_listed = entry.has(LOOPED) or KEY in entry.labels
                graph.is_followed = is_listed and _leads_on(graph, near is key)
                yield graph


def _leads_on(graph: Graph, are_used_as_keys: bool) -> bool:
    """Any numbers may happen to be keys, but names do not. Routes and groups each list their own key."""
    keys = {*graph.keys, *(start for start, _ in graph.edges)}
    leading_on = sum(end in keys for _, end in graph.edges)
    are_names = not is_number(graph.nodes[0]) and 2 * leading_on > len(graph.edges)
    is_whole = isinstance(graph.live, dict) or keys.issuperset(graph.nodes)
    loops = sum(start == end for start, end in graph.edges)
    return (are_used_as_keys or are_names) and is_whole and 2 * loops < len(keys)


def _as_edge_list(trace: Trace, live: Any, roles: Roles, is_asked: bool) -> Iterator[Graph]:
    """Two parts of each record are used alike, as in `dist[u]` and `dist[v]`."""
    record, states = roles.of_object(live)[ITEM], states_of(trace, live) if isinstance(live, GROUPS) else []
    labels = list(parts_of(next((entry for state in states for entry in state), None)))
    pairs = list(combinations(labels, 2))
    ends = [(a, b) for a, b in pairs if record[a] is record[b] and record[a].has(INDEX)]
    if len(labels) <= 3 and (len(ends) == 1 or (is_asked and pairs)):
        a, b = (ends or pairs)[0]
        # Edges run as they are listed, unless their ends are merely put into one set.
        has_sets = any(
            each.has(SINGLETONS) and each[KEY] is each[ITEM] is record[a] for each in roles.indexed
        )
        is_directed = not has_sets or record.has(WRITTEN, a) != record.has(WRITTEN, b)
        graph = Graph(trace, live, partial(_listed_arcs, a, b, is_directed), record[a], record[b])
        graph.lists_neighbours = False
        # Bare pairs of numbers are as often ranges, or positions to swap.
        graph.is_followed = len(labels) == 3 or not any(map(is_number, graph.nodes))
        if graph.edges:
            yield graph


def _by_node(state: Any) -> dict[Any, Any]:
    return dict(enumerate(state)) if isinstance(state, list) else state if isinstance(state, dict) else {}


def _weight(parts: dict[Label, Any], *ends: Label) -> Any:
    """A record's one number that is no end of its edge."""
    numbers = [part for label, part in parts.items() if label not in ends and is_number(part)]
    return numbers[0] if len(numbers) == 1 else None


def _networkx_arcs(graph: Any) -> Arcs:
    """One that is too large for the recorder to copy has none."""
    return graph.to_directed().edges(data="weight") if hasattr(graph, "edges") else ()


def _neighbour_arcs(label: Label | None, state: Any) -> Arcs:
    """`label` finds the node in an entry such as (node, weight)."""
    for node, nears in _by_node(state).items():
        if not isinstance(nears, COLLECTIONS):
            continue
        for near in nears:
            if label is not None:
                yield node, parts_of(near).get(label), _weight(parts_of(near), label)
            else:
                data = nears[near] if isinstance(nears, dict) else None
                yield node, near, data.get("weight") if isinstance(data, dict) else data


def _listed_arcs(a: Label, b: Label, is_directed: bool, state: Any) -> Arcs:
    for parts in map(parts_of, state):
        start, end, weight = parts.get(a), parts.get(b), _weight(parts, a, b)
        yield start, end, weight
        if not is_directed and start != end:
            yield end, start, weight
