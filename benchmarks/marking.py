"""`geokit mark` on a seeded class of edited lessons, with a real kernel to say what each student saw.

`python -m benchmarks.marking STUDENTS IN_KERNELS` takes other sizes.
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.classroom.handed_in import (
    ENDLESS,
    LESSONS,
    edited_lesson,
    read_sheet,
    seen_in_a_kernel,
    write_files,
)


def main(students=100, in_kernels=6):
    # Five cells of scratch work in a hundred make a usual class. The oracle gets a far messier one.
    shares = [0.3] * in_kernels + [0.05] * (students - in_kernels)
    books = {
        f"{number}.ipynb": edited_lesson(LESSONS[number % len(LESSONS)], Random(number), share)
        for number, share in enumerate(shares)
    }
    endless = sum(cell.source == ENDLESS for book in books.values() for cell in book.cells)
    with TemporaryDirectory() as folder:
        write_files(Path(folder, "in"), books)
        command = [sys.executable, "-m", "geokit", "mark", "in", "--feedback", "feedback"]
        began, before = perf_counter(), sum(os.times()[2:4])
        said = subprocess.run(command, check=True, capture_output=True, text=True, cwd=folder).stdout
        marking, computing = perf_counter() - began, sum(os.times()[2:4]) - before
        marks = read_sheet(Path(folder, "marks.csv"))
        scores = [score for row in marks.values() for score in row.values()]
        print(
            f"  {students} notebooks, with {endless} endless cells: {marking:.0f} s, {computing:.0f} s of CPU"
        )
        print(
            f"  {scores.count('1')} passes; marking gave up on {scores.count('gave up')} answers", flush=True
        )

        began, lower, unearned, compared = perf_counter(), [], [], 0
        for name in list(books)[:in_kernels]:
            for exercise, seen in seen_in_a_kernel(books[name], folder).items():
                mark, compared = float(marks[name][exercise].replace("gave up", "0")), compared + 1
                if mark < round(seen, 2):
                    lower.append((name, exercise, mark, seen))
                if mark == 1 > seen:
                    unearned.append((name, exercise, seen))
    if in_kernels:
        running = (perf_counter() - began) / in_kernels
        print(
            f"  nbclient, one at a time: {running:.1f} s each; marking is {running * students / marking:.1f}×"
        )
        print(
            f"  of {compared} verdicts in kernels, marked lower: {lower}; passed only by marking: {unearned}"
        )
    return said


if __name__ == "__main__":
    print(main(*map(int, sys.argv[1:])))
