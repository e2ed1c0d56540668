"""A class at once: a kernel for each student, half on each game, each making two moves a second.

The moves go to the widgets as the messages that a browser would send. A response is the frame that comes back.
"""

import asyncio
import json
import subprocess
import sys
from statistics import quantiles
from time import perf_counter

from jupyter_client.manager import start_new_async_kernel

import geokit as gk
from benchmarks.timing import peak_megabytes
from geokit.games.maze.rules import DIRECTIONS

SECONDS = 20
KEYS = {step: f"Arrow{name.title()}" for name, step in DIRECTIONS.items()}
START = """import geokit as gk
game = {}
panel = (window := gk.play(game))._panels[0]
display(window)"""


class Student:
    def __init__(self, number):
        self.number, self.delays = number, []
        self.recipe = (
            f"gk.Match3(seed={number})" if number % 2 else f"gk.MazeGame(seed={number}, enemies=False)"
        )
        self.twin = eval(self.recipe, {"gk": gk})

    async def value(self, expression, code=""):
        reply = (await self.client.execute(code, user_expressions={"it": expression}, reply=True))["content"]
        return eval(reply["user_expressions"]["it"]["data"]["text/plain"])

    async def arrive(self):
        self.manager, self.client = await start_new_async_kernel(120, stderr=subprocess.DEVNULL)
        self.bridge = await self.value("panel.bridge.model_id", START.format(self.recipe))
        self.taken = 1
        self.framed = asyncio.Event()
        self.listener = asyncio.create_task(self.listen())
        self.send("greeting", {"is_dark": False, "is_calm": False, "unpacks": True, "request": 0})

    async def listen(self):
        while True:
            # Left as bytes: parsing the whole class's frames in one process would be the bottleneck.
            parts = await self.client.iopub_channel.socket.recv_multipart()
            header, _, _, content = parts[parts.index(b"<IDS|MSG>") + 2 :][:4]
            assert b'"error"' not in header
            if b'"frame"' in content:
                frame = json.loads(content)["data"]["content"]
                self.taken = frame["number"]
                self.framed.set()
                if frame["asks"]:
                    self.send("taken")

    def send(self, kind, *args):
        data = {"method": "custom", "content": {"kind": kind, "args": args, "taken": self.taken, "mark": 0}}
        message = self.client.session.msg("comm_msg", {"comm_id": self.bridge, "data": data})
        self.client.shell_channel.send(message)

    def move(self):
        if self.number % 2:
            self.twin.swap(*(move := gk.legal_moves(self.twin.board)[0]))
            self.send("swap", *move, 0.5)
        else:
            (row, col), (to_row, to_col) = self.twin.hint()[:2]
            self.twin.move((key := KEYS[to_row - row, to_col - col])[5:].lower())
            self.send("key", key)

    async def play(self, offset):
        begun = perf_counter() + offset
        for turn in range(2 * SECONDS):
            await asyncio.sleep(begun + turn / 2 - perf_counter())
            self.framed.clear()
            self.move()
            sent = perf_counter()
            await asyncio.wait_for(self.framed.wait(), 30)
            self.delays.append(perf_counter() - sent)

    async def leave(self):
        peak = "int(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1]) / 1024"
        score, message, self.megabytes = await self.value(f"game.score, panel.message, {peak}")
        assert (score, message) == (self.twin.score, "") and not self.listener.done(), (
            "a move was lost, or failed"
        )


async def lesson(numbers):
    students = [Student(number) for number in numbers]
    try:
        for first in range(0, len(students), 2):
            await asyncio.gather(*(student.arrive() for student in students[first : first + 2]))
        await asyncio.gather(
            *(student.play(place / len(students) / 2) for place, student in enumerate(students))
        )
        await asyncio.gather(*(student.leave() for student in students))
    finally:
        for student in (student for student in students if hasattr(student, "listener")):
            student.listener.cancel()
            student.client.stop_channels()
            await student.manager.shutdown_kernel(now=True)
    return [delay for student in students for delay in student.delays], max(
        student.megabytes for student in students
    )


def main():
    alone = [delay for number in (0, 1) for delay in asyncio.run(lesson([number]))[0]]
    together, megabytes = asyncio.run(lesson(range(30)))
    one, thirty = (1000 * quantiles(delays, n=20)[-1] for delays in (alone, together))
    print(f"  30 students, {len(together):,} moves, no errors and none lost; at most {megabytes:.0f} MB each")
    print(f"  95th percentile response: {thirty:.0f} ms, {thirty / one:.1f}× one student's {one:.0f} ms")
    game = "import geokit as gk\np = gk.play(gk.Match3(seed=1))._panels[0]\n"
    game += "for _ in range({}): p.swap(p.game.hint()); p.draw()"
    print(
        f"  a 10,000-move game adds {peak_megabytes(game.format(10_000)) - peak_megabytes(game.format(1)):.1f} MB"
    )

    def importing(name):
        timed = f"import time; start = time.perf_counter(); import {name}; print(time.perf_counter() - start)"
        return min(float(subprocess.check_output([sys.executable, "-c", timed])) for _ in range(9))

    print(f"  import geokit takes {importing('geokit') / importing('numpy'):.2f}× import numpy")
