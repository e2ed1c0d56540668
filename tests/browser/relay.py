"""A slow link on loopback: a TCP relay in front of the test's own server, and a count of what the kernel sends."""

import asyncio
import threading
from contextlib import contextmanager, suppress

from tests.browser.lab import Server


class Link:
    """Fast until `slow_down` is called, so that JupyterLab itself loads quickly."""

    def __init__(self, port):
        self.port, self.delay, self.rate = port, 0.0, float("inf")
        self.pushed = 0  # bytes from the server on its websockets, counted before they queue
        self.free_at = {}  # when the line is next free, each way

    def slow_down(self, round_trip=0.15, bits_a_second=2e6):
        self.delay, self.rate = round_trip / 2, bits_a_second / 8

    async def join(self, from_page, to_page):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(self.carry(from_page, to_server, "up"), self.carry(from_server, to_page, "down"))

    async def carry(self, reader, writer, way):
        loop, queue, is_socket = asyncio.get_running_loop(), asyncio.Queue(), False

        async def deliver():
            while (item := await queue.get()) is not None:
                await asyncio.sleep(item[0] - loop.time())
                writer.write(item[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(16384):
                is_socket = is_socket or data.startswith(b"HTTP/1.1 101")
                self.pushed += len(data) * is_socket
                self.free_at[way] = max(self.free_at.get(way, 0), loop.time()) + len(data) / self.rate
                queue.put_nowait((self.free_at[way] + self.delay, data))
        queue.put_nowait(None)
        await delivering


@contextmanager
def relayed(server):
    """The server as it is reached through a link, and that link."""
    link, started, handles = Link(int(server.url.rpartition(":")[2])), threading.Event(), []

    async def join(*streams):
        with suppress(asyncio.CancelledError):
            await link.join(*streams)

    async def listen():
        listener, stop = await asyncio.start_server(join, "127.0.0.1", 0), asyncio.Event()
        handles.extend([listener.sockets[0].getsockname()[1], asyncio.get_running_loop(), stop])
        started.set()
        await stop.wait()
        listener.close()

    thread = threading.Thread(target=asyncio.run, args=[listen()], daemon=True)
    thread.start()
    started.wait()
    port, loop, stop = handles
    try:
        yield Server(server.folder, f"http://127.0.0.1:{port}", server.token), link
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(5)
