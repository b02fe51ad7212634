"""Scores a run as its last game ends, even if its bot never asks for the score."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from app import venues
from app.errors import NotFound, Unavailable
from app.gauntlet import service
from app.site import Site


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    ended = asyncio.Queue[str | None]()
    ended.put_nowait(None)  # whatever a crash left unscored

    def note(venue: str) -> None:
        if venues.kind_of(venue) in ("run", "record"):
            ended.put_nowait(venue)

    async def keep_score() -> None:
        while True:
            with suppress(NotFound, Unavailable):  # the next look at the run scores it
                await service.score_complete_runs(site, await ended.get())

    site.events.listen("finished", note)
    site.events.on_gap(lambda: ended.put_nowait(None))
    scoring = asyncio.create_task(keep_score())
    yield
    scoring.cancel()
