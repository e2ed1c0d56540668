import shutil
import subprocess
from contextlib import redirect_stdout
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geokit import GeokitError
from geokit.classroom.course import binder
from geokit.classroom.course.binder import print_links
from geokit.cli import main

FIRST = "?urlpath=lab%2Ftree%2Fnotebooks%2F00_play.ipynb"
needs_ssh = pytest.mark.skipif(not shutil.which("ssh"), reason="ssh is not installed")


def printed_for(address):
    with redirect_stdout(StringIO()) as out:
        print_links(address)
    return out.getvalue()


def binder_link(address):
    return printed_for(address).split()[1]


@pytest.fixture(autouse=True)
def ssh_settings(tmp_path, monkeypatch):
    """The real ssh, reading these settings and not the user's."""
    file, output_of = tmp_path / "ssh_config", binder.output_of
    file.write_text(
        "Host work github.com-school\n  HostName github.com\nHost door\n  HostName ssh.github.com\n"
    )
    monkeypatch.setattr(
        binder, "output_of", lambda name, *rest: output_of(name, *["-F", str(file)] * (name == "ssh"), *rest)
    )


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/OWNER/NAME",
        " HTTPS://www.GitHub.com/OWNER/NAME/?tab=readme#top\n",
        "git@github.com:OWNER/NAME.git",
        "github.com:OWNER/NAME.git",
        "git://github.com/OWNER/NAME.git",
        "ssh://git@ssh.github.com:443/OWNER/NAME.git",
        "https://me:secret@github.com/OWNER/NAME.git/",
        pytest.param("work:OWNER/NAME", marks=needs_ssh),
        pytest.param("git@github.com-school:OWNER/NAME.git", marks=needs_ssh),
        pytest.param("ssh://git@door/OWNER/NAME", marks=needs_ssh),
    ],
)
def test_every_spelling_of_a_repository_gives_one_link(address):
    assert binder_link(address) == f"https://mybinder.org/v2/gh/OWNER/NAME/HEAD{FIRST}"


@pytest.mark.parametrize(
    ("address", "rest"),
    [
        ("github.com/O/N/tree/term/2", f"gh/O/N/term%2F2{FIRST}"),
        ("github.com/O/N/tree/a%2Fb", f"gh/O/N/a%2Fb{FIRST}"),
        ("github.com/O/N/tree/kit@1.0", f"gh/O/N/kit%401.0{FIRST}"),
        ("github.com/O/N/tree/main/dir/", "gh/O/N/main?urlpath=lab%2Ftree%2Fdir"),
        ("github.com/O/N/tree/a%2Fb/dir", "gh/O/N/a%2Fb?urlpath=lab%2Ftree%2Fdir"),
        (
            "github.com/O/N/blob/main/week%201/a.ipynb",
            "gh/O/N/main?urlpath=lab%2Ftree%2Fweek%25201%2Fa.ipynb",
        ),
        ("https://gitlab.com/GROUP/SUB/N", f"gl/GROUP%2FSUB%2FN/HEAD{FIRST}"),
        ("https://gitlab.com/GROUP/N/-/tree/dev?ref_type=heads", f"gl/GROUP%2FN/dev{FIRST}"),
        ("https://bitbucket.org/O/N/src/main/", f"git/https%3A%2F%2Fbitbucket.org%2FO%2FN/main{FIRST}"),
        ("https://codeberg.org/O/N/src/branch/dev", f"git/https%3A%2F%2Fcodeberg.org%2FO%2FN/dev{FIRST}"),
        ("ssh://git@git.example.org:22/N.git", f"git/https%3A%2F%2Fgit.example.org%2FN/HEAD{FIRST}"),
        ("https://git.example.org:8443/O/N", f"git/https%3A%2F%2Fgit.example.org%3A8443%2FO%2FN/HEAD{FIRST}"),
    ],
)
def test_branches_folders_and_other_hosts(address, rest):
    assert binder_link(address) == f"https://mybinder.org/v2/{rest}"


@pytest.mark.parametrize(
    "address",
    [
        *("/a/local/path", "../course.git", "C:/work/course", "file:///work/course", "OWNER/NAME"),
        *("github.com/OWNER", "github.com/O/N/issues", "unknown:O/N", "git@github.com-unknown:O/N"),
    ],
)
def test_an_address_that_binder_cannot_use_is_refused(address):
    with pytest.raises(GeokitError, match="geokit binder https://"):
        binder_link(address)


@given(
    st.lists(st.sampled_from([*"/@:#?%.=1 ", "SECRET", "a.bc", "/tree/"])).map("".join),
    st.sampled_from(["https://me:{}@", "https://{}@", "ssh://me:{}@", "{}@", "https://a.bc:1{}@"]),
    st.sampled_from(["github.com/O/N", "git.example.org/N?token=SECRET", "git.example.org"]),
)
def test_a_secret_is_never_printed(password, start, place):
    try:
        printed = printed_for(start.format(f"/SECRET{password}SECRET") + place)
    except GeokitError as error:
        printed = str(error)
    assert "secret" not in printed.lower()


def test_the_remote_and_its_branches_are_used_and_none_is_invented(capsys):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words], check=True)

    git("init", "-q", "-b", "spring")
    assert main(["binder"]) == 1 and capsys.readouterr().out == ""
    git("remote", "add", "origin", "https://me:pass/word@github.com/OWNER/NAME.git")
    assert main(["binder"]) == 0 and capsys.readouterr().out.count("gh/OWNER/NAME/HEAD") == 3
    assert main(["binder", "github.com/O/N/tree/spring/dir"]) == 0
    assert "takes spring/dir to be a branch" in capsys.readouterr().out
    git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start")
    assert binder_link("github.com/O/N/tree/spring/dir").endswith("/spring?urlpath=lab%2Ftree%2Fdir")
