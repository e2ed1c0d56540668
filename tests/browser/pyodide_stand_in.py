"""A stand-in for Pyodide's distribution, which is on no package registry.

The runtime is the real one, from npm, and so is the lock file's list of who needs whom. numpy is its makers' own
WebAssembly build, and the pure Python packages are those installed here. Pillow and matplotlib have no such build:
each is an empty module, enough to be imported and no more.
"""

import json
import shutil
import subprocess
import sys
from hashlib import sha256

from geokit.classroom.course.wheels import make_wheel, python_files
from geokit.classroom.site.packages import LOCK, RUNTIME, needs_of

EMPTY = {"pillow": ["PIL/__init__.py", "PIL/Image.py"], "matplotlib": ["matplotlib/__init__.py"]}
DOWNLOADED = ["numpy", "micropip"]


def write_wheel(name, files, folder):
    file_name, data = make_wheel(name, files)
    (folder / file_name).write_bytes(data)
    return folder / file_name


def make(runtime, folder):
    folder.mkdir()
    for name in RUNTIME:
        shutil.copy(runtime / name, folder)
    lock = json.loads((runtime / LOCK).read_text())
    platform = f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32"
    pip = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "-q",
        "--no-deps",
        "--pre",
        "--only-binary=:all:",
        platform,
    ]
    micropip = "micropip==" + lock["packages"]["micropip"]["version"]
    subprocess.run(
        [*pip, f"--python-version={lock['info']['python']}", "-d", folder, "numpy", micropip], check=True
    )
    real, lock["packages"] = lock["packages"], {}
    waiting = [*DOWNLOADED, *EMPTY, "ipython", "jedi", "tqdm", "packaging", "charset-normalizer"]
    while waiting:
        if (name := waiting.pop()) in lock["packages"]:
            continue
        entry = lock["packages"][name] = real[name]
        if name in DOWNLOADED:
            [wheel] = folder.glob(f"{name}-*.whl")
        elif name in EMPTY:
            entry["depends"] = [need for need in entry["depends"] if need in (*EMPTY, "numpy")]
            wheel = write_wheel(name, dict.fromkeys(EMPTY[name], b""), folder)
        else:
            entry["depends"] = [need for need in needs_of(name) if need in real and need != "jedi"]
            files = {} if name == "jedi" else python_files(name)  # a site never carries jedi
            wheel = write_wheel(name, files, folder)
        entry |= {"file_name": wheel.name, "sha256": sha256(wheel.read_bytes()).hexdigest()}
        waiting += entry["depends"]
    (folder / LOCK).write_text(json.dumps(lock))
    return folder
