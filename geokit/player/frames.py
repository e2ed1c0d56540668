"""All that is on show at one step, of a run or of a race. The player, the page and the film are made of these."""

from collections.abc import Collection, Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

from geokit.canvas.html import table_html
from geokit.canvas.scene import Scene, Shapes, Still, label
from geokit.canvas.theme import Theme
from geokit.core.words import listed
from geokit.player import listing
from geokit.player.maze.sentences import MazeNarration
from geokit.player.narration import Narration
from geokit.player.worlds import picture_of

SIZE, BORDER = (420, 396), 10
RACE_WIDTH, TITLE = 820, 28


class Frame(NamedTuple):
    scene: Scene
    heading: str  # HTML
    side: tuple[str, ...]  # HTML
    sentence: str


class RunFrames:
    is_wide = False

    def __init__(
        self, narration: Narration, theme: Theme, isometric: bool = False, is_projected: bool = False
    ) -> None:
        self.narration, self.theme, self.is_projected = narration, theme, is_projected
        self.name, self.pace, self.opens_at = narration.name, narration.pace, narration.opens_at
        self.steps: Sequence[int] = range(narration.last + 1)
        self.stops = narration.stops if narration.events else self.steps
        box = BORDER, BORDER, SIZE[0] - 2 * BORDER, SIZE[1] - 2 * BORDER
        self.picture = picture_of(narration, box, theme, isometric)

    def at(self, step: int, hidden: Collection[str] | None = None, extra: Iterable[Shapes] = ()) -> Frame:
        """With `hidden`, the legend has switches."""
        narration, variables = self.narration, self.narration.variables_at(step)
        keys = self.picture.legend(variables, hidden or ())
        shapes = [*self.picture.shapes(step, [key for key in keys if key.is_shown]), *extra]
        state = listing.state_html(
            variables, keys, self.picture.caption, narration.printed_at(step), has_switches=hidden is not None
        )
        return Frame(
            Scene(*SIZE, self.picture.background, shapes),
            listing.heading_html(narration.name, narration.counts_at(step)),
            (listing.source_html(narration, step, self.is_projected), state),
            narration.sentence_at(step),
        )


class RaceFrames:
    """Each step is one event of every run."""

    name, pace, opens_at, is_wide = "Race", 12.0, 0, True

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
        rows = []
        for lane, (run, picture) in enumerate(zip(self.runs, self.pictures, strict=True)):
            step = run.stops[min(position, len(run.stops) - 1)]
            drawn = picture.shapes(
                step, [key for key in picture.legend(run.variables_at(step), ()) if key.is_shown]
            )
            shapes += Scene(0, 0, "", drawn).flattened()
            shapes.append(label((lane + 0.5) * self.lane, TITLE / 2, run.name[:24], 15, self.theme.ink))
            rows.append(
                standing(run, step)
                | {"state": run.sentence_at(step)[:110] if step == run.last else "Running"}
            )
        columns = [name for name in HEADINGS if any(name in row for row in rows)]
        cells = [[_text(row.get(name, "")) for name in columns] for row in rows]
        table = table_html([HEADINGS[name] for name in columns], cells)
        return Frame(
            Scene(*self.size, self.theme.paper, shapes), "<b>Race</b>", (table,), self._sentence(position)
        )

    def _sentence(self, position: int) -> str:
        ended = [run for run in self.runs if position >= len(run.stops) - 1]
        done = [run for run in ended if not run.error]
        lengths = sorted({len(run.stops) for run in done})
        ties = [[run.name for run in done if len(run.stops) == length] for length in lengths]
        told = [listed(names, most=4) + " together" * (len(names) > 1) for names in ties]
        sentences = [f"Finished: {', then '.join(told)}."] * bool(told)
        sentences += [
            f"{run.name} {'was stopped' if run.trace.was_stopped else 'crashed'}."
            for run in ended
            if run.error
        ]
        return " ".join(sentences) or "Each step of the slider is one event for every algorithm."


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
