"""Reading a download: what is in it, and whose each file is."""

from pathlib import Path

import pytest

import geokit as gk
from geokit.classroom.marking.download import Download
from tests.classroom.handed_in import write_files, zipped

ONE = "Student 1_101_assignsubmission_file"


def opened(files, as_zip=False):
    write_files(
        Path(), {"in.zip": zipped(files)} if as_zip else {f"in/{name}": files[name] for name in files}
    )
    return Download(Path("in.zip" if as_zip else "in"), "home", [])


def owners(download):
    return {str(student): [paper.path for paper in student.papers] for student in download.students}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (
            [f"Course-Lab-7/{ONE}/a.ipynb", f"Course-Lab-7/{ONE}/more/b_1_2_c.ipynb"],
            {"Student 1 (101)": ["a.ipynb", "more/b_1_2_c.ipynb"]},
        ),
        (
            [f"{ONE}_/a.ipynb", "Student 1_102_assignsubmission_file_my_lab.IPYNB"],
            {"Student 1 (101)": ["a.ipynb"], "Student 1 (102)": ["my_lab.IPYNB"]},
        ),
        (
            [f"{ONE}/a.ipynb", "Élève 2_102_assignsubmission_onlinetext/onlinetext.html"],
            {"Student 1 (101)": ["a.ipynb"], "Élève 2 (102)": []},
        ),
        (
            ["student1_11_901_lab_1_2_x.ipynb", "student2_LATE_12_902_a.ipynb", "student3_13_link.html"],
            {"student1 (11)": ["lab_1_2_x.ipynb"], "student2 (12)": ["a.ipynb"], "student3 (13)": []},
        ),
        (
            ["lab1/student1_11_901_a.ipynb", "lab2/student1_11_955_b.ipynb", "LATE_anon_a1B2c_903_a.ipynb"],
            {"student1 (11)": ["a.ipynb", "b.ipynb"], "anonymous (anon_a1B2c)": ["a.ipynb"]},
        ),
        (
            ["one/lab_1_2_final.ipynb", "two/lab_1_2_final.ipynb"],
            {"one": ["lab_1_2_final.ipynb"], "two": ["lab_1_2_final.ipynb"]},
        ),
        (
            ["notes.txt", "term/lab/one/a.ipynb", "term/lab/one/deep/b.ipynb", "term/lab/two/essay.pdf"],
            {"one": ["a.ipynb", "deep/b.ipynb"], "two": []},
        ),
        (
            ["one.ipynb", "two.ipynb", ".ipynb_checkpoints/one.ipynb", "__MACOSX/._one.ipynb"],
            {"one": ["one.ipynb"], "two": ["two.ipynb"]},
        ),
    ],
)
def test_whose_each_notebook_is(names, wanted, as_zip):
    assert owners(opened(dict.fromkeys(names, ""), as_zip)) == wanted


def test_canvas_files_get_their_own_names_back_and_stay_with_their_owner():
    files = {
        "student1_LATE_11_901_lab-1.ipynb": "lab",
        "student1_LATE_11_99_helper.py": "an older one",
        "student1_LATE_11_902_helper-2.py": "mine",
        "student1_LATE_11_903_fool_greedy.kept-1.json": "painting",
        "student2_12_904_lab.ipynb": "",
        "student2_12_905_secret.py": "",
        "words.txt": "the teacher's",
    }
    first, second = opened(files, as_zip=True).students
    beside = {path: file.read_text() for path, file in first.papers[0].files.items()}
    wanted = {"helper.py": "mine", "fool_greedy.kept.json": "painting", "words.txt": "the teacher's"}
    assert wanted.items() <= beside.items() and "secret.py" not in beside
    assert first.late and not second.late


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        (f"Lab/{ONE}/a.ipynb", f"{ONE}/feedback.html"),
        (f"{ONE}_/a.ipynb", f"{ONE}_/feedback.html"),
        (f"{ONE}_a.ipynb", f"{ONE}_feedback.html"),
        ("student1_LATE_11_901_a.ipynb", "student1_LATE_11_901_feedback.html"),
        ("one.ipynb", "one.html"),
    ],
)
def test_feedback_has_the_name_that_the_platform_takes_back(name, wanted):
    assert opened({name: ""}).students[0].feedback_file == wanted


def test_students_own_zips_are_opened_and_no_path_leads_out():
    inner = zipped({"..\\..\\up.ipynb": "", "/root.ipynb": ""})
    download = opened({f"{ONE}/a.ZIP": zipped({"b.zip": inner})}, as_zip=True)
    wanted = ["a.ZIP/b.zip/root.ipynb", "a.ZIP/b.zip/up.ipynb"]
    assert owners(download) == {"Student 1 (101)": wanted}
    assert all(file.resolve().is_relative_to(Path("home").resolve()) for file in download.files.values())


def test_a_zip_that_cannot_be_opened_costs_nobody_else():
    deep = zipped({"a.ipynb": ""})
    for _ in range(3):
        deep = zipped({"z.zip": deep})
    large = bytearray(zipped({"a.ipynb": ""}))
    size_at = large.rindex(b"PK\1\2") + 24
    large[size_at : size_at + 4] = (300_000_000).to_bytes(4, "little")
    many = zipped({f"{number}.txt": "" for number in range(5001)})
    files = {"deep.zip": deep, "large.zip": bytes(large), "many.zip": many, "torn.zip": deep[:-30]}
    download = opened(files | {"fine.zip": zipped({"a.ipynb": ""})})
    assert owners(download) == {"deep": [], "fine": ["a.ipynb"], "large": [], "many": [], "torn": []}
    reasons = {path.partition("/")[0]: reason for path, reason in download.unopened.items()}
    assert "3 other zips" in reasons["deep.zip"] and "not a zip" in reasons["torn.zip"]
    assert "200 MB" in reasons["large.zip"] and "5,000 files" in reasons["many.zip"]


def test_our_own_outputs_are_not_part_of_the_download(tmp_path):
    write_files(tmp_path, dict.fromkeys(["in/one.ipynb", "in/marks.csv", "in/pages/one.html"], ""))
    outputs = [tmp_path, tmp_path / "in/marks.csv", tmp_path / "in/pages"]
    assert list(Download(Path("in"), "home", outputs).files) == ["one.ipynb"]


def test_a_download_with_no_notebook_says_what_could_not_be_opened():
    with pytest.raises(gk.GeokitError, match=r"no notebooks(.|\n)*torn\.zip"):
        opened({"torn.zip": "PK"})
