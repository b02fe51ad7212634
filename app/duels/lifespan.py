from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.duels.timekeeper import Timekeeper
from app.site import Site


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    timekeeper = Timekeeper(site)
    await timekeeper.start()
    yield
    timekeeper.stop()
