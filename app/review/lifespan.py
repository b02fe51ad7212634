from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.review.costly import catching_up
from app.site import Site


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    """Reviews that a shutdown cuts short are taken up again when they are next asked for."""
    yield
    for task in site.part(catching_up).values():
        task.cancel()
