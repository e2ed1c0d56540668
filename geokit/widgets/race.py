"""A race: runs side by side, each moved on by one event for each step of the slider."""

from math import inf

import ipywidgets as ui

from geokit.draw.listing import table_html
from geokit.draw.pictures import step_picture
from geokit.draw.scene import Scene, Shapes, label, rect
from geokit.draw.steps import StepPicture
from geokit.trace.recording import Recording
from geokit.watching.race import Race, standing
from geokit.watching.run import recording_of
from geokit.widgets.transport import Transport

WIDTH, TITLE, GAP = 820, 28, 10


class RacePanel(Transport):
    def __init__(self, race: Race) -> None:
        self.recordings = [recording_of(run) for run in race.runs]
        assert self.recordings[0].world
        rows, cols = self.recordings[0].world.shape
        self.lane = WIDTH / len(race.runs)
        height = round(min(max((self.lane - 2 * GAP) * rows / cols, 60), 300)) + TITLE + GAP
        longest = max(len(recording.stops) for recording in self.recordings)
        super().__init__(WIDTH, height, "Algorithms racing on one maze.", range(longest), 12)
        self.pictures: list[StepPicture] = []
        self.table = ui.HTML()
        self.stats.value = "<b>Race</b>"
        self.lay_out(ui.VBox([self.stage.canvas, self.table]), self.transport)
        self.offer_files(lambda: None)

    def render(self, now: float) -> tuple[Scene, bool]:
        self.tick(now)
        height, theme = self.stage.height, self.theme
        if not self.pictures or self.pictures[0].theme != theme:
            self.pictures = [
                step_picture(
                    recording,
                    (lane * self.lane + GAP, TITLE, self.lane - 2 * GAP, height - TITLE - GAP),
                    theme,
                )
                for lane, recording in enumerate(self.recordings)
            ]
        shapes: list[Shapes] = [rect(0, 0, WIDTH, height, theme.paper)]
        rows = []
        for lane, (recording, picture) in enumerate(zip(self.recordings, self.pictures, strict=True)):
            step = recording.stops[min(self.position, len(recording.stops) - 1)]
            shapes += picture.scene(step, recording.variables_at(step)).flattened()
            shapes.append(label((lane + 0.5) * self.lane, TITLE / 2, recording.name[:24], 15, theme.ink))
            rows.append(_row(recording, step))
        work = ["Carved"] if self.recordings[0].tape.edits else ["Cost", "Cells expanded"]
        self.table.value = table_html(["Algorithm", *work, "State"], rows)
        by_length = sorted(self.recordings, key=lambda recording: len(recording.stops))
        if done := [recording.name for recording in by_length if self.position >= len(recording.stops) - 1]:
            self.say(f"Finished: {', then '.join(done)}.")
        else:
            self.say("Each step of the slider is one event for every algorithm.")
        return Scene(WIDTH, height, theme.paper, shapes), self.playing


def _row(recording: Recording, step: int) -> list[str]:
    name, *numbers = standing(recording, step).values()
    state = recording.sentence_at(step, {})[:70] if step == recording.last else "Running"
    return [
        name,
        *("…" if n is None else "no route" if n == inf else f"{round(n, 2):,}" for n in numbers),
        state,
    ]
