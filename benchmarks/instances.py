"""The cost of a round on SQLite, and on one and two instances over a PostgreSQL on this machine.

python -m benchmarks.instances postgresql://USER@127.0.0.1/EMPTY_DATABASE
"""

import argparse
import asyncio
from contextlib import AsyncExitStack, ExitStack
from itertools import count, cycle
from random import Random
from statistics import median

import aiohttp
import psutil

from benchmarks.harness import Served, Step, call, drive, new_bot, serve
from benchmarks.players import LONGEST
from benchmarks.rounds import SAME_JOB

PLAYERS = 30


async def player(places: list[aiohttp.ClientSession]) -> Step:
    """Sends each round to the next of the places."""
    headers, (spec, opponent) = await new_bot(places[0]), SAME_JOB
    body = {"role": "nature", "class": spec, "opponent": opponent, "max_rounds": LONGEST}
    game_id = (await call(places[0], headers, "POST", "/games", body))["id"]
    rng, numbers, turns = Random(game_id), count(1), cycle(places)

    async def step() -> None:
        move = {"x": rng.randrange(1024), "y": "opposite"}
        await call(next(turns), headers, "PUT", f"/games/{game_id}/rounds/{next(numbers)}", move)

    return step


def postgres_seconds() -> float:
    named = psutil.process_iter(["name", "cpu_times"])
    return float(sum(sum(p.info["cpu_times"][:4]) for p in named if p.info["name"] == "postgres"))


async def measure(instances: list[Served], roaming: bool, seconds: float) -> list[float]:
    async with AsyncExitStack() as stack:
        places = [await stack.enter_async_context(each.client()) for each in instances]
        homes = cycle([places] if roaming else [[place] for place in places])
        steps = [await player(next(homes)) for _ in range(PLAYERS)]
        before = sum(each.cpu_seconds() for each in instances), postgres_seconds()
        load = await drive(instances[0], steps, seconds)
        ours = sum(each.cpu_seconds() for each in instances) - before[0]
        theirs, rounds = postgres_seconds() - before[1], load.rounds_per_s * seconds
        return [1000 * ours / rounds, 1000 * theirs / rounds, load.rounds_per_s, load.p50_ms]


def trial(url: str, instances: int, roaming: bool, seconds: float) -> list[float]:
    with ExitStack() as stack:
        servers = (serve(MISTAKEBOUND_DATABASE_URL=url) for _ in range(instances))
        return asyncio.run(measure(list(map(stack.enter_context, servers)), roaming, seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    trials = {
        "SQLite": ("", 1, False),
        "one instance": (args.url, 1, False),
        "two, players stay": (args.url, 2, False),
        "two, players alternate": (args.url, 2, True),
    }
    runs = [[trial(*each, args.seconds) for each in trials.values()] for _ in range(args.repeats)]
    print(f"{'':24}{'server ms':>12}{'database ms':>12}{'rounds/s':>12}{'p50 ms':>12}")
    for name, figures in zip(trials, zip(*runs, strict=True), strict=True):
        print(f"{name:24}" + "".join(f"{median(x):12.2f}" for x in zip(*figures, strict=True)))


if __name__ == "__main__":
    main()
