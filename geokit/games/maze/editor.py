"""Painting a maze while its route follows."""

import numpy as np

from geokit.canvas import mazes
from geokit.canvas.controls import Button, Menu
from geokit.canvas.html import stat
from geokit.canvas.scene import Layer, Lines, Scene
from geokit.canvas.theme import GREEN, RED
from geokit.core.api.mazes import as_square
from geokit.core.api.solve import solvers_for
from geokit.core.arguments import Cell, counted
from geokit.games.editor import Editor
from geokit.games.maze.editing import BRUSHES, paint, route_of
from geokit.games.maze.game import MazeGame
from geokit.games.maze.panel import MazePanel
from geokit.games.maze.sprites import standing
from geokit.games.player_link import player_button, player_for
from geokit.maze.grid import Maze


class MazeEditor(Editor[Maze]):
    def __init__(self, maze: Maze) -> None:
        super().__init__(
            self.accepted(maze).copy(), BRUSHES, (".json", ".txt", ".csv", ".png", ".svg", ".pdf")
        )
        self.routed = self.world, route_of(self.world)
        self.solver = Menu("Solver", solvers_for(maze), value="astar")
        play = Button("Play", lambda: self.open_panel(MazePanel(MazeGame(self.world))), "gk-primary")
        self.solver.classes.add("gk-right")
        actions = [*self.file_controls, self.solver, player_button("Watch", self.watch), play]
        self.lay_out(self.stage.canvas, [*self.brushes.values(), self.undo_button], actions)

    def accepted(self, world: object) -> Maze:
        return as_square(world, "The editor")

    def watch(self) -> None:
        self.open_panel(player_for(self.solver.value, self.world, goal=self.world.goal))

    def painted(self, cell: Cell, offset: np.ndarray) -> Maze:
        maze = self.world
        if self.stroke:
            before_stroke = self.history[self.stroke[1] - 1]
            if self.brush in ("Start", "Goal"):
                maze = before_stroke  # an end that is being moved leaves no trail
            elif self.brush == "Crystal" and maze is not before_stroke:
                return maze  # one crystal a press
        return paint(maze, self.brush, cell, offset)

    def render(self, now: float) -> tuple[Scene, bool]:
        maze, view, theme = self.world, self.view, self.theme
        if self.routed[0] is not maze:
            self.routed = maze, route_of(maze)
        route = self.routed[1]
        shapes: list[Layer] = [*mazes.ground(maze, view, theme)]
        if len(route.path) > 1:
            shapes.append(Lines(view.centres(route.path)[None], GREEN, width=max(view.unit * 0.2, 1.5)))
        shapes += mazes.walls(maze, view, theme)
        shapes += [standing(view, "crystal", cell) for cell in maze.goals[1:]]
        shapes += mazes.ends(view, maze.start, [maze.goal], theme)
        cost = stat("Route cost", f"{route.cost:g}" if route.path else "none")
        length = f"The route takes {counted(len(route.path) - 1, 'step')}. Paint to change it."
        return self.finish(theme.paper, shapes, RED, cost, route.note or length)
