"""The rules of the maze game: what one move does."""

from dataclasses import dataclass, field, replace

from geokit.core.arguments import Cell, counted
from geokit.core.seeds import stream
from geokit.games.maze.enemies import Enemies, Enemy, make_plan
from geokit.games.maze.level import Level, Setup

DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "wait": (0, 0)}
COIN_POINTS, CRYSTAL_POINTS = 10, 50
LIVES = 3
FREEZE_MOVES = 12


@dataclass
class State:
    """All that changes in play. A move changes only a copy, so a brain that fails leaves the game as it was."""

    level: Level
    player: Cell
    crystals: frozenset[Cell]
    coins: frozenset[Cell]
    enemies: Enemies
    notice: str
    score: int
    lives: int
    heading: Cell = (0, 0)
    turn: int = 0
    frozen: int = 0  # moves until the enemies wake
    catch: "State | None" = field(default=None, compare=False)  # just as the last move ended in a catch


def opening(setup: Setup, number: int, score: int = 0, lives: int = LIVES) -> State:
    level = setup.level(number)
    state = State(
        level, level.maze.start, level.crystals, level.coins, level.enemies, level.notice, score, lives
    )
    make_plans(state, setup.seed)
    return state


def after_step(setup: Setup, before: State, step: Cell) -> State:
    """Into a wall, it is the same state."""
    (row, col), level = before.player, before.level
    to = row + step[0], col + step[1]
    if any(step) and to not in level.maze.neighbors(before.player):
        return before
    state = replace(before, player=to, heading=step, notice="", catch=None)
    state.turn += 1
    state.frozen = max(state.frozen - 1, 0)
    if to in state.coins:
        state.coins -= {to}
        state.score += COIN_POINTS
    elif to in state.crystals:
        state.crystals -= {to}
        state.score += CRYSTAL_POINTS
        state.frozen = FREEZE_MOVES  # so that a dead end is not a trap
    if not state.crystals:
        fresh = opening(setup, level.number + 1, state.score, state.lives)
        fresh.notice = f"Level {level.number} took {counted(state.turn, 'move')}. {fresh.notice}".strip()
        return fresh
    if not state.frozen:
        move_enemies(state)
    make_plans(state, setup.seed)
    return state


def move_enemies(state: State) -> None:
    """Each enemy takes the next step of its plan on every second move, so the player can outrun them."""
    moved = state.enemies
    if state.turn % 2 == 0:
        moved = tuple(Enemy(enemy.brain, enemy.plan[1:] or enemy.plan) for enemy in moved)
    for enemies in state.enemies, moved:
        for enemy in enemies:
            if enemy.cell == state.player:
                state.catch = replace(state, enemies=enemies)
                lose_life(state, enemy)
                return
    state.enemies = moved


def lose_life(state: State, enemy: Enemy) -> None:
    """Everyone goes back to the start. What was collected stays collected."""
    state.lives -= 1
    state.notice = f"Caught by the {enemy.name}. {'Back to the start.' if state.lives else 'Game over.'}"
    if state.lives:
        state.player, state.enemies = state.level.maze.start, state.level.enemies


def make_plans(state: State, seed: int) -> None:
    rng = stream(seed, "turn", state.level.number, state.turn)
    state.enemies = tuple(
        Enemy(enemy.brain, make_plan(enemy, state.level.maze, state.player, state.heading, rng))
        for enemy in state.enemies
    )


def direction_to(here: Cell, there: Cell) -> str:
    return next(name for name, step in DIRECTIONS.items() if step == (there[0] - here[0], there[1] - here[1]))
