"""What to say at the lines of geokit's own algorithms, which are themselves free of any word to the player."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from geokit.core.arguments import Cell, counted
from geokit.match3.rounds import POINTS_PER_CELL, tiles_of
from geokit.player.recorder.source import Source


class Note(NamedTuple):
    """Each function is given the step's variables, as attributes."""

    kind: str
    say: Callable[[Any], str]
    cells: Callable[[Any], Iterable[Cell]] = lambda v: ()
    when: Callable[[Any], object] = lambda v: True


def _cell(v: Any) -> list[Cell]:
    return [v.cell]


def _swap(v: Any) -> str:
    return f"Swapping {v.move[0]} and {v.move[1]}"


def _refill(v: Any) -> str:
    new = len(tiles_of(v.filled)) - len(tiles_of(v.fallen))
    return f"Refill the gaps with {counted(new, 'new tile')}." if new else "No new tile comes in."


# By function, then by how a line begins.
NOTES: dict[str, dict[str, Note]] = {
    "settle": {
        "matches =": Note(
            "find", lambda v: "Look for matches." if v.matches else "Look for matches. There are none."
        ),
        "while matches": Note(
            "mark",
            lambda v: f"Mark the {counted(len(v.matches), 'cell')} to clear.",
            when=lambda v: v.matches,
        ),
        "fallen =": Note("fall", lambda v: "No tile moves.", when=lambda v: v.fallen == v.gapped),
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
            lambda v: f"Look along row {v.row}.",
            lambda v: [(v.row, col) for col in range(len(v.line))],
            lambda v: v.goes_in,
        ),
        "for col, line": Note(
            "scan",
            lambda v: f"Look down column {v.col}.",
            lambda v: [(row, v.col) for row in range(len(v.line))],
            lambda v: v.goes_in,
        ),
        "marked |= hit": Note(
            "blast",
            lambda v: f"The {v.power} at {v.cell} goes off, and hits {counted(len(v.hit), 'cell')}.",
            lambda v: sorted(v.hit),
        ),
    },
    "legal_moves": {
        "moves.append": Note(
            "mark", lambda v: f"Swapping {v.a} and {v.b} makes a run, so it is legal.", lambda v: [v.a, v.b]
        ),
    },
    "fall": {
        "for row, kind": Note(
            "fall",
            lambda v: f"Write column {v.col} again: its gaps, then its tiles in order.",
            lambda v: [(row, v.col) for row in range(len(v.column))],
            lambda v: not v.goes_in,
        ),
        "if EMPTY in column": Note(
            "scan",
            lambda v: f"Column {v.col} has {counted(v.column.count(0), 'gap')}.",
            lambda v: [(row, v.col) for row in range(len(v.column))],
        ),
    },
    "random": {
        "moves =": Note("weigh", lambda v: f"Pick at random from {counted(len(v.moves), 'legal move')}.")
    },
    "greedy": {"values[move] =": Note("weigh", lambda v: f"{_swap(v)} scores {v.values[v.move]} at once.")},
    "lookahead": {
        "values[move] =": Note(
            "weigh", lambda v: f"{_swap(v)} is worth {v.values[v.move]}, with half of the best move after it."
        )
    },
    "monte_carlo": {
        "values[move] =": Note(
            "weigh",
            lambda v: (
                f"{_swap(v)} averages {v.values[v.move]} over {counted(len(v.scores), 'made-up refill')}."
            ),
        )
    },
    "kruskal": {
        "if root_a != root_b": Note(
            "keep",
            lambda v: f"{v.a} and {v.b} are in one set already, so their wall stays.",
            lambda v: [v.a, v.b],
            lambda v: v.root_a == v.root_b,
        ),
        "maze.carve": Note(
            "carve",
            lambda v: f"{v.a} and {v.b} were in different sets: join them, and remove their wall.",
            lambda v: [v.a, v.b],
        ),
    },
    "wilson": {
        "on_walk.remove": Note("erase", lambda v: f"The walk met itself at {v.cell}: erase the loop."),
        "walk.append": Note("walk", lambda v: f"Walk on to {v.cell}.", _cell),
    },
    "aldous_broder": {
        "if near not in visited": Note(
            "walk",
            lambda v: f"Wander to {v.near}, which is in the maze already.",
            lambda v: [v.near],
            lambda v: not v.goes_in,
        ),
    },
    "hunt_and_kill": {
        "maze.carve": Note("hunt", lambda v: f"The hunt finds {v.cell}, next to the maze: join it.", _cell)
    },
    "growing_tree": {
        "active.pop": Note(
            "retire", lambda v: f"{v.cell} has no unvisited neighbour, so it leaves the list.", _cell
        )
    },
    "eller": {
        "members =": Note(
            "row", lambda v: f"Row {v.row} begins with {counted(len(set(v.set_of.values())), 'set')}."
        )
    },
    "division": {
        "open_up(": Note("open", lambda v: "Start with no inner walls."),
        "if len(rows) == 1": Note(
            "chamber",
            lambda v: f"Split this chamber of {len(v.rows)}×{len(v.cols)} cells.",
            lambda v: product(v.rows, v.cols),
            lambda v: not v.goes_in,
        ),
    },
    "caves": {
        "floor = {": Note(
            "scatter", lambda v: f"Scatter {counted(len(v.floor), 'tile')} of floor at random."
        ),
        "floor = smoothed": Note(
            "smooth", lambda v: "Smooth: a tile is floor if five or more of the nine in its block were."
        ),
        "for cell in sorted": Note(
            "carve",
            lambda v: f"Dig out the {counted(len(v.floor), 'tile')} of floor.",
            when=lambda v: not v.goes_in,
        ),
    },
    "join_caves": {
        "joined.update": Note("flood", lambda v: f"Flood the cave at {v.cell}, to find all of it.", _cell),
        "maze.dig(back)": Note(
            "carve", lambda v: f"Tunnel through {v.back}, towards the first cave.", lambda v: [v.back]
        ),
    },
    "expand_layer": {
        "return near": Note("meet", lambda v: f"The two searches meet at {v.near}.", lambda v: [v.near])
    },
    "wall_follower": {
        "return []": Note(
            "stuck", lambda v: f"Back at {v.cell}, facing the same way: this wall never leads to the goal."
        ),
        "cell, heading = ahead": Note("walk", lambda v: f"Follow the wall to {v.cell}.", _cell),
    },
    "tremaux": {
        "path.pop": Note(
            "back", lambda v: f"Every passage from {v.cell} is chalked: go back the way you came."
        ),
        "if ahead not in": Note(
            "turn",
            lambda v: f"There is chalk at {v.ahead} already: turn round, marking this passage twice.",
            lambda v: [v.ahead],
            lambda v: not v.goes_in,
        ),
        "path.append": Note(
            "walk", lambda v: f"Chalk the passage and walk to {v.ahead}.", lambda v: [v.ahead]
        ),
    },
    "dead_end_filling": {"filled.add": Note("fill", lambda v: f"{v.cell} is a dead end: fill it in.", _cell)},
}
# Lines whose events would say nothing, or that one note sums up.
QUIET = {"open_up": "", "caves": "maze.dig", "join_caves": "maze.dig(cell)", "fall": "rows[row]"}
HIDDEN = ("rules", "rounds", "most", "members", "on_walk", "self", "votes", "around", "cells", "chambers")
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
    notes = NOTES.get(source.name, {})
    texts = {
        line: source.text_of(line) for line in range(source.first_line, source.first_line + len(source.lines))
    }
    return {
        line: note for line, text in texts.items() for start, note in notes.items() if text.startswith(start)
    }


def is_quiet(source: Source, line: int) -> bool:
    return source.is_ours and source.name in QUIET and source.text_of(line).startswith(QUIET[source.name])
