"""One step of a run on a match-3 board."""

from collections.abc import Iterable

import numpy as np

from geokit.canvas import tiles
from geokit.canvas.scene import Labels, Layer, Lines, Shapes, Still
from geokit.canvas.theme import GREEN, NIGHT, ORANGE, PINK, SKY, VIOLET, WHITE, YELLOW
from geokit.canvas.view import View
from geokit.core.arguments import Cell
from geokit.games.match3.sprites import badges
from geokit.player.board.sentences import BoardNarration
from geokit.player.marks import number_text
from geokit.player.step_picture import Key, StepPicture, styled

EVENT_PAINTS = {"scan": ORANGE, "blast": ORANGE, "fall": SKY, "refill": SKY, "swap": SKY, "change": SKY}


class BoardSteps(StepPicture):
    narration: BoardNarration

    def lay_out(self) -> None:
        self.view, self.background = View.fitted(self.narration.shape, self.box), NIGHT
        self.tray = Still(tiles.sockets(self.view, np.array(self.narration.first.cells)), is_backdrop=True)
        self.paints = {
            "points": (WHITE, PINK, VIOLET),
            "areas": (YELLOW, SKY, PINK),
            "lists": (WHITE, ORANGE, SKY),
            "numbers": (WHITE, YELLOW),
        }

    def highlight(self, cells: Iterable[Cell], paint: str, fill: float = 0.3) -> list[Shapes]:
        return tiles.outlined(self.view, cells, paint, fill)

    def shapes(self, step: int, shown: list[Key]) -> list[Layer]:
        narration, view = self.narration, self.view
        board, event = narration.board_at(step), narration.event_at(step)
        held = [key.overlay.content for key in styled(shown, "board")]
        every = [overlay.content for _, _, overlay in narration.variables_at(step) if overlay]
        if held and board not in held and board in every:  # switching the newest board off shows another
            board = held[0]
        under, over = self.highlight(narration.reads.get(step, ()), ORANGE, 0.45), list[Shapes]()
        if self.is_finished(step) or (event and event.kind == "find"):
            shown = styled(shown, "powers", "moves")
        if self.is_finished(step) and (answer := narration.answer):
            board = answer.content if answer.style == "board" else narration.first
            if answer.style != "moves":
                under += self.highlight(answer.cells, GREEN, 0.4)
        corners = [(-0.26, -0.3), (0.26, 0.3)]
        for name, overlay, paint, *_ in shown:
            style, cells, links, numbers, content, *_ = overlay
            if style == "heat":
                points, texts = view.centres(cells + corners.pop(0)), list(map(number_text, numbers))
                over.append(Labels(points, paint, texts=texts, size=view.unit * 0.3, halo=NIGHT))
            elif style == "moves":
                over += tiles.move_marks(view, links, numbers, paint)
            elif style == "marker":
                over += tiles.cursor(view, cells[0], paint)
            elif narration.is_stale(name, step):
                continue
            elif style == "powers":
                over += badges(view, content)
            else:
                if style != "paths":
                    under += self.highlight(cells, paint, 0.2)
                if style != "move":
                    over.append(Lines(view.centres(links), paint, 0.9, view.unit * 0.09))
        if event and event.kind in EVENT_PAINTS and step < narration.last:
            under += self.highlight(event.cells, EVENT_PAINTS[event.kind], 0.2)
        return [self.tray, *under, *tiles.resting_tiles(view, board), *over]
