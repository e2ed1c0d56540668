"""A run on a graph: looking up neighbours, going along edges, and changing them."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial, reduce
from itertools import pairwise
from operator import getitem
from typing import Any

from geokit.core.arguments import Cell
from geokit.core.words import short
from geokit.player.graph.graph import Graph
from geokit.player.narration import Event, Narration
from geokit.player.overlays import Overlay
from geokit.player.roles import KEY
from geokit.player.timeline import at_step, laps, latest


class GraphNarration(Narration):
    drawn_on, noun, pace = "graph", "node", 2.5
    edge_noun, other_edit = "edge", "A weight changes."

    def __init__(self, plain: Narration, graph: Graph) -> None:
        super().__init__(plain.trace, plain.setting)
        self.places = self.graph = graph
        self.nodes, self.roles = graph.nodes, plain.roles
        self.shape = graph.shape = 1, len(self.nodes)

    def names_at(self, step: int) -> dict[int, str]:
        """The nodes to draw after a step, by number."""
        return dict(enumerate(map(str, self.nodes)))

    def label_of(self, cell: Cell, step: int) -> str:
        return self.names_at(step)[cell[1]]

    # Variables

    def overlay_of(self, name: str, value: Any, step: int) -> Overlay | None:
        overlay = super().overlay_of(name, value, step)
        return None if overlay and overlay.style == "marker" and self._is_left_over(name, step) else overlay

    def best_overlay(self, name: str, value: Any, step: int) -> Overlay | None:
        if name in self.graph.names and self.trace.named_at(step).get(name) is self.graph.live:
            return Overlay("graph")
        best, joined = super().best_overlay(name, value, step), self.graph.joined
        # A copy of all the edges of a graph with loops would only hide the others.
        is_copy = best and set(map(frozenset, best.links[..., 1].tolist())) == joined
        return None if is_copy and len(joined) >= len(self.nodes) else best

    def _is_left_over(self, name: str, step: int) -> bool:
        """Was it last set in a loop that has ended?"""
        for call in self.trace.calls[step].chain():
            if name in call.scope.bindings and name not in call.source.code.co_freevars:
                steps, lines = call.scope.bindings[name][0], self.trace.lines
                line = lines[max(latest(steps, step), steps[0])]
                return any(loop.start == line and lines[step] not in loop for loop in call.source.loops)
            step = call.began - 1
        return False

    @cached_property
    def answer(self) -> Overlay | None:
        """A list of nodes that is a walk along edges, and does not merely list them all."""
        for nodes in self.result if isinstance(self.result, tuple) else [self.result]:
            if isinstance(nodes, list) and 1 < len(nodes) < len(self.nodes):
                cells = self.places.places_in(nodes, self.roles.of_object(nodes).member)
                if cells is not None and self.graph.weights.keys() >= set(pairwise(cells[:, 1])):
                    return self.places.path(cells)
        return None

    # Events

    def observed(self) -> Iterable[Event]:
        return [
            *self._looks(),
            *self._edge_laps(),
            *self.comings_and_goings(),
            *self._writes(),
            *self._edits(),
        ]

    def _looks(self) -> Iterator[Event]:
        trace, live = self.trace, self.graph.live
        asked = [
            (each.step, each.keys) for each in trace.accesses if each.owner is live and not each.is_write
        ]
        asked += [(each.step, each.arguments) for each in trace.requests if each.owner is live]
        for step, keys in asked:
            if len(keys) == 1 and (cell := self.places.place(keys[0], self.roles.of_object(live)[KEY])):
                yield Event(
                    step, "expand", f"Look up the neighbours of {self.label_of(cell, step)}.", (cell,)
                )

    def _edge_laps(self) -> Iterator[Event]:
        """Turns of a loop through some edges."""
        for step, target, *_ in laps(self.trace):
            role = self.roles.looped[target]
            if sum(role[label] in self.graph.node_roles for label in role.labels) > 1:
                held = self.trace.held_at(step)
                values = [held.get(ast.unparse(name)) for name in getattr(target, "elts", [target])]
                entry = tuple(values) if len(values) > 1 else self.recall(values[0], step)
                if (links := self.places.links_in([entry], role)) is not None:
                    a, b = (self.label_of(end, step) for end in links[0])
                    yield Event(step, "edge", f"Look at the edge that joins {a} and {b}.")

    def _writes(self) -> Iterator[Event]:
        for step, owner, keys, is_write, _ in self.trace.accesses:
            cell = is_write and self.places.place(keys[0], self.roles.of_object(owner)[KEY])
            if cell and owner is not self.graph.live:
                yield Event(step, "write", partial(self._tell_write, step), (cell,))

    def _tell_write(self, step: int) -> str:
        told = {}
        for _, owner, keys, is_write, _ in at_step(self.trace.accesses, step):
            if is_write and (name := self.name_of(owner, step)):
                with suppress(LookupError, TypeError):  # the store may have failed
                    value = reduce(getitem, keys, self.recall(owner, step))
                    told[name + "".join(f"[{short(key)}]" for key in keys)] = short(value)
        sentence = "; ".join(f"{place} is now {value}" for place, value in list(told.items())[:3])
        return f"{sentence}." if told else self.plain_sentence(step)

    def _edits(self) -> Iterator[Event]:
        """Sorting a list of edges changes no edge, and is no event."""
        states = ((step, self.graph.state_at(step)) for step in self.graph.changes)
        for (_, before), (step, after) in pairwise(states):
            if before != after:
                yield Event(step, "change", partial(self._tell_edit, step))

    def _tell_edit(self, step: int) -> str:
        before, after = map(self.graph.edges_at, (step - 1, step))
        names, told = self.names_at(step), []
        for verb, edges in ("Remove", before.keys() - after), ("Add", after.keys() - before):
            if len(set(map(frozenset, edges))) > 1:
                told.append(f"{verb} several {self.edge_noun}s.")
            elif edges:
                edge, *back = edges
                a, b = (names.get(self.graph.numbers.get(end, -1), str(end)) for end in edge)
                ends = f"between {min(a, b)} and {max(a, b)}" if back else f"from {a} to {b}"
                told.append(f"{verb} the {self.edge_noun} {ends}.")
        return " ".join(told) or self.other_edit
