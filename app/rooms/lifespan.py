from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.assignments.work import RECORDS
from app.dashboard.activities import SOURCES
from app.play.history import WATCHERS
from app.rooms.hubs import Hubs
from app.rooms.records import activities, leave_behind
from app.rooms.watching import may_watch
from app.site import Site

WATCHERS.append(may_watch)
SOURCES.append(activities)
RECORDS.append(leave_behind)


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    """Takes up the timers and the reveals that a stop cut short."""
    hubs = site.part(Hubs)
    await hubs.take_up()
    yield
    await hubs.stop()
