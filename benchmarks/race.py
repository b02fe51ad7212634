"""The race's Perceptron beside River's, a race's memory, and what an upload costs the site.

River is no dependency of the project, so put it beside the environment:

    pip install --target river-only river
    PYTHONPATH=river-only python -m benchmarks.race
"""

import argparse
import asyncio
import io
import time
import tracemalloc
from collections.abc import Awaitable, Callable, Iterator
from importlib import import_module
from statistics import median
from typing import Any

import numpy as np

from app.datasets.choice import Choice, choose
from app.datasets.features import Examples, examples_of
from app.datasets.race import race
from app.datasets.racers import PerceptronRacer
from app.datasets.reading import Reading, read_data
from app.tables.table import MB
from app.tables.writing import Cell, write_csv, write_xlsx
from benchmarks.harness import HTMX, Served, call, serve
from benchmarks.players import api_nature

REPEATS = 3


def numbers(rows: int, columns: int, write: Any = write_csv) -> bytes:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns)).round(5)
    y = (x @ rng.normal(size=columns) + rng.normal(size=rows) > 0).tolist()
    table = ([*row.tolist(), int(label)] for row, label in zip(x, y, strict=True))
    return b"".join(write([*(f"x{at}" for at in range(columns)), "label"], table))


def texts(rows: int, length: int, vocabulary: int) -> bytes:
    """Words follow Zipf's law, and a few of them tell the label, but for 3% of noise."""
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(1, vocabulary + 1)
    words = rng.choice(vocabulary, (rows, length), p=chances / chances.sum())
    y = np.isin(words, range(40, 48)).any(axis=1) != (rng.random(rows) < 0.03)
    table: Iterator[list[Cell]] = (
        [" ".join(f"w{word}" for word in row.tolist()), int(label)]
        for row, label in zip(words, y, strict=True)
    )
    return b"".join(write_csv(["text", "label"], table))


def prepared(content: bytes) -> tuple[Examples, Choice]:
    frame, outline = read_data(content, Reading())
    choice = choose(outline.columns)
    return examples_of(frame, outline.columns, choice), choice


def against_river() -> None:
    """Each gets the same values, in the form that it takes, and predicts before it learns."""
    river = import_module("river.linear_model")
    print("Microseconds of CPU a row: ours, River's, ratio; mistakes: ours, River's")
    for name, content in {
        "5 numbers": numbers(20_000, 5),
        "30 numbers": numbers(20_000, 30),
        "300 numbers": numbers(5_000, 300),
        "texts of 8 words": texts(20_000, 8, 20_000),
        "texts of 80 words": texts(20_000, 80, 20_000),
    }.items():
        examples, _ = prepared(content)
        matrix, count = examples.values.matrix[:, 1:], len(examples.y)  # River has its own bias
        rows = [
            dict(zip(matrix.indices[a:b].tolist(), matrix.data[a:b].tolist(), strict=True))
            for a, b in zip(matrix.indptr, matrix.indptr[1:], strict=False)
        ]
        labels = (examples.y > 0).tolist()
        ours, theirs = [], []
        for _ in range(REPEATS):
            start = time.process_time()
            mistakes = sum(map(PerceptronRacer(examples).learn, range(count)))
            ours.append(time.process_time() - start)
            start, model, their_mistakes = time.process_time(), river.Perceptron(), 0
            for x, y in zip(rows, labels, strict=True):
                their_mistakes += model.predict_one(x) != y
                model.learn_one(x, y)
            theirs.append(time.process_time() - start)
        own, other = 1e6 * median(ours) / count, 1e6 * median(theirs) / count
        print(
            f"  {name:20}{own:7.1f}{other:7.1f}{other / own:6.1f}x {mistakes:6}{their_mistakes:6}"
        )


def memory() -> None:
    print("Peak memory of reading and racing texts: rows, words, non-zeros, MB, MB if dense")
    for rows, length, vocabulary in [(5_000, 60, 1_000), (5_000, 48, 30_000), (20_000, 48, 30_000)]:
        content = texts(rows, length, vocabulary)
        tracemalloc.start()
        examples, choice = prepared(content)
        race(examples, choice)
        peak = tracemalloc.get_traced_memory()[1] / MB
        tracemalloc.stop()
        matrix = examples.values.matrix
        words = matrix.shape[1] - 1
        print(f"  {rows:8,}{words:8,}{matrix.nnz:10,}{peak:6.0f}{8 * rows * words / MB:7,.0f}")


async def through_the_site(served: Served, files: dict[str, bytes]) -> None:
    """One player moves without a pause throughout, and their slowest moves are reported."""
    owner = {"Authorization": f"Bearer {served.owner_token()}"}
    async with served.client() as http:
        move = await api_nature(http, {"kind": "thresholds", "r": 1024}, "halving")

        async def timed(name: str, work: Callable[[], Awaitable[Any]]) -> Any:
            task, waits, peak = asyncio.ensure_future(work()), [], 0.0
            start = time.perf_counter()
            while not task.done():
                sent = time.perf_counter()
                await move()
                waits.append(1000 * (time.perf_counter() - sent))
                peak = max(peak, served.megabytes())
                await asyncio.wait([task], timeout=0.02)
            seconds, p99 = time.perf_counter() - start, np.percentile(waits, 99)
            delays = f"{median(waits):6.1f}{p99:6.0f}{max(waits):6.0f}"
            print(f"  {name:28}{seconds:6.1f}{peak:6.0f}{delays}")
            return task.result()

        async def measure(name: str, content: bytes) -> None:
            async def upload() -> Any:
                body = io.BytesIO(content)
                async with http.post(
                    "/api/v1/datasets", data=body, headers=owner, raise_for_status=False
                ) as reply:
                    return (await reply.json()).get("id")

            made = await timed(f"{name}, {len(content) / MB:.0f} MB", upload)
            if made is None:
                return
            path = f"/datasets/{made}"

            async def run_race() -> None:
                state = await call(http, owner, "POST", f"{path}/race")
                while state["status"] != "done":
                    assert state["status"] != "failed", state
                    await asyncio.sleep(0.2)
                    state = await call(http, owner, "GET", f"{path}/race")

            await timed("  race", run_race)
            await timed("  delete", lambda: http.delete(f"/api/v1{path}", headers=owner))

        print("Seconds, MB of all processes, and another player's moves in ms: median, p99, most")
        await timed("nothing", lambda: asyncio.sleep(2))
        for name, content in files.items():
            await measure(name, content)
        print(f"  afterwards: {served.megabytes():.0f} MB")


async def games(served: Served) -> None:
    print("Milliseconds of the server's CPU, in a browser: starting a game, a round")
    async with served.client() as http:
        async with http.post("/data/example/play", allow_redirects=False) as reply:
            player = {"Cookie": reply.headers["Set-Cookie"].partition(";")[0]}
        form = {"file": io.BytesIO(texts(2_000, 80, 20_000))}
        async with http.post("/data", data=form, headers=player, allow_redirects=False) as reply:
            uploaded = reply.headers["Location"].removesuffix("/columns")
        for name, path in (("30 numbers", "/data/example"), ("texts of 80 words", uploaded)):
            starts = rounds = 0.0
            for _ in range(10):
                before = served.cpu_seconds()
                async with http.post(f"{path}/play", headers=player | HTMX) as reply:
                    game = reply.headers["HX-Redirect"]
                started = served.cpu_seconds()
                for t in range(1, 31):
                    move = {"t": t, "prediction": 1}
                    async with http.post(
                        f"{game}/rounds", data=move, headers=player | HTMX
                    ) as reply:
                        await reply.read()
                starts, rounds = starts + started - before, rounds + served.cpu_seconds() - started
            print(f"  {name:20}{1000 * starts / 10:6.0f}{1000 * rounds / 300:6.1f}")


def site() -> None:
    files = {
        "500 rows of 10": numbers(500, 10),
        "100,000 rows of 60": numbers(100_000, 60),
        "100,000 texts": texts(100_000, 105, 100_000),
        "xlsx, 100,000 of 20": numbers(100_000, 20, write_xlsx),
        "too long, CSV": numbers(600_000, 8),
        "too long, xlsx": numbers(300_000, 5, write_xlsx),
    }
    with serve() as served:
        asyncio.run(through_the_site(served, files))


def play() -> None:
    with serve() as served:
        asyncio.run(games(served))


def main() -> None:
    parts = {"river": against_river, "memory": memory, "site": site, "play": play}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
