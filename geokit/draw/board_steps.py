"""One step of a run on a match-3 board."""

from types import MappingProxyType

import numpy as np

from geokit.draw import tiles
from geokit.draw.scene import Lines, Shapes, Still
from geokit.draw.steps import Painted, StepPicture
from geokit.draw.theme import GREEN, NIGHT, ORANGE, PINK, SKY, VIOLET, WHITE, YELLOW, Theme
from geokit.draw.view import Box, View
from geokit.trace.recording import Recording


class BoardSteps(StepPicture):
    paints = MappingProxyType(
        {"points": (WHITE, PINK, VIOLET), "areas": (YELLOW, SKY, PINK), "lists": (WHITE, ORANGE, SKY)}
    )

    def __init__(self, recording: Recording, box: Box, theme: Theme) -> None:
        board = recording.board_at(0)
        super().__init__(recording, box, theme, View.fitted(board.shape, box), NIGHT)
        self.tray = Still(tiles.sockets(self.view, np.array(board.cells)), is_backdrop=True)

    def shapes(self, step: int, shown: list[Painted], some_hidden: bool) -> list[Shapes | Still]:
        recording, view = self.recording, self.view
        board, event = recording.board_at(step), recording.event_at(step)
        held = [overlay.board for _, overlay, _ in shown if overlay.board]
        if some_hidden and held and board not in held:  # switching the newest board off shows another
            board = held[0]
        under = tiles.outlined(view, recording.reads_at(step), ORANGE, 0.45)
        over: list[Shapes] = []
        if self.is_finished(step):
            shown = [each for each in shown if each[1].style in ("powers", "moves")]
            if answer := recording.answer:
                board = answer.board or board
                under += tiles.outlined(view, answer.cells if answer.style != "moves" else [], GREEN, 0.4)
        for name, overlay, paint in shown:
            if overlay.powers:
                over += tiles.badges(view, overlay.powers)
            elif overlay.style == "heat":
                over += [shape for layer in self.heat(overlay, 0.55, WHITE, NIGHT) for shape in layer]
            elif overlay.style == "moves":
                over += tiles.move_marks(view, overlay.links, overlay.numbers, paint)
            elif overlay.style == "marker":
                over += tiles.cursor(view, tuple(overlay.cells[0]), paint)
            elif not recording.is_stale(name, step):
                if overlay.style != "paths":
                    under += tiles.outlined(view, overlay.cells, paint)
                if overlay.links is not None and overlay.style != "move":
                    over.append(Lines(view.centres(overlay.links), paint, 0.9, width=view.unit * 0.09))
        if event and event.kind in ("fall", "refill", "swap", "change"):
            under += tiles.outlined(view, [cell for cell in event.cells if board[cell]], SKY)
        return [self.tray, *under, *tiles.resting_tiles(view, board), *over]
