"""Timing, and environments for the peers. Peer scripts import this too, so it needs no other package."""

import gc
import json
import subprocess
import sys
import venv
from pathlib import Path
from time import perf_counter

ROOT = Path(__file__).parent.parent


def best_of(job, repeats=5):
    """The shortest time in seconds, which is the one least disturbed by other work."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)


def best_of_each(jobs, rounds=7):
    """Taken in turns, so that a busy moment does not fall on one job alone."""
    return [
        min(times) for times in zip(*([best_of(job, 1) for job in jobs] for _ in range(rounds)), strict=True)
    ]


def ask_peers(name, packages, question=None):
    """Run `benchmarks/peers/NAME.py` in an environment of its own, with JSON in and out."""
    home = ROOT / f".venv-peers-{name}"
    python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    if not home.exists():
        venv.create(home, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True, capture_output=True)
    command = [python, "-m", f"benchmarks.peers.{name}"]
    output = subprocess.check_output(command, input=json.dumps(question), text=True, cwd=ROOT)
    return json.loads(output.splitlines()[-1])


def peak_megabytes(code):
    """The most memory that a new process uses to run some code (Linux)."""
    peak = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    return (
        int(subprocess.check_output([sys.executable, "-c", f"{code}\n{peak}"], cwd=ROOT).split()[-1]) / 1024
    )
