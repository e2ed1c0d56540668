import os
import struct
import warnings
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

import geokit as gk
from geokit.files.formats import FORMATS, decode, encode
from tests import oracles

SAMPLES = Path(__file__).parents[1] / "released/samples"
DRAWN = "#####\n#S  #\n# #  \n#  G#\n#####"
MATRIX = "1,1,0,1\n0,1,1,1\n1,1,0,0"
POSTS = "+--+--+\n|S    |\n+--+  +\n|G     \n+--+--+"
LAYOUT = "%%%%%\n%P .%\n%.%G%\n%%%%%"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.@T\n.GS"
BOARD = "ABCD\nB.AC\nCDAB"

AS_PEOPLE_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "lower case": lambda text: text.lower().encode(),
    "trimmed": lambda text: "\n".join(line.rstrip() for line in text.split("\n")).encode(),
    "padded": lambda text: text.replace("\n", "  \n").encode(),
    "indented": lambda text: ("\n    " + text.replace("\n", "\n    ") + "\n    ").encode(),
    "hanging": lambda text: text.replace("\n", "\n    ").encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", "\n\n") + "\n\n").encode(),
    "title": lambda text: f"My first puzzle, café 3\n\n{text}".encode("cp1252"),
    "comment": lambda text: f"# level one\n{text}".encode(),
}


@pytest.mark.parametrize("how", AS_PEOPLE_SAVE)
@pytest.mark.parametrize("text", [DRAWN, MATRIX, POSTS, LAYOUT, MAP, BOARD])
def test_files_as_people_save_them(text, how):
    assert decode("a.txt", AS_PEOPLE_SAVE[how](text)) == decode("a.txt", text.encode())


def test_what_each_format_means():
    drawn, posts, layout, octile = map(gk.Maze.from_text, (DRAWN, POSTS, LAYOUT, MAP))
    assert (drawn.start, drawn.goal, drawn.to_array()[2].tolist()) == ((1, 1), (3, 3), [0, 1, 0, 1, 1])
    assert drawn == gk.Maze.from_text(DRAWN.replace("S", "A").replace("G", "B").replace(" ", "."))
    assert gk.solve(posts).path == [(0, 0), (0, 1), (1, 1), (1, 0)]
    assert (layout.start, layout.goals, layout.is_open((2, 3))) == ((1, 1), [(1, 3), (2, 1)], True)
    assert octile.diagonal and octile.to_array().tolist() == [[1, 0, 0], [1, 1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "1101/0111/1100",
        "1;1;0;1\n0;1;1;1\n1;1;0;0",
        "1\t1\t0\t1\n0\t1\t1\t1\n1\t1\t0\t0",
        "1 1 0 1\n0 1 1 1\n1 1 0 0",
        '"1","1","0","1"\n"0","1","1","1"\n"1","1","0","0"',
        "1,0;1,0;0,0;1,0\n0,0;1,0;1,0;1,0\n1,0;1,0;0,0;0,0",
        ",,,,,\n,1,1,0,1,\n,0,1,1,1,\n,1,1,0,0,\n,,,,,",
        "1,1,,1\n,1,1,1\n1,1,,",
        "sep=;\n1;1;0;1\n0;1;1;1\n1;1;0;0",
        "maze = [\n  [1, 1, 0, 1],  # top\n  [0, 1, 1, 1],\n  [1, 1, 0, 0],\n]",
        "array([[1, 1, 0, 1],\n  [0, 1, 1, 1],\n  [1, 1, 0, 0]], dtype=int8)",
        "[[1 1 0 1]\n [0 1 1 1]\n [1 1 0 0]]",
        "[[true,true,false,true],[false,true,true,true],[true,true,false,false]]",
        ". . # .\n# . . .\n. . # #",
        ",,#,\n#,,,\n,,#,#",
    ],
)
@pytest.mark.filterwarnings("ignore:.*an empty row")
def test_one_matrix_written_many_ways(text):
    assert gk.Maze.from_text(text).to_array().tolist() == [[1, 1, 0, 1], [0, 1, 1, 1], [1, 1, 0, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "abcd/b.ac/cdab",
        "A B C D\nB . A C\nC D A B",
        "1234\n2013\n3412",
        "a;b;c;d;\nb;;a;c;\nc;d;a;b;",
        "1, 2, 3, 4\n2, 0, 1, 3\n3, 4, 1, 2",
    ],
)
@pytest.mark.filterwarnings("ignore:.*(hang over gaps|empty column)")
def test_one_board_written_many_ways(text):
    assert decode("b.csv", text.encode()) == gk.Board([[1, 2, 3, 4], [2, 0, 1, 3], [3, 4, 1, 2]])


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("####\n#S?#\n####", "Line 2, column 3", "not part of a maze"),
        ("##x#\n#S.#\n####", "Line 1, column 3", "not part of a maze"),
        ("####\n#S.\n####", "Line 2, column 4", "same length"),
        ("#####\n#S #\n#####", "Line 2, column 5", "same length"),
        ("S.#\n#.S", "Line 2, column 3", "second start"),
        ("S #\n\n  G", "Line 2, column 1", "blank line"),
        ("####\n#S #\n####\n\n####\n# G#\n####", "Line 4, column 1", "two mazes"),
        ("1,0,1\n1,,0", "Line 2, column 3", "empty"),
        ("1,0,1\n1,0", "Line 2, column 4", "same length"),
        ("1,0,one,1\n1,0,1,1", "Line 1, column 5", "not a number"),
        ("0,1,2,3,4,5,6,7,8,9\n" + "1,0,1,1,1,0,1,1,1,1\n" * 2, "Line 1, column 1", "column numbers"),
        ("[[1,0],\n[1,1", "Line 1, column 7", "do not close"),
        ("+--+--+\n|  |  |\n+- +--+", "Line 3, column 2", "neither a wall"),
        ("type octile\nheight 9\nwidth 2\nmap\n..", "Line 2, column 1", "header says"),
        ("###\n#.#\n###\n\n###\n#.#\n###", "Line 4, column 1", "two mazes"),
        ("101,\n111,\n001,", "Line 1, column 1", "whole rows"),
        ("XXXXX\nXS..X\n#.#G#\n#####", "Line 1, column 1", "not part of a maze"),
        ("l0ll\n1101\n0111", "Line 1, column 1", "not a"),
        ("3 5\n#####\n#S G#\n#####", "Line 1, column 1", "a header"),
        ("\n\t#####\n    #S G#\n    #####", "Line 3, column 1", "tabs and spaces"),
        ("0,1,2,3\n1,2,3,1\n2,3,1,4", "Line 1, column 1", "headings"),
        ("A,B,C,D\n1,2,3,1\n2,3,1,4", "Line 1, column 1", "headings"),
        ("0\nxxxxx\nxS  x\nxxx x", "Line 1, column 1", "a header"),
        ("2\n5\nXXXXX\nXS GX", "Line 1, column 1", "a header"),
        ("2 3\n1 0 1\n1 1 1", "Line 1, column 4", "a header"),
        ("X XX?XX\nXS   GX\nXXXXXXX", "Line 1, column 5", "not part of a maze"),
        ("oooo\n#..#\noooo", "Line 1, column 1", "not part of a maze"),
        ("ABCAX\nBCABC\nCABCA", "Line 1, column 5", "not a kind"),
        ("axc\nabc", "Line 1, column 2", "not a kind"),
        ("ABC\nAXC", "Line 2, column 2", "not a kind"),
        ("AXC\nABC", "Line 1, column 2", "not a kind"),
        ("ABC\nAB", "Line 2, column 3", "same length"),
    ],
)
def test_errors_name_line_column_and_cause(text, place, cause):
    with pytest.raises(gk.GeokitError, match=f"{place}: .*{cause}"):
        decode("a.txt", text.encode())


@pytest.mark.parametrize("text", ["1,,\n1,1,", ",1,\n,1,1", "1,\n1,1\n,", "1,1,\n1,1,"])
def test_where_only_ones_are_filled_in_an_empty_edge_is_not_lost_in_silence(text):
    with pytest.warns(UserWarning, match="an empty (row|column) was left out"):
        assert decode("a.csv", text.encode()).shape == (2, 2)


@pytest.mark.parametrize("text", ["1,0,\n1,1,", ",1,0\n,1,1", "1,0\n1,1\n,"])
def test_where_every_cell_is_filled_in_an_empty_margin_makes_no_difference(text):
    with warnings.catch_warnings(action="error"):
        assert decode("a.csv", text.encode()) == decode("a.csv", b"1,0\n1,1")


def test_a_row_without_its_commas_is_not_dropped():
    with pytest.raises(gk.GeokitError, match=r"Line 3.*this row has 1 cell"):
        decode("a.csv", b"1,,1\n,,\n1\n1,1,1")


def test_a_single_column_needs_no_warning():
    with warnings.catch_warnings(action="error"):
        assert decode("a.csv", b"1,\n12,", kind="maze") == decode("a.json", b"[[1], [12]]", kind="maze")


def test_other_programs_output(tmp_path):
    np.savetxt(tmp_path / "b.csv", rows := [[2, 0, 1], [4, 3, 2]], delimiter=",")
    assert gk.load(tmp_path / "b.csv") == gk.Board(rows)
    assert decode("a.json", b'["0110", "0011"]') == decode("a.txt", b"Maze\n```\n0110\n0011\n```")


@pytest.mark.parametrize("wall", "Xx")
@pytest.mark.parametrize("title", ["", "Example maze, 8x8\n", "# my exit\n"])
@pytest.mark.parametrize(
    "text", [DRAWN, "# #S###\n# # # #\n#    G#\n#######", "#S# #\n#3  #\n###G#", "#,#,#\nS,,G\n#,#,#"]
)
def test_x_is_a_wall_in_a_maze_that_has_no_other(text, title, wall):
    assert decode("a.txt", (title + text.replace("#", wall)).encode()) == gk.Maze.from_text(text)


def test_digits_that_hang_over_gaps_may_be_no_board():
    with pytest.warns(UserWarning, match="hang over gaps.*kind="):
        assert decode("a.csv", b"0,2,2\n1,2,0") == gk.Board([[0, 2, 2], [1, 2, 0]])
    with warnings.catch_warnings(action="error"):
        assert decode("a.csv", b"0,2,2\n1,2,0", kind="board") == decode("a.csv", b".,B,B\nA,B,.")
        assert decode("a.csv", b"0,2,0\n1,2,2") == gk.Board([[0, 2, 0], [1, 2, 2]])


@given(oracles.grids([0]) | oracles.grids(range(9)), st.sampled_from(["a.txt", "a.csv", "a.tsv"]))
@example([[0]], "a.txt")
def test_any_board_loads_as_it_was_saved(rows, name):
    with warnings.catch_warnings(action="error"):
        assert decode(name, encode(gk.Board(rows), name)[0]) == gk.Board(rows)


def test_a_border_of_ones_warns_and_names_the_option():
    with pytest.warns(UserWarning, match="wall=1"):
        gk.Maze.from_text("111/101/111")
    with pytest.warns(UserWarning, match="wall=1"):  # it is long and low, and has two doors
        gk.Maze.from_text("1111111111/0000100001/1110101101/1000001000/1111111111")
    with warnings.catch_warnings(action="error"):
        assert gk.Maze.from_text("111/101/111", wall=1).cells == ((1, 1),)
        assert len(gk.Maze.from_array([[1] * 3] * 3).cells) == 9


@pytest.mark.parametrize(
    ("suffix", "maze"),
    [
        *((suffix, gk.generate(7, 9, "prim", 1, loops=0.2)) for suffix in (".txt", ".json", ".png")),
        *((suffix, gk.generate(7, 9, "tunneler", 1)) for suffix in (".txt", ".csv", ".tsv", ".json", ".png")),
        *((suffix, gk.Maze.from_text("S.3#/#8.G/G..2")) for suffix in (".txt", ".csv", ".json")),
        *((suffix, gk.generate(2, 3, seed=1, mask=[[1, 0, 1], [1, 1, 1]])) for suffix in (".txt", ".json")),
        *((suffix, gk.Board.from_text(BOARD)) for suffix in (".txt", ".csv", ".json")),
        (".lay", gk.Maze.from_text(LAYOUT)),
        (".map", gk.Maze.from_text(MAP)),
    ],
)
def test_round_trips(tmp_path, suffix, maze):
    with warnings.catch_warnings(action="error"):
        gk.save(maze, tmp_path / f"a{suffix}")
    assert gk.load(tmp_path / f"a{suffix}") == maze and not list(tmp_path.glob(".*"))


def test_micromouse_and_scenario_round_trips():
    maze = gk.generate(16, 16, seed=1)
    maze.start, maze.goals = (15, 0), [(7, 7), (7, 8), (8, 7), (8, 8)]
    assert decode("a.maz", encode(maze, "a.maz")[0]) == maze
    scenarios = decode("a.scen", b"version 1.0\n0 a.map 9 5 8 1 2 3 6.5\n")
    assert (scenarios[0].start, scenarios[0].goal, scenarios[0].cost) == ((1, 8), (3, 2), 6.5)
    assert decode("a.scen", encode(scenarios, "a.scen")[0]) == scenarios


@given(
    oracles.grids([0, 1, 1, 4]).filter(lambda rows: any(map(any, rows))),
    st.sampled_from([".txt", ".csv", ".json"]),
)
def test_a_save_is_exact_or_says_what_it_loses(rows, suffix):
    maze = gk.Maze.from_array(rows, wall=0)
    data, loss = encode(maze, f"a{suffix}")
    with warnings.catch_warnings(action="ignore"):
        assert (decode(f"a{suffix}", data) == maze) == (not loss)
    assert not loss or (maze.costs[maze.start] > 1 and suffix != ".json")


@pytest.mark.parametrize("scale", [1, 3, 7.4])
@pytest.mark.parametrize("margin", [0, 11])
def test_pictures_at_any_scale(tmp_path, scale, margin):
    tiles = gk.generate(6, 8, "kruskal", 1).to_array()
    image = Image.fromarray(tiles > 0).resize(
        (round(17 * scale), round(13 * scale)), Image.Resampling.NEAREST
    )
    Image.fromarray(np.pad(image, margin * (scale > 1), constant_values=True)).save(tmp_path / "a.png")
    assert gk.load(tmp_path / "a.png").to_array().tolist() == tiles.tolist()


def test_format_version_1_keeps_opening():
    maze = gk.load(SAMPLES / "maze-v1.json")
    assert (maze.start, maze.goals, gk.solve(maze).path, gk.solve(maze).cost) == (
        (0, 1),
        [(1, 0)],
        [(0, 1), (0, 0), (1, 0)],
        4,
    )
    assert gk.load(SAMPLES / "board-v1.json") == gk.Board([[1, 2], [0, 8]])


@pytest.mark.parametrize(
    ("wrapping", "cause"),
    [("// my maze\n{}", "Line 1, column 1"), ("```json\n{}\n```", "Line 1, column 1"), ("[{}]", "one saved")],
)
def test_text_round_a_save_is_named(wrapping, cause):
    with pytest.raises(gk.GeokitError, match=cause):
        decode("maze.json", wrapping.format((SAMPLES / "maze-v1.json").read_text()).encode())


def vast_png():
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", 9000, 9000, 1, 0, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.map", b"type octile\nheight 999999999\nwidth 999999999\nmap\n.", "limit"),
        ("a.txt", b"#." * 1025, "limit"),
        ("a.txt", b"#.\n" * 2049, "limit"),
        ("a.csv", b"1,0," * 1025, "limit"),
        ("a.png", vast_png(), "limit"),
        ("a.json", b'{"geokit": 2}', "Upgrade"),
        ("a.json", b'{"a":' * 100_000, "nested"),
        ("a.maz", bytes(100), "256"),
        ("a.csv", b"PK\x03\x04 a workbook", "not a text file"),
        ("a.xlsx", b"", "Choose from"),
        ("a.csv", b'  cell  ,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",0,1,0,0', "a row for each cell, as pyamaze"),
        (
            "a.json",
            b'{"geokit": 1, "type": "maze", "tiled": false, "rows": [">>"]}',
            r"\(0, 1\) cannot be '>'",
        ),
        ("a.maz", bytes([2, *[0] * 255]), "disagree about a wall"),
    ],
    ids=range(13),
)
def test_refusals(name, data, message):
    with pytest.raises(gk.GeokitError, match=message):
        decode(name, data)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (tmp_path / "a.maz").write_text("mine")
    with pytest.raises(gk.GeokitError, match="16×16"):
        gk.save(gk.Maze(3, 3), tmp_path / "a.maz")
    assert (tmp_path / "a.maz").read_text() == "mine"


SOUND = [
    text.encode()
    for text in (
        DRAWN,
        MATRIX,
        POSTS,
        LAYOUT,
        MAP,
        BOARD,
        "[[1, 0],\n [1, 1]]",
        "version 1\n0 a 9 5 8 1 2 3 6",
    )
]
SOUND += [encode(gk.generate(2, 2, seed=1, terrain=0.5), name)[0] for name in ("a.json", "a.png")]


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(SOUND)))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 6))] = draw(
            st.text('#%+o|-_ .,;\t\n/[]{}()"0129SGPAé²ß', max_size=3)
        ).encode()
    return bytes(data)


@pytest.mark.slow
@settings(max_examples=400)
@given(damaged() | st.binary(max_size=40) | st.text("#%+o|- .,;\t\n/[]01SG", max_size=30).map(str.encode))
def test_readers_raise_only_geokit_errors(data):
    for suffix in {form.read: suffix for suffix, form in FORMATS.items()}.values():
        with suppress(gk.GeokitError), warnings.catch_warnings(action="ignore"):
            assert isinstance(decode(f"a{suffix}", data), gk.Maze | gk.Board | list)


def test_a_matrix_with_no_way_through_asks_which_number_is_the_wall(tmp_path):
    (file := tmp_path / "maze.txt").write_text("0 1 0 0\n0 0 0 1\n1 0 1 1\n1 0 0 0")
    with pytest.warns(UserWarning, match="pass wall=1"):
        gk.load(file)
    with warnings.catch_warnings(action="error"):
        assert gk.solve(gk.load(file, wall=1)).cost == 6
        assert not gk.solve(gk.load(file, wall=0)).path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,0,1\n1,n/a,1", "Line 2, column 3: 'n/a'"),
        ("1,0,1\n1,1,#DIV/0!", "Line 2, column 5: '#DIV/0!'"),
        ("+--+x-+\n|     |\n+--+--+", "Line 1, column 5: 'x-'"),
    ],
)
def test_a_stray_cell_is_named(text, message):
    with pytest.raises(gk.GeokitError, match=message):
        gk.Maze.from_text(text)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_saving_over_a_file_keeps_its_permissions_and_its_link(tmp_path):
    (file := tmp_path / "maze.json").touch()
    file.chmod(0o640)
    (link := tmp_path / "link.json").symlink_to(file)
    gk.save(maze := gk.generate(2, 3, seed=1), link)
    assert (file.stat().st_mode & 0o777, gk.load(file), link.is_symlink()) == (0o640, maze, True)
    assert not list(tmp_path.glob(".*"))


def test_a_read_only_file_is_not_replaced(tmp_path):
    (file := tmp_path / "maze.json").write_text("mine")
    file.chmod(0o444)
    with pytest.raises(gk.GeokitError, match=r"maze\.json is read-only"):
        gk.save(gk.Maze(2, 2), file)
    assert file.read_text() == "mine" and not list(tmp_path.glob(".*"))


def test_json_keeps_a_negative_depth(tmp_path):
    maze = gk.Maze(2, 2)
    maze.fill()
    maze.dig((0, 1), depth=-3)
    gk.save(maze, tmp_path / "maze.json")
    assert gk.load(tmp_path / "maze.json").depth((0, 1)) == -3
