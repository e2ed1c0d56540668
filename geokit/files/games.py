"""Games as JSON fields. Refills, levels and enemies' choices all come from the seed, so no dice are stored."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from geokit.core.arguments import Cell, brief, cell_within, instance_of, one_of, whole_number
from geokit.core.errors import GeokitError
from geokit.core.seeds import MAX_SEED
from geokit.core.storage.stored_maze import standing_place, standing_places
from geokit.games.match3.puzzle import Puzzle
from geokit.games.match3.rules import Match3, Position, history_of, rules_of
from geokit.games.match3.specials import NO_POWERS, POWERS
from geokit.games.maze.rules import (
    DIRECTIONS,
    FREEZE_MOVES,
    LIVES,
    MazeGame,
    Setup,
    resumed,
    setup_of,
    state_of,
)
from geokit.match3.board import Board, kinds_on
from geokit.match3.cascade import USUAL
from geokit.match3.matching import find_matches, is_dead
from geokit.maze.grid import Maze

Fields = dict[str, Any]
NO_CODE = "A file holds no code, so a game with your own {} cannot be saved. Save game.{}."


def match3_fields(game: Match3) -> Fields:
    if rules_of(game) != USUAL:
        raise GeokitError(NO_CODE.format("find_matches or fall", "board"))
    history = [
        [board.to_text().replace("\n", "/"), score, move, notice, list(powers.items())]
        for board, score, move, notice, powers, _ in history_of(game)
    ]
    rules = {
        "kinds": game.kinds,
        "specials": game.specials is not None,
        "max_moves": game.max_moves,
        "target": game.target,
    }
    return {
        "type": "puzzle" if isinstance(game, Puzzle) else "match3",
        "seed": game.seed,
        **rules,
        "history": history,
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
    in_order = [bool(each.move) for each in positions] == [False] + [True] * (len(positions) - 1)
    if (
        not (in_play and fitting and in_order)
        or find_matches(last)
        or len(positions) - 1 > (game.max_moves or len(positions))
    ):
        raise GeokitError("Its boards and moves could not have come from one game. The file is damaged.")
    history_of(game)[:] = positions
    return game


def _position(text: str, score: int, move: Any, notice: str, powers: list[Any]) -> Position:
    board = Board.from_text(text)
    swap = None if move is None else (cell_within(board.shape, move[0]), cell_within(board.shape, move[1]))
    placed = {cell_within(board.shape, cell): one_of("special tile", power, POWERS) for cell, power in powers}
    return Position(
        board, whole_number("score", score, 0), swap, instance_of(str, notice, '""'), placed or NO_POWERS
    )


def maze_game_fields(game: MazeGame, fields_of: Callable[[Maze], Fields]) -> Fields:
    setup, state = setup_of(game), state_of(game)
    if not isinstance(setup.enemies, bool) and any(map(callable, setup.enemies)):
        raise GeokitError(NO_CODE.format("enemy", "maze"))
    if callable(setup.algorithm):
        raise GeokitError(NO_CODE.format("generator", "maze"))
    return {
        "type": "maze game",
        **setup._asdict(),
        "maze": setup.maze and fields_of(setup.maze),
        "level": state.level.number,
        "crystals": sorted(state.crystals),
        "coins": sorted(state.coins),
        "plans": [enemy.plan for enemy in state.enemies],
        **{
            name: getattr(state, name)
            for name in ("player", "score", "lives", "heading", "turn", "frozen", "notice")
        },
    }


def maze_game_from(fields: Fields, maze_from: Callable[[Fields], Maze]) -> MazeGame:
    given = None if fields["maze"] is None else maze_from(fields["maze"])
    seed = whole_number("seed", fields["seed"], 0, MAX_SEED)
    setup = Setup(given, seed, *(fields[name] for name in Setup._fields[2:]))

    def restore(state: Any) -> Any:
        maze = state.level.maze
        crystals, coins = (
            frozenset(standing_places(maze, fields[name], name[:-1])) for name in ("crystals", "coins")
        )
        plans = [_plan(maze, plan) for plan in fields["plans"]]
        heading = tuple(fields["heading"])
        if not (
            crystals
            and crystals <= state.crystals
            and coins <= state.coins
            and heading in DIRECTIONS.values()
        ):
            raise GeokitError(
                "Its crystals, coins or heading do not belong to its level. The file is damaged."
            )
        bounds = {"score": None, "lives": LIVES, "turn": None, "frozen": FREEZE_MOVES}
        return replace(
            state,
            player=standing_place(maze, fields["player"], "player"),
            crystals=crystals,
            coins=coins,
            enemies=tuple(
                replace(enemy, plan=plan) for enemy, plan in zip(state.enemies, plans, strict=True)
            ),
            heading=heading,
            notice=instance_of(str, fields["notice"], '""'),
            **{name: whole_number(name, fields[name], 0, most) for name, most in bounds.items()},
        )

    return resumed(setup, fields["level"], restore)


def _plan(maze: Maze, cells: Any) -> tuple[Cell, ...]:
    plan = tuple(standing_place(maze, cell, "enemy") for cell in cells)
    if not plan or any(plan[at + 1] not in maze.neighbors(plan[at]) for at in range(len(plan) - 1)):
        raise GeokitError(f"An enemy's plan, {brief(cells)}, is not a path. The file is damaged.")
    return plan
