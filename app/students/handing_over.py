"""When a guest turns out to be someone who has a player already."""

import sqlalchemy as sa

from app.datasets import service as uploads
from app.play import history, spoilers
from app.site import Site
from app.students import devices


async def hand_over(site: Site, giver_id: int, taker_id: int) -> None:
    """Their own games and uploads move, and so does the mark of the solutions they have seen."""

    def keep(connection: sa.Connection) -> None:
        # A student's player is shared by all who hold their link, so one of those takes nothing
        # from the others.
        if devices.entries_of(connection, giver_id):
            history.keep_games_of(connection, giver_id, giver_id)
            history.keep_games_of(connection, giver_id, taker_id)

    await site.db.write(keep)
    await spoilers.hand_over(site, giver_id, taker_id)
    await history.hand_over_own_games(site, giver_id, taker_id)
    await uploads.hand_over(site, giver_id, taker_id)
