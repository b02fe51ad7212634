"""The one writer: it commits whatever is queued in one transaction, and only then answers."""

import asyncio
import logging
import queue
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.errors import Unavailable

log = logging.getLogger(__name__)


class Job(NamedTuple):
    work: Callable[..., Any]
    item: Any  # None for a job of its own; else `work` gets a list of the batch's items
    future: asyncio.Future[Any]


class Writer:
    def __init__(self, engine: sa.Engine, lock: Callable[[], AbstractContextManager[Any]]) -> None:
        self._engine = engine
        self._lock = lock
        self._jobs = queue.SimpleQueue[Job | None]()
        self._thread = threading.Thread(target=self._serve, name="writer", daemon=True)
        self._thread.start()

    def submit(self, work: Callable[..., Any], item: Any = None) -> asyncio.Future[Any]:
        future = asyncio.get_running_loop().create_future()
        self._jobs.put(Job(work, item, future))
        return future

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def _serve(self) -> None:
        with self._engine.connect() as connection:
            while True:
                queued = [self._jobs.get(), *(self._jobs.get() for _ in range(self._jobs.qsize()))]
                if batch := [job for job in queued if job]:
                    outcomes = self._commit(connection, batch)
                    with suppress(RuntimeError):  # the loop has closed, and nobody is waiting
                        batch[0].future.get_loop().call_soon_threadsafe(_settle, batch, outcomes)
                if None in queued:
                    return

    def _commit(self, connection: sa.Connection, batch: list[Job]) -> list[Any]:
        """The result or the exception of each job."""
        try:
            with self._lock(), connection.begin():
                return _run(connection, batch)
        except (sa.exc.OperationalError, OSError) as error:
            cause = getattr(error, "orig", error)
            log.error("The database refused a write: %s", cause)
            detail = "The server could not store this just now. Nothing changed; try again."
            return [Unavailable(detail) for _ in batch]
        except Exception as error:
            if len(batch) == 1:
                return [error]
        # One job spoiled the transaction. Halving the batch finds it and spares the others.
        half = len(batch) // 2
        return self._commit(connection, batch[:half]) + self._commit(connection, batch[half:])


def _run(connection: sa.Connection, batch: list[Job]) -> list[Any]:
    results: list[Any] = []
    gathered = defaultdict[Callable[..., Any], list[Any]](list)

    def flush() -> None:
        for work, items in gathered.items():
            work(connection, items)
        gathered.clear()

    for job in batch:
        if job.item is None:
            flush()  # a job sees everything that was queued before it
            results.append(job.work(connection))
        else:
            gathered[job.work].append(job.item)
            results.append(None)
    flush()
    return results


def _settle(batch: list[Job], outcomes: list[Any]) -> None:
    for job, outcome in zip(batch, outcomes, strict=True):
        if job.future.done():
            continue
        if isinstance(outcome, Exception):
            job.future.set_exception(outcome)
        else:
            job.future.set_result(outcome)
