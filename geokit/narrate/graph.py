"""A run on a graph."""

import ast
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from geokit.base.inputs import Cell
from geokit.base.words import short
from geokit.narrate.narration import Event, Narration, Setting
from geokit.narrate.overlays import Overlay
from geokit.trace.facts import Call, Trace
from geokit.trace.forms import Heap
from geokit.trace.history import History
from geokit.trace.peek import GONE, is_plain

MOST_NODES = 80
GROUPS = (list, tuple, set, frozenset, deque)
Edges = dict[Any, dict[Any, Any]]  # each node's neighbours, with a weight or None for each


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def edges_of(value: Any) -> Edges | None:
    """The value as a graph, if that is what it looks like."""
    if hasattr(type(value), "adjacency"):
        value = {
            node: {near: data.get("weight") for near, data in nears.items()}
            for node, nears in value.adjacency()
        }
        return value if all(map(is_plain, value)) else None
    value = dict(enumerate(value)) if isinstance(value, list) else value
    if not isinstance(value, dict) or not all(
        is_plain(node) and isinstance(nears, (*GROUPS, dict)) for node, nears in value.items()
    ):
        return None
    if all(isinstance(nears, dict) for nears in value.values()):
        readings = [{node: list(nears.items()) for node, nears in value.items()}]
    else:
        readings = [{node: [(near, None) for near in nears] for node, nears in value.items()}]
        if all(
            isinstance(each, list | tuple) and len(each) == 2 for nears in value.values() for each in nears
        ):
            readings += [
                {node: [(each[at], each[1 - at]) for each in nears] for node, nears in value.items()}
                for at in (0, 1)
            ]

    def fit(reading: dict[Any, list[tuple[Any, Any]]]) -> float:
        """The share of neighbours that are keys too. A few may not be, as nothing leaves them."""
        pairs, kinds = [pair for nears in reading.values() for pair in nears], set(map(type, reading))
        is_sound = all(
            is_plain(near) and type(near) in kinds and (weight is None or is_number(weight))
            for near, weight in pairs
        )
        return (sum(near in reading for near, _ in pairs) + 0.1) / (len(pairs) + 0.1) if is_sound else 0

    best = max(readings, key=fit)
    return (
        {node: dict(nears) for node, nears in best.items()}
        if fit(best) > (0.3 if len(best) > 2 else 0)
        else None
    )


class GraphNarration(Narration):
    """A node's cell is (0, its number). Where nodes are numbers, only use shows which numbers are nodes."""

    drawn_on, noun, pace = "graph", "node", 2.5

    def __init__(self, trace: Trace, setting: Setting, graph: Any, edges: Edges) -> None:
        super().__init__(trace, setting)
        self.graph, self.edges = graph, edges
        self.nodes = sorted(
            {*edges, *(near for nears in edges.values() for near in nears)},
            key=lambda node: (str(type(node)), node if is_number(node) else repr(node)),
        )
        self.numbers, self.shape = (
            {node: number for number, node in enumerate(self.nodes)},
            (1, len(self.nodes)),
        )
        self.is_numbered = any(map(is_number, self.nodes))

    @classmethod
    def of(cls, trace: Trace, setting: Setting) -> Narration | None:
        as_table = {id(each.owner) for each in trace.accesses if len(each.keys) > 1}
        used = {id(each.owner) for each in trace.accesses}
        held = {id(value) for values in trace.values_by_name.values() for value in values}
        for graph in trace.objects_called(setting.on):
            if (
                id(graph) not in held
                or isinstance(graph, tuple | set | deque)
                or (isinstance(graph, list) and (id(graph) in as_table or id(graph) not in used))
            ):
                continue
            states = [edges_of(trace.objects.recall(graph, step)) for step in (-1, len(trace.lines))]
            if states[0] is None or states[1] is None:
                continue
            edges = {
                node: states[0].get(node, {}) | states[1].get(node, {}) for node in states[0] | states[1]
            }
            if isinstance(graph, list) and (
                len(set(map(len, graph))) == 1
                or any(len(edges[n]) != len(graph[n]) for n in range(len(graph)))
            ):
                continue  # rows of numbers, more likely
            if any(edges.values()) and (
                id(graph) in used or id(graph) in _given(trace) or setting.on or not isinstance(graph, dict)
            ):
                found = cls(trace, setting, graph, edges)
                if len(found.nodes) <= MOST_NODES:
                    return found
                if not as_table:
                    return Narration(trace, setting).too_large(f"This graph has {len(found.nodes):,} nodes")
        return None

    def edges_at(self, step: int) -> Edges:
        return edges_of(self.trace.objects.recall(self.graph, step)) or {}

    def cell(self, value: Any) -> Cell | None:
        is_node = is_plain(value) and not isinstance(value, bool | float) and value in self.numbers
        return (0, self.numbers[value]) if is_node else None

    def label_of(self, cell: Cell) -> str:
        return str(self.nodes[cell[1]])

    # Which variables hold nodes

    @cached_property
    def _keyed(self) -> tuple[set[str], set[int]]:
        """The names that stand for nodes, and the containers that they index. Each gives more of the other."""
        uses = {
            (each.syntax[0].id, id(each.owner))
            for each in self.trace.accesses
            if isinstance(each.syntax[0], ast.Name)
        }
        names, owners = set[str](), {id(self.graph)}
        for step, _ in self.looks:
            match self.trace.calls[step].source.statements[self.trace.lines[step]].parts:
                case [ast.Name(name, ast.Store()) | ast.Tuple([ast.Name(name), *_], ast.Store()), _]:
                    names.add(name)  # it runs through the neighbours
        for each in self.trace.requests:
            for part in (
                self.trace.calls[each.step].source.statements[self.trace.lines[each.step]].parts
                if each.owner is self.graph
                else ()
            ):
                names |= {
                    node.args[0].id
                    for node in ast.walk(part)
                    if isinstance(node, ast.Call)
                    and getattr(node.func, "attr", "") == each.method
                    and node.args
                    and isinstance(node.args[0], ast.Name)
                }
        for _ in range(3):
            names |= {name for name, owner in uses if owner in owners}
            names = {name for name in names if all(map(self.cell, self.trace.values_by_name.get(name, ())))}
            owners |= {owner for name, owner in uses if name in names}
        return names, owners

    @cached_property
    def looks(self) -> list[tuple[int, Cell]]:
        asked = [
            (each.step, each.keys[0])
            for each in self.trace.accesses
            if each.owner is self.graph and len(each.keys) == 1
        ]
        asked += [
            (each.step, each.arguments[0])
            for each in self.trace.requests
            if each.owner is self.graph and each.arguments
        ]
        return sorted((step, cell) for step, node in asked if (cell := self.cell(node)))

    @cached_property
    def _positions(self) -> dict[int, int | None]:
        """For each collection of nodes, where the node is in an entry. None if the entry is the node."""
        found = {}
        for history, turns in self.turnovers:
            votes, count = Counter[int | None](), 0
            for turn in turns[:40]:
                call, line = self.trace.calls[turn.step], self.trace.lines[turn.step]
                mentioned = {
                    node.id
                    for part in call.source.statements[line].parts
                    for node in ast.walk(part)
                    if isinstance(node, ast.Name)
                }
                nodes = [
                    value
                    for name, value in call.scope.at(turn.step).items()
                    if name in mentioned & self._keyed[0]
                ]
                for item in (*turn.added[:1], *turn.removed[:1]):
                    entry = self.trace.objects.recall(item, turn.step)
                    parts = [(None, entry), *enumerate(entry if isinstance(entry, tuple | list) else ())]
                    votes.update(
                        at
                        for at, part in parts
                        if self.cell(part) and (not self.is_numbered or part in nodes)
                    )
                    count += 1
            best = [(at, score) for at, score in votes.most_common(2)]
            if (
                best
                and best[0][1] > count / 2
                and not (self.is_numbered and best[1:] and best[1][1] == best[0][1])
            ):
                is_path = best[0][0] == 0 and all(
                    isinstance(item, list) for turn in turns for item in turn.added
                )
                found[id(history.live)] = -1 if is_path else best[0][0]
        return found

    def _node_in(self, item: Any, at: int | None) -> Cell | None:
        return self.cell(
            item if at is None else item[at] if isinstance(item, tuple | list) and len(item) > at else GONE
        )

    def place_of(self, history: History, item: Any, step: int) -> Cell | None:
        is_known = id(history.live) in self._positions and not isinstance(history.live, dict)
        return (
            self._node_in(self.trace.objects.recall(item, step), self._positions[id(history.live)])
            if is_known
            else None
        )

    def cell_of(self, call: Call) -> Cell | None:
        given, outer = (
            call.scope.at(call.began),
            call.caller.scope.at(call.caller.began) if call.caller else {},
        )
        names = [name for name in call.source.arguments if self._is_node(name, given.get(name))]
        fresh = [
            name for name in names if outer.get(name, GONE) is not given[name] and name in self._keyed[0]
        ]
        return self.cell(given[(fresh or names)[0]]) if names else None

    def _is_node(self, name: str, value: Any) -> bool:
        return bool(self.cell(value)) and (not self.is_numbered or name in self._keyed[0])

    def call_stack(self, cells: list[Cell]) -> Overlay | None:
        return _overlay("path", cells, list(pairwise(cells)))

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        live = self.trace.named_at(step).get(name)
        if not self.is_wanted(name):
            return None
        if live is self.graph:
            return _overlay("table", [])
        if self._is_node(name, value):
            return _overlay("marker", [self.cell(value)])
        is_indexed = id(live) in self._keyed[1] and id(live) not in self._positions
        if isinstance(value, dict) or (
            is_indexed and isinstance(value, list | np.ndarray) and self.nodes == list(range(len(value)))
        ):
            return self._per_node(live, value) if id(live) in self._keyed[1] or not self.is_numbered else None
        if not isinstance(value, GROUPS) or (self.is_numbered and id(live) not in self._positions):
            return None
        entries = sorted(value, key=_rank) if isinstance(value, Heap | set | frozenset) else value
        cells = [self._node_in(entry, self._positions.get(id(live))) for entry in entries]
        style = (
            "heap" if isinstance(value, Heap) else "set" if isinstance(value, set | frozenset) else "queue"
        )
        return _overlay(self.setting.styles.get(name) or style, cells) if cells and all(cells) else None

    def _per_node(self, live: Any, value: Any) -> Overlay | None:
        """Flags are a set, neighbours are a tree, and any other value is a label."""
        items, final = (
            dict(each.items() if isinstance(each, dict) else enumerate(each))
            for each in (value, self.trace.objects.recall(live, self.last))
        )
        if (
            not items
            or not all(map(self.cell, items))
            or not all(map(is_plain, [*items.values(), *final.values()]))
        ):
            return None
        if all(isinstance(item, bool | np.bool_) for item in items.values()):
            return _overlay("set", [self.cell(node) for node, flag in items.items() if flag])
        links = [(node, above) for node, above in final.items() if self.cell(above) and above != node]
        is_tree = all(
            node in self.edges.get(above, ()) or above in self.edges.get(node, ()) for node, above in links
        )
        if links and (not self.is_numbered or (is_tree and self._is_set_from_nodes(live))):
            pairs = [
                (self.cell(above), self.cell(node))
                for node, above in items.items()
                if self.cell(above) and above != node
            ]
            return _overlay("tree", [cell for pair in pairs for cell in pair[1:]], pairs)
        numbers = [
            float(item) if is_number(item) and abs(item) < 1e300 else np.nan for item in items.values()
        ]
        texts = list(items.values())
        return Overlay(
            "heat", _overlay("", list(map(self.cell, items))).cells, numbers=np.array(numbers), content=texts
        )

    def _is_set_from_nodes(self, live: Any) -> bool:
        """Is it written as `parent[a] = b` is, from a variable that holds a node?"""
        steps = {each.step for each in self.trace.accesses if each.owner is live and each.is_write}
        parts = [
            part
            for step in steps
            for part in self.trace.calls[step].source.statements[self.trace.lines[step]].parts
        ]
        values = [
            node
            for part in parts
            if isinstance(part, ast.Assign)
            for node in getattr(part.value, "elts", [part.value])
        ]
        return any(isinstance(node, ast.Name) and node.id in self._keyed[0] for node in values)

    # Events

    def observed(self) -> Iterable[Event]:
        looks = [
            Event(step, "expand", f"Look up the neighbours of {self.label_of(cell)}.", (cell,))
            for step, cell in self.looks
        ]
        return [*looks, *self.comings_and_goings(), *self._writes(), *self._edits()]

    def _writes(self) -> Iterator[Event]:
        for step, owner, keys, is_write, _ in self.trace.accesses:
            if (
                is_write
                and owner is not self.graph
                and (cell := self.cell(keys[0]))
                and (not self.is_numbered or id(owner) in self._keyed[1])
            ):
                yield Event(step, "write", partial(self._tell_write, step, owner, keys[0]), (cell,))

    def _tell_write(self, step: int, owner: Any, node: Any) -> str:
        name = self.name_of(owner, step)
        return (
            f"{name}[{node!r}] is now {short(self.trace.objects.recall(owner, step)[node])}."
            if name
            else self.plain_sentence(step)
        )

    def _edits(self) -> Iterator[Event]:
        histories = self.trace.objects.histories
        parts = [self.graph, *histories[id(self.graph)].now]
        for step in {step for part in parts if id(part) in histories for step in histories[id(part)].steps}:
            yield Event(step, "change", "The graph changes.")

    @cached_property
    def answer(self) -> Overlay | None:
        """A list of nodes that is a walk along edges, and does not merely list them all."""
        found = (
            self.result if isinstance(self.result, tuple) and not self.cell(self.result) else [self.result]
        )
        for nodes in found:
            is_some = (
                isinstance(nodes, list) and 1 < len(nodes) < len(self.nodes) and all(map(self.cell, nodes))
            )
            if is_some and all(b in self.edges.get(a, ()) for a, b in pairwise(nodes)):
                return self.call_stack([(0, self.numbers[node]) for node in nodes])
        return None


def _given(trace: Trace) -> set[int]:
    return set(map(id, trace.calls[0].scope.at(0).values()))


def _rank(entry: Any) -> list[tuple[bool, Any]]:
    """The order that heapq gives, but one that never fails."""
    return [
        (True, repr(part)) if not is_number(part) else (False, part)
        for part in (entry if isinstance(entry, tuple | list) else [entry])
    ]


def _overlay(style: str, cells: list[Any], links: list[Any] | None = None) -> Overlay:
    pairs = None if links is None else np.array(links, np.intp).reshape(-1, 2, 2)
    return Overlay(style, np.array(cells, np.intp).reshape(-1, 2), pairs)
