"""The player: a run on its world, beside its source and variables."""

from collections.abc import Sequence
from functools import partial
from html import escape
from json import dumps

from geokit.canvas import mazes
from geokit.canvas.controls import ARROWS, Column, Control, Html, Row, light, moved, show
from geokit.canvas.html import stat
from geokit.canvas.scene import Scene, Shapes
from geokit.canvas.theme import GREEN, RED, SKY, VIOLET
from geokit.canvas.transport import Transport
from geokit.core.arguments import Cell
from geokit.maze.grid import Maze
from geokit.player.frames import SIZE, RunFrames
from geokit.player.maze.sentences import MazeNarration
from geokit.player.predict import Question, Quiz
from geokit.player.run import Run, redrawn, with_ends

SIDE = 500
ENDS = {"s": "start", "g": "goal"}


class Player(Transport):
    def __init__(self, run: Run, isometric: bool = False) -> None:
        narration = run._narration
        super().__init__(*SIZE, f"A run of {narration.name}.", [0], 1)
        self.box.style["width"] = f"{self.stage.page_width + SIDE}px"
        self.isometric, self.by_event = isometric, bool(narration.events)
        self.notes["shortcuts"] += ENDS
        self.hidden: set[str] = set()
        self.quiz: Quiz | None = None
        self.question: Question | None = None
        self.guess: set[Cell] = set()
        self.marked: tuple[Question, str] | None = None
        self.cursor: Cell | None = None
        self.held: tuple[str, Cell] | None = None  # the end being moved, and where it is now
        self.source, self.variables, self.chooser = Html(), Html(), Row([], "gk-bar", "gk-chooser")
        height = f"{SIZE[1] * self.stage.zoom:.0f}px"
        self.side = Column([self.source, self.variables, self.chooser], "gk-side")
        self.side.style["height"], self.side.attributes["tabindex"] = height, 0
        self.view_button = self.button("", self.toggle_view, tip="Change the view")
        self.predict_button = self.button(
            "Predict", self.toggle_predict, tip="Guess each step before it is shown"
        )
        self.check_button = self.button("Check", self.check, "gk-primary")
        grain = self.menu(
            "Step size", [("By event", True), ("By line", False)], self.set_grain, self.by_event
        )
        self.load(run)
        self.head.children = [self.stats, self.view_button, *self.head.children[1:]]
        body = Row([self.stage.canvas, self.side], "gk-body")
        self.lay_out(body, [*self.transport, grain, self.predict_button, self.check_button])
        self.offer_files(lambda: self.run, "run.html", "run.gif")
        self.position = narration.opens_at

    def load(self, run: Run) -> None:
        self.run, self.narration, self.quiz = run, run._narration, None
        self.choosing: str | None = None  # the variable whose styles are on offer
        self.keywords = ""  # the arguments of `watch` that ask for what has been chosen
        self.maze: Maze | None = (
            self.narration.maze_at(0) if isinstance(self.narration, MazeNarration) else None
        )
        show(self.view_button, self.maze and self.maze.grid == "square")
        show(self.predict_button, run.drawn_on)
        self.redraw()
        self.set_grain(self.by_event)

    def redraw(self) -> None:
        self.frames = RunFrames(self.narration, self.theme, self.isometric)
        self.picture = self.frames.picture

    def set_grain(self, by_event: bool) -> None:
        self.by_event = by_event
        self.stops: Sequence[int] = self.narration.stops if by_event else self.frames.steps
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
        overlays = {each.name: each.overlay for each in narration.variables_at(self.position)}
        style_now = overlay.style if (overlay := overlays.get(name)) else "text"
        controls: list[Control] = [Html(f"Draw <b>{escape(name)}</b> as")]
        for style in narration.styles_at(name, self.position):
            button = self.button(style, partial(self.choose, name, setting.on, {name: style}))
            controls.append(button)
            light(button, style == style_now)
        if name in narration.drawable:
            button = self.button("Draw on this", partial(self.choose, name, name, {}))
            controls.append(button)
            light(button, name == setting.on)
        if self.keywords:
            controls.append(Html(f"To keep this, add <code>{escape(self.keywords)}</code>"))
        controls.append(self.button("Close", partial(self.offer_styles, None), "gk-right"))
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
            self.message, self.tone = "Nothing in this run can fairly be predicted from its picture.", ""
        elif self.quiz:
            self.ask()

    def ask(self) -> None:
        question = self.quiz.next_after(self.position) if self.quiz else None
        self.seek(question.asked_at if question else self.narration.last)
        self.question = question

    def seek(self, position: int) -> None:
        super().seek(position)
        self.question = self.marked = None
        self.guess = set()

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
        if self.question and not self.guess and self.cursor:
            self.guess = {self.cursor}
        if self.quiz and (question := self.question):
            guess = self.guess
            self.seek(question.shown_at)
            self.marked, self.guess = (question, self.quiz.mark(question, guess)), guess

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
        view, self.cursor, self.held = self.picture.view, None, None
        if self.quiz:
            if not self.question:
                self.ask()
            elif cell := view.cell_at(x, y):
                self.pick_cell(cell)
        elif self.maze:
            for end, cell in self.narration.setting.ends.items():
                if abs(view.centres(cell) - (x, y)).max() < max(view.unit / 2, 10):
                    self.held, self.playing = (end, cell), False

    def on_drag(self, x: float, y: float) -> bool:
        cell = self.picture.view.cell_at(x, y)
        if not (self.held and self.maze and cell and cell != self.held[1] and self.maze.is_open(cell)):
            return False
        self.held = self.held[0], cell
        if self.narration.last < 5000 and not self.narration.error:  # quick enough to follow the hand
            self._run_again()
        return True

    def on_release(self, x: float, y: float) -> bool:
        self.on_drag(x, y)
        self._run_again()
        held, self.held = self.held, None
        return bool(held)

    def _carry(self, key: str) -> None:
        """S or G picks that end up, the arrows move it, and any other key puts it down."""
        if not self.maze or self.quiz:
            return
        if self.held and key in ARROWS:
            cell = moved(self.held[1], key, self.maze.shape)
            while not self.maze.is_open(cell) and (beyond := moved(cell, key, self.maze.shape)) != cell:
                cell = beyond
            self.held = self.held[0], cell if self.maze.is_open(cell) else self.held[1]
            self._run_again()
        else:
            cell_of_end = None if self.held else self.narration.setting.ends.get(ENDS[key])
            self.held = cell_of_end and (ENDS[key], cell_of_end)

    def _run_again(self) -> None:
        if self.held and self.narration.setting.ends[self.held[0]] != self.held[1]:
            self.load(with_ends(self.run, dict([self.held])))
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
            self.say(f"Moving the {self.held[0]}. {frame.sentence}")
        elif self.marked:
            self.say(f"{self.marked[1]} {frame.sentence} Click the picture to go on.", "ask")
        else:
            self.say(frame.sentence, "bad" if self.narration.is_bad(self.position) else "")
        return frame.scene, self.playing

    def _marks(self) -> list[Shapes]:
        picture, answer = self.picture, self.marked[0].answer if self.marked else frozenset()
        shapes = picture.highlight(answer, GREEN)
        shapes += picture.highlight(self.guess - answer, RED if self.marked else SKY)
        if self.question and self.cursor:
            shapes += picture.highlight([self.cursor], VIOLET, 0.15)
        if self.held:
            end, cell = self.held
            start, goals = (cell, []) if end == "start" else (None, [cell])
            shapes += mazes.ends(picture.view, start, goals, self.theme)
        return shapes
