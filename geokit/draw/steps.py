"""One step of a run: the world, with each variable that holds cells drawn on it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from geokit.draw import mazes, tiles
from geokit.draw.mazes import SMALLEST_LABEL
from geokit.draw.scene import Circles, Labels, Lines, Scene, Shapes, Still, closed
from geokit.draw.theme import (
    BLUE,
    GREEN,
    INK,
    NIGHT,
    ORANGE,
    PINK,
    RED,
    SKY,
    VIOLET,
    WHITE,
    YELLOW,
    Theme,
    ramp,
)
from geokit.draw.view import Box, View, shaded
from geokit.inputs import Cell
from geokit.match3.board import Board
from geokit.maze.grid import depths_of
from geokit.trace.overlays import Overlay
from geokit.trace.recording import Recording, Variable

MOST_NUMBERED = 60
FAMILIES = {"marker": "points", "move": "points", "tree": "areas", "set": "areas", "heat": "heat"}
PAINTS = {
    "points": (RED, VIOLET, PINK, BLUE),
    "areas": (SKY, GREEN, VIOLET, PINK),
    "lists": (ORANGE, PINK, GREEN, VIOLET),
    "heat": ("#8fcfb4",),
}
ON_BOARDS = {"points": (WHITE, PINK, VIOLET), "areas": (YELLOW, SKY, PINK), "lists": (WHITE, ORANGE, SKY)}
Layers = tuple[list[Shapes], list[Shapes]]  # under the walls or tiles, and over them


class StepPicture:
    """Draws any step of one recording into a box."""

    def __init__(self, recording: Recording, box: Box, theme: Theme, isometric: bool = False) -> None:
        assert recording.world is not None
        self.recording, self.box, self.theme = recording, box, theme
        self.on_board = isinstance(recording.world, Board)
        self.deepest: int | None = None
        if self.on_board:
            self.view = View.fitted(recording.world.shape, box)
        else:
            finished = recording.maze_at(recording.last)
            self.ends_tiled, depths = finished.tiled, depths_of(finished)
            self.deepest = None if depths is None else int(depths.max())
            self.view = mazes.view_of(finished, box, isometric)
        self.dark = self.on_board or isometric
        self.background = NIGHT if self.dark else theme.paper
        self._named: dict[str, list[str]] = defaultdict(list)
        self._ground: tuple[object, list[Shapes], Still] | None = None
        # Colours go to names in the order that they appear, so that they do not depend on where one looks first.
        for step in [*range(min(40, recording.last)), *recording.stops[:6]]:
            for variable in self.drawn(recording.variables_at(step)):
                self.paint_of(variable)

    def paint_of(self, variable: Variable) -> str:
        family = FAMILIES.get(variable.overlay.style if variable.overlay else "", "lists")
        names = self._named[family]
        if variable.name not in names:
            names.append(variable.name)
        paints = (ON_BOARDS if self.on_board else PAINTS).get(family, PAINTS[family])
        return paints[names.index(variable.name) % len(paints)]

    def drawn(self, variables: Iterable[Variable]) -> list[Variable]:
        """Those with something to draw. The start and the goal have their own letters."""
        ends = self.recording.ends
        lettered = {self.recording.end_names[end]: [list(cell)] for end, cell in ends.items()}
        return [
            v
            for v in variables
            if v.overlay and (v.name not in lettered or v.overlay.cells.tolist() != lettered[v.name])
        ]

    def shapes(
        self, step: int, variables: Sequence[Variable], hidden: Collection[str] = ()
    ) -> list[Shapes | Still]:
        recording = self.recording
        shown = [variable for variable in self.drawn(variables) if variable.name not in hidden]
        answer = recording.answer if step == recording.last else None
        if self.on_board:
            return self._on_board(step, shown, answer, hidden)
        if step == recording.last and not recording.error:  # the result should stand clear of the scaffolding
            kept = () if recording.tape.edits else ("tree", "set", "heat")
            shown = [variable for variable in shown if variable.overlay and variable.overlay.style in kept]
        under: list[Shapes] = []
        over: list[Shapes] = []
        order = ("tree", "set", "heat", "path", "paths", "queue", "heap", "marker")
        for variable in sorted(
            shown, key=lambda v: order.index(v.overlay.style) if v.overlay and v.overlay.style in order else 0
        ):
            below, above = self._on_maze(
                variable, has_heat=any(v.overlay and v.overlay.style == "heat" for v in shown)
            )
            under, over = under + below, over + above
        if answer:
            over += self._answer(answer)
        event = recording.event_at(step)
        if event and event.kind in ("carve", "build", "back") and step < recording.last:
            over.append(
                Lines(closed(self.view.corners(event.cells[:1], 0.8)), WHITE if self.dark else RED, width=2)
            )
        goals = [recording.ends["goal"]] if "goal" in recording.ends else []
        over += mazes.ends(self.view, recording.ends.get("start"), goals, self.theme)
        ground, still = self._maze_ground(step)
        return [still, *under, *over] if self.view.isometric else [*ground, *under, still, *over]

    def scene(
        self,
        step: int,
        variables: Sequence[Variable],
        hidden: Collection[str] = (),
        extra: Iterable[Shapes] = (),
    ) -> Scene:
        left, top, width, height = self.box
        shapes = [*self.shapes(step, variables, hidden), *extra]
        return Scene(round(width + 2 * left), round(height + 2 * top), self.background, shapes)

    def highlight(self, cells: Iterable[Cell], paint: str) -> list[Shapes]:
        return (
            tiles.outlined(self.view, cells, paint, 0.3)
            if not self.view.isometric
            else [self.view.faces(list(cells), paint, 0.7)]
        )

    def _maze_ground(self, step: int) -> tuple[list[Shapes], Still]:
        recording = self.recording
        edits = recording.edits_by(step)
        if not self._ground or self._ground[0] != edits:
            maze, carving = recording.maze_at(step), bool(recording.tape.edits)
            if self.ends_tiled and not maze.tiled:  # it is about to be filled in
                maze = maze.copy()
                maze.fill()
            if self.view.isometric:
                blocks = mazes.Blocks(maze, self.view, self.deepest, hide_uncarved=carving)
                self._ground = edits, [], Still(blocks.within(self.box))
            else:
                ground = mazes.ground(maze, self.view, self.theme, show_uncarved=carving)
                self._ground = edits, ground, Still(mazes.walls(maze, self.view, self.theme))
        return self._ground[1:]

    def _on_maze(self, variable: Variable, has_heat: bool) -> Layers:
        overlay, paint, view = variable.overlay, self.paint_of(variable), self.view
        assert overlay
        cells, unit = overlay.cells, view.unit
        if overlay.style == "marker":
            centre, first = view.centres(cells), paint == PAINTS["points"][0]
            if first:
                return [], [
                    Circles(centre, WHITE, radius=max(unit * 0.32, 4) + 1),
                    Circles(centre, paint, radius=max(unit * 0.32, 4)),
                ]
            return [], [
                Lines(
                    closed(centre[:, None] + tiles.ring([max(unit * 0.38, 5)] * 20)),
                    paint,
                    width=max(unit * 0.08, 1.5),
                )
            ]
        if overlay.style == "heat":
            return self._heat(overlay)
        if overlay.style in ("move", "moves"):
            return [], [
                Circles(view.centres(cells.reshape(-1, 2, 2).mean(axis=1)), paint, radius=unit * 0.07)
            ]
        if overlay.style in ("set", "tree"):
            flags = np.zeros(view.shape, bool)
            flags[tuple(cells.T)] = True
            lines = (
                []
                if overlay.links is None
                else [mazes.joins(view, overlay.links, paint, max(unit * 0.06, 0.7))]
            )
            return [shaded(view, flags, paint, 0.24)] * (not has_heat) + lines, []
        is_chain = (
            overlay.style == "queue"
            and len(cells) > 4
            and (abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all()
        )
        if is_chain or overlay.style == "path":
            return [], [
                *self._line(cells, paint, 0.2),
                Circles(view.centres(cells[-1:]), paint, radius=unit * 0.24),
            ]
        trails = (
            [] if overlay.links is None else [mazes.joins(view, overlay.links, paint, max(unit * 0.06, 0.7))]
        )
        return [view.faces(cells, paint, 0.5), *trails], self._numbered(cells, paint)

    def _numbered(self, cells: np.ndarray, paint: str) -> list[Shapes]:
        unit = self.view.unit
        if unit < SMALLEST_LABEL:
            return [self.view.faces(cells, paint)]
        cells = cells[:MOST_NUMBERED]
        first = np.sort(np.unique(cells, axis=0, return_index=True)[1])  # a cell may be queued twice
        centres, texts = self.view.centres(cells[first]), [str(place + 1) for place in first]
        return [
            Circles(centres, paint, radius=unit * 0.33),
            Labels(centres, INK, texts=texts, size=unit * 0.4),
        ]

    def _heat(self, overlay: Overlay) -> Layers:
        numbers, view = overlay.numbers, self.view
        if numbers is None or not len(numbers):
            return [], []
        shares = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
        if view.unit < SMALLEST_LABEL:  # a few bands of merged cells paint far faster than a colour a cell
            bands = np.full(view.shape, -1)
            bands[tuple(overlay.cells.T)] = np.round(shares * 23)
            paints = ["#" + colour.tobytes().hex() for colour in ramp(self.theme.heat, np.linspace(0, 1, 24))]
            return [shaded(view, bands == band, paint) for band, paint in enumerate(paints)], []
        texts = [
            f"{number:.0f}" if number % 1 == 0 or abs(number) >= 100 else f"{number:.1f}"
            for number in numbers
        ]
        size = view.unit * min(0.4, 1.15 / max(map(len, texts)))
        faces = view.faces(overlay.cells, ramp(self.theme.heat, shares), 0.55 if self.on_board else 0.85)
        ink, halo = (WHITE, NIGHT) if self.on_board else (self.theme.ink, None)
        return [faces], [Labels(view.centres(overlay.cells), ink, texts=texts, size=size, halo=halo)]

    def _line(self, cells: np.ndarray, paint: str, width: float) -> list[Shapes]:
        points = self.view.centres(cells)[None]
        return [Lines(points, paint, width=max(self.view.unit * width, 1.5))] if len(cells) > 1 else []

    def _answer(self, answer: Overlay) -> list[Shapes]:
        if answer.style != "path":
            return [self.view.faces(answer.cells, GREEN, 0.45, size=0.7)]
        wrong = self.view.centres(np.reshape(self.recording.wrong_steps, (-1, 2, 2)))
        cross = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]) * max(self.view.unit * 0.26, 4)
        crosses = (wrong.mean(axis=1)[:, None, None] + cross).reshape(-1, 2, 2)
        thick = max(self.view.unit * 0.14, 2)
        return [
            *self._line(answer.cells, GREEN, 0.24),
            Lines(wrong, RED, width=thick * 1.8),
            Lines(crosses, WHITE, width=thick * 2),
            Lines(crosses, RED, width=thick),
        ]

    def _on_board(
        self, step: int, shown: list[Variable], answer: Overlay | None, hidden: Collection[str]
    ) -> list[Shapes | Still]:
        recording, view = self.recording, self.view
        board, event = recording.board_at(step), recording.event_at(step)
        held = [v.overlay.board for v in shown if v.overlay and v.overlay.board]
        if hidden and held and board not in held:  # switching the newest board off shows another
            board = held[0]
        if answer and answer.board:
            board = answer.board
        under: list[Shapes] = []
        over: list[Shapes] = []
        for variable in (
            shown
            if step < recording.last or recording.error
            else [v for v in shown if v.overlay and v.overlay.style in ("powers", "moves")]
        ):
            overlay, paint = variable.overlay, self.paint_of(variable)
            assert overlay
            if overlay.powers:
                over += tiles.badges(view, overlay.powers)
            elif overlay.style == "heat":
                over += [shape for layer in self._heat(overlay) for shape in layer]
            elif overlay.style == "moves":
                over += tiles.move_marks(view, overlay.links, overlay.numbers, paint)
            elif overlay.style == "marker":
                over += tiles.cursor(view, tuple(overlay.cells[0]), paint)
            elif not recording.is_stale(variable.name, step):
                under += tiles.outlined(view, overlay.cells, paint) if overlay.style != "paths" else []
                over += (
                    []
                    if overlay.links is None or overlay.style == "move"
                    else [Lines(view.centres(overlay.links), paint, 0.9, width=view.unit * 0.09)]
                )
        if event and event.kind in ("fall", "refill", "swap", "change"):
            under += tiles.outlined(view, [cell for cell in event.cells if board[cell]], SKY)
        under += tiles.outlined(view, recording.reads_at(step), ORANGE, 0.45)
        if answer:
            under += tiles.outlined(view, answer.cells if answer.style != "moves" else [], GREEN, 0.4)
        if not self._ground:
            self._ground = None, [], Still(tiles.sockets(view, np.array(board.cells)))
        return [self._ground[2], *under, *tiles.resting_tiles(view, board), *over]
