"""Links that open a repository on Binder. An address may hold a password, so no message repeats one."""

import re
import shutil
import subprocess
from typing import NamedTuple
from urllib.parse import quote, unquote

from geokit.core.errors import GeokitError
from geokit.launch import FIRST_NOTEBOOK

BINDER = "https://mybinder.org"
EXAMPLE = "geokit binder https://HOST/OWNER/NAME"
ADDRESS = re.compile(
    r"""
    (?: (?P<scheme> https?|ssh|git|git\+ssh|git\+https ) :// )?
    (?: (?! github\.com/ | gitlab\.com/ ) .* @ )?+  # a user and a password, which may hold anything
    (?P<host> \w [\w.-]* )
    (?: (?P<port> :\d+ )? / | (?P<colon> : ) /? )  # host:path is the short form of ssh
    (?P<path> [\w.~%+-]+ (?: / [\w.~%+-]+ )*? )
    (?: (?: /- )? / (?: tree|blob ) / (?P<inside> [^?\#]+? ) )?
    /* (?: [?\#] .* )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# How Bitbucket, and Codeberg with its kin, spell /tree/.
OTHER_TREES = re.compile(r"(bitbucket\.org/[^/]+/[^/]+)/src/|/src/(?:branch|tag|commit)/")


class Repository(NamedTuple):
    spec: str  # as Binder spells it
    branch: str
    opens: str  # a file or folder inside, or nothing


def output_of(program: str, *arguments: str) -> list[str]:
    if not shutil.which(program):
        return []
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout.splitlines()


def real_host(alias: str) -> str:
    """What the user's ssh settings make of a name. Asking does not connect to it."""
    settings = dict(line.partition(" ")[::2] for line in output_of("ssh", "-G", alias))
    return settings.get("hostname", alias)


def branch_and_folder(inside: str) -> tuple[str, str]:
    """A branch's name may hold a slash, so main/dir and term/2 differ only in which branches there are."""
    known = output_of("git", "for-each-ref", "--format=%(refname)")
    branches = {re.sub(r"refs/(heads|tags|remotes/[^/]+)/", "", name) for name in known}
    parts = [unquote(part) for part in inside.split("/")]
    for length in range(1, len(parts) + 1):
        branch = "/".join(parts[:length])
        if branch in branches or re.fullmatch(r"main|master|HEAD|[0-9a-f]{40}", branch) or "/" in parts[0]:
            return branch, "/".join(parts[length:])
    return "/".join(parts), ""


def repository_at(address: str) -> Repository:
    found = ADDRESS.fullmatch(OTHER_TREES.sub(r"\1/tree/", address.strip()))
    if not found or (found["colon"] and found["scheme"]):
        raise GeokitError(f"Binder needs a public repository. Give its address: {EXAMPLE}")
    is_ssh = found["colon"] or "ssh" in (found["scheme"] or "")
    host = (real_host(found["host"]) if is_ssh else found["host"]).lower()
    host = re.sub(r"^(www|ssh|altssh)\.(?=github\.com$|gitlab\.com$|bitbucket\.org$)", "", host)
    if not re.fullmatch(r"[\w.-]+\.([a-z]+|xn--[\w-]+)|\d+(\.\d+){3}", host):
        raise GeokitError(
            f"Binder cannot reach that host. If it is an ssh alias, give the web address: {EXAMPLE}"
        )
    path = found["path"].removesuffix(".git")
    if host == "github.com" and path.count("/") != 1:
        raise GeokitError(f"Give the address of the repository itself: {EXAMPLE}")
    if host == "github.com":
        spec = f"gh/{path}"
    elif host == "gitlab.com":
        spec = f"gl/{quote(path, safe='')}"
    else:
        port = found["port"] if "http" in (found["scheme"] or "http") else None
        spec = "git/" + quote(f"https://{host}{port or ''}/{path}", safe="")
    return Repository(spec, *branch_and_folder(found["inside"] or "HEAD"))


def binder_link(address: str, page: str | None = None) -> str:
    spec, branch, opens = repository_at(address)
    page = page or f"lab/tree/{quote(opens) or f'notebooks/{FIRST_NOTEBOOK}'}"
    return f"{BINDER}/v2/{spec}/{quote(branch, safe='')}?urlpath={quote(page, safe='')}"


def git_remote() -> str:
    if not (remotes := output_of("git", "remote")):
        raise GeokitError(f"There is no git remote here. Give the address: {EXAMPLE}")
    return output_of("git", "remote", "get-url", "origin" if "origin" in remotes else remotes[0])[0]


def print_links(repository: str | None) -> None:
    link = binder_link(address := repository or git_remote())
    print(f"Link:  {link}\nBadge: [![Launch on Binder]({BINDER}/badge_logo.svg)]({link})")
    print(f"Games: {binder_link(address, 'voila/render/geokit/app.ipynb')}")
    if "/" in (branch := repository_at(address).branch):
        print(f"This takes {branch} to be a branch. If it ends in a folder, give the address without that.")
