"""Long jobs, each in a process of its own.

The solver's pool would not do: games wait for it, its jobs cannot be cancelled, and its processes
would keep the memory.
"""

import asyncio
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from app.compute import become_worker
from app.engine.errors import Invalid
from app.errors import Unavailable
from app.limits import Lines

Result = TypeVar("Result")
PROGRESS, STOP = 0, 1
PULSE_SECONDS = 0.2
MOST_SECONDS = 15 * 60
AT_ONCE = 3
_signals: Any = None  # in a worker: memory that it shares with the server


def new_lines() -> Lines:
    """A crowd of strangers leaves one place to the others."""
    return Lines(AT_ONCE, crowd_places=AT_ONCE - 1)


async def run_apart(
    work: Callable[[], Result], pulse: Callable[[float], None] | None = None
) -> Result:
    """`work` must pickle. `pulse` hears how far it has got. Cancelling ends the process."""
    context = multiprocessing.get_context("spawn")
    signals = context.RawArray("d", 2)
    pool = ProcessPoolExecutor(1, context, _begin, (signals,))
    future = asyncio.wrap_future(pool.submit(work))
    future.add_done_callback(lambda done: done.cancelled() or done.exception())
    deadline = time.monotonic() + MOST_SECONDS
    try:
        while (await asyncio.wait([future], timeout=PULSE_SECONDS))[1]:
            if time.monotonic() > deadline:
                raise Invalid(
                    f"This took more than {MOST_SECONDS // 60} minutes. Use fewer rows or columns."
                )
            if pulse:
                pulse(signals[PROGRESS])
        return future.result()
    except BrokenExecutor:
        raise Unavailable("The work stopped unexpectedly, perhaps for lack of memory.") from None
    finally:
        signals[STOP] = not future.done()
        pool.shutdown(wait=False)


def tell_progress(share: float) -> None:
    _signals[PROGRESS] = share


def _begin(signals: Any) -> None:
    global _signals
    _signals = signals
    become_worker()
    threading.Thread(target=_exit_when_told, daemon=True).start()


def _exit_when_told() -> None:
    while not _signals[STOP]:
        time.sleep(0.05)
    os._exit(1)
