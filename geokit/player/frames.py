"""All that is on show at one step, of a run or of a race. The player, the page and the film are made of these."""

from collections.abc import Collection, Iterable, Sequence
from math import inf
from textwrap import shorten
from typing import Any, NamedTuple

from geokit.canvas.html import table_html
from geokit.canvas.pictures import BORDER, inset
from geokit.canvas.scene import Scene, Shapes, Still, flatten, label
from geokit.canvas.theme import Theme
from geokit.core.words import listed
from geokit.player import listing
from geokit.player.maze.sentences import MazeNarration
from geokit.player.narration import Narration
from geokit.player.step_picture import Key
from geokit.player.worlds import picture_of

SIZE = 420, 396
RACE_WIDTH, TITLE = 820, 28


class Frame(NamedTuple):
    scene: Scene
    heading: str  # HTML
    side: tuple[str, ...]  # HTML
    sentence: str
    keys: list[Key]  # the legend of what is drawn


class RunFrames:
    def __init__(self, narration: Narration, theme: Theme, isometric: bool = False) -> None:
        self.narration, self.theme = narration, theme
        self.name, self.pace, self.opens_at = narration.name, narration.pace, narration.opens_at
        self.steps: Sequence[int] = range(narration.last + 1)
        self.stops = narration.stops if narration.events else self.steps
        self.picture = picture_of(narration, inset(SIZE), theme, isometric)

    def at(self, step: int, hidden: Collection[str] | None = None, extra: Iterable[Shapes] = ()) -> Frame:
        """With `hidden`, the legend has switches."""
        narration, variables = self.narration, self.narration.variables_at(step)
        keys = self.picture.legend(step, hidden or ())
        shown = [key for key in keys if key.is_shown]
        scene = Scene(*SIZE, self.picture.background, [*self.picture.shapes(step, shown), *extra])
        is_live = hidden is not None
        can_draw = bool(narration.drawn_on or narration.drawable)
        state = listing.legend_html(keys, self.picture.caption, is_live)
        state += listing.undrawn_html(variables, narration.left_out(variables), is_live and can_draw)
        state += listing.printed_html(narration.printed_at(step))
        heading = listing.heading_html(narration.name, narration.counts_at(step))
        side = listing.source_html(narration, step), state
        return Frame(scene, heading, side, narration.sentence_at(step), shown)


class RaceFrames:
    """Each step is one event of every run."""

    name, pace, opens_at = "Race", 12.0, 0

    def __init__(self, runs: Sequence[MazeNarration], theme: Theme) -> None:
        self.runs, self.theme, self.lane = runs, theme, RACE_WIDTH / len(runs)
        self.steps = self.stops = range(max(len(run.stops) for run in runs))
        (rows, cols), width = runs[0].shape, self.lane - 2 * BORDER
        height = round(min(max(width * (rows / cols if runs[0].maze_at(0).grid != "rings" else 1), 60), 300))
        self.size = RACE_WIDTH, height + TITLE + BORDER
        self.pictures = [
            picture_of(run, (lane * self.lane + BORDER, TITLE, width, height), theme)
            for lane, run in enumerate(runs)
        ]

    def at(self, position: int) -> Frame:
        shapes: list[Shapes | Still] = []
        legend: dict[tuple[str, str], Key] = {}
        rows = []
        for lane, (run, picture) in enumerate(zip(self.runs, self.pictures, strict=True)):
            step = run.stops[min(position, len(run.stops) - 1)]
            shown = [key for key in picture.legend(step) if key.is_shown]
            legend |= {(key.name, key.paint): key._replace(words="", chips=()) for key in shown}
            shapes += flatten(picture.shapes(step, shown))
            size = min(15, 1.5 * self.lane / len(run.name))  # a long name is made smaller, to fit its lane
            shapes.append(label((lane + 0.5) * self.lane, TITLE / 2, run.name, size, self.theme.ink))
            state = shorten(run.sentence_at(step), 240, placeholder=" …") if step == run.last else "Running"
            rows.append(standing(run, step) | {"state": state})
        columns = [name for name in HEADINGS if any(name in row for row in rows)]
        cells = [[_text(row.get(name, "")) for name in columns] for row in rows]
        table = table_html([HEADINGS[name] for name in columns], cells)
        scene = Scene(*self.size, self.theme.paper, shapes)
        return Frame(scene, "<b>Race</b>", (table,), self._sentence(position), list(legend.values()))

    def _sentence(self, position: int) -> str:
        places: dict[int, list[str]] = {}  # the names that finished, by how many events that took
        others = []
        for run in sorted(self.runs, key=lambda run: len(run.stops)):
            if position < len(run.stops) - 1:
                break
            if reason := _why_unranked(run):
                others.append(f"{run.name} {reason}.")
            else:
                places.setdefault(len(run.stops), []).append(run.name)
        order = [f"{listed(names, most=4)} together" if names[1:] else names[0] for names in places.values()]
        sentences = [f"Finished: {', then '.join(order)}.", *others] if order else others
        return " ".join(sentences) or "Each step of the slider is one event for every algorithm."


def _why_unranked(run: MazeNarration) -> str | None:
    if run.error:
        return "was stopped" if run.trace.was_stopped else "crashed"
    if not run.is_route and not run.edits:
        return "returned no route"
    return None if run.events or len(run.path) == 1 else "returned a route, but its work cannot be counted"


HEADINGS = {
    "name": "Algorithm",
    "carved": "Carved",
    "built": "Walls built",
    "cost": "Cost",
    "expanded": "Cells expanded",
    "state": "State",
}


def standing(run: MazeNarration, step: int) -> dict[str, Any]:
    """How a run stands after a step. What is not known, or not yet, is None."""
    counts = run.counts_at(step)
    if run.edits:
        return {"name": run.name, "carved": 0} | counts
    return {
        "name": run.name,
        "cost": run.cost if step == run.last else None,
        "expanded": counts.get("expanded", None if len(run.path) > 1 else 0),
    }


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return {None: "–", inf: "no route"}.get(value) or f"{round(value, 2):,}"
