"""The player: a run on its world, beside its source and variables."""

from functools import partial
from html import escape
from json import dumps

from geokit.canvas import mazes
from geokit.canvas.controls import ARROWS, Button, Column, Control, Html, Menu, Row, light, moved, show
from geokit.canvas.html import stat
from geokit.canvas.scene import Scene, Shapes
from geokit.canvas.theme import GREEN, RED, SKY, VIOLET
from geokit.canvas.transport import Transport
from geokit.core.arguments import Cell
from geokit.player.frames import SIZE, RunFrames
from geokit.player.maze.sentences import MazeNarration
from geokit.player.predict import Question, Quiz
from geokit.player.run import Run, redrawn, with_end

SIDE = 500
ENDS = {"s": "start", "g": "goal"}


class Player(Transport):
    def __init__(self, run: Run, isometric: bool = False) -> None:
        narration = run._narration
        super().__init__(*SIZE, f"A run of {narration.name}.", [0], 1)
        self.box.style["width"] = f"{self.stage.page_width + SIDE}px"
        self.notes["shortcuts"] += ENDS
        self.isometric = isometric
        self.hidden: set[str] = set()
        self.quiz: Quiz | None = None
        self.question: Question | None = None
        self.guess: set[Cell] = set()
        self.answer: frozenset[Cell] = frozenset()  # to the question that has just been marked
        self.verdict = ""
        self.cursor: Cell | None = None
        self.held, self.held_at = "", (0, 0)  # the end being moved, and where it is now
        self.source, self.variables, self.chooser = Html(), Html(), Row([], "gk-bar", "gk-chooser")
        height = f"{SIZE[1] * self.stage.zoom:.0f}px"
        self.side = Column([self.source, self.variables, self.chooser], "gk-side")
        self.side.style["height"], self.side.attributes["tabindex"] = height, 0
        self.view_button = Button("", self.toggle_view, tip="Change the view")
        self.predict_button = Button("Predict", self.toggle_predict, tip="Guess each step before it is shown")
        self.check_button = Button("Check", self.check, "gk-primary")
        grains = [("By event", True), ("By line", False)]
        self.grain = Menu("Step size", grains, self.set_grain, bool(narration.events))
        self.load(run)
        self.head.children = [self.stats, self.view_button, *self.head.children[1:]]
        body = Row([self.stage.canvas, self.side], "gk-body")
        self.lay_out(body, [*self.transport, self.grain, self.predict_button, self.check_button])
        self.offer_files(lambda: self.run, "run.html", "run.gif")
        self.position = narration.opens_at

    def load(self, run: Run) -> None:
        self.run, self.narration, self.quiz = run, run._narration, None
        self.choosing: str | None = None  # the variable whose styles are on offer
        self.keywords = ""  # the arguments of `watch` that ask for what has been chosen
        self.maze = self.narration.maze_at(0) if isinstance(self.narration, MazeNarration) else None
        show(self.view_button, self.maze and self.maze.grid == "square")
        show(self.predict_button, run.drawn_on)
        self.redraw()
        self.set_grain(self.grain.value)

    def redraw(self) -> None:
        self.frames = RunFrames(self.narration, self.theme, self.isometric)
        self.picture = self.frames.picture

    def set_grain(self, by_event: bool) -> None:
        self.stops = self.narration.stops if by_event else self.frames.steps
        self.rate = self.narration.pace if by_event else 5

    def toggle_view(self) -> None:
        self.isometric = not self.isometric
        self.redraw()

    def on_pick(self, choice: str) -> None:
        """A button in the legend, which gives a verb and a variable's name."""
        verb, _, name = choice.partition(" ")
        if verb == "hide":
            self.hidden ^= {name}
        else:
            self.offer_styles(None if name == self.choosing else name)

    # Choosing how a variable is drawn

    def offer_styles(self, name: str | None) -> None:
        self.choosing, self.playing = name, False
        if name is None:
            return
        narration, setting = self.narration, self.narration.setting
        variables = narration.variables_at(self.position)
        style_now = next(
            (each.overlay.style for each in variables if each.name == name and each.overlay), "text"
        )
        controls: list[Control] = [Html(f"Draw <b>{escape(name)}</b> as")]
        for style in narration.styles_at(name, self.position):
            button = Button(style, partial(self.choose, name, setting.on, {name: style}))
            controls.append(button)
            light(button, style == style_now)
        if name in narration.drawable:
            button = Button("Draw on this", partial(self.choose, name, name, {}))
            controls.append(button)
            light(button, name == setting.on)
        if self.keywords:
            controls.append(Html(f"To keep this, add <code>{escape(self.keywords)}</code>"))
        controls.append(Button("Close", partial(self.offer_styles, None), "gk-right"))
        self.chooser.children = controls

    def choose(self, name: str, on: str | None, new_style: dict[str, str]) -> None:
        setting = self.narration.setting
        # `show=[...]` draws only what it lists. As a dict, it must say that the others are text.
        unlisted = redrawn(self.run, on, {}).drawn if setting.only else {}
        styles = dict.fromkeys(unlisted, "text") | dict(setting.styles)
        styles = {other: style for other, style in styles.items() if style and other != name} | new_style
        self.hidden.discard(name)
        self.load(redrawn(self.run, on, styles))
        self.seek(self.position)
        given = {"on": on, "show": styles}
        self.keywords = ", ".join(
            f"{key}={dumps(value, ensure_ascii=False)}" for key, value in given.items() if value
        )
        self.offer_styles(name)

    # Predicting

    def toggle_predict(self) -> None:
        self.quiz = None if self.quiz else Quiz(self.narration)
        self.seek(0 if self.position == self.narration.last else self.position)
        self.offer_styles(None)
        if self.quiz and not self.quiz.questions:
            self.quiz = None
            self.announce("Nothing in this run can fairly be predicted from its picture.")
        elif self.quiz:
            self.ask()

    def ask(self) -> None:
        question = self.quiz.next_after(self.position) if self.quiz else None
        self.seek(question.asked_at if question else self.narration.last)
        self.question = question

    def seek(self, position: int) -> None:
        super().seek(position)
        self.question, self.guess, self.answer, self.verdict = None, set(), frozenset(), ""

    def advance(self, count: int) -> None:
        if not self.quiz or count <= 0:
            super().advance(count)
        elif self.question:
            self.check()
        else:
            self.ask()

    def toggle_play(self) -> None:
        if self.quiz:
            self.advance(1)
        else:
            super().toggle_play()

    def pick_cell(self, cell: Cell) -> None:
        self.guess ^= {cell}
        if self.question and not self.question.needs_all:
            self.check()

    def check(self) -> None:
        if self.quiz and (question := self.question):
            guess = self.guess or ({self.cursor} if self.cursor else set())
            self.seek(question.shown_at)
            self.guess, self.answer, self.verdict = guess, question.answer, self.quiz.mark(question, guess)

    def on_key(self, key: str) -> None:
        if key in ENDS or self.held:
            self._carry(key)
        elif self.question and key in (*ARROWS, " "):
            self.cursor = moved(self.cursor, key, self.narration.shape)
            if key == " ":
                self.pick_cell(self.cursor)
        else:
            super().on_key(key)

    # Dragging the start and the goal

    def on_press(self, x: float, y: float) -> None:
        view, self.cursor, self.held = self.picture.view, None, ""
        if self.quiz:
            if not self.question:
                self.ask()
            elif cell := view.cell_at(x, y):
                self.pick_cell(cell)
        elif self.maze:
            for end, cell in self.narration.setting.ends.items():
                if abs(view.centres(cell) - (x, y)).max() < max(view.unit / 2, 10):
                    self.held, self.held_at, self.playing = end, cell, False

    def on_drag(self, x: float, y: float) -> bool:
        cell = self.picture.view.cell_at(x, y)
        if not (self.held and self.maze and cell and cell != self.held_at and self.maze.is_open(cell)):
            return False
        self.held_at = cell
        if self.narration.last < 5000 and not self.narration.error:  # quick enough to follow the hand
            self._run_again()
        return True

    def on_release(self, x: float, y: float) -> bool:
        self.on_drag(x, y)
        self._run_again()
        held, self.held = self.held, ""
        return bool(held)

    def _carry(self, key: str) -> None:
        """S or G picks that end up, the arrows move it, and any other key puts it down."""
        if not self.maze or self.quiz:
            return
        if self.held and key in ARROWS:
            cell = moved(self.held_at, key, self.maze.shape)
            while not self.maze.is_open(cell) and (beyond := moved(cell, key, self.maze.shape)) != cell:
                cell = beyond
            if self.maze.is_open(cell):
                self.held_at = cell
            self._run_again()
        elif self.held:
            self.held = ""
        elif cell_of_end := self.narration.setting.ends.get(ENDS[key]):
            self.held, self.held_at = ENDS[key], cell_of_end

    def _run_again(self) -> None:
        if self.held and self.narration.setting.ends[self.held] != self.held_at:
            self.load(with_end(self.run, self.held, self.held_at))
            self.seek(self.narration.opens_at or self.narration.last)

    # Drawing

    def render(self, now: float) -> tuple[Scene, bool]:
        self.tick(now)
        if self.frames.theme != self.theme:
            self.redraw()
        frame = self.frames.at(self.position, self.hidden, self._marks())
        self.source.value, self.variables.value = frame.side
        self.stats.value = frame.heading + (stat("Predicted", self.quiz.score) if self.quiz else "")
        self.view_button.description = "Top view" if self.isometric else "Isometric"
        light(self.predict_button, self.quiz)
        show(self.chooser, self.choosing)
        show(self.check_button, self.question and self.question.needs_all)
        if self.question:
            self.say(self.question.prompt, "ask")
        elif self.held:
            self.say(f"Moving the {self.held}. {frame.sentence}")
        elif self.verdict:
            self.say(f"{self.verdict} {frame.sentence} Click the picture to go on.", "ask")
        else:
            self.say(frame.sentence, "bad" if self.narration.is_bad(self.position) else "")
        return frame.scene, self.playing

    def _marks(self) -> list[Shapes]:
        picture = self.picture
        shapes = picture.highlight(self.answer, GREEN)
        shapes += picture.highlight(self.guess - self.answer, RED if self.verdict else SKY)
        if self.question and self.cursor:
            shapes += picture.highlight([self.cursor], VIOLET, 0.15)
        if self.held:
            start, goals = (self.held_at, []) if self.held == "start" else (None, [self.held_at])
            shapes += mazes.ends(picture.view, start, goals, self.theme)
        return shapes
