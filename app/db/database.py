"""The site's SQLite database: reads on a pool of threads, writes through the one writer."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import sqlalchemy as sa
from filelock import FileLock

from app.db.migrate import migrate
from app.db.writer import Writer
from app.errors import Unavailable
from app.settings import Settings

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Item = TypeVar("Item")
AnyRow = sa.Row[*tuple[Any, ...]]
READERS = 4
LOCK_SECONDS = 5


class Database:
    def __init__(self, settings: Settings) -> None:
        settings.data.mkdir(parents=True, exist_ok=True, mode=0o700)
        url = sa.URL.create("sqlite", database=str(settings.database_file))
        # Before SQLite 3.51.3, two processes that write or checkpoint at once can corrupt a WAL.
        self._lock = FileLock(settings.data / "write.lock", timeout=LOCK_SECONDS)
        self._writing = _engine(
            url, "BEGIN IMMEDIATE", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"
        )
        self._reading = _engine(url, "BEGIN", "query_only=ON")
        with self._lock:
            migrate(self._writing)
        self._writer = Writer(self._writing, lambda: self._lock)
        self._readers = ThreadPoolExecutor(READERS, "reader")

    async def read(self, query: Callable[[sa.Connection], Result]) -> Result:
        """Run `query` off the event loop, on one consistent snapshot."""
        return await asyncio.get_running_loop().run_in_executor(self._readers, self._read, query)

    async def rows(self, statement: sa.Executable) -> list[AnyRow]:
        return await self.read(lambda connection: list(connection.execute(statement)))

    async def first(self, statement: sa.Executable) -> AnyRow | None:
        return await self.read(lambda connection: connection.execute(statement).first())

    async def write(self, work: Callable[[sa.Connection], Result]) -> Result:
        """Run `work` in a transaction, and return once that is durable.

        It may be rolled back and run again, so it must do nothing but use the connection.
        """
        result: Result = await self._writer.submit(work)
        return result

    async def append(self, work: Callable[[sa.Connection, list[Item]], None], item: Item) -> None:
        """`write` for busy paths: `work` is called once with all the items that are queued."""
        await self._writer.submit(work, item)

    def close(self) -> None:
        self._writer.close()
        self._readers.shutdown()
        with self._lock:  # the last connection checkpoints as it closes
            self._reading.dispose()
            self._writing.dispose()

    def _read(self, query: Callable[[sa.Connection], Result]) -> Result:
        try:
            with self._reading.connect() as connection:
                return query(connection)
        except sa.exc.OperationalError as error:
            log.error("The database refused a read: %s", error.orig)
            raise Unavailable("The server cannot read its database just now. Try again.") from None


def _engine(url: sa.URL, begin: str, *pragmas: str) -> sa.Engine:
    """The driver's own transactions begin too late to be safe, so this one begins them itself."""
    options = {"isolation_level": None, "timeout": LOCK_SECONDS}
    engine = sa.create_engine(url, connect_args=options, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")

    @sa.event.listens_for(engine, "begin")
    def begin_transaction(connection: sa.Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
