"""Wheels made from what is installed. geokit is on no index, so a site or a course has to carry its own copy."""

import re
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from geokit.launch import PACKAGE, bundled

GEOKIT = "geokit-classroom"
TEACHING_FOLDERS = ("notebooks", "binder")
WHEEL = "Wheel-Version: 1.0\nGenerator: geokit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def files_under(folder: Path, prefix: str = "") -> dict[str, Path]:
    """A folder's files by their relative names, less caches and all that is hidden."""
    found = {file.relative_to(folder): file for file in sorted(folder.rglob("*")) if file.is_file()}
    return {
        prefix + name.as_posix(): file
        for name, file in found.items()
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def python_files(name: str) -> dict[str, Path]:
    """What a distribution put in site-packages, less compiled code. For geokit, what a kernel needs."""
    if name == GEOKIT:  # an editable install lists none of its files
        files = files_under(PACKAGE, "geokit/")
        return {path: file for path, file in files.items() if path.split("/")[1] not in TEACHING_FOLDERS}
    return {
        file.as_posix(): Path(str(file.locate()))
        for file in distribution(name).files or ()
        if file.suffix not in (".pyc", ".so", ".pyd", ".map")
        and not file.parts[0].endswith(("..", ".dist-info"))
    }


def write_wheel(name: str, files: dict[str, Path], folder: Path) -> Path:
    """A pure Python wheel of these files, with the metadata and licences of an installed distribution."""
    installed = distribution(name)
    stem = f"{re.sub(r'[-.]', '_', name).lower()}-{installed.version}"
    contents = {path: file.read_bytes() for path, file in files.items()}
    for file in installed.files or ():
        top, _, rest = file.as_posix().partition("/")
        if top.endswith(".dist-info") and re.match("METADATA|entry_points|licen[cs]e", rest, re.IGNORECASE):
            contents[f"{stem}.dist-info/{rest}"] = file.read_binary()
    contents[f"{stem}.dist-info/WHEEL"] = WHEEL.encode()
    record = [
        f"{path},sha256={urlsafe_b64encode(sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for path, data in contents.items()
    ]
    contents[f"{stem}.dist-info/RECORD"] = "".join([*record, f"{stem}.dist-info/RECORD,,\n"]).encode()
    wheel = folder / f"{stem}-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        for path, data in contents.items():
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)  # undated: the same files give the same bytes
    return wheel


def geokit_wheel(folder: Path) -> Path:
    """All of the geokit that is running, for pip to install."""
    files = python_files(GEOKIT)
    for name in TEACHING_FOLDERS:
        files |= files_under(bundled(name), f"geokit/{name}/")
    return write_wheel(GEOKIT, files, folder)
