from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from app.bots.accounts import Accounts
from app.bots.service import wrote_a_seat
from app.play.history import WATCHERS
from app.site import Site

WATCHERS.append(wrote_a_seat)


@asynccontextmanager
async def running(site: Site) -> AsyncIterator[None]:
    site.compute.budget.account_of = Accounts(site).of
    yield
