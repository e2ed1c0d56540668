"""Known slips are put into right solutions. How often does a verdict blame another line, and what does it score?

A seeded sample takes about two minutes. Set GEOKIT_SLIPS to a larger number for more of them.
"""

import ast
import os
from collections import Counter
from time import process_time

import geokit as gk
from tests.classroom.slips import lines_blamed, sample


def main():
    counts, slowest = Counter(), 0
    for slip in sample(int(os.environ.get("GEOKIT_SLIPS", 200)), seed=int(os.environ.get("GEOKIT_SEED", 1))):
        start = process_time()
        verdict = gk.check(slip.exercise, slip.function())
        slowest, blamed = max(slowest, process_time() - start), lines_blamed(verdict)
        line = ast.unparse(slip.module).splitlines()[max(slip.lines) - 1].strip()
        if verdict.passed:  # some slips do no harm, so these are printed for reading
            counts["pass"] += 1
            print(f"  passes, {slip.function_name}, {slip.kind}: {line}")
            continue
        counts["fail"] += 1
        counts["score at least 0.5"] += verdict.score >= 0.5
        if not blamed:
            counts["point to no line"] += 1
        elif not blamed & slip.lines:
            counts["point elsewhere"] += 1
            print(f"  points elsewhere, {slip.function_name}, {slip.kind}: {line}")
        else:
            counts["point to the slip alone" if len(blamed) == 1 else "point to the slip among others"] += 1
    print(f"  {counts.pop('pass', 0)} pass. Of the {counts.pop('fail')} that fail:")
    for outcome, count in sorted(counts.items()):
        print(f"  {count:5} {outcome}")
    print(f"  the slowest check took {slowest:.2f} s of CPU time")
