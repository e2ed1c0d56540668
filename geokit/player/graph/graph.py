"""A container, read as a graph. A node's cell is (0, its number)."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from geokit.core.arguments import Cell
from geokit.player.overlays import Cells, Overlay, Places, as_floats, is_number
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.peek import ATOMS, is_plain
from geokit.player.roles import KEY, PLACE, Role
from geokit.player.timeline import changes_under

MOST_NODES, STEPS_SAMPLED = 80, 300
Arcs = Iterable[tuple[Any, Any, Any]]  # from, to, and the weight or None
Edges = dict[tuple[Any, Any], tuple[Any, ...]]  # the weights of the edges from one node to another


class Graph(Places):
    """A value is one of its nodes if it has the role of one."""

    is_graph = True
    is_followed = True  # if not, it merely has the form of a graph, and is drawn only on request
    lists_neighbours = True  # and not edges or links

    def __init__(self, trace: Trace, live: Any, read: Callable[[Any], Arcs], *node_roles: Role) -> None:
        self.trace, self.live, self._read, self.node_roles = trace, live, read, node_roles
        self.names: list[str] = []  # of the variables that hold it

    def edges_at(self, step: int) -> Edges:
        edges: Edges = {}
        if step >= self.trace.objects.histories[id(self.live)].born:
            for a, b, weight in self._read(self.trace.objects.recall(self.live, step)):
                if is_plain((a, b)):
                    edges[a, b] = tuple(sorted(filter(is_number, [*edges.get((a, b), ()), weight])))
        return edges

    def state_at(self, step: int) -> object:
        """What must differ for a step to count as a change."""
        return self.edges_at(step)

    @cached_property
    def changes(self) -> list[int]:
        """The first step, the last, and those at which the edges may change."""
        return sorted({0, len(self.trace.lines) - 1, *changes_under(self.trace, self.live, 4)})

    @cached_property
    def edges(self) -> Edges:
        """All that it ever has, as far as a sample of a long run shows."""
        edges: Edges = {}
        for step in self.changes[:: -(len(self.changes) // STEPS_SAMPLED + 1)]:
            edges = self.edges_at(step) | edges
            if len(set().union(*edges)) > MOST_NODES:
                break  # it is too large to draw, and each further sample would copy it again
        return self.edges_at(0) | edges

    @property
    def keys(self) -> Iterable[Any]:
        """The nodes that have a list of neighbours, even an empty one."""
        return range(len(self.live)) if isinstance(self.live, list) else filter(is_plain, self.live)

    @cached_property
    def nodes(self) -> list[Any]:
        nodes = set(self.keys if self.lists_neighbours else ()).union(*self.edges)
        return sorted(nodes, key=lambda node: (0, node) if is_number(node) else (1, repr(node)))

    @cached_property
    def numbers(self) -> dict[Any, int]:
        return {node: number for number, node in enumerate(self.nodes)}

    def numbered(self, edges: Edges) -> Edges:
        """By their nodes' numbers. One that the sample missed is left out."""
        return {(self.numbers[a], self.numbers[b]): edges[a, b] for a, b in edges if (a, b) in self.edges}

    @cached_property
    def weights(self) -> Edges:
        return self.numbered(self.edges)

    @cached_property
    def joined(self) -> set[frozenset[int]]:
        return set(map(frozenset, self.weights))

    # Its nodes as places

    def place(self, value: Any, role: Role) -> Cell | None:
        is_used_so = role.root in self.node_roles or role.has(PLACE)
        is_node = is_used_so and is_plain(value) and not isinstance(value, bool) and value in self.numbers
        return (0, self.numbers[value]) if is_node else None

    def are_joined(self, links: Cells) -> bool:
        return self.joined.issuperset(map(frozenset, links[..., 1].tolist()))

    def _by_place(self, value: Any, role: Role) -> tuple[Cells, list[Any]] | None:
        """A list may have spare places, as when nodes start at 1."""
        if not isinstance(value, list | np.ndarray) or not getattr(value, "ndim", 1):
            return None
        found = {cell: item for index, item in enumerate(value) if (cell := self.place(index, role[KEY]))}
        return (np.array(list(found)), list(found.values())) if found else None

    def _heat(self, cells: Cells, values: list[Any]) -> Iterator[Overlay]:
        """Any plain value can be a node's label."""
        if ATOMS.issuperset(map(type, values)):
            yield Overlay("heat", cells, numbers=as_floats(values), content=values)
