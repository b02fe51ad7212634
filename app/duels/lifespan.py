from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.duels.screen import furnish
from app.duels.timekeeper import Timekeeper
from app.play.showing import FURNISHERS
from app.site import Site

FURNISHERS["duel"] = furnish


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    timekeeper = Timekeeper(site)
    await timekeeper.start()
    yield
    await timekeeper.stop()
