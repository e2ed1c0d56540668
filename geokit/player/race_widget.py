"""A race: runs side by side, each moved on by one event for each step of the slider."""

from geokit.canvas.controls import Column, Html
from geokit.canvas.scene import Scene
from geokit.canvas.theme import LIGHT
from geokit.canvas.transport import Transport
from geokit.player.frames import RaceFrames
from geokit.player.race import Race


class RacePanel(Transport):
    def __init__(self, race: Race) -> None:
        self.frames = frames = RaceFrames(race._lanes, LIGHT)
        super().__init__(*frames.size, "Algorithms racing on one maze.", frames.stops, frames.pace)
        self.table = Html()
        self.box.classes.add("gk-race")
        self.lay_out(Column([self.stage.canvas, self.table], "gk-body"), self.transport)
        self.offer_files(lambda: race, "race.html", "race.gif")

    def render(self, now: float) -> tuple[Scene, bool]:
        self.tick(now)
        if self.frames.theme != self.theme:
            self.frames = RaceFrames(self.frames.runs, self.theme)
        frame = self.frames.at(self.position)
        self.stats.value, self.table.value = frame.heading, frame.side[0]
        self.say(frame.sentence)
        return frame.scene, self.playing
