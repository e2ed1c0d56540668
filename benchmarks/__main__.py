import os
import platform
import sys
from importlib import import_module

NAMES = [
    "mazes",
    "match3",
    "pictures",
    "recording",
    "soundness",
    "checker",
    "marking",
    "levels",
    "cascades",
    "canvas",
    "startup",
    "load",
    "network",
    "classroom",
    "site",
    "binder",
]

print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}")
    import_module(f"benchmarks.{name}").main()
