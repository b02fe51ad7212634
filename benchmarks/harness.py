"""What benchmarks share: a real server, its CPU time and memory, and players who never pause."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
import psutil

PROJECT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "app"]
HTMX = {"HX-Request": "true", "HX-Request-Type": "partial"}
Step = Callable[[], Awaitable[object]]


class Served(NamedTuple):
    url: str
    data: Path
    process: psutil.Process

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._family())

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self._family()) / 2**20

    def client(self) -> aiohttp.ClientSession:
        """Raises on an error. It keeps no cookies, so that one client can be many players."""
        return aiohttp.ClientSession(
            self.url,
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            raise_for_status=True,
        )

    def owner_token(self) -> str:
        command = [*COMMAND, "owner-token", "--data", str(self.data)]
        return subprocess.check_output(command, cwd=PROJECT, text=True).strip()


@contextmanager
def serve(data: Path | None = None, *options: str, **environment: str) -> Iterator[Served]:
    """The product on a free loopback port, on a throwaway site unless `data` names one."""
    with tempfile.TemporaryDirectory() as scratch:
        data = data or Path(scratch)
        command = [*COMMAND, "serve", "--port", "0", "--data", str(data), *options]
        with subprocess.Popen(
            command, cwd=PROJECT, env=os.environ | environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                assert process.stdout is not None
                found = (re.match(r"Mistake Bound is at (\S+)", line) for line in process.stdout)
                url = next(each[1] for each in found if each)
                yield Served(url, data, psutil.Process(process.pid))
            finally:
                process.terminate()


class Load(NamedTuple):
    """The same figures as the peers print."""

    rounds_per_s: float
    p50_ms: float
    p99_ms: float
    cpu_ms_per_round: float
    rss_mb: float


async def drive(served: Served, steps: Sequence[Step], seconds: float) -> Load:
    """Each player takes their next step as soon as the last is answered."""
    latencies: list[float] = []

    async def keep_going(step: Step) -> None:
        while (sent := time.perf_counter()) < start + seconds:
            await step()
            latencies.append(1000 * (time.perf_counter() - sent))

    cpu, start = served.cpu_seconds(), time.perf_counter()
    await asyncio.wait_for(asyncio.gather(*map(keep_going, steps)), seconds + 120)
    wall, cpu, count = time.perf_counter() - start, served.cpu_seconds() - cpu, len(latencies)
    latencies.sort()
    p50, p99 = latencies[count // 2], latencies[count * 99 // 100]
    return Load(count / wall, p50, p99, 1000 * cpu / count, served.megabytes())


async def new_bot(http: aiohttp.ClientSession) -> dict[str, str]:
    """The headers of a new API player."""
    async with http.post("/api/v1/players", json={"name": "Benchmark"}) as reply:
        return {"Authorization": f"Bearer {(await reply.json())['token']}"}


async def call(
    http: aiohttp.ClientSession, headers: dict[str, str], method: str, path: str, body: Any = None
) -> Any:
    async with http.request(method, f"/api/v1{path}", json=body, headers=headers) as reply:
        return await reply.json()
