"""Which objects are graphs: each node's neighbours in a dict or a list, a list of edges, or a networkx graph."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any

from geokit.player.collection_diffs import telling_steps
from geokit.player.narration import Setting
from geokit.player.overlays import GROUPS, is_number, parts_of
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.peek import is_plain
from geokit.player.roles import INDEX, ITEM, KEY, LOOPED, WRITTEN, Label, Role, Roles

Edges = dict[Any, dict[Any, tuple[Any, ...]]]  # each node's neighbours, with the weights of the edges to each
Arc = tuple[Any, Any, Any]  # from, to, and the weight or None
Reader = Callable[[Any], Edges | None]  # from a copy of a container at some step


@dataclass
class Graph:
    live: Any  # the container, or None for linked objects
    names: list[str]  # of the variables that hold it
    edges_at: Callable[[int], Edges]
    edges: Edges  # all that it has at its start, at its fullest and at its end
    is_followed: bool = True  # if not, it merely has the form of a graph, and is drawn only on request
    comes_before_grids: bool = False
    node_roles: list[Role] = field(default_factory=list)


def graphs_in(trace: Trace, roles: Roles, setting: Setting) -> list[Graph]:
    """Those that list neighbours come first, and then the longest list of edges."""
    held: dict[int, tuple[Any, list[str]]] = {}
    for name in trace.values_by_name:
        for live in {id(each): each for each in trace.objects_called(name)[:3]}.values():
            held.setdefault(id(live), (live, []))[1].append(name)
    graphs = []
    for live, names in held.values():
        is_asked = any(setting.styles.get(name) == "graph" for name in names)
        finder = Finder(trace, live, names, roles.of_object(live), is_asked)
        found = [*finder.as_networkx(), *finder.as_neighbours(), *finder.as_edge_list()]
        graphs += sorted(found, key=lambda graph: not graph.is_followed)[:1]
    return sorted(graphs, key=lambda g: 0 if g.comes_before_grids else 1 / len(arcs_of(g.edges) or [0]))


class Finder:
    """The ways in which one container can be read as a graph."""

    def __init__(self, trace: Trace, live: Any, names: list[str], role: Role, is_asked: bool) -> None:
        self.trace, self.live, self.names, self.role, self.is_asked = trace, live, names, role, is_asked
        self.states = [trace.objects.recall(live, step) for step in telling_steps(trace, live)]

    def _graph(self, read: Reader, *node_roles: Role) -> Graph | None:
        edges: Edges = {}
        for state in map(read, self.states):
            if state is None:
                return None
            edges |= {node: edges.get(node, {}) | nears for node, nears in state.items()}

        def edges_at(step: int) -> Edges:
            is_made = step >= self.trace.objects.histories[id(self.live)].born
            return (read(self.trace.objects.recall(self.live, step)) if is_made else None) or {}

        graph = Graph(self.live, self.names, edges_at, edges, node_roles=list(node_roles))
        return graph if any(edges.values()) else None

    def as_networkx(self) -> Iterator[Graph]:
        if hasattr(type(self.live), "adjacency"):
            unread = Graph(self.live, self.names, lambda step: {}, {node: {} for node in self.live})
            graph = self._graph(_read_networkx, self.role[KEY]) or unread
            graph.comes_before_grids = True
            yield graph

    def as_neighbours(self) -> Iterator[Graph]:
        """Buckets and rows of numbers have this form too. In a graph, a neighbour is used as a key in its turn."""
        role, key = self.role[ITEM], self.role[KEY]
        entries = (entry for state in self.states for entry in _by_node(state).values())
        sample = next((entry for entry in entries if isinstance(entry, (*GROUPS, dict)) and entry), None)
        if sample is None or (role[KEY] is key and not isinstance(sample, dict)):  # a matrix
            return
        for label in None, *parts_of(next(iter(sample))):
            near = role.member if label is None else role.member[label]
            if graph := self._graph(partial(_read_neighbours, label), key, near):
                is_listed = role.has(LOOPED) or KEY in role.labels
                graph.is_followed = is_listed and self._leads_on(graph.edges, near is key)
                graph.comes_before_grids = True
                if graph.is_followed or self.is_asked or isinstance(self.live, dict):
                    yield graph

    def _leads_on(self, edges: Edges, are_used_as_keys: bool) -> bool:
        """Any numbers may happen to be keys, but names do not. Routes and groups each list their own key."""
        keys = {node for state in self.states for node in _by_node(state)}
        nears = [near for _, near in arcs_of(edges)]
        are_names = not any(map(is_number, nears)) and sum(near in keys for near in nears) > len(nears) / 2
        loops = sum(node in edges[node] for node in keys)
        is_whole = isinstance(self.live, dict) or keys.issuperset(nears)
        return (are_used_as_keys or are_names) and is_whole and 2 * loops < len(keys)

    def as_edge_list(self) -> Iterator[Graph]:
        """Two parts of each record are used alike, as in `dist[u]` and `dist[v]`."""
        record = self.role[ITEM]
        first = next((entry for state in self.states if isinstance(state, GROUPS) for entry in state), None)
        labels = list(parts_of(first))
        ends = [(a, b) for a, b in combinations(labels, 2) if record[a] is record[b] and record[a].has(INDEX)]
        if self.is_asked and len(labels) > 1:
            ends = ends[:1] or [(labels[0], labels[1])]
        if len(ends) != 1 or len(labels) > 3:
            return
        ((a, b),) = ends
        is_directed = record.has(WRITTEN, a) != record.has(WRITTEN, b)
        if graph := self._graph(partial(_read_edge_list, a, b, is_directed), record[a], record[b]):
            # Bare pairs of numbers are as often ranges, or positions to swap.
            graph.is_followed = len(labels) == 3 or not any(map(is_number, graph.edges))
            yield graph


def arcs_of(edges: Edges) -> list[tuple[Any, Any]]:
    return [(a, b) for a, nears in edges.items() for b in nears]


def gathered(nodes: Iterable[Any], arcs: Iterable[Arc], is_directed: bool = True) -> Edges | None:
    edges: Edges = {node: {} for node in nodes}
    for a, b, weight in arcs:
        if not (is_plain(a) and is_plain(b)) or b is None or isinstance(b, bool):
            return None
        for start, end in [(a, b)] if is_directed else {(a, b), (b, a)}:
            edges.setdefault(end, {})
            nears = edges.setdefault(start, {})
            nears[end] = tuple(sorted([*nears.get(end, ()), *filter(is_number, [weight])]))
    return edges


def _by_node(state: Any) -> dict[Any, Any]:
    return dict(enumerate(state)) if isinstance(state, list) else state if isinstance(state, dict) else {}


def _part(record: Any, label: Label | None) -> Any:
    return record if label is None else parts_of(record).get(label)


def _weight(record: Any, *ends: Label) -> Any:
    """A record's one number that is no end of its edge."""
    numbers = [part for label, part in parts_of(record).items() if label not in ends and is_number(part)]
    return numbers[0] if len(numbers) == 1 else None


def _read_networkx(graph: Any) -> Edges | None:
    return (
        gathered(graph, graph.edges(data="weight"), graph.is_directed()) if hasattr(graph, "edges") else None
    )


def _read_neighbours(label: Label | None, state: Any) -> Edges | None:
    """`label` finds the node in an entry such as (node, weight)."""
    entries, arcs = _by_node(state), list[Arc]()
    for node, nears in entries.items():
        if isinstance(nears, dict) and label is None:
            weights = [data.get("weight") if isinstance(data, dict) else data for data in nears.values()]
            if any(isinstance(data, dict) and dict in map(type, data.values()) for data in nears.values()):
                return None  # a trie
            arcs += [(node, near, weight) for near, weight in zip(nears, weights, strict=True)]
        elif isinstance(nears, GROUPS):
            arcs += [
                (node, _part(near, label), None if label is None else _weight(near, label)) for near in nears
            ]
        elif nears is not None:
            return None
    kinds = {is_number(node) or type(node) for node in entries}
    are_alike = all((is_number(near) or type(near)) in kinds for _, near, _ in arcs)
    return gathered(entries, arcs) if are_alike and all(map(is_plain, entries)) else None


def _read_edge_list(a: Label, b: Label, is_directed: bool, state: Any) -> Edges | None:
    return gathered(
        (), ((_part(each, a), _part(each, b), _weight(each, a, b)) for each in state), is_directed
    )
