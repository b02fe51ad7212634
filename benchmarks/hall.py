"""A whole hall at once: joining, voting and the reveal, through the API and the phones' pages.

    python -m benchmarks.hall [--students 1000 3000]

Everyone acts at the same instant, and holds an open stream. A projector is watching.
"""

import argparse
import asyncio
import os
import re
import resource
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import aiohttp

from benchmarks.harness import HTMX, Served, call, new_bot, serve

ROUNDS = 5
GAME = {"class": {"kind": "halfspaces", "d": 2, "r": 8}, "opponent": "splitting"}
WORDY = {"class": {"kind": "words", "n": 4096}, "opponent": "hidden_target"}
WORDY_ROUNDS = 100
STALLED = 100
Headers = dict[str, str]


def _cookie(reply: aiohttp.ClientResponse) -> Headers:
    return {"Cookie": f"mistakebound={reply.cookies['mistakebound'].value}"}


class Script:
    """A student who uses the API."""

    def __init__(self, http: aiohttp.ClientSession, code: str) -> None:
        self.http, self.code = http, code

    async def join(self) -> None:
        self.headers = await new_bot(self.http)
        await call(self.http, self.headers, "POST", f"/rooms/{self.code}/join")
        self.stream = await self.http.get(f"/api/v1/rooms/{self.code}/events", headers=self.headers)
        await self.hear("lobby", 0)

    async def vote(self, t: int) -> None:
        path = f"/rooms/{self.code}/rounds/{t}/vote"
        await call(self.http, self.headers, "PUT", path, {"prediction": 1})

    def sign(self, phase: str, t: int) -> bytes:
        return f'"t":{t},"phase":"{phase}"'.encode()

    async def hear(self, phase: str, t: int) -> None:
        sign = self.sign(phase, t)
        while sign not in (line := await self.stream.content.readline()):
            assert line, "the stream ended"


class Phone(Script):
    """A student whose browser has scanned the QR code, with nothing in its cache."""

    async def _load(self, path: str, headers: Headers, cached: set[str]) -> str:
        async with self.http.get(path, headers=headers) as reply:
            page = await reply.text()
        for address in set(re.findall(r'"(/static/[^"]+)"', page)) - cached:
            async with self.http.get(address, auto_decompress=False) as reply:
                await reply.read()
            cached.add(address)
        return page

    async def join(self) -> None:
        cached: set[str] = set()
        await self._load(f"/r/{self.code}", {}, cached)
        async with self.http.post("/r", data={"code": self.code}, headers=HTMX) as reply:
            self.headers, path = _cookie(reply), reply.headers["HX-Redirect"]
        [seen] = re.findall(r'data-seen="(\w+)"', await self._load(path, self.headers, cached))
        self.stream = await self.http.get(f"/r/{self.code}/live?seen={seen}", headers=self.headers)
        await self.stream.content.readline()

    async def vote(self, t: int) -> None:
        form, headers = {"game": 1, "t": t, "prediction": 1}, self.headers | HTMX
        async with self.http.post(f"/r/{self.code}/vote", data=form, headers=headers) as reply:
            assert b"Counted" in await reply.read()

    def sign(self, phase: str, t: int) -> bytes:
        return f'data-phase="{phase}" data-t="{t}"'.encode()


async def _instructor(served: Served, http: aiohttp.ClientSession) -> tuple[Headers, Headers]:
    """The headers of a new instructor's browser, and of their script."""
    owner = {"Authorization": f"Bearer {served.owner_token()}"}
    link = urlsplit((await call(http, owner, "POST", "/invitations"))["link"]).path
    form = {"name": "Prof", "username": "prof", "password": "halving the experts"}
    async with http.post(link, data=form, allow_redirects=False) as reply:
        browser = _cookie(reply)
    async with http.post("/account/token", headers=browser) as reply:
        [token] = re.findall(r'value="(\w{40})"', await reply.text())
    return browser, {"Authorization": f"Bearer {token}"}


async def _drain(reply: aiohttp.ClientResponse) -> None:
    async for _ in reply.content.iter_any():
        pass


async def lecture(served: Served, kind: type[Script], size: int) -> None:
    timings: dict[str, list[tuple[float, float]]] = {"join": [], "votes": [], "reveal": []}

    async def timed(
        name: str, act: Callable[[Script], Awaitable[object]], *more: Awaitable[object]
    ) -> None:
        cpu, start = served.cpu_seconds(), time.perf_counter()
        await asyncio.wait_for(asyncio.gather(*map(act, hall), *more), 600)
        timings[name].append((time.perf_counter() - start, served.cpu_seconds() - cpu))

    async with served.client() as http:
        browser, host = await _instructor(served, http)
        code = (await call(http, host, "POST", "/rooms", GAME))["code"]
        projector = await http.get(f"/rooms/{code}/live?screen=projector", headers=browser)
        watching = asyncio.create_task(_drain(projector))
        hall = [kind(http, code) for _ in range(size)]
        await timed("join", lambda student: student.join())
        for t in range(1, ROUNDS + 1):
            path = f"/rooms/{code}/rounds/{t}"
            await call(http, host, "POST", f"{path}/open")
            await asyncio.gather(*(student.hear("voting", t) for student in hall))
            await timed("votes", lambda student, t=t: student.vote(t))  # type: ignore[misc]
            await asyncio.sleep(1)
            reveal = asyncio.ensure_future(call(http, host, "POST", f"{path}/reveal"))
            await timed("reveal", lambda student, t=t: student.hear("revealed", t), reveal)  # type: ignore[misc]
            assert reveal.result()["votes"] == {"1": size, "-1": 0}
        figures = [
            f"{name} {statistics.median(wall for wall, _ in taken):.2f} s "
            f"(worst {max(taken)[0]:.2f}, CPU {statistics.median(cpu for _, cpu in taken):.2f})"
            for name, taken in timings.items()
        ]
        own = served.process.memory_info().rss / 2**20
        workers = sum(each.memory_full_info().uss for each in served.process.children()) / 2**20
        memory = (
            f"{own:.0f} MB, or {own + workers:.0f} with the solver's processes "
            f"({served.megabytes():.0f} if the pages that they share count for each)"
        )
        print(f"{size} x {kind.__name__}: {'; '.join(figures)}; {memory}", flush=True)
        watching.cancel()


async def stalled(served: Served) -> None:
    """Streams that are never read, in a room whose every event is large."""
    address = urlsplit(served.url)
    async with served.client() as http, AsyncExitStack() as sockets:
        host = {"Authorization": f"Bearer {served.owner_token()}"}
        code = (await call(http, host, "POST", "/rooms", WORDY))["code"]
        for _ in range(STALLED):
            member = await new_bot(http)
            await call(http, member, "POST", f"/rooms/{code}/join")
            _, writer = await asyncio.open_connection(address.hostname, address.port)
            sockets.callback(writer.close)
            lines = f"Host: hall\r\nAuthorization: {member['Authorization']}"
            writer.write(f"GET /api/v1/rooms/{code}/events HTTP/1.1\r\n{lines}\r\n\r\n".encode())
        reader = Script(http, code)
        await reader.join()
        counting = asyncio.create_task(_drain(reader.stream))
        before = served.megabytes()
        for t in range(1, WORDY_ROUNDS + 1):
            for step in ("open", "reveal"):
                await call(http, host, "POST", f"/rooms/{code}/rounds/{t}/{step}")
        owed = STALLED * reader.stream.content.total_bytes / 2**20
        grown = served.megabytes() - before
        print(f"{STALLED} stalled streams missed {owed:.0f} MB; the server grew by {grown:.0f} MB")
        counting.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[1000, 3000])
    sizes = parser.parse_args().students
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_240), most))
    for size in sizes:
        for kind in (Script, Phone):
            with serve() as served:
                asyncio.run(lecture(served, kind, size))
    with serve() as served:
        asyncio.run(stalled(served))
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
