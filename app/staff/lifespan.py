from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.site import Site
from app.staff import invitations


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    if path := await invitations.invite_owner(site):
        print(f"To teach here, set the owner's password: {site.address}{path}", flush=True)
    yield
