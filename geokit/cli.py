"""The commands, and their flags. Each is a function that is imported only when it is run."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from geokit import __version__, launch
from geokit.core.errors import GeokitError

# The binder/postBuild of every course imports this name, and a teacher may upgrade the wheel alone.
sys.modules["geokit.cli.notebooks"] = launch


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser("geokit", description="Teach grid algorithms with a match-3 and a maze.")
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, function: str, summary: str) -> Callable[..., argparse.Action]:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(function=f"geokit.{function}")
        return added.add_argument

    add = command("lab", "launch:open_lab", "copy the notebooks out and open the first; flags go to Jupyter")
    add("folder", metavar="DIR", nargs="?", type=Path, default="geokit-notebooks")
    add = command("notebooks", "launch:copy_notebooks", "copy the notebooks out, never overwriting")
    add("folder", metavar="DIR", nargs="?", type=Path, default="geokit-notebooks")
    add("--solutions", action="store_true", help="also copy the solutions, into DIR/solutions")
    command("play", "launch:open_app", "open the games with no code in sight; flags go to Voila")
    add = command(
        "worksheet", "classroom.worksheet:write_worksheets", "make printable exercises, and their key"
    )
    add("file", metavar="FILE.pdf", nargs="?", type=Path, default="worksheet.pdf")
    add("--students", type=int, default=1, help="how many different sheets")
    add("--seed", type=int)
    add = command(
        "site", "classroom.site.build:build_site", "build a site that runs the notebooks with no server"
    )
    add("folder", metavar="DIR", type=Path)
    add("--notebooks", metavar="FOLDER", type=Path, help="your own, in place of geokit's")
    add("--pyodide", metavar="FOLDER_OR_URL", help="a Pyodide distribution; by default it is downloaded")
    add = command(
        "course", "classroom.course.start:start_course", "start a repository for a course of your own"
    )
    add("folder", metavar="DIR", type=Path)
    add = command("build", "classroom.course.build:build", "make a course's notebooks from its lessons")
    add("lessons", metavar="LESSON", nargs="*", type=Path, help="by default, all in ./lessons")
    add = command(
        "mark",
        "classroom.marking.mark:mark_class",
        "mark a class's notebooks. It runs their code, and is no sandbox",
    )
    add("folder", metavar="DOWNLOAD", type=Path, help="Moodle's or Canvas's zip, or a folder")
    add("--csv", metavar="FILE", type=Path, default="marks.csv", help="the class's page goes beside it")
    add("--students", metavar="FILE.csv", type=Path, help="also write a row for each student, with a total")
    add("--feedback", metavar="DIR", type=Path, help="also write a page for each student")
    add("--gradebook", metavar="FILE.csv", type=Path, help="the platform's sheet; writes FILE-marked.csv")
    add("--column", metavar="NAME", help="the gradebook's column to fill, if there is a choice")
    add(
        "--exercises",
        metavar="FILE.py",
        type=Path,
        action="append",
        default=[],
        help="a module that adds your own with gk.exercise; give it again for another",
    )
    add("--only", metavar="NAME", nargs="+", default=[], help="by default, all that any notebook holds")
    add(
        "--seconds",
        type=float,
        default=10,
        help="for one statement (10); a check gets 6 times it",
    )
    add("--memory", metavar="MB", type=int, default=1000, help="for one notebook (1000)")
    add = command("binder", "classroom.course.binder:print_links", "print the Binder link and badge")
    add("repository", metavar="REPO_URL", nargs="?", help="by default, the git remote")
    command("doctor", "canvas.doctor:report", "explain a blank widget")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    words, passed_on = list(sys.argv[1:] if argv is None else argv), {}
    if words[:1] in (["lab"], ["play"]) and not {"-h", "--help"} & set(words):
        # From the first flag on it is all Jupyter's, or "--port 9000" would make 9000 the folder.
        first_flag = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
        words, passed_on = words[:first_flag], {"flags": words[first_flag:]}
    options: dict[str, Any] = vars(parser().parse_args(words)) | passed_on
    del options["command"]
    try:
        return resolve_name(options.pop("function"))(**options) or 0
    except (GeokitError, OSError) as error:
        print(f"geokit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("geokit: Stopped.", file=sys.stderr)
        return 130
