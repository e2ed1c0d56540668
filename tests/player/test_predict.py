"""Predict asks only what the visible state decides, and accepts every choice that chance could make."""

from collections import defaultdict

import pytest

import geokit as gk
from geokit.core.api.generate import GENERATORS
from geokit.player.predict import Quiz
from tests.player import styles

MAZE = gk.generate(5, 6, seed=3, loops=0.3, terrain=0.4)


def quiz_of(run):
    return Quiz(run._narration)


def visible(run, step):
    """The line, the maze and the variables: all that a person has to go on."""
    values = run.steps[step].variables
    maze = values["maze"]
    shown = {name: sorted(each) if isinstance(each, set) else each for name, each in values.items()}
    shown |= {"maze": {cell: maze.neighbors(cell) for cell in maze.cells}, "rng": None}
    return run.steps[step].line, repr(sorted(shown.items()))


@pytest.mark.parametrize("name", GENERATORS)
def test_one_picture_has_one_answer_whatever_chance_does(name):
    answers = defaultdict(list)
    for seed in range(12):
        run = gk.watch(name, gk.Maze(2, 3), seed=seed)
        for question in quiz_of(run).questions:
            answers[visible(run, question.asked_at), question.prompt].append(question.answer)
    assert all(len(set(same)) == 1 for same in answers.values())
    assert name in ("caves", "kruskal") or any(len(same) > 1 for same in answers.values())


def test_both_of_the_binary_trees_choices_are_right():
    run = gk.watch("binary_tree", gk.Maze(6, 8), seed=1)
    quiz = quiz_of(run)
    assert len(quiz.questions) == 47
    for question in quiz.questions:
        row, col = run.steps[question.asked_at].variables["cell"]
        assert question.answer == {cell for cell in [(row - 1, col), (row, col - 1)] if min(cell) >= 0}
        assert {quiz.mark(question, {cell}) for cell in question.answer} == {"Right!"}
    assert quiz.mark(quiz.questions[0], {(5, 7)}).startswith("Not quite") and quiz.score == "47 of 47 right"


def test_the_backtrackers_options_are_not_on_show_when_it_asks():
    run = gk.watch("backtracker", gk.Maze(4, 4), seed=2)
    questions = quiz_of(run).questions
    assert len(questions) == 15
    for question in questions:
        step = run.steps[question.asked_at].variables
        assert question.answer == set(step["maze"].adjacent(step["cell"])) - step["visited"]
        assert set(step.get("options", ())) != question.answer


def test_kruskal_asks_for_a_root():
    run = gk.watch("kruskal", gk.Maze(3, 4), seed=1)
    questions = quiz_of(run).questions
    for question in questions:
        values = run.steps[question.asked_at].variables
        cell = values["cell"]
        while values["parent"][cell] != cell:
            cell = values["parent"][cell]
        assert question.answer == {cell}
    assert questions


@pytest.mark.parametrize(
    ("search", "first"),
    [
        ("bfs", lambda frontier: frontier[0]),
        (styles.textbook, lambda frontier: frontier[0]),
        ("dfs", lambda frontier: frontier[-1]),
        ("dijkstra", lambda frontier: min(frontier)[-1]),
        ("astar", lambda frontier: min(frontier)[-1]),
    ],
)
def test_a_search_asks_what_leaves_the_frontier(search, first):
    run = gk.watch(search, MAZE)
    questions = quiz_of(run).questions
    assert len(questions) > 8
    for question in questions:
        assert question.answer == {first(run.steps[question.asked_at].variables["frontier"])}


def test_any_cell_may_leave_a_set():
    def flood(maze, start):
        todo, seen = {start}, {start}
        while todo:
            new = set(maze.neighbors(todo.pop())) - seen
            todo |= new
            seen |= new

    run = gk.watch(flood, MAZE)
    questions = quiz_of(run).questions
    assert max(len(question.answer) for question in questions) > 1
    assert all(question.answer == run.steps[question.asked_at].variables["todo"] for question in questions)


def test_a_cascade_asks_for_each_round_once_its_board_is_there():
    board = gk.Board.from_text("AAA/ABC/ACB")
    cascade = next(found for seed in range(99) if len((found := gk.cascade(board, seed)).rounds) == 3)
    quiz = quiz_of(gk.watch(cascade))
    for question, played in zip(quiz.questions, cascade.rounds, strict=True):
        assert quiz.narration.board_at(question.asked_at) == played.before
        assert question.answer == set(played.matches)
    assert (
        quiz.mark(quiz.questions[0], {(0, 0), (2, 2)}) == "Not quite: you found 1 of 5, and chose 1 too many."
    )


def test_a_binary_search_asks_once_about_each_probe():
    def search(items, wanted):
        low, high = 0, len(items) - 1
        while low <= high:
            middle = (low + high) // 2
            if items[middle] == wanted:
                return middle
            if items[middle] < wanted:
                low = middle + 1
            else:
                high = middle - 1
        return None

    questions = quiz_of(gk.watch(search, list(range(0, 30, 2)), 8)).questions
    assert [question.answer for question in questions] == [{(0, probe)} for probe in (7, 3, 5, 4)]
    assert {question.prompt for question in questions} == {"Click the item that will be read next."}


def test_on_a_graph_it_speaks_of_nodes():
    def depths(graph, node, depth):
        for near in graph[node]:
            depth[near] = depth[node] + 1
            depths(graph, near, depth)

    def flood(graph):
        todo = {"a"}
        while todo:
            todo |= set(graph[todo.pop()])

    star = {"a": list("bcdef"), **{leaf: [] for leaf in "bcdef"}}
    for run in gk.watch(depths, star, "a", {"a": 0}), gk.watch(flood, star):
        quiz = quiz_of(run)
        said = [text for each in quiz.questions for text in (each.prompt, quiz.mark(each, set()))]
        assert "node" in said[0] and not any("cell" in text for text in said)
