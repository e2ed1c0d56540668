"""Which variables hold nodes. Where nodes are numbers, only their use shows which numbers are nodes."""

import ast
from collections import Counter
from typing import Any

from geokit.player.collection_diffs import Turn
from geokit.player.graph.finding import Graph
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.history import History
from geokit.player.recorder.peek import GONE, is_plain
from geokit.player.usage import is_number, laps, names_in, parts_at, syntax_of

MOST_VOTES = 60
Places = tuple[int | None, ...]  # where an entry has its node, or the two ends of its edge. None is the entry


def part_of(entry: Any, at: int | None) -> Any:
    if at is None:
        return entry
    part = entry[at] if isinstance(entry, tuple | list) and entry and len(entry) > at else GONE
    return part[-1] if type(part) is list and part else part


class Nodes:
    def __init__(self, trace: Trace, graph: Graph, turnovers: list[tuple[History, list[Turn]]]) -> None:
        self.trace, self.graph, self.all = trace, graph, graph.nodes
        self.are_numbers = any(map(is_number, self.all))
        self.names, self.indexed = self._follow(self._first_names())
        self.places = {id(each.live): found for each, turns in turnovers if (found := self._vote(turns))}
        for values in trace.values_by_name.values():  # what goes by one name is of one kind
            if found := next(filter(None, map(self.places.get, map(id, values))), ()):
                self.places |= {id(each): found for each in values if id(each) not in self.places}

    def __contains__(self, value: Any) -> bool:
        return is_plain(value) and not isinstance(value, bool) and value in self.all

    def joins(self, a: Any, b: Any) -> bool:
        edges = self.graph.edges
        return a in self and b in self and (b in edges.get(a, ()) or a in edges.get(b, ()))

    def _first_names(self) -> set[str]:
        """Those that run through the nodes or a node's neighbours, or whose neighbours are asked for."""
        trace, graph, looked = self.trace, self.graph, dict(self.graph.looks)
        own = {
            name for name, values in trace.values_by_name.items() if any(e is graph.live for e in values[:50])
        }
        names, wrong = set(graph.ends), set[str]()
        for step, target, _, _ in laps(trace):
            for name in names_in([target]) if step in looked else ():
                value = trace.held_at(step).get(name)
                (names if value in self and value in graph.edges.get(looked[step], ()) else wrong).add(name)
        for node in syntax_of(trace) if not graph.ends else ():
            match node:
                case ast.For(ast.Name(name), over) | ast.comprehension(ast.Name(name), over) if (
                    _lists(over) in own
                ):
                    names.add(name) if not isinstance(graph.live, list) else None
                case ast.Call(ast.Attribute(owner, "neighbors" | "successors"), [ast.Name(name)]):
                    names.add(name) if ast.unparse(owner) in own else None
                case ast.For(ast.Tuple([ast.Name(name), _]), ast.Call(ast.Attribute(owner, "items"))):
                    names.add(name) if ast.unparse(owner) in own else None
        return names - wrong

    def _follow(self, names: set[str]) -> tuple[set[str], set[int]]:
        """Names that stand for nodes, and the containers that they index. Each gives more of the other."""
        trace, indexed = self.trace, {id(self.graph.live)}
        keys = ((each.syntax[0], id(each.owner)) for each in trace.accesses)
        uses = {(key.id, owner) for key, owner in keys if isinstance(key, ast.Name)}
        parameters = {call.source.name: call.source.arguments for call in trace.calls}
        passed = {
            (argument.id, name)
            for node in syntax_of(trace)
            if isinstance(node, ast.Call)
            for takes in [parameters.get(ast.unparse(node.func).rpartition(".")[2], ())]
            for argument, name in zip(node.args, takes[takes[:1] == ("self",) :], strict=False)
            if isinstance(argument, ast.Name)
        }
        for _ in range(3):
            names |= {name for name, owner in uses if owner in indexed}
            names |= {name for argument, name in passed if argument in names}
            names = {n for n in names if all(e in self or e is None for e in trace.values_by_name.get(n, ()))}
            indexed |= {owner for name, owner in uses if name in names}
        return names, indexed

    def _vote(self, turns: list[Turn]) -> Places:
        """An entry's node is the part that a variable of the same statement holds. A path counts by its end."""
        turns = [turn for turn in turns if not (turn.removed and turn.added)]  # not `parent[a] = b`
        for ends in [(t.step, t.removed) for t in turns], [(t.step, t.added) for t in turns]:
            ends = [(step, items) for step, items in ends if items][:MOST_VOTES]
            entries = [self.trace.objects.recall(items[0], step) for step, items in ends]
            votes = Counter[int | None]()
            for (step, _), entry in zip(ends, entries, strict=True):
                held = self.trace.held_at(step)
                at_hand = [held.get(name) for name in names_in(parts_at(self.trace, step)) & self.names]
                is_path = type(entry) is list and all(each in self for each in entry)
                for at in [None] if entry in self else [-1] if is_path else range(4):
                    part = part_of(entry, at)
                    votes[at] += part in self and (not self.are_numbers or part in at_hand)
            best = [(at, count) for at, count in votes.most_common(2) if count > len(ends) / 2]
            places = tuple(at for at, _ in best)
            if (
                len(best) == 2
                and sum(self.joins(*(part_of(e, at) for at in places)) for e in entries) > len(ends) / 2
            ):
                return tuple(sorted(places, key=str))
            if len(best) == 1 or (best and best[0][1] > best[1][1]):
                return places[:1]
        return ()


def _lists(over: ast.expr) -> str:
    """What an expression such as `sorted(graph)`, `G.nodes()` or `G.adj[u]` lists the nodes of."""
    match over:
        case ast.Call(ast.Name("sorted" | "list" | "set" | "reversed"), [inner, *_]):
            return _lists(inner)
        case ast.Call(ast.Attribute(inner, "nodes" | "keys" | "neighbors" | "successors")):
            return _lists(inner)
        case ast.Attribute(inner, "nodes" | "adj") | ast.Subscript(ast.Attribute(inner, "adj")):
            return _lists(inner)
    return ast.unparse(over)
