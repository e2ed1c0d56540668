import inspect
from itertools import pairwise

import pytest
from playwright.sync_api import expect

import geokit as gk
from geokit.canvas.theme import GREEN, RED
from tests.browser.lab import wait_until
from tests.player import styles

MAZE = "gk.generate(6, 8, seed=1, loops=0.3)"
BFS = f"from collections import deque\n{inspect.getsource(styles.trail)}{inspect.getsource(styles.textbook)}"
BFS += f"run = gk.watch(textbook, {MAZE}); run"


def test_stepping_both_ways(nb):
    panel = nb.show(BFS)
    panel.keys("ArrowRight", "ArrowRight")
    expect(panel.root).to_contain_text("Expanded 2")
    second, cell = panel.settled(), nb.value("run.steps[top().position].variables['cell']")
    expect(panel.sentence).to_contain_text(f"Expanding {cell}.")
    expect(panel.root.locator(".gk-current")).to_contain_text("maze.neighbors(cell)")
    on_ring = nb.place((cell[0], cell[1] + 0.3))
    assert panel.colours([on_ring]) == [RED]
    panel.press("Forward one step")
    assert panel.settled() != second
    panel.press("Back one step")
    assert panel.settled() == second
    panel.root.get_by_role("button", name="cell", exact=True).click()
    wait_until(lambda: panel.colours([on_ring]) != [RED])
    panel.choose("Step size", "By line")
    panel.keys("ArrowRight")
    expect(panel.root.locator(".gk-current")).to_contain_text("if near not in came_from")
    panel.press("Last")
    x, y = nb.place((0, 0))
    wait_until(lambda: panel.colours([(x - 16, y - 16)]) != ["#ffffff"])  # shaded as reached
    wait_until(lambda: set(panel.colours(nb.place(nb.value("run.result[1:-1]")))) == {GREEN})
    panel.press("First")
    expect(panel.sentence).to_have_text("textbook begins.")


def test_scrubbing_and_playing(nb):
    panel = nb.show("gk.watch('backtracker', gk.Maze(6, 8), seed=1)")
    first, track = panel.settled(), panel.root.get_by_role("slider").bounding_box()
    nb.page.mouse.move(track["x"] + 8, track["y"] + track["height"] / 2)
    nb.page.mouse.down()
    nb.page.mouse.move(track["x"] + track["width"] / 2, track["y"], steps=8)
    nb.page.mouse.up()
    wait_until(lambda: 44 <= nb.value("top().index") <= 52)
    assert panel.settled() != first
    panel.choose("Speed", "4×")
    panel.press("Play")
    expect(panel.sentence).to_have_text("Done: every cell is joined, with no loop.")


def test_dragging_the_goal(nb):
    panel = nb.show(BFS)
    panel.drag(*nb.place([(5, 7), (2, 3)]))
    steps = gk.solve(eval(MAZE), goal=(2, 3)).cost
    expect(panel.sentence).to_have_text(f"Done: it returned a path of {steps} steps.")
    panel.keys("s", "ArrowDown", " ")
    steps = gk.solve(eval(MAZE), (1, 0), (2, 3)).cost
    expect(panel.sentence).to_have_text(f"Done: it returned a path of {steps} steps.")


def test_a_crash_opens_at_its_line_and_rewinds(nb):
    panel = nb.show(
        f"def oops(maze):\n    todo = [maze.start]\n    while True:\n        todo.pop()\ngk.watch(oops, {MAZE})"
    )
    expect(panel.sentence).to_have_text("IndexError on line 4: pop from empty list")
    expect(panel.root.locator(".gk-failed")).to_contain_text("todo.pop()")
    panel.press("First")
    expect(panel.sentence).to_have_text("oops begins.")


def test_an_endless_loop(nb):
    panel = nb.show(f"def spin(maze):\n    while True: pass\ngk.watch(spin, {MAZE})")
    expect(panel.sentence).to_contain_text("The loop at line 2 of spin may never end")
    expect(panel.root.locator(".gk-failed")).to_contain_text("while True")


def test_predicting(nb):
    panel = nb.show(BFS)
    panel.press("Predict")
    expect(panel.sentence).to_contain_text("will leave frontier next")
    panel.click(nb.place((0, 0)))
    expect(panel.sentence).to_contain_text("Right!")
    panel.click(nb.place((0, 0))), panel.click(nb.place((5, 5)))
    expect(panel.sentence).to_contain_text("Not quite")
    expect(panel.root).to_contain_text("1 of 2 right")
    panel.click(nb.place((0, 0)))
    row, col = nb.value("min(top().question.answer)")
    panel.keys(*["ArrowUp"] * 6, *["ArrowLeft"] * 8, *["ArrowDown"] * row, *["ArrowRight"] * col, "Enter")
    expect(panel.root).to_contain_text("2 of 3 right")

    panel = nb.show("gk.watch('cascade', gk.Board.from_text('BCB/AAA'), refill=False)")
    panel.press("Predict")
    for place in nb.place([(1, 0), (1, 1), (1, 2)]):
        panel.click(place)
    panel.press("Check")
    expect(panel.root).to_contain_text("1 of 1 right")


def test_a_click_on_a_bar_is_a_guess(nb):
    panel = nb.show(
        "def peek(items):\n    for i in 3, 0:\n        item = items[i]\ngk.watch(peek, [2, 5, 3, 9, 4])"
    )
    panel.press("Predict")
    expect(panel.sentence).to_contain_text("Click the item")
    x, y = nb.place((0, 3))
    panel.click((x, y - 120))
    expect(panel.sentence).to_contain_text("Right!")


def test_choosing_a_style_in_the_legend(nb):
    panel = nb.show(BFS)
    panel.keys(*["ArrowRight"] * 4)
    expect(panel.root).to_contain_text("Expanded 4")
    as_a_queue = panel.settled()
    panel.press("Choose how to draw frontier")
    panel.press("set")
    expect(panel.root.locator(".gk-chooser code")).to_have_text('show={"frontier": "set"}')
    assert panel.settled() != as_a_queue
    panel.press("Close")
    expect(panel.root.locator(".gk-chooser")).to_be_hidden()


def test_a_race(nb):
    panel = nb.show(f"gk.race('bfs', 'astar', 'dfs', {MAZE})")
    panel.press("Last")
    for lane, name in enumerate(["bfs", "astar", "dfs"]):
        route = gk.solve(eval(MAZE), algorithm=name)
        expect(panel.root.locator("tbody tr").nth(lane)).to_contain_text(
            f"{name}{route.cost}{route.expanded}"
        )
        # Between the cells, as their middles may hold numbers.
        halfway = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(route.path)]
        panel.settled()
        assert set(panel.colours(nb.place(halfway, f"top().frames.pictures[{lane}].view"))) == {GREEN}
    expect(panel.sentence).to_have_text("Finished: dfs, then astar, then bfs.")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080), (1024, 768)])
def test_full_screen_fits_and_can_be_read_from_the_back(nb, width, height):
    nb.page.set_viewport_size({"width": width, "height": height})
    for code in f"gk.race('bfs', 'astar', {MAZE})", f"gk.watch('astar', {MAZE})":
        panel = nb.show(code)
        panel.keys(*["ArrowRight"] * 9)
        panel.press("Full screen")
        nb.page.wait_for_function("document.fullscreenElement")
        for part in panel.canvas, panel.sentence, panel.root.get_by_role("button", name="Play", exact=True):
            expect(part).to_be_in_viewport(ratio=0.99)
        if "watch" in code:
            line = panel.root.locator(".gk-current code")
            expect(line).to_be_in_viewport(ratio=0.99)
            assert line.evaluate("line => parseFloat(getComputedStyle(line).fontSize)") > height / 52
        panel.press("Full screen")
        nb.page.wait_for_function("!document.fullscreenElement")
    nb.page.set_viewport_size({"width": 1280, "height": 720})


def test_the_page_steps_with_no_kernel(browser, tmp_path):
    (tmp_path / "geokit.toml").write_text("projector = true")
    run, page = gk.watch("bfs", gk.generate(3, 3, seed=1)), browser.new_page()
    page.set_content(run.to_html())
    expect(page.locator(".gk-panel")).to_have_css("font-size", "17px")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".gk-sentence")).to_have_text(next(s.sentence for s in run.steps if s.event))
    page.get_by_label("Step size").select_option(label="By line")
    page.keyboard.press("Home"), page.keyboard.press("ArrowRight")
    expect(page.locator(".gk-sentence")).to_have_text(run.steps[1].sentence)
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    page.keyboard.press("End")
    expect(page.locator(".gk-sentence")).to_have_text(run.steps[-1].sentence)
    for part in "svg", ".gk-current", ".gk-play":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator("svg").bounding_box()["width"] > 540
    page.close()


def long_astar(maze, start, goal):
    open_set = {start}
    closed_set = set()
    came_from = {}
    cost_from_the_start = {start: 0}
    estimated_total_cost = {start: abs(start[0] - goal[0]) + abs(start[1] - goal[1])}
    number_of_expansions = 0
    while open_set:
        current = min(open_set, key=estimated_total_cost.get)
        if current == goal:
            path = [current]
            while current in came_from:
                current = came_from[current]
                path.append(current)
            return path[::-1]
        open_set.remove(current)
        closed_set.add(current)
        number_of_expansions += 1
        for neighbour in maze.neighbors(current):
            tentative_cost = cost_from_the_start[current] + maze.cost(current, neighbour)
            if neighbour not in closed_set and tentative_cost < cost_from_the_start.get(neighbour, 999):
                came_from[neighbour] = current
                cost_from_the_start[neighbour] = tentative_cost
                still_to_go = abs(neighbour[0] - goal[0]) + abs(neighbour[1] - goal[1])
                estimated_total_cost[neighbour] = tentative_cost + still_to_go
                open_set.add(neighbour)
    return []


def test_no_row_is_sliced_by_the_edge_of_the_pane(browser):
    run, page = gk.watch(long_astar, gk.generate(2, 3, seed=1)), browser.new_page()
    page.set_content(run.to_html())
    page.get_by_label("Step size").select_option(label="By line")
    faults = page.evaluate(
        """() => {
          const faults = [], slider = document.querySelector("[type=range]");
          const box = (node) => node.getBoundingClientRect();
          for (let step = 0; step <= slider.max; step++) {
            slider.value = step;
            slider.dispatchEvent(new Event("input"));
            const pane = box(document.querySelector(".gk-side"));
            for (const row of document.querySelectorAll(".gk-line, .gk-variable, .gk-plain > span")) {
              const own = box(row), holders = [pane, box(row.parentNode), box(row.parentNode.parentNode)];
              const isAside = row.matches(".gk-line:not(.gk-current)") && own.left >= pane.right - 1;
              const isCut = holders.some((holder) => own.top < holder.top - 1 || own.bottom > holder.bottom + 1);
              if (isCut && !isAside) faults.push(`${step}: ${row.textContent}`);
            }
          }
          return faults;
        }"""
    )
    assert faults == [] and page.locator(".gk-variable, .gk-plain > span").count() > 10
    page.close()


def test_pages_step_in_a_notebook_each_by_itself(nb):
    run = gk.watch("bfs", gk.generate(3, 3, seed=1))
    first, last = run.steps[0].sentence, run.steps[-1].sentence
    nb.run(
        "from IPython.display import HTML\n"
        "page = gk.watch('bfs', gk.generate(3, 3, seed=1)).to_html()\n"
        "display(HTML(page), HTML(page), page)"
    )
    one, other = (nb.page.locator(".gk-page .gk-sentence").nth(n) for n in (0, 1))
    framed = nb.page.frame_locator(".jp-OutputArea iframe").locator(".gk-sentence")
    for stepped, still in (one, [other, framed]), (other, [framed]), (framed, []):
        stepped.click()
        nb.page.keyboard.press("End")
        expect(stepped).to_have_text(last)
        for each in still:
            expect(each).to_have_text(first)
    nb.run("0")


def test_markup_stays_text(nb):
    tag = "<img src=x id=injected>"
    panel = nb.show(
        f"def f(maze):\n    x = '{tag}'\n    print(x)\n    raise ValueError(x)\ngk.watch(f, {MAZE})"
    )
    for part in ".gk-code", ".gk-plain", ".gk-printed", ".gk-sentence":
        expect(panel.root.locator(part)).to_contain_text(tag)
    assert nb.page.locator("#injected").count() == 0


def test_boards_mazes_and_tournaments_show_themselves(nb):
    for code in "gk.Board.random(seed=1)", MAZE, "gk.tournament(['greedy'], 2, 2)":
        nb.run("0")
        expect(pictures := nb.page.locator(".jp-OutputArea img")).to_have_count(0)
        nb.run(code)
        expect(pictures).to_have_count(1)
