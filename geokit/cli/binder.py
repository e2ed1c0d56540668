"""Links that open a repository on Binder."""

import re
import shutil
import subprocess
from urllib.parse import quote, urlsplit

from geokit.base.errors import GeokitError
from geokit.cli.notebooks import FIRST_NOTEBOOK

BINDER = "https://mybinder.org"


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


def git(*arguments: str) -> list[str]:
    return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.splitlines()


def print_links(repository: str | None) -> None:
    if not repository and shutil.which("git") and (remotes := git("remote")):
        [repository] = git("remote", "get-url", "origin" if "origin" in remotes else remotes[0])
    link = binder_link(repository := repository or "")
    print(f"Link:  {link}\nBadge: [![Launch on Binder]({BINDER}/badge_logo.svg)]({link})")
    print(f"Games: {binder_link(repository, 'voila/render/geokit/app.ipynb')}")
