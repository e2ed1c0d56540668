"""The player: a run on its world, beside its source and variables."""

import ipywidgets as ui

from geokit.base.inputs import Cell
from geokit.draw import listing, mazes, tiles
from geokit.draw.pictures import inset, step_picture
from geokit.draw.scene import Scene, Shapes, label
from geokit.draw.steps import StepPicture
from geokit.draw.theme import GREEN, NIGHT, RED, SKY
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.trace.predict import Question, Quiz, next_question
from geokit.watching.run import Run, recording_of
from geokit.widgets.controls import ARROWS, light, moved, show, styled
from geokit.widgets.transport import Transport

HEIGHT, SIDE = 396, 500
ENDS = {"s": "start", "g": "goal"}


class Player(Transport):
    def __init__(self, run: Run, isometric: bool = False) -> None:
        recording = recording_of(run)
        world = recording.world
        width = 380 if isinstance(world, Board) and world.shape[1] <= world.shape[0] else 420
        by_event = bool(recording.story.events)
        super().__init__(width, HEIGHT, f"A run of {recording.name}.", [0], 1)
        self.box.layout.width = f"{self.stage.page_width + SIDE}px"
        self.isometric, self.by_event = isometric, by_event
        self.bridge.shortcuts = [*self.bridge.shortcuts, *ENDS]
        self.hidden: set[str] = set()
        self.quiz: Quiz | None = None
        self.question: Question | None = None
        self.guess: set[Cell] = set()
        self.marked: tuple[Question, str] | None = None
        self.cursor: Cell | None = None
        self.held: tuple[str, Cell] | None = None  # the end being moved, and where it is now
        self.source, self.variables = ui.HTML(), ui.HTML()
        height = f"{HEIGHT * self.stage.page_width / width:.0f}px"
        self.side = styled(ui.VBox([self.source, self.variables], layout={"height": height}), "gk-side")
        self.view_button = self.button("", self.toggle_view, tip="Change the view")
        self.predict_button = self.button(
            "Predict", self.toggle_predict, tip="Guess each step before it is shown"
        )
        self.check_button = self.button("Check", self.check, "gk-primary")
        grain = self.menu("Step size", [("By event", True), ("By line", False)], self.set_grain, by_event)
        show(self.view_button, isinstance(world, Maze))
        show(self.predict_button, world)
        self.head.children = [self.stats, self.view_button]
        body = styled(ui.HBox([self.stage.canvas, self.side]), "gk-body")
        self.lay_out(body, [*self.transport, grain, self.predict_button, self.check_button])
        self.offer_files(lambda: Run(self.recording), "run.html", "run.gif")
        self.load(run)
        self.position = recording.opens_at

    def load(self, run: Run) -> None:
        self.recording = recording_of(run)
        self.picture: StepPicture | None = None
        self.set_grain(self.by_event)

    def set_grain(self, by_event: bool) -> None:
        self.by_event, self.slid_to = by_event, None
        self.stops = self.recording.stops if by_event else range(self.recording.last + 1)
        is_short = isinstance(self.recording.world, Board) and len(self.stops) < 150
        self.rate = (1.3 if is_short else 8) if by_event else 5

    def toggle_view(self) -> None:
        self.isometric, self.picture = not self.isometric, None

    def on_pick(self, name: str) -> None:
        self.hidden ^= {name}

    # Predicting

    def toggle_predict(self) -> None:
        self.quiz = None if self.quiz else Quiz()
        self.seek(0 if self.position == self.recording.last else self.position)
        if self.quiz:
            self.ask()

    def ask(self) -> None:
        question = next_question(self.recording, self.position)
        self.seek(question.asked_at if question else self.recording.last)
        self.question = question

    def seek(self, position: int) -> None:
        super().seek(position)
        self.question = self.marked = None
        self.guess = set()

    def advance(self, count: int) -> None:
        if self.quiz and count > 0:
            self.check() if self.question else self.ask()
        else:
            super().advance(count)

    def toggle_play(self) -> None:
        self.advance(1) if self.quiz else super().toggle_play()

    def pick_cell(self, cell: Cell) -> None:
        if not self.question:
            return self.ask()
        self.guess ^= {cell}
        return None if self.question.needs_all else self.check()

    def check(self) -> None:
        if self.quiz and (question := self.question):
            guess = self.guess
            self.seek(question.shown_at)
            self.marked, self.guess = (question, self.quiz.mark(question, guess)), guess

    def on_key(self, key: str) -> None:
        if key in ENDS or self.held:
            return self._carry(key)
        if not (self.question and self.recording.world and key in (*ARROWS, " ")):
            return super().on_key(key)
        self.cursor = moved(self.cursor, key, self.recording.world.shape)
        return self.pick_cell(self.cursor) if key == " " else None

    # Dragging the start and the goal

    def on_press(self, x: float, y: float) -> None:
        if not self.picture:
            return
        view, self.cursor, self.held = self.picture.view, None, None
        if self.quiz:
            if cell := view.cell_at(x, y):
                self.pick_cell(cell)
            return
        for end, cell in self.recording.ends.items():
            if abs(view.centres(cell) - (x, y)).max() < max(view.unit / 2, 10):
                self.held, self.playing = (end, cell), False

    def on_drag(self, x: float, y: float) -> bool:
        cell, world = self.picture and self.picture.view.cell_at(x, y), self.recording.world
        if not (
            self.held and cell and cell != self.held[1] and isinstance(world, Maze) and world.is_open(cell)
        ):
            return False
        self.held = self.held[0], cell
        if self.recording.last < 5000 and not self.recording.error:  # quick enough to follow the hand
            self._run_again()
        return True

    def on_release(self, x: float, y: float) -> bool:
        self.on_drag(x, y)
        self._run_again()
        held, self.held = self.held, None
        return bool(held)

    def _carry(self, key: str) -> None:
        """S or G picks that end up, the arrows move it, and any other key puts it down."""
        world = self.recording.world
        if self.held and key in ARROWS and isinstance(world, Maze):
            cell = moved(self.held[1], key, world.shape)
            while not world.is_open(cell) and (beyond := moved(cell, key, world.shape)) != cell:
                cell = beyond
            self.held = self.held[0], cell if world.is_open(cell) else self.held[1]
            self._run_again()
        else:
            cell_of_end = None if self.held or self.quiz else self.recording.ends.get(ENDS[key])
            self.held = cell_of_end and (ENDS[key], cell_of_end)

    def _run_again(self) -> None:
        recording = self.recording
        if self.held and recording.again and recording.ends[self.held[0]] != self.held[1]:
            self.load(Run(recording.again(dict([self.held]))))
            self.seek(self.recording.opens_at or self.recording.last)

    # Drawing

    def render(self, now: float) -> tuple[Scene, bool]:
        self.tick(now)
        recording, step, size = self.recording, self.position, (self.stage.width, self.stage.height)
        if recording.world and (not self.picture or self.picture.theme != self.theme):
            self.picture = step_picture(recording, inset(size), self.theme, self.isometric)
        variables, picture = recording.variables_at(step), self.picture
        legend = []
        if picture:
            legend = [(v, picture.paint_of(v), v.name not in self.hidden) for v in picture.drawn(variables)]
        self.source.value = listing.source_html(recording, step, self.settings.projector)
        self.variables.value = listing.state_html(recording, step, variables, legend)
        score = listing.stat("Predicted", self.quiz.score) if self.quiz else ""
        self.stats.value = listing.heading_html(recording, step) + score
        self.view_button.description = "Top view" if self.isometric else "Isometric"
        light(self.predict_button, self.quiz)
        show(self.check_button, self.question and self.question.needs_all)
        self._tell(recording.sentence_at(step, {variable.name: variable.value for variable in variables}))
        if not picture:
            note = label(size[0] / 2, size[1] / 2, "No maze or board to draw on.", 15, self.theme.ink)
            return Scene(*size, self.theme.paper, [note]), self.playing
        return picture.scene(step, variables, self.hidden, self._marks(picture)), self.playing

    def _tell(self, sentence: str) -> None:
        recording = self.recording
        if self.question:
            self.say(self.question.prompt, "ask")
        elif self.held:
            self.say(f"Moving the {self.held[0]}. {sentence}")
        elif self.marked:
            self.say(f"{self.marked[1]} {sentence} Click the picture to go on.", "ask")
        else:
            at_end = self.position == recording.last
            bad = (recording.error and (at_end or self.position == recording.opens_at)) or (
                at_end and recording.wrong_steps
            )
            self.say(sentence, "bad" if bad else "")

    def _marks(self, picture: StepPicture) -> list[Shapes]:
        answer = self.marked[0].answer if self.marked else frozenset()
        shapes = picture.highlight(answer, GREEN) + picture.highlight(
            self.guess - answer, RED if self.marked else SKY
        )
        if self.question and self.cursor:
            shapes += tiles.cursor(picture.view, self.cursor, SKY if picture.background == NIGHT else RED)
        if self.held:
            end, cell = self.held
            shapes += mazes.ends(
                picture.view, cell if end == "start" else None, [cell] * (end == "goal"), self.theme
            )
        return shapes
