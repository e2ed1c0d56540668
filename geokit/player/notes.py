"""What to say at the lines of geokit's own algorithms, which are themselves free of any word to the player."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import product
from string import Formatter
from typing import Any, NamedTuple

from geokit.core.arguments import Cell, counted
from geokit.match3.rounds import POINTS_PER_CELL, tiles_of
from geokit.player.recorder.facts import Trace
from geokit.player.recorder.source import Source


class Values:
    """A step's variables as attributes, each copied only when it is asked for."""

    def __init__(self, trace: Trace, step: int) -> None:
        self._held, self._recall = trace.held_at(step), partial(trace.objects.recall, step=step)
        block_start = trace.calls[step].source.block_starts.get(trace.lines[step])
        # Is the block under this `if` or `for` run next?
        self.goes_in = block_start in trace.lines[step + 1 : step + 2]

    def __getattr__(self, name: str) -> Any:
        return self._recall(self._held[name])


class Note(NamedTuple):
    """Each function is given the step's variables, as attributes."""

    kind: str
    # In a text, "{v.hit}" is a variable's value, and "{v.hit:cell}" counts its items, as in "3 cells".
    text: str | Callable[[Any], str]
    # In a text, the names of the variables that hold the cells to mark.
    marks: str | Callable[[Any], Iterable[Cell]] = ""
    when: Callable[[Any], object] = lambda v: True

    def say(self, v: Any) -> str:
        return self.text(v) if callable(self.text) else Counting().format(self.text, v=v)

    def cells(self, v: Any) -> Iterable[Cell]:
        return self.marks(v) if callable(self.marks) else [getattr(v, name) for name in self.marks.split()]


class Counting(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return counted(len(value), format_spec) if format_spec else str(value)


def _block_runs(v: Any) -> Any:
    return v.goes_in


def _block_is_passed(v: Any) -> bool:
    return not v.goes_in


def _column(v: Any) -> list[Cell]:
    return [(row, v.col) for row in range(len(v.column))]


def _weighing(ending: str) -> dict[str, Note]:
    """A bot's note. Its `{value}` is that of the move."""
    text = "Swapping {v.move[0]} and {v.move[1]} " + ending
    return {"values[move] =": Note("weigh", lambda v: Counting().format(text, v=v, value=v.values[v.move]))}


def _refill(v: Any) -> str:
    new = len(tiles_of(v.filled)) - len(tiles_of(v.fallen))
    return f"Refill the gaps with {counted(new, 'new tile')}." if new else "No new tile comes in."


# By function, then by how a line begins. tests/player/test_notes.py fails if one no longer finds its line.
NOTES: dict[str, dict[str, Note]] = {
    "settle": {
        "matches =": Note(
            "find", lambda v: "Look for matches." if v.matches else "Look for matches. There are none."
        ),
        "while matches": Note("mark", "Mark the {v.matches:cell} to clear.", when=_block_runs),
        "fallen =": Note("fall", "No tile moves.", when=lambda v: v.fallen == v.gapped),
        "filled =": Note("refill", _refill),
        "rounds.append": Note(
            "score",
            lambda v: (
                f"Score {POINTS_PER_CELL * len(v.matches)} points for {counted(len(v.matches), 'cell')}."
            ),
        ),
    },
    "find_matches": {
        "for row, line": Note(
            "scan",
            "Look along row {v.row}.",
            lambda v: [(v.row, col) for col in range(len(v.line))],
            _block_runs,
        ),
        "for col, line": Note(
            "scan",
            "Look down column {v.col}.",
            lambda v: [(row, v.col) for row in range(len(v.line))],
            _block_runs,
        ),
        "marked |= hit": Note(
            "blast", "The {v.power} at {v.cell} goes off, and hits {v.hit:cell}.", lambda v: sorted(v.hit)
        ),
    },
    "legal_moves": {
        "moves.append": Note("mark", "Swapping {v.a} and {v.b} makes a run, so it is legal.", "a b")
    },
    "fall": {
        "for row, kind": Note(
            "fall",
            "Write column {v.col} again: its gaps, then its tiles in order.",
            _column,
            _block_is_passed,
        ),
        "if EMPTY in column": Note(
            "scan", lambda v: f"Column {v.col} has {counted(v.column.count(0), 'gap')}.", _column
        ),
    },
    "random": {"moves =": Note("weigh", "Pick at random from {v.moves:legal move}.")},
    "greedy": _weighing("scores {value} at once."),
    "lookahead": _weighing("is worth {value}, with half of the best move after it."),
    "monte_carlo": _weighing("averages {value} over {v.scores:made-up refill}."),
    "kruskal": {
        "if root_a != root_b": Note(
            "keep", "{v.a} and {v.b} are in one set already, so their wall stays.", "a b", _block_is_passed
        ),
        "maze.carve": Note(
            "carve", "{v.a} and {v.b} were in different sets: join them, and remove their wall.", "a b"
        ),
    },
    "wilson": {
        "on_walk.remove": Note("erase", "The walk met itself at {v.cell}: erase the loop."),
        "walk.append": Note("walk", "Walk on to {v.cell}.", "cell"),
    },
    "aldous_broder": {
        "if near not in visited": Note(
            "walk", "Wander to {v.near}, which is in the maze already.", "near", _block_is_passed
        )
    },
    "hunt_and_kill": {
        "maze.carve": Note("hunt", "The hunt finds {v.cell}, next to the maze: join it.", "cell")
    },
    "growing_tree": {
        "active.pop": Note("retire", "{v.cell} has no unvisited neighbour, so it leaves the list.", "cell")
    },
    "eller": {
        "members =": Note(
            "row", lambda v: f"Row {v.row} begins with {counted(len(set(v.set_of.values())), 'set')}."
        )
    },
    "division": {
        "open_up(": Note("open", "Start with no inner walls."),
        "if len(rows) == 1": Note(
            "chamber",
            lambda v: f"Split this chamber of {len(v.rows)}×{len(v.cols)} cells.",
            lambda v: product(v.rows, v.cols),
            _block_is_passed,
        ),
    },
    "caves": {
        "floor = {": Note("scatter", "Scatter {v.floor:tile} of floor at random."),
        "floor = smoothed": Note(
            "smooth", "Smooth: a tile is floor if five or more of the nine in its block were."
        ),
        "for cell in sorted": Note("carve", "Dig out the {v.floor:tile} of floor.", when=_block_is_passed),
    },
    "join_caves": {
        "joined.update": Note("flood", "Flood the cave at {v.cell}, to find all of it.", "cell"),
        "maze.dig(back)": Note("carve", "Tunnel through {v.back}, towards the first cave.", "back"),
    },
    "expand_layer": {"return near": Note("meet", "The two searches meet at {v.near}.", "near")},
    "wall_follower": {
        "return []": Note(
            "stuck", "Back at {v.cell}, facing the same way: this wall never leads to the goal."
        ),
        "cell, heading = ahead": Note("walk", "Follow the wall to {v.cell}.", "cell"),
    },
    "tremaux": {
        "path.pop": Note("back", "Every passage from {v.cell} is chalked: go back the way you came."),
        "if ahead not in": Note(
            "turn",
            "There is chalk at {v.ahead} already: turn round, marking this passage twice.",
            "ahead",
            _block_is_passed,
        ),
        "path.append": Note("walk", "Chalk the passage and walk to {v.ahead}.", "ahead"),
    },
    "dead_end_filling": {"filled.add": Note("fill", "{v.cell} is a dead end: fill it in.", "cell")},
}
# These tell of walking or filling, and not of a frontier.
WALKERS = ("wall_follower", "tremaux", "dead_end_filling")
# Lines whose events would say nothing, or that one note sums up.
QUIET = {"open_up": "", "caves": "maze.dig", "join_caves": "maze.dig(cell)", "fall": "rows[row]"}
HIDDEN = (
    "rules",
    "rounds",
    "most",
    "members",
    "on_walk",
    "self",
    "votes",
    "around",
    "cells",
    "chambers",
    "runs_through",
)
# Where the guess would draw too much, or in an order that means nothing. By function, then by variable.
STYLES = {
    "backtracker": {"options": "set"},
    "tunneler": {"options": "set"},
    "prim": {"frontier": "set", "seen": "text", "joined": "text", "near": "text"},
    "kruskal": {"walls": "text", "root_a": "text", "root_b": "text"},
    "wilson": {"walk": "path"},
    "hunt_and_kill": {"options": "set", "beside": "text"},
    "growing_tree": {"active": "set", **dict.fromkeys(["options", "visited", "chosen"], "text")},
    "eller": {"set_of": "groups", **dict.fromkeys(["below", "group", "certain", "cell", "known"], "text")},
    "send_down": {"below": "groups"},
    "sidewinder": {"run": "set", "door": "text"},
    "binary_tree": {"options": "set"},
    "division": dict.fromkeys(["a", "b", "wall", "door"], "text"),
    "join_caves": dict.fromkeys(["floor", "came_from", "first"], "text"),
    "wall_follower": {"exits": "set", "been": "text"},
    "tremaux": {"unmarked": "set"},
    "dead_end_filling": {"exits": "text", "dead_ends": "set"},
}


@lru_cache(maxsize=256)
def notes_of(source: Source) -> dict[int, Note]:
    """By line."""
    return {
        line: note
        for opening, note in NOTES.get(source.name, {}).items()
        for line in source.statements
        if source.text_of(line).startswith(opening)
    }


def is_quiet(source: Source, line: int) -> bool:
    return source.is_ours and source.name in QUIET and source.text_of(line).startswith(QUIET[source.name])
