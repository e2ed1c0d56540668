"""Objects that refer to objects of their own class, held against the objects themselves."""

import pytest

import geokit as gk
from tests.player.truth import check_escaped, frames_of, scene_at


class Tree:
    def __init__(self, key):
        self.key, self.small, self.large = key, None, None


class TreeWithParents(Tree):
    def __init__(self, key):
        super().__init__(key)
        self.up = None


class Cons:
    __slots__ = ("first", "rest")

    def __init__(self, first, rest):
        self.first, self.rest = first, rest


def insert(node, key, kind):
    if node is None:
        return kind(key)
    side = "small" if key < node.key else "large"
    setattr(node, side, insert(getattr(node, side), key, kind))
    if kind is TreeWithParents:
        getattr(node, side).up = node
    return node


def grow(keys, kind):
    root = None
    for key in keys:
        root = insert(root, key, kind)
    return root


def chain(*items):
    return Cons(items[0], chain(*items[1:])) if items else None


def reverse(head):
    done = None
    while head:
        here = head
        head = here.rest
        here.rest = done
        done = here
    return done


def shown(frames, step):
    """Where each node is, by its label; and the links, by the labels at their ends."""
    scene_at(frames, step)
    names = frames.narration.names_at(step)
    links = {(names[a], names[b]) for a, b in frames.narration.graph.edges_at(step)}
    return {name: tuple(frames.picture.view.points[node]) for node, name in names.items()}, links


@pytest.mark.parametrize("kind", [Tree, TreeWithParents])
def test_a_search_tree_grows_with_its_keys_in_order_across_and_its_children_below(kind):
    run = gk.watch(grow, [5, 3, 7, 2, 4, 6], kind)
    frames = frames_of(run)
    assert run.drawn_on == "graph" and len(shown(frames, frames.stops[1])[0]) == 1
    points, links = shown(frames, frames.stops[-1])
    down = {("5", "3"), ("5", "7"), ("3", "2"), ("3", "4"), ("7", "6")}
    assert links == (down if kind is Tree else down | {link[::-1] for link in down})
    assert sorted(points, key=points.get) == list("234567")
    assert all(points[above][1] < points[below][1] for above, below in down)
    narration = run._narration
    assert narration.left_out(narration.variables_at(narration.last)) == "Not in the picture: keys."


def test_a_chain_holds_still_while_its_links_turn_and_each_variable_has_a_ring():
    run = gk.watch(reverse, chain(*"abcd"))
    frames = frames_of(run)
    (first, before), (last, after) = shown(frames, 0), shown(frames, frames.stops[-1])
    assert first == last and sorted(first, key=first.get) == list("abcd")
    assert before == {("a", "b"), ("b", "c"), ("c", "d")} == {link[::-1] for link in after}
    for number, step in enumerate(run.steps):
        keys = frames.picture.legend(number)
        assert {key.name: key.chips for key in keys} == {n: [v.first] for n, v in step.variables.items() if v}
    assert "Remove the link from b to c. Add the link from b to a." in [step.sentence for step in run.steps]


def test_a_trie_has_a_node_for_each_prefix_and_letters_on_its_links():
    class Trie:
        def __init__(self):
            self.below = {}

    def add(words):
        root = Trie()
        for word in words:
            node = root
            for letter in word:
                node = (
                    node.below.setdefault(letter, Trie()) if letter not in node.below else node.below[letter]
                )

    narration = gk.watch(add, ["bad", "ban", "a"])._narration
    assert len(narration.nodes) == 6
    assert sorted(narration.graph.edges_at(narration.last).values()) == [(letter,) for letter in "aabdn"]


def test_nodes_show_the_field_that_tells_them_apart_and_a_swap_is_an_event():
    class Balanced:
        def __init__(self, key, left=None, right=None):
            self.is_red, self.height, self.key, self.left, self.right = True, 1, key, left, right

    def mirror(tree):
        tree.left, tree.right = tree.right, tree.left

    run = gk.watch(mirror, Balanced(2, Balanced(1), Balanced(3)))
    before, after = (shown(frames_of(run), step)[0] for step in (0, 1))
    assert (sorted(before, key=before.get), sorted(after, key=after.get)) == (list("123"), list("321"))
    assert run.steps[1].event == "change"


def test_too_many_objects_say_so():
    assert "90 nodes" in gk.watch(reverse, chain(*range(90)))._narration.remark


def test_labels_stay_text_in_the_page():
    check_escaped(gk.watch(reverse, chain("<u>&", "</script>")).to_html())
