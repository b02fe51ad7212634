from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.bots.accounts import Accounts
from app.site import Site


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    site.compute.budget.account_of = Accounts(site).of
    yield
