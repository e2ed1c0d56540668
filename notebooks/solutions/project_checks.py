"""The checks for the three projects. A project imports this, and `geokit mark --exercises` reads it.

Students get this file, so it holds examples and judges, and no code that would answer an exercise.
"""

from inspect import Parameter, Signature
from itertools import pairwise

import geokit as gk

board_of, maze_of = gk.Board.from_text, gk.Maze.from_text


def exercise(name, parameters, examples, hints, compare=None, **options):
    """Add an exercise whose solution only looks its answer up. An example is the arguments, then the answer.

    `compare(answer, right)` gives a sentence that says what is wrong, or None.
    """

    def look_up(*arguments):
        return next(example[-1] for example in examples if example[:-1] == arguments)

    look_up.__signature__ = Signature(
        [Parameter(each, Parameter.POSITIONAL_ONLY) for each in parameters.split()]
    )
    if compare:
        options["judge"] = lambda answer, *arguments: compare(answer, look_up(*arguments))
    gk.exercise(name, look_up, [example[:-1] for example in examples], hints, **options)


def tiles_in(text):
    """The set of the places that are marked with a dot."""
    rows = text.split("/")
    return {(row, col) for row, line in enumerate(rows) for col, mark in enumerate(line) if mark == "."}


# Project 1: the match-3

exercise(
    "middle_of",
    "cell size",
    [((0, 0), 48, (24, 24)), ((1, 3), 48, (168, 72)), ((4, 0), 10, (5, 45)), ((2, 6), 100, (650, 250))],
    [
        "Which comes first in a cell? Which in a place?",
        "Find where the cell begins, then go half a cell more.",
    ],
    tidy=tuple,
)


def compare_cells(cell, right):
    if cell is None:
        return None if right is None else f"It gives None, but the point is in {right}."
    if right is None:
        return "The point is off the board, so it must return None."
    if tuple(cell) != right:
        return f"It gives {cell}, but the point is in {right}."
    if not all(isinstance(part, int) for part in cell):
        return f"It gives {cell}. Use int on both parts: a board needs 3, and not 3.0."
    return None


exercise(
    "cell_at",
    "x y size shape",
    [
        (5, 5, 48, (7, 7), (0, 0)),
        (150.5, 60, 48, (7, 7), (1, 3)),
        (47.9, 48, 48, (7, 7), (1, 0)),
        (45, 15, 10, (2, 5), (1, 4)),
        (15, 45, 10, (5, 2), (4, 1)),
        (336, 10, 48, (7, 7), None),
        (15, 20, 10, (2, 5), None),
        (-0.5, 10, 48, (7, 7), None),
        (10, -0.5, 48, (7, 7), None),
    ],
    [
        "The row comes from y. Both parts must be whole: 3, and not 3.0.",
        "There are four ways to be off the board. int(-0.5 / 48) is 0, but -0.5 // 48 is -1.0.",
    ],
    compare=compare_cells,
)

exercise(
    "try_swap",
    "board a b",
    [
        (board_of("ABA/CAD"), (0, 1), (1, 1), board_of("AAA/CBD")),
        (board_of("ABA/CAD"), (1, 1), (0, 1), board_of("AAA/CBD")),
        (board_of("ABA/CAD"), (0, 0), (0, 1), None),
        (board_of("ABA/ACD"), (0, 1), (1, 0), None),
        (board_of("AABCA"), (0, 2), (0, 4), None),
        (board_of("ABA/CAD"), (0, 1), (0, 1), None),
        (board_of("AB/CA/AD"), (1, 0), (1, 1), board_of("AB/AC/AD")),
    ],
    ["There are two things to ask of a swap.", "Look for a match on the new board, and not on the old one."],
)


def judge_refill(filled, board, kinds):
    if not isinstance(filled, gk.Board) or filled.shape != board.shape:
        return "It must return a Board of the same shape."
    for cell in board.cells:
        if board[cell] != 0 and filled[cell] != board[cell]:
            return f"The tile at {cell} was no gap, and has changed."
        if board[cell] == 0 and not 1 <= filled[cell] <= kinds:
            return f"The gap at {cell} needs a kind from 1 to {kinds}, and has {filled[cell]}."
    new_kinds = [filled[cell] for cell in board.cells if board[cell] == 0]
    if len(new_kinds) >= 100 and len(set(new_kinds)) < kinds:
        return f"In {len(new_kinds)} new tiles, only the kinds {sorted(set(new_kinds))} came up."
    return None


exercise(
    "refill",
    "board kinds",
    [
        (board_of("A.C"), 3, board_of("ABC")),
        (board_of("AB/CD"), 4, board_of("AB/CD")),
        (board_of("..A/B.C/CAB"), 5, board_of("EDA/BBC/CAB")),
        (gk.Board([[0] * 10] * 10), 3, gk.Board.random(10, 10, 3, seed=1)),
        (gk.Board([[0] * 12] * 12), 6, gk.Board.random(12, 12, 6, seed=1)),
    ],
    [
        "Change the lists in rows, and then make a Board of them.",
        "Each gap needs a random number of its own.",
    ],
    judge=judge_refill,
)


def judge_cascade(rounds, board, kinds):
    for number, (gapped, filled) in enumerate(rounds, 1):
        matches = gk.find_matches(board)
        if not matches:
            return f"Round {number} starts from a board with no match."
        if any(gapped[cell] != (0 if cell in matches else board[cell]) for cell in board.cells):
            return f"In round {number}, the first board must have gaps at the matches, and no other change."
        if judge_refill(filled, gk.fall(gapped), kinds):
            return f"In round {number}, the second board must be the first after a fall and then a refill."
        board = filled
    return "It stops while the board still has a match." if gk.find_matches(board) else None


def example_of_cascade(text, kinds):
    rounds = []
    for played in gk.cascade(board_of(text), kinds=kinds, seed=1).rounds:
        rows = played.before.to_numpy().copy()
        for cell in played.cleared:
            rows[cell] = 0
        rounds.append((gk.Board(rows), played.after))
    return board_of(text), kinds, rounds


exercise(
    "cascade",
    "board kinds",
    [
        example_of_cascade("ABC/CAB", 5),
        example_of_cascade("BCD/AAA", 5),
        example_of_cascade("BCD/ACB/ADC/ABB", 4),
        example_of_cascade("BCCA/BCDB/AADC/AAAD/CCDD", 4),
    ],
    ["It is lesson 3's settle, with a refill and a list.", "Look for matches again after the refill."],
    judge=judge_cascade,
    forbid=["gk.cascade"],
)

exercise(
    "drops",
    "board",
    [
        (board_of("A/."), {(0, 0): 1}),
        (board_of("./A"), {(1, 0): 0}),
        (board_of("A/./B/./C"), {(0, 0): 2, (2, 0): 1, (4, 0): 0}),
        (board_of("AB./.C./..D"), {(0, 0): 2, (0, 1): 1, (1, 1): 1, (2, 2): 0}),
        (board_of("../.."), {}),
    ],
    [
        "Count every gap below the tile, and not only those that touch it.",
        "A tile that stays has a drop of 0.",
    ],
)


# Project 2: the isometric maze


def example_of_floor(rows, cols, seed):
    maze = gk.generate(rows, cols, seed=seed)
    return maze, {(row - 1, col - 1) for row, col in maze.to_tiles().cells}


exercise(
    "floor_of",
    "maze",
    [
        (gk.Maze(1, 2), {(0, 0), (0, 2)}),
        *(example_of_floor(rows, cols, seed=rows) for rows, cols in [(1, 1), (1, 2), (2, 1), (2, 3), (4, 3)]),
    ],
    ["Each cell gives one tile, and so does each passage.", "What is halfway between two doubled cells?"],
    tidy=lambda floor: sorted(set(floor)),
    forbid=["to_tiles", "to_array"],
)


def edges_of(corners):
    """A polygon in a form that is the same from any first corner, and either way round."""
    points = [tuple(corner) for corner in corners]
    return sorted(sorted(edge) for edge in pairwise([*points, points[0]]))


def compare_corners(corners, right):
    if missed := set(right) - {tuple(corner) for corner in corners}:
        return f"It has no corner at {min(missed)}."
    if len(corners) != len(right):
        return f"It gives {len(corners)} corners, and must give {len(right)}."
    if edges_of(corners) != edges_of(right):
        return "The corners are right, but in this order they make a bow tie. Go round the shape."
    return None


def compare_sides(faces, right):
    for name, face, right_face in zip(
        ["left side, which comes first", "right side"], faces, right, strict=True
    ):
        if fault := compare_corners(face, right_face):
            return f"Look at the {name}. {fault}"
    return None


exercise(
    "diamond",
    "x y width height",
    [
        (0, 0, 4, 2, [(0, -1), (2, 0), (0, 1), (-2, 0)]),
        (100, 50, 56, 28, [(100, 36), (128, 50), (100, 64), (72, 50)]),
        (10, 30, 6, 20, [(10, 20), (13, 30), (10, 40), (7, 30)]),
    ],
    [
        "Each corner is half a width, or half a height, from the middle.",
        "The corners must go round the shape.",
    ],
    compare=compare_corners,
)

exercise(
    "sides",
    "x y width height depth",
    [
        (0, 0, 4, 2, 5, ([(-2, 0), (0, 1), (0, 6), (-2, 5)], [(2, 0), (0, 1), (0, 6), (2, 5)])),
        (
            *(100, 50, 56, 28, 16),
            ([(72, 50), (100, 64), (100, 80), (72, 66)], [(128, 50), (100, 64), (100, 80), (128, 66)]),
        ),
    ],
    ["Both sides share the diamond's lowest corner.", "Go round each side, and give the left one first."],
    compare=compare_sides,
)

CROSS = tiles_in("#.#/.../#..")
exercise(
    "step",
    "floor tile key",
    [
        (CROSS, (1, 1), "ArrowUp", (0, 1)),
        (CROSS, (1, 1), "ArrowRight", (1, 2)),
        (CROSS, (1, 1), "ArrowDown", (2, 1)),
        (CROSS, (1, 1), "ArrowLeft", (1, 0)),
        (CROSS, (1, 0), "ArrowDown", (1, 0)),
        (CROSS, (0, 1), "ArrowUp", (0, 1)),
        (CROSS, (1, 2), "ArrowDown", (2, 2)),
        (CROSS, (1, 1), "Shift", (1, 1)),
    ],
    ["Work out where the step would lead, and then ask if that is floor.", "Not every key is in STEPS."],
)


def judge_scatter(crystals, floor, start, count):
    if not isinstance(crystals, set | frozenset):
        return "It must return a set."
    if start in crystals or not crystals <= floor:
        return "Each crystal must be on the floor, and not at the start."
    wanted = min(count, len(floor) - 1)
    return None if len(crystals) == wanted else f"It must give {wanted}, and gives {len(crystals)}."


exercise(
    "scatter",
    "floor start count",
    [
        (tiles_in(".."), (0, 0), 1, {(0, 1)}),
        (tiles_in(".."), (0, 1), 3, {(0, 0)}),
        (CROSS, (1, 1), 0, set()),
        (CROSS, (1, 1), 2, {(0, 1), (2, 2)}),
        (CROSS, (2, 1), 5, CROSS - {(2, 1)}),
        (CROSS, (2, 1), 9, CROSS - {(2, 1)}),
    ],
    ["Take the start out before you pick.", "random.sample refuses to pick more than there are."],
    judge=judge_scatter,
)


# Project 3: every crystal, faster


class Table(dict):
    """A function that a verdict can show, as the table of its answers."""

    def __call__(self, state):
        if state not in self:
            raise LookupError(f"A* never needs to expand {state!r}: its cost so far + estimate is too high")
        return self[state]


def example_of_search(roads, path, guesses=None, goals=("G",)):
    """A problem that starts at "S". A state that is left out of `roads` must never be expanded."""
    states = dict.fromkeys([*roads, *(after for moves in roads.values() for after, cost in moves)])
    moves = Table({goal: [] for goal in goals} | roads)
    is_goal = Table({state: state in goals for state in states})
    estimate = Table(dict.fromkeys(states, 0) | (guesses or {}))
    return "S", moves, is_goal, estimate, path


exercise(
    "search",
    "start moves is_goal estimate",
    [
        example_of_search({"S": [("G", 1)]}, ["S", "G"]),
        example_of_search({"S": [("A", 1)], "A": []}, ["S"], goals=["S"]),
        example_of_search({"S": [("A", 1)], "A": [("S", 1)]}, None),
        # The goal is first found by a dear way.
        example_of_search({"S": [("G", 9), ("A", 1)], "A": [("G", 1)]}, ["S", "A", "G"]),
        example_of_search({"S": [("G", 5), ("A", 1)], "A": [("H", 2)]}, ["S", "A", "H"], goals=["G", "H"]),
        # The estimate alone leads the wrong way.
        example_of_search(
            {"S": [("A", 5), ("B", 1)], "A": [("G", 1)], "B": [("G", 3)]}, ["S", "B", "G"], {"B": 3}
        ),
        # Estimates that are added up along the way lead the wrong way too.
        example_of_search(
            {"S": [("G", 4), ("A", 1)], "A": [("B", 1)], "B": [("G", 1)]},
            ["S", "A", "B", "G"],
            {"A": 2, "B": 1},
        ),
        # Only a search that ignores the estimate expands C.
        example_of_search({"S": [("C", 1), ("A", 2)], "A": [("G", 2)]}, ["S", "A", "G"], {"C": 9, "A": 2}),
        # B is expanded before its cheapest way is found.
        example_of_search(
            {"S": [("A", 1), ("B", 3), ("G", 6)], "A": [("B", 1)], "B": [("G", 3)]},
            ["S", "A", "B", "G"],
            {"A": 4},
        ),
        # These two states tie, and cannot be compared.
        example_of_search({"S": [("shop", 1), (3, 1)], "shop": [("G", 2)], 3: [("G", 1)]}, ["S", 3, "G"]),
    ],
    [
        "Start from your astar of lesson 9, and replace each use of the maze.",
        "Test for a goal as a state leaves the heap. Keep the estimate out of cost_so_far.",
    ],
    tidy=lambda path: list(path) if path else None,
)


def state(cell, *held):
    return cell, frozenset(held)


def moves_to(*states):
    return [(each, 1) for each in states]


def compare_moves(moves, right):
    for move in moves:
        if move not in right:
            return f"It gives the move {move}. The right moves are {right}."
        if not isinstance(move[0][1], frozenset):
            return "A state must hold a frozenset. A plain set can change, so a search cannot store it."
    for move in right:
        if move not in moves:
            return f"It leaves out the move {move}."
    return "It gives a move twice." if len(moves) > len(right) else None


HALL, ONE_DOOR = maze_of("....."), {(0, 3): (0, 0)}
TWO_DOORS = {(0, 3): (0, 1), (0, 4): (0, 0)}
exercise(
    "door_moves",
    "maze doors state",
    [
        (HALL, {}, state((0, 0)), moves_to(state((0, 1)))),
        (HALL, ONE_DOOR, state((0, 1)), moves_to(state((0, 0), (0, 0)), state((0, 2)))),
        (HALL, ONE_DOOR, state((0, 2)), moves_to(state((0, 1)))),
        (HALL, ONE_DOOR, state((0, 2), (0, 0)), moves_to(state((0, 1), (0, 0)), state((0, 3), (0, 0)))),
        (HALL, TWO_DOORS, state((0, 3), (0, 1)), moves_to(state((0, 2), (0, 1)))),
        (
            HALL,
            TWO_DOORS,
            state((0, 1), (0, 1)),
            moves_to(state((0, 0), (0, 0), (0, 1)), state((0, 2), (0, 1))),
        ),
        (maze_of(".#/.."), {}, state((0, 0)), moves_to(state((1, 0)))),
    ],
    [
        "For each neighbour, ask two things. May I enter it? Does a key lie there?",
        "A move is ((cell, keys), 1), and keys is a frozenset. doors.values() gives the cells of all the keys.",
    ],
    compare=compare_moves,
)


def walk(start, directions):
    """A path, from letters for up, right, down and left."""
    steps = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}
    path = [start]
    for letter in directions:
        (row, col), (down, across) = path[-1], steps[letter]
        path.append((row + down, col + across))
    return path


def fault_in_walk(path, maze, start):
    if not path or path[0] != start:
        return f"It must return a list of cells that begins at {start}."
    for a, b in pairwise(path):
        if b not in maze.neighbors(a):
            return f"Its path goes from {a} to {b}, which is not a step."
    return None


def example_of_escape(text, doors, directions):
    maze = maze_of(text)
    return maze, doors, maze.start, maze.goal, walk(maze.start, directions) if directions else None


ESCAPES = [
    example_of_escape("S.G", {}, "RR"),
    example_of_escape(".S..G", ONE_DOOR, "LRRRR"),
    example_of_escape("S..G", {(0, 1): (0, 2)}, None),
    example_of_escape("....S.G", {(0, 5): (0, 0), (0, 2): (0, 3)}, "LLLLRRRRRR"),
    example_of_escape("S.G/.../.##/.##/.##", {(0, 1): (4, 0)}, "DRRU"),  # the key is not worth fetching
    example_of_escape(".S.G/#.#./#.#./#...", {(0, 2): (0, 0)}, "LRRR"),  # and here it is
]


def judge_escape(path, maze, doors, start, goal):
    best = next(example[-1] for example in ESCAPES if example[:2] == (maze, doors))
    if best is None:
        return "There is no way to the goal, so it must return None." if path else None
    if fault := fault_in_walk(path, maze, start):
        return fault
    for position, cell in enumerate(path):
        if cell in doors and doors[cell] not in path[:position]:
            return f"It enters the door at {cell} without the key from {doors[cell]}."
    if path[-1] != goal:
        return f"Its path ends at {path[-1]}, and not at the goal."
    return (
        f"It takes {len(path) - 1} steps, and the best takes {len(best) - 1}."
        if len(path) > len(best)
        else None
    )


exercise(
    "escape",
    "maze doors start goal",
    ESCAPES,
    [
        "The first state holds no keys. Which states are goals?",
        "search gives states, and you must give cells.",
    ],
    judge=judge_escape,
)

exercise(
    "crystal_moves",
    "maze state",
    [
        (HALL, state((0, 0), (0, 4)), moves_to(state((0, 1), (0, 4)))),
        (HALL, state((0, 3), (0, 4)), moves_to(state((0, 2), (0, 4)), state((0, 4)))),
        (HALL, state((0, 1), (0, 0), (0, 4)), moves_to(state((0, 0), (0, 4)), state((0, 2), (0, 0), (0, 4)))),
        (maze_of(".#/.."), state((0, 0), (1, 1)), moves_to(state((1, 0), (1, 1)))),
    ],
    ["The crystal that goes is the one on the cell that you step to.", "A move is ((cell, crystals), 1)."],
    compare=compare_moves,
)


def crystals_left(maze, cell, crystals):
    return len(crystals)


def two_for_each_crystal(maze, cell, crystals):
    return 2 * len(crystals)


def always_one(maze, cell, crystals):
    return 1


def nearest_first_tour(maze, cell, crystals):
    return gk.tour(maze, cell, crystals, method="greedy").cost


def judge_too_large(found, maze, estimate):
    is_admissible = estimate is crystals_left
    if found is None:
        return (
            None
            if is_admissible
            else f"It found nothing, but {estimate.__name__} is too large in some state."
        )
    cell, crystals = found
    if cell not in maze.cells or cell in crystals or not set(crystals) <= set(maze.goals):
        return "A state is a cell of the maze, and a frozenset of the maze's crystals that does not hold that cell."
    guess, truth = estimate(maze, cell, frozenset(crystals)), gk.tour(maze, cell, crystals).cost
    return None if guess > truth else f"In that state the estimate is {guess:g}, and the truth is {truth:g}."


exercise(
    "too_large",
    "maze estimate",
    [
        (maze_of("S.G"), crystals_left, None),
        (maze_of("S.G"), always_one, state((0, 0))),
        (maze_of("S.G"), two_for_each_crystal, state((0, 1), (0, 2))),
        (maze_of("G.G/S#G"), crystals_left, None),
        (maze_of("SG..G.G"), two_for_each_crystal, state((0, 0), (0, 1))),
        (maze_of("G..G...GS"), nearest_first_tour, state((0, 2), (0, 0), (0, 3), (0, 7))),
    ],
    [
        "Three loops will do: the size of the set, the set, and the cell.",
        "Equal to the truth is not too large.",
    ],
    judge=judge_too_large,
)

HOOK, FORK = maze_of(".#./.#./..."), maze_of("...../##.##/##.##/##.##")
exercise(
    "farthest",
    "maze cell crystals",
    [
        (HALL, *state((0, 1), (0, 4)), 3),
        (HALL, *state((0, 1)), 0),
        (HALL, *state((0, 3), (0, 0), (0, 4)), 3),
        (HOOK, *state((0, 0), (0, 2), (2, 2)), 6),
        (FORK, *state((0, 0), (0, 2), (0, 4), (3, 2)), 5),
    ],
    [
        "steps_from(maze, crystal)[cell] is the steps between the two.",
        "Walls count, so Manhattan will not do.",
    ],
)

exercise(
    "tree_length",
    "maze crystals",
    [
        (HALL, frozenset(), 0),
        (HALL, frozenset([(0, 2)]), 0),
        (HALL, frozenset([(0, 0), (0, 3)]), 3),
        (HALL, frozenset([(0, 0), (0, 1), (0, 3), (0, 4)]), 4),
        (HOOK, frozenset([(0, 0), (0, 2), (2, 1)]), 6),
        (FORK, frozenset([(0, 0), (0, 2), (0, 4), (3, 2)]), 7),
        (FORK, frozenset([(0, 0), (0, 4), (3, 2)]), 9),
    ],
    [
        "Keep two sets, inside and outside, and go on until outside is empty.",
        "The next link may start at any crystal inside, and not only at the last one that came in.",
    ],
)


def cavern(seed, crystals):
    maze = gk.generate(8, 10, seed=seed, loops=0.25)
    maze.goals = maze_of(crystals).goals
    return maze


CAVERNS = [
    cavern(4, "..GG...GGG/..G.G..G../G..G.....G/.G....G.GG/..G....G../.GGGG...../..G......./G......G.."),
    cavern(7, "....GGGGGG/G.GG..G.../G.......G./......GG../..G....G../.G.GG.G.../.....G...G/.G..G....."),
    cavern(22, "...GG..GG./.GGG..GGG./G..GG..G../G.G..G..G./.G...G..../.....GG.G./.........G/.........."),
]
GOOD_TOURS = [
    "DDDRLUUURDDRRUULDURDRURRRDURRDDDLLDLUDLLDULDULDLDDLRURRRRRRD",
    "DURDRRDDDDDDRRRURRRLLULUUULULURRDURRRDLDLDDRRDLDLLLLUULLDDDLULURUULU",
    "RDLDDDRRRRRUULLLDUURUDRRRULLRRRDRDDLUDRRUUULRDDDDLDDRDLLULLUR",
]


def judge_quick_tour(path, maze, start, crystals):
    if fault := fault_in_walk(path, maze, start):
        return fault
    if missed := set(crystals) - set(path):
        return f"It misses the crystal at {min(missed)}."
    greedy = gk.tour(maze, start, crystals, method="greedy").cost
    steps, most = len(path) - 1, int(0.9 * greedy)
    return (
        f"It takes {steps} steps. Nearest-first takes {greedy:g}, so {most} is the most."
        if steps > most
        else None
    )


exercise(
    "quick_tour",
    "maze start crystals",
    [
        (maze, maze.start, maze.goals, walk(maze.start, tour))
        for maze, tour in zip(CAVERNS, GOOD_TOURS, strict=True)
    ],
    [
        "Your collect_all takes any estimate, even one that is too large.",
        "If it is stopped, raise the weight or cache more. If its tour is too long, lower the weight.",
    ],
    judge=judge_quick_tour,
)
