"""When things run: all on the kernel's main loop, in order, with no thread or task."""

import asyncio
from collections.abc import Callable
from time import perf_counter

Job = Callable[[], object]


class Timers:
    """JupyterLab may call handlers on another thread, so this remembers the loop that made it.

    A script or a test has no loop, and there everything happens at once.
    """

    def __init__(self) -> None:
        self.loop = asyncio._get_running_loop()
        self.handles: dict[Job, asyncio.TimerHandle] = {}

    def post(self, action: Job) -> None:
        if self.loop is asyncio._get_running_loop():
            action()
        elif self.loop and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(action)

    def at(self, due: float, action: Job) -> None:
        """Run the action then, and not at any time that it was given before."""
        if timer := self.handles.pop(action, None):
            timer.cancel()
        if self.loop and due > perf_counter():
            self.handles[action] = self.loop.call_later(due - perf_counter(), action)
        else:
            action()

    def stop(self) -> None:
        for timer in self.handles.values():
            timer.cancel()
