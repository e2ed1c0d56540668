"""Objects that refer to objects of their own class: trees, chains, and any other graph of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import count
from statistics import mean, mode
from typing import Any, NamedTuple

from geokit.canvas.scene import Point, Shapes
from geokit.core.arguments import Cell
from geokit.player.graph.graph import MOST_NODES, Edges, Graph
from geokit.player.graph.layout import GraphView
from geokit.player.graph.picture import GraphSteps
from geokit.player.graph.sentences import GraphNarration
from geokit.player.narration import Event
from geokit.player.overlays import Overlay, is_number
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.forms import INSTANCE, Instance
from geokit.player.recorder.peek import ATOMS
from geokit.player.roles import Role
from geokit.player.step_picture import Key
from geokit.player.timeline import bindings_of, changes_under

PER_ROW = 6  # of a chain


class Link(NamedTuple):
    start: int  # a node's number
    field: str
    end: int
    labels: tuple[Any, ...]  # the key or the weight that goes with it in a dict


class Structure(Graph):
    """The objects of one class. Each one's node is its number, in the order that the run met them."""

    lists_neighbours = False

    def __init__(self, trace: Trace, objects: list[Any]) -> None:
        super().__init__(trace, objects, iter)
        self.nodes = list(range(len(objects)))
        self.node_of = {id(each): number for number, each in enumerate(objects)}
        self.names = [
            name for name, held in trace.values_by_name.items() if self.node_of.keys() & map(id, held)
        ]
        followed = objects if len(objects) <= MOST_NODES else []
        self.changes = sorted(
            {0, len(trace.lines) - 1}.union(*(changes_under(trace, each, 3) for each in followed))
        )

    def fields_at(self, step: int) -> dict[int, dict[str, Any]]:
        """Of each object that has been made."""
        return {
            number: self.trace.objects.fields_of(each, step)
            for number, each in enumerate(self.live)
            if self.trace.objects.histories[id(each)].born <= step
        }

    def links_at(self, step: int) -> Iterator[Link]:
        for start, fields in self.fields_at(step).items():
            for field, value in fields.items():
                history = self.trace.history_of(value)
                parts = history.at(step) if history and history.form is not INSTANCE else [value]
                for place, part in enumerate(parts):
                    if id(part) in self.node_of:
                        # A dict's keys and values alternate.
                        partner = parts[place ^ 1] if isinstance(value, dict) else part
                        labels = (partner,) if type(partner) in ATOMS else ()
                        yield Link(start, field, self.node_of[id(part)], labels)

    def state_at(self, step: int) -> object:
        return set(self.links_at(step))

    def edges_at(self, step: int) -> Edges:
        return {(link.start, link.end): link.labels for link in self.links_at(step)}

    def place(self, value: Any, role: Role) -> Cell | None:
        """That a variable points at a node is a fact, and needs no role."""
        node = self.node_of.get(id(value.live)) if isinstance(value, Instance) else None
        return None if node is None else (0, node)


def structures_in(trace: Trace) -> list[Structure]:
    """The class with the most objects comes first. Subclasses count as their base class."""
    families = defaultdict(list)
    for history in trace.objects.histories.values():
        if history.form is INSTANCE:
            kind = type(history.live)
            bases = [base for base in kind.__mro__ if base.__module__ == kind.__module__]
            families[bases[-1]].append(history.live)
    structures = (Structure(trace, objects) for objects in sorted(families.values(), key=len, reverse=True))
    return [structure for structure in structures if structure.edges]


class LinkedNarration(GraphNarration):
    edge_noun, other_edit = "link", "Links move from one field to another."
    graph: Structure

    @cached_property
    def shown_field(self) -> str:
        """The field of numbers or texts that best tells the nodes apart, or "" if there is none."""
        values = defaultdict(set)
        for fields in self.graph.fields_at(self.last).values():
            for name, value in fields.items():
                if _is_label(value):
                    values[name].add(value)
        return max(values, key=lambda name: len(values[name]), default="")

    def names_at(self, step: int) -> dict[int, str]:
        """A node with nothing to show goes by its number."""
        return {
            node: str(value) if _is_label(value := fields.get(self.shown_field)) else f"#{node + 1}"
            for node, fields in self.graph.fields_at(step).items()
        }

    @cached_property
    def answer(self) -> Overlay | None:
        return self.overlay_of_result()

    def ending(self) -> str:
        if id(self.result) not in self.graph.node_of:
            return super().ending()
        return "Done: it returned the node that is ringed in green."

    def observed(self) -> Iterable[Event]:
        moves = [
            Event(step, "move", partial(self._tell_move, step, name, node), ((0, node),))
            for name, step, value in bindings_of(self.trace)
            if (node := self.graph.node_of.get(id(value))) is not None
            if step and self.trace.calls[step].source.name != "__init__"
        ]
        return [*moves, *super().observed()]

    def _tell_move(self, step: int, name: str, node: int) -> str:
        return f"{name} now points at the node {self.names_at(step)[node]}."


class LinkedSteps(GraphSteps):
    """A tree is laid out afresh at each step. A chain holds still, so that its links can be seen to turn."""

    narration: LinkedNarration
    has_all_arrows = True

    def _first_view(self) -> GraphView:
        graph, last, shown = self.narration.graph, self.narration.last, self.narration.shown_field
        was_given = 2 * len(graph.fields_at(0)) > len(graph.nodes)
        first = list(graph.links_at(0 if was_given else last))
        every = [*first, *graph.links_at(last), *graph.links_at(last // 2)]
        self.back = _back_field(first)
        used = {link.field for link in every} - {self.back}
        links = [link for link in first if link.field in used]
        is_tangled = len(links) - len({link.end for link in links}) > 2
        self.is_tree = not is_tangled and (len(used) > 1 or len({link.start for link in links}) < len(links))
        self.sides = [name for name in graph.fields_at(last)[0] if name in used] if len(used) == 2 else []
        self.caption = f"Each node shows its {shown}." if shown else ""
        if self.is_tree and self.sides:
            self.caption += f" Its {self.sides[0]} hangs to the left."
        return super()._first_view() if is_tangled else self._view_of(links, graph.nodes)

    def shapes(self, step: int, shown: list[Key]) -> Iterator[Shapes]:
        if self.is_tree:
            links = [link for link in self.narration.graph.links_at(step) if link.field != self.back]
            self._use(self._view_of(links, self.narration.names_at(step)))
        return super().shapes(step, shown)

    def _view_of(self, links: list[Link], nodes: Iterable[int]) -> GraphView:
        points: dict[int, Point] = {}
        columns = count()

        def hang(node: int, depth: int) -> float:
            """A binary tree's nodes go across in order. Any other node goes above the middle of its children."""
            points[node] = 0, depth
            below = [link for link in links if link.start == node]
            left = [link for link in below if not self.sides or link.field == self.sides[0]]
            xs = [hang(link.end, depth + 1) for link in left if link.end not in points]
            points[node] = mean(xs) if xs and not self.sides else next(columns), depth
            for link in below:
                if link.end not in points:
                    hang(link.end, depth + 1)
            return points[node][0]

        ends = {link.end for link in links}
        for root in sorted(nodes, key=ends.__contains__):
            if root not in points:
                hang(root, 0)
        if not self.is_tree:  # each chain starts a row, and a long one runs back and forth
            row = -1
            for node, (_, depth) in points.items():
                lap, col = divmod(int(depth), PER_ROW)
                if col == 0:
                    row += 1
                points[node] = PER_ROW - 1 - col if lap % 2 else col, row
        return GraphView.spaced(points, len(self.narration.nodes), self.box)


def _is_label(value: Any) -> bool:
    return isinstance(value, str) or is_number(value)


def _back_field(links: list[Link]) -> str | None:
    """The field, such as a parent or a previous node, that only leads back along another field's links."""
    fields = {(link.start, link.end): link.field for link in links}
    # Reversed, so that in a tie the first node's links lead forward.
    returns = [field for start, field, end, _ in reversed(links) if fields.get((end, start), field) != field]
    return mode(returns) if returns else None
