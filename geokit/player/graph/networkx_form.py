"""How the recorder keeps the past of a networkx graph."""

from typing import Any

from geokit.player.recorder.forms import Opaque
from geokit.player.recorder.history import Form

MOST_FOLLOWED = 300


def _parts(graph: Any) -> list[Any]:
    size = len(vars(graph).get("_adj", ()))  # it lacks that until it is made
    if size > MOST_FOLLOWED:
        return [None]
    if not size:
        return [[], []]
    nodes = [(node, dict(data)) for node, data in graph.nodes(data=True)]
    return [nodes, [(a, b, dict(data)) for a, b, data in graph.edges(data=True)]]


def _rebuild(live: Any, parts: list[Any]) -> Any:
    if parts[0] is None:
        return Opaque(type(live).__name__)
    graph = live.__class__()
    graph.update(nodes=parts[0], edges=parts[1])
    return graph


LOOKS = {"neighbors", "successors"}
NETWORKX = Form(
    _parts, _rebuild, by_value=True, reads={*LOOKS, "__getitem__", "__iter__", "__len__"}, noted=LOOKS
)
FORMS = {"networkx.classes.graph.Graph": NETWORKX}
