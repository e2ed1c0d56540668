"""The commands, and their flags."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, urlsplit

from geokit import __version__
from geokit.base.errors import GeokitError

FIRST_NOTEBOOK = "00_play.ipynb"
DEFAULT_FOLDER = "geokit-notebooks"
BINDER = "https://mybinder.org"


def bundled_notebooks() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def copy_notebooks(folder: Path, solutions: bool = False) -> None:
    """Copy out those that are not there yet. A file that exists is never touched."""
    source = bundled_notebooks()
    copies = [(notebook, folder / notebook.name) for notebook in sorted(source.glob("*.ipynb"))]
    if solutions:  # in a folder of their own, so that they can sit beside a student's work
        copies += [
            (notebook, folder / "solutions" / notebook.name)
            for notebook in sorted(source.glob("solutions/*.ipynb"))
        ]
    copied = 0
    for notebook, target in copies:
        target.parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(target):
            with target.open("xb") as file:
                file.write(notebook.read_bytes())
            copied += 1
    print(
        f"Notebooks in {folder}: {copied} copied, {len(copies) - copied} already there and left as they are."
    )


def server_flags() -> list[str]:
    """Loopback only. Jupyter's own token stays on."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    has_screen = sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
    return ["--allow-root"] * is_root + ["--no-browser"] * (not has_screen)


def lab_arguments(folder: Path, extra: Sequence[str]) -> list[str]:
    """Ours, less any that the user has given too: Jupyter refuses a flag that comes twice."""
    ours = {
        "ip": "--ip=127.0.0.1",
        "root_dir": f"--ServerApp.root_dir={folder.resolve()}",
        "default_url": f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
    }
    given = {
        flag.partition("=")[0].lstrip("-").rpartition(".")[2].replace("notebook-dir", "root_dir")
        for flag in extra
    }
    kept = [flag for name, flag in ours.items() if name not in given]
    return [*kept, *(flag for flag in server_flags() if flag not in extra), *extra]


def open_lab(folder: Path, extra: Sequence[str]) -> None:
    copy_notebooks(folder)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(folder, extra))  # type: ignore[no-untyped-call]


def open_app(extra: Sequence[str]) -> None:
    try:
        from voila.app import Voila
    except ImportError:
        raise GeokitError(
            f"geokit play needs Voila. Install it with: {sys.executable} -m pip install voila"
        ) from None
    quiet = [flag for flag in server_flags() if flag == "--no-browser" and flag not in extra]
    loopback = ["--Voila.ip=127.0.0.1"] * (not any("Voila.ip" in flag for flag in extra))
    Voila.launch_instance(
        [str(Path(__file__).parents[1] / "app.ipynb"), "--token", *loopback, *quiet, *extra]
    )


def make_worksheets(file: Path, students: int, seed: int | None) -> None:
    from geokit.cli.worksheet import write_worksheets

    if file.suffix.lower() != ".pdf":
        raise GeokitError(f"A worksheet is a PDF. Name it like {file.stem or 'worksheet'}.pdf.")
    key, seed = write_worksheets(file, students, seed)
    print(f"Wrote {file} and {key}. For the same sheets again, add --seed {seed}.")


def binder_link(repository: str, opening: str = f"lab/tree/notebooks/{FIRST_NOTEBOOK}") -> str:
    """The launch link for a repository's address, in its https or ssh form. Credentials are dropped."""
    scp_like = re.fullmatch(r"[\w.-]+@([\w.-]+):(.+)", repository.strip())
    address = f"ssh://{scp_like[1]}/{scp_like[2]}" if scp_like else repository.strip()
    try:
        parts = urlsplit(
            address if "://" in address or not re.match(r"[\w-]+\.\w", address) else f"https://{address}"
        )
        port = f":{parts.port}" if parts.port and parts.scheme.startswith("http") else ""
    except ValueError:
        parts, port = urlsplit(""), ""
    host = (parts.hostname or "").removeprefix("www.")
    path, _, branch = re.sub(r"/-/", "/", parts.path).strip("/").partition("/tree/")
    path, branch = path.removesuffix(".git"), quote(branch or "HEAD", safe="")
    if not host or not path or (host == "github.com" and path.count("/") != 1):
        raise GeokitError(
            "Binder needs a public repository. Give its address: geokit binder https://HOST/OWNER/NAME"
        )
    if host == "github.com":
        spec = f"gh/{path}"
    elif host == "gitlab.com":
        spec = f"gl/{quote(path, safe='')}"
    else:
        spec = "git/" + quote(f"https://{host}{port}/{path}", safe="")
    return f"{BINDER}/v2/{spec}/{branch}?urlpath={quote(opening, safe='')}"


def git_remote() -> str:
    def git(*arguments: str) -> list[str]:
        try:
            return subprocess.run(
                ["git", *arguments], capture_output=True, text=True, check=False
            ).stdout.splitlines()
        except FileNotFoundError:
            return []

    remotes = git("remote")
    if not remotes:
        raise GeokitError(
            "There is no git remote here. Give the address: geokit binder https://HOST/OWNER/NAME"
        )
    return git("remote", "get-url", "origin" if "origin" in remotes else remotes[0])[0]


def print_binder(repository: str | None) -> None:
    link = binder_link(repository := repository or git_remote())
    print(f"Link:  {link}\nBadge: [![Launch on Binder]({BINDER}/badge_logo.svg)]({link})")
    print(f"Games: {binder_link(repository, 'voila/render/geokit/app.ipynb')}")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="geokit", description="Teach grid algorithms with a match-3 and a maze."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab", help="copy the notebooks out and open the first", usage="geokit lab [DIR] [JUPYTER FLAGS]"
    )
    notebooks = commands.add_parser("notebooks", help="copy the notebooks out, never overwriting")
    for command in lab, notebooks:
        command.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=Path(DEFAULT_FOLDER))
    notebooks.add_argument(
        "--solutions", action="store_true", help="also copy the solutions, into DIR/solutions"
    )
    binder = commands.add_parser("binder", help="print the Binder link and badge")
    binder.add_argument("repository", metavar="REPO_URL", nargs="?", help="by default, the git remote")
    commands.add_parser(
        "play", help="open the games with no code in sight", usage="geokit play [VOILA FLAGS]"
    )
    commands.add_parser("doctor", help="explain a blank widget")
    sheets = commands.add_parser("worksheet", help="make printable exercises, and their key")
    sheets.add_argument("file", metavar="FILE.pdf", nargs="?", type=Path, default=Path("worksheet.pdf"))
    sheets.add_argument("--students", type=int, default=1, help="how many different sheets")
    sheets.add_argument("--seed", type=int)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    extra: list[str] = []
    if words[:1] in (["lab"], ["play"]) and not {"-h", "--help"} & set(words):
        # From the first flag on it is all Jupyter's, or "--port 9000" would make 9000 the folder.
        first_flag = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
        words, extra = words[:first_flag], words[first_flag:]
    options = parser().parse_args(words)
    try:
        if options.command == "lab":
            open_lab(options.folder, extra)
        elif options.command == "notebooks":
            copy_notebooks(options.folder, options.solutions)
        elif options.command == "play":
            open_app(extra)
        elif options.command == "worksheet":
            make_worksheets(options.file, options.students, options.seed)
        elif options.command == "doctor":
            from geokit.cli.doctor import report

            return report()
        else:
            print_binder(options.repository)
    except (GeokitError, OSError) as error:
        print(f"geokit: {error}", file=sys.stderr)
        return 1
    return 0
