"""Wheels made from what is installed. geokit is on no index, so a site or a course has to carry its own copy."""

import re
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from geokit.launch import PACKAGE, bundled

Files = dict[str, bytes]  # by their relative paths

GEOKIT = "geokit-classroom"
WHEEL = b"Wheel-Version: 1.0\nGenerator: geokit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def files_under(folder: Path, prefix: str = "", leave_out: str = "^$") -> Files:
    """A folder's files, less caches, all that is hidden, and those whose paths match `leave_out`."""
    names = {
        file: file.relative_to(folder).as_posix() for file in sorted(folder.rglob("*")) if file.is_file()
    }
    return {
        prefix + name: file.read_bytes()
        for file, name in names.items()
        if not re.search(rf"(^|/)(\.|__pycache__)|{leave_out}", name)
    }


def python_files(name: str) -> Files:
    """What a distribution put in site-packages, less compiled code. For geokit, what a kernel needs."""
    if name == GEOKIT:  # an editable install lists none of its files
        return files_under(PACKAGE, "geokit/", leave_out="^(notebooks|binder)/")
    return {
        file.as_posix(): file.read_binary()
        for file in distribution(name).files or ()
        if file.suffix not in (".pyc", ".so", ".pyd", ".map")
        and not file.parts[0].endswith(("..", ".dist-info"))
    }


def make_wheel(name: str, files: Files) -> tuple[str, bytes]:
    """The file name and bytes of a wheel of these files, with an installed distribution's metadata and licences."""
    installed = distribution(name)
    stem = f"{re.sub(r'[-.]', '_', name).lower()}-{installed.version}"
    files = files | {f"{stem}.dist-info/WHEEL": WHEEL}
    for file in installed.files or ():
        if found := re.match(r"(?i)[^/]+\.dist-info/((METADATA|entry_points|licen[cs]e).*)", file.as_posix()):
            files[f"{stem}.dist-info/{found[1]}"] = file.read_binary()
    buffer, record = BytesIO(), f"{stem}.dist-info/RECORD"
    lines = [f"{record},,\n"]
    with ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)  # undated: the same files give the same bytes
            digest = urlsafe_b64encode(sha256(data).digest()).decode().rstrip("=")
            lines.append(f"{path},sha256={digest},{len(data)}\n")
        archive.writestr(ZipInfo(record), "".join(lines))
    return f"{stem}-py3-none-any.whl", buffer.getvalue()


def geokit_wheel() -> tuple[str, bytes]:
    """The geokit that is running, for Binder to install. Students can open it, so it has no lesson's answers."""
    notebooks = files_under(bundled("notebooks"), "geokit/notebooks/", leave_out="^(solutions|sources)/")
    return make_wheel(
        GEOKIT, python_files(GEOKIT) | notebooks | files_under(bundled("binder"), "geokit/binder/")
    )
