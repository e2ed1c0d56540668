"""Renaming variables, or writing pairs as lists, never changes a picture."""

import ast
import builtins
import inspect
import random
import runpy
import string

import numpy as np
import pytest

import geokit as gk
from geokit.canvas.scene import Labels
from tests.player.samples import classes_and_arrays, plain_data
from tests.player.truth import frames_of, run_of, scene_at

# Those that hold pairs which need not be hashed.
WITH_PAIRS = ["bucket", "grid_dijkstra", "numbered_dijkstra", "orangesRotting", "kruskal", "prim"]
RENAMED = [*WITH_PAIRS, "a_star", "hill_climb", "paint", "binary_search", "bellman_ford", "canFinish"]


def renamed(tree, seed):
    """Each local name gets other letters, and keeps its length, which sets the room for a table's title."""
    rng, nodes = random.Random(seed), list(ast.walk(tree))
    outside = {*vars(builtins), *vars(plain_data), *vars(classes_and_arrays), "self", "_"}
    outside |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    inside = [node for function in functions for node in ast.walk(function)]
    old = sorted(
        {getattr(node, "id", None) or getattr(node, "arg", None) or "_" for node in inside} - outside
    )
    new = {}
    for name in old:
        while name not in new:
            other = "".join(rng.choices(string.ascii_uppercase + "αβγδεζηθικλμνξπρστυφχψω", k=len(name)))
            if other not in new.values() and other not in outside:
                new[name] = other
    for node in dict.fromkeys(inside):
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new.get(node.arg, node.arg)
    return tree


class AsLists(ast.NodeTransformer):
    """Turns the tuples that are put into lists, queues and heaps."""

    def turned(self, node):
        return ast.List(node.elts, ast.Load()) if isinstance(node, ast.Tuple) else node

    def visit_Call(self, node):
        if getattr(node.func, "attr", "") in ("append", "heappush"):
            node.args = list(map(self.turned, node.args))
        return self.generic_visit(node)

    def visit_List(self, node):
        node.elts = list(map(self.turned, node.elts))
        return self.generic_visit(node)

    def visit_ListComp(self, node):
        node.elt = self.turned(node.elt)
        return self.generic_visit(node)

    visit_GeneratorExp = visit_ListComp


def calls_after(change, folder):
    calls = {}
    for module in plain_data, classes_and_arrays:
        file = folder / f"{module.__name__}.py"
        file.write_text(ast.unparse(change(ast.parse(inspect.getsource(module)))), "utf-8")
        calls |= {
            call[1].__name__: call[1:] for call in runpy.run_path(str(file), run_name="__main__")["CALLS"]
        }
    return calls


def syntax_of(run):
    return ast.dump(run._narration.trace.calls[0].source.nodes[0])


def picture_of(run):
    """The styles, the events, and all but the text of some scenes."""
    frames = frames_of(run)
    scenes = [scene_at(frames, step) for step in frames.stops[:: len(frames.stops) // 4 + 1]]
    shapes = [each for scene in scenes for each in scene.flattened() if not isinstance(each, Labels)]
    assert run.error is None and len(shapes) > 10
    return (
        sorted(run.drawn.values()),
        [(event.step, event.kind, event.cells) for event in frames.narration.events],
        [(type(each), str(each.paint), np.round(each.points, 3).tolist()) for each in shapes],
    )


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    changes = {
        "renamed": lambda tree: renamed(tree, seed=1),
        "lists": AsLists().visit,
    }
    return {name: calls_after(change, tmp_path_factory.mktemp(name)) for name, change in changes.items()}


@pytest.mark.parametrize("name", RENAMED)
def test_the_picture_is_the_same_however_the_code_is_spelt(name, versions):
    wanted = picture_of(run_of(name))
    for other in ["renamed", "lists"] if name in WITH_PAIRS else ["renamed"]:
        run = gk.watch(*versions[other][name])
        assert syntax_of(run) != syntax_of(run_of(name))
        assert picture_of(run) == wanted, other
