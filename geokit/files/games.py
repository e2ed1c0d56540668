"""Games as JSON fields. Refills, levels and enemies' choices all come from the seed, so no dice are stored."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from geokit.core.arguments import Cell, brief, cell_within, instance_of, one_of, whole_number
from geokit.core.errors import GeokitError
from geokit.core.limits import MAX_GENERATED_SIDE
from geokit.core.seeds import MAX_SEED
from geokit.core.storage.stored_maze import standing_place, standing_places
from geokit.files.mazes import Fields, maze_fields, maze_from
from geokit.games.match3.game import Match3
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import Position
from geokit.games.match3.specials import NO_POWERS, POWERS
from geokit.games.maze.enemies import Enemy
from geokit.games.maze.game import MazeGame, opening_of
from geokit.games.maze.level import Setup
from geokit.games.maze.rules import CRYSTAL_POINTS, DIRECTIONS, FREEZE_MOVES, LIVES
from geokit.match3.board import Board, kinds_on
from geokit.match3.cascade import USUAL
from geokit.match3.matching import find_matches, is_dead
from geokit.maze.grid import Maze

NO_CODE = "A file holds no code, so a game with your own {} cannot be saved. Save game.{}."


def match3_fields(game: Match3) -> Fields:
    if game._rules != USUAL:
        raise GeokitError(NO_CODE.format("find_matches or fall", "board"))
    history = [
        [board.to_text().replace("\n", "/"), score, move, notice, list(powers.items())]
        for board, score, move, notice, powers, _ in game._history
    ]
    return {
        "type": "puzzle" if isinstance(game, Puzzle) else "match3",
        "seed": game.seed,
        "kinds": game.kinds,
        "specials": game._terms.specials,
        "max_moves": game.max_moves,
        "target": game.target,
        "history": history,
        "by_bot": game._by_bot,
        "hints": game._hints,
    }


def match3_from(fields: Fields) -> Match3:
    positions = [_position(*entry) for entry in fields["history"]]
    first, last = positions[0].board, positions[-1].board
    seed = whole_number("seed", fields["seed"], 0, MAX_SEED)
    limits = {"max_moves": fields["max_moves"], "target": fields["target"]}
    if fields["type"] == "puzzle":
        game: Match3 = Puzzle(first, **limits, seed=seed)
    else:
        game = Match3(first, kinds=fields["kinds"], seed=seed, specials=fields["specials"], **limits)
    in_play = fields["type"] == "puzzle" or (all(map(all, last)) and not is_dead(last))
    fitting = all(
        each.board.shape == first.shape and kinds_on(each.board) <= game.kinds for each in positions
    )
    in_order = not positions[0].move and all(each.move for each in positions[1:])
    in_time = not game.max_moves or len(positions) - 1 <= game.max_moves
    if not (in_play and fitting and in_order and in_time) or find_matches(last):
        raise GeokitError("Its boards and moves could not have come from one game. The file is damaged.")
    game._history, game._by_bot = positions, bool(fields.get("by_bot"))
    game._hints = whole_number("hints", fields.get("hints", 0), 0)
    return game


def _position(text: str, score: int, move: Any, notice: str, powers: list[Any]) -> Position:
    board = Board.from_text(text)
    swap = None if move is None else (cell_within(board.shape, move[0]), cell_within(board.shape, move[1]))
    placed = {cell_within(board.shape, cell): one_of("special tile", power, POWERS) for cell, power in powers}
    return Position(
        board, whole_number("score", score, 0), swap, instance_of(str, notice, '""'), placed or NO_POWERS
    )


def maze_game_fields(game: MazeGame) -> Fields:
    setup, state = game._setup, game._state
    if not isinstance(setup.enemies, bool) and any(map(callable, setup.enemies)):
        raise GeokitError(NO_CODE.format("enemy", "maze"))
    if callable(setup.algorithm):
        raise GeokitError(NO_CODE.format("generator", "maze"))
    return {
        "type": "maze game",
        **setup._asdict(),
        "maze": setup.maze and maze_fields(setup.maze),
        "level": state.level.number,
        "crystals": sorted(state.crystals),
        "coins": sorted(state.coins),
        "plans": [enemy.plan for enemy in state.enemies],
        **{
            name: getattr(state, name)
            for name in ("player", "score", "lives", "heading", "turn", "frozen", "notice")
        },
        "by_bot": game._by_bot,
    }


def maze_game_from(fields: Fields) -> MazeGame:
    given = None if fields["maze"] is None else maze_from(fields["maze"])
    seed = whole_number("seed", fields["seed"], 0, MAX_SEED)
    setup = Setup(given, seed, *(fields[name] for name in Setup._fields[2:])).checked()
    level = whole_number("level", fields["level"], setup.first_level)
    bounds = {"score": None, "lives": LIVES, "turn": None, "frozen": FREEZE_MOVES}
    counts: Fields = {name: whole_number(name, fields[name], 0, most) for name, most in bounds.items()}
    # This comes first, as the maze of a high level takes many seconds to make.
    if counts["score"] // CRYSTAL_POINTS + len(fields["crystals"]) < _fewest_crystals(setup, level):
        raise GeokitError(f"Its score and crystals are too few for level {level:,}. The file is damaged.")
    game = opening_of(setup, level)
    game._by_bot, state = bool(fields.get("by_bot")), game._state
    maze, heading = state.level.maze, tuple(fields["heading"])
    crystals = frozenset(standing_places(maze, fields["crystals"], "crystal"))
    coins = frozenset(standing_places(maze, fields["coins"], "coin"))
    if not (
        crystals and crystals <= state.crystals and coins <= state.coins and heading in DIRECTIONS.values()
    ):
        raise GeokitError("Its crystals, coins or heading do not belong to its level. The file is damaged.")
    plans = zip(state.enemies, fields["plans"], strict=True)
    game._state = replace(
        state,
        enemies=tuple(Enemy(enemy.brain, _plan(maze, cells)) for enemy, cells in plans),
        player=standing_place(maze, fields["player"], "player"),
        crystals=crystals,
        coins=coins,
        heading=heading,
        notice=instance_of(str, fields["notice"], '""'),
        **counts,
    )
    return game


def _fewest_crystals(setup: Setup, level: int) -> int:
    """Those that a game has had up to this level: one for each level won, and more on a large generated one."""
    won = level - setup.first_level
    if setup.maze and not won:
        return 0
    return won + min(level, setup.side(level) // 10, MAX_GENERATED_SIDE // 10)


def _plan(maze: Maze, cells: Any) -> tuple[Cell, ...]:
    plan = tuple(standing_place(maze, cell, "enemy") for cell in cells)
    if not plan or any(b not in maze.neighbors(a) for a, b in pairwise(plan)):
        raise GeokitError(f"An enemy's plan, {brief(cells)}, is not a path. The file is damaged.")
    return plan
