"""What a run is drawn on: a maze, a board, a graph, tables, linked objects, or nothing."""

from collections import Counter

from geokit.canvas.theme import Theme
from geokit.canvas.view import Box
from geokit.match3.board import Board
from geokit.maze.grid import Maze
from geokit.player.board.picture import BoardSteps
from geokit.player.board.sentences import BoardNarration
from geokit.player.graph.finding import graphs_in
from geokit.player.graph.graph import MOST_NODES
from geokit.player.graph.linked import LinkedNarration, LinkedSteps, Structure, structures_in
from geokit.player.graph.picture import GraphSteps
from geokit.player.graph.sentences import GraphNarration
from geokit.player.maze.picture import MazeSteps
from geokit.player.maze.sentences import MazeNarration
from geokit.player.narration import Narration, Setting, fault_contained
from geokit.player.recorder.facts import Trace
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
    plain = Narration(trace, setting)
    with fault_contained("this run"):
        narration = _on_maze_or_board(trace, setting) or _on_plain_data(plain)
        worlds = (
            name for name, held in trace.values_by_name.items() if held and isinstance(held[0], Maze | Board)
        )
        narration.drawable = plain.drawable.union(worlds)
        return narration
    plain.remark = "geokit could not draw this run, which is no fault of the function."
    return plain


def _on_maze_or_board(trace: Trace, setting: Setting) -> Narration | None:
    """The maze that is used most, or else the first board."""
    objects = trace.objects_called(setting.on)
    if mazes := [each for each in objects if isinstance(each, Maze)]:
        uses = Counter(id(request.owner) for request in trace.requests)
        return MazeNarration(trace, setting, max(mazes, key=lambda maze: uses[id(maze)]))
    return next((BoardNarration(trace, setting, each) for each in objects if isinstance(each, Board)), None)


def _on_plain_data(plain: Narration) -> Narration:
    """The first of: a graph of neighbours, a grid, a list of edges, linked objects, and any other table."""
    trace, on = plain.trace, plain.setting.on
    asked = {name for name, style in plain.setting.styles.items() if style == "graph"}
    tables = tables_in(trace, plain.roles, plain.setting)
    graphs = [*graphs_in(trace, plain.roles, asked), *structures_in(trace)]
    plain.drawable.update(*(graph.names for graph in graphs), *(table.names for table in tables))
    if on or asked:
        graphs = [graph for graph in graphs if ({on} if on else asked) & {*graph.names}]
        tables = tables if tables and on in (None, *tables[0].names) else []
    else:
        graphs = [graph for graph in graphs if graph.is_followed]
        if any(table.is_grid for table in tables):
            graphs = [graph for graph in graphs if graph.lists_neighbours and len(graph.nodes) <= MOST_NODES]
    if not graphs:
        return TableNarration.on_tables(plain, tables) if tables else plain
    if len(graphs[0].nodes) > MOST_NODES:
        return plain.too_large(f"This graph has {len(graphs[0].nodes):,} nodes")
    return (LinkedNarration if isinstance(graphs[0], Structure) else GraphNarration)(plain, graphs[0])


def picture_of(narration: Narration, box: Box, theme: Theme, isometric: bool = False) -> StepPicture:
    return PICTURES[type(narration)](narration, box, theme, isometric)
