"""When a guest turns out to be someone who has a player already."""

import sqlalchemy as sa

from app.accounts import service as accounts
from app.accounts.service import Identity
from app.datasets import service as uploads
from app.errors import NotFound
from app.play import history, spoilers
from app.site import Site
from app.students import devices


async def hand_over(site: Site, giver_id: int, taker_id: int) -> None:
    """Their own games and uploads move, and so does the mark of the solutions they have seen."""
    await spoilers.hand_over(site, giver_id, taker_id)
    await history.hand_over_own_games(site, giver_id, taker_id)
    await uploads.hand_over(site, giver_id, taker_id)


def owner_of_link(connection: sa.Connection, link: str) -> Identity:
    owner = accounts.holder_of(connection, link, "link")
    if owner is None:
        raise NotFound("This personal link is incomplete, or a newer one has replaced it.")
    return owner


async def follow_device_link(site: Site, link: str, guest: Identity | None) -> tuple[Identity, str]:
    """The link's player and a token for this browser. `guest` is who it is, if that is them too."""

    def store(connection: sa.Connection) -> tuple[Identity, str]:
        owner = owner_of_link(connection, link)
        if guest:
            accounts.require_signed_in(connection, guest)
            devices.bring_bots(connection, guest, owner)
        return owner, accounts.add_token(connection, owner.id, "browser", owner.origin)

    owner, token = await site.db.write(store)
    if guest:
        site.events.publish("player", str(guest.id))
        await hand_over(site, guest.id, owner.id)
    return owner, token
