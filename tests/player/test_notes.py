"""The notes find the textbook's lines by their opening text, so each must be shown to still find its line."""

import pytest

import geokit as gk
from geokit.core.api.generate import GENERATORS
from geokit.core.api.solve import SOLVERS
from geokit.match3.bots import BOTS
from geokit.player import notes


def cascade_with_a_blast():
    game = gk.Match3(seed=1, specials=True)
    while not (cascade := game.swap(*game.hint())).rounds[0].blasts:
        pass
    return cascade


@pytest.fixture(scope="module")
def narrations():
    """Runs of the built-ins that between them reach every line with a note."""
    loopy, board = gk.generate(4, 5, seed=3, loops=0.4), gk.Board.random(4, 4, seed=1)
    runs = [gk.watch(name, gk.Maze(4, 5), seed=1) for name in GENERATORS]
    runs += [gk.watch("caves", gk.Maze(7, 9), seed=3)]  # two caves, so that a tunnel is dug
    runs += [gk.watch(name, loopy) for name in SOLVERS if name != "jump_point"]
    runs += [gk.watch(name, gk.Maze.from_array([[1, 1, 0, 1]] * 2)) for name in ("wall_follower", "tremaux")]
    runs += [gk.watch(name, board, seed=1) for name in (*BOTS, "legal_moves", "find_matches")]
    runs += [gk.watch("cascade", gk.Board.from_text("AAA/BCB"), seed=1), gk.watch(cascade_with_a_blast())]
    runs += [gk.watch("fall", gk.Board.from_text("AB/.C"))]
    return [run._narration for run in runs]


@pytest.fixture(scope="module")
def sources(narrations):
    return {call.source for narration in narrations for call in narration.trace.calls}


def test_every_note_is_said_in_some_run(narrations):
    said = set()
    for narration in narrations:
        for event in narration.events:
            source, line = narration.trace.calls[event.step].source, narration.trace.lines[event.step]
            note = notes.notes_of(source).get(line)
            if note and note not in said and note.kind == event.kind:
                assert narration.sentence_at(event.step).endswith(".")
                said.add(note)
    unsaid = [
        (function, opening)
        for function, by_opening in notes.NOTES.items()
        for opening, note in by_opening.items()
        if note not in said
    ]
    assert unsaid == []


def test_every_quiet_line_exists(sources):
    found = {source.name for source in sources for line in source.statements if notes.is_quiet(source, line)}
    assert found == set(notes.QUIET)


def test_every_variable_with_a_style_exists(narrations):
    """A function's styles hold for all variables in sight: its callers' and its helpers' too."""
    found = {
        (outer.source.name, name)
        for narration in narrations
        for call in set(narration.trace.calls)
        for outer in call.chain()
        for holder in call.chain()
        for name in holder.scope.bindings
    }
    styled = {(function, name) for function, styles in notes.STYLES.items() for name in styles}
    assert styled - found == set()


def test_a_cascade_opens_under_its_public_name():
    run = gk.watch("cascade", gk.Board.from_text("AAA/BCB"), seed=1)
    assert run.steps[0].sentence == "cascade begins."
