"""One step of a run on a match-3 board."""

from collections.abc import Iterable
from types import MappingProxyType

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.scene import Labels, Lines, Shapes, Still
from geokit.canvas.theme import GREEN, NIGHT, ORANGE, PINK, SKY, VIOLET, WHITE, YELLOW, Theme
from geokit.canvas.view import Box, View
from geokit.core.arguments import Cell
from geokit.games.match3.sprites import badges
from geokit.player.board.sentences import BoardNarration
from geokit.player.marks import number_text
from geokit.player.step_picture import Key, StepPicture

EVENT_PAINTS = {"scan": ORANGE, "blast": ORANGE, "fall": SKY, "refill": SKY, "swap": SKY, "change": SKY}


class BoardSteps(StepPicture):
    narration: BoardNarration
    paints = MappingProxyType(
        {
            "points": (WHITE, PINK, VIOLET),
            "areas": (YELLOW, SKY, PINK),
            "lists": (WHITE, ORANGE, SKY),
            "numbers": (WHITE, YELLOW),
        }
    )

    def __init__(self, narration: BoardNarration, box: Box, theme: Theme, isometric: bool = False) -> None:
        super().__init__(narration, box, theme)
        self.view, self.background = View.fitted(narration.shape, box), NIGHT
        self.tray = Still(tiles.sockets(self.view, np.array(narration.first.cells)), is_backdrop=True)

    def highlight(self, cells: Iterable[Cell], paint: str, fill: float = 0.3) -> list[Shapes]:
        return tiles.outlined(self.view, cells, paint, fill)

    def shapes(self, step: int, shown: list[Key]) -> list[Shapes | Still]:
        narration, view = self.narration, self.view
        board, event = narration.board_at(step), narration.event_at(step)
        held = [key.overlay.content for key in shown if key.overlay.style == "board"]
        overlays = (each.overlay for each in narration.variables_at(step))
        every = [overlay.content for overlay in overlays if overlay and overlay.style == "board"]
        if held and board not in held and board in every:  # switching the newest board off shows another
            board = held[0]
        under, over = self.highlight(narration.reads_at(step), ORANGE, 0.45), list[Shapes]()
        if self.is_finished(step) or (event and event.kind == "find"):
            shown = [key for key in shown if key.overlay.style in ("powers", "moves")]
        if self.is_finished(step) and (answer := narration.answer):
            board = answer.content if answer.style == "board" else narration.first
            if answer.style != "moves":
                under += self.highlight(answer.cells, GREEN, 0.4)
        corners = [(-0.26, -0.3), (0.26, 0.3)]
        for name, overlay, paint, *_ in shown:
            if overlay.style == "powers":
                if not narration.is_stale(name, step):
                    over += badges(view, overlay.content)
            elif overlay.style == "heat" and overlay.numbers is not None:
                points = view.centres(overlay.cells + corners.pop(0))
                texts = list(map(number_text, overlay.numbers))
                over.append(Labels(points, paint, texts=texts, size=view.unit * 0.3, halo=NIGHT))
            elif overlay.style == "moves":
                over += tiles.move_marks(view, overlay.links, overlay.numbers, paint)
            elif overlay.style == "marker":
                over += tiles.cursor(view, tuple(overlay.cells[0]), paint)
            elif not narration.is_stale(name, step):
                if overlay.style != "paths":
                    under += self.highlight(overlay.cells, paint, 0.2)
                if overlay.links is not None and overlay.style != "move":
                    over.append(Lines(view.centres(overlay.links), paint, 0.9, width=view.unit * 0.09))
        if event and event.kind in EVENT_PAINTS and step < narration.last:
            under += self.highlight(event.cells, EVENT_PAINTS[event.kind], 0.2)
        return [self.tray, *under, *tiles.resting_tiles(view, board), *over]
