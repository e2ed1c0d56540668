"""Links that open a repository on Binder. An address may hold a password, so no message repeats one."""

import re
import subprocess
from functools import partial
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

escaped = partial(quote, safe="")


def output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout.strip()
    except FileNotFoundError:
        return ""


def real_host(alias: str) -> str:
    """What the user's ssh settings make of a name. Asking does not connect to it."""
    found = re.search(r"(?m)^hostname (.+)", output_of("ssh", "-G", alias))
    return found[1] if found else alias


def branch_and_folder(inside: str) -> tuple[str, str]:
    """A branch's name may hold a slash, so main/dir and term/2 differ only in which branches there are."""
    known = output_of("git", "for-each-ref", "--format=%(refname)")
    branches = re.findall(r"(?m)^refs/(?:heads|tags|remotes/[^/]+)/(.+)", known)
    parts = [unquote(part) for part in inside.split("/")]
    for length in range(1, len(parts) + 1):
        branch = "/".join(parts[:length])
        if branch in branches or re.fullmatch(r"main|master|HEAD|[0-9a-f]{40}", branch) or "/" in parts[0]:
            return branch, "/".join(parts[length:])
    return "/".join(parts), ""


def repository_at(address: str) -> tuple[str, str]:
    """The repository as Binder spells it, and the branch and path inside it."""
    found = ADDRESS.fullmatch(OTHER_TREES.sub(r"\1/tree/", address.strip()))
    if not found or (found["colon"] and found["scheme"]):
        raise GeokitError(f"Binder needs a public repository. Give its address: {EXAMPLE}")
    scheme = found["scheme"] or "https"
    is_ssh = found["colon"] or "ssh" in scheme
    host = (real_host(found["host"]) if is_ssh else found["host"]).lower()
    host = re.sub(r"^(www|ssh|altssh)\.(?=github\.com$|gitlab\.com$|bitbucket\.org$)", "", host)
    if not re.fullmatch(r"[\w.-]+\.([a-z]+|xn--[\w-]+)|\d+(\.\d+){3}", host):
        raise GeokitError(
            f"Binder cannot reach that host. If it is an ssh alias, give the web address: {EXAMPLE}"
        )
    path, inside = found["path"].removesuffix(".git"), found["inside"] or "HEAD"
    if host == "github.com":
        if path.count("/") != 1:
            raise GeokitError(f"Give the address of the repository itself: {EXAMPLE}")
        return f"gh/{path}", inside
    if host == "gitlab.com":
        return f"gl/{escaped(path)}", inside
    if found["port"] and "http" in scheme:
        host += found["port"]
    return "git/" + escaped(f"https://{host}/{path}"), inside


def git_remote() -> str:
    if not (remotes := output_of("git", "remote").split()):
        raise GeokitError(f"There is no git remote here. Give the address: {EXAMPLE}")
    return output_of("git", "remote", "get-url", "origin" if "origin" in remotes else remotes[0])


def print_links(repository: str | None) -> None:
    spec, inside = repository_at(repository or git_remote())
    branch, opens = branch_and_folder(inside)
    launch = f"{BINDER}/v2/{spec}/{escaped(branch)}?urlpath="
    link = launch + escaped(f"lab/tree/{quote(opens or f'notebooks/{FIRST_NOTEBOOK}')}")
    print(
        f"Link:  {link}\n"
        f"Badge: [![Launch on Binder]({BINDER}/badge_logo.svg)]({link})\n"
        f"Games: {launch}{escaped('voila/render/geokit/app.ipynb')}"
    )
    if "/" in branch:
        print(f"This takes {branch} to be a branch. If it ends in a folder, give the address without that.")
