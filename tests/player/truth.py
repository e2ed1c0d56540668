"""What pasted functions really hold at each step, by deep copies, and what a scene really shows."""

import copy
import io
import json
import re
import sys
from collections import deque
from functools import cache
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

import geokit as gk
from geokit.canvas.scene import Labels, Scene
from geokit.canvas.theme import LIGHT
from geokit.player.frames import SIZE, RunFrames
from tests.player.recorder.oracle import Tracer
from tests.player.samples import classes_and_arrays, plain_data

DATA = (
    int,
    float,
    str,
    list,
    tuple,
    set,
    dict,
    deque,
    np.ndarray,
    np.generic,
    classes_and_arrays.Point,
)
CALLS = {call[1].__name__: call for call in plain_data.CALLS + classes_and_arrays.CALLS}


def calls_on(world, quick):
    marks = {name: [] if name in quick else [pytest.mark.slow] for name in CALLS}
    return [pytest.param(name, marks=marks[name]) for name, call in CALLS.items() if call[0] == world]


def copied(value):
    if isinstance(value, nx.Graph):
        return value.copy()
    if value is None or isinstance(value, DATA):
        return copy.deepcopy(value)
    return SimpleNamespace(**{name: copied(part) for name, part in getattr(value, "__dict__", {}).items()})


class Copier(Tracer):
    def end_step(self, statement_over=True):
        if self.calls[-1].in_step:
            self.calls[-1].in_step, seen, names = False, set(), {}
            for call in reversed(self.calls):
                if call.frame.f_code not in seen:
                    seen.add(call.frame.f_code)
                    names = dict(call.frame.f_locals) | names
            self.steps.append({name: copied(value) for name, value in names.items() if not callable(value)})


@cache
def truth_of(name):
    """The variables after each step."""
    function, *arguments = copy.deepcopy(CALLS[name][1:])
    copier, previous = Copier(function, io.StringIO()), sys.gettrace()
    sys.settrace(copier.on_call)
    try:
        function(*arguments)
    finally:
        sys.settrace(previous)
    return copier.steps


def frames_of(run):
    return RunFrames(run._narration, LIGHT)


def watched(name, **options):
    return gk.watch(*copy.deepcopy(CALLS[name][1:]), **options)


@cache
def run_of(name):
    """One recording for all the tests that only look at it."""
    return watched(name)


def scene_at(frames, step):
    """A step's picture, without the cost of the listing beside it."""
    shown = [key for key in frames.picture.legend(step) if key.is_shown]
    return Scene(*SIZE, frames.picture.background, list(frames.picture.shapes(step, shown)))


def labels_of(scene):
    """Each text, with its place and its paint."""
    batches = [each for each in scene.flattened() if isinstance(each, Labels)]
    return [
        (text, at, each.paint) for each in batches for at, text in zip(each.points, each.texts, strict=True)
    ]


def reads_as(text, value):
    """Is this a fair way to write the value, given the digits that it has?"""
    if isinstance(value, bool | np.bool_):
        return text in (str(value), str(value)[0])
    if value is None or isinstance(value, str):
        return text in (value, repr(value), "–" * (value is None))
    text = text.replace("∞", "inf").replace("−", "-").rstrip("…")
    return float(text) == value or abs(float(text) - value) <= 0.501 * 10 ** -len(text.partition(".")[2])


def check_claims(sentence, names):
    """Work out each `name[key] = value` in a sentence. Returns how many there were."""
    place, value = r"[\w.]+(?:\[[^]]+\])+", r"'[^']*'|-?\d+(?:\.\d+)?(?:e-?\d+)?|-?inf|True|False|None"
    claims = re.findall(rf"({place}) (?:=|is now) ({value})", re.sub("“.*”|^Line .*", "", sentence))
    for code, text in claims:
        assert reads_as(text, eval(code, {}, names)), sentence
    lists = re.findall(r"([\w.]+) is now (\[[-\d, ]*\])", sentence)
    for code, text in lists:
        assert list(eval(code, {}, names)) == eval(text), sentence
    return len(claims) + len(lists)


def check_escaped(page):
    """The page was made of "<u>&" and "</script>". Its parts are markup; its sentences are set as text."""
    parts = "".join(json.JSONDecoder().raw_decode(page[page.index('{"parts"') :])[0]["parts"])
    assert "&lt;u&gt;&amp;</text>" in parts
    assert "<u>" not in parts and "<img" not in parts
    assert page.count("</script>") == page.count("<script")
