"""What a run is drawn on: a maze, a board, a graph, tables, linked objects, or nothing."""

from geokit.canvas.theme import Theme
from geokit.canvas.view import Box
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.player.board.picture import BoardSteps
from geokit.player.board.sentences import BoardNarration
from geokit.player.graph.finding import graphs_in
from geokit.player.graph.linked import LinkedNarration, LinkedSteps, structures_in
from geokit.player.graph.picture import GraphSteps
from geokit.player.graph.sentences import MOST_NODES, GraphNarration
from geokit.player.maze.picture import MazeSteps
from geokit.player.maze.sentences import MazeNarration
from geokit.player.narration import Narration, Setting, fault_contained
from geokit.player.recorder.facts import Trace
from geokit.player.roles import Roles
from geokit.player.step_picture import StepPicture
from geokit.player.table.finding import tables_in
from geokit.player.table.picture import TableSteps
from geokit.player.table.sentences import TableNarration

PICTURES: dict[type[Narration], type[StepPicture]] = {
    MazeNarration: MazeSteps,
    BoardNarration: BoardSteps,
    GraphNarration: GraphSteps,
    LinkedNarration: LinkedSteps,
    TableNarration: TableSteps,
    Narration: StepPicture,
}


def narrate(trace: Trace, setting: Setting) -> Narration:
    with fault_contained("this run"):
        narration = MazeNarration.of(trace, setting) or BoardNarration.of(trace, setting)
        narration = narration or _on_plain_data(trace, setting)
        narration.drawable |= {
            name
            for name, values in trace.values_by_name.items()
            if any(isinstance(value, Maze | Board) for value in values[:1])
        }
        return narration
    narration = Narration(trace, setting)
    narration.remark = "geokit could not draw this run, which is no fault of the function."
    return narration


def _on_plain_data(trace: Trace, setting: Setting) -> Narration:
    """The first of: a graph of neighbours, a grid, a list of edges, linked objects, and any other table."""
    roles, plain, on = Roles(trace), Narration(trace, setting), setting.on
    tables = tables_in(trace, roles, setting)
    graphs = [*graphs_in(trace, roles, setting), *structures_in(trace)]
    drawable = {name for each in graphs for name in each.names} | {name for t in tables for name in t.names}
    plain.drawable = drawable
    asked = [graph for graph in graphs if any(setting.styles.get(name) == "graph" for name in graph.names)]
    if on:
        graphs = [graph for graph in graphs if on in graph.names]
        tables = tables if tables and on in tables[0].names else []
    else:
        graphs = asked or [graph for graph in graphs if graph.is_followed]
        tables = [table for table in tables if table.is_used]
        if not asked and tables and tables[0].is_grid:
            graphs = [graph for graph in graphs if graph.comes_before_grids]
    narration: Narration
    if graphs and len(graphs[0].edges) > MOST_NODES:
        narration = plain.too_large(f"This graph has {len(graphs[0].edges):,} nodes")
    elif graphs:
        narration = (GraphNarration if graphs[0].live is not None else LinkedNarration)(
            plain, roles, graphs[0]
        )
    else:
        narration = TableNarration.on_tables(plain, roles, tables) if tables else plain
    narration.drawable = drawable
    return narration


def picture_of(narration: Narration, box: Box, theme: Theme, isometric: bool = False) -> StepPicture:
    return PICTURES[type(narration)](narration, box, theme, isometric)
