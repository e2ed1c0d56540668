"""Objects that refer to objects of their own class: trees, chains, and any other graph of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from statistics import mean
from typing import Any, NamedTuple

from geokit.canvas.scene import Shapes, Still
from geokit.core.arguments import Cell
from geokit.player.graph.finding import Edges, Graph, arcs_of
from geokit.player.graph.layout import GraphView, lay_out
from geokit.player.graph.picture import GraphSteps
from geokit.player.graph.sentences import MOST_NODES, GraphNarration, Nodes
from geokit.player.narration import Event, Narration
from geokit.player.overlays import Overlay
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.forms import INSTANCE, Instance
from geokit.player.recorder.peek import ATOMS
from geokit.player.roles import Role, Roles
from geokit.player.step_picture import Key

PER_ROW = 6  # of a chain


class Link(NamedTuple):
    start: int  # a node's number
    field: str
    end: int
    labels: tuple[Any, ...]  # the key or the weight that goes with it in a dict


class Structure:
    """The objects of one class, numbered in the order that the run met them."""

    def __init__(self, trace: Trace, objects: list[Any]) -> None:
        self.trace, self.objects = trace, objects
        self.numbers = {id(each): number for number, each in enumerate(objects)}

    def fields_at(self, step: int) -> dict[int, dict[str, Any]]:
        """Of each object that has been made."""
        histories = self.trace.objects.histories
        return {
            number: self.trace.fields_of(each, step)
            for number, each in enumerate(self.objects)
            if histories[id(each)].born <= step
        }

    def links_at(self, step: int) -> list[Link]:
        links = []
        for start, fields in self.fields_at(step).items():
            for field, value in fields.items():
                history = self.trace.objects.histories.get(id(value))
                parts = history.at(step) if history and history.form is not INSTANCE else [value]
                for place, part in enumerate(parts):
                    if id(part) in self.numbers:
                        beside = [parts[place ^ 1]] if isinstance(value, dict) else []
                        labels = tuple(each for each in beside if type(each) in ATOMS)
                        links.append(Link(start, field, self.numbers[id(part)], labels))
        return links

    def edges_at(self, step: int) -> Edges:
        edges: Edges = {number: {} for number in range(len(self.objects))}
        for link in self.links_at(step):
            edges[link.start][link.end] = link.labels
        return edges

    @cached_property
    def changes(self) -> list[int]:
        """The first step, the last, and those at which an object's fields change."""
        histories = self.trace.objects.histories
        holders = [part for each in self.objects for part in (each, histories[id(each)].now[0])]
        steps = {step for each in holders if id(each) in histories for step in histories[id(each)].steps}
        return sorted({0, len(self.trace.lines) - 1, *steps})


class LinkedGraph(Graph):
    structure: Structure


def structures_in(trace: Trace) -> Iterator[Graph]:
    """The class with the most objects comes first. Subclasses count as their base class."""
    families = defaultdict(list)
    for history in trace.objects.histories.values():
        if history.form is INSTANCE:
            kind = type(history.live)
            families[[base for base in kind.__mro__ if base.__module__ == kind.__module__][-1]].append(
                history.live
            )
    for objects in sorted(families.values(), key=len, reverse=True):
        structure = Structure(trace, objects)
        edges = structure.edges_at(0)
        for step in structure.changes if len(objects) <= MOST_NODES else structure.changes[-1:]:
            for node, nears in structure.edges_at(step).items():
                edges[node] |= nears
        if any(edges.values()):
            values = trace.values_by_name.items()
            names = [name for name, held in values if any(id(each) in structure.numbers for each in held)]
            graph = LinkedGraph(None, names, structure.edges_at, edges)
            graph.structure = structure
            yield graph


class LinkedNodes(Nodes):
    """That a variable points at a node is a fact, and needs no role."""

    ids: dict[int, int]

    def place(self, value: Any, role: Role) -> Cell | None:
        number = self.ids.get(id(value.live)) if isinstance(value, Instance) else None
        return None if number is None else (0, number)


class LinkedNarration(GraphNarration):
    edge_noun = "link"

    def __init__(self, plain: Narration, roles: Roles, graph: LinkedGraph) -> None:
        super().__init__(plain, roles, graph)
        self.structure = graph.structure
        self.places = LinkedNodes(self.nodes, graph)
        self.places.ids = self.structure.numbers
        plain_fields = [
            (isinstance(value, bool), name)
            for fields in self.structure.fields_at(self.last).values()
            for name, value in fields.items()
            if type(value) in ATOMS and value is not None
        ]
        self.shown_field = min(plain_fields, key=lambda each: each[0], default=(False, ""))[1]

    def names_at(self, step: int) -> dict[int, str]:
        values = {
            node: fields.get(self.shown_field) for node, fields in self.structure.fields_at(step).items()
        }
        return {
            node: str(value) if type(value) in ATOMS and value is not None else "·"
            for node, value in values.items()
        }

    def overlays_of(self, name: str, value: Any, step: int) -> Iterator[Overlay]:
        names = self.names_at(step)
        for overlay in Narration.overlays_of(self, name, value, step):
            yield replace(overlay, names=[names[number] for number in overlay.cells[:, 1]])

    def guess(self, value: Any, role: Role) -> Overlay | None:
        if isinstance(value, Instance) and not self.places.place(value, role):
            return None  # a list or a tree that holds its first node is shown by its fields
        return next(self.places.overlays(value, role), None)

    @cached_property
    def answer(self) -> Overlay | None:
        return self.guess(
            self.trace.objects.recall(self.result, self.last), self.roles.of_object(self.result)
        )

    def ending(self) -> str:
        if (number := self.structure.numbers.get(id(self.result))) is None:
            return super().ending()
        return f"Done: it returned the node {self.label_of((0, number))}, which is ringed in green."

    def holders(self) -> list[Any]:
        return self.structure.objects

    def observed(self) -> Iterable[Event]:
        moves = [
            Event(step, "move", partial(self._tell_move, step, name, node), ((0, node),))
            for scope in self.trace.scopes
            for name, (steps, values) in scope.bindings.items()
            for step, value in zip(steps, values, strict=True)
            if (node := self.structure.numbers.get(id(value))) is not None
            if 0 < step <= self.last and self.trace.calls[step].source.name != "__init__"
        ]
        return [*moves, *self.comings_and_goings(), *self._edits()]

    def _tell_move(self, step: int, name: str, node: int) -> str:
        return f"{name} now points at the node {self.names_at(step)[node]}."


class LinkedSteps(GraphSteps):
    """A tree is laid out afresh at each step. A chain holds still, so that its links can be seen to turn."""

    narration: LinkedNarration
    has_all_arrows = True

    def _first_view(self) -> GraphView:
        structure, last = self.narration.structure, self.narration.last
        is_given = 2 * len(structure.fields_at(0)) > len(structure.objects)
        links = max((structure.links_at(step) for step in ((0, last) if is_given else (last, 0))), key=bool)
        self.back = _back_field(links)
        every = [
            link for step in structure.changes for link in structure.links_at(step) if link.field != self.back
        ]
        used = {link.field for link in every}
        self.fields = [name for name in structure.fields_at(last)[every[0].start] if name in used]
        links = [link for link in links if link.field != self.back]
        is_tangled = len(links) - len({link.end for link in links}) > 2
        self.is_tree = not is_tangled and (len(used) > 1 or len({link.start for link in links}) < len(links))
        self.caption = (
            f"Each node shows its {self.narration.shown_field}." if self.narration.shown_field else ""
        )
        if self.is_tree and len(self.fields) == 2:
            self.caption += f" Its {self.fields[0]} hangs to the left, and its {self.fields[1]} to the right."
        if is_tangled:
            return GraphView.around(
                lay_out(len(structure.objects), arcs_of(self.narration.graph.edges)), self.box
            )
        return self._view_of(links, range(len(structure.objects)))

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        if self.is_tree:
            links = [link for link in self.narration.structure.links_at(step) if link.field != self.back]
            self._use(self._view_of(links, self.narration.names_at(step)))
        return super().shapes(step, shown)

    def _view_of(self, links: list[Link], nodes: Iterable[int]) -> GraphView:
        below, columns = defaultdict(list), count()
        for link in links:
            below[link.start].append(link)
        points: dict[int, tuple[float, float]] = {}

        def hang(node: int, depth: int) -> float:
            """A binary tree's nodes go across in order. Any other node goes above the middle of its children."""
            points[node], xs, x = (0, 0), [], None
            for link in below[node]:
                if len(self.fields) == 2 and link.field != self.fields[0] and x is None:
                    x = next(columns)
                if link.end not in points:
                    xs.append(hang(link.end, depth + 1))
            if x is None:
                x = mean(xs) if xs and len(self.fields) != 2 else next(columns)
            points[node] = x, depth
            return x

        ends, top = {link.end for link in links}, 0
        for root in sorted(nodes, key=ends.__contains__):
            if root not in points:
                placed = len(points)
                hang(root, 0)
                chain = [] if self.is_tree else list(points)[placed:]
                for place, node in enumerate(chain):  # back and forth, so that each link is short
                    row, col = divmod(place, PER_ROW)
                    points[node] = PER_ROW - 1 - col if row % 2 else col, top + row
                top += (len(chain) + PER_ROW - 1) // PER_ROW
        return GraphView.spaced(points, len(self.narration.nodes), self.box)


def _back_field(links: list[Link]) -> str | None:
    """The field, such as a parent or a previous node, that only leads back along another field's links."""
    fields = {(link.start, link.end): link.field for link in links}
    returns = [link for link in links if fields.get((link.end, link.start), link.field) != link.field]
    counts = Counter(link.field for link in returns)
    of_first = {link.field for link in returns if link.start == returns[0].start}
    return max(counts, key=lambda field: (counts[field], field not in of_first), default=None)
