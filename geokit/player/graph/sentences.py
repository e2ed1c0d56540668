"""A run on a graph. A node's cell is (0, its number)."""

import ast
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial, reduce
from itertools import pairwise
from operator import getitem
from typing import Any

import numpy as np

from geokit.core.arguments import Cell
from geokit.core.words import short
from geokit.player.graph.finding import GROUPS, Edges, Graph, edits_of, graph_in
from geokit.player.graph.nodes import Nodes, part_of
from geokit.player.narration import Event, Narration, Setting, at_step
from geokit.player.overlays import Overlay
from geokit.player.recorder.facts import Call, Trace
from geokit.player.recorder.history import History
from geokit.player.recorder.peek import GONE, is_plain
from geokit.player.usage import in_order, is_number, laps, live_at, names_in, parts_at

MOST_NODES = 80


class GraphNarration(Narration):
    drawn_on, noun, pace = "graph", "node", 2.5

    def __init__(self, trace: Trace, setting: Setting, graph: Graph) -> None:
        super().__init__(trace, setting)
        self.graph, self.known = graph, Nodes(trace, graph, self.turnovers)
        self.nodes = sorted(graph.nodes, key=lambda n: (0, n, "") if is_number(n) else (1, 0, repr(n)))
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.shape = 1, len(self.nodes)

    @classmethod
    def of(cls, trace: Trace, setting: Setting) -> Narration | None:
        graph = graph_in(trace, setting.on)
        unread = [each for each in trace.objects_called(setting.on) if hasattr(type(each), "adjacency")]
        size = len(graph.nodes) if graph else max(map(len, unread), default=0)
        if size <= MOST_NODES:
            return graph and cls(trace, setting, graph)
        live = graph and graph.live
        has_grid = any(len(each.keys) > 1 and each.owner is not live for each in trace.accesses)
        too_large = Narration(trace, setting).too_large(f"This graph has {size:,} nodes")
        return None if graph and has_grid and not setting.on else too_large

    def edges_at(self, step: int) -> Edges:
        is_made = step >= self.trace.objects.histories[id(self.graph.live)].born
        return (is_made and self.graph.read(self.trace.objects.recall(self.graph.live, step))) or {}

    def cell(self, value: Any) -> Cell | None:
        return (0, self.numbers[value]) if value in self.known else None

    def label_of(self, cell: Cell) -> str:
        return str(self.nodes[cell[1]])

    def _overlay(self, style: str, nodes: Iterable[Any], links: Iterable[Any] | None = None) -> Overlay:
        cells = np.array([self.cell(node) for node in nodes], np.intp).reshape(-1, 2)
        pairs = None if links is None else np.array([[*map(self.cell, pair)] for pair in links], np.intp)
        return Overlay(style, cells, None if pairs is None else pairs.reshape(-1, 2, 2))

    # Variables

    def place_of(self, history: History, item: Any, step: int) -> Cell | None:
        places = () if isinstance(history.live, dict) else self.known.places.get(id(history.live), ())
        return (
            self.cell(part_of(self.trace.objects.recall(item, step), places[0])) if len(places) == 1 else None
        )

    def cell_of(self, call: Call) -> Cell | None:
        """The node among a call's arguments. One that its caller did not share comes first."""
        given = call.scope.at(call.began)
        outer = call.caller.scope.at(call.caller.began) if call.caller else {}
        names = [name for name in call.source.arguments if self._is_node(name, given.get(name))]
        fresh = [
            name for name in names if outer.get(name, GONE) is not given[name] and name in self.known.names
        ]
        return self.cell(given[(fresh or names)[0]]) if names else None

    def call_stack(self, cells: list[Cell]) -> Overlay | None:
        return self._path([self.nodes[number] for _, number in cells])

    def _path(self, nodes: list[Any]) -> Overlay:
        return self._overlay("path", nodes, [pair for pair in pairwise(nodes) if self.known.joins(*pair)])

    def _is_node(self, name: str, value: Any) -> bool:
        return value in self.known and (not self.known.are_numbers or name in self.known.names)

    def _is_left_over(self, name: str, step: int) -> bool:
        """Was it last set in a loop that has ended?"""
        for call in self.trace.calls[step].chain():
            if name in call.scope.bindings and name not in call.source.code.co_freevars:
                steps, lines = call.scope.bindings[name][0], self.trace.lines
                line = lines[steps[max(bisect_right(steps, step) - 1, 0)]]
                return any(loop.start == line and lines[step] not in loop for loop in call.source.loops)
            step = call.began - 1
        return False

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        live, known = live_at(self.trace, name, step), self.known
        if not self.is_wanted(name):
            return None
        if live is self.graph.live:
            return self._overlay("table", [])
        if self._is_node(name, value):
            return None if self._is_left_over(name, step) else self._overlay("marker", [value])
        is_indexed, places = id(live) in known.indexed, known.places.get(id(live))
        if isinstance(value, dict):
            return self._per_node(live, value) if is_indexed or not known.are_numbers else None
        if is_indexed and not places and isinstance(value, list | np.ndarray) and np.ndim(value[:1]) == 1:
            return self._per_node(live, value)
        if not isinstance(value, GROUPS) or not value or (known.are_numbers and not places):
            return None
        style, entries = in_order(value)
        found = [[part_of(entry, at) for at in places or [None]] for entry in entries]
        if len(found[0]) == 2:
            return self._overlay("edges", [], [pair for pair in found if known.joins(*pair)])
        if (asked := self.setting.styles.get(name)) in ("set", "queue", "path"):
            style = asked
        nodes = [each[0] for each in found]
        if not all(node in known for node in nodes):
            return None
        return self._path(nodes) if style == "path" else self._overlay(style, nodes)

    def _per_node(self, live: Any, value: Any) -> Overlay | None:
        """Flags are a set, neighbours are a tree, and any other value is a label."""
        known = self.known
        items, first, final = (
            {
                k: item
                for k, item in (each.items() if isinstance(each, dict) else enumerate(each))
                if k in known
            }
            for each in (value, *(self.trace.objects.recall(live, step) for step in (-1, self.last)))
        )
        is_mostly = len(items) > len(value) / 2  # a list may have a spare place, for nodes that start at 1
        if not is_mostly or not all(map(is_plain, [*items.values(), *final.values()])):
            return None
        if all(isinstance(item, bool | np.bool_) for item in items.values()):
            return self._overlay("set", [node for node, flag in items.items() if flag])
        links = [
            (above, node)
            for node, above in final.items()
            if above in known and above not in (node, first.get(node))
        ]
        is_tree = links and all(known.joins(*link) for link in links)
        if is_tree and (not known.are_numbers or id(live) in self._set_from_nodes):
            links = [
                (above, node) for node, above in items.items() if known.joins(above, node) and above != node
            ]
            return self._overlay("tree", [node for _, node in links], links)
        numbers = [
            float(item) if is_number(item) and abs(item) < 1e300 else np.nan for item in items.values()
        ]
        return Overlay("heat", self._overlay("", items).cells, None, np.array(numbers), list(items.values()))

    @cached_property
    def _set_from_nodes(self) -> set[int]:
        """The containers that are written as `parent[a] = b` is, from a variable that holds a node."""
        return {
            id(each.owner)
            for each in self.trace.accesses
            for part in (parts_at(self.trace, each.step) if each.is_write else ())
            if isinstance(part, ast.Assign)
            for target, value in zip(
                *(getattr(e, "elts", [e]) for e in (part.targets[0], part.value)), strict=False
            )
            if getattr(target, "slice", None) is each.syntax[0]
            and getattr(value, "id", "") in self.known.names
        }

    @cached_property
    def answer(self) -> Overlay | None:
        """A list of nodes that is a walk along edges, and does not merely list them all."""
        edges = self.graph.edges
        for nodes in self.result if isinstance(self.result, tuple) else [self.result]:
            is_some = isinstance(nodes, list) and len(nodes) > 1 and all(node in self.known for node in nodes)
            if (
                is_some
                and len(nodes) < len(self.nodes)
                and all(b in edges.get(a, ()) for a, b in pairwise(nodes))
            ):
                return self._path(nodes)
        return None

    # Events

    def observed(self) -> Iterable[Event]:
        looks = [
            Event(step, "expand", f"Look up the neighbours of {self.label_of(cell)}.", (cell,))
            for step, node in self.graph.looks
            if (cell := self.cell(node))
        ]
        edits = [
            Event(step, "change", "The graph changes.") for step in edits_of(self.trace, self.graph.live)
        ]
        return [*looks, *self._edge_events(), *self.comings_and_goings(), *self._writes(), *edits]

    def _edge_events(self) -> Iterator[Event]:
        """Turns of a loop through a list of edges, and edges that enter or leave a collection."""
        for step, target, _, _ in laps(self.trace) if self.graph.ends else ():
            if names_in([target]).issuperset(self.graph.ends):
                a, b = map(self.trace.held_at(step).get, self.graph.ends)
                if self.known.joins(a, b):
                    yield Event(step, "edge", f"Look at the edge that joins {a} and {b}.")
        for history, turns in self.turnovers:
            for turn in turns if len(self.known.places.get(id(history.live), ())) == 2 else ():
                yield Event(turn.step, "edge", partial(self._tell_turn, history, turn))

    def _tell_turn(self, history: History, turn: Any) -> str:
        name, items = self.name_of(history.live, turn.step), turn.removed or turn.added
        if not name or len(items) > 1:
            return self.plain_sentence(turn.step)
        told = short(self.trace.objects.recall(items[0], turn.step))
        return f"Take {told} from {name}." if turn.removed else f"Add {told} to {name}."

    def _writes(self) -> Iterator[Event]:
        for step, owner, keys, is_write, _ in self.trace.accesses:
            is_per_node = id(owner) in self.known.indexed or not self.known.are_numbers
            if is_write and is_per_node and owner is not self.graph.live and (cell := self.cell(keys[0])):
                yield Event(step, "write", partial(self._tell_write, step), (cell,))

    def _tell_write(self, step: int) -> str:
        told = {}
        for _, owner, keys, is_write, _ in at_step(self.trace.accesses, step):
            if is_write and (name := self.name_of(owner, step)):
                with suppress(LookupError, TypeError):  # the store may have failed
                    value = reduce(getitem, keys, self.trace.objects.recall(owner, step))
                    told[name + "".join(f"[{short(key)}]" for key in keys)] = short(value)
        sentence = "; ".join(f"{place} is now {value}" for place, value in list(told.items())[:3])
        return f"{sentence}." if told else self.plain_sentence(step)
